"""Non-homogeneous products: of given matrices, and of a family that is a formula in the time."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property, reduce
from math import floor, prod
from operator import mul

import numpy as np
from flint import fmpq, fmpq_mat

from symgum.algebra.ring import Ring, constant_value, factor, fraction
from symgum.errors import InputError, LimitError
from symgum.markov.chain import Found, MarkovChain
from symgum.markov.entries import Entries
from symgum.markov.formulas import as_terms
from symgum.markov.parametric import ParametricChain
from symgum.markov.powers import Spectrum
from symgum.markov.quotients import Field, combined
from symgum.markov.tables import Table
from symgum.numeric.evaluate import evaluate
from symgum.proof import kernel
from symgum.proof.chain_families import Family
from symgum.proof.chain_formulas import Formulas, product_bound
from symgum.proof.chain_matrix import Array
from symgum.proof.chain_terms import DOBRUSHIN, A
from symgum.proof.kernel import Fact
from symgum.terms import (
    ONE,
    TRUE,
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

    @cached_property
    def found_bound(self) -> Found[Fraction | Expr]:
        if isinstance(chain := self.chain, ParametricChain):
            each = (
                f.rules if isinstance(f, ParametricChain) else Formulas(as_terms(f.matrix), TRUE) for f in self.factors
            )
            return Found(*product_bound(list(each), chain.admissible))
        bound = Fraction(prod(one.dobrushin for one in self.factors if isinstance(one, MarkovChain)))
        return Found(bound, kernel.decide(DOBRUSHIN(A) <= bound, [chain.found_dobrushin.fact]))

    @property
    def bound(self) -> Fraction | Expr:
        return self.found_bound.value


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
        self.rules = Family(matrix, t, start, _decay_lemmas(matrix, t, start))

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

    @property
    def stochastic(self) -> bool:
        """Whether that is shown for all times."""
        return not self.rules.stochastic.holes

    def _bound(self, exact: bool) -> Found[Expr] | None:
        if not self.stochastic or (guess := telescoped(self.rules.coefficient, self.t, self.start)) is None:
            return None
        return Found(guess, fact) if (fact := self.rules.bound(guess, exact)) else None

    @cached_property
    def bound(self) -> Found[Expr] | None:
        """The product of the coefficients, if it has a closed form."""
        return self._bound(exact=False)

    @cached_property
    def closed_form(self) -> Found[Matrix] | None:
        """The product up to t, if the matrices share their eigenvectors and their eigenvalues telescope."""
        spectrum = Spectrum(self.matrix)
        modes = spectrum.modes() or []
        weights = [weight for mode in modes if (weight := telescoped(mode.centre, self.t, self.start)) is not None]
        if not modes or len(weights) < len(modes):
            return None
        projectors = [spectrum.field.matrix(mode.projector).rows for mode in modes]
        field = Field([*weights, *(entry for rows in projectors for row in rows for entry in row)])
        total = [[field.zero] * self.size] * self.size
        for weight, rows in zip(weights, projectors, strict=True):
            total = combined(total, field(weight), field.grid(rows))
        return Found(guess, fact) if (fact := self.rules.product(guess := field.matrix(total))) else None

    @cached_property
    def coefficient(self) -> Found[Expr] | None:
        """Dobrushin's coefficient of the product up to t."""
        if self.size <= 2:
            return self._bound(exact=True)
        return Found(*self.rules.product_coefficient(self.closed_form.value)) if self.closed_form else None

    @cached_property
    def limit(self) -> Found[Fraction] | None:
        """Of the coefficient of the product, where that is a rational function of t."""
        found = self.coefficient if self.stochastic else None
        if not found or not found.fact or (ring := Ring.ordered(found.value)).atoms != (self.t,):
            return None
        top, bottom = ring.ratio(found.value)
        value = fraction(top.leading_coefficient()) * (top.total_degree() == bottom.total_degree())
        facts = (self.rules.limit(found.fact, found.value, value, scale) for scale in _SCALES)
        return next((Found(value, fact) for fact in facts if fact), None)

    @cached_property
    def ergodicity(self) -> tuple[bool, Formula, Fact] | None:
        """Whether the products forget from every start, with the inequality that settles it."""
        for scale in _SCALES if self.stochastic else ():
            for forgets in (True, False):
                if found := self.rules.ergodicity(forgets, scale):
                    return forgets, *found
        return None

    @property
    def weakly_ergodic(self) -> bool | None:
        """None if neither test settles it."""
        return self.ergodicity[0] if self.ergodicity else None
