"""Whether premises entail a claim: the one question that the kernel asks."""

from collections.abc import Sequence
from functools import lru_cache

from symgum.algebra.domain import guarded
from symgum.algebra.encoding import Encoding
from symgum.algebra.solver import BUDGET, consistent
from symgum.analysis.laws import congruences, power_laws
from symgum.analysis.moments import expand_moments
from symgum.terms import Formula, Not


def reduced(claims: Sequence[Formula]) -> tuple[Formula, ...]:
    """Equivalent formulas that arithmetic can read."""
    return tuple(expand_moments(guarded(claim)) for claim in claims)


def contradictory(claims: Sequence[Formula], budget: int = BUDGET) -> bool | None:
    """True if the claims cannot all hold; False if no contradiction is found; None if out of budget."""
    return _contradictory(tuple(claims), budget)


@lru_cache(maxsize=20_000)
def _contradictory(claims: tuple[Formula, ...], budget: int) -> bool | None:
    problem = reduced(claims)
    atoms = Encoding(problem).free
    problem += tuple(power_laws(atoms))
    outcome = consistent(problem, budget)
    if outcome and (extra := tuple(congruences(atoms))):
        outcome = consistent(problem + extra, budget // 10) is not False
    return None if outcome is None else not outcome


def entails(premises: Sequence[Formula], claim: Formula, budget: int = BUDGET) -> bool:
    return bool(contradictory([*premises, Not(claim)], budget))
