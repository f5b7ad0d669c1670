"""Normal forms: each term equals the second wherever both are defined, and differs somewhere from the third."""

import pytest

from symgum.audit.functions import is_positive
from symgum.audit.polynomials import ZERO, Unsupported
from symgum.audit.premises import knowing
from symgum.audit.values import Values
from symgum.terms import ONE, Kind, Matrix, Sym

from .claims import f, formulas, table


def same(left, right, premises=""):
    gap = knowing(formulas(premises)).of(f(left) - f(right))
    return all(block.fraction[0] == ZERO for row in gap.rows for block in row)


@table(
    "term, equal, other",
    """
    (x + y)**2 | x**2 + 2*x*y + y**2 | x**2 + y**2
    x**0 | 1 | x
    (x - x)**0 | 1 | 0
    (x - x)**1 | 0 | 1
    1/(1 + x**(-1/2)) | sqrt(x)/(sqrt(x) + 1) | 1
    abs(1 - sqrt(x - 1)) | abs(sqrt(x - 1) - 1) | 1 - sqrt(x - 1)
    abs(1 + 1/(x + 1)**2/pi) | abs(1 + (x + 1)**(-2)/pi) | 1
    abs(pi + 1/2) | pi + 1/2 | pi
    (2*abs(x))**y | abs(2*x)**y | exp(y*log(2*abs(x)))
    exp(log(x**(y + 1))) | exp(log(x**(1 + y))) | abs(x)*exp(y*log(abs(x)))
    sin(x/2)*cos(x/2) | sin(x/2)*cos(-x/2) | sin(2*x)*cos(2*x)
    cos(x/2) | cos(-x/2) | cos(x/4)
    cos(x/2) | cos(x/2 + 2*pi) | cos(x + 1/2)
    sum(1/(y*i)/(x/(y + 1)), i, 1, n) | sum((y + 1)/(y*i), i, 1, n)/x | sum(1/i, i, 1, n)*(1 + 1/y)/x
    sum(1/i/sqrt(x), i, 1, n) | sum(1/i, i, 1, n)/sqrt(x) | sum(1/i, i, 1, n)
    sum(sum(u[i, j], j, 1, n), i, 1, m) | sum(sum(u[j, i], i, 1, n), j, 1, m) | sum(sum(u[j, i], j, 1, n), i, 1, m)
    sum(limit(f(t*k), t, 0), k, 1, 2) | sum(limit(f(s*k), s, 0), k, 1, 2) | 2*limit(f(t*k), t, 0)
    integral(t**2, t, 0, 2) | 8/3 | 4
    A**(n + 1) | A*A**n | A**n
    A**(f(x) + 1) | A**(1 + f(x)) | A*A**f(x)
    (A*C*D*T(C))**(-1) | (A*C*D*T(C)*1)**(-1) | I(d)
    T(C)*(A*C*T(C))**(-1)*A*C | T(C)*(A*C*T(C)*1)**(-1)*A*C | I(e)
    T(A**n*f(x)) | f(x)*T(A**n) | f(x)*A**n
    T(A[k]) | T(A[k + 0]) | A[k]
    A - 0 | A | 0
    I(1) | 1 | 0
    X[k, l] | X[k, l + 0] | E(X[k, l])
    0 - 0 | 0 | 1
    -(x - 0.5) | 1/2 - x | x - 1/2
    1/x + 1/x**2 + 1/y | (x*y + y + x**2)/(x**2*y) | (y + x)/(x*y)
    (2*x + 2)**(-2) | 1/(4*(x + 1)**2) | 1/(2*(x + 1)**2)
    1/(1 + 1/(x + 1)) | (x + 1)/(x + 2) | 1/(x + 2)
    f((x**2 - 1)/(2*x - 2)) | f((x + 1)/2) | f(x + 1)
    f(x/(x + 1) + 1/(x + 1) - 1) | f(0) | f(1)
    erf((x**2 - 1)/(x - 1)) | erf(x + 1) | erf(x)
    h(x, y) | h(x + 0, y) | h(y, x)
    u[k + 1 - 1] | u[k] | f(k)
    u[k, l] | u[k, l + 0] | u[l, k]
    f(2*v) | f(v + v) | f(v)
    f(I(d)) | f(I(d)*I(d)) | f(I(e))
    sqrt(x**2) | abs(x) | x
    sqrt(8*x**2/9) | 2*sqrt(2)*abs(x)/3 | 2*abs(x)/3
    1/sqrt(2) | sqrt(2)/2 | sqrt(2)
    f(1/sqrt(2)) | f(sqrt(2)/2) | f(sqrt(2))
    sqrt(x - x) | 0 | 1
    sqrt(x*y) | sqrt(abs(x))*sqrt(abs(y)) | abs(x*y)
    abs(x)**3 | x**2*abs(x) | x**3
    abs(abs(x - y)) | abs(y - x) | x - y
    abs(1/x) | 1/abs(x) | 1/x
    sqrt(sqrt(x))**4 | abs(x) | sqrt(x)
    sqrt(sqrt(x) + x**(1/3)) | (x**(1/3) + x**0.5)**(1/2) | sqrt(sqrt(x))
    1/(sqrt(x) + x**(1/3))*(x**(1/3) + sqrt(x)) | 1 | 2
    abs(-pi - exp(x)) | pi + exp(x) | -pi - exp(x)
    abs(pi - 1) | abs(1 - pi) | 1 - pi
    abs(sqrt(1 + pi)*exp(x) + 1) | sqrt(1 + pi)*exp(x) + 1 | 1
    abs(1/(x + 1) + 1) | abs(x + 2)/abs(x + 1) | 1/(x + 1) + 1
    exp(x + 2*y) | exp(x)*exp(y)**2 | exp(x)*exp(y)
    euler**(x/2) | sqrt(exp(x)) | exp(x)
    log(12*x/y**2) | 2*log(2) + log(3) + log(abs(x)) - 2*log(abs(y)) | log(12) + log(x)
    log(exp(x)*sqrt(y)) | x + log(y)/2 | x + log(y)
    log(1 + exp(x)) | x + log(1 + exp(-x)) | x
    log(x**y) | y*log(abs(x)) | log(x)
    log(1 + x**y) | log(x**y + 1) | y*log(x)
    log(abs(1 + x)) | log(1 + x) | log(x)
    exp(3*log(2)) | 8 | 6
    exp(log(2)**2) | 2**log(2) | 2
    exp(log(x)) | exp(log(abs(x))) | x
    2**(x + 1) | 2*2**x | 2**x
    (-2)**k | (-1 - 1)**k | 2**k
    abs(x)**y | abs(-x)**y | exp(y*log(abs(x)))
    sin(x + y) | sin(x)*cos(y) + cos(x)*sin(y) | sin(x) + sin(y)
    cos(2*x/3) | cos(x/3)**2 - sin(x/3)**2 | cos(x)**2 - sin(x)**2
    sin(-x) | -sin(x) | sin(x)
    sin(x/2) | -sin(-x/2) | -sin(x/2)
    sin(x + pi/2) + cos(pi) | cos(x) - 1 | -cos(x) - 1
    sin(pi/3) | -sin(-pi/3) | 0
    sin(pi**2) | -sin(-pi**2) | 0
    tan(x) | sin(x)/cos(x) | sin(x)*cos(x)
    2*sinh(x) | exp(x) - 1/exp(x) | 2*cosh(x)
    2*cosh(x) | exp(x) + 1/exp(x) | exp(x)
    tanh(x) | (exp(2*x) - 1)/(exp(2*x) + 1) | sinh(x)
    factorial(x) | gamma(x + 1) | gamma(x)
    beta(x, y) | gamma(x)*gamma(y)/gamma(x + y) | gamma(x)*gamma(y)
    sum(x*u[i] + 2, i, k, l) | x*sum(u[j], j, k, l) + 2*(l - k + 1) | x*sum(u[j], j, k, l) + 2
    sum(u[i], i, k, k + 2) | u[k] + u[k + 1] + u[k + 2] | u[k] + u[k + 1]
    sum(u[1], u, 1, n) | sum(z[1], z, 1, n) | n*u[1]
    sum(u[i], i, 1, 0) | sum(u[j], j, 1, 0) | u[1]
    sum(u[i], i, 1, n) | sum(u[n], n, 1, n) | sum(u[i], i, 1, m)
    sum(i, i, 1, n) | sum(j, j, 1, n) | n
    sum(u[i]/(x + 1), i, 1, n) | sum(u[i], i, 1, n)/(x + 1) | sum(u[i], i, 1, n)
    sum(u[i]*log(x)*(x*i)**(-1), i, 1, n) | log(x)/x*sum(u[i]/i, i, 1, n) | sum(u[i], i, 1, n)
    x*sum(1/(x*u[i]), i, 1, n) | x*sum(1/u[i]/(x + i - i), i, 1, n) | sum(1/u[i], i, 1, n)
    x*sum(y/y/(x*i), i, 1, n) | x*sum(y/y/(i*x), i, 1, n) | sum(1/i, i, 1, n)
    x*sum(sqrt(x)/(x*i), i, 1, n) | x*sum(sqrt(x)/(i*x), i, 1, n) | sum(1/i, i, 1, n)*sqrt(x)
    x*sum(asin(x)/(x*i), i, 1, n) | x*sum(asin(x)/(i*x), i, 1, n) | sum(1/i, i, 1, n)*asin(x)
    sum(exp(i - x), i, 1, n) | exp(-x)*sum(exp(i), i, 1, n) | sum(exp(i), i, 1, n)
    sum(sum(u[i]*z[j], j, 1, m), i, 1, n) | sum(u[i], i, 1, n)*sum(z[i], i, 1, m) | sum(u[i]*z[i], i, 1, n)
    sum(sum(u[i, j], j, 1, n), i, 1, n) | sum(sum(u[j, i], i, 1, n), j, 1, n) | sum(sum(u[j, j], j, 1, n), i, 1, n)
    sum(2*x**i, i, 0, inf) | 2*sum(x**j, j, 0, inf) | sum(x**j, j, 0, inf)
    sum(1, i, inf, inf) | sum(1, j, inf, inf) | 1
    sum(u[i], i, -inf, 0) | sum(u[j], j, -inf, 0) | sum(u[j], j, inf, 0)
    sum(A*B[i]*P*B[i]*C, i, 1, n) | A*sum(B[i]*P*B[i], i, 1, n)*C | A*sum(B[i], i, 1, n)*C
    sum(u[i]*A*B, i, 1, n) | sum(u[i], i, 1, n)*A*B | sum(u[i], i, 1, n)*B*A
    T(sum(C[i], i, 1, n))*v | sum(T(C[i])*v, i, 1, n) | sum(T(C[i])*v, i, 1, m)
    sum(T(v)*A[i]*v, i, 1, n) | sum(T(v)*T(A[i])*v, i, 1, n) | T(v)*v
    sum(T(v[i])*C[i], i, 1, n)*T(C)*w | T(w)*C*sum(T(C[i])*v[i], i, 1, n) | T(w)*v
    integral(3*t**2 + y, t, 1, x) | x**3 - 1 + y*(x - 1) | x**3 + y*x
    integral(t, t, 2, 3) | 5/2 | 1
    integral(f(t) - x*g(t), t, 0, 1) | integral(f(s), s, 0, 1) - x*integral(g(s), s, 0, 1) | f(0) + f(1)
    integral(f(t), t, 1, n) | integral(f(s), s, 1, n) | sum(f(t), t, 1, n)
    integral(t, t, -inf, 0) | integral(s, s, -inf, 0) | -integral(1, s, 0, inf)**2/2
    sum(limit(f(t*i), t, 0), i, 1, n) | sum(limit(f(s*i), s, 0), i, 1, n) | n*limit(f(t*i), t, 0)
    E(limit(X*t, t, 1)) | E(limit(X*s, s, 1)) | limit(X*t, t, 1)
    E(limit(x*t, t, 1)) | limit(x*t, t, 1) | limit(x*t, t, 2)
    E(x*X/y + 2) | x*E(X)/y + 2 | x*X/y + 2
    E(E(X)*Y) | E(X)*E(Y) | E(X*Y)
    E(f(X[k])) | E(f(X[k + 0])) | f(E(X[k]))
    Var(X + Y) | Var(X) + 2*Cov(Y, X) + Var(Y) | Var(X) + Var(Y)
    Var(X) | E(X**2) - E(X)**2 | E(X**2)
    Cov(A*U + v, T(C)*V) | A*Cov(U, V)*C | A*Cov(V, U)*C
    T(Cov(U, V)) | Cov(V, U) | Cov(U, V)
    (A + B)**2 | A*A + A*B + B*A + B*B | A*A + 2*A*B + B*B
    A**0 | I(d) | A
    A*x/2 + 0 | x*A/2 | A
    T(A*T(B)) | B*T(A) | T(A)*B
    (2*A*B)**(-1) | B**(-1)*A**(-1)/2 | A**(-1)*B**(-1)/2
    (A**(-1))**(-1) | A | A**(-1)
    A**(-2)*A | A**(-1) | I(d)
    B*A*A**(-1)*P | B*P | B*A*P
    A*B*A**(-1) | A*B*A**(-1)*I(d) | B
    (T(C)*C)**(-1)*T(C)*C | I(e) | D
    C*(T(C)*C)**(-1)*T(C) | T(C*(T(C)*C)**(-1)*T(C)) | I(d)
    T((A + B)**(-1)) | (T(A) + T(B))**(-1) | (A + B)**(-1)
    A**(n + 2) | A*A*A**n | A*A**n
    A**(k + 1) | A**(1 + k) | A*A**k
    A**(n - 1) | A**(-1 + n) | A**(-1)*A**n
    A**(1 - n) | A**(-n + 1) | A*A**(-n)
    T(v)*A*w | T(w)*T(A)*v | T(w)*A*v
    v*T(w)*v*T(w) | (T(v)*w)*v*T(w) | v*T(w)
    (v*T(w))**2 | T(w)*v*v*T(w) | v*T(w)
    trace(x*A*B*P) | x*trace(B*P*A) | x*trace(B*A*P)
    trace(v*T(w) + I(d)) | T(w)*v + trace(I(d)) | T(w)*v + trace(I(e))
    trace(3*I(2)) | 6 | 3
    det(A + B) | det(B + A) | det(A)
    det(2*I(d)) | det(I(d)*2) | det(2*I(e))
    (A + B)[k, l] | (B + A)[k, l] | (A + B)[l, k]
    [[x, y], [1, 0]]*[[1], [2]] | [[x + 2*y], [1]] | [[x + 2], [y]]
    T([[x, y]]) | [[x], [y]] | [[y], [x]]
    [[x, y]]*[[1], [2]] | x + 2*y | x + y
    det([[1, 2, 0], [x, 3, 1], [y, 0, 2]]) | 6 - 4*x + 2*y | 6 + 4*x + 2*y
    trace([[x, 1], [2, y]]) | x + y | x + 1
    [[x, 1], [0, 2]]**(-1) | [[1/x, -1/(2*x)], [0, 1/2]] | [[1/x, 0], [-1/(2*x), 1/2]]
    [[0, 0], [0, 1]]**0 | I(2) | 2*I(2)
    x*I(2)*[[1], [2]] | [[x], [2*x]] | [[1], [2]]
    [[1, 2]]*I(2) | [[1, 2]] | [[1, 0]]
    I(2) + [[0, 1], [0, 0]] | [[1, 1], [0, 1]] | [[1, 1], [1, 1]]
    [[0, C], [T(C), 0]]**2 | [[C*T(C), 0], [0, T(C)*C]] | [[C*T(C), C], [0, T(C)*C]]
    trace([[A, C], [0, D]]) | trace(A) + trace(D) | trace(A)
    [[x, T(v)]]*[[y], [w]] | x*y + T(v)*w | x*y
    """,
)
def test_normal_forms(term, equal, other):
    assert same(term, equal) and not same(term, other)


