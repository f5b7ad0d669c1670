"""Steps whose answer SymPy finds and the checker certifies."""

from collections.abc import Callable, Sequence
from typing import Any

from symgum.algebra.ring import canonical
from symgum.authoring.narrative import enumeration
from symgum.authoring.processes import Processes
from symgum.authoring.scopes import By, equations_in, listed
from symgum.authoring.statements import Statement
from symgum.gaussian.unrolling import Unroller, moments_in
from symgum.proof import kernel, tactics
from symgum.proof.kernel import Fact
from symgum.terms import Eq, Expr, Formula, Rel, Sym, all_of, any_of, substitute, sum_of


class Solving(Processes):
    def solve(self, equations: By, unknowns: Any, by: By = (), note: str = "", **options: Any) -> Statement:
        """Solve known equations for symbols or moments. What it must divide by becomes a side condition.

        An equation in `by` that gives a symbol's value eliminates that symbol.
        """
        from symgum.authoring import proposals  # imports SymPy

        wanted = [self.expr(u) for u in (unknowns if isinstance(unknowns, list | tuple) else [unknowns])]
        facts = self._facts([*listed(by), *listed(equations)])
        unroll = Unroller(tactics.split(facts))
        values = {eq.left: eq.right for eq in equations_in(by) if isinstance(eq.left, Sym)}
        # A moment to solve for gets a name, tied to it by one more equation.
        names = [u if isinstance(u, Sym) else Sym(f"unknown {n}") for n, u in enumerate(wanted)]
        stated = [*equations_in(equations), *(Eq(n, u) for n, u in zip(names, wanted, strict=True) if n != u)]
        zeros = [substitute(unroll(eq.left - eq.right), values) for eq in stated]
        branches = proposals.solutions(zeros, names, [canonical(m) for m in moments_in(sum_of(zeros))])
        claim = any_of(all_of(Eq(u, b[n]) for u, n in zip(wanted, names, strict=True)) for b in branches)
        candidates = proposals.divisors(zeros, names, [value for branch in branches for value in branch.values()])
        facts += self._needed_divisors(claim, facts, candidates)
        solving = ("solving for ", *enumeration(wanted))
        statement = self._step(self._prove(claim, facts), self.prose(note) or solving, **options)
        if isinstance(claim, Rel):
            self._restatable(statement, lambda answer: Eq(wanted[0], answer), facts)
        return statement

    def _needed_divisors(self, claim: Formula, facts: Sequence[Fact], conditions: Sequence[Formula]) -> list[Fact]:
        if self._attempt(claim, facts):
            return []
        known = [fact.claim for fact in facts]
        kept = [kernel.side_condition(c) for c in conditions if tactics.may_be_given([c], known)]
        for condition in reversed(kept[:]):
            fewer = [other for other in kept if other is not condition]
            if fewer and self._attempt(claim, [*facts, *fewer]):
                kept = fewer
        return kept

    def ratio(self, top: Any, bottom: Any, note: str = "", **options: Any) -> Statement:
        """Find the factor that turns `bottom` into `top`. The claim has no division, so `bottom` may be zero."""
        from symgum.authoring import proposals

        top, bottom, facts = self.expr(top), self.expr(bottom), self._facts()
        unroll = Unroller(tactics.split(facts))
        answer = proposals.quotient(unroll(top), unroll(bottom))
        statement = self._step(self._prove(Eq(top, answer * bottom), facts), self.prose(note), **options)
        statement.own_answer = answer
        statement.establish(statement.fact)
        self._restatable(statement, lambda form: Eq(top, form * bottom), facts)
        return statement

    def geometric(self, ratio: Statement, first: Statement, n: Sym, start: int) -> Expr:
        """SymPy's closed form for a sequence with this ratio and first value: a guess, to prove by induction."""
        from symgum.authoring import proposals

        return proposals.geometric(ratio.answer, first.answer, n, start)

    def _restatable(self, statement: Statement, claim_for: Callable[[Expr], Formula], facts: Sequence[Fact]) -> None:
        def restate(value: Any) -> None:
            answer = self.expr(value)
            same = self._prove(Eq(statement.answer, answer), facts)
            statement.own_answer = answer
            statement.establish(self._prove(claim_for(answer), [statement.fact, same]))

        statement.on_restate = restate
