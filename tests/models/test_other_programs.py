"""The files and folders of Demucs, UVR and audio-separator."""

import hashlib
import json
import shutil
import zipfile

import numpy as np
import pytest
from safetensors import safe_open


def put(source, target):
    target.parent.mkdir(parents=True, exist_ok=True)
    return shutil.copy(source, target)


def demucs_repo(machine, folder):
    """Two networks, of which the second has one tensor cleared, and a bag of both. Returns their stems."""
    first = put(machine.networks / "htdemucs/model.th", folder / "aaaaaaaa-01234567.th")
    with zipfile.ZipFile(first) as source, zipfile.ZipFile(folder / "bbbbbbbb.th", "w") as target:
        for name in source.namelist():
            body = source.read(name)
            target.writestr(name, bytes(len(body)) if name.endswith("/data/0") else body)
    machine.run("models", "add", first, "--repo", "probe")
    stems = machine.events("models", "list", "--repo", "probe")[-1]["stems"]
    rows = [[1.0] + [0.0] * (len(stems) - 2) + [1.0], [0.0] + [1.0] * (len(stems) - 2) + [3.0]]
    (folder / "pair.yaml").write_text(f"models: ['aaaaaaaa', 'bbbbbbbb']\nweights: {rows}\n")
    return stems


def installed(machine):
    return {event["model"]: event for event in machine.events("models", "list") if event["installed"]}


def test_a_repo_of_demucs_runs_by_signature_and_by_bag(machine):
    stems = demucs_repo(machine, machine.home / "repo")
    for name in ("aaaaaaaa", "bbbbbbbb", "pair"):
        machine.run("--repo", "repo", "-n", name, "--raw", "--shifts", "0", "song.wav")
    first, second, pair = (machine.stem(name, stems[-1]) for name in ("aaaaaaaa", "bbbbbbbb", "pair"))
    assert np.abs(first - second).max() > 1e-4
    np.testing.assert_allclose(pair, 0.25 * first + 0.75 * second, atol=1e-6)
    np.testing.assert_allclose(machine.stem("pair", stems[0]), machine.stem("aaaaaaaa", stems[0]), atol=1e-6)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("models: [cccccccc]", "cccccccc is not in its folder"),
        ("models: [aaaaaaaa]\nweights: [[1], [1]]", "a row for each"),
        ("models: [aaaaaaaa]\nweights: [[1]]", "one for each stem"),
        ("model: {dim: 1}", "give it with --config"),
    ],
)
def test_a_bad_bag_is_refused_with_its_cause(machine, text, cause):
    put(machine.networks / "htdemucs/model.th", machine.home / "aaaaaaaa.th")
    (machine.home / "bag.yaml").write_text(text)
    message = machine.run("-n", "bag.yaml", "song.wav", status=1).stderr
    assert "bag.yaml" in message
    assert cause in message


def test_one_command_adds_what_all_three_programs_keep(machine):
    uvr = machine.home / "ultimatevocalremovergui/models"
    demucs_repo(machine, uvr / "Demucs_Models/v3_v4_repo")
    checkpoint = put(machine.networks / "mdx23c/model.ckpt", uvr / "MDX_Net_Models/kit.ckpt")
    data = uvr / "MDX_Net_Models/model_data"
    put(machine.networks / "mdx23c/config.yaml", data / "mdx_c_configs/unrelated_name.yaml")
    key = hashlib.md5(checkpoint.read_bytes()).hexdigest()
    (data / "model_data.json").write_text(json.dumps({key: {"config_yaml": "unrelated_name.yaml"}}))
    (uvr / "MDX_Net_Models/old.onnx").write_bytes(b"\x08\x07\x12\x07pytorch")

    separator = machine.home / "audio-separator"
    put(machine.networks / "mel-band-roformer/model.ckpt", separator / "melband_big_sdr_10.1.ckpt")
    put(machine.networks / "mel-band-roformer/config.yaml", separator / "config_mel_band_big.yaml")
    put(machine.networks / "bs-roformer/model.ckpt", separator / "listed.ckpt")
    put(machine.networks / "bs-roformer/config.yaml", separator / "shared.yaml")
    (separator / "download_checks.json").write_text('{"list": {"Title": {"listed.ckpt": "shared.yaml"}}, "v": "1"}')
    put(machine.networks / "bs-roformer/model.ckpt", separator / "orphan.ckpt")

    events = machine.events("models", "import")
    assert installed(machine).keys() == {
        "builtin",
        "aaaaaaaa",
        "bbbbbbbb",
        "pair",
        "kit",
        "melband_big_sdr_10.1",
        "listed",
    }
    orphan, onnx = (event["message"] for event in events if event["event"] == "skipped")
    assert "--config" in orphan
    assert "ONNX" in onnx
    assert "0 models added, 3 already installed" in machine.run("models", "add", uvr / "Demucs_Models").stderr


def test_an_older_form_of_a_published_file_is_recognised_and_checked_without_a_download(machine):
    older = put(
        machine.networks / "htdemucs/model.th", machine.home / ".cache/torch/hub/checkpoints/12345678-01234567.th"
    )
    machine.run("models", "add", older, "probe", "--repo", "probe")
    with safe_open(machine.home / "probe/probe.safetensors", "numpy") as file:
        config = json.loads(file.metadata()["config"])
    form = machine.file_entry(machine.networks / "htdemucs/model.th", "http://127.0.0.1") | {"urls": []}
    entry = {"name": "htdemucs", "bytes": 1, "sha256": "0", "urls": [], "other_files": [form], "signature": "12345678"}
    machine.publish([entry | {"architecture": "htdemucs", "config": config}])
    (older.parent / "htdemucs.yaml").write_text("models: ['12345678']")

    assert "1 model added, 0 already installed, 0 skipped" in machine.run("models", "import").stderr
    assert installed(machine)["htdemucs"]["check"] is not None
    machine.run("-n", "12345678", "song.wav")
    assert (machine.home / "separated/htdemucs/song").is_dir()
