"""Sign formulas with quantifiers, and their simplification by the signs of factors."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from math import prod
from typing import NamedTuple

from symgum.algebra.ring import Poly
from symgum.algebra.signs import (
    EVERY,
    NEGATIVE,
    NULL,
    POSITIVE,
    Flag,
    Join,
    Node,
    Sign,
    join,
    leaves,
    map_leaves,
    mirror,
    negate,
    required,
    sign,
)

Known = Mapping[str, int]  # the signs that a polynomial may have, by its text
_CACHED_FACTORIZATIONS = 20_000


class Block:
    """Some values of the variables satisfy the body. It is the key of a `Flag`; nothing outside uses its variables."""

    def __init__(self, variables: Iterable[int], body: Node) -> None:
        self.variables, self.body = tuple(variables), body

    @cached_property
    def free(self) -> frozenset[int]:
        return variables_in(self.body).difference(self.variables)


def block_of(flag: Flag) -> Block:
    if not isinstance(flag.key, Block):
        raise TypeError("only quantified parts can be flags here")
    return flag.key


def variables_of(poly: Poly) -> list[int]:
    return [n for n, degree in enumerate(poly.degrees()) if degree > 0]


def variables_in(node: Node) -> frozenset[int]:
    return frozenset(
        n for leaf in leaves(node) for n in (variables_of(leaf.poly) if isinstance(leaf, Sign) else block_of(leaf).free)
    )


def is_quantified(node: Node) -> bool:
    return any(isinstance(leaf, Flag) for leaf in leaves(node))


def signs_in(node: Node) -> Iterator[Sign]:
    """Every comparison, inside quantifiers too."""
    for leaf in leaves(node):
        yield from [leaf] if isinstance(leaf, Sign) else signs_in(block_of(leaf).body)


def map_signs(node: Node, change: Callable[[Sign], Node]) -> Node:
    def apply(leaf: Sign | Flag) -> Node:
        if isinstance(leaf, Sign):
            return change(leaf)
        return Flag(Block(block_of(leaf).variables, map_signs(block_of(leaf).body, change)), leaf.holds)

    return map_leaves(node, apply)


class Piece(NamedTuple):
    """An irreducible factor. `shape` has, for each term, whether it is negative and which of its powers are odd."""

    poly: Poly
    text: str
    power: int
    shape: tuple[tuple[bool, tuple[tuple[str, bool], ...]], ...]


_factorizations: dict[tuple[int, str], list[Piece]] = {}


def pieces(poly: Poly) -> list[Piece]:
    """The factors, each primitive with a positive leading coefficient."""
    key = poly.context().nvars(), str(poly)
    if key not in _factorizations:
        if len(_factorizations) > _CACHED_FACTORIZATIONS:
            _factorizations.clear()
        _factorizations[key] = [Piece(f, str(f), int(power), _shape(f)) for f, power in poly.factor()[1]]
    return _factorizations[key]


def _shape(poly: Poly) -> tuple[tuple[bool, tuple[tuple[str, bool], ...]], ...]:
    if not 1 < len(poly) <= 12:
        return ()
    names = poly.context().names()
    return tuple(
        (coefficient < 0, tuple((names[n], power % 2 == 1) for n, power in enumerate(powers) if power))
        for powers, coefficient in poly.terms()
    )


def possible_signs(piece: Piece, known: Known) -> int:
    """What is known of it, and what follows if all its terms have the same sign."""
    sides, strict = 0, False
    for negative, variables in piece.shape:
        nonzero = True
        for name, odd in variables:
            signs = known.get(name, EVERY)
            if odd and signs & NEGATIVE and signs & POSITIVE:
                return known.get(piece.text, EVERY)
            negative ^= odd and bool(signs & NEGATIVE)
            nonzero &= not signs & NULL
        sides |= NEGATIVE if negative else POSITIVE
        strict |= nonzero
    return known.get(piece.text, EVERY) & (
        (sides if strict else sides | NULL) if sides in (NEGATIVE, POSITIVE) else EVERY
    )


def known_from(node: Node) -> dict[str, int]:
    return {str(part.poly): part.signs for part in required(node) if isinstance(part, Sign)}


def simplify(node: Node, known: Known | None = None) -> Node:
    """A formula that is equivalent wherever `known` holds. Equations in it are irreducible."""
    known = known or {}
    if isinstance(node, Sign):
        return _simplify_sign(node, known)
    if not isinstance(node, Join):
        return node
    if node.every:
        return _simplify_all(node, known)
    found = negate(_simplify_all(negate(node), known))
    parts = found.parts if isinstance(found, Join) and not found.every else (found,)
    return join(
        False, [sign(p.poly, p.signs & known.get(str(p.poly), EVERY)) if isinstance(p, Sign) else p for p in parts]
    )


def _simplify_sign(leaf: Sign, known: Known) -> Node:
    signs, odd, zeros = leaf.signs, [], []
    for piece in pieces(leaf.poly):
        possible = possible_signs(piece, known)
        if possible == NULL:
            return bool(signs & NULL)
        if piece.power % 2 and possible & NEGATIVE and possible & POSITIVE and signs not in (NULL, EVERY ^ NULL):
            odd.append(piece.poly)
            continue
        if piece.power % 2 and not possible & POSITIVE:
            signs = mirror(signs)
        if possible & NULL:
            zeros.append(piece.poly)
    rest: Node = bool(signs & POSITIVE)
    if odd:
        product = prod(odd[1:], start=odd[0])
        possible = known.get(str(product), EVERY)
        rest = Sign(product, signs) if 0 != possible & signs != possible else bool(possible & signs)
    if signs & NULL:
        return join(False, [*(Sign(poly, NULL) for poly in zeros), rest])
    return join(True, [*(Sign(poly, EVERY ^ NULL) for poly in zeros), rest])


def _simplify_all(node: Node, known: Known) -> Node:
    """Each required comparison is used on the other parts: variables on factors, and factors on products."""
    while True:
        units: dict[str, Sign] = {}
        rest = []
        for part in required(node):
            if isinstance(part, Sign):
                text = str(part.poly)
                units[text] = Sign(part.poly, part.signs & units[text].signs) if text in units else part
            else:
                rest.append(part)
        inner = {**known, **{text: unit.signs & known.get(text, EVERY) for text, unit in units.items()}}
        if not all(inner.values()):
            return False
        parts, news = [], False
        for text, unit in units.items():
            own, inner[text] = inner[text], known.get(text, EVERY)
            found = _simplify_sign(unit, inner)
            inner[text] = own
            if isinstance(found, Sign) and found.poly == unit.poly:
                found = sign(unit.poly, own & found.signs)
                news |= found != Sign(unit.poly, own)
            else:
                news |= found is not True
            parts.append(found)
        for part in rest:
            parts.append(found := simplify(part, inner))
            news |= any(isinstance(inside, Sign) for inside in required(found))
        node = join(True, parts)
        if not news:
            return node
