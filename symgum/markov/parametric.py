"""A small stochastic matrix of formulas. Its behaviour depends on which entries vanish, so each pattern is a case."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import islice

from symgum.algebra.domain import defined
from symgum.algebra.ring import factor
from symgum.algebra.solver import BUDGET
from symgum.algebra.work import Work
from symgum.analysis.entailment import contradictory
from symgum.errors import InputError
from symgum.markov import powers
from symgum.markov.chain import Derived, MarkovChain
from symgum.markov.entries import Entries
from symgum.markov.quotients import Field, Grid, solved
from symgum.markov.tables import Table
from symgum.proof.chain_formulas import Formulas, Pattern
from symgum.proof.elimination import Elimination
from symgum.proof.kernel import Fact
from symgum.regions.shortening import shortest
from symgum.terms import ZERO, Eq, Expr, Formula, Matrix, all_of, conjuncts, free_symbols, rational_value

MOST_CASES = 64
_FOR_TIDINESS = 100_000


@dataclass(frozen=True)
class Settling:
    """A stationary law for each closed class, each state's chance to end in each, and the limit that they give."""

    laws: Matrix
    absorption: Matrix
    limit: Matrix


@dataclass(frozen=True)
class ChainCase:
    """Where `when` holds, the nonzero entries are those of `support`, which has the same classes and index."""

    when: Formula
    support: MarkovChain
    pattern: Pattern
    settling: Derived[Settling]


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
    def cases(self) -> list[ChainCase]:
        found: list[ChainCase] = []
        for signs in self._choices if self.complete else self._choices[:1]:
            when = all_of([self._domain, *signs])
            zeros = {entry for entry, sign in zip(self._varying, signs, strict=True) if sign == Eq(entry, 0)} | {ZERO}
            ones = [[int(self._form[entry] not in zeros) for entry in row] for row in self.matrix.rows]
            uniform = Table([[Fraction(one, sum(row) or 1) for one in row] for row in ones])
            support = MarkovChain(Entries(uniform, {}, stochastic=True).exact(), self.names)
            pattern = Pattern(self.matrix, when, support.structure)
            found.append(ChainCase(when, support, pattern, self._settling(pattern, support, found)))
        return found

    def _settling(self, pattern: Pattern, support: MarkovChain, earlier: list[ChainCase]) -> Derived[Settling]:
        """The formulas of an earlier case, if they still hold, so that the cases can be told as one."""
        for known in dict.fromkeys(case.settling.value for case in earlier):
            if len(known.laws.rows) == len(support.closed_classes):
                fact = pattern.settling(known.laws, known.absorption, known.limit, BUDGET // 50)
                if not fact.holes:
                    return Derived(known, fact)
        own = self._solve(support)
        return Derived(own, pattern.settling(own.laws, own.absorption, own.limit, BUDGET))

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

    @cached_property
    def rules(self) -> Formulas:
        return Formulas(self.matrix, self.admissible)

    @property
    def dobrushin(self) -> Expr:
        return self.rules.coefficient

    def birkhoff(self, case: ChainCase) -> Expr | None:
        """None if a column is zero."""
        return case.pattern.birkhoff[0]

    @cached_property
    def eigenvalues(self) -> list[Expr]:
        """Those that are rational functions of the parameters, with multiplicity; 1 comes first."""
        spectrum = powers.Spectrum(self.matrix)
        return [spectrum.field.term(-f[0]) for f, times in spectrum.factors if len(f) == 2 for _ in range(times)]

    @cached_property
    def closed_form(self) -> Fact | None:
        """A formula for A**t as the `claim` of a fact, which holds `given` that its divisors are not zero."""
        return powers.closed_form(self.matrix)
