"""The numbers of results, equations and figures, and how the text mentions them."""

from collections import Counter
from typing import NamedTuple

from symgum.errors import InputError
from symgum.proof.record import Display, Figure, Record, Result, every_block


class Target(NamedTuple):
    noun: str  # empty for an equation
    number: str
    tag: str | None = None  # LaTeX, which a mention shows in place of the number

    @property
    def name(self) -> str:
        return f"{self.noun} {self.number}" if self.noun else f"({self.number})"


class Targets(dict[str, Target]):
    def __init__(self, record: Record) -> None:
        counts: Counter[type] = Counter()
        for block in every_block(record.blocks):
            if not isinstance(block, Result | Display | Figure) or block.label is None:
                continue
            if block.label in self:
                raise InputError(f"the label {block.label!r} is used twice", "rename one")
            counts[type(block)] += not (isinstance(block, Display) and block.tag)
            number = str(counts[type(block)])
            match block:
                case Result():
                    self[block.label] = Target(block.kind[:1].upper() + block.kind[1:], number, block.tag)
                case Display():
                    self[block.label] = Target("", f"A.{number}", block.tag)
                case Figure():
                    self[block.label] = Target("Figure", number)

    def __missing__(self, label: str) -> Target:
        raise InputError(f"nothing has the label {label!r}", f"the labels are {', '.join(self) or 'none'}")
