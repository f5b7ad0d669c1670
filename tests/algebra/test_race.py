import pytest

from symgum.algebra import race
from symgum.algebra.ordering import variable_order
from symgum.algebra.work import OutOfWork, Work
from symgum.syntax.plain_reader import read_formula

from .sign_formulas import node, problem


def test_the_variable_of_least_degree_comes_last():
    assert variable_order(node("a + b^3 + c^2 > 0"), range(3)) == [1, 2, 0]
    assert variable_order(node("a + b*c + c > 0"), range(3)) == [2, 1, 0]


@pytest.mark.parametrize("first_turn", [20, 300, 40_000])
def test_whichever_order_wins_the_set_is_the_same(first_turn, monkeypatch):
    monkeypatch.setattr(race, "FIRST_TURN", first_turn)
    given = problem("exists(y, z, y^2 + z^2 = a and y*z = b)")
    cells = race.decompose([given.node, given.node], range(2), 6, Work())
    assert cells.compare(given.polynomial(read_formula("a >= 2*b and a >= -2*b")))[0]


def test_the_race_ends_with_the_budget():
    work = Work()
    work.limit = 500
    with pytest.raises(OutOfWork):
        race.decompose([node("exists(y, y^4 + a*y^2 + b*y + c = 0)")], range(3), 5, work)
