"""Sends each operation to its law."""

from contextlib import suppress
from math import ceil, floor

from symgum.algebra.domain import INFINITY, is_infinite
from symgum.algebra.shapes import SCALAR, holds_matrix, shape_of
from symgum.analysis import elementary, matrices, special
from symgum.analysis.context import Context, Stuck
from symgum.analysis.derivatives import derivative
from symgum.analysis.elementary import EULER, PI, call
from symgum.analysis.gradients import gradient
from symgum.analysis.integrals import integral
from symgum.analysis.kernels import inside, past_a_sum
from symgum.analysis.limits import between, limit
from symgum.analysis.quotients import split, tidy
from symgum.analysis.sums import product, summed
from symgum.analysis.traces import through_trace
from symgum.terms import (
    ONE,
    Add,
    Apply,
    Bind,
    Call,
    Const,
    Div,
    E,
    Expr,
    Index,
    Kind,
    Matrix,
    Mul,
    Ne,
    Neg,
    Num,
    Pow,
    Sym,
    Term,
    expr,
    free_symbols,
    is_random,
    per_node,
    rational_value,
    substitute,
    sum_of,
    walk,
)

_BINDERS = {
    "between": between,
    "sum": summed,
    "product": product,
    "integral": integral,
    "derivative": derivative,
    "limit": limit,
}


@per_node
def _is_rational(term: Term) -> bool:
    """Whether it is arithmetic on numbers and scalar symbols, to which no law applies."""
    match term:
        case Sym(shape=shape):
            return not shape
        case Pow(base, Num(value)):
            return value.denominator == 1 and _is_rational(base)
    return isinstance(term, Num | Const | Add | Mul | Neg | Div) and all(map(_is_rational, term.children()))


def rewritten(context: Context, term: Expr) -> Expr:
    if _is_rational(term) and (not context.rules or context.rules.keys().isdisjoint(free_symbols(term))):
        return term
    if holds_matrix(term):
        if shape_of(term) != SCALAR:
            raise Stuck
        parts = [part for part in term.children() if isinstance(part, Expr)]
        special_form = isinstance(term, Call) and term.name in ("trace", "det", "transpose", "identity")
        if special_form or isinstance(term, Sym | Index | Apply | Matrix) or any(shape_of(p) != SCALAR for p in parts):
            return matrices.number(context, term)
    match term:
        case Sym():
            return context.atom(term)
        case Add() | Mul() | Neg() | Div():
            return term.map(context.rewrite)
        case Pow(base, Num(value)) if value.denominator == 1:
            return Pow(context.rewrite(base), expr(value))
        case Pow(base, exponent) if base == EULER:
            return elementary.exp(context, context.rewrite(exponent))
        case Pow(base, exponent):
            return elementary.power(context, context.rewrite(base), context.rewrite(exponent))
        case Index() | Apply():
            return context.atom(matrices.leaf(context, term))
        case Call(name, args):
            return _function(context, name, *map(context.rewrite, args))
        case Bind(op) if law := _BINDERS.get(op):
            return law(context, term)
    raise Stuck


def exists(context: Context, term: Bind) -> bool:
    """Whether a closed form shows that the operator converges. Its other conditions of definedness hold."""
    if term.variable.shape and shape_of(term) and not is_random(term):
        with suppress(Stuck):
            gradient(context, term)
            return True
    if holds_matrix(term) or is_random(term):
        return False
    with suppress(Stuck):
        if term.op in ("sum", "integral"):
            span = inside(context, term, trusting=False)
            if not span.context.is_defined(span.body):
                return False
        if term.op == "limit":
            (inner, x), point = context.enter(Kind.REAL), term.args[0]
            inner.learn([Ne(x, point) if not is_infinite(point) else x > 0 if point == INFINITY else x < 0])
            if not inner.is_defined(substitute(term.body, {term.variable: x})):
                return False
        # Not tidied, since two pieces that cancel need not exist.
        return not any(isinstance(node, Bind) for node in walk(context.rewrite(term)))
    return False


def _expectation(context: Context, term: Expr) -> Expr:
    def of_kernel(kernel: Expr) -> Expr:
        if kernel == ONE:
            return ONE
        moved = past_a_sum(context, kernel, is_random, E) or through_trace(context, kernel, is_random, E)
        return moved or context.atom(E(kernel))

    return sum_of(coefficient * of_kernel(kernel) for coefficient, kernel in split(term, is_random))


def _function(context: Context, name: str, x: Expr, *rest: Expr) -> Expr:
    match name:
        case "sqrt":
            return elementary.power(context, x, ONE / 2)
        case "exp":
            return elementary.exp(context, x)
        case "log":
            return elementary.log(context, x)
        case "abs":
            return elementary.absolute(context, x)
        case "sign":
            return elementary.sign(context, x)
        case "sin" | "cos" | "tan":
            sine, cosine = elementary.sine_and_cosine(context, x)
            return {"sin": sine, "cos": cosine, "tan": sine / cosine}[name]
        case "sinh" | "cosh" | "tanh":
            up = elementary.exp(context, x)
            return {"sinh": (up - 1 / up) / 2, "cosh": (up + 1 / up) / 2, "tanh": (up**2 - 1) / (up**2 + 1)}[name]
        case "atan":
            return elementary.arctangent(context, x)
        case "asin" | "erf":
            return elementary.odd(name, x)
        case "acos":
            return PI / 2 - elementary.odd("asin", x)
        case "gamma" | "factorial":
            return special.gamma(context, x + int(name == "factorial"))
        case "digamma":
            return special.digamma(context, x)
        case "beta":
            return special.gamma(context, x) * special.gamma(context, rest[0]) / special.gamma(context, x + rest[0])
        case "binomial":
            return special.binomial(context, x, rest[0])
        case "E":
            return _expectation(context, x)
        case "Var" | "Cov":
            y = rest[0] if rest else x
            return _expectation(context, x * y) - _expectation(context, x) * _expectation(context, y)
        case "floor" | "ceil" if (value := rational_value(tidy(x))) is not None:
            return expr(floor(value) if name == "floor" else ceil(value))
        case "floor" | "ceil" if context.is_whole(x):
            return x
        case "min" | "max":
            args, side = sorted(map(tidy, (x, *rest)), key=repr), 1 if name == "max" else -1
            best = (a for a in args if all(context.holds(side * (a - other) >= 0) for other in args))
            return next(best, None) or context.atom(call(name, *args))
        case "trace" | "det" | "transpose":
            return x
    return context.atom(call(name, x, *rest))
