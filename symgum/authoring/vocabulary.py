"""Short ways to write terms in a script."""

from collections.abc import Iterable
from typing import Any

from symgum.errors import InputError
from symgum.terms import Call, Const, Expr, Matrix, Sym, binder, builtin, expr

pi, inf = Const("pi"), Const("inf")
sin, cos, tan, tanh, erf = map(builtin, ("sin", "cos", "tan", "tanh", "erf"))
Gamma, Beta, factorial, binomial = map(builtin, ("gamma", "beta", "factorial", "binomial"))
Min, Max, trace, det = map(builtin, ("min", "max", "trace", "det"))


def Product(body: Any, variable: Sym, lower: Any, upper: Any) -> Expr:
    return binder("product", variable, body, lower, upper)


def Integral(body: Any, variable: Sym, lower: Any, upper: Any) -> Expr:
    return binder("integral", variable, body, lower, upper)


def Derivative(body: Any, variable: Sym, at: Any = None) -> Expr:
    return binder("derivative", variable, body, variable if at is None else at)


def Limit(body: Any, variable: Sym, to: Any) -> Expr:
    return binder("limit", variable, body, to)


def matrix(rows: Iterable[Iterable[Any]]) -> Matrix:
    """An explicit matrix, whose entries may be blocks."""
    entries = tuple(tuple(map(expr, row)) for row in rows)
    if len({len(row) for row in entries}) != 1 or not entries[0]:
        raise InputError("the rows of a matrix must have one length")
    return Matrix(entries)


def identity(size: int | str | Sym) -> Expr:
    return Call("identity", (Sym(size) if isinstance(size, str) else expr(size),))
