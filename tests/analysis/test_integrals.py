import pytest

from symgum.analysis import integrals
from symgum.terms import Call

from .calculus_claims import each, follows, given, is_evaluated

TRUE = """
integral(f(x), x, a, a) == 0
integral(2*f(x) + y*g(x), x, a, b) == 2*integral(f(t), t, a, b) + y*integral(g(t), t, a, b)
integral(f(x)/x, x, a, b) == -integral(f(x)/x, x, b, a)
integral(f(x)/x, x, 10, 9) == -integral(f(x)/x, x, 9, 10)
integral(exp(-x), x, inf, 0) == -1
integral(exp(x), x, 0, -inf) == -1
integral(abs(x), x, 2, 1) == -3/2
integral(abs(x), x, b, a) == (a**2 - b**2)/2; 0 < a; a < b
integral(abs(x), x, a, b) == (b**2 - a**2)/2; 0 < b; b < a
integral(f(x), x, a, b) + integral(f(x), x, b, c) == integral(f(x), x, a, c)
integral(f(x), x, a, inf) == 1 - integral(f(x), x, -inf, a); integral(f(x), x, -inf, inf) == 1
integral(exp(x**3), x, -1, 0) + integral(exp(x**3), x, 0, 2) == integral(exp(x**3), x, -1, 2)
integral(exp(-abs(x)), x, -inf, inf) == 2
integral(abs(x), x, -1, 2) == 5/2
integral(sum(f(x, i), i, 1, n), x, 0, 1) == sum(integral(f(x, i), x, 0, 1), i, 1, n)
integral(exp(-a*x**2 + b*x), x, -inf, inf) == sqrt(pi/a)*exp(b**2/(4*a)); a > 0
integral(x*exp(-(x - b)**2), x, -inf, inf) == b*sqrt(pi)
integral(x**3*exp(-(x - b)**2/2), x, -inf, inf) == (b**3 + 3*b)*sqrt(2*pi)
integral(x**4*exp(-x**2/2), x, -inf, inf) == 3*sqrt(2*pi)
integral(x**(a - 1)*exp(-b*x), x, 0, inf) == gamma(a)/b**a; a > 0; b > 0
integral(exp(-x)/sqrt(x), x, 0, inf) == sqrt(pi)
integral(x**(a - 1)*exp(-b*x**2), x, 0, inf) == gamma(a/2)/(2*b**(a/2)); a > 0; b > 0
integral(x**(-a - 1)*exp(-b/x), x, 0, inf) == gamma(a)/b**a; a > 0; b > 0
integral((-x)**a*exp(x), x, -inf, 0) == gamma(a + 1); a > -1
integral(x**(a - 1)*(1 - x)**(b - 1), x, 0, 1) == beta(a, b); a > 0; b > 0
integral(1/sqrt(x*(1 - x)), x, 0, 1) == pi
integral(x**2, x, a, b) == (b**3 - a**3)/3
integral(1/x, x, 2, a) == log(a/2); a > 2
integral(1/x, x, -2, -1) == -log(2)
integral(1/x**2, x, 1, inf) == 1
integral(1/sqrt(x), x, 0, a) == 2*sqrt(a); a >= 0
integral(log(x), x, 0, 1) == -1
integral(log(x)/x, x, 1, euler) == 1/2
integral(1/(1 + x**2), x, -inf, inf) == pi
integral(x*cos(x), x, 0, pi) == -2
integral(x*exp(-x), x, a, inf) == (a + 1)*exp(-a)
integral(exp(-x**2), x, a, b) == sqrt(pi)*(erf(b) - erf(a))/2
integral(exp(a*x), x, 0, b) == (exp(a*b) - 1)/a
integral(x*E(Y), x, 0, X) == X**2*E(Y)/2
defined(integral(exp(-x), x, 0, inf))
"""

