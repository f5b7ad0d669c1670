"""Steps that the engine writes, other ways to type a step, and what results turn into."""

import numpy as np
import pytest

from symgum import Derivation, Derivative, Eq, InputError, Integral, StepError, Sum, exp, identity, plain, render


@pytest.fixture
def d():
    return Derivation("test")


@pytest.mark.parametrize(
    ("first", "move", "last"),
    [
        ("(x + a)^2/2", lambda c: c.expand(), "a**2/2 + a*x + x**2/2"),
        ("a*x^2 - a", lambda c: c.factor(), "-a*(1 - x)*(x + 1)"),
        ("(x + a)*(x + 1)", lambda c: c.collect("x"), "x**2 + (a + 1)*x + a"),
        ("x^2 - 4*a*x + 1", lambda c: c.complete_square("x"), "(x - 2*a)**2 + (1 - 2*a)*(2*a + 1)"),
    ],
)
def test_the_engine_writes_a_step(d, first, move, last):
    chain = move(d.calc(first))
    assert chain.verdict == "proved"
    assert plain(chain.last).replace("-", "").count("*") <= last.count("*")
    assert plain(chain.last) != plain(chain.chain.first)
    d.have(Eq(chain.last, d.expr(last)))


def test_completing_a_square_needs_a_quadratic_and_a_nonzero_lead(d):
    assert plain(d.calc("a*x^2 + x").complete_square("x").given) == "a != 0"
    with pytest.raises(InputError, match="not quadratic"):
        d.calc("x^3").complete_square("x")


def test_substitution(d):
    x, y = d.reals("x y")
    line = d.assume(Eq(y, 2 * x + 1))
    assert plain(d.calc(y**2 - 1).substitute(line).last) == "(2*x + 1)**2 - 1"
    with pytest.raises(InputError, match="no left side"):
        d.calc(x + 1).substitute(line)


def test_calculus_steps_are_checked(d):
    (x,), (k, n) = d.reals("x"), d.naturals("k n")
    d.calc(Derivative(x * exp(2 * x), x)).differentiate().eq((1 + 2 * x) * exp(2 * x))
    d.calc(Integral(3 * x**2, x, 0, 2)).evaluate().eq(8)
    d.calc(Sum(2 * k, k, 1, n)).evaluate().eq(n * (n + 1))
    with pytest.raises(StepError) as failure:
        d.have(Eq(Derivative(x * exp(x), x), exp(x)))
    assert failure.value.verdict == "refuted"


def test_matrices_do_not_commute(d):
    p, q = d.matrices("P Q", "n", "n")
    d.have(Eq((p * q).T, q.T * p.T))
    assert d.have(Eq(p * p**-1, identity("n"))).fact.given
    with pytest.raises(StepError) as failure:
        d.have(Eq((p + q) * (p - q), p * p - q * q))
    assert failure.value.verdict == "refuted"


def test_latex_is_read_in_the_derivations_own_notation(d):
    s, m = d.reals("s m", tex={"s": r"\hat\sigma", "m": r"\mu_0"})
    assert d.calc(r"\frac{\hat{\sigma}^2 - \mu_0^2}{2}").eq((s - m) * (s + m) / 2).verdict == "proved"
    with pytest.raises(StepError):
        d.have(r"\left(\hat\sigma + \mu_0\right)^2 = \hat\sigma^2 + \mu_0^2")


def test_one_derivation_uses_anothers_result_only_under_its_assumptions(d):
    other = Derivation("Other")
    (x,) = other.reals("x")
    other.assume(x > 0)
    other.have(x + 1 / x >= 2, label="mean")
    with pytest.raises(Exception, match="not known here"):
        d.have(x + 1 / x > 1, by=other["mean"])
    d.have("5 + 1/5 > 1", by=other["mean"].at(x=5))
    assert "mean of “Other”" in render(d.record())


def test_a_hole_fails_the_assertion_for_tests(d):
    with pytest.raises(AssertionError, match="no results"):
        d.assert_proved()
    d.have("x^2 >= 0")
    d.assert_proved()
    d.hole("x^2 + 1 > x", label="later")
    with pytest.raises(AssertionError, match="later is open"):
        d.assert_proved()


def test_results_become_functions_and_mathematics(d):
    x, y = d.reals("x y", tex={"y": r"\xi"})
    chain = d.calc(x * (x + y)).expand()
    assert np.array_equal(chain.to_function()(np.array([1.0, 2.0]), 3.0), [4.0, 10.0])
    assert r"\xi" in chain._repr_latex_()
    assert r"\frac" in (x / y)._repr_latex_()
    assert "&lt;math" in d._repr_html_()


@pytest.mark.parametrize(
    ("equations", "unknowns", "solution"),
    [
        (["a*x + y = 1", "x - y = b"], ["x", "y"], "x == (b + 1)/(a + 1) and y == (1 - a*b)/(a + 1)"),
        (["y = 2", "x + y = 3", "2*x + 2*y = 6"], ["x", "y"], "x == 1 and y == 2"),
        (["x*y = 2", "y = 1"], ["x", "y"], "x == 2 and y == 1"),
    ],
)
def test_systems_are_solved_whether_linear_or_not(equations, unknowns, solution):
    assert plain(Derivation("T").solve(equations, unknowns).claim.conclusion) == solution


def test_numbers_are_gathered_inside_a_differentiated_sum():
    d = Derivation("T")
    (x, c, m), (i, n) = d.reals("x c m"), d.naturals("i n")
    slope = d.calc(Derivative(Sum(c[i] * (x[i] - m) ** 2 / 2, i, 1, n), m)).differentiate().answer
    assert plain(slope) == "sum((m - x[i])*c[i], i, 1, n)"
