"""Against statsmodels and SciPy on seeded random models, and against the covariance calculus of scripts."""

from fractions import Fraction

import numpy as np
import pytest
from scipy.linalg import solve_discrete_are, solve_discrete_lyapunov
from scipy.signal import freqz
from statsmodels.tsa.arima_process import arma_acovf

from symgum import (
    Cov,
    Derivation,
    Drawn,
    Eq,
    Normal,
    Sym,
    Var,
    expr,
    kalman_predictor,
    linear_model,
    same_law,
    state_space,
    substitute,
    vector_arma,
)
from symgum.gaussian.simulation import number
from symgum.terms import Implies, Quant


def value(result, **point):
    return number(result.answer, {Sym(name): float(x) for name, x in point.items()})


def floats(matrix):
    return np.array([[number(entry, {}) for entry in row] for row in matrix.rows])


def stable_arma(rng, p, q):
    while True:
        ar, ma = rng.integers(-9, 10, p) / 10, rng.integers(-15, 16, q) / 10
        if max(abs(np.roots([1, *-ar])), default=0) < 0.95:
            return ar, ma


def random_system(rng, n, m):
    while max(abs(np.linalg.eigvals(F := rng.integers(-6, 7, (n, n)) / 10))) > 0.95:
        pass
    G, D = rng.integers(-3, 4, (n, n)), rng.integers(-3, 4, (m, m))
    return F, rng.integers(1, 4, (m, n)), G @ G.T + np.eye(n, dtype=int), D @ D.T + np.eye(m, dtype=int)


@pytest.mark.parametrize("seed", range(20))
def test_rational_arma_agrees_with_statsmodels(seed):
    rng = np.random.default_rng(seed)
    ar, ma = stable_arma(rng, rng.integers(0, 6), rng.integers(0, 5))
    model = vector_arma(ar, ma, covariance=1.5)
    expected = arma_acovf([1, *-ar], [1, *ma], nobs=41, sigma2=1.5)
    assert [value(model.autocovariance(k)) for k in (40, *range(12))] == pytest.approx([expected[40], *expected[:12]])
    frequencies, response = freqz([1, *ma], [1, *-ar], worN=7)
    density = number(model.spectral_density().answer, {model.law.omega: frequencies})
    assert density == pytest.approx(1.5 * abs(response) ** 2)


@pytest.mark.parametrize("p, q", [(1, 3), (2, 2), (3, 1), (4, 0)])
def test_symbolic_arma_agrees_with_statsmodels(p, q):
    names = [f"a{k}" for k in range(p)], [f"m{k}" for k in range(q)]
    model = vector_arma(*names, covariance="s")
    ar, ma = stable_arma(np.random.default_rng(p), p, q)
    point = dict(zip(names[0] + names[1], [*ar, *ma], strict=True))
    found = [value(model.autocovariance(k), s=2, **point) for k in range(7)]
    assert found == pytest.approx(arma_acovf([1, *-ar], [1, *ma], nobs=7, sigma2=2))


@pytest.mark.parametrize("order", range(1, 6))
def test_the_stability_condition_agrees_with_the_roots(order):
    rng = np.random.default_rng(order)
    points = rng.normal(size=(1500, order)) * rng.uniform(0.1, 1.2, (1500, 1))
    expected = np.array([max(abs(np.roots([1, *-point]))) < 1 for point in points])
    condition = vector_arma([f"a{k}" for k in range(order)], covariance=1).stability().answer
    assert 0.1 < expected.mean() < 0.9
    assert (number(condition, {Sym(f"a{k}"): points[:, k] for k in range(order)}) == expected).all()
    for point in np.round(points[:20], 3):
        assert vector_arma(point, covariance=1).never_stable == (max(abs(np.roots([1, *-point]))) >= 1)


@pytest.mark.parametrize("seed", range(10))
def test_state_space_agrees_with_scipy(seed):
    rng = np.random.default_rng(seed)
    F, H, Q, R = random_system(rng, 2 + seed % 4, 1 + seed % 2)
    model, P = state_space(F, H, Q, R), solve_discrete_lyapunov(F, Q)
    assert floats(model.state_covariance().answer) == pytest.approx(P)
    assert np.ravel(value(model.autocovariance(3))) == pytest.approx(np.ravel(H @ F @ F @ F @ P @ H.T))
    assert np.ravel(value(model.autocovariance(-1))) == pytest.approx(np.ravel(H @ P @ F.T @ H.T))
    found = kalman_predictor(model)
    assert floats(found.matrices["Sigma"]) == pytest.approx(solve_discrete_are(F.T, H.T, Q, R), rel=1e-7)
    assert (found.result.verdict, found.result.numeric.agrees) == ("numeric", True)
    assert value(found.as_model().autocovariance(2)) == pytest.approx(value(model.autocovariance(2)), rel=1e-6)


