"""The manual against the product: its commands run, its links lead somewhere, and it names every option."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").glob("*.md"))]
COMMANDS = ("", "models", "devices", "analyse", "score", "voices", "similar", "style")


def examples():
    """Each block of shell that runs the command line."""
    for page in PAGES:
        for number, block in enumerate(re.findall(r"```sh\n(.*?)```", page.read_text(), re.DOTALL), 1):
            if re.search(r"^(parallel )?unbraid ", block, re.MULTILINE):
                yield pytest.param(block, id=f"{page.name}-{number}")


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("block", list(examples()))
def test_an_example_runs(shell, block):
    if "#SBATCH" in block:
        block = f"unbraid models get scnet-small --repo models\nSLURM_ARRAY_TASK_ID=1 USER=me TMPDIR=$HOME\n{block}"
    assert shell(f"{block}\necho finished").endswith("finished\n")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors_of(target), f"{file}#{anchor}"


@pytest.mark.parametrize("command", COMMANDS)
def test_every_option_is_described(shell, command):
    options = set(re.findall(r"--[a-z0-9-]+", shell(f"unbraid {command} --help")))
    described = {option for page in PAGES for option in re.findall(r"--[a-z0-9-]+", page.read_text())}
    assert options
    assert not options - described


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("vo", ["voices"]),
        ("--two", ["--two-stems"]),
        ("voices --cou", ["--count"]),
        ("-n scnet-x", ["scnet-xl-ihf"]),
        ("style -n s", ["styletts2"]),
        ("song.mp3 --format m", ["mp3", "m4a"]),
        ("s", []),  # left to bash, since files start so
    ],
)
def test_bash_completes(shell, line, expected):
    script = f"""source '{ROOT}/packaging/linux/unbraid.bash'
        COMP_WORDS=(unbraid {line}) COMP_CWORD={len(line.split())}
        _unbraid unbraid "${{COMP_WORDS[-1]}}" "${{COMP_WORDS[-2]}}"
        echo "${{COMPREPLY[@]}}"
    """
    assert shell(script).split() == expected
