"""What the rules about linear models conclude is true, and they suppose all that it needs."""

from itertools import product

import numpy as np
import pytest

from symgum import Sym, expr, linear_model, plain, read, substitute, vector_arma
from symgum.errors import RuleError
from symgum.gaussian.checking import Checker
from symgum.gaussian.closed_forms import closed_forms
from symgum.gaussian.moments import stationary_means
from symgum.gaussian.simulation import Simulation, number, traced
from symgum.gaussian.spectra import spectral_quotient
from symgum.proof.linear import stationary
from symgum.proof.linear.stability import stability
from symgum.proof.linear.transient import is_zero_at
from symgum.proof.record import Result, Verdict
from symgum.terms import Kind, conjuncts, free_symbols

STATIONARY = [
    "x[t] = c + a*x[t-1] + e[t] + m*e[t-1]; e ~ N(0, s)",
    "x[t] = 1 + x[t-1]/2 - x[t-3]/5 + e[t] + 2*e[t-4]; e ~ N(0, 3)",
    "x[t] = x[t-1]/3 + x[t-2]/4 + e[t]; e ~ N(1, 3)",
    "x[t] = a*x[t-2] + N(0, s)",
    "(1 - aB)^2 x[t] = N(0, s)",
    "(1 - B/2)^3 x[t] = N(0, 1)",
    "g[t] = u[t] + u[t-1]; h[t] = b*v[t-1]; x[t] = g[t-1] + h[t]; u, v ~ N(0, s); observe x",
    "h[t] = a*h[t-1] + u[t]; x[t] = h[t] + x[t-1]/2 + e[t] + 2*u[t-1]; u, e ~ N(0, 1); observe x",
    "g[t] = g[t-1]/2 + N(0, 1); h[t] = a*h[t-1] + g[t-1]; x[t] = h[t] + g[t-3]; observe x",
    "x[t] = a*x[t-2] + y[t-2]/4 + N(0, 1); y[t] = x[t-1]/3 + x[t-3]/5 + N(0, 2); observe x, y",
    "x[t] = c + N(0, s)",
    "x[t] = e[t] + m*e[t-2]; e ~ N(0, 1)",
    "h[t] = a*h[t-1] + N(0, q); g[t] = b*g[t-1] + N(0, 2); x[t] = h[t] + g[t] + N(0, r); observe x",
    "h[t] = a*h[t-1] + u[t]; g[t] = a*g[t-1] + v[t]; x[t] = h[t] + g[t-1]; u, v ~ N(0, s); observe x",
    "h[t] = a*h[t-1] + u[t]; g[t] = b*g[t-1] + u[t]; x[t] = 2*h[t] + N(0, 1); u ~ N(0, s); observe x",
    "g[t] = f*g[t-1] + k*y[t-1] + N(0, q); y[t] = 2 + g[t] + N(0, r); observe y",
    "x[t] = a*y[t-1] + u[t]; y[t] = 1 + x[t]/2 + v[t-1]; u, v ~ N(0, 1); Cov(u, v) = 1/3; observe x, y",
    "x[t] = 1 + x[t-1]/2 + y[t-1]/3 + N(0, 1); y[t] = 2 - x[t-1]/4 + N(0, 2); observe x, y",
    "h[t] = a*h[t-1] + u[t]; x[t] = h[t] + v[t]; u, v ~ N(0, 1); Cov(v, u) = 1/2; observe x",
    "h[t] = a*h[t-1] + x[t] + u[t]; x[t] = u[t-1]; y[t] = h[t]; u ~ N(0, 1); observe y, x",
    "x[t] = x[t-1]/(2 + k) + sqrt(k)*e[t]; e ~ N(0, 1/p)",
    "x[t] = (cos(w)*x[t-1] - sin(w)*y[t-1])/2 + N(0, 1); y[t] = (sin(w)*x[t-1] + cos(w)*y[t-1])/2; observe x",
]
STARTED = [
    "x[t] = d + x[t-1] + N(0, q); x[0] ~ N(m, p)",
    "x[t] = 1 + x[t-1] - x[t-2]/4 + N(0, s); x[0] ~ N(2, 3); x[1] ~ N(1, p)",
    "x[t] = 2 + 3*x[t-1] + e[t] + e[t-1]; e ~ N(0, 2); x[2] ~ N(1, 5)",
    "h[t] = h[t-1] + u[t]; x[t] = 3 + 2*h[t] + v[t]; y[t] = x[t-1] + u[t-1]; u, v ~ N(0, 1); Cov(u, v) = 1/2; "
    "h[0] ~ N(1, 2); observe x, y",
    "g[t] = y[t-1] + 3*y[t-2] + 5*e[t-1] + g[t-1]; y[t] = e[t] + exp(r)*e[t-1]; e ~ N(0, 2); observe g",
    "g[t] = g[t-1] + k*y[t-1] + N(0, 1); y[t] = 1 + e[t] + e[t-1]; e ~ N(0, r); observe g",
]