@pytest.mark.parametrize("f, h, q, r", [(0.5, 2, 1, 3), (-0.9, 1, 0.2, 1), (1, 1, 1, 1), (1.5, -1, 2, 0.5)])
def test_the_scalar_predictor_is_exact(f, h, q, r):
    expected = solve_discrete_are([[f]], [[h]], [[q]], [[r]])[0, 0]
    general, special = (kalman_predictor(state_space(*values)) for values in ("fhqr", (f, h, q, r)))
    assert general.result.verdict == special.result.verdict == "proved"
    point = dict(zip(map(Sym, "fhqr"), map(float, (f, h, q, r)), strict=True))
    assert number(general.matrices["Sigma"].rows[0][0], point) == pytest.approx(expected)
    assert floats(special.matrices["Sigma"])[0, 0] == pytest.approx(expected)


def test_a_rational_riccati_solution_is_recognised_and_gives_the_same_law():
    F, H, error = np.array([[1, -1], [2, 1]]) * Fraction(1, 3), np.array([[1, 1]]), np.array([[2, 0], [0, 1]])
    gain = F @ error @ H.T / 4
    model = state_space(F, H, error - F @ error @ F.T + 4 * gain @ gain.T, 1)
    found = kalman_predictor(model)
    assert found.result.verdict == "proved"
    assert (floats(found.matrices["Sigma"]) == error).all()
    assert same_law(model, found.as_model()).answer.value


def test_a_moving_average_that_is_not_invertible_gets_the_invertible_predictor():
    found = kalman_predictor(linear_model("x[t] = e[t] + 3*e[t-1]; e ~ N(0, 1)"))
    assert (found.result.verdict, floats(found.matrices["B"])[0, 0]) == ("proved", 9)


@pytest.mark.parametrize(
    "ar, ma",
    [
        ((0.5, 0.25), ()),  # two real poles
        ((1, -0.5), (0.3,)),  # complex
        ((1, -0.25), (2,)),  # repeated
        ((0.5, 0), (0.4,)),  # one zero
        ((0, 0), (0.4,)),  # both zero
        ((0, -0.25), (1,)),  # imaginary
    ],
)
def test_exactly_one_symbolic_case_applies_and_it_is_right(ar, ma):
    point = {Sym(name): float(x) for name, x in zip("abm", (*ar, *ma, 0), strict=False)}
    model = vector_arma(["a", "b"], ["m"], covariance=1)
    (case,) = (result for result in model.closed_form() if number(result.statement.premise, point))
    check_closed_form(case, point, arma_acovf([1, *-np.array(ar)], [1, *ma], nobs=9))


@pytest.mark.parametrize(
    "poles", [(0.5, 0.5, 0.5), (0.5, -0.5, 0), (0.5j, -0.5j, 0.5j, -0.5j), (0.2, 0.2, 0.6j, -0.6j)]
)
def test_closed_forms_of_rational_models(poles):
    ar = np.round(np.poly(poles).real, 8)
    (case,) = vector_arma(-ar[1:], [0.5, 0, 0, 0, 1], covariance=1).closed_form()
    check_closed_form(case, {}, arma_acovf(ar, [1, 0.5, 0, 0, 0, 1], nobs=14))


def check_closed_form(case, point, expected):
    claim = case.statement if isinstance(case.statement, Quant) else case.statement.conclusion
    (tau,), start = claim.variables, int(claim.body.premise.right.value) if isinstance(claim.body, Implies) else 0
    found = [number(substitute(case.answer, {tau: expr(k)}), point) for k in range(start, len(expected))]
    assert len(found) > 5
    assert found == pytest.approx(expected[start:], abs=1e-12)


def test_the_calculus_of_scripts_proves_what_the_model_gives():
    model = linear_model("g[t] = f*g[t-1] + k*y[t-1] + N(0, q); y[t] = g[t] + N(0, r); observe y")
    d = Derivation("The same model, started in its stationary law")
    (f, k, q, r), (t,), (g, y) = d.reals("f k q r"), d.naturals("t"), d.processes("g y")
    start = model.state_covariance().answer.rows[0][0]
    d.assume(model.stability().answer)
    d.model(
        Drawn(g[0], Normal(0, start)), Drawn(g[t + 1], Normal(f * g[t] + k * y[t], q)), Drawn(y[t], Normal(g[t], r))
    )
    assert d.have(Eq(Var(g[1]), start)).verdict == "proved"
    for lag in range(3):
        assert d.have(Eq(Cov(y[lag], y[0]), model.autocovariance(lag).answer)).verdict == "proved"
