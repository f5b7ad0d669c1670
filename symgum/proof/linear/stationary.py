"""The stationary law of a stable model. Each rule checks a proposed solution of its equations, exactly.

If F is stable, no product of two eigenvalues is 1, so P = F*P*F' + W has one solution. Its entries in lowest terms
divide only by factors of det(I - F (x) F), which cannot vanish; the same holds for the mean and det(I - F).
"""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import islice
from itertools import product as combinations

from flint import fmpq_poly

from symgum.algebra.grids import Field, Grid, Scalar
from symgum.algebra.projection import coefficients
from symgum.algebra.ring import Poly, Ring
from symgum.proof.kernel import Fact, derive, require
from symgum.proof.linear.recurrences import LINEAR_RECURRENCES, Branch, Series, cos
from symgum.proof.linear.stability import is_stable, transition
from symgum.proof.linear.systems import Dynamics, Member, System
from symgum.terms import (
    ONE,
    ZERO,
    Const,
    Cov,
    E,
    Eq,
    Expr,
    Formula,
    Iff,
    Kind,
    Matrix,
    Sum,
    Sym,
    Var,
    all_of,
    exists,
    expr,
    forall,
    free_symbols,
    fresh,
    implies,
    substitute,
)
from symgum.terms.tidy import product, shifted, total, unsigned

UNIQUENESS = "the uniqueness of the stationary law"
CAYLEY_HAMILTON = "the Cayley-Hamilton theorem"
_MOST_BRANCHES = 16
Pair = tuple[int, int]  # of observed series: the later one, and the earlier one


class Part:
    """One independent system, with its state covariance top/bottom. Its lags are numerators over that bottom."""

    def __init__(self, system: System, top: Grid, bottom: Scalar) -> None:
        advance, output = system.advance, system.output
        residual = top - advance.variance(top, system.Q * bottom)
        require(bool(bottom) and system.field.vanishes(residual), "the covariance does not solve the Lyapunov equation")
        if not system.field.numeric:  # so that the bottom has no factor that could vanish
            common = system.field.common([bottom, *top.entries()])
            top, bottom = (
                system.field.grid(system.size, system.size, [e / common for e in top.entries()]),
                bottom / common,
            )
        self.system, self.top, self.bottom = system, top, bottom
        self.places = {member: n for n, member in enumerate(system.members)}
        noise = system.Q * bottom
        self._lags, self._ahead = [output.variance(top, noise)], advance.covariance(output, top, noise)
        self._series: dict[Pair, Series] = {}

    def lag(self, k: int) -> Grid:
        """H*F**(k - 1)*N, with N = F*P*H' + S."""
        system = self.system
        if system.field.numeric and k > max(2 * system.size, len(self._lags)):
            return self._far(k)
        while len(self._lags) <= k:
            self._lags.append(system.output.with_past(self._ahead))
            self._ahead = system.advance.with_past(self._ahead)
        return self._lags[k]

    def _far(self, k: int) -> Grid:
        """F**(k - 1) is the remainder of that power by the characteristic polynomial, taken at F."""
        system = self.system
        a = system.field.coefficients(system.characteristic)
        modulus, power = fmpq_poly(a[::-1]).left_shift(system.size + 1 - len(a)), fmpq_poly([1])
        for bit in f"{k - 1:b}":
            power = (power * power).left_shift(int(bit)) % modulus
        found = self._lags[0] * system.field.zero
        for n, weight in enumerate(power.coeffs(), 1):
            found = found + self.lag(n) * weight
        return found

    def series(self, pair: Pair) -> Series:
        if pair not in self._series:
            values = [self.lag(k)[pair] for k in range(self.system.size + 1)]
            self._series[pair] = Series.of(self.system.field, values, self.system.characteristic, self.bottom)
        return self._series[pair]

    def spectrum(self, pair: Pair) -> tuple[Poly, Poly]:
        """The sum of the lags times z**k over all whole k, as a quotient. The bottom is the same for every pair."""
        field, size, below = self.system.field, self.system.size, self.system.characteristic
        ahead, behind = (self.series(p) for p in (pair, pair[::-1]))
        back = _mirrored(field, below, size)
        top = field.times(ahead.top * (below / ahead.below) - self.lag(0)[pair] * below, back)
        top += field.times(_mirrored(field, behind.top * (below / behind.below), size), below)
        return top / self.bottom, field.times(below, back)


