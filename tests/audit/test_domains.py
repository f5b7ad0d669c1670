"""Where a term is defined."""

import re

from symgum import plain
from symgum.audit.domains import conditions

from .claims import f, table


@table(
    "term, needs",
    """
    exp(x)*abs(y)**2 - f(x) + u[k] + pi |
    inf | False
    sqrt(1/x) | x != 0; 1/x >= 0
    log(x) + tan(y) | x > 0; cos(y) != 0
    asin(x) + acos(y) | -1 <= x; x <= 1; -1 <= y; y <= 1
    gamma(x) + digamma(y) | x > 0 or not integer(x); y > 0 or not integer(y)
    factorial(x) | x + 1 > 0 or not integer(x + 1)
    beta(x, y) | x > 0; y > 0
    binomial(x, y) | integer(y) or x + 1 > 0
    x**(-1) | x != 0
    x**k | k >= 0 or x != 0
    x**(1 - 1) | 1 - 1 >= 0 or x != 0
    A**(-1) | det(A) != 0
    x**0.5 | x > 0 or (x == 0 and 0.5 >= 0) or (x < 0 and integer(0.5))
    A**x | defined(A**x)
    1/X | defined(1/X)
    E(X*Y/x + X**2 - trace(U*T(V))) + Var(X[k] + x**3) | x != 0
    E(x*X*Y) |
    E(u[k, X]) | defined(E(u[k, X]))
    integral(f(n), n, 0, 1) | defined(integral(f(n), n, 0, 1))
    E(X**3) | defined(E(X**3))
    E(X*Y*X + X) | defined(E(X*Y*X + X))
    E((X*Y)**2) | defined(E((X*Y)**2))
    Cov(X, X*Y) | defined(Cov(X, X*Y))
    Var(X**2) | defined(Var(X**2))
    E(exp(X)) | defined(E(exp(X)))
    E(u[X]) | defined(E(u[X]))
    E(1/X) | defined(1/X); defined(E(1/X))
    sum(u[i]/x, i, k, 1/y) | integer(k); y != 0; integer(1/y); x != 0; 1/y - k + 1 >= 0
    product(1/i, i, k, l) | integer(k); integer(l); l - k + 1 >= 0; forall(i, implies(k <= i <= l, i != 0))
    sum(1/(x*i)/y, i, k, inf) | integer(k); y != 0; defined(sum(1/(x*i)/y, i, k, inf))
    sum(x**n, n, k, inf) | integer(k); defined(sum(x**n, n, k, inf))
    sum(i, i, k, X) | integer(k); integer(X); defined(sum(i, i, k, X))
    sum(A, d, k, l) | integer(k); integer(l); defined(sum(A, d, k, l))
    sum(X, X, k, l) | integer(k); integer(l); defined(sum(X, X, k, l))
    sum(1, v, k, l) | integer(k); integer(l); defined(sum(1, v, k, l))
    integral(-t**2*sin(t)/x + log(y), t, 0, 1) | x != 0; y > 0
    integral(t + 1/t, t, 0, 1) | defined(integral(t + 1/t, t, 0, 1))
    integral(log(t)/2, t, 0, 1) | 2 != 0; defined(integral(log(t)/2, t, 0, 1))
    integral(f(t)**2, t, 0, 1) | defined(integral(f(t)**2, t, 0, 1))
    integral(t**0.5, t, 0, 1) | defined(integral(t**0.5, t, 0, 1))
    integral(t, t, -inf, 1) | defined(integral(t, t, -inf, 1))
    limit(log(t), t, x) | defined(limit(log(t), t, x))
    limit(t, t, x) | defined(limit(t, t, x))
    derivative(log(t), t, x) | x > 0; defined(derivative(log(t), t, x))
    """,
)
def test_conditions(term, needs):
    assert listed(term) == needs


def test_an_index_may_be_negative_whatever_its_kind():
    assert "integer(2**i)" in listed("sum(x**(2**n), n, k, l)")


def listed(term):
    return re.sub(r"#i_\d", "i", "; ".join(map(plain, conditions(f(term)))))
