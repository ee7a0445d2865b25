-- ardour7-lua ardour_new_session.lua FOLDER: makes the empty session "song".
assert(AudioEngine:set_backend("None (Dummy)", "", ""))
local session = assert(create_session(arg[1], "song", 44100))
session:save_state("", false, false, false, false, false)
close_session()
quit()
