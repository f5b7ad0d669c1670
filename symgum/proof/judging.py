"""The verdict on one claim under assumptions. A proof comes from the kernel, and a counterexample is a model."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from symgum.algebra.domain import INFINITY, defined, guarded, is_infinite
from symgum.algebra.ring import factor
from symgum.algebra.shapes import holds_matrix, shape_of
from symgum.algebra.solver import BUDGET
from symgum.analysis.counterexamples import has_room, point_where_defined, search, solver_counterexample
from symgum.analysis.divergence import asks_too_much
from symgum.analysis.entailment import by_normal_forms, contradictory
from symgum.analysis.interpretation import Counterexample
from symgum.analysis.samples import agreement, has_calculus
from symgum.analysis.sizing import sized
from symgum.errors import LimitError
from symgum.proof import kernel, tactics
from symgum.proof.conditions import may_be_given, open_conditions
from symgum.proof.hints import mending_condition
from symgum.proof.kernel import Fact
from symgum.proof.record import Verdict
from symgum.terms import (
    FALSE,
    TRUE,
    Apply,
    Bind,
    Call,
    Eq,
    Expr,
    Formula,
    Index,
    Not,
    Pred,
    Rel,
    Relation,
    Term,
    all_of,
    conjuncts,
    forall,
    free_symbols,
    per_node,
    walk,
)

_STEP_BUDGET = BUDGET // 10
_ROUNDS_OF_CONDITIONS, _ENOUGH_SAMPLES = 3, 3
_OPPOSITES: dict[Relation, tuple[Relation, ...]] = {">": ("==", "<"), "!=": ("==",)}
_TOO_LARGE = (LimitError, RecursionError, OverflowError)


@dataclass(frozen=True)
class Judgement:
    """A refuted claim has a `hint` if it would be proved with positive numbers or symmetric matrices."""

    verdict: Verdict
    fact: Fact | None = None
    given: tuple[Formula, ...] = ()
    counterexample: Counterexample = field(default_factory=dict)
    residual: Expr | None = None
    reason: str = ""
    refuted: tuple[Formula, tuple[Formula, ...]] | None = None  # the claim and its assumptions

    @cached_property
    def hint(self) -> Formula | None:
        return None if self.refuted is None else mending_condition(*self.refuted, prove)


def judge(claim: Formula, assumptions: Sequence[Formula] = ()) -> Judgement:
    try:
        return _judged(*prepared(claim, tuple(assumptions)))
    except _TOO_LARGE as error:
        return Judgement(Verdict.OPEN, reason=error.message if isinstance(error, LimitError) else "it is too large")


def prove(claim: Formula, assumptions: Sequence[Formula] = ()) -> Fact | None:
    """By normal forms alone, given that the sides are defined. It neither samples widely nor calls a solver."""
    with suppress(*_TOO_LARGE):
        claim, known = prepared(claim, tuple(assumptions))
        return _converging(_proved(claim, known, open_conditions(claim, known), 0))
    return None


def refute(claim: Formula, assumptions: Sequence[Formula] = ()) -> Counterexample | None:
    """Values at which every assumption holds, both sides are defined, and the claim is false."""
    with suppress(*_TOO_LARGE):
        claim, known = prepared(claim, tuple(assumptions))
        found = search(claim, known).counterexample
        return solver_counterexample(claim, known, _STEP_BUDGET) if found is None else found
    return None


def looks_equal(left: Expr, right: Expr, assumptions: Sequence[Formula] = ()) -> bool:
    """A quick guess from positive sample values, or from normal forms where no sample can be evaluated."""
    with suppress(*_TOO_LARGE):
        agrees = agreement(*prepared(Eq(left, right), tuple(assumptions)))
        return prove(Eq(left, right), assumptions) is not None if agrees is None else agrees
    return False


@per_node
def _bound_names(term: Term) -> frozenset[str]:
    own = [term.variable.name] if isinstance(term, Bind) and term.op != "derivative" else []
    return frozenset(own).union(*map(_bound_names, term.children()))


def prepared(claim: Formula, assumptions: tuple[Formula, ...]) -> tuple[Formula, tuple[Formula, ...]]:
    """With sizes inferred. An assumption on x[i], where the claim binds i, is one on every member."""
    parts = [part for assumption in assumptions for part in conjuncts(assumption)]
    if parts and (bound := _bound_names(claim) - {symbol.name for symbol in free_symbols(claim)}):
        parts = [_for_every(part, bound) for part in parts]
    claim, *known = sized((claim, *parts))
    return claim, tuple(known)


def _for_every(claim: Formula, names: frozenset[str]) -> Formula:
    places = {arg for node in walk(claim) if isinstance(node, Index | Apply) for arg in node.children()[1:]}
    return forall([symbol for symbol in free_symbols(claim) if symbol.name in names and symbol in places], claim)


def _facts(claim: Formula, assumptions: tuple[Formula, ...], given: tuple[Formula, ...]) -> list[Fact]:
    return [*tactics.connected(claim, [*map(kernel.assume, assumptions)]), *map(kernel.side_condition, given)]


def _proved(claim: Formula, assumptions: tuple[Formula, ...], given: tuple[Formula, ...], budget: int) -> Fact | None:
    if any(_is_ill_shaped(condition) for condition in given):
        return None
    fact = kernel.decide(claim, _facts(claim, assumptions, given), budget)
    if fact is None or not (fact.hyps or given):
        return fact
    room = has_room(claim, fact.hyps, given)
    return fact if (may_be_given(given or [TRUE], fact.hyps) if room is None else room) else None


def _converging(fact: Fact | None) -> Fact | None:
    """The search for divergence is slow, so it is spared integrals that have a value at a generic point."""
    if fact is None or (has_calculus(given := all_of(fact.given)) and agreement(given, fact.hyps, points=1)):
        return fact
    return None if asks_too_much(fact.given, fact.hyps) else fact


def _is_ill_shaped(condition: Formula) -> bool:
    return isinstance(condition, Pred) and shape_of(condition.args[0]) is None


def _wishes(claim: Formula, assumptions: tuple[Formula, ...], given: tuple[Formula, ...]) -> tuple[Formula, ...]:
    """Conditions of existence that a law asked for: convergence, a nonzero divisor, a base that has real powers."""
    context = by_normal_forms((*(fact.claim for fact in _facts(claim, assumptions, given)), Not(claim))).context
    wanted = [wish for wish in dict.fromkeys(context.wishes) if not _is_internal(wish)]
    return tuple(w for w in wanted if w not in given and context.settle(guarded(w)) not in (FALSE, TRUE))


def _is_internal(term: Term) -> bool:
    return any(symbol.name.startswith("#") or " #d" in symbol.name for symbol in free_symbols(term))


def _with_wishes(claim: Formula, assumptions: tuple[Formula, ...], given: tuple[Formula, ...]) -> Fact | None:
    if not all(isinstance(part, Rel) for part in conjuncts(claim)):  # a condition could empty a premise
        return None
    more = given
    for _ in range(_ROUNDS_OF_CONDITIONS):
        if not (wishes := _wishes(claim, assumptions, more)):
            return None
        more += wishes
        if fact := _proved(claim, assumptions, more, 0):
            added = more[len(given) :]
            for wish in added if len(added) > 1 else ():
                fact = _proved(claim, assumptions, tuple(c for c in fact.given if c != wish), 0) or fact
            return fact
    return None


def _beyond(claim: Formula, assumptions: tuple[Formula, ...], wishes: Sequence[Formula]) -> Counterexample | None:
    """A counterexample where a wish fails, which samples may have missed. Such a wish would mend the claim."""
    if has_calculus(claim) and not any(isinstance(node, Bind) and node.op == "limit" for node in walk(claim)):
        return None  # its samples are slow, and have no closed form where a wish fails
    places = [Rel(op, w.left, w.right) for w in wishes if isinstance(w, Rel) for op in _OPPOSITES.get(w.op, ())]
    # A wish is about Gamma's argument less a whole number, so Gamma may be negative only far beyond it.
    gammas = (node.args[0] for node in walk(claim) if isinstance(node, Call) and node.name in ("gamma", "factorial"))
    for place in (*places, *(Eq(2 * argument, odd) for argument in dict.fromkeys(gammas) for odd in (-1, -3))):
        if (found := search(claim, (*assumptions, place)).counterexample) is not None:
            return found
    return None


def _undefined_side(claim: Formula, assumptions: tuple[Formula, ...]) -> Judgement | None:
    if not isinstance(claim, Rel):
        return None
    for name, side, other in (("left", claim.left, claim.right), ("right", claim.right, claim.left)):
        if INFINITY not in walk(side) and point_where_defined(side, assumptions) is None:
            point = point_where_defined(other, assumptions)
            if point is not None and contradictory([*assumptions, defined(side)], _STEP_BUDGET):
                return Judgement(Verdict.REFUTED, counterexample=point, reason=f"the {name} side is defined nowhere")
    return None


def _residual(claim: Formula) -> Expr | None:
    if not isinstance(claim, Rel) or holds_matrix(claim) or INFINITY in walk(claim):
        return None
    return factor(claim.left - claim.right)


def _refuted(claim: Formula, assumptions: tuple[Formula, ...], found: Counterexample) -> Judgement:
    return Judgement(Verdict.REFUTED, counterexample=found, residual=_residual(claim), refuted=(claim, assumptions))


@lru_cache(maxsize=4_096)
def _judged(claim: Formula, assumptions: tuple[Formula, ...]) -> Judgement:
    if isinstance(claim, Rel) and (is_infinite(claim.left) or is_infinite(claim.right)):
        return Judgement(Verdict.OPEN, reason="an infinite value is not decided")
    given = open_conditions(claim, assumptions)
    if fact := _converging(_proved(claim, assumptions, given, 0)):
        return Judgement(Verdict.PROVED, fact, fact.given)
    sampled = search(claim, assumptions)
    if sampled.counterexample is not None:
        return _refuted(claim, assumptions, sampled.counterexample)
    if sampled.rounded:
        return Judgement(Verdict.NUMERIC, reason="the sides agree to the decimals written")
    if not sampled.agreed and (verdict := _undefined_side(claim, assumptions)):
        return verdict
    if fact := _converging(_with_wishes(claim, assumptions, given)):
        found = _beyond(claim, assumptions, [wish for wish in fact.given if wish not in given])
        return Judgement(Verdict.PROVED, fact, fact.given) if found is None else _refuted(claim, assumptions, found)
    # The solver adds nothing to normal forms on an equation between integrals that have no closed form.
    hopeless = sampled.blind and isinstance(claim, Rel) and claim.op == "=="
    if not hopeless and (fact := _converging(_proved(claim, assumptions, given, _STEP_BUDGET))):
        return Judgement(Verdict.PROVED, fact, fact.given)
    if (found := solver_counterexample(claim, assumptions, _STEP_BUDGET)) is not None:
        return _refuted(claim, assumptions, found)
    if sampled.agreed >= _ENOUGH_SAMPLES or (sampled.agreed and not free_symbols(claim)):
        return Judgement(Verdict.NUMERIC, residual=_residual(claim), reason="it holds at every sampled point")
    return Judgement(Verdict.OPEN, residual=_residual(claim), reason="no law proves it, and no model refutes it")
