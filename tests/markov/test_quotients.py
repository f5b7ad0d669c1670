"""Arithmetic on rational functions agrees with arithmetic on their terms."""

import operator
from itertools import product

import pytest

from symgum import plain, read
from symgum.markov.quotients import Field, combined, is_zero

TERMS = [read(text) for text in ("1/2", "-x", "x/(2*y + 2)", "(y + 1)/(3*x)", "x*y - 1")]
FIELD = Field(TERMS)


def grid(text):
    return FIELD.grid(read(text).rows)


@pytest.mark.parametrize("operation", [operator.add, operator.sub, operator.mul, operator.truediv])
def test_equal_values_have_one_form(operation):
    for left, right in product(TERMS, repeat=2):
        found = operation(FIELD(left), FIELD(right))
        assert found == FIELD(operation(left, right)) == FIELD(FIELD.term(found))
        assert bool(found) == (left != right or operation is not operator.sub)


def test_matrices():
    left, right = grid("[[x, 1], [0, 1/y]]"), grid("[[1, y], [x, 0]]")
    assert plain(FIELD.matrix(FIELD.product(left, right))) == "[[2*x, x*y], [x/y, 0]]"
    assert combined(left, FIELD.number(2), right) == grid("[[x + 2, 1 + 2*y], [2*x, 1/y]]")
    assert FIELD.identity(2) == grid("[[1, 0], [0, 1]]")
    assert is_zero(grid("[[0, x - x]]")) and not is_zero(grid("[[0, 0], [0, x]]"))


@pytest.mark.parametrize(
    "misfit",
    [
        lambda: FIELD.product(grid("[[1, 0]]"), grid("[[1]]")),
        lambda: FIELD.product(grid("[[1, 0]]"), [[FIELD.one], [FIELD.one] * 2]),
        lambda: combined(grid("[[1, 0]]"), FIELD.one, grid("[[1]]")),
        lambda: combined(grid("[[1], [0]]"), FIELD.one, grid("[[1]]")),
    ],
)
def test_sizes_must_fit(misfit):
    with pytest.raises(ValueError, match="zip"):
        misfit()
