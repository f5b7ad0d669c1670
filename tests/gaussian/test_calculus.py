"""The calculus gives the same formulas for a typed model's whole state as for a script's draws, one at a time."""

import pytest

from symgum import linear_model
from symgum.algebra.ring import constant_value
from symgum.gaussian.unrolling import Unroller
from symgum.proof import kernel
from symgum.terms import ZERO, Cov, Draw, Kind, Model, Sym, Var, expr, substitute

a, b, c, p, q, r = map(Sym, "abcpqr")
t, h, x = Sym("t", Kind.NATURAL), Sym("h", Kind.RANDOM), Sym("x", Kind.RANDOM)
TYPED = "h[t] = a*h[t-1] + c*x[t-1] + N(0, q); x[t] = b*h[t] + N(0, r); observe x"


def unroller(first_variance):
    draws = (Draw(h[0], ZERO, first_variance), Draw(x[t], b * h[t], r), Draw(h[t + 1], a * h[t] + c * x[t], q))
    return Unroller([kernel.assume(Model(t, draws))])


@pytest.mark.parametrize("time, lag", [(0, 0), (0, 1), (2, 0), (1, 3)])
def test_draws_that_start_in_the_stationary_law_have_its_lags(time, lag):
    model = linear_model(TYPED)
    unroll = unroller(model.observing("h").autocovariance(0).answer)
    assert constant_value(unroll(Cov(x[time + lag], x[time])) - model.autocovariance(lag).answer) == 0


@pytest.mark.parametrize("time", [2, 3, 5])
def test_the_variance_at_each_time_is_the_same(time):
    model = linear_model(TYPED + "; h[0] ~ N(0, p)")
    general = substitute(model.variance_at_time()[0].answer, {model.equations.time: expr(time)})
    assert constant_value(unroller(p)(Var(x[time])) - general) == 0
