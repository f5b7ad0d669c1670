"""Guesses at solutions and quotients. Any may be wrong or incomplete: the checker has the last word.

SymPy takes longer to import than most scripts take to run, so it gets only what is not linear or not rational.
"""

from collections.abc import Sequence
from functools import reduce

from symgum.algebra.ring import Poly, Ring, factor, fraction, normal
from symgum.errors import RuleError
from symgum.syntax.plain_printer import plain
from symgum.terms import MOMENTS, Bind, Call, Div, Expr, Formula, Index, Ne, Sym, expr, walk


def tidy(term: Expr) -> Expr:
    """The shorter of the expanded and the factored form."""
    forms = [factor(term), *([] if isinstance(normal(term), Div) else [normal(term)])]
    return min(reversed(forms), key=lambda form: sum(1 for _ in walk(form)))


def solutions(zeros: Sequence[Expr], unknowns: Sequence[Expr], hidden: Sequence[Expr]) -> list[dict[Expr, Expr]]:
    """Values of the unknowns that make every term zero, with the `hidden` ones eliminated if they can be."""
    every = list(dict.fromkeys([*unknowns, *hidden]))
    if (found := _linear_solution(zeros, every)) is None:
        from symgum.authoring.sympy_algebra import solved

        found = solved(zeros, every)
    branches = [{u: tidy(branch[u]) for u in unknowns} for branch in found if branch.keys() >= set(unknowns)]
    if not branches and hidden:
        return solutions(zeros, unknowns, ())
    if not branches:
        raise RuleError(f"no solution was found for {', '.join(map(plain, unknowns))}", "try solve_cases")
    return branches


def _is_rational(ring: Ring) -> bool:
    """Whether no law ties its atoms together, as one does sqrt(x) and x."""
    return all(isinstance(a, Sym | Index | Bind) or (isinstance(a, Call) and a.name in MOMENTS) for a in ring.atoms)


def _linear_solution(zeros: Sequence[Expr], unknowns: Sequence[Expr]) -> list[dict[Expr, Expr]] | None:
    """By Gauss-Jordan elimination, for the earliest unknowns in terms of the rest. None unless the system is linear."""
    ring = Ring.ordered(*zeros, *unknowns)
    places = [ring.atoms.index(unknown) for unknown in unknowns]
    ratios = [ring.ratio(zero) for zero in zeros]
    constant = [*(bottom for _, bottom in ratios), *(top.derivative(n) for top, _ in ratios for n in places)]
    nested = {node for atom in ring.atoms if isinstance(atom, Index) for node in walk(atom) if node != atom}
    if not _is_rational(ring) or not nested.union(*map(ring.used, constant)).isdisjoint(unknowns):
        return None

    def without(n: int, pivot: Poly, row: Poly) -> Poly:
        row = row * pivot.derivative(n) - pivot * row.derivative(n)
        return row if row.is_zero() else row / reduce(Poly.gcd, [row.derivative(k) for k in places], row)

    rows = [top for top, _ in ratios]
    pivots: dict[int, Poly] = {}
    for n in places:
        if (pivot := next((row for row in rows if row.degrees()[n] > 0), None)) is not None:
            rows = [without(n, pivot, row) for row in rows]
            pivots = {k: without(n, pivot, row) for k, row in pivots.items()} | {n: pivot}
    if not all(row.is_zero() for row in rows):
        return []
    solved = {ring.atoms[n]: (row, row.derivative(n)) for n, row in pivots.items()}
    return [{u: ring.factored(slope * ring.gens[u] - row, slope) for u, (row, slope) in solved.items()}]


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
    if _is_rational(Ring.over(top, bottom)):
        return tidy(top / bottom)
    from symgum.authoring.sympy_algebra import cancelled

    return tidy(cancelled(top, bottom))
