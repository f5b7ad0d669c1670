from random import Random

import pytest

from symgum.algebra.signs import RELATIONS
from symgum.algebra.simplifying import NONZERO, NOTHING, always, excludes, known_from, simplify

from .sign_formulas import grid, holds, node, poly, random_formula, rows, spelled

# formula; what is known; the simpler formula
SIMPLER = """
a*b = 0; ; a = 0 or b = 0
a*b != 0; ; a != 0 and b != 0
a*b > 0; ; a*b > 0
a^2*b > 0; ; a != 0 and b > 0
a^2*b^3 <= 0; ; a = 0 or b <= 0
a^2 < 0; ; 1 < 0
a^2 + 1 > 0; ; 1 > 0
a^2 + b^2 >= 0; ; 1 > 0
a^2 + b^2 > 0; ; a^2 + b^2 != 0
a^2 - b^4 - 1 > 0; ; a^2 - b^4 - 1 > 0
a^3 + b^2 + 1 > 0; ; a^3 + b^2 + 1 > 0
a*b > 0; a > 0; b > 0
a*b > 0; a < 0; b < 0
a*b >= 0; a <= 0; a = 0 or b <= 0
a*b > 0; a != 0; a*b > 0
a^2*b > 0; a < 0; b > 0
a*b >= 0; a = 0; 1 > 0
a*b > 0; a = 0; 1 < 0
a*b*c^2 > 0; a*b >= 0 and c > 0; a*b > 0
a*b*c^2 > 0; a*b > 0; c != 0
a*b*c^2 > 0; a*b <= 0; 1 < 0
a + b > 0; a > 0 and b >= 0; 1 > 0
a + b > 0; a >= 0 and b > 0; 1 > 0
a + b > 0; a >= 0 and b >= 0; a + b != 0
a - b < 0; a < 0 and b >= 0; 1 > 0
a*b + 1 > 0; a < 0 and b <= 0; 1 > 0
a*b + c > 0; a > 0 and b >= 0 and c >= 0; a*b + c != 0
a^2 + b > 0; a != 0 and b >= 0; 1 > 0
a^2 + b < 0; a < 0 and b < 0; a^2 + b < 0
a - b = 0; a > b; 1 < 0
a^2 + b^2 = 0; a^2 + b^2 != 0; 1 < 0
a^2*b > 0 and c > 0; a^2*b < 0 and x > 0; 1 < 0
a >= 0 and a <= 0; ; a = 0
a > 0 and a < 0; ; 1 < 0
a > 0 and b > 0; a <= 0; 1 < 0
a >= 0 and b > 0; a <= 0; a = 0 and b > 0
a > 0 or a <= 0; ; 1 > 0
a > 0 or a = 0; ; a >= 0
a != 0 or b > 0; a >= 0; a > 0 or b > 0
a > 0 or b > 0; a >= 0; a > 0 or b > 0
a^2*b > 0 and b*c > 0; ; a != 0 and b > 0 and c > 0
a > 0 and a*b > 0 and b*c < 0; ; a > 0 and b > 0 and c < 0
a^2 + b^2 > 0 and c > 0; ; a^2 + b^2 > 0 and c > 0
a^2 + b^2 <= 0 and (a^2 + b^2)*c >= 0; ; a^2 + b^2 = 0
a > 0 and (a < 0 or b > 0) and (b < 0 or c > 0); ; a > 0 and b > 0 and c > 0
a > 0 and (a < 0 or b > 0 and (c > 0 or x > 0)) and b*x > 0; ; a > 0 and b > 0 and x > 0
a > 0 or a*b >= 0 and c > 0 or a = 0; ; a >= 0 or b <= 0 and c > 0
a >= 1 and a >= 2 and 2*a > 1; ; a >= 2
a <= 1 and a < -3 and a != 0; ; a < -3
a >= 2 and a <= 1; ; 1 < 0
a >= 1 and a <= 2 and a != 3; ; a >= 1 and a <= 2
a = 1 and a >= 0; ; a = 1
a = 1 and 2*a = 1; ; 1 < 0
a > 1 or a > 2; ; a > 1
a < 2 or a > 1; ; 1 > 0
a != 1 and a > 0; ; a != 1 and a > 0
3*a > 2; 2*a >= 1; 3*a > 2
2*a > 1; 3*a >= 2; 1 > 0
a > 1 and b > 0; a >= 1; a > 1 and b > 0
a + 3 > 2*b; a >= 1 and b <= 2; a + 3 != 2*b
a + 3 > 2*b; a >= 1 and b < 2; 1 > 0
a + 3 > 2*b; a > 1 and b <= 2; 1 > 0
a + 4 > 2*b; a >= 1 and b <= 2; 1 > 0
a + 2 > 2*b; a > 1 and b < 2; a + 2 > 2*b
a + 3 > 2*b; a > 1 and b > 2; a + 3 > 2*b
a + b >= 3; a <= 1 and b <= 2; a + b = 3
a + b >= 3; a <= 1 and b <= 1; 1 < 0
(a - 1)*b > 0; a <= 0; b < 0
a*b + 1 > 0; a >= 1 and b >= 2; 1 > 0
a*b + 1 > 0; a >= -1 and b >= 2; a*b + 1 > 0
"""


