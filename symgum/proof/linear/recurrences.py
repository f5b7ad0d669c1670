"""Sequences with a rational generating function, and their closed forms."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import product as combinations

from flint import fmpz

from symgum.algebra.grids import Field, Scalar
from symgum.algebra.ring import Poly, constant_value, factor, normal, primitive, scaled
from symgum.proof.kernel import require
from symgum.terms import (
    ONE,
    TRUE,
    ZERO,
    Add,
    Call,
    Const,
    Eq,
    Expr,
    Formula,
    Ne,
    Sym,
    all_of,
    builtin,
    expr,
    free_symbols,
    sqrt,
    walk,
)
from symgum.terms.tidy import product, shifted, total

LINEAR_RECURRENCES = "the general solution of a linear recurrence"
_MOST_MODES, _DEEPEST_COINCIDENCE = 12, 2
cos, sin, acos = builtin("cos"), builtin("sin"), builtin("acos")
pi = Const("pi")
_SEASONS: dict[Fraction | None, Expr] = {Fraction(0): pi / 2, Fraction(1, 2): pi / 3, Fraction(-1, 2): 2 * pi / 3}


@dataclass(frozen=True)
class Branch:
    """Where `when` holds, the sequence is `value` from the index `start` on."""

    when: Formula
    start: int
    value: Expr


@dataclass(frozen=True)
class Series:
    """The terms from the index `first` on are the coefficients of top/(scale*below) in z. At z = 0, below is 1."""

    field: Field
    top: Poly
    below: Poly
    scale: Scalar
    first: int = 0

    @classmethod
    def of(cls, field: Field, values: Sequence[Scalar], annihilator: Poly, scale: Scalar, first: int = 0) -> Series:
        """The sequence that begins with `values`, and obeys the annihilator's recurrence after them."""
        top = divmod(field.times(field.in_z(values), annihilator), field.z ** len(values))[1]
        return cls(field, top, annihilator, scale, first).lowest()

    def lowest(self) -> Series:
        top, below = self.field.lowest(self.top, self.below)
        unit = self.field.coefficients(below)[0]
        return replace(self, top=top / unit, below=below / unit)

    @property
    def transient(self) -> int:
        """How many terms come before those that start the recurrence."""
        return max(int(self.top.degrees()[-1]) + 1 - int(self.below.degrees()[-1]), 0)

    def branches(self, index: Sym, depth: int = 0) -> Iterator[Branch]:
        """Closed forms, if every pole is a root of a factor of degree 1 or 2. They need not cover every case."""
        field, start = self.field, self.first + self.transient
        factors = [(field.coefficients(part), power) for part, power in field.lag_factors(self.below)]
        order = int(self.below.degrees()[-1])
        if order > _MOST_MODES or any(len(a) > 3 for a, _ in factors):
            return
        modes = [(a, j) for a, power in factors for j in range(power)]
        columns = [[v * k**j for k, v in enumerate(basis)] for a, j in modes for basis in _bases(field, a, order)]
        rows = [list(row) for row in zip(*columns, strict=True)]
        values = _expansion(field, field.coefficients(self.top), field.coefficients(self.below), self.transient + order)
        tops, bottom = field.solve(rows, values[self.transient :])
        for row, value in zip(rows, values[self.transient :], strict=True):
            fitted = sum(map(field.times, row, tops), field.zero)
            require(bool(bottom) and fitted == value * bottom, "the closed form does not fit the first terms")

        coincidences = [] if field.numeric else self._divisors(tops, bottom)
        apart = [Ne(field.term(divisor), 0) for divisor in coincidences]
        weights, k = iter(tops), shifted(index, -start)
        groups = [(a, [[next(weights) for _ in a[1:]] for _ in range(power)]) for a, power in factors]
        for choice in combinations(*(list(_mode(field, a, w, bottom * self.scale, k)) for a, w in groups)):
            when = all_of([*apart, *(branch.when for branch in choice)])
            yield Branch(when, start + max((b.start for b in choice), default=0), total(b.value for b in choice))
        for n, divisor in enumerate(coincidences if depth < _DEEPEST_COINCIDENCE else ()):
            if special := self._where_zero(divisor):
                for branch in special.branches(index, depth + 1):
                    yield replace(branch, when=all_of([*apart[:n], Eq(apart[n].left, 0), branch.when]))

    def _divisors(self, tops: Sequence[Poly], bottom: Poly) -> list[Poly]:
        """What the weights divide by, beyond `scale`: it vanishes where poles meet."""
        found: list[Poly] = []
        for top in tops:
            for divisor, _ in self.field.lowest(top, bottom)[1].factor()[1]:
                if divisor not in found and divmod(self.scale, divisor)[1]:
                    found.append(divisor)
        return found

    def _where_zero(self, divisor: Poly) -> Series | None:
        """The series where the divisor vanishes, if that can be solved for a variable."""
        variables = list(self.field.ring.gens.values())
        for n in reversed(range(len(variables))):
            if (slope := divisor.derivative(n)) and slope.is_constant():
                variables[n] = variables[n] - divisor / slope
                top, below, scale = (poly.compose(*variables) for poly in (self.top, self.below, self.scale))
                return replace(self, top=top, below=below, scale=scale).lowest() if scale else None
        return None


