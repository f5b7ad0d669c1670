"""A record as text for the terminal, with plain formulas that can be pasted back."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from symgum.proof.record import (
    Block,
    Case,
    Cases,
    Chain,
    Display,
    Heading,
    Paragraph,
    Prose,
    Record,
    Ref,
    Result,
    Table,
    Verdict,
)
from symgum.report import wording
from symgum.report.references import Targets
from symgum.syntax.plain_printer import plain
from symgum.terms import Term

_INDENT = "    "
_WIDEST_PADDING = 60


def as_text(record: Record, brief: bool = False) -> str:
    blocks = wording.without_proofs(record.blocks) if brief else record.blocks
    text = "\n".join([record.title, *_Lines(Targets(record)).blocks(blocks)])
    return re.sub(r"\n{3,}", "\n\n", text).strip("\n") + "\n"


class _Lines:
    def __init__(self, targets: Targets) -> None:
        self.targets = targets

    def prose(self, text: Prose) -> str:
        parts = (p if isinstance(p, str) else self.mention(p) if isinstance(p, Ref) else plain(p) for p in text)
        return "".join(parts).strip()

    def mention(self, ref: Ref) -> str:
        target = self.targets[ref.label]
        return _tag(target.tag) if target.tag else target.name

    def beside(self, line: str, *notes: str) -> str:
        return _INDENT.join(["", line, *filter(None, notes)])

    def display(self, terms: Iterable[Term], *notes: str) -> Iterator[str]:
        *rows, last = (plain(row) for term in terms for row in wording.as_rows(term))
        yield from map(self.beside, rows)
        yield self.beside(last, *notes)

    def blocks(self, blocks: Iterable[Block]) -> Iterator[str]:
        for block in blocks:
            match block:
                case Heading(title):
                    yield from ("", heading := self.prose(title), "-" * len(heading))
                case Paragraph(text):
                    yield self.prose(text)
                case Display(terms, label, tag, note) if terms:
                    yield from self.display(terms, self.prose(note), self.mention(Ref(label)) if label else _tag(tag))
                case Chain(first, links):
                    yield self.beside(plain(first))
                    for link in links:
                        yield self.beside(
                            f"  {link.op} {plain(link.term)}", f"[{self.prose(link.note)}]" * bool(link.note)
                        )
                case Cases(cases):
                    yield from self.cases(cases)
                case Table(header, rows):
                    yield from _aligned([[self.prose(cell) for cell in row] for row in (header, *rows) if any(row)])
                case Result():
                    yield from self.result(block)

    def cases(self, cases: Sequence[Case], solved: bool = False) -> Iterator[str]:
        for number, text in enumerate(wording.case_texts(cases, solved), 1):
            yield f"  {number}. " + self.prose(text).removesuffix(".")

    def result(self, result: Result) -> Iterator[str]:
        title = f" ({self.prose(result.title)})" if result.title else ""
        yield from ("", f"{self.targets[result.label].name}{title}: {result.verdict}")
        yield from filter(None, [self.prose(wording.premises(result))])
        if wording.has_formula(result):
            yield from self.display([wording.shown_statement(result)], _tag(result.tag))
        yield from filter(None, [self.prose(wording.after_statement(result))])
        yield from self.cases(result.cases or (), solved=True)
        yield from filter(None, [self.prose(wording.remarks(result))])
        if result.proof:
            yield "Proof:" if result.verdict is Verdict.PROVED else "Steps:"
        yield from (line and "  " + line for line in self.blocks(result.proof))
        yield ""


def _tag(tag: str | None) -> str:
    return "(" + tag.strip("$").replace(r"\star", "*").replace("\\", "") + ")" if tag else ""


def _aligned(rows: list[list[str]]) -> Iterator[str]:
    widths = [min(max(map(len, column)), _WIDEST_PADDING) for column in zip_longest(*rows, fillvalue="")]
    for row in rows:
        yield ("  " + "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=False))).rstrip()
