"""The variables and factors of a polynomial, each found once: FLINT's polynomials have no hash, and print slowly."""

from __future__ import annotations

from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from flint import fmpq
from flint.utils.flint_exceptions import DomainError

from symgum.algebra.ring import Poly, primitive
from symgum.algebra.signs import NEGATIVE, POSITIVE, mirror

_MOST_REMEMBERED = 5_000_000  # characters of text, counting 200 more for each entry
_MANY_VARIABLES = 10


def variables_of(poly: Poly) -> list[int]:
    return [n for n, degree in enumerate(poly.degrees()) if degree > 0]


Ray = tuple[int, int]  # a variable, as it is (POSITIVE) or with a minus sign (NEGATIVE)


class Line(NamedTuple):
    """A polynomial on the `side` of zero is this sum above zero: positive multiples of rays, and a constant."""

    side: int
    terms: list[tuple[Ray, fmpq]]
    constant: fmpq


class Profile:
    """What is known of one polynomial. Equal polynomials have the same `text`."""

    def __init__(self, poly: Poly, text: str) -> None:
        self.poly, self.text = poly, text
        self.degrees = {n: int(degree) for n, degree in enumerate(poly.degrees()) if degree > 0}

    @cached_property
    def factors(self) -> list[tuple[Profile, int]]:
        """The irreducible ones, with their powers. Each is primitive with a positive leading coefficient."""
        poly, linear = self.poly, next((n for n, degree in self.degrees.items() if degree == 1), None)
        if linear is None or poly.context().nvars() < _MANY_VARIABLES:
            return [(profile(factor), int(power)) for factor, power in poly.factor()[1]]
        # FLINT is slow in many variables. A linear polynomial is irreducible once the factors of its slope are out.
        found = []
        for factor, _ in profile(poly.derivative(linear)).factors:
            power = 0
            with suppress(DomainError):  # a remainder can be huge, and exact division gives up early
                while True:
                    poly, power = poly / factor.poly, power + 1
            found += [(factor, power)] if power else []
        rest = primitive(poly)
        return [*found, (profile(rest if rest.leading_coefficient() > 0 else -rest), 1)]

    @cached_property
    def lines(self) -> list[Line]:
        """It and its negative, if it has degree 1."""
        if self.poly.total_degree() != 1:
            return []
        numbers = [*self.poly.coeffs(), fmpq(0)]  # FLINT lists them by variable, with the constant last
        slopes, constant = list(zip(self.degrees, numbers, strict=False)), numbers[len(self.degrees)]
        return [
            Line(side, [((n, side if slope > 0 else mirror(side)), abs(slope)) for n, slope in slopes], start)
            for side, start in ((POSITIVE, constant), (NEGATIVE, -constant))
        ]

    @cached_property
    def odd(self) -> set[int]:
        """The variables that have an odd power in some term."""
        return {n for powers in self.poly.monoms() for n in self.degrees if powers[n] % 2}

    @cached_property
    def shape(self) -> list[tuple[bool, list[tuple[Profile, bool]]]]:
        """For each term, whether it is negative and which of its powers are odd. Long differences have none."""
        if len(self.poly) > 12 and min(self.poly.coeffs()) < 0:
            return []
        gens = {n: profile(self.poly.context().gen(n)) for n in self.degrees}
        return [
            (coefficient < 0, [(gens[n], powers[n] % 2 == 1) for n in self.degrees if powers[n]])
            for powers, coefficient in self.poly.terms()
        ]


_by_text: dict[tuple[int, str], Profile] = {}
_by_address: dict[int, tuple[Poly, Profile]] = {}  # each entry keeps its polynomial alive, so no other gets the address
_remembered = 0


def profile(poly: Poly) -> Profile:
    global _remembered
    if (entry := _by_address.get(id(poly))) is None:
        key = poly.context().nvars(), str(poly)
        if (_remembered := _remembered + len(key[1]) + 200) > _MOST_REMEMBERED:
            _by_address.clear()
            _by_text.clear()
            _remembered = 0
        entry = _by_address[id(poly)] = poly, _by_text.get(key) or _by_text.setdefault(key, Profile(poly, key[1]))
    return entry[1]
