"""Gamma and its relatives, moved by their recurrences to an argument whose constant term is in (0, 1]."""

from fractions import Fraction
from math import ceil, factorial

from symgum.algebra.ring import fraction
from symgum.analysis.context import Context
from symgum.analysis.elementary import PI, call
from symgum.analysis.quotients import quotient, tidy
from symgum.terms import ONE, ZERO, Expr, Pow, expr, product_of, rational_value, sum_of

_LARGEST_SHIFT = 200


def constant_term(term: Expr) -> Fraction:
    ring, top, bottom = quotient(term)
    return fraction((top // bottom)[(0,) * ring.context.nvars()])


def _shifted(context: Context, arg: Expr) -> tuple[Expr, list[Expr], int]:
    """The base argument, the arguments from the lower of the two up to the higher, and the direction."""
    shift = ceil(constant_term(arg)) - 1
    base = tidy(arg - shift)
    if abs(shift) > _LARGEST_SHIFT:
        return arg, [], 1
    if shift <= 0:  # going up from a point that is no pole meets none
        return base, [arg + n for n in range(-shift)], -1
    if context.need(base > 0):
        return base, [base + n for n in range(shift)], 1
    return arg, [], 1


def gamma(context: Context, arg: Expr) -> Expr:
    base, passed, direction = _shifted(context, tidy(arg))
    known = {ONE: ONE, ONE / 2: Pow(PI, ONE / 2)}
    return known.get(base, call("gamma", base)) * product_of(passed) ** direction


def digamma(context: Context, arg: Expr) -> Expr:
    base, passed, direction = _shifted(context, tidy(arg))
    return context.atom(call("digamma", base)) + sum_of(direction / point for point in passed)


def binomial(context: Context, top: Expr, count: Expr) -> Expr:
    size = rational_value(tidy(count))
    if size is not None and size.denominator == 1 and size <= _LARGEST_SHIFT:
        return ZERO if size < 0 else product_of(top - n for n in range(int(size))) / expr(factorial(int(size)))
    if context.need(top + 1 > 0, count + 1 > 0, top - count + 1 > 0):
        return gamma(context, top + 1) / (gamma(context, count + 1) * gamma(context, top - count + 1))
    return call("binomial", top, count)
