"""A plane set cut into columns. Within a column its boundary is a stack of curves that do not meet."""

from collections.abc import Iterable
from itertools import combinations, pairwise

from symgum.algebra.blocks import is_quantified, signs_in
from symgum.algebra.cells import End
from symgum.algebra.claims import Placed
from symgum.algebra.covering import between
from symgum.algebra.first_order import FirstOrder
from symgum.algebra.reals import Real
from symgum.algebra.work import Work
from symgum.errors import InputError
from symgum.proof.elimination import Elimination
from symgum.regions.shortening import shortest
from symgum.syntax.plain_printer import plain
from symgum.terms import Expr, Formula


class Plane:
    """`cuts` are the values of x at which the stack changes."""

    def __init__(self, formula: Formula, x: Expr, y: Expr, work: Work) -> None:
        problem = FirstOrder(formula, (x, y))
        if len(problem.free) != 2:
            others = ", ".join(map(plain, problem.free[2:]))
            raise InputError(f"a plane set has two variables, but this one also has {others}", "give them values")
        if is_quantified(problem.node):
            problem = FirstOrder(shortest(Elimination(formula, work), work)[0], (x, y))
        self._placed = Placed(problem.node, (0, 1), 2, work)
        self.space, self.origin = self._placed.space, self._placed.origin
        polys = [self._placed.moved(leaf.poly, self._placed.levels) for leaf in signs_in(problem.node)]
        self.factors = list(dict.fromkeys(factor for poly in polys for factor in self.space.factors(poly)))

    def cuts(self) -> list[Real]:
        curves = [factor for factor in self.factors if factor.level == 1]
        found = [factor for factor in self.factors if factor.level == 0]
        found += [f for curve in curves for f in (*curve.discriminant, *curve.coefficient_factors(curve.degree))]
        found += [f for one, other in combinations(curves, 2) for f in one.resultant(other)]
        return sorted({root for factor in found for root in self.origin.roots(factor) or ()})

    def stack(self, x: Real) -> list[End]:
        """The curves over this value of x, from the bottom."""
        column, ends = self.origin.at(x), dict[Real, End]()
        for factor in self.factors:
            for index, root in enumerate(column.roots(factor) or () if factor.level == 1 else ()):
                ends.setdefault(root, End(root, factor, index))
        return [ends[root] for root in sorted(ends)]

    def holds(self, x: Real, y: Real) -> bool:
        return self._placed.claim.decided(self.origin.at(x).at(y))[0]


def middles(values: Iterable[Real]) -> list[Real]:
    """A rational number in each open interval that these ordered values cut the line into."""
    return [between(low, high) for low, high in pairwise([None, *values, None])]
