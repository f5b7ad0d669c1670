"""Steps with an imaginary unit are judged by their real and imaginary parts."""

import pytest

from symgum.documents.complexes import as_real, judge, looks_equal, prove
from symgum.syntax.latex_symbols import IMAGINARY
from symgum.syntax.plain_printer import plain
from symgum.syntax.plain_reader import read
from symgum.terms import Kind, Sym

SYMBOLS = {
    **{unit: IMAGINARY[unit] for unit in "ij"},
    "n": Sym("n", Kind.INTEGER),
    "f": Sym("f", Kind.FUNCTION),
    "modulus": Sym(r"\lvert #1\rvert", Kind.FUNCTION),
    "A": Sym("A", shape=(2, 2)),
}


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ("j*j == -1", "j*j == 1"),
        ("(a + j*b)*(c + j*d) == a*c - b*d + j*(a*d + b*c)", "(a + j*b)*(c + j*d) == a*c - b*d + j*(a*d - b*c)"),
        ("-(a + j) == -a - j", "-(a + j) == -a + j"),
        ("1/(a + j) == (a - j)/(a^2 + 1)", "1/(a + j) == (a + j)/(a^2 + 1)"),
        ("(4 + 2*j)/2 == 2 + j", "(4 + 2*j)/2 == 2 + 2*j"),
        ("j^1 + j^8 == j + 1", "j^1 + j^7 == j + 1"),
        ("j^-1 == -j", "j^-1 == j"),
        ("exp(a + j*b) == exp(a)*(cos(b) + j*sin(b))", "exp(a + j*b) == cos(b) + j*sin(b)"),
        ("(euler^(j*a))^(2*n - 1) == exp(j*a*(2*n - 1))", "(euler^(j*a))^2 == exp(j*a)"),
        ("abs(3 + 4*j) == 5", "abs(3 + 4*j) == 7"),
        ("abs(1 + j) > 1", "j*j > 0"),
        ("integral(2*j*x, x, 0, 1) == j", "integral(2*j*x + 1, x, 0, 1) == j"),
        ("cos(j*j) == cos(1)", "sin(j*j) == sin(1)"),
        ("f(j*j*j) == f(-j)", "f(j) == f(-j)"),
    ],
)
def test_each_rule_proves_a_true_claim_and_refutes_a_false_one(true, false):
    true, false = read(true, SYMBOLS), read(false, SYMBOLS)
    assert (judge(true).verdict, judge(false).verdict) == ("proved", "refuted")
    assert prove(false) is None


@pytest.mark.parametrize(
    "text",
    [
        *("1 + j > j", "j > 0", "0 < j", "j != 0", "f(j)^2 >= 0", "log(exp(f(j))) == f(j)", "i*j == j*i"),
        *("j^0 == 1", "j^9 == j", "j^0.5 == j", "j^2.0 == -1", "2^j == 1", "log(j) == 0", "max(1, j) == 1"),
        *("(euler^j)^a == exp(j*a)", "(euler^j)^0.5 == exp(j/2)", "(euler^j)^(n/2) == exp(j*n/2)", "(pi^j)^n == 1"),
        *("abs(j*f(a)) == abs(f(a))", "abs(j*x[1]) == abs(x[1])", "j*A == A*j"),
        *("product(j, k, 1, 2) == -1", "integral(x, x, 0, j) == -1/2"),
    ],
)
def test_what_has_no_rule_is_open(text):
    claim = read(text, SYMBOLS)
    assert (judge(claim).verdict, prove(claim), as_real(claim)) == ("open", None, None)


@pytest.mark.parametrize("text", ["sqrt(-4) == 2*j", "log(-1) == j*pi"])
def test_a_side_with_no_real_value_is_not_refuted(text):
    assert judge(read(text, SYMBOLS)).verdict == "open"


def test_a_rounded_part_is_numeric():
    assert judge(read("sqrt(2) + j*j == 0.414", SYMBOLS)).verdict == "numeric"


def test_a_modulus_is_real():
    assert judge(read("modulus(f(j))^2 >= 0", SYMBOLS)).verdict == "proved"


def test_a_real_claim_is_judged_as_it_is():
    assert plain(judge(read("sqrt(a^2) == a")).hint) == "a > 0"
    assert judge(read("sqrt(-4) == 2")).verdict == "refuted"


def test_a_counterexample_gives_the_unit_no_value_and_no_sign():
    judged = judge(read("j*sqrt(a^2) == j*a", SYMBOLS))
    assert (list(judged.counterexample), judged.hint) == ([Sym("a")], None)


def test_assumptions_reach_the_parts():
    claim, positive = read("j*sqrt(a^2) == j*a", SYMBOLS), [read("a > 0")]
    assert prove(claim, positive) and judge(claim, positive).verdict == "proved"


@pytest.mark.parametrize(("text", "alike"), [("j*j == -1", True), ("j*j == 1", False), ("2^j == 2^j", False)])
def test_a_guess_is_made_on_the_parts(text, alike):
    claim = read(text, SYMBOLS)
    assert looks_equal(claim.left, claim.right) is alike


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        ("exp(j*a) == j", "cos(a) + {j}*sin(a) == {j}*1"),
        ("j/a == j*j/a", "0/a + {j}*(1/a) == (-1)/a"),
        ("abs(j*a) == sum(j, k, 1, n)", "sqrt(a**2) == {j}*sum(1, k, 1, n)"),
    ],
)
def test_absent_parts_are_left_out(text, parts):
    assert plain(as_real(read(text, SYMBOLS))) == parts
