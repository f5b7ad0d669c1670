"""The stationary law of a stable model, from a solution of its equations that is checked exactly.

If F is stable, no product of two eigenvalues is 1, so P = F*P*F' + W has one solution. Its entries in lowest terms
divide only by factors of det(I - F (x) F), which cannot vanish; the same holds for the mean and det(I - F).
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import cached_property
from itertools import product as combinations

from flint import fmpq_poly

from symgum.algebra.grids import Field, Grid, Scalar, Z
from symgum.algebra.projection import coefficients
from symgum.algebra.ring import Poly, Ring
from symgum.proof.identities import Identities
from symgum.proof.kernel import Fact, derive, require
from symgum.proof.linear.stability import is_stable, transition
from symgum.proof.linear.systems import Member, System
from symgum.proof.sequences import LINEAR_RECURRENCES, ClosedForm, Series, cos
from symgum.proof.steps import Method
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
from symgum.terms.tidy import product, shifted, total

UNIQUENESS = "the uniqueness of the stationary law"
CAYLEY_HAMILTON = "the Cayley-Hamilton theorem"
Pair = tuple[int, int]  # of observed series: the later one, and the earlier one


class Part:
    """One independent system, with its state covariance top/bottom. Its lags are numerators over that bottom."""

    def __init__(self, system: System, top: Grid, bottom: Scalar) -> None:
        residual = top - system.advance.variance(top, system.Q * bottom)
        require(bool(bottom) and not any(residual.entries()), "the covariance does not solve the Lyapunov equation")
        self.system, self.field, (self.top, self.bottom) = system, system.field, system.field.cancelled(top, bottom)
        self.places, noise = {member: n for n, member in enumerate(system.members)}, system.Q * self.bottom
        self._lags = [system.output.variance(self.top, noise)]
        self._ahead = system.advance.covariance(system.output, self.top, noise)
        self._series: dict[Pair, Series] = {}

    def lag(self, k: int) -> Grid:
        """H*F**(k - 1)*N, with N = F*P*H' + S."""
        system = self.system
        if self.field.numeric and k > max(2 * system.size, len(self._lags)):
            return self._far(k)
        while len(self._lags) <= k:
            self._lags.append(system.output.with_past(self._ahead))
            self._ahead = system.advance.with_past(self._ahead)
        return self._lags[k]

    def _far(self, k: int) -> Grid:
        """F**(k - 1) is the remainder of that power by the characteristic polynomial, taken at F."""
        a = self.field.coefficients(self.system.characteristic)
        modulus, power = fmpq_poly(a[::-1]).left_shift(self.system.size + 1 - len(a)), fmpq_poly([1])
        for bit in f"{k - 1:b}":
            power = (power * power).left_shift(int(bit)) % modulus
        return sum((self.lag(n) * weight for n, weight in enumerate(power.coeffs(), 1)), self.lag(0) * self.field.zero)

    def series(self, pair: Pair) -> Series:
        if pair not in self._series:
            values = [self.lag(k)[pair] for k in range(self.system.size + 1)]
            self._series[pair] = Series.of(self.field, values, self.system.characteristic, self.bottom)
        return self._series[pair]

    def spectrum(self, pair: Pair) -> tuple[Poly, Poly]:
        """The sum of the lags times z**k over all whole k, as a quotient. The bottom is the same for every pair."""
        field, size, below = self.field, self.system.size, self.system.characteristic
        ahead, behind = (self.series(p) for p in (pair, pair[::-1]))
        back = mirrored(field, below, size)
        top = field.times(ahead.top * (below / ahead.below) - self.lag(0)[pair] * below, back)
        top += field.times(mirrored(field, behind.top * (below / behind.below), size), below)
        return top / self.bottom, field.times(below, back)


