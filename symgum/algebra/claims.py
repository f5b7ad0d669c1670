"""Formulas in a space, which say at a point whether they hold and why. `cells` explains the reasons."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence

from symgum.algebra.blocks import block_of, for_some
from symgum.algebra.cells import SIGN, Cell, Memory, Reasons, covering_reasons, merge
from symgum.algebra.covering import Covering
from symgum.algebra.ordering import variable_order
from symgum.algebra.points import Point
from symgum.algebra.polynomials import variables_of
from symgum.algebra.projection import Factor, Space
from symgum.algebra.ring import Poly
from symgum.algebra.signs import NEGATIVE, NULL, POSITIVE, Flag, Join, Node, Sign, negate
from symgum.algebra.work import Work

Outcome = tuple[bool, Reasons]
Arrange = Callable[[Node, Sequence[int]], list[int]]


class Claim:
    """It is decided at a point that has all its free variables, and perhaps sooner."""

    cost: tuple[int, ...] = ()  # cheap claims are tried first, since their reasons are cheap to project

    def at(self, point: Point) -> Outcome | None:
        raise NotImplementedError

    def decided(self, point: Point) -> Outcome:
        if (outcome := self.at(point)) is None:
            raise ValueError("the point is too shallow for the claim")
        return outcome


class Atom(Claim):
    """The sign of a product is in a mask."""

    def __init__(self, negative: bool, powers: list[tuple[Factor, int]], signs: int) -> None:
        self.negative, self.powers, self.signs = negative, sorted(powers, key=lambda pair: pair[0].size), signs
        last = self.powers[-1][0]
        self.cost = (last.level + 1, 0, signs not in (NULL, NEGATIVE | POSITIVE), *last.size)
        self.reasons = {factor: SIGN for factor, _ in powers}

    def at(self, point: Point) -> Outcome | None:
        negative = self.negative
        for factor, power in self.powers:
            if factor.level >= point.depth:
                return None
            if not (sign := point.sign(factor)):
                return bool(self.signs & NULL), {factor: SIGN}
            negative ^= sign < 0 and power % 2 == 1
        return bool(self.signs & (NEGATIVE if negative else POSITIVE)), self.reasons


class Junction(Claim):
    """All of the parts, or else any."""

    def __init__(self, every: bool, parts: Iterable[Claim]) -> None:
        self.every, self.parts = every, sorted(parts, key=lambda part: part.cost)
        self.cost = self.parts[-1].cost if self.parts else ()

    def at(self, point: Point) -> Outcome | None:
        found = []
        for part in self.parts:
            if outcome := part.at(point):
                if outcome[0] != self.every:
                    return outcome
                found.append(outcome[1])
        if len(found) < len(self.parts):
            return None
        reasons: Reasons = {}
        for more in found:
            merge(reasons, more)
        return self.every, reasons


class Agreement(Claim):
    def __init__(self, left: Claim, right: Claim) -> None:
        self.left, self.right = left, right

    def at(self, point: Point) -> Outcome | None:
        if (right := self.right.at(point)) and (left := self.left.at(point)):
            merge(reasons := dict(right[1]), left[1])
            return left[0] == right[0], reasons
        return None


class Quantified(Claim):
    """The body holds for every value of variable number `depth`, or else for some."""

    def __init__(self, every: bool, depth: int, body: Claim) -> None:
        self.every, self.depth, self.body = every, depth, body
        self.cost, self._memory = (depth, 1, *body.cost), Memory(self._decide)

    def at(self, point: Point) -> Outcome | None:
        if point.depth <= self.depth and (early := self.body.at(point)):
            return early
        return self._memory.at(point.prefixes[self.depth]) if point.depth >= self.depth else None

    def _decide(self, base: Point) -> Outcome:
        search, cells = Covering(), []
        while sample := search.uncovered():
            base.space.work.spend(12)
            holds, reasons = self.body.decided(base.at(sample.value))
            cells.append(cell := Cell(base, sample.value, reasons, sample.root_of))
            if holds != self.every:
                return holds, cell.projection()
            search.add(cell)
        return self.every, covering_reasons([cells[n] for n in search.chain()])


class Placed:
    """A formula whose free variables take their values in `order`. `arrange` suggests one for each quantifier's."""

    def __init__(
        self, node: Node, order: Sequence[int], size: int, work: Work, arrange: Arrange = variable_order
    ) -> None:
        self.node, self.order, self._arrange = node, tuple(order), arrange
        self.space = Space(size, work)
        self.origin = Point(self.space)
        self.levels = {variable: level for level, variable in enumerate(order)}
        self.claim = self.compiled(node, self.levels)

    def truth(self) -> bool:
        """Of a closed formula."""
        return self.claim.decided(self.origin)[0]

    def is_equivalent(self, other: Node) -> bool:
        claim: Claim = Agreement(self.claim, self.compiled(other, self.levels))
        for depth in reversed(range(len(self.order))):
            claim = Quantified(True, depth, claim)
        return claim.decided(self.origin)[0]

    def moved(self, poly: Poly, levels: Mapping[int, int]) -> Poly:
        """The polynomial in the space, with each of its variables at its level."""
        context, used = self.space.context, variables_of(poly)
        images = [context.gen(levels[n] if n in used else 0) for n in range(poly.context().nvars())]
        return poly.compose(*images, ctx=context)

    def compiled(self, node: Node, levels: Mapping[int, int]) -> Claim:
        match node:
            case Sign(poly, signs):
                return Atom(*self.space.factorization(self.moved(poly, levels)), signs)
            case Join(every, parts):
                return Junction(every, [self.compiled(part, levels) for part in parts])
            case Flag(_, holds):
                block = block_of(node)
                if len(block.variables) != 1:
                    body = block.body
                    for variable in sorted(block.variables, key=self._arrange(body, block.variables).index)[::-1]:
                        body = for_some([variable], body)
                    return self.compiled(body if holds else negate(body), levels)
                depth = 1 + max((levels[n] for n in block.free), default=-1)
                inside = {**levels, block.variables[0]: depth}
                return Quantified(not holds, depth, self.compiled(block.body if holds else negate(block.body), inside))
        return Junction(node, [])
