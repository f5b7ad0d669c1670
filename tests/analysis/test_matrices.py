"""Matrix algebra for every size, by normal forms alone."""

import pytest

from symgum.analysis.entailment import context_for
from symgum.analysis.matrices import normal_form
from symgum.proof.judging import judge, prove, refute
from symgum.syntax.plain_printer import plain

from .matrix_claims import lines, read

TRUE = """
A + B - A == B
(A + B)/c == A/c + B/c
A*I*B == A*B
-(A*B) == A*(-B)
A*(T(u)*v)*B == T(v)*u*A*B
A*T(u)*v*B == A*B*(T(v)*u)
u*T(v)*A*u == (T(v)*A*u)*u
T(u)*T(z)*z*A*v == (T(z)*z)*(T(u)*A*v)
T(u)*v*T(v)*u == (T(u)*v)**2
T(u)*u - T(u)*u == 0
T(u)*(v - v) == 0
S*A == A*S
T(S) == S
det(S)*trace(S) == S**2
det(T(u)*v) == T(v)*u
identity(1)*x == x
A[i + 1 - 1] == A[i]
A[i + 1 - 1, j] == A[i, j]
F(x + x) == F(2*x)
f(A + A) == f(2*A)
f(A*B) == f(B*A); A*B == B*A
f(A*A**-1) == f(I)
f(U*(H*U)**-1*H*U) == f(U)
f(H*U*(H*U)**-1) == f(J)
(A + A)[i] == (2*A)[i]
M*[[x + x, 0], [0, 1]] == M*[[2*x, 0], [0, 1]]
limit(A*t, t, 0) == limit(A*s, s, 0)

T(A*B) == T(B)*T(A)
T(T(A)) == A
T(c*A + B) == c*T(A) + T(B)
T(A**-1) == T(A)**-1
T(A**k) == T(A)**k
T(exp(A)) == exp(T(A))
T(E(W)) == E(T(W))
T(sum(A[i]*B[i], i, 1, n)) == sum(T(B[i])*T(A[i]), i, 1, n)
T(integral(F(t), t, 0, 1)) == integral(T(F(t)), t, 0, 1)

A**0 == I
A**3 == A*A*A
A**32*A == A*A**32
A**-2*A == A**-1
A**16*A**16 == A**32
A**(2*n + 1) == A**(2*n)*A
(A - A)**0 == I
A**(n + 2) == A**n*A*A
A**(k + 1) == A*A**k; k >= 0
A**k*A == A*A**k
(A + B)**k*(A + B) == (A + B)*(A + B)**k
(A + A)**x == (2*A)**x
A**(1/2) == A**0.5
A**40*A == A*A**40

A*A**-1 == I
A**-1*A == I
(A**-1)**-1 == A
((A + B)**-1)**-1 == A + B
(c*A*B)**-1 == B**-1*A**-1/c
(c*I)**-1 == I/c
(c*H*U)**-1 == (H*U)**-1/c
(H*A*U)**-1*H*A*U == J
(2*A + 2*B)**-1 == (A + B)**-1/2
(c*A + c*B)**-1 == (A + B)**-1/c; c > 0
(A + c*B)**-1 == (c*B + A)**-1
(A + I)*(A + I)**-1 == I
(J + H*U)**-1*H == H*(I + U*H)**-1
A**-1 - B**-1 == A**-1*(B - A)*B**-1
(A**-1 + B**-1)**-1 == A*(A + B)**-1*B
(A + U*R*H)**-1 == A**-1 - A**-1*U*(R**-1 + H*A**-1*U)**-1*H*A**-1
(A + u*T(v))**-1 == A**-1 - A**-1*u*T(v)*A**-1/(1 + T(v)*A**-1*u)
(A**k)**-1*A**k == I
(A*B)**-1 == A**-1; B == I

exp(A - A) == I
euler**A == exp(A)
exp(A)**-1 == exp(-A)
exp(A)*exp(-A) == I
exp(-A)*exp(A)*B == B
exp(t*A)*A == A*exp(t*A)
exp(A + B)*(A + B) == (A + B)*exp(A + B)

E(A*W*B + C) == A*E(W)*B + C
E(X*A + Y*B) == E(X)*A + E(Y)*B
E(c*X*A*W*B*W*C) == c*A*E(X*W*B*W)*C
E(W*A*W) == E(W*W); A*W == W
Var(A*V + u) == A*Var(V)*T(A)
Var(V) == E(V*T(V)) - E(V)*T(E(V))
Cov(A*V, H*V) == A*Var(V)*T(H)
Cov(V, X) == E(X*V) - E(X)*E(V)

sum(A, i, 1, n) == n*A
sum(c*i*A, i, 1, n) == c*n*(n + 1)/2*A
sum(A*B[i]*C*x[i], i, 1, n) == A*sum(x[j]*B[j], j, 1, n)*C
sum(A[i], i, 1, 0) == 0
sum(A[i], i, 1, 1) == A[1]
sum(A[i], i, k, k + 2) == A[k] + A[k + 1] + A[k + 2]
sum(A[i], i, 1, 32) == A[32] + sum(A[i], i, 1, 31)
sum(A*B[i], i, 0, inf) == A*sum(B[i], i, 0, inf)
sum(A*B[i], i, -inf, 0) == A*sum(B[i], i, -inf, 0)
sum(A**-1*u[i], i, 1, n) == A**-1*sum(u[i], i, 1, n)
sum(sum(A[j], j, 0, inf)*u[i], i, 1, n) == sum(A[j], j, 0, inf)*sum(u[i], i, 1, n)
sum(exp(A)*u[i], i, 1, n) == exp(A)*sum(u[i], i, 1, n)
sum(A[i]*A[i]**-1, i, 1, n) == n*I
sum(A[i]/c, i, 1, n) == sum(A[i], i, 1, n)/c
integral(t*A, t, 0, 2) == 2*A
integral(A*F(t), t, 0, 1) == A*integral(F(s), s, 0, 1)

A*u == B*u; A == B
A[2] == 2*B; forall(i, A[i] == i*B)
A*B*A == A*A*B; A*B == B*A
T(B)*T(A) == 0; A*B == 0
B*A**-1 == A**-1*B; A*B == B*A
P**5 == P; P*P == P
B == C; A*B == A*C; A*A**-1 == I
B == 0; A*B == 0; (A + C)*(A + C)**-1 == I; C*B == 0

trace(A + c*B) == trace(A) + c*trace(B)
trace(I) == p
trace(I) == 3; p == 3
trace(M*M**-1) == 2
trace([[A, U], [H, R]]**-1*[[A, U], [H, R]]*exp(0*[[A, U], [H, R]])) == trace(exp(0*[[I, 0], [0, J]]))
trace(T(A)) == trace(A)
trace(A*B*C) == trace(B*C*A)
trace(A*B*C) == trace(T(C)*T(B)*T(A))
trace(A*B*C) == trace(T(A)*T(C)*T(B))
trace(A*B*C) == trace(A*C*B); T(A) == A; T(B) == B; T(C) == C
trace(U*H) == trace(H*U)
trace(A*B*A**-1) == trace(B)
trace(A*B*C*B**-1*A**-1) == trace(C)
trace(U*(H*U)**-1*H) == q
trace(U*H) == q; H*U == J
trace(B*C*A) == 0; A*B == 0
trace(A*v*T(u)) == T(u)*A*v
trace(u*T(v)*A*u*T(u)) == (T(v)*A*u)*(T(u)*u)
trace(A*B*C*P) == T(v)*P*u; A*B*C == u*T(v)
T(u)*A*B*C*v == T(v)*v*(T(u)*u); A*B*C == u*T(v)
T(u)*A*v == T(v)*T(A)*u
T(u)*A*B*v == T(u)*B*A*v; A*B == B*A
T(u)*A*A**-1*v == T(v)*u
T(u)*P*P*v == T(v)*P*u; P*P == P; T(P) == P

(A + c*B)[i, j] == A[i, j] + c*B[i, j]
T(U)[i + 1 - 1, j] == U[j, i]
(A + B)[1, 2] == A[1, 2] + B[1, 2]; T(A) == A
(A*B)[j, k] == (T(B)*T(A))[k, j]
sum(A[j, i]*B[i, k], i, 1, p) == (A*B)[j, k]
(A*A**-1)[i, j] == I[i, j]
(H*U*(H*U)**-1)[i, j] == J[i, j]

det(A - A) == 0
det(A*B) == det(A)*det(B)
det(T(A)) == det(A)
det(T(A) + B) == det(A + T(B))
det(A**-1) == 1/det(A)
det(A**k) == det(A)**k
det(exp(A)) == exp(trace(A))
det(A*(B + C)) == det(A)*det(B + C)
det((A + I)*B*(B + C)) == det(A + I)*det(B)*det(B + C)
det(A*A**-1) == 1
det(3*M) == 9*det(M)
det(3*A) == 3**p*det(A)
det(3*U*H) == 3**p*det(U*H)
det(c*(A + B)) == det(c*A + c*B)
det(M*[[a, b], [c, d]]) == det(M)*(a*d - b*c)
det(2*[[A, U], [H, R]]) == det([[A, U], [H, R]]*2)
det([[A, U], [H, R]]**2) == det([[A, U], [H, R]])**2
det(A*B) == det(C); A*B == C*I
"""

