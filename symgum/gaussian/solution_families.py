"""Proposes the solutions of polynomial equations as a few families, each with some parameters solved for."""

from symgum.algebra.decision import is_satisfiable
from symgum.algebra.domain import defined
from symgum.algebra.first_order import FirstOrder
from symgum.algebra.ring import Ring
from symgum.algebra.splitting import LINEAR_RULES, equations_in
from symgum.algebra.steps import Branch, split
from symgum.algebra.work import Work
from symgum.gaussian.shortening import quickly
from symgum.regions.phrasing import Phrasing, names_in
from symgum.regions.values import explicit
from symgum.terms import Eq, Expr, Formula, Implies, Sym, all_of, any_of, conjuncts, free_symbols

_MOST_FAMILIES = 12


def as_families(equations: Formula, context: Formula, work: Work) -> Formula | None:
    """A guess at an equivalent of the equations, where the context holds. It is for the caller to prove."""
    unknowns = free_symbols(equations)
    problem = FirstOrder(all_of([equations, context]), unknowns)
    if problem.bound:
        return None
    phrasing = Phrasing(names_in(problem))
    families: list[Formula] = []
    for branch in split(Branch(tuple(range(len(unknowns))), problem.node), LINEAR_RULES, work):
        if not is_satisfiable(branch.body, len(problem.ring.atoms), work):
            continue
        values = explicit(branch, phrasing)
        solved = [_cleared(unknown, values[unknown]) for unknown in unknowns if unknown in values]
        family = all_of([*solved, *(Eq(phrasing.expression(poly), 0) for poly in equations_in(branch))])
        divisors = all_of(defined(value) for value in values.values())
        widest = (one for one in (family, family & divisors) if quickly(Implies(all_of([context, one]), equations)))
        families.append(next(widest, all_of([*solved, *conjuncts(phrasing.formula(branch.body))])))
        if len(families) > _MOST_FAMILIES:
            return None
    for family in families[::-1]:
        others = [other for other in families if other is not family]
        if quickly(Implies(all_of([context, family]), any_of(others))):
            families = others
    return any_of(families)


def _cleared(unknown: Sym, value: Expr) -> Formula:
    """Without a division, the family also holds its limits where the divisor is zero."""
    ring = Ring.ordered(value)
    top, bottom = ring.ratio(value)
    return Eq(unknown, value) if bottom.is_constant() else Eq(ring.factored(bottom) * unknown, ring.factored(top))
