"""Decides quantifiers by covering each axis with cells on which the truth cannot change.

This is cylindrical algebraic decomposition with local projection: Strzebonski, "Cylindrical algebraic decomposition
using local projections" (2016). Each truth value comes with its reasons, which are polynomials: it stays the same on
any connected analytic manifold through the point on which they are invariant. Projection is McCallum's (1998; 1999
for a section), and where a polynomial vanishes on a whole line its partial derivatives keep its order invariant.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from itertools import pairwise
from typing import Generic, NamedTuple, TypeVar

from symgum.algebra.points import Point
from symgum.algebra.projection import Factor
from symgum.algebra.reals import Real, between

# What must be invariant: the sign; the order of vanishing too; the number and order of the real roots too.
SIGN, ORDER, ROOTS = 1, 2, 3
Reasons = dict[Factor, int]
T = TypeVar("T")
_WORTH_RECALLING = 2  # with fewer variables, no two samples share a cell


def add(reasons: Reasons, factors: Iterable[Factor], need: int) -> None:
    for factor in factors:  # quicker than `merge`, in the innermost loop
        if reasons.get(factor, 0) < need:
            reasons[factor] = need


def merge(reasons: Reasons, more: Reasons) -> None:
    for factor, need in more.items():
        if reasons.get(factor, 0) < need:
            reasons[factor] = need


class End(NamedTuple):
    """Real root number `index` of `factor`, which has this `value` over the sample."""

    value: Real
    factor: Factor
    index: int  # type: ignore[assignment]


class Sample(NamedTuple):
    value: Real
    root: End | None  # set if only this one value was left between two cells


class Cell(NamedTuple):
    """An open interval, whose missing ends are infinite, or else one root at both ends."""

    sample: Real
    low: End | None
    high: End | None
    reasons: Reasons

    @property
    def is_section(self) -> bool:
        return self.low is not None and self.low is self.high


class Axis:
    """The line over a point, as it is being covered."""

    def __init__(self, base: Point, pinned: int) -> None:
        self.base, self.pinned = base, pinned
        self.cells: list[Cell] = []
        self._gaps: list[tuple[End | None, End | None]] = [(None, None)]
        self._left_out: list[End] = []

    def uncovered(self) -> Sample | None:
        """Rational samples come first, since they are cheap and may settle the matter."""
        if self._gaps:
            low, high = self._gaps[0]
            return Sample(between(low and low.value, high and high.value), None)
        if self._left_out:
            end = min(self._left_out, key=lambda end: end.value.degree)
            return Sample(end.value, end)
        return None

    def lift(self, sample: Sample) -> tuple[Point, int]:
        self.base.space.work.spend(12)
        return self.base.at(sample.value), self.pinned + (self.pinned == self.base.depth and sample.root is not None)

    def cover(self, sample: Sample, reasons: Reasons) -> Cell:
        self.cells.append(cell := self.cell(sample, reasons))
        self._remove(cell)
        return cell

    def cell(self, sample: Sample, reasons: Reasons) -> Cell:
        """The interval around the sample in which the reasons have no root, or the root that it is."""
        base, value, reasons = self.base, sample.value, dict(reasons)
        pending = [factor for factor in reasons if factor.level == base.depth]
        for factor in pending:
            if reasons[factor] >= ORDER and base.roots(factor) is None:
                pending += [f for f in factor.partials if f.level == base.depth and reasons.get(f, 0) < ORDER]
                add(reasons, factor.partials, ORDER)
        low, high, section = None, None, sample.root
        for factor in sorted(pending, key=lambda factor: factor.size):
            if section is not None and (factor.size >= section.factor.size or base.at(value).sign(factor)):
                continue
            for index, root in enumerate(base.roots(factor) or ()):
                if root == value:
                    section = End(root, factor, index)
                elif value < root:
                    high = End(root, factor, index) if high is None or root < high.value else high
                    break
                elif low is None or low.value < root:
                    low = End(root, factor, index)
        return Cell(value, section or low, section or high, reasons)

    def _remove(self, cell: Cell) -> None:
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

    def chain(self) -> list[Cell]:
        """Few of the cells, from left to right, such that each begins where the last has not yet ended."""
        chain: list[Cell] = []
        while not chain or chain[-1].high:
            edge = chain[-1].high if chain else None
            if edge is None:
                fitting = [cell for cell in self.cells if cell.low is None]
            elif chain[-1].is_section:
                fitting = [cell for cell in self.cells if _reaches_past(cell, edge.value)]
            else:
                fitting = [cell for cell in self.cells if _contains(cell, edge.value)]
            reach = {cell.high.value: cell for cell in reversed(fitting) if cell.high}
            chain.append(next((cell for cell in fitting if cell.high is None), None) or reach[max(reach)])
        return chain

    def project_all(self, chain: list[Cell]) -> Reasons:
        """Reasons in the earlier variables under which the chain keeps covering the line."""
        reasons: Reasons = {}
        if self.pinned < self.base.depth:
            for cell in chain:
                merge(reasons, self.project(cell))
            for cell, following in pairwise(chain):
                if cell.high and following.low:
                    add(reasons, cell.high.factor.resultant(following.low.factor), ORDER)
        return reasons

    def project(self, cell: Cell) -> Reasons:
        """Reasons in the earlier variables under which the cell goes on existing, with its own reasons invariant."""
        base, low, high = self.base, cell.low, cell.high
        if self.pinned == base.depth:
            return {}
        reasons = {factor: need for factor, need in cell.reasons.items() if factor.level < base.depth}
        own = [factor for factor in cell.reasons if factor.level == base.depth]
        if low and cell.is_section:
            merge(reasons, self.delineation(low.factor))
            for factor in own:
                add(reasons, factor.resultant(low.factor), ORDER)
                need = cell.reasons[factor]
                if need == ROOTS or need == ORDER and not base.at(cell.sample).sign(factor):
                    merge(reasons, self.delineation(factor))
            return reasons
        for factor in own:
            merge(reasons, self.delineation(factor))
            if roots := base.roots(factor):
                if low and roots[0] < cell.sample:
                    add(reasons, factor.resultant(low.factor), ORDER)
                if high and cell.sample < roots[-1]:
                    add(reasons, factor.resultant(high.factor), ORDER)
        if low and high:
            add(reasons, low.factor.resultant(high.factor), ORDER)
        return reasons

    def delineation(self, factor: Factor) -> Reasons:
        """Reasons that keep its degree and the number of its roots. If it vanishes on the line, they keep it so."""
        reasons: Reasons = {}
        for power in reversed(range(factor.degree + 1)) if self.pinned < self.base.depth else ():
            if not factor.coefficients[power].is_zero():
                factors = factor.coefficient_factors(power)
                vanishing = next((f for f in factors if not self.base.sign(f)), None)
                add(reasons, [vanishing] if vanishing else factors, SIGN)
                if not vanishing:
                    add(reasons, factor.discriminant if power else (), ORDER)
                    break
        return reasons


def _contains(cell: Cell, value: Real) -> bool:
    if cell.is_section:
        return cell.sample == value
    return (cell.low is None or cell.low.value < value) and (cell.high is None or value < cell.high.value)


def _reaches_past(cell: Cell, value: Real) -> bool:
    return (cell.low is None or not value < cell.low.value) and (cell.high is None or value < cell.high.value)


class Memory(Generic[T]):
    """Findings at points of one depth. Each serves in the whole cell on which its reasons are invariant."""

    def __init__(self, find: Callable[[Point, int], tuple[T, Reasons]]) -> None:
        self._find = find
        self._exact: dict[tuple[Point, int], tuple[T, Reasons]] = {}
        self._around: dict[Point, list[tuple[list[Cell], tuple[T, Reasons]]]] = {}

    def at(self, point: Point, pinned: int) -> tuple[T, Reasons]:
        if (point, pinned) not in self._exact:
            earlier = self._earlier(point.prefixes[-2]) if point.depth >= _WORTH_RECALLING else []
            point.space.work.spend(len(earlier) / 2)
            recalled = next((found for cells, found in reversed(earlier) if _is_in(cells[-1], point)), None)
            self._exact[point, pinned] = recalled or self._remember(point, pinned)
        return self._exact[point, pinned]

    def _earlier(self, point: Point) -> list[tuple[list[Cell], tuple[T, Reasons]]]:
        """Findings, each with a cell on every axis, whose first cells have this point."""
        if point not in self._around:
            options = self._earlier(point.prefixes[-2]) if point.depth else []
            point.space.work.spend(len(options))
            self._around[point] = [option for option in options if _is_in(option[0][point.depth - 1], point)]
        return self._around[point]

    def _remember(self, point: Point, pinned: int) -> tuple[T, Reasons]:
        found = self._find(point, pinned)
        if point.depth >= _WORTH_RECALLING and pinned < point.depth:
            cells, reasons = list[Cell](), found[1]
            for base, value in zip(point.prefixes[-2::-1], point.values[::-1], strict=True):
                cells.insert(0, (axis := Axis(base, 0)).cell(Sample(value, None), reasons))
                reasons = axis.project(cells[0])
            for base in point.prefixes[:-1]:
                self._earlier(base).append((cells, found))
        return found


def _is_in(cell: Cell, point: Point) -> bool:
    """Whether the last coordinate is in the cell, which must exist over the others."""
    value, low, high = point.values[-1], cell.low, cell.high
    if low and not (root := point.root(low.factor, low.index)) < value:
        return low is high and root == value
    return high is None or value < point.root(high.factor, high.index)
