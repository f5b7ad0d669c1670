"""Claims in real algebra with whole powers and sequences go straight to the solver, with these laws."""

import pytest

from symgum.analysis.laws import congruences
from symgum.syntax.plain_reader import read_expr

from .verdicts import follows, is_unproved, table

TRUE = """
x**k == 1; k == 0
x**k == x; k == 1
x**k > 0; x > 0
x**(n + 1) == x*x**n
x**(k + 2) == x**2*x**k; x != 0
x**(k + 1) == x*x**k; k >= 0
x**(n + 64) == x**64*x**n
(x/2)**(n + 1) == x/2*(x/2)**n
w[i] == w[j]; i == j
w[i, k] == w[j, k]; i == j
f(x) == f(y); x**3 == y**3
x**k == y**j; x == y; k == j
digamma(x) == digamma(y); x**3 == y**3
E(X[i]) == E(X[j]); i == j
Cov(X[i], Y) == Cov(X[j], Y); i == j
x**(a + 1) == x*x**a; x < 0
"""

FALSE = """
x**k == 1; k == 1
x**k == x; k == 2
x**k == x; k == 0
x**k > 0; x >= 0
x**k > 1; x > 0
x**k > 0; x != 0
x**(k + 1) == y*y**k
x**(k + 1) == x*y**k
x**(k + j) == x*x**k
x**(k + 1) == 0 or x**k > 0; x == 0; k == -1
implies(x == 0 and n == 1, (1/x)**n == 5)
implies(x == 0 and n == 0, (1/x)**n == (1/x)**(n + 1))
w[i] == w[j]
w[i] == y[j]; i == j
w[i] == w[j, k]; i == j
w[i, 1] == w[j, 2]; i == j
f(x) == g(y); x**3 == y**3
digamma(x) == erf(y); x**3 == y**3
x**k == y**j; k == j
E(X[i]) == E(Y[j]); i == j
E(X) == E(Y)
Cov(X[i], Y) == Cov(X[j], Z); i == j
implies(a == 0 and x == 0, w[b] == w[c] or w[a/x] == 1)
x >= 0; x**(a + 1/2) == -1; x**a > 0 or x < 0
x != -1 or a != 1/2 or x**a > 0 or x**(a + 1) > 0
x >= 0; x**a == 1; x**(a + 1) < 0; x**(a + 1/2) > 0 or x < 0
"""


@table(TRUE)
def test_a_law_ties_atoms_together(line):
    assert follows(line)


@table(FALSE)
def test_it_ties_no_others(line):
    assert is_unproved(line)


@pytest.mark.parametrize("call", ["log(", "log(2*"])
def test_only_the_lowest_eight_calls_of_a_tower_are_paired(call):
    tower = [read_expr(call * n + "x" + ")" * n) for n in range(1, 20)]
    assert list(congruences(tower)) == list(congruences(tower[:8])) != list(congruences(tower[:7]))
