"""The rules about linear models refuse wrong certificates."""

from dataclasses import replace

import pytest

from symgum import Sym, linear_model, plain, read, substitute
from symgum.algebra.grids import Field
from symgum.algebra.surds import square_root
from symgum.errors import RuleError
from symgum.gaussian.closed_forms import closed_forms
from symgum.gaussian.layout import shares
from symgum.gaussian.moments import state_covariance, stationary_means
from symgum.numeric.evaluate import evaluate
from symgum.proof import kernel
from symgum.proof.linear.riccati import Solution, certify, definitions
from symgum.proof.linear.stability import inside_unit_circle, restated, stability
from symgum.proof.linear.stationary import Part, Stationary
from symgum.proof.linear.systems import System
from symgum.proof.sequences import ClosedForm, Series
from symgum.syntax.plain_reader import read_expr
from symgum.terms import FALSE, TRUE, all_of

NOISY = "h[t] = a*h[t-1] + u[t]; x[t] = h[t] + v[t]; u, v ~ N(0, 1); observe x"


@pytest.mark.parametrize("text", [NOISY, NOISY + "; a = 1/2"])
@pytest.mark.parametrize("top_scale, bottom_scale", [(2, 1), (0, 0)])
def test_a_wrong_covariance_is_refused(text, top_scale, bottom_scale):
    def propose(system):
        top, bottom = state_covariance(system)
        return top * (system.field.one * top_scale), bottom * bottom_scale

    system = linear_model(text).system
    with pytest.raises(RuleError, match="Lyapunov"):
        Stationary(system, shares(system), propose)


def test_the_law_keeps_the_model_and_its_stability_as_hypotheses():
    model = linear_model(NOISY)
    assert stability(model.system).claim.left in model.law.lag(0)[1].hyps


def test_a_wrong_riccati_solution_is_refused():
    system = linear_model(NOISY).system
    with pytest.raises(RuleError):
        certify(system, Solution(system.W, system.field.one, system.F, 2 * system.field.one))


def test_the_other_root_of_the_riccati_equation_is_not_stabilising():
    system = linear_model("x[t] = e[t] + 2*e[t-1]; e ~ N(0, 1)").system
    one = system.field.one
    assert certify(system, Solution(system.W * 0, one, system.advance.loading, one))[1].given == (FALSE,)


@pytest.mark.parametrize(
    "equation, annihilator",
    [
        (NOISY, lambda z: (1 - z) ** 2),
        ("x[t] = x[t-1] + N(0, 1)", lambda z: z * (1 - z) ** 2),
        ("x[t] = x[t-1] + N(0, 1)", lambda z: 1 - z),
        ("x[t] = x[t-1] + N(0, 1)", lambda z: 1 - 2 * z),  # 0, 1, 2 obeys it once
        ("x[t] = x[t-1] + N(0, 1)", lambda z: 0 * z),
    ],
)
def test_a_wrong_recurrence_is_refused(equation, annihilator):
    transient = linear_model(equation).transient
    with pytest.raises(RuleError, match="recurrence"):
        transient.series(0, True, annihilator(transient.field.z))


def test_a_covariance_keeps_no_denominator_that_could_vanish():
    system = linear_model(NOISY).system
    (top, bottom), a = state_covariance(system), system.F[0, 0]
    assert Part(system, top * a, bottom * a).bottom in (bottom, -bottom)


@pytest.mark.parametrize("scales", [(1, 2, 1), (0, 0, 0)])
def test_a_wrong_mean_is_refused(scales):
    model = linear_model("x[t] = 1 + x[t-1]/2 + N(0, 1); y[t] = 1 + y[t-1]/3 + x[t]; observe y")
    (first, second), bottom = stationary_means(model.system)
    with pytest.raises(RuleError, match="mean"):
        model.law.means([first * scales[0], second * scales[1]], bottom * scales[2])
    with pytest.raises(ValueError, match="zip"):
        model.law.means([first, second, first], bottom)


