"""Rules for how fast a chain forgets. Floats only rule out candidates, by a margin that covers their rounding."""

from collections.abc import Iterator
from fractions import Fraction
from functools import reduce
from math import isqrt, log
from operator import and_
from typing import Any

import numpy as np
from flint import acb, arb, ctx, fmpq, fmpq_mat, fmpq_poly

from symgum.algebra.ring import fraction
from symgum.proof.chain_matrix import Array, Exact
from symgum.proof.chain_terms import (
    BIRKHOFF,
    BIRKHOFF_FORMULA,
    DOBRUSHIN,
    FORGETS,
    RADIUS,
    SECOND,
    SUBMULTIPLICATIVE,
    A,
    contraction,
)
from symgum.proof.kernel import Fact, require
from symgum.terms import ZERO, Eq, Expr, Formula, decimal, expr

_MARGIN = 1e-9  # the rounding of a distance is below 1e-11 for 10,000 states
_EXACT_POWER_BITS = 50_000_000
_PLACES, PRECISION, LONG = 15, 96, 10**30


def row_distances(dense: Array) -> Iterator[Array]:
    """For each row, its total variation distance to each later one."""
    return (abs(dense[i + 1 :] - dense[i]).sum(axis=1) / 2 for i in range(len(dense) - 1))


def _near_the_top(scores: list[Array], margin: float) -> Iterator[tuple[int, int]]:
    top = max((row.max() for row in scores), default=0)
    return ((i, i + 1 + j) for i, row in enumerate(scores) for j in np.flatnonzero(row >= top - margin).tolist())


def disjoint_rows(matrix: Exact, i: int, j: int) -> Fact:
    require(matrix.stochastic and set(matrix.columns[i]).isdisjoint(matrix.columns[j]), "the rows overlap")
    return matrix.fact(Eq(DOBRUSHIN(A), 1))


def dobrushin(matrix: Exact) -> tuple[Fraction, Fact]:
    require(matrix.stochastic, "the matrix is not stochastic")
    rows = [(tuple(matrix.weights(i)), scale) for i, (_, scale) in enumerate(matrix.rows)]
    kept = list({row: i for i, row in enumerate(rows)}.values())
    value = Fraction(0)
    for i, j in _near_the_top(list(row_distances(matrix.floats[kept])), _MARGIN):
        (first, s), (second, r) = rows[kept[i]], rows[kept[j]]
        value = max(value, Fraction(sum([abs(x * r - y * s) for x, y in zip(first, second, strict=True)]), 2 * r * s))
    return value, matrix.fact(Eq(DOBRUSHIN(A), value))


def birkhoff(matrix: Exact) -> tuple[Expr, Fact]:
    """(1 - sqrt(phi))/(1 + sqrt(phi)) for the least cross ratio phi. A row of zeros takes no part.

    Where phi is too long to read, the fact gives an interval.
    """
    require(matrix.column_allowable, "Birkhoff's coefficient needs a matrix without a zero column")
    rows = list(dict.fromkeys(tuple(weights) for weights, _ in matrix.rows if weights))
    phi = Fraction(0)
    if all(len(row) == matrix.size for row in rows):
        logs, phi = np.array([list(map(log, row)) for row in rows]), Fraction(1)
        spreads = [np.ptp(logs[i + 1 :] - logs[i], axis=1) for i in range(len(rows) - 1)]
        margin = _MARGIN + logs.max() * 2.0**-46  # a row's common denominator can have any length
        for i, j in _near_the_top(spreads, margin):
            ratio = logs[i] - logs[j]
            ends = (ratio <= ratio.min() + margin, ratio >= ratio.max() - margin)
            low, high = ({(rows[i][k], rows[j][k]) for k in np.flatnonzero(end).tolist()} for end in ends)
            phi = min(phi, min(Fraction(*pair) for pair in low) / max(Fraction(*pair) for pair in high))
    value = _contraction(phi)
    with ctx.workprec(PRECISION):
        root = arb(fmpq(phi.numerator, phi.denominator)).sqrt()
        within = _between(BIRKHOFF(A), *_bounds((1 - root) / (1 + root)))
    return value, matrix.fact(within if phi.denominator > LONG else Eq(BIRKHOFF(A), value), BIRKHOFF_FORMULA)


