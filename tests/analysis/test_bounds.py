from .verdicts import follows, is_unproved, table

TRUE = """
pi > 3.14159265358 and pi < 3.14159265360
x*sin(1) < 0.85; x == 1 or x == 0
exp(x) < exp(y) or x**3 >= y**3
log(x) < log(y); x**3 < y**3
atan(x) > atan(y); x > y
x < y; erf(x) < erf(y)
x > y; asin(x) > asin(y)
log(gamma(y + 1)) >= log(gamma(x + 1)) + (y - x)*digamma(x + 1); x > -1; y > -1
sin(x)**2 <= x**2
sin(x) <= x; x >= 0
cos(x) >= 1 - x**2/2
atan(x) < pi/2
atan(x) <= x; x >= 0
erf(x) < 1
exp(x) > y; y**3 <= 0
sin(x) + cos(x) < 1.5
sin(x + y + a + b) <= 1
sin(x + y + a + b) >= -1
cos(x + y) >= -1
tanh(x) <= 1
exp(x) >= 1 + x
exp(x) > 1 + x; x != 0
euler**x >= 1 + x
exp(x)*(1 - x) <= 1
log(x) <= x - 1
log(x) < x - 1; x != 1
log(x) >= 1 - 1/x
log(x) - log(y) <= x/y - 1
log(x) < y; x < exp(y)
log(x) > y; x > exp(y)
Var(X + Y) >= 0
Cov(X, Y)**2 <= Var(X)*Var(Y)
E(X**2) >= E(X)**2
E((X - Y)**2*exp(a)) >= 0
E(exp(X)) >= 0
sum((w[i] - a)**2, i, 1, n) >= 0
sum(-(w[i] - a)**2, i, 1, n) <= 0
sum((w[i] - a)**2, i, 1, inf) >= 0
integral((f(t) - a)**2, t, 0, 1) >= 0
log(gamma(y)) >= log(gamma(x)) + (y - x)*digamma(x); x > 0; y > 0; binomial(a, b) > 1
exp(x) > y; y == 0 or y == -1
erf(x) > -1
"""

FALSE = """
pi > 3.141592653590
pi < 3.141592653589
exp(x) < exp(y); x <= y
x == y; exp(x) <= exp(y)
x == y; exp(x) >= exp(y)
sin(x) < sin(y); x < y
x > 0; gamma(x) < digamma(y)
x != 0; gamma(x + 1) < 2*digamma(x + 1) + 5
x != 1; gamma(x) < 2*digamma(y) + 5; y > 1
y != 1; gamma(x) < 2*digamma(y) + 5; x > 1
sin(x)**2 < x**2
sin(x) <= x
sin(x)**2 <= x**4
cos(x) > 1 - x**2/2
cos(x) >= 1 - x**2/3
atan(x) < pi/3
atan(x)**2 < x**2
x >= 0; atan(x) < 5*y
erf(x) < 0.99
exp(x) > 0.01
sin(x) < 1
sin(x) > -1
exp(x) > 1 + x
exp(x)*(1 - x) < 1
exp(x) == 1 + x; x == 1 or x == 0
log(x) < x - 1
log(x) > 1 - 1/x
log(x) < y; x <= exp(y)
log(x) > y; x >= exp(y)
x != exp(y); log(x) <= y
x > 0 or log(x) < 5
x != 0 or exp(1/x) > 0
defined(1 + A) or exp(A) != B
defined(1 + A) or euler**A != B
Var(X + Y) > 0
Cov(X, Y)**2 < Var(X)*Var(Y)
Cov(X, Y) >= 0
defined(Var(1/X)) or E(1/X) > 0
E(X**2) > E(X)**2
E(X**3) >= 0
E(X**2) > 0
sum((w[i] - a)**2, i, 1, n) > 0
sum(w[i] - a, i, 1, n) >= 0
sum(w[i] - a, i, 1, n) <= 0
integral((f(t) - a)**2, t, 1, b) >= 0
integral((f(t) - a)**2, t, 1, 0) >= 0
gamma(y) > 0; digamma(x) > 1; x > 0
x != 0; digamma(x + 1) < gamma(y + 1); x >= 0; y > 0
y != 0; digamma(x + 1) < gamma(y + 1); x > 0; y >= 0
x > 0; x*y > binomial(-1, 202)
x > 0; x*y > exp(200)
x > 0; x*y > exp(10**15)
atan(x) < 1.2
exp(x) > 2 + x; x != 0
log(x) < x - 2; x != 1
exp(X) > 1 + X or X == 0
Var(X*Y) > 0
Var(X + Y) >= 1
exp(x)*Cov(X, Y)**2 < exp(x)*Var(X)*Var(Y)
Var(V) >= 0
Var(V) >= 0; E(V) != u
Cov(V, V)**2 <= Var(V)*Var(V)
sum(u[i]*T(u[i]), i, 1, n) >= 0
"""


@table(TRUE)
def test_an_inequality_follows_from_the_bounds(line):
    assert follows(line)


@table(FALSE)
def test_the_bounds_are_no_sharper_than_the_truth(line):
    assert is_unproved(line)
