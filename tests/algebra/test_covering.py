"""The search for samples, and for a short chain of the cells around them."""

from itertools import pairwise

import pytest
from flint import fmpq, fmpz_poly

from symgum.algebra.covering import Covering, between
from symgum.algebra.reals import Real, rational, real_roots

from .test_cells import cells_over

x = fmpz_poly([0, 1])


def covered(samples):
    search = Covering()
    for cell in cells_over(samples):
        search.add(cell)
    return search


@pytest.mark.parametrize(
    ("cells", "chain"),
    [
        ([("0", "")], [0]),
        ([("0", "b - a"), ("1", "b - 2*a + 1"), ("2", "b + a - 2")], [0, 1, 2]),
        ([("0", "b - 1"), ("-1", "b - 4*a"), ("3", "b - 2, b - 5"), ("9", "b - 3")], [1, 3]),
        ([("0", "b - 2"), ("3", "b - 2"), ("2", "b - a, b - 3"), ("2", "b - 2")], [0, 2, 1]),
    ],
)
def test_a_chain_has_few_cells(cells, chain):
    assert covered(cells).uncovered() is None and covered(cells).chain() == chain


@pytest.mark.parametrize(
    ("cells", "missing"),
    [
        ([("2", "b - 1")], 0),
        ([("0", "b - 1")], 2),
        ([("0", "b^2 - 2"), ("5", "b - 3")], -2),
        ([("0", "b^2 - 2"), ("-5", "b + 3"), ("-2", "b^2 - 2")], 2),
        ([("0", "b - 1"), ("2", "b - 1")], 1),
        ([("0", "b - 1"), ("1", "b - 1"), ("3", "b - 2"), ("2", "b - 2")], 1.5),
        ([("0", "b - 1"), ("3", "b - 2"), ("2", "b - 2"), ("3/2", "b - 1, b - 2")], 1),
        ([("0", "b - 1"), ("3", "b - 2"), ("1", "b - 1"), ("3/2", "b - 1, b - 2")], 2),
        ([("-2", "b^2 - 2"), ("0", "b^2 - 2"), ("2", "b^2 - 2, b - 3"), ("4", "b - 3")], 3),
    ],
)
def test_the_next_sample_is_one_that_the_cells_leave_out(cells, missing):
    assert float(covered(cells).uncovered().value) == missing


def test_between_is_the_simplest_rational():
    _, root = real_roots(x**2 - 2)
    assert between(root, rational(fmpq(3, 2))).low == fmpq(10, 7)
    assert [between(*ends).low for ends in [(None, None), (root, None), (None, rational(fmpq(0)))]] == [0, 2, -1]
    ends = [rational(fmpq(n, 2)) for n in (-8, -2, -1, 0, 1, 2, 6)]
    assert [str(between(*pair).low) for pair in pairwise(ends)] == ["-2", "-2/3", "-1/3", "1/3", "2/3", "2"]
    assert between(ends[2], ends[4]).low == between(ends[2], None).low == between(None, ends[4]).low == 0


def test_between_looks_past_the_slack_of_an_interval():
    assert between(Real((-7, 0, 1), 1, fmpq(0), fmpq(8)), None).low == 3
    assert between(None, Real((-7, 0, 1), 0, fmpq(-8), fmpq(0))).low == -3
