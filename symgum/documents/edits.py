"""The small slips that authors make, undone: a sign, an exponent, a number, a factor, a symbol."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import cast

from symgum.terms import (
    MOMENTS,
    ONE,
    Add,
    Apply,
    Bind,
    Call,
    Div,
    Expr,
    Index,
    Kind,
    Matrix,
    Mul,
    Neg,
    Num,
    Pow,
    Rel,
    Sym,
    expr,
    free_symbols,
    is_matrix,
    product_of,
    walk,
)

_TWO = expr(2)
_DIGITS = [Fraction(n) for n in range(1, 10)]


@dataclass(frozen=True)
class Edit:
    """In one side, `old` becomes `new`, which gives `side`."""

    kind: str
    old: Expr
    new: Expr
    side: Expr


@dataclass(frozen=True)
class _Spot:
    """A subterm, its parent, and how to build the whole side with something else in its place."""

    term: Expr
    parent: Expr | None
    put: Callable[[Expr], Expr]


def edits(side: Expr, claim: Rel, ranks: range) -> Iterator[tuple[int, Edit]]:
    """Each edit of one side of the claim, with its rank: the likeliest slips come first.

    The first three ranks leave the symbols as they are.
    """
    spots = list(_spots(side, None, lambda new: new))
    numbers = list(dict.fromkeys(node for node in walk(claim) if isinstance(node, Num) and not node.places))[:6]
    symbols = [
        s for s in free_symbols(claim) if s.kind is not Kind.FUNCTION and "#" not in s.name and "?" not in s.name
    ]
    values = list(dict.fromkeys([*symbols, *(n for n in walk(claim) if isinstance(n, Index | Apply))]))[:10]
    kinds: list[tuple[str, Callable[[_Spot], Iterator[Expr]]]] = [
        ("a sign", _signs),
        ("an exponent", _exponents),
        ("a number", lambda spot: _numbers(spot, numbers)),
        ("an operation", _operations),
        ("a factor", lambda spot: _factors(spot, [s for s in symbols[:8] if not s.shape])),
        ("a symbol", lambda spot: _symbols(spot, values)),
    ]
    for rank in ranks:
        kind, changes = kinds[rank]
        for spot in spots:
            for new in changes(spot):
                yield rank, Edit(kind, spot.term, new, spot.put(new))


def _spots(term: Expr, parent: Expr | None, put: Callable[[Expr], Expr]) -> Iterator[_Spot]:
    """The arguments of an unknown function are left alone: f(-x) may well equal f(x)."""
    yield _Spot(term, parent, put)
    is_moment = isinstance(term, Call) and term.name in MOMENTS and all(isinstance(arg, Sym) for arg in term.args)
    if (
        isinstance(term, Apply)
        or (isinstance(term, Index) and isinstance(term.base, Sym))
        or (is_moment and not parent)
    ):
        return
    for n, child in enumerate(term.children()):
        if not (isinstance(term, Bind) and (n == 0 or (n > 1 and term.op == "derivative"))):

            def put_child(new: Expr, n: int = n) -> Expr:
                parts = iter([*term.children()[:n], new, *term.children()[n + 1 :]])
                return put(term.map(lambda _: next(parts)))

            yield from _spots(cast(Expr, child), term, put_child)


def _is_summand(spot: _Spot) -> bool:
    """Whether it stands where a term of a sum could."""
    parent = spot.parent
    return parent is None or isinstance(parent, Add | Call | Matrix) or _is_exponent(spot)


def _is_exponent(spot: _Spot) -> bool:
    return isinstance(spot.parent, Pow) and spot.parent.exponent is spot.term


def _signs(spot: _Spot) -> Iterator[Expr]:
    if isinstance(spot.term, Neg):
        yield spot.term.arg
    elif _is_summand(spot):
        yield Neg(spot.term)


def _exponents(spot: _Spot) -> Iterator[Expr]:
    match spot.term:
        case Pow(base, Num(value)):
            yield base
            yield from (Pow(base, Num(n)) for n in dict.fromkeys((value + 1, value - 1, value * 2)) if n > 1)
        case Pow(base, exponent) if not is_matrix(base):
            yield from (Pow(base, exponent + 1), Pow(base, exponent - 1))
        case Num() | Neg() | Mul() | Div() | Matrix():
            pass
        case term if not (isinstance(spot.parent, Pow) or is_matrix(term)):
            yield from (Pow(term, _TWO), Pow(term, expr(3)))


def _numbers(spot: _Spot, numbers: Sequence[Num]) -> Iterator[Expr]:
    if isinstance(spot.term, Num) and not spot.term.places:
        value = spot.term.value
        near = (value + 1, value - 1, value * 2, value / 2, value**2, *(n.value for n in numbers), *_DIGITS)
        yield from (Num(n) for n in dict.fromkeys(near) if n > 0 and n != value and n.denominator == 1 and value)


def _operations(spot: _Spot) -> Iterator[Expr]:
    match spot.term:
        case Call("log" | "exp" | "sqrt", (inner,)):
            yield inner
        case Call("sin" | "cos" as name, args):
            yield Call("cos" if name == "sin" else "sin", args)
        case Div(top, bottom):
            yield from (Div(bottom, top), Mul((top, bottom)))
        case Add((first, Neg(second))):
            yield Add((second, Neg(first)))


def _factors(spot: _Spot, symbols: Sequence[Sym]) -> Iterator[Expr]:
    term = spot.term
    if isinstance(term, Mul):
        for n, factor in enumerate(term.factors):
            if not is_matrix(factor):
                yield product_of(term.factors[:n] + term.factors[n + 1 :])
    if isinstance(term, Div):
        yield from (term.top, Div(ONE, term.bottom))
    if (_is_summand(spot) or isinstance(spot.parent, Neg)) and not isinstance(term, Neg):
        for factor in (_TWO, *symbols):
            yield factor * term
            yield Div(term.top, factor * term.bottom) if isinstance(term, Div) else Div(term, factor)


def _symbols(spot: _Spot, values: Sequence[Expr]) -> Iterator[Expr]:
    if spot.term in values:
        yield from (value for value in values if value != spot.term)
