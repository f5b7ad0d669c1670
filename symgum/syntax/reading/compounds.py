"""Runs of atoms that are one thing: `\\Delta t`, `RSS`, `dy/dx`."""

from collections.abc import Iterator

from symgum.syntax.latex_symbols import SymbolTable
from symgum.syntax.reading.atoms import COMMAND, FENCE, LETTER, WORD, Atom, Row, joined
from symgum.syntax.reading.vocabulary import DIFFERENTIALS


def letter_runs(row: Row) -> Iterator[tuple[int, int]]:
    """The start and end of each run of three or more Latin letters typed without a space."""
    start = 0
    for n in range(1, len(row) + 1):
        last = row[n - 1]
        touches = n < len(row) and row[n].start == last.start + 1 and row[n].form is last.form is LETTER
        if not (touches and len(row[n].text) == len(last.text) == 1):
            if n - start > 2:
                yield start, n
            start = n


def with_compounds(row: Row, table: SymbolTable) -> Row:
    if table.words:
        for start, end in reversed(list(letter_runs(row))):
            if (word := "".join(atom.text for atom in row[start:end])) in table.words:
                row = _merged(row, start, end, row[end - 1].renamed(WORD, word))
    for n in reversed(range(len(row) - 1)):
        if n + 1 >= len(row):
            continue
        atom = row[n]
        if atom.text == r"\Delta" and row[n + 1].form is LETTER and not atom.scripted and not row[n + 1].spaced:
            name = joined([atom.text, row[n + 1].text])
            if name in table.declared if table.declared is not None else atom.text not in table.bare:
                row = _merged(row, n, n + 2, row[n + 1].renamed(LETTER, name))
        elif atom.text == "d" and row[n + 1].text in table.increments and row[n + 1].start == atom.start + 1:
            row = _merged(row, n, n + 2, row[n + 1].renamed(LETTER, f"{{d{row[n + 1].text}}}"))
        elif atom.sign == "/" and row[n + 1].text in DIFFERENTIALS and (top := _numerator(row, n)) is not None:
            parts = (row[top:n], row[n + 1 : n + 3])
            row = _merged(row, top, n + 3, Atom(COMMAND, r"\frac", atom.start, parts))
    return row


def _numerator(row: Row, slash: int) -> int | None:
    """Where `d`, `dy` or `df(x)` starts before the slash of `/dx`."""
    if slash + 2 >= len(row) or row[slash + 1].scripted or row[slash + 2].form is not LETTER:
        return None
    for start in range(slash - 1, max(slash - 4, -1), -1):
        if row[start].text == row[slash + 1].text and not row[start].sub:
            return start
        if row[start].form not in (LETTER, FENCE, WORD):
            break
    return None


def _merged(row: Row, start: int, end: int, atom: Atom) -> Row:
    atom.start, atom.spaced = row[start].start, row[start].spaced
    return [*row[:start], atom, *row[end:]]
