import pytest

from symgum.algebra.solver import BUDGET
from symgum.syntax.plain_printer import plain
from symgum.terms import Kind, Ne, Pred, Sym

from .matrix_claims import read
from .verdicts import follows, is_unproved, knowing, table, wishes_for

TRUE = """
exp(x) == exp(2*y); x == 2*y
exp(x) == exp(y/a); a*x == y; a != 0
exp(x*y) == exp(2*t); x*y == 2*t
x == 2; 0 == 2 - x
x > 2; 0 > 2 - x
sum(w[i] - b, i, 1, n) == 0; b == sum(w[i], i, 1, n)/n
E(X*Y) == 0; X == 0
E(X**2) == E(Y**2); X == -Y
E(X*Y) == a*E(Y); a == X
E(X) == 0; X*Y == 0; defined(1/Y)
E(3*X) == 6; E(X) == 2
exp(log(x) + 1) == exp(y + 1); log(x) == y
x**2 - 2 >= 0; x**2 == 2
floor(x + y) == x + y; k == x + y; 2*k == 2*x + 2*y
floor(x/2) == x/2; k == x/2
abs(x - y) == x - y; n == x - y
abs(y) == y; x > 0; x == y
f(2) == 3; f(y) == 3; y == 2
exp(x) == 1; x == y; y == 0
f(2) + y == f(2) + 2; f(2) == 2*f(y); 2*y == 4
floor(2*x) == 2*x; integer(x)
floor(x + 1/2) == x + 1/2; integer(x + 1/2)
x >= 1; x > 0; integer(x)
x <= -1; x < 0; integer(x)
integer(k*j + 1)
not integer(1/2 + x - x)
integer(x*x) or x > 0; integer(x)
x > 0 or y > 0; y > 1
implies(x > 0, y > 0); y > 1
implies(x > 0, y > 0); x < 0
not (x > 0 and y > 0); y < 0
not x == y; x > y
x > 0 or y > 0; x > 0 or y > 0
X + 1 > 0; X >= 0
X != 0; X > 0
log(X*Y) == log(X) + log(Y)
A*B == B*B; A == B
A*B == B*B; B == A
A*C == B*B*C; B*B == A
A*C == 0; A == 0
A*B*C == 0; A*B == 0
T(B)*T(A) == 0; A*B == 0
T(A)*B == A*B; T(A) == A
A[i]*B == B*B; A[i] == B
E(W*A) == B*A; B == W
A == C; A == B; A == C
x == 1; [[x, y], [0, 1]] == [[1, 2], [0, 1]]
det(A) == det(B)**2; A == B*B
w[2] == 4; forall(i, w[i] == i**2)
w[k] > 0; forall(i, w[i] > 0)
w[2] == 4; forall(n, w[n + 1] == 2*w[n]); w[0] == 1; w[1] == 2
w[m + 1] > 0; forall(n, w[n] > 0)
w[1] == 1; forall(i, implies(i > 0, w[i] == 1))
w[1, 2] == 3; forall(i, j, w[i, j] == i + j)
f(sqrt(2)) == 2; forall(s, f(s) == s**2)
f(1) == 2; forall(s, f(s) == g(s)); forall(s, g(s) == 2*s)
f(1) > 0; f(1) != 7; forall(s, f(s) > 0)
derivative(f(t), t, 1) == 2; forall(s, f(s) == s**2)
A[2]*B == 2*B*B; forall(i, A[i] == i*B)
sum(abs(w[i]), i, 1, n) == sum(w[i], i, 1, n); forall(i, w[i] > 0)
sum(abs(w[i]), i, 1, n) == sum(w[i], i, 1, n); forall(i, implies(1 <= i and i <= n, w[i] > 0))
sum(abs(x)*w[i], i, 1, n) == x*sum(w[i], i, 1, n); x > 0
sum(floor(x)*w[i], i, 1, n) == x*sum(w[i], i, 1, n); integer(x)
sum(A*B*w[i], i, 1, n) == 0; A*B == 0
forall(s, exp(s) > 0)
forall(n, n + 1 > 0)
forall(s, t, implies(s > t, implies(t > 0, s > 0)))
forall(X, X**2 >= 0)
forall(s, s*s*s > f(s)); forall(t, t*t*t > f(t))
forall(s, s**2 + x > 0); x > 0
forall(s, x > 0 or y > 0); x > 0 or y > 0
w[5] == 0; forall(i, w[i] == w[i + 1]); w[0] == 0
f(20) == factorial(20); forall(n, implies(n > 0, f(n) == n*f(n - 1))); f(0) == 1
exp(E(X)) == exp(2); E(X) == 2
exp(y) == exp(sin(x)); sin(x) == y
exp(y) == exp(x**k); x**k == y
w[0] == 1; forall(n, w[n] == 1)
w[1] > 0; w[1] != 7; forall(i, w[i, 1] > 0); forall(i, w[i] > 0)
forall(s, s*s*s > f(s) or s < 0); forall(t, t*t*t > f(t) or t < 0)
forall(s, f(s) > 0 or s*s < 1 - s); forall(t, f(t) > 0 or t*t < 1 - t)
derivative(f(t), t, 1) == 2; forall(s, g(s) == 3*f(s)); forall(s, f(s) == s**2)
defined(integral(exp(-t), t, 0, inf))
exp(x) - exp(y) == 0; x >= y; x <= y
sum(w[i], i, 1, n) + 0*E(X) > 0 or x > 0; x > 1
det(M + [[1, 0], [0, 1]]) == 1; M == 0
trace([[A, B], [B, C]]) == trace(C); A == 0
trace(M**0) == 2; M == 0
trace((M + [[0, 0], [0, 0]])**0 + M**0) == 4; M == 0
"""

