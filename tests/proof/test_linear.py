"""The rules about linear models refuse wrong certificates."""

import pytest

from symgum import linear_model, read
from symgum.errors import RuleError
from symgum.gaussian.lyapunov import state_covariance
from symgum.proof import kernel
from symgum.proof.linear.riccati import Solution, certify
from symgum.proof.linear.stability import restated, stability
from symgum.proof.linear.stationary import Stationary
from symgum.proof.linear.systems import System
from symgum.proof.linear.transient import Transient
from symgum.terms import FALSE

NOISY = "h[t] = a*h[t-1] + u[t]; x[t] = h[t] + v[t]; u, v ~ N(0, 1); observe x"


@pytest.mark.parametrize("text", [NOISY, NOISY + "; a = 1/2"])
@pytest.mark.parametrize("top_scale, bottom_scale", [(2, 1), (0, 0)])
def test_a_wrong_covariance_is_refused(text, top_scale, bottom_scale):
    def propose(system):
        top, bottom = state_covariance(system)
        return top * (system.field.one * top_scale), bottom * bottom_scale

    with pytest.raises(RuleError, match="Lyapunov"):
        Stationary(linear_model(text).dynamics, propose)


def test_the_law_keeps_the_model_and_its_stability_as_hypotheses():
    model = linear_model(NOISY)
    assert stability(model.dynamics).claim.left in model.law.lag(0)[1].hyps


def test_a_wrong_riccati_solution_is_refused():
    system = linear_model(NOISY).dynamics.whole
    with pytest.raises(RuleError):
        certify(system, Solution(system.W, system.field.one, system.F, 2 * system.field.one))


def test_the_other_root_of_the_riccati_equation_is_not_stabilising():
    system = linear_model("x[t] = e[t] + 2*e[t-1]; e ~ N(0, 1)").dynamics.whole
    one = system.field.one
    assert certify(system, Solution(system.W * 0, one, system.advance.loading, one))[1].given == (FALSE,)


def test_a_wrong_recurrence_is_refused():
    transient = Transient(linear_model(NOISY).equations)
    with pytest.raises(RuleError, match="recurrence"):
        transient.closed_forms(0, True, (1 - transient.field.z) ** 2)


def test_correlated_noises_cannot_be_shifted_apart():
    model = linear_model(NOISY + "; Cov(u, v) = 1/2")
    (h, x), (u, v) = model.equations.sides, model.equations.sources
    with pytest.raises(RuleError, match="together"):
        System(model.dynamics, [h, x], [u, v], {h: 1, u: 1})


def test_only_a_part_of_the_condition_can_be_restated():
    with pytest.raises(RuleError):
        restated(stability(linear_model(NOISY).dynamics), kernel.decide(read("iff(a > 0, 2*a > 0)")))
