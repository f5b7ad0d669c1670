"""Quotients of polynomials, reduced by the relations that roots, absolute values, cosines and (-1)**n obey."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import lru_cache
from math import lcm
from typing import NamedTuple

from symgum.algebra.ring import Poly, Ring, atoms_of, fraction, normal, radical, spelling
from symgum.errors import LimitError
from symgum.terms import (
    ONE,
    Call,
    Div,
    Expr,
    Neg,
    Pow,
    Sym,
    Term,
    expr,
    per_node,
    product_of,
    rational_value,
    substitute,
)

Monomial = tuple[tuple[Expr, int], ...]
Depends = Callable[[Expr], bool]
MINUS_ONE = Neg(ONE)
_LARGEST_ATOM, _LARGEST_TERM = 20_000, 2_000_000


class Quotient(NamedTuple):
    ring: Ring
    top: Poly
    bottom: Poly

    def monomials(self, poly: Poly) -> Iterator[tuple[Monomial, Fraction]]:
        for powers, coefficient in poly.terms():
            pairs = zip(self.ring.atoms, powers, strict=False)
            yield tuple((atom, int(power)) for atom, power in pairs if power), fraction(coefficient)


@per_node
def as_root(atom: Expr) -> tuple[Expr, int]:
    """What the atom is a root of, and the degree, which is 1 for any other atom."""
    match atom:
        case Call("sqrt", (base,)):
            return base, 2
        case Pow(base, exponent) if (value := rational_value(exponent)) and value.numerator == 1:
            return base, value.denominator
    return atom, 1


def multiplied(monomial: Monomial) -> Expr:
    return product_of(atom if power == 1 else atom**power for atom, power in monomial)


@per_node
def size(term: Term) -> int:
    return 1 + sum(map(size, term.children()))


def _require_small(term: Expr, limit: int) -> None:
    """A law that repeats its argument doubles a nested term at each level."""
    if size(term) > limit:
        raise LimitError(f"a term expands to more than {limit:,} parts", "name the inner parts")


@per_node
def _relation(atom: Expr) -> tuple[int, Expr] | None:
    """A power of the atom, and its value in simpler atoms."""
    _require_small(atom, _LARGEST_ATOM)
    match atom:
        case Call("abs", (arg,)):
            return 2, arg**2
        case Call("cos", args):
            return 2, 1 - Call("sin", args) ** 2
        case Pow(base) if base == MINUS_ONE:
            return 2, ONE  # it is defined only for whole exponents
    base, degree = as_root(atom)
    return (degree, base) if degree > 1 else None


def _relations(term: Expr) -> list[tuple[Expr, int, Expr]]:
    """Outermost first. Roots of one base are written as powers of their common root."""
    atoms = list(atoms_of(term))
    found: dict[Expr, tuple[int, Expr]] = {}
    for atom in atoms:  # grows with the atoms inside atoms
        if relation := _relation(atom):
            found[atom] = relation
            atoms += [inner for inner in atoms_of(relation[1]) if inner not in atoms]
    for atom in list(found):
        base, degree = as_root(atom)
        finest = lcm(*[as_root(other)[1] for other in found if as_root(other)[0] == base])
        if 1 < degree < finest:
            found[atom], found[radical(base, finest)] = (1, radical(base, finest) ** (finest // degree)), (finest, base)
    order = sorted(found, key=lambda atom: (-len(spelling(as_root(atom)[0])), as_root(atom)[1] == 1, found[atom][0]))
    return [(atom, *found[atom]) for atom in order]


def _lowered(poly: Poly, position: int, degree: int, value: Poly) -> Poly:
    if poly.degrees()[position] < degree:
        return poly
    quotient, remainder = divmod(poly, poly.context().gen(position) ** degree)
    return remainder + _lowered(quotient, position, degree, value) * value


@lru_cache(maxsize=50_000)
def quotient(term: Expr) -> Quotient:
    """Equal to the term wherever that is defined, with no root as a factor of the denominator."""
    _require_small(term, _LARGEST_TERM)
    relations = _relations(term)
    ring = Ring.ordered(term, *(part for atom, _, value in relations for part in (atom, value)))
    top, bottom = ring.ratio(term)
    for atom, degree, value in relations:
        position, (above, below) = ring.atoms.index(atom), ring.ratio(value)
        if below.is_one():
            spare = ring.gens[atom] ** (-bottom.term_content().degrees()[position] % degree)
            top, bottom = (_lowered(side * spare, position, degree, above) for side in (top, bottom))
    if bottom.is_zero():
        return Quotient(ring, bottom, ring.one)
    if relations:
        divisor = top.gcd(bottom) * bottom.leading_coefficient()
        top, bottom = top / divisor, bottom / divisor
    return Quotient(ring, top, bottom)


def _written(ring: Ring, poly: Poly) -> Expr:
    """With each power of a root in lowest terms."""
    coarser = {
        atom**power: Pow(base, expr(Fraction(power, degree)))
        for atom in ring.atoms
        for base, degree in [as_root(atom)]
        if degree > 3
        for power in {int(powers[ring.atoms.index(atom)]) for powers in poly.monoms()} - {0, 1}
    }
    return normal(substitute(ring.term(poly), coarser)) if coarser else ring.term(poly)


@lru_cache(maxsize=50_000)
def tidy(term: Expr) -> Expr:
    if isinstance(term, Sym):
        return term
    ring, top, bottom = quotient(term)
    return _written(ring, top) if bottom.is_one() else Div(_written(ring, top), _written(ring, bottom))


@lru_cache(maxsize=50_000)
def factors(term: Expr) -> tuple[Fraction, Monomial]:
    """A number, and irreducible polynomials with their powers."""
    ring, top, bottom = quotient(term)
    (above, upper), (below, lower) = top.factor(), bottom.factor()
    powers = [*upper, *((poly, -power) for poly, power in lower)]
    return fraction(above / below), tuple((ring.term(poly), int(power)) for poly, power in powers)


def split(term: Expr, depends: Depends) -> list[tuple[Expr, Expr]]:
    """Coefficients that do not depend, each with a kernel: a monomial over a polynomial, in atoms that do."""
    ring, top, bottom = quotient(term)
    moving = {atom for atom in ring.atoms if depends(atom)}
    below = ring.one
    for poly, power in bottom.factor()[1]:
        if moving.intersection(ring.used(poly)):
            below *= poly**power
    parts = zip(divmod(top, below), (ring.one, below), strict=True) if len(below) > 1 else [(top, below)]
    found: dict[Expr, Poly] = {}
    for above, divisor in parts:
        for powers, coefficient in above.terms():
            kept = [power if atom in moving else 0 for atom, power in zip(ring.atoms, powers, strict=False)] or [0]
            monomial = ring.context.term(1, kept)
            kernel = tidy(Div(ring.term(monomial), ring.term(divisor)))
            found[kernel] = found.get(kernel, 0) + ring.context.term(coefficient, powers) / monomial
    return [(tidy(Div(ring.term(above), ring.term(bottom / below))), kernel) for kernel, above in found.items()]
