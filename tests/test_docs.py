"""Runs the examples in the README and docs/, each page in an empty folder.

A block after `<!-- file: NAME -->` is saved under that name. Other `python` blocks run in order. In a `console`
block each `$ symgum` line runs, and must print what follows it, where `...` stands for any text.
"""

import doctest
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
BLOCK = re.compile(r"^(?:<!-- file: (\S+) -->\n+)?(`{3,})(\w*)\n(.*?)^\2$", re.MULTILINE | re.DOTALL)
PAGES = [
    page
    for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
    if re.search(r"^```(python|console)$", page.read_text(encoding="utf-8"), re.MULTILINE)
]


def run_console(text):
    for command, shown in re.findall(r"^\$ symgum (.*)\n((?:(?!\$ ).*\n)*)", text, re.MULTILINE):
        done = subprocess.run([sys.executable, "-m", "symgum", *shlex.split(command)], capture_output=True, text=True)
        printed = done.stdout + done.stderr
        assert "Traceback" not in printed
        if not shown.strip():
            assert done.returncode == 0, printed
            continue
        flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
        assert doctest.OutputChecker().check_output(shown, printed, flags), f"symgum {command}\n{printed}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_examples_run_and_print_what_the_page_shows(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for file, _, language, text in BLOCK.findall(page.read_text(encoding="utf-8")):
        if file:
            Path(file).parent.mkdir(parents=True, exist_ok=True)
            Path(file).write_text(text, encoding="utf-8")
        elif language == "python":
            exec(compile(text, page.name, "exec"), names)
        elif language == "console":
            run_console(text)
