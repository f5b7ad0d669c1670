"""Candidates for the value of a sum, an integral or a limit, and for a shorter form. The checker picks among them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any, cast

import sympy

from symgum.algebra.domain import is_infinite
from symgum.authoring.linearity import Holds
from symgum.authoring.normal_forms import normal_form
from symgum.errors import InputError
from symgum.syntax.plain_printer import plain
from symgum.terms import Bind, Call, Expr, Formula, Index, Kind, Matrix, Term, free_symbols, walk
from symgum.terms.sympy_bridge import from_sympy, to_sympy


def is_pending(term: Term) -> bool:
    """Whether it is an operation that can be carried out."""
    if isinstance(term, Bind):
        return term.op != "root"
    on_explicit_matrix = any(isinstance(part, Matrix) for part in term.children())
    return on_explicit_matrix or (isinstance(term, Call) and term.name in ("det", "trace"))


def by_length(terms: Iterable[Expr]) -> list[Expr]:
    return sorted(dict.fromkeys(terms), key=lambda term: sum(1 for _ in walk(term)))


def values(term: Expr, known: Sequence[Formula], holds: Holds) -> Iterator[Expr]:
    """The term with operations carried out, best first. SymPy's search comes last, since it may take long."""
    if (own := _carried_out(term, known)) != term:
        yield from by_length([*_by_sympy(own, sympy.simplify, holds), own])
    for value in _by_sympy(term, lambda e: e.doit(), holds):
        if is_infinite(value):
            raise InputError(f"SymPy finds that {plain(term)} diverges", "only finite values can be stated")
        if _pending(value) != _pending(term):
            yield value


def shorter_forms(term: Expr, known: Sequence[Formula], holds: Holds) -> list[Expr]:
    """Shortest first, and ending in the term itself."""
    forms = [term, normal_form(term, known)]
    forms += [short for form in forms for short in _by_sympy(form, lambda e: sympy.simplify(e, doit=False), holds)]
    ordered = by_length([*(form for form in forms if form != term), term])
    return ordered[: ordered.index(term) + 1]


def _pending(term: Expr) -> int:
    return sum(map(is_pending, walk(term)))


def _carried_out(term: Expr, known: Sequence[Formula]) -> Expr:
    if is_pending(term):
        return term if _pending(form := normal_form(term, known)) else form
    return term.map(lambda part: _carried_out(part, known))


def _by_sympy(term: Expr, operation: Callable[[Any], Any], holds: Holds) -> Iterator[Expr]:
    """SymPy is told which symbols are positive. Of an answer in cases, each case is a candidate, the last first."""
    sequences = {node.base for node in walk(term) if isinstance(node, Index)}
    numbers = [s for s in free_symbols(term) if not s.shape and s.kind is not Kind.FUNCTION and s not in sequences]
    positive = {
        to_sympy(s): sympy.Symbol(s.name, positive=True, integer=to_sympy(s).is_integer)
        for s in numbers
        if s.kind is not Kind.RANDOM and holds(s > 0)
    }
    with suppress(InputError, NotImplementedError):
        found = sympy.piecewise_fold(operation(to_sympy(term).xreplace(positive)))
        for branch in [case.expr for case in reversed(found.args)] if found.is_Piecewise else [found]:
            with suppress(InputError):
                yield cast(Expr, from_sympy(branch, free_symbols(term)))
