"""A model as a family of laws: the autocorrelations that it reaches, and how two families compare."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from symgum.algebra.ring import constant_value, factor, normal
from symgum.algebra.work import OutOfTime, OutOfWork, Work
from symgum.errors import InputError, SymgumError
from symgum.gaussian.model import LinearModel, proved
from symgum.gaussian.moments import stationary_means
from symgum.gaussian.shortening import quickly, right_side, shortened, without_redundancy
from symgum.gaussian.solution_families import as_families
from symgum.proof import kernel
from symgum.proof.kernel import Fact
from symgum.proof.linear import stationary
from symgum.proof.linear.stability import restated
from symgum.proof.record import Result, Verdict
from symgum.regions.eliminate import region
from symgum.regions.sets import RealSet
from symgum.syntax.plain_printer import plain
from symgum.terms import (
    FALSE,
    MOMENTS,
    TRUE,
    Call,
    Eq,
    Expr,
    Formula,
    Iff,
    Implies,
    Index,
    Not,
    Or,
    Sym,
    all_of,
    any_of,
    conjuncts,
    exists,
    expr,
    free_symbols,
    implies,
    substitute,
    walk,
)

_COMPARISON_WORK = 100_000


@dataclass(frozen=True)
class Reach:
    """`conditions` ties the `correlations` to the parameters, and `result` has eliminated the parameters."""

    model: LinearModel
    lags: tuple[int, ...]
    correlations: tuple[Sym, ...]
    conditions: Formula
    result: Result

    @property
    def points(self) -> RealSet:
        if not isinstance(self.result.answer, Formula):
            raise SymgumError(f"the reachable set is open: {self.result.reason}")
        return RealSet(self.correlations, self.result.answer, self.model.timeout)

    def parameters_at(self, point: dict[Sym, Expr]) -> dict[Sym, Expr] | None:
        """Parameters that reach the point, if some can be found."""
        with suppress(SymgumError):
            if found := RealSet(self.model.parameters, substitute(self.conditions, point), 5).witness():
                return dict(found.point)
        return None


@dataclass(frozen=True)
class Inclusion:
    """Whether the `inner` set lies in the `outer` one; if not, a `witness` and the `parameters` that reach it."""

    inner: Reach
    outer: Reach
    result: Result
    holds: bool | None
    witness: dict[Sym, Expr] | None = None
    parameters: dict[Sym, Expr] | None = None


def admissible(model: LinearModel) -> Formula:
    """The model is stable, its noises exist, and the user's constraints hold."""
    stable, specification = model.stability().answer, model.specification
    if not isinstance(stable, Formula):
        raise OutOfWork
    if stable == FALSE:
        return FALSE
    constraints = all_of(specification.constraints)
    moments = [node for node in walk(constraints) if isinstance(node, Call) and node.name in MOMENTS]
    constraints = substitute(constraints, {moment: _stationary_value(model, moment) for moment in moments})
    return all_of([stable, specification.signs, model.equations.well_defined, constraints])


def _lag(moment: Call, model: LinearModel) -> int:
    times = [member.indices[0] if isinstance(member, Index) else model.equations.time for member in moment.args]
    if (lag := constant_value(times[0] - times[-1])) is None or lag.denominator != 1:
        raise InputError(
            f"the lag in {plain(moment)} is not a number", "write Cov(x[t], x[t-1])", model.specification.file
        )
    return int(lag)


def _stationary_value(model: LinearModel, moment: Call) -> Expr:
    series, lag = [free_symbols(member)[0] for member in moment.args], _lag(moment, model)
    if moment.name == "E":
        return model.means[0][series[0]]
    names = dict.fromkeys(x.name for x in (series if lag >= 0 else series[::-1]))
    return model.observing(*names).law.lag(abs(lag))[0][len(names) - 1]


