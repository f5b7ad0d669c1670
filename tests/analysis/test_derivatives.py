import pytest

from .calculus_claims import each, follows, given, is_evaluated

TRUE = """
derivative(y, x, a) == 0
derivative(floor(y)*x, x, a) == floor(y)
derivative(3*x - x*y*x, x, a) == 3 - 2*a*y
derivative((x + 2)/(x**3 + y), x, a) == (y - 2*a**3 - 6*a**2)/(a**3 + y)**2
derivative((3*x)**4, x, a) == 324*a**3
derivative(x**-2, x, a) == -2/a**3
derivative(x**0 + x**1, x, 0) == 1
derivative((3*x)**k, x, a) == 3*k*(3*a)**(k - 1); a != 0
derivative(x**k, x, 0) == 1; k == 1
derivative(x**k, x, a) == k*a**(k - 1); k >= 1
derivative((3*x)**(3/2), x, a) == 9*sqrt(3*a)/2; a > 0
derivative((3*x)**b, x, a) == 3*b*(3*a)**(b - 1); a > 0
derivative(x**(2*x), x, a) == a**(2*a)*(2*log(a) + 2); a > 0
derivative(euler**(2*x), x, a) == 2*exp(2*a)
derivative(exp(3*x), x, a) == 3*exp(3*a)
derivative(log(x), x, a) == 1/a
derivative(sqrt(x), x, a) == 1/(2*sqrt(a)); a != 0
derivative(abs(x), x, a) == sign(a); a != 0
derivative(sign(x), x, a) == 0; a != 0
derivative(sin(x), x, a) == cos(a)
derivative(cos(x), x, a) == -sin(a)
derivative(tan(x), x, a) == 1 + tan(a)**2
derivative(sinh(x), x, a) == cosh(a)
derivative(cosh(x), x, a) == sinh(a)
derivative(tanh(x), x, a) == 1 - tanh(a)**2
derivative(atan(x), x, a) == 1/(1 + a**2)
derivative(asin(x), x, 3/5) == 5/4
derivative(acos(x), x, -3/5) == -5/4
derivative(erf(x), x, a) == 2*exp(-a**2)/sqrt(pi)
derivative(log(gamma(x)), x, a) == digamma(a); a > 0
derivative(log(factorial(x)), x, a) == digamma(a + 1); a > 0
derivative(beta(x, 1), x, a) == derivative(gamma(x)/gamma(x + 1), x, a); a > 0
derivative(binomial(x, 2), x, a) == a - 1/2
derivative(f(3*x), x, a) == 3*derivative(f(x), x, 3*a)
derivative(f(x, 2*x, y), x, a) == derivative(f(x, 2*a, y), x, a) + 2*derivative(f(a, x, y), x, 2*a)
derivative(derivative(f(x, y), x, a), y, b) == derivative(derivative(f(x, y), y, b), x, a)
derivative(f(x, A), x, a) == derivative(f(y, A), y, a)
derivative(f(x), x, a) == 2*a; forall(t, f(t) == t**2)
derivative(derivative(y**3, y, 2*x), x, a) == 24*a
derivative(derivative(abs(x), x, x), x, 1) == 0
derivative(E((X - x)**2), x, a) == 2*a - 2*E(X)
derivative(x**2*E(Y), x, X) == 2*X*E(Y)
derivative(trace(x**2*A), x, a) == 2*a*trace(A)
derivative(x*trace(A), x, a) == trace(A)
derivative(sum(exp(x*y[i]), i, 1, n), x, a) == sum(y[i]*exp(a*y[i]), i, 1, n)
derivative(sum(abs(x + i), i, 1, n), x, 0) == n
derivative(sum(abs(x - i), i, k, 0), x, 1) == 1 - k
derivative(sum(x*y[i], i, 1, inf), x, a) == sum(y[i], i, 1, inf)
derivative(product(exp(x*y[i]), i, 1, n), x, 0) == sum(y[i], i, 1, n)
derivative(integral(f(t), t, 2*x, x**2), x, a) == 2*a*f(a**2) - 2*f(2*a)
derivative(integral(f(t*x), t, 0, 1), x, 0) == derivative(f(t), t, 0)/2
derivative(integral(exp(x*t**3), t, 0, x), x, a) == exp(a**4) + integral(t**3*exp(a*t**3), t, 0, a)
defined(derivative(sqrt(x), x, 1))
defined(derivative(abs(x)*sqrt(y), x, 1)); y >= 0
derivative(f(x), x, 0) == 1; forall(t, f(t) == asin(sin(t)))
derivative(sin(x), x, X) == cos(X)
"""

