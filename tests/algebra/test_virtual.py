"""A formula at a virtual value says what it says at the number, which here is rational."""

import pytest
from flint import fmpq

from symgum.algebra.signs import RELATIONS
from symgum.algebra.virtual import Value, at_value, beside

from .sign_formulas import X, grid, holds, node, poly

POLYNOMIALS = ["x", "x - 1", "a*x + b", "x^2 - a", "b*x^2 - 2*x + a", "(x - 1)^3", "x^3 + a*x^2 - b", "a - b"]
comparisons = pytest.mark.parametrize("op", RELATIONS.values())


@comparisons
def test_at_a_quotient(op):
    for text in POLYNOMIALS:
        formula = node(f"{text} {op} 0")
        there = at_value(formula, X, Value(poly("a"), poly("b")))
        assert all(holds(there, (a, b)) == holds(formula, (a, b, a, a / b)) for a, b in grid(2) if b), text


@comparisons
@pytest.mark.parametrize(
    ("top", "bottom", "side"), [("a", "-2", "1"), ("1", "b", "-a"), ("a*b", "1", "2*a"), ("0", "a", "1")]
)
def test_at_a_square_root(op, top, bottom, side):
    parts = [poly(text) for text in (top, bottom, side)]
    for text in POLYNOMIALS:
        formula = node(f"{text} {op} 0")
        there = at_value(formula, X, Value(*parts, poly("c")))
        for a, b in grid(2):
            above, below, beside = (part(a, b, a, a) for part in parts)
            for root in map(fmpq, (0, 1, 2) if below else ()):
                assert holds(there, (a, b, root**2)) == holds(formula, (a, b, a, (above + beside * root) / below)), text


def test_an_even_polynomial_needs_no_cases():
    assert at_value(node("x^2 > 1"), X, Value(poly("0"), poly("1"), 1, poly("c"))) == node("c > 1")


def test_a_value_without_its_root_may_settle_a_comparison():
    assert at_value(node("x > 0"), X, Value(poly("1"), poly("1"), 0, poly("c"))) is True


@pytest.mark.parametrize("op", RELATIONS.values())
@pytest.mark.parametrize("side", [-1, 0, 1])
def test_a_linear_formula_just_beside_a_value(op, side):
    formula = node(f"a - 2*x {op} 0 and a != 2 or x + b {op} 1")
    there = beside(formula, X, poly("b"), side)
    assert all(holds(there, (a, b)) == holds(formula, (a, b, a, b + fmpq(side, 100))) for a, b in grid(2))
