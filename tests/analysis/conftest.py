import json
import os
import subprocess
from pathlib import Path

import pytest
import soundfile
from band import RATE

PROGRAM = Path(os.environ.get("UNBRAID_BUILD") or Path(__file__).resolve().parents[2] / "build") / "bin/unbraid"


@pytest.fixture
def unbraid(tmp_path):
    def run(*arguments):
        environment = os.environ | {"XDG_CACHE_HOME": str(tmp_path / "cache"), "UNBRAID_OFFLINE": "1"}
        return subprocess.run([PROGRAM, *arguments], env=environment, capture_output=True, text=True, check=False)

    return run


@pytest.fixture
def analyse(tmp_path, unbraid):
    """Gives the `analysis` event of each recording, from one run of the program."""

    def run(*recordings):
        files = [tmp_path / f"{number}.wav" for number in range(len(recordings))]
        for file, audio in zip(files, recordings, strict=True):
            soundfile.write(file, audio, RATE, "FLOAT")
        result = unbraid("analyse", "--json", *files)
        assert result.returncode == 0, result.stderr
        events = [json.loads(line) for line in result.stdout.splitlines()]
        found = {event["input"]: event for event in events if event["event"] == "analysis"}
        return [found[str(file)] for file in files]

    return run
