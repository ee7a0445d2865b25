-- ardour7-lua ardour_export.lua FOLDER PRESET_ID TIMES
-- Exports the session "song" into its own folder as 1.wav, 2.wav and so on.
assert(AudioEngine:set_backend("None (Dummy)", "", ""))
local session = assert(load_session(arg[1], "song"))
for number = 1, tonumber(arg[3]) do
  -- Ardour 7 deadlocks if an export starts while it is still resizing its buffers for a plugin's latency.
  ARDOUR.LuaAPI.wait_for_process_callback(50, 0)
  local export = session:simple_export()
  export:set_name(tostring(number))
  export:set_folder(arg[1])
  export:set_range(session:current_start_sample(), session:current_end_sample())
  assert(export:set_preset(arg[2]))
  assert(export:check_outputs())
  assert(export:run_export())
end
close_session()
quit()
