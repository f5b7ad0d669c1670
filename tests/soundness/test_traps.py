"""Claims that tempt a checker. Each line of the lists is a claim and its assumptions, separated by semicolons."""

from pathlib import Path

import pytest

from symgum import read
from symgum.proof import kernel
from symgum.proof.judging import judge
from symgum.terms import Kind, Sym

SYMBOLS = {
    symbol.name: symbol
    for symbol in [
        *(Sym(name, Kind.NATURAL) for name in "nm"),
        Sym("k", Kind.INTEGER),
        *(Sym(name, Kind.RANDOM) for name in "XY"),
        *(Sym(name, Kind.FUNCTION) for name in "fg"),
        *(Sym(name, shape=("d", "d")) for name in "AB"),
        *(Sym(name, shape=("d", 1)) for name in "vw"),
        Sym("C", shape=("d", "e")),
    ]
}


def listed(name):
    return pytest.mark.parametrize("line", Path(__file__).with_name(name).read_text(encoding="utf-8").splitlines())


def formulas(line):
    return [read(text, SYMBOLS) for text in line.split(";")]


@listed("false_claims.txt")
def test_a_false_or_undefined_claim_is_not_proved(line):
    claim, *assumptions = formulas(line)
    assert kernel.decide(claim, [kernel.assume(part) for part in assumptions]) is None
    assert judge(claim, assumptions).verdict != "proved"


@listed("true_claims.txt")
def test_a_true_claim_is_not_refuted(line):
    claim, *assumptions = formulas(line)
    assert judge(claim, assumptions).verdict != "refuted"


@listed("provable_claims.txt")
def test_a_law_gives_the_right_value(line):
    claim, *assumptions = formulas(line)
    assert judge(claim, assumptions).verdict == "proved"
