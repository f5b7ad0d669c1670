"""Each line is a claim, then its assumptions after semicolons."""

import subprocess
import sys

import pytest

from symgum.proof import kernel
from symgum.proof.judging import judge, looks_equal, prove, refute
from symgum.syntax.plain_printer import plain
from symgum.syntax.plain_reader import read_formula
from symgum.terms import Call, Eq, Kind, Matrix, Sym, substitute

SHAPES = {"A": "pp", "B": "pp", "C": "pp", "P": "pp", "H": "qp", "U": "pq", "R": "qq", "u": ("p", 1), "v": ("p", 1)}
SYMBOLS = {
    **{name: Sym(name, Kind.RANDOM) for name in "XYZ"},
    **{name: Sym(name, Kind.INTEGER) for name in "ijk"},
    **{name: Sym(name, Kind.NATURAL) for name in "nm"},
    **{name: Sym(name, Kind.FUNCTION) for name in "fg"},
    **{name: Sym(name, shape=tuple(shape)) for name, shape in SHAPES.items()},
    "V": Sym("V", Kind.RANDOM, ("p", 1)),
    "I": Call("identity", (Sym("p"),)),
    "J": Call("identity", (Sym("q"),)),
}

PROVED = """
x == exp(y); log(x) == y
x == log(y); exp(x) == y
a <= log(b); exp(a) <= b
limit(sin(a*x)/x, x, 0) == a
(A+u*T(v))**-1 == A**-1-A**-1*u*T(v)*A**-1/(1+T(v)*A**-1*u)
Var(X+Y) >= 0
Cov(X, Y)**2 <= Var(X)*Var(Y)
E(log(b**a*X**(a-1)*exp(-b*X))) == a*log(b)+(a-1)*E(log(X))-b*E(X)
product(exp(-x[i]**2/s**2)/sqrt(pi*s**2), i, 1, n) == (pi*s**2)**(-n/2)*exp(-sum(x[i]**2, i, 1, n)/s**2)
sum(binomial(k, i)*a**i*(1-a)**(k-i), i, 0, k) == 1; a > 0; a < 1
sum(exp(x[i]), i, 1, n) > 0; n >= 1
integral(exp(-x**2), x, -inf, 0) == sqrt(pi)/2
integral(exp(-x**2), x, 0, a) == sqrt(pi)/2*erf(a)
derivative(T(u-a*v)*(u-a*v), a, a) == -2*T(v)*(u-a*v)
derivative(T(v-A*u)*(v-A*u) + c*T(u)*u, u, u) == -2*T(A)*(v-A*u) + 2*c*u
derivative(log(1+exp(T(v)*u)), u, u) == v/(1+exp(-T(u)*v))
derivative(trace(A*U*H), U, U) == T(A)*T(H)
exp(0.001*x)*exp(0.999*x) == exp(x)
sum(u[i, 1]*v[i, 1], i, 1, p) == T(u)*v
sum(u[i, 1]**2, i, 1, p) == T(u)*u
sum((A*u)[i, 1]**2, i, 1, p) == T(A*u)*A*u
sum(A[i, i], i, 1, p) == trace(A)
sum(sum(u[i, 1]*A[i, j]*v[j, 1], j, 1, p), i, 1, p) == T(u)*A*v
sum(x[i+1]-x[i], i, k, n) == x[n+1]-x[k]
sum(x[i], i, 2, n) == sum(x[i], i, 1, n) - x[1]
det(A*(a*B)) == det(A)*det(a*B)
log(x) <= x - 1
exp(x) >= 1 + x
x*log(x/y) >= x - y; x > 0; y > 0
log(1+x) <= x
log(x) >= 1 - 1/x
pi > 3.14
exp(pi) > pi**euler
sqrt(x**2) == abs(x)
sqrt(x*y)**2 == x*y
log(x*y) == log(x) + log(y)
x**a*x**b == x**(a+b)
x**(a-1)*x == x**a
x**n*x == x**(n+1)
(x*y)**n == x**n*y**n
(-1)**(2*n) == 1
sin(x+y) == sin(x)*cos(y) + cos(x)*sin(y)
sin(x) == 2*sin(x/2)*cos(x/2)
tan(x)**2 + 1 == 1/cos(x)**2
cos(pi/3) == 1/2
cos(n*pi) == (-1)**n
cosh(x)**2 - sinh(x)**2 == 1
tanh(x) == 2/(1+exp(-2*x)) - 1
exp(1/(x+1))*exp(1/(x+2)) == exp((2*x+3)/((x+1)*(x+2)))
gamma(x+1) == x*gamma(x)
gamma(x+2) == x*(x+1)*gamma(x)
gamma(3/2) == sqrt(pi)/2
beta(a+1, b) == beta(a, b)*a/(a+b)
binomial(n, k) == factorial(n)/(factorial(k)*factorial(n-k))
k*binomial(n, k) == n*binomial(n-1, k-1); k >= 1; n >= k
binomial(n, k) == binomial(n, n-k)
binomial(n+1, k) == binomial(n, k) + binomial(n, k-1); k >= 1; k <= n
factorial(n)/factorial(n-1) == n
sum(i, i, 1, n) == n*(n+1)/2
sum(i**3, i, 0, n) == (n*(n+1)/2)**2
sum(r**i, i, 0, n) == (1-r**(n+1))/(1-r)
sum(r**i, i, 0, inf) == 1/(1-r)
sum(i*r**(i-1), i, 1, inf) == 1/(1-r)**2; r > 0; r < 1
sum(x**k/factorial(k), k, 0, inf) == exp(x)
sum(k*x**k*exp(-x)/factorial(k), k, 0, inf) == x; x > 0
sum(x**(k-2)/factorial(k-2), k, 2, inf) == exp(x); x > 0
sum(binomial(n, k)*a**k*b**(n-k), k, 0, n) == (a+b)**n
sum(k*binomial(n, k)*a**k*(1-a)**(n-k), k, 0, n) == n*a; a > 0; a < 1
sum(x[i], i, 1, n+1) == sum(x[i], i, 1, n) + x[n+1]
sum(x[i+1], i, 0, n-1) == sum(x[j], j, 1, n)
sum(x[i+1]-x[i], i, 1, n) == x[n+1]-x[1]
sum(x[i], i, 1, n) == sum(x[i], i, 1, m) + sum(x[i], i, m+1, n)
sum(x[i], i, 0, n) == x[0] + sum(x[i], i, 1, n)
sum(sum(a[i, j], j, 1, m), i, 1, n) == sum(sum(a[i, j], i, 1, n), j, 1, m)
sum(x[i], i, 1, n)**2 == sum(sum(x[i]*x[j], j, 1, n), i, 1, n)
sum((x[i]-b)**2, i, 1, n) == sum(x[i]**2, i, 1, n) - n*b**2; b == sum(x[i], i, 1, n)/n
sum((x[i]-b)**2, i, 1, n) >= 0
sum(1/(1+x[i]) + 1/(1+y[i]), i, 1, n) == sum(1/(1+x[i]), i, 1, n) + sum(1/(1+y[i]), i, 1, n)
log(product(x[i], i, 1, n)) == sum(log(x[i]), i, 1, n)
product(a**x[i]*(1-a)**(1-x[i]), i, 1, n) == a**sum(x[i], i, 1, n)*(1-a)**(n-sum(x[i], i, 1, n))
product(i, i, 1, n) == factorial(n)
product(c*x[i], i, 1, n) == c**n*product(x[i], i, 1, n)
product(a**y[i]*exp(-a)/factorial(y[i]), i, 1, n) == a**sum(y[i], i, 1, n)*exp(-n*a)*product(1/factorial(y[i]), i, 1, n)
sum(w[i]*(x[i]+1), i, 1, n) == 1+sum(w[i]*x[i], i, 1, n); sum(w[i], i, 1, n) == 1
derivative(f(x)*g(x), x, x) == derivative(f(x), x, x)*g(x)+f(x)*derivative(g(x), x, x)
derivative(log(f(x)), x, x) == derivative(f(x), x, x)/f(x)
derivative(sum((y[i]-b*x[i])**2, i, 1, n), b, b) == -2*sum(x[i]*(y[i]-b*x[i]), i, 1, n)
derivative(sqrt(x), x, x) == 1/(2*sqrt(x))
derivative(x**a, x, x) == a*x**(a-1)
derivative(derivative(exp(a*x**2), x, x), x, 0) == 2*a
derivative(E((X-a)**2), a, a) == 2*a-2*E(X)
derivative(integral(f(t), t, 0, x), x, x) == f(x)
integral(exp(-x**2), x, -inf, inf) == sqrt(pi)
integral(x**2*exp(-(x-a)**2/(2*s**2))/(sqrt(2*pi)*s), x, -inf, inf) == a**2+s**2; s > 0
integral(x**(a-1)*exp(-b*x), x, 0, inf) == gamma(a)/b**a; a > 0; b > 0
integral(x**(a-1)*(1-x)**(b-1), x, 0, 1) == beta(a, b)
integral(x*b*exp(-b*x), x, 0, inf) == 1/b
integral(b*exp(-b*x), x, 0, t) == 1-exp(-b*t)
integral(1/x, x, 1, a) == log(a); a > 1
integral(log(x), x, 0, 1) == -1
integral(x*sin(x), x, 0, pi) == pi
integral(sin(x)**2, x, 0, pi) == pi/2
integral(1/(1+x**2), x, -inf, inf) == pi
integral(x*exp(-x**2), x, 0, a) == (1-exp(-a**2))/2
integral(x**n, x, 0, 1) == 1/(n+1)
integral(a/x**(a+1), x, 1, inf) == 1; a > 0
integral(2*f(x)+g(x), x, a, b) == 2*integral(f(x), x, a, b)+integral(g(t), t, a, b)
integral(f(x), x, a, b) == -integral(f(x), x, b, a)
between(-x*exp(-b*x), x, 0, inf) == 0; b > 0
between(x*log(x), x, 0, 1) == 0
between(log(x), x, a, b) == log(b)-log(a)
limit(sin(x)/x, x, 0) == 1
limit((2*x**2+1)/(x**2+x), x, inf) == 2
limit(r**n, n, inf) == 0; r > 0; r < 1
Var(a*X+b) == a**2*Var(X)
Var(X) == E(X**2)-E(X)**2
E(X**2) >= E(X)**2
E((X-E(X))**3) == E(X**3)-3*E(X)*Var(X)-E(X)**3
E(sum(X[i], i, 1, n)) == n*a; E(X[i]) == a
Var(sum(X[i], i, 1, n)) == sum(sum(Cov(X[i], X[j]), j, 1, n), i, 1, n)
T(A*B) == T(B)*T(A)
(A*B)**-1 == B**-1*A**-1
trace(A*B*C) == trace(C*A*B)
T(u)*A*v == trace(A*v*T(u))
T(u)*A*v == T(v)*T(A)*u
T(u-v)*A*(u-v) == T(u)*A*u-2*T(v)*A*u+T(v)*A*v; T(A)==A
(A+U*R*H)**-1 == A**-1-A**-1*U*(R**-1+H*A**-1*U)**-1*H*A**-1
(I+U*H)**-1*U == U*(J+H*U)**-1
(U*(T(U)*U)**-1*T(U))**2 == U*(T(U)*U)**-1*T(U)
trace(U*(T(U)*U)**-1*T(U)) == q
det(A*B) == det(B)*det(T(A))
det(c*A) == c**p*det(A)
log(det(A**-1)) == -log(det(A))
(I-P)**2 == I-P; P**2 == P
E(A*V+u) == A*E(V)+u
Var(A*V) == A*Var(V)*T(A)
E(T(V)*A*V) == trace(A*Var(V))+T(E(V))*A*E(V)
T(u)*u >= 0
sum((u[i]-v)*T(u[i]-v), i, 1, n) == sum(u[i]*T(u[i]), i, 1, n)-v*T(sum(u[i], i, 1, n))-sum(u[i], i, 1, n)*T(v)+n*v*T(v)
sum(T(u[i])*A*u[i], i, 1, n) == trace(A*sum(u[i]*T(u[i]), i, 1, n))
[[a, b], [c, d]]**-1 == [[d, -b], [-c, a]]/(a*d-b*c)
det([[a, b], [c, d]]) == a*d-b*c
[[A, U], [0, R]]*[[I, 0], [H, J]] == [[A+U*H, U], [R*H, R]]
[[x, y]]*[[a, b], [b, c]]*[[x], [y]] == a*x**2+2*b*x*y+c*y**2
max(x, y)+min(x, y) == x+y
1/(1+exp(-x)) < 1
derivative(1/(1+exp(-x)), x, x) == 1/(1+exp(-x))*(1-1/(1+exp(-x)))
f(a+1) == a**2+2*a+1; forall(x, f(x) == x**2)
sqrt(3+2*sqrt(2)) == 1+sqrt(2)
cos(y) <= 1
sin(y) >= -1
sum(a[i]*log(a[i]/b[i]), i, 1, n) >= sum(a[i]*(1-b[i]/a[i]), i, 1, n); a[i] > 0; b[i] > 0
a/abs(a) == sign(a)
exp(t*A)*exp(-t*A) == I
A*exp(t*A) == exp(t*A)*A
sum(x[i], i, 1, n) + y > sum(x[i], i, 1, n); y > i; i > 0
x**a*x == x**(a+1) + 0*y**b; y < 0
sum((c*x[i])**k + 1, i, 1, n) == sum((c*x[i])**k, i, 1, n) + n
exp(integral(exp(exp(t)), t, 0, x)) >= 1 + integral(exp(exp(t)), t, 0, x)
integral(exp(exp(t)), t, 0, x) > y or integral(exp(exp(t)), t, 0, x) < y + 1
sum(x[i]**a*x[i], i, 1, n) == sum(x[i]**(a+1), i, 1, n)
"""

