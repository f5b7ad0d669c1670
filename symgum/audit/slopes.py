"""Derivatives by the rules of calculus. Where the formula for one is defined, it exists and has that value."""

from collections.abc import Callable
from typing import TypeVar, cast

from symgum import terms as t
from symgum.audit.domains import is_finite, is_number
from symgum.audit.polynomials import Unsupported, need

T = TypeVar("T", bound=t.Term)
_call = t.builtin
_SLOPES: dict[str, Callable[[t.Expr], t.Expr]] = {
    "exp": t.exp,
    "log": lambda u: 1 / u,
    "sqrt": lambda u: 1 / (2 * t.sqrt(u)),
    "abs": lambda u: u / abs(u),
    "sin": _call("cos"),
    "cos": lambda u: -_call("sin")(u),
    "tan": lambda u: 1 / _call("cos")(u) ** 2,
    "atan": lambda u: 1 / (1 + u**2),
    "tanh": lambda u: 1 / _call("cosh")(u) ** 2,
    "gamma": lambda u: _call("gamma")(u) * _call("digamma")(u),
}


def differentiated(term: T) -> T:
    """With formulas for its derivatives, other than those under an integral, a series or a limit."""
    if isinstance(term, t.Bind) and term.op != "derivative" and not (term.op == "sum" and is_finite(term)):
        return term
    term = term.map(differentiated)
    if not (isinstance(term, t.Bind) and term.op == "derivative"):
        return term
    x, body = term.variable, term.body
    need(is_number(x, body) and x.kind is t.Kind.REAL and not t.is_matrix(term) and not t.is_random(term))
    return cast(T, t.substitute(_slope(body, x) + 0 * body + 0 * x, {x: term.args[0]}))  # the zeros keep their domains


def _slope(term: t.Expr, x: t.Sym) -> t.Expr:
    match term:
        case _ if term == x or x not in t.free_symbols(term):
            return t.ONE if term == x else t.ZERO
        case t.Add() | t.Neg():
            return term.map(lambda part: _slope(part, x))
        case t.Mul(parts):
            return t.sum_of(t.Mul((*parts[:n], _slope(part, x), *parts[n + 1 :])) for n, part in enumerate(parts))
        case t.Div(top, bottom):
            return _slope(top, x) / bottom - top * _slope(bottom, x) / bottom**2
        case t.Pow(base, k) if x in t.free_symbols(k):
            return term * (_slope(k, x) * t.log(base) + k * _slope(base, x) / base)
        case t.Pow(base, k):
            n = t.rational_value(k)
            return k * (base ** t.expr(n - 1) if n and n.denominator == 1 else term / base) * _slope(base, x)
        case t.Call(name, (u,)) if name in _SLOPES:
            return _SLOPES[name](u) * _slope(u, x)
        case t.Apply(f, args) if not any(map(t.is_matrix, args)):
            return t.sum_of(_partial(f, n)(*args) * _slope(arg, x) for n, arg in enumerate(args))
        case t.Bind("sum", i, body, ends) if is_finite(term) and x not in t.free_symbols(t.Add(ends)):
            return t.Bind("sum", i, _slope(body, x), ends)
    raise Unsupported


def _partial(function: t.Sym, place: int) -> t.Sym:
    """An unknown function is smooth, so the order of its derivatives does not matter."""
    name, *places = function.name.split(" #by ")
    return t.Sym(" #by ".join([name, *sorted([*places, str(place)])]), function.kind, function.shape)
