"""Square roots, written as a person would."""

from fractions import Fraction

from flint import fmpz

from symgum.algebra.ring import constant_value, scaled
from symgum.terms import ZERO, Call, Expr, sqrt, walk


def square_root(term: Expr) -> Expr:
    """Of a number, with the squares that are easy to find taken out."""
    if (value := constant_value(term)) is None or value <= 0:
        return ZERO if value == 0 else sqrt(term)
    outside = inside = 1
    for part, power in fmpz(value.numerator * value.denominator).factor_smooth():
        outside, inside = outside * int(part) ** (power // 2), inside * int(part) ** (power % 2)
    return scaled(Fraction(outside, value.denominator), [sqrt(inside)] * (inside > 1))


def radicands(*roots: Expr) -> list[Expr]:
    """What stands under the root in results of `square_root`."""
    nodes = (node for root in roots for node in ([root] if isinstance(root, Call) else walk(root)))
    return [node.args[0] for node in nodes if isinstance(node, Call)]