FALSE = """
A*B == B*A
T(A*B) == T(A)*T(B)
T(A) == A
u*T(v) == v*T(u)
A**2 == A
A**(1/2) == A**0
A**(3/2) == A**3
A**x == exp(x*A)
2**A == exp(A)
A**(k + 1)*B == 0; A*B == 0; k >= -1
A**(n - 1)*B == 0; A*B == 0; n >= 1
A**k*B == B*A**k
exp(A) == I
exp(A + B) == exp(A)*exp(B)
exp(A + B)*A == A*exp(A + B)
exp(a*A + b*B)*(A + B) == (A + B)*exp(a*A + b*B)
exp(A)*exp(A) == I
exp(A)*A == I
(t*A)**k*A == I
(A*B)**-1 == A**-1*B**-1
(A + B)**-1 == A**-1 + B**-1
(A**2)**-1 == A
(A**k)**-1 == A
U*(H*U)**-1*H == I
(A + c*B)**-1 == 0; c == 0 or c == 1
A**2*(A + B)**k == 0; (A + B)*A == 0
(A + B)**k*A == 0; (A + B)*A == 0
E(W*A*W) == E(W*W)*A
E(X*W) == E(X)*E(W)
E(W*W) == E(W)*E(W)
Var(V) == E(V*T(V))
sum(A[i]*B, i, 1, n) == B*sum(A[i], i, 1, n)
sum(A[i], i, 1, 2) == A[1]
m*sum(A[i], i, 1, n) == n*sum(A[i], i, 1, m)
sum(A[i]*B, i, 1, n) == sum(A[i], i, 1, n)*A[1]*B
(A + B)**k*C == 0; (A + B)*(A + B)**k*C == 0
B*C == C; C == A**-1*C; 2*B == A
y*x[T(u)*v, 1] == x*y[T(u)*v, 1]
integral(F(t), t, 1, 2) == F(1) + F(2)
sum(A[i], i, 1, 3/2) == A[1]
A == B; a*A == a*B
A*C == B; a*A*C == a*B
B == 0; A*B == 0
trace(A*B*C) == trace(B*A*C)
trace(A*B) == trace(A)*trace(B)
trace(A*B) == trace(A*T(B))
trace(A*B) == trace(T(A)*B); T(A) == -A
trace(A*B) == 0; T(A) == -A
trace(A*B*C) == trace(C*B*A); T(A) == -A; T(B) == B; T(C) == C
trace(U*(H*U)**-1*H) == p
T(u)*A*v == T(v)*A*u
T(u)*A*B*v == T(u)*B*A*v
T(U)[1, 2] == U[1, 2]
(B*A)[1, 2] == (A*B)[2, 1]; T(A) == -A; T(B) == B
(A*B)[1, 2] == A[1, 2]*B[1, 2]
det(A + B) == det(A) + det(B)
det(2*A) == 2*det(A)
det(2*(A + B)) == 2*det(A + B)
det(U*H) == det(H*U)
det(U*(H + T(U))) == det((H + T(U))*U)
det(2*[[A, U], [H, R]]) == det([[A, U], [H, R]])
det(exp(A)) == exp(det(A))
"""

