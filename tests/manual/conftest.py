"""A home folder with every file that the manual's commands name, and a catalogue that is served on loopback."""

import functools
import hashlib
import http.server
import json
import os
import shutil
import subprocess
import threading
from pathlib import Path

import pytest
from safetensors import safe_open

ROOT = Path(__file__).resolve().parents[2]
PROGRAMS = Path(os.environ.get("UNBRAID_BUILD") or ROOT / "build") / "bin"
TINY_MODEL = ROOT / "tests/fixtures/networks/plain"
SONGS = ("song.mp3", "song.flac", "duet.mp3", "speech.wav", "Music/one.flac", "Music/Live/two.mp3")


def ffmpeg(*arguments):
    subprocess.run(["ffmpeg", "-v", "error", "-nostdin", *map(str, arguments)], check=True)


def furnish(folder):
    excerpt = ("-ss", 8, "-t", 3, "-i", ROOT / "resources/demo.ogg")
    for name in SONGS:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        ffmpeg(*excerpt, folder / name)
    (folder / "Downloads").mkdir()
    ffmpeg(*excerpt, "-f", "lavfi", "-i", "color=size=32x32:duration=3", folder / "clip.mp4")
    (folder / "songs.txt").write_text("song.mp3\nduet.mp3\n")
    project = json.loads((ROOT / "tests/fixtures/project/version-1.unbraid").read_text())
    project |= {"source": {"path": "song.flac", "hash": ""}, "model": {"name": "builtin", "hash": ""}}
    (folder / "song.unbraid").write_text(json.dumps(project))
    shutil.copy(TINY_MODEL / "model.ckpt", folder / "my.ckpt")
    shutil.copy(TINY_MODEL / "config.yaml", folder / "my.yaml")
    shutil.copy(TINY_MODEL / "model.ckpt", folder / "Downloads/scnet_checkpoint_musdb18.ckpt")
    shutil.copy(ROOT / "resources/models/voices.safetensors", folder / "Downloads/encoder")
    shutil.copy(TINY_MODEL.parent / "beat-this/model.ckpt", folder / "Downloads/tracker")


def catalogue_for(folder, address):
    """The real catalogue's names, each standing for a small file."""
    add = ["models", "add", "my.ckpt", "tiny", "--config", "my.yaml", "--repo", folder.parent]
    subprocess.run([PROGRAMS / "unbraid", *add], cwd=folder, check=True)
    with safe_open(folder.parent / "tiny.safetensors", "numpy") as file:
        config = json.loads(file.metadata()["config"]) | {"chunk_frames": 22050}
    catalogue = json.loads((ROOT / "resources/catalogue.json").read_text())
    for entry in catalogue["models"]:
        name = {"style": "Downloads/encoder", "beat_this": "Downloads/tracker"}.get(entry["architecture"], "my.ckpt")
        body = (folder / name).read_bytes()
        entry |= {"bytes": len(body), "sha256": hashlib.sha256(body).hexdigest(), "urls": [f"{address}/{name}"]}
        entry |= {"config": config, "other_files": []}
        if name == "my.ckpt":
            entry["architecture"] = "scnet"
    return catalogue


@pytest.fixture(scope="session")
def furnished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("manual") / "home"
    furnish(folder)
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=folder)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        catalogue = catalogue_for(folder, f"http://127.0.0.1:{server.server_port}")
        (folder / "catalogue.json").write_text(json.dumps(catalogue))
        yield folder
        server.shutdown()


@pytest.fixture
def shell(furnished, tmp_path):
    """Runs a script in a copy of that folder, and returns what it printed."""
    home = shutil.copytree(furnished, tmp_path / "home")
    environment = {"HOME": home, "PATH": f"{PROGRAMS}:{os.defpath}", "UNBRAID_CATALOGUE": home / "catalogue.json"}
    environment["AUDIO_SEPARATOR_MODEL_DIR"] = home / "Downloads"

    def run(script):
        result = subprocess.run(["bash", "-ec", script], cwd=home, env=environment, capture_output=True, text=True)
        assert result.returncode == 0, result.stderr
        return result.stdout

    return run
