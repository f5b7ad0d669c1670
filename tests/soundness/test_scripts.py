"""Attempts to prove something false through a derivation, a region or a solved system."""

import subprocess
import sys
from fractions import Fraction

import pytest

from symgum import (
    Case,
    Cov,
    Derivation,
    Drawn,
    E,
    Eq,
    InputError,
    Ne,
    Normal,
    RealSet,
    Sum,
    SymgumError,
    Var,
    exists,
    forall,
    implies,
    plain,
    read,
    region,
    solve,
    sqrt,
)
from symgum.report.rendering import report_files
from symgum.report.settings import Settings


@pytest.fixture
def d():
    derivation = Derivation("attempt")
    derivation.reals("x y u")
    derivation.naturals("n m")
    derivation.integers("k")
    return derivation


def symbols(d, names):
    return [d.symbols[name] for name in names]


def refused():
    return pytest.raises(SymgumError)


def test_one_equals_two_by_dividing_by_zero(d):
    d.assume("x == y")
    with refused():
        d.calc(1).eq("(x - y)/(x - y)")


def test_conditions_of_different_links_may_not_contradict_each_other(d):
    chain = d.calc("abs(x)").eq("exp(log(x))").eq("x")
    with refused():
        chain.eq("-exp(log(-x))")


def test_conditions_of_different_results_may_not_contradict_each_other(d):
    first, second = d.have("sqrt(x)**2 >= 0"), d.have("exp(log(-x)) == -x")
    with refused():
        d.have("1 == 2", by=[d.have("sqrt(x)**2 == x", by=first), d.have("log(-x) == log(-x)", by=second)])
    with refused():
        d.have("1 == 2", by=[first, second])


def test_a_result_keeps_its_condition_at_a_value(d):
    with refused():
        d.have("1 == 0", by=d.have("x/x == 1").at(x=0))


@pytest.mark.parametrize("value", [-1, Fraction(1, 2), "x", "k"])
def test_a_natural_takes_only_natural_values(d, value):
    bound = d.have("n*(n - 1) >= 0 and n >= 0")
    value = d.expr(value)
    with refused():
        d.have((value * (value - 1) >= 0) & (value >= 0), by=bound.at(n=value))


def test_a_value_is_not_captured_by_a_quantifier(d):
    larger = d.have("exists(y, y > x)")
    with refused():
        d.have("exists(y, y > y)", by=larger.at(x=d.symbols["y"]))


def test_a_value_is_not_captured_by_a_sum(d):
    x, n, k = symbols(d, "xnk")
    constant = d.have(Eq(Sum(x, k, 1, n), n * x))
    with refused():
        d.have(Eq(Sum(k, k, 1, n), n * k), by=constant.at(x=k))


def test_a_number_cannot_become_a_matrix_or_a_random_variable(d):
    (a, b), (z,) = d.matrices("A B", "n", "n"), d.random("Z")
    with refused():
        d.have("x*y == y*x").at(x=a, y=b)
    with refused():
        d.have("E(x) == x").at(x=z)


def test_a_matrix_cannot_change_its_size(d):
    (a,), (b,) = d.matrices("A", 2, 2), d.matrices("B", 3, 3)
    with refused():
        d.have("det(2*A) == 4*det(A)").at(A=b)
    assert a != b


def test_induction_needs_a_base(d):
    with refused(), d.lemma(), d.induction("n == n + 1", on=d.symbols["n"]):
        pass


@pytest.mark.parametrize("start", [0.5, Fraction(1, 2)])
def test_induction_does_not_start_between_whole_numbers(d, start):
    with refused(), d.lemma(), d.induction("2*n == 1", on=d.symbols["n"], start=start):
        pass


def test_induction_is_not_on_the_reals(d):
    with refused(), d.lemma(), d.induction("floor(x) == x", on=d.symbols["x"]):
        pass


def test_induction_says_nothing_below_its_start(d):
    with refused(), d.lemma(claim="k >= 0"), d.induction("k >= 0", on=d.symbols["k"]):
        pass


