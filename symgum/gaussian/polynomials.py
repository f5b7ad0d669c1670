"""What the searches ask of a model's polynomials: solutions, factors and readable forms."""

from collections.abc import Iterable, Sequence
from itertools import chain

from flint import fmpq, fmpq_mat

from symgum.algebra.bareiss import cramer
from symgum.algebra.grids import Field, Scalar
from symgum.algebra.ring import Poly
from symgum.terms import ONE, Expr, Sym
from symgum.terms.tidy import product, total


def solve(field: Field, rows: Sequence[Sequence[Scalar]], right: Sequence[Scalar]) -> tuple[list[Scalar], Scalar]:
    """The solution's numerators and their denominator, which is zero if the system is singular."""
    size = len(rows)
    if field.numeric:
        try:
            solution = fmpq_mat(size, size, list(chain(*rows))).solve(fmpq_mat(size, 1, right))
        except ZeroDivisionError:
            return [], field.zero
        whole, divisor = solution.numer_denom()  # so that later sums take no large gcd
        return list(map(fmpq, whole.entries())), fmpq(divisor)
    return cramer([[*row, value] for row, value in zip(rows, right, strict=True)], field.one, field.work)


def lag_factors(field: Field, poly: Poly) -> list[tuple[Poly, int]]:
    """The irreducible factors of a polynomial that is 1 at z = 0, each scaled likewise, with their powers."""
    return [(part / field.coefficients(part)[0], int(power)) for part, power in poly.factor()[1]]


def common_factor(field: Field, values: Iterable[Scalar]) -> Scalar:
    """The greatest common divisor, which for numbers is 1."""
    found = field.zero
    for value in () if field.numeric else values:
        if (found := found.gcd(value)).is_one():
            break
    return found or field.one


def written_in(field: Field, z: Sym, poly: Poly) -> Expr:
    """As a sum of powers of `z`."""
    powers = enumerate(field.coefficients(poly))
    return total(product(field.term(c), ONE if k == 0 else z if k == 1 else z**k) for k, c in powers)
