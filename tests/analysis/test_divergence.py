from symgum.analysis.divergence import asks_too_much
from symgum.proof.conditions import domain_conditions, may_be_given
from symgum.proof.judging import judge

from .calculus_claims import each, read_term
from .matrix_claims import read

NOWHERE = """
sum(a**2 + 1/n, n, 1, inf)
sum(a + 1/n, n, 1, inf)
sum(a/n, n, 1, inf)
sum(a/sqrt(n), n, 1, inf)
sum(1/(n + a), n, 1, inf)
sum(1/(a*n + 1), n, 1, inf)
sum(n/(n**2 + a), n, 1, inf)
sum(a*2**n, n, 0, inf)
sum((a**2 + 1)**n, n, 0, inf)
sum(n**(a**2), n, 1, inf)
sum(1/n**s, n, 1, inf); s <= 1
sum(r**n, n, 1, inf); r >= 1
sum(r**n, n, 1, inf); r < -1
sum(a*(-1)**n, n, 0, inf)
sum(a*(-2)**n + 1/n**2, n, 1, inf)
sum(a*sin(n), n, 1, inf)
sum(a/(n*log(n)), n, 2, inf)
sum(a*log(n)/n, n, 2, inf)
sum(log(1 + a/n), n, 1, inf)
sum(sin(a/n), n, 1, inf)
sum(a*factorial(n), n, 1, inf)
sum(a**n*factorial(n), n, 1, inf)
sum(a, k, -inf, 0)
sum(sum(x[i]/n, n, 1, inf), i, 1, m)
sum(1/n**s + 1, n, 1, inf)
sum(a/n + exp(-n), n, 1, inf)
integral(a**2 + 1, x, 0, inf)
integral(a*exp(x) + x, x, 0, inf)
integral(exp(a*x), x, -inf, inf)
integral(x**a, x, 0, inf)
integral(exp(a*x**2), x, -inf, inf); a > 0
integral(a/x, x, 0, 1)
integral(a/x**2, x, -1, 1)
integral(1/(x - a), x, -inf, inf)
integral(exp(-a*x)/x, x, 0, inf)
integral(a*sin(x), x, 0, inf)
integral(cos(a*x), x, 0, inf)
integral(a*sqrt(x)**2, x, -1, 1)
integral(f(x)*log(x), x, -1, 1)
limit(exp(-x)*sqrt(1 - x), x, inf)
integral(1/x, x, 0, b)
"""

SOMEWHERE = """
sum(x[n], n, 1, inf)
sum(x[n]+1/n, n, 1, inf)
sum(x[n]+(-1)**n, n, 1, inf)
sum(a/n**2, n, 1, inf)
sum(1/n**s, n, 1, inf)
sum(r**n, n, 1, inf)
sum(n*r**n, n, 1, inf)
sum(a*(-1)**n/n, n, 1, inf)
sum(a/n - a/(n + 1), n, 1, inf)
sum(a*(log(n + 1) - log(n) - 1/n), n, 1, inf)
sum(a/n, n, 1, inf); a == 0
integral(f(x)/x, x, 0, 1)
integral(a*sin(x)/x, x, 0, inf)
integral(a*sin(x**2), x, 0, inf)
integral(a/sqrt(x), x, 0, 1)
integral(1/(x - a), x, 0, 1)
integral(f(x)*log(x), x, 0, 1)
integral(1/x, x, a, b)
limit(sqrt(x), x, 0)
integral(x**(a - 1)*exp(-x), x, 0, inf); a > 0
"""

VACUOUS = """
sum(2*a**2 + 2/n, n, 1, inf) == 2*sum(a**2 + 1/n, n, 1, inf)
integral(2*(a**2 + 1), x, 0, inf) == 2*integral(a**2 + 1, x, 0, inf)
integral(a*sqrt(x)**2, x, -1, 1) == 0
limit(exp(-x)*sqrt(1 - x), x, inf) == 0
"""

WITH_ROOM = """
sum(a*x[n] + y[n], n, 1, inf) == a*sum(x[n], n, 1, inf) + sum(y[n], n, 1, inf)
integral(a*f(x)/x, x, 0, inf) == a*integral(f(x)/x, x, 0, inf)
sum(2/n**s, n, 1, inf) == 2*sum(1/n**s, n, 1, inf)
"""


@each(NOWHERE)
def test_existence_cannot_be_given_where_divergence_is_seen(line):
    claim, assumptions = read_term(line)
    assert not may_be_given(domain_conditions(claim), assumptions)


@each(SOMEWHERE)
def test_what_may_converge_is_let_be(line):
    claim, assumptions = read_term(line)
    assert not asks_too_much(domain_conditions(claim), assumptions)


@each(VACUOUS)
def test_a_claim_about_what_exists_nowhere_is_not_proved(line):
    assert judge(*read(line)).verdict != "proved"


@each(WITH_ROOM)
def test_linearity_is_proved_where_the_terms_may_exist(line):
    assert judge(*read(line)).verdict == "proved"
