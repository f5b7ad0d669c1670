"""The area of a plane set, as a sum of integrals over strips."""

from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import groupby, pairwise
from typing import NamedTuple

from flint import fmpq

from symgum.algebra.cells import End
from symgum.algebra.covering import between
from symgum.algebra.reals import Real, rational
from symgum.algebra.work import Work
from symgum.errors import SymgumError
from symgum.proof.areas import Strip, area_by_strips
from symgum.proof.kernel import Fact
from symgum.proof.record import Block, Case, Cases, Chain, Link, Paragraph, Verdict
from symgum.regions.phrasing import Phrasing
from symgum.regions.plane import Plane, middles
from symgum.regions.values import number_term, root_term, simplest
from symgum.terms import (
    TRUE,
    ZERO,
    Bind,
    Const,
    Expr,
    Formula,
    Sym,
    all_of,
    decimal,
    expr,
    substitute,
    sum_of,
    walk,
)

_INFINITY = Const("inf")
_DIGITS = 10


@dataclass(frozen=True)
class Area:
    """`integral` adds up the heights of the set's strips.

    A bounded set between graphs of polynomials has a `fact`: off some curves it is those strips, and the integral is
    `value`. Otherwise the verdict is `numeric`, and the value is from quadrature or a closed form that agrees with it.
    """

    value: Expr
    verdict: Verdict
    integral: Expr
    fact: Fact | None
    steps: tuple[Block, ...]


class _Strip(NamedTuple):
    """None is an infinite end."""

    left: Real | None
    right: Real | None
    floor: End | None
    ceiling: End | None

    def is_polynomial(self) -> bool:
        ends = [end.factor for end in (self.floor, self.ceiling) if end]
        return all(factor.degree == 1 and factor.coefficients[1].is_constant() for factor in ends)


def area(formula: Formula, x: Sym, y: Sym, work: Work) -> Area:
    plane = Plane(formula, x, y, work)
    strips = _strips(plane)
    if not all(strip.is_polynomial() for strip in strips):
        turned = Plane(formula, y, x, work)
        if all(strip.is_polynomial() for strip in _strips(turned)):
            plane, strips, x, y = turned, _strips(turned), y, x
    phrasing = Phrasing([x, y])
    sides = [_sides(strip, phrasing) for strip in strips]
    pieces = [(_within(left, x, right), _within(floor, y, ceiling)) for left, right, floor, ceiling in sides]
    opening = "Apart from curves, which have no area, the set "
    steps: tuple[Block, ...] = (Paragraph((opening + ("consists of these strips." if strips else "is empty."),)),)
    steps += (Cases(tuple(Case(all_of(piece)) for piece in pieces)),) if pieces else ()
    polynomial, fact = all(strip.is_polynomial() for strip in strips), None
    if any(None in (strip if strip.is_polynomial() else strip[2:]) for strip in strips):
        return Area(_INFINITY, Verdict.NUMERIC, _INFINITY, None, steps)
    parts = [Bind("integral", x, simplest(high - low), (left, right)) for left, right, low, high in sides]
    value = _by_antiderivatives(parts, phrasing) if polynomial else _by_quadrature(parts, strips, plane)
    if polynomial:
        cuts = [cut for strip in strips for cut in (strip.left, strip.right) if cut]
        curves = [phrasing.expanded(factor.poly) for factor in plane.factors]
        curves += [sum_of(c * x**power for power, c in enumerate(cut.key[0]) if c) for cut in dict.fromkeys(cuts)]
        fact = area_by_strips(formula, x, y, sides, curves, value, work)
    steps += (Chain(sum_of(parts), (Link("==", value),)),) if parts else ()
    return Area(value, Verdict.PROVED if fact else Verdict.NUMERIC, sum_of(parts), fact, steps)


def _strips(plane: Plane) -> list[_Strip]:
    strips: list[_Strip] = []
    for left, right in pairwise([None, *plane.cuts(), None]):
        x = between(left, right)
        stack = plane.stack(x)
        bands = zip(pairwise([None, *stack, None]), middles(end.value for end in stack), strict=True)
        for inside, run in groupby(bands, key=lambda band: plane.holds(x, band[1])):
            if inside:
                ends = [end for band, _ in run for end in band]
                strip = _Strip(left, right, ends[0], ends[-1])
                same = (s for s in strips if s.right == left and _curves(s) == _curves(strip) and s.is_polynomial())
                if before := next(same, None):
                    strips[strips.index(before)] = before._replace(right=right)
                else:
                    strips.append(strip)
    return strips


def _curves(strip: _Strip) -> list[object]:
    return [end and (end.factor, end.index) for end in (strip.floor, strip.ceiling)]


def _sides(strip: _Strip, phrasing: Phrasing) -> Strip:
    left, right = (number_term(cut) if cut else None for cut in (strip.left, strip.right))
    low, high = (root_term(end.factor.poly, 1, end.index, phrasing) if end else None for end in strip[2:])
    return Strip(left or -_INFINITY, right or _INFINITY, low or -_INFINITY, high or _INFINITY)


def _within(low: Expr, variable: Sym, high: Expr) -> Formula:
    return all_of([TRUE if low == -_INFINITY else low < variable, TRUE if high == _INFINITY else variable < high])


def _by_antiderivatives(integrals: list[Bind], phrasing: Phrasing) -> Expr:
    total: Expr = ZERO
    for integral in integrals:
        left, right = integral.args
        variable = phrasing.ring.atoms.index(integral.variable)
        primitive = phrasing.ring.term(phrasing.ring.ratio(integral.body)[0].integral(variable))
        total += substitute(primitive, {integral.variable: right}) - substitute(primitive, {integral.variable: left})
    return simplest(total)


def _by_quadrature(integrals: list[Bind], strips: list[_Strip], plane: Plane) -> Expr:
    import sympy
    from scipy.integrate import quad

    from symgum.terms.sympy_bridge import to_sympy

    def height(x: float, strip: _Strip) -> float:
        column = plane.origin.at(rational(fmpq(*x.as_integer_ratio())))
        low, high = (float((column.roots(end.factor) or [])[end.index]) for end in strip[2:] if end)
        return high - low

    estimate, converged = 0.0, True
    for strip in strips:
        left, right = float(strip.left or "-inf"), float(strip.right or "inf")
        value, _, _, *trouble = quad(height, left, right, args=(strip,), epsabs=0, epsrel=1e-10, full_output=True)
        estimate, converged = estimate + value, converged and not trouble
    if not any(isinstance(node, Bind) for integral in integrals for node in walk(integral.body)):
        with suppress(SymgumError, TypeError):
            closed = sympy.simplify(sum(to_sympy(integral).doit() for integral in integrals))
            if closed == sympy.oo and not converged or abs(float(closed) - estimate) <= 1e-8 * estimate:
                return expr(closed)
    if not converged:
        raise SymgumError("the integral for this area does not seem to converge")
    return decimal(Fraction(f"{estimate:.{_DIGITS}g}"))
