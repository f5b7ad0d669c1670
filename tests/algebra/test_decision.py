from functools import partial

import pytest

from symgum.algebra import decision
from symgum.algebra.steps import halve
from symgum.algebra.work import OutOfWork, Work
from symgum.errors import RuleError

from .sign_formulas import X, node, rows

CLOSED = """
1 > 0; True
1 < 0; False
exists(y, y^3 > 2 and y^2 < 2); True
exists(y, y^3 > 3 and y^2 < 2); False
forall(y, y^4 + y + 1 > 0); True
forall(y, y^4 + y > 0); False
exists(y, y^3 = 2) and exists(y, y^2 < 0); False
exists(y, y^3 = 2) or exists(y, y^2 < 0); True
forall(y, exists(z, z^3 + z = y)); True
exists(y, forall(z, z^3 > y)); False
exists(y, y^2 < 1 and forall(z, z^2 > y + 1)); False
"""


@pytest.mark.parametrize(("formula", "truth"), rows(CLOSED))
@pytest.mark.parametrize("route", ["cells", "z3", "cells after z3"])
def test_each_route_gives_the_truth(formula, truth, route, monkeypatch):
    if route != "cells":
        monkeypatch.setattr(decision, "FIRST_TURN", 0)
    if route != "z3":
        monkeypatch.setattr(decision, "run_z3", lambda *_, **__: (None, None))
    assert decision.is_true(node(formula), 7, Work()) is (truth == "True")


@pytest.mark.parametrize(("formula", "possible"), [("a^2 + b^2 < 1 < a*b", False), ("a^3 + a > b^3 > 2", True)])
def test_free_variables_may_take_any_values(formula, possible):
    assert decision.is_satisfiable(node(formula), 4, Work()) is possible


def test_z3_is_not_asked_once_the_work_is_spent():
    work = Work()
    work.limit = 20
    with pytest.raises(OutOfWork):
        decision.is_true(node("exists(y, y^3 > 2 and y^2 < 2)"), 7, work)


def test_the_cells_of_another_formula_decide_nothing(monkeypatch):
    other = decision.decompose([True], (), 1, Work())
    monkeypatch.setattr(decision, "decompose", lambda *_: other)
    with pytest.raises(RuleError):
        decision.is_true(node("exists(y, y^2 < 0)"), 7, Work())


# premise; alternatives; whether one of them always holds
FOLLOWING = """
2*x = a and a > 2; x > 1; True
2*x = a and a >= 2; x > 1; False
2*x = a and a >= 2; x > 1|x < 0|a = 2 and x = 1; True
x*(x - a) = 0; x = 0|x = a; True
x*(x - a) = 0; x = 0; False
x*(x - a) = 0; x = a; False
a*x = 1 and x = b + c; a*b + a*c = 1; True
a*x = 1; a*x = -1; False
x = 1 and x = 2; ; True
x = 1; ; False
"""


@pytest.mark.parametrize(("premise", "alternatives", "truth"), rows(FOLLOWING))
def test_every_solution_of_the_premise_must_meet_an_alternative(premise, alternatives, truth):
    parts = [node(part) for part in alternatives.split("|") if part]
    assert decision.follows(node(premise), parts, 4, Work()) is (truth == "True")


def test_advice_cannot_change_what_a_variable_of_the_premise_means(monkeypatch):
    monkeypatch.setattr(decision, "LINEAR_RULES", lambda _: [partial(halve, X)])
    with pytest.raises(RuleError):
        decision.follows(node("x^2 > 1"), [node("x > 1")], 4, Work())


@pytest.mark.parametrize(
    ("parts", "disjoint"),
    [("a < 0|a = 0|a > 0", True), ("a <= 0|a > 1|a = 0", False), ("a > b^2|a < 0", True), ("a > b|a < 0", False)],
)
def test_no_two_may_overlap(parts, disjoint):
    assert decision.are_disjoint(list(map(node, parts.split("|"))), 4, Work()) is disjoint


@pytest.mark.parametrize("gives_up", [False, True])
@pytest.mark.parametrize(("last", "possible"), [("a + b > 0", False), ("a + b >= 0", True), ("a*b < -1", True)])
def test_many_linear_bounds(last, possible, gives_up, monkeypatch):
    if gives_up:
        monkeypatch.setattr(decision, "run_z3", lambda *_, **__: (None, None))
    bounds = " and ".join(f"{n}*a + {13 - n}*b <= 0" for n in range(1, 13))
    assert decision.is_satisfiable(node(f"{bounds} and {last}"), 4, Work()) is possible