FALSE = """
x*b == y; a*x*b == a*y; a >= 0
x == 0; x*y == 0
x == 0; a*x == 0; a >= 0
x == 1; x**2 == x
x == 2; 0 == 2 + x
E(X*Y) == E(X)*E(Y); a*X == Y
E(X**2) == E(X)**2; X*Y == a; Y > 0
E(a*X) == E(X)*E(X); E(X*Y) == a
E(X) == 0; X*Y == 0; Y != 0
X**2 > 0; X != 0; X**(n - 1) >= 0; n >= 1
floor(x) == x; y == x
x >= 0; k == x
x > 0; n == x
x >= 1; x > 0
k >= 1; k >= 0
k >= 2; k > 0
k <= -2; k < 0
k >= 1; k != 0
floor(x) == x; integer(2*x)
integer(x)
not integer(x)
integer(k/2)
integer(k/j); j != 0
integer(k + x)
x > 0 and y > 0; x > 0
x > 0; x > 0 or y > 0
implies(x > 0, y > 0); x > 0
not x == y; x >= y
A == B
A != B; A == B
A == A*A; A == A*A*A
A*B == B*A; A == T(A)
A == 0; A*B == 0
A + H == H + A
w[1/2] == 1; forall(i, w[i] == 1)
w[-1] == 1; forall(n, w[n] == 1)
w[k] == 1; forall(n, w[n] == 1)
w[0] == 1; forall(i, implies(i > 0, w[i] == 1))
y[0] == 1; forall(i, w[i] == 1)
f(x) == 1; forall(i, f(i) == 1)
f(X) == E(f(X)); forall(s, f(s) == E(f(s)))
f(x) == 0; exists(s, f(s) == 0)
x != 0 or f(1/x) > 0; forall(s, f(s) > 0)
x >= 0 or f(sqrt(x)) > 0; forall(s, f(s) > 0 and s**2 >= 0)
derivative(f(t), t, 1) == 2; forall(k, f(k) == k**2)
derivative(f(t), t, 1) == 2; forall(s, implies(s >= 1, f(s) == s**2))
derivative(f(t), t, 1) == 2; forall(s, f(s) >= s**2)
derivative(g(t), t, 1) == 2; forall(s, f(s) == s**2)
forall(s, s > 0)
forall(s, s >= 0); s >= 0
forall(k, k >= 0)
forall(s, 1/s == 1/s)
forall(s, implies(s >= 0, s > 0))
forall(s, t, s == t)
forall(s, forall(t, s == t))
forall(A, A*B == B*A)
forall(s, f(s) > 0); exists(s, f(s) > 0)
x == 0; x*y**2 == 0
x == 1; x*y == y
floor(y/2) == y/2; x == y/2
y >= 0; x == y
y > 0; n == y
y >= 1; n == y
trace(A) > 0; A > 0
x == 1; [[x, 2]] == [[1], [2]]
trace([[A, 0], [0, B]]) == trace(B) + 1; A == 0
det(A + B) == det(B) + 1; A == 0
f(x, 1/2) == 1; forall(s, k, f(s, k) == 1)
f(1/2, k) == 1; forall(j, s, f(j, s) == 1)
f(1) == 1; forall(A, f(A) == 1)
integer(A)
integer(X); integer(E(X))
defined(integral(1/t, t, 0, 1))
derivative(g(t), t, 1) == 2*derivative(g(t), t, 1); forall(s, f(s) == 2*g(s))
derivative(f(t, 0), t, 1) == 1; forall(s, f(s, 1) == s + g(s, 0))
derivative(f(t, 0), t, 1) == 1; forall(s, f(s, s) == s)
derivative(f(t), t, 1) == 0; forall(s, f(s) == f(s + 1))
X > 0; X**2 > 0
X <= 0; X**2 >= 0
not X > 0; X*Y >= 0
k <= -1; k <= 0
derivative(f(1, k), k, 1) == 1; forall(s, j, f(s, j) == j)
derivative(f(k), k, 1) == 2; forall(j, f(j) == j**2)
"""


