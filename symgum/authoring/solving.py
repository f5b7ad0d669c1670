"""Steps whose answer SymPy finds and the checker certifies."""

from collections.abc import Callable, Sequence
from typing import Any

from symgum.algebra.ring import canonical, normal
from symgum.authoring import matrix_forms, rewriting
from symgum.authoring.narrative import enumeration
from symgum.authoring.places import located
from symgum.authoring.processes import Processes
from symgum.authoring.scopes import By, equations_in, listed
from symgum.authoring.statements import Statement
from symgum.errors import InputError
from symgum.gaussian.unrolling import Unroller, moments_in
from symgum.proof import kernel, tactics
from symgum.proof.conditions import domain_conditions, may_be_given
from symgum.proof.kernel import Fact
from symgum.terms import (
    TRUE,
    Bind,
    Eq,
    Expr,
    Formula,
    Rel,
    Sym,
    all_of,
    any_of,
    expr,
    free_symbols,
    is_matrix,
    product_of,
    substitute,
    sum_of,
    walk,
)


def _one_or_more(items: Any) -> list[Any]:
    return list(items) if isinstance(items, list | tuple) else [items]


def _under(premise: Formula, fact: Fact) -> Fact:
    return fact if premise == TRUE else kernel.discharge(fact, premise)


class Solving(Processes):
    def solve(self, equations: Any, unknowns: Any, by: By = (), note: str = "", **options: Any) -> Statement:
        """Solve for symbols, moments or one matrix. What it must divide by becomes a side condition.

        Equations that are formulas, not statements, become the premise of the result. An equation in `by` that gives
        a symbol's value eliminates that symbol.
        """
        wanted = [self.expr(unknown) for unknown in _one_or_more(unknowns)]
        stated = [equation for equation in _one_or_more(equations) if isinstance(equation, Statement)]
        premise = all_of(self.formula(e) for e in _one_or_more(equations) if not isinstance(e, Statement))
        with self._scope():
            supposed = self._suppose(premise, must_be_possible=True)
            facts = self._facts([*listed(by), *stated])
            stated += [Statement(supposed)] * (premise != TRUE)
            claim, divisors = self._solution(equations_in(stated), wanted, facts, by)
            facts += self._needed_divisors(claim, facts, divisors)
            fact = _under(premise, self._prove(claim, facts))
        statement = self._step(fact, self.prose(note) or ("solving for ", *enumeration(wanted)), **options)
        if isinstance(claim, Rel):
            self._restatable(statement, lambda answer: Eq(wanted[0], answer), facts, premise)
        return statement

    def _solution(
        self, equations: Sequence[Rel], wanted: Sequence[Expr], facts: Sequence[Fact], by: By
    ) -> tuple[Formula, list[Formula]]:
        """The proposed claim, and the conditions that it may need."""
        from symgum.authoring import proposals  # imports SymPy

        if any(map(is_matrix, wanted)):
            if len(wanted) != 1 or len(equations) != 1 or not isinstance(wanted[0], Sym):
                raise located(InputError("solve takes one equation for one matrix", "solve for them in turn"))
            zero = rewriting.differentiated(equations[0].left - equations[0].right, self._assumptions(), self._holds)
            return Eq(wanted[0], matrix_forms.solution(zero, wanted[0])), []
        unroll = Unroller(tactics.split(facts))
        values = {eq.left: eq.right for eq in equations_in(by) if isinstance(eq.left, Sym)}
        # A moment to solve for gets a name, tied to it by one more equation.
        names = [u if isinstance(u, Sym) else Sym(f"unknown {n}") for n, u in enumerate(wanted)]
        stated = [*equations, *(Eq(n, u) for n, u in zip(names, wanted, strict=True) if n != u)]
        zeros = [self._laid_open(zero, wanted) for eq in stated for zero in rewriting.entries(eq.left - eq.right)]
        words: dict[Expr, Expr] = {}
        zeros = [matrix_forms.as_number(zero, words) if is_matrix(zero) else zero for zero in zeros]
        zeros = [substitute(unroll(zero), values) for zero in zeros]
        branches = proposals.solutions(zeros, names, [canonical(m) for m in moments_in(sum_of(zeros))])
        divisors = proposals.divisors(zeros, names, [value for branch in branches for value in branch.values()])
        back = {name: word for word, name in words.items()}
        cases = [all_of(Eq(u, substitute(b[n], back)) for u, n in zip(wanted, names, strict=True)) for b in branches]
        possible = [case for case in cases if len(cases) == 1 or not self._attempt(~case, facts)]
        return any_of(possible or cases), [substitute(divisor, back) for divisor in divisors]

    def _laid_open(self, zero: Expr, wanted: Sequence[Expr]) -> Expr:
        """With the unknowns brought out of derivatives and sums. A sum that holds none stays as it was written."""
        if not any(isinstance(node, Bind) for node in walk(zero)):
            return zero
        zero = rewriting.differentiated(zero, self._assumptions(), self._holds)
        unknowns = {symbol for unknown in wanted for symbol in free_symbols(unknown)}
        hidden = any(isinstance(node, Bind) and not unknowns.isdisjoint(free_symbols(node)) for node in walk(zero))
        return rewriting.expanded(zero, self._holds) if hidden else zero

    def _needed_divisors(self, claim: Formula, facts: Sequence[Fact], conditions: Sequence[Formula]) -> list[Fact]:
        known, shown = [fact.claim for fact in facts], domain_conditions(claim)
        if self._attempt(claim, [*facts, *map(kernel.side_condition, shown)]):
            return []
        kept = [kernel.side_condition(c) for c in conditions if may_be_given([c], known)]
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
        statement.set_answer(answer)
        self._restatable(statement, lambda form: Eq(top, form * bottom), facts)
        return statement

    def geometric(self, ratio: Statement, first: Statement, n: Sym, start: int) -> Expr:
        """The closed form of a sequence with this ratio and first value: a guess, to prove by induction."""
        return product_of([expr(ratio.answer) ** normal(n - start), first.answer])

    def _restatable(
        self, statement: Statement, claim_for: Callable[[Expr], Formula], facts: Sequence[Fact], premise: Formula = TRUE
    ) -> None:
        def restate(value: Any) -> None:
            answer = self.expr(value)
            same = self._prove(Eq(statement.answer, answer), facts)
            statement.own_answer = answer
            solved = statement.fact if premise == TRUE else kernel.detach(statement.fact, kernel.assume(premise))
            statement.establish(_under(premise, self._prove(claim_for(answer), [solved, same])))

        statement.on_restate = restate
