"""Exports audio through the plugin in Ardour, with no display."""

import base64
import os
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import soundfile
from rig import BUILD, VST3, read

LIBRARIES = Path("/usr/lib/ardour7")
is_installed = shutil.which("ardour7-lua") is not None


def run(*command, **variables):
    plugins = {"VST3_PATH": str(BUILD / "plugin"), "LV2_PATH": str(BUILD / "plugin")}
    result = subprocess.run(command, env=os.environ | plugins | variables, capture_output=True, text=True, timeout=60)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout + result.stderr


def place_on_track(session, audio, rate):
    """Ardour imports only from its window, so the clip is written into the session's file."""
    tree = ElementTree.parse(session / "song.ardour")
    root = tree.getroot()
    ticks = audio.shape[1] * int(root.find("TempoMap").get("superclocks-per-second")) // rate
    first_id = int(root.get("id-counter"))
    root.set("id-counter", str(first_id + 10))
    clip = {"id": str(first_id), "name": "clip", "type": "audio", "start": "a0", "length": f"a{ticks}@a0"}
    clip |= {"channels": "2", "fade-in-active": "0", "fade-out-active": "0", "envelope-active": "0"}
    for channel, samples in enumerate(audio):
        source = {"id": str(first_id + 1 + channel), "name": f"clip{channel}.wav", "type": "audio", "flags": ""}
        soundfile.write(session / "interchange/song/audiofiles" / source["name"], samples, rate, "FLOAT")
        ElementTree.SubElement(root.find("Sources"), "Source", source | {"channel": "0", "origin": ""})
        clip |= {f"source-{channel}": source["id"], f"master-source-{channel}": source["id"]}
    ElementTree.SubElement(root.find("Playlists/Playlist"), "Region", clip)
    extent = {"id": str(first_id + 3), "name": "session", "start": "a0", "end": f"a{ticks}", "flags": "IsSessionRange"}
    ElementTree.SubElement(root.find("Locations"), "Location", extent | {"locked": "0"})
    tree.write(session / "song.ardour")


def switch_to_capture_mode(session):
    """Ardour offers no parameter that cannot be automated, so the saved state is edited, at the same length."""
    tree = ElementTree.parse(session / "song.ardour")
    chunk = tree.find(".//chunk")
    state = base64.b64decode(chunk.text).replace(b'"live"', b'"capture"').replace(b'":0.0,', b'":0,', 2)
    chunk.text = base64.b64encode(state.replace(b'"mode":', b'"mode": ')).decode()
    tree.write(session / "song.ardour")


def install_float_preset():
    """Returns its ID. Ardour comes with the format, but with no preset that uses it."""
    preset_id = "7b1f6a52-3c0e-4d8a-9f47-5e2c8d9b0a16"
    format_id = ElementTree.parse("/usr/share/ardour7/export/BWAV 32float Export.format").getroot().get("id")
    preset = ElementTree.Element("ExportPreset", name="Float", id=preset_id)
    ElementTree.SubElement(preset, "ExportFormat", id=format_id)
    folder = Path(os.environ["XDG_CONFIG_HOME"]) / "ardour7/export"
    folder.mkdir(parents=True, exist_ok=True)
    ElementTree.ElementTree(preset).write(folder / "Float.preset")
    return preset_id


def export(folder, audio, rate, kind="VST3", parameters=(), capture=False, times=1):
    """For each export: the remix, and the four stem buses as [stem, channel, frame]."""
    if kind == "VST3":
        run(LIBRARIES / "ardour-vst3-scanner", VST3, LD_LIBRARY_PATH=str(LIBRARIES))
    scripts, session = Path(__file__).parent, folder / "song"
    log = run("ardour7-lua", scripts / "ardour_session.lua", session, str(rate), kind, *parameters)
    assert "saved" in log, log
    place_on_track(session, audio, rate)
    if capture:
        switch_to_capture_mode(session)
    log = run("ardour7-lua", scripts / "ardour_export.lua", session, install_float_preset(), str(times))
    files = sorted(session.glob("*.wav"))
    assert len(files) == times, log
    return [(exported[:2], exported[2:].reshape(4, 2, -1)) for exported in map(read, files)]
