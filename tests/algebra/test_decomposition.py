"""Decompositions without presolve, in every order of the variables."""

from itertools import permutations
from random import Random

import pytest

from symgum.algebra.blocks import map_signs, variables_in
from symgum.algebra.claims import Placed
from symgum.algebra.decomposition import Decomposition
from symgum.algebra.reals import rational
from symgum.algebra.signs import sign
from symgum.algebra.work import Work
from symgum.syntax.plain_reader import read_formula

from .sign_formulas import VALUES, grid, holds, problem, random_formula, rows
from .test_claims import EQUIVALENTS, NEAR_MISSES


def built(node, order, **options):
    return Decomposition(Placed(node, order, 7, Work(), **options))


def looked_up(cells, values):
    there = cells.placed.origin
    for variable in cells.placed.order:
        there = there.at(values[variable])
    return cells.holds(there)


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
