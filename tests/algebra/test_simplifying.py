from random import Random

import pytest

from symgum.algebra.simplifying import NONZERO, always, known_from, simplify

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
"""


@pytest.mark.parametrize(("formula", "known", "simpler"), rows(SIMPLER))
def test_signs_of_factors_shorten_a_formula(formula, known, simpler):
    assert spelled(simplify(node(formula), known_from(node(known)) if known else None)) == spelled(node(simpler))


@pytest.mark.parametrize("seed", range(40))
def test_a_simplified_formula_says_the_same_wherever_what_is_known_holds(seed):
    random = Random(seed)
    formula = node(random_formula(random, "ab", 1 + seed % 5))
    known = node(" and ".join(f"{p} {random.choice(['>', '>=', '<', '<=', '!='])} 0" for p in "ab"[: seed % 3] or "c"))
    simpler = simplify(formula, known_from(known))
    assert all(holds(simpler, values) == holds(formula, values) for values in grid(3) if holds(known, values))


def test_only_what_must_hold_is_known():
    assert known_from(node("a > 0 or b > 0")) == {}
    assert list(known_from(node("a > 0 and (b > 0 or c > 0) and exists(y, y > x)"))) == [str(poly("a"))]


def test_what_is_known_not_to_vanish():
    known = known_from(node("a >= 0 and b >= 0 and a != 0"))
    assert [always(poly(p), NONZERO, known) for p in ("1", "a", "a + b", "b", "0")] == [True, True, True, False, False]


def test_a_long_sum_of_positive_variables_is_positive():
    names = [f"p{n}" for n in range(20)]
    positive = " and ".join(f"{name} > 0" for name in names)
    assert simplify(node(f"{positive} and {' + '.join(names)} = 0")) is False
