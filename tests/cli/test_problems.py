import json
import os
import time

import pytest

from symgum.cli.main import main
from symgum.errors import InputError
from symgum.workers import last_in_time


def reply(capsys, *words):
    status = main([*words, "--format", "json"])
    return status, json.loads(capsys.readouterr().out)


def test_region(capsys):
    status, found = reply(capsys, "region", "exists(x, x^2 = u - 3)")
    assert (status, found["verdict"], found["answer"]) == (0, "proved", "u >= 3")


def test_text_begins_with_the_answer_and_shows_the_steps(capsys):
    assert main(["region", "exists(x, u*x = 1 and x > 0)"]) == 0
    text = capsys.readouterr().out
    assert text.startswith("u > 0\n") and "x == 1/u" in text


def test_solve(capsys):
    status, found = reply(capsys, "solve", "k*x = 1 and y = x", "--for", "x,y")
    assert (status, found["cases"]) == (0, [{"when": "k != 0", "values": {"x": "1/k", "y": "1/k"}}])


@pytest.mark.parametrize("format", ["tex", "md", "html"])
@pytest.mark.parametrize("words", [["region", "exists(x, k*x = m)"], ["solve", "k*x = m", "--for", "x"]])
def test_typeset_output_has_the_cases(words, format, capsys):
    assert main([*words, "--format", format]) == 0
    assert "Case 2" in capsys.readouterr().out


def test_a_timeout_is_open(capsys):
    status, found = reply(capsys, "region", "forall(x, x^8 + a*x^5 + b*x^3 + c*x^2 + d*x + e > 0)", "--timeout", "0.1")
    assert (status, found["verdict"], found["answer"]) == (1, "open", None)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["region", "exists(x, x + < 1)"], "column 15"),
        (["region", "exists(x, exp(x) = u)"], "exp(x) is not algebraic"),
        (["region", "a + b > c", "--plot", "set.png"], "one or two free variables"),
        (["solve", "x = 1", "--for", "y"], "cannot solve for y"),
    ],
)
def test_bad_input(words, message, capsys):
    assert main(words) == 2
    assert message in capsys.readouterr().err


@pytest.mark.parametrize("formula", ["exists(t, u = t^2 and v < t)", "exists(t, u = t^2)", "u + v = v + u"])
def test_plot(formula, tmp_path):
    assert main(["region", formula, "--plot", str(tmp_path / "set.svg")]) == 0
    assert "<svg" in (tmp_path / "set.svg").read_text()


def test_work_that_cannot_be_interrupted_is_ended():
    def stages():
        yield os.getpid()
        time.sleep(60)
        yield "too late"

    with pytest.raises(ProcessLookupError):
        os.kill(last_in_time(stages(), 0.01), 0)


def test_an_error_crosses_from_the_process():
    def stages():
        yield 1
        raise InputError("bad", "mend it")

    with pytest.raises(InputError, match="mend it"):
        last_in_time(stages(), 5)
