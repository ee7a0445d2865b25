"""`unbraid models check`, on good, random and swapped models."""

import json

from safetensors.numpy import load_file, save_file


def last_check(machine, *words, status=0):
    return [event for event in machine.events("models", "check", *words, status=status) if event["event"] == "check"][
        -1
    ]


def test_builtin_passes_on_every_stem_with_room_to_spare(machine):
    result = last_check(machine, "builtin")
    assert result["verdict"] == "passed"
    assert list(result["stems"]) == ["drums", "bass", "other", "vocals"]
    assert all(score["si_sdr"] > score["untouched"] + 5 for score in result["stems"].values())
    assert result["fast_agreement"] > 50


def test_random_weights_fail(machine):
    result = last_check(machine, machine.networks / "mdx23c-target/model.ckpt", status=1)
    assert "no better than the untouched mix" in result["cause"]


def test_a_network_with_swapped_stems_fails_and_says_so_until_it_is_replaced(machine):
    trained = machine.root / "resources/models/builtin.safetensors"
    tensors = load_file(trained)
    for name in ("decode_fine.1.weight", "decode_fine.1.bias"):
        tensor = tensors[name]
        tensors[name] = tensor.reshape(-1, 4, *tensor.shape[1:])[:, [3, 1, 2, 0]].reshape(tensor.shape).copy()
    save_file(tensors, machine.home / "swapped.safetensors")
    machine.run("models", "add", "swapped.safetensors", "mine")
    assert last_check(machine, "mine", status=1)["cause"] == "drums and vocals are swapped"
    assert "mine failed its check" in machine.run("-n", "builtin", "--ensemble", "mine", "song.wav").stderr

    machine.run("models", "add", trained, "mine")
    assert "check" not in machine.run("-n", "mine", "song.wav").stderr


def test_a_recipe_with_swapped_stems_fails_though_its_network_passes(machine):
    stems = [{"id": "drums", "from": "bass"}, {"id": "bass", "from": "drums"}]
    recipe = {"unbraid_recipe": 1, "stages": [{"models": ["builtin"], "stems": stems}]}
    (machine.home / "crossed.json").write_text(json.dumps(recipe))
    machine.run("models", "add", "crossed.json")
    assert "builtin passed its check" in machine.run("models", "check", "crossed", status=1).stdout
    assert "drums and bass are swapped" in machine.run("-n", "crossed", "song.wav").stderr