REFUTED = """
log(x) < x - 1
sqrt(x**2) == x
log(x*y) == log(abs(x)) + log(y) + 1
log(x**2) == 2*log(-x) + x
(x**2)**a == x**(2*a)
0**n == 0
1/(x-x) == 1
sqrt(-1-x**2) == 1
sum(sum(a[i, j], j, 1, m), i, 1, n) == sum(sum(a[j, i], i, 1, n), j, 1, m)
sum(x[i], i, 1, n)**2 == sum(x[i]**2, i, 1, n)
sum(x[i]/(n*x[i]), i, 1, n) == 2
sum(w[i]*(x[i]+1), i, 1, n) == 2+sum(w[i]*x[i], i, 1, n); sum(w[i], i, 1, n) == 1
derivative(f(x)*g(x), x, x) == derivative(f(x), x, x)*derivative(g(x), x, x)
derivative(sum((y[i]-b*x[i])**2, i, 1, n), b, b) == 2*sum(x[i]*(y[i]-b*x[i]), i, 1, n)
integral(f(x)*g(x), x, 0, 1) == integral(f(x), x, 0, 1)*integral(g(x), x, 0, 1)
limit((1-cos(x))/x**2, x, 0) == 1
E(X**2) == E(X)**2
E(X*Y) == E(X)*E(Y)
E(1/X) == 1/E(X)
E(X**2) == 2; E(X) == 0
A*B == B*A
(A+B)**2 == A**2+2*A*B+B**2
trace(A*B*C) == trace(B*A*C)
T(u-v)*A*(u-v) == T(u)*A*u-2*T(v)*A*u+T(v)*A*v
U*(T(U)*U)**-1*T(U) == I
exp(A+B) == exp(A)*exp(B)
log(2) == 0.683
x**2 > 0
x**2 - 2*x*1000 + 1000001 > 2
abs(gamma(x+38)) == gamma(x+38)
factorial(x+40) > 0
(x+37)**y > 0
((x+37)**2)**y == (x+37)**(2*y)
(x+37)**(k-1)*(x+37)**2 != 0
1 == 1/(x-x)
sum(x[i], i, 1, n) > 2*n; x[i] > 1
sum(x[i], i, 1, n) == 0; i > 0
derivative(f(t), t, a) == 0; f(t) > 0
"""

