"""Each law against an independent evaluation, at zero, negative and boundary values, and the formulas for slopes."""

from random import Random

import pytest

from symgum import plain
from symgum.audit import laws
from symgum.audit.polynomials import Unsupported
from symgum.audit.slopes import differentiated
from symgum.terms import Eq

from ..soundness.test_random_claims import check_proof, drawing
from .claims import f, table


def holds(claim, *conditions):
    texts = [plain(part).replace("#", "") for part in (claim, *conditions)]
    return check_proof(texts[0], texts[1:], drawing(Random(0)), 25)


@table(
    "term",
    """
    pi
    exp(x)
    log(x)
    tan(x)
    floor(x)
    ceil(x)
    gamma(x)
    factorial(x)
    beta(x, y)
    binomial(x, y)
    Var(X)
    det(T(A))
    det(A**k)
    x**(y + z)
    (x*z)**(-y)
    (x/z)**y
    sum(u[i] + x, i, k, n)
    product(u[i], i, k, n)
    """,
)
def test_the_laws_of_a_term_hold_where_it_is_defined(term):
    found = laws.of_term(f(term))
    assert found and all(holds(law, f(f"defined({term})")) for law in found)


def test_sums_are_compared_term_by_term():
    larger, smaller = f("sum(u[i], i, k, n)"), f("sum(x*i, i, k, n)")
    (law,) = laws.of_comparison(larger, smaller)
    assert holds(law, Eq(larger, larger))


@table(
    "larger, smaller",
    """
    sum(u[i], i, 1, n) | sum(u[i], i, 1, m)
    sum(u[i], i, 1, n) | sum(u[i], j, 1, n)
    sum(u[i], i, 1, inf) | sum(0, i, 1, inf)
    sum(u[i], i, 1, n) | sum(i[1], i, 1, n)
    """,
)
def test_other_sums_are_not(larger, smaller):
    assert not list(laws.of_comparison(f(larger), f(smaller)))


@table("term", "sum(u[i], i, 1, inf) \n det(A**x) \n x**(1/2) \n x**2")
def test_terms_without_laws(term):
    assert not laws.of_term(f(term))


@table(
    "body",
    """
    y - t*t*sin(t)
    (t + 1)/(t**2 + y)
    t**3 + (2*t)**(-1) + t**0
    (2*t)**y + t**(3/2)
    (t + 1)**(2*t)
    exp(2*t) + log(t) + sqrt(t)
    abs(t) + cos(t) + tan(t)
    atan(t) + tanh(t) + gamma(t)
    sum(i*t**2, i, 1, n)
    derivative(s**2*t, s, t)
    """,
)
def test_where_the_formula_for_a_slope_is_defined_it_is_the_derivative(body):
    slope = f(f"derivative({body}, t, x)")
    formula = differentiated(slope)
    assert "derivative" not in plain(formula) and holds(Eq(slope, formula), Eq(formula, formula))


@table(
    "term",
    """
    derivative(floor(t), t, x)
    derivative(u[t], t, x)
    derivative(t[1], t, x)
    derivative(n**2, n, x)
    derivative(t*A, t, x)
    derivative(f(A*t*B), t, x)
    derivative(h(t, A*t*B), t, x)
    derivative(d*det(A), d, x)
    derivative(t*X, t, x)
    derivative(sum(i, i, 1, t), t, x)
    derivative(sum(t**i, i, 1, inf), t, x)
    """,
)
def test_slopes_without_a_formula(term):
    with pytest.raises(Unsupported):
        differentiated(f(term))


@table("term", "integral(derivative(t, t, s), s, 0, 1) \n sum(derivative(t, t, i), i, 0, inf)")
def test_a_derivative_is_kept_where_it_need_not_exist_at_each_point(term):
    assert differentiated(f(term)) == f(term)