@pytest.mark.parametrize(
    "above, below",
    [
        ("2", "1 + a**2 - 2*a*cos(omega)"),
        ("1", "1 + a**2 + 2*a*cos(omega)"),
        ("a", "a*(1 + a**2 - 2*a*cos(omega))"),  # undefined at a = 0
        ("a/a", "1 + a**2 - 2*a*cos(omega)"),
        ("1", "1 + a**2 - 2*a*cos(omega) + 0*sqrt(a)"),
    ],
)
def test_a_wrong_density_is_refused(above, below):
    law = linear_model("x[t] = a*x[t-1] + N(0, 1)").law
    right = read("1"), read("1 + a**2 - 2*a*cos(omega)")
    assert plain(law.spectrum(0, [right])[1].claim) == "S(omega) == 1/(1 + a**2 - 2*a*cos(omega))"
    with pytest.raises(RuleError):
        law.spectrum(0, [(read(above), read(below))])


def test_every_part_needs_its_closed_form_and_its_density():
    law = linear_model(NOISY).law
    form = next(closed_forms(law.parts[0].series((0, 0)), law.tau))
    with pytest.raises(ValueError, match="zip"):
        law.closed_form((0, 0), [form])
    with pytest.raises(ValueError, match="zip"):
        law.spectrum(0, [(read("1"), read("1 + a**2 - 2*a*cos(omega)"))])


def test_a_wrong_closed_form_is_refused_by_both_laws():
    model = linear_model("x[t] = x[t-1]/2 + N(0, 3)")
    t, z = model.equations.time, model.system.field.z
    with pytest.raises(RuleError):
        model.law.closed_form((0, 0), [ClosedForm(TRUE, 0, 3 * read("1/2") ** model.law.tau)])
    model.transient.series(0, True, (1 - z) * (1 - z / 4))
    right = ClosedForm(TRUE, 2, 4 - 4 * read("1/4") ** t)
    assert plain(model.transient.closed_form(0, True, right)[1].claim.premise) == "t >= 2"
    with pytest.raises(RuleError):
        model.transient.closed_form(0, True, replace(right, value=4 - read("1/4") ** t))


def test_only_members_of_the_state_have_a_covariance():
    model = linear_model(NOISY)
    (h, x), (member,) = model.equations.sides, model.system.members
    for pair in ((member, (x, 0)), ((h, 1), member)):
        with pytest.raises(RuleError, match="state"):
            model.law.covariances([pair])


def test_a_pole_without_weight_leaves_no_term():
    law = linear_model("x[t] = x[t-1]/2 + N(0, 1)").law
    z = law.field.z
    (branch,) = closed_forms(Series(law.field, 1 - z / 3, (1 - z / 2) * (1 - z / 3), law.field.one), law.tau)
    assert (branch.start, plain(branch.value)) == (0, "(1/2)**tau")
    (branch,) = closed_forms(Series(law.field, z / 2, (1 - z / 2) ** 2, law.field.one), law.tau)
    assert plain(branch.value) == "tau*(1/2)**tau"


def test_a_closed_form_waits_for_the_last_of_its_zero_poles():
    law = linear_model("x[t] = a*x[t-2] + N(0, 1)").law
    z, (a,) = law.field.z, law.equations.parameters
    series = Series(law.field, z**2, (1 - z / 2) * (1 - law.field.values[a] * z**2), law.field.one)
    assert [branch.start for branch in closed_forms(series, law.tau)][:3] == [0, 0, 2]


@pytest.mark.parametrize(
    "polynomial, starts", [("1 - aB - bB^2", [0, 0, 0, 2]), ("1 - aB^2", [0, 0, 2]), ("1 - B/2 - B^2/8", [0])]
)
def test_only_zero_poles_delay_a_closed_form_and_no_case_is_plainly_impossible(polynomial, starts):
    law = linear_model(f"({polynomial}) x[t] = N(0, 1)").law
    assert [form.start for form in closed_forms(law.parts[0].series((0, 0)), law.tau)] == starts


@pytest.mark.parametrize(
    "square, root", [("0", "0"), ("1", "1"), ("-4", "sqrt(-4)"), ("1/4", "1/2"), ("8", "2*sqrt(2)"), ("a", "sqrt(a)")]
)
def test_square_roots_of_numbers_are_tidied(square, root):
    assert plain(square_root(read_expr(square))) == root


