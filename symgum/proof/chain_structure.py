"""Rules for the classes of a non-negative matrix, and for where a stochastic one settles."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, reduce
from operator import mul, or_

import numpy as np
from flint import fmpz_mat

from symgum.proof.chain_matrix import Array, Exact
from symgum.proof.chain_terms import (
    ABSORBED,
    CLASSES,
    ERGODIC_THEOREM,
    INDEX,
    LAW,
    LIMIT,
    PERRON_FROBENIUS,
    A,
    is_,
    limit_of_powers,
)
from symgum.proof.kernel import Fact, require
from symgum.terms import Eq, Matrix, all_of, expr

_MAXIMUM_PRINCIPLE = "the maximum principle for finite chains"
_SQUARED_UP_TO = 1500


@dataclass(frozen=True)
class Structure:
    """State i is in class `label[i]`, in its cyclic subclass `depth[i] % period`. Period 0 means no cycle."""

    matrix: Exact
    label: Array
    depth: Array
    closed: Array
    period: Array
    fact: Fact

    @property
    def irreducible(self) -> bool:
        return len(self.period) == 1 and bool(self.period[0] > 0)

    @property
    def primitive(self) -> bool:
        return self.irreducible and bool(self.period[0] == 1)

    @cached_property
    def closed_classes(self) -> list[list[int]]:
        """In the order of their first states."""
        found: dict[int, list[int]] = {}
        for state in np.flatnonzero(self.closed[self.label]).tolist():
            found.setdefault(self.label[state], []).append(state)
        return list(found.values())


def classes(matrix: Exact, label: Array, depth: Array, way_back: Array) -> Structure:
    """Accepts `label` as the communicating classes, numbered so that no edge leads to a higher one.

    Each class has one root, at `depth` 0. Any other state has an edge from a state one less deep, and an edge to a
    state that is lower in `way_back`, both within its class. So all of a class communicates with its root.
    """
    require(label.shape == depth.shape == way_back.shape == (matrix.size,), "each state needs one label")
    source, target, count = matrix.sources, matrix.targets, int(label.max()) + 1
    leaves, enters = label[source], label[target]
    require(bool((leaves >= enters).all()), "the classes are not in order")
    closed = np.ones(count, bool)
    if not (inner := leaves == enters).all():
        closed[leaves[~inner]] = False
        source, target, leaves = source[inner], target[inner], leaves[inner]
    reached, returns = depth == 0, depth == 0
    require(bool((np.bincount(label[reached], minlength=count) == 1).all()), "a class needs exactly one root")
    gap = depth[source] + 1 - depth[target]
    reached[target[gap == 0]] = True
    returns[source[way_back[target] < way_back[source]]] = True
    require(bool(reached.all() and returns.all()), "the states of a class do not all communicate")
    # A cycle's length is the sum of its gaps, and a gap is the difference of two cycles through the root.
    period = np.zeros(count, gap.dtype)
    np.gcd.at(period, leaves, gap)
    return Structure(matrix, label, depth, closed, period, matrix.fact(Eq(CLASSES(A), count)))


def qualities(structure: Structure) -> Fact:
    matrix = structure.matrix
    found = {"stochastic": matrix.stochastic, "allowable": matrix.allowable}
    found |= {"irreducible": structure.irreducible, "primitive": structure.primitive}
    return matrix.fact(all_of(is_(quality, holds) for quality, holds in found.items()))


def primitivity_index(structure: Structure, budget: int) -> tuple[int, Fact] | None:
    """The least k with A**k > 0, or None after `budget` operations on words. Later powers stay positive."""
    require(structure.primitive, "only a primitive matrix has an index")
    matrix = structure.matrix
    index = _by_squaring(matrix) if matrix.size <= _SQUARED_UP_TO else _by_steps(matrix, budget)
    return None if index is None else (index, matrix.fact(Eq(INDEX(A), index)))


def _by_squaring(matrix: Exact) -> int:
    squares = [np.zeros((matrix.size, matrix.size), np.float32)]  # sums of zeros and ones, so exact
    squares[0][matrix.sources, matrix.targets] = 1
    while not squares[-1].all():
        squares.append(np.sign(squares[-1] @ squares[-1]))
    last_with_zero, power = 0, np.eye(matrix.size, dtype=np.float32)
    for bit in reversed(range(len(squares) - 1)):
        if not (longer := np.sign(power @ squares[bit])).all():
            last_with_zero, power = last_with_zero + 2**bit, longer
    return last_with_zero + 1


def _by_steps(matrix: Exact, budget: int) -> int | None:
    if matrix.size**2 > budget:
        return None
    reached, everything = [1 << i for i in range(matrix.size)], (1 << matrix.size) - 1
    for steps in range(1, budget // (len(matrix.targets) * (matrix.size // 64 + 20)) + 1):
        reached = [reduce(or_, map(reached.__getitem__, columns)) for columns in matrix.columns]
        if all(row == everything for row in reached):
            return steps
    return None


class Settling:
    """Where a stochastic matrix settles. Each rule keeps the values that it has checked, as its fact speaks of them."""

    laws: list[list[Fraction]]  # a row for each closed class
    chances: list[list[Fraction]]  # a column for each

    def __init__(self, structure: Structure) -> None:
        require(structure.matrix.stochastic, "the matrix is not stochastic")
        self.structure, self.matrix, self.closed = structure, structure.matrix, structure.closed_classes

    def stationary(self, flows: Sequence[Sequence[int]]) -> Fact:
        """On each closed class, the one stationary law is proportional to the flows times the rows' denominators."""
        matrix, laws = self.matrix, [[Fraction(0)] * self.matrix.size for _ in self.closed]
        for states, flow, law in zip(self.closed, flows, laws, strict=True):
            masses = [one * matrix.rows[i][1] for i, one in zip(states, flow, strict=True)]
            balanced = fmpz_mat([list(flow)]) * matrix.block(states) == fmpz_mat([masses])
            require(balanced and (total := sum(masses)) != 0, "the law is not stationary")
            for i, mass in zip(states, masses, strict=True):
                law[i] = Fraction(mass, total)
        self.laws = laws
        return matrix.fact(Eq(LAW * A, LAW), PERRON_FROBENIUS)

    def absorption(self, chances: Sequence[Sequence[int]], scale: int) -> Fact:
        """`chances[c][i] / scale` is the chance to end in the c-th closed class from state i."""
        matrix, ending = self.matrix, {i: c for c, states in enumerate(self.closed) for i in states}
        require(scale != 0 and len(chances) == len(self.closed), "each closed class needs its chances")
        for c, chance in enumerate(chances):
            for i, ((weights, total), own) in enumerate(zip(matrix.rows, chance, strict=True)):
                if i in ending:
                    require(own == scale * (ending[i] == c), "a closed class is never left")
                else:
                    mean = sum(map(mul, weights, map(chance.__getitem__, matrix.columns[i])))
                    require(mean == own * total, "the chances are not harmonic")
        self.chances = [[Fraction(top, scale) for top in row] for row in zip(*chances, strict=True)]
        return matrix.fact(Eq(A * ABSORBED, ABSORBED), _MAXIMUM_PRINCIPLE)

    def limit(self, written_out: bool) -> Fact:
        """Of the powers or, if a closed class is periodic, of their averages: L, the chances times the laws."""
        limit = limit_of_powers(bool((self.structure.period[self.structure.closed] == 1).all()))
        rows = (tuple(expr(sum(map(mul, ends, law))) for law in zip(*self.laws, strict=True)) for ends in self.chances)
        value = Matrix(tuple(rows)) if written_out else LIMIT
        return self.matrix.fact(Eq(limit, value), ERGODIC_THEOREM, PERRON_FROBENIUS, _MAXIMUM_PRINCIPLE)
