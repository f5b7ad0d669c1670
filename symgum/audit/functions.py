"""Normal forms of functions of numbers. Each is right wherever the function is defined at its arguments."""

from collections.abc import Collection
from math import prod

from flint import fmpz

from symgum.audit.polynomials import ONE, ZERO, Atom, Number, Poly, constant, merged, monomial, raised, total

PI = Atom("pi")
Signs = Collection[Poly]  # what is known to be positive


def applied(name: object, *args: Poly) -> Poly:
    return Atom(name, tuple(map(cancelled, args))).poly


def cancelled(value: Poly) -> Poly:
    top, bottom = value.fraction
    if top == ZERO or not bottom:
        return top
    return prod((raised(f, k) for f, k in value.factors[1].items()), start=constant(value.factors[0]))


def is_positive(value: Poly, signs: Signs) -> bool:
    atoms = (atom for atom in value.atoms if atom.name not in ("exp", "pi"))
    known = (atom.poly in signs or (atom.name == "bracket" and is_positive(atom.poly, signs)) for atom in atoms)
    return value in signs or (min((c for _, c in value.terms), default=0) > 0 and all(known))


def _magnitude(value: Poly, signs: Signs) -> dict[Poly, Number]:
    """The absolute value, as powers of primes and of factors that are not negative."""
    scale, factors = value.factors
    found: list[tuple[Poly, Number]] = []
    for whole, side in ((scale.numerator, 1), (scale.denominator, -1)):
        found += [(constant(int(prime)), side * k) for prime, k in fmpz(whole).factor()]
    for factor, k in factors.items():
        match factor.items:
            case [((powers, _), _)]:
                ((atom, power),) = powers
                factor, k = atom.args[0] if atom.name == "abs" else atom.poly, k * power
        known = (side for side in (factor, ZERO - factor) if is_positive(side, signs))
        found.append((next(known, Atom("abs", (factor,)).poly), k))
    return merged(found)


def root(value: Poly, exponent: Number, signs: Signs) -> Poly:
    """A power of the absolute value, other than the 0th."""
    if cancelled(value) == ZERO:
        return ZERO
    return prod((raised(f, k * exponent) for f, k in _magnitude(value, signs).items()), start=ONE)


def power(base: Poly, exponent: Poly, signs: Signs) -> Poly:
    if (number := exponent.number) is not None:
        return base ** int(number) if number.denominator == 1 else root(base, number, signs)
    if cancelled(root(base, 1, signs) - base) == ZERO and all(is_positive(f, signs) for f in _magnitude(base, signs)):
        return exp(exponent * log(base, signs), signs)
    return applied("power", base, exponent)


def exp(value: Poly, signs: Signs) -> Poly:
    found = ONE
    for (powers, _), c in value.terms:
        match list(powers):
            case [(Atom("log", (inner,)), 1)] if is_positive(inner, signs):
                found *= raised(inner, c)
            case _:
                found *= monomial({Atom("exp", (monomial(dict(powers)),)): c})
    return found


def log(value: Poly, signs: Signs) -> Poly:
    """Of the absolute value."""
    return total(constant(k) * _log_of_factor(factor, signs) for factor, k in _magnitude(value, signs).items())


def _log_of_factor(factor: Poly, signs: Signs) -> Poly:
    for atom in factor.inside:
        if atom.name == "exp" and factor == atom.poly:
            return atom.args[0]
        if atom.name == "power" and factor == Atom("abs", (atom.poly,)).poly:
            return atom.args[1] * log(atom.args[0], signs)  # a base of 0 has the exponent 0 here
    return Atom("log", (factor,)).poly


def turn(angle: Poly) -> tuple[Poly, Poly]:
    """The cosine and the sine, by adding up the parts of the angle."""
    cos, sin = ONE, ZERO
    for (powers, _), c in angle.terms:
        is_quarters = dict(powers) == {PI: 1} and c.denominator <= 2
        part = monomial(dict(powers)) * constant(c.denominator) ** -1
        x, y = (ZERO, ONE) if is_quarters else (applied("cos", part), applied("sin", part))
        y = y if c > 0 else ZERO - y
        for _ in range(abs((2 * c if is_quarters else c).numerator)):
            cos, sin = cos * x - sin * y, sin * x + cos * y
    return cos, sin
