"""Points with algebraic coordinates: the exact sign of a polynomial there, and its roots along the next axis."""

from __future__ import annotations

from itertools import pairwise
from math import prod
from typing import Any

from flint import arb, arb_poly, ctx, fmpq, fmpq_poly, fmpz_poly

from symgum.algebra.projection import Factor, Space, coefficients
from symgum.algebra.reals import Real, real_roots
from symgum.algebra.ring import Poly, primitive
from symgum.algebra.work import resultant_cost

_FIRST_BITS = 30


class Point:
    """Values for the first `depth` variables of a space. It remembers what was computed at it."""

    def __init__(self, space: Space, parent: Point | None = None, value: Real | None = None) -> None:
        self.space = space
        self.prefixes: tuple[Point, ...] = (*(parent.prefixes if parent else ()), self)
        self.values: tuple[Real, ...] = (*parent.values, value) if parent and value else ()
        self.depth = len(self.values)
        self.is_rational: bool = parent.is_rational and value.degree == 1 if parent and value else True
        self.children: dict[Real, Point] = {}
        self._reduced: dict[Factor, Poly] = {}
        self._lines: dict[Factor, fmpq_poly] = {}
        self._signs: dict[Factor, int] = {}
        self._roots: dict[Factor, list[Real] | None] = {}

    def at(self, value: Real) -> Point:
        if value not in self.children:
            self.children[value] = Point(self.space, self, value)
        return self.children[value]

    def sign(self, factor: Factor) -> int:
        point = self.prefixes[factor.level + 1]
        if (found := point._signs.get(factor)) is None:
            self.space.work.spend(1)
            found = point._signs[factor] = self.prefixes[factor.level]._sign_at(factor, point)
        return found

    def _sign_at(self, factor: Factor, child: Point) -> int:
        value = child.values[-1]
        known = self._roots.get(factor, ())
        if known is None or value in known:
            return 0
        if not self.is_rational:
            return child._sign(child.reduced(factor))
        line = self._line(factor)
        if value.degree == 1:
            exact = line(value.low)
            return (exact > 0) - (exact < 0)
        bits = _FIRST_BITS
        while (ball := _at_ball(line, value, bits)).contains(0):
            if bits == _FIRST_BITS and (line % value.poly).is_zero():
                return 0
            bits *= 4
        return 1 if ball > 0 else -1

    def _line(self, factor: Factor) -> fmpq_poly:
        """Over a rational point, the factor along the next axis."""
        if (found := self._lines.get(factor)) is None:
            found = self._lines[factor] = _dense(self.reduced(factor), self.depth)
        return found

    def roots(self, factor: Factor) -> list[Real] | None:
        """The real roots in the factor's last variable, in order; None if it vanishes on that whole line."""
        point = self.prefixes[factor.level]
        if factor not in point._roots:
            self.space.work.spend(4 + 8 * factor.degree)
            if point.is_rational:
                point._roots[factor] = real_roots(line.numer()) if (line := point._line(factor)) else None
            else:
                point._roots[factor] = point._find_roots(point.reduced(factor))
        return point._roots[factor]

    def root(self, factor: Factor, index: int) -> Real:
        return (self.roots(factor) or [])[index]

    def reduced(self, factor: Factor) -> Poly:
        """The polynomial with the rational coordinates put in."""
        if not self.depth:
            return factor.poly
        if (found := self._reduced.get(factor)) is None:
            found = self._reduced[factor] = self._with_last(self.prefixes[-2].reduced(factor))
        return found

    def _with_last(self, poly: Poly) -> Poly:
        last = self.values[-1]
        return poly.subs({self.depth - 1: last.low}) if last.degree == 1 else poly

    def _sign(self, poly: Poly) -> int:
        """Of a polynomial in the irrational coordinates."""
        if poly.is_constant():
            return 0 if poly.is_zero() else 1 if poly.leading_coefficient() > 0 else -1
        if not (ball := self._enclosure(poly, _FIRST_BITS)).contains(0):
            return 1 if ball > 0 else -1
        degrees = {n: int(degree) for n, degree in enumerate(poly.degrees()) if degree}
        if len(degrees) == 1:
            (n,) = degrees
            if (_dense(poly, n) % self.values[n].poly).is_zero():
                return 0
        poly = primitive(poly)
        gap = self._gap_bits(poly, degrees)
        bits = min(gap + 128, 512)
        while (ball := self._enclosure(poly, bits)).contains(0):
            if ball.abs_upper() < arb((1, -gap)):
                return 0
            bits = gap + 128 if bits < gap < 16 * bits else 4 * bits
        return 1 if ball > 0 else -1

    def _enclosure(self, poly: Poly, bits: int) -> arb:
        """Of the value itself, since the coefficients of one polynomial are enclosed apart."""
        used = [n for n, degree in enumerate(poly.degrees()) if degree > 0]
        self.space.work.spend(
            (2 + len(poly) / 3 + sum(self.values[n].degree for n in used)) * (1 + (bits / 4000) ** 1.5)
        )
        if len(used) == 1 and len(poly) > 5:
            return _at_ball(_dense(poly, used[0]), self.values[used[0]], bits)
        balls = {n: self.values[n].ball(bits) for n in used}
        with ctx.workprec(bits + 30):
            powers: dict[tuple[int, Any], arb] = {}
            total = arb(0)
            for exponents, coefficient in poly.terms():
                term = arb(coefficient)
                for n in used:
                    if exponent := exponents[n]:
                        if (n, exponent) not in powers:
                            powers[n, exponent] = balls[n] ** exponent
                        term *= powers[n, exponent]
                total += term
            return total

    def _gap_bits(self, poly: Poly, degrees: dict[int, int]) -> int:
        """Liouville's inequality: a value of this integer polynomial that is below 2**-bits is zero.

        In a field of degree D, a nonzero value is at least (length * prod H(value)**degree)**-D, and the
        height H of a number of degree d is at most the d-th root of the length of its minimal polynomial.
        """
        field = prod(self.values[n].degree for n in degrees)
        bits = field * int(sum(abs(c.p) for c in poly.coeffs())).bit_length()
        for n, degree in degrees.items():
            length = sum(map(abs, self.values[n].key[0]))
            bits += field * degree * length.bit_length() // self.values[n].degree + 1
        return bits

    def _find_roots(self, poly: Poly) -> list[Real] | None:
        axis = self.depth
        self.space.work.spend(4 + len(poly))
        if not any(degree > 0 for degree in poly.degrees()[:axis]):
            return None if poly.is_zero() else real_roots(univariate(poly, axis))
        parts = coefficients(poly, axis)
        while parts and not self._sign(parts[-1]):
            poly -= parts.pop() * self.space.context.gen(axis) ** len(parts)
        if len(parts) < 2:
            return [] if parts else None
        norm = univariate(self._norm(poly), axis)
        self.space.work.spend(20 + norm.degree() ** 2 * (1 + norm.height_bits() / 200))
        if not (candidates := real_roots(norm)):
            return []
        # A root of odd order shows as a change of sign between the candidates, whose intervals are apart.
        middles = [(below.high + above.low) / 2 for below, above in pairwise(candidates)]
        fences = [candidates[0].low - 1, *middles, candidates[-1].high + 1]
        rough = arb_poly([self._enclosure(part, _FIRST_BITS) for part in parts])
        guesses = [rough(arb(fence)) for fence in fences]
        signs = [
            self._sign(poly.subs({axis: fence})) if guess.contains(0) else 1 if guess > 0 else -1
            for fence, guess in zip(fences, guesses, strict=True)
        ]

        def is_root(candidate: Real, crosses: bool) -> bool:
            if crosses or len(parts) == 2 or not rough(candidate.ball(_FIRST_BITS)).contains(0):
                return crosses
            return not self.at(candidate)._sign(self.at(candidate)._with_last(poly))

        return [
            c for c, (before, after) in zip(candidates, pairwise(signs), strict=True) if is_root(c, before != after)
        ]

    def _norm(self, poly: Poly) -> Poly:
        """A nonzero polynomial in the next variable alone, which vanishes at every root of `poly` over this point."""
        for n in reversed(range(self.depth)):
            if poly.degrees()[n] > 0:
                gen = self.space.context.gen(n)
                minimal = sum((c * gen**power for power, c in enumerate(self.values[n].key[0])), gen * 0)
                # Conjugate points at which `poly` vanishes identically put this factor in; our point's share stays.
                while (division := divmod(poly, minimal))[1].is_zero():
                    poly = division[0]
                bits = _height(poly) * minimal.degrees()[n] + _height(minimal) * poly.degrees()[n]
                self.space.work.spend(resultant_cost(poly, minimal, n) * (1 + int(bits) / 300))
                poly = poly.resultant(minimal, n)
        return poly


def _height(poly: Poly) -> int:
    return max(coefficient.height_bits() for coefficient in poly.coeffs())


def _at_ball(poly: fmpq_poly, value: Real, bits: int) -> arb:
    ball = value.ball(bits)
    with ctx.workprec(bits + 30):
        return arb(poly.numer()(ball)) / poly.denom()


def univariate(poly: Poly, variable: int) -> fmpz_poly:
    """A positive multiple of a polynomial in this variable alone."""
    return _dense(poly, variable).numer()


def _dense(poly: Poly, variable: int) -> fmpq_poly:
    dense = [fmpq(0)] * (int(poly.total_degree()) + 1)
    for exponents, coefficient in zip(poly.monoms(), poly.coeffs(), strict=True):
        dense[exponents[variable]] = coefficient
    return fmpq_poly(dense)
