"""What the reports of all kinds of chain share: a section, a result with its verdict, and how values are shown."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import Any

from symgum.markov.graph import StateClass
from symgum.proof.kernel import Fact
from symgum.proof.record import Block, Paragraph, Prose, Result, Verdict
from symgum.terms import ZERO, Expr, Formula, all_of, expr

SHOWN_STATES = 8
LISTED = 30
_READABLE = 10**12

Names = Sequence[str] | None


@dataclass(frozen=True)
class Section:
    blocks: Sequence[Block] = ()
    data: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Part:
    """A section to be made. If it cannot be, its `keys` are null and an open result says why."""

    label: str
    title: str
    keys: tuple[str, ...]
    make: Callable[["Part"], Section]

    def result(self, fact: Fact, **more: Any) -> Result:
        """The only way in which this package calls a result proved."""
        if fact.holes:
            return replace(self.estimate(fact.claim, **more), verdict=Verdict.OPEN, reason=fact.holes[0])
        given = all_of(fact.given)
        return Result(
            self.label, fact.claim, Verdict.PROVED, title=(self.title,), cites=fact.cites, given=given, **more
        )

    def estimate(self, statement: Formula, **more: Any) -> Result:
        more = {"reason": "it was worked out in floating point"} | more
        return Result(self.label, statement, Verdict.NUMERIC, title=(self.title,), **more)


def said(*text: Any) -> Paragraph:
    return Paragraph(tuple(text))


def exact(value: Fraction | float | Expr) -> Any:
    """For JSON: a term if the value is exact, and a number if not."""
    return value if isinstance(value, float) else ZERO if value == 0 else expr(value)  # most of a large table is zero


def is_short(value: Fraction | float) -> bool:
    return isinstance(value, Fraction) and value.denominator < _READABLE


def cell(value: Fraction | float) -> Prose:
    return (expr(value),) if is_short(value) else (f"{float(value):.6g}",)


def name(state: int, names: Names) -> str:
    return names[state] if names else str(state)


def listing(states: Sequence[int], names: Names, most: int = 12) -> str:
    more = f", and {len(states) - most:,} more" if len(states) > most else ""
    return ", ".join(name(state, names) for state in states[:most]) + more


def class_data(one: StateClass, names: Names) -> dict[str, Any]:
    def named(states: Sequence[int]) -> list[Any]:
        return [names[state] for state in states] if names else list(states)

    return {
        "states": named(one.states),
        "closed": one.closed,
        "period": one.period,
        "cyclic_subclasses": list(map(named, one.subclasses)),
    }


def rescaling(rows: Sequence[int], names: Names) -> Section:
    text = (
        f"The {'rows of states' if rows[1:] else 'row of state'} {listing(rows, names)} missed 1 by rounding and "
        f"{'were' if rows[1:] else 'was'} rescaled to sum to 1. Every result is about the rescaled matrix."
    )
    return Section([said(text)] * bool(rows), {"rescaled": [names[row] if names else row for row in rows]})
