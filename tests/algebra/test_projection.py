import pytest

from symgum.algebra.projection import Space, coefficients
from symgum.algebra.work import OutOfWork, Work

from .sign_formulas import X, factor, poly


@pytest.fixture
def space():
    return Space(4, Work())


def named(space, *texts):
    return {factor(space, text) for text in texts}


def test_coefficients_rise_and_keep_their_gaps():
    assert coefficients(poly("a*x^3 + x - b"), X) == list(map(poly, ["-b", "1", "0", "a"]))
    assert coefficients(poly("a"), X) == [poly("a")] and coefficients(poly("0"), X) == []


def test_a_space_has_a_variable_for_each_axis_and_at_least_one():
    assert [Space(size, Work()).context.nvars() for size in (0, 1, 3)] == [1, 1, 3]


def test_a_factor_is_made_once_and_belongs_to_its_last_variable(space):
    found = factor(space, "a^5 - 2*c^2")
    assert found is factor(space, "6*c^2 - 3*a^5") and (found.level, found.degree) == (2, 2)


def test_a_factorization_keeps_the_sign_and_the_powers(space):
    negative, powers = space.factorization(poly("(b - a)^3*c^2/2"))
    assert negative and dict(powers) == {factor(space, "a - b"): 3, factor(space, "c"): 2}
    assert not space.factorization(poly("a/2"))[0]
    assert space.factors(poly("0")) == space.factors(poly("-3")) == ()


def test_what_a_factor_projects_to(space):
    quadratic, line = factor(space, "a*b*x^2 + c*x + 1"), factor(space, "a*x - 1")
    assert set(quadratic.discriminant) == named(space, "c^2 - 4*a*b") and line.discriminant == ()
    assert set(quadratic.resultant(line)) == set(line.resultant(quadratic)) == named(space, "a", "a + b + c")
    assert quadratic.resultant(quadratic) == ()
    assert [set(quadratic.coefficient_factors(n)) for n in range(3)] == [
        set(),
        named(space, "c"),
        named(space, "a", "b"),
    ]
    assert set(factor(space, "a^2 - a*b + x^2 - x").partials) == named(space, "2*a - b", "a", "2*x - 1")


@pytest.mark.parametrize(
    "step", [lambda f, _: f.discriminant, lambda f, g: f.resultant(g), lambda f, g: f.space.factors(f.poly * g.poly)]
)
def test_a_large_step_is_refused_before_it_begins(space, step):
    large = [factor(space, f"(x + a + b + c + 1)^8 + {rest}") for rest in ("a*x", "b")]
    space.work.limit = space.work.spent + 1000
    with pytest.raises(OutOfWork):
        step(*large)
