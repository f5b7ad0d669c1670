"""Explains a step that could not be proved: its residual, a counterexample, and what would mend it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from typing import Any

from symgum.algebra.domain import is_arithmetic
from symgum.algebra.ring import factor
from symgum.errors import SymgumError
from symgum.gaussian.unfolding import support
from symgum.gaussian.unrolling import Unroller, counterexample
from symgum.proof import kernel, tactics
from symgum.proof.conditions import may_be_given
from symgum.proof.judging import judge, refute
from symgum.proof.kernel import Fact
from symgum.proof.record import Verdict
from symgum.syntax.plain_printer import plain
from symgum.terms import (
    Bind,
    Expr,
    Formula,
    Implies,
    Index,
    Kind,
    Model,
    Ne,
    Quant,
    Rel,
    Sym,
    Term,
    conjuncts,
    free_symbols,
    walk,
)

_HINTED_SYMBOLS = 8


class StepError(SymgumError):
    """A step is `refuted`, with a `counterexample`, or else `open`."""

    def __init__(
        self,
        claim: Formula,
        residual: Expr | None = None,
        counterexample: Mapping[Any, Term] | None = None,
        hint: Formula | None = None,
        plausible: bool = False,
    ) -> None:
        self.claim, self.residual, self.counterexample, self.hint = claim, residual, counterexample, hint
        self.verdict = Verdict.OPEN if counterexample is None else Verdict.REFUTED
        lines = [f"{self.verdict}: {plain(claim)}"]
        if residual is not None:
            lines.append(f"residual (left - right): {plain(residual)}")
        if counterexample:
            lines.append("counterexample: " + ", ".join(f"{plain(s)} = {plain(v)}" for s, v in counterexample.items()))
        remedy = f"it would hold if {plain(hint)}" if hint is not None else None
        if counterexample is None and hint is None:
            remedy = "name the results that it needs with by=, or take smaller steps"
            if plausible:
                lines.append("it holds at every point sampled, but no law proves it")
                remedy = "take smaller steps, or take it on trust with cite(claim, theorem)"
        super().__init__("\n  ".join(lines), remedy)


def explain(claim: Formula, facts: Sequence[Fact]) -> StepError:
    facts = tactics.split(facts)
    match claim:
        case Quant("forall", variables, body):
            return explain(body, [fact for fact in facts if tactics.fixed_symbols(fact).isdisjoint(variables)])
        case Implies(premise, conclusion):
            return explain(conclusion, [*facts, kernel.assume(premise)])
    if len(parts := conjuncts(claim)) > 1:
        for part in parts:
            if tactics.prove(part, facts, support) is None:
                return explain(part, facts)
    residual = None
    if isinstance(claim, Rel) and is_arithmetic(claim) and not any(isinstance(node, Bind) for node in walk(claim)):
        residual = factor(Unroller(facts)(claim.left - claim.right))
    # Derived facts follow from these, so a point that meets these meets them all.
    assumptions = list(dict.fromkeys(p for fact in tactics.connected(claim, facts) for p in fact.hyps + fact.given))
    hint = next((hint for hint in _hints(claim) if _mends(hint, claim, facts)), None)
    drawn = any(isinstance(assumption, Model) for assumption in assumptions)
    found = None if drawn else refute(claim, assumptions)
    point = counterexample(claim, assumptions) if found is None else found
    plausible = point is None and not drawn and judge(claim, assumptions).verdict is Verdict.NUMERIC
    return StepError(claim, None if plausible else residual, point, hint, plausible)


def with_missing_forall(error: StepError, assumed: Iterable[Formula], arbitrary: Set[Sym]) -> StepError:
    """Points out a law of a sequence that was assumed at one index, where the step is about others."""
    symbols = set(free_symbols(error.claim))
    for law in assumed if error.hint is None else ():
        for member in (node for node in walk(law) if isinstance(node, Index) and node.base in symbols):
            for index in (s for part in member.indices for s in free_symbols(part) if s in free_symbols(law)):
                if index in arbitrary or index not in symbols:
                    error.remedy = f"{plain(law)} is assumed for one {index.name} only; add forall={index.name}"
                    return error
    return error


def _hints(claim: Formula) -> Iterator[Formula]:
    numbers = [s for s in free_symbols(claim) if s.kind not in (Kind.RANDOM, Kind.FUNCTION) and not s.shape]
    for symbol in numbers[:_HINTED_SYMBOLS]:
        yield from (Ne(symbol, 0), symbol >= 0, symbol <= 0, symbol > 0)


def _mends(hint: Formula, claim: Formula, facts: Sequence[Fact]) -> bool:
    if not may_be_given([hint], [fact.claim for fact in facts]):
        return False
    return tactics.prove(claim, [*facts, kernel.assume(hint)], support) is not None
