"""Where a stochastic matrix settles: its stationary laws and absorption probabilities, exactly."""

from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction
from typing import Any

import numpy as np
from flint import fmpz_mat

from symgum.errors import RuleError
from symgum.markov import lifting
from symgum.markov.graph import StateClass
from symgum.proof import chain_structure
from symgum.proof.chain_matrix import Exact
from symgum.proof.chain_structure import Structure
from symgum.proof.kernel import Fact

_LIFTED_FROM = 60


def _generator(matrix: Exact, states: Sequence[int]) -> fmpz_mat:
    """A - I on these states, with each row's denominator cleared, which keeps FLINT's numbers small."""
    block = matrix.block(states)
    for k, i in enumerate(states):
        block[k, k] -= matrix.rows[i][1]
    return block


def _solved(square: fmpz_mat, right: list[list[int]]) -> tuple[list[list[int]], int]:
    solution: Any = square.solve(fmpz_mat(right))
    tops, bottom = solution.numer_denom()
    return [list(map(int, row)) for row in tops.tolist()], int(bottom)


def _flows_by_flint(matrix: Exact, states: Sequence[int]) -> list[int]:
    square = _generator(matrix, states).transpose()
    square[0, 0] += 1  # the first balance follows from the others, so it can also fix the first flow
    return [top for (top,) in _solved(square, [[int(k == 0)] for k in range(len(states))])[0]]


def _flows_by_lifting(matrix: Exact) -> list[int] | None:
    """Of an irreducible chain whose numbers fit in a machine word."""
    if max(scales := [scale for _, scale in matrix.rows]) >= 2**52:
        return None
    square = np.array(list(map(matrix.weights, range(matrix.size))), np.int64).T.copy() - np.diag(scales)
    square[-1, -1] += scales[-1]
    return lifting.last_column_of_inverse(square)


def _certified_flows(structure: Structure, closed: Sequence[StateClass]) -> tuple[list[int], Fact]:
    matrix = structure.matrix
    if structure.irreducible and matrix.size >= _LIFTED_FROM and (guess := _flows_by_lifting(matrix)):
        with suppress(RuleError):
            return guess, chain_structure.stationary(structure, guess)
    flows = [0] * matrix.size
    for one in closed:
        for state, flow in zip(one.states, _flows_by_flint(matrix, one.states), strict=True):
            flows[state] = flow
    return flows, chain_structure.stationary(structure, flows)


def exact_laws(structure: Structure, closed: Sequence[StateClass]) -> tuple[list[list[Fraction]], Fact]:
    """Each law on the states of its own class."""
    matrix, (flows, fact) = structure.matrix, _certified_flows(structure, closed)
    masses = [[flows[i] * matrix.rows[i][1] for i in one.states] for one in closed]
    return [[Fraction(mass, total) for mass in law] for law in masses for total in [sum(law)]], fact


def exact_absorption(structure: Structure, closed: Sequence[StateClass]) -> tuple[list[list[Fraction]], Fact]:
    """A row for each state, with a column for each closed class."""
    matrix, labels = structure.matrix, structure.label.tolist()
    column = {labels[one.states[0]]: c for c, one in enumerate(closed)}
    transient = [i for i, label in enumerate(labels) if label not in column]
    tops, scale = [[1]] * len(transient), 1
    if len(closed) > 1 and transient:
        leaks = [[0] * len(closed) for _ in transient]
        for leak, i in zip(leaks, transient, strict=True):
            for j, weight in zip(matrix.columns[i], matrix.rows[i][0], strict=True):
                if labels[j] in column:
                    leak[column[labels[j]]] -= weight
        tops, scale = _solved(_generator(matrix, transient), leaks)
    known = dict(zip(transient, tops, strict=True))
    rows = [known.get(i) or [scale * (label == end) for end in column] for i, label in enumerate(labels)]
    fact = chain_structure.absorption(structure, [[row[column[end]] for row in rows] for end in sorted(column)], scale)
    return [[Fraction(top, scale) for top in row] for row in rows], fact
