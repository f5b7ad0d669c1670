"""Small matrices of rational functions, for searches. Each entry has its own denominator."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import add

from symgum.algebra.ring import Poly, Ring
from symgum.terms import Expr, Matrix

Rows = Sequence[Sequence[Expr]]


@dataclass(frozen=True)
class Quotient:
    """In lowest terms with a monic denominator, so that `==` compares values."""

    top: Poly
    bottom: Poly

    @classmethod
    def of(cls, top: Poly, bottom: Poly) -> Quotient:
        common = top.gcd(bottom) * bottom.leading_coefficient()  # a greatest common divisor is monic
        return cls(top / common, bottom / common)

    def __bool__(self) -> bool:
        return not self.top.is_zero()

    def __add__(self, other: Quotient) -> Quotient:
        return Quotient.of(self.top * other.bottom + other.top * self.bottom, self.bottom * other.bottom)

    def __neg__(self) -> Quotient:
        return Quotient(-self.top, self.bottom)

    def __sub__(self, other: Quotient) -> Quotient:
        return self + -other

    def __mul__(self, other: Quotient) -> Quotient:
        return Quotient.of(self.top * other.top, self.bottom * other.bottom)

    def __truediv__(self, other: Quotient) -> Quotient:
        return Quotient.of(self.top * other.bottom, self.bottom * other.top)


Grid = list[list[Quotient]]


class Field:
    """The rational functions of the atoms of some terms."""

    def __init__(self, terms: Iterable[Expr]) -> None:
        self.ring = Ring.ordered(*terms)
        self.zero, self.one = self.number(0), self.number(1)

    def number(self, value: int) -> Quotient:
        return Quotient(self.ring.one * value, self.ring.one)

    def __call__(self, term: Expr) -> Quotient:
        return Quotient(*self.ring.ratio(term))

    def grid(self, rows: Rows) -> Grid:
        return [list(map(self, row)) for row in rows]

    def term(self, value: Quotient) -> Expr:
        return self.ring.factored(value.top, value.bottom)

    def matrix(self, grid: Grid) -> Matrix:
        return Matrix(tuple(tuple(map(self.term, row)) for row in grid))

    def identity(self, size: int) -> Grid:
        return [[self.one if i == j else self.zero for j in range(size)] for i in range(size)]

    def total(self, values: Iterable[Quotient]) -> Quotient:
        return reduce(add, values, self.zero)

    def product(self, left: Grid, right: Grid) -> Grid:
        columns = list(zip(*right, strict=True))
        return [[self.total(x * y for x, y in zip(row, c, strict=True) if x and y) for c in columns] for row in left]


def combined(left: Grid, factor: Quotient, right: Grid) -> Grid:
    """left + factor*right."""
    return [[x + factor * y for x, y in zip(*rows, strict=True)] for rows in zip(left, right, strict=True)]


def is_zero(grid: Grid) -> bool:
    return not any(map(any, grid))


def solved(square: Grid, right: Grid) -> Grid:
    """The solution of square*X = right, for an invertible matrix."""
    rows, size = [left + rest for left, rest in zip(square, right, strict=True)], len(square)
    for k in range(size):
        chosen = min((i for i in range(k, size) if rows[i][k]), key=lambda i: len(rows[i][k].top))
        rows[k], rows[chosen] = rows[chosen], rows[k]
        pivot = [entry / rows[k][k] for entry in rows[k]]
        rows = [pivot if i == k else combined([row], -row[k], [pivot])[0] for i, row in enumerate(rows)]
    return [row[size:] for row in rows]