def _expansion(field: Field, top: Sequence[Scalar], below: Sequence[Scalar], length: int) -> list[Scalar]:
    values: list[Scalar] = []
    for k in range(length):
        earlier = sum(map(field.times, below[1:], reversed(values)), field.zero)
        values.append((top[k] if k < len(top) else field.zero) - earlier)
    return values


def _bases(field: Field, a: Sequence[Scalar], length: int) -> list[list[Scalar]]:
    """The powers of the pole; or for two poles, the mean of their powers and the divided difference."""
    tops = [[field.one]] if len(a) == 2 else [[field.one, a[1] / 2], [field.zero, field.one]]
    return [_expansion(field, top, a, length) for top in tops]


def _mode(field: Field, a: Sequence[Scalar], weights: list[list[Scalar]], bottom: Scalar, k: Expr) -> Iterator[Branch]:
    """The sum over j of k**j times the `_bases` of one factor, with these weights."""
    if not any(map(any, weights)):
        yield Branch(TRUE, 0, ZERO)
        return
    flat = [weight for pair in weights for weight in pair]
    common = field.common(flat) if flat[1:] else flat[0]
    rest = field.in_z(weight / common for weight in flat)
    common = common * rest.leading_coefficient() / primitive(rest).leading_coefficient()
    outside = field.term(common, bottom)

    def polynomial(n: int, scale: int = 1) -> Expr:
        return total(product(field.term(w[n] * scale, common), _power(k, expr(j))) for j, w in enumerate(weights))

    first = polynomial(0)
    if len(a) == 2:
        yield Branch(TRUE, 0, product(outside, normal(first) if weights[1:] else first, _power(field.term(-a[1]), k)))
        return
    second, trace, square = polynomial(1, 2), field.term(-a[1]), a[1] * a[1] - 4 * a[2]
    gap = field.term(square)  # the poles are (trace +- sqrt(gap))/2
    sign = constant_value(gap)
    if sign is None or sign > 0:
        root = square_root(gap)
        ends = [
            (_plus(first, product(s, _over(second, root))), _over(total([trace, product(s, root)]), expr(2)))
            for s in _SIGNS
        ]
        value = total(product(weight, _power(pole, k)) for weight, pole in ends)
        yield Branch(TRUE if sign else gap > 0, 0, product(field.term(common, 2 * bottom), value))
    if sign is None or sign < 0:
        radius, angle, spread = _polar(field, a, square)
        wave = total([product(first, cos(product(k, angle))), product(_over(second, spread), sin(product(k, angle)))])
        yield Branch(TRUE if sign else gap < 0, 0, product(outside, _power(radius, k), wave))
    if not sign:
        if trace != ZERO:
            line = _plus(first, product(_over(second, trace), k))
            yield Branch(Eq(gap, 0) & Ne(trace, 0), 0, product(outside, line, _power(field.term(-a[1] / 2), k)))
        yield Branch(all_of([Eq(gap, 0), TRUE if trace == ZERO else Eq(trace, 0)]), 2, ZERO)


def _polar(field: Field, a: Sequence[Scalar], discriminant: Scalar) -> tuple[Expr, Expr, Expr]:
    """For the poles r*exp(+-i*w): r, w and 2*r*sin(w). They are the model's own, if it writes its poles so."""
    for atom, variable in field.ring.gens.items():
        if isinstance(atom, Call) and atom.name == "cos":
            r, rest = divmod(-a[1], 2 * variable)
            if not rest and not field.reduced(r * r - a[2]):
                return field.term(r), atom.args[0], product(field.term(2 * r), sin(*atom.args))
    radius = square_root(field.term(a[2]))
    cosine = _over(field.term(-a[1]), product(expr(2), radius))
    return radius, _SEASONS.get(constant_value(cosine), acos(cosine)), square_root(field.term(-discriminant))


_SIGNS = (ONE, -ONE)


def _plus(weight: Expr, rest: Expr) -> Expr:
    """A long weight stays one term, so that a report can name it."""
    return Add((weight, rest)) if len(weight.children()) > 2 and rest != ZERO else total([weight, rest])


def _power(base: Expr, exponent: Expr) -> Expr:
    return ONE if base == ONE or exponent == ZERO else base if exponent == ONE else base**exponent


def _over(top: Expr, bottom: Expr) -> Expr:
    if top == ZERO or bottom == ONE:
        return top
    has_root = any(isinstance(node, Call) and free_symbols(node) for node in walk(top / bottom))
    return top / bottom if has_root else factor(top / bottom)


def square_root(term: Expr) -> Expr:
    """Of a number, with the squares that are easy to find taken out."""
    if (value := constant_value(term)) is None or value <= 0:
        return ZERO if value == 0 else sqrt(term)
    outside = inside = 1
    for part, power in fmpz(value.numerator * value.denominator).factor_smooth():
        outside, inside = outside * int(part) ** (power // 2), inside * int(part) ** (power % 2)
    return scaled(Fraction(outside, value.denominator), [sqrt(inside)] * (inside > 1))
