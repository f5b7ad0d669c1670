"""Damaged or extreme input gives a result or a short error, never a traceback.

For a long run: `SYMGUM_SEEDS=0:5000 pytest tests/soundness/test_bad_input.py -k damaged`.
"""

import re
from contextlib import suppress
from random import Random

import pytest

from symgum import Derivation, SymgumError, latex, limits, plain, read
from symgum.cli.main import main
from symgum.proof.judging import judge
from symgum.terms import Formula

from .claims import problem

SCRAPS = [
    *"()[]{},;=<>+-*/^~#%\\'\"._|&!:\n\t\0 ",
    *["**", "==", " and ", " or ", "not ", "0", "1", "-1", "1e999", "1e-999", "9**9**9", "1/0", "0.", "inf", "nan"],
    *["x", "t", "pi", "True", "é", "²", "٣", "\ufeff", "[[1, 2]]", "[t]", "[t+1]", "sqrt(", "exists(", "N(", "E("],
    *["99999999999999999999", "root(t, t, 1)", "identity(2)", "sqrt(-1)", "det(x)", "x[1]"],
]
PROBLEMS = [
    "exists(x, a*x**2 + b*x + 1 == 0 and x > 0)",
    "forall(y, implies(y > 1, abs(x - y) + sqrt(y) >= 1/x))",
    "a*x == b and min(x, 2) != 0.5",
]
MODELS = [
    "x[t] = a*x[t-1] + e[t]\ne ~ N(0, s)\n",
    "h[t] = 0.5*h[t-1] + u[t]\nx[t] = h[t] + v[t]\nu, v ~ N(0, 1)\nCov(u, v) = 1/2\nobserve x\n",
    "x_t = m + x_{t-1} + N(0, 2)\nx[0] ~ N(0, 1)\nm = 1 - b\nassume b > 0\n",
]
CHAINS = [",dry,wet\ndry,0.9,0.1\nwet,1/2,1/2\n", "1-p p\n1/2 1/2\n", "[[0, 1], [0.25, 0.75]]", "a,b,1\nb,a,1\n"]


def damaged(texts, seed):
    pick = Random(seed)
    tokens = re.findall(r"\w+|\W", pick.choice(texts))
    for _ in range(pick.choice([1, 1, 2, 3])):
        start = pick.randrange(len(tokens) + 1)
        tokens[start : start + pick.choice([0, 1, 1, 1, 2])] = pick.choice([[], [pick.choice(SCRAPS + tokens)]])
    return "".join(tokens)


def use_formula(text):
    with suppress(SymgumError):
        term = read(text)
        assert plain(read(plain(term))) == plain(term)
        latex(term)
        if isinstance(term, Formula):
            judge(term)


def crashes(use, texts):
    found = []
    for text in texts:
        try:
            use(text)
        except Exception as error:
            found.append(f"{text!r}: {error!r}")
    return found


def run(*words):
    assert main([*words[:1], "--timeout", "5", *words[1:]]) in (0, 1, 2)


def test_damaged_formulas(seeds):
    assert not crashes(use_formula, (damaged([problem(seed)[1]], seed) for seed in seeds(200)))


@pytest.mark.parametrize("command", [["region"], ["solve", "--for", "x"]], ids=["region", "solve"])
def test_damaged_problems(command, seeds):
    assert not crashes(lambda text: run(*command, "--", text), (damaged(PROBLEMS, seed) for seed in seeds(12)))


@pytest.mark.parametrize(("command", "texts"), [("model", MODELS), ("chain", CHAINS)], ids=["model", "chain"])
def test_damaged_files(command, texts, seeds, tmp_path):
    def use(text):
        (path := tmp_path / "input.txt").write_text(text, encoding="utf-8")
        run(command, str(path))

    assert not crashes(use, (damaged(texts, seed) for seed in seeds(8)))


EXTREMES = {
    "a tower": "9**9**9",
    "a tower on x": "x**9**9**9",
    "brackets": "(" * 10_000 + "x" + ")" * 10_000,
    "signs": "-" * 10_000 + "x",
    "quotients": "x" + "/x" * 10_000,
    "powers of powers": "((((x + 1)**99)**99)**99)**99",
    "digits": "1" * 100_000,
    "a long result": "10**9999*x",
    "a factorial": "factorial(10**9)",
    "a long sum": "sum(1/i, i, 1, 10**9)",
    "a high root": "x**(1/10**9)",
    "a large logarithm": "log(3**9000 + 2)",
}
NESTS = ["1 + x*({})", "abs({})", "u[{}]", "-({})"]
COSTLY_NESTS = ["1/(1 + {})", "sin({})", "sqrt({})", "sum({}, i, 1, n)"]


def deepest(shape):
    """The deepest that the reader takes."""
    text = "x"
    with suppress(SymgumError):
        for _ in range(limits.NESTING):
            read(deeper := shape.format(text))
            text = deeper
    return text


@pytest.mark.parametrize("shape", COSTLY_NESTS)
def test_deep_terms_are_judged(shape):
    assert judge(read(f"{deepest(shape)} == -2")).verdict != "proved"


@pytest.mark.parametrize("text", [*EXTREMES.values(), *map(deepest, NESTS)], ids=[*EXTREMES, *NESTS])
def test_extreme_terms_at_every_stage(text, tmp_path):
    use_formula(f"{text} == 2")
    run("region", "--", f"exists(y, y**2 == {text})")
    run("solve", "--for", "y", "--", f"y == {text}")
    with suppress(SymgumError):
        derivation = Derivation("extreme")
        derivation.have(f"{text} == {text}")
        derivation.record()
    for command, content in (("model", f"z[t] = z[t-1]/2 + N(0, {text})"), ("chain", f"{text};0\n0;1")):
        (path := tmp_path / "input.txt").write_text(content, encoding="utf-8")
        run(command, str(path))
