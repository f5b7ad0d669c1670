"""Proposes closed forms for a sequence with a rational generating function, one for each kind of poles."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import product as combinations

from symgum.algebra.grids import Field, Scalar
from symgum.algebra.ring import Poly, constant_value, factor, normal, primitive
from symgum.algebra.surds import radicands, square_root
from symgum.gaussian.polynomials import common_factor, lag_factors, solve
from symgum.proof.angles import angle_of
from symgum.proof.linear.riccati import nonzero
from symgum.proof.sequences import ClosedForm, Series, cos, sin
from symgum.terms import ONE, TRUE, ZERO, Add, Call, Eq, Expr, Ne, Sym, all_of, expr, walk
from symgum.terms.tidy import product, shifted, total

_MOST_MODES, _DEEPEST_COINCIDENCE = 12, 2


def closed_forms(series: Series, index: Sym, depth: int = 0) -> Iterator[ClosedForm]:
    """If every pole is a root of a factor of degree 1 or 2. They need not cover every case."""
    field, origin = series.field, series.first + series.transient
    factors = [(field.coefficients(part), power) for part, power in lag_factors(field, series.below)]
    order = int(series.below.degrees()[-1])
    if order > _MOST_MODES or any(len(a) > 3 for a, _ in factors):
        return
    modes = [(a, j) for a, power in factors for j in range(power)]
    columns = [[v * k**j for k, v in enumerate(basis)] for a, j in modes for basis in _bases(field, a, order)]
    rows = [list(row) for row in zip(*columns, strict=True)]
    tops, bottom = solve(field, rows, series.numerators(series.transient + order)[series.transient :])

    coincidences = [] if field.numeric else _divisors(field, tops, bottom, series.scale)
    # A report shows these with their squares reduced, or after a substitution, so the rule needs to be told of them.
    rewritten = [*[series.scale] * bool(depth), *(one for one in coincidences if field.reduced(one) != one)]
    apart = [Ne(field.term(divisor), 0) for divisor in coincidences]
    weights, k = iter(tops), shifted(index, -origin)
    groups = [(a, [[next(weights) for _ in a[1:]] for _ in range(power)]) for a, power in factors]
    for choice in combinations(*(list(_mode(field, a, w, bottom * series.scale, k)) for a, w in groups)):
        yield ClosedForm(
            all_of([*apart, *(mode.when for mode in choice)]),
            origin + max((mode.start for mode in choice), default=0),
            total(mode.value for mode in choice),
            origin,
            [radicand for mode in choice for radicand in mode.radicands],
            {angle: sine for mode in choice for angle, sine in mode.sines.items()},
            [*map(field.expanded, rewritten), *(term for mode in choice for term in mode.nonzero)],
        )
    for n, divisor in enumerate(coincidences if depth < _DEEPEST_COINCIDENCE else ()):
        if special := _where_zero(series, divisor):
            for form in closed_forms(special, index, depth + 1):
                yield replace(form, when=all_of([*apart[:n], Eq(apart[n].left, 0), form.when]))


def _divisors(field: Field, tops: Sequence[Poly], bottom: Poly, scale: Poly) -> list[Poly]:
    """What the weights divide by, beyond the scale: it vanishes where poles meet."""
    found: list[Poly] = []
    for top in tops:
        for divisor, _ in field.lowest(top, bottom)[1].factor()[1]:
            if divisor not in found and divmod(scale, divisor)[1]:
                found.append(divisor)
    return found


def _where_zero(series: Series, divisor: Poly) -> Series | None:
    """The series where the divisor vanishes, if that can be solved for a variable."""
    variables = list(series.field.ring.gens.values())
    for n in reversed(range(len(variables))):
        if (slope := divisor.derivative(n)) and slope.is_constant():
            variables[n] = variables[n] - divisor / slope
            top, below, scale = (poly.compose(*variables) for poly in (series.top, series.below, series.scale))
            return Series(series.field, top, below, scale, series.first) if scale else None
    return None


def _bases(field: Field, a: Sequence[Scalar], length: int) -> list[list[Scalar]]:
    """The powers of the pole; or for two poles, the mean of their powers and the divided difference."""
    tops = [[field.one]] if len(a) == 2 else [[field.one, a[1] / 2], [field.zero, field.one]]
    return [Series(field, field.in_z(top), field.in_z(a), field.one).numerators(length) for top in tops]


def _mode(
    field: Field, a: Sequence[Scalar], weights: list[list[Scalar]], bottom: Scalar, k: Expr
) -> Iterator[ClosedForm]:
    """The sum over j of k**j times the `_bases` of one factor, with these weights."""
    if not any(map(any, weights)):
        yield ClosedForm(TRUE, 0, ZERO)
        return
    flat = [weight for pair in weights for weight in pair]
    common = common_factor(field, flat) if flat[1:] else flat[0]
    rest = field.in_z(weight / common for weight in flat)
    common = common * rest.leading_coefficient() / primitive(rest).leading_coefficient()
    outside, divisor = field.term(common, bottom), field.lowest(common, bottom)[1] if field.squares else bottom
    hints = [field.expanded(divisor)] if field.reduced(divisor) != divisor else []
    case = partial(ClosedForm, nonzero=hints)

    def polynomial(n: int, scale: int = 1) -> Expr:
        return total(product(field.term(w[n] * scale, common), _power(k, expr(j))) for j, w in enumerate(weights))

    first = polynomial(0)
    if len(a) == 2:
        yield case(TRUE, 0, product(outside, normal(first) if weights[1:] else first, _power(field.term(-a[1]), k)))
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
        yield case(TRUE if sign else gap > 0, 0, product(field.term(common, 2 * bottom), value), 0, radicands(root))
    if sign is None or sign < 0:
        radius, angle, spread = _polar(field, a, square)
        wave = total([product(first, cos(product(k, angle))), product(_over(second, spread), sin(product(k, angle)))])
        when, value = TRUE if sign else gap < 0, product(outside, _power(radius, k), wave)
        if cos(angle) in field.atoms:
            yield case(when, 0, value, sines={angle: sin(angle)}, nonzero=[*hints, *[-(spread**2)] * (not sign)])
        else:
            yield case(when, 0, value, 0, radicands(radius, spread), {angle: spread / (2 * radius)})
    if not sign:
        if trace != ZERO:
            line = _plus(first, product(_over(second, trace), k))
            yield case(
                all_of([Eq(gap, 0), nonzero(trace)]), 0, product(outside, line, _power(field.term(-a[1] / 2), k))
            )
        yield case(all_of([Eq(gap, 0), TRUE if trace == ZERO else Eq(trace, 0)]), 2, ZERO)


def _polar(field: Field, a: Sequence[Scalar], discriminant: Scalar) -> tuple[Expr, Expr, Expr]:
    """For the poles r*exp(+-i*w): r, w and 2*r*sin(w). They are the model's own, if it writes its poles so."""
    for atom, variable in field.ring.gens.items():
        if isinstance(atom, Call) and atom.name == "cos":
            r, rest = divmod(-a[1], 2 * variable)
            if not rest and not field.reduced(r * r - a[2]):
                return field.term(r), atom.args[0], product(field.term(2 * r), sin(*atom.args))
    radius = square_root(field.term(a[2]))
    cosine = _over(field.term(-a[1]), product(expr(2), radius))
    return radius, angle_of(field.term(-a[1] / 2), field.term(a[2]), cosine), square_root(field.term(-discriminant))


_SIGNS = (ONE, -ONE)


def _plus(weight: Expr, rest: Expr) -> Expr:
    """A long weight stays one term, so that a report can name it."""
    return Add((weight, rest)) if len(weight.children()) > 2 and rest != ZERO else total([weight, rest])


def _power(base: Expr, exponent: Expr) -> Expr:
    return ONE if base == ONE or exponent == ZERO else base if exponent == ONE else base**exponent


def _over(top: Expr, bottom: Expr) -> Expr:
    if top == ZERO or bottom == ONE:
        return top
    has_root = any(isinstance(node, Call) and constant_value(node.args[0]) is None for node in walk(top / bottom))
    return top / bottom if has_root else factor(top / bottom)