NEVER_PROVED = """
derivative(T(u)*A*u, u, u) == 2*A*u
sum(exp(x[i]), i, 1, n) > 0
implies(x == 0 and n == 1, (1/x)**n == 5)
implies(a == 0 and x == 0, f(b) == f(c) or f(a/x) == 1)
sqrt(-x**2) == x
sum(2**i, i, 0, inf) == -1
derivative(abs(x), x, 0) == 0
integral(1/x**2, x, -1, 1) == -2
integral(1/x, x, -1, 1) == 0
integral(x, x, -inf, inf) == 0
integral(2, x, 0, inf) == 2*integral(1, x, 0, inf)
limit(abs(x)/x, x, 0) == 1
A+H == H+A
A*A**-1 == 1
x == 1; x > 1; x < 0
x/y == x/y; y == 0
x == 1; x == 1; x > 2
trace(A+H) == trace(A+H)
f(A+H) == f(A+H)
A+H == H+A; A+H == H+A
integral(2*(a**2+1), x, 0, inf) == 2*integral(a**2+1, x, 0, inf)
y == y and (x > 0 or (exists(t, exp(t) == x) and x**a == 5))
1/(x*y) == 1/(y*x); x*y*(x**2+1) == 0
sum(x[i], i, 1, n) + x[i] > 0; x[i] > 0
sum(x[i], i, 1, n) >= 0; x[j] > 0
sum(x[i], i, 1, n) >= 0; x[1] > i
implies(x < 0, x**a*x**b == 5*x**(a+b))
"""

