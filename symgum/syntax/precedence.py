"""What the readers and printers share: one precedence table, chains of comparisons, and digits."""

from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal
from enum import IntEnum
from typing import Any, TypeVar

from symgum.terms import Add, And, Bind, Div, Iff, Implies, Model, Mul, Neg, Not, Num, Or, Pow, Quant, Rel, Term

T = TypeVar("T", bound=Term)
P = TypeVar("P", bound=Term)


class Level(IntEnum):
    """How tightly a term holds together."""

    QUANTIFIER = 0
    IMPLICATION = 1
    OR = 2
    AND = 3
    NOT = 4
    RELATION = 5
    SUM = 6
    NEGATION = 7
    PRODUCT = 8
    POWER = 9
    ATOM = 10


_LEVELS: dict[type[Term], Level] = {
    Quant: Level.QUANTIFIER,
    Model: Level.QUANTIFIER,
    Implies: Level.IMPLICATION,
    Iff: Level.IMPLICATION,
    Or: Level.OR,
    And: Level.AND,
    Not: Level.NOT,
    Rel: Level.RELATION,
    Add: Level.SUM,
    Neg: Level.NEGATION,
    Mul: Level.PRODUCT,
    Div: Level.PRODUCT,
    Bind: Level.PRODUCT,
    Pow: Level.POWER,
}


def level(term: Term) -> Level:
    return _LEVELS.get(type(term), Level.ATOM)


def joined(node: Callable[[Any], T], parts: Sequence[P]) -> T | P:
    """One part stands for itself."""
    return node(tuple(parts)) if len(parts) > 1 else parts[0]


def chains(parts: Iterable[Term]) -> list[list[Term]]:
    """Group the parts of a conjunction so that `a <= b and b < c` can print as `a <= b < c`."""
    groups: list[list[Term]] = []
    for part in parts:
        if groups and _continues(groups[-1][-1], part):
            groups[-1].append(part)
        else:
            groups.append([part])
    return groups


def is_one_chain(term: Term) -> bool:
    return isinstance(term, And) and len(chains(term.parts)) == 1


def _continues(last: Term, part: Term) -> bool:
    if not (isinstance(last, Rel) and isinstance(part, Rel) and last.right == part.left):
        return False
    return last.op[0] == part.op[0] and last.op[0] in "<>"


def digits(number: Num) -> str:
    # Decimal prints whole numbers past the size at which str() refuses.
    scaled = format(Decimal(int(number.value * 10**number.places)), "f").zfill(number.places + 1)
    return f"{scaled[: -number.places]}.{scaled[-number.places :]}" if number.places else scaled
