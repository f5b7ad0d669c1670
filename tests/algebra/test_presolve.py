from random import Random

import pytest

from symgum.algebra.blocks import Block, is_quantified
from symgum.algebra.decision import presolve
from symgum.algebra.signs import Flag, join
from symgum.algebra.work import Work
from symgum.syntax.plain_reader import read_formula

from .sign_formulas import is_equivalent, node, problem, random_formula, rows, spelled


@pytest.mark.parametrize(
    ("formula", "expected"),
    rows("""
    a^2*b > 0; a != 0 and b > 0
    exists(y, y = a + 1 and y^3 > b); (a + 1)^3 > b
    forall(y, y != a or y > b); a > b
    exists(y, a < y < b or y^2 < c); a < b or c > 0
    exists(y, z, a < y < z < b and c > 0); a < b and c > 0
    exists(y, z, a > 0); a > 0
    exists(y, a*y > 1); a != 0
    exists(y, a <= y <= b and y != c); a < b or a = b and a != c
    exists(y, a*y > 1 and y < b); a < 0 or a > 0 and a*b > 1
    exists(y, a > 0 and a*y > 1 and y < b); a > 0 and a*b > 1
    exists(y, y^4 < a and y^4 > b); a > 0 and a > b
    exists(y, y^2 = a and y != 0); a > 0
    exists(y, y >= 0 and y^2 = a and y^2 < b); a >= 0 and a < b
    exists(y, b = 1 and y^2 = a and y > c); b = 1 and a >= 0 and (c < 0 or c^2 < a)
    exists(y, y > 0 and y^2 = a); a > 0
    """),
)
def test_algebra_removes_quantifiers(formula, expected):
    given = problem(formula)
    found = presolve(given.node, Work())
    assert not is_quantified(found) and is_equivalent(found, given.polynomial(read_formula(expected)))


@pytest.mark.parametrize(
    ("formula", "lightly", "expected"),
    [
        ("exists(y, z, b > 0 and y^3 + y > a*y^2)", False, "b > 0 and exists(y, y^3 + y > a*y^2)"),
        ("exists(y, y^6 + y^2 < a)", True, "exists(y, y >= 0 and y^3 + y < a)"),
        ("exists(y, y != 0 and y^6 + y^2 < a)", True, "exists(y, y > 0 and y^3 + y < a)"),
        ("exists(y, z, a > 0)", True, "a > 0"),
        ("exists(y, y^2 = a and forall(z, z^4 + z > y))", False, "exists(y, y^2 = a and forall(z, z^4 + z > y))"),
        ("exists(y, a*y = 1 and y > b)", True, "exists(y, a*y = 1 and y > b)"),
        ("exists(y, y^2 + y < a)", True, "exists(y, y^2 + y < a)"),
        ("exists(y, a < y < b)", True, "a < b"),
        ("exists(y, y^2 + y = a and y^3 > b)", False, "exists(y, y^2 + y = a and a*y + y - a > b)"),
        ("exists(y, y^3 > a and exists(z, z^3 > y^3 + z))", True, "exists(y, z, y^3 > a and z^3 > y^3 + z)"),
        ("exists(y, y^3 > a and forall(z, z^3 > y*z + 1))", False, "exists(y, y^3 > a and forall(z, z^3 > y*z + 1))"),
        ("exists(y, y > a and forall(z, z^3 > y*z + 1))", False, "exists(y, y > a and forall(z, z^3 > y*z + 1))"),
    ],
)
def test_what_is_left_is_small(formula, lightly, expected):
    assert spelled(presolve(node(formula), Work(), lightly)) == spelled(node(expected))


@pytest.mark.parametrize(
    "formula",
    [
        "exists(y, y < 0 and y^2 < a)",
        "exists(y, y <= 0 and y^4 = a)",
        "exists(y, y != 0 and (y < 0 or b > 0) and y^2 = a)",
        "exists(y, (y > 0 and y^2 = a) or b > 0 and y^2 > a)",
        "exists(y, y^2 < a and y^3 > b)",
        "exists(y, y^2 < a and y + b > 0)",
        "exists(y, y^2 = a and y > b)",
        "exists(y, b*y^2 = a and y^3 < 1)",
        "exists(y, z, y^2 = a and z^2 = b and y^3 + z^3 > 1)",
        "exists(y, y^2 = a and forall(z, z^4 + z > y))",
        "exists(y, y^2 < a and forall(z, z^4 + z*y^2 > b))",
        "exists(y, y^3 > a and iff(exists(z, z^4 + z < y), y > b))",
        "exists(y, y^3 > a and iff(forall(z, z^4 + z > y), y > b))",
    ],
)
@pytest.mark.parametrize("lightly", [False, True])
def test_a_presolved_formula_says_the_same(formula, lightly):
    assert is_equivalent(node(formula), presolve(node(formula), Work(), lightly))


@pytest.mark.parametrize("seed", range(40))
def test_a_presolved_random_formula_says_the_same(seed):
    random = Random(seed)
    outer, inner = random.choices(["exists", "exists", "forall"], k=2)
    formula = node(f"{outer}(y, {inner}(z, {random_formula(random, 'ayz', 1 + seed % 3)}))")
    assert is_equivalent(formula, presolve(formula, Work()))


def test_copies_of_a_block_keep_their_variables_apart():
    first, second = node("exists(y, y^3 + y > a*b + 1)"), node("exists(y, y^3 + y < a*b + 1)")
    assert first.key.variables == second.key.variables
    hidden = Flag(Block([1], join(True, [second, node("b^3 > b + 1 and exists(y, 1 > 0)")])), True)
    for other in (second, hidden):
        assert is_equivalent(presolve(Flag(Block([0], join(True, [first, other])), True), Work()), True)


def test_past_its_budget_presolve_takes_the_light_steps_alone(monkeypatch):
    formula = node("exists(y, a*y = 1 and y^3 > b)")
    assert not is_quantified(presolve(formula, Work()))
    monkeypatch.setattr("symgum.algebra.decision._FOR_FULL_PRESOLVE", 1)
    monkeypatch.setattr("symgum.algebra.decision._FOR_A_PAIR", 0)
    assert spelled(presolve(formula, Work())) == spelled(formula)
