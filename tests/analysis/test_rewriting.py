from symgum.analysis.entailment import entails

from .matrix_claims import read
from .verdicts import follows, is_unproved, table

TRUE = """
x + 1 == 3; x == 2
x**2 == 4; x == 2
x**0.5 == sqrt(x)
(x**2)**0.5 == abs(x)
euler**x == exp(x)
euler**(x + 1) == exp(x)*euler
w[x + 1] == w[3]; x == 2
f(x, exp(0)) == f(2, 1); x == 2
tan(x) == sin(x)/cos(x)
sinh(x) == (exp(x) - exp(-x))/2
cosh(x) == (exp(x) + exp(-x))/2
tanh(x) == sinh(x)/cosh(x)
acos(x) + asin(x) == pi/2
acos(1/2) == pi/3
gamma(5) == 24
factorial(5) == 120
digamma(2) == digamma(1) + 1
beta(2, 3) == 1/12
binomial(5, 2) == 10
floor(5/2) == 2
floor(-5/2) == -3
ceil(5/2) == 3
floor(k + 1) == k + 1
floor(x + 0) == floor(x)
max(x, x + 1, x - 1) == x + 1
min(x, x + 1, x - 1) == x - 1
max(x, y) == x; x >= y
max(x, y) == max(y, x)
min(x, y) == 3; min(y, x) == 3
trace(x) + det(y) + T(a) == x + y + a
E(2*X + a) == 2*E(X) + a
E(X*(Y + 1)) == E(X*Y) + E(X)
E(X**2) == 3; E(X*X) == 3
Var(X) == E(X**2) - E(X)**2
Cov(X, Y) == E(X*Y) - E(X)*E(Y)
E(sum(X[i], i, 1, n)) == sum(E(X[i]), i, 1, n)
E(trace(W)) == trace(E(W))
trace(A + B) == trace(A) + trace(B)
det(A*B) == det(A)*det(B)
T(u)*v == T(v)*u
T(T(u)*v) == T(u)*v
exp(T(u)*v + 1) == euler*exp(T(v)*u)
(T(u)*v)**2 == T(u)*v*T(v)*u
identity(1) == 1
trace(S) == S
S**2 == 4; S == 2
A[1, 1 + 1] == A[1, 2]
(A + B)[1, 2] == A[1, 2] + B[1, 2]
sum(i, i, 1, n) == n*(n + 1)/2
product(2, i, 1, n) == 2**n
integral(t, t, 0, 2) == 2
between(t**2, t, 1, 2) == 3
derivative(t**2, t, 3) == 6
limit(t + 1, t, 2) == 3
root(t**2 - 2, t, 1) == root(s**2 - 2, s, 1)
(4*x)**0.5 == 2*sqrt(x)
a*T(u)*v == a*T(v)*u
"""

FALSE = """
floor(x) == x
ceil(k/2) == k/2
max(x, y) == x
max(x, y, t) == x; x >= y
min(x, y) == max(x, y)
E(X*Y) == E(X)*E(Y)
Cov(X, Y) == Var(X)
root(t**2 - 2, t, 1) == root(t**2 - 2, t, 2)
trace(A) > 0; A > 0
"""

EXIST = """
sum(1/2**i, i, 0, inf)
integral(exp(-t), t, 0, inf)
integral(1/t, t, 1, 2)
limit(sin(t)/t, t, 0)
limit(log(t)/t, t, inf)
limit(sqrt(-t)/t, t, -inf)
derivative(sqrt(t), t, 4)
derivative(T(u)*A*u, u, u)
"""

NEED_NOT_EXIST = """
sum(w[i], i, 1, inf)
sum(w[i + 1] - w[i], i, 1, inf)
sum(0/(i - 3), i, 1, inf)
sum(log(-i) - log(-i), i, 1, inf)
integral(1/t, t, 0, 1)
integral(sqrt(t)**2, t, -1, 1)
integral(t, t, inf, a)
limit(sqrt(t)**2, t, -1)
limit(0*log(t), t, -inf)
limit(0*log(-t), t, inf)
limit(abs(t)/t, t, 0)
product(0*log(-i), i, 1, inf)
root(t**2 + 1, t, 1)
derivative(abs(t), t, 0)
derivative(sqrt(T(u)*u), u, u)
derivative(A*u, u, u)
integral(0*(A - t*I)**-1, t, 0, 1)
integral(trace(0*(t*0*A)**-1), t, 0, 1)
sum(X**i, i, 0, inf)
derivative(T(u)*u, u, z)
"""

NOT_LOOKED_INTO = """
sum(X/2**i, i, 0, inf)
derivative(X*T(u)*u, u, u)
sum(trace(A)/2**i, i, 0, inf)
derivative(T(u)*u + A, u, u)
"""


@table(TRUE)
def test_each_operation_reaches_its_law(line):
    assert follows(line, 0)


@table(FALSE)
def test_a_false_claim_does_not_follow(line):
    assert is_unproved(line)


@table(EXIST)
def test_a_closed_form_shows_that_an_operator_exists(line):
    assert entails([], read(f"defined({line})")[0], 0)


@table(NEED_NOT_EXIST + NOT_LOOKED_INTO)
def test_nothing_else_shows_it(line):
    assert not entails([], read(f"defined({line})")[0])
