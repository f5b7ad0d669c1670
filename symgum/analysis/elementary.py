"""Powers, roots, exp, log and trigonometry. Arguments are already rewritten, and each call is defined."""

from fractions import Fraction
from functools import reduce
from math import floor

from flint import fmpz

from symgum.algebra.signs import NEGATIVE, NULL, POSITIVE
from symgum.analysis.context import Context
from symgum.analysis.quotients import MINUS_ONE, Monomial, as_root, factors, multiplied, quotient, size, tidy
from symgum.terms import ONE, ZERO, Bind, Call, Const, Div, Expr, Ne, Pow, expr, product_of, rational_value, sum_of

Wave = tuple[Expr, Expr]  # the sine and cosine of an angle
_NO_ANGLE: Wave = ZERO, ONE
EULER, PI = Const("euler"), Const("pi")
_LARGEST_MULTIPLE, _LARGEST_COUNT, _LARGEST_WAVE, _TRIAL_PRIMES = 32, 200, 4_000, 2_000


def call(name: str, *args: Expr) -> Expr:
    return Call(name, tuple(map(tidy, args)))


def _magnitude(context: Context, factor: Expr) -> Expr:
    signs = context.sign(factor)
    return factor if not signs & NEGATIVE else tidy(-factor) if not signs & POSITIVE else call("abs", factor)


def _magnitudes(context: Context, term: Expr) -> Monomial:
    """Nonnegative factors whose product is the absolute value of a nonzero term."""
    scale, powers = factors(term)
    sides = ((abs(scale.numerator), 1), (scale.denominator, -1))
    primes = [(expr(int(p)), side * int(n)) for whole, side in sides for p, n in fmpz(whole).factor(_TRIAL_PRIMES)]
    return (*primes, *((_magnitude(context, factor), power) for factor, power in powers))


def absolute(context: Context, term: Expr) -> Expr:
    scale, powers = factors(term)
    return expr(abs(scale)) * multiplied(tuple((_magnitude(context, factor), power) for factor, power in powers))


def sign(context: Context, term: Expr) -> Expr:
    signs = context.sign(term)
    return ZERO if signs == NULL else call("sign", term) if signs & NULL else absolute(context, term) / term


def _root(nonnegative: Expr, exponent: Fraction) -> Expr:
    base, degree = as_root(nonnegative)
    return Pow(base, expr(exponent / degree))


def power(context: Context, base: Expr, exponent: Expr) -> Expr:
    base, exponent = tidy(base), tidy(exponent)
    value = rational_value(exponent)
    if value is not None and value.denominator == 1:
        return Pow(base, exponent)
    if base == ZERO:
        return ZERO if context.sign(exponent) == POSITIVE else Pow(base, exponent)
    if value is not None:  # the base is not negative
        return product_of(_root(factor, value * n) for factor, n in _magnitudes(context, base))
    if context.is_whole(exponent):
        scale, powers = factors(base)
        parts = [_whole_power(context, factor, tidy(exponent * n)) for factor, n in ((expr(scale), 1), *powers)]
        return product_of(parts)
    if context.need(base > 0):
        return exp(context, exponent * log(context, base))
    return Pow(base, exponent)


def _whole_power(context: Context, base: Expr, exponent: Expr) -> Expr:
    signs, found = context.sign(base), quotient(exponent)
    if signs == POSITIVE:
        return exp(context, exponent * log(context, base))
    if signs == NEGATIVE and base != MINUS_ONE:
        return _whole_power(context, MINUS_ONE, exponent) * _whole_power(context, tidy(-base), exponent)
    parts = [(multiplied(monomial), count) for monomial, count in found.monomials(found.top)]
    if not found.bottom.is_one() or not all(n.denominator == 1 and context.is_whole(part) for part, n in parts):
        return Pow(base, exponent)
    # At a zero base the law of exponents holds only among nonnegative ones.
    harmless = all(n > 0 and not context.sign(part) & NEGATIVE for part, n in parts)
    if harmless or ([n for _, n in parts] != [1] and context.need(Ne(base, 0))):
        return product_of((base if part == ONE else Pow(base, part)) ** n for part, n in parts)
    return Pow(base, exponent)


def _summands(term: Expr) -> list[tuple[Expr, Fraction]]:
    """Monomials, perhaps over a polynomial, with their coefficients."""
    found = ring, top, bottom = quotient(term)
    whole, rest = divmod(top, bottom)
    below = ring.term(bottom)
    return [(multiplied(monomial), value) for monomial, value in found.monomials(whole)] + [
        (Div(multiplied(monomial), below), value) for monomial, value in found.monomials(rest)
    ]


