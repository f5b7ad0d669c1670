"""Builds terms as a person would write them."""

from collections.abc import Iterable

from symgum.terms.functions import product_of, sum_of
from symgum.terms.nodes import ONE, ZERO, Add, Expr, Mul, Neg


def shifted(index: Expr, steps: int) -> Expr:
    return index + steps if steps > 0 else index - -steps if steps else index


def unsigned(term: Expr) -> Expr:
    return term.arg if isinstance(term, Neg) else term


def product(*factors: Expr) -> Expr:
    """Flat, with its sign in front and without factors of 1."""
    flat: list[Expr] = []
    negative = False
    for factor in factors:
        if isinstance(factor, Neg):
            factor, negative = factor.arg, not negative
        flat += factor.factors if isinstance(factor, Mul) else [factor] * (factor != ONE)
    size = product_of(flat)
    return ZERO if ZERO in flat else Neg(size) if negative else size


def total(terms: Iterable[Expr]) -> Expr:
    """Flat, and without terms that are 0."""
    return sum_of(p for term in terms for p in (term.terms if isinstance(term, Add) else [term]) if p != ZERO)
