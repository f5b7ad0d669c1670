"""The area of a set in the plane, by counting sampled points."""

from typing import NamedTuple

import numpy as np

from symgum.numeric.balls import Array
from symgum.numeric.branches import branches
from symgum.numeric.evaluate import evaluate
from symgum.numeric.outcome import CrossCheck, Unsupported
from symgum.numeric.spaces import STANDARD_ERRORS
from symgum.terms import Expr, Formula, Rel, Sym

Window = tuple[float, float, float, float]  # left, right, bottom, top
_CELLS = 100
_SCOUTS, _DECADES = 4000, 4


class Estimate(NamedTuple):
    value: float
    standard_error: float


def area(formula: Formula, x: Sym, y: Sym, window: Window) -> Estimate:
    """The area within `window`, from a random point in each cell of a grid."""
    left, right, bottom, top = window
    u, v = (np.indices((_CELLS, _CELLS)) + np.random.default_rng(0).random((2, _CELLS, _CELLS))) / _CELLS
    inside = evaluate(formula, {x: left + (right - left) * u, y: bottom + (top - bottom) * v})
    cell = (right - left) * (top - bottom) / _CELLS**2
    # Only the cells on the boundary are in doubt, each with a variance of at most 1/4.
    boundary = np.count_nonzero(np.diff(inside, axis=0)) + np.count_nonzero(np.diff(inside, axis=1))
    return Estimate(cell * np.count_nonzero(inside), cell * float(np.sqrt(boundary / 4 + 1)))


def crosscheck_area(formula: Formula, x: Sym, y: Sym, claimed: Expr) -> CrossCheck:
    """Whether sampling finds the `claimed` area, in a window that it fits to the set."""
    try:
        expected = float(evaluate(claimed, {}))
        outcome = _compared(formula, x, y, expected, _SCOUTS)
        # Few scouts can miss a corner, a thin tail or a small part far away.
        return outcome if outcome.agrees else _compared(formula, x, y, expected, 50 * _SCOUTS)
    except Unsupported as error:
        return CrossCheck(None, detail=error.message)


def _compared(formula: Formula, x: Sym, y: Sym, expected: float, scouts: int) -> CrossCheck:
    window = _window(formula, x, y, scouts)
    if window is None and not _lies_on_curves(formula) and (expected > 0 or scouts == _SCOUTS):
        return CrossCheck(None, detail="no sampled point lies in the set")
    estimate = area(formula, x, y, window or (-2.0, 2.0, -2.0, 2.0))
    methods = (f"area by sampling, within {STANDARD_ERRORS} standard errors",)
    tolerance = STANDARD_ERRORS * estimate.standard_error
    if estimate.value > expected + tolerance:
        return CrossCheck(False, methods, f"sampling finds an area of at least {estimate.value:.3g}")
    if window and max(map(abs, window)) > 10 ** (_DECADES - 1):
        return CrossCheck(expected == np.inf or None, methods, "the set seems to be unbounded")
    if tolerance > expected / 8 > 0 or not np.isfinite(expected):
        return CrossCheck(None, methods, "sampling cannot measure this set closely enough")
    if estimate.value < expected - tolerance:
        return CrossCheck(False, methods, f"sampling finds an area of {estimate.value:.3g}")
    return CrossCheck(True, methods)


def _lies_on_curves(formula: Formula) -> bool:
    return all(any(isinstance(part, Rel) and part.op == "==" for part in branch) for branch in branches([formula]))


def _window(formula: Formula, x: Sym, y: Sym, count: int) -> Window | None:
    """A box round the points of the set, among scouts of every magnitude."""
    rng = np.random.default_rng(1)
    decades = np.where(np.arange(count) % 2, rng.uniform(-_DECADES, _DECADES, (2, count)), rng.uniform(-0.5, 1, count))
    u, v = rng.uniform(-1, 1, (2, count)) * 10**decades
    inside = evaluate(formula, {x: u, y: v})
    return (*_padded(u[inside]), *_padded(v[inside])) if inside.any() else None


def _padded(values: Array) -> tuple[float, float]:
    padding = float(np.ptp(values)) * (0.1 + 6 / len(values)) or 1.0
    return float(values.min()) - padding, float(values.max()) + padding
