from itertools import combinations

import pytest

from symgum.errors import InputError
from symgum.proof.record import Verdict
from symgum.regions import solve as module
from symgum.regions.solve import as_formula, solve
from symgum.syntax.plain_printer import plain
from symgum.syntax.plain_reader import read_formula
from symgum.terms import Iff, Not, Sym, any_of, expr, free_symbols, substitute


@pytest.mark.parametrize(
    ("system", "unknowns", "cases"),
    [
        ("k*x = k^2", "x", ["k != 0 and x == k", "k == 0"]),
        ("x^2 = k", "x", ["k >= 0 and x == sqrt(k)", "k > 0 and x == -sqrt(k)"]),
        ("x^2 = 8 and x > 0", "x", ["x == 2*sqrt(2)"]),
        ("x/(x - k) = k/(x - k)", "x", []),
        ("sqrt(x) = x - 2", "x", ["x == 4"]),
        ("sqrt(k)*x = 1", "x", ["k > 0 and x == 1/sqrt(k)"]),
        ("abs(x - m) = d", "x", ["d >= 0 and x == d + m", "d > 0 and x == m - d"]),
        ("x^2 + y^2 = 0", "x y", ["x == 0 and y == 0"]),
        (
            "x^2 + y^2 + z^2 = 1",
            "x y z",
            [
                "y**2 + z**2 <= 1 and x == sqrt(1 - y**2 - z**2)",
                "y**2 + z**2 < 1 and x == -sqrt(1 - y**2 - z**2)",
            ],
        ),
        ("x^2 = k and x*y = 1 and x > 0", "x y", ["k > 0 and x == sqrt(k) and y == 1/sqrt(k)"]),
        ("x^2 + (y - 1)^2 = 0", "x y", ["x == 0 and y == 1"]),
        ("5*x^2 = 1 and x > 0 and y*x = k - x", "y x", ["y == k*sqrt(5) - 1 and x == sqrt(5)/5"]),
        ("x + y = 1 and x >= 0", "x y", ["y <= 1 and x == 1 - y"]),
        ("(1 - k^2*m)*x = 1", "x", ["k**2*m != 1 and x == 1/(1 - k**2*m)"]),
        ("exists(t, x = t^2 and x = k)", "x", ["k >= 0 and x == k"]),
        ("x^3 = x + 1", "x", ["x == root(x**3 - x - 1, x, 1)"]),
        ("x^4 = k and x > 0", "x", ["k > 0 and x == root(x**4 - k, x, 2)"]),
    ],
)
def test_cases(system, unknowns, cases):
    found = solve(system, unknowns)
    assert [plain(as_formula(case)) for case in found.cases] == cases
    assert found.fact.claim == Iff(read_formula(system), any_of(map(as_formula, found.cases)))
    assert found.disjoint and found.steps


def test_a_named_root_comes_with_its_interval():
    (case,) = solve("x^5 + x + 3 = 0", "x").cases
    assert plain(case.note[1]) == "-1.132998 <= x < -1.132997"


def test_a_value_may_be_a_polynomial_in_a_named_root():
    (case,) = solve("x^3 = 2 and y^3 = x + 1", "x y").cases
    assert case.values[Sym("x")] == case.values[Sym("y")] ** 3 - 1


def test_a_regular_linear_system_is_one_case():
    cases = solve("a*x + y = 1 and b*y + z = 1 and c*z + x = 1", "x y z").cases
    assert [plain(case.when) for case in cases if len(case.values) == 3] == ["a*b*c != -1"]


def test_random_systems_agree_with_z3(maker, judge, seeds):
    judged = 0
    for seed in seeds(80):
        make = maker(seed)
        names = ["a", "b", "x", "x", "y"]
        text = f"x*{make.polynomial(names, 1)} == {make.polynomial(names)} and {make.formula(names, 1, fancy=True)}"
        found = solve(text, "x")
        branches = [as_formula(case) for case in found.cases]
        for case in found.cases:
            assert not any(u in free_symbols(term) for u in case.values for term in (case.when, *case.values.values()))
        assert found.fact or found.reason.startswith("out of"), text
        if not found.fact or "root" in plain(found.fact.claim):
            continue
        faults = any_of([Not(found.fact.claim), *(p & q for p, q in combinations(branches, 2))])
        for _ in range(3):
            point = {symbol: expr(make.number()) for symbol in free_symbols(faults) if symbol.name != "x"}
            outcome = judge.can_hold(substitute(faults, point))
            assert not outcome, text
            judged += outcome is False
    assert judged > 2.25 * len(seeds(80))


