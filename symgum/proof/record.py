"""The record that every command makes and one renderer prints: results, their steps and the prose between."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from symgum.numeric.outcome import CrossCheck
from symgum.proof.drawings import Drawing
from symgum.proof.steps import Step
from symgum.terms import TRUE, Expr, Formula, Relation, Sym, Term


class Verdict(StrEnum):
    PROVED = "proved"
    REFUTED = "refuted"
    NUMERIC = "numeric"
    OPEN = "open"
    ASSUMED = "assumed"
    UNREAD = "unread"


@dataclass(frozen=True)
class Ref:
    """A mention of the result, display or figure with this label."""

    label: str


# Strings are text and never markup; terms are inline mathematics.
Prose = tuple[str | Term | Ref, ...]


@dataclass(frozen=True)
class Heading:
    title: Prose
    depth: int = 1


@dataclass(frozen=True)
class Paragraph:
    text: Prose


@dataclass(frozen=True)
class Display:
    """Displayed terms, one to a row. A label numbers it; a `tag` is LaTeX shown in place of the number."""

    terms: tuple[Term, ...]
    label: str | None = None
    tag: str | None = None
    note: Prose = ()


@dataclass(frozen=True)
class Link:
    op: Relation
    term: Expr
    note: Prose = ()


@dataclass(frozen=True)
class Chain:
    first: Expr
    links: tuple[Link, ...]


@dataclass(frozen=True)
class Case:
    """Where `when` holds, the unknowns have these `values`, and what is left to hold is `then`."""

    when: Formula
    values: Mapping[Sym, Expr] = field(default_factory=dict)
    then: Formula | None = None
    note: Prose = ()


@dataclass(frozen=True)
class Cases:
    cases: tuple[Case, ...]


@dataclass(frozen=True)
class Table:
    header: tuple[Prose, ...]
    rows: tuple[tuple[Prose, ...], ...]


@dataclass(frozen=True)
class Figure:
    label: str
    caption: Prose
    drawing: Drawing


@dataclass(frozen=True)
class Result:
    """`statement` holds wherever `assumptions` and `given` do, if the verdict says so."""

    label: str
    statement: Formula
    verdict: Verdict
    kind: str = "proposition"  # or lemma, theorem, corollary, example, counterexample, ...
    title: Prose = ()
    assumptions: tuple[Formula, ...] = ()
    premises: Prose = ()  # the assumptions as a reader is told them: "Under (*)"
    given: Formula = TRUE
    cites: tuple[str, ...] = ()
    answer: Term | None = None  # an equation's right side, or a set's formula
    cases: tuple[Case, ...] | None = None  # a solution; it is shown in place of the statement's right side
    tag: str | None = None  # the statement's number in the source paper
    proof: tuple[Block, ...] = ()
    numeric: CrossCheck | None = None
    reason: str = ""  # why it is open or unread
    counterexample: Mapping[Term, Term] | None = None
    false_on_purpose: bool = False  # the statement quotes a claim in order to disprove it
    steps: frozenset[Step] | None = field(default=None, compare=False, repr=False)  # of its fact, if that is known


Block = Heading | Paragraph | Display | Chain | Cases | Table | Figure | Result


@dataclass(frozen=True)
class Record:
    """`notation` gives the LaTeX of symbols by name; `data` holds a command's own top-level JSON keys."""

    title: str
    blocks: tuple[Block, ...]
    notation: Mapping[str, str] = field(default_factory=dict)
    data: Mapping[str, Any] = field(default_factory=dict)

    @property
    def results(self) -> list[Result]:
        return [block for block in every_block(self.blocks) if isinstance(block, Result)]


def every_block(blocks: Iterable[Block]) -> Iterator[Block]:
    for block in blocks:
        yield block
        if isinstance(block, Result):
            yield from every_block(block.proof)
