"""The equations of a linear model, what they assume, and their state-space form."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from graphlib import TopologicalSorter
from itertools import count

from symgum.algebra.domain import defined
from symgum.algebra.grids import Field, Scalar
from symgum.algebra.ring import Poly
from symgum.analysis.covariance import Linear
from symgum.proof.kernel import require
from symgum.terms import (
    ZERO,
    Cov,
    E,
    Eq,
    Expr,
    Formula,
    Kind,
    Ne,
    Sym,
    all_of,
    forall,
    free_symbols,
    implies,
    rational_value,
)
from symgum.terms.tidy import product, shifted, total

Member = tuple[Sym, int]  # a series or a noise, and a lag or a time


@dataclass(frozen=True, eq=False)
class Equations:
    """Each series is its constant plus multiples of lagged series and noises. Noises are white, with mean zero.

    `noises` holds variances and the covariances that are not zero. `start` holds independent Gaussian values
    of series at fixed times, as a mean and a variance.
    """

    time: Sym
    sides: Mapping[Sym, Mapping[Member, Expr]]
    constants: Mapping[Sym, Expr]
    noises: Mapping[tuple[Sym, Sym], Expr]
    observed: tuple[Sym, ...]
    start: Mapping[Member, tuple[Expr, Expr]] = field(default_factory=dict)

    @cached_property
    def sources(self) -> tuple[Sym, ...]:
        return tuple(u for u, v in self.noises if u == v)

    @cached_property
    def coefficients(self) -> tuple[Expr, ...]:
        scales = (scale for side in self.sides.values() for scale in side.values())
        initial = (value for law in self.start.values() for value in law)
        return tuple(dict.fromkeys([*scales, *self.constants.values(), *self.noises.values(), *initial]))

    @cached_property
    def parameters(self) -> tuple[Sym, ...]:
        return tuple(dict.fromkeys(symbol for term in self.coefficients for symbol in free_symbols(term)))

    @cached_property
    def depths(self) -> dict[Sym, int]:
        return _depths(self.sides.values())

    def name(self, wishes: str, kind: Kind = Kind.REAL, shape: tuple[int | str, ...] = ()) -> Sym:
        """A symbol that the model does not use: the first of the wishes that is free."""
        taken = {symbol.name for symbol in (self.time, *self.sides, *self.sources, *self.parameters)}
        names = (wish + "_" * bool(n) + str(n or "") for n in count() for wish in wishes.split())
        return Sym(next(name for name in names if name not in taken), kind, shape)

    def at(self, variable: Sym, lag: int) -> Expr:
        return variable[shifted(self.time, -lag)]

    def equation(self, series: Sym) -> Formula:
        terms = [product(scale, self.at(*member)) for member, scale in self.sides[series].items()]
        return Eq(self.at(series, 0), total([self.constants.get(series, ZERO), *terms]))

    @cached_property
    def noise_laws(self) -> Formula:
        t, s = self.time, self.name("s u", Kind.INTEGER)
        laws: list[Formula] = [Eq(E(u[t]), 0) for u in self.sources]
        now = {u: u[t] for u in self.sources}
        for n, u in enumerate(self.sources):
            laws += [Eq(Cov(now[u], now[v]), self.covariance(u, v)) for v in self.sources[n:]]
        before = [v[s] for v in self.sources]
        white = all_of(Eq(Cov(u, v), 0) for u in now.values() for v in before)
        return forall((t, s), all_of([*laws, implies(Ne(s, t), white)]))

    def covariance(self, u: Sym, v: Sym) -> Expr:
        return self.noises.get((u, v), self.noises.get((v, u), ZERO))

    @cached_property
    def well_defined(self) -> Formula:
        return all_of(defined(term) for term in self.coefficients if rational_value(term) is None)


class System:
    """state[t + 1] (`advance`) and observed[t] (`output`), each linear in state[t] and in a noise of variance Q.

    Whatever is not among `series` and `noises` counts as zero. A variable with a shift is read that many steps
    ahead, which changes no law. `members` names the state: each variable at t minus its lag.
    """

    def __init__(self, model: Dynamics, series: Sequence[Sym], noises: Sequence[Sym], shifts: Mapping[Sym, int]):
        equations, field = model.equations, model.field
        self.model, self.field, self.series, self.noises = model, field, series, noises
        require(all(shifts.get(u) == shifts.get(v) for u, v in equations.noises), "correlated noises move together")
        present = {*series, *noises}
        lagged = _shifted(equations.sides, shifts)
        require(all(lag >= 0 for side in lagged.values() for _, lag in side), "an equation refers to the future")
        sides = {x: {m: field.values[scale] for m, scale in lagged[x].items() if m[0] in present} for x in series}
        depths = _depths(lagged.values())
        depths[equations.observed[0]] = depths.get(equations.observed[0]) or int(not any(depths.values()))
        state = [(v, lag) for v in (*series, *noises) for lag in range(1, depths.get(v, 0) + 1)]
        self.members = [(v, lag - shifts.get(v, 0)) for v, lag in state]
        self.size = size = len(state)
        width = size + len(noises)
        rows: dict[Member, dict[int, Scalar]] = {
            member: {n: field.one} for n, member in enumerate([*state, *((u, 0) for u in noises)])
        }
        waits = {target: [v for v, lag in side if lag == 0 and v in sides] for target, side in sides.items()}
        for target in TopologicalSorter(waits).static_order():
            row = rows[target, 0] = {width: field.values[equations.constants.get(target, ZERO)]}
            for member, scale in sides[target].items():
                for column, value in rows[member].items():
                    row[column] = row.get(column, field.zero) + scale * value

        def linear(members: Sequence[Member]) -> Linear:
            found, spans = [rows.get(m, {}) for m in members], (range(size), [width], range(size, width))
            return Linear(
                *(field.grid(len(found), len(s), [r.get(j, field.zero) for r in found for j in s]) for s in spans)
            )

        self.advance = advance = linear([(v, lag - 1) for v, lag in state])
        self.output = output = linear([(x, 0) for x in equations.observed])
        self.F, self.H = advance.weights, output.weights
        variances = [field.values[equations.covariance(u, v)] for u in noises for v in noises]
        self.Q = field.grid(len(noises), len(noises), variances)
        self.W, self.S = advance.through_noise(advance, self.Q), advance.through_noise(output, self.Q)
        self.R = output.through_noise(output, self.Q)

    @cached_property
    def characteristic(self) -> Poly:
        """det(I - z*F)."""
        found = self.field.ring.one
        for block in self.model.blocks:
            if block[0] in self.series:
                found = self.field.times(found, self.model.determinant(block))
        return found


class Dynamics:
    """The structure of a model: which series feed back on each other, and which noises drive them."""

    def __init__(self, equations: Equations, extra: Iterable[Expr] = ()) -> None:
        self.equations = equations
        self.field = Field([ZERO, *equations.coefficients, *extra], sum(equations.depths.values()))
        feeds: dict[Sym, set[Sym]] = {v: set() for v in (*equations.sides, *equations.sources)}
        for target, side in equations.sides.items():
            for source, _ in side:
                feeds[source].add(target)
        self.reach = {variable: _closure(variable, feeds) for variable in feeds}
        looping = [x for x in equations.sides if x in self.reach[x]]
        self.blocks = list(
            dict.fromkeys(tuple(y for y in looping if y in self.reach[x] and x in self.reach[y]) for x in looping)
        )
        self._determinants: dict[tuple[Sym, ...], Poly] = {}

    @cached_property
    def shifts(self) -> dict[Sym, int]:
        """Hidden series are read one step ahead, which gives the state of the textbooks, unless that enlarges it."""
        sides, observed = self.equations.sides, self.equations.observed
        hidden = [x for x in sides if x not in observed]
        possible = not any(lag == 0 and source in observed for x in hidden for source, lag in sides[x])
        choices = [self._with_noises(dict.fromkeys(hidden, ahead)) for ahead in ((1, 0) if possible else (0,))]
        return min(choices, key=lambda shifts: sum(_depths(_shifted(sides, shifts).values()).values()))

    def _with_noises(self, shifts: dict[Sym, int]) -> dict[Sym, int]:
        """Each noise as little ahead as its uses allow."""
        for target, side in self.equations.sides.items():
            for source, lag in side:
                if source not in self.equations.sides:
                    needed = shifts.get(target, 0) - lag
                    shifts[source] = max(shifts.get(source, needed), needed)
        ties: dict[Sym, set[Sym]] = {noise: set() for noise in self.equations.sources}
        for u, v in self.equations.noises:
            ties[u].add(v)
            ties[v].add(u)
        return shifts | {u: max((shifts[v] for v in _closure(u, ties) if v in shifts), default=0) for u in ties}

    @cached_property
    def whole(self) -> System:
        return System(self, list(self.equations.sides), self.equations.sources, self.shifts)

    def parts(self) -> list[System]:
        """Independent systems whose sum is the centred model. Apart, their formulas keep short denominators."""
        equations = self.equations
        if self.field.numeric or any(u != v for u, v in equations.noises):
            return [self.whole]
        groups: dict[tuple[bool, ...], list[Sym]] = {}
        for noise in filter(self.reach.get, equations.sources):
            groups.setdefault(tuple(block[0] in self.reach[noise] for block in self.blocks), []).append(noise)
        return [
            System(self, [x for x in equations.sides if any(x in self.reach[u] for u in group)], group, self.shifts)
            for group in groups.values()
        ]

    def operator(self, series: Sequence[Sym], z: Scalar) -> list[list[Scalar]]:
        """The matrix A(z) of the equations A(lag operator)*series = the rest."""
        rows = [[z**0 * int(x == y) for y in series] for x in series]
        for row, target in zip(rows, series, strict=True):
            for (source, lag), scale in self.equations.sides[target].items():
                if source in series:
                    row[series.index(source)] -= self.field.values[scale] * z**lag
        return rows

    def determinant(self, block: tuple[Sym, ...]) -> Poly:
        """det A(z) of one block. Its roots are the reciprocals of that block's nonzero eigenvalues."""
        if block not in self._determinants:
            if self.field.dense:
                system = self.whole if len(self.blocks) == 1 else System(self, block, (), {})
                self._determinants[block] = self.field.characteristic(system.F)
            else:
                self._determinants[block] = self.field.determinant(self.operator(block, self.field.z))
        return self._determinants[block]


def _shifted(sides: Mapping[Sym, Mapping[Member, Expr]], shifts: Mapping[Sym, int]) -> dict[Sym, dict[Member, Expr]]:
    return {
        target: {(v, lag + shifts.get(v, 0) - shifts.get(target, 0)): scale for (v, lag), scale in side.items()}
        for target, side in sides.items()
    }


def _depths(sides: Iterable[Collection[Member]]) -> dict[Sym, int]:
    depths: dict[Sym, int] = {}
    for side in sides:
        for source, lag in side:
            depths[source] = max(depths.get(source, 0), lag)
    return depths


def _closure(start: Sym, feeds: Mapping[Sym, set[Sym]]) -> set[Sym]:
    found, frontier = set[Sym](), feeds[start]
    while frontier:
        found |= frontier
        frontier = set[Sym]().union(*(feeds[v] for v in frontier)) - found
    return found
