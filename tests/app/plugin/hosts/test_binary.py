"""What the two binaries bring into a host's process."""

import re
import subprocess

import pytest
from rig import LV2, VST3

ENTRY_POINTS = {
    VST3: {"GetPluginFactory", "ModuleEntry", "ModuleExit"},
    LV2: {"lv2_descriptor", "lv2ui_descriptor"},
}
SYSTEM = {"c", "m", "gcc_s", "stdc++", "atomic"}
ENGINE = {"soxr", "hwy"}
JUCE = {"freetype", "png16", "jpeg", "z", "FLAC", "ogg", "vorbis", "vorbisenc", "vorbisfile"}


def report(program, option, bundle):
    (binary,) = bundle.rglob("*.so")
    return subprocess.check_output([program, *option.split(), binary], text=True)


@pytest.mark.parametrize("bundle", ENTRY_POINTS, ids=lambda bundle: bundle.name)
def test_exports_only_its_entry_points(bundle):
    assert set(report("nm", "--dynamic --defined-only --just-symbols", bundle).split()) == ENTRY_POINTS[bundle]


@pytest.mark.parametrize("bundle", ENTRY_POINTS, ids=lambda bundle: bundle.name)
def test_needs_no_library_that_hosts_bring_their_own_of(bundle):
    needed = set(re.findall(r"NEEDED\s+lib(\S+?)\.so", report("objdump", "--private-headers", bundle)))
    assert "soxr" in needed
    assert needed <= SYSTEM | ENGINE | JUCE
