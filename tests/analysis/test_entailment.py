import pytest

from symgum import Derivation
from symgum.analysis.entailment import contradictory, entails, is_analytic
from symgum.terms import ONE, Draw, Model

from .matrix_claims import SYMBOLS, read
from .verdicts import follows, is_unproved, table

TRUE = """
x**2 + y**2 >= 2*x*y
Var(X - Y) >= 0
0 <= Var(X - Y)
abs(exp(x)*(a - b)) == exp(x)*(a - b); a**3 > b**3
log(abs(a - b)) == log(a - b) + 0*exp(x); a**3 > b**3
sum(abs(a - b)*w[i], i, 1, n) == (a - b)*sum(w[i], i, 1, n); a**3 > b**3
exp(x) > 1; x**3 > 0
exp(y) >= 1 + x; y == x or y == x + 1
f(x) == 1 or f(y) == 1; f(x) == 1 or x == y and f(x) == 1
trace(A**0) == p
trace(identity(k)) == k
trace(A**0) == trace(B**0)
det(2*A) == det(A)*det(2*A**0)
sum(w[i]**2 + 1, i, 1, n) >= sum(2*w[j], j, 1, n)
sum(log(w[i]), i, 1, n) <= sum(w[i] - 1, i, 1, n)
sum(i*exp(w[i]), i, 1, n) >= sum(exp(w[i]), i, 1, n)
sum(i*exp(w[i]), i, 1, n) <= sum(n*exp(w[i]), i, 1, n)
a*exp(abs(x - y)) == a*exp(x - y); x**3 > y**3
"""

FALSE = """
x**2 + y**2 > 2*x*y
exp(x) > 1
x > 0; exp(x) > 1/2
sum(w[i]**2, i, 1, n) <= sum(0, j, 1, n)
sum(w[i]**2 + 1, i, 1, n) >= sum(2*w[j], j, 1, m)
sum(w[i]**2 + 2, i, 1, n) > sum(2*w[j], j, 1, n)
sum(i*exp(w[i]), i, 1, n) >= sum(2*exp(w[i]), i, 1, n)
sum(i*exp(w[i]), i, 1, n) <= sum((n - 1)*exp(w[i]), i, 1, n)
sum(w[i]**2, i, 1, n) >= sum(w[j]*w[i], j, 1, n)
sum(w[i], i, 1, n) >= sum(0, j, 1, n); w[i] >= 0
sum(w[i], i, 1, inf) >= sum(y[i], i, 1, inf)
sum(w[i], i, 1, X) >= sum(0, i, 1, X); forall(i, implies(i <= X, w[i] >= 0))
"""

UNDEFINED_SOMEWHERE = """
sum(log(w[i]), i, 1, n) <= sum(w[i] - 1, i, 1, n)
sum(w[i] - 1, i, 1, n) >= sum(log(w[i]), i, 1, n)
sum(w[i]**2, i, 1, k) >= sum(0, i, 1, k)
sum(w[i]**2, i, 1, inf) >= sum(0, i, 1, inf)
x/x == 1
"""


@table(TRUE)
def test_a_true_claim_follows(line):
    assert follows(line)


@table(FALSE)
def test_a_false_claim_does_not(line):
    assert is_unproved(line)


@table(UNDEFINED_SOMEWHERE)
def test_a_comparison_is_false_where_a_side_is_undefined(line):
    assert not entails([], read(line)[0])


@pytest.mark.parametrize(
    ("line", "budget", "outcome"),
    [
        ("x > 1; x**2 < 1", 100_000, True),
        ("x > 1; x**2 > 1", 100_000, False),
        ("exp(x) > 1; x > 1", 100_000, False),
        ("w[i] > 1; w[j] < 1", 100_000, False),
        ("x > 1; x**2 > 1", 0, None),
        ("x > 1; sqrt(sqrt(sqrt(sqrt(sqrt(x))))) > 0", 100_000, False),
        ("x > 1; sqrt(1 + sqrt(sqrt(sqrt(sqrt(sqrt(x)))))) > 0", 100_000, None),
        ("x > 1; not x > 0", 0, True),
        ("x > 1; 1/0 > 0", 0, True),
    ],
)
def test_a_search_for_a_contradiction_has_three_outcomes(line, budget, outcome):
    claim, others = read(line)
    assert contradictory([claim, *others], budget) is outcome


@pytest.mark.parametrize(
    ("term", "expected"),
    [
        *(
            (term, False)
            for term in ("sqrt(abs(x))", "x**k", "x**(1/3)", "w[i]", "Var(X + a*Y)", "root(t**2 - 2, t, 1)")
        ),
        *((term, True) for term in ("1 + exp(x)", "x**y", "pi", "f(x)", "Cov(X, X*Y)", "sum(i, i, 1, n)", "A")),
        ("sqrt(sqrt(sqrt(sqrt(sqrt(abs(x**2))))))", False),
        ("sqrt(sqrt(sqrt(sqrt(sqrt(x**(1/3))))))", True),
    ],
)
def test_what_the_solver_cannot_read_alone(term, expected):
    assert is_analytic(read(f"{term} == 0")[0]) is expected


def test_a_model_is_one_proposition_to_the_solver():
    equation, _ = read("X[n] == exp(a)")
    assert not is_analytic(Model(SYMBOLS["n"], (Draw(equation.left, equation.right, ONE),)))


def test_nothing_contradicts_nothing():
    assert contradictory([]) is False


def test_deep_roots_are_not_sent_to_the_solver():
    text = "x"
    for _ in range(8):
        text = f"sqrt(x + {text})"
    claim, assumptions = read(f"{text} > 0; x > 0")
    derivation = Derivation("Nested roots")
    derivation.assume(*assumptions)
    assert derivation.have(claim).verdict == "proved"
