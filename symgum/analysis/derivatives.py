"""Differentiation. An unknown function under a derivative is smooth."""

from dataclasses import replace

from symgum.algebra.domain import defined, is_infinite, is_smooth, strict
from symgum.algebra.shapes import holds_matrix
from symgum.analysis.context import Context, Stuck
from symgum.analysis.elementary import EULER, PI
from symgum.analysis.kernels import at
from symgum.terms import (
    MOMENTS,
    ONE,
    TRUE,
    ZERO,
    Add,
    Apply,
    Bind,
    Call,
    Div,
    Expr,
    Formula,
    Kind,
    Mul,
    Ne,
    Neg,
    Pow,
    Rel,
    Sym,
    builtin,
    conjuncts,
    exp,
    forall,
    free_symbols,
    implies,
    is_matrix,
    log,
    product_of,
    rational_value,
    sqrt,
    substitute,
    sum_of,
    walk,
)

_PARTIAL = " #d"  # "f #d0 #d1" names the derivative of f in its first two arguments
_gamma, _digamma = builtin("gamma"), builtin("digamma")


def _slope(name: str, u: Expr, conditions: list[Formula]) -> Expr:
    """The derivative of a built-in function, at a point u of its domain that meets the conditions."""
    if name in ("sqrt", "abs", "sign"):
        conditions.append(Ne(u, 0))
    if name in ("asin", "acos"):
        conditions.append(Ne(1 - u**2, 0))
    sin, cos, sinh, cosh = (Call(other, (u,)) for other in ("sin", "cos", "sinh", "cosh"))
    table = {
        "exp": exp(u),
        "log": 1 / u,
        "sqrt": 1 / (2 * sqrt(u)),
        "abs": abs(u) / u,
        "sign": ZERO,
        "sin": cos,
        "cos": -sin,
        "tan": 1 / cos**2,
        "sinh": cosh,
        "cosh": sinh,
        "tanh": 1 / cosh**2,
        "atan": 1 / (1 + u**2),
        "asin": 1 / sqrt(1 - u**2),
        "acos": -1 / sqrt(1 - u**2),
        "erf": 2 * exp(-(u**2)) / sqrt(PI),
        "gamma": _gamma(u) * _digamma(u),
        "factorial": _gamma(u + 1) * _digamma(u + 1),
    }
    if name not in table:
        raise Stuck
    return table[name]


def _partial(function: Sym, position: int) -> Sym:
    name, *taken = function.name.split(_PARTIAL)
    return replace(function, name=_PARTIAL.join([name, *sorted([*taken, str(position)])]))


def differentiated(context: Context, term: Expr, x: Sym, conditions: list[Formula]) -> Expr:
    """The derivative where the term is defined and the conditions hold, which this adds to. Each is an open one."""

    def slope(part: Expr) -> Expr:
        return differentiated(context, part, x, conditions)

    if x not in free_symbols(term):
        return ZERO
    if _moves_a_matrix(term, x):
        term = context.simplify(term)  # which may bring x out of every matrix
        if _moves_a_matrix(term, x):
            raise Stuck
        return slope(term)
    match term:
        case Sym():
            return ONE
        case Add(terms):
            return sum_of(map(slope, terms))
        case Neg(arg):
            return -slope(arg)
        case Mul(parts):
            moving = [n for n, part in enumerate(parts) if x in free_symbols(part)]
            return sum_of(product_of([*parts[:n], slope(parts[n]), *parts[n + 1 :]]) for n in moving)
        case Div(top, bottom):
            return slope(top) / bottom - top * slope(bottom) / bottom**2
        case Pow(base, exponent):
            if (n := rational_value(exponent)) is not None and n.denominator == 1:
                return n * base ** (n - 1) * slope(base) if n else ZERO
            if x not in free_symbols(exponent) and context.is_whole(context.simplify(exponent)):
                conditions += [] if context.holds(exponent >= 1) else [Ne(base, 0)]
                return exponent * base ** (exponent - 1) * slope(base)
            conditions += [] if base == EULER else [base > 0]
            return term * (slope(exponent) * log(base) + exponent * slope(base) / base)
        case Apply(function, args):
            if (value := context.definition(term)) is not None:
                return slope(value)
            moving = [n for n, arg in enumerate(args) if x in free_symbols(arg)]
            return sum_of(Apply(_partial(function, n), args) * slope(args[n]) for n in moving)
        case Call(name, (arg,)) if name not in MOMENTS:
            return _slope(name, arg, conditions) * slope(arg)
        case Bind("derivative"):
            return slope(_at_point(context, term, conditions))
        case Bind("sum", old, body, (lower, upper)) if not any(
            is_infinite(e) or x in free_symbols(e) for e in term.args
        ):
            inner, index = context.enter(Kind.INTEGER)
            each: list[Formula] = []
            body = differentiated(inner, substitute(body, {old: index}), x, each)
            conditions += [forall(index, implies((lower <= index) & (index <= upper), part)) for part in each]
            return Bind("sum", index, body, term.args)
        case Bind("integral", t, body, ends) if _may_pass_under(term, x):  # Leibniz's rule
            lower, upper = (at(body, t, end) * slope(end) for end in ends)
            inner, t_fresh = context.enter(Kind.REAL)
            under = differentiated(inner, substitute(body, {t: t_fresh}), x, conditions)
            return upper - lower + Bind("integral", t_fresh, under, ends)
    # Nothing is known of x, so a normal form holds all around the point.
    if (simpler := context.simplify(term)) == term:
        raise Stuck
    return slope(simpler)


def _moves_a_matrix(term: Expr, x: Sym) -> bool:
    return holds_matrix(term) and any(is_matrix(node) and x in free_symbols(node) for node in walk(term))


def _may_pass_under(integral: Bind, x: Sym) -> bool:
    """A finite range, and a body that is smooth everywhere."""
    smooth = all(is_smooth(integral.body, variable) for variable in (x, integral.variable))
    return smooth and defined(integral.body) == TRUE and not any(map(is_infinite, integral.args))


def _at_point(context: Context, term: Bind, conditions: list[Formula]) -> Expr:
    inner, x = context.enter(Kind.REAL)
    body = substitute(term.body, {term.variable: x})
    # The point is not on the edge of the domain, even if a law drops the part that has that edge.
    edges = [part for part in conjuncts(defined(body)) if isinstance(part, Rel) and strict(part) != part]
    own: list[Formula] = [Ne(edge.left, edge.right) for edge in edges if x in free_symbols(edge)]
    slope = differentiated(inner, body, x, own)
    conditions += [at(condition, x, term.args[0]) for condition in own]
    return at(slope, x, term.args[0])


def derivative(context: Context, term: Bind) -> Expr:
    conditions: list[Formula] = []
    slope = _at_point(context, term, conditions)
    if not context.need(*conditions):
        raise Stuck
    return context.rewrite(slope)
