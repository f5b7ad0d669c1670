"""Multiplying out, also through sums, integrals, moments and logarithms. Each result is only a proposal."""

from collections.abc import Callable
from dataclasses import replace

from symgum.algebra.ring import Ring, normal
from symgum.analysis.moments import expand_moments
from symgum.authoring import matrix_forms
from symgum.terms import (
    ONE,
    Add,
    Bind,
    Call,
    Const,
    Div,
    E,
    Expr,
    Formula,
    Mul,
    Neg,
    Pow,
    Term,
    Var,
    free_symbols,
    is_matrix,
    is_random,
    log,
)
from symgum.terms.tidy import product, total, unsigned

Holds = Callable[[Formula], bool]


def expanded(term: Expr, holds: Holds) -> Expr:
    """A logarithm is split only where `holds` shows that its factors are positive."""
    ring = Ring.ordered(spread := expand_moments(_spread(term, holds)))
    top, bottom = ring.ratio(spread)
    if len(bottom) > 1:
        return with_variances(ring.term(top) / ring.term(bottom))
    monomials = [ring.context.from_dict({powers: scale}) for powers, scale in top.terms()]
    parts = (ring.factored(part / part.gcd(bottom), bottom / part.gcd(bottom)) for part in monomials)
    return with_variances(total(parts))


def with_variances(term: Expr) -> Expr:
    """Var(X) for the normal form's Cov(X, X)."""
    if isinstance(term, Call) and term.name == "Cov" and term.args[0] == term.args[1]:
        return Var(term.args[0])
    return term.map(with_variances)


def exponent_of(term: Term) -> Expr | None:
    match term:
        case Call("exp", (exponent,)) | Pow(Const("euler"), exponent):
            return exponent
    return None


def _spread(term: Expr, holds: Holds) -> Expr:
    match term:
        case Call("trace", (arg,)):
            return matrix_forms.traces(arg)
        case _ if is_matrix(term):
            return term
        case Call("E", (arg,)):
            return _linear(expanded(arg, holds), is_random, _mean)
        case Bind("sum" | "integral" as op, variable, body, (lower, upper)):
            length = normal(upper - lower + int(op == "sum"))
            return _linear(
                expanded(body, holds),
                lambda part: variable in free_symbols(part),
                lambda part: length if part == ONE else replace(term, body=part),
            )
        case Call("log", (arg,)) if (split := _logarithm(arg, holds)) != term:
            return _spread(split, holds)
        case Add() | Mul() | Neg() | Div() | Pow():
            return term.map(lambda part: _spread(part, holds))
    return term


def _mean(term: Expr) -> Expr:
    if isinstance(term, Bind) and term.op == "sum":
        return replace(term, body=E(term.body))
    return ONE if term == ONE else E(term)


def _linear(body: Expr, varies: Callable[[Term], bool], operator: Callable[[Expr], Expr]) -> Expr:
    pairs = (_separated(part, varies) for part in (body.terms if isinstance(body, Add) else [body]))
    return total(product(fixed, operator(varying)) for fixed, varying in pairs)


def _separated(term: Expr, varies: Callable[[Term], bool]) -> tuple[Expr, Expr]:
    """The factor that is fixed, and the one that varies."""
    match term:
        case Neg():
            fixed, varying = _separated(unsigned(term), varies)
            return -fixed, varying
        case Mul(factors):
            return product(*(f for f in factors if not varies(f))), product(*filter(varies, factors))
        case Div(top, bottom):
            pairs = zip(_separated(top, varies), _separated(bottom, varies), strict=True)
            fixed, varying = (above if below == ONE else above / below for above, below in pairs)
            return fixed, varying
    return (ONE, term) if varies(term) else (term, ONE)


def _logarithm(arg: Expr, holds: Holds) -> Expr:
    if (exponent := exponent_of(arg)) is not None:
        return exponent
    match arg:
        case Call("sqrt", (base,)):
            return log(base) / 2
        case Pow(base, exponent) if holds(base > 0):
            return exponent * log(base)
        case Mul(factors) if all(holds(factor > 0) for factor in factors):
            return total(map(log, factors))
        case Div(top, bottom) if holds(bottom > 0):
            return -log(bottom) if top == ONE else log(top) - log(bottom)
        case Bind("product", body=body) if holds(body > 0):
            return replace(arg, op="sum", body=log(body))
    return log(arg)
