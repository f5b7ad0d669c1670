"""Arrays of floats that carry an estimate of their error, so that cancellation is never taken for a difference."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

Array = Any  # a NumPy array or scalar, whose last axis runs over the points
EPSILON = 2.0**-52
TIE = 16.0  # a value within this many radii of zero is taken for zero
CLEAR = 1e6  # and one beyond this many is surely not zero


class Ball:
    """`mid`, give or take `rad`. NaN is undefined. Without `rad` no error is tracked, which is faster."""

    __slots__ = ("mid", "rad")

    def __init__(self, mid: Array, rad: Array | None = None) -> None:
        self.mid, self.rad = mid, rad

    @property
    def error(self) -> Array:
        return 0.0 if self.rad is None else self.rad

    def __add__(self, other: Ball) -> Ball:
        return Ball(self.mid + other.mid, None if self.rad is None or other.rad is None else self.rad + other.rad)

    def __neg__(self) -> Ball:
        return Ball(-self.mid, self.rad)

    def __sub__(self, other: Ball) -> Ball:
        return self + -other

    def __mul__(self, other: Ball) -> Ball:
        if self.rad is None or other.rad is None:
            return Ball(self.mid * other.mid)
        return Ball(self.mid * other.mid, abs(self.mid) * other.rad + (abs(other.mid) + other.rad) * self.rad)

    def is_zero(self) -> Array:
        return abs(self.mid) <= TIE * self.error

    def each(self, change: Callable[[Array], Array]) -> Ball:
        """The same selection, reshaping, sum or mean of the values and of their errors."""
        return Ball(change(self.mid), None if self.rad is None else change(self.rad))

    def spread(self, shape: tuple[int, ...]) -> Ball:
        return self.each(lambda part: part if np.shape(part) == shape else np.broadcast_to(part, shape))

    def take(self, rows: Array) -> Ball:
        return self.each(lambda part: part[..., rows] if np.ndim(part) else part)


def rounded(value: Array) -> Ball:
    """A value that is right to the last bit or so."""
    value = np.asarray(value, dtype=float)[()]
    return Ball(value, EPSILON * abs(value))


def choose(condition: Array, first: Ball, second: Ball) -> Ball:
    mid = np.where(condition, first.mid, second.mid)
    return Ball(mid, None if first.rad is None or second.rad is None else np.where(condition, first.rad, second.rad))


def stack(balls: Sequence[Ball]) -> Ball:
    mids = np.broadcast_arrays(*[ball.mid for ball in balls])
    if any(ball.rad is None for ball in balls):
        return Ball(np.array(mids))
    return Ball(np.array(mids), np.array([ball.spread(mids[0].shape).rad for ball in balls]))


UNDEFINED = rounded(np.nan)
