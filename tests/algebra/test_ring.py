import pytest

from symgum.algebra.domain import defined
from symgum.algebra.ring import factor, normal
from symgum.errors import LimitError, RuleError
from symgum.syntax.plain_printer import plain
from symgum.syntax.plain_reader import read_expr
from symgum.terms import Sym


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("(x + y)^2", "y^2 + 2*y*x + x*x"),
        ("(x^2 - 1)/(x - 1)", "1 + x"),
        ("u[n + 1 - 1]*exp(2*x)", "exp(x + x)*u[n]"),
        ("x^(3/2)", "sqrt(x)^3"),
        ("0.25*x", "x/4"),
        ("x^(n - n)", "1"),
    ],
)
def test_equal_terms_have_one_normal_form(first, second):
    assert normal(read_expr(first)) == normal(read_expr(second))


@pytest.mark.parametrize(
    ("text", "expected"),
    [("-p^2*q + 1", "1 - p**2*q"), ("(v - u*w)/(r - r*w)", "(v - u*w)/(r*(1 - w))"), ("x^2/2 - x", "-x*(2 - x)/2")],
)
def test_factored_forms_equal_the_term_and_read_well(text, expected):
    found = factor(read_expr(text))
    assert normal(found) == normal(read_expr(expected))
    assert not plain(found).startswith("-")


@pytest.mark.parametrize(
    ("text", "condition"),
    [
        ("x/x", "x != 0"),
        ("sqrt(1/x)", "x != 0 and 1/x >= 0"),
        ("log(x)^0", "x > 0"),
        ("x^(-1/2)", "x > 0"),
        ("0^0", "True"),
        ("1/0", "False"),
    ],
)
def test_domains(text, condition):
    assert plain(defined(read_expr(text))) == condition


def test_matrices_are_not_polynomials():
    p, q = Sym("P", shape=(2, 2)), Sym("Q", shape=(2, 2))
    with pytest.raises(RuleError):
        normal(p * q - q * p)


@pytest.mark.parametrize("text", ["9**9**9", "x**100000", "(a + b + c + d + e + f + g + h)**500"])
def test_huge_powers_are_refused(text):
    with pytest.raises(LimitError):
        normal(read_expr(text))
