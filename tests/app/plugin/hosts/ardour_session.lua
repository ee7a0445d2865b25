-- ardour7-lua ardour_session.lua FOLDER RATE VST3|LV2 [PARAMETER=VALUE...]
-- Makes the session "song": one track with Unbraid, whose ten outputs go straight to a ten-channel master bus.
local folder, rate, kind = arg[1], tonumber(arg[2]), arg[3]
local outputs, audio = 10, ARDOUR.DataType("audio")

assert(AudioEngine:set_backend("None (Dummy)", "", ""))
local session = assert(create_session(folder, "song", rate))
local last = ARDOUR.PresentationInfo.max_order
local track = session:new_audio_track(2, 2, nil, 1, "track", last, ARDOUR.TrackMode.Normal, true):front()
local master = session:master_out()
track:set_strict_io(false)
master:set_strict_io(false)

local plugin = ARDOUR.LuaAPI.new_plugin(session, "Unbraid", ARDOUR.PluginType[kind], "")
assert(not plugin:isnil(), "Ardour did not find the plugin")
assert(track:add_processor_by_index(plugin, 0, nil, true) == 0)
assert(plugin:output_streams():n_audio() == outputs, "the buses are not all there")

for _, io in ipairs({ track:output(), master:input(), master:output() }) do
  while io:n_ports():n_audio() < outputs do assert(io:add_port("", nil, audio) == 0) end
end
track:output():disconnect_all(nil)
for channel = 0, outputs - 1 do track:output():audio(channel):connect(master:input():audio(channel):name()) end
track:panner_shell():set_bypassed(true)
master:panner_shell():set_bypassed(true)

local instance = plugin:to_insert():plugin(0)
for index = 4, #arg do
  local name, value = arg[index]:match("(.*)=(.*)")
  local found = false
  for parameter = 0, instance:parameter_count() - 1 do
    if instance:parameter_label(parameter) == name then
      found = ARDOUR.LuaAPI.set_processor_param(plugin, parameter, tonumber(value))
    end
  end
  assert(found, name)
end

for _ = 1, 3 do ARDOUR.LuaAPI.wait_for_process_callback(1, 0) end
session:save_state("", false, false, false, false, false)
print("saved")
close_session()
quit()