def test_the_riccati_fact_supposes_the_equations_a_symmetric_solution_and_a_stable_loop():
    system = linear_model("x[t] = e[t] + m*e[t-2]; e ~ N(0, s)").system
    one = system.field.one
    fact = certify(system, Solution(system.W * 0, one, system.advance.loading, one))[1]
    assert list(map(plain, fact.hyps[len(definitions(system)) :])) == [
        "B == H*Sigma*transpose(H) + R",
        "K*B == F*Sigma*transpose(H) + C",
        "Sigma == F*Sigma*transpose(F) + W - K*B*transpose(K)",
        "limit((F - K*H)**k, k, inf) == 0",
        "Sigma == transpose(Sigma)",
    ]
    assert list(map(plain, fact.given)) == ["-1 < m", "m < 1", "s != 0"]
    for error_bottom, gain_bottom in ((one, 0 * one), (0 * one, one), (0 * one, 0 * one)):
        with pytest.raises(RuleError):
            certify(system, Solution(system.W * 0, error_bottom, system.advance.loading * gain_bottom, gain_bottom))
    with pytest.raises(RuleError, match="margin"):
        certify(system, Solution(system.W * 0, one, system.advance.loading, one, system.Q[0, 0]))


def test_a_gain_over_a_denominator_of_unknown_sign_has_the_same_stability_condition():
    system = linear_model("x[t] = e[t] + m*e[t-1] + e[t-2]/(2*k); e ~ N(0, 1)").system
    field = system.field
    (m, k), scale = system.equations.parameters, system.H[0, 0]
    given = certify(system, Solution(system.W * 0, field.one, system.advance.loading * scale, scale))[1].given
    for value, stable in (("1/2", True), ("-1/2", True), ("3", False), ("-3", False)):
        values = {m: read_expr(value), k: read_expr("2")}
        assert all(kernel.decide(substitute(condition, values)) for condition in given) == stable


def test_a_denominator_that_is_zero_in_disguise_is_refused():
    system = linear_model("x[t] = e[t] + (sqrt(a) + sqrt(b))*e[t-1]; e ~ N(0, 1)").system
    field = system.field
    first, second = (field.values[read_expr(name)] - field.ring.gens[read_expr(f"sqrt({name})")] ** 2 for name in "ab")
    with pytest.raises(RuleError, match="does not solve"):
        certify(system, Solution(system.W * 0, field.one, system.advance.loading * first, second))


@pytest.mark.parametrize(
    "coefficients, points",
    [
        ("a, 1, 1/2", {"2": True, "-2": True, "1/4": False, "-1": False, "1": True}),
        ("2*a, a**2", {"1": True, "-1": True, "3": False}),
        ("1, a, 0, 0, 9/10", {"1/20": True, "1/2": False}),
    ],
)
def test_the_roots_are_tested_whatever_the_sign_of_the_constant_term(coefficients, points):
    field = Field(terms := list(map(read_expr, coefficients.split(","))))
    condition = all_of(inside_unit_circle(field, field.in_z(field.values[term] for term in terms)))
    assert {a: bool(evaluate(substitute(condition, {Sym("a"): read_expr(a)}), {})) for a in points} == points


def test_a_scalar_margin_is_checked_and_must_be_positive():
    system = linear_model("x[t] = e[t] + m*e[t-1]; e ~ N(0, s)").system
    one, m, s = system.field.one, system.H[0, 0], system.Q[0, 0]
    given = certify(system, Solution(system.W * 0, one, system.advance.loading, one, s * (1 - m * m)))[1].given
    assert list(map(plain, given)) == ["s*(1 - m)*(1 + m) > 0", "s > 0"]
    with pytest.raises(RuleError, match="margin"):
        certify(system, Solution(system.W * 0, one, system.advance.loading, one, s))


def laid_out(text, ranks=None, shifts=(), only=None):
    system = linear_model(text).system
    named = {v.name: v for v in (*system.series, *system.noises)}
    ranks = system.ranks if ranks is None else dict(zip(system.series, ranks, strict=True))
    only = only and {named[name] for name in only}
    return System(system.equations, system.field, ranks, {named[name]: 1 for name in shifts}, only)


