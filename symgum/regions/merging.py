"""Fewer cases: a double root, or a pivot that made no difference, needs no case of its own."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import permutations

from symgum.algebra.ring import atoms_of
from symgum.algebra.work import Work
from symgum.proof.elimination import valid
from symgum.proof.record import Case
from symgum.regions.shortening import shorter
from symgum.terms import TRUE, Eq, Formula, Rel, Sym, all_of, conjuncts, free_symbols, implies, walk

_FOR_A_PAIR, _FOR_ALL = 30_000, 180_000


def merged(cases: list[Case], work: Work) -> list[Case]:
    """Let a case take in another whose values are its own there, if its condition gets hardly longer."""
    left = dict(enumerate(cases))
    with work.attempt(_FOR_ALL):
        for one, two in permutations(range(len(cases)), 2):
            if one in left and two in left and left[one].values.keys() == left[two].values.keys():
                work.spend(100)
                with work.attempt(_FOR_A_PAIR):
                    if (when := _either(left[one], left[two], work)) is not None:
                        left[one] = replace(left[one], when=when)
                        del left[two]
    return list(left.values())


def _either(keeper: Case, other: Case, work: Work) -> Formula | None:
    ours, theirs = conjuncts(keeper.when), conjuncts(other.when)
    if ours == theirs:  # the cases are disjoint, so their values differ
        return None

    def follows(claim: Formula) -> bool:
        return claim in theirs or valid(implies(other.when, claim), work) is not None

    different = (Eq(value, other.values[u]) for u, value in keeper.values.items() if value != other.values[u])
    if not all(_may_agree(values, other.when) and follows(values) for values in different):
        return None
    apart = all_of(part for part in ours if part not in theirs) | all_of(part for part in theirs if part not in ours)
    if len(free_symbols(apart)) <= 2:
        when = all_of([*(part for part in ours if part in theirs), shorter(apart, work)])
        return when if _comparisons(when) <= max(_comparisons(keeper.when), _comparisons(other.when)) + 1 else None
    when = all_of(next(filter(follows, _weakenings(part))) for part in ours)
    return when if valid(implies(when, keeper.when | other.when), work) else None


def _may_agree(values: Rel, when: Formula) -> bool:
    """Different rational functions agree only where some equation holds."""
    return any(isinstance(node, Rel) and node.op == "==" for node in walk(when)) or not all(
        isinstance(atom, Sym) for side in (values.left, values.right) for atom in atoms_of(side)
    )


def _weakenings(part: Formula) -> Iterator[Formula]:
    yield part
    if isinstance(part, Rel) and part.op in ("<", ">"):
        yield Rel("<=" if part.op == "<" else ">=", part.left, part.right)
    yield TRUE


def _comparisons(formula: Formula) -> int:
    return sum(isinstance(node, Rel) for node in walk(formula))
