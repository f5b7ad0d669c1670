"""Names the angle of a pair of complex poles, for a closed form that `sequences` then checks."""

from math import cos, pi

from symgum.algebra.ring import constant_value
from symgum.proof.sequences import SEASONS
from symgum.terms import Call, Const, Expr

_COSINES = {angle: cos(pi * float(constant_value(angle / Const("pi")) or 0)) for angle in SEASONS}
# By 4*cos*|cos|, which is a whole number for each.
_SEASONS: dict[object, Expr] = {round(4 * cosine * abs(cosine)): angle for angle, cosine in _COSINES.items()}


def angle_of(centre: Expr, norm: Expr, cosine: Expr) -> Expr:
    """For poles with this mean and this product: a fraction of pi, or else the arc of their `cosine` as written."""
    mean, square = constant_value(centre), constant_value(norm)
    key = 0 if mean == 0 else 4 * mean * abs(mean) / square if mean and square else None
    return _SEASONS.get(key, Call("acos", (cosine,)))
