"""The projection, polynomial by polynomial. A reason ends in `!` if its order is needed, and in `!!` for its roots."""

import pytest

from symgum.algebra.cells import ORDER, ROOTS, SIGN, Cell, End, Memory, add, covering_reasons, merge
from symgum.errors import RuleError

from .sign_formulas import factor, point, rows


def reasons_from(space, text):
    return {factor(space, part.rstrip("!")): (SIGN, ORDER, ROOTS)[part.count("!")] for part in text.split(",") if part}


def end_from(base, text):
    if not text:
        return None
    equation, index = text.split("@")
    return End(point(text, base).values[-1], factor(base.space, equation), int(index))


def cell_at(where, text):
    there = point(where)
    return Cell(there.prefixes[-2], there.values[-1], reasons_from(there.space, text))


# point; reasons; lower end; upper end; what the reasons project to
SECTORS = """
1, 0; a; ; ; a
1, 0; b^2 + a; ; ; a!
1, 0; b^2 - a; b^2 - a @ 0; b^2 - a @ 1; a!
1, 2; b^2 - a, a + 5!!; b^2 - a @ 1; ; a!, a + 5!!
1, 0; a*b - 1; ; a*b - 1 @ 0; a
0, 0; a*b - 1; ; ; a
0, 0; a*b^3 + (a - 1)*b + 1; ; a*b^3 + (a - 1)*b + 1 @ 0; a!, a - 1, 4*(a - 1)^3 + 27*a!
0, 0; a*(a + 5)*b^2 + a*b + (a + 1)*(a + 2); ; ; a, a + 1, a + 2
1, 0; b - a, b + a + 2; b + a + 2 @ 0; b - a @ 0; a + 1!
1, 0; b - a, b - 2*a - 1, b - 5; ; b - a @ 0; a + 1!, a - 5!
1, 9; b - a, b - 2*a - 1, b - 5; b - 5 @ 0; ; a - 2!, a - 5!
1, 2; b - a, b + a, b - 3, b - 5*a; b - a @ 0; b - 3 @ 0; a!, a - 3!, 5*a - 3!
1, 0; b - a, b + 1, b - 5*a; b + 1 @ 0; b - a @ 0; a + 1!, a!
1, 0; b - a, b + 1, b^2 + a + 3; b + 1 @ 0; b - a @ 0; a + 1!, a + 3!
1, 0; b - a, b + 1, b^2 - a - 3; b + 1 @ 0; b - a @ 0; a + 1!, a + 3!, a + 2!, a^2 - a - 3!
1, 0; b^2 - a, b - 1; b^2 - a @ 0; b - 1 @ 0; a!, a - 1!
0, 0, 5; a*c - b; ; ; a, b
0, 0, 5; a*c - b!; c @ 0; ; a!, b
0, 0, 5; a^2*c - a*c + b^2!, c; c @ 0; ; a, b!, 2*a - 1!, a - 1!, a!
"""
SECTIONS = """
1, 1; b - a, a*b^2 - 7; b - a @ 0; a^3 - 7!
1, 1; b - a, a*b^2 - 7!; b - a @ 0; a^3 - 7!
1, 1; b - a, a*b^2 - 7!!; b - a @ 0; a^3 - 7!, a!
1, 1; b - a, b^2 + a - 2; b - a @ 0; a - 1!, a + 2!
1, 1; b - a, b^2 + a - 2!; b - a @ 0; a - 1!, a + 2!, a - 2!
1, 1; b^2 - a, b - 5, a - 7; b^2 - a @ 1; a!, a - 25!, a - 7
1, 1; a*b - 1, b^3 - 5; a*b - 1 @ 0; a, 5*a^3 - 1!
0, 0, 0; a*c - b!; c @ 0; a!, b!
0, 0, 1; a*c - b, c - 1; c - 1 @ 0; a - b!
"""


@pytest.mark.parametrize(("where", "reasons", "low", "high", "projected"), rows(SECTORS))
def test_a_sector_keeps_every_root_outside_its_ends(where, reasons, low, high, projected):
    cell = cell_at(where, reasons)
    assert (cell.low, cell.high, cell.is_section) == (end_from(cell.base, low), end_from(cell.base, high), False)
    assert cell.projection() == reasons_from(cell.base.space, projected)


@pytest.mark.parametrize(("where", "reasons", "root", "projected"), rows(SECTIONS))
def test_a_section_needs_only_resultants_with_its_own_polynomial(where, reasons, root, projected):
    cell = cell_at(where, reasons)
    assert cell.is_section and cell.low == end_from(cell.base, root)
    assert cell.projection() == reasons_from(cell.base.space, projected)


def test_derivatives_are_taken_until_one_does_not_vanish_on_the_line():
    cell = cell_at("0, 0, 5", "(a^2 + b^2)*(c - 1) + a*b!, 2*a*c - 2*a + b")
    assert cell.low == end_from(cell.base, "c - 1 @ 0") and cell.high is None
    assert cell.reasons[factor(cell.base.space, "2*a*c - 2*a + b")] == ORDER


