"""Proposes where a stochastic matrix settles: its stationary laws and absorption probabilities, exactly."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from flint import fmpz_mat

from symgum.errors import RuleError
from symgum.markov import lifting
from symgum.proof.chain_matrix import Exact
from symgum.proof.chain_structure import Settling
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


def certify_laws(settling: Settling) -> Fact:
    matrix = settling.matrix
    if settling.structure.irreducible and matrix.size >= _LIFTED_FROM and (guess := _flows_by_lifting(matrix)):
        with suppress(RuleError):
            return settling.stationary([guess])
    return settling.stationary([_flows_by_flint(matrix, states) for states in settling.closed])


def certify_absorption(settling: Settling) -> Fact:
    matrix, ends = settling.matrix, range(len(settling.closed))
    column = {i: c for c, states in enumerate(settling.closed) for i in states}
    transient = [i for i in range(matrix.size) if i not in column]
    tops, scale = [[1]] * len(transient), 1
    if len(ends) > 1 and transient:
        leaks = [[0] * len(ends) for _ in transient]
        for leak, i in zip(leaks, transient, strict=True):
            for j, weight in zip(matrix.columns[i], matrix.rows[i][0], strict=True):
                if j in column:
                    leak[column[j]] -= weight
        tops, scale = _solved(_generator(matrix, transient), leaks)
    known = dict(zip(transient, tops, strict=True))
    chances = [[known[i][c] if i in known else scale * (column[i] == c) for i in range(matrix.size)] for c in ends]
    return settling.absorption(chances, scale)
