"""Truth in one structure, whose values are listed here."""

import pytest
from flint import ctx, fmpq, fmpq_mat

from symgum.analysis.evaluation import BITS, Scope, Structure
from symgum.analysis.numbers import Undefined, Unknown
from symgum.terms import Num, named, walk

from .matrix_claims import lines, read

NUMBERS = {"a": 2, "b": -3, "c": 0, "n": 3, "m": 0, "k": -1, "p": 2, "q": 3, "i": 7, "t": 5}
OUTCOMES = {"X": (1, 2, 6), "Y": (0, 3, 0), "Z": (1, 1, 1)}
MATRICES = {"A": [[1, 2], [3, 4]], "B": [[0, 1], [1, 1]], "P": [[1, 2], [2, 4]], "u": [[1], [2]], "v": [[3], [-1]]}
MATRICES |= {"H": [[1, 0], [0, 1], [1, 1]], "M": [[1, 0], [0, 2]], "C": [[1, 0, 0]] * 3}


class Listed(Structure):
    """Every sequence and function is the square."""

    outcomes = 3

    def member(self, symbol, args, outcome):
        if args:
            return args[0] ** 2
        if symbol.name == "V":
            return fmpq_mat([[OUTCOMES[name][outcome]] for name in "XY"])
        if symbol.shape:
            return fmpq_mat(MATRICES[symbol.name])
        return fmpq(OUTCOMES[symbol.name][outcome] if symbol.name in OUTCOMES else NUMBERS[symbol.name])

    def formula_of(self, function, args):
        return args[0] ** 2


TRUE = """
a + b == -1
a > b and a >= 2 and b < c and b <= -3 and a != b
x[b] + f(a) == 13
trace(a) + det(a) + T(a) == 6
A[1, 2] == 2 and A[2, 1] == 3 and A[1, 1] == 1 and H[3, 2] == 1
(T(u)*v)[1, 1] == 1
identity(p) == [[1, 0], [0, 1]] and identity(1) == 1
trace(identity(n)) == 3

A + B + 0 == [[1, 3], [4, 5]]
0 + A == A
A - A == 0
0 == A - A
A != B
A != 0
A*B == [[2, 3], [4, 7]]
a*A*b/2 == -3*A
trace(A/pi) > 1.59
A - A >= 0
A*T(u)*v*B == A*B
T(u)*T(v)*v*A*v == 110
u*T(v)*u == u
T(H) == [[1, 0, 1], [0, 1, 1]]
trace(A) == 5 and det(A) == -2
A**0 == identity(2) and P**0 == identity(2) and P**2 == 5*P
A**-2*A*A == identity(2)
[[A, u], [T(v), 0]] == [[1, 2, 1], [3, 4, 2], [3, -1, 0]]
[[A, 0], [0, 1]] == [[1, 2, 0], [3, 4, 0], [0, 0, 1]]
[[0, 1], [A, 0]] == [[0, 0, 1], [1, 2, 0], [3, 4, 0]]
[[a]] == 2
trace(pi*A + A) > 20.7 and trace(A*pi + A) < 20.8
trace((pi*A)*B) > 28.27 and trace(B*(pi*A)*(pi*A)**-1) < 1.01
det([[pi, 1], [1, 1]]) > 2.14
trace(exp(M)) > 10.10 and trace(euler**M) < 10.11
exp(M) != M
exp(M) != [[euler, 0], [0, 1]]

E(X) == 3 and E(a) == 2
Var(X) == 14/3 and Cov(X, Y) == -1
E(X*E(X*Y)) == 6
Var(V) == [[14/3, -1], [-1, 2]]
E(sum(X, i, 1, 2)) == 6 and sum(E(i*X), i, 1, 2) == 9
X > 0
X != 0
Z == 1

sum(i*x[i], i, 1, n) + i == 43
product(i, i, a, n + 1) == 24
sum(sum(i*j, j, 1, i), i, 1, 2) == 7
sum(i, i, n, n) == 3
sum(x[i], i, 1, 0) == 0 and product(x[i], i, 1, 0) == 1
sum(i*A, i, 1, 2) == 3*A
sum(1, i, 0, 2000) == 2001

derivative(a*t**2, t, b) == -12
derivative(f(t)*f(a)*x[b], t, t) == 360
derivative(E(t**2*X), t, 1) == 6
derivative(t*Var(X)*Cov(X, Y), t, 1) == -14/3
derivative(sum(i*t**i, i, 1, n), t, 1) == 14
derivative(product(t + i, i, 1, a), t, 0) == 3
derivative(sum(i, i, 1, a)*i, i, 1) == 3
derivative(t*sum(t, t, 1, a), t, 1) == 3
integral(integral(s*t, s, 0, t), t, 0, a) == 2
integral(exp(-a*t), t, 0, inf) == 1/2
E(integral(X*t, t, 0, a)) == 6
sum(a**-i, i, 0, inf) == 2
sum((-1/a)**i, i, 0, inf) == 2/3
limit(sin(a*t)/t, t, 0) == 2
limit(t*log(t), t, 0) == 0
limit(t*log(-t), t, 0) == 0
limit(log(t)/t, t, inf) == 0
limit(1/(1 + sqrt(-t - 10)**2), t, -inf) == 0
limit(t + a, t, b) == -1
limit(sqrt(1/4 - t**2), t, 0) == 1/2
limit(1/(1 + sqrt(t - 10)**2), t, inf) == 0

True
integer(a) and not integer(1/a) and not integer(pi)
defined(pi/a) and not defined(1/c)
a < 0 or b < 0
1/c == 1 or a > 0
not 1/c == 1/c
implies(a < 0, b > 0) and implies(a > 0, b < 0) and implies(1/c > 0, False)
iff(a > 0, b < 0) and iff(1/c > 0, b > 0)
forall(i, implies(1 <= i <= n, x[i] < 10))
forall(i, implies(0 <= i <= 2000, i >= 0))
forall(i, implies(n <= i <= n, x[i] == 9))
"""

