"""The verdict on one claim under assumptions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from symgum.algebra.solver import example
from symgum.analysis.entailment import entails, reduced
from symgum.proof import kernel, tactics
from symgum.proof.kernel import Fact
from symgum.proof.record import Verdict
from symgum.terms import Eq, Expr, Formula, Not, Term


@dataclass(frozen=True)
class Judgement:
    verdict: Verdict
    fact: Fact | None = None
    given: tuple[Formula, ...] = ()
    counterexample: Mapping[Term, Term] = field(default_factory=dict)
    residual: Expr | None = None
    reason: str = ""


def refute(claim: Formula, assumptions: Sequence[Formula] = ()) -> Mapping[Term, Term] | None:
    found = example(reduced([*assumptions, *tactics.domain_conditions(claim), Not(claim)]))
    return None if found is None else dict(found.items())


def looks_equal(left: Expr, right: Expr, assumptions: Sequence[Formula] = ()) -> bool:
    return entails([*assumptions, *tactics.domain_conditions(Eq(left, right))], Eq(left, right))


def judge(claim: Formula, assumptions: Sequence[Formula] = ()) -> Judgement:
    given = tactics.domain_conditions(claim)
    facts = [*map(kernel.assume, assumptions), *map(kernel.side_condition, given)]
    if tactics.may_be_given(given, assumptions) and (fact := kernel.decide(claim, facts)):
        return Judgement(Verdict.PROVED, fact, fact.given)
    found = refute(claim, assumptions)
    return Judgement(Verdict.OPEN) if found is None else Judgement(Verdict.REFUTED, counterexample=found)
