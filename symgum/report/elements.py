"""A record laid out for one markup language: what the templates receive. Every string here is markup already."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

from symgum.proof.record import (
    Block,
    Case,
    Cases,
    Chain,
    Display,
    Figure,
    Heading,
    Paragraph,
    Prose,
    Result,
    Table,
    Verdict,
)
from symgum.report import wording
from symgum.report.displays import Row, chain_rows, term_rows
from symgum.report.markup import Latex, Markup
from symgum.report.tables import column_groups
from symgum.syntax.latex_boxes import math_width, text_width
from symgum.syntax.latex_printer import latex
from symgum.terms import And, Model, Term

_LONGEST_INLINE, _LONGEST_LIST = 0.75, 2.0  # in lines
_NUMBER_GAP = 1.5
CASE_INDENT = 1.0


@dataclass(frozen=True)
class Section:
    kind: ClassVar[str] = "section"
    title: str
    depth: int


@dataclass(frozen=True)
class Text:
    """A paragraph, or the part of one that `continues` after a display. `lead` is a run-in heading."""

    kind: ClassVar[str] = "text"
    text: str
    lead: str = ""
    continues: bool = False
    ends_proof: bool = False


@dataclass(frozen=True)
class Equations:
    """`tag` replaces the running `number`; `mark` is whichever is shown, as mathematics."""

    kind: ClassVar[str] = "equations"
    rows: Sequence[Row]
    anchor: str = ""
    number: str = ""
    tag: str = ""
    mark: str = ""
    is_false: bool = False  # and said to be so
    ends_proof: bool = False


@dataclass(frozen=True)
class Grid:
    """`widths` are fractions of the line."""

    kind: ClassVar[str] = "grid"
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    widths: Sequence[float]


@dataclass(frozen=True)
class Picture:
    kind: ClassVar[str] = "picture"
    source: str
    caption: str
    anchor: str
    number: str


@dataclass(frozen=True)
class Statement:
    kind: ClassVar[str] = "statement"
    noun: str
    number: str
    anchor: str
    title: str
    verdict: str
    body: Sequence["Element"]
    proof: Sequence["Element"]
    proof_title: str


Element = Section | Text | Equations | Grid | Picture | Statement


@dataclass(frozen=True)
class Layout:
    """`sources` says where each figure is, by label; a figure with no source is left out."""

    markup: Markup
    sources: dict[str, str]

    def elements(self, blocks: Iterable[Block]) -> list[Element]:
        return [element for block in blocks for element in self.block(block)]

    def block(self, block: Block) -> Iterator[Element]:
        markup = self.markup
        match block:
            case Heading(title, depth):
                # Classes that set headings in capitals would do the same to a label's key.
                yield Section(markup.prose(title, markup.column / 2, linked=False), depth)
            case Paragraph(text):
                yield from self.paragraph(text)
            case Display(terms, label, tag, note) if terms:
                yield self.display(terms, "", label, tag, note)
            case Chain(first, links):
                shown = [(link.op, latex(link.term, markup.notation), self.reason(link.note)) for link in links]
                yield Equations(chain_rows(latex(first, markup.notation), shown, markup.column))
            case Cases(cases):
                yield from self.cases(cases)
            case Table():
                yield from self.grids(block)
            case Figure(label, caption) if label in self.sources:
                legend = markup.prose(wording.sentence(caption))
                yield Picture(self.sources[label], legend, self.anchor(label), markup.targets[label].number)
            case Result():
                yield self.statement(block)

    def anchor(self, label: str | None) -> str:
        return self.markup.anchor(label) if label is not None and label in self.markup.present else ""

    def reason(self, note: Prose) -> str:
        return self.markup.note(("[", *note, "]")) if note else ""

    def reads_inline(self, term: Term) -> bool:
        pieces = [piece for piece in wording.spoken((term,)) if isinstance(piece, Term)]
        lines = [math_width(latex(piece, self.markup.notation), inline=True) / self.markup.column for piece in pieces]
        longest = _LONGEST_LIST if isinstance(term, And) else _LONGEST_INLINE
        return max(lines) <= _LONGEST_INLINE and sum(lines) <= longest and not isinstance(term, Model)

    def paragraph(self, text: Prose, lead: str = "", continues: bool = False) -> Iterator[Element]:
        """A formula too long to read in the line is displayed, with the punctuation that follows it."""
        markup, parts, start = self.markup, list(text), 0
        inset = CASE_INDENT * bool(lead)
        for position, part in enumerate(parts):
            if not isinstance(part, Term) or self.reads_inline(part):
                continue
            if (before := markup.prose(tuple(parts[start:position]))) or lead:
                yield Text(before, lead, continues)
            end, after = "", parts[position + 1] if position + 1 < len(parts) else ""
            if isinstance(after, str) and after.startswith(tuple(".,;")):
                end, parts[position + 1] = after[0], after[1:]
            yield self.display((part,), end, inset=inset)
            start, lead, continues = position + 1, "", True
        if (rest := markup.prose(tuple(parts[start:]))) or lead:
            yield Text(rest, lead, continues)

    def display(
        self,
        terms: Sequence[Term],
        end: str,
        label: str | None = None,
        tag: str | None = None,
        note: Prose = (),
        inset: float = 0,
    ) -> Equations:
        markup = self.markup
        target = markup.targets[label] if label is not None else None
        number = target.number if target and not target.noun and not tag else ""
        mark = markup.tag_in_math(tag or number) if tag or number else ""
        reserved = max(math_width(mark), text_width("(A.00)") * bool(number)) + _NUMBER_GAP if mark else 0
        rows = term_rows(terms, markup.notation, markup.column - reserved - inset, end, self.reason(note))
        anchor = self.anchor(label) if mark else ""
        if anchor and label is not None and target and target.noun:
            anchor = markup.equation_anchor(label) if isinstance(markup, Latex) else ""
        return Equations(rows, anchor, number, markup.tag(tag) if tag else "", mark)

    def cases(self, cases: Sequence[Case], solved: bool = False) -> Iterator[Element]:
        for number, text in enumerate(wording.case_texts(cases, solved), 1):
            yield from self.paragraph(text, f"Case {number}." if len(cases) > 1 else "")

    def grids(self, table: Table) -> Iterator[Grid]:
        markup = self.markup
        groups = column_groups(table, markup)
        if not isinstance(markup, Latex):  # a screen scrolls
            groups = [{n: markup.column for group in groups for n in group}] * bool(groups)
        for widths in groups:
            header, *rows = (
                [markup.prose(row[n], width) if n < len(row) else "" for n, width in widths.items()]
                for row in (table.header, *table.rows)
            )
            yield Grid(header, rows, [width / markup.column for width in widths.values()])

    def statement(self, result: Result) -> Statement:
        after, remarks = wording.after_statement(result), wording.remarks(result)
        end = "" if result.cases is not None else "," if after else "."
        opening, claim = wording.in_words(result)
        stated = self.display((claim,), end, result.label, result.tag)
        body = [
            *self.paragraph(opening),
            *[replace(stated, is_false=result.verdict is Verdict.REFUTED)] * wording.has_formula(result),
            *self.paragraph(after if result.cases else (*after, " " * bool(after), *remarks), continues=True),
            *self.cases(result.cases or (), solved=True),
            *self.paragraph(remarks if result.cases else ()),
        ]
        target = self.markup.targets[result.label]
        noun, title = self.markup.text(target.noun), self.markup.prose(result.title)
        proof = self.elements(result.proof)
        if proof and result.verdict is Verdict.PROVED:
            last = proof[-1]
            if isinstance(last, Text) or (isinstance(last, Equations) and not last.mark):
                proof[-1] = replace(last, ends_proof=True)
            else:
                proof.append(Text("", ends_proof=True))
        heading = "Details" if result.kind == "step" else "Proof" if result.verdict is Verdict.PROVED else "Steps"
        return Statement(
            noun, target.number, self.anchor(result.label), title, str(result.verdict), body, proof, heading
        )
