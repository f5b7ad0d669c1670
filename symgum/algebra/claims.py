"""Formulas in a space, which say at a point whether they hold and why. `covering` explains the reasons."""

from __future__ import annotations

from collections.abc import Iterable

from symgum.algebra.covering import SIGN, Axis, End, Memory, Reasons, Sample, merge
from symgum.algebra.points import Point
from symgum.algebra.projection import Factor
from symgum.algebra.signs import EVERY, NEGATIVE, NULL, POSITIVE

Outcome = tuple[bool, Reasons]


class Claim:
    """A formula in a space. It is decided at a point that has all its free variables, and perhaps sooner."""

    cost: tuple[int, ...]  # cheap claims are tried first, since their reasons are cheap to project

    def at(self, point: Point, pinned: int) -> Outcome | None:
        """The cell is known to be one point in the first `pinned` coordinates, so they need no reasons."""
        raise NotImplementedError


class Atom(Claim):
    """The sign of a product is in a mask."""

    def __init__(self, negative: bool, powers: list[tuple[Factor, int]], signs: int) -> None:
        self.negative, self.powers, self.signs = negative, sorted(powers, key=lambda pair: pair[0].size), signs
        last = self.powers[-1][0]
        self.depth = last.level + 1
        self.cost = (self.depth, 0, signs not in (NULL, NEGATIVE | POSITIVE), *last.size)
        self.reasons = {factor: SIGN for factor, _ in powers}

    def at(self, point: Point, pinned: int) -> Outcome | None:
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

    def at(self, point: Point, pinned: int) -> Outcome | None:
        found = []
        for part in self.parts:
            outcome = part.at(point, pinned)
            if outcome is not None:
                if outcome[0] != self.every:
                    return outcome
                found.append(outcome[1])
        if len(found) < len(self.parts):
            return None
        reasons: Reasons = {}
        for more in found:
            merge(reasons, more)
        return self.every, reasons


class Quantified(Claim):
    """The body holds for every value of variable number `depth`, or else for some."""

    def __init__(self, every: bool, depth: int, body: Claim) -> None:
        self.every, self.depth, self.body = every, depth, body
        self.cost, self._memory = (depth, 1, *body.cost), Memory(self._decide)
        # Off the roots of this factor, if there is one, the body cannot settle the matter.
        parts = body.parts if isinstance(body, Junction) and body.every != every else [body]
        atoms = [part for part in parts if isinstance(part, Atom) and part.signs == (EVERY ^ NULL if every else NULL)]
        factors = [atom.powers[0][0] for atom in atoms if len(atom.powers) == 1 and atom.depth == depth + 1]
        self.equation = min(factors, key=lambda factor: factor.size, default=None)

    def at(self, point: Point, pinned: int) -> Outcome | None:
        if point.depth <= self.depth and (early := self.body.at(point, pinned)):
            return early
        if point.depth < self.depth:
            return None
        return self._memory.at(point.prefixes[self.depth], min(pinned, self.depth))

    def _decide(self, base: Point, pinned: int) -> Outcome:
        axis = Axis(base, pinned)
        if self.equation and (roots := base.roots(self.equation)) is not None:
            reasons = axis.delineation(self.equation)
            for index, root in enumerate(roots):
                section = Sample(root, End(root, self.equation, index))
                holds, more = decided(self.body, *axis.lift(section))
                more = axis.project(axis.cell(section, {self.equation: SIGN, **more}))
                if holds != self.every:
                    return holds, more
                merge(reasons, more)
            return self.every, reasons
        while sample := axis.uncovered():
            holds, reasons = decided(self.body, *axis.lift(sample))
            cell = axis.cover(sample, reasons)
            if holds != self.every:
                return holds, axis.project(cell)
        return self.every, axis.project_all(axis.chain())


def decided(claim: Claim, point: Point, pinned: int) -> Outcome:
    outcome = claim.at(point, pinned)
    if outcome is None:
        raise ValueError("the point is too shallow for the claim")
    return outcome
