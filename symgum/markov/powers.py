"""Proposes the eigenvalues of a small matrix and a closed form of its powers."""

from functools import cached_property, reduce

from symgum.algebra.projection import coefficients
from symgum.algebra.quotients import Field, Grid, Quotient, combined
from symgum.algebra.ring import Poly
from symgum.markov.solving import solved
from symgum.proof.chain_powers import Mode, powers
from symgum.proof.kernel import Fact
from symgum.terms import Expr, Kind, Matrix, Sym, free_symbols, fresh, rational_value

READABLE_STATES = 6
_X = Sym("#x")


class Spectrum:
    """The characteristic polynomial in irreducible factors, each a monic list of coefficients from the constant up."""

    def __init__(self, matrix: Matrix) -> None:
        self.matrix, self.size = matrix, len(matrix.rows)
        self.field = Field([_X, *(entry for row in matrix.rows for entry in row)])
        self.grid = self.field.grid(matrix.rows)

    @cached_property
    def characteristic(self) -> list[Quotient]:
        """By the Faddeev-LeVerrier recursion."""
        field, found, power = self.field, [self.field.one], self.field.identity(self.size)
        for k in range(1, self.size + 1):
            power = field.product(self.grid, power)
            found.insert(0, field.total(row[i] for i, row in enumerate(power)) / field.number(-k))
            power = combined(power, found[0], field.identity(self.size))
        return found

    @cached_property
    def factors(self) -> list[tuple[list[Quotient], int]]:
        """With multiplicities; the factor of the eigenvalue 1 comes first."""
        x = self.field(_X)
        whole = reduce(lambda total, coefficient: total * x + coefficient, reversed(self.characteristic))
        found = [(self._coefficients(factor), int(times)) for factor, times in whole.top.factor()[1]]
        return sorted((f for f in found if len(f[0]) > 1), key=lambda f: (bool(self.field.total(f[0])), len(f[0])))

    def _coefficients(self, poly: Poly) -> list[Quotient]:
        found = coefficients(poly, self.field.ring.atoms.index(_X))
        return [Quotient.of(coefficient, found[-1]) for coefficient in found]

    @property
    def determinant(self) -> Expr:
        return self.field.term(self.characteristic[0] * self.field.number((-1) ** self.size))

    def _at_matrix(self, factor: list[Quotient], times: int) -> Grid:
        identity = value = self.field.identity(self.size)
        for coefficient in reversed(factor[:-1]):
            value = combined(self.field.product(value, self.grid), coefficient, identity)
        return reduce(self.field.product, [value] * times)

    def modes(self) -> list[Mode] | None:
        """None unless each eigenvalue is a rational function, or a simple quadratic number."""
        field, found = self.field, []
        if any(len(factor) > (3 if times == 1 else 2) for factor, times in self.factors):
            return None
        values = [self._at_matrix(*factor) for factor in self.factors]
        for (factor, _), own in zip(self.factors, values, strict=True):
            centre = factor[-2] / field.number(1 - len(factor))
            spread = rational_value(field.term(centre * centre - factor[0] if len(factor) == 3 else field.zero))
            if spread is None or (spread and rational_value(field.term(centre)) is None):
                return None
            # The other factors vanish where this one is invertible, and the reverse.
            others = reduce(field.product, [v for v in values if v is not own], field.identity(self.size))
            projector = solved(combined(others, field.one, own), others)
            found.append(Mode(field.matrix(projector), field.term(centre), spread))
        return found


def closed_form(matrix: Matrix) -> Fact | None:
    """That the t-th power is a sum of matrices, if such a form is short enough to read."""
    if len(matrix.rows) > READABLE_STATES or (modes := Spectrum(matrix).modes()) is None:
        return None
    t, taken = Sym("t", Kind.NATURAL), [symbol.name for symbol in free_symbols(matrix)]
    return powers(matrix, modes, fresh(t, taken) if t.name in taken else t)
