"""Chooses the draw, or the recursion, through which to rewrite a moment: that of its later variable."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from symgum.algebra.ring import constant_value, normal
from symgum.errors import RuleError
from symgum.proof import kernel, probability
from symgum.proof.instances import indexed_atoms, instances
from symgum.proof.kernel import Fact
from symgum.proof.tactics import settle
from symgum.terms import (
    ZERO,
    Call,
    Draw,
    Expr,
    Formula,
    Index,
    Kind,
    Model,
    Quant,
    Rel,
    Sym,
    free_symbols,
    is_integer,
    is_random,
    substitute,
)


class Unfolder:
    """Unfolds moments under some facts: models, equations between random variables, and bounds on indices."""

    def __init__(self, facts: Sequence[Fact]) -> None:
        self.facts = facts
        self.definitions = [(fact, part) for fact in facts for part in _definitions(fact.claim)]
        self._steps: dict[Expr, tuple[Fact, Draw | Rel] | None] = {}

    def step(self, moment: Expr) -> tuple[Fact, Draw | Rel] | None:
        """An equation from this moment to earlier ones, and the draw or equation that gave it."""
        if moment not in self._steps:
            self._steps[moment] = next(self._attempts(moment), None)
        return self._steps[moment]

    def unfolding(self, moments: Iterable[Expr]) -> dict[Expr, Fact]:
        """The equations for these moments, and for all that they lead to."""
        found: dict[Expr, Fact] = {}
        pending = list(moments)
        while pending:
            if (moment := pending.pop()) not in found and (step := self.step(moment)):
                found[moment] = step[0]
                pending += indexed_atoms([step[0].claim])
        return found

    def _attempts(self, moment: Expr) -> Iterator[tuple[Fact, Draw | Rel]]:
        sides: list[tuple[Expr, Expr | None]]
        match moment:
            case Call("E", (x,)):
                sides = [(x, None)]
            case Call("Cov", (x, y)):
                sides = [(x, y), (y, x)]
            case _:
                return
        for member, other in sides:
            for law, definition in self.definitions:
                if found := self._apply(law, definition, member, other):
                    yield found, definition

    def _apply(self, law: Fact, definition: Draw | Rel, member: Expr, other: Expr | None) -> Fact | None:
        if (found := _unfolded(law, definition, member, other)) is None:
            return None
        return settle(found, [hyp for hyp in found.hyps if hyp not in law.hyps], self.facts)


@lru_cache(maxsize=4096)
def _unfolded(law: Fact, definition: Draw | Rel, member: Expr, other: Expr | None) -> Fact | None:
    """The equation with its conditions on indices, which is the same under any facts."""
    claim = law.claim
    bound = claim.time if isinstance(claim, Model) else claim.variables[0] if isinstance(claim, Quant) else None
    target = definition.target if isinstance(definition, Draw) else definition.left
    if (time := _time_of(target, bound, member)) is None:
        return None
    try:
        if isinstance(definition, Draw):
            itself = substitute(target, {bound: time})
            return probability.drawn_moment(law, definition, time, itself if other == member else other)
        return probability.equal_moments(kernel.specialize(law, {bound: time}) if bound else law, other)
    except RuleError:
        return None


def _definitions(claim: Formula) -> Sequence[Draw | Rel]:
    match claim:
        case Model(body=draws):
            return draws
        case Quant("forall", (Sym(kind=Kind.NATURAL),), Rel() as body):
            return _definitions(body)
        case Rel("==", Index() | Sym() as left, _) if is_random(left):
            return [claim]
    return ()


def _time_of(target: Expr, time: Sym | None, member: Expr) -> Expr | None:
    """The value of `time` at which `target` is `member`."""
    match target, member:
        case Index(process, (pattern,)), Index(other, (index,)) if process == other:
            if time is None or time not in free_symbols(pattern):
                return ZERO if constant_value(pattern - index) == 0 else None
            value = normal(index - pattern + time) if constant_value(pattern - time) is not None else None
            return value if value is not None and is_integer(value) else None
    return ZERO if target == member else None


def support(claim: Formula, facts: Sequence[Fact]) -> list[Fact]:
    """The unfoldings and instances that bear on the moments in the claim and the facts."""
    unfolder, stated = Unfolder(facts), [claim, *(fact.claim for fact in facts)]
    unfolded = unfolder.unfolding(indexed_atoms(stated))
    used = instances(indexed_atoms([*stated, *(fact.claim for fact in unfolded.values())]), facts)
    unfolded |= unfolder.unfolding(indexed_atoms(fact.claim for fact in used))
    return [*unfolded.values(), *used]
