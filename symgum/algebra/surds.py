"""Square roots, written as a person would."""

from fractions import Fraction

from flint import fmpz

from symgum.algebra.ring import constant_value, scaled
from symgum.terms import ZERO, Call, Expr, sqrt, walk


def square_part(whole: int) -> tuple[int, int]:
    """A positive number as outside**2 * inside, as far as small primes show."""
    outside = inside = 1
    for part, power in fmpz(whole).factor_smooth():
        outside, inside = outside * int(part) ** (power // 2), inside * int(part) ** (power % 2)
    return outside, inside


def square_root(term: Expr) -> Expr:
    """Of a number, with the squares that are easy to find taken out."""
    if (value := constant_value(term)) is None or value <= 0:
        return ZERO if value == 0 else sqrt(term)
    outside, inside = square_part(value.numerator * value.denominator)
    return scaled(Fraction(outside, value.denominator), [sqrt(inside)] * (inside > 1))


def radicands(*roots: Expr) -> list[Expr]:
    """What stands under the root in results of `square_root`."""
    nodes = (node for root in roots for node in ([root] if isinstance(root, Call) else walk(root)))
    return [node.args[0] for node in nodes if isinstance(node, Call)]
