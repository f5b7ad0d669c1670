"""Meets assumptions on matrices by construction, since a search over their many entries is slow."""

from collections.abc import Sequence

from symgum.numeric.outcome import Unsupported
from symgum.terms import (
    Call,
    Div,
    Expr,
    Formula,
    Kind,
    Pow,
    Pred,
    Rel,
    Sym,
    conjuncts,
    free_symbols,
    is_random,
    substitute,
    walk,
)

_MOST_EQUATIONS = 24


def without_definitions(claim: Formula, assumptions: Sequence[Formula]) -> tuple[Formula, list[Formula]]:
    """A matrix that an assumption defines gives way to its value, and a symmetric M to M + M'."""
    pending = [part for assumption in assumptions for part in conjuncts(assumption)]
    while found := next(filter(None, map(_definition, pending)), None) or next(
        filter(None, map(_symmetry, pending)), None
    ):
        used, symbol, value = found
        pending = [substitute(part, {symbol: value}) for part in pending if part is not used]
        if any(isinstance(node, Pow | Div) for node in walk(value)):
            pending.append(Pred("defined", (value,)))
        claim = substitute(claim, {symbol: value})
    return claim, pending


def _definition(claim: Formula) -> tuple[Formula, Sym, Expr] | None:
    match claim:
        case Rel("==", Sym(_, Kind.REAL, (_, _)) as symbol, value) if symbol not in free_symbols(value):
            has_shape = any(s.shape for s in free_symbols(value)) and not is_random(value)
            return (claim, symbol, value) if has_shape else None
    return None


def _symmetry(claim: Formula) -> tuple[Formula, Sym, Expr] | None:
    match claim:
        case Rel("==", Call("transpose", (Sym() as symbol,)), other) | Rel(
            "==", other, Call("transpose", (Sym() as symbol,))
        ):
            return (claim, symbol, symbol + symbol.T) if other == symbol else None
    return None


def searchable(assumptions: list[Formula]) -> list[Formula]:
    """The assumptions, written in entries, unless they hold more equations than a search can solve."""
    if (
        sum(isinstance(node, Rel) and node.op == "==" for claim in assumptions for node in walk(claim))
        > _MOST_EQUATIONS
    ):
        raise Unsupported("the assumptions tie too many entries of matrices together")
    return assumptions
