"""Sets of real points given by formulas. Each operation gives a short formula, with the proof that it is right."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from symgum.algebra.decomposition import bounds_in
from symgum.algebra.points import Point
from symgum.algebra.work import OutOfTime, OutOfWork, Work
from symgum.errors import InputError, SymgumError
from symgum.proof.elimination import Elimination, valid
from symgum.proof.kernel import Fact
from symgum.proof.record import Block
from symgum.regions.area import Area, area
from symgum.regions.eliminate import Region, in_time, region, why_open
from symgum.regions.values import number_term
from symgum.terms import (
    ZERO,
    Eq,
    Expr,
    Formula,
    Kind,
    Not,
    Sym,
    all_of,
    exists,
    expr,
    free_symbols,
    fresh,
    implies,
    substitute,
)

T = TypeVar("T")
_SAMPLES = 500


@dataclass(frozen=True)
class Witness:
    """A point, and the `fact` that a formula holds there."""

    point: Mapping[Sym, Expr]
    fact: Fact


@dataclass(frozen=True)
class Inclusion:
    """Either the `fact` that one formula implies the other, or a `witness` of the first without the second."""

    fact: Fact | None
    witness: Witness | None

    def __bool__(self) -> bool:
        return self.fact is not None


@dataclass(frozen=True)
class RealSet:
    """Other free symbols of the formula are parameters. What cannot be decided in `timeout` raises `SymgumError`."""

    variables: Sequence[Sym]
    formula: Formula
    timeout: float | None = field(default=None, compare=False)
    origin: Region | None = field(default=None, compare=False, repr=False)

    @property
    def fact(self) -> Fact | None:
        """For the result of an operation: that its definition is equivalent to its formula."""
        return self.origin.fact if self.origin else None

    @property
    def steps(self) -> tuple[Block, ...]:
        return self.origin.steps if self.origin else ()

    def simplified(self) -> RealSet:
        return self._derived(self.variables, self.formula)

    def image(self, mapping: Mapping[Sym, Any]) -> RealSet:
        """The set of the values that the new variables take, each given as a term in the old ones."""
        terms = [expr(value) for value in mapping.values()]
        taken = {symbol.name for term in (self.formula, *mapping, *terms) for symbol in free_symbols(term)}
        old = {variable: fresh(variable, taken) if variable in mapping else variable for variable in self.variables}
        equations = [Eq(new, substitute(term, old)) for new, term in zip(mapping, terms, strict=True)]
        return self._derived(tuple(mapping), exists(old.values(), all_of([substitute(self.formula, old), *equations])))

    def union(self, other: RealSet) -> RealSet:
        return self._derived(self.variables, self.formula | self._aligned(other))

    def intersection(self, other: RealSet) -> RealSet:
        return self._derived(self.variables, self.formula & self._aligned(other))

    def difference(self, other: RealSet) -> RealSet:
        return self._derived(self.variables, self.formula & Not(self._aligned(other)))

    def complement(self) -> RealSet:
        return self._derived(self.variables, Not(self.formula))

    __or__, __and__, __sub__, __invert__ = union, intersection, difference, complement

    def within(self, other: RealSet) -> Inclusion:
        """Whether this is a subset of the other."""
        theirs = self._aligned(other)

        def search(work: Work) -> Inclusion:
            fact = valid(implies(self.formula, theirs), work)
            return Inclusion(fact, None if fact else _witness(self.variables, self.formula & Not(theirs), work))

        return self._in_time(search)

    def witness(self) -> Witness | None:
        """A point of the set, if it has one: rational, off the boundary and small, where that can be had."""
        return self._in_time(lambda work: _witness(self.variables, self.formula, work))

    def area(self) -> Area:
        if len(self.variables) != 2:
            raise InputError(f"an area needs a set in two variables, and this one has {len(self.variables)}")
        return self._in_time(lambda work: area(self.formula, self.variables[0], self.variables[1], work))

    def _aligned(self, other: RealSet) -> Formula:
        """The other set's formula in our variables: by name if they are the same, and otherwise by position."""
        if len(other.variables) != len(self.variables):
            raise InputError(f"one set has {len(self.variables)} variables and the other has {len(other.variables)}")
        if set(other.variables) == set(self.variables):
            return other.formula
        return substitute(other.formula, dict(zip(other.variables, self.variables, strict=True)))

    def _derived(self, variables: Sequence[Sym], definition: Formula) -> RealSet:
        found = region(definition, self.timeout)
        if found.answer is None:
            raise SymgumError(f"the set is open: {found.reason}")
        return RealSet(variables, found.answer, self.timeout, found)

    def _in_time(self, search: Callable[[Work], T]) -> T:
        try:
            return in_time(lambda: search(Work(self.timeout)), self.timeout)
        except (OutOfWork, OutOfTime) as stop:
            raise SymgumError(f"the question is open: {why_open(stop, self.timeout)}") from None


def _witness(variables: Sequence[Sym], formula: Formula, work: Work) -> Witness | None:
    for symbol in free_symbols(formula):
        if symbol.kind is not Kind.REAL:
            raise InputError(f"{symbol.name} is not a real variable, so a real point is no witness")
    elimination = Elimination(formula, work)
    cells = elimination.cells
    bounds = set(bounds_in(cells.tree))

    def awkwardness(point: Point) -> tuple[int, ...]:
        on = sum(factor.level < point.depth and not point.sign(factor) for factor in bounds)
        size = sum(abs(c) for value in point.values for c in value.key[0])
        return sum(v.degree - 1 for v in point.values), on, size, *(v.high < 0 for v in point.values)

    inside = [point for point in cells.compare(False, _SAMPLES)[1] if cells.holds(point)]
    if not inside:
        return None
    values = zip(cells.placed.order, min(inside, key=awkwardness).values, strict=False)
    found = {elimination.problem.free[n]: number_term(value) for n, value in values}
    point = {symbol: found.get(symbol, ZERO) for symbol in (*variables, *free_symbols(formula))}
    if fact := valid(substitute(formula, point), work):
        return Witness(point, fact)
    raise SymgumError("a point of the set was found, but could not be certified")
