"""Virtual substitution (Weispfenning, 1988 and 1997): what a formula says at a root, without dividing or taking it."""

from typing import NamedTuple

from symgum.algebra.blocks import map_signs
from symgum.algebra.projection import coefficients
from symgum.algebra.ring import Poly
from symgum.algebra.signs import EVERY, NEGATIVE, NULL, POSITIVE, Node, Sign, join, mirror, negate, sign


class Value(NamedTuple):
    """(top + side*sqrt(radicand)) / bottom. Its user must require `bottom != 0` and `radicand >= 0`."""

    top: Poly
    bottom: Poly
    side: Poly | int = 0
    radicand: Poly | None = None


def at_value(node: Node, variable: int, value: Value) -> Node:
    return map_signs(node, lambda leaf: _sign_at(leaf, variable, value))


def _sign_at(leaf: Sign, variable: int, value: Value) -> Node:
    if leaf.poly.degrees()[variable] <= 0:
        return leaf
    *lower, plain = coefficients(leaf.poly, variable)
    surd, scale = plain * 0, value.bottom
    for coefficient in reversed(lower):  # Horner's rule on plain + surd*sqrt(radicand)
        if value.radicand is None:
            plain = plain * value.top
        else:
            plain, surd = plain * value.top + surd * value.side * value.radicand, surd * value.top + plain * value.side
        plain, scale = plain + coefficient * scale, scale * value.bottom
    if len(lower) % 2 and leaf.signs not in (NULL, EVERY ^ NULL):
        plain, surd = plain * value.bottom, surd * value.bottom
    if value.radicand is None or surd.is_zero():
        return sign(plain, leaf.signs)
    return _surd_sign(plain, surd, value.radicand, leaf.signs)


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


def just_past(node: Node, variable: int, value: Value | None, direction: int) -> Node:
    """The formula a little past the value, going in the direction 1 or -1. With no value, where that trip starts."""

    def change(leaf: Sign) -> Node:
        if value is None:
            terms = coefficients(leaf.poly, variable)
            leading = [(term, direction > 0 and power % 2 == 1) for power, term in enumerate(terms)][::-1]
            return _first_nonzero(leading, leaf.signs)
        derivatives = [leaf.poly]
        while derivatives[-1].degrees()[variable] > 0:
            derivatives.append(derivatives[-1].derivative(variable))
        taylor = [(term, direction < 0 and order % 2 == 1) for order, term in enumerate(derivatives)]
        return at_value(_first_nonzero(taylor, leaf.signs), variable, value)

    return map_signs(node, change)


def _first_nonzero(terms: list[tuple[Poly, bool]], signs: int) -> Node:
    """That the first nonzero term, negated where it is marked, has a sign in the mask; zero if there is none."""
    node: Node = bool(signs & NULL)
    for term, negated in reversed(terms):
        strict = (mirror(signs) if negated else signs) & ~NULL
        node = join(False, [sign(term, strict), join(True, [sign(term, NULL), node])])
    return node
