"""SymPy's guesses where polynomial arithmetic is not enough. Each moment, sum and integral is a plain symbol to it."""

from collections.abc import Sequence
from typing import Any, cast

import sympy

from symgum.gaussian.unrolling import moments_in
from symgum.terms import Bind, Expr, Sym, free_symbols, substitute, sum_of, walk
from symgum.terms.sympy_bridge import from_sympy, to_sympy


class _Translation:
    def __init__(self, terms: Sequence[Expr]) -> None:
        whole = sum_of(terms)
        whole_parts = [*moments_in(whole), *(node for node in walk(whole) if isinstance(node, Bind))]
        self.names = {moment: Sym(f"moment {n}") for n, moment in enumerate(whole_parts)}
        self.symbols = free_symbols(whole)

    def out(self, term: Expr) -> Any:
        return to_sympy(substitute(term, self.names))

    def back(self, value: Any) -> Expr:
        term = cast(Expr, from_sympy(value, self.symbols))
        return substitute(term, {name: moment for moment, name in self.names.items()})


def solved(zeros: Sequence[Expr], unknowns: Sequence[Expr]) -> list[dict[Expr, Expr]]:
    """Branches in which each unknown has a real value, or none."""
    translation = _Translation([*zeros, *unknowns])
    wanted = {translation.out(unknown): unknown for unknown in unknowns}
    try:
        found = sympy.solve([*map(translation.out, zeros)], [*wanted], dict=True, simplify=False, check=False)
    except NotImplementedError:
        return []
    return [{wanted[s]: translation.back(value) for s, value in b.items() if not value.has(sympy.I)} for b in found]


def cancelled(top: Expr, bottom: Expr) -> Expr:
    translation = _Translation([top, bottom])
    return translation.back(sympy.cancel(translation.out(top) / translation.out(bottom)))
