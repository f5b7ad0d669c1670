"""Polynomials in atoms. Numbers commute, and matrices form words.

Every caller keeps two promises: an atom under a negative power is not zero, and one under a fraction is not negative.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import repeat
from math import lcm, prod
from typing import TypeVar

from flint import fmpq, fmpq_mpoly_ctx

K = TypeVar("K")
Size = int | str
Number = Fraction | int
SCALAR = (1, 1)


class Unsupported(Exception):
    """The checker gives this term no meaning."""


def need(condition: object) -> None:
    if not condition:
        raise Unsupported


@dataclass(frozen=True)
class Atom:
    """A function of its arguments. Where that is undefined, it has some value of which nothing is known."""

    name: Hashable
    args: tuple[Poly, ...] = ()
    shape: tuple[Size, Size] = SCALAR

    @cached_property
    def inside(self) -> frozenset[Atom]:
        """Itself, and the atoms of its arguments at every depth."""
        return frozenset([self]).union(*(arg.inside for arg in self.args))

    @cached_property
    def order(self) -> str:
        args = [[(_order(term), str(c)) for term, c in arg.items] for arg in self.args]
        return f"{self.name!r}{args}".replace("\\", "")  # or the quoting would double at each depth

    @cached_property
    def poly(self) -> Poly:
        return monomial({self: 1}) if self.shape == SCALAR else monomial({}, (self,))

    def renamed(self, old: Atom, new: Atom) -> Atom:
        if old not in self.inside:
            return self
        return new if self == old else Atom(self.name, tuple(arg.renamed(old, new) for arg in self.args), self.shape)


Word = tuple[Atom, ...]  # the empty word is 1, or an identity matrix
Monomial = tuple[frozenset[tuple[Atom, Number]], Word]


def _order(term: Monomial) -> tuple[list[str], list[str]]:
    return [letter.order for letter in term[1]], sorted(f"{atom.order}^{power}" for atom, power in term[0])


@dataclass(frozen=True)
class Poly:
    terms: frozenset[tuple[Monomial, Number]]

    @cached_property
    def items(self) -> list[tuple[Monomial, Number]]:
        """In the same order on every run."""
        return sorted(self.terms, key=lambda term: _order(term[0]))

    @cached_property
    def atoms(self) -> frozenset[Atom]:
        return frozenset(atom for (powers, word), _ in self.terms for atom in (*dict(powers), *word))

    @cached_property
    def inside(self) -> frozenset[Atom]:
        return frozenset[Atom]().union(*(atom.inside for atom in self.atoms))

    @property
    def number(self) -> Number | None:
        return None if any(powers or word for (powers, word), _ in self.terms) else sum(c for _, c in self.terms)

    def renamed(self, old: Atom, new: Atom) -> Poly:
        """The new atom must not occur yet."""
        return total(
            monomial({a.renamed(old, new): p for a, p in powers}, tuple(a.renamed(old, new) for a in word), c)
            for (powers, word), c in self.terms
        )

    def __add__(self, other: Poly) -> Poly:
        return total([self, other])

    def __sub__(self, other: Poly) -> Poly:
        return self + constant(-1) * other

    def __mul__(self, other: Poly) -> Poly:
        return total(
            monomial(merged([*powers, *more]), word + rest, c * d)
            for (powers, word), c in self.terms
            for (more, rest), d in other.terms
        )

    def __pow__(self, exponent: int) -> Poly:
        if exponent >= 0:
            return prod(repeat(self, exponent), start=ONE)
        scale, factors = self.factors
        return prod((raised(f, k * exponent) for f, k in factors.items()), start=constant(scale**exponent))

    @cached_property
    def fraction(self) -> tuple[Poly, dict[Atom, Number]]:
        """A numerator without negative powers, and the powers of the denominator."""
        bottom: dict[Atom, Number] = {}
        for atom, power in (pair for (powers, _), _ in self.terms for pair in powers if pair[1] < 0):
            bottom[atom] = max(-power, bottom.get(atom, 0))
        return total(monomial(merged([*powers, *bottom.items()]), word, c) for (powers, word), c in self.terms), bottom

    @cached_property
    def factors(self) -> tuple[Fraction, dict[Poly, Number]]:
        """Of a polynomial without matrices: a number, and irreducible polynomials with their powers."""
        top, bottom = self.fraction
        need(top.terms)
        rows = [(dict(powers), c) for (powers, _), c in top.terms]
        atoms = sorted(top.atoms, key=lambda atom: atom.order)
        roots = {atom: lcm(*(powers.get(atom, 0).denominator for powers, _ in rows)) for atom in atoms}
        written = {tuple(int(p.get(a, 0) * roots[a]) for a in atoms): fmpq(*c.as_integer_ratio()) for p, c in rows}
        scale, factors = fmpq_mpoly_ctx.get(("x", len(atoms))).from_dict(written).factor()
        found: list[tuple[Poly, Number]] = [(atom.poly, -power) for atom, power in bottom.items()]
        for factor, k in factors:
            parts = ((map(Fraction, map(int, ps), roots.values()), Fraction(str(c))) for ps, c in factor.terms())
            found.append((total(monomial(dict(zip(atoms, ps, strict=True)), (), c) for ps, c in parts), int(k)))
        return Fraction(str(scale)), merged(found)


def merged(pairs: Iterable[tuple[K, Number]]) -> dict[K, Number]:
    found: dict[K, Number] = defaultdict(int)
    for key, amount in pairs:
        found[key] += amount
    return {key: amount for key, amount in found.items() if amount}


def total(parts: Iterable[Poly]) -> Poly:
    return Poly(frozenset(merged(term for part in parts for term in part.terms).items()))


def monomial(powers: Mapping[Atom, Number], word: Word = (), scale: Number = 1) -> Poly:
    """A bracket is multiplied out as far as it can be, and the square of `abs(f)` is that of f."""
    for atom, power in powers.items():
        opens = atom.name == "bracket" and (power > 0 or atom.args[0].number is not None)
        if whole := power // 1 if opens else power // 2 * 2 if atom.name == "abs" else 0:
            return monomial({**powers, atom: power - whole}, word, scale) * atom.args[0] ** whole
    return Poly(frozenset([((frozenset(pair for pair in powers.items() if pair[1]), word), scale)] if scale else []))


def constant(number: Number) -> Poly:
    return monomial({}, (), number)


def raised(factor: Poly, exponent: Number) -> Poly:
    match factor.items:
        case [((powers, ()), 1)]:
            return monomial({atom: power * exponent for atom, power in powers})
    return monomial({Atom("bracket", (factor,)): exponent})


ZERO, ONE = constant(0), constant(1)
