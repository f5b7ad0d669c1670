import ast
import operator
from fractions import Fraction

import pytest
from hypothesis import given

from symgum.syntax.plain_printer import plain
from symgum.syntax.plain_reader import read
from symgum.terms import And, Num, expr, rational_value, substitute
from tests.terms.strategies import REALS, SYMBOLS, arithmetic, expressions, formulas, quick

OPERATORS = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
}


def flat(term):
    """A chain of comparisons within a conjunction reads back as part of it."""
    term = term.map(flat)
    if not isinstance(term, And):
        return term
    return And(tuple(leaf for part in term.parts for leaf in (part.parts if isinstance(part, And) else (part,))))


def python_value(node):
    match node:
        case ast.Constant(value):
            return Fraction(str(value))
        case ast.UnaryOp(ast.USub(), operand):
            return -python_value(operand)
    return OPERATORS[type(node.op)](python_value(node.left), python_value(node.right))


@quick
@given(expressions)
def test_expressions_read_back_as_written(term):
    assert read(plain(term), SYMBOLS) == term


@quick
@given(formulas)
def test_formulas_read_back_as_written(term):
    assert flat(read(plain(term), SYMBOLS)) == flat(term)


@quick
@given(arithmetic)
def test_python_gives_the_text_the_same_value(term):
    closed = substitute(term, {symbol: expr(Fraction(2 * n - 5, 3)) for n, symbol in enumerate(REALS)})
    try:
        expected = python_value(ast.parse(plain(closed), mode="eval").body)
    except ZeroDivisionError:
        expected = None
    assert rational_value(closed) == expected


@pytest.mark.parametrize(
    "text",
    [
        *("[[1, a], [b, 2]]", "not a < b", "sum(k, k, 1, n)**2", "a > 0 and exists(x, x > a)", "a < b and c < d"),
        *("integer(a) and a < b and integer(b)", "a < b and b > c", "a == b and b == c", "a != b and b != c"),
        "1 - b**2*eta",
        "a - (b - c)",
        "(-a)**2",
        "a/(b*c)",
        "a**(b**c)",
        "-1 <= x < 1 or y == 0",
        "0.50*x[t - 1]",
    ],
)
def test_formulas_keep_their_form(text):
    assert plain(read(text)) == text


def test_long_numbers_keep_every_digit():
    assert plain(Num(Fraction(10**5000 + 1))) == "1" + "0" * 4999 + "1"
