"""Side conditions: those that a claim needs, and whether a proof may be `given` them."""

from collections.abc import Sequence

from symgum.algebra.domain import defined, guarded, strict
from symgum.analysis.counterexamples import is_existence
from symgum.analysis.divergence import asks_too_much
from symgum.analysis.entailment import context_for, contradictory, entails
from symgum.terms import FALSE, TRUE, And, Formula, Implies, Not, Quant, Rel, conjuncts, substitute


def domain_conditions(claim: Formula) -> list[Formula]:
    """What the sides of a comparison, or of each in a conjunction, need in order to be defined."""
    sides = [side for part in conjuncts(claim) if isinstance(part, Rel) for side in (part.left, part.right)]
    return list(dict.fromkeys(condition for side in sides for condition in conjuncts(defined(side))))


def open_conditions(claim: Formula, assumptions: tuple[Formula, ...]) -> tuple[Formula, ...]:
    """What the sides need in order to be defined, less what is plainly known."""
    needed = domain_conditions(claim)
    if not needed:
        return ()
    context, kept = context_for((claim, *assumptions)), []
    context.learn(part for assumption in assumptions for part in conjuncts(guarded(assumption)))
    for condition in needed:
        settled = condition if is_existence(condition) else context.settle(condition)
        if settled == FALSE:
            return (FALSE,)
        if settled != TRUE:
            kept.append(condition)
            context.learn([condition])
    return tuple(kept)


def may_be_given(conditions: Sequence[Formula], assumptions: Sequence[Formula]) -> bool:
    """Whether side conditions can hold with the assumptions, and with room to spare, so that they force no equality."""
    narrowed = [*map(strict, conditions), *(end for condition in conditions for end in _at_the_ends(condition))]
    if asks_too_much(conditions, assumptions) or any(entails(assumptions, Not(part), 0) for part in narrowed):
        return False
    return not conditions or contradictory([*assumptions, *narrowed]) is False


def _at_the_ends(condition: Formula) -> list[Formula]:
    """A condition on each term of a sum, for the first and the last."""
    match condition:
        case Quant("forall", (i,), Implies(And((Rel("<=", lower, _), Rel("<=", _, upper))))):
            return [substitute(condition.body, {i: end}) for end in (lower, upper)]
    return []
