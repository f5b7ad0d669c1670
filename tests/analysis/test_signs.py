"""Each line is a term, compared with zero as sharply as its form allows, and then the assumptions."""

from symgum.algebra.signs import EVERY, SIGNS
from symgum.analysis.signs import Signs

from .matrix_claims import read
from .verdicts import knowing, table

SHARPEST = """
0 == 0
-3 < 0
x**2 >= 0
-x**2*y**4 <= 0
1/x**2 > 0
1/x != 0
1/n > 0
x**3 < 0; x < 0
x*y < 0; x > 0; y < 0
x*y <= 0; x >= 0; y < 0
x*y >= 0; x <= 0; y <= 0
x*y == 0; x**2 <= 0; x >= 0; x <= 0
x != 0; x*y > 0
y != 0; x/y >= 0
x > 0; y > 0; x*y > 0
x <= 0; y < 0; x*y >= 0
x > 0; x**3*y**2 > 0
x > 0; x >= 0; x != 0
x*y > 0; x*y > 0
x/y < 0; x*y < 0
x*y*t < 0; x*y > 0; t < 0
x*y*t**2 >= 0; x*y > 0
x*y > 0; x*y > 1
x*y*t < 0; x*y > 1; t < 0
x != 0; abs(x) > 0
x != 0; x**2 > 0
x > 0; sqrt(x) > 0
n >= 0
n[i] >= 0
k - 1 >= 0; k > 0
k + 1 <= 0; k < 0
pi - 3 > 0
sin(4) < 0
pi*x > 0; x > 0
exp(x) > 0
abs(x) >= 0
abs(x + y) > 0; x + y != 0
sqrt(x) >= 0
sqrt(x) > 0; x > 0
x**(1/3) >= 0
log(x) > 0; x > 1
log(x) < 0; x > 0; x < 1
log(x) >= 0; x >= 1
sign(x) >= 0; x >= 0
atan(x) < 0; x < 0
asin(x) > 0; x > 0
erf(x) <= 0; x <= 0
gamma(x) > 0; x > 0
gamma(x) != 0
x**n >= 0; x >= 0
x**k != 0; x != 0
trace(A*T(A)) >= 0
trace(A*B*T(B)*T(A)) >= 0
T(u)*u >= 0
sum(w[i]**2, i, 1, n) >= 0
sum(exp(w[i]), i, 1, n) >= 0
sum(exp(w[i]), i, 1, n) > 0; n >= 1
exp(x) - exp(y) > 0; x > y
exp(x) - 1 < 0; x < 0
exp(2*x) - exp(y/3) >= 0; 6*x >= y
exp(x + y) - 1 > 0; x + y > 0
x**2 + y**2 >= 0
x**2 + 1 > 0
-x**2 - 1 < 0
x + y > 0; x > 0; y >= 0
x - 1 > 0; x > 2
x - 1 > 0; x >= 2
x - 2 >= 0; 2*x >= 4
x + 1 < 0; x <= -2
x - t > 0; x > y; y >= t
x - t >= 0; x >= y; y >= t
x - a > 0; 2*x >= y; y >= 2*t; t > a
x + y**2 > 0; x + y**2/2 > 0
x**2 + y**2 > 0; x**2 + y**2 > t; t >= 0
a/x**2 + (1 - a)/(1 - x)**2 > 0; a > 0; a < 1
a*x**2 + (1 - a)*(1 - x)**2 >= 0; a > 0; a < 1
-a/x**2 - (1 - a)/(1 - x)**2 < 0; a > 0; a < 1
(x - y)**2 + 1 > 0
-((x - y)**2 + (x + 1)**2) <= 0
((x - y)**2 + 1)*((x + y)**2 + 1) > 0
1/((x - y)**2 + (x + 1)**2) > 0
((x - y)**2 + 1)**3 > 0
((x - y)**2 + 1)**0 > 0
X**2 >= 0
X + 1 > 0; X >= 0
(x**2 + y**2)**2 == 0; x**2 + y**2 <= 0
2*x + y - 2 >= 0; x >= 1; y >= 0
"""

UNKNOWN = """
x
k
k[i]
x*y; x > 0
x; x*y > 0 or x == 0
x; x*y**2 >= 0
x; x*n >= 0
x; x*y >= 0
x - 3; x > 2
x + y; x > 0
x - y; x > 0; y > 0
log(x)
sin(x)
f(x)
atan(x)
x**k
trace(A*A)
trace(A*B*T(A))
trace(A*T(B))
sum(w[i], i, 1, n)
sum(w[i]**2 - 1, i, 1, n)
exp(x) - exp(y)
exp(x) - y; x > 0
exp(x) - 2; x > 0
exp(x) - sin(y); x > y
(x - y)**2 - 1
(x - y)**2 - (x + 1)**2
X; X != 0
X; X != 0; X**(n - 1) >= 0
E(X); X != 0
x; abs(x) >= 0
sum(w[i]**2, i, 1, inf)
sum(w[i]**2, i, -inf, 1)
"""

AS_WRITTEN = """
x**(1/3) >= 0
x**0.5 >= 0
sum(i**2, i, -2, k) >= 0
"""


def signs(line):
    claim, assumptions = read(line)
    context = knowing(claim, assumptions)
    return context.sign(context.rewrite(claim.left)), claim.op


@table(SHARPEST)
def test_the_sharpest_comparison_with_zero(line):
    found, op = signs(line)
    assert found == SIGNS[op]


@table(UNKNOWN)
def test_a_term_that_may_have_any_sign(line):
    term, *assumptions = line.split(";")
    assert signs(";".join([f"{term} == 0", *assumptions]))[0] == EVERY


@table(AS_WRITTEN)
def test_a_term_need_not_be_in_normal_form(line):
    claim, _ = read(line)
    assert Signs().as_written(claim.left) == SIGNS[claim.op]


def test_a_sum_may_take_a_natural_index_below_zero():
    assert Signs().of(read("sum(n, n, -2, k) == 0")[0].left) == EVERY
