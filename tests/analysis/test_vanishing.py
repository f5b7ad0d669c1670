from .verdicts import follows, table

TRUE = """
(x**k)**2 == (x**2)**k; x != 0
(x**k)**2 == abs(x)**(2*k); x != 0
(x**k)**3*y == x**k*abs(x)**(2*k)*y; x != 0
(x**k)**4 + x**(2/3) == abs(x)**(4*k) + x**(2/3) + 0; x != 0
((x - y)**k)**2 + t**(2/3) == abs(x - y)**(2*k) + t**(2/3); x != y
abs(x)*abs(y) == x*y; x*y > 0
abs(x)*abs(y) == -x*y; x*y < 0
abs(x)/abs(y) + t == x/y + t; x*y > 0
abs(x*y*t) == -x*y*t; x*y*t < 0
sin(x) == 2*sin(x/2)*cos(x/2)
a*cos(x) == a*(1 - 2*sin(x/2)**2)
sin(x/2 + x/3) == sin(x/2)*cos(x/3) + cos(x/2)*sin(x/3)
sin(x)*cos(y/3) == 2*sin(x/2)*cos(x/2)*cos(y/3)
sin(x)*sin(y) == 4*sin(x/2)*cos(x/2)*sin(y/2)*cos(y/2)
sum(1/(w[i] + 1) + 1/(w[i] + 2), i, 1, n) == sum(1/(w[i] + 1), i, 1, n) + sum(1/(w[i] + 2), i, 1, n)
sum(2*a/(w[i] + 1) + 1/w[i], i, 1, n) + b == 2*a*sum(1/(w[i] + 1), i, 1, n) + sum(1/w[i], i, 1, n) + b
3*y + sum(1/(w[i] + 1) + w[i]/(w[i] + 1), i, 1, n) == 3*y + n
3*y + sum(1/(w[i]**2 + w[i]), i, 1, n) == 3*y + sum(1/w[i], i, 1, n) - sum(1/(w[i] + 1), i, 1, n)
integral(1/(f(t)**2 + f(t)), t, 0, 1) == integral(1/f(t), t, 0, 1) - integral(1/(f(t) + 1), t, 0, 1)
exp(1/(x + 1))*exp(1/(x + 2)) == exp(1/(x + 1) + 1/(x + 2))
2*a*exp(1/(x + 1))**2/exp(1/x) == a*exp(2/(x + 1) - 1/x)*2
exp(0.001*x)*exp(0.999*x) == exp(x)
exp(201*x)*exp(-200*x) == exp(x)
exp(x/201)**2*exp(199*x/201) == exp(x)
exp(1/(x + 1))*exp(1/(x + 2))*exp(-1/(x + 1) - 1/(x + 2)) == 1
exp(y)*sin(x) == 2*exp(y)*sin(x/2)*cos(x/2)
2*a*sum(1/(w[i] + 1) + 1/(y[i] + 1), i, 1, n) == 2*a*sum(1/(w[i] + 1), i, 1, n) + 2*a*sum(1/(y[i] + 1), i, 1, n)
3*a*sum(1/(w[i]*(y[i] + 1)) + 1, i, 1, n) == 3*a*sum(1/(w[i]*(y[i] + 1)), i, 1, n) + 3*a*n
3*a*sum(1/w[i] + 1/(y[i] + 1), i, 1, n) == 3*a*sum(1/w[i], i, 1, n) + 3*a*sum(1/(y[i] + 1), i, 1, n)
integral(1/(f(t) + 1) + 1/g(t), t, 0, 1) == integral(1/(f(t) + 1), t, 0, 1) + integral(1/g(t), t, 0, 1)
2*a*exp(x/1000)**2*exp(499*x/500) + 3*b*exp(201*y) == 2*a*exp(x) + 3*b*exp(200*y)*exp(y)
a*exp(201*x)/exp(x)**200 + b*exp(201*x)*exp(-202*x)*exp(x) == a*exp(x) + b
a*exp(x/300)**3 + b*exp(x/400)**4*exp(y) == (a + b*exp(y))*exp(x/100)
exp(1/(x + 1))*(a*exp(1/t) + exp(1/x)) == a*exp(1/(x + 1) + 1/t) + exp(1/(x + 1) + 1/x)
3*sum(w[i]/(w[i] + y[i]) + 1/x[i], i, 1, n) + 3*sum(y[i]/(w[i] + y[i]), i, 1, n) == 3*n + 3*sum(1/x[i], i, 1, n)
"""