@table(
    "premises, term, equal, other",
    """
    x > 0 | sqrt(x**2*y**2) | x*abs(y) | x*y
    x < 0 | abs(x) | -x | x
    2 > 2*x | abs(x - 1) | 1 - x | x - 1
    x >= 0; y != 0 | x**y | x**(y + 0) | exp(y*log(x))
    x*y > 0 | abs(x*y) | abs(x)*abs(y) | x*abs(y)
    x*y > 0 | abs(x*y) | abs(x)*abs(y) | y*abs(x)
    y > 0; x*y*z**2 < 0 | abs(x*z) | -x*abs(z) | -x*z
    y > 0; x**3/y > 0 | abs(x) | x | -x
    x**2 > 0 | abs(x) | abs(-x) | x
    log(x) == y | abs(x) | x | -x
    0 < x < 1 | (1 - x)**y*(1 - x)**z | (1 - x)**(y + z) | (1 - x)**y
    x > 0 | exp(log(x)/2) | sqrt(x) | x
    x > 1 | sqrt(x - 1)**2 | x - 1 | x
    x > 1 | f(sqrt(x - 1)**2) | f(x - 1) | f(x)
    x > 1 | abs(sqrt(x - 1) + 1) | sqrt(x - 1) + 1 | 1
    x < 0 | x**k | x**(k + 0) | (-x)**k
    x > 0 | sum(1/(x*u[i]), i, 1, n) | sum(1/u[i], i, 1, n)/x | sum(1/u[i], i, 1, n)
    x > 0 | abs(x + 1) | x + 1 | x
    x <= 0 | abs(x)**y | abs(-x)**y | exp(y*log(-x))
    x != 0 | abs(x) | abs(-x) | -x
    x > 0 or y > 0; integer(x) | abs(x) | abs(-x) | x
    exp(x) == y | exp(-x) + exp(3*x) | exp(0 - x) + y**3 | y
    x == 1 | x**2*y | y | x*y**2
    u == z | u[k, l] | u[k, l + 0] | z[k, l]
    A == B | T(A) | T(B) | A
    T(A) == B | T(A) | B | A
    x == T(x) | f(x) | f(x + 0) | x
    x*I(d) == A | x*y | y*x | y
    X > 0 | abs(X) | abs(-X) | X
    x == 2*y | f(x**2) | f(4*y**2) | f(2*y**2)
    y == x - 1; x > 0 | abs(y + 1) | x | -x
    f(x) == 1; x == y | f(y) | 1 | 0
    2*sum(u[i], i, 1, n) == n*x | sum(u[i] + 1, i, 1, n) | n*x/2 + n | n*x + n
    x*y == z | z | x*y | x
    x == x**2 | x*y | y*x | y
    abs(x + 1) == 2*y**2 | abs(x + 1)*z | 2*y**2*z | y**2*z
    x > 0; x == y**2 | x**(3/2) | y**2*sqrt(x) | y**2
    X == 2*Y + 1 | Var(X) | 4*Var(Y) | 2*Var(Y)
    T(P) == P | T(A*P) | P*T(A) | P*A
    P == T(P) | T(v)*P*w | T(w)*P*v | T(w)*v
    P == T(B) | T(P) | B | P
    T(C) == C | T(C)*v | T(C)*v*1 | T(C)*w
    A*B == T(A*B) | A*B*P | T(B)*T(A)*P | B*A*P
    T(v)*A == T(w) | T(A)*v | w | v
    P == A*B | 2*x*A*P*B | 2*x*A*A*B*B | A*A*B*B
    x*I(d) == A*A | x*B | B*x | A*B
    x*A == B*B | x*A | B*B | A
    x*I(d) + A == A*A*y | x*y | y*x | y
    det(A + B) != 0 | (A + B)**(-1)*(A + B) + (A + B)*(A + B)**(-1) | 2*I(d) | I(d)
    P == (A + B)**(-1) | (A + B)*P | I(d) | P
    det(A + R) != 0 | (A + R)**(-1)*(A + R) | (A + R)**(-1)*(R + A) | I(d)
    A > B; x > 0 | abs(x) | x | -x
    """,
)
def test_what_premises_add(premises, term, equal, other):
    assert same(term, equal, premises) and not same(term, other, premises)


