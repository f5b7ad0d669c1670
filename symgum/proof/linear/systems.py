"""The equations of a linear model, what they assume, and their state-space form."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, reduce
from graphlib import TopologicalSorter
from itertools import count
from operator import itemgetter

from symgum.algebra.domain import defined
from symgum.algebra.grids import Field, Scalar
from symgum.algebra.ring import Poly
from symgum.analysis.covariance import Linear
from symgum.proof.kernel import require
from symgum.terms import ZERO, Cov, E, Eq, Expr, Formula, Kind, Ne, Sym, all_of, forall, free_symbols, implies
from symgum.terms.tidy import product, shifted, total

Member = tuple[Sym, int]  # a series or a noise, and a lag or a time
Combination = dict[Member | None, Scalar]  # the coefficient of each member, and under None the constant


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
        return depths_of(self.sides.values())

    def name(self, wishes: str, kind: Kind = Kind.REAL, shape: tuple[int | str, ...] = ()) -> Sym:
        """A symbol that the model does not use: the first of the wishes that is free."""
        taken = {symbol.name for symbol in (self.time, *self.sides, *self.sources, *self.parameters)}
        names = (wish + "_" * bool(n) + str(n or "") for n in count() for wish in wishes.split())
        return Sym(next(name for name in names if name not in taken), kind, shape)

    def at(self, variable: Sym, lag: int) -> Expr:
        return variable[shifted(self.time, -lag)]

    def equation(self, series: Sym, time: int | None = None) -> Formula:
        def at(variable: Sym, lag: int) -> Expr:
            return self.at(variable, lag) if time is None else variable[time - lag]

        terms = [product(scale, at(*member)) for member, scale in self.sides[series].items()]
        return Eq(at(series, 0), total([self.constants.get(series, ZERO), *terms]))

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
        return all_of(map(defined, self.coefficients))


class System:
    """state[t + 1] (`advance`) and observed[t] (`output`), each linear in state[t] and in a noise of variance Q.

    A variable with a shift is read that many steps ahead, which changes no law. `members` names the state: each
    variable at t minus its lag. `ranks` gives each series a block, which reads no block of a higher rank.
    With `only` some variables, it is the share of the model that their noises drive.
    """

    def __init__(
        self,
        equations: Equations,
        field: Field,
        ranks: Mapping[Sym, int],
        shifts: Mapping[Sym, int],
        only: Collection[Sym] | None = None,
    ) -> None:
        self.equations, self.field, self.ranks, self.shifts = equations, field, ranks, shifts
        self.series = series = [x for x in equations.sides if only is None or x in only]
        self.noises = noises = [u for u in equations.sources if only is None or u in only]
        present, lagged = {*series, *noises}, read_ahead(equations.sides, shifts)
        uses = [(x, v, lag) for x, side in lagged.items() for v, lag in side]
        moves = {u: (u in present, shifts.get(u, 0)) for u in equations.sources}
        require(all(moves[u] == moves[v] for u, v in equations.noises), "correlated noises stay together")
        require(not any(map(shifts.get, equations.observed)), "an observed series is not shifted")
        require(all(v in lagged or v in moves for _, v, _ in uses), "a variable has no equation and no law")
        require(all(lag >= 0 for _, _, lag in uses), "an equation refers to the future")
        require(all(x in present for x, v, _ in uses if v in present), "a series that is driven is left out")
        require(all(ranks[v] <= ranks[x] for x, v, _ in uses if v in lagged), "the blocks are not in order")

        depths = depths_of(lagged.values())
        depths[equations.observed[0]] = depths.get(equations.observed[0]) or int(not any(depths.values()))
        state = [(v, lag) for v in (*series, *noises) for lag in range(1, depths.get(v, 0) + 1)]
        self.members, self.size = [(v, lag - shifts.get(v, 0)) for v, lag in state], len(state)
        inputs = [(u, 0) for u in noises]
        forms: dict[Member, Combination] = {member: {member: field.one} for member in (*state, *inputs)}
        waits = {x: [v for v, lag in lagged[x] if lag == 0 and v in lagged and v in present] for x in series}
        for x in TopologicalSorter(waits).static_order():
            terms = [(scale, forms[member]) for member, scale in lagged[x].items() if member[0] in present]
            forms[x, 0] = combination(field, equations.constants.get(x, ZERO), terms)
        self.advance = advance = as_linear(field, [forms[v, lag - 1] for v, lag in state], state, inputs)
        self.output = output = as_linear(field, [forms.get((x, 0), {}) for x in equations.observed], state, inputs)
        self.F, self.H = advance.weights, output.weights
        variances = [field.values[equations.covariance(u, v)] for u in noises for v in noises]
        self.Q = field.grid(len(noises), len(noises), variances)
        self.W, self.S = advance.through_noise(advance, self.Q), advance.through_noise(output, self.Q)
        self.R = output.through_noise(output, self.Q)

    def operator(self, series: Sequence[Sym], z: Scalar) -> list[list[Scalar]]:
        """The matrix A(z) of the equations A(lag operator)*series = the rest."""
        rows = {x: {y: z**0 * int(x == y) for y in series} for x in series}
        for x, row in rows.items():
            for (source, lag), scale in self.equations.sides[x].items():
                if source in row:
                    row[source] -= self.field.values[scale] * z**lag
        return [list(row.values()) for row in rows.values()]

    @cached_property
    def determinants(self) -> list[Poly]:
        """Their product is det(I - z*F), which is det A(z)."""
        if self.field.dense:
            return [self.field.characteristic(self.F)]
        blocks = {self.ranks[x]: [y for y in self.series if self.ranks[y] == self.ranks[x]] for x in self.series}
        return [self.field.determinant(self.operator(block, self.field.z)) for block in blocks.values()]

    @cached_property
    def characteristic(self) -> Poly:
        return reduce(self.field.times, self.determinants, self.field.ring.one)


def combination(field: Field, constant: Expr, terms: Iterable[tuple[Expr, Combination]]) -> Combination:
    found: Combination = {None: field.values[constant]}
    for scale, form in terms:
        for member, value in form.items():
            found[member] = found.get(member, field.zero) + field.values[scale] * value
    return found


def as_linear(field: Field, forms: Sequence[Combination], past: Sequence[Member], noises: Sequence[Member]) -> Linear:
    spans: list[Sequence[Member | None]] = [past, [None], noises]
    return Linear(*(field.grid(len(forms), len(s), [f.get(m, field.zero) for f in forms for m in s]) for s in spans))


def read_ahead(sides: Mapping[Sym, Mapping[Member, Expr]], shifts: Mapping[Sym, int]) -> dict[Sym, dict[Member, Expr]]:
    return {
        target: {(v, lag + shifts.get(v, 0) - shifts.get(target, 0)): scale for (v, lag), scale in side.items()}
        for target, side in sides.items()
    }


def depths_of(sides: Iterable[Collection[Member]]) -> dict[Sym, int]:
    """The longest lag of each variable."""
    return dict(sorted((member for side in sides for member in side), key=itemgetter(1)))
