from .calculus_claims import each, follows

TRUE = """
sum(abs(i)*x[i], i, 0, n) == sum(i*x[i], i, 0, n)
sum(abs(i - n)*x[i], i, 1, n) == sum((n - i)*x[i], i, 1, n)
integral(sign(x)*sign(1 - x)*f(x), x, 0, 1) == integral(f(x), x, 0, 1)
sum(abs(x[i])*log(x[i]), i, 1, n) == sum(x[i]*log(x[i]), i, 1, n)
sum(1/(a*x[i]), i, 1, n) == sum(1/x[i], i, 1, n)/a
a*sum(1/(a*x[i]), i, 0, n) == sum(1/x[i], i, 0, n)
a*sum(1/(a*x[i]), i, 0, inf) == sum(1/x[i], i, 0, inf)
a*sum(1/(a*x[i]), i, -inf, 0) == sum(1/x[i], i, -inf, 0)
a*integral(1/(a*f(x)), x, 0, b) == integral(1/f(x), x, 0, b); b != 0
sum(x[i]*E((X + 1)**3), i, 1, n) == E((X + 1)**3)*sum(x[i], i, 1, n)
sum(log(a*x[i]), i, 1, n) == n*log(a) + sum(log(x[i]), i, 1, n)
E(Y*sum(X[i], i, 1, n)) == sum(E(Y*X[i]), i, 1, n)
E(sum(X[i], i, 1, n)**2) == sum(sum(E(X[i]*X[j]), j, 1, n), i, 1, n)
E(sum(X[i], i, 1, n)/(Y**2 + 1/2)) == sum(E(X[i]/(Y**2 + 1/2)), i, 1, n)
integral(x**a*(1 - x)**b/(x - 1), x, 0, 1) == -beta(a + 1, b); a > 0; b > 0
integral(x**a*(1 - x)**b/(x - 1)**2, x, 0, 1) == beta(a + 1, b - 1); a > 0; b > 1
integral(abs(f(x))*log(f(x)), x, 0, 1) == integral(f(x)*log(f(x)), x, 0, 1)
integral(sign(a - x)*exp(x), x, -inf, a) == exp(a)
a*integral(1/(a*f(x)), x, b, inf) == integral(1/f(x), x, b, inf)
a*integral(1/(a*f(x)), x, -inf, b) == integral(1/f(x), x, -inf, b)
sum(1/(i*(i + 1)), i, 1, n) == n/(n + 1)
sum(1/(i*(i + 1)*(i + 2)*(i + 3)), i, 1, n) == 1/18 - 1/(3*(n + 1)*(n + 2)*(n + 3))
sum(1/i**2 - 1/(i + 1)**2, i, 1, n) == 1 - 1/(n + 1)**2
integral(1/(x*(1 - x)), x, 1/2, a) == log(a/(1 - a)); a > 1/2; a < 1
integral(1/(x**2 - 1), x, 2, 3) == log(3/2)/2
"""

FALSE = """
sum(sign(i), i, 0, n) == n + 1
sum(sign(n - i), i, 1, n) == n
integral(abs(x), x, 1, a) == (a**2 - 1)/2
a != 0; sum(1/(a*x[i]), i, 1, n) + 1 > 0
a != 0; integral(1/(a*f(x)), x, 0, b) + 1 > 0; b >= 0
a != 0; product(1/(a*x[i]), i, 1, n) > 0
a != 0; exp(sum(log(a*x[i]), i, 0, k)) == 1
y == 0; y == exp(sum(log(a*x[i]), i, 0, k)); a == 0
E(sum(X[i], i, 1, inf)) == sum(E(X[i]), i, 1, inf)
E(sum(X[i], i, 1, floor(Y))) == sum(E(X[i]), i, 1, floor(Y))
E(product(X[i], i, 1, n)) == product(E(X[i]), i, 1, n)
sum(E(i*Y), i, floor(X), floor(X)) == E(floor(X)*Y)
defined(sum(0, i, inf, 3))
defined(sum(0, i, 1, -inf))
E(1/sum(X[i], i, 1, n)) == sum(E(X[i]/sum(X[j], j, 1, n)**2), i, 1, n)
"""


@each(TRUE)
def test_an_operator_is_linear_and_knows_its_range(line):
    assert follows(line)


@each(FALSE)
def test_nothing_is_supposed_of_an_empty_or_random_range(line):
    assert not follows(line)
