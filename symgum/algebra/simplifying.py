"""Shortens a sign formula by the signs of its factors."""

from math import prod
from typing import NamedTuple

from flint import fmpq

from symgum.algebra.polynomials import Profile, Ray, profile
from symgum.algebra.ring import Poly
from symgum.algebra.signs import EVERY, NEGATIVE, NULL, POSITIVE, Join, Node, Sign, join, mirror, negate, required, sign

NONZERO = EVERY ^ NULL


class Known(NamedTuple):
    signs: dict[str, int]  # that a polynomial may have, by its text
    floors: dict[Ray, tuple[fmpq, bool]]  # the greatest lower bound, and whether it is strict


NOTHING = Known({}, {})


def known_from(node: Node) -> Known:
    return _knowing(_units(node), NOTHING)


def _knowing(units: dict[str, Sign], outer: Known) -> Known:
    signs, floors = dict(outer.signs), dict(outer.floors)
    for text, unit in units.items():
        possible = signs[text] = unit.signs & signs.get(text, EVERY)
        for side, terms, constant in profile(unit.poly).lines:
            if len(terms) == 1 and not possible & mirror(side):
                (((n, direction), slope),) = terms
                floor = -constant / slope, not possible & NULL
                floors[n, direction] = max(floor, floors.get((n, direction), floor))
    return Known(signs, floors)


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


def excludes(known: Known, node: Node) -> bool:
    """Whether a part that it requires is plainly false."""
    return any(isinstance(part, Sign) and _simplify_sign(part, known) is False for part in required(node))


def simplify(node: Node, known: Known = NOTHING) -> Node:
    """A formula that is equivalent wherever `known` holds. Equations in it are irreducible."""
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
    signs = leaf.signs & known.signs.get(profile(leaf.poly).text, EVERY)
    return leaf if signs == leaf.signs else sign(leaf.poly, signs)


def _simplify_all(node: Node, known: Known) -> Node:
    """Each required comparison is used on the other parts: variables on factors, and factors on products."""
    while True:
        units = _units(node)
        inner = _knowing(units, known)
        if not all(inner.signs.values()):
            return False
        parts, news = [], False
        for text, unit in units.items():
            own, inner.signs[text] = inner.signs[text], known.signs.get(text, EVERY)
            if (found := _simplify_sign(unit, inner)) is False:
                return False
            inner.signs[text] = own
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
        possible = _possible(factor, known)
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
        possible = known.signs.get(product.text, EVERY)
        rest = Sign(product.poly, signs) if 0 != possible & signs != possible else bool(possible & signs)
    if signs & NULL:
        return join(False, [*(Sign(poly, NULL) for poly in zeros), rest])
    return join(True, [*(Sign(poly, NONZERO) for poly in zeros), rest])


def _signs_of_line(factor: Profile, known: Known) -> int:
    """The signs that it can have between the bounds of its variables. A bound says nothing here of itself."""
    possible = EVERY
    for side, terms, least in factor.lines:
        above = False
        for ray, slope in terms:
            if (floor := known.floors.get(ray)) is None:
                break
            least, above = least + slope * floor[0], above or floor[1]
        else:
            if least > 0 or len(terms) > 1 and least == 0:
                possible &= side if least or above else side | NULL
    return possible


def _possible(factor: Profile, known: Known) -> int:
    return known.signs.get(factor.text, EVERY) & (_signs_of_line if factor.lines else _signs_of_terms)(factor, known)


def _signs_of_terms(factor: Profile, known: Known) -> int:
    """The signs that it can have, if all its terms are on one side of zero."""
    sides, strict = 0, False
    for negative, variables in factor.shape:
        nonzero = True
        for variable, odd in variables:
            signs = _possible(variable, known)
            if odd and signs & NEGATIVE and signs & POSITIVE:
                return EVERY
            negative ^= odd and bool(signs & NEGATIVE)
            nonzero &= not signs & NULL
        sides |= NEGATIVE if negative else POSITIVE
        strict |= nonzero
    return (sides if strict else sides | NULL) if sides in (NEGATIVE, POSITIVE) else EVERY
