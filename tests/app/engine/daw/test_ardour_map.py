"""Imports a MIDI tempo map into Ardour, and asks it where its bar lines are. Only its window can import."""

import base64
import os
import re
import shutil
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from band import downbeats_of, drifting_grid, export, write_project

SECONDS = 60
BARS = 32

ENGINE = """<Ardour><Config><Option name="try-autostart-engine" value="1"/>
<Option name="discover-plugins-on-start" value="0"/><Option name="hide-dummy-backend" value="0"/></Config>
<Extra><AudioMIDISetup><EngineStates><State backend="None (Dummy)" driver="Normal Speed" device="Silence"
input-device="" output-device="" sample-rate="44100" buffer-size="4096" n-periods="0" input-latency="0"
output-latency="0" input-channels="0" output-channels="0" lm-input="" lm-output="" active="1" use-buffered-io="0"
midi-option="No MIDI I/O" lru="1"><MIDIDevices/></State></EngineStates></AudioMIDISetup></Extra></Ardour>"""

IMPORT = """return function ()
  local files = C.StringVector()
  files:push_back([[%s]])
  Editor:do_import(files, Editing.ImportDistinctFiles, Editing.ImportAsTrack, ARDOUR.SrcQuality.SrcBest,
    ARDOUR.MidiTrackNameSource.SMFTrackName, ARDOUR.MidiTempoMapDisposition.SMFTempoUse,
    Temporal.timepos_t(0), ARDOUR.PluginInfo(), ARDOUR.Track(), false)
  Editor:access_action("Common", "Save")
end"""


def configure(folder, midi):
    """Few questions at the start, and the import as the first script action, on F9."""
    folder.mkdir(parents=True)
    (folder / ".a7").touch()
    (folder / "config").write_text(ENGINE)
    (folder / "instant.xml").write_text("<instant><no-memory-warning/></instant>")
    source = IMPORT % midi
    scripts = f"scripts = {{ {{ n = 'Import', s = '', f = [=[{source}]=], a = {{}} }} }}"
    encoded = base64.b64encode(scripts.encode()).decode()
    (folder / "ui_scripts").write_text(f'<UIScripts><ActionScript lua="Lua 5.3">{encoded}</ActionScript></UIScripts>')
    binding = '<Press><Binding key="F9" action="LuaAction/script-1"/></Press>'
    keys = f'<BindingSet name="Test"><Bindings name="Global">{binding}</Bindings></BindingSet>'
    (folder / "ardour.keys").write_text(keys)


def bar_lines_in_ardour(folder, midi):
    session = folder / "session/song.ardour"
    environment = os.environ | {"HOME": str(folder), "XDG_CONFIG_HOME": str(folder / "config")}
    configure(folder / "config/ardour7", midi)
    script = Path(__file__).with_name("ardour_new_session.lua")
    subprocess.run(["ardour7-lua", script, folder / "session"], env=environment, check=True, capture_output=True)
    started = [subprocess.Popen(["Xvfb", "-displayfd", "1", "-screen", "0", "1280x800x24"], stdout=subprocess.PIPE)]
    try:
        environment["DISPLAY"] = ":" + started[0].stdout.readline().decode().strip()
        started.append(subprocess.Popen(["openbox"], env=environment))
        ardour = ["ardour", "--no-announcements", "--no-splash", session]
        started.append(subprocess.Popen(ardour, env=environment))
        deadline = time.monotonic() + 120
        while session.read_text().count("<Tempo ") < BARS:
            assert time.monotonic() < deadline, "Ardour did not import the map"
            # Return answers its questions about the audio device.
            subprocess.run(["xdotool", "key", "Return", "F9"], env=environment, check=True)
            time.sleep(5)
    finally:
        for process in reversed(started):
            process.kill() if process.args[0] == "ardour" else process.terminate()
            process.wait()
    ask = ["ardour7-lua", Path(__file__).with_name("ardour_bar_lines.lua"), session.parent, str(BARS)]
    answer = subprocess.run(ask, env=environment, check=True, capture_output=True, text=True).stdout
    return np.array(re.findall(r"bar line (\d+)", answer), float) / 44100


@pytest.mark.skipif(shutil.which("ardour7-lua") is None, reason="needs Ardour 7")
@pytest.mark.parametrize(("first_beat", "pick_up"), [(0.7, 1), (0.02, 0)])
def test_every_downbeat_is_on_a_bar_line(tmp_path, first_beat, pick_up):
    grid = drifting_grid(first_beat, SECONDS, pick_up)
    write_project(tmp_path, grid, SECONDS)
    lines = bar_lines_in_ardour(tmp_path, export(tmp_path, "--daw", "midi")["outputs"][-1])
    worst = max(np.abs(lines - downbeat).min() for downbeat in downbeats_of(grid))
    print(f"the farthest of {len(grid['downbeats'])} downbeats is {1000 * worst:.2f} ms from a bar line")
    assert worst < 0.005