FALSE = """
integral(f(x), x, a, b) == integral(f(x), x, b, a)
integral(f(x), x, -inf, 0) == integral(f(x), x, 0, inf)
integral(f(x), x, 1, 2) == integral(f(x), x, 0, 2)
integral(sum(f(x, i), i, 1, inf), x, 0, 1) == sum(integral(f(x, i), x, 0, 1), i, 1, inf)
integral(abs(x), x, a, b) == (b**2 - a**2)/2; a > 0
integral(sqrt(x)*f(x), x, 1, 2) == integral(sqrt(abs(x))*f(x), x, -1, 2)
defined(integral(x, x, -inf, inf))
defined(integral(sum(x/(x**2 + y[i]**2 + 1), i, 1, n), x, -inf, inf))
defined(integral(f(x) - f(-x), x, -inf, inf))
defined(integral(sqrt(x)**2, x, -1, 1))
integral(a*x, x, -inf, inf) == 0
integral(x + exp(x), x, -inf, 0) == 1 - integral(x, x, 0, inf)
"""

LEFT_ALONE = """
integral(1, x, 0, inf)
integral(1, x, inf, inf)
integral(1, x, -inf, -inf)
integral(1/x, x, 0, 1)
integral(1/x, x, -1, 1)
integral(1/x**2, x, -1, 1)
integral(1/x**2, x, a, b); a != 0; b != 0
integral(1/x**2, x, a, 1); a < 1; a != 0
integral(1/cos(x)**2, x, 0, pi)
integral(sin(x), x, 0, inf)
integral(exp(-x), x, -inf, 0)
integral(exp(a*x), x, 0, 1)
integral(exp(a*x), x, 0, a); a >= 0
integral(x/(x**2 + a**2), x, 0, a); a >= 0
integral(x**a, x, 0, 1); a >= -1
integral(exp(a*x**2), x, -inf, inf); a <= 0
integral(exp(x**3 - x**2), x, -inf, inf)
integral(exp(-x**2)/x, x, -inf, inf)
integral(exp(-x**2)*f(x), x, -inf, inf)
integral(x**a*exp(-x), x, 0, inf); a >= -1
integral(x**a*exp(-x), x, 1, inf); a > 0
integral(x**a*exp(-x), x, 0, 1); a > 0
integral(sqrt(x)*exp(b*x), x, 0, inf); b <= 0
integral(sqrt(x)*exp(-x - x**2), x, 0, inf)
integral(sqrt(x)*exp(-1/x), x, 0, inf)
integral(sqrt(x)*exp(-x**3), x, 0, inf)
integral(x**a*(1 - x)**b, x, 0, 1); a >= -1; b > 0
integral(x**a*(1 - x)**b, x, 0, 1); a > 0; b >= -1
integral(x**a*(1 - x)**b, x, 0, 1/2); a > 0; b > 0
integral(x**a*(1 - x)**b*exp(x), x, 0, 1); a > 0; b > 0
"""


@each(TRUE)
def test_a_law_gives_the_integral(line):
    assert follows(line)


@each(FALSE)
def test_a_false_claim_does_not_follow(line):
    assert not follows(line)


@each(LEFT_ALONE)
def test_no_closed_form_is_given_outside_its_conditions(line):
    assert not is_evaluated(line)


@pytest.mark.parametrize(
    ("line", "conditions"),
    [
        ("integral(exp(-a*x**2), x, -inf, inf)**2*a == pi", ["-a < 0"]),
        ("integral(1/x**a, x, 1, inf) == 1/(a - 1)", ["a - 1 != 0", "a - 1 > 0"]),
    ],
)
def test_a_proof_asks_for_convergence(line, conditions):
    assert given(line) == conditions


@pytest.mark.parametrize(
    ("line", "wrong"),
    [
        ("integral(exp(x**3), x, 0, 1)", lambda x: x**2),
        ("integral(1, x, 0, 2)", lambda x: x + abs(x - 1) / (x - 1)),
        ("integral(1, x, 0, 2)", lambda x: x + Call("sign", (x - 1,))),
        ("integral(1, x, 0, a); a >= 0", lambda x: x + Call("sign", (x,))),
    ],
)
def test_a_wrong_antiderivative_is_rejected(line, wrong, monkeypatch):
    monkeypatch.setattr(integrals, "guess_antiderivative", lambda context, kernel, x: wrong(x))
    assert not is_evaluated(line)


def test_an_antiderivative_may_jump_at_the_ends(monkeypatch):
    def guess(context, kernel, x):
        return x + abs(x - 3) / (x - 3) + abs(x) / x

    monkeypatch.setattr(integrals, "guess_antiderivative", guess)
    assert follows("integral(1, x, 0, 3) == 3")
