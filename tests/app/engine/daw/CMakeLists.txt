# test_ardour_map.py needs Ardour's window, and runs from packaging/long.sh.
unbraid_python_test(daw test_sessions.py LABEL export)
