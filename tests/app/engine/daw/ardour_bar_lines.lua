-- ardour7-lua ardour_bar_lines.lua FOLDER COUNT: prints the frame at which each bar of the session "song" starts.
assert(AudioEngine:set_backend("None (Dummy)", "", ""))
assert(load_session(arg[1], "song"))
local map = Temporal.TempoMap.read()
for bar = 1, tonumber(arg[2]) do print("bar line " .. map:sample_at_bbt(Temporal.BBT_TIME(bar, 1, 0))) end
close_session()
quit()
