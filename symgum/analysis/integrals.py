"""Definite integrals: the Gaussian, Gamma and Beta ones, and antiderivatives that are checked by differentiation."""

from contextlib import suppress
from dataclasses import replace

from symgum.algebra.domain import INFINITY, defined
from symgum.algebra.ring import spelling
from symgum.analysis.antiderivatives import guess_antiderivative
from symgum.analysis.context import Context, Stuck, involving
from symgum.analysis.derivatives import differentiated
from symgum.analysis.elementary import PI, call
from symgum.analysis.kernels import Range, apart, bound, inside, is_ordered, linear, past_a_sum, profile
from symgum.analysis.limits import is_continuous, one_sided
from symgum.analysis.quotients import as_root, tidy
from symgum.terms import (
    ONE,
    ZERO,
    Bind,
    Call,
    Expr,
    Formula,
    Kind,
    builtin,
    exp,
    sqrt,
    walk,
)

_HIGHEST_MOMENT = 40
_gamma = builtin("gamma")


def integral(context: Context, term: Bind) -> Expr:
    lower, upper = (bound(context, end) for end in term.args)
    is_backwards = spelling(lower) > spelling(upper)  # of two orders that may both be right, one is kept
    if not is_ordered(context, lower, upper) and (is_backwards or is_ordered(context, upper, lower)):
        return -integral(context, replace(term, args=(upper, lower)))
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
    for law in (_standard, _mirrored, _by_antiderivative, _from_zero):
        with suppress(Stuck):
            return context.rewrite(law(context, span, kernel))
    moved = past_a_sum(context, kernel, involving(span.variable), lambda part: span.bind("integral", part))
    return moved or apart(context, span, "integral", kernel) or context.atom(span.bind("integral", kernel))


def _mirrored(context: Context, span: Range, kernel: Expr) -> Expr:
    """Only to a closed form: the two halves of the line must not cancel where each diverges."""
    if (span.lower, span.upper) != (-INFINITY, ZERO):
        raise Stuck
    value = context.rewrite(Bind("integral", span.variable, span.at(kernel, -span.variable), (ZERO, INFINITY)))
    if any(isinstance(node, Bind) for node in walk(value)):
        raise Stuck
    return value


def _from_zero(context: Context, span: Range, kernel: Expr) -> Expr:
    """Ranges join once each is cut at zero, which may lie outside it."""
    anywhere, x = context.enter(Kind.REAL)
    if ZERO in (span.lower, span.upper) or not anywhere.is_defined(span.at(kernel, x)):
        raise Stuck
    return span._replace(upper=ZERO).bind("integral", kernel) + span._replace(lower=ZERO).bind("integral", kernel)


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
    guess = tidy(guess_antiderivative(inner, kernel, x))
    conditions: list[Formula] = []
    slope = differentiated(inner, guess, x, conditions)
    if not inner.need(defined(guess), *conditions) or inner.simplify(slope - kernel) != ZERO:
        raise Stuck
    if is_ordered(context, span.lower, span.upper, strictly=True):
        return one_sided(context, guess, x, span.upper, -1) - one_sided(context, guess, x, span.lower, 1)
    # The range may be empty, and then nothing has been shown of the antiderivative.
    change = span.at(guess, span.upper) - span.at(guess, span.lower)
    if not is_continuous(guess, x) or not context.need(defined(change)):
        raise Stuck
    return change
