"""Non-homogeneous products: of given matrices, and of a family that is a formula in the time."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property, reduce
from math import floor, prod
from operator import mul

import numpy as np
from flint import fmpq, fmpq_mat

from symgum.algebra.quotients import Field, combined
from symgum.algebra.ring import Ring, constant_value, factor, fraction
from symgum.errors import InputError, LimitError
from symgum.markov.chain import Found, MarkovChain
from symgum.markov.entries import Entries
from symgum.markov.formulas import as_terms
from symgum.markov.parametric import ParametricChain
from symgum.markov.powers import Spectrum
from symgum.markov.tables import Table
from symgum.numeric.evaluate import evaluate
from symgum.proof import chain_powers, kernel
from symgum.proof.chain_matrix import Array
from symgum.proof.kernel import Fact
from symgum.terms import (
    ONE,
    And,
    Call,
    Expr,
    Formula,
    Matrix,
    Pow,
    Sym,
    all_of,
    expr,
    free_symbols,
    implies,
    product_of,
    substitute,
    walk,
)

_SCALES = (2, 1000, 10**9)
_LONGEST_SHIFT = 12
_EXACT_FACTORS = 1000

Chain = MarkovChain | ParametricChain


class ChainProduct:
    """`chain` is the product of the `factors`, left to right. `bound` is the product of their coefficients."""

    def __init__(self, factors: Sequence[Chain], assumed: Formula) -> None:
        self._assumed = assumed
        if not factors or len({(f.size, tuple(f.names or range(f.size))) for f in factors if f.names}) > 1:
            raise InputError("a product needs matrices on the same states", "list the states in one order in each")
        if len(sizes := dict.fromkeys(one.size for one in factors)) > 1:
            raise InputError(f"the matrices have {' and '.join(map(str, sizes))} states", "give matrices of one size")
        self.factors, self.names = list(factors), next((one.names for one in factors if one.names), None)

    @cached_property
    def chain(self) -> Chain:
        if len(numeric := [one for one in self.factors if isinstance(one, MarkovChain)]) == len(self.factors):
            exact = {id(f): fmpq_mat([[fmpq(*x.as_integer_ratio()) for x in row] for row in f.matrix]) for f in numeric}
            rows = [list(map(fraction, row)) for row in reduce(mul, (exact[id(one)] for one in numeric)).tolist()]
            return MarkovChain(Entries(Table(rows), {}, stochastic=True).exact(), self.names)
        assumed = all_of([self._assumed, *(one.admissible for one in self.factors if isinstance(one, ParametricChain))])
        return ParametricChain(_multiplied([as_terms(one.matrix) for one in self.factors]), assumed, self.names)

    @property
    def dobrushin(self) -> Fraction | Expr:
        return self.chain.dobrushin

    @property
    def bound(self) -> Fraction | Expr:
        values = [one.dobrushin for one in self.factors]
        numbers = [value for value in values if isinstance(value, Fraction)]
        return Fraction(prod(numbers)) if len(numbers) == len(values) else factor(product_of(map(expr, values)))


def _multiplied(matrices: Sequence[Matrix]) -> Matrix:
    field = Field(entry for matrix in matrices for row in matrix.rows for entry in row)
    return field.matrix(reduce(field.product, (field.grid(matrix.rows) for matrix in matrices)))


def telescoped(term: Expr, t: Sym, start: int) -> Expr | None:
    """A guess at the product of `term` from `start` to t, where its factors are shifts that cancel."""
    if (number := constant_value(term)) is not None:
        return ONE if number == 1 else expr(number) ** (t if start == 1 else factor(t + 1 - start))
    if (ring := Ring.ordered(term)).atoms != (t,):
        return None
    top, bottom = ring.ratio(term)
    ends, lead = [], fraction(top.leading_coefficient())
    for side, sign in ((top, 1), (bottom, -1)):
        for poly, times in side.factor()[1]:
            terms, degree = poly.to_dict(), int(poly.total_degree())
            shift = floor(fraction(fmpq(terms.get((degree - 1,), 0)) / terms[(degree,)]) / degree)
            if abs(shift) > _LONGEST_SHIFT:
                return None
            # Next to the product of its unshifted form, this one has a few factors more, or fewer, at the end.
            for k in range(min(shift, 0), max(shift, 0)):
                power = sign * int(times) * (1 if shift > 0 else -1)
                ends.append(substitute(ring.term(poly), {t: t + (k + 1 - shift)}) ** power)
    shape, first = factor(product_of(ends)), {t: expr(start)}
    scale = constant_value(substitute(term / shape, first))
    if not scale:
        return None
    return factor(scale * shape) if lead == 1 else factor(scale * shape) * expr(lead) ** factor(t - start)


def _decay_lemmas(matrix: Matrix, t: Sym, start: int) -> list[Fact]:
    """For each geometric term such as 2**-t: that it never exceeds its first value, and ends up below 1/t**2."""
    powers = (node for node in walk(matrix) if isinstance(node, Pow) and t in free_symbols(node.exponent))
    exponentials = (node for node in walk(matrix) if isinstance(node, Call) and node.name == "exp")
    found = []
    for term in dict.fromkeys([*powers, *exponentials]):
        for first, claim in ((start, term <= substitute(term, {t: expr(start)})), (_SCALES[1], term * t**2 <= 1)):
            base = kernel.decide(substitute(claim, {t: expr(first)}))
            step = kernel.decide(implies(And((t >= first, claim)), substitute(claim, {t: t + 1})))
            if base and step:
                found.append(kernel.induction(claim, t, first, base, step))
    return found


class ChainFamily:
    """The matrices A_t for t = start, start + 1, ..., and their forward products."""

    def __init__(
        self, matrix: Matrix, t: Sym, start: int, names: Sequence[str] | None, rescaled: Sequence[int]
    ) -> None:
        self.rescaled = rescaled
        self.matrix, self.t, self.start, self.names, self.size = matrix, t, start, names, len(matrix.rows)
        self._lemmas = _decay_lemmas(matrix, t, start)
        self._each = ParametricChain(matrix, all_of([t >= start, *(fact.claim for fact in self._lemmas)]), names)

    def at(self, time: int) -> Matrix:
        return _multiplied([substitute(self.matrix, {self.t: expr(time)})])

    def product(self, last: int) -> Matrix:
        """The exact product from the start up to this time."""
        if not self.start <= last < self.start + _EXACT_FACTORS:
            raise LimitError(f"an exact product has 1 to {_EXACT_FACTORS:,} factors", "use closed_form or floats")
        return _multiplied([self.at(time) for time in range(self.start, last + 1)])

    def floats(self, count: int) -> Array:
        """The first matrices."""
        times = np.arange(self.start, self.start + count)
        return np.broadcast_to(evaluate(self.matrix, {self.t: times}), (count, self.size, self.size))

    def _from(self, time: int, claim: Formula) -> Fact | None:
        return kernel.decide(implies(self.t >= max(time, self.start), claim), self._lemmas)

    @cached_property
    def stochastic(self) -> Fact | None:
        return self._from(self.start, all_of(entry >= 0 for row in self.matrix.rows for entry in row))

    @property
    def found_dobrushin(self) -> Found[Expr]:
        """Of one matrix A_t."""
        return self._coefficient_of(self._each)

    def _coefficient_of(self, chain: ParametricChain) -> Found[Expr]:
        """The chain's proof takes its entries to be defined and not negative, so they must be so at every time."""
        return chain.found_dobrushin if self.stochastic else Found(chain.dobrushin)

    def _product_of(self, matrix: Matrix, guess: Matrix) -> Found[Matrix] | None:
        fact = chain_powers.products(matrix, self.t, self.start, guess)
        return Found(guess, fact) if fact else None

    @cached_property
    def bound(self) -> Found[Expr] | None:
        """The product of the coefficients, if it has a closed form."""
        each = self.found_dobrushin
        if not each.fact or (guess := telescoped(each.value, self.t, self.start)) is None:
            return None
        found = self._product_of(Matrix(((each.value,),)), Matrix(((guess,),)))
        return Found(guess, found.fact) if found else None

    @cached_property
    def closed_form(self) -> Found[Matrix] | None:
        """The product up to t, if the matrices share their eigenvectors and their eigenvalues telescope."""
        modes = Spectrum(self.matrix).modes() or []
        weights = [weight for mode in modes if (weight := telescoped(mode.centre, self.t, self.start)) is not None]
        if not modes or len(weights) < len(modes):
            return None
        field = Field([*weights, *(entry for mode in modes for row in mode.projector.rows for entry in row)])
        total = [[field.zero] * self.size] * self.size
        for weight, mode in zip(weights, modes, strict=True):
            total = combined(total, field(weight), field.grid(mode.projector.rows))
        return self._product_of(self.matrix, field.matrix(total))

    @cached_property
    def coefficient(self) -> Found[Expr] | None:
        """Dobrushin's coefficient of the product up to t. With two states it is |det|, so it equals the bound."""
        if self.size <= 2 or self.closed_form is None:
            return self.bound if self.size <= 2 else None
        return self._coefficient_of(ParametricChain(self.closed_form.value, self.t >= self.start))

    @cached_property
    def limit(self) -> Found[Fraction] | None:
        """Of the coefficient of the product, where that is a rational function of t."""
        if not (found := self.coefficient) or not found.fact or (ring := Ring.ordered(found.value)).atoms != (self.t,):
            return None
        top, bottom = ring.ratio(found.value)
        value = fraction(top.leading_coefficient()) * (top.total_degree() == bottom.total_degree())
        facts = (self._from(scale, abs(found.value - value) <= scale / self.t) for scale in _SCALES)
        return next((Found(value, fact) for fact in facts if fact), None)

    @cached_property
    def ergodicity(self) -> Found[bool] | None:
        """Whether the products forget from every start, with the inequality that settles it."""
        t, each = self.t, self.found_dobrushin
        determinant = abs(Spectrum(self.matrix).determinant)
        for scale in _SCALES if each.fact else ():
            # The product's coefficient is at most that of the factors, and its (n - 1)-th power is at least |det|.
            for forgets, test in ((True, each.value <= 1 - 1 / (scale * t)), (False, determinant >= 1 - scale / t**2)):
                if fact := self._from(scale, test):
                    return Found(forgets, fact)
        return None

    @property
    def weakly_ergodic(self) -> bool | None:
        """None if neither test settles it."""
        return self.ergodicity.value if self.ergodicity else None
