import argparse
import json
import subprocess
import sys

import pytest

from symgum.cli.frame import add_output_options, emit
from symgum.cli.main import COMMANDS, main
from symgum.errors import InputError
from symgum.proof.record import Record, Result, Verdict
from symgum.terms import TRUE


def run(*words, verdict=Verdict.PROVED, **options):
    parser = argparse.ArgumentParser()
    add_output_options(parser, plot=True)
    return emit(Record("T", (Result("r", TRUE, verdict),)), parser.parse_args(words), **options)


@pytest.mark.parametrize(
    ("verdict", "statuses"),
    [
        (Verdict.PROVED, (0, 0, 0)),
        (Verdict.ASSUMED, (0, 0, 0)),
        (Verdict.NUMERIC, (0, 0, 1)),
        (Verdict.UNREAD, (0, 0, 1)),
        (Verdict.OPEN, (1, 0, 1)),
        (Verdict.REFUTED, (1, 1, 1)),
    ],
)
def test_exit_status(verdict, statuses):
    lenient = {"verdict": verdict, "open_fails": False}
    assert (run(verdict=verdict), run(**lenient), run("--strict", **lenient)) == statuses


def test_the_output_file_chooses_the_format_and_can_be_written_again(tmp_path):
    for name in ("out.json", "out.txt") * 2:
        run("-o", str(tmp_path / name))
    assert json.loads((tmp_path / "out.json").read_text())["results"][0]["verdict"] == "proved"


def test_a_paper_is_not_overwritten(tmp_path):
    (paper := tmp_path / "paper.tex").write_text("mine")
    with pytest.raises(InputError, match="did not generate"):
        run("-o", str(paper))


@pytest.mark.parametrize("words", [["--timeout", "0"], ["--timeout", "nan"], ["--plot", "figure.doc"]])
def test_bad_options_are_refused(words):
    with pytest.raises(SystemExit, match="2"):
        run(*words)


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help_and_a_timeout(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([command, "--help"])
    assert "--timeout" in capsys.readouterr().out


def test_help_imports_none_of_the_engine():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "symgum", "--help"], capture_output=True, text=True
    )
    assert "build" in done.stdout and "symgum.errors" in done.stderr and "symgum.terms" not in done.stderr
