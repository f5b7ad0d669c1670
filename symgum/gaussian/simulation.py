"""Runs a model's equations in NumPy. It shares no algebra with the derivation, whose results it checks."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import cached_property, reduce
from math import gcd
from random import Random

import numpy as np

from symgum.errors import InputError
from symgum.numeric.balls import Array
from symgum.numeric.evaluate import evaluate
from symgum.numeric.outcome import Unsupported
from symgum.proof.linear.systems import Equations
from symgum.proof.linear.transient import first_time, is_zero_at
from symgum.syntax.plain_printer import plain
from symgum.terms import (
    ZERO,
    Add,
    Bind,
    Call,
    Div,
    Expr,
    Formula,
    Matrix,
    Mul,
    Pow,
    Sym,
    expr,
    rational_value,
    substitute,
    walk,
)

Point = Mapping[Sym, Expr]
_LONGEST_RESPONSE, _SAMPLES, _TRIES = 20_000, 400_000, 300
_EIGENVALUE_WORK = 400_000_000  # the cube of the state, summed over the points that are tried
_BITS_IN_A_FLOAT, _SLOW_POINTS = 53, 12


def number(term: Expr | Formula, values: Mapping[Sym, Array]) -> Array:
    """The term in floating point, with quotients of huge whole numbers divided first."""
    if isinstance(term, Expr) and (exact := rational_value(term)) is not None:
        return float(exact)
    values, names = dict(values), {}
    for node in walk(term):
        if (
            isinstance(node, Div)
            and (exact := rational_value(node))
            and (abs(exact.numerator) | exact.denominator) >> _BITS_IN_A_FLOAT
        ):
            names[node] = Sym(f"#{len(values)}")
            values[names[node]] = float(exact)
    return evaluate(substitute(term, names), values)


def traced(term: Expr, values: Mapping[Sym, Array]) -> Array:
    """Like `number`, with traces of matrix powers multiplied out as arrays: a state may have hundreds of entries."""
    if isinstance(term, Sym):
        return values[term]
    if not any(isinstance(node, Matrix) for node in walk(term)):
        return number(term, values)
    match term:
        case Matrix(rows):
            return np.array([[0 if entry == ZERO else number(entry, values) for entry in row] for row in rows], float)
        case Add(terms):
            return sum(traced(part, values) for part in terms)
        case Mul(factors):
            return reduce(np.matmul, (traced(factor, values) for factor in factors))
        case Pow(base, exponent):
            return np.linalg.matrix_power(traced(base, values), int(number(exponent, values)))
        case Call("trace" | "transpose" as name, (argument,)):
            return getattr(np, name)(traced(argument, values))
        case Bind("sum", variable, body, (low, high)):
            indices = range(int(number(low, values)), int(number(high, values)) + 1)
            return sum(traced(body, {**values, variable: index}) for index in indices)
    raise Unsupported(plain(term))


class Simulation:
    """The model at one point. Series come first among the variables, and then noises."""

    def __init__(self, equations: Equations, point: Point) -> None:
        self.equations, self.point = equations, point
        self.values = {symbol: float(number(value, {})) for symbol, value in point.items()}
        self.places = {v: n for n, v in enumerate((*equations.sides, *equations.sources))}
        self.size, self.depth = len(equations.sides), max(equations.depths.values(), default=0)
        self.weights: dict[int, Array] = {0: np.zeros((self.size, len(self.places)))}
        for row, side in enumerate(equations.sides.values()):
            for (source, lag), scale in side.items():
                weights: Array = self.weights.setdefault(lag, self.weights[0] * 0)
                weights[row, self.places[source]] = self.of(scale)
        self.constants = np.array([self.of(equations.constants.get(x, expr(0))) for x in equations.sides])
        noises = equations.sources
        self.noise = np.array([self.of(equations.covariance(u, v)) for u in noises for v in noises]).reshape(
            2 * [len(noises)]
        )

    def of(self, term: Expr) -> float:
        return self.values[term] if isinstance(term, Sym) else float(number(term, self.values))

    @property
    def is_defined(self) -> bool:
        return all(np.isfinite(array).all() for array in (*self.weights.values(), self.constants, self.noise))

    @cached_property
    def is_possible(self) -> bool:
        starts = [self.of(variance) for _, variance in self.equations.start.values()]
        return self.is_defined and min([*np.linalg.eigvalsh(self.noise), *starts, 0]) >= -1e-12

    @cached_property
    def _simultaneous(self) -> Array:
        return np.linalg.inv(np.eye(self.size) - self.weights[0][:, : self.size])

    @cached_property
    def radius(self) -> float:
        """The largest modulus of an eigenvalue of the companion matrix, which steps a whole season if it can."""
        sides, depths = self.equations.sides, self.equations.depths
        step = gcd(*(lag for side in sides.values() for source, lag in side if source in sides)) or 1
        state = [(n, lag) for n, x in enumerate(sides) for lag in range(step, depths.get(x, 0) + 1, step)]
        absent = np.zeros(self.size)
        inputs = [self._simultaneous @ (self.weights[lag][:, n] if lag in self.weights else absent) for n, lag in state]
        rows = [[c[n] for c in inputs] if k == step else [m == (n, k - step) for m in state] for n, k in state]
        return float(np.abs(np.linalg.eigvals(np.array(rows, dtype=float))).max() ** (1 / step)) if state else 0.0

    @cached_property
    def memory(self) -> int | None:
        """After so many steps a disturbance is below rounding. None if that is too many."""
        if self.radius >= 1:
            return None
        steps = int(-45 / np.log(max(self.radius, 0.3))) + 2 * sum(self.equations.depths.values())
        return steps if steps <= _LONGEST_RESPONSE else None

    @cached_property
    def _mixing(self) -> Array:
        scales, axes = np.linalg.eigh(self.noise)
        return axes * np.sqrt(np.maximum(scales, 0))

    def run(self, shocks: Array, constant: float = 1) -> Array:
        """Every variable, by time, variable and run, from rest. `shocks` are uncorrelated, with variance 1."""
        paths = np.zeros((self.depth + len(shocks), len(self.places), shocks.shape[2]))
        paths[self.depth :, self.size :] = self._mixing @ shocks
        for t in range(self.depth, len(paths)):
            self._step(paths, t, constant)
        return paths[self.depth :]

    def _step(self, paths: Array, t: int, constant: float | Array) -> None:
        inputs = sum(weights @ paths[t - lag] for lag, weights in self.weights.items())
        paths[t, : self.size] = self._simultaneous @ (inputs + constant * self.constants[:, None])

    @cached_property
    def response(self) -> Array:
        """To one unit shock of each kind."""
        shocks = np.zeros(((self.memory or 0) + 1, *self.noise.shape))
        shocks[0] = np.eye(len(self.noise))
        return self.run(shocks, constant=0)

    @cached_property
    def means(self) -> Array:
        return self.run(np.zeros(((self.memory or 0) + 1, len(self.noise), 1)))[-1, :, 0]

    def covariance(self, later: Sym, earlier: Sym, lag: int) -> float:
        if lag < 0:
            return self.covariance(earlier, later, -lag)
        ahead = self.response[lag:, self.places[later]]
        return float(np.sum(ahead * self.response[: len(ahead), self.places[earlier]]))

    def lags(self, lags: range) -> list[float]:
        observed = self.equations.observed
        return [self.covariance(x, y, k) for x in observed for y in observed for k in lags]

    def density(self, series: Sym, frequencies: Array) -> Array:
        waves = np.exp(-1j * np.outer(frequencies, np.arange(len(self.response))))
        return np.sum(np.abs(waves @ self.response[:, self.places[series]]) ** 2, axis=1)

    def sample(self, steps: int) -> Array:
        """Independent runs, after they have forgotten their start."""
        forgetting = (self.memory or 0) // 4
        runs = int(np.clip(10 * _SAMPLES // ((forgetting + steps) * len(self.places)), 30, _SAMPLES // steps + 30))
        shocks = np.random.default_rng(0).standard_normal((forgetting + steps, len(self.noise), runs))
        return self.run(shocks)[forgetting:]

    def from_start(self, steps: int, runs: int | None = None) -> Array:
        """From the first time at which every equation holds. Without `runs`, the mean and then each unit response."""
        equations, size, first = self.equations, self.size, first_time(self.equations)
        past = self.depth + max(first - min((time for _, time in equations.start), default=first), 0)
        past += self.depth  # what the earliest members refer to
        count = (past + steps) * len(self.noise) + len(equations.start)
        shocks = np.random.default_rng(0).standard_normal((count, runs)) if runs else np.eye(count, count + 1, 1)
        constant = np.ones(runs) if runs else np.eye(1, count + 1)[0]
        paths = np.zeros((past + steps, len(self.places), len(constant)))
        paths[:, size:] = self._mixing @ shocks[len(equations.start) :].reshape(len(paths), -1, len(constant))
        given = dict(zip(equations.start, shocks, strict=False))
        for t in range(self.depth, past):
            time = first - past + t
            for _ in range(size):  # once for each link of a chain of same-time references
                inputs = sum(weights @ paths[t - lag] for lag, weights in self.weights.items())
                paths[t, :size] = inputs + constant * self.constants[:, None]
                for n, x in enumerate(equations.sides):
                    if (x, time) in given:
                        mean, variance = map(self.of, equations.start[x, time])
                        paths[t, n] = mean * constant + np.sqrt(variance) * given[x, time]
                    elif is_zero_at(equations, x, time):
                        paths[t, n] = 0
        for t in range(past, len(paths)):
            self._step(paths, t, constant)
        return paths[past:]


def simulations(equations: Equations) -> Iterator[Simulation]:
    """At seeded points with short decimals, of many sizes. A symbol that is a variance is positive."""
    variances = {*equations.noises.values(), *(variance for _, variance in equations.start.values())}
    variances -= {value for (u, v), value in equations.noises.items() if u != v}
    random = Random(0)
    tries = min(_TRIES, _EIGENVALUE_WORK // (1 + sum(equations.depths.values())) ** 3)
    for attempt in range(tries if equations.parameters else 1):
        reach, sign = (9, 9, 4, 15, 2, 30)[attempt % 6], 1 if attempt < 6 or attempt % 5 == 0 else 0
        point = {
            p: expr(
                Fraction(
                    random.randint(5, 15)
                    if p in variances
                    else random.randint(1 + reach // 3, reach) * (sign or random.choice((1, -1))),
                    10,
                )
            )
            for p in equations.parameters
        }
        with suppress(InputError):
            if (found := Simulation(equations, point)).is_defined:
                yield found


def typical(equations: Equations, stable: bool = True, where: Formula | None = None) -> Simulation | None:
    """At a point where the noises exist and `where` holds; if `stable`, one that forgets quickly if any is found."""
    slow: list[Simulation] = []
    for found in simulations(equations):
        if found.is_possible and (where is None or number(where, found.values)):
            if not stable or found.radius < 0.92:
                return found
            slow += [found] if found.memory else []
            if len(slow) == _SLOW_POINTS:  # with a long season, no point is quick
                break
    return min(slow, key=lambda found: found.radius, default=None)
