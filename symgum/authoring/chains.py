"""Chains of =, <= and <, proved one link at a time."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import pairwise
from typing import Any, Self

from symgum.algebra.ring import Ring, canonical
from symgum.analysis.moments import expand_moments
from symgum.authoring import rewriting
from symgum.authoring.failures import StepError
from symgum.authoring.instances import substituted
from symgum.authoring.places import located
from symgum.authoring.scopes import By, Scopes, listed
from symgum.authoring.statements import Statement
from symgum.errors import InputError, RuleError, SymgumError
from symgum.gaussian.unfolding import Unfolder
from symgum.gaussian.unrolling import moments_in, rewritten
from symgum.proof import kernel, tactics
from symgum.proof.kernel import Fact
from symgum.proof.record import Chain, Link, Prose
from symgum.syntax.plain_printer import plain
from symgum.terms import Expr, Formula, Rel, Relation, conjuncts, is_matrix, substitute


class Calc(Statement):
    """The statement that relates the chain's first term to its last."""

    def __init__(
        self, scopes: Scopes, first: Expr, on_link: Callable[[Calc], None], reason_for: Callable[[Any], Prose]
    ) -> None:
        super().__init__()
        self._scopes, self._on_link, self._reason_for = scopes, on_link, reason_for
        self.chain = Chain(first, ())
        self._links: list[Fact] = []

    @property
    def last(self) -> Expr:
        return self.chain.links[-1].term if self.chain.links else self.chain.first

    def eq(self, term: Any, by: By = (), note: str = "") -> Self:
        return self._link("==", term, by, self._scopes._reason(note, by))

    def le(self, term: Any, by: By = (), note: str = "") -> Self:
        return self._link("<=", term, by, self._scopes._reason(note, by))

    def lt(self, term: Any, by: By = (), note: str = "") -> Self:
        return self._link("<", term, by, self._scopes._reason(note, by))

    def ge(self, term: Any, by: By = (), note: str = "") -> Self:
        return self._link(">=", term, by, self._scopes._reason(note, by))

    def gt(self, term: Any, by: By = (), note: str = "") -> Self:
        return self._link(">", term, by, self._scopes._reason(note, by))

    def expand(self, note: str = "expanding") -> Self:
        """Multiply out, also through sums, integrals, moments, traces and logarithms of positive factors."""
        return self._rewritten([rewriting.expanded(self.last, self._scopes._holds)], note)

    def factor(self, note: str = "factoring") -> Self:
        return self._rewritten([rewriting.factored(self.last)], note)

    def collect(self, *symbols: Any, note: str = "collecting terms") -> Self:
        atoms = [atom if is_matrix(atom) else canonical(atom) for atom in map(self._scopes.expr, symbols)]
        return self._rewritten([rewriting.collected(self.last, atoms)], note)

    def complete_square(self, symbol: Any, note: str = "completing the square") -> Self:
        return self._rewritten([rewriting.square_completed(self.last, self._scopes.expr(symbol))], note)

    def substitute(self, equations: By, note: str = "") -> Self:
        """Replace the left side of each equation, where it stands as written, by its right side."""
        if (changed := substituted([equation.claim for equation in listed(equations)], self.last)) == self.last:
            raise located(InputError(f"no left side of these equations stands in {plain(self.last)}", "use .eq(...)"))
        return self.eq(changed, equations, note)

    def differentiate(self, note: str = "differentiating") -> Self:
        """Carry out the derivatives and gradients."""
        return self._rewritten(
            [rewriting.differentiated(self.last, self._scopes._assumptions(), self._scopes._holds)], note
        )

    def evaluate(self, note: str = "evaluating") -> Self:
        """Carry out the sums, integrals, limits, and operations on explicit matrices."""
        from symgum.authoring.closed_forms import values  # imports SymPy

        return self._rewritten(values(self.last, self._scopes._assumptions(), self._scopes._holds), note)

    def simplify(self, note: str = "simplifying") -> Self:
        """The shortest form that can be found and proved."""
        from symgum.authoring.closed_forms import shorter_forms

        return self._rewritten(shorter_forms(self.last, self._scopes._assumptions(), self._scopes._holds), note)

    def _rewritten(self, candidates: Iterable[Expr], note: str) -> Self:
        """Continue with the first candidate that can be proved. A line that is unchanged is not repeated."""
        failures: list[SymgumError] = []
        for candidate in candidates:
            try:
                return self if candidate == self.last and self.chain.links else self.eq(candidate, note=note)
            except (StepError, RuleError) as failure:
                failures.append(failure)
        nothing = RuleError(f"no closed form of {plain(self.last)} was found", "write the next line with .eq(...)")
        raise failures[0] if failures else located(nothing)

    def unfold(self, times: int = 100) -> Self:
        """Rewrite the moments through the draws of their later variables, a link for each round."""
        unfolder = Unfolder(tactics.split(self._scopes._facts()))
        for _ in range(times):
            current = expand_moments(self.last)
            steps = {moment: step for moment in moments_in(current) if (step := unfolder.step(canonical(moment)))}
            if not steps:
                break
            following = substitute(current, {moment: rewritten(moment, fact) for moment, (fact, _) in steps.items()})
            following = rewriting.collected(following, [a for a in Ring.ordered(following).atoms if moments_in(a)])
            self._link("==", following, (), self._reason_for([used for _, used in steps.values()]))
        return self

    def _link(self, op: Relation, term: Any, by: By, note: Prose) -> Self:
        term = self._scopes.expr(term)
        # A rewriting that changed nothing stands only until there is a real line.
        earlier = [link for link in self.chain.links if link.term != self.chain.first or self.chain.links[1:]]
        chain = replace(self.chain, links=(*earlier, Link(op, term, note)))
        overall = Rel(_overall({link.op for link in chain.links}), chain.first, term)
        links = [*self._links, self._scopes._prove(Rel(op, self.last, term), self._scopes._facts(by))]
        whole = links[0] if len(links) == 1 else kernel.decide(overall, [self.fact, links[-1]])
        if whole is None:
            raise located(RuleError("the links hold, but could not be joined", "split the chain"))
        whole = whole if len(links) == 1 else self._scopes._with_sound_conditions(whole)
        self.chain, self._links = chain, links
        self.establish(whole)
        self._on_link(self)
        return self


def links_in(written: Formula) -> list[Rel]:
    """The links of a chain that was written as one formula, such as `a = b <= c`."""
    links = [part for part in conjuncts(written) if isinstance(part, Rel) and part.op != "!="]
    if links != conjuncts(written) or any(one.right != other.left for one, other in pairwise(links)):
        raise located(InputError(f"{plain(written)} is not a chain", "prove it with have"))
    return links


def _overall(ops: set[Relation]) -> Relation:
    if ops & {"<", "<="} and ops & {">", ">="}:
        raise located(RuleError("a chain cannot go both up and down", "start a new chain"))
    return next(op for op in ("<", ">", "<=", ">=", "==") if op in ops)
