"""`LinearModel`: what can be derived from the equations of one linear Gaussian model."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cached_property
from itertools import count, islice, product
from typing import Any

from symgum import limits
from symgum.algebra.work import OutOfTime, OutOfWork, Work
from symgum.errors import InputError, LimitError, RuleError, SymgumError
from symgum.gaussian.closed_forms import closed_forms
from symgum.gaussian.layout import shares, state_space_of
from symgum.gaussian.moments import moment_annihilator, state_covariance, stationary_means
from symgum.gaussian.shortening import (
    connected,
    quickly,
    right_side,
    simpler_stability,
    with_short_premise,
    without_implied,
)
from symgum.gaussian.specification import Specification
from symgum.gaussian.spectra import spectral_quotient
from symgum.proof import kernel
from symgum.proof.kernel import Fact
from symgum.proof.linear.stability import restated, stability
from symgum.proof.linear.stationary import Pair, Stationary
from symgum.proof.linear.systems import Member, System
from symgum.proof.linear.transient import Transient
from symgum.proof.record import Result, Verdict
from symgum.proof.sequences import ClosedForm
from symgum.syntax.plain_reader import read_expr, read_formula
from symgum.terms import (
    FALSE,
    TRUE,
    ZERO,
    Expr,
    Formula,
    Iff,
    Matrix,
    Not,
    Sym,
    Term,
    all_of,
    conjuncts,
    expr,
    formula,
    substitute,
)
from symgum.workers import renew_time

_CLOSED_FORM_WORK, _MOST_CASES = 1_000_000, 16
_CLOSED_FORM_DEGREES = {True: 13, False: 4}  # of the dynamics, for numbers and for parameters


class LinearModel:
    """Each method gives a `Result`: its `answer` is a term, and its verdict is `open` if the work ran out.

    With several observed series, the mean is a column and an autocovariance is the matrix of Cov(x_i[t + k], x_j[t]).
    """

    def __init__(self, specification: Specification, name: str, timeout: float | None = None) -> None:
        self.specification, self.name, self.timeout = specification, name, timeout
        self.equations = specification.equations
        self.parameters, self.observed = self.equations.parameters, self.equations.observed
        self._failure: Exception | None = None

    @cached_property
    def system(self) -> System:
        return state_space_of(self.equations)

    def at(self, /, **values: Any) -> LinearModel:
        """The model with numbers or formulas in place of some parameters."""
        terms = {Sym(name): read_expr(v) if isinstance(v, str) else expr(v) for name, v in values.items()}
        return LinearModel(self.specification.at(terms), self.name, self.timeout)

    def assuming(self, *claims: Any, name: str | None = None) -> LinearModel:
        """The family with more constraints, on parameters or on moments such as Var(x[t])."""
        names = {symbol.name: symbol for symbol in (self.equations.time, *self.equations.sides)}
        added = [read_formula(claim, names) if isinstance(claim, str) else formula(claim) for claim in claims]
        changed = replace(self.specification, constraints=(*self.specification.constraints, *added))
        return LinearModel(changed, name or self.name, self.timeout)

    def apart_from(self, other: LinearModel) -> LinearModel:
        """With the suffix _2 on each parameter that the other model has too."""
        taken = {p.name for p in (*self.parameters, *other.parameters)}
        shared = (p.name for p in self.parameters if p in other.parameters)
        return self.at(**{name: Sym(next(n for k in count(2) if (n := f"{name}_{k}") not in taken)) for name in shared})

    def observing(self, *names: str) -> LinearModel:
        """The same model, with these series observed."""
        series = {x.name: x for x in self.equations.sides}
        if not names or not set(names) <= set(series):
            raise InputError(f"cannot observe {', '.join(names) or 'nothing'}", f"choose among {', '.join(series)}")
        equations = replace(self.equations, observed=tuple(series[name] for name in names))
        return LinearModel(replace(self.specification, equations=equations), self.name, self.timeout)

    def attempt(self, label: str, title: str, derive: Callable[[], tuple[Term, Fact]]) -> Result:
        """The result of a derivation that has its own budget of work."""
        return self._cases(label, title, lambda: [derive()])[0]

    def _cases(self, label: str, title: str, derive: Callable[[], Sequence[tuple[Term, Fact]]]) -> list[Result]:
        try:
            with self.working():
                found = derive()
        except (OutOfWork, OutOfTime, LimitError) as stop:
            cause = "the time ran out" if isinstance(stop, OutOfTime) else "the formulas grow too large"
            reason = f"{cause}; give values to some parameters" if self.parameters else cause
            return [Result(label, TRUE, Verdict.OPEN, title=(title,), reason=reason)]
        names = [
            (f"{label}_{n}", f"{title}, case {n}") if found[1:] else (label, title) for n in range(1, len(found) + 1)
        ]
        return [proved(*name, fact, answer=answer) for name, (answer, fact) in zip(names, found, strict=True)]

    @contextmanager
    def working(self) -> Iterator[Work]:
        field = self.system.field
        field.work = Work(self.timeout)
        renew_time()
        try:
            yield field.work
        finally:
            field.work = Work()

    @cached_property
    def _schur_cohn(self) -> Fact:
        return stability(self.system)

    @cached_property
    def _unstable(self) -> Fact | None:
        """That the test's condition is equivalent to False, if a little work shows it."""
        stable = right_side(self._schur_cohn)
        at_the_origin = substitute(stable, dict.fromkeys(self.parameters, ZERO))  # which spares most models a search
        return None if kernel.decide(at_the_origin) else quickly(Iff(stable, FALSE))

    @cached_property
    def _stability(self) -> Result:
        def derive() -> tuple[Formula, Fact]:
            fact = restated(self._schur_cohn, self._unstable) if self._unstable else self._schur_cohn
            for group in connected(conjuncts(right_side(fact))):
                for same in () if right_side(fact) == FALSE else simpler_stability(group):
                    fact = restated(fact, same)
            return right_side(fact), fact

        return self.attempt("stability", "stability", derive)

    def stability(self) -> Result:
        """The parameters for which every eigenvalue of the dynamics is inside the unit circle."""
        return self._stability

    @property
    def never_stable(self) -> bool:
        return self._stability.answer == FALSE

    @cached_property
    def law(self) -> Stationary:
        """The checked stationary law. It raises `OutOfWork` or `OutOfTime` if it is too large."""
        if self._unstable:
            raise SymgumError("the model is never stable, so it has no stationary law", "ask for variance_at_time()")
        if self._failure:
            raise self._failure
        try:
            return Stationary(self.system, shares(self.system), state_covariance)
        except (OutOfWork, OutOfTime) as stop:
            self._failure = stop  # or every later result would spend as long again
            raise

    @cached_property
    def means(self) -> tuple[dict[Sym, Expr], Fact]:
        """Of every series, observed or not."""
        return self.law.means(*stationary_means(self.system))

    def mean(self) -> Result:
        def derive() -> tuple[Expr, Fact]:
            values, fact = self.means
            return self._shaped([values[x] for x in self.observed], 1), fact

        return self.attempt("mean", "the mean", derive)

    @property
    def state(self) -> list[Expr]:
        """The entries of the state, in the order of its covariance matrix."""
        return [self.equations.at(*member) for member in self.system.members]

    def state_covariance(self) -> Result:
        """Its statement has each distinct entry once."""

        def derive() -> tuple[Matrix, Fact]:
            members, places, distinct = (
                self.system.members,
                dict[tuple[Sym, Sym, int], int](),
                list[tuple[Member, Member]](),
            )
            for (u, i), (v, j) in product(members, repeat=2):
                if (u, v, j - i) not in places:
                    places[u, v, j - i] = places[v, u, i - j] = len(distinct)
                    distinct.append(((u, i), (v, j)))
            values, fact = self.law.covariances(distinct)
            return Matrix(tuple(tuple(values[places[u, v, j - i]] for v, j in members) for u, i in members)), fact

        return self.attempt("state_covariance", "the state covariance", derive)

    def autocovariance(self, lag: int) -> Result:
        if abs(lag) > limits.MODEL_LAG:
            raise LimitError(f"the lag is above {limits.MODEL_LAG:,}", "use the closed form or the recurrence")

        def derive() -> tuple[Expr, Fact]:
            values, fact = self.law.lag(abs(lag))
            if lag < 0:
                values = [values[self.law.pairs.index(pair[::-1])] for pair in self.law.pairs]
            return self._shaped(values, len(self.observed)), fact

        return self.attempt(f"lag_{lag}", f"lag {lag}", derive)

    def recurrence(self, later: str | None = None, earlier: str | None = None) -> Result:
        """How a lag follows from those before it. The answer is the right side, in `tau`."""
        pair = self._pair(later, earlier)
        return self.attempt(*self._named("recurrence", "the recurrence", pair), lambda: self.law.recurrence(pair))

    def closed_form(self, later: str | None = None, earlier: str | None = None) -> list[Result]:
        """The autocovariance in `tau`, one result for each case. There is none if the poles are not readable."""
        pair = self._pair(later, earlier)

        def derive() -> list[tuple[Expr, Fact]]:
            law = self.law
            each = (islice(closed_forms(part.series(pair), law.tau), _MOST_CASES) for part in law.parts)
            return _proved_cases(islice(product(*each), _MOST_CASES), lambda forms: law.closed_form(pair, forms))

        return self._cases(*self._named("closed_form", "the closed form", pair), derive)

    def spectral_density(self, series: str | None = None) -> Result:
        """The sum of the autocovariances times cos(tau*omega) over all whole tau, in `omega`."""
        pair = self._pair(series, series)

        def derive() -> tuple[Expr, Fact]:
            law = self.law
            return law.spectrum(pair[0], [spectral_quotient(part, pair[0], law.omega) for part in law.parts])

        return self.attempt(*self._named("spectrum", "the spectral density", pair), derive)

    def variance_at_time(self, series: str | None = None) -> list[Result]:
        """From the initial law, one result for each case. What is not given starts at 0."""
        return self._at_time(self._pair(series, series), variance=True)

    def mean_at_time(self, series: str | None = None) -> list[Result]:
        return self._at_time(self._pair(series, series), variance=False)

    @cached_property
    def transient(self) -> Transient:
        return Transient(self.system)

    def _at_time(self, pair: Pair, variance: bool) -> list[Result]:
        def derive() -> list[tuple[Expr, Fact]]:
            transient, field, n, found = self.transient, self.system.field, pair[0], []
            with field.work.attempt(_CLOSED_FORM_WORK):
                characteristic = self.system.characteristic
                if characteristic.degrees()[-1] <= _CLOSED_FORM_DEGREES[field.numeric] or not variance:
                    series = transient.series(n, variance, moment_annihilator(field, characteristic, variance))
                    choices = ([form] for form in closed_forms(series, self.equations.time))
                    found = _proved_cases(choices, lambda forms: transient.closed_form(n, variance, *forms))
            return found or [transient.matrix_form(n, variance)]

        word = "variance" if variance else "mean"
        return self._cases(*self._named(f"{word}_at_time", f"the {word} at each time", pair), derive)

    def _pair(self, later: str | None, earlier: str | None) -> Pair:
        names = [x.name for x in self.observed]
        chosen = [later or names[0], earlier or later or names[0]]
        for name in set(chosen) - set(names):
            raise InputError(f"{name} is not observed", f"choose among {', '.join(names)}")
        return names.index(chosen[0]), names.index(chosen[1])

    def _named(self, label: str, title: str, pair: Pair) -> tuple[str, str]:
        names = list(dict.fromkeys(self.observed[n].name for n in pair))
        return ("_".join([label, *names]), f"{title} of {' and '.join(names)}") if self.observed[1:] else (label, title)

    def _shaped(self, values: Sequence[Expr], width: int) -> Expr:
        rows = tuple(tuple(values[n : n + width]) for n in range(0, len(values), width))
        return Matrix(rows) if self.observed[1:] else values[0]


def proved(label: str, title: str, fact: Fact, **more: Any) -> Result:
    """The only way in which this package calls a result proved."""
    return Result(label, fact.claim, Verdict.PROVED, title=(title,), given=all_of(fact.given), cites=fact.cites, **more)


def _proved_cases(
    choices: Iterable[Sequence[ClosedForm]], rule: Callable[[Sequence[ClosedForm]], tuple[Expr, Fact]]
) -> list[tuple[Expr, Fact]]:
    """Without those that cannot occur, or that the rule does not accept."""
    found = []
    for forms in choices:
        if (when := all_of(form.when for form in forms)) == TRUE or not quickly(Not(when)):
            with suppress(RuleError):
                value, fact = rule(forms)
                for form in forms:
                    fact = without_implied(fact, form.when, [radicand > 0 for radicand in form.radicands])
                found.append((value, with_short_premise(fact)))
    return found
