"""The cases of a split are disjoint, and together they are the formula."""

from itertools import product

import pytest
from flint import fmpq

from symgum import read
from symgum.algebra import splitting
from symgum.algebra.blocks import Block
from symgum.algebra.encoding import compared, connected
from symgum.algebra.ring import Ring
from symgum.algebra.signs import Flag, Join, Sign, join
from symgum.algebra.splitting import equations_in, shortened
from symgum.algebra.steps import Branch, taken
from symgum.algebra.work import Work
from symgum.regions.branching import branches
from symgum.terms import Sym

RING = Ring(map(Sym, "xya"))
x, y, a = RING.context.gens()
POINTS = list(product(map(fmpq, range(-2, 3)), repeat=3))


def formula(text):
    return connected(read(text), lambda comparison: compared(comparison, RING))


def holds(node, point):
    if isinstance(node, Join):
        return (all if node.every else any)(holds(part, point) for part in node.parts)
    if isinstance(node, Sign):
        value = node.poly(*point)
        return bool(node.signs & (1 if value < 0 else 2 if value == 0 else 4))
    return node


def has_value(variable, value, point):
    gap, bottom = (point[variable] * value.bottom - value.top)(*point), value.bottom(*point)
    if value.radicand is None:
        return bottom != 0 and gap == 0
    side = value.side(*point)
    return bottom != 0 and gap * side >= 0 and gap**2 == side**2 * value.radicand(*point)


def members(branch):
    """A value must be defined wherever the rest of its case holds."""
    for point in POINTS:
        if holds(branch.body, point) and all(has_value(*solved, point) for solved in branch.solved[1:]):
            assert all(value.bottom(*point) != 0 for _, value in branch.solved[:1])
            if all(has_value(*solved, point) for solved in branch.solved[:1]):
                assert holds(join(True, branch.assumed), point)
                yield point


def first_step(rule, text):
    start = Branch((0, 1), formula(text))
    cases = next(filter(None, (taken(step, start) for step in rule(start))), None)
    return cases and [case for case in cases if case.body is not False]


def assert_partition(cases, body):
    assert sorted(point for case in cases for point in members(case)) == [p for p in POINTS if holds(body, p)]


@pytest.mark.parametrize(
    ("rule", "text", "count"),
    [
        ("solve_outright", "2*x == y + a and x > 0", 1),
        ("solve_outright", "a*x == y**2 and a > 0", 1),
        ("solve_outright", "a*x == y**2 and a >= 0", None),
        ("solve_outright", "x > y and x**2 == y**2 + a", None),
        ("solve_linear", "a*x == y**2 - 1 and x >= 0", 2),
        ("solve_linear", "a*(a - 1)*x == y**2*a**3 - a", 3),
        ("solve_linear", "x**2 == a", None),
        ("split_equations", "(x == 0 or y == 0 or a > 0) and x + y >= 0", 3),
        ("split_equations", "(x == 0 and y > 0 or y == 1) and (x == 1 or x == 2 or x == 0)", 2),
        ("split_equations", "x == 0 or y > 0", None),
        ("split_equations", "x == 0 or (y > 0 and a > 0)", None),
        ("split_equations", "a == 0 or a > 1", None),
        ("split_any_equation", "x == 0 or y > 0", 2),
        ("split_any_equation", "x == 0 and (x > 0 or y > 0)", None),
        ("reduce_by_equation", "x**2 + y**2 == 2 and x**3 + x*y**2 > a", 1),
        ("reduce_by_equation", "x**2 + y**2 == 2 and x > a", None),
        ("combine_equations", "x**2 == y**2 and x**3 + x == 2*a", 1),
        ("combine_equations", "x**2 + y == 1 and x**2 == a*y", 1),
        ("combine_equations", "a*x**2 + x == y and x**3 == y**2", 2),
        ("combine_equations", "a*x + y == 1 and x**2 == y**2", 2),
        ("combine_equations", "y**2 == a and y**3 == 1 and x > 0", 1),
        ("combine_equations", "y**2 == a and x**2 == y", None),
    ],
)
def test_a_rule_makes_a_partition(rule, text, count):
    cases = first_step(getattr(splitting, rule), text)
    assert (cases and len(cases)) == count
    if cases:
        assert_partition(cases, formula(text))


@pytest.mark.parametrize(
    ("text", "solved"),
    [
        ("x + y == a and x - y == a", [2]),
        ("x*y == 0 and x + y == a", [2, 2]),
        ("a*x == y and a*y == x", [2, 1, 1]),
        ("x**2 + y**2 == 2 and x*y == 1", [2, 2]),
        ("x**2 == a**2*y**3 and x <= y", [2, 1, 1, 1]),
        ("x**2 - x*a == 2*a**2", [1, 1]),
        ("x > y", [0]),
        ("x == y and x > y", []),
    ],
)
def test_splitting_goes_on_until_no_equation_is_left(text, solved):
    cases = list(branches(Branch((0, 1), formula(text)), Work()))
    assert sorted((len(case.solved) for case in cases), reverse=True) == solved
    assert all(sorted([*case.unknowns, *dict(case.solved)]) == [0, 1] for case in cases)
    assert_partition(cases, formula(text))


def test_a_vanishing_lead_lowers_the_degree():
    _, flat = first_step(splitting.combine_equations, "a*x**2 + x == y and x**3 == y**2")
    assert x - y in equations_in(flat)


def test_a_quantified_alternative_is_no_equation():
    body = join(False, [Flag(Block([1], formula("x == y")), True), formula("x > 0")])
    assert not list(splitting.split_any_equation(Branch((0,), body)))


def test_a_remainder_is_taken_only_if_it_is_smaller():
    assert shortened(x**2 + y, x**2 - a, [0, 1]) == y + a
    assert shortened(a**2, a**2 - x, [0, 1]) == a**2
    assert shortened(x**4, x**2 + x + y + a + 1, [0]) == x**4