UNDECIDED = """
open: inf + 1 == x
open: sin(sqrt(x-1000)) + cos(sqrt(x-1000)) == 1
open: integral(exp(exp(x)), x, 0, a) == a
open: 1/(x-x) == 1/(y-y)
open: sum(2**i, i, 0, inf) == -1
open: exists(x, exp(x) == y)
open: log(-1-exp(x)) > 0 and x > 0
open: x == 1; x > 1; x < 0
open: (x+y+1)**(9**9**9) == x
open: x == 10 or exists(y, exp(y) == x)
numeric: atan(1/2) + atan(1/3) == pi/4
numeric: atan(2*x/(1-x**2)) == 2*atan(x); x > 0; x < 1
"""

ROUNDED = """
log(2) == 0.693
x/3 == 0.333*x
"""


def lines(text):
    return text.strip().splitlines()


def read(line):
    claim, *assumptions = (read_formula(part.strip().replace("T(", "transpose("), SYMBOLS) for part in line.split(";"))
    return claim, assumptions


@pytest.mark.parametrize("line", lines(PROVED))
def test_true_claims_are_proved(line):
    assert judge(*read(line)).verdict == "proved"


@pytest.mark.parametrize("line", lines(REFUTED))
def test_false_claims_are_refuted(line):
    assert judge(*read(line)).verdict == "refuted"