def test_induction_cannot_use_an_assumption_on_its_index(d):
    d.assume("n < 3")
    with refused(), d.lemma(), d.induction("n < 4", on=d.symbols["n"]):
        pass


def test_a_side_condition_on_the_index_does_not_pass_through_induction(d):
    with refused(), d.lemma(), d.induction("n <= 3", on=d.symbols["n"]):
        d.have("(n - 3)/(n - 3) == 1")


def test_a_side_condition_is_not_generalized(d):
    with refused(), d.lemma(claim="forall(x, x != 0)"):
        d.have("x/x == 1")


def test_cases_that_miss_a_point(d):
    with refused(), d.lemma(claim="x**2 > 0"):
        for case in ("x > 0", "x < 0"):
            with d.assuming(case):
                d.have("x**2 > 0")


def test_a_step_does_not_leave_its_case(d):
    with refused(), d.lemma(claim="x >= 0"):
        with d.assuming("x > 1"):
            step = d.have("x >= 0")
        d.use(step)


def test_a_chain_does_not_leave_its_scope(d):
    with d.assuming("x > 0"):
        chain = d.calc("abs(x)").eq("x")
    with refused():
        d.have("abs(x) == x", by=chain)


@pytest.mark.parametrize("step", ["cite", "hole"])
def test_what_is_taken_on_trust_does_not_leave_its_scope(d, step):
    with d.assuming("x > 1"):
        trusted = getattr(d, step)("log(x) > 0", "a textbook")
    with refused():
        d.have("x > 0", by=trusted)


def test_a_hole_is_never_proved(d):
    assert d.have("x > 0", by=d.hole("x > 1").at(x=d.symbols["x"])).verdict == "open"


def test_a_fact_from_another_derivation_brings_its_assumptions(d):
    other = Derivation("other")
    other.reals("x")
    other.assume("x > 1")
    with refused():
        d.have("x > 0", by=other.have("x > 0"))


def test_a_fact_from_another_derivation_keeps_the_kinds_of_its_symbols(d):
    other = Derivation("other")
    (natural,) = other.naturals("x")
    with refused():
        d.have("x >= 0", by=other.have("x >= 0"))
    with refused():  # or the report would print it for the real x
        d.have(natural >= 0)


def test_two_witnesses_cannot_share_a_name(d):
    with refused(), d.lemma(claim="1 == 2"):
        d.obtain("exists(y, y > 0)")
        d.obtain("exists(y, y < 0)")


def test_a_witness_is_not_an_assumed_symbol(d):
    d.assume("y > 0")
    with refused(), d.lemma(claim="1 == 2"):
        d.obtain("exists(y, y < 0)")


def test_a_witness_cannot_depend_on_what_comes_after_it(d):
    with refused(), d.lemma(claim="exists(y, forall(x, y > x))"):
        d.obtain("exists(y, y > x)")
        d.exhibit("exists(y, forall(x, y > x))", {d.symbols["y"]: "y"})


@pytest.mark.parametrize(
    ("claim", "name", "value"),
    [("exists(n, n < 0)", "n", -1), ("exists(k, 2*k == 1)", "k", "1/2"), ("exists(y, x*y == 1)", "y", "1/(x - x)")],
)
def test_a_witness_must_be_in_range(d, claim, name, value):
    with refused():
        d.exhibit(claim, {d.symbols[name]: value})


def test_a_sequence_is_defined_once(d):
    u, n = symbols(d, "un")
    d.define(u, n, 0, u[n] + 1)
    with refused():
        d.define(u, n, 1, u[n])


def test_a_definition_inside_a_case_does_not_escape(d):
    u, n = symbols(d, "un")
    with refused(), d.lemma(claim=Eq(u[0], 7)):
        d.define(u, n, 7, u[n])


def test_a_recursion_says_nothing_at_other_indices(d):
    u, n, k, x = symbols(d, "unkx")
    d.define(u, n, 0, u[n] + 1)
    for index in (k, x, d.expr(-1), d.expr("1/2")):
        with refused():
            d.have(Eq(u[index + 1], u[index] + 1))