# With an empty range these are defined at a singular A, or at c = 0.
FALSE_WHEN_EMPTY = """
B + sum((x[i]*A)**-1, i, 1, n)*B == 0; A*B == 0
sum(x[i]*B[i]*(x[i]*A)**-1, i, 1, n) == I; sum(B[i], i, 1, n) == A
sum(x[i]*trace(B[i]*(x[i]*A)**-1), i, 1, n) == p; sum(B[i], i, 1, n) == A
sum(x[i]*A/(n*x[i]), i, 1, n) == A
"""

SIZED_BY_THE_INDEX = """
sum(trace(identity(i)), i, 1, 2*n) == 2*sum(trace(identity(i)), i, 1, n)
m*sum(det(2*identity(i + k)), i, 1, n) == n*sum(det(2*identity(i + k)), i, 1, m)
"""

WITHOUT_MEANING = """
(A - A)**-1 == 0
T(A**x) == T(A)**x
A**x*A == A*A**x
A**(x + 1) == A**x*A; x > 0
det(A**x) == det(A)**x; det(A) > 0
"""


@pytest.mark.parametrize("line", lines(TRUE))
def test_laws_are_proved(line):
    assert prove(*read(line))


@pytest.mark.parametrize("line", lines(FALSE + FALSE_WHEN_EMPTY + SIZED_BY_THE_INDEX))
def test_false_claims_are_not_proved(line):
    assert prove(*read(line)) is None


