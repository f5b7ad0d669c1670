"""The set that a formula defines, as a tree of cells. It guides the search for an answer, and is not trusted."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from symgum.algebra.cells import ROOTS, Cell, Memory, Reasons, covering_reasons
from symgum.algebra.claims import Agreement, Claim, Outcome, Placed
from symgum.algebra.covering import Covering
from symgum.algebra.points import Point
from symgum.algebra.projection import Factor
from symgum.algebra.signs import Node


class Stretch(NamedTuple):
    """From where the last stretch ended up to root number `root` of `factor`, or to infinity, `inside` decides."""

    factor: Factor | None
    root: int
    closed: bool
    inside: Tree


Tree = bool | tuple[Stretch, ...]


def bounds_in(tree: Tree) -> Iterator[Factor]:
    for stretch in () if isinstance(tree, bool) else tree:
        yield from [stretch.factor] if stretch.factor else []
        yield from bounds_in(stretch.inside)


class _Lookup(Claim):
    def __init__(self, tree: Tree) -> None:
        self.tree = tree

    def at(self, point: Point) -> Outcome | None:
        tree, reasons = self.tree, {}
        for value in point.values:
            if isinstance(tree, bool):
                break
            passed = None
            for factor, root, closed, inside in tree:
                end = point.root(factor, root) if factor else None
                if end is None or value < end or closed and value == end:
                    reasons.update({bound: ROOTS for bound in (passed, factor) if bound})
                    tree = inside
                    break
                passed = factor
        return (tree, reasons) if isinstance(tree, bool) else None


class _Enough(Exception):
    pass


class Decomposition:
    def __init__(self, placed: Placed) -> None:
        self.placed = placed
        self.seen: dict[Factor, None] = {}  # the polynomials in the free variables that were reasons for something
        self._stacks = [Memory(lambda base: self._stack(self._part, base)) for _ in placed.order]

    def build(self) -> Tree:
        """If this runs out of work, calling it again goes on from about where it stopped."""
        return self._part(self.placed.origin)[0]

    tree = cached_property(build)

    def holds(self, point: Point) -> bool:
        return _Lookup(self.tree).decided(point)[0]

    def compare(self, answer: Node, enough: int = 1) -> tuple[bool, list[Point]]:
        """Whether the answer defines the same set, and the points tried. It stops after `enough` differences."""
        claim = Agreement(_Lookup(self.tree), self.placed.compiled(answer, self.placed.levels))
        samples: list[Point] = []
        differences: list[Point] = []

        def check(base: Point) -> tuple[Tree, Reasons]:
            if (outcome := claim.at(base)) is None:
                return self._stack(check, base)
            samples.append(base)
            differences.extend([] if outcome[0] else [base])
            if len(differences) >= enough:
                raise _Enough
            return outcome

        with suppress(_Enough):
            return check(self.placed.origin)[0] is True, samples
        return False, samples

    def _part(self, base: Point) -> tuple[Tree, Reasons]:
        return self.placed.claim.at(base) or self._stacks[base.depth].at(base)

    def _stack(self, part: Callable[[Point], tuple[Tree, Reasons]], base: Point) -> tuple[Tree, Reasons]:
        """Cover the line over a point, and join neighbouring cells whose trees are the same."""
        search, found = Covering(), []
        while sample := search.uncovered():
            base.space.work.spend(12)
            above, reasons = part(base.at(sample.value))
            search.add(cell := Cell(base, sample.value, reasons, sample.root_of))
            found.append((cell, above))
            self.seen.update(dict.fromkeys(cell.reasons))
        chain, stretches = [found[n] for n in search.chain()], list[Stretch]()
        for cell, above in chain:
            if stretches and stretches[-1].inside == above:
                stretches.pop()
            factor, root = (cell.high.factor, cell.high.index) if cell.high else (None, 0)
            stretches.append(Stretch(factor, root, cell.is_section, above))
        constant = len(stretches) == 1 and isinstance(stretches[0].inside, bool)
        return stretches[0].inside if constant else tuple(stretches), covering_reasons([cell for cell, _ in chain])
