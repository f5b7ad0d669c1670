"""Irreducible polynomials in ordered variables, each made once, with its discriminant and resultants."""

from __future__ import annotations

from functools import cached_property

from flint import fmpq_mpoly_ctx

from symgum.algebra.polynomials import profile
from symgum.algebra.ring import Poly
from symgum.algebra.work import Work, resultant_cost


def coefficients(poly: Poly, variable: int) -> list[Poly]:
    """By rising power of the variable; none for zero."""
    found, gen = [], poly.context().gen(variable)
    while not poly.is_zero():
        found.append(poly.subs({variable: 0}))
        poly = (poly - found[-1]) / gen
    return found


class Factor:
    """An irreducible polynomial. Its `level` is its last variable, in which it has this `degree`."""

    def __init__(self, space: Space, poly: Poly) -> None:
        self.space, self.poly, self.number = space, poly, len(space.known)
        self.level, self.degree = max((n, int(degree)) for n, degree in enumerate(poly.degrees()) if degree)
        self.size = (self.level, self.degree, int(poly.total_degree()), len(poly))
        self._resultants: dict[Factor, tuple[Factor, ...]] = {}
        self._coefficients: dict[int, tuple[Factor, ...]] = {}

    @cached_property
    def coefficients(self) -> list[Poly]:
        return coefficients(self.poly, self.level)

    def coefficient_factors(self, power: int) -> tuple[Factor, ...]:
        if power not in self._coefficients:
            self._coefficients[power] = self.space.factors(self.coefficients[power])
        return self._coefficients[power]

    @cached_property
    def partials(self) -> tuple[Factor, ...]:
        return tuple(f for n in range(self.level + 1) for f in self.space.factors(self.poly.derivative(n)))

    @cached_property
    def discriminant(self) -> tuple[Factor, ...]:
        if self.degree == 1:
            return ()
        self.space.work.spend(resultant_cost(self.poly, self.poly.derivative(self.level), self.level))
        return self.space.factors(self.poly.discriminant(self.level))

    def resultant(self, other: Factor) -> tuple[Factor, ...]:
        if other is self:
            return ()
        if other not in self._resultants:
            self.space.work.spend(resultant_cost(self.poly, other.poly, self.level))
            found = self.space.factors(self.poly.resultant(other.poly, self.level))
            self._resultants[other] = other._resultants[self] = found
        return self._resultants[other]


class Space:
    """Polynomials in variables 0, 1, ..., which take their values in that order."""

    def __init__(self, dimension: int, work: Work) -> None:
        self.context = fmpq_mpoly_ctx.get(("v", max(dimension, 1)), "degrevlex")
        self.work = work
        self.known: dict[str, Factor] = {}

    def factorization(self, poly: Poly) -> tuple[bool, list[tuple[Factor, int]]]:
        """Whether the constant in front is negative, and the factors with their powers."""
        self.work.spend(5 + len(poly) + len(poly) ** 2 / 500)
        powers = []
        for factor, power in profile(poly).factors:
            if factor.text not in self.known:
                self.known[factor.text] = Factor(self, factor.poly)
            powers.append((self.known[factor.text], power))
        return poly.leading_coefficient() < 0, powers

    def factors(self, poly: Poly) -> tuple[Factor, ...]:
        return () if poly.is_constant() else tuple(factor for factor, _ in self.factorization(poly)[1])