FALSE = """
False
a > 2
a < 2
a != 2
pi <= 3
A == B
A != A
A == 0
[[1, 2]] == [[1, 3]]
exp(M) == [[euler, 0], [0, 1]]
Y > 0
Y == 0
Z != 1
a > 0 and b > 0
a < 0 or 1/c > 0
implies(a > 0, b > 0)
iff(a > 0, b > 0)
forall(i, implies(1 <= i <= n, x[i] < 9))
forall(i, implies(1 <= i <= n, x[i] > 1))
"""

UNDEFINED = """
1/c == 1
A/c == A
P**-1 == P
1/Y > 0
sum(i, i, 1, -1) == 0
sum(i, i, 1/2, 3) == 0
sum(1/i, i, 0, 3) == 0
integer(1/c)
"""

UNKNOWN = """
pi == pi
pi >= pi
exp(M) == exp(M)
exp(M)**-1*exp(M) != identity(2)
(exp(M) - exp(M))**-1 == M
A > B
A > 0
0 < A
A == 1
A == H
A == pi - pi
A + M == A + M
A*identity(n) == A
A*C == A
A**(1/2) == A
A**pi == A
A**100 == A
A[0, 1] == 1
A[1, 0] == 1
A[3, 1] == 1
H[1, 3] == 1
A[u, 1] == 1
identity(m) == 1
Y != 0
integer(X)
integer(A)
sum(x[i], i, 1, m) == 0
sum(x[i], i, a, 1) == 0
sum(1/c, i, 1, 0) == 0
sum(1, i, 0, 2001) == 2002
sum(i[1], i, 1, 2) == 2
sum(2**i, i, 0, inf) == -1
integral(1/t**2, t, b, a) < 0
integral(exp(exp(t)), t, 0, a) == 1
integral(sqrt(t)**2, t, b, a) == -5/2
integral(sqrt(t)**2, t, a, b) == 5/2
derivative(sqrt(t)**2, t, b) == 1
derivative(t*sqrt(a), t, f(pi)) == 1
derivative(x[t], t, 1) == 0
derivative(Var(t*X), t, 1) == 0
derivative(T(u)*u, u, u) == 0
limit(sum(1, i, 1, t), t, 3) == 5
derivative(t*sum(1, i, 1, t), t, 3) == 5
limit(trace(t*A), t, 1) == 5
limit(sqrt(t)**2, t, b) == -3
limit(1/(1 + sqrt(-t)**2), t, inf) == 0
limit(1/(1 + sqrt(t)**2), t, -inf) == 0
limit(limit(sqrt(-s**2 - t**2 - 1)**2, s, t), t, 0) == -1
limit(t*limit(sqrt(s)**2, s, b), t, 1) == -3
exists(i, x[i] > 0)
forall(i, x[i] >= 0)
forall(t, implies(1 <= t <= 2, integer(t)))
forall(i, implies(1 <= i and j <= 2, x[i] > 0))
forall(i, implies(1 <= j and i <= 2, x[i] > 0))
forall(i, implies(1 <= j and j <= 2, x[i] > 0))
forall(i, implies(1 <= i <= i, x[i] < 50))
forall(i, implies(1 <= i <= X, x[i] < 2))
forall(i, implies(5 <= i <= 1, x[i] > 0))
forall(i, implies(1 <= i <= m, x[i] > 0))
forall(i, implies(1/2 <= i <= 3, x[i] > 0))
forall(i, implies(0 <= i <= 2001, i < 3000))
"""


