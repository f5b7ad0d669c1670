"""The set that a first-order formula defines, as a tree of cells against which a proposed answer is checked."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from symgum.algebra.blocks import Block, block_of, variables_in, variables_of
from symgum.algebra.claims import Atom, Claim, Junction, Outcome, Quantified, decided
from symgum.algebra.covering import ROOTS, Axis, Memory, Reasons
from symgum.algebra.ordering import variable_order
from symgum.algebra.points import Point
from symgum.algebra.presolve import apart
from symgum.algebra.projection import Factor, Space
from symgum.algebra.ring import Poly
from symgum.algebra.signs import Flag, Join, Node, Sign, join, negate
from symgum.algebra.work import Work


class Stretch(NamedTuple):
    """From where the last stretch ended up to root number `root` of `factor`, or to infinity, `inside` decides."""

    factor: Factor | None
    root: int
    closed: bool
    inside: Tree


Tree = bool | tuple[Stretch, ...]
Arrange = Callable[[Node, Sequence[int]], list[int]]


class Lookup(Claim):
    def __init__(self, tree: Tree) -> None:
        self.tree = tree

    def at(self, point: Point, pinned: int) -> Outcome | None:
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


class Agreement(Claim):
    def __init__(self, left: Claim, right: Claim) -> None:
        self.left, self.right = left, right

    def at(self, point: Point, pinned: int) -> Outcome | None:
        if (left := self.left.at(point, pinned)) and (right := self.right.at(point, pinned)):
            return left[0] == right[0], {**right[1], **left[1]}  # a lookup needs the most of each factor
        return None


class _Enough(Exception):
    pass


class Decomposition:
    """The free variables take their values in `order`. `arrange` suggests one for those of each quantifier."""

    def __init__(
        self, node: Node, order: Sequence[int], size: int, work: Work, arrange: Arrange = variable_order
    ) -> None:
        self.order, self._arrange = tuple(order), arrange
        self.space = Space(size, work)
        self.origin = Point(self.space)
        self.seen: dict[Factor, None] = {}  # the polynomials in the free variables that were reasons for something
        self.levels = {variable: level for level, variable in enumerate(order)}
        self.claim = self._compile(node, self.levels)
        self._stacks = [Memory(lambda base, pinned: self._stack(self._part, base, pinned)) for _ in order]
        self.tree: Tree | None = None

    def build(self) -> None:
        """If this runs out of work, calling it again goes on from about where it stopped."""
        self.tree = self._part(self.origin, 0)[0]

    def holds(self, point: Point) -> bool:
        return decided(self._lookup(), point, 0)[0]

    def compare(self, answer: Node, enough: int = 1) -> tuple[bool, list[Point]]:
        """Whether the answer defines the same set, and the points tried. It stops after `enough` differences."""
        claim = Agreement(self._lookup(), self._compile(answer, self.levels))
        samples: list[Point] = []
        differences: list[Point] = []

        def check(base: Point, pinned: int) -> tuple[Tree, Reasons]:
            if (outcome := claim.at(base, pinned)) is None:
                return self._stack(check, base, pinned)
            samples.append(base)
            differences.extend([] if outcome[0] else [base])
            if len(differences) >= enough:
                raise _Enough
            return outcome

        with suppress(_Enough):
            return check(self.origin, 0)[0] is True, samples
        return False, samples

    def _lookup(self) -> Lookup:
        if self.tree is None:
            raise ValueError("the decomposition is not built")
        return Lookup(self.tree)

    def _part(self, base: Point, pinned: int) -> tuple[Tree, Reasons]:
        return self.claim.at(base, pinned) or self._stacks[base.depth].at(base, pinned)

    def _stack(
        self, part: Callable[[Point, int], tuple[Tree, Reasons]], base: Point, pinned: int
    ) -> tuple[Tree, Reasons]:
        """Cover the line over a point, and join neighbouring cells whose trees are the same."""
        axis, above = Axis(base, pinned), {}
        while sample := axis.uncovered():
            above[sample.value], reasons = part(*axis.lift(sample))
            self.seen.update(dict.fromkeys(axis.cover(sample, reasons).reasons))
        chain, stretches = axis.chain(), list[Stretch]()
        for cell in chain:
            if stretches and stretches[-1].inside == above[cell.sample]:
                stretches.pop()
            factor, root = (cell.high.factor, cell.high.index) if cell.high else (None, 0)
            stretches.append(Stretch(factor, root, cell.is_section, above[cell.sample]))
        constant = len(stretches) == 1 and isinstance(stretches[0].inside, bool)
        return stretches[0].inside if constant else tuple(stretches), axis.project_all(chain)

    def moved(self, poly: Poly, levels: Mapping[int, int]) -> Poly:
        """The polynomial in the space, with each of its variables at its level."""
        context, used = self.space.context, variables_of(poly)
        images = [context.gen(levels[n] if n in used else 0) for n in range(poly.context().nvars())]
        return poly.compose(*images, ctx=context)

    def _compile(self, node: Node, levels: Mapping[int, int]) -> Claim:
        match node:
            case Sign(poly, signs):
                return Atom(*self.space.factorization(self.moved(poly, levels)), signs)
            case Join(every, parts):
                return Junction(every, [self._compile(part, levels) for part in parts])
            case Flag(_, holds):
                block = block_of(node)
                if len(block.variables) != 1:
                    body = block.body
                    for variable in sorted(block.variables, key=self._arrange(body, block.variables).index)[::-1]:
                        body = _narrow(variable, body)
                    return self._compile(body if holds else negate(body), levels)
                depth = 1 + max((levels[n] for n in block.free), default=-1)
                inside = {**levels, block.variables[0]: depth}
                return Quantified(not holds, depth, self._compile(block.body if holds else negate(block.body), inside))
        return Junction(node, [])


def _narrow(variable: int, body: Node) -> Node:
    """That some value satisfies the body, with the quantifier over as little as can be."""
    if variable not in variables_in(body):
        return body
    if isinstance(body, Join) and not body.every:
        return join(False, [_narrow(variable, part) for part in body.parts])
    outside, inside = apart(body, (variable,))
    return join(True, [outside, Flag(Block([variable], inside), True)])
