"""Determinants and linear systems by Bareiss's elimination, in which every division is exact."""

from collections.abc import Sequence
from typing import Any

from symgum.algebra.ring import Poly
from symgum.algebra.work import Work

Scalar = Any  # an fmpq where there is no parameter, and otherwise a Poly
_PRODUCTS_PER_UNIT = 100


def times(left: Scalar, right: Scalar, work: Work) -> Scalar:
    """The product, charged to the budget."""
    work.spend(1 + _terms(left) * _terms(right) / _PRODUCTS_PER_UNIT)
    return left * right


def _terms(value: Scalar) -> int:
    return len(value) if isinstance(value, Poly) else 0


def triangular(given: Sequence[Sequence[Scalar]], one: Scalar, work: Work) -> tuple[list[list[Scalar]], Scalar]:
    """The rows, which mean nothing left of the diagonal; and the determinant of their leading square."""
    rows, previous, sign = [list(row) for row in given], one, 1
    for k in range(len(rows)):
        if not (usable := [i for i in range(k, len(rows)) if rows[i][k]]):
            return rows, one * 0
        if (found := min(usable, key=lambda i: _terms(rows[i][k]))) != k:
            rows[k], rows[found], sign = rows[found], rows[k], -sign
        pivot = rows[k]
        for row in rows[k + 1 :]:
            for j in range(k + 1, len(row)):
                if row[j] or (row[k] and pivot[j]):
                    row[j] = (times(row[j], pivot[k], work) - times(row[k], pivot[j], work)) / previous
        previous = pivot[k]
    return rows, previous * sign


def cramer(augmented: Sequence[Sequence[Scalar]], one: Scalar, work: Work) -> tuple[list[Scalar], Scalar]:
    """The solution's numerators, and the determinant. Each row ends with its right side."""
    (upper, determinant), size = triangular(augmented, one, work), len(augmented)
    tops = [one * 0] * size
    for i in reversed(range(size if determinant else 0)):
        known = sum(times(upper[i][j], tops[j], work) for j in range(i + 1, size))
        tops[i] = (times(upper[i][size], determinant, work) - known) / upper[i][i]
    return tops, determinant