@pytest.mark.parametrize("variance", ["-1", "sqrt(2) - 2", "1/0", "-1 - x**2", "log(1/2)"])
def test_a_model_with_a_negative_variance(d, variance):
    (z,), n = d.processes("z"), d.symbols["n"]
    with refused():
        d.model(Drawn(z[0], Normal(0, var=d.expr(variance))), Drawn(z[n + 1], Normal(z[n], var=1)))


def test_two_models_of_one_process(d):
    (z,), n = d.processes("z"), d.symbols["n"]
    d.model(Drawn(z[n], Normal(0, var=1)))
    with refused():
        d.model(Drawn(z[n], Normal(0, var=2)))


def test_noise_is_not_fresh_for_itself_the_future_or_a_stranger(d):
    (z, w), (n, m) = d.processes("z w"), symbols(d, "nm")
    d.model(Drawn(z[0], Normal(0, var=1)), Drawn(z[n + 1], Normal(0 * z[n], var=1)))
    for other in (z[m], z[1 + n], w[0], z[n - 1]):
        with refused():
            d.have(Eq(Cov(z[n + 1], other), 0) & Eq(Cov(z[n], other), 0))
    with refused():
        d.have(Eq(E(z[-1]), 0) | Eq(Var(z[-1]), 1))


def test_the_archimedean_property_needs_every_n(d):
    d.assume("1 + n*x >= 0")
    with refused(), d.lemma():
        d.archimedean(d.have("1 + n*x >= 0"))


def test_solving_does_not_lose_a_branch(d):
    x, y = symbols(d, "xy")
    with refused():
        d.solve_cases(Eq(x * y, y), [x]).restate([Case(Ne(y, 0), {x: 1})])
    with refused():
        d.have(Eq(x, 1), by=d.solve(d.assume(Eq(x**2, 1)), x))


def test_a_restated_region_keeps_its_boundary(d):
    with refused():
        d.region("exists(y, y**2 == x)").restate("x > 0")


@pytest.mark.parametrize("claim", ["exists(k, 2*k == 1)", "exists(n, n < 0)", "forall(x, exists(k, k == x))"])
def test_whole_numbers_are_not_eliminated_as_reals(d, claim):
    with refused():
        d.have(claim)


@pytest.mark.parametrize("claim", ["n < 0", "2*k == 1"])
def test_a_set_of_whole_numbers_has_no_real_witness(d, claim):
    with refused():
        d.witness(d.region(claim))


@pytest.mark.parametrize(
    ("problem", "answer"),
    [
        ("exists(x, x == a and x/x == 1)", "a != 0"),
        ("exists(x, x == a and not (1/x == 1/x))", "a == 0"),
        ("forall(x, sqrt(x)**2 == x)", "False"),
        ("exists(x, x == a and 0*sqrt(x) == 0)", "a >= 0"),
        ("exists(x, x**(1/3) == a)", "a >= 0"),
        ("exists(x, x**(-1/2) == a)", "a > 0"),
        ("exists(x, x**0 == 1 and x == 0)", "True"),
        ("exists(x, x == a and min(1/x, 1) <= 1)", "a != 0"),
        ("exists(x, x == a and sign(1/x) == 0)", "False"),
        ("exists(x, x == a and exists(a, a > x) and x > 0)", "a > 0"),
        ("exists(x, x == 1/(a - a))", "False"),
        ("root(t**2 - a, t, 2) >= 0", "a > 0"),
    ],
)
def test_a_region_is_exact_where_terms_are_undefined(problem, answer):
    assert plain(region(problem).answer) == answer


@pytest.mark.parametrize("system", ["x/x == 1 and x == 0", "sqrt(x) == -1", "(x**2 - 1)/(x - 1) == 2"])
def test_a_non_root_is_no_solution(system):
    assert not solve(system, "x").cases


def test_inclusion_minds_the_boundary():
    x = read("x")
    assert not RealSet((x,), x >= 0).within(RealSet((x,), Eq(x / sqrt(x), sqrt(x))))


