"""The sizes of matrix terms. A number is 1 by 1, and a 1 by 1 product may stand wherever a number does."""

import operator
from collections.abc import Callable, Sequence

from symgum.syntax.plain_printer import plain
from symgum.terms import (
    ZERO,
    Add,
    Apply,
    Bind,
    Call,
    Const,
    Div,
    Expr,
    Index,
    Matrix,
    Mul,
    Neg,
    Num,
    Pow,
    Sym,
    Term,
    per_node,
    rational_value,
    walk,
)

Size = int | str
Shape = tuple[Size, Size]
Same = Callable[[Size, Size], bool]
SCALAR: Shape = (1, 1)


class Mismatch(Exception):
    """The sizes do not fit, or the operation has no meaning for a matrix."""


@per_node
def shape_of(term: Expr) -> Shape | None:
    """None where the sizes do not fit."""
    try:
        return infer(term, operator.eq)
    except Mismatch:
        return None


@per_node
def holds_matrix(term: Term) -> bool:
    if isinstance(term, Sym):
        return bool(term.shape)
    is_written = isinstance(term, Matrix) or (isinstance(term, Call) and term.name == "identity")
    return is_written or any(map(holds_matrix, term.children()))


def size_names(term: Term) -> set[str]:
    return {side for node in walk(term) if isinstance(node, Sym) for side in node.shape if isinstance(side, str)}


def infer(term: Expr, same: Same) -> Shape:
    """The shape, asking `same` about each pair of sizes that must agree."""
    if not holds_matrix(term):
        return SCALAR
    match term:
        case Sym(shape=shape):
            return shape[0], shape[1] if len(shape) > 1 else 1
        case Add(parts):
            return common([infer(part, same) for part in parts if part != ZERO], same)
        case Mul(factors):
            return _chained([infer(factor, same) for factor in factors], same)
        case Matrix(rows):
            heights, widths = block_sizes(rows, same)
            return _total(heights), _total(widths)
        case Call("identity", (size,)):
            if (number := rational_value(size)) is not None and (number < 1 or number.denominator > 1):
                raise Mismatch
            side = int(size.value) if isinstance(size, Num) else plain(size)
            return side, side
        case Bind(op, variable, body, args) if variable.shape:
            if op != "derivative" or infer(body, same) != SCALAR:
                raise Mismatch
            return common([infer(variable, same), infer(args[0], same)], same)
        case Bind(op, _, body, args):
            common([SCALAR, *(infer(arg, same) for arg in args)], same)
            return common([infer(body, same), *[SCALAR] * (op in ("product", "root"))], same)
    first, *rest = shapes = [infer(part, same) for part in term.children() if isinstance(part, Expr)]
    match term:
        case Neg() | Call("E") | Apply() | Index(indices=(_,)):
            return first
        case Index(indices=(_, _)):
            return SCALAR
        case Div() if rest == [SCALAR]:
            return first
        case Call("transpose"):
            return first[1], first[0]
        case Call("Var" | "Cov") if first[1] == shapes[-1][1] == 1:
            return first[0], shapes[-1][0]
        case Call("trace" | "det") if same(*first):
            return SCALAR
        case Call("exp") | Pow() if rest in ([], [SCALAR]) and same(*first):
            return first
        case Pow(Const("euler")) if same(*rest[0]):
            return rest[0]
    return common([SCALAR, *shapes], same)


def common(shapes: Sequence[Shape], same: Same) -> Shape:
    if not all(same(shapes[0][0], rows) and same(shapes[0][1], columns) for rows, columns in shapes[1:]):
        raise Mismatch
    return shapes[0]


def _chained(shapes: Sequence[Shape], same: Same) -> Shape:
    waiting: list[Shape] = []
    for shape in shapes:
        while shape != SCALAR and waiting and same(waiting[-1][1], shape[0]):
            shape = waiting.pop()[0], shape[1]
        if shape != SCALAR:
            waiting.append(shape)
    if len(waiting) > 1:
        raise Mismatch
    return waiting[0] if waiting else SCALAR


def block_sizes(rows: Sequence[Sequence[Expr]], same: Same = operator.eq) -> tuple[list[Size], list[Size]]:
    """The heights and widths of the blocks. A zero takes its size from its neighbours."""
    if len({len(row) for row in rows}) != 1:
        raise Mismatch
    numbers = all(infer(entry, same) == SCALAR for row in rows for entry in row)

    def size(line: Sequence[Expr], axis: int) -> Size:
        sides = [infer(entry, same)[axis] for entry in line if numbers or entry != ZERO]
        if not sides or not all(same(sides[0], side) for side in sides):
            raise Mismatch
        return sides[0]

    return [size(row, 0) for row in rows], [size(column, 1) for column in zip(*rows, strict=True)]


def _total(sizes: Sequence[Size]) -> Size:
    whole = [size for size in sizes if isinstance(size, int)]
    return sum(whole) if len(whole) == len(sizes) else " + ".join(map(str, sizes))