@pytest.mark.parametrize("corrupt", [lambda cases: cases[:-1], lambda cases: cases + cases[:1]])
def test_a_lost_or_repeated_case_is_not_proved(corrupt, monkeypatch):
    monkeypatch.setattr(module, "merged", lambda cases, work: corrupt(cases))
    found = solve("k*x = m", "x")
    assert (found.verdict, found.fact, found.cases) == (Verdict.OPEN, None, ())


@pytest.mark.parametrize("unknowns", ["y", "", "2"])
def test_an_unknown_must_be_a_free_variable(unknowns):
    with pytest.raises(InputError, match="cannot solve for"):
        solve("k*x = 1", unknowns)


def test_a_sympy_symbol_brings_its_assumptions():
    import sympy

    x = sympy.Symbol("x", positive=True)
    assert [plain(as_formula(case)) for case in solve(sympy.Eq(x**2, 9), [x]).cases] == ["x == 3"]


def test_a_large_linear_system_is_one_case():
    v = [f"v{i}" for i in range(12)]
    steps = [f"{v[i]} = {i % 2} + g*({v[i - 1]} + {v[(i + 1) % 12]})/2" for i in range(12)]
    (case,) = solve(" and ".join([*steps, "0 <= g < 1"]), v).cases
    assert plain(case.when) == "0 <= g < 1" and plain(case.values[Sym("v1")]) == "1/(1 - g**2)"


@pytest.mark.parametrize(
    ("system", "solved"),
    [
        ("a*x + y + z = 1 and x + a*y + z = 1 and x + y + a*z = 1", [3, 1]),
        ("x + y = a and y + z = a and x + 2*y + z = 2*a", [2]),
        ("y + a*z = 1 and x + y = 0 and x + z = 1", [3]),
    ],
)
def test_a_singular_system_keeps_its_solutions(system, solved):
    assert [len(case.values) for case in solve(system, "x y z").cases] == solved


def test_with_a_timeout_the_solution_is_the_same():
    plain_one, timed = solve("k*x = m", "x"), solve("k*x = m", "x", timeout=60)
    assert (timed.cases, timed.steps) == (plain_one.cases, plain_one.steps)
    assert (timed.fact.claim, timed.disjoint.claim) == (plain_one.fact.claim, plain_one.disjoint.claim)


def test_a_root_inside_a_root_is_worked_out():
    cases = solve("a*x^2 + y^2 + z^2 = 1 and x >= 0", "x y z").cases
    assert max(plain(value).count("sqrt") for case in cases for value in case.values.values()) == 1


@pytest.mark.parametrize(("scale", "total"), [("1", "t"), ("t", "1")])
def test_complementary_conditions_give_a_case_for_each_level(scale, total):
    levels = {f"p{i}": f"{i * 5 % 8 + 1}*{scale}" for i in range(8)}
    slack = [f"{p}*({p} + {level} - mu) = 0 and {p} >= 0 and {p} + {level} >= mu" for p, level in levels.items()]
    found = solve(" and ".join([*slack, f"{' + '.join(levels)} = {total}", "t > 0"]), [*levels, "mu"])
    assert sorted(list(case.values.values()).count(expr(0)) for case in found.cases) == list(range(8))


def test_a_multiplier_of_many_equations_is_split_on_once():
    x = [f"x{i}" for i in range(6)]
    stationary = [f"{y}*(1 + lam) = {i + 1}*c" for i, y in enumerate(x)]
    found = solve(" and ".join([*stationary, " + ".join(f"{y}^2" for y in x) + " = 1"]), [*x, "lam"])
    assert [len(case.values) for case in found.cases] == [7, 7, 2, 2]


def test_random_piecewise_linear_systems_agree_with_z3(maker, judge, seeds):
    judged = 0
    for seed in seeds(12):
        pick, unknowns = maker(seed).random, [f"x{i}" for i in range(3 + seed % 4)]
        gaps = {x: f"({x} + ({pick.randint(-2, 2)}) - {pick.choice(['m', 'm', '2*m', 'a'])})" for x in unknowns}
        shapes = ["{0}*{1} = 0 and {0} >= 0 and {1} >= 0"] * 4 + ["{0} = abs({1} - {0})", "{1} = 0 and {0} < 2"]
        parts = [pick.choice(shapes).format(x, gap) for x, gap in gaps.items()]
        text = " and ".join([*parts, f"{' + '.join(unknowns)} = {pick.choice(['a', '3', 'a - m'])}", "m != a - 1"])
        found = solve(text, [*unknowns, "m"])
        outcome = judge.can_hold(Not(found.fact.claim & found.disjoint.claim), "smt")
        assert not outcome, text
        judged += outcome is False
    assert judged > 0.8 * len(seeds(12))