@pytest.mark.parametrize(
    "text, layout, message",
    [
        (NOISY, {"shifts": "h"}, "future"),
        (NOISY, {"shifts": "hxuv"}, "observed"),
        (NOISY + ", h", {"shifts": "hu"}, "observed"),
        (NOISY, {"ranks": (1, 0)}, "order"),
        (NOISY, {"only": "uh"}, "left out"),
        (NOISY + "; Cov(u, v) = 1/2", {"shifts": "hu"}, "together"),
        (NOISY + "; Cov(u, v) = 1/2", {"only": "vx"}, "together"),
    ],
)
def test_a_wrong_layout_is_refused(text, layout, message):
    with pytest.raises(RuleError, match=message):
        laid_out(text, **layout)


def test_every_variable_has_an_equation_or_a_law():
    system = linear_model(NOISY).system
    with pytest.raises(RuleError, match="no law"):
        System(replace(system.equations, noises={}), system.field, system.ranks, {})


@pytest.mark.parametrize("groups", [["uhx"], ["uhx", "uhx"], ["uhx", "vx", "vx"], []])
def test_each_noise_is_in_one_part(groups):
    system = linear_model(NOISY).system
    variables = (*system.series, *system.noises)
    with pytest.raises(RuleError, match="one part"):
        Stationary(system, [{v for v in variables if v.name in group} for group in groups], state_covariance)


def test_a_part_is_not_taken_for_the_whole():
    part = laid_out(NOISY, only="vx")
    with pytest.raises(RuleError, match="whole"):
        Stationary(part, [{*part.series, *part.noises}], state_covariance)


@pytest.mark.parametrize(
    "text, state",
    [
        (NOISY, ["h[t]"]),
        ("g[t] = f*g[t-1] + k*y[t-1] + N(0, q); y[t] = g[t] + N(0, r); observe y", ["g[t]"]),
        ("g[t] = f*g[t-1] + y[t]; y[t] = k*g[t-1] + N(0, r); observe y", ["g[t - 1]"]),
        ("g[t] = f*g[t-1] + N(0, q); y[t] = g[t-1]; observe y", ["g[t - 1]"]),
        ("g[t] = f*g[t-1] + w[t]; w[t] = N(0, 1); y[t] = g[t] + N(0, 1); observe y", ["g[t]"]),
        ("x[t] = e[t]; y[t] = x[t-1]; e ~ N(0, 1); observe x, y", ["x[t - 1]"]),
        ("x[t] = e[t]; y[t] = e[t-1]; e, u ~ N(0, 1); observe x, y", ["e[t - 1]"]),
    ],
)
def test_the_state_is_the_smallest_and_as_textbooks_have_it(text, state):
    assert list(map(plain, linear_model(text).state)) == state


def test_series_that_do_not_feed_back_are_separate_blocks_and_parts():
    model = linear_model("g[t] = a*g[t-1] + N(0, 1); x[t] = b*x[t-1] + g[t] + N(0, 1); observe x")
    (g, x), z, values = model.equations.sides, model.system.field.z, model.system.field.values
    assert model.system.determinants == [1 - values[Sym("a")] * z, 1 - values[Sym("b")] * z]
    assert [part.system.series for part in model.law.parts] == [[g, x], [x]]


def test_only_a_part_of_the_condition_can_be_restated():
    with pytest.raises(RuleError):
        restated(stability(linear_model(NOISY).system), kernel.decide(read("iff(a > 0, 2*a > 0)")))


def test_a_damped_cycle_keeps_its_radius_and_its_angle():
    turn = "c[t] = r*(cos(w)*c[t-1] + sin(w)*d[t-1]) + N(0, 1); d[t] = r*(cos(w)*d[t-1] - sin(w)*c[t-1]) + N(0, 1)"
    result, *_ = linear_model(turn + "; observe c").closed_form()
    assert plain(result.answer) == "1/((1 - r)*(1 + r))*r**tau*cos(tau*w)"


@pytest.mark.parametrize("side, angle", [("0", "pi/2"), ("1/2", "pi/3"), ("-1/2", "2*pi/3")])
def test_a_season_is_a_fraction_of_pi(side, angle):
    (result,) = linear_model(f"x[t] = {side}*x[t-1] - x[t-2]/4 + N(0, 1)").closed_form()
    assert angle in plain(result.answer)
