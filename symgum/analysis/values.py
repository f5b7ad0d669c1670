"""Matrices of exact or enclosed numbers. A 1 by 1 matrix is always held as its number."""

from collections.abc import Sequence
from functools import reduce
from typing import Any

from flint import arb, arb_mat, fmpq, fmpq_mat

from symgum.algebra.ring import fraction
from symgum.algebra.signs import EVERY, NULL
from symgum.analysis.numbers import Number, Unknown, divide, power, signs_of
from symgum.terms import Add, Call, Const, Div, Expr, Matrix, Mul, Neg, Pow, expr

Value = Any  # a Number, an fmpq_mat or an arb_mat
_NARROW = 1e-12


def is_number(value: Value) -> bool:
    return isinstance(value, fmpq | arb)


def is_exact(value: Value) -> bool:
    return isinstance(value, fmpq | fmpq_mat)


def rows_of(value: Value) -> list[list[Number]]:
    return [[value]] if is_number(value) else value.tolist()


def entries(value: Value) -> list[Number]:
    return [value] if is_number(value) else value.entries()


def size_of(value: Value) -> tuple[int, int]:
    return (1, 1) if is_number(value) else (value.nrows(), value.ncols())


def matrix(rows: Sequence[Sequence[Number]]) -> Value:
    if len(rows) == len(rows[0]) == 1:
        return rows[0][0]
    kind: Any = fmpq_mat if all(isinstance(entry, fmpq) for row in rows for entry in row) else arb_mat
    return kind([list(row) for row in rows])


def unit(size: int) -> Value:
    return matrix([[fmpq(i == j) for j in range(size)] for i in range(size)])


def as_term(value: Value) -> Expr:
    if not is_exact(value):
        raise Unknown
    return expr(fraction(value)) if is_number(value) else Matrix(tuple(tuple(map(as_term, r)) for r in rows_of(value)))


def plus(left: Value, right: Value) -> Value:
    if is_number(left) and is_number(right):
        return left + right
    if size_of(left) != size_of(right):
        if any(zero := [side == 0 for side in (left, right)]):
            return right if zero[0] else left
        raise Unknown
    return left + right if type(left) is type(right) else arb_mat(left) + arb_mat(right)


def times(left: Value, right: Value) -> Value:
    if is_number(left) and is_number(right):
        return left * right
    if is_number(left) or is_number(right):
        scale, other = (left, right) if is_number(left) else (right, left)
        return (other if isinstance(scale, fmpq) else arb_mat(other)) * scale
    found = left * right if type(left) is type(right) else arb_mat(left) * arb_mat(right)
    return found[0, 0] if size_of(found) == (1, 1) else found


def _chained(factors: Sequence[Value]) -> Value:
    scale: Value = fmpq(1)
    waiting: list[Value] = []
    for factor in factors:
        while waiting and size_of(waiting[-1])[1] == size_of(factor)[0]:
            factor = times(waiting.pop(), factor)
        if is_number(factor):
            scale *= factor
        else:
            waiting.append(factor)
    if len(waiting) > 1:
        raise Unknown
    return reduce(times, waiting, scale)


def from_blocks(blocks: Sequence[Sequence[Value]]) -> Value:
    heights = [max(size_of(block)[0] for block in row) for row in blocks]
    widths = [max(size_of(block)[1] for block in column) for column in zip(*blocks, strict=True)]
    rows = []
    for row, height in zip(blocks, heights, strict=True):
        zeros = [matrix([[fmpq(0)] * width] * height) for width in widths]
        filled = [rows_of(plus(zero, block)) for zero, block in zip(zeros, row, strict=True)]
        rows += [[entry for block in filled for entry in block[n]] for n in range(height)]
    return matrix(rows)


def operate_on_matrices(term: Expr, values: Sequence[Value]) -> Value:
    """The sizes in the term fit."""
    x = values[0]
    match term:
        case Add():
            return reduce(plus, values)
        case Mul():
            return _chained(values)
        case Neg():
            return -x
        case Div():
            return times(x, divide(fmpq(1), values[1]))
        case Call("transpose"):
            return x if is_number(x) else x.transpose()
        case Call("trace"):
            return sum((row[n] for n, row in enumerate(rows_of(x))), fmpq(0))
        case Call("det"):
            return x if is_number(x) else x.det()
        case Call("exp") | Pow(Const("euler")):
            return arb_mat(values[-1]).exp()
        case Pow() if isinstance(n := values[1], fmpq) and n.q == 1 and abs(n) < 100:
            power(x.det(), n)  # raises unless it is defined
            try:
                return (x.inv() if n < 0 else x) ** abs(int(n.p))
            except ZeroDivisionError:
                raise Unknown from None
    raise Unknown


def difference_signs(left: Value, right: Value, loosely: bool) -> int:
    """For matrices, only whether they differ. `loosely`, a difference too small to resolve counts as none."""
    gaps, found = entries(plus(left, -right)), []
    for gap in gaps:
        signs = signs_of(gap)
        if loosely and signs == EVERY:
            size = sum((abs(arb(entry)) for entry in entries(left)), arb(1))
            signs = NULL if arb(gap).rad() < size * _NARROW else EVERY
        found.append(signs)
    if len(gaps) == 1:
        return found[0]
    return EVERY ^ NULL if any(not signs & NULL for signs in found) else NULL if set(found) == {NULL} else EVERY
