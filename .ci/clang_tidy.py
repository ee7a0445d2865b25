"""Runs clang-tidy on the C++ files under the given paths, or on all of them. Needs a finished build in build/.

Nearly all of clang-tidy's time goes into library headers, so the files of one target and folder are read as one
translation unit, and a unit that has passed is not read again until something that it includes changes.
"""

import hashlib
import json
import os
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
PASSED = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "unbraid-dev/clang-tidy"
PROGRAM = "clang-tidy-19"


@dataclass
class Unit:
    sources: list[Path] = field(default_factory=list)
    flags: dict[str, None] = field(default_factory=dict)  # an ordered set


def sources_in(file: Path) -> list[Path]:
    """The file itself, or those that CMake joined into it."""
    if file.parent.name != "Unity":
        return [file]
    return [Path(name) for name in re.findall(r'#include "(.*)"', file.read_text())]


def read_units() -> dict[str, Unit]:
    units: dict[str, Unit] = {}
    seen: set[Path] = set()
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        sources = [path for path in sources_in(Path(entry["file"])) if path.is_relative_to(ROOT) and path not in seen]
        if not (sources := [path for path in sources if not path.is_relative_to(BUILD)]):
            continue
        seen.update(sources)
        target = re.findall(r"CMakeFiles/(.*?)\.dir", entry["command"])[0]
        unit = units.setdefault(f"{sources[0].parent.relative_to(ROOT)}/{target}".replace("/", "-"), Unit())
        unit.sources += sources
        words = shlex.split(entry["command"].replace("-isystem ", "-isystem"))
        unit.flags |= dict.fromkeys(
            word for word in words if word.startswith(("-D", "-I", "-isystem", "-std", "-fPIC"))
        )
    return units


def included_by(files: list[Path]) -> set[Path]:
    """The files, and every file of the project that they include."""
    found, waiting = set(), list(files)
    while waiting:
        if (file := waiting.pop()) not in found and file.is_file():
            found.add(file)
            waiting += [ROOT / name for name in re.findall(r'#\s*include\s*"(.*?)"', file.read_text())]
    return found


def check(name: str, unit: Unit) -> bool:
    flags = [*unit.flags, "-DHWY_COMPILE_ONLY_STATIC"]
    key = hashlib.sha256(" ".join([PROGRAM, *flags]).replace(str(ROOT), "").encode())
    for file in sorted({ROOT / ".clang-tidy", *included_by(unit.sources)}):
        key.update(file.read_bytes())
    if (PASSED / key.hexdigest()).exists():
        return True
    joined = BUILD / "clang-tidy" / f"{name}.cpp"
    joined.write_text("".join(f'#include "{source}"\n' for source in sorted(unit.sources)))
    ours = f"--header-filter=^{re.escape(str(ROOT))}/(dsp|model|app|ui|training|tests)/"
    command = [PROGRAM, "--quiet", f"--config-file={ROOT / '.clang-tidy'}", ours, str(joined), "--", *flags]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode == 0:
        (PASSED / key.hexdigest()).touch()
    else:
        print(result.stdout or result.stderr, flush=True)
    return result.returncode == 0


def main(paths: list[str]) -> int:
    listing = ["git", "ls-files", "-co", "--exclude-standard", *paths]
    names = subprocess.check_output(listing, cwd=ROOT, text=True).splitlines()
    # The code for Windows is checked by its compiler, in .ci/windows.
    wanted = {ROOT / name for name in names if name.endswith(".cpp") and "/windows/" not in name}
    units = {name: unit for name, unit in read_units().items() if wanted.intersection(unit.sources)}
    for folder in (PASSED, BUILD / "clang-tidy"):
        folder.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(int(os.environ.get("JOBS") or len(os.sched_getaffinity(0)))) as pool:
        results = list(pool.map(check, units, units.values()))
    unbuilt = sorted(wanted.difference(*(unit.sources for unit in units.values())))
    for source in unbuilt:
        print(f"{source}: is not in the build, so it cannot be checked")
    print(f"clang-tidy: {sum(results)} of {len(results)} units are clean")
    return 0 if all(results) and not unbuilt else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
