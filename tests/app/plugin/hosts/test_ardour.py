"""The VST3 and the LV2 in Ardour, which compensates the latency and carries all five buses."""

import ardour
import numpy as np
import pytest
import soundfile
from rig import NULL, RATES, STEMS, agreement_db, command_line_stems, level_of, needs_multitrack, noise, sung_excerpt

pytestmark = pytest.mark.skipif(not ardour.is_installed, reason="needs Ardour 7")


@pytest.mark.parametrize(("kind", "rate"), [*(("VST3", rate) for rate in RATES), ("LV2", 48000)])
def test_unity_nulls_and_the_buses_sum_to_the_remix(tmp_path, kind, rate):
    audio = noise(rate)
    [(remix, stems)] = ardour.export(tmp_path, audio, rate, kind)
    assert np.abs(remix - audio).max() < NULL
    assert np.abs(stems.sum(axis=0) - remix).max() < NULL
    assert np.abs(stems).max(axis=(1, 2)).min() > NULL, "each bus carries a stem"


@needs_multitrack
@pytest.mark.parametrize("rate", RATES)
def test_muting_vocals_removes_them(tmp_path, rate):
    mix, vocals = sung_excerpt(rate)
    [(remix, stems)] = ardour.export(tmp_path, mix, rate, parameters=["Vocals Mute=1"])
    assert not stems[3].any()
    assert np.abs(stems.sum(axis=0) - remix).max() < NULL
    assert level_of(vocals, remix) < -6
    assert level_of(mix - vocals, remix) > -2


def test_a_second_export_of_a_capture_gives_the_command_lines_stems(tmp_path):
    audio = noise(48000)
    soundfile.write(tmp_path / "input.wav", audio.T, 48000, "FLOAT")
    expected = command_line_stems(tmp_path / "input.wav", tmp_path)
    (first, _), (second, stems) = ardour.export(tmp_path, audio, 48000, capture=True, times=2)
    assert np.abs(first - audio).max() < NULL
    assert np.abs(second - audio).max() < NULL
    for name, stem in zip(STEMS, stems, strict=True):
        assert agreement_db(expected[name], stem) > 60
