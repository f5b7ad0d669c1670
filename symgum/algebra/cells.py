"""Cells on which a truth value cannot change, and what keeps them so as the earlier variables move.

This is cylindrical algebraic decomposition with local projection: Strzebonski, "Cylindrical algebraic decomposition
using local projections" (2016). Each truth value comes with its reasons, which are polynomials: it stays the same on
any connected analytic manifold through the point on which they are invariant. Projection is McCallum's (1998; 1999
for a section), and where a polynomial vanishes on a whole line its partial derivatives keep its order invariant.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import Generic, NamedTuple, TypeVar

from symgum.algebra.points import Point
from symgum.algebra.projection import Factor
from symgum.algebra.reals import Real
from symgum.errors import RuleError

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


class Cell:
    """Over the base, the root of a reason that the sample is, or else the open interval between their nearest roots.

    A missing end is infinite. A factor that vanishes at the sample may be given, to make it a root in any case.
    """

    def __init__(self, base: Point, sample: Real, reasons: Reasons, root_of: Factor | None = None) -> None:
        self.base, self.sample, self.reasons = base, sample, dict(reasons)
        self.own = [factor for factor in reasons if factor.level == base.depth]
        for factor in self.own:
            if self.reasons[factor] >= ORDER and base.roots(factor) is None:
                self.own += [f for f in factor.partials if f.level == base.depth and self.reasons.get(f, 0) < ORDER]
                add(self.reasons, factor.partials, ORDER)
        self.low: End | None = None
        self.high: End | None = None
        self.is_section = False
        extra = [root_of] if root_of and root_of.level == base.depth else []
        for factor in sorted(extra + self.own, key=lambda factor: factor.size):
            if extra and base.at(sample).sign(factor):  # its roots are dear, and will not be needed
                continue
            for index, root in enumerate(base.roots(factor) or ()):
                if root == sample:
                    self.low = self.high = End(root, factor, index)
                    self.is_section = True
                    return
                if sample < root:
                    if self.high is None or root < self.high.value:
                        self.high = End(root, factor, index)
                    break
                if self.low is None or self.low.value < root:
                    self.low = End(root, factor, index)
        if root_of:
            raise RuleError("the sample is not a root of that polynomial")

    def projection(self) -> Reasons:
        """Reasons in the earlier variables under which the cell goes on existing, with its own reasons invariant."""
        base, low, high = self.base, self.low, self.high
        if not base.depth:
            return {}
        reasons = {factor: need for factor, need in self.reasons.items() if factor.level < base.depth}
        if low and self.is_section:
            _delineate(low.factor, base, reasons)
            for factor in self.own:
                add(reasons, factor.resultant(low.factor), ORDER)
                need = self.reasons[factor]
                if need == ROOTS or need == ORDER and not base.at(self.sample).sign(factor):
                    _delineate(factor, base, reasons)
            return reasons
        for factor in self.own:
            _delineate(factor, base, reasons)
            if roots := base.roots(factor):
                if low and roots[0] < self.sample:
                    add(reasons, factor.resultant(low.factor), ORDER)
                if high and self.sample < roots[-1]:
                    add(reasons, factor.resultant(high.factor), ORDER)
        if low and high:
            add(reasons, low.factor.resultant(high.factor), ORDER)
        return reasons

    def has(self, point: Point) -> bool:
        """Whether the last coordinate is in the cell, which must exist over the others."""
        value, low, high = point.values[-1], self.low, self.high
        if low and not (root := point.root(low.factor, low.index)) < value:
            return self.is_section and root == value
        return high is None or value < point.root(high.factor, high.index)


def _delineate(factor: Factor, base: Point, reasons: Reasons) -> None:
    """Add reasons that keep its degree and the number of its roots. If it vanishes on the line, they keep it so."""
    for power in reversed(range(factor.degree + 1)):
        if not factor.coefficients[power].is_zero():
            factors = factor.coefficient_factors(power)
            vanishing = next((f for f in factors if not base.sign(f)), None)
            add(reasons, [vanishing] if vanishing else factors, SIGN)
            if not vanishing:
                add(reasons, factor.discriminant if power else (), ORDER)
                return


def covering_reasons(chain: Sequence[Cell]) -> Reasons:
    """Check that the cells cover their line from left to right, and give reasons under which they go on doing so."""
    if chain[0].low or chain[-1].high:
        raise RuleError("the cells do not reach both ends of the line")
    reasons: Reasons = {}
    for cell in chain:
        merge(reasons, cell.projection())
    for cell, following in pairwise(chain):
        if (end := cell.high) and (start := following.low):
            if not (start.value < end.value or start.value == end.value and (cell.is_section or following.is_section)):
                raise RuleError("the cells leave a gap")
            add(reasons, end.factor.resultant(start.factor) if cell.base.depth else (), ORDER)
    return reasons


class Memory(Generic[T]):
    """Findings at points of one depth. Each serves in the whole cell on which its reasons are invariant."""

    def __init__(self, find: Callable[[Point], tuple[T, Reasons]]) -> None:
        self._find = find
        self._exact: dict[Point, tuple[T, Reasons]] = {}
        self._around: dict[Point, list[tuple[list[Cell], tuple[T, Reasons]]]] = {}

    def at(self, point: Point) -> tuple[T, Reasons]:
        if point not in self._exact:
            earlier = self._earlier(point.prefixes[-2]) if point.depth >= _WORTH_RECALLING else []
            point.space.work.spend(len(earlier) / 2)
            recalled = next((found for cells, found in reversed(earlier) if cells[-1].has(point)), None)
            self._exact[point] = recalled or self._remember(point)
        return self._exact[point]

    def _earlier(self, point: Point) -> list[tuple[list[Cell], tuple[T, Reasons]]]:
        """Findings, each with a cell on every axis, whose first cells have this point."""
        if point not in self._around:
            options = self._earlier(point.prefixes[-2]) if point.depth else []
            point.space.work.spend(len(options))
            self._around[point] = [option for option in options if option[0][point.depth - 1].has(point)]
        return self._around[point]

    def _remember(self, point: Point) -> tuple[T, Reasons]:
        found = self._find(point)
        if point.depth >= _WORTH_RECALLING:
            cells, reasons = list[Cell](), found[1]
            for base, value in zip(point.prefixes[-2::-1], point.values[::-1], strict=True):
                cells.insert(0, Cell(base, value, reasons))
                reasons = cells[0].projection()
            for base in point.prefixes[:-1]:
                self._earlier(base).append((cells, found))
        return found
