"""Chains of =, <= and <, proved one link at a time."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any, Self

from symgum.algebra.ring import Ring, canonical, factor
from symgum.analysis.moments import expand_moments
from symgum.authoring import rewriting
from symgum.authoring.narrative import located
from symgum.authoring.scopes import By, Scopes, equations_in
from symgum.authoring.statements import Statement
from symgum.errors import InputError, RuleError
from symgum.gaussian.covariance import Calculus
from symgum.gaussian.unrolling import moments_in, rewritten
from symgum.proof import kernel, tactics
from symgum.proof.kernel import Fact
from symgum.proof.record import Chain, Link, Prose
from symgum.syntax.plain_printer import plain
from symgum.terms import Bind, Expr, Rel, Relation, substitute, walk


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
        return self.eq(rewriting.expanded(self.last), note=note)

    def factor(self, note: str = "factoring") -> Self:
        return self.eq(factor(self.last), note=note)

    def collect(self, *symbols: Any, note: str = "collecting terms") -> Self:
        return self.eq(rewriting.collected(self.last, [canonical(self._scopes.expr(s)) for s in symbols]), note=note)

    def complete_square(self, symbol: Any, note: str = "completing the square") -> Self:
        return self.eq(rewriting.square_completed(self.last, self._scopes.expr(symbol)), note=note)

    def substitute(self, equations: By, note: str = "") -> Self:
        """Replace the left side of each equation, where it stands as written, by its right side."""
        changed = substitute(self.last, {equation.left: equation.right for equation in equations_in(equations)})
        if changed == self.last:
            raise located(InputError(f"no left side of these equations stands in {plain(self.last)}", "use .eq(...)"))
        return self.eq(changed, equations, note)

    def differentiate(self, note: str = "differentiating") -> Self:
        """Carry out the derivatives."""
        slopes = [node for node in walk(self.last) if isinstance(node, Bind) and node.op == "derivative"]
        return self.eq(substitute(self.last, {node: rewriting.by_sympy(node, "doit") for node in slopes}), note=note)

    def evaluate(self, note: str = "evaluating") -> Self:
        """Carry out the sums, integrals, limits and determinants, as far as SymPy can."""
        return self.eq(rewriting.by_sympy(self.last, "doit"), note=note)

    def unfold(self, times: int = 100) -> Self:
        """Rewrite the moments through the draws of their later variables, a link for each round."""
        calculus = Calculus(tactics.split(self._scopes._facts()))
        for _ in range(times):
            current = expand_moments(self.last)
            steps = {moment: step for moment in moments_in(current) if (step := calculus.step(canonical(moment)))}
            if not steps:
                break
            following = substitute(current, {moment: rewritten(moment, fact) for moment, (fact, _) in steps.items()})
            following = rewriting.collected(following, [a for a in Ring.ordered(following).atoms if moments_in(a)])
            self._link("==", following, (), self._reason_for([used for _, used in steps.values()]))
        return self

    def _link(self, op: Relation, term: Any, by: By, note: Prose) -> Self:
        term = self._scopes.expr(term)
        chain = replace(self.chain, links=(*self.chain.links, Link(op, term, note)))
        overall = Rel(_overall({link.op for link in chain.links}), chain.first, term)
        links = [*self._links, self._scopes._prove(Rel(op, self.last, term), self._scopes._facts(by))]
        whole = links[0] if len(links) == 1 else kernel.decide(overall, [self.fact, links[-1]])
        if whole is None:
            raise located(RuleError("the links hold, but could not be joined", "split the chain"))
        self._scopes._check_given(whole.given, self._scopes._assumptions(), overall)
        self.chain, self._links = chain, links
        self.establish(whole)
        self._on_link(self)
        return self


def _overall(ops: set[Relation]) -> Relation:
    if ops & {"<", "<="} and ops & {">", ">="}:
        raise located(RuleError("a chain cannot go both up and down", "start a new chain"))
    return next(op for op in ("<", ">", "<=", ">=", "==") if op in ops)
