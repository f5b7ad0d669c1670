"""Exact tests on the terms that a search hands in: that they are defined, and that they equal a field's values."""

from collections.abc import Collection, Iterable
from typing import Any

from flint import fmpz_mpoly_ctx, fmpz_mpoly_vec

from symgum.algebra.grids import Field, Scalar
from symgum.algebra.ring import Poly, Ratio, atoms_of, primitive
from symgum.proof.kernel import require
from symgum.terms import TRUE, Add, Div, Expr, Formula, Mul, Neg, Num, Pow, Rel, Term, conjuncts

_BASIS_LIMITS = (30, 2000, 2000)  # polynomials, terms and bits; a basis that is cut short only proves less


class Identities:
    """On the atoms of a field and of some more `terms`, wherever the field's coefficients are defined and `when` holds.

    The `scale` is a value of the field that is never zero.
    """

    def __init__(self, field: Field, terms: Iterable[Expr], when: Formula = TRUE, scale: Scalar = 1) -> None:
        gaps = [(part.op, part.left - part.right) for part in conjuncts(when) if isinstance(part, Rel)]
        atoms = [atom for term in (*terms, *(gap for _, gap in gaps)) for atom in atoms_of(term)]
        self._field, self._wide = field, Field([*field.variables, *atoms])
        self._ratio, self._one = self._wide.ring.ratio, self._wide.ring.one
        self._whole = fmpz_mpoly_ctx.get(self._wide.ring.context.names(), "degrevlex")
        signed = [*field.divisors, *(gap for op, gap in gaps if op in ("!=", "<", ">"))]
        self._nonzero = [(self._lifted(scale), self._one), *map(self._ratio, signed)]
        self._factors = [self._numerator(self._lifted(scale)), *(top for top, _ in self._nonzero[1:])]
        self._factors += list(map(self._reduced, self._factors)) if self._wide.squares else []
        zeros = [self._stripped(self._ratio(gap)[0]) for op, gap in gaps if op == "=="]
        zeros += [self._numerator(square - value) for square, value in self._wide.squares if zeros]
        basis = fmpz_mpoly_vec(list(map(self._integral, zeros)), self._whole)
        self._ideal = basis.buchberger_naive(_BASIS_LIMITS)[0]

    def equal(self, term: Expr, top: Scalar, bottom: Scalar = 1) -> bool:
        """Whether term*bottom == top, where the term is defined."""
        return self._same(term, (self._lifted(top), self._lifted(bottom)))

    def require_defined(self, term: Term, atoms: Collection[Expr]) -> None:
        """The term is arithmetic on these atoms, and divides only by factors of what is not zero."""
        if term not in atoms:
            is_power = isinstance(term, Pow) and isinstance(n := term.exponent, Num) and n.value.denominator == 1
            require(is_power or isinstance(term, Num | Add | Mul | Neg | Div), "a term may be undefined")
            for part in term.children():
                self.require_defined(part, atoms)
            if isinstance(term, Div):
                require(self._is_nonzero(term.bottom), "a divisor may be zero")

    def note_nonzero(self, term: Expr) -> None:
        """A defined term that is made of factors that are not zero, or is another way to write one."""
        known = self._is_nonzero(term) or any(self._same(term, other) for other in self._nonzero)
        require(known, "a divisor may be zero")
        self._factors += [top := self._ratio(term)[0], self._reduced(top)]

    def _is_nonzero(self, term: Expr) -> bool:
        return bool(rest := self._stripped(self._ratio(term)[0])) and rest.is_constant()

    def _same(self, term: Expr, other: Ratio) -> bool:
        top, bottom = self._ratio(term)
        difference = self._field.times(top, other[1]) - self._field.times(bottom, other[0])
        return not self._integral(self._reduced(difference)).reduction_primitive_part(self._ideal)

    def _lifted(self, value: Scalar) -> Scalar:
        images = [self._wide.values[variable] for variable in self._field.variables]
        return (self._field.ring.one * value).compose(*images, ctx=self._wide.ring.context)

    def _stripped(self, poly: Poly) -> Poly:
        """Without its factors that are not zero."""
        for other in self._factors:
            while poly and not (common := poly.gcd(other)).is_constant():
                poly = poly / common
        return poly

    def _numerator(self, poly: Poly) -> Poly:
        """Without the variables that stand for divisions."""
        return self._ratio(self._wide.expanded(poly))[0] if self._wide.divisors else poly

    def _reduced(self, poly: Poly) -> Scalar:
        """A nonzero multiple, without the squares of roots and without divisions."""
        return self._wide.reduced(self._numerator(self._wide.reduced(poly)))

    def _integral(self, poly: Poly) -> Any:
        return self._whole.from_dict({powers: c.p for powers, c in primitive(poly).terms()})
