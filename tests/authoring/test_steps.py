import pytest
import sympy

from symgum import (
    Cov,
    Derivation,
    Drawn,
    E,
    Eq,
    InputError,
    Ne,
    Normal,
    StepError,
    SymgumError,
    Var,
    exists,
    forall,
    implies,
    plain,
    sqrt,
)


@pytest.fixture
def d():
    return Derivation("test")


def autoregression(d):
    p, q, v = d.reals("p q v")
    (t,), (u,) = d.naturals("t"), d.processes("u")
    d.model(Drawn(u[0], Normal(1, var=v)), Drawn(u[t + 1], Normal(p * u[t], var=q)))
    return p, q, v, t, u


def test_a_chain_gathers_the_conditions_of_its_links(d):
    (x,) = d.reals("x")
    chain = d.calc(abs(x)).eq(sqrt(x) ** 2).eq(x)
    assert (plain(chain.claim), plain(chain.given)) == ("abs(x) == x", "x >= 0")


def test_a_chain_keeps_its_strongest_relation_and_checks_each_link(d):
    (x,) = d.reals("x")
    assert plain(d.calc(0).le(x**2).lt(x**2 + 1).eq(1 + x**2).claim) == "0 < 1 + x**2"
    with pytest.raises(StepError):
        d.calc(0).le(x**2).eq(x**2 + 1)
    with pytest.raises(SymgumError, match="up and down"):
        d.calc(0).le(x**2).ge(-1)


def test_a_false_step_names_its_place_residual_and_counterexample(d):
    x, y = d.reals("x y")
    with pytest.raises(StepError) as failure:
        d.have(Eq((x + y) ** 2, x**2 + y**2))
    error = failure.value
    assert (error.file, error.line) == (__file__, failure.traceback[0].lineno + 1)
    assert (error.verdict, plain(error.residual)) == ("refuted", "2*x*y")
    assert all(plain(value) != "0" for value in error.counterexample.values())


def test_a_missing_condition_is_only_a_hint(d):
    (x,) = d.reals("x")
    with pytest.raises(StepError, match="would hold if x >= 0"):
        d.have(Eq(sqrt(x**2), x))


@pytest.mark.parametrize("claim", ["sqrt(x) + sqrt(-x) == 0", "1/(x - x) == 0", "log(-1 - x^2) == 0"])
def test_side_conditions_cannot_excuse_a_step(d, claim):
    with pytest.raises(SymgumError, match="no room"):
        d.have(claim)


def test_side_conditions_follow_a_result_and_must_stay_possible(d):
    x, y = d.reals("x y")
    cancel = d.have(Eq(x * y / y, x))
    assert plain(d.have(x * y / y + 1 > x, by=cancel).given) == "y != 0"
    with d.assuming(y > 0):
        assert plain(d.have(x * y / y + 1 > x, by=cancel).given) == "True"
    with d.assuming(Eq(y, 0)), pytest.raises(SymgumError, match="no room"):
        d.have(Eq(x, 17), by=cancel)
    with pytest.raises(SymgumError):
        d.have(Eq(x, 17), by=cancel.at(y=0))


def test_a_hypothesis_stays_in_its_scope(d):
    (x,) = d.reals("x")
    with d.assuming(x > 1) as large:
        positive = d.have(x > 0)
    for statement in (large, positive):
        with pytest.raises(SymgumError, match="not known here"):
            d.have(x > 0, by=statement)
    with d.assuming(x > 2):
        assert d.have(x > -1, by=positive).verdict == "proved"


def test_contradictory_assumptions_are_reported(d):
    p, q, v, t, u = autoregression(d)
    with pytest.raises(InputError, match="contradicts"):
        d.assume(q < 0)
    with pytest.raises(InputError, match="contradicts"):
        d.assume(Eq(Var(u[t]), -1), forall=t)
    with pytest.raises(InputError, match="contradicts"), d.lemma(claim=implies(v < 0, Eq(p, 1))):
        pass


def test_cases_must_cover(d):
    (x,) = d.reals("x")
    with pytest.raises(StepError), d.lemma(claim=x**2 > 0):
        with d.assuming(x > 0):
            d.have(x**2 > 0)
        with d.assuming(x < 0):
            d.have(x**2 > 0)