FALSE = """
derivative(f(x, b), x, b) == derivative(f(b, x), x, b)
derivative(derivative(f(x), x, x), x, a) == derivative(f(x), x, a)
derivative(f(x), x, a) == derivative(g(x), x, a)
derivative(f(x), x, 0) == 0; f(0) == 1
derivative(x**2, x, x) == 0; x == 1
derivative(E(x*Y)**2, x, X) == 2*E(X*Y)*E(Y)
derivative(integral(sin(x*t)/t, t, 0, inf), x, 1) == integral(cos(t), t, 0, inf)
derivative(integral(f(x*t), t, 0, inf), x, 0) == derivative(f(t), t, 0)*integral(t, t, 0, inf)
derivative(sum(f(x, i), i, 1, inf), x, a) == sum(derivative(f(x, i), x, a), i, 1, inf)
derivative(integral(y[t], t, 0, x), x, a) == y[a]
"""

LEFT_ALONE = """
derivative(abs(x), x, 0)
derivative(sign(x), x, 0)
derivative(sqrt(x), x, 0)
derivative(sqrt(x**2), x, 0)
derivative(asin(x), x, 1)
derivative(acos(x), x, -1)
derivative(floor(x), x, 1)
derivative(max(x, 0), x, 0)
derivative(y[x], x, 0)
derivative(x**(1/2), x, 0)
derivative(x**(3/2), x, -1)
derivative(x**k, x, 0)
derivative(x**n, x, 0)
derivative(x**b, x, 0); b >= 1
derivative(x**b, x, -1)
derivative(0**x, x, 0)
derivative(x**floor(x), x, 2)
derivative(sqrt(x)**0, x, 0)
derivative(derivative(2*y, y, sqrt(x)), x, 0)
derivative(derivative(abs(y), y, x), x, 0)
derivative(sum(abs(x - i), i, 1, n), x, 1)
derivative(sum(abs(x - i), i, k, 0), x, 0)
derivative(sum(x, i, 1, floor(x)), x, 1)
derivative(sum(sign(x)*2**-i, i, 0, inf), x, 0)
derivative(integral(sign(x - t), t, 0, 1), x, 1/2)
derivative(integral(sign(t), t, -1, x), x, 0)
derivative(integral(x**3/t**2*exp(-x**2/t), t, 0, 1), x, 0)
derivative(E(exp(x*X)), x, 0)
derivative(det(A + x*B), x, 0)
derivative(trace((A + x*B)**-1), x, 0)
derivative(f(x), x, pi/2); forall(t, f(t) == asin(sin(t)))
derivative(f(x), x, -pi/2); forall(t, f(t) == acos(sin(t)))
derivative(f(x), x, 0); forall(t, f(t) == sqrt(t**2))
"""


@each(TRUE)
def test_a_rule_gives_the_derivative(line):
    assert follows(line)


@each(FALSE)
def test_a_false_claim_does_not_follow(line):
    assert not follows(line)


@each(LEFT_ALONE)
def test_no_value_is_given_where_the_derivative_may_not_exist(line):
    assert not is_evaluated(line)


@pytest.mark.parametrize(
    ("line", "conditions"),
    [
        ("derivative(abs(x), x, a) == sign(a)", ["a != 0"]),
        ("derivative(sqrt(x), x, a)*sqrt(a) == 1/2", ["a >= 0", "a != 0"]),
        ("derivative(x**3, x, a) == 3*a**2", []),
    ],
)
def test_a_proof_asks_for_differentiability(line, conditions):
    assert given(line) == conditions