def _contraction(phi: Fraction) -> Expr:
    top, bottom = isqrt(phi.numerator), isqrt(phi.denominator)
    return expr(Fraction(bottom - top, bottom + top)) if Fraction(top, bottom) ** 2 == phi else contraction(expr(phi))


def _rational(matrix: Exact) -> fmpq_mat:
    return fmpq_mat([[fmpq(weight, scale) for weight in matrix.weights(i)] for i, (_, scale) in enumerate(matrix.rows)])


def _within(matrix: Exact, steps: int, tolerance: Fraction) -> bool | None:
    """Whether tau_1(A**steps) <= tolerance; None if it is too close to tell."""
    # Nothing cancels in a product of non-negative numbers: an entry is off by a factor (1 + 2**-53)**(steps*(n + 1)).
    if (error := (steps + 1) * (matrix.size + 2) * 2.0**-50) < 1e-3:
        power = np.linalg.matrix_power(matrix.floats, steps)
        distance = max((float(row.max()) for row in row_distances(power)), default=0.0)
        if abs(distance - tolerance) > error:
            return distance < tolerance
    exact = _rational(matrix)
    if steps * exact.numer_denom()[1].bit_length() * matrix.size**3 > _EXACT_POWER_BITS:
        return None
    rows, bound = (exact**steps).tolist(), 2 * fmpq(tolerance.numerator, tolerance.denominator)
    pairs = (zip(row, other, strict=True) for i, row in enumerate(rows) for other in rows[:i])
    return all(sum(abs(x - y) for x, y in pair) <= bound for pair in pairs)


def forgets_after(matrix: Exact, steps: int, tolerance: Fraction) -> Fact | None:
    """That `steps` is the least t with tau_1(A**t) <= tolerance. That coefficient never grows with t."""
    require(matrix.stochastic and steps >= 0, "the matrix is not stochastic")
    if _within(matrix, steps, tolerance) and (steps == 0 or _within(matrix, steps - 1, tolerance) is False):
        return matrix.fact(Eq(FORGETS(tolerance), steps), SUBMULTIPLICATIVE)
    return None


Root = tuple[acb, Fraction | None]  # with its value, if that is rational


def leading_moduli(matrix: Exact) -> tuple[list[Root], list[tuple[Fraction, Fraction]], Fact]:
    """The eigenvalues with multiplicity, and intervals for the two largest moduli."""
    with ctx.workprec(PRECISION):
        roots = [root for factor, times in _rational(matrix).charpoly().factor()[1] for root in _roots(factor) * times]
        moduli = [_bounds(abs(ball)) if exact is None else (abs(exact), abs(exact)) for ball, exact in roots]
    # The k-th largest modulus lies between the k-th largest lower and upper bounds.
    lows, highs = (sorted(ends, reverse=True)[:2] for ends in zip(*moduli, strict=True))
    claims = map(_between, (RADIUS(A), abs(SECOND(A))), lows, highs)
    return roots, list(zip(lows, highs, strict=True)), matrix.fact(reduce(and_, claims))


def _roots(factor: fmpq_poly) -> list[Root]:
    if factor.degree() == 1:
        return [(acb(root := -factor[0] / factor[1]), fraction(root))]
    roots: Any = factor.complex_roots()
    return [(ball, None) for ball, _ in roots]


def _bounds(ball: arb) -> tuple[Fraction, Fraction]:
    scaled = ball * 10**_PLACES
    low, high = int(scaled.lower().floor().unique_fmpz()), int(scaled.upper().ceil().unique_fmpz())
    return Fraction(max(low, 0), 10**_PLACES), Fraction(high, 10**_PLACES)


def _between(name: Expr, low: Fraction, high: Fraction) -> Formula:
    if low == high:
        return Eq(name, low)
    lower, upper = (decimal(end) if 10**_PLACES % end.denominator == 0 else expr(end) for end in (low, high))
    return (lower <= name) & (name <= upper) if lower != ZERO else name <= upper
