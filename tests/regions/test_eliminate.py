import subprocess
import sys

import pytest

from symgum.algebra.work import Work
from symgum.errors import InputError, LimitError
from symgum.proof import elimination
from symgum.proof.record import Cases, Record, Verdict
from symgum.regions.eliminate import region
from symgum.report.rendering import render
from symgum.syntax.plain_printer import plain
from symgum.syntax.plain_reader import read_formula
from symgum.terms import Iff, Not, expr, free_symbols, substitute


@pytest.mark.parametrize(
    ("problem", "answer"),
    [
        ("exists(x, y, x^2 + y^2 = 1 and u = x + y and x*y >= 0 and x >= 0 and y >= 0)", "u >= 1 and u**2 <= 2"),
        ("forall(x, x^2 + p*x + q > 0)", "q > p**2/4"),
        ("exists(x, u*x = 1)", "u != 0"),
        ("exists(x, 1/x = u)", "u != 0"),
        ("exists(x, x/x = 1 and x = u)", "u != 0"),
        ("exists(x, not 1/x = u and not 1/x != u)", "True"),
        ("exists(x, sqrt(x) = u - 1)", "u >= 1"),
        ("exists(x, abs(x - 1) + abs(x + 1) = u)", "u >= 2"),
        ("exists(x, max(x, 1 - x) < u)", "u > 1/2"),
        ("exists(x, x^(3/2) + 1 = u)", "u >= 1"),
        ("exists(x, x = root(y^3 - u*y, y, 3))", "u > 0"),
        ("exists(t, u = t^2 and v = t^3)", "u**3 == v**2"),
        ("exists(t, 0 < t <= 2 and u = 3*t - 1)", "-1 < u <= 5"),
        ("exists(x, (u - x)^2 + v^2 + x^2 <= 0)", "u == 0 and v == 0"),
        ("forall(y, exists(x, u*x^2 + v*x = y))", "u == 0 and v != 0"),
        ("exists(x, forall(y, x*y < 1))", "True"),
        ("forall(x, exists(y, x*y = 1))", "False"),
        ("exists(u, u^2 = v) and u < 0", "u < 0 and v >= 0"),
        ("exists(t, r[1] = t^2)", "r[1] >= 0"),
        ("exists(x, y, z, x < y < z and x^3 + p*x = q and y^3 + p*y = q and z^3 + p*z = q)", "4*p**3 + 27*q**2 < 0"),
    ],
)
def test_answers_are_short_and_proved_for_the_formula_as_given(problem, answer):
    found = region(problem)
    assert plain(found.answer) == answer
    assert found.fact.claim == Iff(read_formula(problem), found.answer)
    assert not found.fact.hyps and not found.fact.given
    assert found.steps


@pytest.mark.parametrize("presolved", [True, False])
def test_random_problems_agree_with_z3(maker, judge, seeds, presolved, monkeypatch):
    if not presolved:
        monkeypatch.setattr(elimination, "presolve", lambda node, work, lightly=False: node)
    judged = 0
    for seed in seeds(120):
        make = maker(seed)
        free, bound = list("abc")[: 1 + seed % 3], list("xy")[: 1 + seed % 2]
        text = make.formula(free + bound * 2, 1 + seed % 4, fancy=seed % 5 == 0)
        for name in bound:
            text = f"{make.random.choice(['exists', 'exists', 'forall'])}({name}, {text})"
        if not (fact := region(text).fact):  # a long run meets a few that are too large
            continue
        differs = Not(fact.claim)
        for _ in range(4):
            outcome = judge.can_hold(substitute(differs, {s: expr(make.number()) for s in free_symbols(differs)}))
            assert not outcome, text
            judged += outcome is False
    assert judged > 3.3 * len(seeds(120))


