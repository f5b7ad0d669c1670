"""The small checker confirms the true claim and not the false one beside it."""

import pytest

from symgum.audit.checker import follows
from symgum.audit.polynomials import Unsupported
from symgum.audit.translation import Translation
from symgum.audit.values import Values
from symgum.terms import Sym, named

from .claims import f, formulas, table


@table(
    "premises, true, false",
    """
    x != 0 | x/x == 1 | y/y == 1
    x == 0 | not 1/x == 1/x | 1/x != 5
    x == 0 | not defined(1/x) and True | defined(1/x) or False
    x > 0 | 1/x > 0 and -1/x**3 < 0 | 1/(x - 1) > 0
    x < 0 | 1/x < 0 and 1/x**2 > 0 and 1/x != 0 | 1/x**2 < 0
    x > 1 | 1/(x - 1) >= 0 and x/(1 - x) <= 0 | x/(1 - x) >= 0
    x >= 0 | sqrt(x)**2 == x and sqrt(x) >= 0 | sqrt(y**2) == y
    x == 8 | x**(2/3) == 4 and abs(x**(-1/3) + 1/x) < 1 | x**(1/3) == -2
    x == 4 | sqrt(1/x + 2) == 3/2 and max(1/x, 0) == 1/4 | sqrt(x) == -2
    x < y | max(x, y, x) == y and min(y, x) == x | min(x, y) == y
    x < 0 | abs(x) == -x and sign(x) == -1 | abs(x) == x
    x == 0; y == 1/2 | sign(x) == 0 and sign(y) == 1 and sign(-y) == -1 | sign(x) == 1
    x > 1 | implies(y > x, y > 1) | implies(y > 1, y > x)
    x > 0 | iff(x*y > 0, y > 0) | iff(x*y > 0, y >= 0)
    y >= 0 | exists(x, x**2 == y) | exists(x, x**2 == y - 1)
    x > 0 | forall(y, exists(x, x > y)) | exists(x, forall(y, x > y))
    forall(t, x*t**2 + y >= 0) | x >= 0 | x > 0
    | forall(x, abs(x) >= x) | forall(x, x/x == 1)
    x == 2 | min(1/x, 1) == 1/2 | min(1/x, 1) == 1
    | iff(exists(t, abs(t) < x), x > 0) | iff(exists(t, abs(t) < x), x >= 0)
    | forall(s, exists(t, max(s, t) > s + 1)) | forall(s, exists(t, min(s, t) > s))
    | integer(2) and not integer(1/2) | integer(3/2)
    x > 0 | x >= 0 | x >= 1
    x < 0 | 1/x**3 < 0 | 1/x**3 > 0
    x >= 0 | sqrt(x) >= 0 | sqrt(x) > 0
    """,
)
def test_real_algebra_is_decided_either_way(premises, true, false):
    assert (follows(formulas(premises), f(true)), follows(formulas(premises), f(false))) == (True, False)


