"""What a model's figures show: derived curves with a simulation over them, and reachable sets."""

from collections.abc import Sequence

import numpy as np

from symgum.errors import InputError, SymgumError
from symgum.gaussian.families import Inclusion, Reach
from symgum.gaussian.model import LinearModel
from symgum.gaussian.simulation import Simulation, number, traced, typical
from symgum.numeric.balls import Array
from symgum.proof.drawings import Dot, Panel, Panels, PlaneSets, Point, Shape
from symgum.proof.linear.transient import first_time
from symgum.proof.record import Figure, Prose, Result
from symgum.regions.outline import outline
from symgum.terms import Eq, Expr, Matrix, Var, all_of, expr, substitute

_MOST_SERIES, _LAGS, _WINDOW, _FREQUENCIES, _MARKS, _TIMES, _RUNS = 3, 20, 1024, 600, 32, 25, 4000
_SQUARE = (-1.1, 1.1, -1.1, 1.1)


def law_figure(model: LinearModel, lags: int = 0) -> Figure:
    """The autocorrelation and the spectrum, or the variance at each time. Free parameters get sample values."""
    run = typical(model.equations, stable=not model.never_stable)
    if run is None:
        raise SymgumError("found no values at which the model can be simulated", "choose stable values with --at")
    fixed = model.at(**{symbol.name: value for symbol, value in run.point.items()})
    shown = range(min(len(model.observed), _MOST_SERIES))
    if model.never_stable:
        panels, what = [_growth(fixed, run, n) for n in shown], "The variance at each time"
    else:
        count = max(lags, _LAGS, 3 * run.depth)
        sample = run.sample(max(_WINDOW, 4 * count)) - run.means[:, None]
        panels = [
            panel for n in shown for panel in _stationary(fixed, sample[:, run.places[model.observed[n]]], n, count)
        ]
        what = "The autocorrelation and the spectral density"
    where: Prose = (", at ", all_of(Eq(p, value) for p, value in run.point.items())) if run.point else ()
    return Figure("law", (f"{what}, derived and simulated", *where, "."), Panels(tuple(panels)))


def _answer(result: Result) -> Expr:
    if not isinstance(result.answer, Expr):
        raise SymgumError(f"there is nothing to draw: {result.reason}")
    return result.answer


def _points(xs: Array, ys: Array) -> tuple[Point, ...]:
    return tuple((float(x), float(y)) for x, y in zip(xs, np.broadcast_to(ys, len(xs)), strict=True))


def _stationary(model: LinearModel, paths: Array, n: int, count: int) -> list[Panel]:
    answers = (_answer(model.autocovariance(k)) for k in range(count + 1))
    exact = np.array([number(a.rows[n][n] if isinstance(a, Matrix) else a, {}) for a in answers])
    name, steps = model.observed[n].name, len(paths)
    if exact[0] <= 0:
        raise SymgumError(f"{name} is constant, so it has no autocorrelation to draw")
    lags = np.arange(count + 1)
    simulated = np.array([np.mean(paths[k:] * paths[: steps - k]) for k in lags])
    taper = np.hanning(steps)
    periodogram = np.mean(np.abs(np.fft.rfft(paths * taper[:, None], axis=0)) ** 2, axis=1) / np.sum(taper**2)
    marked = slice(steps // (4 * _MARKS), None, steps // (2 * _MARKS))
    frequencies, law = np.linspace(0, np.pi, _FREQUENCIES), model.law
    density = number(_answer(model.spectral_density(name)), {law.omega: frequencies})
    of = f" of {name}" * (len(model.observed) > 1)
    marks = _points(2 * np.pi * np.fft.rfftfreq(steps)[marked], periodogram[marked])
    return [
        Panel(
            law.tau,
            f"autocorrelation{of}",
            _points(lags, exact / exact[0]),
            _points(lags, simulated / simulated[0]),
            True,
        ),
        Panel(law.omega, f"spectral density{of}", _points(frequencies, density), marks),
    ]


def _growth(model: LinearModel, run: Simulation, n: int) -> Panel:
    t, series, first = model.equations.time, model.observed[n], first_time(model.equations)
    result = model.variance_at_time(series.name)[0]
    variance, times = _answer(result), np.arange(first, first + _TIMES)
    times = times[[bool(number(substitute(result.statement.children()[0], {t: expr(k)}), {})) for k in times]]  # type: ignore[arg-type]
    exact = [traced(variance, {t: k}) for k in times]
    simulated = run.from_start(_TIMES, _RUNS)[times - first, run.places[series]].var(axis=1)
    return Panel(t, Var(series[t]), _points(times, exact), _points(times, simulated))


def sets_figure(sets: Sequence[Reach], inclusions: Sequence[Inclusion] = ()) -> Figure:
    """From back to front, with the witnesses that tell the sets apart."""
    x, *others = sets[0].correlations
    if others[1:]:
        raise InputError("a figure shows one or two autocorrelations", "choose two lags")
    y = others[0] if others else None
    shapes = [outline(reach.points.formula, x, y, _SQUARE, reach.model.name) for reach in sets]
    smaller_first = bool(inclusions) and inclusions[0].holds and not inclusions[1].holds
    if smaller_first or (not shapes[0].patches and shapes[-1].patches):
        shapes.reverse()
    for found in inclusions:
        if found.witness and y is not None:
            dot = Dot((number(found.witness[x], {}), number(found.witness[y], {})), True)
            shapes.append(Shape(f"{found.inner.model.name} only", dots=(dot,)))
    drawing = PlaneSets(x, y, _SQUARE, tuple(shapes))
    return Figure("sets", ("The reachable autocorrelations. A dashed edge does not belong to its set.",), drawing)