@pytest.mark.parametrize("line", lines(WITHOUT_MEANING))
def test_no_law_speaks_of_a_singular_inverse_or_a_real_power(line):
    assert prove(*read(line)) is None


def test_no_sample_refutes_a_law():
    assert [line for line in lines(TRUE)[::4] if refute(*read(line)) is not None] == []


@pytest.mark.parametrize(
    ("line", "given"),
    [
        ("(2*A)**-1*A == I/2", ["det(2*A) != 0"]),
        ("(A + c*B)*(A + c*B)**-1 == I", ["det(A + c*B) != 0", "c != 0"]),
        ("exp(t*A)*A == A*exp(t*A)", []),
    ],
)
def test_side_conditions(line, given):
    assert [plain(condition).lstrip("-") for condition in judge(*read(line)).given] == given


def test_a_divisor_of_an_assumption_is_not_a_side_condition():
    assert judge(*read("A*C == B; (a - 37)*A*C == (a - 37)*B")).verdict != "proved"


@pytest.mark.parametrize(
    ("line", "form"),
    [
        ("B*A + A + I + A*B == 0", "identity(p) + A + A*B + B*A"),
        ("A - A == 0", "A - A"),
        ("E(W*A*W*B*C) == 0", "E(W*A*W)*B*C"),
        ("(c*H*U)**-1 == 0", "1/c*(H*U)**(-1)"),
        ("(A + c*B)**-1 == 0; c > 0", "1/c*(1/c*A + B)**(-1)"),
        ("(A + c*B)**-1 == 0; c < 1", "(A + c*B)**(-1)"),
        ("(2*H*U + 2*J)**-1 == 0", "1/2*(identity(q) + H*U)**(-1)"),
        ("A**33 + sum(A[i], i, 1, 33) == 0", "A**33 + sum(A[#1], #1, 1, 33)"),
        ("sum(A[i], i, inf, inf) == 0", "sum(A[#1], #1, inf, inf)"),
        ("T(u)*v + T(v)*u == 0", "2*trace(transpose(u)*v)"),
    ],
)
def test_normal_forms(line, form):
    claim, assumptions = read(line)
    (context := context_for([claim])).learn(assumptions)
    assert plain(normal_form(context, claim.left)) == form


def test_a_product_with_too_many_words_is_given_up():
    total = "(" + " + ".join(f"A[{n}]" for n in range(150)) + ")"
    assert prove(*read(f"{total}*{total} == {total}**2")) is None
