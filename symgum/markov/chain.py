"""A matrix of numbers and all that can be asked of it. Each answer is worked out once, when first asked for."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import Any, Generic, TypeVar

from symgum.errors import InputError, LimitError
from symgum.markov import graph, powers, rates, rounded, settling, spectrum
from symgum.markov.entries import read_cell
from symgum.markov.formulas import as_terms
from symgum.markov.graph import StateClass
from symgum.markov.spectrum import Eigenvalue
from symgum.numeric.threads import one_thread
from symgum.proof import chain_rates, chain_structure
from symgum.proof.chain_matrix import Exact
from symgum.proof.chain_structure import Settling, Structure
from symgum.proof.kernel import Fact
from symgum.terms import Expr

T = TypeVar("T")
Number = Fraction | float

CERTIFIED_EIGENVALUES = 50
EXACT_SOLVE = 500
DENSE = 2000
POWERED = 600
_LISTED = 5_000_000
_INDEX_BUDGET = 1_000_000_000


@dataclass(frozen=True)
class Found(Generic[T]):
    """A value with the fact that certifies it; without one it is only numeric."""

    value: T
    fact: Fact | None = None


@dataclass(frozen=True)
class Derived(Found[T]):
    """A value that always has its fact. For a formula, that may have holes."""

    fact: Fact = field()


class NonNegativeMatrix:
    """States are numbered from 0, and `names` are what the input called them.

    What is too large to work out raises `LimitError`. With `certify`, size is no reason to use floats.
    """

    def __init__(
        self,
        exact: Exact,
        names: Sequence[str] | None = None,
        rescaled: Sequence[int] = (),
        notes: Sequence[str] = (),
        certify: bool = False,
    ) -> None:
        self.exact, self.size, self.names, self.notes, self.certify = exact, exact.size, names, notes, certify
        self._rescaled = rescaled

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {self.size} states>"

    @property
    def matrix(self) -> list[list[Fraction]]:
        self._at_most(DENSE, "the matrix is listed")
        rows = enumerate(self.exact.rows)
        return [[Fraction(weight, scale) for weight in self.exact.weights(i)] for i, (_, scale) in rows]

    @property
    def rescaled(self) -> list[int]:
        """The rows that missed 1 only by rounding, and were divided by their sums."""
        return list(self._rescaled) if self.stochastic else []

    @property
    def stochastic(self) -> bool:
        return self.exact.stochastic

    @property
    def allowable(self) -> bool:
        return self.exact.allowable

    @property
    def irreducible(self) -> bool:
        return self.structure.irreducible

    @property
    def primitive(self) -> bool:
        return self.structure.primitive

    @cached_property
    def structure(self) -> Structure:
        return graph.structure_of(self.exact)

    @cached_property
    def classes(self) -> list[StateClass]:
        """On SciPy's word for the commonest large chain. So nothing else is worked out from these."""
        if self.size > DENSE and graph.is_plainly_primitive(self.exact):
            return [StateClass(states := tuple(range(self.size)), True, 1, (states,))]
        return self.certified_classes

    @cached_property
    def certified_classes(self) -> list[StateClass]:
        return graph.classes_of(self.structure)

    @cached_property
    def canonical_order(self) -> list[int]:
        """The permutation that gives the canonical form: primitive blocks, periodic blocks, transient states."""
        return graph.canonical_order(self.structure, self.certified_classes)

    @property
    def canonical_form(self) -> list[list[Fraction]]:
        rows = self.matrix
        return [[rows[i][j] for j in self.canonical_order] for i in self.canonical_order]

    def _at_most(self, states: int, what: str) -> None:
        if self.size > states:
            raise LimitError(f"{what} for up to {states:,} states")

    @cached_property
    @one_thread()
    def found_index(self) -> Found[int | None]:
        if not self.primitive:
            return Found(None, self.structure.fact)
        if (found := chain_structure.primitivity_index(self.structure, _INDEX_BUDGET)) is None:
            raise LimitError("the powers of so large a matrix take too long to become positive")
        return Found(*found)

    @property
    def primitivity_index(self) -> int | None:
        """The least k with A**k > 0."""
        return self.found_index.value

    @cached_property
    def found_birkhoff(self) -> Found[Expr | None]:
        return Found(*chain_rates.birkhoff(self.exact)) if self.exact.column_allowable else Found(None)

    @property
    def birkhoff(self) -> Expr | None:
        """Birkhoff's contraction coefficient; None if a column is zero."""
        return self.found_birkhoff.value

    @cached_property
    @one_thread()
    def found_eigenvalues(self) -> Found[list[Eigenvalue]]:
        if self.size <= CERTIFIED_EIGENVALUES or self.certify:
            self._at_most(DENSE, "eigenvalues are certified")
            return Found(*spectrum.certified_eigenvalues(self.exact))
        if self.stochastic and sum(one.closed for one in self.certified_classes) > 1:  # each has the eigenvalue 1
            return Found([Eigenvalue(1 + 0j)] * 2)
        if (values := spectrum.float_eigenvalues(self.exact)) is None:
            raise LimitError("the second eigenvalue does not settle in floating point", "try --certify")
        return Found(values)

    @property
    def perron_root(self) -> Eigenvalue:
        if self.stochastic:
            return Eigenvalue(1, (Fraction(1), Fraction(1)), Fraction(1))
        return self.found_eigenvalues.value[0]

    @property
    def second_eigenvalue(self) -> Eigenvalue | None:
        """The largest in modulus once the Perron root is counted; None for a single state."""
        return self.found_eigenvalues.value[1] if self.size > 1 else None

    @cached_property
    def closed_form(self) -> Fact | None:
        """A formula for A**t as the `claim` of a fact, where there is a readable one."""
        return powers.closed_form(as_terms(self.matrix)) if self.size <= powers.READABLE_STATES else None


