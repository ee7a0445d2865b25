"""Names each test case that was skipped, from the JUnit reports in a folder. With --check, fails on any that
.ci/expected_skips.txt does not list.
"""

import argparse
import fnmatch
import os
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

ROOT = Path(__file__).resolve().parent.parent


@dataclass(frozen=True)
class Skip:
    name: str
    reason: str


def skips_in(report: Path) -> Iterator[Skip]:
    """CTest reports GoogleTest's cases, with the reason in their output, and pytest reports its own."""
    for case in ElementTree.parse(report).iter("testcase"):
        skipped = case.find("skipped")
        if skipped is None and case.get("status") != "disabled":
            continue
        name, module = case.get("name", ""), case.get("classname", "")
        printed = re.search(r": Skipped\n(.+)", case.findtext("system-out", ""))
        given = "disabled" if skipped is None else skipped.text or skipped.get("message", "")
        yield Skip(name if module in ("", name) else f"{module}.{name}", printed[1] if printed else given)


def is_expected(skip: Skip) -> bool:
    lines = (ROOT / ".ci/expected_skips.txt").read_text().splitlines()
    if any(fnmatch.fnmatchcase(skip.name, line) for line in lines if not line.startswith("#")):
        return True
    # A checkout with no reference data has none of the cases that are made from it either.
    reference = Path(os.environ.get("UNBRAID_SHARED") or ROOT.parent / "shared")
    return not reference.is_dir() and any(name in skip.reason for name in (reference.name, "UNBRAID_CASES"))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--check", action="store_true")
    options = parser.parse_args()
    reports = sorted(options.folder.glob("*.xml"))
    if not reports:
        sys.exit(f"{options.folder}: holds no report")
    skips = [skip for report in reports for skip in skips_in(report)]
    wrong = [skip for skip in skips if options.check and not is_expected(skip)]
    for skip in skips:
        print(f"{'NOT EXPECTED' if skip in wrong else 'skipped'}: {skip.name}: {skip.reason}")
    print(f"skipped cases: {len(skips)}")
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