class Stationary:
    """Facts about the solution with bounded second moments, for parameters that make the model stable.

    The centred model is the sum of independent parts: one for each of the `shares` of its variables.
    """

    def __init__(
        self, system: System, shares: Iterable[Collection[Sym]], propose: Callable[[System], tuple[Grid, Scalar]]
    ) -> None:
        self.system, self.field, self.equations = system, system.field, system.equations
        equations, layout = system.equations, (system.equations, system.field, system.ranks, system.shifts)
        everything = {*equations.sides, *equations.sources}
        require({*system.series, *system.noises} == everything, "this is not the whole model")
        systems = [system if everything <= set(share) else System(*layout, share) for share in shares]
        noises = [u for part in systems for u in part.noises]
        require(len(noises) == len(set(noises)) == len(system.noises), "each noise is in one part")
        self.parts = [Part(part, *propose(part)) for part in systems]
        self.tau, self.omega = equations.name("tau ell", Kind.NATURAL), equations.name("omega nu")
        self.pairs: list[Pair] = [(i, j) for i, j in combinations(range(len(equations.observed)), repeat=2)]

    @cached_property
    def hypotheses(self) -> list[Formula]:
        equations, t = self.equations, self.equations.time
        (matrix, definition), bound = transition(self.system), equations.name("M")
        bounded = exists(bound, forall(t, all_of(Var(x[t]) + E(x[t]) ** 2 <= bound for x in equations.sides)))
        follows, stable = forall(t, all_of(map(equations.equation, equations.sides))), is_stable(self.system, matrix)
        return [follows, equations.noise_laws, bounded, definition, stable, equations.well_defined]

    def _fact(self, claim: Formula, *cites: str, defining: Iterable[Formula] = ()) -> Fact:
        return derive(claim, hyps=[*self.hypotheses, *defining], cites=[UNIQUENESS, *cites], by=Method.LINEAR_MODELS)

    def _from(self, start: int, pair: Pair, value: Expr) -> Formula:
        claim = Eq(self.moment(pair, self.tau), value)
        return forall(self.tau, implies(self.tau >= start, claim) if start else claim)

    def moment(self, pair: Pair, lag: Expr) -> Expr:
        later, earlier = (self.equations.observed[n] for n in pair)
        t = self.equations.time
        return Var(later[t]) if lag == ZERO and later == earlier else Cov(later[total([t, lag])], earlier[t])

    def means(self, tops: Sequence[Scalar], bottom: Scalar) -> tuple[dict[Sym, Expr], Fact]:
        """Of all the series, over one denominator."""
        equations, field, series = self.equations, self.field, self.system.series
        left = [sum(map(field.times, row, tops), field.zero) for row in self.system.operator(series, field.one)]
        right = [field.values[equations.constants.get(x, ZERO)] * bottom for x in series]
        require(bool(bottom) and left == right, "the mean does not solve its equations")
        values = {x: field.term(top, bottom) for x, top in zip(series, tops, strict=True)}
        return values, self._fact(all_of(Eq(E(x[equations.time]), value) for x, value in values.items()))

    def covariances(self, pairs: Iterable[tuple[Member, Member]]) -> tuple[list[Expr], Fact]:
        """Between members of the state, each stated with its later member at time t."""
        at, members, values, claims = self.equations.at, set(self.system.members), [], []
        for first, second in pairs:
            require(first in members and second in members, "this is not in the state")
            having = (p for p in self.parts if first in p.places and second in p.places)
            values.append(total(self.field.term(p.top[p.places[first], p.places[second]], p.bottom) for p in having))
            u, v = (at(variable, lag - min(first[1], second[1])) for variable, lag in (first, second))
            claims.append(Eq(Var(u) if u == v else Cov(u, v), values[-1]))
        return values, self._fact(all_of(claims))

    def lag(self, k: int) -> tuple[list[Expr], Fact]:
        """For each of `pairs`."""
        require(k >= 0, "a lag is not negative")
        grids = [(part.lag(k), part.bottom) for part in self.parts]
        values = {pair: total(self.field.term(grid[pair], bottom) for grid, bottom in grids) for pair in self.pairs}
        return [*values.values()], self._fact(all_of(Eq(self.moment(p, expr(k)), v) for p, v in values.items()))

    def recurrence(self, pair: Pair) -> tuple[Expr, Fact]:
        """The lag `tau` from those before it."""
        field, below = self.field, self.field.ring.one
        series = [part.series(pair) for part in self.parts]
        for one in series:
            below = field.times(below, one.below / one.below.gcd(below))
        lead, *a = field.coefficients(below)
        terms = (product(field.term(-w, lead), self.moment(pair, shifted(self.tau, -n))) for n, w in enumerate(a, 1))
        earlier, start = total(terms), len(a) + max((one.transient for one in series), default=0)
        return earlier, self._fact(self._from(start, pair, earlier), CAYLEY_HAMILTON)

    def closed_form(self, pair: Pair, forms: Sequence[ClosedForm]) -> tuple[Expr, Fact]:
        """From one form for each part."""
        when = all_of(part.series(pair).check(form, self.tau) for part, form in zip(self.parts, forms, strict=True))
        value, start = total(form.value for form in forms), max((form.start for form in forms), default=0)
        return value, self._fact(implies(when, self._from(start, pair, value)), CAYLEY_HAMILTON, LINEAR_RECURRENCES)

    def spectrum(self, n: int, quotients: Sequence[tuple[Expr, Expr]]) -> tuple[Expr, Fact]:
        """Of one observed series, without a factor of 2*pi, from a quotient in the cos(k*omega) for each part.

        A denominator is d(z)*d(1/z) at z = exp(i*omega), where d has no root on the unit circle.
        """
        field, tau, omega, pair = self.field, self.tau, self.omega, (n, n)
        waves = {cos(product(expr(k), omega)): (Z**k + Z**-k) / 2 for k in range(1, self.system.size + 1)}
        for part, (above, below) in zip(self.parts, quotients, strict=True):
            exact, d = Identities(field, [above, below]), part.series(pair)
            exact.require_defined(above + below, {*field.atoms, *waves})
            square = d.below * mirrored(field, d.below, d.order), field.z**d.order
            require(exact.equal(substitute(below, waves), *square), "this is not the denominator of the density")
            require(exact.equal(substitute(above / below, waves), *part.spectrum(pair)), "this is not the density")
        density = self.equations.name("S f", Kind.FUNCTION)(omega)
        series = self.moment(pair, ZERO) + 2 * Sum(self.moment(pair, tau) * cos(tau * omega), tau, 1, Const("inf"))
        value = total(above if below == ONE else above / below for above, below in quotients)
        return value, self._fact(Eq(density, value), CAYLEY_HAMILTON, defining=[forall(omega, Eq(density, series))])