class MarkovChain(NonNegativeMatrix):
    """A stochastic matrix. Probabilities are fractions, or floats where a class is too large to solve exactly."""

    @cached_property
    def closed_classes(self) -> list[StateClass]:
        return [one for one in self.certified_classes if one.closed]

    @property
    def converges(self) -> bool:
        """Whether the powers have a limit. Their averages always do."""
        return all(one.period == 1 for one in self.closed_classes)

    @property
    def forgets(self) -> bool:
        return self.converges and len(self.closed_classes) == 1

    @cached_property
    def settling(self) -> Settling:
        return Settling(self.structure)

    def _exactly(self, unknowns: int) -> bool:
        if self.size * len(self.closed_classes) > _LISTED:
            raise LimitError(f"there are too many closed classes to list {self.size:,} probabilities for each")
        if self.certify and unknowns > DENSE:
            raise LimitError(f"exact solutions are for up to {DENSE:,} states at a time")
        return unknowns <= EXACT_SOLVE or self.certify

    @cached_property
    @one_thread()
    def found_laws(self) -> Found[Sequence[Sequence[Number]]]:
        closed = self.closed_classes
        if self._exactly(max(len(one.states) for one in closed)):
            fact = settling.certify_laws(self.settling)
            return Found(self.settling.laws, fact)
        return Found(rounded.float_laws(self.exact, closed))

    @property
    def stationary_distributions(self) -> Sequence[Sequence[Number]]:
        """One for each closed class. Every stationary law is a mixture of them."""
        return self.found_laws.value

    @cached_property
    @one_thread()
    def found_absorption(self) -> Found[Sequence[Sequence[Number]]]:
        closed = self.closed_classes
        if self._exactly(self.size - sum(len(one.states) for one in closed) if closed[1:] else 0):
            fact = settling.certify_absorption(self.settling)
            return Found(self.settling.chances, fact)
        return Found(rounded.float_absorption(self.structure, closed))

    @property
    def absorption(self) -> Sequence[Sequence[Number]]:
        """For each state, the chance to end in each closed class."""
        return self.found_absorption.value

    @cached_property
    def limit(self) -> list[list[Number]]:
        """The limit of the powers if it `converges`, and of their averages in any case."""
        self._at_most(DENSE, "the limit is listed")
        laws = self.stationary_distributions
        if len(laws) == 1:
            return [list(laws[0]) for _ in range(self.size)]
        owner = {state: c for c, one in enumerate(self.closed_classes) for state in one.states}
        columns = [owner.get(j, 0) for j in range(self.size)]
        return [[row[c] * laws[c][j] for j, c in enumerate(columns)] for row in self.absorption]

    @cached_property
    def found_dobrushin(self) -> Derived[Fraction]:
        if pair := rates.two_disjoint_rows(self.exact):
            return Derived(Fraction(1), chain_rates.disjoint_rows(self.exact, *pair))
        self._at_most(DENSE, "all pairs of rows are compared")
        return Derived(*chain_rates.dobrushin(self.exact))

    @property
    def dobrushin(self) -> Fraction:
        """The largest total variation distance between two rows."""
        return self.found_dobrushin.value

    @one_thread()
    def found_forgetting(self, epsilon: Any) -> Found[int | None]:
        bound = tolerance(epsilon)
        if not self.forgets:
            return Found(None, self.structure.fact)
        self._at_most(POWERED, "the powers are searched")
        if (steps := rates.steps_to_forget(self.exact.floats, bound)) is None:
            raise LimitError("the chain forgets too slowly for floating point to follow")
        for near in (steps, max(steps - 1, 0), steps + 1):  # a tie may have been rounded either way
            if fact := chain_rates.forgets_after(self.exact, near, bound):
                return Found(near, fact)
        return Found(steps)

    def steps_to_forget(self, epsilon: Any = Fraction(1, 100)) -> int | None:
        """The least t at which the laws from any two starts are within `epsilon` in total variation, if any is."""
        return self.found_forgetting(epsilon).value


def tolerance(epsilon: Any) -> Fraction:
    value = read_cell(epsilon)[0]
    if isinstance(value, Expr) or not Fraction(1, 10**12) <= value < 1:
        raise InputError(f"epsilon is {epsilon}", "give a number from 1e-12 up to, but not including, 1")
    return Fraction(value)
