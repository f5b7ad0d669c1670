"""Matrices as grids of blocks. A number is one block of size 1 by 1, and a matrix symbol is one block of its size."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product
from math import prod

from symgum.audit.operators import binds
from symgum.audit.polynomials import ONE, SCALAR, ZERO, Atom, Poly, Size, Word, constant, monomial, need, total

Rows = Sequence[Sequence[Poly]]


@dataclass(frozen=True)
class Grid:
    rows: Rows
    heights: tuple[Size, ...] = (1,)
    widths: tuple[Size, ...] = (1,)

    @property
    def is_scalar(self) -> bool:
        return self.heights == self.widths == (1,)

    @property
    def scalar(self) -> Poly:
        need(self.is_scalar)
        return self.rows[0][0]

    @property
    def block(self) -> Poly:
        need(len(self.heights) == len(self.widths) == 1)
        return self.rows[0][0]

    def map(self, change: Callable[[Poly], Poly]) -> Grid:
        return Grid([list(map(change, row)) for row in self.rows], self.heights, self.widths)

    def _cut(self, sizes: tuple[Size, ...]) -> Grid:
        """A multiple of an identity matrix can be written out."""
        fits = self.heights == self.widths == (len(sizes),) and set(sizes) == {1}
        is_multiple = fits and not any(word for (_, word), _ in self.block.terms)
        return Grid([], sizes, sizes).unit().map(self.block.__mul__) if is_multiple else self

    def __add__(self, other: Grid) -> Grid:
        self, other = self._cut(other.heights), other._cut(self.heights)
        need((self.heights, self.widths) == (other.heights, other.widths))
        rows = [list(map(Poly.__add__, *pair)) for pair in zip(self.rows, other.rows, strict=True)]
        return Grid(rows, self.heights, self.widths)

    def __mul__(self, other: Grid) -> Grid:
        if self.is_scalar or other.is_scalar:
            return other.map(self.scalar.__mul__) if self.is_scalar else other * self
        self, other = self._cut(other.heights), other._cut(self.widths)
        need(self.widths == other.heights)
        columns = list(zip(*other.rows, strict=True))
        rows = [[total(map(Poly.__mul__, row, column)) for column in columns] for row in self.rows]
        return Grid(rows, self.heights, other.widths)

    def transposed(self) -> Grid:
        return Grid(list(zip(*self.map(transposed).rows, strict=True)), self.widths, self.heights)

    def unit(self) -> Grid:
        need(self.heights == self.widths)
        places = range(len(self.heights))
        return Grid([[constant(int(i == j)) for j in places] for i in places], self.heights, self.widths)

    def trace(self) -> Poly:
        need(self.heights == self.widths)
        return total(
            monomial(dict(powers), (), c) * (_trace(word) if word else _side(size))
            for n, size in enumerate(self.heights)
            for (powers, word), c in self.rows[n][n].terms
        )

    def det(self) -> Poly:
        need(self.heights == self.widths)
        return _det(self.rows) if set(self.heights) == {1} else Atom(("det", self.heights), (self.block,)).poly

    def inverse(self) -> Grid:
        scale, places = self.det() ** -1, range(len(self.rows))
        if set(self.heights) == {1}:
            rows = [[_cofactor(self.rows, j, i) * scale for j in places] for i in places]
            return Grid(rows, self.heights, self.widths)
        shape = self.heights[0], self.widths[0]
        match self.block.items:
            case [((powers, word), c)] if all(letter.shape == shape for letter in word):
                letters = (a.args[0] if a.name == "inverse" else Atom("inverse", (a.poly,), shape).poly for a in word)
                return self.map(lambda _: prod(reversed(list(letters)), start=monomial(dict(powers), (), c) ** -1))
        return self.map(lambda block: Atom("inverse", (block,), shape).poly)


def _side(size: Size) -> Poly:
    return constant(size) if isinstance(size, int) else Atom(("size", size)).poly


def _det(rows: Rows) -> Poly:
    return total(entry * _cofactor(rows, 0, j) for j, entry in enumerate(rows[0]) if entry != ZERO) if rows else ONE


def _cofactor(rows: Rows, i: int, j: int) -> Poly:
    return constant((-1) ** (i + j)) * _det([[*row[:j], *row[j + 1 :]] for n, row in enumerate(rows) if n != i])


def transposed(block: Poly) -> Poly:
    return total(monomial(dict(powers), _backwards(word), c) for (powers, word), c in block.terms)


def _backwards(word: Word) -> Word:
    return tuple(map(_flipped, reversed(word)))


def _flipped(letter: Atom) -> Atom:
    if letter.name == "transpose":
        return letter.args[0].items[0][0][1][0]
    if letter.name == "inverse" or binds(letter):
        return Atom(letter.name, (transposed(letter.args[0]), *letter.args[1:]), letter.shape[::-1])
    is_symmetric = isinstance(letter.name, tuple) and letter.name[0] == "symmetric"
    return letter if is_symmetric else Atom("transpose", (letter.poly,), letter.shape[::-1])


def _trace(word: Word) -> Poly:
    turns = [way[n:] + way[:n] for way in (word, _backwards(word)) for n in range(len(word))]
    return Atom("trace", (monomial({}, min(turns, key=lambda turn: [letter.order for letter in turn])),)).poly


def shortened(word: Word) -> Poly | None:
    """If it can be: without a matrix beside its inverse, or with a part that is 1 by 1 taken out as a number."""
    for length, start in product(range(2, len(word) + 1), range(len(word))):
        part, rest = word[start : start + length], monomial({}, word[:start] + word[start + length :])
        pairs = (part[0], part[1:]), (part[-1], part[:-1])
        if any(letter.name == "inverse" and letter.args[0] == monomial({}, others) for letter, others in pairs):
            return rest
        if (part[0].shape[0], part[-1].shape[1]) == SCALAR:
            return _trace(part) * rest
    return None
