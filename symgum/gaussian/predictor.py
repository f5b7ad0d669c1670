"""The steady-state Kalman predictor: a model with no state noise and the same law."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np
from flint import fmpq

from symgum.algebra.grids import Grid, Scalar
from symgum.algebra.ring import normal
from symgum.algebra.surds import square_root
from symgum.algebra.work import OutOfTime
from symgum.errors import RuleError
from symgum.gaussian.layout import state_space_of
from symgum.gaussian.matrices import state_space
from symgum.gaussian.model import LinearModel, proved
from symgum.gaussian.polynomials import solve
from symgum.gaussian.shortening import quickly
from symgum.gaussian.simulation import Simulation, typical
from symgum.numeric.balls import Array
from symgum.numeric.outcome import CrossCheck
from symgum.numeric.threads import one_thread
from symgum.proof import kernel
from symgum.proof.kernel import Fact
from symgum.proof.linear.riccati import Solution, certify, nonzero, riccati_equations, shown, symbols
from symgum.proof.linear.systems import System
from symgum.proof.record import Result, Verdict
from symgum.terms import (
    FALSE,
    TRUE,
    ZERO,
    Eq,
    Expr,
    Implies,
    Matrix,
    Not,
    Sym,
    all_of,
    conjuncts,
    decimal,
    substitute,
)
from symgum.terms.tidy import total, unsigned

_EXACT_WORK, _ITERATIONS, _DIGITS = 1_000_000, 5_000, 9
_OPERATIONS, _LARGEST_RUN = 2_000_000_000, 60
_LABEL, _TITLE = "predictor", "the steady-state predictor"


@dataclass(frozen=True)
class Predictor:
    """state[t + 1] = A*state[t] + K*x[t], and x[t] = H*state[t] + N(0, B), for the centred series x.

    `matrices` holds A, K, H, B and the error covariance Sigma. A numeric result holds at the parameters `point`.
    """

    result: Result
    matrices: dict[str, Matrix]
    point: dict[Sym, Expr]
    discriminant: Expr | None = None

    def as_model(self) -> LinearModel:
        A, K, H, B = (self.matrices[name] for name in "AKHB")
        return state_space(A, H, None, B, feedback=K, name="predictor")


@one_thread()
def steady_state(model: LinearModel) -> Predictor:
    """Exact where the noises can be read off the past, the state is scalar, or the solution is rational."""
    system = model.system
    with suppress(OutOfTime), model.working() as work, work.attempt(_EXACT_WORK):
        for candidate, solution in _candidates(model, system):
            with suppress(RuleError):
                matrices, fact = certify(candidate, solution)
                discriminant = None
                if solution.margin is not None and model.parameters:
                    discriminant, fact = _by_discriminant(model, fact)
                if (fact := _settled(fact)).given != (FALSE,):
                    result = proved(_LABEL, _TITLE, fact)
                    run = typical(model.equations, False, result.given)
                    return replace(_checked(model, result, matrices, run, {}), discriminant=discriminant)
    run = typical(model.equations, stable=not model.never_stable) or typical(model.equations, stable=False)
    if run is None or (found := _in_floats(system, run)) is None:
        reason = "found no stabilising solution whose innovation variance is invertible"
        return Predictor(Result(_LABEL, TRUE, Verdict.OPEN, title=(_TITLE,), reason=reason), {}, {})
    names, scale = symbols(system), np.abs(found["B"]).max()
    matrices = {name: _rounded(array, 1e-12 * (1 if name in "AK" else scale)) for name, array in found.items()}
    claim = all_of(Eq(names[name], shown(matrices[name], names[name])) for name in ("Sigma", "K", "B"))
    result = Result(
        _LABEL, claim, Verdict.NUMERIC, title=(_TITLE,), reason=f"it was solved in floating point, to {_DIGITS} digits"
    )
    return _checked(model, result, matrices, run, dict(run.point))


def same_moments(model: LinearModel, found: Predictor) -> Result:
    """That P - Sigma solves the predictor's Lyapunov equation, and gives the model's variance and its N."""
    system = model.system
    F, H, W, S, R, Sigma, K, B = symbols(system).values()
    P = model.equations.name("P Pi", shape=F.shape)
    Ft, Ht, Kt = (symbol.T if symbol.shape else symbol for symbol in (F, H, K))
    rest = P - Sigma
    claim = all_of(
        [
            Eq(rest, F * rest * Ft + K * B * Kt),
            Eq(H * P * Ht + R, H * rest * Ht + B),
            Eq(F * P * Ht + S, F * rest * Ht + K * B),
        ]
    )
    premises = [*riccati_equations(system), Eq(P, F * P * Ft + W)]
    label, title, check = "predictor_law", "the predictor has the same law", _same_lags(model, found)
    if fact := kernel.decide(claim, list(map(kernel.assume, premises))):
        return proved(label, title, fact, numeric=check)
    return Result(label, claim, Verdict.OPEN, title=(title,), numeric=check)


def _same_lags(model: LinearModel, found: Predictor) -> CrossCheck:
    unchecked = CrossCheck(None, detail="the predictor is too large, or forgets too slowly, to be run")
    if model.system.size > _LARGEST_RUN:
        return unchecked
    equations, given = model.equations, found.result.given
    run = Simulation(equations, found.point) if found.point else typical(equations, True, given)
    if run is None or not run.memory:
        return unchecked
    twin = Simulation(found.as_model().equations, run.point)
    mine, theirs = (one.lags(range(2 * model.system.size + 1)) for one in (run, twin))
    return CrossCheck(np.allclose(mine, theirs, 1e-5, 1e-6 * np.abs(mine).max()), ("both models' impulse responses",))


def _candidates(model: LinearModel, system: System) -> Iterator[tuple[System, Solution]]:
    field = system.field
    scalar = system.size == system.H.nrows() == 1
    if not scalar or not system.R[0, 0] or system.W[0, 0] * system.R[0, 0] == system.S[0, 0] ** 2:
        yield from _with_gain(system, system.W * field.zero)
        yield from _with_gain(system, system.W)
    if field.numeric and not scalar and (found := _in_floats(system, Simulation(model.equations, {}))):
        nearest = [Fraction(value).limit_denominator(10**6) for value in found["Sigma"].ravel()]
        guess = field.grid(system.size, system.size, [fmpq(v.numerator, v.denominator) for v in nearest])
        yield from _with_gain(system, guess)
    if scalar:
        root = square_root(field.term(_quadratic(system)[2]))
        wider = state_space_of(model.equations, [root])
        lead, middle, _ = _quadratic(wider)
        field, margin = wider.field, wider.field.values[root]
        error, bottom = field.grid(1, 1, [margin - middle]), 2 * lead
        gain = wider.advance.covariance(wider.output, error, noise := wider.Q * bottom)
        yield wider, Solution(error, bottom, gain, wider.output.variance(error, noise)[0, 0], margin)


def _quadratic(system: System) -> tuple[Scalar, Scalar, Scalar]:
    """The first two coefficients of the scalar Riccati equation, and its discriminant."""
    f, h, w, s, r = (getattr(system, name)[0, 0] for name in "FHWSR")
    middle = r * (1 - f * f) - w * h * h + 2 * f * h * s
    return h * h, middle, middle * middle + 4 * h * h * (w * r - s * s)


def _by_discriminant(model: LinearModel, fact: Fact) -> tuple[Expr, Fact]:
    """The discriminant, and the fact with its side conditions said through that where possible."""
    field, signs = model.system.field, model.specification.signs
    lead, middle, square = _quadratic(model.system)
    discriminant = total(
        [unsigned(field.term(middle)) ** 2, field.term(square - middle * middle)] if middle else [field.term(square)]
    )
    plainer = [normal(discriminant) > 0, nonzero(field.term(model.system.H[0, 0]))]
    premises = [*map(kernel.side_condition, conjuncts(all_of(plainer))), kernel.assume(signs)]
    context = kernel.regroup(all_of([*plainer, signs]), premises)
    for condition in fact.given:
        if lemma := quickly(Implies(context.claim, condition), _EXACT_WORK // 10):
            fact = kernel.cut(fact, kernel.detach(lemma, context))
    return discriminant, fact


def _with_gain(system: System, error: Grid) -> Iterator[tuple[System, Solution]]:
    field, output = system.field, system.output
    variance, cross = output.variance(error, system.Q), system.advance.covariance(output, error, system.Q)
    outputs, tops, bottom = range(variance.nrows()), [], field.one
    for i in range(system.size):
        row, bottom = solve(field, [[variance[j, k] for k in outputs] for j in outputs], [cross[i, j] for j in outputs])
        tops += row
    if bottom:
        yield system, Solution(error, field.one, field.grid(system.size, len(outputs), tops), bottom)


def _settled(fact: Fact) -> Fact:
    """Without the side conditions that always hold. One that never holds leaves False alone."""
    for condition in fact.given:
        if lemma := quickly(condition):
            fact = kernel.cut(fact, lemma)
    return kernel.side_condition(FALSE) if quickly(Not(all_of(fact.given))) else fact


def _arrays(system: System, run: Simulation) -> list[Array]:
    return [_array(system.field.matrix(getattr(system, name)), run) for name in "FHWSR"]


def _array(matrix: Matrix, run: Simulation) -> Array:
    return np.array([[0 if entry is ZERO else run.of(entry) for entry in row] for row in matrix.rows])


def _in_floats(system: System, run: Simulation) -> dict[str, Array] | None:
    from scipy.linalg import solve_discrete_are

    F, H, W, S, R = _arrays(system, run)
    try:
        error = solve_discrete_are(F.T, H.T, (W + W.T) / 2, (R + R.T) / 2, s=S)
        gain = np.linalg.solve(variance := H @ error @ H.T + R, (F @ error @ H.T + S).T).T
    except (np.linalg.LinAlgError, ValueError):
        return None
    found = {"Sigma": error, "K": gain, "B": variance, "A": F - gain @ H}
    # With a zero on the unit circle SciPy may return, without complaint, a matrix that solves nothing.
    terms = np.array([F @ error @ F.T, W, -gain @ variance @ gain.T, -error])
    if np.abs(terms.sum(axis=0)).max() > 1e-7 * np.abs(terms).max() + 1e-13 * np.abs(R).max():
        return None
    is_regular = np.linalg.eigvalsh(variance).min() > 1e-10 * max(np.abs(W).max(), np.abs(R).max())
    return found if is_regular and np.abs(np.linalg.eigvals(found["A"])).max() < 1 - 1e-7 else None


def _rounded(array: Array, noise: float) -> Matrix:
    def entry(value: float) -> Expr:
        size = decimal(Fraction(f"{abs(value) if abs(value) > noise else 0:.{_DIGITS}g}"))
        return -size if value < 0 and size.value else size

    return Matrix(tuple(tuple(map(entry, row)) for row in array))


def _checked(
    model: LinearModel, result: Result, matrices: dict[str, Matrix], run: Simulation | None, point: dict[Sym, Expr]
) -> Predictor:
    """Against the Kalman recursion, run until it settles."""
    system, check = model.system, CrossCheck(None, detail="the Kalman recursion did not settle")
    if run is not None:
        F, H, W, S, R = _arrays(system, run)
        error = np.eye(len(F))
        for _ in range(min(_ITERATIONS, _OPERATIONS // len(F) ** 3)):
            variance, before = H @ error @ H.T + R, error
            gain = (F @ error @ H.T + S) @ np.linalg.pinv(variance)
            error = F @ error @ F.T + W - gain @ variance @ gain.T
            error = (error + error.T) / 2
            if np.abs(error - before).max() <= 1e-13 * np.abs(variance).max():
                pairs = ((error, "Sigma"), (gain, "K"), (variance, "B"))
                agrees = all(
                    np.allclose(a, _array(matrices[n], run), 1e-5, 1e-6 * max(np.abs(variance).max(), 1))
                    for a, n in pairs
                )
                check = CrossCheck(agrees, ("the Kalman recursion",))
                break
    observation = substitute(system.field.matrix(system.H), point)
    return Predictor(replace(result, numeric=check), matrices | {"H": observation}, point)
