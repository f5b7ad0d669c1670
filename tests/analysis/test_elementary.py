import pytest

from symgum.proof.judging import judge
from symgum.syntax.plain_printer import plain

from .matrix_claims import read
from .verdicts import follows, is_unproved, table, wishes_for

TRUE = """
abs(x) == x; x >= 0
abs(x) == -x; x <= 0
abs(-3*x*y**2/t) == 3*abs(x)*y**2/abs(t)
sign(x**2 + y**2) == 0; x**2 + y**2 <= 0
sign(x) == 1; x > 0
sign(x) == -1; x < 0
sign(x)*x == abs(x); x != 0
sign(x + 1 - 1) == sign(x)
sqrt(12) == 2*sqrt(3)
sqrt(8/9) == 2*sqrt(2)/3
sqrt(-x/2) == sqrt(abs(x))/sqrt(2)
sqrt(x**2*y) == abs(x)*sqrt(abs(y))
sqrt(sqrt(x)) == x**(1/4)
(x**(1/3))**(3/2) == sqrt(x)
sqrt(0) == 0
0**0 == 1
0**x == 0; x > 0
x**(4/2) == x*x
x**(-1) == 1/x
(x*y)**k == x**k*y**k
(2*x/y**2)**k == 2**k*x**k*y**(-2*k); x != 0; y != 0
x**(a + b) == x**a*x**b; x > 0
(x*y)**a == x**a*y**a; x > 0; y > 0
4**k == 2**(2*k)
x**k == exp(k*log(x)); x > 0
x**k == (-1)**k*(-x)**k; x < 0
(-2)**k == (-1)**k*2**k
(-1)**(k + 1) == -(-1)**k
(-1)**(k - j) == (-1)**k*(-1)**j
x**(n + 2) == x**n*x**2
x**(2*n + m) == (x**n)**2*x**m
x**(k - 1) == x**k/x; x != 0
x**(k + j) == x**k*x**j; x != 0
x**(a + 1) == x**a*x; integer(a); a >= 0
exp(0) == 1
exp(1) == euler
exp(x + y - 2) == exp(x)*exp(y)/euler**2
exp(x/2)**2 == exp(x)
exp(x/(x + 1)) == euler/exp(1/(x + 1))
exp(3*log(x)/2) == x*sqrt(x)
exp(200*log(x)) == x**200
exp(1000000*x) == exp(1000000*x) + 0
exp(x/1000000) == exp(x/1000000) + 0
log(1) == 0
log(12/5) == 2*log(2) + log(3) - log(5)
log(x*y**2/t) == log(abs(x)) + 2*log(abs(y)) - log(abs(t))
log(x*y) == log(-x) + log(-y)
log(exp(x)) == x
log(exp(x/3)) == x/3
log(sqrt(euler)) == 1/2
log(sqrt(x)) == log(x)/2
log(x**(1/3)) == log(x)/3
log(x**k) == k*log(abs(x)); x != 0
log(abs(x**k)) == k*log(abs(x)); x != 0
log(product(w[i], i, 1, n)) == sum(log(abs(w[i])), i, 1, n)
log(x) == 5; log(x) + y == 5; y == 0
sin(0) == 0
cos(0) == 1
sin(-x) == -sin(x)
cos(-x) == cos(x)
sin(x + y) == sin(x)*cos(y) + cos(x)*sin(y)
cos(x - y) == cos(x)*cos(y) + sin(x)*sin(y)
sin(3*x) == 3*sin(x) - 4*sin(x)**3
sin(2*x/3) == 2*sin(x/3)*cos(x/3)
sin(32*x) == 2*sin(16*x)*cos(16*x)
sin(-1000*x) == -sin(1000*x)
sin(1000*x)**2 + cos(1000*x)**2 == 1
sin(pi/6) == 1/2
sin(pi/4) == sqrt(2)/2
sin(pi/3) == sqrt(3)/2
cos(pi/3) == 1/2
cos(5*pi/6) == -sqrt(3)/2
sin(7*pi/6) == -1/2
sin(-pi/4) == -sqrt(2)/2
cos(pi) == -1
sin(2*pi/5) == 2*sin(pi/5)*cos(pi/5)
sin(x + pi/2) == cos(x)
sin(k*pi) == 0
cos(k*pi) == (-1)**k
cos(x + 2*k*pi) == cos(x)
sin(asin(x)) == x
cos(asin(x)) == sqrt(1 - x**2)
cos(acos(x)) == x
sin(acos(x)) == sqrt(1 - x**2)
sin(2*asin(x)) == 2*x*sqrt(1 - x**2)
tan(atan(x)) == x
cos(atan(x)) == 1/sqrt(1 + x**2)
cos(2*atan(x)) == (1 - x**2)/(1 + x**2)
atan(x) + atan(1/x) == pi/2; x > 0
atan(x) + atan(1/x) == -pi/2; x < 0
atan(-x) == -atan(x)
erf(1 - x) == -erf(x - 1)
atan(1) == pi/4
atan(-1) == -pi/4
asin(1) == pi/2
asin(1/2) == pi/6
erf(0) == 0
log(exp(1000*x)) == 1000*x
sin(2000) > 9/10
sin(1/3) > 3/10
sin(pi/5) < 3/5 and sin(pi/5) > 1/2
log(product(w[i], i, 1, inf)) == sum(log(abs(w[i])), i, 1, inf)
"""