class Stationary:
    """Facts about the solution with bounded second moments, for parameters that make the model stable."""

    def __init__(self, model: Dynamics, propose: Callable[[System], tuple[Grid, Scalar]]) -> None:
        self.model, self.field, self.equations = model, model.field, model.equations
        self.parts = [Part(system, *propose(system)) for system in model.parts()]
        self.tau = self.equations.name("tau ell", Kind.NATURAL)
        self.omega = self.equations.name("omega nu")
        self.density = self.equations.name("S f", Kind.FUNCTION)
        self.pairs: list[Pair] = [(i, j) for i, j in combinations(range(len(self.equations.observed)), repeat=2)]

    @cached_property
    def hypotheses(self) -> list[Formula]:
        equations, t = self.equations, self.equations.time
        matrix, definition = transition(self.model)
        bound = equations.name("M")
        bounded = exists(bound, forall(t, all_of(Var(x[t]) + E(x[t]) ** 2 <= bound for x in equations.sides)))
        follows = forall(t, all_of(map(equations.equation, equations.sides)))
        return [follows, equations.noise_laws, bounded, definition, is_stable(self.model, matrix)]

    def _fact(self, claim: Formula, *cites: str, defining: Iterable[Formula] = ()) -> Fact:
        hyps = [*self.hypotheses, self.equations.well_defined, *defining]
        return derive(claim, hyps=hyps, cites=[UNIQUENESS, *cites])

    def moment(self, pair: Pair, lag: Expr) -> Expr:
        later, earlier = (self.equations.observed[n] for n in pair)
        t = self.equations.time
        return Var(later[t]) if lag == ZERO and later == earlier else Cov(later[total([t, lag])], earlier[t])

    @cached_property
    def means(self) -> tuple[dict[Sym, Expr], Fact]:
        equations, field = self.equations, self.field
        series = list(equations.sides)
        constants = [field.values[equations.constants.get(x, ZERO)] for x in series]
        tops, bottom = constants, field.one
        if any(constants):
            rows = self.model.operator(series, field.one)
            tops, bottom = field.solve(rows, constants)
            fits = (
                sum(map(field.times, r, tops), field.zero) == c * bottom for r, c in zip(rows, constants, strict=True)
            )
            require(bool(bottom) and all(fits), "the mean does not solve its equations")
        values = {x: field.term(top, bottom) for x, top in zip(series, tops, strict=True)}
        return values, self._fact(all_of(Eq(E(x[equations.time]), value) for x, value in values.items()))

    def state_covariance(self) -> tuple[Matrix, Fact]:
        """Of `model.whole.members`. The fact states each distinct entry once, with its later member at time t."""
        members, at = self.model.whole.members, self.equations.at
        known: dict[tuple[Sym, Sym, int], Expr] = {}
        claims = []

        def entry(first: Member, second: Member) -> Expr:
            (u, i), (v, j) = first, second
            if (u, v, j - i) not in known:
                having = (p for p in self.parts if first in p.places and second in p.places)
                value = total(self.field.term(p.top[p.places[first], p.places[second]], p.bottom) for p in having)
                known[u, v, j - i] = known[v, u, i - j] = value
                now = min(i, j)
                claims.append(Eq(Var(at(u, 0)) if first == second else Cov(at(u, i - now), at(v, j - now)), value))
            return known[u, v, j - i]

        matrix = Matrix(tuple(tuple(entry(first, second) for second in members) for first in members))
        return matrix, self._fact(all_of(claims))

    def lag(self, k: int) -> tuple[list[Expr], Fact]:
        """For each of `pairs`."""
        require(k >= 0, "a lag is not negative")
        grids = [(part.lag(k), part.bottom) for part in self.parts]
        values = [total(self.field.term(grid[pair], bottom) for grid, bottom in grids) for pair in self.pairs]
        claims = (Eq(self.moment(pair, expr(k)), value) for pair, value in zip(self.pairs, values, strict=True))
        return values, self._fact(all_of(claims))

    def recurrence(self, pair: Pair) -> tuple[Expr, Fact]:
        """The lag `tau` from those before it."""
        field, below = self.field, self.field.ring.one
        series = [part.series(pair) for part in self.parts]
        for one in series:
            below = field.times(below, one.below / one.below.gcd(below))
        a = field.coefficients(below)
        weights = [field.term(-value, a[0]) for value in a[1:]]
        start = len(weights) + max((one.transient for one in series), default=0)
        earlier = total(product(w, self.moment(pair, shifted(self.tau, -n))) for n, w in enumerate(weights, 1))
        return earlier, self._fact(self._from(start, Eq(self.moment(pair, self.tau), earlier)), CAYLEY_HAMILTON)

    def closed_forms(self, pair: Pair) -> list[tuple[Branch, Fact]]:
        found = []
        choices = combinations(*(list(part.series(pair).branches(self.tau)) for part in self.parts))
        for choice in islice(choices, _MOST_BRANCHES):
            when, start = all_of(b.when for b in choice), max((b.start for b in choice), default=0)
            branch = Branch(when, start, total(b.value for b in choice))
            claim = implies(when, self._from(start, Eq(self.moment(pair, self.tau), branch.value)))
            found.append((branch, self._fact(claim, CAYLEY_HAMILTON, LINEAR_RECURRENCES)))
        return found

    def _from(self, start: int, claim: Formula) -> Formula:
        return forall(self.tau, implies(self.tau >= start, claim) if start else claim)

    def spectrum(self, n: int) -> tuple[Expr, Fact]:
        """Of one observed series, without a factor of 2*pi."""
        field, tau, omega = self.field, self.tau, self.omega
        terms = []
        for part in self.parts:
            series, size = part.series((n, n)), part.system.size
            cancelled = part.system.characteristic / series.below
            degree = int(cancelled.degrees()[-1])
            top = part.spectrum((n, n))[0] / (cancelled * _mirrored(field, cancelled, degree))
            above = field.coefficients(top)[size - degree :]
            squares = []
            for factor, power in field.lag_factors(series.below):
                a = field.coefficients(factor)
                half = field.coefficients(factor * _mirrored(field, factor, len(a) - 1))[len(a) - 1 :]
                square = self._cosines(half)
                if not field.numeric:
                    powers = (unsigned(field.term(value)) ** 2 for value in a[1:] if value)
                    square = total([ONE, *powers, self._cosines([field.zero, *half[1:]])])
                squares.append(square if power == 1 else square**power)
            numerator = self._cosines(above, factored=True)
            terms.append(numerator / product(*squares) if squares and top else numerator)
        waves = Sum(self.moment((n, n), tau) * cos(tau * omega), tau, 1, Const("inf"))
        definition = forall(omega, Eq(self.density(omega), self.moment((n, n), ZERO) + 2 * waves))
        value = total(terms)
        return value, self._fact(Eq(self.density(omega), value), CAYLEY_HAMILTON, defining=[definition])

    def _cosines(self, half: Sequence[Scalar], factored: bool = False) -> Expr:
        """half[0] + half[1]*(z + 1/z) + ... on the unit circle."""
        field = self.field
        common = field.common(half) if factored and any(half[1:]) else field.one
        waves = (
            product(field.term(value * (2 if k else 1), common), cos(product(expr(k), self.omega)) if k else ONE)
            for k, value in enumerate(half)
            if value
        )
        return product(field.term(common), total(waves))

    def spectral_function(self, pair: Pair, z: Sym) -> Expr:
        """A rational function of `z`. At no parameters is its denominator the zero polynomial."""
        quotients = (part.spectrum(pair) for part in self.parts)
        return total(self.field.written_in(z, top) / self.field.written_in(z, bottom) for top, bottom in quotients)


