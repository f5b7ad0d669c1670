"""Formulas over the signs of polynomials, with negation pushed to the leaves."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import NamedTuple

from symgum.algebra.ring import Poly, primitive
from symgum.terms import Relation

NEGATIVE, NULL, POSITIVE, EVERY = 1, 2, 4, 7
SIGNS: dict[Relation, int] = {"<": 1, "==": 2, "<=": 3, ">": 4, "!=": 5, ">=": 6}
RELATIONS: dict[int, Relation] = {signs: op for op, signs in SIGNS.items()}


class Sign(NamedTuple):
    """`poly` is primitive with a positive leading coefficient, and its sign is in the mask `signs`."""

    poly: Poly
    signs: int


class Flag(NamedTuple):
    """A proposition that arithmetic does not look into."""

    key: Hashable
    holds: bool


class Join(NamedTuple):
    every: bool  # all of the parts, or else any
    parts: tuple[Node, ...]


Node = bool | Sign | Flag | Join


def sign(poly: Poly, signs: int) -> Node:
    lead = 0 if poly.is_zero() else poly.leading_coefficient()
    if poly.is_constant() or signs in (0, EVERY):
        return bool(signs & (NULL if lead == 0 else POSITIVE if lead > 0 else NEGATIVE))
    if lead < 0:
        poly, signs = -poly, mirror(signs)
    return Sign(primitive(poly), signs)


def mirror(signs: int) -> int:
    return signs & NULL | (signs & NEGATIVE) << 2 | (signs & POSITIVE) >> 2


def join(every: bool, parts: Iterable[Node]) -> Node:
    kept: list[Node] = []
    for part in parts:
        if isinstance(part, bool):
            if part != every:
                return part
        else:
            kept += part.parts if isinstance(part, Join) and part.every == every else [part]
    return Join(every, tuple(kept)) if len(kept) > 1 else kept[0] if kept else every


def negate(node: Node) -> Node:
    match node:
        case Sign(poly, signs):
            return Sign(poly, EVERY ^ signs)
        case Flag(key, holds):
            return Flag(key, not holds)
        case Join(every, parts):
            return Join(not every, tuple(map(negate, parts)))
    return not node


def leaves(node: Node) -> Iterator[Sign | Flag]:
    if isinstance(node, Join):
        for part in node.parts:
            yield from leaves(part)
    elif not isinstance(node, bool):
        yield node


def map_leaves(node: Node, change: Callable[[Sign | Flag], Node]) -> Node:
    if isinstance(node, Join):
        return join(node.every, (map_leaves(part, change) for part in node.parts))
    return node if isinstance(node, bool) else change(node)


def substituted(node: Node, variable: int, value: Poly) -> Node:
    point = [value if n == variable else gen for n, gen in enumerate(value.context().gens())]

    def change(leaf: Sign | Flag) -> Node:
        if isinstance(leaf, Flag) or not leaf.poly.degrees()[variable]:
            return leaf
        return sign(leaf.poly.compose(*point), leaf.signs)

    return map_leaves(node, change)


def required(node: Node) -> tuple[Node, ...]:
    """The parts that must all hold."""
    return node.parts if isinstance(node, Join) and node.every else (node,)


def propagate(node: Node) -> Node:
    """An equivalent formula, with the leaves that must hold merged and used on the rest."""
    while True:
        known: dict[Hashable, int] = {}
        units: dict[Hashable, Sign | Flag] = {}
        rest: list[Node] = []
        for part in required(node):
            if isinstance(part, Sign | Flag):
                key, mask = _key_and_mask(part)
                known[key] = known.get(key, EVERY) & mask
                if not known[key]:
                    return False
                units[key] = Sign(part.poly, known[key]) if isinstance(part, Sign) else part
            else:
                rest.append(part)

        def settle(leaf: Sign | Flag, known: dict[Hashable, int] = known) -> Node:
            key, mask = _key_and_mask(leaf)
            possible = known.get(key, EVERY)
            return leaf if 0 != possible & mask != possible else bool(possible & mask)

        others = map_leaves(join(True, rest), settle)
        node = join(True, [*units.values(), others])
        if not any(isinstance(part, Sign | Flag) for part in required(others)):
            return node


def _key_and_mask(leaf: Sign | Flag) -> tuple[Hashable, int]:
    if isinstance(leaf, Sign):
        return str(leaf.poly), leaf.signs
    return leaf.key, NULL if leaf.holds else EVERY ^ NULL
