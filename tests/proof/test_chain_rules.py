"""The rules for chains refuse wrong proposals."""

from fractions import Fraction as F

import numpy as np
import pytest

from symgum import markov_chain, nonnegative_matrix, read
from symgum.errors import RuleError
from symgum.proof import chain_powers, chain_rates, chain_structure
from symgum.proof.chain_powers import Mode
from symgum.terms import Kind, Sym

t = Sym("t", Kind.NATURAL)
LEAKY = markov_chain([["1/4", "3/4", 0, 0], ["1/2", "1/2", 0, 0], ["1/3", 0, "1/3", "1/3"], [0, 0, 0, 1]])


@pytest.mark.parametrize(
    ("label", "depth", "way_back"),
    [
        ([0, 1, 2, 3], [0, 0, 0, 0], [0, 1, 2, 3]),  # splits a class
        ([1, 1, 1, 0], [1, 2, 0, 0], [1, 2, 0, 3]),  # joins a state that cannot be returned to
        ([1, 1, 1, 0], [0, 1, 1, 0], [0, 1, 2, 3]),  # or be reached
        ([0, 0, 2, 1], [0, 0, 0, 0], [0, 1, 2, 3]),  # two roots
        ([0, 0, 2, 1], [0, 3, 0, 0], [0, 1, 2, 3]),  # a depth that no path has
    ],
)
def test_wrong_classes(label, depth, way_back):
    with pytest.raises(RuleError):
        chain_structure.classes(LEAKY.exact, *map(np.array, (label, depth, way_back)))


def test_wrong_laws():
    assert chain_structure.stationary(LEAKY.structure, [1, 3, 0, 1])
    for flows in ([1, 2, 0, 1], [0, 0, 0, 1], [1, 3, 1, 1]):
        with pytest.raises(RuleError):
            chain_structure.stationary(LEAKY.structure, flows)


def test_wrong_absorption():
    assert chain_structure.absorption(LEAKY.structure, [[2, 2, 1, 0], [0, 0, 1, 2]], 2)
    for chances in ([[3, 3, 1, 0], [0, 0, 2, 3]], [[3, 3, 3, 3], [3, 3, 3, 3]]):
        with pytest.raises(RuleError):
            chain_structure.absorption(LEAKY.structure, chances, 3)


def test_wrong_rates():
    halving = markov_chain([[1, 0], [0.5, 0.5]]).exact
    assert [bool(chain_rates.forgets_after(halving, steps, F(1, 8))) for steps in (2, 3, 4)] == [False, True, False]
    with pytest.raises(RuleError):
        chain_rates.disjoint_rows(halving, 0, 1)


def test_wrong_powers():
    matrix = read("[[1, 0], [1 - a, a]]")
    steady, fading = Mode(read("[[1, 0], [1, 0]]"), read("1")), read("[[0, 0], [-1, 1]]")
    assert chain_powers.powers(matrix, [steady, Mode(fading, read("a"))], t)
    for modes in ([steady], [steady, Mode(fading, read("1 - a"))], [steady, Mode(fading, read("0"), F(2))]):
        with pytest.raises(RuleError):
            chain_powers.powers(matrix, modes, t)


def test_wrong_products():
    factor, right, shifted, scaled = (
        read(f"[[{text}]]", {"t": t}) for text in ("t/(t + 1)", "1/(t + 1)", "1/(2*t)", "2/(t + 1)")
    )
    assert chain_powers.products(factor, t, 1, right)
    assert not chain_powers.products(factor, t, 1, shifted)
    assert not chain_powers.products(factor, t, 1, scaled)


def test_a_power_is_natural():
    with pytest.raises(RuleError, match="natural"):
        chain_powers.powers(read("[[-1]]"), [Mode(read("[[1]]"), read("-1"))], Sym("t"))


@pytest.mark.parametrize("sign", [1, -1])
def test_eigenvalues_closer_than_the_working_precision_keep_their_order(sign):
    one, other = F(1, 2), F(1, 2) + F(sign, 10**40)
    matrix = nonnegative_matrix([[one, 0], [0, other]])
    assert (matrix.perron_root.exact, matrix.second_eigenvalue.exact) == (max(one, other), min(one, other))


def test_a_rational_root_is_not_called_the_largest_beside_a_larger_irrational_one():
    matrix = nonnegative_matrix([[1, 0, 0], [0, 0, 1], [0, 1 + F(1, 10**40), 0]])
    assert matrix.perron_root.exact is None
