"""Exact matrices whose entries are numbers or polynomials in some parameters, and polynomials in a lag variable."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

from flint import fmpq, fmpq_mat

from symgum.algebra.bareiss import Scalar as Scalar
from symgum.algebra.bareiss import times, triangular
from symgum.algebra.projection import coefficients
from symgum.algebra.ring import Poly, Ring, atoms_of, factor, fraction, scaled, spelling
from symgum.algebra.work import OutOfWork, Work
from symgum.terms import ZERO, Call, Div, Expr, Matrix, Neg, Num, Sym, rational_value, substitute, sum_of

Z = Sym("#z")
Grid = Any  # an fmpq_mat or a Sparse
_DENSE_SIZE = 80
_PRINTABLE_TERMS = 20_000


class Sparse:
    """The part of `fmpq_mat` that models need, for any scalars."""

    def __init__(self, field: Field, rows: list[dict[int, Scalar]], width: int) -> None:
        self.field, self.rows, self.width = field, rows, width

    def nrows(self) -> int:
        return len(self.rows)

    def ncols(self) -> int:
        return self.width

    def __getitem__(self, place: tuple[int, int]) -> Scalar:
        return self.rows[place[0]].get(place[1], self.field.zero)

    def entries(self) -> list[Scalar]:
        return [row.get(j, self.field.zero) for row in self.rows for j in range(self.width)]

    def transpose(self) -> Sparse:
        columns: list[dict[int, Scalar]] = [{} for _ in range(self.width)]
        for i, row in enumerate(self.rows):
            for j, value in row.items():
                columns[j][i] = value
        return Sparse(self.field, columns, len(self.rows))

    def __add__(self, other: Sparse) -> Sparse:
        pairs = zip(self.rows, other.rows, strict=True)
        rows = [mine | {j: mine[j] + v if j in mine else v for j, v in theirs.items()} for mine, theirs in pairs]
        return Sparse(self.field, rows, self.width)

    def __sub__(self, other: Sparse) -> Sparse:
        negated: Sparse = other * -self.field.one
        return self + negated

    def __mul__(self, other: Sparse | Scalar) -> Sparse:
        times = self.field.times
        if not isinstance(other, Sparse):
            multiples = [{j: times(v, other) for j, v in row.items() if other} for row in self.rows]
            return Sparse(self.field, multiples, self.width)
        rows: list[dict[int, Scalar]] = [{} for _ in self.rows]
        for row, found in zip(self.rows, rows, strict=True):
            for k, left in row.items():
                for j, right in other.rows[k].items():
                    found[j] = found[j] + times(left, right) if j in found else times(left, right)
        return Sparse(self.field, [{j: v for j, v in row.items() if v} for row in rows], other.width)


class _Ascending(Ring):
    def term(self, poly: Poly) -> Expr:
        """Low degrees first, as in 1 + a + b*c, unless that puts a minus sign in front."""
        monomials = sorted(poly.terms(), key=lambda monomial: sum(monomial[0]))
        if lead := next((n for n, (_, coefficient) in enumerate(monomials) if coefficient > 0), 0):
            monomials.insert(0, monomials.pop(lead))
        return sum_of(
            scaled(fraction(c), [a if n == 1 else a ** int(n) for a, n in zip(self.atoms, powers, strict=True) if n])
            for powers, c in monomials
        )


class Field:
    """Coefficients as polynomials: each divisor in them becomes one more variable, as does the lag variable `z`.

    An identity between these polynomials holds wherever the coefficients are defined.
    """

    def __init__(self, terms: Iterable[Expr], size: int = 0) -> None:
        numbers = {term: rational_value(term) for term in terms}
        symbolic = _with_radicands([term for term, value in numbers.items() if value is None])
        base = Ring.ordered(*symbolic)
        ratios = {term: base.ratio(term) for term in symbolic}
        self.atoms = base.atoms
        self.divisors = {base.term(bottom): None for _, bottom in ratios.values() if not bottom.is_one()}
        inverses = {divisor: Sym(f"#{n}") for n, divisor in enumerate(self.divisors)}
        self._inverses = {symbol: 1 / divisor for divisor, symbol in inverses.items()}
        self.ring = _Ascending([*self.atoms, *self._inverses, Z])
        self.variables = [*self.atoms, *self._inverses.values(), Z]  # as terms
        self.z, self.work = self.ring.gens[Z], Work()
        self.numeric = not symbolic
        self.dense = self.numeric and size <= _DENSE_SIZE
        self.one: Scalar = fmpq(1) if self.numeric else self.ring.one
        self.zero: Scalar = self.one * 0
        self.values = {t: self.one * fmpq(v.numerator, v.denominator) for t, v in numbers.items() if v is not None}
        for term, (top, bottom) in ratios.items():
            value = self.ring.ratio(base.term(top))[0]
            self.values[term] = value if bottom.is_one() else value * self.ring.gens[inverses[base.term(bottom)]]
        self.squares: list[tuple[Poly, Scalar]] = []
        for atom in sorted(self.atoms, key=lambda atom: -len(spelling(atom))):  # a root before the roots in it
            match atom:
                case Call("sqrt", (radicand,)):
                    self.squares.append((self.ring.gens[atom] ** 2, self.values[radicand]))
                case Call("sin", angle) if Call("cos", angle) in self.atoms:
                    self.squares.append((self.ring.gens[atom] ** 2, 1 - self.ring.gens[Call("cos", angle)] ** 2))

    def times(self, left: Scalar, right: Scalar) -> Scalar:
        return times(left, right, self.work)

    def grid(self, height: int, width: int, entries: Sequence[Scalar]) -> Grid:
        if self.dense:
            return fmpq_mat(height, width, entries)
        rows = (enumerate(entries[i * width : (i + 1) * width]) for i in range(height))
        return Sparse(self, [{j: value for j, value in row if value} for row in rows], width)

    def reduced(self, value: Scalar) -> Scalar:
        """Without squares of square roots, or of a sine beside its cosine."""
        for square, replacement in self.squares:
            while (parts := divmod(value, square))[0]:
                value = parts[0] * replacement + parts[1]
        return value

    def vanishes(self, grid: Grid) -> bool:
        return not any(self.reduced(entry) for entry in grid.entries() if entry)

    def in_z(self, coefficients: Iterable[Scalar]) -> Poly:
        return sum((c * self.z**k for k, c in enumerate(coefficients) if c), self.z * 0)

    def coefficients(self, poly: Poly) -> list[Scalar]:
        """Of the powers of `z`, from the constant up."""
        found = coefficients(poly, len(self.ring.atoms) - 1)
        return [value.leading_coefficient() for value in found] if self.numeric else found

    def cancelled(self, top: Grid, bottom: Scalar) -> tuple[Grid, Scalar]:
        """Without the factors that the bottom shares with every entry."""
        if self.numeric:
            return top, bottom
        common = bottom
        for entry in top.entries():
            common = common if common.is_one() else common.gcd(entry)
        return self.grid(top.nrows(), top.ncols(), [entry / common for entry in top.entries()]), bottom / common

    def lowest(self, top: Poly, bottom: Poly) -> tuple[Poly, Poly]:
        common = top.gcd(bottom)
        return top / common, bottom / common

    def term(self, top: Scalar, bottom: Scalar | None = None) -> Expr:
        """In lowest terms, and factored."""
        if not top:
            return ZERO
        bottom = self.one if bottom is None else bottom
        if self.numeric:
            return number(top / bottom)
        top, bottom = self.lowest(top, bottom)
        if self.squares:
            top, bottom = self.lowest(self.reduced(top), self.reduced(bottom))
        if len(top) + len(bottom) > _PRINTABLE_TERMS:
            raise OutOfWork
        self.work.spend(10 * (len(top) + len(bottom)))
        found = self.ring.factored(top, bottom)
        if self.squares and self._inverses:  # a root that was a divisor shows its squares only now
            found = self.ring.factored(*map(self.reduced, self.ring.ratio(substitute(found, self._inverses))))
        return factor(substitute(found, self._inverses)) if self._inverses else found

    def expanded(self, value: Scalar) -> Expr:
        """As a term for a check, and not for reading. It may hold the lag variable `Z`."""
        return substitute(self.ring.term(value * self.ring.one), self._inverses)

    def matrix(self, top: Grid, bottom: Scalar | None = None) -> Matrix:
        columns = range(top.ncols())
        return Matrix(tuple(tuple(self.term(top[i, j], bottom) for j in columns) for i in range(top.nrows())))

    def characteristic(self, grid: Grid, bottom: Scalar = 1) -> Scalar:
        """det(I - z*grid/bottom), times a power of the bottom."""
        size = range(grid.nrows())
        if self.numeric:
            return self.in_z(reversed((fmpq_mat(len(size), len(size), grid.entries()) / bottom).charpoly().coeffs()))
        return self.determinant([[bottom * int(i == j) - self.z * grid[i, j] for j in size] for i in size])

    def determinant(self, rows: Sequence[Sequence[Scalar]]) -> Scalar:
        return triangular(rows, self.one, self.work)[1]


def _with_radicands(terms: list[Expr]) -> list[Expr]:
    radicands = [a.args[0] for term in terms for a in atoms_of(term) if isinstance(a, Call) and a.name == "sqrt"]
    return terms + _with_radicands(radicands) if radicands else terms


def number(value: fmpq) -> Expr:
    """Like `expr`, without the gcd that a Fraction would take again."""
    top = Num(Fraction(abs(int(value.p))))
    size = top if value.q == 1 else Div(top, Num(Fraction(int(value.q))))
    return Neg(size) if value.p < 0 else size
