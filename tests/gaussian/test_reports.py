from dataclasses import replace

import pytest

from symgum import (
    Eq,
    Iff,
    SymgumError,
    compare_families,
    comparison_report,
    kalman_predictor,
    linear_model,
    model_report,
    plain,
    reachable,
    read,
    region,
    same_law,
    substitute,
)
from symgum.gaussian.checking import Checker
from symgum.gaussian.predictor import same_moments

AR1 = "x[t] = a*x[t-1] + N(0, s)"
ARMA = "x[t] = a*x[t-1] + e[t] + m*e[t-1]; e ~ N(0, s)"
FEEDBACK = "g[t] = f*g[t-1] + k*y[t-1] + N(0, q); y[t] = g[t] + N(0, r); observe y"
MODELS = {
    "seasonal": "x[t] = a*x[t-1] + b*x[t-4] - a*b*x[t-5] + N(0, s)",
    "cascade": "g[t] = a*g[t-1] + N(0, s); x[t] = b*x[t-1] + g[t]; observe x",
    "two series": "x[t] = a*y[t-1] + u[t]; y[t] = 1 + c*x[t] + v[t]; u, v ~ N(0, s); Cov(u, v) = w; observe x, y",
    "correlated": "h[t] = a*h[t-1] + u[t]; x[t] = h[t] + v[t]; u ~ N(0, 1); v ~ N(2, 1); Cov(u, v) = w; observe x",
    "shared noise": "h[t] = a*h[t-1] + e[t]; x[t] = h[t-2] + k*e[t]; e ~ N(0, s); observe x",
    "zero variance": "h[t] = a*h[t-1] + N(0, q); x[t] = h[t] + N(0, 0); observe x",
    "roots and quotients": "x[t] = x[t-1]/(1 + k) + sqrt(k)*e[t]; e ~ N(0, 1/p)",
    "one noise for two series": "g[t] = x[t-1]/4 + 5*u[t]/4; x[t] = 5*u[t]/3; u ~ N(0, 2); observe g, x",
    "white": "x[t] = mu + N(0, s)",
    "initial law": FEEDBACK + "; g[0] ~ N(m, p)",
    "two initial values": "x[t] = x[t-1] - x[t-2]/4 + 1 + N(0, s); x[0] = 2; x[1] ~ N(0, p)",
    "integrated": "x[t] = (1 + a)*x[t-1] - a*x[t-2] + N(0, s)",
    "explosive": "x[t] = 1 + x[t-1] + x[t-2] + x[t-3] + N(0, s)",
}


def equivalent(found, expected):
    return plain(region(Iff(found, read(expected))).answer) == "True"


@pytest.mark.parametrize("name", MODELS)
def test_every_result_is_proved_and_agrees_with_the_simulation(name):
    for result in model_report(linear_model(MODELS[name]), lags=3).results:
        assert result.numeric.agrees, result.label
        assert result.verdict == "proved" or (result.label, result.verdict) == ("predictor", "numeric")


def test_the_cross_check_notices_a_wrong_result():
    model = linear_model(ARMA + "; x[0] = 1")
    check, (a, *_) = Checker(model), model.parameters
    for result in (
        model.autocovariance(2),
        model.state_covariance(),
        model.recurrence(),
        *model.closed_form(),
        model.spectral_density(),
        model.variance_at_time()[0],
    ):
        assert check(result).numeric.agrees
        assert check(replace(result, statement=substitute(result.statement, {a: a * 1.01}))).numeric.agrees is False
    assert check(replace(model.stability(), answer=a < 1)).numeric.agrees is False


def test_a_random_walk_has_a_variance_at_each_time_and_no_stationary_law():
    model = linear_model("h[t] = d + h[t-1] + N(0, q); x[t] = h[t] + N(0, r); h[0] ~ N(m, p); observe x")
    data = model_report(model).data
    assert (plain(data["stable_when"]), data["autocovariances"]) == ("False", None)
    assert plain(data["variance_at_time"]) == "q*t + p + r"
    assert plain(data["mean_at_time"]) == "d*t + m"
    with pytest.raises(SymgumError, match="never stable"):
        model.autocovariance(0)


def test_stability_counts_a_series_that_is_not_observed():
    assert (
        plain(linear_model("g[t] = b*g[t-3]; " + AR1 + "; observe x").stability().answer) == "-1 < b < 1 and -1 < a < 1"
    )


def test_independent_factors_keep_their_own_denominators():
    factors = "; ".join(f"f{n}[t] = a{n}*f{n}[t-1] + N(0, 1)" for n in range(12))
    model = linear_model(f"{factors}; x[t] = {' + '.join(f'f{n}[t]' for n in range(12))}; observe x")
    assert plain(model.autocovariance(1).answer) == " + ".join(f"a{n}/((1 - a{n})*(1 + a{n}))" for n in range(12))


def test_a_result_that_takes_too_long_is_open():
    result = linear_model(ARMA, timeout=1e-9).autocovariance(1)
    assert (result.verdict, result.answer) == ("open", None)


