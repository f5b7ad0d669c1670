from random import Random

import pytest

from symgum.algebra.blocks import (
    block_of,
    is_quantified,
    known_from,
    map_signs,
    pieces,
    signs_in,
    simplify,
    variables_in,
)
from symgum.algebra.signs import Flag, negate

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


def test_pieces_are_primitive_and_lead_with_a_positive_term():
    found = {piece.text: piece.power for piece in pieces(poly("(1/2 - a/3)^3*b"))}
    assert found == {str(poly("2*a - 3")): 3, str(poly("b")): 1}


def test_factorizations_are_remembered_up_to_a_limit(monkeypatch):
    first = pieces(poly("a^2 - b^2"))
    pieces(poly("a^2 - 77*c"))
    assert pieces(poly("a^2 - b^2")) is first
    monkeypatch.setattr("symgum.algebra.blocks._CACHED_FACTORIZATIONS", 0)
    pieces(poly("a^2 - 78*c"))
    assert pieces(poly("a^2 - b^2")) is not first


def test_pieces_stay_in_their_own_ring():
    for text in ("a > 0", "a > 0 and exists(y, y > 0)"):
        first = next(signs_in(node(text))).poly
        assert pieces(first)[0].poly.context() is first.context()


def test_a_block_hides_its_variables_but_not_its_comparisons():
    formula = node("a > 0 and forall(y, y > c)")
    assert variables_in(formula) == {0, 2} and is_quantified(formula) and not is_quantified(node("a > 0"))
    assert len(list(signs_in(formula))) == 2
    assert spelled(map_signs(formula, negate)) == spelled(node("a <= 0 and forall(y, y <= c)"))
    with pytest.raises(TypeError):
        block_of(Flag("rain", True))
