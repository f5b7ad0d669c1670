"""A small stochastic matrix of formulas. Its behaviour depends on which entries vanish, so each pattern is a case."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import combinations, islice

from symgum.algebra.domain import defined
from symgum.algebra.quotients import Field, Grid
from symgum.algebra.ring import constant_value, factor
from symgum.algebra.solver import BUDGET
from symgum.algebra.work import Work
from symgum.analysis.entailment import contradictory
from symgum.errors import InputError
from symgum.markov import formulas, powers
from symgum.markov.chain import Found, MarkovChain
from symgum.markov.entries import Entries
from symgum.markov.solving import solved
from symgum.markov.tables import Table
from symgum.proof.elimination import Elimination
from symgum.proof.kernel import Fact, decide
from symgum.regions.shortening import shortest
from symgum.terms import (
    ONE,
    ZERO,
    Eq,
    Expr,
    Formula,
    Matrix,
    all_of,
    conjuncts,
    expr,
    free_symbols,
    implies,
    rational_value,
    sum_of,
)

MOST_CASES = 64
_FOR_TIDINESS = 100_000


@dataclass(frozen=True)
class Settling:
    """A stationary law for each closed class, each state's chance to end in each, and the limit that they give."""

    laws: Matrix
    absorption: Matrix
    limit: Matrix


@dataclass(frozen=True)
class Pattern:
    """Where `when` holds, the nonzero entries are those of `support`, which has the same classes and index."""

    when: Formula
    support: MarkovChain
    settling: Found[Settling]


@lru_cache(maxsize=1024)
def tidy(condition: Formula) -> Formula:
    """A proved equivalent in fewer comparisons, if one comes cheaply."""
    work = Work()
    with suppress(InputError), work.attempt(_FOR_TIDINESS):  # not every condition is algebraic
        return shortest(Elimination(condition, work), work)[0]
    return condition


