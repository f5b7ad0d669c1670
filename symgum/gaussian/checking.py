"""Cross-checks the statements of a model's results against runs of its equations."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice

import numpy as np

from symgum.algebra.ring import constant_value
from symgum.errors import SymgumError
from symgum.gaussian.families import Inclusion, Reach, admissible
from symgum.gaussian.model import LinearModel
from symgum.gaussian.simulation import Simulation, number, simulations, traced, typical
from symgum.numeric.balls import Array
from symgum.numeric.crosscheck import crosscheck
from symgum.numeric.outcome import CrossCheck, Unsupported
from symgum.proof.linear.transient import first_time
from symgum.proof.record import Result, Verdict
from symgum.regions.sets import RealSet
from symgum.syntax.plain_printer import plain
from symgum.terms import (
    FALSE,
    MOMENTS,
    TRUE,
    And,
    Apply,
    Call,
    Expr,
    Formula,
    Implies,
    Index,
    Not,
    Or,
    Quant,
    Rel,
    Sym,
    all_of,
    conjuncts,
    expr,
    free_symbols,
    substitute,
    walk,
)

_TOLERANCE, _STANDARD_ERRORS = 1e-6, 6
_POINTS, _STEPS, _WINDOW = 60, 6, 64
_NOWHERE = CrossCheck(None, detail="no point was found at which the model can be run for long enough")
_RESPONSE, _SIMULATION = "the equations' impulse response", "a seeded simulation, within 6 standard errors"


class Checker:
    def __init__(self, model: LinearModel) -> None:
        self.model, self.equations = model, model.equations
        self.usual = None if model.never_stable else typical(self.equations)
        self._sample: Array | None = None

    def __call__(self, result: Result, series: Sym | None = None) -> Result:
        """With its cross-check. A spectral density needs to be told its series."""
        if result.verdict is Verdict.OPEN:
            return result
        with np.errstate(all="ignore"):
            if result.label == "stability" and isinstance(result.answer, Formula):
                return replace(result, numeric=self._stability(result.answer))
            try:
                return replace(result, numeric=self._moments(result.statement, "_at_time" in result.label, series))
            except (Unsupported, OverflowError):
                return replace(result, numeric=CrossCheck(None, detail="its numbers are too large for floating point"))

    def _stability(self, condition: Formula) -> CrossCheck:
        clear = [s for s in islice(simulations(self.equations), _POINTS) if abs(s.radius - 1) > 1e-3]
        if not clear:
            radii = [s.radius for s in islice(simulations(self.equations), 5)]
            near = all(condition == (FALSE if radius > 1 - 1e-9 else TRUE) for radius in radii)
            return CrossCheck(True, ("eigenvalues at sampled points",)) if radii and near else _NOWHERE
        values = {p: np.array([s.values[p] for s in clear]) for p in self.equations.parameters}
        wrong = np.flatnonzero(number(condition, values) != np.array([s.radius < 1 for s in clear]))
        return _outcome("eigenvalues at sampled points", clear[wrong[0]] if len(wrong) else None)

    def _moments(self, claim: Formula, transient: bool, series: Sym | None) -> CrossCheck:
        """The claim is a conjunction of equations, under conditions on the parameters and on one index."""
        conditions: list[Formula] = []
        index = self.equations.time if transient else None
        while isinstance(claim, Implies | Quant):
            if isinstance(claim, Quant):
                index, claim = claim.variables[0], claim.body
            else:
                conditions, claim = conditions + conjuncts(claim.premise), claim.conclusion
        bounds = [c for c in conditions if index in free_symbols(c)]
        run = self._where(all_of(c for c in conditions if c not in bounds), transient)
        if run is None:
            return _NOWHERE
        start = first_time(self.equations) if transient else 0
        while not all(number(substitute(bound, {index: expr(start)}), {}) for bound in bounds):
            start += 1
        paths = run.from_start(start - first_time(self.equations) + _STEPS) if transient else None
        scale = np.sum((run.response if paths is None else paths[:1]) ** 2) * 1e-3
        for step in range(start, start + _STEPS) if index else [0]:
            for equation in conjuncts(substitute(claim, {index: expr(step)} if index else {})):
                left, right = self._sides(equation, run, paths, series or self.model.observed[0])
                if not np.allclose(left, right, rtol=_TOLERANCE, atol=_TOLERANCE * scale):
                    return _outcome(_RESPONSE, run)
        if index is None and run is self.usual and (agrees := self._simulated(claim, run)) is not None:
            return replace(_outcome(_RESPONSE, None if agrees else run), methods=(_RESPONSE, _SIMULATION))
        return _outcome(_RESPONSE, None)

    def _where(self, condition: Formula, transient: bool) -> Simulation | None:
        if not transient and self.usual and number(condition, self.usual.values):
            return self.usual
        if not any(isinstance(c, Rel) and c.op == "==" for c in conjuncts(condition)):
            return typical(self.equations, not transient, condition)
        stable = TRUE if transient else self.model.stability().answer
        bound = set(free_symbols(condition))
        others = self.usual or typical(self.equations, stable=False)
        if others is None or not isinstance(stable, Formula):
            return None
        point = {p: value for p, value in others.point.items() if p not in bound}
        try:
            wanted = substitute(all_of([condition, stable, self.model.specification.signs]), point)
            witness = RealSet(tuple(p for p in self.equations.parameters if p in bound), wanted, 2).witness()
        except SymgumError:
            return None
        run = Simulation(self.equations, point | dict(witness.point)) if witness else None
        return run if run and run.is_possible and (transient or run.memory) else None

    def _sides(self, equation: Formula, run: Simulation, paths: Array | None, series: Sym) -> list[Array]:
        values: dict[Sym, Array] = dict(run.values)
        names: dict[Expr, Expr] = {}
        for node in walk(equation):
            if isinstance(node, Apply):
                frequencies = values[free_symbols(node.args[0])[0]] = np.linspace(0.1, 3, _STEPS)
                value = run.density(series, frequencies)
            elif isinstance(node, Call) and node.name in MOMENTS:
                (u, i), (v, j) = self._member(node.args[0]), self._member(node.args[-1])
                if paths is not None:
                    mean, *responses = paths[i - first_time(self.equations), run.places[u]]
                    value = mean if node.name == "E" else np.sum(np.square(responses))
                else:
                    value = run.means[run.places[u]] if node.name == "E" else run.covariance(u, v, i - j)
            else:
                continue
            names[node] = symbol = Sym(f"#moment{len(names)}")
            values[symbol] = value
        return [traced(side, values) for side in substitute(equation, names).children() if isinstance(side, Expr)]

    def _member(self, member: Expr) -> tuple[Sym, int]:
        match member:
            case Index(Sym() as variable, (index,)):
                return variable, int(constant_value(substitute(index, {self.equations.time: expr(0)})) or 0)
        raise TypeError(f"not a member of a series: {member!r}")

    def _simulated(self, claim: Formula, run: Simulation) -> bool | None:
        """Whether sample moments agree too. None if the claim is about none."""
        if self._sample is None:
            self._sample = run.sample(_WINDOW)
        agreements = []
        for equation in conjuncts(claim)[:_POINTS]:
            match equation:
                case Rel(_, Call(name, args), right):
                    (u, i), (v, j) = sorted(map(self._member, (args[0], args[-1])), key=lambda member: -member[1])
                    if i - j > _WINDOW // 2:
                        continue
                    later, earlier = (self._sample[:, run.places[x]] - run.means[run.places[x]] for x in (u, v))
                    products = later[i - j :] * earlier[: _WINDOW - i + j]
                    each = (self._sample[:, run.places[u]] if name == "E" else products).mean(axis=0)
                    slack = _STANDARD_ERRORS * each.std() / np.sqrt(len(each)) + 1e-4 * (abs(each.mean()) + 1e-6)
                    agreements.append(abs(each.mean() - number(right, run.values)) <= slack)
        return all(agreements) if agreements else None


def _outcome(method: str, failure: Simulation | None) -> CrossCheck:
    if failure is None:
        return CrossCheck(True, (method,))
    point = ", ".join(f"{symbol.name} = {plain(value)}" for symbol, value in failure.point.items())
    return CrossCheck(False, (method,), f"at {point}" if point else "")


def _correlations(run: Simulation, lags: Sequence[int]) -> list[float] | None:
    x = run.equations.observed[0]
    variance = run.covariance(x, x, 0)
    return [run.covariance(x, x, k) / variance for k in lags] if variance > 1e-9 else None


def check_reach(found: Reach) -> CrossCheck:
    """Points of the set have parameters whose impulse response gives them, and sampled parameters land in the set."""
    model, points, tried = found.model, found.points, False
    with suppress(SymgumError):
        if (witness := points.witness()) and (values := found.parameters_at(dict(witness.point))) is not None:
            run = Simulation(model.equations, values)
            if run.memory and (actual := _correlations(run, found.lags)):
                if not np.allclose(actual, [number(witness.point[rho], {}) for rho in found.correlations], atol=1e-6):
                    return _outcome(_RESPONSE, run)
                tried = True
    allowed = admissible(model)
    for run in islice(simulations(model.equations), _POINTS // 2):
        if run.radius < 0.9 and number(allowed, run.values) and (actual := _correlations(run, found.lags)):
            rounded = {rho: np.round(value, 14) for rho, value in zip(found.correlations, actual, strict=True)}
            if not _nearly(points.formula, rounded):
                return _outcome(_RESPONSE, run)
            tried = True
    return _outcome(_RESPONSE, None) if tried else _NOWHERE


def _nearly(claim: Formula, values: dict[Sym, Array]) -> bool:
    """True where the claim holds, or fails by no more than the error of a long sum."""
    match claim:
        case And(parts) | Or(parts):
            return (all if isinstance(claim, And) else any)(_nearly(part, values) for part in parts)
        case Rel(_, left, right) if abs(number(left, values) - number(right, values)) < _TOLERANCE:
            return True
    return bool(number(claim, values))


def check_inclusion(found: Inclusion) -> CrossCheck:
    return crosscheck(found.result.statement, ())


def check_same_law(first: LinearModel, second: LinearModel, condition: Formula) -> CrossCheck:
    """At a point that meets the condition, and at one that does not."""
    parameters = tuple(dict.fromkeys((*first.parameters, *second.parameters)))
    variances = [
        v > 0 for m in (first, second) for (u, w), v in m.equations.noises.items() if u == w and free_symbols(v)
    ]
    context, outcome = all_of([admissible(first), admissible(second), *variances]), _NOWHERE
    for expected, wanted in ((True, condition), (False, Not(condition))):
        with suppress(SymgumError):
            if witness := RealSet(parameters, all_of([context, wanted]), 2).witness():
                runs = [Simulation(model.equations, witness.point) for model in (first, second)]
                if all(run.memory for run in runs):
                    lags = range(2 * sum(sum(run.equations.depths.values()) for run in runs) + 2)
                    if np.allclose(_law(runs[0], lags), _law(runs[1], lags), rtol=1e-9, atol=1e-9) != expected:
                        return _outcome(_RESPONSE, runs[0])
                    outcome = _outcome(_RESPONSE, None)
    return outcome


def _law(run: Simulation, lags: range) -> list[float]:
    return [run.means[run.places[x]] for x in run.equations.observed] + run.lags(lags)
