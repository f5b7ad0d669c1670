"""Displayed mathematics as aligned rows that fit a column."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from symgum.report.wording import as_rows
from symgum.syntax.latex_boxes import math_width
from symgum.syntax.latex_printer import RELATIONS, latex
from symgum.syntax.line_breaking import break_lines
from symgum.terms import TRUE, Draw, Expr, Quant, Rel, Term

_NOTE_GAP = 2.0
_SHORT_EQUATION = 7.5  # equations no wider than this share a row
_SHORT_LEFT = 0.3  # of the column: a longer left side gets a line to itself when the right is long


class Row(NamedTuple):
    """Rows line up between `left` and `right`; notes line up beyond."""

    left: str
    right: str
    note: str = ""
    is_note: bool = False  # it holds the note of the row above, and stays on that page


class Entry(NamedTuple):
    """One relation before it is broken: `right` starts with the relation's sign."""

    left: str
    right: str
    note: str = ""


def term_rows(
    terms: Sequence[Term], notation: Mapping[str, str], width: float, end: str = "", note: str = ""
) -> list[Row]:
    """`end` is the punctuation after the last term."""
    if len(terms) == 1 and isinstance(whole := terms[0], Quant) and len(as_rows(whole.body)) > 1:
        head = latex(Quant(whole.op, whole.variables, TRUE), notation).rpartition(r"\;")[0]
        rows = term_rows([whole.body], notation, width - 1, end, note)
        return [
            *_unaligned(Entry("", head), width),
            *(r._replace(left="", right=rf"\quad {r.left} {r.right}") for r in rows),
        ]
    parts = [part for term in terms for part in as_rows(term)]
    entries = []
    for count, part in enumerate(parts, 1):
        whole_row = latex(part, notation) + (end if count == len(parts) else ",")
        left = (
            latex(part.left if isinstance(part, Rel) else part.target, notation) if isinstance(part, Rel | Draw) else ""
        )
        entries.append(Entry(left, whole_row[len(left) :].strip(), note if count == len(parts) else ""))
    run_on = r"\quad ".join(f"{entry.left} {entry.right}".strip() for entry in entries)
    all_short = max(math_width(entry.left + entry.right) for entry in entries) <= _SHORT_EQUATION
    if len(parts) > 1 and (all_short or all(isinstance(part, Expr) for part in parts)):
        entries = [Entry("", run_on, note)]
    aligned = _aligned(entries, width) if all(entry.left for entry in entries) else None
    return _shorter(aligned, [row for entry in entries for row in _unaligned(entry, width)], width)


def chain_rows(first: str, links: Sequence[tuple[str, str, str]], width: float) -> list[Row]:
    """`links` are a relation's sign as in `Rel`, the next term and its reason."""
    entries = [Entry("", f"{RELATIONS[op]} {term}", note) for op, term, note in links]
    aligned = _aligned([entries[0]._replace(left=first), *entries[1:]], width) if entries else None
    below = [row._replace(right=r"\quad " + row.right) for entry in entries for row in _unaligned(entry, width - 1)]
    return _shorter(aligned, [*_unaligned(Entry("", first), width, hang=2), *below], width)


def _shorter(aligned: list[Row] | None, flush: list[Row], width: float) -> list[Row]:
    """The aligned rows, unless those set flush left are fewer or leave more notes beside their rows."""
    layouts = [_with_notes(rows, width) for rows in (aligned, flush) if rows]
    return min(layouts, key=lambda rows: len(rows) + sum(row.is_note for row in rows) / 2)


def _aligned(entries: Sequence[Entry], width: float) -> list[Row] | None:
    left = max((math_width(entry.left) for entry in entries), default=0)
    if left > _SHORT_LEFT * width and any(left + math_width(entry.right) > width for entry in entries):
        return None
    rows = []
    for entry in entries:
        first, *rest = _unaligned(entry._replace(left=""), width - left)
        rows += [first._replace(left=entry.left), *rest]
    return rows


def _unaligned(entry: Entry, width: float, hang: int = 1) -> list[Row]:
    lines = break_lines(f"{entry.left} {entry.right}".strip(), width, hang)
    rows = [Row("", r"\qquad " * (line.indent // 2) + r"\quad " * (line.indent % 2) + line.tex) for line in lines]
    if len(rows) > 1 and rows[0].right.startswith("-"):  # after an alignment point TeX would space it as a difference
        rows[0] = Row("", "{-}" + rows[0].right[1:])
    return [*rows[:-1], rows[-1]._replace(note=entry.note)]


def _with_notes(rows: list[Row], width: float) -> list[Row]:
    """Notes form a column where there is room. Otherwise each follows its row, or goes below it."""
    room = width - max(math_width(row.left) for row in rows)
    widest_note = max(math_width(row.note) for row in rows)
    fits = max(math_width(row.right) for row in rows) + _NOTE_GAP + widest_note <= room
    if not widest_note or (fits and len(rows) > 1):
        return rows
    placed = []
    for left, right, note, _ in rows:
        if note and (spare := room - math_width(right) - math_width(note)) >= _NOTE_GAP / 2:
            placed.append(Row(left, right + (r" \qquad " if spare >= _NOTE_GAP else r" \quad ") + note))
        else:
            placed.append(Row(left, right))
            below = break_lines(note, max(room - _NOTE_GAP, 6), hang=0) if note else []
            placed += [Row("", rf"\qquad {line.tex}", is_note=True) for line in below]
    return placed
