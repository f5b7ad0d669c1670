"""The list of trusted files is complete, and the architecture page agrees with it."""

import re
from pathlib import Path

import pytest

from .plan import PARTS, paths

ROOT = Path(__file__).parents[2]
NOT_MUTATED = (
    "algebra/{ordering,race,work} analysis/{antiderivatives,divergence,samples} "
    "proof/{drawings,instances,record,tactics}"
)


def files(part):
    return {path for group in PARTS[part] for path in paths("symgum", group["files"])}


def test_each_file_of_the_checker_is_mutated_or_left_out_on_purpose():
    packages = ("terms", "algebra", "analysis", "proof")
    present = {
        path.relative_to(ROOT).as_posix() for name in packages for path in (ROOT / "symgum" / name).rglob("[!_]*.py")
    }
    assert present - set().union(*map(files, PARTS)) == set(paths("symgum", NOT_MUTATED))


@pytest.mark.parametrize("part", PARTS)
def test_the_architecture_page_gives_the_files_and_their_size(part):
    page = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    named, lines = re.search(rf"^\| {part} \| (.*) \| ([\d,]+) \|$", page, re.MULTILINE).groups()
    assert set(paths("symgum", named.replace(".py", ""))) == files(part)
    actual = sum(len((ROOT / path).read_text(encoding="utf-8").splitlines()) for path in files(part))
    assert int(lines.replace(",", "")) == pytest.approx(actual, abs=100)
