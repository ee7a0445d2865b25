"""Who speaks or sings in which recording. `sources` holds one folder for each repository or Debian package."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from training import recordings
from training.audio import find_files

# A Common Voice speaker's id is a hash. Those that start so are never trained on.
FOR_CALIBRATION = "e"
FOR_TESTING = "f"

Speakers = dict[str, list[Path]]


def grouped(recordings_by_name: Iterable[tuple[str, Path]]) -> Speakers:
    speakers = defaultdict(list)
    for name, path in recordings_by_name:
        speakers[name].append(path)
    return dict(sorted(speakers.items()))


def common_voice(sources: Path) -> Speakers:
    return grouped(recordings.common_voice_clips(sources))


def librispeech(folder: Path) -> Speakers:
    return grouped((path.name.split("-")[0], path) for path in find_files(folder, "**/*.flac"))


def talkers(sources: Path) -> list[list[Path]]:
    """Each one's recordings."""
    kept_back = (FOR_CALIBRATION, FOR_TESTING)
    an4 = grouped((path.parent.name, path) for path in find_files(sources / "an4", "**/*.wav"))
    return [
        *(paths for name, paths in common_voice(sources).items() if not name.startswith(kept_back)),
        *librispeech(sources / "librispeech").values(),
        *an4.values(),
    ]


def singers(sources: Path) -> list[list[Path]]:
    return [
        recordings.pjs_songs(sources),
        recordings.eif_stems(sources / "eif", "VOX LEAD"),
        find_files(sources / "legato", "**/*.wav")[::3],
        find_files(sources / "vocobox", "**/mono/*.wav"),
    ]
