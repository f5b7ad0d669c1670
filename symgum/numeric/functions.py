"""The built-in scalar functions on balls. Each gives NaN outside its domain."""

import math
from collections.abc import Callable, Sequence
from functools import reduce

import numpy as np

from symgum.numeric.balls import EPSILON, TIE, UNDEFINED, Array, Ball, choose, rounded, stack
from symgum.numeric.outcome import Unsupported


def _gamma(x: float) -> float:
    try:
        return math.gamma(x)
    except ValueError:
        return math.nan
    except OverflowError:
        return math.inf


def _digamma(x: Array) -> Array:
    from scipy.special import digamma  # SciPy is slow to import

    return np.where((x <= 0) & (x == np.rint(x)), np.nan, digamma(x))


_gammas = np.vectorize(_gamma, otypes=[float])
_SMOOTH: dict[str, Callable[[Array], Array]] = {
    **{name: getattr(np, name) for name in ("exp", "sin", "cos", "atan", "sinh", "cosh", "tanh")},
    "erf": np.vectorize(math.erf, otypes=[float]),
}


def _through(function: Callable[[Array], Array], x: Ball) -> Ball:
    """The error is how far the function moves across the ball, on whichever sides it is defined."""
    mid = function(x.mid)
    if x.rad is None:
        return Ball(mid)
    moved = np.fmax(abs(function(x.mid + 2 * x.rad) - mid), abs(function(x.mid - 2 * x.rad) - mid))
    return Ball(mid, moved + 4 * EPSILON * abs(mid))


def _snapped(x: Ball, target: Array) -> Ball:
    """`x`, moved onto `target` where only rounding can separate them."""
    return Ball(np.where(abs(x.mid - target) <= TIE * x.error, target, x.mid), x.rad)


def _whole(x: Ball) -> Ball:
    return _snapped(x, np.rint(x.mid))


def reciprocal(x: Ball) -> Ball:
    mid = 1 / np.where(x.is_zero(), np.nan, x.mid)
    return Ball(mid, None if x.rad is None else x.rad * mid * mid)


def whole_power(base: Ball, exponent: int) -> Ball:
    if exponent < 0:
        return whole_power(reciprocal(base), -exponent)
    if exponent == 0:
        return choose(np.isnan(base.mid), UNDEFINED, rounded(1))
    if exponent == 1:
        return base
    half = whole_power(base, exponent // 2)
    return half * half * base if exponent % 2 else half * half


def power(base: Ball, exponent: Ball) -> Ball:
    """0**0 is 1, and a negative base needs a whole exponent."""
    x, n = _snapped(base, 0.0).mid, _whole(exponent).mid
    mid = np.where(np.isnan(x + n) | ((x == 0) & (n < 0)), np.nan, np.power(x, n))
    if base.rad is None or exponent.rad is None:
        return Ball(mid)
    size = abs(x)
    relative = abs(n) * base.rad / size + abs(np.log(size)) * exponent.rad + EPSILON
    return Ball(mid, np.where(x == 0, np.where(n > 0, (TIE * base.rad) ** n, 0.0), abs(mid) * relative))


def matrix_power(entries: Sequence[Ball], exponents: Array) -> Ball:
    """By squaring, with a natural exponent at each point. Entries are in reading order, here along the first axis."""
    size, points = math.isqrt(len(entries)), len(exponents)
    square = stack([entry.spread((points,)) for entry in entries]).each(lambda part: part.reshape(size, size, points))

    def times(left: Ball, right: Ball) -> Ball:
        return (left.each(lambda part: part[:, :, None]) * right).each(lambda part: part.sum(axis=1))

    result = rounded(np.eye(size)[:, :, None]).spread(square.mid.shape)
    for bit in range(int(exponents.max(initial=0)).bit_length()):
        result = choose(exponents >> bit & 1, times(result, square), result)
        square = times(square, square)
    return result.each(lambda part: part.reshape(-1, points))


def _binomial(n: Ball, k: Ball) -> Ball:
    top, count = _whole(n), _whole(k).mid
    one, product = rounded(1), rounded(1)
    counted = (count == np.rint(count)) & (count <= 200)
    for j in range(int(np.max(np.where(counted, count, 0), initial=0))):
        product = choose(j < count, product * (top - rounded(j)) * rounded(1 / (j + 1)), product)
    general = call("gamma", n + one) * reciprocal(call("gamma", k + one) * call("gamma", n - k + one))
    return choose(counted & ~np.isnan(n.mid), choose(count < 0, rounded(0), product), general)


def call(name: str, *args: Ball) -> Ball:
    x = args[0]
    match name:
        case "abs":
            return Ball(abs(x.mid), x.rad)
        case "sqrt":
            return _through(np.sqrt, _snapped(x, 0.0))
        case "log":
            return _through(np.log, choose(x.is_zero(), UNDEFINED, x))
        case "tan":
            return call("sin", x) * reciprocal(call("cos", x))
        case "asin" | "acos":
            return _through(getattr(np, name), _snapped(x, np.sign(x.mid)))
        case "sign" | "floor" | "ceil":
            return rounded(getattr(np, name)(_whole(x).mid))
        case "min" | "max":
            mid = reduce(np.minimum if name == "min" else np.maximum, [arg.mid for arg in args])
            return Ball(mid, reduce(Ball.__add__, args).rad)
        case "gamma" | "digamma":
            return _through(_gammas if name == "gamma" else _digamma, _whole(x))
        case "factorial":
            return call("gamma", x + rounded(1))
        case "beta":
            return call("gamma", x) * call("gamma", args[1]) * reciprocal(call("gamma", x + args[1]))
        case "binomial":
            return _binomial(*args)
    if name not in _SMOOTH:
        raise Unsupported(f"{name} has no numerical form")
    return _through(_SMOOTH[name], x)
