"""Numbers that are exact, or else enclosed in an arb interval. Nothing here rounds."""

from collections.abc import Sequence
from fractions import Fraction
from math import factorial, prod
from typing import cast

from flint import arb, fmpq

from symgum.algebra.signs import EVERY, NEGATIVE, NULL, POSITIVE
from symgum.terms import Add, Call, Const, Div, Expr, Mul, Neg, Num, Pow

Number = fmpq | arb
_LARGEST_EXACT = 2_000
_IN_ARB = {"exp", "sin", "cos", "tan", "atan", "asin", "acos", "sinh", "cosh", "tanh", "erf", "digamma"}
_ZERO, _ONE = fmpq(0), fmpq(1)


class Undefined(Exception):
    """The term certainly has no value."""


class Unknown(Exception):
    """We cannot tell the value, or whether there is one."""


def exact(value: Fraction) -> fmpq:
    return fmpq(value.numerator, value.denominator)


def signs_of(value: Number) -> int:
    """The signs that the number may have."""
    if isinstance(value, arb) and not value.is_finite():
        return EVERY
    return POSITIVE if value > 0 else NEGATIVE if value < 0 else NULL if value == 0 else EVERY


def _require(value: Number, allowed: int) -> None:
    if (signs := signs_of(value)) & ~allowed:
        raise Unknown if signs & allowed else Undefined


def is_whole(value: Number) -> bool:
    if isinstance(value, fmpq):
        return bool(value.q == 1)
    if value.contains_integer():
        raise Unknown
    return False


def settled(value: arb) -> Number:
    if not value.is_finite():
        raise Unknown
    if value.is_exact() and abs(value) < 2**64 and (whole := value.unique_fmpz()) is not None:
        return fmpq(whole)
    return value


def divide(top: Number, bottom: Number) -> Number:
    _require(bottom, POSITIVE | NEGATIVE)
    return top / bottom


def power(base: Number, exponent: Number) -> Number:
    if signs_of(exponent) == NULL:
        return _ONE
    if isinstance(exponent, fmpq) and exponent.q == 1:
        if exponent < 0:
            base = divide(_ONE, base)
        size = int(abs(exponent.p))
        if isinstance(base, fmpq) and base.height_bits() * size <= _LARGEST_EXACT * 100:
            return base**size
        return settled(arb(base) ** size)
    if signs_of(base) == NULL:
        _require(exponent, POSITIVE)
        return _ZERO
    if not base > 0:
        raise Unknown if not base < 0 or is_whole(exponent) else Undefined
    if isinstance(base, fmpq) and isinstance(exponent, fmpq) and exponent.q < 100:
        root = fmpq(base.p.root(int(exponent.q)), base.q.root(int(exponent.q)))
        if root ** int(exponent.q) == base:
            return power(root, fmpq(exponent.p))
    return settled(arb(base) ** arb(exponent))


def _gamma(value: Number) -> Number:
    if not value > 0 and is_whole(value):
        raise Undefined
    if isinstance(value, fmpq) and value.q == 1 and value < _LARGEST_EXACT:
        return fmpq(factorial(int(value.p) - 1))
    return settled(arb(value).gamma())


def _binomial(top: Number, count: Number) -> Number:
    if isinstance(count, fmpq) and count.q == 1:
        if count > _LARGEST_EXACT:
            raise Unknown
        return _ZERO if count < 0 else prod(((top - n) / (n + 1) for n in range(int(count.p))), start=_ONE)
    if not top + 1 > 0:
        raise Unknown if is_whole(count) or not top + 1 <= 0 else Undefined
    return settled(_gamma(top + 1) * arb(count + 1).rgamma() * arb(top - count + 1).rgamma())


def _sign(value: Number) -> fmpq:
    if (signs := signs_of(value)) == EVERY:
        raise Unknown
    return fmpq((signs == POSITIVE) - (signs == NEGATIVE))


def call(name: str, args: Sequence[Number]) -> Number:
    x = args[0]
    match name:
        case "abs":
            return cast(Number, abs(x))
        case "sign":
            return _sign(x)
        case "sqrt":
            return power(x, fmpq(1, 2))
        case "log":
            _require(x, POSITIVE)
            return settled(arb(x).log())
        case "floor" | "ceil":
            return fmpq(getattr(x, name)()) if isinstance(x, fmpq) else settled(getattr(x, name)())
        case "min" | "max":
            for other in args[1:]:
                x = other if (_sign(other - x) > 0) == (name == "max") else x
            return x
        case "gamma" | "factorial":
            return _gamma(x + (name == "factorial"))
        case "beta":
            for arg in args:
                _require(arg, POSITIVE)
            return divide(_gamma(x) * _gamma(args[1]), _gamma(x + args[1]))
        case "binomial":
            return _binomial(*args)
        case "asin" | "acos":
            _require(1 - x * x, POSITIVE | NULL)
        case "digamma":
            _gamma(x)
    if name not in _IN_ARB:
        raise Unknown
    return settled(getattr(arb(x), name)())


def operate(term: Expr, values: Sequence[Number]) -> Number:
    """The outermost operation of the term, on the values of its children."""
    match term:
        case Add():
            return sum(values[1:], values[0])
        case Mul():
            return prod(values[1:], start=values[0])
        case Neg():
            return -values[0]
        case Div():
            return divide(*values)
        case Pow():
            return power(*values)
        case Num(value):
            return exact(value)
        case Const("pi" | "euler" as name):
            return arb.pi() if name == "pi" else arb.const_e()
        case Call(name):
            return call(name, values)
    raise Unknown


def constant(term: Expr) -> Number:
    """The value of a term without symbols."""
    return operate(term, [constant(cast(Expr, part)) for part in term.children()])
