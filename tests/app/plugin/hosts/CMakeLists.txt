# test_ardour.py takes minutes, and runs from packaging/long.sh.
unbraid_python_test(plugin_binary test_binary.py LABEL plugin)
unbraid_python_test(plugin_pedalboard test_pedalboard.py LABEL plugin)