def spectrum(law, n):
    return law.spectrum(n, [spectral_quotient(part, n, law.omega) for part in law.parts])[1]


def first_closed_form(law, pair):
    forms = [next(closed_forms(part.series(pair), law.tau), None) for part in law.parts]
    return [law.closed_form(pair, forms)[1]] if all(forms) else []


def same_law(*laws):
    return stationary.same_law(laws, [stationary_means(law.system) for law in laws])


def agrees(model, fact, label="fact", series=None):
    return Checker(model)(Result(label, fact.claim, Verdict.PROVED), series).numeric.agrees


@pytest.mark.parametrize("text", STATIONARY)
@pytest.mark.parametrize("rule", ["moments", "recurrence", "closed forms", "spectrum"])
def test_stationary_facts_agree_with_the_impulse_response(text, rule):
    model = linear_model(text)
    law, check = model.law, Checker(model)
    check._simulated = lambda *_: None
    facts = {
        "moments": lambda: [
            model.means[1],
            law.covariances(product(law.system.members, repeat=2))[1],
            *(law.lag(k)[1] for k in (0, 2, 1, 17, 16)),
        ],
        "recurrence": lambda: [law.recurrence(pair)[1] for pair in law.pairs],
        "closed forms": lambda: [fact for pair in law.pairs for fact in first_closed_form(law, pair)],
        "spectrum": lambda: [spectrum(law, len(model.observed) - 1)],
    }[rule]()
    for fact in facts:
        found = check(Result("fact", fact.claim, Verdict.PROVED), model.observed[-1]).numeric.agrees
        assert found or (found is None and rule == "closed forms"), plain(fact.claim)


@pytest.mark.parametrize("text", STARTED)
@pytest.mark.parametrize("variance", [False, True])
def test_facts_at_each_time_agree_with_a_run_from_the_start(text, variance):
    model = linear_model(text)
    check = Checker(model)
    for n, x in enumerate(model.observed):
        assert agrees(model, model.transient.matrix_form(n, variance)[1], "_at_time")
        (result, *_) = (model.variance_at_time if variance else model.mean_at_time)(x.name)
        assert "trace" not in plain(result.answer) and check(result).numeric.agrees


