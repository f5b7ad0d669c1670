import pytest

from .calculus_claims import each, follows, given, is_evaluated, keeps_its_meaning

TRUE = """
sum(x[i], i, 1, 0) == 0
sum(x[i], i, k, k + 2) == x[k] + x[k + 1] + x[k + 2]
sum(1/i, i, 1, 4) == 25/12
sum(i, i, 1, 10**6) == 500000500000
sum(1, i, k, n) == n - k + 1
sum(i**2, i, k, n) == (n*(n + 1)*(2*n + 1) - (k - 1)*k*(2*k - 1))/6
sum(r**i, i, 0, n) == (1 - r**(n + 1))/(1 - r)
sum(r**i, i, k, n) == (r**k - r**(n + 1))/(1 - r); r != 0
sum(i*2**i, i, 1, n) == (n - 1)*2**(n + 1) + 2
sum(i**2*2**i, i, 3, n) == (n**2 - 2*n + 3)*2**(n + 1) - 24
sum((-1)**i, i, 0, n) == (1 + (-1)**n)/2
sum(a**i/b**i, i, 0, n)*(b - a)*b**n == b**(n + 1) - a**(n + 1); b != 0; a/b != 1
sum(r**i, i, 2, inf) == r**2/(1 - r); r > -1; r < 1
sum(i**3/2**i, i, 0, inf) == 26
sum(x**i/factorial(i), i, 0, inf) == exp(x)
sum(x**i/factorial(i), i, 2, inf) == exp(x) - 1 - x
sum(i**3*x**i/factorial(i), i, 0, inf) == (x**3 + 3*x**2 + x)*exp(x)
sum(2**i/factorial(i - 2), i, 2, inf) == 4*exp(2)
sum(binomial(n, i)*x**i, i, 0, n) == (1 + x)**n
sum(binomial(n, i), i, 2, n) == 2**n - 1 - n; n >= 2
sum(i*binomial(n, i)*x**i, i, 0, n) == n*x*(1 + x)**(n - 1); n >= 1
sum(i**2*binomial(n, i), i, 0, n) == n*(n + 1)*2**(n - 2)
sum(binomial(n, i)*x**i, i, 0, n - 2) == (1 + x)**n - x**n - n*x**(n - 1); n >= 1
sum(binomial(n - 1, i)*a**i*(1 - a)**(n - 1 - i), i, 0, n - 1) == 1; a > 0; a < 1; n >= 1
sum(x[i + 1], i, 0, n - 1) == sum(x[j], j, 1, n)
sum(f(i - k), i, k + 1, k + n) == sum(f(i), i, 1, n)
sum(x[i + 1]*x[i + 2], i, 0, n - 1) == sum(x[i]*x[i + 1], i, 1, n)
sum(x[i + k]*x[i + 1], i, 0, n - 1) == sum(x[i + k - 1]*x[i], i, 1, n)
sum(1/(i + 1), i, 0, n) == sum(1/i, i, 1, n) + 1/(n + 1)
sum(log(i + 1), i, 0, n - 1) == sum(log(i), i, 1, n)
sum(x[i + 1], i, 0, inf) == sum(x[i], i, 1, inf)
sum(x[i], i, k, inf) == sum(x[i + k], i, 0, inf)
sum(2*x[i], i, -inf, n) == 2*sum(x[i], i, -inf, n)
sum(x[i], i, -1, n) == x[-1] + x[0] + sum(x[i], i, 1, n)
sum(x[i], i, 3, n) == sum(x[i], i, 1, n) - x[1] - x[2]
sum(x[i], i, 1, n + 2) == sum(x[i], i, 1, n) + x[n + 1] + x[n + 2]
sum(x[i], i, 1, n - 2) == sum(x[i], i, 1, n) - x[n] - x[n - 1]
sum(x[i], i, 0, n - 1) == x[0] + sum(x[i], i, 1, n) - x[n]
sum(x[i], i, k - 1, n) == x[k - 1] + sum(x[i], i, k, n)
sum(x[i], i, k + 2, n) == sum(x[i], i, k, n) - x[k] - x[k + 1]
sum(x[i], i, 1, m) + sum(x[i], i, m + 1, n) == sum(x[i], i, 1, n)
sum(x[i]/i, i, m + 1, n) == sum(x[i]/i, i, 1, n) - sum(x[i]/i, i, 1, m)
sum(sign(2*m - i), i, m + 1, n) == sum(sign(2*m - i), i, 1, n) - sum(sign(2*m - i), i, 1, m)
sum(sum(a[i, j], j, 1, m), i, 1, n) == sum(sum(a[i, j], i, 1, n), j, 1, m)
sum(sum(a[i, j], j, 1, m)/(x[i] + 1/2), i, 1, n) == sum(sum(a[i, j]/(x[i] + 1/2), i, 1, n), j, 1, m)
sum(A[i, i], i, 1, p) == trace(A)
sum(B[j, i]*A[i, k], i, 1, p) == (B*A)[j, k]
sum(A[j, i]*B[i, k], i, 1, p) == (A*B)[j, k]
sum(H[i, j]*H[i, k], i, 1, q) == (T(H)*H)[k, j]
sum(u[i, 1]**2, i, 1, p) == T(u)*u
sum(T(u[i])*A*u[i], i, 1, n) == trace(A*sum(u[i]*T(u[i]), i, 1, n))
product(x[i], i, 1, 0) == 1
product(x[i], i, k, k + 1) == x[k]*x[k + 1]
product(2*a, i, k, n) == (2*a)**(n - k + 1)
product(i, i, 1, n) == factorial(n)
product(1/(i + a)**2, i, 2, n) == gamma(a + 2)**2/gamma(n + a + 1)**2; a > -2; n + a + 1 > 0
product(exp(3*x[i]), i, 1, n) == exp(3*sum(x[i], i, 1, n))
log(product(x[i]**2 + 1, i, 1, n)) == sum(log(x[i]**2 + 1), i, 1, n)
product(x[i]*y[i]**2, i, 1, n) == product(x[i], i, 1, n)*product(y[i], i, 1, n)**2
product(sqrt(x[i]), i, 1, n)**2 == abs(product(x[i], i, 1, n))
product(x[i], i, 0, n + 1) == x[0]*x[n + 1]*product(x[i], i, 1, n)
product(x[i], i, 2, n) == product(x[i], i, 1, n)/x[1]
sum(i*x[i + 1], i, 0, n - 1) == sum((i - 1)*x[i], i, 1, n)
sum(f(u[i + 1]), i, 0, n - 1) == sum(f(u[i]), i, 1, n)
sum(i*binomial(n, i)*x**i, i, 0, n) == n*x*(1 + x)**(n - 1); x + 1 != 0
sum(x[i], i, 1, n + 8) == sum(x[i], i, 1, n) + sum(x[i], i, n + 1, n + 8)
sum(1/factorial(i), i, 8, inf) == euler - sum(1/factorial(i), i, 0, 7)
product(x[i]**2 + 1, i, 1, n) == exp(sum(log(x[i]**2 + 1), i, 1, n))
sum(2*H[i, i], i, 1, q) == 2*sum(H[i, i], i, 1, q)
sum(x[i], i, 1, 200) == x[200] + sum(x[i], i, 1, 199)
"""

