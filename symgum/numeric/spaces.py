"""Three ways to give sequences and random variables their values, and moments their meaning."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

import numpy as np

from symgum.numeric.balls import CLEAR, EPSILON, TIE, Array, Ball, choose, rounded, stack
from symgum.numeric.covariances import filled
from symgum.numeric.explicit import sequence_value, uniform
from symgum.numeric.laws import Rule
from symgum.numeric.outcome import Unsupported
from symgum.terms import Add, Bind, Cov, Div, E, Expr, Index, Kind, Mul, Neg, Num, Pow, Sym, is_random

if TYPE_CHECKING:
    from symgum.numeric.scope import Scope

STANDARD_ERRORS = 5
_LATEST_TIME = 128
_FREE_NOISES, _OUTCOMES = 3, 4
_SECOND_MOMENTS_ONLY = "only first and second moments follow from the draws and covariances"


class BeyondHorizon(Exception):
    def __init__(self, time: int) -> None:
        self.time = time


def shape_parameters(variable: Sym) -> tuple[Sym, Sym]:
    """The location and scale of a free random variable: unknowns by which to meet assumptions on its moments."""
    return Sym(f"#location {variable.name}"), Sym(f"#scale {variable.name}")


def share(variable: Sym, other: Sym) -> Sym:
    """How much of `other` is in `variable`."""
    return Sym(f"#share {variable.name} {other.name}")


class Space(ABC):
    """The members of every sequence at the points of `scope`, worked out when first needed."""

    outcomes: int
    concrete = True  # whether an outcome is a value that the variables can take
    noisy = False

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self._members: dict[tuple[Sym, int], Ball] = {}
        self._pending: set[tuple[Sym, int]] = set()

    @abstractmethod
    def moment(self, name: str, args: Sequence[Expr], scope: Scope) -> Ball: ...

    def noise(self, rule: Rule, time: int, variance: Ball) -> Ball:
        raise Unsupported(f"{rule.sequence.name} is drawn from a model that is not assumed")

    def extend(self, time: int) -> None:
        self._members.clear()

    def _unruled(self, sequence: Sym, indices: Sequence[Array], scope: Scope) -> Ball:
        """A member that no law defines."""
        if sequence.kind is not Kind.RANDOM:
            return sequence_value(sequence, scope.values, *indices)
        return sequence_value(sequence, scope.values, self._free_outcomes(), *indices)

    def _free_outcomes(self) -> Array:
        return np.arange(self.outcomes)[:, None]

    def free_variable(self, variable: Sym, scope: Scope) -> Ball:
        location, scale = shape_parameters(variable)
        value = self._unruled(variable, (), scope)
        return scope.values[location] + scope.values[scale] * value if location in scope.values else value

    def _mean(self, value: Ball, scope: Scope) -> Ball:
        return value.each(lambda part: part.mean(axis=0))

    def member(self, sequence: Sym, indices: Sequence[Array], scope: Scope) -> Ball:
        value = self._as_drawn(sequence, indices, scope)
        for rule in self.scope.laws.means:
            if rule.sequence == sequence and rule.time and len(indices) == 1:
                here = self.scope.bind({}, np.arange(self.scope.size)[scope.origin])
                mean = here.value_with(rule.mean, {rule.time: rounded(indices[0])})
                value = value - self._mean(value.spread((self.outcomes, scope.size)), scope) + mean
        return value

    def _as_drawn(self, sequence: Sym, indices: Sequence[Array], scope: Scope) -> Ball:
        if len(indices) > 1 or sequence not in self.scope.laws.sequences:
            return self._unruled(sequence, indices, scope)
        (index,) = indices
        valid = (index >= 0) & (abs(index - np.rint(index)) < 1e-9)
        times = np.where(valid, np.rint(index), 0).astype(int)
        scope.give_up(~valid)  # the laws say nothing of such a member
        if not times.ndim and (sequence, int(times)) in self._members:
            return self._members[sequence, int(times)].take(scope.origin)
        if (latest := int(times.max(initial=0))) > _LATEST_TIME:
            raise Unsupported(f"{sequence.name} is needed after time {_LATEST_TIME}")
        if sequence.kind is Kind.RANDOM:
            self._reach(latest)
        members = [self.at(sequence, time) for time in range(latest + 1)]
        if not times.ndim:
            return members[-1].take(scope.origin)
        points = np.arange(self.scope.size)[scope.origin]
        shape = (self.outcomes, self.scope.size) if sequence.kind is Kind.RANDOM else (self.scope.size,)
        return stack([member.spread(shape) for member in members]).each(lambda part: part[times, ..., points].T)

    def _reach(self, time: int) -> None:  # noqa: B027
        """Raises BeyondHorizon if the outcomes do not cover this time."""

    def at(self, sequence: Sym, time: int) -> Ball:
        key = sequence, time
        if key not in self._members:
            if key in self._pending:
                raise Unsupported(f"{sequence.name} is defined in a circle")
            self._pending.add(key)
            try:
                self._members[key] = self._defined(sequence, time)
            finally:
                self._pending.remove(key)
        return self._members[key]

    def _defined(self, sequence: Sym, time: int) -> Ball:
        for rule in self.scope.laws.rules:
            if rule.sequence == sequence and (time >= rule.offset if rule.time else time == rule.offset):
                step = self.scope.bind({rule.time: rounded(time - rule.offset)} if rule.time else {})
                value = step.value(rule.mean)
                if rule.variance is not None:
                    value = value + self.noise(rule, time, step.value(rule.variance))
                return choose(step.doubt, Ball(value.mid, np.inf), value) if step.doubt.any() else value
        return self._unruled(sequence, [time], self.scope)


class Finite(Space):
    """A few outcomes with random probabilities."""

    def __init__(self, scope: Scope) -> None:
        super().__init__(scope)
        # To be uncorrelated, n variables need n + 1 outcomes. All but the first have shares.
        sharing = {symbol.name.split()[1] for symbol in scope.values if symbol.name.startswith("#share ")}
        self.outcomes = max(_OUTCOMES, len(sharing) + 2)

    def _mean(self, value: Ball, scope: Scope) -> Ball:
        return (value * self._chances.take(scope.origin)).each(lambda part: part.sum(axis=0))

    @cached_property
    def _chances(self) -> Ball:
        weights = uniform("#probability", self.scope.values, self._free_outcomes()) + 0.05
        return rounded(weights / weights.sum(axis=0)).spread((self.outcomes, self.scope.size))

    def moment(self, name: str, args: Sequence[Expr], scope: Scope) -> Ball:
        values = scope.random_values(*args)
        if name == "E":
            return self._mean(values[0], scope)
        left, right = (value - self._mean(value, scope) for value in (values[0], values[-1]))
        return self._mean(left * right, scope)


class Loadings(Space):
    """Outcome 0 has no noise, and each other one a unit of one noise. That fixes the moments of linear terms.

    The noises are those of the draws, and the members of the sequences that only have covariances.
    """

    concrete = False

    def __init__(self, scope: Scope) -> None:
        super().__init__(scope)
        self._stated = tuple(dict.fromkeys(entry.sequence for entry in scope.laws.entries))
        self._sources = (*scope.laws.drawn, *self._stated)
        self.extend(2)

    def extend(self, time: int) -> None:
        super().extend(time)
        self._horizon = time + 1 if time < 3 else time + 4
        self.outcomes = 1 + _FREE_NOISES + len(self._sources) * self._horizon
        self._variances = np.zeros((2, self.outcomes, self.scope.size))  # with their errors
        self._variances[0, 1 : 1 + _FREE_NOISES] = 1
        self._matrices: dict[Sym, Array] = {}

    def _reach(self, time: int) -> None:
        if time >= self._horizon:
            raise BeyondHorizon(time)

    def _slot(self, source: Sym, time: int) -> int:
        return 1 + _FREE_NOISES + self._sources.index(source) * self._horizon + time

    def _unit(self, slot: int) -> Ball:
        return rounded(np.arange(self.outcomes)[:, None] == slot).spread((self.outcomes, self.scope.size))

    def _free_outcomes(self) -> Array:
        outcomes = super()._free_outcomes()
        return np.where(outcomes <= _FREE_NOISES, outcomes, 0)

    def noise(self, rule: Rule, time: int, variance: Ball) -> Ball:
        slot = self._slot(rule.sequence, time)
        self._variances[0, slot], self._variances[1, slot] = variance.mid, variance.error
        return self._unit(slot)

    def _defined(self, sequence: Sym, time: int) -> Ball:
        return self._unit(self._slot(sequence, time)) if sequence in self._stated else super()._defined(sequence, time)

    def _mean(self, value: Ball, scope: Scope) -> Ball:
        return value.each(lambda part: part[0])

    def moment(self, name: str, args: Sequence[Expr], scope: Scope) -> Ball:
        if not all(map(_is_linear, args)):
            if name != "E":
                raise Unsupported(_SECOND_MOMENTS_ONLY)
            return scope.value(_quadratic_mean(args[0]))
        values = scope.random_values(*args)
        means = [self._mean(value, scope) for value in values]
        if name == "E":
            return means[0]
        loadings = [value - mean for value, mean in zip(values, means, strict=True)]
        left, right = loadings[0], loadings[-1]
        total = (left * right * Ball(*self._variances[:, :, scope.origin])).each(lambda part: part.sum(axis=0))
        for sequence in self._stated:
            total = total + self._quadratic_form(sequence, left, right, scope)
        return total

    def _quadratic_form(self, sequence: Sym, left: Ball, right: Ball, scope: Scope) -> Ball:
        if sequence not in self._matrices:
            entries = [entry for entry in self.scope.laws.entries if entry.sequence == sequence]
            self._matrices[sequence] = filled(entries, self.scope, self._horizon)[0]
        matrix, start = self._matrices[sequence][scope.origin], self._slot(sequence, 0)
        u, v = (side.each(lambda part: part[start : start + self._horizon]) for side in (left, right))
        error = np.einsum("pij,jp->ip", abs(matrix), v.error + 4 * EPSILON * abs(v.mid))
        return (u * Ball(np.einsum("pij,jp->ip", matrix, v.mid), error)).each(lambda part: part.sum(axis=0))


class Trajectories(Space):
    """Simulated runs of the draws. A moment is an estimate, and its tolerance is so many standard errors."""

    noisy = True

    def __init__(self, scope: Scope, runs: int, seed: int = 0) -> None:
        super().__init__(scope)
        self.outcomes, self._seed = runs, seed

    def _free_outcomes(self) -> Array:
        return super()._free_outcomes() % _OUTCOMES

    def noise(self, rule: Rule, time: int, variance: Ball) -> Ball:
        source = self.scope.laws.drawn.index(rule.sequence)
        deviation = np.sqrt(np.where(variance.is_zero(), 0.0, variance.mid))
        return Ball(_normals(self._seed, source, time, self.outcomes) * deviation * np.ones(self.scope.size))

    def moment(self, name: str, args: Sequence[Expr], scope: Scope) -> Ball:
        values = [np.ascontiguousarray(value.mid.T) for value in scope.random_values(*args)]
        centred = [value - value.mean(axis=1, keepdims=True) for value in values]
        terms = values[0] if name == "E" else centred[0] * centred[-1]
        mean = terms.mean(axis=1)
        tolerance = STANDARD_ERRORS * terms.std(axis=1) / np.sqrt(self.outcomes) + CLEAR * EPSILON * (1 + abs(mean))
        return Ball(mean, tolerance / TIE)


@lru_cache(maxsize=64)
def _normals(seed: int, source: int, time: int, runs: int) -> Array:
    return np.random.default_rng([seed, source, time]).standard_normal((runs, 1))


@lru_cache(maxsize=4096)
def _is_linear(term: Expr) -> bool:
    match term:
        case Add(parts):
            return all(map(_is_linear, parts))
        case Mul(parts):
            return all(map(_is_linear, parts)) and sum(map(is_random, parts)) <= 1
        case Neg(part) | Bind("sum", _, part):
            return _is_linear(part)
        case Div(top, bottom):
            return _is_linear(top) and not is_random(bottom)
    return isinstance(term, Sym | Index) or not is_random(term)


def _quadratic_mean(term: Expr) -> Expr:
    """The mean of a term of degree two, from moments of linear terms."""
    match term:
        case Add() | Neg():
            return term.map(E)
        case Div(top, bottom) if not is_random(bottom):
            return E(top) / bottom
        case Bind("sum", _, body):
            return replace(term, body=E(body))
        case Pow(base, Num(value)) if value == 2:
            return _quadratic_mean(Mul((base, base)))
        case Mul(factors) if len(random := list(filter(is_random, factors))) <= 2:
            first, last = random[0], random[-1]
            mean = E(first) if len(random) == 1 else Cov(first, last) + E(first) * E(last)
            return Mul((*(factor for factor in factors if not is_random(factor)), mean))
    raise Unsupported(_SECOND_MOMENTS_ONLY)


def space_for(scope: Scope) -> Space:
    return Loadings(scope) if scope.laws.drawn or scope.laws.entries else Finite(scope)