def correlation_symbols(models: Sequence[LinearModel], lags: Sequence[int]) -> tuple[Sym, ...]:
    if not lags or min(lags) < 1 or len(set(lags)) < len(lags):
        raise InputError("choose distinct lags from 1 up", "for example 1,2")
    taken = {p.name for model in models for p in model.parameters}
    stem = next(s for s in ("rho", "varrho", "R", "corr") if not taken.intersection(f"{s}_{k}" for k in lags))
    return tuple(Sym(f"{stem}_{k}") for k in lags)


def reachable(
    model: LinearModel, lags: Sequence[int] = (1, 2), names: Sequence[Sym] = (), label: str = "reachable"
) -> Reach:
    """The autocorrelations at these lags that admissible parameters give, for the first observed series."""
    correlations = tuple(names) or correlation_symbols([model], lags)
    conditions: Formula = TRUE
    cites = list(model.stability().cites)

    def derive() -> tuple[Formula, Fact]:
        nonlocal conditions
        conditions = admissible(model)
        if conditions != FALSE:
            at_lag = dict(zip(lags, correlations, strict=True))
            conditions = all_of([conditions, *_correlations_are(model, at_lag, conditions)])
            cites.extend((stationary.UNIQUENESS, stationary.CAYLEY_HAMILTON))
        used = [p for p in model.parameters if p in free_symbols(conditions)]
        try:
            found = region(exists(used, conditions), model.timeout)
        except InputError as error:
            raise InputError(
                f"a reachable set needs algebraic coefficients: {error.message}",
                "give them values",
                model.specification.file,
            ) from None
        if found.answer is None or found.fact is None:
            raise OutOfTime if "time" in found.reason else OutOfWork
        return found.answer, found.fact

    result = model.attempt(label, f"the set that {model.name} reaches", derive)
    return Reach(model, tuple(lags), correlations, conditions, replace(result, cites=tuple(cites)))


def _correlations_are(model: LinearModel, correlations: dict[int, Sym], context: Formula) -> list[Formula]:
    """That each is its lag over the variance; or equations of lower degree that are proved to say the same."""
    variance = factor(model.law.lag(0)[0][0])
    if constant_value(variance) == 0:
        return [FALSE]
    values = {rho: factor(model.law.lag(k)[0][0] / variance) for k, rho in correlations.items()}
    explicit, premise = [Eq(rho, value) for rho, value in values.items()], all_of([context, variance > 0])
    lower = _by_recurrence(model, correlations, values)
    for kept in (0, 1):  # an autoregression's recurrence holds from lag 1, and is linear in its coefficients
        equations = [lower.get(n, equation) if n >= kept else equation for n, equation in enumerate(explicit)]
        same = Implies(premise, Iff(all_of(equations), all_of(explicit)))
        if equations != explicit and quickly(same, _COMPARISON_WORK):
            return [variance > 0, *equations]
    return [variance > 0, *explicit]


def _by_recurrence(model: LinearModel, correlations: dict[int, Sym], values: dict[Sym, Expr]) -> dict[int, Formula]:
    """By their places, the chosen lags that the recurrence gives from other chosen lags."""
    known, earlier = {0: expr(1), **correlations}, model.law.recurrence((0, 0))[0]
    found: dict[int, Formula] = {}
    for n, (k, rho) in enumerate(correlations.items()):
        now = substitute(earlier, {model.law.tau: expr(k)})
        behind = {m: abs(_lag(m, model)) for m in walk(now) if isinstance(m, Call) and m.name == "Cov"}
        if set(behind.values()) <= set(known):
            value = normal(substitute(now, {m: known[lag] for m, lag in behind.items()}))
            if constant_value(substitute(rho - value, values)) == 0:
                found[n] = Eq(rho, value)
    return found