FALSE = """
sum(x[i], i, 1, n) == sum(x[i], i, 0, n)
sum(x[i], i, 1, n + 20) == sum(x[i], i, 1, n)
sum(x[i], i, -20, n) == sum(x[i], i, 1, n)
sum(x[i + 1/2], i, 1, n) == sum(x[i], i, 1, n)
sum(x[2*i], i, 1, n) == sum(x[i], i, 1, 2*n)
sum(x[i] - x[i + 1], i, 0, inf) == x[0]
sum(sum(a[i, j], j, 1, m), i, 1, n) == sum(sum(a[j, i], i, 1, n), j, 1, m)
sum(sum(a[i, j], j, 1, i), i, 1, n) == sum(sum(a[i, j], i, 1, j), j, 1, n)
sum(sum(a[i, j], j, 1, inf), i, 1, n) == sum(sum(a[i, j], j, 1, n), i, 1, inf)
sum(sum(a[i, j], j, 1, m)**2, i, 1, n) == sum(sum(a[i, j], j, 1, m), i, 1, n)
sum(product(a[i, j], j, 1, m), i, 1, n) == sum(sum(a[i, j], j, 1, m), i, 1, n)
product(sum(a[i, j], j, 1, m), i, 1, n) == product(product(a[i, j], j, 1, m), i, 1, n)
product(sum(a[i, j], j, 1, m), i, 1, n) == product(sum(a[i, j], i, 1, n), j, 1, m)
sum(A[i, i], i, 0, p) == trace(A)
sum(A[i, i], i, 1, q) == trace(A)
sum(A[i, 1], i, 1, p) == trace(A)
sum(A[i, i + 1], i, 1, p) == trace(A)
sum(A[i][i, i], i, 1, p) == trace(A[1])
sum(A[i, i]*x[i], i, 1, p) == trace(A)
sum(A[i, i]/u[i, 1], i, 1, p) == trace(A)
sum(A[i, i]*A[i, i], i, 1, p) == trace(A*A)
sum(u[i, 1]**3, i, 1, p) == T(u)*u
sum(u[i, 2]**2, i, 1, p) == T(u)*u
sum(A[j, i]*B[i, k], i, 1, p) == (A*B)[k, j]
product(x[i], i, 1, n) > 0
product(abs(x[i]), i, 1, n) > 0
product(i + a, i, 1, n) != 0; a >= -1
product(x[i], i, 2, n)*x[1] != 0; product(x[i], i, 2, n) != 0
x[1] != 0; product(x[i], i, 2, n) > 0
product(x[i], i, m + 1, n) == product(x[i], i, 1, n) - product(x[i], i, 1, m)
product(x[i], i, m + 1, n) == sum(x[i], i, 1, n) - sum(x[i], i, 1, m)
defined(sum(0, i, inf, inf))
sum(A[1, 2*i]**2, i, 1, p) == (A*T(A))[1, 1]
sum(f(i + 1/2)*floor(i + 1/2), i, 1, n) == sum(f(i + 1/2)*(i + 1/2), i, 1, n)
sum(exp(x[i]), i, 1, k + 1) > 0
"""

