"""The two leading eigenvalues: chosen among certified roots, or in floats where rounding does not move them."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from operator import attrgetter
from typing import Any

import numpy as np
from flint import ctx

from symgum.markov.rounded import sparse_floats
from symgum.proof.chain_matrix import Array, Exact
from symgum.proof.chain_rates import PRECISION, Root, leading_moduli
from symgum.proof.kernel import Fact

_DENSE, _AGREEMENT, _NEWTON_STEPS = 1000, 2e-7, 40


@dataclass(frozen=True)
class Eigenvalue:
    """Its modulus is in `interval`, if that was certified. `exact` is its value, if that is rational."""

    value: complex
    interval: tuple[Fraction, Fraction] | None = None
    exact: Fraction | None = None


def certified_eigenvalues(matrix: Exact) -> tuple[list[Eigenvalue], Fact]:
    """The Perron root and, with multiplicity, the next eigenvalue by modulus."""
    roots, intervals, fact = leading_moduli(matrix)
    with ctx.workprec(PRECISION):
        # The spectral radius of a non-negative matrix is an eigenvalue, so no other has so large a real part.
        leading = [first := _take_largest(roots, attrgetter("real"))]
        if roots:
            ball, exact = _take_largest(roots, abs)
            leading.append((ball, exact if first[1] is not None or abs(ball) < abs(first[0]) else None))
    return [Eigenvalue(complex(b), between, e) for (b, e), between in zip(leading, intervals, strict=True)], fact


def _take_largest(roots: list[Root], size: Callable[[Any], Any]) -> Root:
    """A rational root keeps its exact value only if it is certain that no other is larger."""
    ranks = [(size(ball).mid(), ball.imag.mid(), size(exact or 0)) for ball, exact in roots]
    ball, exact = roots.pop(ranks.index(max(ranks)))
    certain = exact is not None and all(size(b) < size(ball) if e is None else size(e) <= size(exact) for b, e in roots)
    return ball, exact if certain else None


def float_eigenvalues(matrix: Exact) -> list[Eigenvalue] | None:
    """The Perron root and the next by modulus. They must agree with those of a matrix that rounds differently."""
    # The transpose, shuffled: merely reversed, that of a walk with constant chances would be the same matrix.
    order = np.random.default_rng(0).permutation(matrix.size)
    for similar in _forms(matrix):
        found, again = _leading(similar), _leading(similar.T[order][:, order])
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
