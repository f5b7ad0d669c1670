"""Models whose coefficients hide a constant, a unit root or a condition."""

import pytest

from symgum import SymgumError, kalman_predictor, linear_model, model_report, plain, render

NOISE = "; e ~ N(0, 1)"


@pytest.mark.parametrize("pole", ["cos(0)", "pi", "exp(1)", "log(3)", "(1 + a^2)"])
def test_a_model_that_is_never_stable_has_no_stationary_formula(pole):
    model = linear_model(f"x[t] = {pole}*x[t-1] + e[t]{NOISE}")
    with pytest.raises(SymgumError, match="never stable"):
        model.autocovariance(0)
    assert plain(model.stability().answer) == "False"


@pytest.mark.parametrize("side", ["exp(-1/2)*x[t-1]", "9/5*cos(pi/7)*x[t-1] - 0.81*x[t-2]"])
def test_stability_is_decided_for_constants_that_are_not_algebraic(side):
    assert plain(linear_model(f"x[t] = {side} + e[t]{NOISE}").stability().answer) == "True"


def test_a_unit_root_behind_a_division_still_has_a_variance_at_each_time():
    report = model_report(linear_model(f"x[t] = a*y[t-1] + e[t]; y[t] = x[t]/a; observe x{NOISE}"))
    assert report.data["autocovariances"] is None
    (variance,) = (result for result in report.results if result.label == "variance_at_time")
    assert variance.verdict == "proved" and variance.numeric.agrees is not False
    assert "defined where a != 0" in render(report, "text")


def test_a_variance_may_be_zero_in_disguise():
    assert linear_model("x[t] = e[t]; e ~ N(0, sin(w)^2)").at(w=0).autocovariance(0).verdict == "proved"


@pytest.mark.parametrize("side", ["9/10*x[t-1] + sqrt(2)/4*x[t-2]", "-x[t-1] + exp(-d)*x[t-2]"])
def test_a_model_with_irrational_coefficients_may_be_never_stable(side):
    data = model_report(linear_model(f"x[t] = {side} + N(0, s)")).data
    assert (plain(data["stable_when"]), data["mean"]) == ("False", None)


@pytest.mark.parametrize("side", ["e[t] + e[t-1]", "x[t-1]/2 + 1.2*e[t] - 1.2*e[t-1]", "10/17*x[t-1] + e[t] - e[t-1]"])
def test_a_zero_on_the_unit_circle_leaves_no_stabilising_predictor(side):
    assert kalman_predictor(linear_model(f"x[t] = {side}; e ~ N(0, 1.1)")).result.verdict == "open"


@pytest.mark.parametrize(("square", "variance"), [("2", "2"), ("1 + a", "(a + 1)/a")])
def test_a_root_in_a_divisor_loses_its_squares(square, variance):
    model = linear_model(f"x[t] = x[t-1]/sqrt({square}) + e[t]{NOISE}")
    assert plain(model.autocovariance(0).answer) == variance
    assert "(the closed form): proved" in render(model_report(model), "text")
