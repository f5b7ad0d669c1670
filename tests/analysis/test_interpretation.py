"""Whatever a search proposes, only a model of the assumptions passes."""

from contextlib import suppress
from itertools import count

import pytest
from flint import arb, fmpq, fmpq_mat

from symgum.analysis.interpretation import Interpretation
from symgum.analysis.numbers import Unknown
from symgum.syntax.plain_printer import plain
from symgum.syntax.plain_reader import read_expr, read_formula
from symgum.terms import Kind, Quant, Rel, Sym

from .matrix_claims import SYMBOLS, lines, read


class Proposal:
    """Unless it is listed, a value is 1 plus the sum of its arguments and its outcome. A size is 2."""

    def __init__(self, outcomes=2, function="1 + t", side=2, **values):
        self.outcomes, self.function, self.side, self.values = outcomes, function, side, values

    def size(self, name):
        return self.side

    def value(self, slot):
        symbol, numbers, outcome = slot
        number = fmpq(1 + sum(numbers) + outcome)
        return self.values.get(
            symbol.name, fmpq_mat([[number] * (1 + (symbol.shape[1] != 1))] * 2) if symbol.shape else number
        )

    def formula(self, function, places):
        return read_expr(self.function, SYMBOLS)


def interpreted(line, **proposed):
    """The interpretation, if it is a model in which the claim holds."""
    claim, assumptions = read(line)
    found = Interpretation(Proposal(**proposed))
    with suppress(Unknown):
        for assumption in assumptions:
            if isinstance(assumption, Quant):
                found.define(assumption)
            elif isinstance(assumption, Rel):
                found.assign(assumption)
        if found.scope.truth(claim) and found.is_model(assumptions, claim):
            return found
    return None


MODELS = """
x == 1; x > 0
x > 3; x == pi
x > 3; pi == x
x[2] == 5; x[1 + 1] == 5
f(1) == 7; f(1) == 7
n == 0; n == 0
k == -1; k == -1
X == 2*Y; X == 2*Y
Var(X) == 0; X == 3
A == 2*B; A == 2*B
F(1) == 2*B; F(1) == 2*B
x[1, 2] == 9; x[1, 2] == 9
trace(I) == 2; p == 2
A[1, 1] == 1 and p[5] == 6
w[3] == 9; forall(i, w[i] == i**2)
w[3] == 9; forall(i, implies(i > 0, implies(i < 2, w[i] == i**2)))
w[3, 1] == 2; forall(j, i, w[i, j] == i - j)
y[3] == 10; forall(i, y[i] == w[i] + 1); forall(i, w[i] == i**2)
f(pi) > 9; forall(t, f(t) == t**2)
f(u) == 2; forall(v, f(v) == T(v)*v)
A[3] == 3*B; forall(i, A[i] == i*B)
E(X[3]) == 9/2; forall(i, X[i] == i*Y)
w == 1; forall(i, w[i] == 5)
f(pi) > 4 and f(2) == 3
derivative(f(t), t, 0) == 1; f(0) > 0
derivative(f(t), t, 0) == 1; f(0, 0) == 5
x[1] == 2; forall(i, x[i] > 0)
x == 1; forall(i, y[i] > 0)
x[1] == 2 and z2[-5] < 0 and x[-5, 0] < 0; forall(i, x[i] > 0)
x[1] == 2; forall(i, implies(i > 0, x[i] >= x[0]))
"""

