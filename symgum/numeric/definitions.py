"""Meets assumptions by construction where a search is slow or hopeless: on matrices, functions and sequences."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar, cast

from symgum.numeric.laws import sequences_in
from symgum.numeric.matrices import INSIDE
from symgum.numeric.outcome import Unsupported
from symgum.numeric.spaces import share
from symgum.numeric.subterms import subterms
from symgum.terms import (
    MOMENTS,
    ZERO,
    Apply,
    Bind,
    Call,
    Div,
    Expr,
    Formula,
    Implies,
    Index,
    Kind,
    Pow,
    Pred,
    Quant,
    Rel,
    Sym,
    Term,
    bound_by,
    conjuncts,
    expr,
    free_symbols,
    is_matrix,
    is_random,
    substitute,
    sum_of,
)

T = TypeVar("T", bound=Term)
Family = tuple[Sym, Callable[[Expr], Expr]]  # a function or a sequence, and what each of its members gives way to
_MOST_EQUATIONS = 24


def with_families_built(claim: Formula, assumptions: Sequence[Formula]) -> tuple[Formula, Sequence[Formula]]:
    """A function that is defined everywhere gives way to its formula, and a sequence is scaled to its stated sum."""
    parts = [part for assumption in assumptions for part in conjuncts(assumption)]
    built: set[Sym] = set()
    for n in range(len(parts)):
        if (family := _family(parts[n])) and family[0] not in built:
            bound = {symbol.name for part in (claim, *parts) for node in subterms(part) for symbol in bound_by(node)}
            if bound.isdisjoint(symbol.name for symbol in free_symbols(parts[n])):  # nothing can be captured
                built.add(family[0])
                claim, *parts = (_rebuilt(part, family) for part in (claim, *parts))
    return claim, parts if built else assumptions


def _family(claim: Formula) -> Family | None:
    match claim:
        case Quant("forall", variables, Rel("==", Apply(function, args), value)) if args == variables:
            if function not in free_symbols(value) and all(v.kind is Kind.REAL for v in variables):
                return function, lambda at: substitute(value, dict(zip(variables, cast(Apply, at).args, strict=True)))
        case Rel("==", Bind("sum", i, Index(Sym(_, Kind.REAL, ()) as sequence, (index,))) as whole, value):
            if index == i and sequence not in free_symbols(value):
                count = replace(whole, body=expr(1))
                return sequence, lambda member: member - whole / count if value == ZERO else member * value / whole
    return None


def _rebuilt(term: T, family: Family) -> T:
    term = term.map(lambda child: _rebuilt(child, family))
    is_member = isinstance(term, Apply | Index) and term.children()[0] == family[0]
    return cast(T, family[1](cast(Expr, term))) if is_member else term


def with_shares(claim: Formula, assumptions: Sequence[Formula]) -> tuple[Formula, Sequence[Formula]]:
    """Random variables with a stated joint moment each take an unknown share of those before them, to meet it."""
    premises = [*assumptions, *([claim.premise] if isinstance(claim, Implies) else [])]
    equations = [part for whole in premises for part in conjuncts(whole) if isinstance(part, Rel) and part.op == "=="]
    moments = [node for part in equations for node in subterms(part) if isinstance(node, Call) and node.name in MOMENTS]
    groups = ([s for s in free_symbols(m) if s.kind is Kind.RANDOM] for m in moments if not sequences_in(m))
    tied = list(dict.fromkeys(variable for group in groups if len(group) > 1 for variable in group))
    mixed = {x: sum_of([x, *(share(x, y) * y for y in tied[:n])]) for n, x in enumerate(tied) if n}
    return substitute(claim, mixed), [substitute(part, mixed) for part in assumptions]


def without_definitions(claim: Formula, assumptions: Sequence[Formula]) -> tuple[Formula, list[Formula]]:
    """A matrix that an assumption defines gives way to its value, and a symmetric M to M + M'."""
    pending = [part for assumption in assumptions for part in conjuncts(assumption)]
    while found := next(filter(None, map(_definition, pending)), None) or next(
        filter(None, map(_symmetry, pending)), None
    ):
        used, symbol, value = found
        pending = [substitute(part, {symbol: value}) for part in pending if part is not used]
        if any(isinstance(node, Pow | Div) for node in subterms(value)):
            pending.append(Pred("defined", (value,)))
        claim = substitute(claim, {symbol: value})
    return claim, pending


def _definition(claim: Formula) -> tuple[Formula, Sym, Expr] | None:
    match claim:
        case Rel("==", Sym(_, Kind.REAL, (_, _)) as symbol, value) if symbol not in free_symbols(value):
            has_shape = any(s.shape for s in free_symbols(value)) and not is_random(value)
            return (claim, symbol, value) if has_shape else None
        case Rel("==", Sym(_, Kind.RANDOM, (_, _)) as symbol, value) if symbol not in free_symbols(value):
            return (claim, symbol, value) if is_matrix(value) else None
        case Rel("==", Call("Cov" | "Var") as value, Sym(_, Kind.REAL, (_, _)) as symbol):
            return _definition(Rel("==", symbol, value)) and (claim, symbol, value)
    return None


def _symmetry(claim: Formula) -> tuple[Formula, Sym, Expr] | None:
    match claim:
        case Rel("==", Call("transpose", (Sym() as symbol,)), other) | Rel(
            "==", other, Call("transpose", (Sym() as symbol,))
        ):
            return (claim, symbol, symbol + symbol.T) if other == symbol else None
    return None


def searchable(assumptions: list[Formula]) -> list[Formula]:
    """The assumptions, written in entries, unless they hold more equations than a search can solve.

    Those on random sequences do not count, since laws meet them.
    """
    if any(INSIDE in subterms(node) for claim in assumptions for node in subterms(claim) if isinstance(node, Quant)):
        raise Unsupported("an assumption on every entry of a matrix is sampled only with bounds such as 1 <= i <= n")
    equations = [node for claim in assumptions for node in subterms(claim) if isinstance(node, Rel) and node.op == "=="]
    if sum(not any(s.kind is Kind.RANDOM for s in sequences_in(e)) for e in equations) > _MOST_EQUATIONS:
        raise Unsupported("the assumptions tie too many entries of matrices together")
    return assumptions
