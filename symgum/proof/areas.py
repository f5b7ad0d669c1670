"""The area of a plane set that lies between graphs of polynomials."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from symgum.algebra.ring import Ring
from symgum.algebra.work import Work
from symgum.proof.elimination import valid
from symgum.proof.kernel import Fact, derive, require
from symgum.proof.steps import Method
from symgum.terms import (
    Add,
    Bind,
    Div,
    Eq,
    Expr,
    Formula,
    Iff,
    Mul,
    Ne,
    Neg,
    Not,
    Num,
    Pow,
    Sym,
    Term,
    all_of,
    any_of,
    expr,
    free_symbols,
    implies,
    rational_value,
    substitute,
    sum_of,
)

_POINTS = ((1009, -7919), (-104729, 1013), (65537, 8191))  # a curve must miss one of them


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
        require(_is_polynomial(term, x, y), "a boundary is not a polynomial")
    for curve in curves:
        heights = (rational_value(substitute(curve, {x: expr(a), y: expr(b)})) for a, b in _POINTS)
        require(any(heights), "the zero polynomial is not a curve")
    claims: list[Formula] = []
    pieces, integrals, total = [], [], []
    for left, right, floor, ceiling in strips:
        require(not free_symbols(left - right) and y not in free_symbols(ceiling - floor), "this is not a strip")
        across, height = (left < x) & (x < right), ring.ratio(ceiling - floor)[0]
        claims += [left < right, implies(across, floor <= ceiling)]
        pieces.append(across & (floor < y) & (y < ceiling))
        integrals.append(Bind("integral", x, ceiling - floor, (left, right)))
        primitive = ring.term(height.integral(0))
        total.append(substitute(primitive, {x: right}) - substitute(primitive, {x: left}))
    claims += [Not(one & other) for one, other in combinations(pieces, 2)]
    tiling = implies(all_of(Ne(curve, 0) for curve in curves), Iff(formula, any_of(pieces)))
    facts = []
    for claim in (*claims, tiling, Eq(sum_of(total), value)):
        if (fact := valid(claim, work)) is None:
            return None
        facts.append(fact)
    adds_up = derive(Eq(sum_of(integrals), value), facts[-1], by=Method.NORMAL_FORMS)
    return derive(tiling & adds_up.claim, adds_up, *facts, by=Method.AREAS)


def _is_polynomial(term: Term, x: Sym, y: Sym) -> bool:
    match term:
        case Div(top, bottom):
            return _is_polynomial(top, x, y) and bool(rational_value(bottom))
        case Pow(base, Num(exponent)):
            return _is_polynomial(base, x, y) and exponent.denominator == 1
        case Add() | Mul() | Neg():
            return all(_is_polynomial(part, x, y) for part in term.children())
    return isinstance(term, Num) or term in (x, y)
