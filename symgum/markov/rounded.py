"""Stationary laws and absorption probabilities in floating point, for chains too large for exact ones.

A linear solve is used where its error can be bounded. A chain with deep wells defeats it, and has its states eliminated
one by one without a subtraction (Grassmann, Taksar and Heyman, 1985).
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
from scipy.sparse import csr_array, eye_array

from symgum.errors import LimitError
from symgum.markov.graph import StateClass
from symgum.proof.chain_matrix import Array, Exact
from symgum.proof.chain_structure import Structure

_RESIDUAL, _ERROR, _MOST_ELIMINATED = 1e-13, 1e-6, 3000
_TOO_SLOW = "the chain moves between its parts too rarely for floating point"


def sparse_floats(matrix: Exact) -> csr_array:
    return csr_array((matrix.values, matrix.targets, matrix.starts), shape=(matrix.size, matrix.size))


def float_laws(matrix: Exact, closed: Sequence[StateClass]) -> list[list[float]]:
    moves = sparse_floats(matrix)
    laws = np.zeros((len(closed), matrix.size))
    for law, states in zip(laws, (list(one.states) for one in closed), strict=True):
        masses = _law(moves[states][:, states]) if states[1:] else np.ones(1)
        law[states] = masses / masses.sum()
    return list(laws.tolist())


def _law(moves: csr_array) -> Array:
    size = moves.shape[0]
    block, law = (eye_array(size, format="csr") - moves).T.tocsr(), np.ones(size)
    guess = law / size
    for _ in range(200):  # fixing a state of negligible mass would overflow the rest
        guess = guess - block @ guess / 2
    others = np.arange(size) != (fixed := int(guess.argmax()))
    if (found := _solution(block[others][:, others], -block[others][:, [fixed]].toarray())) is not None:
        law[others] = found[:, 0].clip(0)
        return law
    with _eliminated(moves, 1) as (reduced, leaving):
        law = law.astype(reduced.dtype)
        for k in range(1, size):
            law[k] = law[:k] @ reduced[:k, k] / leaving[k]
    return law


def float_absorption(structure: Structure, closed: Sequence[StateClass]) -> list[list[float]]:
    chances, moves = np.zeros((structure.matrix.size, len(closed))), sparse_floats(structure.matrix)
    for c, one in enumerate(closed):
        chances[list(one.states), c] = 1
    if (transient := ~structure.closed[structure.label]).any():
        chances[transient] = _absorbed(moves[transient][:, transient], moves[transient] @ chances)
    return list(chances.tolist())


def _absorbed(stay: csr_array, leaks: Array) -> Array:
    from scipy.sparse import block_array

    size, ends = leaks.shape
    if ends == 1:
        return np.ones_like(leaks)
    if (found := _solution(eye_array(size) - stay, leaks)) is not None:
        return found.clip(0, 1)
    with _eliminated(block_array([[eye_array(ends), None], [csr_array(leaks), stay]]), ends) as (reduced, leaving):
        found = np.eye(ends + size, ends, dtype=reduced.dtype)
        for k in range(ends, ends + size):
            found[k] = reduced[k, :k] @ found[:k] / leaving[k]
    return found[ends:]


def _solution(square: Any, right: Array) -> Array | None:
    """For I minus a substochastic matrix. Its inverse is not negative, so the solution for ones bounds its norm."""
    if (both := _solved(square, np.column_stack([right, np.ones(len(right))]))) is None:
        return None
    found, times = both[:, :-1], both[:, -1]
    residual = np.abs(square @ found - right).max() / np.abs(found).max(initial=1) + np.finfo(float).eps
    return found if times.min() > 0 and (square @ times).min() > 0.5 and 2 * times.max() * residual < _ERROR else None


def _solved(square: Any, right: Array) -> Array | None:
    """Iteration suits chains that mix fast, whose factors would fill in; the others have sparse factors."""
    from scipy.sparse.linalg import gmres, splu

    if right.shape[1] <= 9 and len(right) > 2000:
        tolerances = [*[_RESIDUAL] * (right.shape[1] - 1), 0.1 / len(right) ** 0.5]
        tried = [gmres(square, b, rtol=r, restart=100, maxiter=3) for b, r in zip(right.T, tolerances, strict=True)]
        if not any(failed for _, failed in tried):
            return np.column_stack([solution for solution, _ in tried])
    try:
        return np.asarray(splu(square.tocsc()).solve(right))
    except RuntimeError:  # singular once rounded
        return None


@contextmanager
def _eliminated(moves: Any, kept: int) -> Iterator[tuple[Array, Array]]:
    """Row and column k of the chain watched on the states up to k, and its chance to leave k. Long floats have room."""
    if moves.shape[0] > _MOST_ELIMINATED:
        raise LimitError(_TOO_SLOW)
    reduced = moves.toarray().astype(np.longdouble)
    leaving = np.ones(len(reduced), reduced.dtype)
    try:
        with np.errstate(all="raise"):
            for k in reversed(range(kept, len(reduced))):
                leaving[k], rows = reduced[k, :k].sum(), np.flatnonzero(reduced[:k, k])
                reduced[rows, :k] += np.outer(reduced[rows, k], reduced[k, :k] / leaving[k])
            yield reduced, leaving
    except FloatingPointError:
        raise LimitError(_TOO_SLOW) from None