def test_a_sample_that_was_left_between_cells_stays_a_section():
    base = point("1")
    end = end_from(base, "b^2 - a @ 1")
    for reasons, root in [("", "b^2 - a @ 1"), ("b - 2, b^3 - a", "b^2 - a @ 1"), ("b - a", "b - a @ 0")]:
        cell = Cell(base, end.value, reasons_from(base.space, reasons), end.factor)
        assert cell.is_section and cell.low == end_from(base, root)


@pytest.mark.parametrize("wrong", ["b - 2", "a - 1", "c - 1"])
def test_a_sample_is_a_section_only_of_a_polynomial_that_has_it_as_a_root(wrong):
    base = point("1")
    with pytest.raises(RuleError):
        Cell(base, point("1", base).values[-1], {}, factor(base.space, wrong))


def test_nothing_is_projected_from_the_first_axis():
    cells = [Cell(origin := point(""), point("0").values[0], reasons_from(origin.space, "a^2 + 1, a^4 + 1"))]
    origin.space.work.limit = origin.space.work.spent
    assert covering_reasons(cells) == {}


def test_the_stronger_need_wins():
    reasons = {"f": SIGN, "g": ROOTS}
    merge(reasons, {"f": ORDER, "g": ORDER, "h": SIGN})
    assert reasons == {"f": ORDER, "g": ROOTS, "h": SIGN}
    add(reasons, "gh", ORDER)
    assert reasons == {"f": ORDER, "g": ROOTS, "h": ORDER}


def cells_over(samples):
    """Over a = 1, the cells of these reasons around these values of b."""
    base = point("1")
    return [Cell(base, point(value, base).values[-1], reasons_from(base.space, reasons)) for value, reasons in samples]


@pytest.mark.parametrize(
    ("cells", "projected"),
    [
        ([("0", "")], ""),
        ([("0", "b - 3*a"), ("5", "b - 2")], "3*a - 2!"),
        ([("0", "b - a"), ("1", "b - 2*a + 1"), ("2", "b + a - 2")], "a - 1!"),
        ([("0", "b - 1"), ("1", "b - 1"), ("2", "b - 1, b - 9*a"), ("9", "b - 7")], "9*a - 1!, 9*a - 7!"),
        ([("0", "b - 2"), ("2", "b - a, b - 3"), ("3", "b - 2")], "a - 2!, a - 3!"),
        ([("0", "b - 1, a + 1"), ("0", "a + 2"), ("3", "b - 2, a + 3")], "a + 1, a + 2, a + 3"),
    ],
)
def test_the_cells_of_a_chain_keep_overlapping(cells, projected):
    chain = cells_over(cells)
    assert covering_reasons(chain) == reasons_from(chain[0].base.space, projected)


@pytest.mark.parametrize(
    "cells",
    [
        [("2", "b - 1")],
        [("0", "b - 1")],
        [("0", "b - 1"), ("2", "b - 1")],
        [("0", "b - 1"), ("1", "b - 1"), ("3", "b - 2")],
        [("0", "b - 1"), ("2", "b - 2"), ("3", "b - 2")],
        [("0", "b - 1"), ("3/2", "b - 1, b - 2"), ("2", "b - 2"), ("3", "b - 2")],
        [("0", "b - 1"), ("1", "b - 1"), ("3/2", "b - 1, b - 2"), ("3", "b - 2")],
        [("2", "b - 1"), ("1", "b - 1"), ("0", "b - 1")],
    ],
)
def test_a_chain_that_leaves_something_out_is_refused(cells):
    with pytest.raises(RuleError):
        covering_reasons(cells_over(cells))


@pytest.mark.parametrize(
    ("first", "reasons", "same", "different"),
    [
        ("0, 0", "a^2 + b^2 - 2", ["1, 0", "1/2, -1"], ["1, 1", "1, -1", "0, 2", "0, -2", "2, 0", "-2, 0"]),
        ("1, 1", "a^2 + b^2 - 2", ["-1, 1"], ["1, -1", "1, 0", "1, 2", "5, 1"]),
        ("0, 2", "a^2 + b^2 - 2", ["1, 7"], ["1, 1", "0, -2", "3, 3"]),
        ("0, 1", "a, b", ["0, 2"], ["1, 1", "-1, 1", "0, 0"]),
        ("1, 1, 0", "b*c - a", ["5, 2, 2", "-1, 1, -2"], ["1, -1, 0", "1, 0, 0", "1, 1, 1"]),
        ("1, 2, 0", "b - a, c - 1, a", ["2, 3, -4"], ["-1, 2, 0", "3, 2, 0", "1, 2, 2"]),
    ],
)
def test_a_finding_is_recalled_in_its_cell_alone(first, reasons, same, different):
    origin = point("")
    for other in same + different:
        memory = Memory(lambda there: (there, reasons_from(origin.space, reasons)))
        assert memory.at(point(first, origin))[0] is point(first, origin)
        assert memory.at(point(other, origin))[0] is point(first if other in same else other, origin)