@table(
    "premises, true, false",
    """
    n > 0 | n >= 1 | n >= 2
    not k == l | abs(k - l) > 1/2 | n > 0
    | exp(x) > 0 | exp(x) > 1
    x > 0 | gamma(x) > 0 and gamma(1) == 1 | gamma(y) > 0
    x > 0 | sum(abs(x*u[i]), i, 1, n) == x*sum(abs(u[i]), i, 1, n) | y > 0
    | derivative(t**2, t, x) == 2*x | derivative(t**(3/2), t, 0) == 0
    | sum(derivative(t**2, t, i), i, 1, n) == 2*sum(i, i, 1, n) | False
    k < 0 | k <= -1 | k <= -2
    k > x > 0 | k > 0 | x >= 1
    x > 0; k > 0 | k*x > 0 | k >= x
    k < x < k + 1 | x > k | False
    | n >= 0 and integer(k + n) | k >= 0
    integer(x) | integer(x + 0) | integer(x/2)
    k == 1 | 1/k == 1 and not 1/(k - 1) == 0 | floor(1/(k - 1)) == 0
    n == 1 | u[n] == u[1] | u[n] == u[2]
    x**3 == y**3 | h(x, z) == h(y, z) | h(x, z) == g(y, z)
    x <= y <= x | max(x, y, z) == max(y, z) and erf(x) == erf(y) | binomial(x, z) == binomial(z, y)
    n <= m <= n | sum(u[i], i, 1, n) == sum(u[i], i, 1, m) | sum(u[i], i, 1, n) == sum(u[i], i, 0, m)
    | exp(x) > 0 and pi > 0 | erf(x) > 0
    | 3.14 < pi < 3.15 | pi > 3.15
    x > 0 | log(x) <= x - 1 and exp(log(x)) == x | log(x) < x - 1
    | exp(x) >= 1 + x | exp(x) > 1 + x
    | sin(x)**2 + cos(x)**2 == 1 | sin(x) + cos(x) == 1
    | floor(x) > x - 1 and ceil(x) < x + 1 | floor(x) < x
    x > 0 | gamma(x + 1) == x*gamma(x) | gamma(x + 1) == gamma(x)
    n >= 1 | factorial(n) == n*factorial(n - 1) | factorial(m) == m*factorial(m - 1)
    | x**(n + 1) == x*x**n | x**n == x*x**(n - 1)
    | Var(X) >= 0 | Var(X) > 0
    X == Y | E(X) == E(Y) | X > Y
    x == 1 | x*X + y == X + y | x*X == Y
    x**3 == 0 | x*X + x*Y == 0 and x*A == 0 | x*X + Y == 0
    x + y == 0 | x*A + y*A == 0 | x*A + y*B == 0
    x + y == 0 | x*X + y*X == 0 | x*X + y*Y == 0
    X*Y == X**2 | X*Y - X**2 == 0 or False | X == Y
    x*A == y*B | x*A - y*B == 0 | x == 0
    X != 0 | X != 0 | X/X == 1
    A != B; A + 1 == B | A != B and A + 1 == B | A == B
    defined(A + 1) | defined(A + 1) | defined(C + 1)
    x == 1 | [[x, 2]] == [[1, 2]] | [[x, 2]] == [[1, 3]]
    2*y <= x <= 2*y | cos(x/2) == cos(y) | cos(x) == cos(y)
    x > 0 | sum(f(i*abs(x)), i, 1, n) == sum(f(i*x), i, 1, n) | y > 0
    T(P) == P | T(A*P) == P*T(A) | T(A) == A
    det(A) != 0 | A*A**(-1) == I(d) | B*B**(-1) == I(d)
    | det(T(A)) == det(A) | det(A + B) == det(A) + det(B)
    | sum(u[i], i, 1, n + 1) == sum(u[i], i, 1, n) + u[n + 1] | sum(u[i], i, 1, k) == sum(u[i], i, 1, k)
    | sum(u[i]**2, i, 1, n) >= 0 | sum(u[i], i, 1, n) >= 0
    | sum(u[i], i, 1, n) <= sum(abs(u[i]), i, 1, n) | sum(u[i], i, 1, n) >= sum(abs(u[i]), i, 1, n)
    | sum(i**2, i, 1, n) >= sum(i, i, 1, n) | sum(abs(i), i, -n, n)**2 == sum(i, i, -n, n)**2
    forall(k, u[k] > 0) | u[l] > 0 and defined(sum(1/u[i], i, 1, n)) | u[x] > 0
    forall(n, u[n] > 0) | u[1] > 0 | u[k] > 0
    forall(t, f(t) > 0) | f(x + 1) > 0 | not defined(f(1/x)) and f(x) < 0 or f(1/x) > 0
    forall(X, f(X) == X) | f(X) == X | f(x) == 1
    forall(u, u[1] > z) | u[1] > z | y > z
    f(1) > 0 | exists(t, f(t) > 0) | forall(t, f(t) > 0)
    exists(n, f(n) > n) | exists(t, f(t) > 0) | f(0) > 0
    | forall(k, implies(k > 0, k >= 1)) | exists(k, 0 < k < 1)
    | forall(t, f(t) == f(t)) | exists(t, f(t) == t)
    | forall(t, implies(t >= 0, sqrt(t) >= 0)) | exists(t, sqrt(t) == t + 1)
    | forall(t, t > 0 or not t > 0 or X > t) | forall(t, X > t) or forall(t, not X > t)
    x > 0 | derivative(log(t), t, x) == 1/x | derivative(log(t), t, -x) == -1/x
    x != 0 | derivative(abs(t), t, x) == sign(x) | derivative(t, t, 1/y) == 1
    | derivative(derivative(h(s, t), s, x), t, y) == derivative(derivative(h(s, t), t, y), s, x) | False
    | derivative(f(2*t), t, x) == 2*derivative(f(t), t, 2*x) | derivative(h(t, x), t, x) == derivative(h(x, t), t, x)
    derivative(floor(t), t, x) == 0 | derivative(floor(s), s, x) < 1 | derivative(sqrt(t), t, 0) == 0
    """,
)
def test_elsewhere_a_false_claim_is_only_not_confirmed(premises, true, false):
    assert follows(formulas(premises), f(true)) and not follows(formulas(premises), f(false))