NOT_MODELS = """
x == 1; x > 1
x == 1; 1/(x - 1) > 0
x == 1; x > 0; x < 0
x > 0; x == 2*x
x > 0; x == 2; x == 3
x > 4; x >= 5
n < 0; n == -1
n > 0; n == 1/2
n > 0; n == pi
x > 0; x == 2*X
True; x[X] == 2; x[2] > 2
True; x[pi] == 2
True; x == A
True; A == x
True; A == u
A[1, 1] == 1; A[1, 1] == 5
trace(I) == 3; p == 3
A == A; p == 3
p == 3 and A == A; p == 3
f(pi) > 4; f(1) == 7
derivative(f(t), t, 0) == 1; f(0) == 7
n[pi] > 0
x[pi] > 0 and x[1] == 5; x[1] == 5
X[pi] > 0
derivative(trace(F(t)), t, 0) == 1
F(pi) != 0

w[1] == 1; forall(i, w[i] == 1); forall(i, w[i] == 2)
w[1] == 2; forall(i, w[i] == 2); forall(i, w[i] == 1)
w[1] == 5; w[1] == 5; forall(i, w[i] == i)
w[1] == 1; forall(i, w[i] == i); w[1] == 5
w[1] == 2; forall(i, w[i] > i)
w[1] == 1; forall(i, w[i] != i)
True; forall(i, w[i] == w[i] + 1)
True; forall(i, w[i] == y[i] + 1); forall(i, y[i] == w[i])
True; forall(i, w[i] == y[i] + 1); forall(i, y[i] == x[i]); forall(i, x[i] == w[i])
True; forall(i, w[1] == i)
True; forall(i, j, w[i] == j)
True; forall(i, j, w[i, i] == j)
w[1, 2] > 0; forall(i, w[i, i] == i)
True; forall(i, w[i] == 1/i)
True; forall(i, w[i] == i/(x - 1))
True; forall(i, n[i] == i/2)
True; forall(i, w[i] == i*X)
True; forall(X, f(X) == Var(X))
True; forall(i, w[i] == i*A)
trace(exp(A[1])) == 1; forall(i, A[i] == 0)
not f(1/2) == f(1/2); forall(i, f(i) == (-1)**i)
f(1) == 1; forall(v, f(v) == T(v)*v)
w[1, 2] > 0; forall(i, w[i] == i)
derivative(f(t), t, 0) == 1; forall(t, f(t) == 2*t)
True; w[1] == 5; forall(i, w[i] == i)
True; forall(i, w[i] == 1); forall(i, w[i] == 2)
True; forall(X, i, f(X, i) == Var(X))

x[-5] < 0; forall(i, x[i] > 0)
x == 1; forall(i, y[i] < 0)
x[-5] < 0; forall(i, y[i] > -9); forall(i, x[i] > 0)
x[-5] < 0; forall(i, x[i] < 0); forall(i, x[i] <= x[3] - 9 or x[i] > 0); forall(i, x[i] < y[i] + x[7])
x[1] == 2; forall(i, x[i] > i)
x[1] == 2; forall(i, x[i + 1] > x[i])
x[1] == 2; forall(i, j, x[i] <= x[j])
w[1] == 1; forall(i, w[i] == i); forall(i, w[i] > 0)
f(pi) > 0; forall(t, f(t) > 0)
True; forall(t, g(t) > 0); forall(t, f(t) > derivative(g(s), s, 0))
f(-5*u) < 0; forall(v, f(v) > 0)
x[1] == 2; forall(X, Var(f(X)) == 0)
x[1] == 2; exists(i, x[i] < 0)
x[-5] < 0 and x[1] > 0; forall(i, x[i] > 0)
"""


@pytest.mark.parametrize("line", lines(MODELS))
def test_models_pass(line):
    assert interpreted(line)


@pytest.mark.parametrize("line", lines(NOT_MODELS))
def test_other_structures_do_not(line):
    assert interpreted(line) is None