def inclusion(inner: Reach, outer: Reach, label: str = "inclusion") -> Inclusion:
    cites = tuple(dict.fromkeys((*inner.result.cites, *outer.result.cites)))
    try:
        found = inner.points.within(outer.points)
    except SymgumError as error:
        title = f"{inner.model.name} against {outer.model.name}"
        return Inclusion(inner, outer, Result(label, TRUE, Verdict.OPEN, title=(title,), reason=error.message), None)
    if found.fact:
        result = proved(label, f"{outer.model.name} reaches all that {inner.model.name} does", found.fact)
        return Inclusion(inner, outer, replace(result, cites=cites), True)
    if found.witness is None:
        raise SymgumError("one set is not within the other, but no point shows it")
    point = {rho: found.witness.point[rho] for rho in inner.correlations}
    at = all_of(Eq(rho, value) for rho, value in point.items())
    claim = implies(at, all_of([inner.points.formula, Not(outer.points.formula)]))
    title = f"a point that {inner.model.name} reaches and {outer.model.name} does not"
    fact = quickly(claim, _COMPARISON_WORK) or found.witness.fact
    result = replace(proved(label, title, fact, kind="example", answer=at), cites=cites)
    return Inclusion(inner, outer, result, False, point, inner.parameters_at(point))


def compare_families(
    first: LinearModel, second: LinearModel, lags: Sequence[int] = (1, 2)
) -> tuple[Inclusion, Inclusion]:
    """Whether the first family's autocorrelations are among the second's, and the other way round."""
    names = correlation_symbols([first, second], lags)
    one, other = reachable(first, lags, names, "reachable_1"), reachable(second, lags, names, "reachable_2")
    return inclusion(one, other, "first_in_second"), inclusion(other, one, "second_in_first")


def same_law(first: LinearModel, second: LinearModel) -> Result:
    """The condition under which admissible parameters give one law. A name in both models is one parameter."""
    if len(first.observed) != len(second.observed):
        counts = f"{len(first.observed)} and {len(second.observed)}"
        raise InputError(f"the models observe {counts} series", "observe as many in each")
    for model in (first, second):
        if model.never_stable:
            raise InputError(
                f"{model.name} is never stable, so it has no stationary law to compare", None, model.specification.file
            )
    context: Formula = TRUE

    def derive() -> tuple[Formula, Fact]:
        nonlocal context
        context = all_of([admissible(first), admissible(second)])
        fact = stationary.same_law((first.law, second.law), [stationary_means(m.system) for m in (first, second)])
        if (condition := right_side(fact)) != TRUE and (same := _shortened_within(condition, context)):
            fact = restated(fact, same)
        return right_side(fact), fact

    with second.working():
        result = first.attempt("same_law", "when the laws are the same", derive)
    return replace(result, assumptions=tuple(conjuncts(context)))


def _shortened_within(condition: Formula, context: Formula) -> Fact | None:
    """An equivalent wherever the context holds: without the parts that it implies, or rules out."""
    for answer in _shorter_forms(condition, context):
        if proof := quickly(Implies(context, Iff(condition, answer)), _COMPARISON_WORK):
            return kernel.detach(proof, kernel.assume(context))
    return None


def _shorter_forms(condition: Formula, context: Formula) -> Iterator[Formula]:
    """The best first: solved equations say more than a system of them, even where they are longer."""
    work, solved = Work(), None
    with suppress(InputError), work.attempt(_COMPARISON_WORK):
        solved = as_families(condition, context, work)
    if solved is not None:
        yield _pruned(solved, context)
    if quickly(Not(all_of([context, condition])), _COMPARISON_WORK):
        yield FALSE
    answers = [condition]
    for whole in (condition, all_of([context, condition])):
        if same := shortened(whole, _COMPARISON_WORK):
            answers.append(right_side(same))
    yield min((_pruned(one, context) for one in answers), key=lambda one: len(plain(one)))


def _pruned(claim: Formula, context: Formula) -> Formula:
    if isinstance(claim, Or):
        return any_of(_pruned(part, context) for part in claim.parts if not quickly(Not(all_of([context, part]))))
    kept = without_redundancy(conjuncts(claim), context)
    return all_of(_pruned(part, context) if isinstance(part, Or) else part for part in kept)