@pytest.mark.parametrize(
    "text, values",
    [
        ("x[t] = a*x[t-1] + b*x[t-2] + e[t] + 2*e[t-1]", {"a": (0, 1, 0.25), "b": (0, -0.25, -0.5, 0.5)}),
        ("(1 - aB)(1 - bB) x[t] = (1 + 3B) e[t]", {"a": (0, 0.5, -0.5), "b": (0, 0.5)}),
        ("(1 - aB)(1 - bB)(1 - cB) x[t] = e[t]", {"a": (0.5, 0.2), "b": (0.5, -0.4), "c": (0.5, 0.2, 0.1)}),
        ("(1 - aB)^3 x[t] = (1 + B^4) e[t]", {"a": (0.5, -0.25)}),
        ("(1 - aB + B^2/4)^2 x[t] = e[t]", {"a": (0, 0.5)}),
        ("(1 + aB^2) x[t] = (1 + B) e[t]", {"a": (0, 0.25, -0.5)}),
        ("(1 - B/2 - B^2/4)(1 + B^2/3) x[t] = e[t]", {}),
        ("(1 - B/2)(1 - aB)(1 + aB)(1 - 2bB) x[t] = e[t]", {"a": (0.5, 0.2), "b": (0.1, 0.3)}),
        ("(1 - aB - bB^2)(1 - B/2) x[t] = (1 + B + 3B^2) e[t]", {"a": (0, 0.3), "b": (0, -0.5)}),
        ("x[t] = 2/k*x[t-1] - x[t-2]/k^2 + e[t]", {"k": (2, -3)}),
        ("(1 - 2r*cos(w)*B + r^2 B^2) x[t] = (1 + B) e[t]", {"r": (0.5, -0.8, 0), "w": (0, 1, -2, 4)}),
        ("(1 - r*cos(w)*B + r^2 B^2) x[t] = e[t]", {"r": (0.5,), "w": (1,)}),
        ("(1 - (2r*cos(w) + 1/4)*B + r^2 B^2) x[t] = e[t]", {"r": (0.5,), "w": (1,)}),
        ("(1 - 2r*exp(w)*B + r^2 B^2) x[t] = e[t]", {"r": (0.25,), "w": (-1,)}),
        ("(1 - B/2 + B^2/4)(1 + B/3 + B^2/9)(1 + B^2/4) x[t] = e[t]", {}),
        ("(1 - B/3 + B^2/4)(1 + B/3 + B^2/4) x[t] = e[t]", {}),
        ("x[t] = a^b*x[t-1] - x[t-2]/2 + e[t]", {"a": (0.5,), "b": (1.5,)}),
        ("(1 - sqrt(a)*B)(1 - 2aB) x[t] = e[t]", {"a": (0.25, 0.1)}),
        ("(1 + B/3)(1 - sqrt(2)/2*B) x[t] = e[t]", {}),
        ("(1 + B/2 + sqrt(2)/6*B^2) x[t] = e[t]", {}),
        ("(1 - B/2 + B^2/8) x[t] = e[t]", {}),
        ("(1 - B/2 - 3B^2/16) x[t] = e[t]", {}),
    ],
)
def test_every_closed_form_holds_wherever_it_applies_and_one_does(text, values):
    model = linear_model(text + "; e ~ N(0, 3)")
    (part,), (x,) = model.law.parts, model.observed
    branches = list(closed_forms(part.series((0, 0)), model.law.tau))
    for point in product(*values.values()):
        run = Simulation(model.equations, dict(zip(map(Sym, values), map(expr, point), strict=True)))
        if run.radius < 0.95:
            (branch,) = (b for b in branches if number(substitute(b.when, run.point), {}))
            premise = part.series((0, 0)).check(branch, model.law.tau)
            assert number(substitute(premise, run.point), {})
            lags = range(branch.start, branch.start + 7)
            found = [number(substitute(branch.value, {model.law.tau: expr(k)}), run.values) for k in lags]
            assert found == pytest.approx([run.covariance(x, x, k) for k in lags], abs=1e-8)


@pytest.mark.parametrize(
    "side, stable",
    [
        ("x[t-1]", False),
        ("-x[t-1]", False),
        ("x[t-1]/2", True),
        ("x[t-1] - x[t-2]", False),
        ("x[t-1] - 0.99*x[t-2]", True),
        ("0.6*x[t-1] + 0.5*x[t-2]", False),
        ("0.5*x[t-1] + 0.3*x[t-3]", True),
        ("0.9*x[t-4] + a*e[t-1]", True),
        ("x[t-4] + a*e[t-1]", False),
        ("x[t-1] - x[t-2] + a*e[t-1]", False),
    ],
)
def test_a_pole_on_the_unit_circle_is_not_stable(side, stable):
    assert plain(stability(linear_model(f"x[t] = {side} + e[t]; e ~ N(0, 1)").system).claim.right) == str(stable)


@pytest.mark.parametrize(
    "polynomial",
    ["1 - aB", "1 - aB^3", "1 - aB - bB^2", "1 - aB + B^2", "1 - aB + B^2/2", "1 - aB - bB^3", "1 - B/4 - aB^2 - bB^4"],
)
def test_the_stability_condition_is_strict_and_agrees_with_the_roots(polynomial):
    model = linear_model(f"({polynomial}) x[t] = e[t]; e ~ N(0, 1)")
    condition = stability(model.system).claim.right
    for point in product(np.arange(-2, 2.5, 0.5), repeat=len(model.parameters)):
        run = Simulation(model.equations, dict(zip(model.parameters, map(expr, point), strict=True)))
        assert number(condition, run.values) == (run.radius < 1 - 1e-6), point