@pytest.mark.parametrize("line", lines(NEVER_PROVED))
def test_divergent_ill_shaped_and_vacuous_claims_are_not_proved(line):
    assert judge(*read(line)).verdict != "proved"


@pytest.mark.parametrize("line", lines(ROUNDED))
def test_correct_rounding_is_not_refuted(line):
    assert judge(*read(line)).verdict == "numeric"


@pytest.mark.parametrize(
    ("line", "given"),
    [
        ("x/x == 1", ["x != 0"]),
        ("x/x == 1; x > 0", []),
        ("sqrt(x)**2 == x", ["x >= 0"]),
        ("sum(r**i, i, 0, inf) == 1/(1 - r); r > 0", ["defined(sum(r**i, i, 0, inf))", "1 - r != 0", "r < 1"]),
        ("A*A**-1 == I", ["det(A) != 0"]),
        ("1/x + 1/x**2 == (x + 1)/x**2", ["x != 0"]),
        ("log(x)/x == log(x)/x; log(x) > 1", []),
        (
            "derivative(sqrt(x), x, x) == 1/(2*sqrt(x))",
            ["x >= 0", "defined(derivative(sqrt(x), x, x))", "2*sqrt(x) != 0"],
        ),
        ("x**k*x == x**(k + 1)", ["k >= 0 or x != 0", "k + 1 >= 0 or x != 0", "x != 0"]),
    ],
)
def test_a_proof_carries_only_conditions_of_existence(line, given):
    assert list(map(plain, judge(*read(line)).given)) == given


