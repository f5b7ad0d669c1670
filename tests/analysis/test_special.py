import pytest

from .calculus_claims import each, follows, given

TRUE = """
gamma(1) == 1
gamma(5) == 24
factorial(0) == 1
factorial(200) == 200*factorial(199)
gamma(1/2) == sqrt(pi)
gamma(7/2) == 15*sqrt(pi)/8
gamma(-3/2) == 4*sqrt(pi)/3
gamma(4/3) == gamma(1/3)/3
gamma(x + 1) == x*gamma(x)
gamma(x + 3) == (x + 2)*(x + 1)*gamma(x + 1); x > -1
gamma(x - 2)*(x - 2)*(x - 1) == gamma(x)
gamma((3*x + 1)/x) == (2 + 1/x)*(1 + 1/x)*gamma(1 + 1/x); x > 0
gamma(x + 1000) > 0; x > 0
digamma(x + 1) == digamma(x) + 1/x
digamma(x + 3) == digamma(x + 1) + 1/(x + 1) + 1/(x + 2); x > -1
digamma(3) - digamma(1) == 3/2
digamma(x + 1) == y; digamma(x) == y - 1/x
binomial(x, 0) == 1
binomial(x, 3) == x*(x - 1)*(x - 2)/6
binomial(x, -1) == 0
binomial(2, 5) == 0
binomial(-1, 3) == -1
binomial(1, 1/2) == 4/pi
binomial(n, 0*k + 1) == n
binomial(x, y) == gamma(x + 1)/(gamma(y + 1)*gamma(x - y + 1)); x > -1; y > -1; x - y > -1
binomial(n + m, m) == binomial(n + m, n)
binomial(10**9, 10**8) > 0
"""

FALSE = """
gamma(1/3) == sqrt(pi)
gamma(x + 2) == (x + 1)*gamma(x + 1); x + 1 == 0
gamma(n + 1) == 0; n == 0
gamma(k + 2)*(k + 1) != 0; k >= -1
gamma(1000) == 1
digamma(x + 1000) == digamma(x + 1)
digamma(x + 2) == digamma(x + 1)
binomial(n, m) > 0
binomial(n, m) != 0; m <= n + 1
binomial(n, k) != 0; k <= n; k >= -1
binomial(k, y) != 0; k >= -1; y > -1; k - y > -1
binomial(x, 1/2) == 1
k + 1 != 0; gamma(k + 2) > 0; k >= -1
x + 1 != 0; digamma(x + 2) > 0
"""


@each(TRUE)
def test_a_recurrence_or_a_known_value_applies(line):
    assert follows(line)


@each(FALSE)
def test_no_law_crosses_a_pole(line):
    assert not follows(line)


@pytest.mark.parametrize(
    ("line", "conditions"),
    [
        ("factorial(n + 1) == (n + 1)*factorial(n)", []),
        ("binomial(n, m) == binomial(n, n - m)", ["n - m + 1 > 0"]),
    ],
)
def test_a_proof_asks_that_gamma_has_positive_arguments(line, conditions):
    assert given(line) == conditions
