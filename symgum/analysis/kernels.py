"""Linear operators, applied to the kernels of a term.

An integral, a series or an expectation may exist when those of its pieces do not. A linear functional extends to
every function, so a piece that does not exist stands for its value under one such extension. That keeps linearity
exact. In return no law may suppose that a piece exists: each closed form proves its own convergence.
"""

from collections.abc import Callable
from itertools import combinations
from typing import NamedTuple, TypeVar

from symgum.algebra.domain import INFINITY, defined, is_infinite
from symgum.algebra.signs import NEGATIVE, POSITIVE
from symgum.analysis.context import Context, Stuck, involving
from symgum.analysis.elementary import exponent_of, log
from symgum.analysis.quotients import Depends, Monomial, factors, multiplied, split, tidy
from symgum.terms import (
    MOMENTS,
    Bind,
    Call,
    Expr,
    Kind,
    Ne,
    Pred,
    Sym,
    Term,
    conjuncts,
    expr,
    free_symbols,
    is_random,
    rational_value,
    rename_bound,
    substitute,
    sum_of,
    walk,
)

T = TypeVar("T", bound=Term)
COUNTING = ("sum", "product")
_MOST_DIVISORS = 4


class Range(NamedTuple):
    """The inside of a sum, a product or an integral."""

    context: Context
    variable: Sym
    body: Expr
    lower: Expr
    upper: Expr

    def at(self, term: Expr, point: Expr) -> Expr:
        return at(term, self.variable, point)

    def bind(self, op: str, kernel: Expr) -> Expr:
        return rename_bound(Bind(op, self.variable, kernel, (self.lower, self.upper)))


def at(term: T, variable: Sym, point: Expr) -> T:
    """A bound variable is a constant to a moment, so a random point cannot take its place inside one."""
    if is_random(point):
        moments = (node for node in walk(term) if isinstance(node, Call) and node.name in MOMENTS)
        if any(variable in free_symbols(moment) for moment in moments):
            raise Stuck
    return substitute(term, {variable: point})


def bound(context: Context, term: Expr) -> Expr:
    return term if is_infinite(term) else context.simplify(term)


def is_ordered(context: Context, lower: Expr, upper: Expr, strictly: bool = False) -> bool:
    if is_infinite(lower) or is_infinite(upper):
        return lower != INFINITY and upper != -INFINITY
    return context.holds(lower < upper if strictly else lower <= upper)


def inside(context: Context, term: Bind, trusting: bool = True) -> Range:
    """Knows the range and, if `trusting`, that the body is defined: for an integral, almost everywhere."""
    lower, upper = (bound(context, arg) for arg in term.args)
    if lower == INFINITY or upper == -INFINITY:
        raise Stuck
    counts = term.op in COUNTING
    inner, variable = context.enter(Kind.INTEGER if counts else Kind.REAL)
    if counts or is_ordered(context, lower, upper):
        gaps = [gap for end, gap in ((lower, variable - lower), (upper, upper - variable)) if not is_infinite(end)]
        inner.learn(gap >= 0 if counts else gap > 0 for gap in gaps)
    body = substitute(term.body, {term.variable: variable})
    if trusting:
        inner.learn(conjuncts(defined(body)))
    return Range(inner, variable, body, lower, upper)


def require_coefficient(context: Context, span: Range, coefficient: Expr, op: str) -> None:
    """Over an empty range the body says nothing of its coefficients, which might be undefined."""
    needs = [part for part in conjuncts(defined(coefficient)) if not isinstance(part, Pred)]
    is_full = span.lower <= span.upper if op in COUNTING else Ne(span.lower, span.upper)
    if needs and not (
        is_infinite(span.lower) or is_infinite(span.upper) or context.holds(is_full) or context.need(*needs)
    ):
        raise Stuck


def linear(context: Context, span: Range, op: str, of_kernel: Callable[[Expr], Expr]) -> Expr:
    pieces = split(span.context.rewrite(span.body), involving(span.variable))
    for coefficient, _ in pieces:
        require_coefficient(context, span, coefficient, op)
    return sum_of(coefficient * of_kernel(kernel) for coefficient, kernel in pieces)


def past_a_sum(context: Context, kernel: Expr, depends: Depends, apply: Callable[[Expr], Expr]) -> Expr | None:
    """The operator moved inside a finite sum that is a factor of the kernel."""
    scale, powers = factors(kernel)
    for factor, power in powers:
        match factor:
            case Bind("sum", old, body, ends) if power > 0 and not any(is_infinite(e) or depends(e) for e in ends):
                rest = expr(scale) * multiplied(tuple((other, n - (other == factor)) for other, n in powers))
                index = Sym("#moved", Kind.INTEGER)
                return context.rewrite(Bind("sum", index, apply(rest * substitute(body, {old: index})), ends))
    return None


def apart(context: Context, span: Range, op: str, kernel: Expr) -> Expr | None:
    """One step of partial fractions, on two divisors that differ by a number."""
    divisors = [factor for factor, power in factors(kernel)[1] for _ in range(-power)]
    for p, q in combinations(divisors, 2) if len(divisors) <= _MOST_DIVISORS else ():
        if gap := rational_value(tidy(p - q)):
            return context.rewrite((span.bind(op, tidy(kernel * p)) - span.bind(op, tidy(kernel * q))) / gap)
    return None


class Profile(NamedTuple):
    """A kernel as scale * x**degree * exp(the sum of rate * key) * others."""

    scale: Expr
    degree: int
    rates: dict[Expr, Expr]
    others: Monomial


def profile(context: Context, kernel: Expr, variable: Sym, as_logs: Depends = lambda _: False) -> Profile:
    """The factors that `as_logs` picks join the exponential, if their sign is known."""
    scale, powers = factors(kernel)
    degree, exponent, others = 0, expr(0), []
    for factor, power in powers:
        if factor == variable:
            degree = power
        elif (inner := exponent_of(factor)) is not None:
            exponent += inner * power
        elif as_logs(factor) and (signs := context.sign(factor)) in (POSITIVE, NEGATIVE):
            exponent += log(context, factor) * power
            scale *= -1 if signs == NEGATIVE and power % 2 else 1
        else:
            others.append((factor, power))
    rates = {key: rate for rate, key in split(exponent, involving(variable))}
    return Profile(expr(scale), degree, rates, tuple(others))