@table(
    "term",
    """
    A + 1
    A + C
    C*A
    x/A
    A**(1/2)
    C**2
    C**0
    beta(1, A)
    Cov(T(U), X)
    x**A
    sqrt(A)
    sinh(A)
    exp(A)
    erf(A)
    trace(C)
    det(C)
    Var(T(U))
    1/(x - x)
    inf
    I(0)
    I(1.5)
    I(n + 1)
    I(A)
    sum(I(n), n, 1, 2)
    limit(t*A, t, 0)
    A[1, 2, 3]
    [[A, D]]
    [[A], [D]]
    [[A, 0], [0, 0]]
    [[1, 2], [3, 4]] + M
    [[1, 2], [3, 4]] + (M + I(2))
    [[1, 2], [3, 4]] + I(3)
    [[1, 2], [3, 4]] + I(d)
    [[M, 0], [0, M]] + I(2)
    [[1, 2], [3, 4]] + 1
    det([[A, C], [T(C), D]])
    f([[1, 2]])
    f([[1], [2]])
    """,
)
def test_a_term_whose_sizes_do_not_fit_has_no_value(term):
    with pytest.raises(Unsupported):
        Values().of(f(term))


def test_rows_of_different_lengths_have_no_value():
    with pytest.raises(Unsupported):
        Values().of(Matrix(((ONE, ONE), (ONE,))))


def test_an_unknown_function_of_two_numbers_may_be_a_matrix():
    assert Values().of(Sym("F", Kind.FUNCTION, ("d", "e"))(1, 2)).widths == ("e",)


def test_only_a_square_matrix_is_taken_as_symmetric():
    assert knowing(formulas("T(C) == C; T(v) == v; x == T(x); T(P) == P; A == T(A)")).symmetric == {f("P"), f("A")}


def test_a_number_is_never_rewritten_as_a_matrix():
    assert not knowing(formulas("x*I(d) == y*A")).rules


@table("term, positive", "1/(pi + 1) | yes \n 1/(x + 1) | no \n pi - 1 | no \n 0 | no")
def test_what_is_plainly_positive(term, positive):
    assert is_positive(Values().of(f(term)).scalar, ()) == (positive == "yes")
