"""The two leading eigenvalues in floating point, given only where rounding does not move them."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from symgum.markov.rounded import sparse_floats
from symgum.proof.chain_matrix import Array, Exact
from symgum.proof.chain_rates import Eigenvalue

_DENSE, _AGREEMENT, _NEWTON_STEPS = 1000, 2e-7, 40


def float_eigenvalues(matrix: Exact) -> list[Eigenvalue] | None:
    """The Perron root and the next by modulus. A matrix and its transpose round differently, so they must agree."""
    for similar in _forms(matrix):
        found, again = _leading(similar), _leading(similar.T[::-1, ::-1])
        if found and again and np.allclose(np.abs(found), np.abs(again), rtol=0, atol=_AGREEMENT * abs(found[0])):
            return [Eigenvalue(value) for value in found]
    return None


def _forms(matrix: Exact) -> Iterator[Any]:
    if matrix.size > _DENSE:
        yield sparse_floats(matrix)
    else:
        yield matrix.floats
        yield _balanced(matrix.floats)


def _leading(square: Any) -> list[complex] | None:
    if isinstance(square, np.ndarray):
        values = np.linalg.eigvals(square)
    else:
        from scipy.sparse.linalg import ArpackError, eigs

        start = np.random.default_rng(0).random(square.shape[0])
        try:
            values = eigs(square, 6, v0=start, ncv=100, maxiter=30, tol=1e-8, return_eigenvectors=False)
        except ArpackError:
            return None
    rest = np.delete(values, first := values.real.argmax())
    second = [complex(round(z.real, 12), abs(round(z.imag, 12))) for z in rest[np.argsort(-np.abs(rest))[:1]]]
    return [complex(round(abs(values[first]), 12)), *second]


def _balanced(dense: Array) -> Array:
    """The same eigenvalues, from a matrix as near to normal as scaling the states can make it.

    A chain that drifts, such as a queue, is so far from normal that rounding moves its eigenvalues in the third digit.
    Newton's method finds the scales that minimise the sum of squares. Entries between classes change no eigenvalue.
    """
    from scipy.sparse.csgraph import connected_components

    labels = connected_components(dense > 0, connection="strong")[1]
    rows, columns = np.nonzero(dense * (labels[:, None] == labels))
    found = np.zeros_like(dense)
    found[rows, columns] = dense[rows, columns]
    for _ in range(_NEWTON_STEPS):
        squares = found**2
        np.fill_diagonal(squares, 0)
        out, into = squares.sum(axis=1), squares.sum(axis=0)
        laplacian = np.diag((out + into) * (1 + 1e-12) + (out + into == 0)) - squares - squares.T
        scales = np.linalg.solve(laplacian, (into - out) / 2)
        steps = scales[rows] - scales[columns]
        if (longest := np.abs(steps).max(initial=0)) < 1e-6:
            break
        found[rows, columns] *= np.exp(steps / max(longest, 1))
    return found
