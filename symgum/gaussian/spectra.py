"""Proposes a spectral density as a quotient of sums of cosines, with its denominator in factors."""

from collections.abc import Sequence

from symgum.algebra.grids import Field, Scalar
from symgum.gaussian.polynomials import common_factor, lag_factors
from symgum.proof.linear.stationary import Part, mirrored
from symgum.proof.sequences import cos
from symgum.terms import ONE, Expr, Sym, expr
from symgum.terms.tidy import product, total, unsigned


def spectral_quotient(part: Part, n: int, omega: Sym) -> tuple[Expr, Expr]:
    """The share of one part in the density of the n-th observed series."""
    field, series = part.field, part.series((n, n))
    cancelled = part.system.characteristic / series.below
    degree = int(cancelled.degrees()[-1])
    top = part.spectrum((n, n))[0] / (cancelled * mirrored(field, cancelled, degree))
    above = field.coefficients(top)[part.system.size - degree :]
    squares = []
    for factor, power in lag_factors(field, series.below):
        a = field.coefficients(factor)
        half = field.coefficients(factor * mirrored(field, factor, len(a) - 1))[len(a) - 1 :]
        if field.numeric:
            square = _cosines(field, half, omega)
        else:
            powers = (unsigned(field.term(value)) ** 2 for value in a[1:] if value)
            square = total([ONE, *powers, _cosines(field, [field.zero, *half[1:]], omega)])
        squares.append(square if power == 1 else square**power)
    common = common_factor(field, above) if any(above[1:]) else field.one
    return product(field.term(common), _cosines(field, [value / common for value in above], omega)), product(*squares)


def _cosines(field: Field, half: Sequence[Scalar], omega: Sym) -> Expr:
    """half[0] + half[1]*(z + 1/z) + ... on the unit circle."""
    return total(
        product(field.term(2 * value), cos(product(expr(k), omega))) if k else field.term(value)
        for k, value in enumerate(half)
    )