def same_law(first: Stationary, second: Stationary) -> tuple[Formula, Fact]:
    """Stationary Gaussian processes have one law exactly when their means and spectra agree."""
    require(first.pairs == second.pairs, "the models observe different numbers of series")
    z = Sym("#lag")
    means = [[law.means[0][x] for x in law.equations.observed] for law in (first, second)]
    differences = [mine - theirs for mine, theirs in zip(*means, strict=True)]
    for pair in (pair for pair in first.pairs if pair[0] <= pair[1]):
        differences.append(first.spectral_function(pair, z) - second.spectral_function(pair, z))
    ring = Ring.ordered(z, *differences)
    parts = (part for gap in differences for part in coefficients(ring.ratio(gap)[0], ring.atoms.index(z)) if part)
    equations = [Eq(ring.factored(part / part.leading_coefficient()), 0) for part in parts]
    # The second model's processes and its matrix are its own, whatever their names.
    own = (*second.equations.sides, *second.equations.sources, transition(second.model)[0])
    taken = {s.name for law in (first, second) for claim in law.hypotheses for s in free_symbols(claim)}
    apart = {symbol: fresh(symbol, taken) for symbol in own}
    apart[second.equations.time] = first.equations.time
    agree = [Eq(first.moment(p, first.tau), substitute(second.moment(p, first.tau), apart)) for p in first.pairs]
    for x, y in zip(first.equations.observed, second.equations.observed, strict=True):
        agree.append(Eq(E(x[first.equations.time]), E(apart[y][first.equations.time])))
    theirs = [substitute(claim, apart) for claim in (*second.hypotheses, second.equations.well_defined)]
    claim = Iff(forall(first.tau, all_of(agree)), all_of(equations))
    return claim.right, first._fact(claim, CAYLEY_HAMILTON, defining=theirs)


def _mirrored(field: Field, poly: Poly, degree: int) -> Poly:
    """z**degree times the polynomial at 1/z."""
    a = field.coefficients(poly)
    return field.in_z([*[field.zero] * (degree + 1 - len(a)), *a[::-1]])
