"""Using a known equation: replacing equals by equals, and solving it for one of its parts."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeVar, cast

from symgum.terms import (
    ONE,
    ZERO,
    Add,
    Apply,
    Bind,
    Call,
    Div,
    Expr,
    Index,
    Mul,
    Neg,
    Pow,
    Sym,
    Term,
    exp,
    free_symbols,
    is_matrix,
    log,
    product_of,
    substitute,
    sum_of,
)

T = TypeVar("T", bound=Term)


@dataclass(frozen=True)
class Rule:
    """`old` equals `new`, for all values of the `parameters`, which are arguments or indices of `old`."""

    old: Expr
    new: Expr
    parameters: tuple[Sym, ...] = ()

    def at(self, term: Term) -> Expr | None:
        if term == self.old:
            return self.new
        if not self.parameters or head(term) != head(self.old):
            return None
        pairs = zip(arguments(self.old), arguments(term), strict=False)
        values = {parameter: value for parameter, value in pairs if parameter in self.parameters}
        return substitute(self.new, values) if substitute(self.old, values) == term else None


def head(term: Term) -> Term:
    """What all the values of one function or sequence have in common."""
    return term.function if isinstance(term, Apply) else term.base if isinstance(term, Index) else term


def arguments(term: Term) -> tuple[Expr, ...]:
    return term.args if isinstance(term, Apply) else term.indices if isinstance(term, Index) else ()


def rewrite(term: T, rule: Rule) -> T:
    """Apply the rule everywhere, once.

    As on paper, a quantity defined in terms of x varies with x under a derivative or an integral in x. An equation
    about one value of x says nothing of a bound x.
    """
    if (new := rule.at(term)) is not None:
        return cast(T, new)
    needed = [symbol for symbol in free_symbols(rule.old) if symbol not in rule.parameters]
    if not set(needed) <= set(free_symbols(term)):
        return term
    if isinstance(term, Bind):
        here = term.op == "derivative" and term.args == (term.variable,) and isinstance(rule.old, Apply)
        is_formula = here and term.variable in free_symbols(rule.new)
        body = term.body if term.variable in needed and not is_formula else rewrite(term.body, rule)
        return cast(T, Bind(term.op, term.variable, body, tuple(rewrite(arg, rule) for arg in term.args)))
    if isinstance(term, Apply) or (isinstance(term, Index) and isinstance(term.base, Sym) and not term.base.shape):
        return cast(T, term.map(lambda part: part if part == head(term) else rewrite(part, rule)))
    return term.map(lambda part: rewrite(part, rule))


def unknowns(term: Expr) -> Iterator[Expr]:
    """Each occurrence of a part that arithmetic, roots, exp and log treat as a unit."""
    if isinstance(term, Add | Mul | Neg | Div | Pow) or (
        isinstance(term, Call) and term.name in ("exp", "log", "sqrt")
    ):
        for part in term.children():
            yield from unknowns(cast(Expr, part))
    elif free_symbols(term):
        yield term


def isolate(left: Expr, right: Expr, unknown: Expr) -> Expr | None:
    """A value that `unknown` has wherever `left == right` holds and that value is defined."""
    if _holds(right, unknown):
        left, right = (right, left) if not _holds(left, unknown) else (Add((left, Neg(right))), ZERO)
    if left == unknown:
        return right
    parts = cast(tuple[Expr, ...], left.children())
    holding = [part for part in parts if _holds(part, unknown)]
    if len(holding) != 1:
        form = _linear(left, unknown) if holding and not is_matrix(left) else None
        return Div(Add((right, Neg(form[1]))), form[0]) if form else None
    inner, others = holding[0], [part for part in parts if part is not holding[0]]
    match left:
        case Add():
            return isolate(inner, Add((right, Neg(sum_of(others)))), unknown)
        case Neg():
            return isolate(inner, Neg(right), unknown)
        case Mul(factors) if any(map(is_matrix, others)):
            square = len(factors) == 2 and inner is factors[1] and _is_gram(others[0])
            return isolate(inner, Mul((Pow(others[0], Neg(ONE)), right)), unknown) if square else None
        case Mul():
            return isolate(inner, Div(right, product_of(others)), unknown)
        case Div(top, bottom) if inner is top:
            return isolate(top, Mul((right, bottom)), unknown)
        case _ if is_matrix(left) or is_matrix(right):
            return None
        case Div(top):
            return isolate(inner, Div(top, right), unknown)
        case Call("exp" | "log" | "sqrt" as name):
            return isolate(inner, log(right) if name == "exp" else exp(right) if name == "log" else right**2, unknown)
        case Pow(base, exponent) if inner is exponent:
            return isolate(inner, Div(log(right), log(base)), unknown)
    return None


def _is_gram(term: Expr) -> bool:
    return isinstance(term, Mul) and len(term.factors) == 2 and term.factors[0] == term.factors[1].T


def _holds(term: Term, unknown: Expr) -> bool:
    if not set(free_symbols(unknown)) <= set(free_symbols(term)):
        return False
    return term == unknown or any(_holds(part, unknown) for part in term.children())


def _linear(term: Expr, unknown: Expr) -> tuple[Expr, Expr] | None:
    """The slope and the intercept, if the term is written as a linear function of the unknown."""
    if term == unknown:
        return ONE, ZERO
    if not _holds(term, unknown):
        return ZERO, term
    parts = cast(tuple[Expr, ...], term.children())
    varying = [part for part in parts if _holds(part, unknown)]
    is_scaled = len(varying) == 1 and (
        isinstance(term, Mul | Neg) or (isinstance(term, Div) and varying[0] is term.top)
    )
    if not (is_scaled or isinstance(term, Add)):
        return None
    forms = [form for part in (varying if is_scaled else parts) if (form := _linear(part, unknown))]
    if isinstance(term, Add):
        return (sum_of(f[0] for f in forms), sum_of(f[1] for f in forms)) if len(forms) == len(parts) else None
    if not forms:
        return None
    slope, intercept = forms[0]
    return substitute(term, {varying[0]: slope}), substitute(term, {varying[0]: intercept})
