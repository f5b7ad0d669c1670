"""Gives the most general sizes to matrices whose sizes were not stated. Such a size has a name that starts with "?"."""

from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import count
from typing import cast

from symgum.algebra.shapes import Mismatch, Size, common, holds_matrix, infer
from symgum.terms import Call, Formula, Kind, Rel, Sym, Term, expr, walk


def _is_unknown(size: Size) -> bool:
    return isinstance(size, str) and size.startswith("?") and " + " not in size


@lru_cache(maxsize=4_096)
def sized(claims: tuple[Formula, ...]) -> tuple[Formula, ...]:
    """An unknown size is never taken to be 1, which would let its matrix commute."""
    if not any(map(holds_matrix, claims)):
        return claims
    links: dict[Size, Size] = {}
    numbers = count()

    def find(size: Size) -> Size:
        return find(links[size]) if size in links else size

    def same(first: Size, second: Size) -> bool:
        first, second = sorted((find(first), find(second)), key=_is_unknown)
        if first not in (second, 1) and _is_unknown(second):
            links[second] = first
        return find(first) == find(second)

    def apart(term: Term) -> Term:
        match term:
            case Call("identity", (Sym("?"),)):
                return Call("identity", (Sym(f"?{next(numbers)}", Kind.NATURAL),))
        return term.map(apart) if holds_matrix(term) else term

    def resized(term: Term) -> Term:
        match term:
            case Call("identity", (Sym(name),)) if name in links:
                size = find(name)
                return Call("identity", (expr(size) if isinstance(size, int) else Sym(size, Kind.NATURAL),))
            case Sym(shape=shape):
                return replace(term, shape=tuple(map(find, shape)))
        return term.map(resized) if holds_matrix(term) else term

    separate = [apart(claim) for claim in claims]
    for relation in (node for claim in separate for node in walk(claim) if isinstance(node, Rel)):
        with suppress(Mismatch):
            common([infer(side, same) for side in (relation.left, relation.right)], same)
    return tuple(cast(Formula, resized(claim)) for claim in separate)