def test_the_stationary_law_supposes_the_equations_white_noise_bounded_moments_and_stability():
    model = linear_model("x[t] = a*x[t-1] + e[t] + u[t]/b; e ~ N(0, q); u ~ N(0, 1); Cov(u, e) = c")
    assert list(map(plain, spectrum(model.law, 0).hyps)) == [
        "forall(t, x[t] == a*x[t - 1] + e[t] + 1/b*u[t])",
        "forall(t, s, E(e[t]) == 0 and E(u[t]) == 0 and Cov(e[t], e[t]) == q and Cov(e[t], u[t]) == c and "
        "Cov(u[t], u[t]) == 1 and implies(s != t, Cov(e[t], e[s]) == 0 and Cov(e[t], u[s]) == 0 and "
        "Cov(u[t], e[s]) == 0 and Cov(u[t], u[s]) == 0))",
        "exists(M, forall(t, Var(x[t]) + E(x[t])**2 <= M))",
        "F == [[a]]",
        "limit(F**k, k, inf) == 0",
        "b != 0",
        "forall(omega, S(omega) == Var(x[t]) + 2*sum(Cov(x[t + tau], x[t])*cos(tau*omega), tau, 1, inf))",
    ]


def test_the_law_at_each_time_supposes_the_equations_after_an_independent_start():
    model = linear_model(
        "x[t] = x[t-1] + y[t-1] + e[t]; y[t] = y[t-1]; e ~ N(0, 1); x[2] ~ N(m, p); x[1] = 5; observe x"
    )
    fact = model.transient.matrix_form(0, True)[1]
    assert plain(fact.claim.premise) == "t >= 3"
    assert plain(fact.hyps[0]) == "forall(t, implies(t >= 3, x[t] == x[t - 1] + y[t - 1] + e[t] and y[t] == y[t - 1]))"
    assert list(map(plain, conjuncts(fact.hyps[-1]))) == [
        "y[2] == 0",
        *("E(x[2]) == m", "Var(x[2]) == p", "Cov(x[2], x[1]) == 0", "forall(t, Cov(x[2], e[t]) == 0)"),
        *("E(x[1]) == 5", "Var(x[1]) == 0", "Cov(x[1], x[2]) == 0", "forall(t, Cov(x[1], e[t]) == 0)"),
    ]


def test_a_series_without_memory_follows_its_equation_before_the_start():
    model = linear_model("x[t] = x[t-1] + y[t-1]; y[t] = 1 + e[t] + 2*e[t-1]; e ~ N(0, 1); observe x")
    assert plain(model.transient.matrix_form(0, True)[1].hyps[-1]) == "x[0] == 0 and y[0] == 1 + e[0] + 2*e[-1]"


@pytest.mark.parametrize(
    "equations, variances",
    [
        ("x[t] = x[t-1] + e[t]", (1, 2)),
        ("x[t] = x[t-1] + y[t-1]; y[t] = e[t] + e[t-1]", (2, 6)),  # y needs no past series, so it starts at once
        ("x[t] = y[t-1] + e[t]; y[t] = y[t-1] + e[t]", (1, 2)),
        ("x[t] = x[t-1] + e[t]; x[0] ~ N(0, 5)", (6, 7)),
    ],
)
def test_only_a_series_that_remembers_starts_at_zero(equations, variances):
    model = linear_model(equations + "; e ~ N(0, 1); observe x")
    value = model.transient.matrix_form(0, True)[0]
    assert [traced(value, {model.equations.time: time}) for time in (1, 2)] == list(variances)


def test_a_series_starts_at_zero_only_where_nothing_else_gives_its_value():
    equations = linear_model("x[t] = x[t-1] + N(0, 1); x[3] = 7").equations
    assert [is_zero_at(equations, *equations.observed, time) for time in (2, 3, 4)] == [True, False, False]


