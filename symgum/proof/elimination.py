"""The rules that rest on deciding the first-order theory of the reals. They raise `OutOfWork` or `OutOfTime`."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import combinations

from symgum.algebra.decision import are_disjoint, follows, is_satisfiable, is_true, presolve
from symgum.algebra.decomposition import Decomposition
from symgum.algebra.first_order import FirstOrder
from symgum.algebra.race import decompose
from symgum.algebra.signs import Node, join, negate
from symgum.algebra.work import Work
from symgum.proof.kernel import Fact, derive, require
from symgum.proof.steps import Method
from symgum.terms import FALSE, TRUE, And, Formula, Iff, Not, all_of, any_of


def valid(claim: Formula, work: Work) -> Fact | None:
    """The claim, or None if it is false for some real values of its free symbols."""
    problem = FirstOrder(claim)
    can_fail = is_satisfiable(negate(problem.node), len(problem.ring.atoms), work)
    return None if can_fail else derive(claim, by=Method.ELIMINATION)


def partition(formula: Formula, cases: Sequence[Formula], work: Work) -> list[Fact]:
    """That the formula is the union of the cases, and that no two of them overlap; or else nothing."""
    problem = FirstOrder(And((formula, *cases)))
    (whole, *parts), size = [presolve(part, work) for part in problem.parts()], len(problem.ring.atoms)
    inclusions = [*((part, [whole]) for part in parts), (whole, parts)]
    if not (all(follows(*pair, size, work) for pair in inclusions) and are_disjoint(parts, size, work)):
        return []
    union, disjoint = Iff(formula, any_of(cases)), all_of(Not(p & q) for p, q in combinations(cases, 2))
    return [derive(claim, by=Method.ELIMINATION) for claim in (union, disjoint)]


class Elimination:
    """Decomposes the set of a formula once, and then checks proposed descriptions of it."""

    def __init__(self, formula: Formula, work: Work) -> None:
        self.formula, self._work = formula, work
        self.problem = FirstOrder(formula)
        self.node = presolve(self.problem.node, work)
        self._forms = [self.node]

    def truth(self) -> tuple[Formula, Fact]:
        """The truth value of a closed formula, and that they are equivalent."""
        require(not self.problem.free, "only a closed formula has a truth value")
        answer = TRUE if is_true(self.node, len(self.problem.ring.atoms), self._work) else FALSE
        return answer, derive(Iff(self.formula, answer), by=Method.ELIMINATION)

    @cached_property
    def cells(self) -> Decomposition:
        return decompose(self._each_form(), range(len(self.problem.free)), len(self.problem.ring.atoms), self._work)

    def _each_form(self) -> Iterator[Node]:
        yield self.node
        self._forms.append(presolve(self.problem.node, self._work, lightly=True))
        yield self._forms[-1]

    def compare(self, answer: Formula) -> Fact | None:
        """That the polynomial `answer` is equivalent, if it is."""
        nodes, size = (self.node, self.problem.polynomial(answer)), len(self.problem.ring.atoms)
        differ = any(is_satisfiable(join(True, [p, negate(q)]), size, self._work) for p, q in (nodes, nodes[::-1]))
        return None if differ else derive(Iff(self.formula, answer), by=Method.ELIMINATION)

    def check(self, answer: Formula) -> Fact | None:
        """The same by the cells. Of their search, only its order of variables is used."""
        placed = self.cells.placed
        require(any(placed.node is form for form in self._forms), "these are the cells of another formula")
        is_same = placed.is_equivalent(self.problem.polynomial(answer))
        return derive(Iff(self.formula, answer), by=Method.ELIMINATION) if is_same else None
