"""Shortens a sign formula by the signs of its factors."""

from collections.abc import Mapping
from math import prod

from symgum.algebra.polynomials import Profile, profile
from symgum.algebra.ring import Poly
from symgum.algebra.signs import EVERY, NEGATIVE, NULL, POSITIVE, Join, Node, Sign, join, mirror, negate, required, sign

NONZERO = EVERY ^ NULL
Known = Mapping[str, int]  # the signs that a polynomial may have, by its text


def known_from(node: Node) -> dict[str, int]:
    return {text: unit.signs for text, unit in _units(node).items()}


def _units(node: Node) -> dict[str, Sign]:
    """The required comparisons, one for each polynomial."""
    units: dict[str, Sign] = {}
    for part in required(node):
        if isinstance(part, Sign):
            text = profile(part.poly).text
            units[text] = Sign(part.poly, part.signs & units[text].signs) if text in units else part
    return units


def always(poly: Poly, signs: int, known: Known) -> bool:
    return simplify(sign(poly, signs), known) is True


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
    return join(False, [_narrowed(part, known) if isinstance(part, Sign) else part for part in parts])


def _narrowed(leaf: Sign, known: Known) -> Node:
    signs = leaf.signs & known.get(profile(leaf.poly).text, EVERY)
    return leaf if signs == leaf.signs else sign(leaf.poly, signs)


def _simplify_all(node: Node, known: Known) -> Node:
    """Each required comparison is used on the other parts: variables on factors, and factors on products."""
    while True:
        units = _units(node)
        inner = {**known, **{text: unit.signs & known.get(text, EVERY) for text, unit in units.items()}}
        if not all(inner.values()):
            return False
        parts, news = [], False
        for text, unit in units.items():
            own, inner[text] = inner[text], known.get(text, EVERY)
            found = _simplify_sign(unit, inner)
            inner[text] = own
            if isinstance(found, Sign):
                found = _narrowed(found, inner)
                news |= found != Sign(unit.poly, own)
            else:
                news |= found is not True
            parts.append(found)
        for part in required(node):
            if not isinstance(part, Sign):
                parts.append(found := simplify(part, inner))
                news |= any(isinstance(inside, Sign) for inside in required(found))
        node = join(True, parts)
        if not news:
            return node


def _simplify_sign(leaf: Sign, known: Known) -> Node:
    signs, odd, zeros = leaf.signs, [], []
    for factor, power in profile(leaf.poly).factors:
        possible = known.get(factor.text, EVERY) & _signs_of_terms(factor, known)
        if possible == NULL:
            return bool(signs & NULL)
        if power % 2 and possible & NEGATIVE and possible & POSITIVE and signs not in (NULL, NONZERO):
            odd.append(factor.poly)
            continue
        if power % 2 and not possible & POSITIVE:
            signs = mirror(signs)
        if possible & NULL:
            zeros.append(factor.poly)
    rest: Node = bool(signs & POSITIVE)
    if odd:
        product = profile(prod(odd[1:], start=odd[0]))
        possible = known.get(product.text, EVERY)
        rest = Sign(product.poly, signs) if 0 != possible & signs != possible else bool(possible & signs)
    if signs & NULL:
        return join(False, [*(Sign(poly, NULL) for poly in zeros), rest])
    return join(True, [*(Sign(poly, NONZERO) for poly in zeros), rest])


def _signs_of_terms(factor: Profile, known: Known) -> int:
    """The signs that it can have, if all its terms are on one side of zero."""
    sides, strict = 0, False
    for negative, variables in factor.shape:
        nonzero = True
        for name, odd in variables:
            signs = known.get(name, EVERY)
            if odd and signs & NEGATIVE and signs & POSITIVE:
                return EVERY
            negative ^= odd and bool(signs & NEGATIVE)
            nonzero &= not signs & NULL
        sides |= NEGATIVE if negative else POSITIVE
        strict |= nonzero
    return (sides if strict else sides | NULL) if sides in (NEGATIVE, POSITIVE) else EVERY