@pytest.mark.parametrize(
    "text, lags, expected",
    [
        (AR1, (1, 2), "-1 < rho_1 < 1 and rho_2 == rho_1**2"),
        (AR1 + "; assume a > 0, Var(x[t]) <= 4*s/3", (1,), "0 < rho_1 <= 1/2"),
        (AR1 + "; assume Cov(x[t], x[t+1]) < 0", (3,), "-1 < rho_3 < 0"),
        ("x[t] = e[t] + m*e[t-1]; e ~ N(0, s)", (1,), "-1/2 <= rho_1 <= 1/2"),
        ("x[t] = a*x[t-1] + b*x[t-2] + N(0, s)", (1, 2), "2*rho_1**2 - 1 < rho_2 < 1"),
        (
            "x[t] = a*x[t-1] + b*x[t-2] + c*x[t-3] + N(0, s)",
            (1, 2, 3),  # where the Toeplitz matrix is positive definite
            "(rho_1 + rho_2)**2 < (1 + rho_1)*(1 + rho_3) and (rho_1 - rho_2)**2 < (1 - rho_1)*(1 - rho_3)"
            " and rho_1**2 < 1",
        ),
        ("x[t] = a*x[t-2] + N(0, s)", (1, 2), "rho_1 == 0 and -1 < rho_2 < 1"),
        ("x[t] = x[t-1] + N(0, s)", (1,), "False"),
    ],
)
def test_reachable_sets(text, lags, expected):
    assert equivalent(reachable(linear_model(text), lags).result.answer, expected)


def test_feedback_reaches_more_and_state_noise_does_not():
    family = linear_model(FEEDBACK)
    within, beyond = compare_families(family.assuming("k == 0"), family)
    assert (within.holds, beyond.holds) == (True, False)
    witness = family.at(**{p.name: value for p, value in beyond.parameters.items()})
    for lag, rho in enumerate(beyond.witness.values(), 1):
        assert equivalent(Eq(witness.autocovariance(lag).answer, rho * witness.autocovariance(0).answer), "True")
    assert all(found.holds for found in compare_families(family.assuming("q == 0"), family))


@pytest.mark.parametrize(
    "first, second, expected",
    [
        (AR1, ARMA, "m == 0 or s == 0"),
        ("x[t] = e[t] + 2*e[t-1]; e ~ N(0, 1)", "y[t] = e[t] + e[t-1]/2; e ~ N(0, 4)", "True"),
        ("x[t] = mu + N(0, 1)", "x[t] = 1 + x[t-1]/2 + e[t] - e[t-1]/2; e ~ N(0, 1)", "mu == 2"),
        ("x[t] = e[t] + e[t-9]; e ~ N(0, 1)", "x[t] = e[t] + e[t-8]; e ~ N(0, 1)", "False"),
        (
            "x[t] = e[t]; y[t] = e[t-1]; e ~ N(0, 1); observe x, y",
            "x[t] = e[t-1]; y[t] = e[t]; e ~ N(0, 1); observe x, y",
            "False",
        ),
    ],
)
def test_same_law(first, second, expected):
    assert equivalent(same_law(linear_model(first), linear_model(second)).answer, expected)


def test_the_same_law_is_given_as_solved_families():
    moving = linear_model("x[t] = p*x[t-1] + e[t] + m*e[t-1]; e ~ N(0, v)")
    answer = same_law(linear_model("x[t] = a*x[t-1] + b*x[t-2] + N(0, s)"), moving).answer
    assert {frozenset(plain(family).split(" and ")) for family in answer.parts} == {
        frozenset(("s == 0", "v == 0")),
        frozenset(("a == p", "b == 0", "m == 0", "s == v")),
        frozenset(("a == 0", "b == 0", "m == -p", "s == v")),
        frozenset(("a == 0", "b == 0", "m*p == -1", "s == m**2*v")),
    }


def test_a_comparison_is_cross_checked():
    record = comparison_report(linear_model(AR1, "AR"), linear_model(ARMA, "ARMA"))
    assert [(result.verdict, result.numeric.agrees) for result in record.results] == [("proved", True)] * 5


def test_a_seasonal_random_walk_gets_a_checked_variance_in_named_matrices():
    record = model_report(linear_model("(1 - B)(1 - B^12) x[t] = (1 + mB)(1 + nB^12) e[t]; e ~ N(0, s)"), figure=True)
    (variance,) = (result for result in record.results if result.label == "variance_at_time")
    assert variance.numeric.agrees
    assert "[[" not in plain(variance.statement)


def test_a_predictor_with_other_lags_is_noticed():
    model = linear_model("x[t] = e[t] + 2*e[t-1]; e ~ N(0, 1)")
    found = kalman_predictor(model)
    assert (same_moments(model, found).verdict, same_moments(model, found).numeric.agrees) == ("proved", True)
    wrong = replace(found, matrices=found.matrices | {"B": found.matrices["K"]})
    assert same_moments(model, wrong).numeric.agrees is False


@pytest.mark.parametrize(
    "text, radius",
    [
        ("x[t] = x[t-12]/2 + e[t] + e[t-1]; e ~ N(0, 1)", 0.5 ** (1 / 12)),
        ("x[t] = y[t-4]/2 + N(0, 1); y[t] = x[t-6]/4 + N(0, 1); observe x", 0.125 ** (1 / 10)),
        ("(1 - 9B/10)(1 - B^4/2) x[t] = N(0, 1)", 0.9),
    ],
)
def test_the_cross_check_finds_the_slowest_mode_of_a_seasonal_model(text, radius):
    assert Checker(linear_model(text)).usual.radius == pytest.approx(radius)


@pytest.mark.parametrize(
    "side, angle",
    [
        ("x[t-1] - x[t-2]/2", "(pi/4)"),
        ("-3*x[t-1]/2 - 3*x[t-2]/4", "(5*pi/6)"),
        ("-x[t-1]/2 - x[t-2]/4", "(2*pi/3)"),
        ("-x[t-2]/3", "(pi/2)"),
        ("x[t-1]/3 - x[t-2]/4", "acos(1/3)"),
    ],
)
def test_the_angle_of_a_season_is_a_fraction_of_pi(side, angle):
    (result,) = linear_model(f"x[t] = {side} + N(0, 1)").closed_form()
    assert f"cos(tau*{angle})" in plain(result.statement)