def test_the_state_covariance_states_each_distinct_entry_once_at_the_present():
    result = linear_model("x[t] = u[t-1] + 2*u[t-2] + x[t-3]*0; u ~ N(0, 1)").state_covariance()
    assert plain(result.answer) == "[[5, 2, 0, 1], [2, 5, 2, 0], [0, 2, 5, 0], [1, 0, 0, 1]]"
    claims = list(map(plain, conjuncts(result.statement)))
    assert claims[:2] == ["Var(x[t]) == 5", "Cov(x[t], x[t - 1]) == 2"] and len(set(claims)) == len(claims) == 7


@pytest.mark.parametrize(
    "equation, recurrence, closed_form",
    [
        ("x[t] = x[t-1]/2 + e[t]", 1, 0),
        ("(1 - B/2) x[t] = (1 + B + B^2) e[t]", 3, 2),
        ("x[t] = e[t] + e[t-1]", 2, 2),
        ("h[t] = a*h[t-1] + e[t]; g[t] = a*g[t-1] + N(0, 1); x[t] = g[t] + h[t]; observe x", 1, 0),
    ],
)
def test_a_formula_is_stated_from_the_first_lag_at_which_it_holds(equation, recurrence, closed_form):
    law = linear_model(equation + "; e ~ N(0, 1)").law
    assert law.recurrence((0, 0))[1].claim.body.premise == (law.tau >= recurrence)
    claim = first_closed_form(law, (0, 0))[0].claim.body
    assert claim.premise == (law.tau >= closed_form) if closed_form else claim.op == "=="


def test_a_new_name_is_none_of_the_models():
    equations = linear_model("F[t] = M*F[t-1] + M_1*s[t]; s ~ N(0, 1)").equations
    assert [equations.name(wish).name for wish in ("F", "M", "s t", "M G")] == ["F_1", "M_2", "s_1", "G"]


def test_a_negative_lag_is_refused():
    with pytest.raises(RuleError):
        vector_arma([0.5], covariance=1).law.lag(-1)


@pytest.mark.parametrize(
    "first, second, same",
    [
        ("x[t] = e[t] + 2*e[t-1]", "x[t] = 2*e[t] + e[t-1]", True),
        ("x[t] = e[t] + 2*e[t-1]", "x[t] = 2*e[t] - e[t-1]", False),
        ("x[t] = e[t] + 1", "x[t] = e[t] - 1", False),
        ("x[t] = x[t-1]/2 + 1 + e[t] - e[t-1]/2", "x[t] = e[t] + 2", True),
        ("x[t] = x[t-1]/2 + e[t]", "h[t] = h[t-1]/2 + e[t-3]; x[t] = -h[t]; observe x", True),
        ("x[t] = e[t]; y[t] = e[t-1]; observe x, y", "x[t] = e[t-1]; y[t] = e[t]; observe x, y", False),
        ("x[t] = e[t]; y[t] = e[t-1]; observe x, y", "x[t] = e[t-1]; y[t] = e[t-2]; observe x, y", True),
        ("x[t] = e[t]; y[t] = N(0, 1); observe x, y", "x[t] = e[t]; y[t] = N(0, 2); observe x, y", False),
    ],
)
def test_laws_are_the_same_when_means_and_every_cross_spectrum_are(first, second, same):
    condition = same_law(*(linear_model(text + "; e ~ N(0, 1)").law for text in (first, second))).claim.right
    assert number(condition, {}) == same


def test_two_laws_are_compared_as_separate_processes():
    first, second = (linear_model(text).law for text in ("x[t] = a*N(0, 1)", "x[n] = N(0, 1)/b"))
    fact = same_law(first, second)
    assert (
        plain(fact.claim.left)
        == "forall(tau, Cov(x[t + tau], x[t]) == Cov(x_1[t + tau], x_1[t]) and E(x[t]) == E(x_1[t]))"
    )
    assert read("b != 0") in fact.hyps
    pair = [linear_model("x[t] = N(0, 1); x_1[t] = x[t-1]; observe x, x_1").law] * 2
    assert len({s for s in free_symbols(same_law(*pair).claim) if s.kind is Kind.RANDOM}) == 4
    with pytest.raises(RuleError):
        same_law(first, linear_model("x[t] = N(0, 1); y[t] = x[t]; observe x, y").law)
