"""Limits, by continuity, by the growth of powers and exponentials, and by l'Hôpital's rule."""

from symgum.algebra.domain import INFINITY, defined, guarded, is_infinite
from symgum.algebra.signs import NULL
from symgum.analysis.context import Context, Stuck, involving
from symgum.analysis.derivatives import differentiated
from symgum.analysis.elementary import call, exp
from symgum.analysis.kernels import at, inside, is_ordered, profile
from symgum.analysis.quotients import as_root, multiplied, quotient, split, tidy
from symgum.terms import (
    ZERO,
    Add,
    Bind,
    Call,
    Div,
    Expr,
    Formula,
    Kind,
    Mul,
    Neg,
    Not,
    Pow,
    Sym,
    Term,
    free_symbols,
    is_random,
    substitute,
    sum_of,
    walk,
)

_JUMPING = {"sign", "floor", "ceil", "binomial", "E", "Var", "Cov", "trace", "det"}
_HOPITAL_ROUNDS = 4


def is_continuous(term: Term, x: Sym) -> bool:
    """On its domain."""
    if x not in free_symbols(term):
        return True
    match term:
        case Call(name):
            fits = name not in _JUMPING
        case Pow(_, exponent):
            fits = x not in free_symbols(exponent)
        case _:
            fits = isinstance(term, Sym | Add | Mul | Neg | Div)
    return fits and all(is_continuous(part, x) for part in term.children())


def _at_zero(context: Context, term: Expr, t: Sym) -> Expr | None:
    value = substitute(term, {t: ZERO})
    return context.simplify(value) if is_continuous(term, t) and context.is_defined(value) else None


def one_sided(context: Context, body: Expr, x: Sym, point: Expr, side: int) -> Expr:
    """The limit from above for side 1, and from below for -1."""
    inner, t = context.enter(Kind.REAL)
    inner.learn([t > 0])
    near = (1 if point == INFINITY else -1) / t if is_infinite(point) else point + side * t
    term = at(body, x, near)
    bases = [node.base for node in walk(term) if isinstance(node, Pow) and t in free_symbols(node.exponent)]
    for base in (inner.simplify(base) for base in bases if not is_random(base)):
        if (end := _at_zero(context, base, t)) and context.holds(end > 0):
            inner.learn([base > 0])  # from some point on
    term = inner.simplify(term)
    value = _at_zero(context, term, t) or _piece_by_piece(context, inner, term, t) or _hopital(context, inner, term, t)
    if value is None:
        raise Stuck
    return value


def _piece_by_piece(context: Context, inner: Context, term: Expr, t: Sym) -> Expr | None:
    parts = []
    for coefficient, kernel in split(term, involving(t)):
        value = _at_zero(context, kernel, t) or _of_exponential(context, inner, kernel, t)
        if value is None and not _vanishes(context, inner, kernel, t):
            return None
        parts.append(coefficient * (value or ZERO))
    return sum_of(parts)


def _of_exponential(context: Context, inner: Context, kernel: Expr, t: Sym) -> Expr | None:
    """Where the whole exponent has a limit, as in (1 + t)**(1/t)."""
    scale, degree, rates, others = profile(inner, kernel, t)
    if (rest := _at_zero(context, scale * t**degree * multiplied(others), t)) is None:
        return None
    exponent = _hopital(context, inner, sum_of(rate * key for key, rate in rates.items()), t)
    return exponent and rest * exp(context, exponent)


def _vanishes(context: Context, inner: Context, kernel: Expr, t: Sym) -> bool:
    """exp(-c/t**k) beats every power, and a power beats every logarithm."""
    _, degree, rates, others = profile(inner, kernel, t, lambda factor: as_root(factor)[0] == t)
    logarithm = call("log", t)
    order = rates.pop(logarithm, ZERO) + degree
    steep = [rates.pop(key) for k in (2, 1) if (key := tidy(1 / t**k)) in rates]
    waves = [pair for pair in others if isinstance(pair[0], Call) and pair[0].name in ("sin", "cos") and pair[1] > 0]
    tame = multiplied(tuple(pair for pair in others if pair[0] != logarithm and pair not in waves))
    if any(_at_zero(context, part, t) is None for part in (tame, *rates)):
        return False
    if not steep and dict(others).get(logarithm, 0) < 0:
        return context.holds(order >= 0)
    return context.need(tidy(-steep[0] if steep else order) > 0)


def _hopital(context: Context, inner: Context, term: Expr, t: Sym) -> Expr | None:
    """For a numerator and a denominator that are smooth around zero, so that this compares their Taylor series."""
    ring, above, below = quotient(term)
    sides = [ring.term(above), ring.term(below)]
    for _ in range(_HOPITAL_ROUNDS):
        top, bottom = (_at_zero(context, side, t) for side in sides)
        if top is None or bottom is None:
            return None
        if not context.sign(bottom) & NULL:
            return top / bottom
        conditions: list[Formula] = []
        sides = [differentiated(inner, side, t, conditions) for side in sides]
        if top != ZERO or bottom != ZERO or not all(context.holds(substitute(c, {t: ZERO})) for c in conditions):
            return None
    return None


def limit(context: Context, term: Bind) -> Expr:
    point = term.args[0]
    above, below = (one_sided(context, term.body, term.variable, point, side) for side in (1, -1))
    if tidy(above - below) != ZERO:
        raise Stuck
    return above


def between(context: Context, term: Bind) -> Expr:
    """The bracket of an antiderivative."""
    return _at_end(context, term, term.args[1], -1) - _at_end(context, term, term.args[0], 1)


def _at_end(context: Context, term: Bind, point: Expr, side: int) -> Expr:
    """An end at which the body is not defined is approached from inside."""
    value = at(term.body, term.variable, point)
    if is_infinite(point) or context.holds(Not(guarded(defined(value)))):
        span = inside(context, term, trusting=False)
        if is_ordered(context, span.lower, span.upper, strictly=True) and span.context.need(defined(span.body)):
            return one_sided(context, term.body, term.variable, point, side)
    elif context.need(defined(value)):
        return context.rewrite(value)
    raise Stuck
