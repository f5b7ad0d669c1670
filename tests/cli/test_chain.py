"""`symgum chain`, as a user runs it."""

import json

import pytest

from symgum.cli.main import main

WEATHER = ",dry,$wet_\ndry,0.667,0.334\n$wet_,1/2,1/2\n"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def command(text, *options):
        (tmp_path / "chain.csv").write_text(text)
        status = main(["chain", "chain.csv", *options])
        printed = capsys.readouterr()
        return status, printed.out + printed.err

    return command


def test_json(run):
    status, text = run("0,1,0\n1,0,0\n1/4,1/4,1/2\n", "--format", "json", "--strict")
    reply = json.loads(text)
    assert status == 0
    assert [(c["states"], c["closed"], c["period"]) for c in reply["classes"]] == [([0, 1], True, 2), ([2], False, 1)]
    assert reply["stationary_distributions"] == [["1/2", "1/2", "0"]]
    assert (reply["primitivity_index"], reply["dobrushin"], reply["converges"]) == (None, "1", False)


@pytest.mark.parametrize("format", ["text", "tex", "md", "html"])
def test_every_format_says_that_a_row_was_rescaled(run, format):
    status, text = run(WEATHER, "--format", format)
    assert status == 0
    assert "about the rescaled matrix" in " ".join(text.split())


def test_plots(run, tmp_path):
    assert run(WEATHER, "--plot", "chain.png")[0] == 0
    assert (tmp_path / "chain.png").read_bytes().startswith(b"\x89PNG")
    assert run("1-1/t,1/t\n0,1\n", "--time", "t", "--start", "2", "--plot", "family.svg")[0] == 0
    status, text = run("1-p,p\n0,1\n", "--plot", "other.png")
    assert status == 2 and "--at" in text


def test_several_files_are_multiplied(run, tmp_path):
    (tmp_path / "second.csv").write_text("1,0\n1-p,p\n")
    reply = json.loads(run("3/4,1/4\n1/4,3/4\n", "second.csv", "--at", "p=1/3", "--format", "json")[1])
    assert (reply["dobrushin"], reply["bound"]) == ("1/6", "1/6")


def test_bad_input_is_a_short_message(run):
    assert run("0.5,0.5\n0.2,0.7\n") == (
        2,
        "symgum: chain.csv:2: the row of state 1 sums to 0.9, not 1\n"
        "  remedy: each row holds the probabilities of leaving one state; correct it\n",
    )
    assert run(WEATHER, "--epsilon", "2")[0] == 2
    assert run(WEATHER, "missing.csv")[0] == 2