def test_induction_proves_a_closed_form_and_needs_its_base(d):
    p, q, v, t, u = autoregression(d)
    with d.lemma(claim=forall(t, Eq(E(u[t]), p**t))) as mean, d.induction(Eq(E(u[t]), p**t), on=t):
        d.calc(E(u[t + 1])).unfold().eq(p ** (t + 1))
    assert mean.verdict == "proved"
    with pytest.raises(StepError), d.lemma(), d.induction(Eq(E(u[t]), 2 * p**t), on=t):
        pass


def test_a_counterexample_comes_from_the_model_and_meets_claims_for_all_times(d):
    p, q, v, t, u = autoregression(d)
    with d.assuming(Eq(Var(u[t]), 1), forall=t), pytest.raises(StepError) as failure:
        d.have(Eq(Cov(u[t], u[t + 2]), p))
    at = {symbol.name: sympy.Rational(plain(value)) for symbol, value in failure.value.counterexample.items()}
    assert (at["v"], at["q"]) == (1, 1 - at["p"] ** 2)
    assert at["p"] ** 2 != at["p"]


def test_solve_finds_the_divisor_that_it_needs(d):
    x, y = d.reals("x y")
    solved = d.solve(d.assume(Eq(x * y, y**2 + y)), x)
    assert (plain(solved.answer), plain(solved.given)) == ("y + 1", "y != 0")
    assert plain(solved.restate(1 + y).answer) == "1 + y"
    with pytest.raises(StepError):
        solved.restate(1 - y)


def test_holes_and_citations_follow_a_result(d):
    (x,) = d.reals("x")
    d.functions("f")
    bound = d.have("f(x) > x", by=d.cite("f(x) >= 1 + x", "convexity"))
    assert (bound.verdict, bound.fact.cites) == ("proved", ("convexity",))
    assert d.have(x > -1, by=d.hole(x > 0)).verdict == "open"


def test_witnesses(d):
    x, y = d.reals("x y")
    assert d.exhibit(exists(y, y > x), {y: x + 1}).verdict == "proved"
    with pytest.raises(SymgumError):
        d.exhibit(exists(y, Eq(x * y, 1)), {y: 1 / x})


def test_sympy_goes_in_and_comes_out(d):
    x, y = sympy.symbols("x y", real=True)
    solved = d.solve(d.assume(sympy.Eq(2 * x + y, 1)), x)
    assert sympy.expand(solved.to_sympy() - (1 - y) / 2) == 0


def test_a_sympy_symbol_brings_its_assumption_into_the_open(d):
    x = sympy.Symbol("x", positive=True)
    assert [plain(hyp) for hyp in d.have(Eq(sqrt(x**2 + 2 * x + 1), x + 1)).fact.hyps] == ["x > 0"]


def test_python_traps_are_named(d):
    (x,) = d.reals("x")
    with pytest.raises(InputError, match="Eq"):
        d.have(x == x)
    with pytest.raises(InputError, match="truth value"):
        d.have(-1 <= x <= 1)
    with pytest.raises(InputError, match="Fraction"):
        d.have(Ne(x, 1 / 3))


def test_a_citation_stays_in_its_scope(d):
    d.functions("f")
    with d.assuming("x > 0"):
        cited = d.cite("f(x) > 0", "positivity")
    with pytest.raises(SymgumError, match="not known here"):
        d.have("f(x) > -1", by=cited)


def test_an_area_keeps_the_conditions_of_its_set(d):
    x, y, k, size = d.reals("x y k size")
    with d.assuming(Eq(k, 1)):
        square = d.have("iff(0 <= x <= k and 0 <= y <= 1, 0 <= x <= 1 and 0 <= y <= 1)")
        assert d.area(square, x, y, size).assumptions == (Eq(k, 1),)


def test_a_step_has_the_laws_of_whole_exponents(d):
    (a,), (k,) = d.reals("a"), d.naturals("k")
    assert d.have(Eq(((1 - a) ** k) ** 2, (1 - a) ** (2 * k))).verdict == "proved"