@pytest.mark.parametrize(("formula", "known", "simpler"), rows(SIMPLER))
def test_signs_of_factors_shorten_a_formula(formula, known, simpler):
    assert spelled(simplify(node(formula), known_from(node(known or "1 > 0")))) == spelled(node(simpler))


@pytest.mark.parametrize("seed", range(40))
def test_a_simplified_formula_says_the_same_wherever_what_is_known_holds(seed):
    random = Random(seed)
    formula = node(random_formula(random, "ab", 1 + seed % 5))
    known = node(" and ".join(f"{p} {random.choice(['>', '>=', '<', '<=', '!='])} 0" for p in "ab"[: seed % 3] or "c"))
    simpler = simplify(formula, known_from(known))
    assert all(holds(simpler, values) == holds(formula, values) for values in grid(3) if holds(known, values))


def test_only_what_must_hold_is_known():
    assert known_from(node("a > 0 or b > 0")) == NOTHING
    assert list(known_from(node("a > 0 and (b > 0 or c > 0) and exists(y, y > x)")).signs) == [str(poly("a"))]


def test_what_is_known_not_to_vanish():
    known = known_from(node("a >= 0 and b >= 0 and a != 0"))
    assert [always(poly(p), NONZERO, known) for p in ("1", "a", "a + b", "b", "0")] == [True, True, True, False, False]


def test_a_long_sum_of_positive_variables_is_positive():
    names = [f"p{n}" for n in range(20)]
    positive = " and ".join(f"{name} > 0" for name in names)
    assert simplify(node(f"{positive} and {' + '.join(names)} = 0")) is False


def test_a_long_sum_of_positive_products_is_positive():
    assert simplify(node(f"a > 0 and {' + '.join(f'a^{n}*b^2' for n in range(20))} + 1 = 0")) is False


@pytest.mark.parametrize("seed", range(60))
def test_bounds_that_vouch_for_each_other_are_not_all_lost(seed):
    random = Random(seed)

    def comparisons(count):
        sides = random.choices(["a", "2*a", "b", "a + b", "a - 2*b", "a*b"], k=count)
        return [f"{side} {random.choice(list(RELATIONS.values()))} {random.randint(-1, 1)}" for side in sides]

    known, formula = node(comparisons(1)[0]), node(" and ".join([*comparisons(3), f"({' or '.join(comparisons(3))})"]))
    simpler = simplify(formula, known_from(known))
    assert all(holds(simpler, values) == holds(formula, values) for values in grid(2) if holds(known, values))


@pytest.mark.parametrize(
    ("formula", "excluded"), [("b > 0 and a < 0", True), ("b > 0 or a < 0", False), ("b > 0 and a > 0", False)]
)
def test_a_required_part_that_is_false_excludes_a_formula(formula, excluded):
    assert excludes(known_from(node("a > 1")), node(formula)) is excluded