FALSE = """
abs(x) == x
abs(x) == -x
sign(x)**2 == 1; x >= 0
sign(x) == 0; x >= 0
sqrt(x**2) == x
sqrt(x*y)**2 == abs(x)*y
0**x == 0
0**n == 0
0**x == 0; x >= 0
(x**2)**a == x**(2*a)
((-1)**2)**a == (-1)**(2*a)
x**k > 0; x != 0
x**k > 0; x >= 0
x**a > 0; x >= 0
x != 0; x**(n - 1) > 0
x != 0; x**(k + j) > 0
x != 0; x**(n + k) > 0
(-1)**(k/2) == 1
(-1)**(k/j) == (-1)**k
(-1)**(k*(k + 1)/2) == 1
(-1)**(a + b) == 1; integer(a + b)
x != 0; log(x**k) == y
log(x**k) == k*log(2)
exp(1000*x) == exp(x)
exp(1000*x) == exp(1000 + x)
sin(1000*x) == sin(x)
sin(1000*x) == -sin(1000*x)
sin(k*pi/2) == 0
sin(a*pi) == 0
sin(asin(x)/2) == x
sin(atan(x)/2) == x/sqrt(1 + x**2)
atan(x) + atan(1/x) == pi/2
atan(x) + atan(1/x) == -pi/2
erf(1) == pi/4
(-1)**(n/j) == (-1)**n; integer(n/j)
x**(k/2) >= 0; integer(k/2); x != 0
x**(2*a) >= 0; integer(2*a); x != 0
x**(2*a + 2*k) >= 0; integer(2*a + 2*k); x != 0
log(erf(x**k)) == k*log(abs(x)); x != 0
x != 0; exp(log(x**(k + 1))) > 0
"""


@table(TRUE)
def test_a_law_holds_by_normal_forms(line):
    assert follows(line, 0)


@table(FALSE)
def test_a_law_does_not_reach_past_its_conditions(line):
    assert is_unproved(line)


@pytest.mark.parametrize(
    ("line", "wish"),
    [("x**a*x**b == x**(a + b)", "x > 0"), ("x**k*x**j == x**(k + j)", "x != 0")],
)
def test_a_condition_stronger_than_definedness_is_shown(line, wish):
    assert plain(judge(*read(line)).given[-1]) == wish


@pytest.mark.parametrize(
    ("term", "wishes"),
    [("x**a", ["x > 0"]), ("x**k", []), ("x**(n + 1)", []), ("x**(n - 1)", ["x != 0"]), ("x**(n + k)", ["x != 0"])],
)
def test_a_power_is_split_only_where_a_zero_base_does_no_harm(term, wishes):
    assert wishes_for(f"{term} == 1") == wishes


def test_an_angle_with_many_summands_is_kept_whole():
    angle = " + ".join(f"w[{n}]" for n in range(30))
    assert follows(f"sin({angle})**2 + cos({angle})**2 == 1", 0)
    assert not follows(f"sin({angle}) == cos({angle})", 0)
