"""Judges steps that have an imaginary unit, as real claims.

Each side is brought to the form a + j b, with a and b real. The sides are equal just if that is an identity for every
real j. Symbols count as real; an identity without a modulus then holds for complex values too, being analytic in them.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce
from typing import NamedTuple

from symgum.proof import judging
from symgum.proof.judging import Judgement
from symgum.proof.kernel import Fact
from symgum.proof.record import Verdict
from symgum.syntax.latex_symbols import imaginary_units
from symgum.terms import (
    ONE,
    WHOLE_KINDS,
    ZERO,
    Add,
    Apply,
    Bind,
    Call,
    Const,
    Div,
    Eq,
    Expr,
    Formula,
    Index,
    Mul,
    Neg,
    Num,
    Pow,
    Rel,
    Sym,
    is_matrix,
    per_node,
    sum_of,
    walk,
)

_HIGHEST_POWER = 8
_LINEAR = ("sum", "integral", "between", "derivative", "limit")
_PARTS, _MODULI = (r"\Re", r"\Im"), (r"\lvert", r"\lVert")
_NO_RULE = Judgement(Verdict.OPEN, reason="it has complex numbers in a place where they have no rule")


class _Parts(NamedTuple):
    """A part that is absent is ZERO."""

    real: Expr
    imaginary: Expr


def judge(claim: Rel, assumptions: Sequence[Formula] = ()) -> Judgement:
    if (real := as_real(claim)) is None:
        return _NO_RULE
    judged, units = judging.judge(real, assumptions), imaginary_units(claim)
    if not units:
        return judged
    if judged.verdict is Verdict.REFUTED and judged.reason:  # a side with no real value may have a complex one
        return _NO_RULE
    point = {name: value for name, value in judged.counterexample.items() if name not in units}
    return replace(judged, refuted=None, counterexample=point)


def prove(claim: Rel, assumptions: Sequence[Formula] = ()) -> Fact | None:
    return None if (real := as_real(claim)) is None else judging.prove(real, assumptions)


def looks_equal(left: Expr, right: Expr, assumptions: Sequence[Formula] = ()) -> bool:
    real = as_real(Eq(left, right))
    return real is not None and judging.looks_equal(real.left, real.right, assumptions)


def as_real(claim: Rel) -> Rel | None:
    """None where a part has no rule, where numbers that are not real are put in order, or for quaternions' units."""
    if not (units := imaginary_units(claim)):
        return claim
    try:
        sides = _parts(claim.left), _parts(claim.right)
    except NotImplementedError:
        return None
    if len(units) > 1 or (claim.op != "==" and any(side.imaginary != ZERO for side in sides)):
        return None
    left, right = (_sum(side.real, _product(units[0], side.imaginary)) for side in sides)
    return Rel(claim.op, left, right)


@per_node
def _parts(term: Expr) -> _Parts:
    if not imaginary_units(term):
        return _Parts(term, ZERO)
    match term:
        case _ if is_matrix(term):
            pass
        case Sym():
            return _Parts(ZERO, ONE)
        case Add(terms):
            return _Parts(*(_sum(*parts) for parts in zip(*map(_parts, terms), strict=True)))
        case Neg(inner):
            return _Parts(*map(_negative, _parts(inner)))
        case Mul(factors):
            return reduce(_times, map(_parts, factors))
        case Div(top, bottom):
            return _over(_parts(top), _parts(bottom))
        case Pow(Const("euler"), exponent) | Call("exp", (exponent,)):
            real, angle = _parts(exponent)
            size = ONE if real == ZERO else Call("exp", (real,))
            return _Parts(_product(size, Call("cos", (angle,))), _product(size, Call("sin", (angle,))))
        case Pow(Pow(Const("euler") as base, inner), exponent) if is_whole(exponent):
            return _parts(Pow(base, Mul((inner, exponent))))
        case Pow(base, Neg(exponent)):
            return _over(_Parts(ONE, ZERO), _parts(Pow(base, exponent)))
        case Pow(base, Num(count, 0)) if 0 < count <= _HIGHEST_POWER:
            return reduce(_times, [_parts(base)] * int(count))
        case Call("abs", (inner,)) if not any(isinstance(node, Index | Apply) for node in walk(inner)):
            return _Parts(Call("sqrt", (_norm(_parts(inner)),)), ZERO)
        case Bind(op, _, body, ends) if op in _LINEAR and not any(map(imaginary_units, ends)):
            return _Parts(*(part if part == ZERO else replace(term, body=part) for part in _parts(body)))
        case Apply(function, args):
            point = sum(map(_parts, args), ())
            real, imaginary = (Apply(replace(function, name=f"{part} {function.name}"), point) for part in _PARTS)
            return _Parts(real, ZERO if function.name.startswith(_MODULI) else imaginary)
        case Call(name, args) if all(_parts(arg).imaginary == ZERO for arg in args):
            return _Parts(Call(name, tuple(_parts(arg).real for arg in args)), ZERO)
    raise NotImplementedError


def is_whole(term: Expr) -> bool:
    return all(
        isinstance(node, Add | Mul | Neg)
        or (isinstance(node, Num) and not node.places)
        or (isinstance(node, Sym) and node.kind in WHOLE_KINDS)
        for node in walk(term)
    )


def _times(first: _Parts, second: _Parts) -> _Parts:
    (a, b), (c, d) = first, second
    return _Parts(_sum(_product(a, c), _negative(_product(b, d))), _sum(_product(a, d), _product(b, c)))


def _over(top: _Parts, bottom: _Parts) -> _Parts:
    if bottom.imaginary != ZERO:
        top, bottom = _times(top, _Parts(bottom.real, Neg(bottom.imaginary))), _Parts(_norm(bottom), ZERO)
    real, imaginary = (Div(part, bottom.real) for part in top)
    return _Parts(real, ZERO if top.imaginary == ZERO else imaginary)


def _norm(number: _Parts) -> Expr:
    return _sum(*(part**2 for part in number if part != ZERO))


def _sum(*terms: Expr) -> Expr:
    return sum_of([term for term in terms if term != ZERO])


def _product(first: Expr, second: Expr) -> Expr:
    return ZERO if ZERO in (first, second) else second if first == ONE else Mul((first, second))


def _negative(term: Expr) -> Expr:
    return term if term == ZERO else Neg(term)
