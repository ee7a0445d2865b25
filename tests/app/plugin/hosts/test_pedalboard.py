"""The VST3 in pedalboard, which bounces offline and removes the latency that is reported."""

import numpy as np
import pytest
import soundfile
from rig import (
    NULL,
    RATES,
    STEMS,
    agreement_db,
    command_line_stems,
    level_of,
    load_plugin,
    needs_multitrack,
    noise,
    soloed,
    sung_excerpt,
)


@pytest.fixture(scope="module")
def live():
    return load_plugin()


@pytest.mark.parametrize("rate", RATES)
@pytest.mark.parametrize("channels", [1, 2])
def test_unity_nulls(live, rate, channels):
    live.vocals_mute = False
    audio = noise(rate, channels)
    assert np.abs(live(audio, rate, buffer_size=1000) - audio).max() < NULL
    assert 0 < live.reported_latency_samples <= (16383 if rate == 44100 else 0.4 * rate)


@needs_multitrack
@pytest.mark.parametrize("rate", RATES)
def test_muting_vocals_removes_them(live, rate):
    mix, vocals = sung_excerpt(rate)
    live.vocals_mute = True
    output = live(mix, rate)
    assert level_of(vocals, output) < -6
    assert level_of(mix - vocals, output) > -2


def test_parameters_keep_their_names(live):
    strips = [f"{stem}_{control}" for stem in STEMS for control in ("gain_db", "mute", "solo")]
    assert list(live.parameters) == [*strips, "mode", "bypass"]


def test_a_saved_capture_gives_the_command_lines_stems(tmp_path):
    rate = 48000
    song = noise(2 * rate) * np.sin(np.arange(2 * rate, dtype=np.float32) / 3000)
    soundfile.write(tmp_path / "song.wav", song.T, rate, "FLOAT")
    expected = command_line_stems(tmp_path / "song.wav", tmp_path)

    first = load_plugin("Capture")
    first.vocals_mute = True
    assert np.array_equal(first(song, rate), song), "what is not captured yet passes dry"
    assert first.reported_latency_samples == 0
    reopened = load_plugin()
    reopened.raw_state = first.raw_state
    assert agreement_db(song - expected["vocals"], reopened(song, rate)) > 60
    for stem in STEMS:
        assert agreement_db(expected[stem], soloed(reopened, stem, song, rate)) > 60
