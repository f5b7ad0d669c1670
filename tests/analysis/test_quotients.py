import pytest

from symgum.analysis.context import involving
from symgum.analysis.quotients import as_root, factors, split, tidy
from symgum.errors import LimitError
from symgum.proof.judging import judge
from symgum.syntax.plain_printer import plain
from symgum.terms import Bind, Kind, Sym, expr

from .matrix_claims import read
from .verdicts import table

FORMS = """
x*1 == x
(x**2 - 1)/(2*x - 2) == x/2 + 1/2
sqrt(x)**3 == x*sqrt(x)
sqrt(x)**4 == x**2
1/sqrt(x) == sqrt(x)/x
x/sqrt(x) == sqrt(x)
y/(2*sqrt(3)) == y*sqrt(3)/6
1/x**(1/3) == (x**(1/3))**2/x
sqrt(x)*x**(1/3) == (x**(1/6))**5
(x**(1/4))**2 == sqrt(x)
(x**(1/6))**2*y + x**(1/6) == y*x**(1/3) + x**(1/6)
sqrt(x)*y**(1/3) == sqrt(x)*y**(1/3)
sqrt(1 + sqrt(x))**4 == x + 2*sqrt(x) + 1
sqrt(abs(x))**4 == x**2
sqrt(x/y)**2 == sqrt(x/y)**2
abs(x)**3 == x**2*abs(x)
cos(x)**2 == 1 - sin(x)**2
((-1)**k)**3 == (-1)**k
(2**k)**2 == (2**k)**2
(x**(1/k))**2 == (x**(1/k))**2
1/(sqrt(x)**2 - x) == 0
1/(sqrt(x)*(abs(y)**2 - y**2)) == 0
abs(y)**2/(sqrt(x + 100)**2 - x - 100) == 0
"""


def term(text):
    return read(f"{text} == 0")[0].left


@table(FORMS)
def test_the_tidy_form(line):
    written, form = line.split(" == ")
    assert plain(tidy(term(written))) == form


def test_factors_are_irreducible_and_carry_their_powers():
    scale, powers = factors(term("(3 - 3*x**2)/(2*(3*y + 1)**2)"))
    assert (2 * scale, {plain(factor): n for factor, n in powers}) == (-3, {"x - 1": 1, "x + 1": 1, "3*y + 1": -2})


@pytest.mark.parametrize(
    ("text", "pieces"),
    [
        ("3", {"1": "3"}),
        ("a*x + b*x + 2*x**2/c + a", {"x": "a + b", "x**2": "2/c", "1": "a"}),
        ("(a*x + 1)/(b*x**2)", {"1/x": "a/b", "1/x**2": "1/b"}),
        ("a*x/(b*(x + 1))", {"1": "a/b", "1/(x + 1)": "(-a)/b"}),
    ],
)
def test_a_term_splits_into_coefficients_and_kernels(text, pieces):
    assert {plain(kernel): plain(scale) for scale, kernel in split(term(text), involving(Sym("x")))} == pieces


def test_only_a_unit_fraction_makes_a_root():
    assert as_root(term("x**(1/3)")) == (Sym("x"), 3)
    assert as_root(term("x**(2/3)")) == (term("x**(2/3)"), 1)


def test_an_atom_too_large_to_spell_is_refused():
    doubled = Sym("x")
    for _ in range(15):
        doubled = Sym("f", Kind.FUNCTION)(doubled, doubled)
    with pytest.raises(LimitError):
        tidy(Bind("root", Sym("t"), doubled, (expr(1),)))


def test_a_term_that_doubles_at_each_level_is_left_open():
    text = "x"
    for _ in range(40):
        text = f"binomial({text}, 2)"
    found = judge(*read(f"{text} > -5"))
    assert found.verdict == "open" and "expands" in found.reason
