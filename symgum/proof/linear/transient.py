"""The mean and the variance at time t, from an initial law. The model need not be stable."""

from symgum.algebra.grids import Grid
from symgum.algebra.ring import Poly
from symgum.analysis.covariance import Linear
from symgum.proof.kernel import Fact, derive, require
from symgum.proof.linear.systems import Combination, Equations, Member, System, as_linear, combination
from symgum.proof.sequences import LINEAR_RECURRENCES, ClosedForm, Series
from symgum.proof.steps import Method
from symgum.terms import ZERO, Call, Cov, E, Eq, Expr, Formula, Kind, Matrix, Sum, Sym, Var, all_of, forall, implies
from symgum.terms.tidy import shifted, total


def first_time(equations: Equations) -> int:
    """From this time on, every series follows its equation."""
    return max((time for _, time in equations.start), default=0) + 1


def is_zero_at(equations: Equations, series: Sym, time: int) -> bool:
    """What is not given starts at 0: before the first time, only a series that needs no past follows its equation."""
    remembers = any(lag and source in equations.sides for source, lag in equations.sides[series])
    return (series, time) not in equations.start and time < first_time(equations) and remembers


class Transient:
    def __init__(self, whole: System) -> None:
        equations, field = self.equations, self.field = whole.equations, whole.field
        self.system, self.first = System(equations, field, whole.ranks, {}), first_time(equations)
        self._early: dict[Member, Combination] = {}
        self._supposed: list[Formula] = []
        self._series: dict[tuple[int, bool], Series] = {}
        state = [self._unrolled(variable, self.first - lag) for variable, lag in self.system.members]
        given, noises = list(equations.start), [m for m in self._early if m[0] in equations.sources]
        means, variances = ([field.values[law[n]] for law in equations.start.values()] for n in (0, 1))
        independent = [value * int(i == j) for i, value in enumerate(variances) for j in range(len(given))]
        white = [field.values[equations.covariance(u, v) if i == j else ZERO] for u, i in noises for v, j in noises]
        start, m, n = as_linear(field, state, given, noises), len(given), len(noises)
        self.mean = start.mean(field.grid(m, 1, means))
        self.covariance = start.variance(field.grid(m, m, independent), field.grid(n, n, white))

    def _unrolled(self, variable: Sym, time: int) -> Combination:
        """In terms of noises and initial values. It notes each equation that it uses."""
        equations, member = self.equations, (variable, time)
        if member in self._early:
            return self._early[member]
        if variable not in equations.sides or member in equations.start:
            self._early[member] = {member: self.field.one}
        elif is_zero_at(equations, variable, time):
            self._early[member] = {}
            self._supposed.append(Eq(variable[time], 0))
        else:
            terms = [(scale, self._unrolled(v, time - lag)) for (v, lag), scale in equations.sides[variable].items()]
            self._early[member] = combination(self.field, equations.constants.get(variable, ZERO), terms)
            self._supposed.append(equations.equation(variable, time))
        return self._early[member]

    def series(self, n: int, variance: bool, annihilator: Poly) -> Series:
        """If the annihilator is 0 at z = 1 and cancels the state's moments once, it does so at every later time."""
        field, system = self.field, self.system

        def moved(vector: Linear, of_state: Grid) -> Grid:
            return vector.variance(of_state, system.Q) if variance else vector.mean(of_state)

        a, moments = field.coefficients(annihilator), [self.covariance if variance else self.mean]
        while len(moments) < len(a) + system.size:
            moments.append(moved(system.advance, moments[-1]))
        residual = sum((moments[-k] * weight for k, weight in enumerate(a, 1)), moments[0] * field.zero)
        require(a[:1] == [1] and not sum(a) and field.vanishes(residual), "the moments do not obey this recurrence")
        values = [moved(system.output, moment)[n, n if variance else 0] for moment in moments]
        return self._series.setdefault((n, variance), Series.of(field, values, annihilator, field.one, self.first))

    def closed_form(self, n: int, variance: bool, form: ClosedForm) -> tuple[Expr, Fact]:
        """Of a moment whose `series` is known."""
        t = self.equations.time
        when = self._series[n, variance].check(form, t)
        return form.value, self._fact(n, variance, all_of([when, t >= form.start]), form.value, LINEAR_RECURRENCES)

    def matrices(self, n: int, variance: bool) -> tuple[Matrix, ...]:
        """The row that gives one series, the transition, the first state's moment, and what each step adds to it."""
        system, matrix = self.system, self.field.matrix
        moments = (self.covariance, system.W) if variance else (self.mean, system.advance.constant)
        return Matrix((matrix(system.H).rows[n],)), *map(matrix, (system.F, *moments))

    def matrix_form(self, n: int, variance: bool) -> tuple[Expr, Fact]:
        """The recursion written out, for a model with no readable closed form."""
        system, t, j = self.system, self.equations.time, self.equations.name("j i", Kind.INTEGER)
        H, F, start, added = self.matrices(n, variance)

        def seen(moment: Matrix, after: Expr) -> Expr:
            return Call("trace", (H * F**after * moment * (H * F**after).T if variance else H * F**after * moment,))

        own = system.R[n, n] if variance else system.output.constant[n, 0]
        inputs = Sum(seen(added, j), j, 0, shifted(t, -self.first - 1))
        value = total([seen(start, shifted(t, -self.first)), inputs, self.field.term(own)])
        return value, self._fact(n, variance, t >= self.first, value)

    def _fact(self, n: int, variance: bool, when: Formula, value: Expr, *cites: str) -> Fact:
        equations, t = self.equations, self.equations.time
        follows = forall(t, implies(t >= self.first, all_of(map(equations.equation, equations.sides))))
        laws, given = list(self._supposed), {x[time]: law for (x, time), law in equations.start.items()}
        for x, (mean, spread) in given.items():
            laws += [Eq(E(x), mean), Eq(Var(x), spread), *(Eq(Cov(x, other), 0) for other in given if other != x)]
            laws += [forall(t, Eq(Cov(x, noise[t]), 0)) for noise in equations.sources]
        claim = implies(when, Eq((Var if variance else E)(equations.observed[n][t]), value))
        return derive(
            claim,
            hyps=[follows, equations.noise_laws, equations.well_defined, all_of(laws)],
            cites=cites,
            by=Method.LINEAR_MODELS,
        )