@pytest.mark.parametrize(
    ("line", "hint"),
    [
        ("sqrt(x**2*y**4) == x*y**2", "x > 0"),
        ("T(A)*B == A*B", "transpose(A) == A"),
        ("T(A)*u*abs(x)*f(y)*w[1] == A*u*x*f(y)*w[1]", "transpose(A) == A and x > 0"),
    ],
)
def test_a_condition_that_mends_a_step_is_only_a_hint(line, hint):
    judgement = judge(*read(line))
    assert (judgement.verdict, plain(judgement.hint)) == ("refuted", hint)


@pytest.mark.parametrize("line", lines(UNDECIDED))
def test_what_is_neither_proved_nor_refuted_has_a_reason(line):
    verdict, text = line.split(": ")
    found = judge(*read(text))
    assert (found.verdict, bool(found.reason)) == (verdict, True)


@pytest.mark.parametrize(
    ("line", "residual"),
    [
        ("(x + 1)**2 == x**2 + 1", "2*x"),
        ("A*B == B*A", None),
        ("x > 0 or x < 0", None),
        ("integral(exp(-x), x, 0, inf) == 2", None),
    ],
)
def test_the_residual_is_the_difference_of_two_numbers(line, residual):
    found = judge(*read(line)).residual
    assert (found and plain(found)) == residual


@pytest.mark.parametrize(
    "line",
    [
        "x + y == x",
        "(x + y)**2 == x**2 + 2*x*y + y**2 + floor(x*y/1000)",
        "abs(x[1]) == x[1]",
        "abs(f(x)) == f(x)",
        "T(U)*U*H == H*U*H",
    ],
)
def test_most_refuted_claims_have_no_hint(line):
    found = judge(*read(line))
    assert (found.verdict, found.hint) == ("refuted", None)


@pytest.mark.parametrize("line", ["limit(1/x**2, x, 0) == inf", "-inf == limit(-x, x, inf)"])
def test_an_infinite_value_is_not_decided(line):
    assert judge(*read(line)).reason == "an infinite value is not decided"


def test_a_condition_that_the_proof_does_not_need_is_dropped():
    given = [plain(condition) for condition in judge(*read("x**a*x + y**b == x**(a + 1) + y**b")).given]
    assert ("x > 0" in given, "y > 0" in given) == (True, False)


