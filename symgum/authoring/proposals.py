"""What SymPy proposes. Any of it may be wrong or incomplete: the checker has the last word."""

from collections.abc import Sequence
from typing import Any, cast

import sympy

from symgum.algebra.ring import Ring, factor, fraction, normal
from symgum.errors import RuleError
from symgum.gaussian.unrolling import moments_in
from symgum.syntax.plain_printer import plain
from symgum.terms import Bind, Div, Expr, Formula, Ne, Sym, expr, free_symbols, substitute, sum_of, walk
from symgum.terms.sympy_bridge import from_sympy, to_sympy


class _Translation:
    """To SymPy and back, with each moment, sum and integral as a plain symbol."""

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


def tidy(term: Expr) -> Expr:
    """The shorter of the expanded and the factored form."""
    forms = [factor(term), *([] if isinstance(normal(term), Div) else [normal(term)])]
    return min(reversed(forms), key=lambda form: sum(1 for _ in walk(form)))


def solutions(zeros: Sequence[Expr], unknowns: Sequence[Expr], hidden: Sequence[Expr]) -> list[dict[Expr, Expr]]:
    """Values of the unknowns that make every term zero, with the `hidden` ones eliminated if they can be."""
    translation = _Translation([*zeros, *unknowns])
    wanted = [translation.out(unknown) for unknown in unknowns]
    every = [*wanted, *(translation.out(term) for term in hidden if term not in unknowns)]
    try:
        found = sympy.solve([translation.out(zero) for zero in zeros], every, dict=True, simplify=False, check=False)
    except NotImplementedError:
        found = []
    branches = [
        {unknown: tidy(translation.back(branch[symbol])) for unknown, symbol in zip(unknowns, wanted, strict=True)}
        for branch in found
        if all(symbol in branch and not branch[symbol].has(sympy.I) for symbol in wanted)
    ]
    if not branches and hidden:
        return solutions(zeros, unknowns, ())
    if not branches:
        raise RuleError(f"SymPy finds no solution for {', '.join(map(plain, unknowns))}", "try solve_cases")
    return branches


def divisors(zeros: Sequence[Expr], unknowns: Sequence[Expr], values: Sequence[Expr]) -> list[Formula]:
    """That solving did not divide by zero: by a factor of a denominator, or of an unknown's coefficient."""
    ring = Ring.ordered(*zeros, *unknowns, *values)
    polys = [ring.ratio(value)[1] for value in values]
    positions = [ring.atoms.index(unknown) for unknown in unknowns]
    polys += [ring.ratio(zero)[0].derivative(n) for zero in zeros for n in positions]
    factors = [part for poly in polys if not poly.is_zero() for part, _ in poly.factor()[1]]
    kept = sorted((part for part in factors if set(ring.used(part)).isdisjoint(unknowns)), key=len)
    constants = [part(*[0] * ring.context.nvars()) for part in kept]
    return list(dict.fromkeys(Ne(ring.term(p - c), expr(-fraction(c))) for p, c in zip(kept, constants, strict=True)))


def quotient(top: Expr, bottom: Expr) -> Expr:
    translation = _Translation([top, bottom])
    return tidy(translation.back(sympy.cancel(translation.out(top) / translation.out(bottom))))