def truth(line, loosely=False, blurs=False):
    claim = read(line)[0]
    decimals = [node for node in walk(claim) if blurs and isinstance(node, Num) and node.places]
    with ctx.workprec(BITS):
        return Scope(Listed(), blurred=decimals).truth(claim, loosely)


@pytest.mark.parametrize("line", lines(TRUE))
def test_true(line):
    assert truth(line) is True


@pytest.mark.parametrize("line", lines(FALSE))
def test_false(line):
    assert truth(line) is False


@pytest.mark.parametrize("line", lines(UNDEFINED))
def test_undefined(line):
    with pytest.raises(Undefined):
        truth(line)


@pytest.mark.parametrize("line", lines(UNKNOWN))
def test_what_is_not_certain_is_unknown(line):
    with pytest.raises(Unknown):
        truth(line)


def test_an_abbreviation_is_its_body():
    claim = read("a > 0")[0]
    assert Scope(Listed()).truth(named("#1", [claim.left], claim))


def test_comparisons_are_strict_unless_asked():
    with pytest.raises(Unknown):
        Scope(Listed()).truth(read("pi == pi")[0])


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("pi == pi", True),
        ("exp(M)**-1*exp(M) == identity(2)", True),
        ("10**40*pi == 10**40*pi", True),
        ("pi == pi + 1/10**20", False),
    ],
)
def test_loosely_a_difference_too_small_to_resolve_is_none(line, expected):
    assert truth(line, loosely=True) is expected


def test_a_wide_interval_agrees_with_nothing():
    with pytest.raises(Unknown):
        truth("10**30*pi - 10**30*pi == 0", loosely=True)


@pytest.mark.parametrize("line", ["0.33 == 0.3349 + 0", "0.33 == 651/2000", "integral(0.33*t, t, 0, 2) == 2/3"])
def test_a_blurred_decimal_may_be_any_that_rounds_to_it(line):
    assert truth(line) is False
    with pytest.raises(Unknown):
        truth(line, blurs=True)


@pytest.mark.parametrize("line", ["0.33 == 3351/10000", "0.33 == 3249/10000"])
def test_a_blurred_decimal_is_no_other(line):
    assert truth(line, blurs=True) is False