@table(
    "premises, false",
    """
    not X > 0 | X <= 0
    | Var(U) >= 0
    | N >= 0
    defined(exp(A)) | exp(A) >= 1 + A
    defined(sum(A[i], i, 1, k)); k == 0 | sum(A[i], i, 1, k) >= sum(1, i, 1, k)
    defined(sum(A[i], i, 1, k)); k == 0 | sum(1, i, 1, k) >= sum(A[i], i, 1, k)
    | sum(max(i, 0), i, -n, n) == sum(i, i, -n, n) or sum(min(i, 0), i, -n, n) == sum(i, i, -n, n)
    | forall(n, n > 0)
    | forall(A, A*B == B*A)
    | forall(t, A, t*A*B == t*B*A)
    exists(t, f(t) > 0) | f(t) > 0
    forall(t, t > 0 or t <= 0) | f(X) == 0 or X > 0 or X <= 0
    forall(t, f(t) == t) | False
    forall(t, exists(s, u, u[1] == t + 0*s)) | False
    forall(t, implies(t == 0, integer(t)) and implies(t == 1/2, not integer(t))) | False
    """,
)
def test_laws_of_numbers_are_not_used_beyond_them(premises, false):
    assert follows(formulas(premises), f(false)) is None


@table(
    "claim",
    """
    erf(x) < 1
    pi != 3.1415
    k != 1/2
    forall(t, erf(t) < 1)
    implies(A == A, d >= 1)
    implies(trace(I(d) - I(d)) == 0, d >= 1)
    implies(integer(x), x != 1/2)
    exists(t, t == sqrt(t) + 1)
    forall(s, exists(t, s == 0 or min(1/t, s) == s))
    """,
)
def test_a_true_claim_beyond_it_is_never_called_false(claim):
    assert follows([], f(claim)) is None


def test_a_premise_that_was_used_up_as_a_rule_does_not_make_a_claim_false():
    assert follows([f("erf(x) == y")], f("y < 1")) is None


def test_an_abbreviation_means_its_body():
    positive = named("P(#1)", [Sym("x")], f("x > 0"))
    assert (follows([positive], f("x >= 0")), follows([f("x >= 0")], positive)) == (True, False)


def test_z3_is_not_asked_to_divide_under_a_quantifier():
    with pytest.raises(Unsupported):
        Translation(Values(), reads_quantifiers=True).truth(f("exists(t, min(1/t, 1) > 0)"))
