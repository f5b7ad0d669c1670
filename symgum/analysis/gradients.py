"""The gradient of a number by a vector or a matrix. It has the shape of the variable."""

from symgum.analysis.blocks import identity
from symgum.analysis.context import Context, Stuck, involving
from symgum.analysis.derivatives import derivative
from symgum.analysis.quotients import split
from symgum.terms import ZERO, Bind, Call, Expr, Mul, Sym, free_symbols, fresh, product_of, substitute, sum_of


def gradient(context: Context, term: Bind) -> Expr:
    """The G for which the derivative in every direction D is trace(D^T G)."""
    names = [symbol.name for symbol in free_symbols(term)]
    step, direction = fresh(Sym("#step"), names), fresh(Sym("#direction", shape=term.variable.shape), names)
    moved = substitute(term.body, {term.variable: term.args[0] + step * direction})
    slope = derivative(context, Bind("derivative", step, moved, (ZERO,)))
    parts = split(slope, involving(direction))
    return sum_of(coefficient * _cofactor(kernel, direction) for coefficient, kernel in parts)


def _cofactor(kernel: Expr, direction: Sym) -> Expr:
    match kernel:
        case Call("trace", (matrix,)):
            word = matrix.factors if isinstance(matrix, Mul) else (matrix,)
            places = [n for n, letter in enumerate(word) if direction in free_symbols(letter)]
            if len(places) == 1 and word[places[0]] in (direction, direction.T):
                rest = product_of(word[places[0] + 1 :] + word[: places[0]] or [identity(direction.shape[0])])
                return rest.T if word[places[0]] == direction else rest
    raise Stuck
