"""Exactly where a term is defined, if its sizes fit. `defined(term)` is left standing where we have no formula."""

from collections.abc import Callable, Iterator
from functools import cache
from math import inf

from symgum import terms as t

_ENTIRE = ("exp", "erf", "sin", "cos", "atan", "sinh", "cosh", "tanh")
_TOTAL = (*_ENTIRE, "abs", "sign", "floor", "ceil", "min", "max", "transpose", "trace", "det", "identity")


def defined(*terms: t.Expr) -> t.Formula:
    return t.all_of(t.Pred("defined", (term,)) for term in terms)


def whole(term: t.Expr) -> t.Formula:
    return t.Pred("integer", (term,))


_DOMAINS: dict[str, Callable[..., t.Formula]] = {
    "sqrt": lambda x: x >= 0,
    "log": lambda x: x > 0,
    "tan": lambda x: t.Ne(t.Call("cos", (x,)), 0),
    "factorial": lambda x: (x + 1 > 0) | ~whole(x + 1),
    "beta": lambda x, y: (x > 0) & (y > 0),
    "binomial": lambda x, k: whole(k) | (x + 1 > 0),
    **dict.fromkeys(["asin", "acos"], lambda x: (x >= -1) & (x <= 1)),
    **dict.fromkeys(["gamma", "digamma"], lambda x: (x > 0) | ~whole(x)),
    **dict.fromkeys(_TOTAL, lambda *_: t.TRUE),
}


def is_infinite(end: t.Expr) -> bool:
    return end in (t.Const("inf"), -t.Const("inf"))


def is_number(variable: t.Sym, body: t.Term) -> bool:
    """Whether the body uses it as one number: not as a sequence, a function or the size of a matrix."""
    for node in t.walk(body):
        match node:
            case t.Index(used) | t.Apply(used) | t.Call("identity", (used,)) if used == variable:
                return False
            case t.Sym(shape=shape) if variable.name in shape:
                return False
    return variable.kind in (t.Kind.REAL, *t.WHOLE_KINDS) and not variable.shape


@cache
def conditions(term: t.Expr) -> tuple[t.Formula, ...]:
    """A `!=` or a `>` among them has zero on its right."""
    if isinstance(term, t.Bind):
        return tuple(_of_binder(term))
    inner = [c for part in term.children() if isinstance(part, t.Expr) for c in conditions(part)]
    own = _of_operation(term)
    return tuple(dict.fromkeys([*inner, *t.conjuncts(defined(term) if t.is_random(own) else own)]))


def _of_operation(term: t.Expr) -> t.Formula:
    match term:
        case t.Const("inf"):
            return t.FALSE
        case t.Div(_, bottom):
            return t.Ne(bottom, 0)
        case t.Pow(_, t.Num(k)) if k.denominator == 1:
            return t.TRUE
        case t.Pow(base, k) if t.is_integer(k):
            invertible = t.Ne(t.Call("det", (base,)) if t.is_matrix(base) else base, 0)
            return invertible if (t.rational_value(k) or 0) < 0 else (k >= 0) | invertible
        case t.Pow(base, k):
            of_numbers = (base > 0) | (t.Eq(base, 0) & (k >= 0)) | ((base < 0) & whole(k))
            return defined(term) if t.is_matrix(term) else of_numbers
        case t.Call(name, args) if name in t.MOMENTS:  # random symbols have finite variance
            return t.TRUE if max(map(_degree, args)) <= (2 if name == "E" else 1) else defined(term)
        case t.Call(name, args):
            return _DOMAINS[name](*args)
    return t.TRUE


def _degree(term: t.Term) -> float:
    """As a polynomial in the random symbols."""
    match term:
        case _ if not t.is_random(term):
            return 0
        case t.Sym():
            return 1
        case t.Add() | t.Neg() | t.Matrix() | t.Call("transpose" | "trace"):
            return max(map(_degree, term.children()))
        case t.Mul(factors):
            return sum(map(_degree, factors))
        case t.Pow(base, t.Num(k)) if k == 2:
            return 2 * _degree(base)
        case t.Div(inner) | t.Index(inner) if not any(map(t.is_random, term.children()[1:])):
            return _degree(inner)
    return inf


def _of_binder(term: t.Bind) -> Iterator[t.Formula]:
    """What the body needs whatever the variable is, it needs even over an empty range."""
    variable, body, counts = term.variable, term.body, term.op in ("sum", "product")
    if counts and variable.kind is t.Kind.NATURAL and is_finite(term):  # it may run below zero all the same
        index = _index(term)
        yield from conditions(t.Bind(term.op, index, t.substitute(body, {variable: index}), term.args))
        return
    for end in (end for end in term.args if not is_infinite(end)):
        yield from (*conditions(end), *[whole(end)] * counts)
    if term.op == "derivative":
        yield from conditions(t.substitute(body, {variable: term.args[0]}))
    yield from (part for part in conditions(body) if variable not in t.free_symbols(part))
    if counts and is_finite(term):
        yield term.args[1] - term.args[0] + 1 >= 0
        yield from (throughout(term, part) for part in conditions(body) if variable in t.free_symbols(part))
    elif not (term.op == "integral" and is_finite(term) and _is_entire(body, variable)):
        yield defined(term)


def is_finite(term: t.Bind) -> bool:
    """Whether a number runs between two numbers."""
    return is_number(term.variable, term.body) and not any(is_infinite(end) or t.is_random(end) for end in term.args)


def throughout(term: t.Bind, claim: t.Formula) -> t.Formula:
    """That the claim holds for each value of the index of a finite sum or product."""
    i = _index(term, claim)
    return t.forall(i, t.implies((term.args[0] <= i) & (i <= term.args[1]), t.substitute(claim, {term.variable: i})))


def _index(*terms: t.Term) -> t.Sym:
    return t.fresh(t.Sym("#i", t.Kind.INTEGER), [symbol.name for term in terms for symbol in t.free_symbols(term)])


def _is_entire(term: t.Term, x: t.Sym) -> bool:
    match term:
        case _ if term == x or x not in t.free_symbols(term):
            return True
        case t.Div(top, bottom):
            return _is_entire(top, x) and x not in t.free_symbols(bottom)
        case t.Pow(base, t.Num(k)):
            return _is_entire(base, x) and k.denominator == 1
    fits = isinstance(term, t.Add | t.Mul | t.Neg) or (isinstance(term, t.Call) and term.name in _ENTIRE)
    return fits and all(_is_entire(part, x) for part in term.children())