FALSE = """
(x**k)**2 == exp(2*k*log(abs(x) + 1))
(x**k)**3 == abs(x)**(3*k); x != 0
x**k == abs(x)**k; x != 0
x**k == 1; x != 0
abs(x)*abs(y) == x*y
abs(x)*abs(y) == x*y; x*y != 0
abs(x)*abs(y) == -x*y; x*y != 0
abs(x)*y**2 == x*y*abs(y); x*y >= 0; t == abs(x)*(1 - sign(y)**2)
sin(x) == 2*sin(x/2)
sin(x) == sin(y/2)
sum(1/(w[i] + 1), i, 1, n) == sum(1/(w[i] + 1), i, 1, m)
sum(1/(w[i] + 1), i, 1, n)**2 == sum(1/(w[i] + 1), i, 1, n)
sum(1/(f(i) + 1), i, 1, n) == integral(1/(f(t) + 1), t, 1, n)
sum(1/(w[i] + 1), i, 1, n) + y == sum(1/(w[i] + 1), i, 1, n)
a*sum(1/(w[i] + 1), i, 1, n) == sum(1/(w[i] + 1), i, 1, n)
product(1/(w[i] + 1), i, 1, n) + product(w[i]/(w[i] + 1), i, 1, n) == 1
product(w[i] + 1/(w[i] + 1), i, 1, n) + product(1 - w[i] - 1/(w[i] + 1), i, 1, n) == 1
exp(1/(x + 1))*y == exp(1/(x + 1))
exp(1/(x + 1))**2 == exp(1/(x + 1))
exp(1/(x + 1)) == 1
exp(x)*sin(x/2) == sin(x)*sin(x/2)
sin(pi/5)*sum(1/(w[i] + 1), i, 1, n) == sin(pi/10)*sum(1/(w[i] + 1), i, 1, n)
sum(1/w[i] + 1/(y[i] + 1), i, 1, n) + 2*a == sum(1/w[i], i, 1, n) + sum(1/(y[i] + 1), i, 1, n)
sum(1/w[i] + 1/(y[i] + 1), i, 1, n) - a + 1 == sum(1/w[i], i, 1, n) + sum(1/(y[i] + 1), i, 1, n) + a*b - 1
sum(1/w[i] + 1/(y[i] + 1), i, 1, n) + a == sum(1/w[i], i, 1, n) + sum(1/(y[i] + 1), i, 1, n) + 1 - a + 1
product(1/(w[i] + 1), i, 1, n) + product(w[i]/(w[i] + 1), i, 1, n) == product(1 + 0*w[i], i, 1, n)
root(t - 1/(x + 1), t, 1) + root(t, t, 1) == root(2*t - 1/(x + 1), t, 1)
"""


@table(TRUE)
def test_a_second_look_finds_zero(line):
    assert follows(line, 0)


@table(FALSE)
def test_it_finds_no_zero_that_is_not_there(line):
    assert not follows(line, 0)


def test_products_are_not_merged_as_sums_are():
    left = "sum(1/w[i] + 1/(y[i] + 1), i, 1, n) + product(w[i] + y[i], i, 1, n)"
    right = "sum(1/w[i], i, 1, n) + sum(1/(y[i] + 1), i, 1, n) + product(w[i], i, 1, n) + product(y[i], i, 1, n)"
    assert not follows(f"{left} == {right}; n > 0", 0)


def test_one_second_look_follows_another():
    left = "sum(1/w[i] + 1/(y[i] + 1), i, 1, n) + 3*exp(x/1000)*exp(999*x/1000)"
    assert follows(f"{left} == sum(1/w[i], i, 1, n) + sum(1/(y[i] + 1), i, 1, n) + 3*exp(x)", 0)


def test_a_square_becomes_an_exponential_only_if_its_base_has_a_logarithm():
    line = "(x**k)**2 == (abs(x)**k)**2"
    assert follows(f"{line}; x != 0", 0) and not follows(line, 0)
