"""Matrices at a fixed size, written out entry by entry, so that the rest of the package sees only scalars."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache, reduce
from itertools import product
from math import prod
from typing import TypeVar, cast

from symgum.numeric.outcome import Unsupported
from symgum.terms import (
    ONE,
    WHOLE_KINDS,
    ZERO,
    Add,
    Apply,
    Bind,
    Call,
    Div,
    Expr,
    Formula,
    Implies,
    Index,
    Kind,
    Matrix,
    Mul,
    Named,
    Neg,
    Not,
    Pow,
    Pred,
    Quant,
    Rel,
    Sym,
    Term,
    all_of,
    bound_by,
    conjuncts,
    expr,
    forall,
    free_symbols,
    fresh,
    is_matrix,
    rational_value,
    substitute,
    sum_of,
    walk,
)

T = TypeVar("T", bound=Term)
Rows = list[list[Expr]]
Sizes = Mapping[str, int]
INSIDE = Sym("#inside", Kind.INTEGER)  # counts in an entry whose place is not known
POWER = Sym("#power", Kind.FUNCTION)  # of the exponent, an entry's place in reading order, and all the entries
_LARGEST_DETERMINANT = 8
_LARGEST_POWER = 8
_MOST_PLACES = 100


def has_matrix(term: Term) -> bool:
    return any(isinstance(node, Matrix) or (isinstance(node, Sym | Call) and is_matrix(node)) for node in walk(term))


def size_names(terms: Iterable[Term]) -> list[str]:
    nodes = [node for term in terms for node in walk(term)]
    sides = [side for node in nodes if isinstance(node, Sym) for side in node.shape if isinstance(side, str)]
    identities = [node.args[0] for node in nodes if isinstance(node, Call) and node.name == "identity"]
    return list(dict.fromkeys(sides + [size.name for size in identities if isinstance(size, Sym)]))


def _exponents(terms: Sequence[Term]) -> list[Sym]:
    nodes = [node for term in terms for node in walk(term)]
    powers = [node for node in nodes if isinstance(node, Pow) and is_matrix(node.base)]
    counts = [s for power in powers for s in walk(power.exponent) if isinstance(s, Sym) and s.kind in WHOLE_KINDS]
    free = {symbol for term in terms for symbol in free_symbols(term)}
    return [symbol for symbol in counts if symbol in free - {node.base for node in nodes if isinstance(node, Index)}]


def with_powers_apart(parts: Sequence[Formula]) -> list[Formula]:
    """A free exponent of a matrix is renamed where something also binds its name."""
    bound = {symbol for part in parts for node in walk(part) for symbol in bound_by(node)}
    taken = [node.name for part in parts for node in walk(part) if isinstance(node, Sym)]
    renamed = {s: fresh(s, taken) for s in _exponents(parts) if s in bound and s.name not in size_names(parts)}
    return [substitute(part, renamed) for part in parts]


def power_names(terms: Sequence[Term]) -> list[str]:
    """The free whole numbers in the exponents of matrices, which can be fixed as a size is."""
    return [symbol.name for symbol in _exponents(terms)]


def lowered(term: T, sizes: Sizes) -> T:
    """A formula or a scalar without matrices. A symbol that names one of the `sizes` becomes that number."""
    return cast(T, _lowered(term, sizes))


def _lowered(term: Term, sizes: Sizes) -> Term:
    match term:
        case Sym(name, _, ()):
            return expr(sizes[name]) if name in sizes else term
        case Named(template, _, body):
            return Named(template, (), lowered(body, sizes))
        case Rel(op, left, right) if is_matrix(left) or is_matrix(right):
            pairs = _paired(left, right, sizes)
            if len(pairs) == 1:
                return Rel(op, *pairs[0])
            if op not in ("==", "!="):
                raise Unsupported("an inequality between matrices has more than one reading")
            equal = all_of(Rel("==", *pair) for pair in pairs)
            return equal if op == "==" else all_of([*(_defined(side, sizes) for side in (left, right)), Not(equal)])
        case Pred("defined", (arg,)) if is_matrix(arg):
            return _defined(arg, sizes)
        case Quant("forall", variables, Implies(guard, body)) if places := _places(variables, guard, body, sizes):
            unbounded = [variable for variable in variables if variable not in places[0]]
            return all_of(lowered(forall(unbounded, substitute(body, place)), sizes) for place in places)
        case Quant(op, variables, body):
            scalars = [e for v in variables if v.name not in sizes for row in entries(v, sizes) for e in row]
            return Quant(op, cast(tuple[Sym, ...], tuple(scalars)), lowered(body, sizes))
        case Call("trace", (arg,)):
            return sum_of(row[n] for n, row in enumerate(_square(entries(arg, sizes))))
        case Call("det", (arg,)):
            return _determinant(entries(arg, sizes))
        case Index(base, (row, column)) if is_matrix(base):
            return _entry(entries(base, sizes), lowered(row, sizes), lowered(column, sizes))
        case Expr() if is_matrix(term):
            return _single(entries(term, sizes))
    return term.map(lambda child: _lowered(child, sizes))


def _places(variables: tuple[Sym, ...], guard: Formula, body: Formula, sizes: Sizes) -> list[dict[Sym, Expr]]:
    """Every value of the indices in a claim on the entries of a matrix, if the guard says just 1 <= i <= n of each."""
    bounds = set(conjuncts(lowered(guard, sizes))) if has_matrix(body) else set()
    lasts = {b.left: rational_value(b.right) for b in bounds if isinstance(b, Rel) and b.op == "<="}
    indices = [v for v in variables if v in free_symbols(guard)]
    ranges = {v: range(1, int(lasts.get(v) or 0) + 1) for v in indices if v.kind in WHOLE_KINDS}
    firsts = [v for v in ranges if bounds & {Rel("<=", ONE, v), Rel(">=", v, ONE)}]
    if not 0 < len(bounds) == 2 * len(indices) == 2 * len(firsts) or prod(map(len, ranges.values())) > _MOST_PLACES:
        return []
    return [dict(zip(indices, map(expr, place), strict=True)) for place in product(*ranges.values())]


def _entry(rows: Rows, row: Expr, column: Expr) -> Expr:
    """Counted from 1. Outside the matrix it is a sum with reversed bounds, from which nothing is concluded."""
    places = {(expr(i), expr(j)): entry for i, line in enumerate(rows, 1) for j, entry in enumerate(line, 1)}
    if (row, column) in places:
        return places[row, column]

    def at(index: Expr, place: int) -> Expr:
        return Call("max", (ZERO, 1 - abs(index - place)))

    marks = [(at(row, i) * at(column, j), entry) for i, line in enumerate(rows, 1) for j, entry in enumerate(line, 1)]
    inside = Bind("sum", INSIDE, ONE, (ONE, 2 * sum_of(mark for mark, _ in marks) - 1))
    return inside * sum_of(mark * entry for mark, entry in marks)


def _defined(term: Expr, sizes: Sizes) -> Formula:
    return all_of(Pred("defined", (entry,)) for row in entries(term, sizes) for entry in row)


def _paired(left: Expr, right: Expr, sizes: Sizes) -> list[tuple[Expr, Expr]]:
    first, second = entries(left, sizes), entries(right, sizes)
    if ZERO in (left, right):
        return [(e, ZERO) if right == ZERO else (ZERO, e) for row in (first if right == ZERO else second) for e in row]
    _require_same_shape(first, second)
    return [pair for rows in zip(first, second, strict=True) for pair in zip(*rows, strict=True)]


def entries(term: Expr, sizes: Sizes) -> Rows:
    """The entries of a matrix. A scalar is a matrix of one entry."""
    if not is_matrix(term):
        return [[lowered(term, sizes)]]
    match term:
        case Sym(name, kind, shape):
            height, width = (_side(side, sizes) for side in (*shape, 1)[:2])
            return [[Sym(f"{name}[{i}, {j}]", kind) for j in range(width)] for i in range(height)]
        case Index(Sym(_, _, (_, _)) as sequence, (index,)):
            return [[entry[lowered(index, sizes)] for entry in row] for row in entries(sequence, sizes)]
        case Matrix(rows) if any(is_matrix(entry) for row in rows for entry in row):
            return _from_blocks(rows, sizes)
        case Matrix(rows):
            return [[lowered(entry, sizes) for entry in row] for row in rows]
        case Call("identity", (size,)):
            return _identity(_whole(lowered(size, sizes)))
        case Call("transpose", (arg,)):
            return _transposed(entries(arg, sizes))
        case Add(terms):
            parts = [entries(part, sizes) for part in terms]
            _require_same_shape(*parts)
            return [[Add(column) for column in zip(*rows, strict=True)] for rows in zip(*parts, strict=True)]
        case Mul(factors):
            return reduce(_product, [entries(factor, sizes) for factor in factors])
        case Neg(arg):
            return [[Neg(entry) for entry in row] for row in entries(arg, sizes)]
        case Div(top, bottom):
            return _product(entries(top, sizes), [[Div(ONE, lowered(bottom, sizes))]])
        case Pow(base, exponent) if _shape(square := entries(base, sizes)) != (1, 1):
            count = lowered(exponent, sizes)
            return _any_power(_square(square), count) if free_symbols(count) else _power(_square(square), _whole(count))
        case Call("E", (arg,)):
            return [[Call("E", (entry,)) for entry in row] for row in entries(arg, sizes)]
        case Call("Var" | "Cov", args):
            left, right = ([_single([row]) for row in entries(arg, sizes)] for arg in (args[0], args[-1]))
            return [[Call("Cov", (u, v)) for v in right] for u in left]
        case Bind("derivative", variable, body, (place,)) if is_matrix(variable):
            return _gradient(lowered(body, sizes), entries(variable, sizes), entries(place, sizes))
        case Bind(op, variable, body, args) if not is_matrix(variable) and op not in ("product", "root"):
            bounds = tuple(lowered(arg, sizes) for arg in args)
            return [[Bind(op, variable, entry, bounds) for entry in row] for row in entries(body, sizes)]
        case Call() | Pow():
            return [[term.map(lambda child: _lowered(child, sizes))]]
    raise Unsupported("this operation on a matrix has no numerical form")


def _gradient(body: Expr, variables: Rows, place: Rows) -> Rows:
    _require_same_shape(variables, place)
    point = {v: value for pair in zip(variables, place, strict=True) for v, value in zip(*pair, strict=True)}
    moved = fresh(Sym("#moved"), [node.name for node in walk(body) if isinstance(node, Sym)])
    return [
        [Bind("derivative", moved, substitute(body, point | {v: moved}), (point[v],)) for v in row] for row in variables
    ]


def _from_blocks(rows: tuple[tuple[Expr, ...], ...], sizes: Sizes) -> Rows:
    """A block written 0 takes its size from its row and its column."""
    blocks = {
        (i, j): entries(block, sizes) for i, row in enumerate(rows) for j, block in enumerate(row) if block != ZERO
    }
    heights, widths = ({place[side]: _shape(block)[side] for place, block in blocks.items()} for side in (0, 1))
    if (len(heights), len(widths)) != (len(rows), len(rows[0])):
        raise Unsupported("a row or a column of zero blocks has no size")
    found: Rows = []
    for i in range(len(rows)):
        zeros: list[Rows] = [[[ZERO] * widths[j] for _ in range(heights[i])] for j in range(len(widths))]
        band = [blocks.get((i, j), zero) for j, zero in enumerate(zeros)]
        for pair in zip(band, zeros, strict=True):
            _require_same_shape(*pair)
        found += [[entry for part in parts for entry in part] for parts in zip(*band, strict=True)]
    return found


def _side(side: int | str, sizes: Sizes) -> int:
    if isinstance(side, str) and side not in sizes:
        raise Unsupported(f"the size {side} has no value", "substitute explicit matrices")
    return sizes[side] if isinstance(side, str) else side


def _whole(term: Expr) -> int:
    if (value := rational_value(term)) is None or value.denominator != 1 or abs(value) > 1000:
        raise Unsupported("the size or the power of a matrix must be a small whole number")
    return int(value)


def _shape(rows: Rows) -> tuple[int, int]:
    return len(rows), len(rows[0]) if rows else 0


def _require_same_shape(*matrices: Rows) -> None:
    if len(set(map(_shape, matrices))) > 1:
        raise Unsupported("the sizes of the matrices do not match")


def _square(rows: Rows) -> Rows:
    _require_same_shape(rows, _transposed(rows))
    return rows


def _single(rows: Rows) -> Expr:
    _require_same_shape(rows, [[ONE]])
    return rows[0][0]


def _identity(size: int) -> Rows:
    return [[ONE if i == j else ZERO for j in range(size)] for i in range(size)]


def _transposed(rows: Rows) -> Rows:
    return [list(column) for column in zip(*rows, strict=True)]


def _product(left: Rows, right: Rows) -> Rows:
    if (1, 1) in (_shape(left), _shape(right)):
        scale, rows = (left[0][0], right) if _shape(left) == (1, 1) else (right[0][0], left)
        return [[Mul((scale, entry)) for entry in row] for row in rows]
    if len(left[0]) != len(right):
        raise Unsupported("the sizes of the matrices do not match")
    return [[sum_of(map(Mul, zip(row, column, strict=True))) for column in _transposed(right)] for row in left]


def _power(rows: Rows, exponent: int) -> Rows:
    if abs(exponent) > _LARGEST_POWER:
        raise Unsupported(f"a matrix has a power above {_LARGEST_POWER}")
    if exponent < 0:
        size, determinant = range(len(rows)), _determinant(rows)
        return _power([[Div(_cofactor(rows, j, i), determinant) for j in size] for i in size], -exponent)
    return reduce(_product, [rows] * exponent) if exponent else _identity(len(rows))


def _any_power(rows: Rows, exponent: Expr) -> Rows:
    """The exponent is bound by a quantifier or a sum, so the power is left until it has a value."""
    size, flat = len(rows), [entry for row in rows for entry in row]
    return [[Apply(POWER, (exponent, expr(i * size + j), *flat)) for j in range(size)] for i in range(size)]


def _cofactor(rows: Rows, i: int, j: int) -> Expr:
    minor = _determinant([row[:j] + row[j + 1 :] for row in rows[:i] + rows[i + 1 :]])
    return Neg(minor) if (i + j) % 2 else minor


def _determinant(rows: Rows) -> Expr:
    if len(_square(rows)) > _LARGEST_DETERMINANT:
        raise Unsupported(f"a determinant or an inverse has more than {_LARGEST_DETERMINANT} rows")

    @cache
    def minor(columns: tuple[int, ...]) -> Expr:
        terms = [Mul((rows[-len(columns)][j], minor(columns[:n] + columns[n + 1 :]))) for n, j in enumerate(columns)]
        return sum_of(Neg(term) if n % 2 else term for n, term in enumerate(terms)) if columns else ONE

    return minor(tuple(range(len(rows))))
