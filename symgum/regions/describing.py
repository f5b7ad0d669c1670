"""Finds a short formula for a decomposed set: fit one to samples, check it, and learn from where it is wrong."""

from collections.abc import Iterator
from itertools import chain, combinations, pairwise

from flint import fmpq

from symgum.algebra.blocks import signs_in
from symgum.algebra.decomposition import Decomposition, Tree, bounds_in
from symgum.algebra.points import Point
from symgum.algebra.polynomials import profile, variables_of
from symgum.algebra.projection import Factor
from symgum.algebra.reals import rational
from symgum.algebra.ring import Poly
from symgum.algebra.signs import Node
from symgum.algebra.work import OutOfWork, Work
from symgum.proof.elimination import Elimination
from symgum.regions.fitting import Column, fit
from symgum.regions.phrasing import Phrasing, names_in
from symgum.syntax.plain_printer import plain
from symgum.terms import Formula

_DIFFERENCES_A_ROUND = 40
_LONG = 7  # comparisons; an answer this long is worth a second search with more polynomials


def describe(elimination: Elimination, work: Work) -> Formula:
    learner = _Learner(elimination, work)
    node = learner.learn()
    if _length(node) >= _LONG:
        with work.attempt(60_000):
            for factor in sorted(learner.related(), key=_bulk)[:20]:
                learner.admit(factor)
            node = min(node, learner.learn(), key=_length)
    return learner.phrasing.formula(node)


def _length(node: Node) -> int:
    return len(list(signs_in(node)))


def restored(poly: Poly, elimination: Elimination) -> Poly:
    """A polynomial of the decomposition's space, in the variables of the formula."""
    context, order = elimination.problem.ring.context, elimination.cells.placed.order
    spare = [context.constant(0)] * (poly.context().nvars() - len(order))
    return poly.compose(*map(context.gen, order), *spare, ctx=context)


def _on_sections(tree: Tree) -> Iterator[Factor]:
    """What the bounds over a single rational point become there."""
    for before, (factor, root, closed, inside) in pairwise(() if isinstance(tree, bool) else tree):
        if factor and closed and factor.degree == 1 and before[:2] == (factor, root):
            for bound in bounds_in(inside):
                yield from factor.space.factors(bound.poly.resultant(factor.poly, factor.level))


def _bulk(factor: Factor) -> tuple[int, ...]:
    return len(factor.poly), int(factor.poly.total_degree()), factor.number


class _Learner:
    def __init__(self, elimination: Elimination, work: Work) -> None:
        self.elimination, self.work = elimination, work
        self.cells: Decomposition = elimination.cells
        self.phrasing = Phrasing(names_in(elimination.problem))
        self.first = min(elimination.problem.free, key=plain)
        self.samples: dict[Point, bool] = {}
        self.columns: dict[Factor, Column] = {}
        placed, tree = self.cells.placed, self.cells.tree
        written = dict.fromkeys(profile(leaf.poly) for leaf in signs_in(elimination.node))
        free = ([f.poly for f, _ in product.factors if f.degrees.keys() <= set(placed.order)] for product in written)
        self.products = [[f for p in ps for f in placed.space.factors(placed.moved(p, placed.levels))] for ps in free]
        for factor in chain(bounds_in(tree), _on_sections(tree), *self.products):
            self.admit(factor)
        self.record(self.cells.compare(False, 10 * _DIFFERENCES_A_ROUND)[1])

    def learn(self) -> Node:
        while True:
            self.separate()
            inside = sum(holds << n for n, holds in enumerate(self.samples.values()))
            products = [[self.columns[factor] for factor in factors] for factors in self.products if len(factors) > 1]
            node = fit(list(self.columns.values()), products, inside, (1 << len(self.samples)) - 1 - inside, self.work)
            agrees, points = self.cells.compare(node, _DIFFERENCES_A_ROUND)
            if agrees:
                return node
            if not self.record(points):
                raise OutOfWork

    def record(self, points: list[Point]) -> bool:
        """Whether any of the points is new."""
        start = len(self.samples)
        for point in points:
            while point.depth < len(self.cells.placed.order):
                point = point.at(rational(fmpq(0)))
            if point not in self.samples:
                self.samples[point] = self.cells.holds(point)
        for factor, column in self.columns.items():
            self.columns[factor] = self.extended(factor, column, start)
        return len(self.samples) > start

    def admit(self, factor: Factor) -> None:
        if factor not in self.columns:
            poly = restored(factor.poly, self.elimination)
            # A curve reads best with its range in the variable that comes first in the alphabet.
            later = any(self.phrasing.names[n] != self.first for n in variables_of(poly))
            self.columns[factor] = self.extended(factor, Column(poly, 0, 0, 0.05 * later), 0)

    def extended(self, factor: Factor, column: Column, start: int) -> Column:
        _, negative, positive, _ = column
        for n, point in enumerate(list(self.samples)[start:], start):
            sign = point.sign(factor)
            negative, positive = negative | (sign < 0) << n, positive | (sign > 0) << n
        return column._replace(negative=negative, positive=positive)

    def related(self) -> list[Factor]:
        """Polynomials that may tell more cells apart; by Thom's lemma, derivatives do so along an axis."""
        met = [factor for factor in self.cells.seen if factor.level < len(self.cells.placed.order)]
        partials = [partial for factor in self.columns for partial in factor.partials]
        return [factor for factor in dict.fromkeys([*partials, *met]) if factor not in self.columns]

    def projected(self) -> list[Factor]:
        found = [f for factor in self.columns for f in (*factor.discriminant, *factor.coefficient_factors(-1))]
        found += [f for p, q in combinations(self.columns, 2) if p.level == q.level for f in p.resultant(q)]
        return [factor for factor in dict.fromkeys(found) if factor not in self.columns]

    def separate(self) -> None:
        """Admit polynomials until no sample inside has the same signs as one outside."""
        while clashes := self.clashes():
            for source in (self.related, self.projected):
                options = sorted(source(), key=_bulk)
                counts = [sum(p.sign(factor) != q.sign(factor) for p, q in clashes) for factor in options]
                if any(counts):
                    self.admit(options[counts.index(max(counts))])
                    break
            else:
                if not (options := self.related() or self.projected()):
                    raise OutOfWork
                for factor in options:
                    self.admit(factor)

    def clashes(self) -> list[tuple[Point, Point]]:
        self.work.spend(len(self.samples) * len(self.columns) / 4)
        first: dict[tuple[int, ...], Point] = {}
        pairs = [(p, first.setdefault(tuple(map(p.sign, self.columns)), p)) for p in self.samples]
        return [(p, q) for p, q in pairs if self.samples[p] != self.samples[q]]
