"""Small questions about conditions on parameters, and shorter forms of them, each within a budget of work."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from symgum.algebra.work import OutOfWork, Work
from symgum.errors import InputError
from symgum.proof import kernel
from symgum.proof.elimination import Elimination, valid
from symgum.proof.kernel import Fact
from symgum.regions.shortening import shortest
from symgum.syntax.plain_printer import plain
from symgum.terms import (
    FALSE,
    TRUE,
    And,
    Bind,
    Call,
    Formula,
    Iff,
    Implies,
    Not,
    Rel,
    Sym,
    Truth,
    all_of,
    conjuncts,
    free_symbols,
    implies,
    substitute,
    walk,
)

_SMALL_QUESTION, _SHORTENING = 30_000, 100_000
_LONGEST_TRIED, _MOST_SIMPLIFIED = 400, 6


def quickly(claim: Formula, units: int = _SMALL_QUESTION) -> Fact | None:
    """The claim, if a little work proves it. Of a sine, a cosine or an exponential, only the range is used."""
    if not free_symbols(claim) and (decided := kernel.decide(claim)):
        return decided
    waves = dict.fromkeys(n for n in walk(claim) if isinstance(n, Call) and n.name in ("sin", "cos", "exp"))
    names = {call: Sym(f"#{n}") for n, call in enumerate(waves)}
    ranges = all_of(x > 0 if call.name == "exp" else (x >= -1) & (x <= 1) for call, x in names.items())
    work, fact = Work(), None
    with suppress(InputError, OutOfWork), work.attempt(units):
        fact = valid(implies(ranges, substitute(claim, names)), work)
    if fact is None or not names:
        return fact
    fact = kernel.instantiate(fact, {x: call for call, x in names.items()})
    premise = kernel.decide(substitute(ranges, {x: call for call, x in names.items()}))
    return kernel.detach(fact, premise) if premise and not fact.hyps else None


def left_side(claim: Formula) -> Formula:
    return claim.left if isinstance(claim, Iff) else claim


def right_side(fact: Fact) -> Formula:
    return fact.claim.right if isinstance(fact.claim, Iff) else fact.claim


def shortened(claim: Formula, units: int = _SHORTENING) -> Fact | None:
    """That the claim is equivalent to a polynomial formula that reads better, if a little work finds one."""
    work = Work()
    with suppress(InputError), work.attempt(units):
        answer, fact = shortest(Elimination(claim, work), work)
        awkward = [n for n in walk(answer) if isinstance(n, Bind | Call) and n not in set(walk(claim))]
        if isinstance(answer, Truth) or (not awkward and _length(answer) < _length(claim)):
            return fact
    return None


def without_redundancy(parts: Sequence[Formula], context: Formula = TRUE) -> list[Formula]:
    """Without the parts that a little work shows to follow from the others, the longest first."""
    kept = list(parts)
    for part in sorted(parts, key=_length, reverse=True):
        others = [other for other in kept if other != part]
        if _length(part) < _LONGEST_TRIED and quickly(Implies(all_of([context, *others]), part)):
            kept = others
    return kept


def simpler_stability(parts: Sequence[Formula]) -> Iterator[Fact]:
    """The test's own inequalities are the familiar ones, so another form must be shorter by a whole inequality."""
    whole = all_of(parts)
    if len(free_symbols(whole)) > _MOST_SIMPLIFIED:
        return
    kept = FALSE if not free_symbols(whole) and quickly(Not(whole)) else all_of(without_redundancy(parts))
    if kept != whole and (same := quickly(Iff(whole, kept), _SHORTENING)):
        whole = kept
        yield same
    if isinstance(whole, Truth) or (same := shortened(whole)) is None:
        return
    relations = [node for node in walk(right_side(same)) if isinstance(node, Rel)]
    is_strict = all(relation.op in ("<", ">") for relation in relations)
    if len(free_symbols(whole)) < 2 or (is_strict and len(relations) < len(conjuncts(whole))):
        yield same


def without_implied(fact: Fact, condition: Formula, consequences: Sequence[Formula]) -> Fact:
    """Without the parts of its premise that are among the `consequences`, and follow from its part `condition`."""
    if not isinstance(claim := fact.claim, Implies):
        return fact
    parts, lemmas = conjuncts(claim.premise), {}
    for part in parts:
        if part in consequences and part not in conjuncts(condition):
            follows = implies(condition, part)
            if lemma := quickly(follows) or kernel.decide(follows):
                lemmas[part] = lemma if condition == TRUE else kernel.detach(lemma, _assumed(condition))
    known = kernel.regroup(claim.premise, [lemmas.get(part) or kernel.assume(part) for part in parts])
    return kernel.discharge(kernel.detach(fact, known), all_of(part for part in parts if part not in lemmas))


def _assumed(condition: Formula) -> Fact:
    return kernel.regroup(condition, list(map(kernel.assume, conjuncts(condition))))


def with_short_premise(fact: Fact) -> Fact:
    if isinstance(fact.claim, Implies) and (same := shortened(fact.claim.premise, _SMALL_QUESTION)):
        premise = right_side(same)
        if follows := quickly(Implies(premise, fact.claim.premise)):
            return kernel.discharge(kernel.detach(fact, kernel.detach(follows, kernel.assume(premise))), premise)
    return fact


def _length(claim: Formula) -> int:
    return len(plain(claim)) + 8 * sum(isinstance(node, Rel) for node in walk(claim))


def connected(parts: Sequence[Formula]) -> list[list[Formula]]:
    """In groups that share no symbol."""
    groups: list[list[Formula]] = []
    for part in parts:
        touching = [g for g in groups if set(free_symbols(part)) & set(free_symbols(And(tuple(g))))]
        groups = [*(g for g in groups if not any(g is t for t in touching)), [*(p for g in touching for p in g), part]]
    return groups
