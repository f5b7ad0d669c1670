"""Tries a claim in samples. Only a failure that is exact, or certified by intervals, is a counterexample."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import chain, repeat
from typing import NamedTuple

from flint import ctx

from symgum.algebra.domain import defined, strict
from symgum.algebra.solver import example
from symgum.analysis.entailment import is_analytic, reduced
from symgum.analysis.evaluation import Scope
from symgum.analysis.kernels import COUNTING
from symgum.analysis.numbers import Undefined, Unknown
from symgum.analysis.samples import GENERIC, SIGNED, TIDY, Sample, Setting, drawn, setting_for
from symgum.terms import (
    And,
    Bind,
    Expr,
    Formula,
    Neg,
    Not,
    Num,
    Pred,
    Rel,
    Term,
    conjuncts,
    free_symbols,
    is_random,
    walk,
)

Counterexample = Mapping[Term, Term]
_BITS = 128
_GUESSING_SAMPLES, _MOST_UNKNOWN = 16, 6


class Search(NamedTuple):
    counterexample: Counterexample | None
    agreed: int = 0
    rounded: bool = False  # it fails as written, but not if its decimals were rounded
    blind: bool = False  # no sample could be evaluated


def _samples(claim: Formula, assumptions: tuple[Formula, ...]) -> Iterator[Sample]:
    """Small positive values come first, since a reader finds them the most convincing."""
    setting = setting_for(claim, assumptions)
    if not free_symbols(And((claim, *assumptions))):
        return drawn(setting, TIDY[:1], 1)
    costly = any(isinstance(node, Bind) and node.op not in COUNTING for node in walk(claim))
    rounds = (1, 1, 3) if costly else (3, 2, 8)
    return chain.from_iterable(map(drawn, repeat(setting), (TIDY, GENERIC[:-1], SIGNED), rounds))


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
    with ctx.workprec(_BITS):
        for sample in _samples(claim, assumptions):
            try:
                agreed += sample.scope.truth(claim, loosely=True) and sample.is_model()
            except Undefined:
                continue
            except Unknown:
                if (unknown := unknown + 1) >= _MOST_UNKNOWN and not agreed:
                    break
            if _is_false(sample.scope, claim) and sample.is_model():
                if not decimals or _is_false(Scope(sample, blurred=decimals), claim):
                    return Search(sample.described())
                rounded = True
    return Search(None, agreed, rounded, unknown >= _MOST_UNKNOWN and not agreed)


@lru_cache(maxsize=1_024)
def _shared(setting: Setting, seed: int) -> Sample:
    return Sample(setting, GENERIC[seed % len(GENERIC)], seed + 2)


def agreement(claim: Formula, assumptions: tuple[Formula, ...]) -> bool | None:
    """Whether it holds at two generic points; None if it cannot be evaluated. The samples remember their values."""
    setting, agreed, met = setting_for(claim, assumptions), 0, False
    with ctx.workprec(_BITS):
        for seed in range(_GUESSING_SAMPLES):
            if (sample := _shared(setting, seed)).is_possible and not (agreed and seed >= len(GENERIC) - 1):
                met = True
                try:
                    if not sample.scope.truth(claim, loosely=True):
                        return False
                except Undefined:
                    continue
                except Unknown:
                    return None
                if (agreed := agreed + 1) == 2:
                    break
    return bool(agreed) if met else None


def point_where_defined(term: Expr, assumptions: tuple[Formula, ...]) -> Counterexample | None:
    return _point_where(Pred("defined", (term,)), assumptions)


def _point_where(claim: Formula, assumptions: tuple[Formula, ...]) -> Counterexample | None:
    with ctx.workprec(_BITS):
        for sample in _samples(claim, assumptions):
            with suppress(Undefined, Unknown):
                if sample.scope.truth(claim) and sample.is_model():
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
    with ctx.workprec(_BITS):
        if any(_point_where(part, ()) is None for part in opaque if not free_symbols(part)):
            return False
        setting = setting_for(claim, assumptions)
        for sample in chain((_shared(setting, seed) for seed in range(len(GENERIC))), _samples(claim, assumptions)):
            with suppress(Undefined, Unknown):
                if sample.is_possible and sample.scope.truth(plain) and sample.is_model():
                    return True
    return None


def solver_counterexample(claim: Formula, assumptions: tuple[Formula, ...], budget: int) -> Counterexample | None:
    """For algebraic claims that fail only in a narrow region."""
    if _decimals(claim) or any(is_analytic(part) or is_random(part) for part in (claim, *assumptions)):
        return None
    sides = [side for part in conjuncts(claim) if isinstance(part, Rel) for side in (part.left, part.right)]
    found = example(reduced([*assumptions, *map(defined, sides), Not(claim)]), budget)
    return None if found is None else dict(found.items())
