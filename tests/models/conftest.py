"""The command line with a home folder and a catalogue of its own, whose every address is on loopback."""

import contextlib
import functools
import hashlib
import http.server
import json
import os
import subprocess
import threading
from pathlib import Path

import numpy as np
import pytest
import soundfile

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("UNBRAID_BUILD") or ROOT / "build") / "bin/unbraid"


class Machine:
    root = ROOT
    networks = ROOT / "tests/fixtures/networks"

    def __init__(self, home, servers):
        self.home, self.servers = home, servers
        self.environment = {
            "HOME": home,
            "PATH": os.defpath,
            "UNBRAID_CATALOGUE": home / "catalogue.json",
            "UNBRAID_PROGRAM": PROGRAM,
            "AUDIO_SEPARATOR_MODEL_DIR": home / "audio-separator",
        }
        self.publish([])
        soundfile.write(home / "song.wav", np.random.default_rng(0).normal(0, 0.1, (6000, 2)), 44100, "FLOAT")

    def serve(self, tls=None):
        """Returns the address at which the checkout is served."""
        handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=ROOT)
        server = self.servers.enter_context(http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler))
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        self.servers.callback(server.shutdown)
        return f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}"

    def file_entry(self, path, address):
        body = path.read_bytes()
        url = f"{address}/{path.relative_to(ROOT)}"
        return {"bytes": len(body), "sha256": hashlib.sha256(body).hexdigest(), "urls": [url]}

    def publish(self, models, recipes=()):
        (self.home / "catalogue.json").write_text(json.dumps({"version": 2, "models": models, "recipes": recipes}))

    def run(self, *words, program=PROGRAM, status=0):
        options = {"cwd": self.home, "env": self.environment, "stdin": subprocess.DEVNULL}
        result = subprocess.run([program, *words], capture_output=True, text=True, **options)
        assert result.returncode == status, result.stdout + result.stderr
        return result

    def events(self, *words, **options):
        return [json.loads(line) for line in self.run(*words, "--json", **options).stdout.splitlines()]

    def stem(self, model, name):
        return soundfile.read(self.home / "separated" / model / "song" / f"{name}.wav")[0]


@pytest.fixture
def machine(tmp_path):
    with contextlib.ExitStack() as servers:
        yield Machine(tmp_path, servers)