def exp(context: Context, term: Expr) -> Expr:
    parts = []
    for summand, count in _summands(term):
        match summand:
            case _ if max(abs(count.numerator), count.denominator) > _LARGEST_COUNT:
                parts.append(call("exp", summand * count))
            case Call("log", (positive,)):
                parts.append(_root(positive, count))
            case _:
                parts.append(_root(EULER if summand == ONE else call("exp", summand), count))
    return product_of(parts)


def exponent_of(atom: Expr) -> Expr | None:
    """The u for which the atom is exp(u), if it is written so."""
    base, degree = as_root(atom)
    if isinstance(base, Call) and base.name == "exp":
        return base.args[0] / degree
    return ONE / degree if base == EULER else None


def log(context: Context, term: Expr) -> Expr:
    """The logarithm of the absolute value."""
    if tidy(term) == ZERO:
        return call("log", ZERO)
    return sum_of(_log_of_factor(context, factor) * n for factor, n in _magnitudes(context, term))


def _log_of_factor(context: Context, factor: Expr) -> Expr:
    base, degree = as_root(factor)
    if (exponent := exponent_of(factor)) is not None:
        return exponent
    if degree > 1:
        return log(context, base) / degree
    match factor.args[0] if isinstance(factor, Call) and factor.name == "abs" else factor:
        case Bind("product", index, body, bounds):
            return context.rewrite(Bind("sum", index, Call("log", (abs(body),)), bounds))
        case Pow(base, exponent) if not context.sign(base) & NULL:
            return exponent * log(context, base)
    return context.atom(call("log", factor))


def _added(first: Wave, second: Wave) -> Wave:
    (s, c), (t, d) = first, second
    return tidy(s * d + c * t), tidy(c * d - s * t)


def _repeated(sine: Expr, cosine: Expr, count: int) -> Wave:
    return reduce(_added, [(sine if count > 0 else -sine, cosine)] * abs(count), _NO_ANGLE)


def multiple(angle: Expr, count: int) -> Wave:
    """The sine and cosine of a whole multiple."""
    if abs(count) > _LARGEST_MULTIPLE:
        angle, count = angle * abs(count), 1 if count > 0 else -1
    return _repeated(call("sin", angle), call("cos", angle), count)


def _of_half_turns(context: Context, turns: Fraction) -> Wave:
    """At turns * pi."""
    quarters = floor(2 * turns)
    rest = turns - Fraction(quarters, 2)
    squares = {Fraction(1, 6): 1, Fraction(1, 4): 2, Fraction(1, 3): 3}  # of twice the sine
    if rest in squares:
        sine, cosine = (power(context, expr(n), ONE / 2) / 2 for n in (squares[rest], 4 - squares[rest]))
    else:
        sine, cosine = multiple(PI / rest.denominator, rest.numerator)
    for _ in range(quarters % 4):
        sine, cosine = cosine, -sine
    return sine, cosine


def sine_and_cosine(context: Context, angle: Expr) -> Wave:
    total = _NO_ANGLE
    for summand, count in _summands(angle):
        if size(total[0]) > _LARGEST_WAVE:  # each summand doubles it
            return call("sin", angle), call("cos", angle)
        few = count.denominator == 1 and abs(count) <= _LARGEST_MULTIPLE
        match summand:
            case Const("pi"):
                pair = _of_half_turns(context, count)
            case Call("asin", (x,)) if few:
                pair = _repeated(x, power(context, 1 - x**2, ONE / 2), count.numerator)
            case Call("atan", (x,)) if few:
                cosine = power(context, 1 + x**2, -ONE / 2)
                pair = _repeated(x * cosine, cosine, count.numerator)
            case _ if context.is_whole(turns := tidy(summand * count / PI)):
                pair = ZERO, power(context, MINUS_ONE, turns)
            case _:
                pair = multiple(summand / count.denominator, count.numerator)
        total = _added(total, pair)
    return total


def arctangent(context: Context, term: Expr) -> Expr:
    """Of a reciprocal, the complementary angle."""
    _, top, bottom = quotient(term)
    if top.is_constant() and not bottom.is_constant() and (signs := context.sign(term)) in (POSITIVE, NEGATIVE):
        return (PI if signs == POSITIVE else -PI) / 2 - odd("atan", 1 / term)
    return odd("atan", term)


def odd(name: str, term: Expr) -> Expr:
    """atan, asin and erf."""
    if factors(term)[0] < 0:
        return -odd(name, -term)
    known = {("atan", ONE): PI / 4, ("asin", ONE): PI / 2, ("asin", ONE / 2): PI / 6, (name, ZERO): ZERO}
    return known.get((name, tidy(term)), call(name, term))