@table(TRUE)
def test_what_is_learnt_is_used(line):
    assert follows(line, 0)


@table(FALSE)
def test_no_more_is_learnt_than_was_said(line):
    assert is_unproved(line)


@pytest.mark.parametrize(
    ("line", "wishes"),
    [
        ("forall(s, (x*s)**(k - 1) == 1)", ["x != 0"]),
        ("forall(s, (x*s)**(k - 1) == 1); x > 0", []),
        ("sum(x**a*w[i], i, 1, n + 1) == 1", ["x > 0"]),
        ("sum(w[i]**a, i, 1, n) == 1", ["forall(i, implies(i - 1 >= 0 and n - i >= 0, w[i] > 0))"]),
        ("sum(w[i, j]**a, j, 1, n) == 1", ["forall(i_1, implies(i_1 - 1 >= 0 and n - i_1 >= 0, w[i, i_1] > 0))"]),
        ("sum((i - x)**a, i, 1, n) == 1", []),
        ("integral(w[t]**a, t, 0, 1) == 1", []),
        ("x*x >= 0 or x**a == 1", []),
    ],
)
def test_a_law_wishes_for_the_condition_that_it_lacks(line, wishes):
    assert wishes_for(line) == wishes


@pytest.mark.parametrize(
    ("line", "holds"),
    [
        ("a - b > 0; a**3 > b**3", True),
        ("a - b >= 0; a**3 >= b**3", True),
        ("a - b > 0; a**3 >= b**3", False),
        ("a - b < 0; a**3 < b**3", True),
        ("a**2 - a + 1 > 0", True),
        ("a**2 - 3*a + 1 > 0", False),
        ("X**2 - 3*X + 1 > 0", False),
    ],
)
def test_with_a_budget_the_solver_is_asked_for_signs(line, holds):
    claim, assumptions = read(line)
    assert not knowing(claim, assumptions).holds(claim)
    assert knowing(claim, assumptions, BUDGET // 30).holds(claim) is holds


def test_a_long_chain_of_implications_is_settled_once():
    text = "x*x >= 1"
    for n in range(40):
        text = f"implies(exp(w[{n}]) > 2, {text})"
    assert not follows(text, 0)


@pytest.mark.parametrize(
    ("line", "doubted"),
    [
        ("x > 0", False),
        ("x**2 >= 0; x**3 < 5", False),
        ("x - y > 0; x != 1; y != 1", False),
        ("X**2 - X + 1 > 0", False),
        ("x - y > 0; x**3 > y**3", True),
        ("forall(s, s**2 - s + 1 > 0)", True),
    ],
)
def test_it_notes_whether_a_solver_might_have_known_a_sign(line, doubted):
    claim, assumptions = read(line)
    context = knowing(claim, assumptions)
    context.settle(claim)
    assert context.doubted is doubted


def test_a_later_fact_is_used_on_what_was_rewritten_before():
    claim, assumptions = read("floor(x) + w[1] == x + 2; integer(x); forall(i, w[i] == 2)")
    context = knowing(*read("0 == 0; forall(i, y[i] > 0)"))
    for fact in assumptions:
        assert not context.holds(claim)
        context.learn([fact])
    assert context.holds(claim)


@pytest.mark.parametrize(
    ("line", "kept"),
    [
        ("x > 0; x > 0", "x > 0"),
        ("x + 1 > 0; x > 0", "x + 1 > 0"),
        ("x + 1 >= 1 + x", "true"),
        ("pi > 3", "true"),
        ("forall(s, s**2 >= 0)", "forall(s, s**2 >= 0)"),
        ("defined(integral(exp(-t), t, 0, inf))", "defined(integral(exp(-t), t, 0, inf))"),
    ],
)
def test_for_a_solver_it_keeps_what_it_knows(line, kept):
    claim, assumptions = read(line)
    assert plain(knowing(claim, assumptions).settle(claim, fully=False)).lower() == kept


def test_of_a_divisor_under_a_binder_the_fixed_factors_are_wished_for():
    context = knowing(*read("x == y; y > 0"))
    inner, variable = context.enter(Kind.REAL)
    assert not inner.need(Ne(Sym("x") * Sym("y") * variable, 0), Pred("integer", (variable,)))
    assert list(map(plain, context.wishes)) == ["x != 0"]


def test_zero_has_no_shape_and_so_is_never_the_value_of_a_matrix():
    context = knowing(*read("A == B; A == 0"))
    assert context.zero_matrices and not context.rules
