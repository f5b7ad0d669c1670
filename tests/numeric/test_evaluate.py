import math

import numpy as np
import pytest

from symgum.errors import InputError
from symgum.numeric.evaluate import evaluate, simulate, to_function
from symgum.syntax.plain_reader import read
from symgum.terms import ARITY, MOMENTS, ZERO, Call, Cov, Draw, Kind, Model, Sym, expr
from symgum.terms.sympy_bridge import to_sympy

x, y, a, q = map(Sym, "xyaq")
t, s = Sym("t", Kind.NATURAL), Sym("s", Kind.RANDOM)
WALK = Model(t, (Draw(s[0], expr(1), ZERO), Draw(s[t + 1], a * s[t], q)))


@pytest.mark.parametrize("name", sorted(set(ARITY) - {*MOMENTS, "transpose", "trace", "det", "identity"}))
def test_functions_match_sympy(name):
    args = tuple(map(expr, [0.7, 2.5][: ARITY[name]]))
    assert evaluate(Call(name, args), {}) == pytest.approx(float(to_sympy(Call(name, args))))


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0^0", 1),
        ("(-x)^3 + (-x)^-1", -8.5),
        ("binomial(-1, 3) + binomial(2, 5)", -1),
        ("sum(j, j, 1, 0) + product(j, j, 1, 0)", 1),
        ("sum(1/j^2, j, 1, inf)", math.pi**2 / 6),
        ("sum(x^j/factorial(j), j, 0, inf)", math.exp(2)),
        ("integral(1/sqrt(u), u, 0, x)", 2 * math.sqrt(2)),
        ("integral(u^x*exp(-u), u, 0, inf)", 2),
        ("integral(integral(u*v, v, 0, u), u, x, 0)", -2),
        ("derivative(derivative(u^4, u, v), v, x)", 48),
        ("limit(sin(x*u)/u, u, 0)", 2),
        ("between(u^2, u, 1, x)", 3),
        ("root((u - 1)^2*(u - x), u, 2)", 2),
        ("root((x - 2)*u^2 + u - 3, u, 1)", 3),
        ("det([[x, 1], [1, x]]^-1)", 1 / 3),
        ("exp(300*x)", math.exp(600)),
    ],
)
def test_values(text, value):
    assert evaluate(read(text), {x: 2}) == pytest.approx(value, rel=1e-7)


@pytest.mark.parametrize(
    "text",
    [
        *["1/(x - 2)", "(1/0)^0", "0^-1", "(-x)^(1/3)", "sqrt(-x)", "log(x - 2)", "asin(x)", "tan(pi/2)", "gamma(-x)"],
        *["root(u^2 + x, u, 1)", "root(u^2, u, 2)", "sum((-1)^j, j, 0, inf)", "sum(1/j, j, 1, inf)"],
        *["integral(1/u, u, 0, 1)", "derivative(abs(u), u, 0)", "limit(sign(u), u, 0)", "limit(sin(pi*u), u, inf)"],
    ],
)
def test_undefined_values_are_nan(text):
    assert np.isnan(evaluate(read(text), {x: 2}))


def test_a_comparison_is_false_where_undefined_and_forgives_rounding():
    assert evaluate(read("1/x != 5"), {x: [0, 1]}).tolist() == [False, True]
    assert evaluate(read("not 1/x == 5"), {x: [0, 1]}).tolist() == [True, True]
    assert evaluate(read("x + 0.2 == 0.3"), {x: 0.1})


def test_functions_broadcast():
    assert to_function(x * y, [x, y])([[1], [2]], [3, 4]).tolist() == [[3, 4], [6, 8]]
    assert to_function(read("[[x, 1]]"), [x])([5, 6]).tolist() == [[[5, 1]], [[6, 1]]]
    assert to_function(Cov(s[t], s[t + 1]), [t, a, q], WALK)([0, 1, 2], 0.5, 2).tolist() == [0, 1, 1.25]


def test_misuse_names_its_cause():
    with pytest.raises(InputError, match="also depends on y"):
        to_function(x * y, [x])
    with pytest.raises(InputError, match="one value for each of x"):
        to_function(x, [x])(1, 2)
    with pytest.raises(InputError, match="no single value"):
        evaluate(s[1], {a: 1, q: 1}, WALK)
    with pytest.raises(InputError, match="variance is negative"):
        simulate(WALK, {a: 1, q: -1}, steps=3)
    with pytest.raises(InputError, match="q has no value"):
        simulate(WALK, {a: 1}, steps=3)


def test_simulation_follows_the_draws():
    assert simulate(WALK, {a: 2, q: 0}, steps=4)[s].tolist() == [[1, 2, 4, 8]]
    runs = simulate(WALK, {a: 0.5, q: 3}, steps=300, runs=4000)[s]
    assert runs[:, -1].var() == pytest.approx(4, rel=0.1)
    assert np.array_equal(runs, simulate(WALK, {a: 0.5, q: 3}, steps=300, runs=4000)[s])
