"""The assumptions that define sequences, which are followed rather than tested: draws, recursions, covariances."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from functools import lru_cache
from typing import NamedTuple

from symgum.numeric.outcome import Unsupported
from symgum.numeric.subterms import subterms
from symgum.terms import (
    Add,
    Call,
    Draw,
    Expr,
    Formula,
    Implies,
    Index,
    Kind,
    Model,
    Quant,
    Rel,
    Sym,
    Term,
    conjuncts,
    forall,
    free_symbols,
    rational_value,
)


class Rule(NamedTuple):
    """`sequence[time + offset]`, or without a time `sequence[offset]`, is `mean` plus noise of this `variance`."""

    sequence: Sym
    time: Sym | None
    offset: int
    mean: Expr
    variance: Expr | None = None


class Entry(NamedTuple):
    """For all natural `variables` that pass the `guards`, `Cov(sequence[row], sequence[column])` is `value`."""

    sequence: Sym
    variables: tuple[Sym, ...]
    guards: tuple[Rel, ...]
    row: Expr
    column: Expr
    value: Expr


class Laws(NamedTuple):
    rules: tuple[Rule, ...] = ()
    entries: tuple[Entry, ...] = ()
    means: tuple[Rule, ...] = ()  # of the random sequences that no rule defines

    @property
    def drawn(self) -> tuple[Sym, ...]:
        return tuple(dict.fromkeys(rule.sequence for rule in self.rules if rule.variance is not None))

    @property
    def sequences(self) -> set[Sym]:
        return {rule.sequence for rule in self.rules} | {entry.sequence for entry in self.entries}

    def joined(self, other: Laws, replacing: Collection[Sym]) -> Laws:
        return Laws(
            (*(rule for rule in self.rules if rule.sequence not in replacing), *other.rules),
            (*(entry for entry in self.entries if entry.sequence not in replacing), *other.entries),
            (*(mean for mean in self.means if mean.sequence not in replacing), *other.means),
        )


NO_LAWS = Laws()


@lru_cache(maxsize=4096)
def sequences_in(term: Term) -> frozenset[Sym]:
    return frozenset(node.base for node in subterms(term) if isinstance(node, Index) and isinstance(node.base, Sym))


def model_rules(model: Model) -> list[Rule]:
    return [_drawn(draw, model.time) for draw in model.body]


def split_laws(parts: Iterable[Formula], unknowns: Collection[Sym]) -> tuple[Laws, list[Formula]]:
    """The laws that a conjunction gives to `unknowns`, and the conditions that are left to test."""
    rules: list[Rule] = []
    entries: list[Entry] = []
    rest: list[Formula] = []
    for part in sorted(parts, key=lambda part: not isinstance(part, Model)):
        if isinstance(part, Model) and all(draw.target.base in unknowns for draw in part.body):
            rules += model_rules(part)
            for draw in part.body:
                rest.append(forall([part.time] * (part.time in free_symbols(draw.variance)), draw.variance >= 0))
        elif (rule := _recursion(part)) and rule.sequence in unknowns and not _overlaps(rule, rules):
            rules.append(rule)
        else:
            rest.append(part)
    defined = {rule.sequence for rule in rules}
    found = {part: _entry(part) for part in rest}
    open_entries = {part: e for part, e in found.items() if e and e.sequence in unknowns and e.sequence not in defined}
    entries += open_entries.values()
    means = {m.sequence: m for m in map(_mean, rest) if m and m.sequence in unknowns and m.sequence not in defined}
    return Laws(tuple(rules), tuple(entries), tuple(means.values())), [
        part for part in rest if part not in open_entries
    ]


def _overlaps(new: Rule, rules: list[Rule]) -> bool:
    return any(
        old.offset == new.offset or (old if old.offset < new.offset else new).time is not None
        for old in rules
        if old.sequence == new.sequence
    )


def position(index: Expr, time: Sym | None) -> tuple[Sym | None, int] | None:
    """`t + 2` as t and 2, and `2` as None and 2."""
    parts = list(index.terms if isinstance(index, Add) else (index,))
    moves = time is not None and time in parts
    if time is not None and moves:
        parts.remove(time)
    offset = rational_value(Add(tuple(parts)))
    if offset is None or offset.denominator != 1 or offset < 0:
        return None
    return time if moves else None, int(offset)


def _drawn(draw: Draw, time: Sym) -> Rule:
    match draw.target:
        case Index(Sym() as process, (index,)) if place := position(index, time):
            return Rule(process, *place, draw.mean, draw.variance)
    raise Unsupported(f"a draw must be at a time such as 0, {time.name} or {time.name} + 1")


def _recursion(part: Formula) -> Rule | None:
    time = None
    if isinstance(part, Quant) and part.op == "forall" and [v.kind for v in part.variables] == [Kind.NATURAL]:
        time, part = part.variables[0], part.body
    match part:
        case Rel("==", Index(Sym(shape=()) as sequence, (index,)) as member, value) if member not in subterms(value):
            if (place := position(index, time)) and place[0] == time:
                return Rule(sequence, *place, value)
    return None


def _mean(part: Formula) -> Rule | None:
    match part:
        case Quant("forall", (time,), Rel("==", Call("E", (Index(Sym(_, Kind.RANDOM) as y, (index,)),)), value)):
            if index == time and all(symbol.kind is not Kind.RANDOM for symbol in free_symbols(value)):
                return Rule(y, time, 0, value)
    return None


def _entry(part: Formula) -> Entry | None:
    variables: tuple[Sym, ...] = ()
    guards: list[Formula] = []
    while isinstance(part, Implies) or (isinstance(part, Quant) and part.op == "forall"):
        if isinstance(part, Quant):
            variables, part = variables + part.variables, part.body
        else:
            guards, part = guards + conjuncts(part.premise), part.conclusion
    comparisons = tuple(guard for guard in guards if isinstance(guard, Rel))
    if len(comparisons) < len(guards) or len(variables) > 2 or any(v.kind is not Kind.NATURAL for v in variables):
        return None
    match part:
        case Rel("==", Call("Var" | "Cov", args), value) if all(s.kind is not Kind.RANDOM for s in free_symbols(value)):
            match args[0], args[-1]:
                case Index(Sym(kind=Kind.RANDOM) as y, (row,)), Index(other, (column,)) if other == y:
                    return Entry(y, variables, comparisons, row, column, value)
    return None
