"""Virtual substitution (Weispfenning, 1997): what a formula says at a root, without taking it."""

from typing import NamedTuple

from symgum.algebra.blocks import map_signs
from symgum.algebra.polynomials import profile
from symgum.algebra.projection import coefficients
from symgum.algebra.ring import Poly
from symgum.algebra.signs import EVERY, NEGATIVE, NULL, POSITIVE, Flag, Node, Sign, join, map_leaves, negate, sign
from symgum.algebra.simplifying import NONZERO


class Value(NamedTuple):
    """(top + side*sqrt(radicand)) / bottom."""

    top: Poly
    bottom: Poly
    side: Poly | int = 0
    radicand: Poly | None = None


def at_quotient(variable: int, top: Poly, bottom: Poly, leaf: Sign) -> Node:
    """The comparison at top/bottom, where the bottom is not zero."""
    if variable not in profile(leaf.poly).degrees:
        return leaf
    *lower, value = coefficients(leaf.poly, variable)
    if len(lower) == 1 and not bottom.is_constant():  # or each root put into a sum would bring its divisor again
        common = value.gcd(bottom)
        value, bottom = value / common, bottom / common
    scale = bottom
    for coefficient in reversed(lower):  # Horner's rule
        value, scale = value * top + coefficient * scale, scale * bottom
    return sign(value * bottom if len(lower) % 2 and leaf.signs not in (NULL, NONZERO) else value, leaf.signs)


def at_value(node: Node, variable: int, value: Value) -> Node:
    """The caller must require that the bottom is not zero, and that the radicand is not negative."""
    top, bottom, side, radicand = value
    root = top.context().gen(variable)  # the variable itself stands for the square root, until that is taken out

    def change(leaf: Sign) -> Node:
        found = at_quotient(variable, top + side * root, bottom, leaf)
        if radicand is None or found is leaf or not isinstance(found, Sign):
            return found
        plain, surd = with_root(found.poly, variable, radicand)
        return _surd_sign(plain, surd, radicand, found.signs) if surd else sign(plain, found.signs)

    return map_signs(node, change)


def beside(node: Node, variable: int, value: Poly, side: int) -> Node:
    """What makes it hold at the value, or just above or below for a side of 1 or -1. Slopes must be numbers."""

    def change(leaf: Sign | Flag) -> Node:
        if isinstance(leaf, Flag) or not (slope := leaf.poly.derivative(variable)).is_constant():
            return False
        at_zero = NULL if sign(slope * side, leaf.signs) else 0
        return sign(leaf.poly.subs({variable: 0}) + slope * value, leaf.signs & NONZERO | at_zero) if slope else leaf

    return map_leaves(node, change)


def with_root(poly: Poly, variable: int, square: Poly) -> tuple[Poly, Poly]:
    """The polynomial as plain + surd*variable, where the variable has this square."""
    terms = coefficients(poly, variable)
    plain, surd = (sum((c * square**k for k, c in enumerate(terms[start::2])), poly * 0) for start in (0, 1))
    return plain, surd


def _surd_sign(plain: Poly, surd: Poly, radicand: Poly, signs: int) -> Node:
    """That the sign of plain + surd*sqrt(radicand) is in the mask."""
    if not signs & NULL:
        return negate(_surd_sign(plain, surd, radicand, EVERY ^ signs))
    common = plain.gcd(surd)
    norm = common**2 * ((plain / common) ** 2 - (surd / common) ** 2 * radicand)
    if signs == NULL:
        return join(True, [sign(plain * surd, NEGATIVE | NULL), sign(norm, NULL)])
    plain_leads = join(True, [sign(plain, signs), sign(norm, POSITIVE | NULL)])
    return join(False, [plain_leads, join(True, [sign(surd, signs), sign(norm, NEGATIVE | NULL)])])
