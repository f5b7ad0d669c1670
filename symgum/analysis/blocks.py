"""Matrices that are written out, entry by entry or block by block. The entries are left unsimplified."""

from collections.abc import Sequence
from functools import reduce

from symgum.algebra.shapes import SCALAR, Mismatch, Size, block_sizes, shape_of
from symgum.analysis.context import Context, Stuck
from symgum.terms import ONE, ZERO, Add, Call, Div, Expr, Matrix, Mul, Neg, Pow, Sym, expr, rational_value, sum_of

_LARGEST_DETERMINANT, _LARGEST_POWER = 6, 16


class Blocks:
    def __init__(self, rows: Sequence[Sequence[Expr]], heights: Sequence[Size], widths: Sequence[Size]) -> None:
        self.rows, self.heights, self.widths = [list(row) for row in rows], list(heights), list(widths)

    def scaled(self, scale: Expr) -> "Blocks":
        return Blocks([[_times(scale, entry) for entry in row] for row in self.rows], self.heights, self.widths)

    def plus(self, other: "Blocks") -> "Blocks":
        if (self.heights, self.widths) != (other.heights, other.widths):
            raise Stuck
        rows = [[_sum(pair) for pair in zip(*both, strict=True)] for both in zip(self.rows, other.rows, strict=True)]
        return Blocks(rows, self.heights, self.widths)

    def times(self, other: "Blocks") -> "Blocks":
        if self.widths != other.heights:
            raise Stuck
        columns = list(zip(*other.rows, strict=True))
        rows = [[_sum(list(map(_times, row, column))) for column in columns] for row in self.rows]
        return Blocks(rows, self.heights, other.widths)

    def transposed(self) -> "Blocks":
        rows = [[e if shape_of(e) == SCALAR else e.T for e in column] for column in zip(*self.rows, strict=True)]
        return Blocks(rows, self.widths, self.heights)

    def trace(self) -> Expr:
        if self.heights != self.widths:
            raise Stuck
        return sum_of(Call("trace", (row[n],)) for n, row in enumerate(self.rows))

    def numbers(self) -> list[list[Expr]]:
        if {*self.heights, *self.widths} != {1}:
            raise Stuck
        return self.rows

    def inverse(self) -> "Blocks":
        rows, size = self.numbers(), range(len(self.rows))
        adjugate = [[(-1) ** (i + j) * determinant(_minor(rows, j, i)) for j in size] for i in size]
        return Blocks(adjugate, self.widths, self.heights).scaled(1 / determinant(rows))


def _times(left: Expr, right: Expr) -> Expr:
    return ZERO if ZERO in (left, right) else Mul((left, right))


def _sum(terms: Sequence[Expr]) -> Expr:
    return sum_of(term for term in terms if term != ZERO)


def _minor(rows: Sequence[Sequence[Expr]], i: int, j: int) -> list[list[Expr]]:
    return [[*row[:j], *row[j + 1 :]] for n, row in enumerate(rows) if n != i]


def determinant(rows: Sequence[Sequence[Expr]]) -> Expr:
    if len(rows) > _LARGEST_DETERMINANT:
        raise Stuck
    if not rows:
        return ONE
    return _sum([(-1) ** j * e * determinant(_minor(rows, 0, j)) for j, e in enumerate(rows[0]) if e != ZERO])


def identity(size: Size) -> Expr:
    return ONE if size == 1 else Call("identity", (expr(size) if isinstance(size, int) else Sym(size),))


def _unit(sizes: Sequence[Size]) -> Blocks:
    return Blocks(
        [[identity(s) if i == j else ZERO for j, s in enumerate(sizes)] for i in range(len(sizes))], sizes, sizes
    )


def written(context: Context, term: Expr) -> Blocks:
    """Raises `Stuck` if a matrix in the term is not written out, or two are cut differently."""
    match term:
        case Matrix(rows):
            try:
                return Blocks(rows, *block_sizes(rows))
            except Mismatch:
                raise Stuck from None
        case Sym() if term in context.rules:
            return written(context, context.rules[term])
        case Call("identity") if (shape := shape_of(term)) and isinstance(shape[0], int) and shape[0] <= 100:
            return _unit([1] * shape[0])
        case Call("transpose", (arg,)):
            return written(context, arg).transposed()
        case Call("E", (arg,)):
            inner = written(context, arg)
            rows = tuple(tuple(e if e == ZERO else Call("E", (e,)) for e in row) for row in inner.rows)
            return Blocks(rows, inner.heights, inner.widths)
        case Neg(arg):
            return written(context, arg).scaled(-ONE)
        case Div(top, bottom):
            return written(context, top).scaled(1 / bottom)
        case Add(terms):
            return reduce(Blocks.plus, (written(context, part) for part in terms if part != ZERO))
        case Mul(factors) if matrices := [written(context, part) for part in factors if shape_of(part) != SCALAR]:
            return reduce(Blocks.scaled, (p for p in factors if shape_of(p) == SCALAR), reduce(Blocks.times, matrices))
        case Pow(base, exponent) if (n := rational_value(exponent)) is not None:
            if n.denominator == 1 and abs(n) <= _LARGEST_POWER:
                factor = written(context, base).inverse() if n < 0 else written(context, base)
                return reduce(Blocks.times, [factor] * abs(int(n))) if n else _unit(factor.heights)
    raise Stuck
