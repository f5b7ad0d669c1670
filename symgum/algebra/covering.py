"""Chooses the samples and the cells that cover a line. It is not trusted: `cells.covering_reasons` checks the cover."""

from typing import NamedTuple

from flint import fmpq

from symgum.algebra.cells import Cell, End
from symgum.algebra.projection import Factor
from symgum.algebra.reals import Real, rational


class Sample(NamedTuple):
    value: Real
    root_of: Factor | None  # set if only this one value was left between two cells


class Covering:
    def __init__(self) -> None:
        self._cells: list[Cell] = []
        self._gaps: list[tuple[End | None, End | None]] = [(None, None)]
        self._left_out: list[End] = []

    def uncovered(self) -> Sample | None:
        """Rational samples come first, since they are cheap and may settle the matter."""
        if self._gaps:
            low, high = self._gaps[0]
            return Sample(between(low and low.value, high and high.value), None)
        if self._left_out:
            end = min(self._left_out, key=lambda end: end.value.degree)
            return Sample(end.value, end.factor)
        return None

    def add(self, cell: Cell) -> None:
        self._cells.append(cell)
        low, high = cell.low, cell.high
        gaps = []
        for start, stop in self._gaps:
            if low and stop and not low.value < stop.value or high and start and not start.value < high.value:
                gaps.append((start, stop))
                continue
            if low and (start is None or start.value < low.value):
                gaps.append((start, low))
                self._left_out.append(low)
            if high and (stop is None or high.value < stop.value):
                gaps.append((high, stop))
                self._left_out.append(high)
        self._gaps = gaps
        self._left_out = [end for end in self._left_out if not _contains(cell, end.value)]

    def chain(self) -> list[int]:
        """The numbers of few cells, from left to right, such that each begins where the last has not yet ended."""
        ends = sorted({end.value for cell in self._cells for end in (cell.low, cell.high) if end})
        places = {value: 2 * n + 1 for n, value in enumerate(ends)}  # the intervals between them have the even places
        spans = [
            (
                places[cell.low.value] + (not cell.is_section) if cell.low else 0,
                places[cell.high.value] - (not cell.is_section) if cell.high else 2 * len(ends),
            )
            for cell in self._cells
        ]
        chain, place = [], 0
        while place <= 2 * len(ends):
            last, n = max((last, -n) for n, (first, last) in enumerate(spans) if first <= place <= last)
            chain.append(-n)
            place = last + 1
        return chain


def _contains(cell: Cell, value: Real) -> bool:
    if cell.is_section:
        return cell.sample == value
    return (cell.low is None or cell.low.value < value) and (cell.high is None or value < cell.high.value)


def between(low: Real | None, high: Real | None) -> Real:
    """The simplest rational number strictly between the two. None is an infinite end."""
    while True:  # a comparison narrows the interval of an end until the guess is outside it
        guess = rational(_simplest(low.low if low else None, high.high if high else None))
        if (low is None or low < guess) and (high is None or guess < high):
            return guess


def _simplest(low: fmpq | None, high: fmpq | None) -> fmpq:
    if low is None or low < 0:
        return fmpq(0) if high is None or high > 0 else -_simplest(-high, None if low is None else -low)
    wholes = []  # its continued fraction
    while high is not None and low.floor() + 1 >= high:
        wholes.append(whole := low.floor())
        low, high = 1 / (high - whole), None if low == whole else 1 / (low - whole)
    value = fmpq(low.floor() + 1)
    for whole in reversed(wholes):
        value = whole + 1 / value
    return value
