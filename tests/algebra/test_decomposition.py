"""Decompositions without presolve, in every order of the variables."""

from itertools import permutations
from random import Random

import pytest

from symgum.algebra.blocks import map_signs, variables_in
from symgum.algebra.decomposition import Decomposition
from symgum.algebra.reals import rational
from symgum.algebra.signs import sign
from symgum.algebra.work import Work
from symgum.syntax.plain_reader import read_formula

from .sign_formulas import VALUES, grid, holds, point, problem, random_formula, rows


def built(node, order, **options):
    cells = Decomposition(node, order, 7, Work(), **options)
    cells.build()
    return cells


def looked_up(cells, values):
    there = cells.origin
    for variable in cells.order:
        there = there.at(values[variable])
    return cells.holds(there)


EQUIVALENTS = """
exists(y, a*y = 1); a != 0
exists(y, a*y = b); a != 0 or b = 0
exists(y, y^2 = a and y > b); a >= 0 and (b < 0 or b^2 < a)
exists(y, a*y^2 + b*y + 1 = 0); b^2 >= 4*a and (a != 0 or b != 0)
forall(y, a*y^2 + b*y + c > 0); a > 0 and b^2 < 4*a*c or a = 0 and b = 0 and c > 0
exists(y, a < y < b); a < b
forall(y, y < a or y > b); b < a
exists(y, (y - a)^2 + b^2 <= 0); b = 0
exists(y, (y - a)*(y - b) = 0 and y > 0); a > 0 or b > 0
exists(y, y = a or y^2 < b) and a > 0; a > 0
exists(y, y^2 = a or y^2 < b); a >= 0 or b > 0
forall(y, y^2 != a and y^2 > b); a < 0 and b < 0
exists(y, a = 0 and y^2 < b); a = 0 and b > 0
forall(y, y = a and b > 0) or b > 1; b > 1
exists(y, y != a and y^2 <= b); b > 0 or b = 0 and a != 0
forall(y, y != a or y > b); a > b
forall(y, y != a and y^2 > b) or a > b; a > b
exists(y, z, y^2 + z^2 = a and y*z = b); a >= 2*b and a >= -2*b
exists(y, z, y^2 < a or z^2 < b); a > 0 or b > 0
exists(y, z, y^2 < a); a > 0
forall(y, z, y^2 + z^2 > a or y > b); a < 0 or b < 0 and b^2 > a
forall(y, exists(z, a*z^2 + b*z = y)); a = 0 and b != 0
exists(y, forall(z, y*z < a)); a > 0
exists(y, y > b and exists(z, z^2 = a - 1)); a >= 1
exists(y, z, a = y*z and b = y and c = z^2); a^2 = b^2*c and c >= 0
exists(y, y^2 + a*c - b < 0); a*c < b
exists(y, y^2 = a*c + b and y^2 = c^2*a^2 - b^2); a*c + b = 0 or a*c - b = 1 and a*c + b > 0
a^2 + b^2 < 1 or a > b; a > b or a^2 + b^2 < 1
"""


@pytest.mark.parametrize(("formula", "answer"), rows(EQUIVALENTS))
def test_the_cells_make_up_the_set(formula, answer):
    given = problem(formula)
    expected, size = given.polynomial(read_formula(answer)), max(variables_in(given.node)) + 1
    for order in permutations(range(size)):
        cells = built(given.node, order, arrange=lambda _, bound, o=order: list(bound)[:: 1 if o[0] else -1])
        assert cells.compare(expected)[0]
        for values in grid(size):
            assert looked_up(cells, list(map(rational, values))) == holds(expected, values), values


@pytest.mark.parametrize("seed", range(40))
def test_a_cell_has_the_truth_that_each_of_its_points_has_alone(seed):
    """With numbers for the free variables no projection is needed, and in another order a different one is."""
    random = Random(seed)
    free = "abc"[: 2 + seed % 2]
    node = problem(
        f"{random.choice(['exists', 'forall'])}(y, {random_formula(random, free + 'yy', 2 + seed % 3)})"
    ).node
    cells, other = built(node, range(len(free))), built(node, range(len(free))[::-1])
    for _ in range(12):
        values = dict(enumerate(random.choices(VALUES, k=len(free))))
        closed = map_signs(node, lambda leaf, values=values: sign(leaf.poly.subs(values), leaf.signs))
        assert looked_up(cells, list(map(rational, values.values()))) == built(closed, ()).tree
    for there in cells.compare(True, 30)[1]:
        values = [*there.values, *[rational(VALUES[0])] * 3]
        assert looked_up(cells, values) == looked_up(other, values)


NEAR_MISSES = """
a^2 + b^2 <= 2; a^2 + b^2 < 2
a^2 + b^2 <= 2; a^2 + b^2 <= 2 and (a^3 != 2 or b != 0)
a^2 + b^2 <= 2; a^2 + b^2 <= 2 or a^2 = 3 and b^3 = a + 1
a^2 + b^2 <= 2; a^2 + b^2 <= 2 + 1/10^30
b > a^2 - 50; b > a^2 - 50 or b > 7
b < 50 - a^2; b < 50 - a^2 or b < -7
b^3 - 3*b > a + 9; b^3 - 3*b > a + 9 and b > 0
a*b > 1; a*b > 1 and a > 0
a*c = b; a*c = b and (a != 0 or c != 5)
a > 0; a > 0 and b != 7
a > 0; 1 > 0
1 > 0; a != b
"""


@pytest.mark.parametrize(("formula", "wrong"), rows(NEAR_MISSES))
@pytest.mark.parametrize("enough", [1, 1000])
def test_a_nearly_right_answer_is_told_apart(formula, wrong, enough):
    one, other = problem(formula).node, problem(wrong).node
    assert not built(one, range(3)).compare(other, enough)[0]
    assert not built(other, range(3)).compare(one, enough)[0]


def test_a_comparison_stops_after_enough_differences():
    cells = built(problem("a^3 > a").node, [0])
    for enough in (1, 2, 3):
        samples = cells.compare(True, enough)[1]
        assert sum(not cells.holds(there) for there in samples) == enough and not cells.holds(samples[-1])


def test_neighbours_that_agree_are_one_stretch():
    assert built(problem("a*b <= 0 or a*b > 0").node, range(2)).tree is True
    tree = built(problem("a^3 <= a or a^2 < 1").node, [0]).tree
    assert [(stretch.closed, stretch.inside) for stretch in tree] == [(True, True), (False, False)]


def test_there_is_no_lookup_before_the_cells_are_built():
    cells = Decomposition(True, (), 1, Work())
    with pytest.raises(ValueError, match="not built"):
        cells.holds(point("", cells.origin))


def test_a_suggested_order_cannot_drop_a_variable():
    with pytest.raises(ValueError):
        built(problem("exists(y, z, y*z > a)").node, [0], arrange=lambda _, bound: list(bound)[1:])
