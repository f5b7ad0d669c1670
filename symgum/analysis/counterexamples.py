"""Tries a claim in samples. Only a failure that is exact, or certified by intervals, is a counterexample."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import chain
from typing import NamedTuple

from flint import ctx

from symgum.algebra.domain import defined, strict
from symgum.analysis.entailment import is_analytic
from symgum.analysis.evaluation import BITS, Scope
from symgum.analysis.examples import example
from symgum.analysis.interpretation import Counterexample
from symgum.analysis.numbers import Undefined, Unknown
from symgum.analysis.samples import generic_samples, samples
from symgum.terms import And, Expr, Formula, Neg, Not, Num, Pred, Rel, conjuncts, free_symbols, is_random, walk

_MOST_UNKNOWN = 6


class Search(NamedTuple):
    counterexample: Counterexample | None
    agreed: int = 0
    rounded: bool = False  # it fails as written, but not if its decimals were rounded
    blind: bool = False  # no sample could be evaluated


def _decimals(claim: Formula) -> set[Num]:
    """Those that may have been rounded: a whole side, or any with two places or more."""
    if not (isinstance(claim, Rel) and claim.op == "=="):
        return set()
    sides = [side.arg if isinstance(side, Neg) else side for side in (claim.left, claim.right)]
    return {node for node in walk(claim) if isinstance(node, Num) and node.places > (node not in sides)}


def _is_false(scope: Scope, claim: Formula) -> bool:
    with suppress(Undefined, Unknown):
        return not scope.truth(claim)
    return False


def search(claim: Formula, assumptions: tuple[Formula, ...]) -> Search:
    agreed, unknown, rounded, decimals = 0, 0, False, _decimals(claim)
    with ctx.workprec(BITS):
        for sample in samples(claim, assumptions):
            try:
                agreed += sample.scope.truth(claim, loosely=True) and sample.is_model(assumptions, claim)
            except Undefined:
                continue
            except Unknown:
                if (unknown := unknown + 1) >= _MOST_UNKNOWN and not agreed:
                    break
            if _is_false(sample.scope, claim) and sample.is_model(assumptions, claim):
                if not decimals or _is_false(Scope(sample, blurred=decimals), claim):
                    return Search(sample.described())
                rounded = True
    return Search(None, agreed, rounded, unknown >= _MOST_UNKNOWN and not agreed)


def point_where_defined(term: Expr, assumptions: tuple[Formula, ...]) -> Counterexample | None:
    return _point_where(Pred("defined", (term,)), assumptions)


def _point_where(claim: Formula, assumptions: tuple[Formula, ...]) -> Counterexample | None:
    with ctx.workprec(BITS):
        for sample in samples(claim, assumptions):
            with suppress(Undefined, Unknown):
                if sample.scope.truth(claim) and sample.is_model(assumptions, claim):
                    return sample.described()
    return None


def is_existence(condition: Formula) -> bool:
    """That an integral, a series, a limit or a moment exists."""
    return isinstance(condition, Pred) and condition.name == "defined"


def has_room(claim: Formula, assumptions: tuple[Formula, ...], conditions: Sequence[Formula]) -> bool | None:
    """Whether side conditions hold strictly in some model of the assumptions; None if sampling cannot tell.

    That an integral, a series or a moment exists is left open if it has parameters, and must be shown if not.
    """
    opaque = [part for part in conditions if is_existence(part) and not is_random(part)]
    plain = And(tuple(strict(part) for part in conditions if part not in opaque))
    with ctx.workprec(BITS):
        if any(_point_where(part, ()) is None for part in opaque if not free_symbols(part)):
            return False
        for sample in chain(generic_samples(claim, assumptions), samples(claim, assumptions)):
            with suppress(Undefined, Unknown):
                if sample.scope.truth(plain) and sample.is_model(assumptions, claim):
                    return True
    return None


def solver_counterexample(claim: Formula, assumptions: tuple[Formula, ...], budget: int) -> Counterexample | None:
    """For algebraic claims that fail only in a narrow region."""
    if _decimals(claim) or any(is_analytic(part) or is_random(part) for part in (claim, *assumptions)):
        return None
    sides = [side for part in conjuncts(claim) if isinstance(part, Rel) for side in (part.left, part.right)]
    found = example([*assumptions, *map(defined, sides), Not(claim)], budget)
    return None if found is None else dict(found.items())
