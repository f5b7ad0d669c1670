"""Rules for a small stochastic matrix of formulas. A premise that the checker does not show is left as a hole."""

from collections.abc import Sequence
from functools import cached_property
from itertools import combinations

from symgum.algebra.ring import Ring, constant_value, factor
from symgum.algebra.solver import BUDGET
from symgum.proof import chain_terms as words
from symgum.proof.chain_structure import Structure, primitivity_index
from symgum.proof.chain_terms import ABSORBED, BIRKHOFF, DOBRUSHIN, INDEX, LAW, LIMIT, A, is_, is_stochastic
from symgum.proof.kernel import Fact, decide, derive, hole, require
from symgum.proof.steps import Method
from symgum.terms import (
    ONE,
    TRUE,
    ZERO,
    And,
    Eq,
    Expr,
    Formula,
    Iff,
    Implies,
    Matrix,
    all_of,
    any_of,
    expr,
    implies,
    product_of,
    rational_value,
    sum_of,
)

_MOST_COMPARED = 12


def _shown(claim: Formula, lemmas: Sequence[Fact] = (), budget: int = BUDGET) -> Fact:
    return decide(claim, lemmas, budget) or hole(claim, "it was not certified")


def admissible(matrix: Matrix, assumed: Formula, condition: Formula) -> Fact:
    same = _shown(Iff(all_of([assumed, is_stochastic(matrix)]), condition))
    return derive(
        Iff(all_of([is_("stochastic"), assumed]), condition), same, hyps=[Eq(A, matrix)], by=Method.MARKOV_CHAINS
    )


