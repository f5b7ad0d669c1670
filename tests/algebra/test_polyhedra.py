from random import Random

import pytest

from symgum import plain, region
from symgum.algebra import polyhedra
from symgum.algebra.blocks import block_of, for_some
from symgum.algebra.decision import is_satisfiable
from symgum.algebra.signs import join, negate
from symgum.algebra.steps import Branch, taken
from symgum.algebra.work import Work

from .sign_formulas import node


def test_the_first_two_moments_of_a_law_on_twelve_points():
    weights = [f"w{i}" for i in range(12)]
    sums = [" + ".join(f"{i**power}*{w}" for i, w in enumerate(weights)) for power in range(3)]
    parts = [*(f"{w} > 0" for w in weights), f"{sums[0]} = 1", f"{sums[1]} = m", f"{sums[2]} = s"]
    answer = plain(region(f"exists({', '.join(weights)}, {' and '.join(parts)})").answer)
    assert "m < s < 11*m" in answer
    assert all(f"s > {2 * i + 1}*m - {i * (i + 1)}" in answer for i in range(1, 11))


@pytest.mark.parametrize("seed", range(12))
def test_a_cover_says_what_removing_one_variable_at_a_time_does(seed, monkeypatch):
    monkeypatch.setattr(polyhedra, "_would_swell", lambda _: True)
    monkeypatch.setattr(polyhedra, "_FEWEST_BOUNDS", 1)
    random = Random(seed)
    sides = (" + ".join(f"({random.choice([-2, -1, 1, 3])})*{name}" for name in "abyz") for _ in range(6))
    bounds = (f"{side} {random.choice(['<', '<='])} {random.randint(-1, 3)}" for side in sides)
    block = block_of(node(f"exists(y, z, {' and '.join(bounds)})"))
    start = Branch(block.variables, block.body)
    (end,) = next(filter(None, (taken(step, start) for step in polyhedra.cover_by_examples(start))))
    monkeypatch.undo()
    whole = for_some(block.variables, block.body)
    assert not any(
        is_satisfiable(join(True, [p, negate(q)]), 6, Work()) for p, q in [(whole, end.body), (end.body, whole)]
    )
