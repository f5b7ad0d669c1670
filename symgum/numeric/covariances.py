"""The matrix that stated covariances fill, and whether some random vector has it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from symgum.numeric.balls import Array, rounded
from symgum.numeric.comparisons import LIKELY, SURE, UNKNOWN, compare
from symgum.numeric.laws import Entry
from symgum.numeric.outcome import Unsupported
from symgum.terms import Add, Expr, free_symbols

if TYPE_CHECKING:
    from symgum.numeric.scope import Scope

FAR_SIZE, FARTHEST_SIZE = 24, 200
_LARGEST_SIZE = 512


def is_endless(entry: Entry) -> bool:
    return bool(entry.variables) and not any(g.op in ("<", "<=") or _bounds(entry, g.left) for g in entry.guards)


def is_toeplitz(entry: Entry) -> bool:
    """Whether the entry is the same all along a diagonal."""
    shifted = entry.column == entry.row or (isinstance(entry.column, Add) and entry.row in entry.column.terms)
    return shifted and entry.row in entry.variables and entry.row not in free_symbols(entry.value)


def _bounds(entry: Entry, side: Expr) -> bool:
    return not set(free_symbols(side)) & set(entry.variables)


def stated_size(entries: Sequence[Entry], scope: Scope) -> int:
    """A size past every index that the entries reach, or a large one if they have no end."""
    size = (FARTHEST_SIZE if scope.thorough else FAR_SIZE) if any(map(is_endless, entries)) else 1
    for entry in entries:
        for side in (entry.row, entry.column, *(side for guard in entry.guards for side in (guard.left, guard.right))):
            if _bounds(entry, side):
                size = max(size, int(np.max(np.nan_to_num(scope.value(side).mid), initial=0)) + 2)
    if size > _LARGEST_SIZE:
        raise Unsupported(f"a covariance matrix has more than {_LARGEST_SIZE} rows")
    return size


def filled(entries: Sequence[Entry], scope: Scope, size: int) -> tuple[Array, Array]:
    """A matrix for each point, and where it is stated. The rest is that of white noise.

    An entry that is undefined, or stated twice with two values, is NaN.
    """
    matrix = np.zeros((size, size, scope.size))
    matrix[np.arange(size), np.arange(size)] = 1
    stated = np.zeros(matrix.shape, dtype=bool)
    for entry in entries:
        axes = np.indices((size,) * len(entry.variables), sparse=True)
        grid = scope.bind({v: rounded(axis[..., None]) for v, axis in zip(entry.variables, axes, strict=True)})
        row, column = (np.rint(grid.value(index).mid).astype(int) for index in (entry.row, entry.column))
        applies = (row >= 0) & (row < size) & (column >= 0) & (column < size)
        for guard in entry.guards:
            applies = applies & (compare(guard, grid) > 0)
        parts = np.broadcast_arrays(applies, row, column, np.arange(scope.size), grid.value(entry.value).mid)
        i, j, point, value = (part[parts[0]] for part in parts[1:])
        clash = stated[i, j, point]
        if clash.any():
            value = np.where(clash & ~np.isclose(matrix[i, j, point], value), np.nan, value)
        matrix[i, j, point] = matrix[j, i, point] = value
        stated[i, j, point] = stated[j, i, point] = True
    return matrix.transpose(2, 0, 1), stated.transpose(2, 0, 1)


def realisable(entries: Sequence[Entry], scope: Scope) -> Array:
    """The grade of "random sequences with these covariances exist", by the least eigenvalue."""
    grade = np.full(scope.size, SURE)
    for sequence in dict.fromkeys(entry.sequence for entry in entries):
        own = [entry for entry in entries if entry.sequence == sequence]
        matrix, stated = filled(own, scope, stated_size(own, scope))
        scale = np.einsum("pii->pi", abs(matrix)).max(axis=1)
        # No covariance exceeds the largest variance. That settles, without rounding, the entries that explode.
        possible = abs(matrix).max(axis=(1, 2)) <= 2 * scale
        least = np.full(scope.size, -np.inf)
        least[possible] = np.linalg.eigvalsh(matrix[possible])[:, 0] / np.maximum(scale[possible], 1e-300)
        complete = stated.sum(axis=(1, 2)) == stated.any(axis=1).sum(axis=1) ** 2
        holds = np.where((least > 1e-8) & (not any(map(is_endless, own))), SURE, LIKELY)
        grade = np.minimum(grade, np.where(least > -1e-12, holds, np.where((least < -1e-8) & complete, -SURE, UNKNOWN)))
    return grade
