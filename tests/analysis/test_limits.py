import pytest

from .calculus_claims import each, follows, given, is_evaluated

TRUE = """
limit(x**2 + y, x, a) == a**2 + y
limit(floor(y)*exp(-x)/cos(x), x, 0) == floor(y)
limit(abs(x) + max(x, 1), x, 0) == 1
limit((x + y)**n, x, 0) == y**n
limit((x**2 - a**2)/(x - a), x, a) == 2*a
limit((2*x**2 + 1)/(x**2 + x), x, inf) == 2
limit(atan(x), x, inf) == pi/2
limit(atan(x), x, -inf) == -pi/2
limit(x*E(Y), x, X) == X*E(Y)
limit(3*exp(x) + 2, x, -inf) == 2
limit(x**5*exp(-x), x, inf) == 0
limit(exp(9*x - x**2), x, inf) == 0
limit(x**a*exp(-b*x), x, inf) == 0; b > 0
limit(exp(1/x - x), x, inf) == 0
limit(exp(-1/x**2), x, 0) == 0
limit(log(x)**3/sqrt(x), x, inf) == 0
limit(log(x)/x, x, inf) == 0
limit(1/log(x), x, inf) == 0
limit(x**a, x, inf) == 0; a < 0
limit(x**(a + 1)/(x**2 + 1), x, inf) == 0; a < 1
limit(sin(x)*cos(x)/x, x, inf) == 0
limit(r**n, n, inf) == 0; r > 0; r < 1
limit(sin(a*x)/x, x, 0) == a
limit((1 - cos(x))/x**2, x, 0) == 1/2
limit((x - sin(x))/x**3, x, 0) == 1/6
limit(log(1 + x)/(exp(2*x) - 1), x, 0) == 1/2
limit((sqrt(1 + x) - 1)/x, x, 0) == 1/2
limit(((y + x)**n - y**n)/x, x, 0) == n*y**(n - 1); n >= 1
limit((1 + a/n)**n, n, inf) == exp(a)
limit((1 + x/2)**(1/x), x, 0) == sqrt(euler)
limit((n/(n + a))**n, n, inf) == exp(-a)
limit((1 + a/n)**(n*b) + 3, n, inf) == exp(a*b) + 3
limit(binomial(n, 2)*(a/n)**2*(1 - a/n)**(n - 2), n, inf) == a**2*exp(-a)/2
limit((1 + 1/n)**n*cos(1/n)*2*n/(n + 3), n, inf) == 2*euler
between(x**2, x, a, b) == b**2 - a**2
between(sign(x), x, 0, 1) == 1
between(abs(x)/x, x, 0, 1) == 0
between(abs(x)/x, x, -1, 0) == 0
between(x*log(x) + x, x, 0, 1) == 1
between(exp(-x), x, 0, inf) == -1
between(exp(x), x, -inf, 0) == 1
between(x*E(Y), x, 0, X) == X*E(Y)
defined(limit(sin(x)/x, x, 0))
between(integral(t, t, -x, x), x, 0, inf) == 0
"""

LEFT_ALONE = """
limit(1/x, x, 0)
limit(1/x**2, x, 0)
limit(x, x, inf)
limit(abs(x)/x, x, 0)
limit(abs(x - 1)/(x - 1), x, 1)
limit(floor(x), x, 1)
limit(1 + ceil(x), x, 1)
limit(sign(sin(x)), x, 0)
limit(binomial(x - 1, x), x, 0)
limit(f(x), x, 0)
limit(y[x], x, 0)
limit(0**sin(x)**2, x, 0)
limit(E(atan(x*X)), x, 0)
limit(E(x*Y), x, X)
limit(exp(x), x, inf)
limit(exp(-x), x, -inf)
limit(exp(x**2 - x), x, inf)
limit(exp(x**3 - x**2), x, inf)
limit(exp(x*sqrt(x) - x), x, inf)
limit(exp(a*x), x, inf); a <= 0
limit(x**a, x, inf); a <= 0
limit(x**a/log(x), x, inf)
limit(x/log(x), x, inf)
limit(exp(x)/log(x), x, inf)
limit(log(x), x, inf)
limit(sqrt(x), x, inf)
limit(gamma(x)*exp(-x), x, inf)
limit(sin(x), x, inf)
limit(1/(x*sin(x)), x, inf)
limit(tan(x)/x, x, inf)
limit(sinh(x)/x, x, inf)
limit(cos(x)/x, x, 0)
limit(sin(x)/x**2, x, 0)
limit(cos(x)/(a + x), x, 0)
limit(sin(x)/(a + x), x, 0)
limit(abs(sin(x))/x, x, 0)
limit(sin(x)**5/x**5 + floor(x), x, 0)
limit((1 + 1/x)**(x**2), x, inf)
limit(x*(1 + 1/x)**x, x, inf)
limit(floor(1/x)*(1 + 1/x)**x, x, inf)
limit((a + 1/x)**x, x, inf)
limit((1/x - 1)**x, x, inf)
limit((a*x)**(x**2), x, 0)
limit(E((1 + X/x)**x), x, inf)
between(1/x, x, 0, 1)
between(abs(x)/x, x, a, 1); a < 1
between(abs(x)/x, x, 0, a); a != 0
between(abs(x)/x, x, 0, 0)
between(exp(-x), x, inf, 0)
between(exp(-x)*sqrt(1 - x), x, 0, inf)
between(E(x*Y), x, 0, X)
limit(sign(a + 1/n) + 0*(a + 1/n)**n, n, inf)
limit(sign(a - 1/n) + 0*(a - 1/n)**n, n, inf); a >= 0
limit(E(n**9*(1 - sign(1 + X/n))) + 0*(1 + X/n)**n, n, inf)
limit(sign(sin(n)) + 0*sin(n)**n, n, inf)
"""


@each(TRUE)
def test_a_law_gives_the_limit(line):
    assert follows(line)


@each(LEFT_ALONE)
def test_no_value_is_given_where_the_limit_may_not_exist(line):
    assert not is_evaluated(line)


@pytest.mark.parametrize(
    ("line", "conditions"),
    [
        ("limit(x*exp(-b*x), x, inf) == 0", ["b > 0"]),
        ("limit(x**b/b, x, inf) == 0", ["b != 0", "-b > 0"]),
        ("between(x**2/x, x, 1, b) == b - 1", ["b != 0"]),
        ("limit(x**(b - 77), x, inf) == 0", None),
        ("limit(exp((77 - b)*x), x, inf) == 0", None),
    ],
)
def test_a_sign_is_given_only_if_the_limit_needs_it_to_exist(line, conditions):
    assert given(line) == conditions
