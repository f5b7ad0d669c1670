import pytest

from symgum.analysis.moments import expand_moments
from symgum.audit.checker import follows
from symgum.errors import RuleError
from symgum.proof import kernel, probability
from symgum.terms import ONE, ZERO, Cov, Draw, E, Eq, Kind, Model, Sym, Var

t, p = Sym("t", Kind.NATURAL), Sym("p")
u, v = Sym("u", Kind.RANDOM), Sym("v", Kind.RANDOM)
START, WALK = Draw(u[0], ZERO, p), Draw(u[t + 1], u[t], ONE)


@pytest.mark.parametrize(
    "draws",
    [
        (WALK,),
        (START,),
        (START, START, WALK),
        (START, Draw(u[t], ZERO, ONE)),
        (START, Draw(u[t + 1], u[t + 2], ONE)),
        (START, Draw(u[t + 1], u[t - 1], ONE)),
        (START, Draw(u[t + 1], u[t + 1], ONE)),
        (START, Draw(u[t + 1], u[t] * u[t], ONE)),
        (START, Draw(u[t + 1], v[t], ONE)),
        (START, Draw(u[t + 1], u[t], Var(u[t + 1]) + 1)),
        (Draw(u[0], t, ONE), WALK),
        (Draw(u[t], v[t], ONE), Draw(v[t], u[t], ONE)),
        (Draw(u[2 * t], ZERO, ONE),),
        (Draw(u[t * t], ZERO, ONE),),
        (Draw(u[t + p], ZERO, ONE),),
        (START, Draw(u[t + 1], u[t] + E(u[t + 1]), ONE)),
    ],
)
def test_an_ill_formed_model_does_not_exist(draws):
    with pytest.raises(RuleError):
        probability.model_exists(Model(t, draws))


def test_a_model_exists_only_with_nonnegative_variances():
    assert (p >= 0) in probability.model_exists(Model(t, (START, WALK))).hyps


def test_noise_is_fresh_only_for_what_came_before():
    law = kernel.assume(Model(t, (START, WALK)))
    fact = probability.drawn_moment(law, WALK, t, u[t + 2])
    assert (t + 2 < t + 1) in fact.hyps
    with pytest.raises(RuleError):
        probability.drawn_moment(law, WALK, t, v[0])
    with pytest.raises(RuleError):
        probability.drawn_moment(law, Draw(u[t + 1], ZERO, ONE), t, None)


@pytest.mark.parametrize(("first", "following"), [(u[0] + 1, v[t]), (v[0], u[t + 1] + 1), (v[0], u[t] / p)])
def test_a_recursion_must_be_well_founded(first, following):
    with pytest.raises(RuleError):
        probability.recursion(u, t, first, following)


def test_moments_of_what_is_not_linear_are_left_whole():
    for moment in (Var(u * v), Cov(u, u * v)):
        assert expand_moments(moment) == moment


def test_a_constant_moves_the_mean_and_not_the_covariance():
    assert kernel.decide(Eq(expand_moments(E(3 + 2 * u)), 2 * E(u) + 3))
    assert kernel.decide(Eq(expand_moments(Cov(3 + 2 * u, v)), 2 * Cov(u, v)))


def test_the_moments_of_a_draw_are_expanded_by_a_step_that_an_audit_confirms():
    draw = Draw(u[t + 1], abs(p) * u[t] + 1, E(p) ** 2)
    law = kernel.assume(Model(t, (START, draw)))
    for other in (None, u[t], u[t + 1]):
        (step,) = (
            step for step in probability.drawn_moment(law, draw, t, other).steps if step.method == "normal forms"
        )
        assert follows(step.premises, step.claim)
