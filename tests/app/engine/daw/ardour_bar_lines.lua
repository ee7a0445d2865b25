-- ardour7-lua ardour_bar_lines.lua FOLDER COUNT: prints the frame at which each bar of the session "song" starts.
assert(AudioEngine:set_backend("None (Dummy)", "", ""))
assert(load_session(arg[1], "song"))
local map = Temporal.TempoMap.read()
-- By bisection, since Ardour 7 binds sample_at_bbt to the wrong function.
for bar = 1, tonumber(arg[2]) do
  local before, inside = -1, 1 << 24
  while inside - before > 1 do
    local middle = (before + inside) // 2
    if map:bbt_at(Temporal.timepos_t(middle)).bars >= bar then inside = middle else before = middle end
  end
  print("bar line " .. inside)
end
close_session()
quit()