LEFT_ALONE = """
sum(1, i, 0, inf)
sum(1, i, -inf, 0)
sum(2**i, i, -inf, 0)
sum(2**i, i, 0, inf)
sum(r**i, i, 0, inf); r >= -1; r < 1
sum(r**i, i, 0, inf); r > -1; r <= 1
sum(r**i, i, 0, n)
sum(r**i, i, -1, n); r != 1
sum(1/r**i, i, 1, n); r != 1
sum(1/i, i, 1, n)
sum(2**(i**2), i, 1, n)
sum(i**i, i, 0, n)
sum(r**(i*k), i, 0, n); r < 1
sum(x[i]*2**i, i, 0, n)
sum(1/factorial(i), i, 0, n)
sum(1/factorial(i), i, k, inf); k >= 0
sum(1/factorial(i)**2, i, 0, inf)
sum(x[i]/factorial(i), i, 0, inf)
sum(i*binomial(n, i)*x**i, i, 0, n)
sum(binomial(n, i)**2, i, 0, n)
sum(1/(factorial(i)*factorial(k - i)), i, 0, k); k >= -1
sum(binomial(n + m, i), i, 0, n)
product(2, i, 1, inf)
product(1/2, i, -inf, 0)
product(2*i + 1, i, 0, n)
sum(A[i][i, i], i, 1, p)
sum(A[i][i, 1]*u[i, 1], i, 1, p)
sum(A[i, i]*A[i, 1], i, 1, p)
sum(H[i, i], i, 1, q)
sum(x[i]**i, i, 0, n); forall(j, x[j] != 1)
product(i**2 + i + 1, i, 1, n)
sum(x[i], i, inf, inf)
sum(x[i], i, 1, n + 10**9)
sum(1/factorial(i), i, 10**9, inf)
"""

NEAR_A_GAP = """
sum(1/x[i], i, 3, n); x[1] != 0
sum(1/x[i], i, 1, n - 1)
sum(1/log(i), i, m + 2, n)
sum(x[i], i, 1, k + 1)
sum(x[i], i, k, n)
sum(sum(a[i, j], j, 1, i), i, 1, n)
sum(sum(a[i, j], j, i, m), i, 1, m)
product(x[i], i, 2, n)
product(1/(a*x[i]), i, 1, n)
"""


@each(TRUE)
def test_a_law_of_sums_or_products_applies(line):
    assert follows(line)


@each(FALSE)
def test_a_false_claim_does_not_follow(line):
    assert not follows(line)


@each(LEFT_ALONE)
def test_no_closed_form_is_given_outside_its_conditions(line):
    assert not is_evaluated(line)


@each(NEAR_A_GAP)
def test_a_range_takes_in_no_undefined_term(line):
    assert keeps_its_meaning(line)


@pytest.mark.parametrize(
    ("line", "conditions"),
    [
        ("sum(r**i, i, 0, inf)*(1 - r) == 1", ["-1 < r", "r < 1"]),
        ("sum(x[i], i, 1, k + 1) == sum(x[i], i, 1, k) + x[k + 1]", ["k + 1 >= 0", "k >= 0"]),
    ],
)
def test_a_proof_asks_for_convergence_and_a_range(line, conditions):
    assert given(line) == conditions
