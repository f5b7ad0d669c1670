"""Definite integrals: the Gaussian, Gamma and Beta ones, and antiderivatives that are checked by differentiation."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from symgum.algebra.domain import INFINITY, defined, is_infinite
from symgum.algebra.ring import spelling
from symgum.analysis.context import Context, Stuck, involving
from symgum.analysis.derivatives import differentiated
from symgum.analysis.elementary import PI, call
from symgum.analysis.kernels import Range, bound, inside, is_ordered, linear, past_a_sum, profile
from symgum.analysis.limits import one_sided
from symgum.analysis.quotients import as_root, factors, split, tidy
from symgum.terms import (
    ONE,
    ZERO,
    Apply,
    Bind,
    Call,
    Expr,
    Formula,
    Sym,
    builtin,
    exp,
    free_symbols,
    log,
    sqrt,
    substitute,
    sum_of,
    walk,
)

_LONGEST_REDUCTION, _HIGHEST_MOMENT = 10, 40
_gamma = builtin("gamma")


def integral(context: Context, term: Bind) -> Expr:
    lower, upper = (bound(context, end) for end in term.args)
    if not is_ordered(context, lower, upper) and (is_ordered(context, upper, lower) or _is_backwards(lower, upper)):
        return -integral(context, replace(term, args=(upper, lower)))
    if (lower, upper) == (-INFINITY, ZERO):
        mirrored = substitute(term.body, {term.variable: -term.variable})
        return integral(context, replace(term, body=mirrored, args=(ZERO, INFINITY)))
    span = inside(context, term)
    if span.lower == span.upper:
        return ZERO

    def of_kernel(kernel: Expr) -> Expr:
        if (atom := span.bind("integral", kernel)) not in context.integrals:
            # The same variable, but nothing is supposed of the points where the body is undefined.
            context.integrals[atom] = _of_kernel(context, inside(context, term, trusting=False), kernel)
        return context.integrals[atom]

    return linear(context, span, "integral", of_kernel)


def _of_kernel(context: Context, span: Range, kernel: Expr) -> Expr:
    for law in (_standard, _by_antiderivative):
        with suppress(Stuck):
            return context.rewrite(law(context, span, kernel))
    moved = past_a_sum(context, kernel, involving(span.variable), lambda part: span.bind("integral", part))
    return moved or context.atom(span.bind("integral", kernel))


def _is_backwards(lower: Expr, upper: Expr) -> bool:
    """One of the two orders of bounds whose order is not known."""
    return not is_infinite(lower) and not is_infinite(upper) and spelling(lower) > spelling(upper)


def _standard(context: Context, span: Range, kernel: Expr) -> Expr:
    x, ends = span.variable, (span.lower, span.upper)
    bases = (x, tidy(1 - x), tidy(x - 1))
    scale, degree, rates, others = profile(span.context, kernel, x, lambda factor: as_root(factor)[0] in bases)
    if others or abs(degree) > _HIGHEST_MOMENT:
        raise Stuck
    if ends == (-INFINITY, INFINITY) and degree >= 0:
        a, b = rates.pop(tidy(x**2), ZERO), rates.pop(x, ZERO)
        if not rates and context.need(a < 0):
            moments: list[Expr] = [ZERO, ONE]
            for m in range(degree):  # by parts
                moments.append(tidy((m * moments[-2] + b * moments[-1]) / (-2 * a)))
            return scale * moments[-1] * sqrt(PI / -a) * exp(b**2 / (-4 * a))
    order = rates.pop(call("log", x), ZERO) + degree + 1
    for p in (1, 2, -1) if ends == (ZERO, INFINITY) else ():
        if list(rates) == [key := tidy(x**p)] and context.need(rates[key] < 0, order / p > 0):
            return scale * _gamma(order / p) / (abs(p) * (-rates[key]) ** (order / p))
    key = call("log", 1 - x)
    if ends == (ZERO, ONE) and list(rates) == [key] and context.need(order > 0, rates[key] + 1 > 0):
        return scale * Call("beta", (order, rates[key] + 1))
    raise Stuck


def _by_antiderivative(context: Context, span: Range, kernel: Expr) -> Expr:
    """The fundamental theorem: the antiderivative must be smooth all over the open range."""
    x, inner = span.variable, span.context
    guess = tidy(_guess(inner, kernel, x, ()))
    conditions: list[Formula] = []
    slope = differentiated(inner, guess, x, conditions)
    if not inner.need(defined(guess), *conditions) or inner.simplify(slope - kernel) != ZERO:
        raise Stuck
    if not is_ordered(context, span.lower, span.upper):  # so nothing was known of x, and it is smooth everywhere
        return span.at(guess, span.upper) - span.at(guess, span.lower)
    return one_sided(context, guess, x, span.upper, -1) - one_sided(context, guess, x, span.lower, 1)


def _guess(context: Context, kernel: Expr, x: Sym, pending: tuple[Expr, ...]) -> Expr:
    """Not trusted. Finds a term whose derivative is a multiple of the kernel, plus pieces that it can integrate."""
    if kernel in pending or len(pending) > _LONGEST_REDUCTION:
        raise Stuck
    if any(isinstance(node, Apply | Bind) and x in free_symbols(node) for node in walk(kernel)):
        raise Stuck
    for candidate in map(context.simplify, _candidates(kernel, x)):
        slope = context.rewrite(differentiated(context, candidate, x, []))
        if x not in free_symbols(ratio := tidy(slope / kernel)) and ratio != ZERO:
            return candidate / ratio
        pieces = {piece: coefficient for coefficient, piece in split(slope, involving(x))}
        share = pieces.pop(kernel, None)
        if share and all(_weight(piece) < _weight(kernel) for piece in pieces):
            rest = sum_of(c * _guess(context, piece, x, (*pending, kernel)) for piece, c in pieces.items())
            return (candidate - rest) / share
    raise Stuck


def _weight(kernel: Expr) -> int:
    return sum(abs(power) for _, power in factors(kernel)[1])


def _candidates(kernel: Expr, x: Sym) -> Iterator[Expr]:
    yield from (kernel * x, kernel, kernel / x)
    for factor, power in factors(kernel)[1]:
        base = as_root(factor)[0]
        match base:
            case Call("sin" | "cos" as name, args):
                yield kernel * Call("cos" if name == "sin" else "sin", args) / base
            case Call("exp", (Expr() as inner,)):
                if x not in free_symbols(rate := tidy(inner * power / as_root(factor)[1] / x**2)):
                    yield Call("erf", (x * sqrt(abs(rate)),))
                yield from (kernel * arg for node in walk(inner) if isinstance(node, Call) for arg in node.args)
            case Call("log", (arg,)):
                yield kernel * arg
                yield base**2
            case _:
                yield from (kernel * base, *([log(abs(base)), Call("atan", (x,))] if power < 0 else []))