@pytest.mark.parametrize(
    ("line", "proposed"),
    [
        ("n < 0", {"n": fmpq(-1)}),
        ("k > 0", {"k": fmpq(1, 2)}),
        ("x > 0", {"x": arb(1, 0.5)}),
        ("x != 0", {"x": fmpq_mat([[1, 2]])}),
        ("A != 0", {"A": fmpq(1)}),
        ("u != 0", {"u": fmpq_mat([[1, 2]])}),
        ("p > 0 and A != 0", {"p": fmpq(3)}),
        ("True or A == A", {"side": 0}),
        ("S[1, 1] == 7; S[1, 1] == 5", {"S": fmpq(7)}),
        ("f(pi) > 0", {"function": "abs(t)"}),
        ("f(pi) > 0", {"function": "1/t"}),
        ("f(pi) > 0", {"function": "t + x"}),
        ("f(pi) > 0 and f(1) > 0", {"function": "t"}),
    ],
)
def test_a_proposal_must_be_of_its_symbols_kind(line, proposed):
    assert interpreted(line, **proposed) is None


def test_a_size_may_be_one_and_a_single_outcome_makes_nothing_random():
    assert interpreted("A == 5", side=1, A=fmpq(5))
    assert interpreted("x == 2; x == X + 1", outcomes=1)


def test_the_search_is_asked_once_for_each_thing():
    proposal, answers = Proposal(), count(2)
    proposal.size = lambda _: next(answers)
    proposal.formula = lambda _, places: next(answers) * places[0]
    found, (claim, _) = Interpretation(proposal), read("A*B != 0 and f(pi + 1) - f(pi) < 4 and f(pi + 2) < 16")
    assert found.scope.truth(claim)
    assert found.is_model([], claim)


@pytest.mark.parametrize(
    ("text", "defines"),
    [("w[i] == i", True), ("w[1] == i", False), ("w[i] == i*A", False), ("w[i] == 1/i", False), ("w[i] > i", False)],
)
def test_the_search_is_told_which_claims_are_definitions(text, defines):
    assert Interpretation(Proposal()).define(read(f"forall(i, {text})")[0]) is defines


def test_a_random_variable_used_at_one_outcome_cannot_be_set():
    found, (claim, _) = Interpretation(Proposal()), read("X == 5")
    assert found.scope.value(claim.left) == 1
    assert not found.assign(claim)


def test_each_entry_of_a_whole_matrix_is_whole():
    with pytest.raises(Unknown):
        Interpretation(Proposal(K=fmpq_mat([[1, fmpq(1, 2)]]))).scope.value(Sym("K", Kind.INTEGER, (1, 2)))


def test_a_vector_may_share_the_name_of_its_size():
    found, claim = Interpretation(Proposal()), read_formula("p != 0", {"p": Sym("p", shape=("p", 1))})
    assert found.scope.truth(claim)
    assert found.is_model([], claim)


def test_a_function_whose_formula_was_used_cannot_be_defined_later():
    found = Interpretation(Proposal())
    assert found.scope.truth(read("f(pi) > 4")[0])
    assert not found.define(read("forall(t, f(t) == 0)")[0])


@pytest.mark.parametrize(("size", "passes"), [("n + 1", False), ("2*n", False), ("?a + ?b", False), ("?a^*", True)])
def test_a_size_that_is_a_formula_gets_no_value_of_its_own(size, passes):
    claim = read_formula("A != 0", {"A": Sym("A", shape=(size, 2))})
    assert Interpretation(Proposal()).is_model([], claim) is passes


def test_a_counterexample_shows_each_value_that_was_used():
    found = interpreted("y + x[2] + x[1] + X + g(1) + f(1) + f(pi) + trace(A) > 0; y == pi")
    assert [f"{plain(name)} = {plain(value)}" for name, value in found.described().items()] == [
        *("A = [[1, 1], [1, 1]]", "X = outcomes(1, 2)", "g(1) = 2", "x[1] = 2", "x[2] = 3", "y = pi", "f(t) = 1 + t")
    ]


def test_a_function_of_several_arguments_and_an_unstated_bound_in_a_counterexample():
    found = Interpretation(Proposal(function="t_1 - t_2"))
    assert found.scope.truth(read_formula("f(pi, top) > 2", {**SYMBOLS, "top": Sym("?top")}))
    assert {plain(name): plain(value) for name, value in found.described().items()} == {"f(t_1, t_2)": "t_1 - t_2"}
