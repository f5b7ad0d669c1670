"""Linearity of expectation and bilinearity of covariance."""

from functools import lru_cache
from typing import TypeVar, cast

from symgum.algebra.domain import is_linear
from symgum.algebra.ring import canonical
from symgum.syntax.plain_printer import plain
from symgum.terms import (
    MOMENTS,
    ONE,
    Add,
    Bind,
    Call,
    Cov,
    Div,
    E,
    Expr,
    Model,
    Mul,
    Neg,
    Quant,
    Term,
    is_random,
    product_of,
    sum_of,
)

T = TypeVar("T", bound=Term)


def linear_parts(term: Expr) -> list[tuple[Expr, Expr | None]]:
    """A linear term as coefficients of random symbols; None stands for the number 1."""
    if not is_random(term):
        return [(term, None)]
    match term:
        case Add(terms):
            return [pair for part in terms for pair in linear_parts(part)]
        case Neg(arg):
            return [(-scale, symbol) for scale, symbol in linear_parts(arg)]
        case Div(top, bottom):
            return [(scale / bottom, symbol) for scale, symbol in linear_parts(top)]
        case Mul(factors):
            (random,), fixed = filter(is_random, factors), [factor for factor in factors if not is_random(factor)]
            return [(product_of([*fixed, scale]), symbol) for scale, symbol in linear_parts(random)]
    return [(ONE, canonical(term))]


def expand_moments(term: T) -> T:
    """Every moment of linear terms, outside binders, in terms of E and Cov of single symbols."""
    return cast(T, _expanded(term))


@lru_cache(maxsize=50_000)
def _expanded(term: Term) -> Term:
    if isinstance(term, Quant | Model | Bind):
        return term
    term = term.map(_expanded)
    if not (isinstance(term, Call) and term.name in MOMENTS and all(map(is_linear, term.args))):
        return term
    left, right = linear_parts(term.args[0]), linear_parts(term.args[-1])
    if term.name == "E":
        return sum_of(scale if x is None else scale * E(x) for scale, x in left)
    return sum_of(p * q * Cov(*sorted((x, y), key=plain)) for p, x in left for q, y in right if x and y)
