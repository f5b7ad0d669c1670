"""Rules for the stochastic matrices A[t] that a formula gives from some time on, and their products P[t]."""

from collections.abc import Sequence
from fractions import Fraction

from symgum.algebra.grids import Field
from symgum.proof.chain_formulas import Formulas
from symgum.proof.chain_terms import DOBRUSHIN, SUBMULTIPLICATIVE, A, is_, is_stochastic
from symgum.proof.kernel import Fact, decide, derive, require
from symgum.proof.steps import Method
from symgum.terms import (
    Bind,
    Const,
    Eq,
    Expr,
    Formula,
    Kind,
    Matrix,
    Sym,
    expr,
    forall,
    fresh,
    implies,
    substitute,
    sum_of,
)

PRODUCT = Sym("P", shape=A.shape)
_FORGETTING = (SUBMULTIPLICATIVE, "the divergence of the harmonic series")
_REMEMBERING = ("Dobrushin's bound on the eigenvalues", "the convergence of the sum of inverse squares")


class Family(Formulas):
    def __init__(self, matrix: Matrix, t: Sym, start: int, lemmas: Sequence[Fact]) -> None:
        require(t.kind is Kind.NATURAL and start >= 0, "the time must be a natural number")
        require(not any(fact.hyps or fact.given for fact in lemmas), "a lemma must hold at every time")
        super().__init__(matrix, t >= start, lemmas)
        self.t, self.start, self.name, s = t, start, A[t], fresh(t, [t.name])
        product = Eq(PRODUCT[t], Bind("product", s, A[s], (expr(start), t)))
        self._definitions = [forall(t, implies(self.when, Eq(A[t], matrix) & product))]
        self._lemmas = [*lemmas, self.stochastic]

    def always_stochastic(self) -> Fact:
        return self._fact(is_("stochastic", True, self.name))

    def _is_product(self, factor: Matrix, closed: Matrix) -> bool:
        """From left to right, by induction on t."""
        t, size, first = self.t, range(len(factor.rows)), {self.t: expr(self.start)}
        require(all(len(line) == len(size) for line in (closed.rows, *closed.rows)), "the sizes differ")
        following, grown = (substitute(one, {t: t + 1}).rows for one in (factor, closed))
        for i, row in enumerate(closed.rows):
            for j in size:
                step = Eq(sum_of(row[k] * following[k][j] for k in size), grown[i][j])
                if not (decide(substitute(Eq(row[j], factor.rows[i][j]), first)) and decide(implies(self.when, step))):
                    return False
        return True

    def product(self, closed: Matrix) -> Fact | None:
        """That P[t] is this matrix. It holds whether or not the family is stochastic."""
        claim = implies(self.when, Eq(PRODUCT[self.t], closed))
        return (
            derive(claim, hyps=self._definitions, by=Method.MARKOV_CHAINS)
            if self._is_product(self.matrix, closed)
            else None
        )

    def product_coefficient(self, closed: Matrix) -> tuple[Expr, Fact]:
        """From the closed form of P[t], which is stochastic since its factors are."""
        require(self._is_product(self.matrix, closed), "this is not the product")
        stochastic = self._fact(is_stochastic(closed))
        value = Formulas(closed, self.when, [stochastic]).coefficient
        return value, self._fact(Eq(DOBRUSHIN(PRODUCT[self.t]), value))

    def bound(self, closed: Expr, exact: bool = False) -> Fact | None:
        """By the product of the coefficients. With two states a coefficient is |det|, so the bound is exact."""
        require(not exact or len(self.matrix.rows) <= 2, "the bound may not be reached")
        if not self._is_product(Matrix(((self.coefficient,),)), Matrix(((closed,),))):
            return None
        tau = DOBRUSHIN(PRODUCT[self.t])
        return self._fact(Eq(tau, closed)) if exact else self._fact(tau <= closed, cites=[SUBMULTIPLICATIVE])

    def _eventually(self, scale: int, claim: Formula) -> Fact | None:
        require(scale > 0, "the scale is positive")
        return decide(implies(self.t >= max(scale, self.start), claim), self._lemmas)

    def limit(self, coefficient: Fact, formula: Expr, value: Fraction, scale: int) -> Fact | None:
        """Of the coefficient of P[t], if its formula ends up within scale/t of the value."""
        tau = DOBRUSHIN(PRODUCT[self.t])
        require(coefficient.claim == implies(self.when, Eq(tau, formula)), "this is not the coefficient")
        near = self._eventually(scale, abs(formula - value) <= scale / self.t)
        return near and derive(
            Eq(Bind("limit", self.t, tau, (Const("inf"),)), value), coefficient, near, by=Method.MARKOV_CHAINS
        )

    def ergodicity(self, forgets: bool, scale: int) -> tuple[Formula, Fact] | None:
        """Whether the products forget from every start, with the inequality that settles it.

        The coefficient of a product is at most that of its factors, and its (n - 1)-th power is at least |det|.
        """
        rows, t = self.matrix.rows, self.t
        if forgets:
            test = self._eventually(scale, self.coefficient <= 1 - 1 / (scale * t))
        else:
            require(len(rows) > 1, "one state has nothing to remember")
            field = Field(entry for row in rows for entry in row)
            determinant = field.term(field.determinant([[field.values[entry] for entry in row] for row in rows]))
            test = self._eventually(scale, abs(determinant) >= 1 - scale / t**2)
        if test is None:
            return None
        claim, cites = is_("weakly ergodic", forgets), _FORGETTING if forgets else _REMEMBERING
        return test.claim, derive(
            claim, test, *self._lemmas, hyps=self._definitions, cites=cites, by=Method.MARKOV_CHAINS
        )
