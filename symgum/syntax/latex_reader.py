"""Reads LaTeX formulas: all of one, or an error that says where and why. docs/latex.md has the conventions."""

from collections.abc import Sequence
from typing import NamedTuple

from symgum.errors import InputError, LimitError
from symgum.syntax.latex_inference import infer
from symgum.syntax.latex_printer import latex
from symgum.syntax.latex_symbols import SymbolTable
from symgum.syntax.reading.arithmetic import is_too_deep
from symgum.syntax.reading.conditions import Conditions
from symgum.syntax.reading.entries import with_entries
from symgum.syntax.reading.scanning import scan
from symgum.terms import ONE, Index, Sym, Term, walk

MOST_READINGS = 32


class Reading(NamedTuple):
    """A term for each text. `choices` says how this reading departs from the conventional one."""

    terms: tuple[Term, ...]
    choices: tuple[str, ...] = ()


def read_latex(text: str, table: SymbolTable | None = None) -> Term:
    """The conventional reading. Without a table, the formula is its own document."""
    return _read([text], Conditions(table or infer([text])))[0]


def readings(texts: Sequence[str], table: SymbolTable | None = None) -> list[Reading]:
    """Every distinct way to read the texts together, the conventional one first."""
    table = table or infer(texts)
    found: dict[tuple[Term, ...], Reading] = {}
    queue: list[frozenset[str]] = [frozenset()]
    for taken in queue:
        reader = Conditions(table, taken)
        try:
            terms = _read(texts, reader)
        except InputError:
            if not taken:
                raise
            continue
        found.setdefault(terms, Reading(terms, tuple(sorted(taken))))
        queue += [more for choice in reader.met if (more := taken | {choice}) not in queue]
        if len(queue) > MOST_READINGS:
            raise InputError(f"there are more than {MOST_READINGS} ways to read this", r"add brackets or \cdot")
    return list(found.values())


def author_latex(term: Term) -> str:
    """A term that was read, in LaTeX again. The entries of a vector have one index, as they were written."""
    vectors = [node.base for node in walk(term) if isinstance(node, Index) and node.indices[1:] == (ONE,)]
    names = [vector.name for vector in vectors if isinstance(vector, Sym) and vector.shape[1:] == (1,)]
    return latex(term, {name: f"{name}_{{#1}}" for name in names})


def _read(texts: Sequence[str], reader: Conditions) -> tuple[Term, ...]:
    terms = []
    for reader.text in texts:
        if (settled := reader.table.settled.get(reader.text)) is not None:
            terms.append(settled)
            continue
        reader.work = 0
        try:
            term = reader.term(scan(reader.text))
        except RecursionError:
            term = None
        if term is None or is_too_deep(term, reader.text):
            raise LimitError("the formula is nested too deeply", "name the inner parts")
        if not (reader.met or reader.has_arrays or reader.unbounded):
            reader.table.settled[reader.text] = term
        terms.append(term)
    return with_entries(tuple(terms)) if reader.has_arrays else tuple(terms)
