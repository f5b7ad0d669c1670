import json
import signal

import pytest

from symgum.cli.main import main

FILES = {
    "ar.txt": "x[t] = a*x[t-1] + e[t]\ne ~ N(0, s)\n",
    "ma.txt": "x[t] = e[t] + m*e[t-1]\ne ~ N(0, s)\n",
    "walk.txt": "x[t] = x[t-1] + e[t]\ne ~ N(0, s)\n",
    "bad.txt": "e ~ N(0, s)\nx[t] = x[t-1]*e[t]\n",
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        (tmp_path / name).write_text(text)


def reply(capsys, *words):
    assert main(["model", *words, "--format", "json"]) == 0
    return json.loads(capsys.readouterr().out)


def test_values_give_exact_numbers(capsys):
    found = reply(capsys, "ar.txt", "--at", "a=0.5, s=3", "--lags", "3")
    assert (found["stable_when"], found["mean"], found["autocovariances"]) == ("True", "0", ["4", "2", "1", "1/2"])


def test_two_families(capsys):
    found = reply(capsys, "ma.txt", "ar.txt", "--reach", "1", "--separate")
    assert found["first_in_second"]["holds"] and not found["second_in_first"]["holds"]
    assert set(found["second_in_first"]["parameters"]) == {"a", "s_2"}


@pytest.mark.parametrize("words", ["ar.txt", "walk.txt", "ar.txt ma.txt", "ma.txt --reach 1"])
def test_a_plot_is_the_same_on_every_run(words, tmp_path):
    for name in ("one.svg", "two.svg"):
        assert main(["model", *words.split(), "--plot", name]) == 0
    assert (tmp_path / "one.svg").read_bytes() == (tmp_path / "two.svg").read_bytes()


@pytest.mark.parametrize(
    "words, message",
    [
        ("bad.txt", "bad.txt:2: x[t - 1]*e[t] is not linear"),
        ("absent.txt", "absent.txt: No such file"),
        ("ar.txt --at b=1", "b is not a parameter"),
        ("ar.txt --at a", "cannot read 'a'"),
        ("ar.txt --at s=-1", "ar.txt:2: the variance -1 is negative"),
        ("ar.txt --lags -1", "the lags must number"),
        ("ar.txt --reach 0", "distinct lags"),
        ("ar.txt --reach 1,2,3 --plot set.png", "one or two"),
    ],
)
def test_bad_input_exits_with_2(words, message, capsys):
    assert main(["model", *words.split()]) == 2
    assert message in capsys.readouterr().err


def test_a_step_that_never_looks_at_the_clock_is_stopped(monkeypatch, capsys):
    monkeypatch.setattr("symgum.cli.model._SECONDS_FOR_CHECKS", 0)
    monkeypatch.setattr("symgum.gaussian.front.model_report", lambda *_: signal.pause())
    assert main(["model", "ar.txt", "--timeout", "0.01"]) == 1
    assert "raise --timeout" in capsys.readouterr().err