def same_law(laws: tuple[Stationary, Stationary], means: Sequence[tuple[Sequence[Scalar], Scalar]]) -> Fact:
    """Stationary Gaussian processes have one law exactly when their means and spectra agree."""
    first, second = laws
    require(first.pairs == second.pairs, "the models observe different numbers of series")
    mine, theirs = (_signature(law, law.means(*mean)[0]) for law, mean in zip(laws, means, strict=True))
    ring = Ring.ordered(Z, *mine, *theirs)
    tops = (ring.ratio(one - other)[0] for one, other in zip(mine, theirs, strict=True))
    parts = (part for top in tops for part in coefficients(top, ring.atoms.index(Z)) if part)
    equations = all_of(Eq(ring.factored(part / part.leading_coefficient()), 0) for part in parts)
    # The second model's processes and its matrix are its own, whatever their names.
    t, own = first.equations.time, (*second.equations.sides, *second.equations.sources, transition(second.system)[0])
    taken = {s.name for law in laws for claim in law.hypotheses for s in free_symbols(claim)}
    apart = {symbol: fresh(symbol, taken) for symbol in own} | {second.equations.time: t}
    agree = [Eq(first.moment(p, first.tau), substitute(second.moment(p, first.tau), apart)) for p in first.pairs]
    observed = zip(first.equations.observed, second.equations.observed, strict=True)
    claim = Iff(forall(first.tau, all_of([*agree, *(Eq(E(x[t]), E(apart[y][t])) for x, y in observed)])), equations)
    return first._fact(claim, CAYLEY_HAMILTON, defining=[substitute(hyp, apart) for hyp in second.hypotheses])


def _signature(law: Stationary, means: dict[Sym, Expr]) -> list[Expr]:
    """The observed means, and the spectra as rational functions of Z, whose denominators are never zero polynomials."""
    field, found = law.field, [means[x] for x in law.equations.observed]
    for pair in ((i, j) for i, j in law.pairs if i <= j):
        quotients = (map(field.expanded, map(field.reduced, part.spectrum(pair))) for part in law.parts)
        found.append(total(top / bottom for top, bottom in quotients))
    return found


def mirrored(field: Field, poly: Poly, degree: int) -> Poly:
    """z**degree times the polynomial at 1/z."""
    a = field.coefficients(poly)
    return field.in_z([*[field.zero] * (degree + 1 - len(a)), *a[::-1]])