class ParametricChain:
    """Results hold where `admissible` does: the matrix is stochastic there, and the assumptions hold."""

    def __init__(
        self, matrix: Matrix, assumed: Formula, names: Sequence[str] | None = None, rescaled: Sequence[int] = ()
    ) -> None:
        self.rescaled = rescaled
        self.matrix, self.assumed, self.names, self.size = matrix, assumed, names, len(matrix.rows)
        entries = [entry for row in matrix.rows for entry in row]
        self.parameters = free_symbols(matrix)
        self._field = Field(entries)
        self._form = {entry: factor(entry) for entry in entries}
        self._varying = list(dict.fromkeys(f for f in self._form.values() if rational_value(f) is None))
        self._domain = all_of([assumed, *(c for entry in entries for c in conjuncts(defined(entry)))])
        self.conditions = all_of([self._domain, *(entry >= 0 for entry in self._varying)])

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {self.size} states>"

    @cached_property
    def admissible(self) -> Formula:
        return tidy(self.conditions)

    def shown(self, claim: Formula, when: Formula | None = None, budget: int = BUDGET) -> Fact | None:
        return decide(implies(self.conditions if when is None else when, claim), budget=budget)

    def _signs(self, signs: list[Formula]) -> Iterator[list[Formula]]:
        """Each possible choice of zeros, with the fewest first."""
        if contradictory([self.conditions, *signs]):
            return
        if len(signs) == len(self._varying):
            yield signs
            return
        for sign in (self._varying[len(signs)] > 0, Eq(self._varying[len(signs)], 0)):
            yield from self._signs([*signs, sign])

    @cached_property
    def _choices(self) -> list[list[Formula]]:
        return list(islice(self._signs([]), MOST_CASES + 1))

    @property
    def complete(self) -> bool:
        """Whether `cases` cover all that is admissible. With too many patterns, only the first is a case."""
        return len(self._choices) <= MOST_CASES

    @cached_property
    def cases(self) -> list[Pattern]:
        found: list[Pattern] = []
        for signs in self._choices if self.complete else self._choices[:1]:
            when = all_of([self._domain, *signs])
            zeros = {entry for entry, sign in zip(self._varying, signs, strict=True) if sign == Eq(entry, 0)} | {ZERO}
            ones = [[int(self._form[entry] not in zeros) for entry in row] for row in self.matrix.rows]
            uniform = Table([[Fraction(one, sum(row) or 1) for one in row] for row in ones])
            support = MarkovChain(Entries(uniform, {}, stochastic=True).exact(), self.names)
            found.append(Pattern(when, support, self._settling(when, support, found)))
        return found

    def _settling(self, when: Formula, support: MarkovChain, earlier: list[Pattern]) -> Found[Settling]:
        """The formulas of an earlier case, if they still hold, so that the cases can be told as one."""
        for settling in dict.fromkeys(case.settling.value for case in earlier):
            fits = len(settling.laws.rows) == len(support.closed_classes)
            if fits and (fact := self._settles(settling, when, support, BUDGET // 50)):
                return Found(settling, fact)
        settling = self._solve(support)
        return Found(settling, self._settles(settling, when, support, BUDGET))

    def _solve(self, support: MarkovChain) -> Settling:
        field, states, closed = self._field, range(self.size), support.closed_classes
        moves: Grid = []  # A - I, without the entries that vanish in this case
        for i, row in enumerate(field.grid(self.matrix.rows)):
            moves.append([row[j] if j != i and j in support.exact.columns[i] else field.zero for j in states])
            moves[i][i] = -field.total(moves[i])
        laws: Grid = []
        for one in closed:
            balance = [[moves[i][j] for i in one.states] for j in one.states[1:]]
            law = solved([[field.one] * len(one.states), *balance], [[field.one], *[[field.zero]] * len(balance)])
            laws.append([law[one.states.index(j)][0] if j in one.states else field.zero for j in states])
        ends = [[field.number(i in one.states) for one in closed] for i in states]
        absorption = solved([field.identity(self.size)[i] if any(ends[i]) else moves[i] for i in states], ends)
        return Settling(*map(field.matrix, (laws, absorption, field.product(absorption, laws))))

    def _settles(self, settling: Settling, when: Formula, support: MarkovChain, budget: int) -> Fact | None:
        """The equations whose one solution these are, by the classes of the case."""
        rows, states, closed = self.matrix.rows, range(self.size), support.closed_classes
        claims: list[Formula] = []
        for c, (one, law) in enumerate(zip(closed, settling.laws.rows, strict=True)):
            chance = [row[c] for row in settling.absorption.rows]
            claims += [Eq(sum_of(law), 1), *(Eq(law[j], 0) for j in states if j not in one.states)]
            claims += [Eq(sum_of(law[i] * rows[i][j] for i in states), law[j]) for j in states]
            claims += [Eq(chance[i], int(other is one)) for other in closed for i in other.states]
            claims += [Eq(sum_of(rows[i][j] * chance[j] for j in states), chance[i]) for i in states]
        return self.shown(all_of(claims), when, budget)

    def _absolute(self, value: Expr) -> Expr:
        if (number := constant_value(value)) is not None:
            return expr(abs(number))
        for signed in (factor(value), factor(-value)):
            if self.shown(signed >= 0, budget=BUDGET // 50):
                return signed
        quotient = self._field(value)
        lowest = quotient.top.coeffs()[-1]
        return abs(factor(value if lowest > 0 else -value))

    def _extreme(self, name: str, terms: Sequence[Expr], empty: Expr, when: Formula | None = None) -> Expr:
        """Without the terms that another always beats."""
        kept = list(dict.fromkeys(terms))
        for term in list(kept) if len(kept) <= 12 else ():
            beaten = (other >= term if name == "max" else other <= term for other in kept if other != term)
            if any(self.shown(claim, when, BUDGET // 200) for claim in beaten):
                kept.remove(term)
        return formulas.extreme(name, kept, empty)

    @cached_property
    def found_dobrushin(self) -> Found[Expr]:
        distances, facts = [], []
        for pair in combinations(self.matrix.rows, 2):
            distances.append(factor(sum_of(self._absolute(x - y) for x, y in zip(*pair, strict=True)) / 2))
            facts.append(self.shown(Eq(formulas.dobrushin(Matrix(pair)), distances[-1])))
        value = self._extreme("max", distances, ZERO)
        fact = self.shown(Eq(formulas.extreme("max", distances, ZERO), value))
        return Found(value, fact if all(facts) else None)

    @property
    def dobrushin(self) -> Expr:
        return self.found_dobrushin.value

    def birkhoff(self, case: Pattern) -> Expr | None:
        """None if a column is zero."""
        if not case.support.exact.positive:
            return case.support.birkhoff
        return self._birkhoff_if_positive

    @cached_property
    def _birkhoff_if_positive(self) -> Expr:
        ratios = [factor(ratio) for ratio in formulas.cross_ratios(self.matrix)]
        return formulas.contraction(self._extreme("min", ratios, ONE, self.cases[0].when))

    @cached_property
    def eigenvalues(self) -> list[Expr]:
        """Those that are rational functions of the parameters, with multiplicity; 1 comes first."""
        spectrum = powers.Spectrum(self.matrix)
        return [spectrum.field.term(-f[0]) for f, times in spectrum.factors if len(f) == 2 for _ in range(times)]

    @cached_property
    def closed_form(self) -> Fact | None:
        """A formula for A**t as the `claim` of a fact, which holds `given` that its divisors are not zero."""
        return powers.closed_form(self.matrix)
