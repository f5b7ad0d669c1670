"""The mean and the variance at time t, from an initial law. The model need not be stable."""

from functools import cache

from symgum.algebra.grids import Grid
from symgum.algebra.ring import Poly, normal
from symgum.analysis.covariance import Linear
from symgum.analysis.moments import expand_moments, linear_parts
from symgum.proof.kernel import Fact, derive, require
from symgum.proof.linear.recurrences import LINEAR_RECURRENCES, Branch, Series
from symgum.proof.linear.systems import Dynamics, Equations, Member, System
from symgum.terms import (
    TRUE,
    ZERO,
    Call,
    Cov,
    E,
    Eq,
    Expr,
    Formula,
    Index,
    Kind,
    Matrix,
    Sum,
    Sym,
    Var,
    all_of,
    builtin,
    forall,
    implies,
    rational_value,
    substitute,
    walk,
)
from symgum.terms.tidy import product, shifted, total

trace = builtin("trace")


def first_time(equations: Equations) -> int:
    """From this time on, every series follows its equation."""
    return max((time for _, time in equations.start), default=0) + 1


def is_zero_at(equations: Equations, series: Sym, time: int) -> bool:
    """What is not given starts at 0: before the first time, only a series that needs no past follows its equation."""
    remembers = any(lag and source in equations.sides for source, lag in equations.sides[series])
    return (series, time) not in equations.start and time < first_time(equations) and remembers


class Transient:
    def __init__(self, equations: Equations) -> None:
        self.equations, self.first = equations, first_time(equations)
        self._value = cache(self._unrolled)
        members = System(Dynamics(equations), list(equations.sides), equations.sources, {}).members
        state = [self._value(variable, self.first - lag) for variable, lag in members]
        means = [self._moment(E(value)) for value in state]
        covariances = [ZERO if ZERO in (u, v) else self._moment(Cov(u, v)) for u in state for v in state]
        model = Dynamics(equations, [*means, *covariances])
        self.field, size = model.field, len(state)
        self.system = System(model, list(equations.sides), equations.sources, {})
        self.mean = self.field.grid(size, 1, [self.field.values[term] for term in means])
        self.covariance = self.field.grid(size, size, [self.field.values[term] for term in covariances])

    def _unrolled(self, variable: Sym, time: int) -> Expr:
        """In terms of noises and initial values, which are independent."""
        equations = self.equations
        if variable not in equations.sides or (variable, time) in equations.start:
            return variable[time]
        if is_zero_at(equations, variable, time):
            return ZERO
        terms = (product(scale, self._value(v, time - lag)) for (v, lag), scale in equations.sides[variable].items())
        return total([equations.constants.get(variable, ZERO), *terms])

    def _moment(self, moment: Expr) -> Expr:
        equations, expanded = self.equations, expand_moments(moment)

        def value(part: Call) -> Expr:
            (u, i), (v, j) = _member(part.args[0]), _member(part.args[-1])
            if part.name == "E":
                return equations.start.get((u, i), (ZERO, ZERO))[0]
            if (u, i) in equations.start:
                return equations.start[u, i][1] if (u, i) == (v, j) else ZERO
            return equations.covariance(u, v) if i == j else ZERO

        moments = [node for node in walk(expanded) if isinstance(node, Call) and node.name in ("E", "Cov")]
        return normal(substitute(expanded, {node: value(node) for node in moments}))

    def closed_forms(self, n: int, variance: bool, annihilator: Poly) -> list[tuple[Branch, Fact]]:
        """If the annihilator is 0 at z = 1 and cancels the state's moments once, it does so at every later time."""
        field, system = self.field, self.system

        def moved(vector: Linear, of_state: Grid) -> Grid:
            return vector.variance(of_state, system.Q) if variance else vector.mean(of_state)

        a, moments = field.coefficients(annihilator), [self.covariance if variance else self.mean]
        while len(moments) < len(a) + system.size:
            moments.append(moved(system.advance, moments[-1]))
        residual = moments[-1] * field.zero
        for weight, moment in zip(a, reversed(moments), strict=False):
            residual = residual + moment * weight
        require(a[0] == 1 and not sum(a) and field.vanishes(residual), "the moments do not obey this recurrence")
        values = [moved(system.output, moment)[n, n if variance else 0] for moment in moments]
        series = Series.of(field, values, annihilator, field.one, self.first)
        return [(b, self._fact(n, variance, b, LINEAR_RECURRENCES)) for b in series.branches(self.equations.time)]

    def matrices(self, n: int, variance: bool) -> tuple[Matrix, ...]:
        """The row that gives one series, the transition, the first state's moment, and what each step adds to it."""
        system, matrix = self.system, self.field.matrix
        moments = (self.covariance, system.W) if variance else (self.mean, system.advance.constant)
        return Matrix((matrix(system.H).rows[n],)), *map(matrix, (system.F, *moments))

    def matrix_form(self, n: int, variance: bool) -> tuple[Branch, Fact]:
        """The recursion written out, for a model with no readable closed form."""
        system, t = self.system, self.equations.time
        j, steps = self.equations.name("j i", Kind.INTEGER), shifted(t, -self.first)
        H, F, start, added = self.matrices(n, variance)

        def seen(moment: Matrix, after: Expr) -> Expr:
            return trace(H * F**after * moment * (H * F**after).T if variance else H * F**after * moment)

        own = system.R[n, n] if variance else system.output.constant[n, 0]
        inputs = Sum(seen(added, j), j, 0, shifted(t, -self.first - 1))
        value = total([seen(start, steps), inputs, self.field.term(own)])
        branch = Branch(TRUE, self.first, value)
        return branch, self._fact(n, variance, branch)

    def _fact(self, n: int, variance: bool, branch: Branch, *cites: str) -> Fact:
        equations, t = self.equations, self.equations.time
        claim = Eq((Var if variance else E)(equations.observed[n][t]), branch.value)
        follows = forall(t, implies(t >= self.first, all_of(map(equations.equation, equations.sides))))
        hyps = [follows, equations.noise_laws, equations.well_defined, self._initial_law()]
        return derive(implies(all_of([branch.when, t >= branch.start]), claim), hyps=hyps, cites=cites)

    def _initial_law(self) -> Formula:
        equations, t = self.equations, self.equations.time
        state = [(variable, self.first - lag) for variable, lag in self.system.members]
        laws: list[Formula] = [Eq(v[time], self._value(v, time)) for v, time in state]
        given = [x[time] for x, time in equations.start]
        for value, (mean, variance) in zip(given, equations.start.values(), strict=True):
            laws += [Eq(E(value), mean), Eq(Var(value), variance)]
            laws += [Eq(Cov(value, other), 0) for other in given if other != value]
            laws += [forall(t, Eq(Cov(value, noise[t]), 0)) for noise in equations.sources]
        return all_of(laws)


def _member(term: Expr) -> Member:
    match linear_parts(term):
        case [(_, Index(Sym() as variable, (time,)))] if (value := rational_value(time)) is not None:
            return variable, int(value)
    raise TypeError(f"not a value at a fixed time: {term!r}")