class Formulas:
    """A square matrix, called `name`, that is stochastic wherever `when` holds."""

    def __init__(self, matrix: Matrix, when: Formula, lemmas: Sequence[Fact] = ()) -> None:
        require(all(len(row) == len(matrix.rows) for row in matrix.rows), "the matrix is not square")
        self.matrix, self.when, self._lemmas = matrix, when, lemmas
        self.name: Expr = A
        self._definitions: list[Formula] = [Eq(A, matrix)]

    @cached_property
    def stochastic(self) -> Fact:
        return self._shown(is_stochastic(self.matrix))

    def _shown(self, claim: Formula, budget: int = BUDGET) -> Fact:
        return _shown(implies(self.when, claim), self._lemmas, budget)

    def _fact(self, claim: Formula, *premises: Fact, cites: Sequence[str] = ()) -> Fact:
        basis = (self.stochastic, *self._lemmas, *premises)
        return derive(implies(self.when, claim), *basis, hyps=self._definitions, cites=cites, by=Method.MARKOV_CHAINS)

    def _absolute(self, value: Expr) -> Expr:
        if (number := constant_value(value)) is not None:
            return expr(abs(number))
        for signed in (factor(value), factor(-value)):
            if not self._shown(signed >= 0, BUDGET // 50).holes:
                return signed
        return abs(value if Ring.ordered(value).ratio(value)[0].coeffs()[-1] > 0 else -value)

    def _extreme(self, name: str, terms: Sequence[Expr], empty: Expr) -> Expr:
        """Without the terms that another always beats."""
        numbers = [value for value in map(rational_value, terms) if value is not None]
        best = (max if name == "max" else min)(numbers, default=None)
        kept = [term for term in dict.fromkeys(terms) if rational_value(term) in (None, best)]
        for term in list(kept) if len(kept) <= _MOST_COMPARED else ():
            beaten = (other >= term if name == "max" else other <= term for other in kept if other != term)
            if any(not self._shown(claim, BUDGET // 200).holes for claim in beaten):
                kept.remove(term)
        return words.extreme(name, kept, empty)

    @cached_property
    def coefficient(self) -> Expr:
        """Dobrushin's: half the largest distance between two rows."""
        gaps = (zip(*pair, strict=True) for pair in combinations(self.matrix.rows, 2))
        return self._extreme("max", [factor(sum_of(self._absolute(x - y) for x, y in gap) / 2) for gap in gaps], ZERO)

    def dobrushin(self) -> Fact:
        return self._fact(Eq(DOBRUSHIN(self.name), self.coefficient))


def product_bound(factors: Sequence[Formulas], when: Formula) -> tuple[Expr, Fact]:
    """For A, the product of the factors."""
    bound, product = factor(product_of(one.coefficient for one in factors)), product_of(one.matrix for one in factors)
    basis = [_shown(implies(when, all_of(one.when for one in factors)))]
    basis += [fact for one in factors for fact in (one.stochastic, *one._lemmas)]
    claim = implies(when, DOBRUSHIN(A) <= bound)
    return bound, derive(claim, *basis, hyps=[Eq(A, product)], cites=[words.SUBMULTIPLICATIVE], by=Method.MARKOV_CHAINS)


class Pattern(Formulas):
    """Where `when` holds, the matrix has the zeros of the structure's, and so its classes and its index."""

    def __init__(self, matrix: Matrix, when: Formula, structure: Structure) -> None:
        super().__init__(matrix, when)
        self.structure, self.support = structure, tuple(map(tuple, structure.matrix.columns))
        rows = zip(matrix.rows, self.support, strict=True)
        signs = [entry > 0 if j in nonzero else Eq(entry, 0) for row, nonzero in rows for j, entry in enumerate(row)]
        self.stochastic = self._shown(all_of([*signs, *(Eq(sum_of(row), 1) for row in matrix.rows)]))

    def classes(self) -> Fact:
        if self.structure.primitive and (found := primitivity_index(self.structure, 0)):
            return self._fact(is_("primitive") & Eq(INDEX(A), found[0]))
        return self._fact(is_("irreducible", self.structure.irreducible))

    def settling(self, laws: Matrix, chances: Matrix, limit: Matrix, budget: int) -> Fact:
        """A law for each closed class, each state's chance to end in each, and the limit: by their equations."""
        rows, states, closed = self.matrix.rows, range(len(self.support)), self.structure.closed_classes
        sizes = [(len(one.rows), *{len(row) for row in one.rows}) for one in (laws, chances, limit)]
        n, m = len(states), len(closed)
        require(sizes == [(m, n), (n, m), (n, n)], "there is one law for each closed class")
        claims: list[Formula] = []
        for one, law, chance in zip(closed, laws.rows, zip(*chances.rows, strict=True), strict=True):
            claims += [Eq(sum_of(law), 1), *(Eq(law[j], 0) for j in states if j not in one)]
            claims += [Eq(sum_of(law[i] * rows[i][j] for i in states), law[j]) for j in states]
            claims += [Eq(chance[i], int(other is one)) for other in closed for i in other]
            claims += [Eq(sum_of(rows[i][j] * chance[j] for j in states), chance[i]) for i in states]
        for row, ends in zip(limit.rows, chances.rows, strict=True):
            claims += [Eq(row[j], sum_of(ends[c] * laws.rows[c][j] for c in range(m))) for j in states]
        claim = And((any_of(Eq(LAW, Matrix((law,))) for law in laws.rows), Eq(ABSORBED, chances), Eq(LIMIT, limit)))
        cites = [words.PERRON_FROBENIUS, words.ERGODIC_THEOREM]
        return self._fact(claim, self._shown(all_of(claims), budget), cites=cites)

    @cached_property
    def birkhoff(self) -> tuple[Expr | None, Fact]:
        """It says nothing where a column is zero."""
        support, cites = self.structure.matrix, [words.BIRKHOFF_FORMULA]
        if not support.column_allowable:
            return None, self._fact(TRUE, cites=cites)
        ratios = map(factor, words.cross_ratios(self.matrix)) if support.positive else None
        value = ONE if ratios is None else words.contraction(self._extreme("min", list(ratios), ONE))
        return value, self._fact(Eq(BIRKHOFF(A), value), cites=cites)


def by_cases(covered: Formula, groups: Sequence[tuple[Formula, Sequence[tuple[Pattern, Fact]]]]) -> Fact:
    """That `covered` holds exactly in some disjoint cases, each with the conclusion that all its patterns share."""
    patterns = [pattern for _, group in groups for pattern, _ in group]
    require(len({p.matrix for p in patterns}) == 1, "the patterns are not of one matrix")
    require(len({p.support for p in patterns}) == len(patterns), "the cases overlap")
    basis, cases = [_shown(Iff(covered, any_of(when for when, _ in groups)))], []
    for when, group in groups:
        said = conclusion(group[0][1])
        require(all(fact.claim == implies(p.when, said) for p, fact in group), "the conclusions differ")
        basis += [_shown(implies(when, any_of(p.when for p, _ in group))), *(fact for _, fact in group)]
        cases.append(all_of([when, said]))
    return derive(Iff(covered, any_of(cases)), *basis, *(p.stochastic for p in patterns), by=Method.MARKOV_CHAINS)


def conclusion(fact: Fact) -> Formula:
    return fact.claim.conclusion if isinstance(fact.claim, Implies) else fact.claim
