"""The area of a plane set that lies between graphs of polynomials."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from symgum.algebra.ring import Ring, atoms_of
from symgum.algebra.work import Work
from symgum.proof.elimination import valid
from symgum.proof.kernel import Fact, derive, require
from symgum.proof.steps import Method
from symgum.terms import (
    Bind,
    Eq,
    Expr,
    Formula,
    Iff,
    Ne,
    Not,
    Sym,
    all_of,
    any_of,
    free_symbols,
    implies,
    substitute,
    sum_of,
)


class Strip(NamedTuple):
    """Where x is between two numbers, and y between two polynomials in x."""

    left: Expr
    right: Expr
    floor: Expr
    ceiling: Expr


def area_by_strips(
    formula: Formula, x: Sym, y: Sym, strips: Sequence[Strip], curves: Sequence[Expr], value: Expr, work: Work
) -> Fact | None:
    """That the set is these disjoint strips, but for zeros of the `curves`, and that their areas add up to `value`."""
    ring = Ring([x, y])
    require(x != y and set(free_symbols(formula)) <= {x, y}, "an area needs a set in two variables")
    for term in (*curves, *(side for strip in strips for side in (strip.floor, strip.ceiling))):
        require(set(atoms_of(term)) <= {x, y} and ring.ratio(term)[1].is_one(), "a boundary is not a polynomial")
    require(all(ring.ratio(curve)[0] for curve in curves), "the zero polynomial is not a curve")
    claims: list[Formula] = []
    pieces, integrals, total = [], [], []
    for left, right, floor, ceiling in strips:
        require(not free_symbols(left - right) and y not in free_symbols(ceiling - floor), "this is not a strip")
        across, height = (left < x) & (x < right), ring.ratio(ceiling - floor)[0]
        claims += [left < right, implies(across, floor <= ceiling)]
        pieces.append(across & (floor < y) & (y < ceiling))
        integrals.append(Bind("integral", x, ring.term(height), (left, right)))
        primitive = ring.term(height.integral(0))
        total.append(substitute(primitive, {x: right}) - substitute(primitive, {x: left}))
    claims += [Not(one & other) for one, other in combinations(pieces, 2)]
    defined = all_of(Eq(curve, curve) for curve in curves)
    tiling = implies(all_of(Ne(curve, 0) for curve in curves), Iff(formula, any_of(pieces)))
    facts = []
    for claim in (*claims, defined, tiling, Eq(sum_of(total), value)):
        if (fact := valid(claim, work)) is None:
            return None
        facts.append(fact)
    return derive(tiling & Eq(sum_of(integrals), value), *facts, by=Method.AREAS)
