"""Replacing equals by equals, and solving for one part."""

import pytest

from symgum.proof.equations import Rule, isolate, rewrite
from symgum.proof.judging import judge
from symgum.syntax.plain_reader import read
from symgum.terms import Eq, Kind, Sum, Sym, substitute

x, y, k = Sym("x"), Sym("y"), Sym("k", Kind.INTEGER)
f = Sym("f", Kind.FUNCTION)


@pytest.mark.parametrize(
    "text", ["a*x + b == c", "c == b - x/a", "a/(x + 1) == b", "a*x == b*(1 - x) + c", "(x + a)/b - x == -x*c"]
)
def test_an_isolated_value_solves_the_equation(text):
    equation = read(text)
    value = isolate(equation.left, equation.right, x)
    assert judge(substitute(equation, {x: value})).verdict == "proved"


@pytest.mark.parametrize("text", ["x**2 == a", "x*x == a", "abs(x) == a", "x + exp(x) == a", "x + 1/x == a", "a == b"])
def test_nothing_is_isolated_where_there_may_be_several_values(text):
    equation = read(text)
    assert isolate(equation.left, equation.right, x) is None


def test_only_a_parameter_is_generalised():
    assert rewrite(f(y) + f(2), Rule(f(x), x**2, (x,))) == y**2 + substitute(x**2, {x: (x + 2).terms[1]})
    assert rewrite(Eq(f(y), f(x)), Rule(f(x), x**2)) == Eq(f(y), x**2)


def test_a_bound_variable_is_not_replaced():
    assert rewrite(Sum(k, k, 1, k), Rule(k, y)) == Sum(k, k, 1, y)
