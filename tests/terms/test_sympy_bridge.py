from fractions import Fraction

import pytest
import sympy
from hypothesis import given

from symgum.errors import InputError
from symgum.syntax.plain_printer import plain
from symgum.syntax.plain_reader import read
from symgum.terms import Kind, Sym, expr, formula, imported_assumptions, rational_value, substitute
from symgum.terms.sympy_bridge import from_sympy, to_sympy
from tests.terms.strategies import REALS, arithmetic, quick

POINT = {symbol: expr(Fraction(3 * n - 7, 5)) for n, symbol in enumerate(REALS)}


@quick
@given(arithmetic)
def test_a_round_trip_keeps_the_value_where_there_is_one(term):
    if (value := rational_value(substitute(term, POINT))) is not None:
        assert rational_value(substitute(from_sympy(to_sympy(term)), POINT)) == value


@pytest.mark.parametrize(
    "text",
    [
        *["1 - b**2*eta", "1/sqrt(x)", "exp(x)*abs(y)", "z[t + 1]", "x**2 <= pi", "[[a, 1], [0, b]]"],
        *["sum(k**2, k, 0, n)", "integral(sin(u), u, 0, x)", "derivative(gamma(x), x, x)", "digamma(x)"],
    ],
)
def test_a_round_trip_keeps_the_meaning(text):
    there = to_sympy(read(text))
    assert to_sympy(from_sympy(there)) == there


def test_results_come_back_in_an_authors_form():
    b, eta = sympy.symbols("b eta")
    assert plain(expr(-(b**2) * eta + 1)) == "1 - b**2*eta"
    assert plain(expr(-b / (2 * eta))) == "-b/(2*eta)"


def test_known_symbols_keep_their_kind():
    noise = Sym("w", Kind.RANDOM)
    assert from_sympy(to_sympy(noise[0]), [noise]) == noise[0]


def test_silent_assumptions_become_explicit():
    term = expr(sympy.Symbol("s", positive=True) + sympy.Symbol("m", even=True) + sympy.Symbol("x"))
    assert set(map(plain, imported_assumptions(term))) == {"s > 0", "integer(m/2)"}


def test_what_has_no_counterpart_is_refused():
    with pytest.raises(InputError, match="no real term"):
        expr(sympy.I * sympy.Symbol("x"))
    with pytest.raises(InputError, match="already decided"):
        formula(sympy.Symbol("s", positive=True) > 0)
    with pytest.raises(InputError, match="no form"):
        to_sympy(read("exists(x, x > 0)"))
