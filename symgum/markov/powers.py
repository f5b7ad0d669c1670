"""Proposes the eigenvalues of a small matrix and a closed form of its powers."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, reduce
from math import factorial

from symgum.algebra.domain import defined
from symgum.algebra.projection import coefficients
from symgum.algebra.ring import Poly, factor
from symgum.algebra.surds import radicands, square_root
from symgum.algebra.work import OutOfWork
from symgum.markov.quotients import Field, Grid, Quotient, combined, is_zero, solved
from symgum.proof.angles import angle_of
from symgum.proof.chain_powers import powers
from symgum.proof.kernel import Fact
from symgum.proof.sequences import ClosedForm, cos, sin
from symgum.terms import (
    ONE,
    ZERO,
    Expr,
    Kind,
    Matrix,
    Sym,
    all_of,
    expr,
    free_symbols,
    fresh,
    rational_value,
)
from symgum.terms.tidy import product, shifted

READABLE_STATES = 6
_X = Sym("#x")


@dataclass(frozen=True)
class Mode:
    """On the range of `projector`, A - centre is nilpotent; or, with a `spread`, its square is that number."""

    projector: Grid
    centre: Expr
    spread: Fraction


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
        found = [(self._coefficients(part), int(times)) for part, times in whole.top.factor()[1]]
        return sorted((f for f in found if len(f[0]) > 1), key=lambda f: (bool(self.field.total(f[0])), len(f[0])))

    def _coefficients(self, poly: Poly) -> list[Quotient]:
        found = coefficients(poly, self.field.ring.atoms.index(_X))
        return [Quotient.of(coefficient, found[-1]) for coefficient in found]

    def _at_matrix(self, part: list[Quotient], times: int) -> Grid:
        identity = value = self.field.identity(self.size)
        for coefficient in reversed(part[:-1]):
            value = combined(self.field.product(value, self.grid), coefficient, identity)
        return reduce(self.field.product, [value] * times)

    def modes(self) -> list[Mode] | None:
        """None unless each eigenvalue is a rational function, or a simple quadratic number."""
        field, found = self.field, []
        if any(len(part) > (3 if times == 1 else 2) for part, times in self.factors):
            return None
        values = [self._at_matrix(*part) for part in self.factors]
        for (part, _), own in zip(self.factors, values, strict=True):
            centre = part[-2] / field.number(1 - len(part))
            spread = rational_value(field.term(centre * centre - part[0] if len(part) == 3 else field.zero))
            if spread is None or (spread and rational_value(field.term(centre)) is None):
                return None
            # The other factors vanish where this one is invertible, and the reverse.
            others = reduce(field.product, [v for v in values if v is not own], field.identity(self.size))
            projector = solved(combined(others, field.one, own), others)
            found.append(Mode(projector, field.term(centre), spread))
        return found


def closed_form(matrix: Matrix) -> Fact | None:
    """That the t-th power is a sum of matrices, if such a form is short enough to read."""
    if len(matrix.rows) > READABLE_STATES or (modes := (spectrum := Spectrum(matrix)).modes()) is None:
        return None
    t, taken = Sym("t", Kind.NATURAL), [symbol.name for symbol in free_symbols(matrix)]
    t, field = fresh(t, taken) if t.name in taken else t, spectrum.field
    start, terms, roots, sines = 0, list[tuple[Expr, Matrix]](), list[Expr](), dict[Expr, Expr]()
    for mode in modes:
        rest = combined(spectrum.grid, -field(mode.centre), field.identity(spectrum.size))
        chain = [mode.projector]
        while len(chain) < (2 if mode.spread else spectrum.size) and not is_zero(
            step := field.product(rest, chain[-1])
        ):
            chain.append(step)
        if mode.spread:
            weights = list(_pair(mode, t, roots, sines))
        else:
            vanishes = mode.centre == ZERO
            start = max(start, len(chain) if vanishes or len(chain) > 1 and not rational_value(mode.centre) else 0)
            weights = [] if vanishes else [_binomial_term(mode.centre, t, k) for k in range(len(chain))]
        terms += zip(weights, map(field.matrix, chain), strict=False)
    when = all_of(defined(entry) for _, part in terms for row in part.rows for entry in row)
    with suppress(OutOfWork):
        return powers(matrix, t, terms, ClosedForm(when, start, ZERO, 0, radicands(*roots), sines))
    return None


def _binomial_term(centre: Expr, t: Sym, k: int) -> Expr:
    falling = product(*(shifted(t, -j) for j in range(k)))
    return product(falling / factorial(k) if k > 1 else falling, ONE if centre == ONE else centre ** shifted(t, -k))


def _pair(mode: Mode, t: Sym, roots: list[Expr], sines: dict[Expr, Expr]) -> Iterator[Expr]:
    """c and d with (centre + s)**t = c + d*s, where s**2 = spread. It notes the roots and angles that it uses."""
    centre, root = mode.centre, square_root(expr(abs(mode.spread)))
    roots.append(root)
    if mode.spread > 0:
        up, down = (centre + root, centre - root) if centre != ZERO else (root, -root)
        yield from ((up**t + down**t) / 2, (up**t - down**t) / factor(2 * root))
        return
    radius = square_root(norm := factor(centre**2 - mode.spread))
    angle = angle_of(centre, norm, factor(centre / radius))
    roots.append(radius)
    sines[angle] = root / radius
    size = ONE if radius == ONE else radius**t
    yield product(size, cos(product(t, angle)))
    yield product(factor(1 / root), size, sin(product(t, angle)))
