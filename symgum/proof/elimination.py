"""The rules that rest on deciding the first-order theory of the reals. They raise `OutOfWork` or `OutOfTime`."""

from collections.abc import Iterator

from symgum.algebra.decision import is_satisfiable, is_true
from symgum.algebra.decomposition import Decomposition
from symgum.algebra.first_order import FirstOrder
from symgum.algebra.points import Point
from symgum.algebra.presolve import presolve
from symgum.algebra.race import decompose
from symgum.algebra.signs import Node, negate
from symgum.algebra.work import Work
from symgum.proof.kernel import Fact, derive, require
from symgum.terms import FALSE, TRUE, Formula, Iff


def valid(claim: Formula, work: Work) -> Fact | None:
    """The claim, or None if it is false for some real values of its free symbols."""
    problem = FirstOrder(claim)
    return None if is_satisfiable(negate(problem.node), len(problem.ring.atoms), work) else derive(claim)


class Elimination:
    """Decomposes the set of a formula once, and then checks proposed descriptions of it."""

    def __init__(self, formula: Formula, work: Work) -> None:
        self.formula, self._work = formula, work
        self.problem = FirstOrder(formula)
        self.node = presolve(self.problem.node, work)
        self._cells: Decomposition | None = None

    def truth(self) -> tuple[Formula, Fact]:
        """The truth value of a closed formula, and that they are equivalent."""
        require(not self.problem.free, "only a closed formula has a truth value")
        answer = TRUE if is_true(self.node, len(self.problem.ring.atoms), self._work) else FALSE
        return answer, derive(Iff(self.formula, answer))

    def cells(self) -> Decomposition:
        if self._cells is None:
            free = range(len(self.problem.free))
            self._cells = decompose(self._forms(), free, len(self.problem.ring.atoms), self._work)
        return self._cells

    def _forms(self) -> Iterator[Node]:
        yield self.node
        yield presolve(self.problem.node, self._work, lightly=True)

    def check(self, answer: Formula, enough: int) -> tuple[Fact | None, list[Point]]:
        """That the polynomial `answer` is equivalent, if so; and the points tried, with up to `enough` differences."""
        agrees, samples = self.cells().compare(self.problem.polynomial(answer), enough)
        return derive(Iff(self.formula, answer)) if agrees else None, samples
