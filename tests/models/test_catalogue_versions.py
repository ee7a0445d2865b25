"""A catalogue of any released version can stand in for the built-in one."""

import json
import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("UNBRAID_BUILD") or ROOT / "build") / "bin/unbraid"


@pytest.mark.parametrize(
    ("version", "expected"),
    [(1, {"scnet-small": 42434986}), (2, {"best-vocals": 204493312, "anvuew-ft1": 204493312})],
)
def test_its_models_are_listed(tmp_path, version, expected):
    catalogue = ROOT / f"tests/fixtures/catalogue/version-{version}.json"
    environment = {"HOME": str(tmp_path), "UNBRAID_OFFLINE": "1", "UNBRAID_CATALOGUE": str(catalogue)}
    lines = subprocess.check_output([PROGRAM, "models", "list", "--json"], env=environment, text=True).splitlines()
    listed = {event["model"]: event["bytes"] for event in map(json.loads, lines) if event["model"] != "builtin"}
    assert listed == expected