def test_random_polyhedra_agree_with_z3(maker, judge, seeds):
    judged = 0
    for seed in seeds(6):
        make = maker(seed)
        sides = (" + ".join(f"({make.random.randint(-2, 2)})*{name}" for name in "abxyz") for _ in range(11))
        bounds = (f"{side} {make.random.choice(['<', '<='])} {make.random.randint(0, 3)}" for side in sides)
        differs = Not(region(text := f"exists(x, y, z, {' and '.join(bounds)})").fact.claim)
        for _ in range(12):
            outcome = judge.can_hold(substitute(differs, {s: expr(make.number()) for s in free_symbols(differs)}))
            assert not outcome, text
            judged += outcome is False
    assert judged > 10 * len(seeds(6))


@pytest.mark.parametrize(
    "wrong",
    [
        "u^2 + v^2 < 2",  # misses the boundary
        "u^2 + v^2 <= 2 and (u^3 != 2 or v != 0)",  # misses one irrational point
        "u^2 + v^2 <= 2 or (u^2 = 3 and v^3 = u + 1)",
        "u^2 + v^2 <= 2 + 1/10^30",
    ],
)
def test_the_rule_rejects_a_nearly_right_answer(wrong):
    problem = read_formula("exists(z, u^2 + v^2 + z^4 + z^2 = 2)")
    rule = elimination.Elimination(problem, Work())
    assert rule.check(read_formula("u^2 + v^2 <= 2"))
    assert rule.check(read_formula(wrong)) is None
    assert elimination.valid(Iff(problem, read_formula(wrong)), Work()) is None


def test_many_linear_bounds_come_out_as_a_plain_conjunction():
    found = region("exists(x, y, x >= a and y >= b and x + y <= c and x - y <= d and x <= e)")
    assert elimination.valid(Iff(found.answer, read_formula("a + b <= c and a <= e and 2*a <= c + d")), Work())
    assert " or " not in plain(found.answer)


def test_the_steps_show_each_case_and_what_it_gives():
    steps = region("exists(k, x, 0 <= x <= 1 and u = k*x and v = k)").steps
    (cases,) = [block.cases for block in steps if isinstance(block, Cases)]
    assert [plain(case.when) for case in cases] == ["v != 0", "v == 0"]
    text = render(Record("", steps))
    assert "x == u/v" in text and "This case gives u == 0 and v == 0" in text


def test_the_steps_name_the_discriminant():
    assert "has the discriminant p**2 - 4*q" in render(Record("", region("forall(x, x^2 + p*x + q > 0)").steps))


def test_a_case_keeps_what_it_supposes_when_a_product_is_named():
    steps = region("exists(y, w, z, z*(a - 1)*w = c and 1 < y*z^2 < b)").steps
    assert "This case gives a == 1 and b > 1 and c == 0" in " ".join(render(Record("", steps)).split())


def test_a_timeout_is_open():
    found = region("forall(x, x^4 + a*x^3 + b*x^2 + c*x + d > 0)", timeout=1e-6)
    assert (found.verdict, found.answer, found.fact, found.steps) == (Verdict.OPEN, None, None, ())
    assert "out of time" in found.reason


@pytest.mark.parametrize(
    ("problem", "named"),
    [("exists(x, sin(x) = a)", "sin(x)"), ("exists(x, 2^x = a)", "2**x"), ("exists(n, x[n] = 0)", "x[n]")],
)
def test_what_is_not_algebraic_is_refused_by_name(problem, named):
    with pytest.raises(InputError) as error:
        region(problem)
    assert error.value.message.startswith(f"{named} is not algebraic")


def test_a_huge_degree_is_refused():
    with pytest.raises(LimitError):
        region("exists(x, x^9999 + a*x = 1)")


def test_it_needs_neither_sympy_nor_z3():
    code = "from symgum.regions.eliminate import region; import sys; region('exists(x, x^3 + a*x = b and x > 1)').steps"
    check = "; sys.exit(len({'sympy', 'z3', 'numpy'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code + check]).returncode == 0