def test_quantifiers_do_not_swap(d):
    x, y = symbols(d, "xy")
    with refused():
        d.have(implies(forall(x, exists(y, y > x)), exists(y, forall(x, y > x))))


def test_contradictory_assumptions_are_bad_input(d):
    with pytest.raises(InputError):
        d.assume("exp(x) < 0")


def test_nothing_rests_on_assert():
    script = """
from symgum import Derivation, SymgumError
from symgum.proof import kernel
d = Derivation("optimized")
(x,) = d.reals("x")
for attempt in (lambda: d.have("x > 0"), lambda: kernel.generalize(kernel.assume(x > 0), [x]), kernel.Fact):
    try:
        attempt()
    except SymgumError:
        print("refused")
"""
    run = subprocess.run([sys.executable, "-O", "-c", script], capture_output=True, text=True, timeout=120)
    assert run.stdout.split() == ["refused"] * 3


def test_a_step_is_not_proved_given_an_integral_that_never_converges():
    d = Derivation("Divergence")
    d.reals("a x")
    with pytest.raises(SymgumError):
        d.have("integral(2*(a**2 + 1), x, 0, inf) == 2*integral(a**2 + 1, x, 0, inf)")


def premises_of(statement):
    return "".join(part if isinstance(part, str) else plain(part) for part in statement.result.premises)


def test_a_chain_that_goes_on_in_a_scope_is_printed_under_it(d):
    chain = d.calc("abs(x)").eq("sqrt(x**2)")
    assert premises_of(chain) == ""
    with d.assuming("x > 0"):
        chain.eq("x")
    assert premises_of(chain) == "Under x > 0"


def test_a_chain_that_goes_on_in_a_case_leaves_the_case_on_its_lemma(d):
    with d.lemma(claim="abs(x) == x") as lemma:
        chain = d.calc("abs(x)").eq("sqrt(x**2)")
        with d.assuming("x > 0"):
            chain.eq("x")
            d.have("x >= 0")
    assert premises_of(lemma) == "Under x > 0"


def test_a_witness_outside_a_proof_is_a_premise(d):
    d.obtain("exists(x, x > 3)")
    assert premises_of(d.have("x > 2")) == "Under x > 3"


def test_the_premise_of_a_goal_is_printed_with_the_results_on_the_way(d):
    with d.showing("implies(x > 0, abs(x) == x)"):
        assert premises_of(d.have("abs(x) == x")) == "Under x > 0"


def test_a_result_inside_a_proof_can_stand_without_the_proof(d):
    d.assume("x < 9")
    with d.lemma(given="x > 0") as outer:
        inner = d.have("abs(x) < 9", label="inner")
    assert (premises_of(inner), premises_of(outer)) == ("Under x > 0", "")


def test_an_instance_of_an_assumption_is_not_called_by_its_number(d):
    x, y, n = symbols(d, "xyn")
    with d.assuming(x[n] > y, label="above") as above:
        pass
    with d.assuming(above.at(y=1)):
        assert premises_of(d.have(x[n] > 0)) == "Under x[n] > 1"
    with d.assuming(above, forall=n):
        assert premises_of(d.have(x[n + 1] >= y)) == "Under forall(n, x[n] > y)"


def test_an_area_has_a_name_of_its_own(d):
    x, y, u = symbols(d, "xyu")
    square, oblong = (d.region(f"0 < x < {width} and 0 < y < 1") for width in (1, 2))
    d.area(square, x, y, u)
    for name in (x, u):
        with refused():
            d.area(oblong, x, y, name)


def test_a_report_says_which_symbols_are_whole(d):
    d.have("n + m + k**2 + x**2 >= 0")
    report = report_files(d.record(), "attempt", Settings())["attempt.md"].decode()
    assert "$`n`$ and $`m`$ are natural numbers, and $`k`$ is an integer." in report


def test_a_substitution_leaves_the_variable_of_a_sum_alone(d):
    x, n, k = symbols(d, "xnk")
    with refused():
        d.calc(Sum(x[k], k, 1, n)).substitute(d.assume(Eq(x[k], 0)))
