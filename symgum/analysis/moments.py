"""Moments of linear terms, by the covariance calculus."""

from functools import lru_cache
from typing import TypeVar, cast

from symgum.algebra.domain import is_linear
from symgum.algebra.ring import canonical
from symgum.analysis.covariance import Linear, Terms, times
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
            return [(times(*fixed, scale), symbol) for scale, symbol in linear_parts(random)]
    return [(ONE, canonical(term))]


def mean_of(term: Expr) -> Expr:
    line, symbols = _line(term)
    return _entry(line.mean(Terms([[E(x)] for x in symbols])))


def covariance_of(left: Expr, right: Expr, noise: Expr | None = None) -> Expr:
    """With `noise`, one fresh noise of that variance is first added to both terms."""
    (first, xs), (second, ys) = _line(left), _line(right)
    between = Terms([[Cov(*sorted((x, y), key=plain)) for y in ys] for x in xs], len(ys))
    return _entry(first.covariance(second, between, None if noise is None else Terms([[noise]])))


def _line(term: Expr) -> tuple[Linear, list[Expr]]:
    parts = linear_parts(term)
    weights, constant = [scale for scale, x in parts if x], sum_of(scale for scale, x in parts if not x)
    return Linear(Terms([weights], len(weights)), Terms([[constant]]), Terms([[ONE]])), [x for _, x in parts if x]


def _entry(grid: Terms) -> Expr:
    return grid.rows[0][0]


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
    return mean_of(term.args[0]) if term.name == "E" else covariance_of(term.args[0], term.args[-1])
