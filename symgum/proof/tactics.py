"""Search for proofs. Nothing here is trusted: every fact comes from a rule."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

from symgum.algebra.solver import BUDGET
from symgum.proof import kernel
from symgum.proof.kernel import Fact
from symgum.terms import (
    WHOLE_KINDS,
    And,
    Formula,
    Implies,
    Index,
    Named,
    Pow,
    Quant,
    Rel,
    Sym,
    conjuncts,
    free_symbols,
    walk,
)

# Given a claim and facts, more facts that may help: instances, unfolded definitions.
Support = Callable[[Formula, Sequence[Fact]], list[Fact]]


@lru_cache(maxsize=4096)
def _parts(fact: Fact) -> tuple[Fact, ...]:
    return tuple(fact if part is fact.claim else kernel.regroup(part, [fact]) for part in conjuncts(fact.claim))


def split(facts: Iterable[Fact]) -> list[Fact]:
    """One fact for each conjunct; of equal claims the first is kept."""
    found: dict[Formula, Fact] = {}
    for fact in facts:
        for part in _parts(fact):
            found.setdefault(part.claim, part)
    return list(found.values())


def fixed_symbols(fact: Fact) -> set[Sym]:
    """The symbols that the fact does not hold for every value of."""
    return {symbol for claim in fact.hyps + fact.given for symbol in free_symbols(claim)}


def _counts(claim: Formula) -> bool:
    return all(symbol.kind in WHOLE_KINDS for symbol in free_symbols(claim)) and not isinstance(claim, Quant)


def by_counting(claim: Formula, facts: Sequence[Fact]) -> Fact | None:
    """A claim about indices, from the facts about whole numbers alone."""
    return kernel.decide(claim, connected(claim, [fact for fact in facts if _counts(fact.claim)]), BUDGET // 20)


def settle(fact: Fact, conditions: Iterable[Formula], facts: Sequence[Fact]) -> Fact | None:
    """The fact without those of its hypotheses that are `conditions` on indices; None if one does not follow."""
    for condition in conditions:
        if (lemma := by_counting(condition, facts)) is None:
            return None
        fact = kernel.cut(fact, lemma)
    return fact


def connected(claim: Formula, facts: Sequence[Fact]) -> list[Fact]:
    """The facts that share symbols with the claim, directly or through each other."""
    reached, size = set(free_symbols(claim)), -1
    while size != len(reached):
        size = len(reached)
        for fact in facts:
            if not reached.isdisjoint(symbols := free_symbols(fact.claim)):
                reached.update(symbols)
    return [fact for fact in facts if not reached.isdisjoint(free_symbols(fact.claim))]


def _is_plain_arithmetic(claim: Formula) -> bool:
    return not any(isinstance(node, Quant | Index | Named) for node in walk(claim))


def prove(claim: Formula, facts: Sequence[Fact], support: Support) -> Fact | None:
    facts = split(facts)
    for fact in facts:
        if fact.claim == claim:
            return fact
    if not _is_plain_arithmetic(claim) and (found := _by_shape(claim, facts, support)):
        return found
    if isinstance(claim, Rel) and (found := kernel.decide(claim, (), BUDGET // 100)):
        return found
    near = connected(claim, facts)
    for premises in (near, facts) if len(near) < len(facts) else (facts,):
        if found := kernel.decide(claim, [*premises, *support(claim, premises)]):
            return found
    return kernel.decide(claim, near, 0) if _has_free_exponent(claim) else None


def _has_free_exponent(claim: Formula) -> bool:
    """Arithmetic knows few laws of such powers, and normal forms know the rest."""
    return any(isinstance(node, Pow) and free_symbols(node.exponent) for node in walk(claim))


def _by_shape(claim: Formula, facts: list[Fact], support: Support) -> Fact | None:
    match claim:
        case Named() | And():
            proved: list[Fact] = []
            for part in conjuncts(claim):
                if (found := prove(part, facts, support)) is None:
                    return None
                proved.append(found)
            return kernel.regroup(claim, proved)
        case Implies(premise, conclusion):
            found = prove(conclusion, [kernel.assume(premise), *facts], support)
            return found and kernel.discharge(found, premise)
        case Quant("forall", variables, body):
            found = prove(body, [fact for fact in facts if fixed_symbols(fact).isdisjoint(variables)], support)
            return found and kernel.generalize(found, variables)
    return None