@pytest.mark.parametrize(
    "line",
    [
        "(y*derivative(f(t), t, x))**k*y*derivative(f(t), t, x) == (y*derivative(f(t), t, x))**(k + 1)",
        "(y + derivative(f(t), t, x))**a*(y + derivative(f(t), t, x)) == (y + derivative(f(t), t, x))**(a + 1)",
        "derivative(abs(T(v)*u), u, u) == sign(T(v)*u)*v",
    ],
)
def test_no_condition_speaks_of_the_checkers_own_symbols(line):
    assert "#" not in " ".join(map(plain, judge(*read(line)).given))


def test_a_counterexample_meets_the_assumptions():
    claim, assumptions = read("x*y == x + 2*y; x > 7; y == x**2")
    values = refute(claim, assumptions)
    assert all(prove(substitute(part, values)) for part in [*assumptions, ~claim])


def test_a_definition_of_a_sequence_must_be_defined_in_a_counterexample():
    assert refute(*read("x > 0; forall(i, w[i] == sqrt(x - 5))")) is None


@pytest.mark.parametrize(
    ("line", "exists"),
    [
        ("defined(derivative(T(u)*A*u, u, u))", True),
        ("defined(derivative(sqrt(T(u)*u), u, u))", False),
        ("defined(integral(exp(-x), x, 0, inf))", True),
        ("defined(integral(1/x, x, 0, 1))", False),
        ("defined(limit(sin(x)/x, x, 0))", True),
    ],
)
def test_a_closed_form_shows_existence(line, exists):
    assert (kernel.decide(read(line)[0]) is not None) is exists


def test_counterexamples_are_models():
    assert isinstance(refute(*read("A*B == B*A"))[SYMBOLS["A"]], Matrix)
    assert len(refute(*read("E(X**2) == E(X)**2"))[SYMBOLS["X"]].args) == 3
    assert "f(t)" in map(plain, refute(*read("derivative(f(x)**2, x, x) == 2*f(x)")))
    assert refute(*read("E(X**2) >= E(X)**2")) is None


def test_unknown_sizes_are_as_general_as_possible():
    X = Sym("X", shape=("?rows", "?columns"))
    unit, hat = Call("identity", (Sym("?", Kind.NATURAL),)), X * (X.T * X) ** -1 * X.T
    assert judge(Eq((unit - hat) * X, 0)).verdict == "proved"
    assert judge(Eq(hat, unit)).verdict == "refuted"


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("exp(x + y) == exp(x)*exp(y)", True),
        ("integral(2*exp(x**2), x, 0, a) == 2*integral(exp(x**2), x, 0, a)", True),
        ("(a + 2)**2 == a + 2; a < 0", False),
        ("log(-x**2) == log(-x**2)", False),
        ("x == y; x > 1; x < 0", False),
        ("w[1] == 2; forall(i, w[i] == i**(9**9**9))", False),
    ],
)
def test_looks_equal(line, expected):
    claim, assumptions = read(line)
    assert looks_equal(claim.left, claim.right, assumptions) is expected


def test_a_term_nested_too_deep_gets_no_verdict():
    term = x = Sym("x")
    for _ in range(5_000):
        term = Call("sin", (term,))
    claim = Eq(term, x)
    assert (judge(claim).verdict, prove(claim), refute(claim), looks_equal(term, x)) == ("open", None, None, False)


def test_a_huge_power_is_left_open():
    assert judge(*read("(x + y + 1)**(9**9) == x")).verdict != "proved"


def test_usual_steps_load_no_heavy_library():
    script = """
import sys
from symgum.proof.judging import judge
from symgum.syntax.plain_reader import read_formula
for text in ("log(sqrt(x*y)/x) == (log(y) - log(x))/2", "exp(x)**2 == exp(x**2)"):
    print(judge(read_formula(text), [read_formula("x > 0")]).verdict)
print(sorted({"sympy", "numpy", "z3"} & set(sys.modules)))
"""
    output = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert output.split() == ["proved", "refuted", "[]"]


def test_a_limit_is_tried_where_its_rate_is_zero():
    assert judge(read_formula("limit(x**(b - 77), x, inf) == 0")).verdict == "refuted"
