"""What `fast` stands for: the trial on a model's first use, its record, and the pins."""

import json
import shutil

import numpy as np
import pytest

TRIAL = "quickest arithmetic"


@pytest.fixture
def mine(machine):
    """A trained network that is not known as `builtin`."""
    machine.run("models", "add", machine.root / "resources/models/builtin.safetensors", "mine")
    return machine


def record_of(machine):
    (path,) = machine.home.glob(".cache/unbraid/arithmetic/*.json")
    return path


def split(machine, *options):
    return machine.run("-n", "mine", "song.wav", "--float32", "--verbose", *options).stderr


def vocals_in(machine, precision):
    split(machine, "--overwrite", "--precision", precision)
    return machine.stem("mine", "vocals")


def test_the_first_use_of_fast_tries_the_clip_and_later_ones_do_not(mine):
    assert TRIAL not in split(mine, "--precision", "exact")
    assert TRIAL in split(mine)
    assert max(json.loads(record_of(mine).read_text())["agreements"].values()) >= 40
    assert TRIAL not in split(mine, "--overwrite")


def test_a_file_that_is_given_by_its_path_is_tried_too(machine):
    words = ("-n", machine.networks / "mdx23c-target/model.ckpt", "song.wav", "--overwrite")
    assert TRIAL in machine.run(*words).stderr
    assert TRIAL not in machine.run(*words).stderr


def test_a_check_makes_the_trial(mine):
    (check,) = [event for event in mine.events("models", "check", "mine") if event["event"] == "check"]
    said = split(mine)
    assert TRIAL not in said
    assert f"fast precision ({check['arithmetic']})" in said


def test_version_1_of_a_record_is_obeyed_and_a_completed_job_stays_complete(mine):
    split(mine)
    written = mine.stem("mine", "vocals")
    shutil.copy(mine.root / "tests/fixtures/checks/version-1.arithmetic.json", record_of(mine))
    assert "fast precision (exact)" in split(mine)
    assert [path.name for path in (mine.home / "separated/mine").iterdir()] == ["song"]
    assert np.array_equal(mine.stem("mine", "vocals"), written)
    assert np.array_equal(vocals_in(mine, "fast"), vocals_in(mine, "exact"))


@pytest.mark.parametrize("text", ["", '{"unbraid_arithmetic": 2}', '{"unbraid_arithmetic": 1, "agreements": [[]]}'])
def test_a_damaged_or_newer_record_counts_as_none(mine, text):
    split(mine)
    record_of(mine).write_text(text)
    assert TRIAL in split(mine, "--overwrite")


def test_a_pin_needs_no_trial_and_gives_its_own_arithmetic(mine):
    exact = vocals_in(mine, "exact")
    errors = [np.linalg.norm(vocals_in(mine, pin) - exact) / np.linalg.norm(exact) for pin in ("int16", "int8")]
    assert 0 < 4 * errors[0] < errors[1] < 0.1
    assert not (mine.home / ".cache/unbraid/arithmetic").exists()


def test_a_cache_that_cannot_be_written_costs_only_time(mine):
    (mine.home / ".cache/unbraid").mkdir(parents=True, exist_ok=True)
    (mine.home / ".cache/unbraid/arithmetic").touch()
    assert TRIAL in split(mine)
