"""Real algebraic numbers: exact comparison, and enclosures as tight as asked for."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from math import isqrt

from flint import arb, ctx, fmpq, fmpz_poly

_SHIFT, _DOUBLE = fmpz_poly([1, 1]), fmpz_poly([0, 2])
_UNKNOWN = arb("nan")


class Real:
    """Real root number `index`, from 0, of an irreducible polynomial. It is its only root in [low, high]."""

    __slots__ = ("_ball", "_good", "_rising", "degree", "high", "index", "key", "low", "poly", "_hash")

    def __init__(self, coefficients: tuple[int, ...], index: int, low: fmpq, high: fmpq) -> None:
        self.key, self.index, self.degree = (coefficients, index), index, len(coefficients) - 1
        self.poly = fmpz_poly(list(coefficients))
        self.low, self.high, self._hash = low, high, hash(self.key)
        self._rising = self.degree == 1 or self.poly(high) > 0
        self._ball, self._good = _UNKNOWN, 0

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Real) and self.key == other.key

    def __hash__(self) -> int:
        return self._hash

    def __lt__(self, other: Real) -> bool:
        while True:
            if self.high < other.low:
                return True
            if other.high < self.low or self.key == other.key:
                return False
            (self if self.high - self.low > other.high - other.low else other).halve()

    def __float__(self) -> float:
        return float(self.ball(60))

    def halve(self) -> None:
        middle = (self.low + self.high) / 2
        if (self.poly(middle) > 0) == self._rising:
            self.high = middle
        else:
            self.low = middle

    def ball(self, bits: int) -> arb:
        """An enclosure with this many good bits, by the interval Newton method."""
        if self._good >= bits:
            return self._ball
        if self.degree == 1:
            with ctx.workprec(bits):
                return arb(self.low)
        slope, spare, halvings = self.poly.derivative(), 64 + self.poly.height_bits(), 3
        ball = self._ball
        while (good := ball.rel_accuracy_bits()) < bits:
            with ctx.workprec(min(2 * max(good, 0), bits) + spare):
                middle = ball.mid()
                closer = middle - self.poly(middle) / slope(ball)
                if closer.rel_accuracy_bits() > good:
                    ball = closer
                    continue
                for _ in range(halvings):
                    self.halve()
                ball, halvings, spare = arb(self.low).union(arb(self.high)), 2 * halvings, spare + 2 * halvings
        self._ball, self._good = ball, good
        return ball


def rational(value: fmpq) -> Real:
    return _roots_of_irreducible((-int(value.p), int(value.q)))[0]


def real_roots(poly: fmpz_poly) -> list[Real]:
    """The distinct real roots of a nonzero polynomial, in order. Sorting them leaves their intervals apart."""
    if poly.degree() == 1:
        return [rational(fmpq(-poly[0], poly[1]))]
    return _real_roots(tuple(map(int, poly.coeffs())))


@lru_cache(maxsize=20_000)
def _real_roots(coefficients: tuple[int, ...]) -> list[Real]:
    factors = fmpz_poly(list(coefficients)).factor()[1]  # primitive, with positive leading coefficients
    return sorted(root for factor, _ in factors for root in _roots_of_irreducible(tuple(map(int, factor.coeffs()))))


@lru_cache(maxsize=20_000)
def _roots_of_irreducible(coefficients: tuple[int, ...]) -> tuple[Real, ...]:
    if len(coefficients) == 2:
        value = fmpq(-coefficients[0], coefficients[1])
        return (Real(coefficients, 0, value, value),)
    if len(coefficients) == 3:
        c, b, a = coefficients
        near = isqrt(max(b * b - 4 * a * c, 0) << 64)
        ends = [fmpq((-b << 32) + root, a << 33) for root in (-near - 1, -near, near, near + 1)]
        return (Real(coefficients, 0, *ends[:2]), Real(coefficients, 1, *ends[2:])) if near else ()
    mirrored = tuple(-c if n % 2 else c for n, c in enumerate(coefficients))
    spans = [(-high, -low) for low, high in _positive_roots(mirrored)][::-1] + list(_positive_roots(coefficients))
    return tuple(Real(coefficients, n, low, high) for n, (low, high) in enumerate(spans))


def _positive_roots(coefficients: tuple[int, ...]) -> Iterator[tuple[fmpq, fmpq]]:
    """Isolating intervals in order, by bisection and Descartes' rule of signs. No root may be rational."""
    degree, lead = len(coefficients) - 1, coefficients[-1].bit_length()
    # Fujiwara's bound: every root is below 2**bits.
    bits = max(0, 2 + max((c.bit_length() - lead + 1) // (degree - n) for n, c in enumerate(coefficients[:-1])))
    stack = [(fmpz_poly([c << bits * n for n, c in enumerate(coefficients)]), fmpq(0), fmpq(1 << bits))]
    while stack:
        poly, low, width = stack.pop()  # the roots of `poly` in (0, 1) stand for those in (low, low + width)
        reverse = fmpz_poly(poly.coeffs()[::-1])
        changes = sum(a != b for a, b in pairwise([c > 0 for c in reverse(_SHIFT).coeffs() if c]))
        if changes == 1:
            yield low, low + width
        elif changes:
            left = fmpz_poly(reverse(_DOUBLE).coeffs()[::-1])
            stack += [(left(_SHIFT), low + width / 2, width / 2), (left, low, width / 2)]
