"""A step keeps the meaning of "some x satisfies the body", whatever it is advised to do."""

from functools import partial
from itertools import product
from random import Random

import pytest
from flint import fmpq

from symgum.algebra import steps
from symgum.algebra.blocks import Block, for_some
from symgum.algebra.signs import RELATIONS, Flag, join, required
from symgum.algebra.simplifying import simplify
from symgum.algebra.steps import Branch, split, taken
from symgum.algebra.virtual import Value, at_quotient
from symgum.algebra.work import OutOfWork, Work
from symgum.errors import RuleError

from .sign_formulas import X, grid, holds, is_equivalent, node, poly, random_formula, random_polynomial, rows, spelled


def after(step, body, unknowns=(X,)):
    return [spelled(simplify(branch.body)) for branch in taken(step, Branch(unknowns, node(body)))]


def expected(text):
    return [spelled(simplify(node(part))) for part in text.split("|") if part]


# body; equation; the body afterwards, or nothing if the step is refused
SOLVING = """
2*x = a and x > b; a - 2*x; a > 2*b
a*x = 1 and a != 0 and x > b; a*x - 1; a != 0 and a*(1 - a*b) > 0
a*x = 1 and a < 0 and x^2 > b and c > 0; a*x - 1; a < 0 and 1 > a^2*b and c > 0
a*x = 1 and a >= 0; a*x - 1;
a*x = 1 and (a != 0 or b > 0); a*x - 1;
x >= a and x < b; x - a;
x = a or x < b; x - a;
x^2 = a; x^2 - a;
a = 0 and x > 0; a;
"""


@pytest.mark.parametrize(("body", "equation", "result"), rows(SOLVING))
def test_only_a_required_linear_equation_with_a_nonzero_slope_is_solved(body, equation, result):
    assert after(partial(steps.solve, {X: poly(equation)}), body) == expected(result)


# body; the equation for x; the one for c; the body afterwards, or nothing if the step is refused
TOGETHER = """
x = a and 2*c = b and x + c > 1 and x != b and c != 0; x - a; b - 2*c; 2*a + b > 2 and a != b and b != 0
x = 1 and c = 2 and x > 0 and x*c > a; x - 1; c - 2; a < 2
x = 1 and c = 0 and x*c >= 0 and a > 0; x - 1; c; a > 0
x = c and c = b and x > a; x - c; b - c;
x = a and c = x and c > b; x - a; x - c;
x = a and b*c = 1; x - a; b*c - 1;
"""


@pytest.mark.parametrize(("body", "first", "second", "result"), rows(TOGETHER))
def test_equations_are_solved_together_only_if_none_has_the_unknown_of_another(body, first, second, result):
    equations = {n: node(f"{text} = 0").poly for n, text in ((X, first), (2, second))}
    assert after(partial(steps.solve, equations), body, (2, X)) == expected(result)


ROOTS = """
x^2 = a and x > b; x^2 - a; a >= 0 and (b < 0 or b^2 < a)
x^2 = a and x < 0; x^2 - a; a > 0
x^2 = a and x >= 0; x^2 - a; a >= 0
a != 0 and a*x^2 = b and x^3 > 1; a*x^2 - b; a > 0 and b > a or a < 0 and b < a
a*x^2 = b; a*x^2 - b;
x^2 + x = a; x^2 + x - a;
x^3 = a; x^3 - a;
x^2 >= a; x^2 - a;
"""


@pytest.mark.parametrize(("body", "equation", "result"), rows(ROOTS))
def test_only_a_required_pure_quadratic_has_its_roots_taken(body, equation, result):
    found = [branch.body for branch in steps.take_root(poly(equation), X, Branch((X,), node(body)))]
    assert is_equivalent(join(False, found), node(result)) if result else not found


def test_solving_records_the_value():
    start = Branch((0, X), node("2*x = a"), ((1, Value(poly("c"), poly("1"))),), (node("c > 0"),))
    (end,) = steps.solve({X: poly("a - 2*x")}, start)
    assert end == Branch((0,), True, (*start.solved, (X, Value(poly("-a"), poly("-2")))), start.assumed)


@pytest.mark.parametrize("op", RELATIONS.values())
@pytest.mark.parametrize("text", ["x", "a*x + b", "b*x^2 - 2*x + a", "x^3 + a*x^2 - b", "a - b"])
def test_a_comparison_at_a_quotient(op, text):
    leaf = node(f"{text} {op} 0")
    there = at_quotient(X, poly("a"), poly("b"), leaf)
    assert all(holds(there, (a, b)) == holds(leaf, (a, b, a, a / b)) for a, b in grid(2) if b)


def test_no_needless_factor_of_the_divisor_is_brought_in():
    for before, result in [("x = 1", "a = b"), ("x != 1", "a != b"), ("x^2 > 1", "a^2 > b^2"), ("c > 0", "c > 0")]:
        assert at_quotient(X, poly("a"), poly("b"), node(before)) == node(result)
    assert at_quotient(X, poly("a"), poly("b"), node("b*x > c")) == node("a > c")


# body; scale; the body after x times the equation x^2 - a is taken from each cubic
SUBTRACTING = """
x^2 = a and x^3 > b and x > c; 1; x^2 = a and a*x > b and x > c
x^2 = a and (x^3 > b or x^3 = c); 1; x^2 = a and (a*x > b or a*x = c)
x^2 = a and c < 0 and x^3 > b; c; x^2 = a and c < 0 and a*x > b
x^2 = a and c < 0 and x^3 = b; c; x^2 = a and c < 0 and (c - 1)*x^3 + a*x = b*c
x^2 = a and c <= 0 and x^3 = b; c;
x^2 = a and x^3 = b; 0;
x^2 >= a and x^3 > b; 1;
"""


@pytest.mark.parametrize(("body", "scale", "result"), rows(SUBTRACTING))
def test_multiples_of_a_required_equation_may_be_subtracted(body, scale, result):
    step = partial(
        steps.subtract, poly("x^2 - a"), lambda s: poly("x") if s.poly.degrees()[X] == 3 else None, poly(scale)
    )
    assert after(step, body) == expected(result)


def test_an_equation_cannot_vouch_for_what_it_is_scaled_by():
    step = partial(steps.subtract, poly("b - x"), lambda s: poly("0") if s.poly == poly("a") else None, poly("a + 1"))
    assert after(step, "x = b and a = 0") == []


def test_an_equation_is_not_lost_by_subtracting_it_from_itself():
    assert after(partial(steps.subtract, poly("x^2 - a"), lambda _: poly("1"), poly("1")), "x^2 = a") == expected(
        "x^2 = a"
    )


ELIMINATING = """
a < x and x < b; a < b
a <= x and x < b; a < b
a < x and x <= b; a < b
a <= 2*x and 3*x <= b and x <= c; 3*a <= 2*b and a <= 2*c
x > a and x > b; 1 > 0
a > 0 and a*x >= 1 and x <= b; a > 0 and a*b >= 1
a < 0 and a*x >= 1 and x >= b; a < 0 and a*b >= 1
a*x > b and c > 0; (a != 0 or b < 0) and c > 0
a*x^3 + b*x != c; a != 0 or b != 0 or c != 0
a*x > 1 and x < b;
a >= 0 and a*x > 1 and x < b;
a <= 0 and a*x > 1 and x < b;
a != 0 and a*x > 1 and x < b;
x = a and x < b;
x != a and x < b;
x^2 > a and x < b;
x > a or x < b;
x^3 > a;
"""


@pytest.mark.parametrize(("body", "result"), rows(ELIMINATING))
def test_eliminating_linear_bounds_or_one_comparison(body, result):
    assert after(partial(steps.eliminate, X), body) == expected(result)


@pytest.mark.parametrize(("lower", "upper", "applies"), [(5, 8, True), (1, 41, False), (7, 7, False)])
def test_an_elimination_that_would_be_long_is_refused(lower, upper, applies):
    bounds = [f"a + {n} < x" for n in range(lower)] + [f"x < b + {n}" for n in range(upper)]
    assert bool(steps.eliminate(X, Branch((X,), node(" and ".join(bounds))))) is applies


@pytest.mark.parametrize("op", RELATIONS.values())
def test_one_quadratic(op):
    (found,) = steps.eliminate(X, Branch((X,), node(f"a*x^2 + b*x + c {op} 0")))
    compared = node(f"a {op} 0")
    for a, b, c in product(range(-2, 3), repeat=3):
        values = [a * x * x + b * x + c for x in (-99, 99, fmpq(-b, 2 * a or 1))]
        reached = [*values, *[0] * (min(values) < 0 < max(values))]
        assert holds(found.body, list(map(fmpq, (a, b, c)))) == any(holds(compared, [fmpq(v)]) for v in reached)


# body; the shadow; lists of values for x, each with its side; whether the step is taken
COVERING = """
a <= x and x <= b; a <= b; a 0; yes
a <= x and x <= b; a <= b and x >= a; b 0; yes
a <= x and x <= b; a < b; a 0;
a <= x and x <= b; a <= b + 1; a 0;
a < x and x < b; a < b; a 1; yes
a < x and x < b; a < b; b -1; yes
a < x and x < b; a < b; a 0;
a < x and x < b; a < b; a -1;
a < x and x <= b; a <= b; a 1;
a <= x and c <= x and x <= b; a <= b and c <= b; a 0|c 0; yes
a <= x and c <= x and x <= b; a <= b and c <= b; a 0;
x = a and x != b; 1 > 0; a 1;
a*x >= 1 and a > 0; a > 0; 1 0;
"""


@pytest.mark.parametrize(("body", "shadow", "values", "applies"), rows(COVERING))
def test_a_shadow_must_follow_from_the_body_and_be_covered_by_its_witnesses(body, shadow, values, applies):
    witnesses = [[(X, poly(value), int(side))] for value, side in map(str.split, values.split("|"))]
    assert after(partial(steps.cover, node(shadow), witnesses), body) == expected(applies and shadow)


def test_no_witness_may_move_a_parameter():
    assert not after(partial(steps.cover, True, [[(X, poly("0"), 0), (0, poly("0"), 0)]]), "x >= a and a >= 0")


def test_a_witness_does_not_reach_into_a_block():
    body = join(True, [node("x >= a"), Flag(Block([1], node("b^2 + x < 0")), True)])
    assert not steps.cover(body, [[(X, poly("a"), 0)]], Branch((X,), body))


def test_a_shadow_that_z3_cannot_judge_is_refused(monkeypatch):
    monkeypatch.setattr(steps, "run_z3", lambda *_, **__: (None, {}))
    assert not after(partial(steps.cover, True, [[(X, poly("a"), 0)]]), "x >= a")


HALVING = """
x^6 + x^2 < a^2 and b > 0; x >= 0 and x^3 + x < a^2 and b > 0
x != 0 and x^2 < a; x > 0 and x < a
x = 0 or x^2 > a; x >= 0 and (x = 0 or x > a)
x >= 0 and (x > 0 or b > 0) and x^2 < a; x >= 0 and (x > 0 or b > 0) and x < a
x < 0 and x^2 < a;
x != 0 and (x < 0 or b > 0) and x^2 < a;
(x > 0 or b > 0) and x^2 < a;
x > 0 and x^2 + x < a;
x^2 < a and x != b;
a > 0;
"""


@pytest.mark.parametrize(("body", "result"), rows(HALVING))
def test_halving_needs_a_formula_that_is_even_or_on_the_upper_half(body, result):
    assert after(partial(steps.halve, X), body) == expected(result)


@pytest.mark.parametrize(
    ("step", "body"),
    [
        (partial(steps.solve, {X: poly("x")}), "x = 0"),
        (partial(steps.take_root, poly("x^2 - a"), X), "x^2 = a"),
        (partial(steps.eliminate, X), "x > a"),
        (partial(steps.halve, X), "x^2 > a"),
        (partial(steps.cover, True, [[(X, poly("a"), 0)]]), "x >= a"),
    ],
)
def test_a_parameter_is_not_treated_as_an_unknown(step, body):
    assert after(step, body) and not after(step, body, unknowns=(0,))


@pytest.mark.parametrize(
    ("body", "refuted"),
    rows("""
    a^2 + b^2 = 1 and a*b > 1 and x > a; yes
    a^2 + b^2 = 1 and a*b > 0 and x > a;
    a^2 + b^2 = 1 and a*b > x^2 + 1;
    a^2 + b^2 = 1 and (a*b > 1 or x > a);
    a^2 + b^2 = 1 and forall(y, y^2 > a*b);
    """),
)
def test_a_contradiction_in_a_few_variables_ends_a_branch(body, refuted):
    assert after(partial(steps.refute, {0, 1}), body) == (["False"] if refuted else [])


def test_a_refutation_that_is_out_of_work_says_nothing(monkeypatch):
    monkeypatch.setattr(steps, "_FOR_A_REFUTATION", 1)
    assert not after(partial(steps.refute, {0, 1}), "a^2 + b^2 = 1 and a*b > 1")


@pytest.mark.parametrize(
    ("disjoint", "result"),
    [
        (True, "a <= 0 and b <= 0 and c > 0 and x > 0|a > 0 and x > 0|a <= 0 and b > 0 and x > 0"),
        (False, "a <= 0 and b <= 0 and c > 0 and x > 0|a > 0 and x > 0|b > 0 and x > 0"),
    ],
)
def test_there_is_always_a_case_for_none_of_the_choices(disjoint, result):
    start = Branch((X,), node("(a > 0 or b > 0 or c > 0) and x > 0"), assumed=(node("x > 0"),))
    found = steps.cases(start.body.parts[0].parts[:2], (), start, disjoint)
    assert [spelled(case.body) for case in found] == expected(result)
    assert found[0].assumed == tuple(map(node, ("x > 0", "a <= 0", "b <= 0")))


def test_a_case_whose_own_step_is_refused_stays():
    solve = partial(steps.solve, {X: poly("a*x - 1")})
    step = partial(steps.cases, [node("a = 0")], [solve, solve])
    assert after(step, "a*x = 1 and x > b") == expected("a != 0 and a*(1 - a*b) > 0|a = 0 and a*x = 1 and x > b")


def test_only_a_required_block_that_holds_is_unwrapped():
    some, none = Flag(Block([1], node("b > x")), True), Flag(Block([2], node("c > x")), False)
    body = join(True, [some, none, node("x > a")])
    (found,) = steps.unwrap(some, Branch((X,), body))
    assert found == Branch((X, 1), join(True, [node("b > x"), none, node("x > a")]))
    assert not steps.unwrap(none, Branch((X,), body))
    assert not steps.unwrap(some, Branch((X,), join(False, [some, node("x > a")])))


@pytest.mark.parametrize(("bound", "applies"), [(0, False), (X, False), (1, True)])
def test_no_step_is_taken_where_a_variable_is_both_free_and_bound(bound, applies):
    inner = Flag(Block([2], Flag(Block([bound], node("x > c^3 + b*a")), False)), False)
    step = partial(steps.solve, {X: node("x = a").poly})
    assert bool(taken(step, Branch((X,), join(True, [node("x = a"), inner])))) is applies


def test_advice_cannot_bring_a_step_of_its_own():
    with pytest.raises(RuleError):
        list(split(Branch((X,), node("x > a")), lambda _: [partial(lambda b: [b._replace(body=True)])], Work()))


@pytest.mark.parametrize("nested", [False, True])
def test_where_points_must_keep_their_meaning_no_variable_may_change_its_own(nested):
    step = partial(steps.halve, X)
    with pytest.raises(RuleError):
        taken(partial(steps.cases, [], [step]) if nested else step, Branch((X,), node("x^2 > a"), pointwise=True))


def test_splitting_spends_work():
    work = Work()
    work.limit = 5
    with pytest.raises(OutOfWork):
        list(split(Branch((X,), node("x = a")), lambda _: (), work))


def test_splitting_drops_what_is_false_and_keeps_the_order_of_cases():
    def advice(branch):
        return [] if branch.assumed else [partial(steps.cases, [node("a < 0"), node("b < 0"), node("c < 0")], ())]

    found = split(Branch((X,), node("b > 0 and a^2*b > 0")), advice, Work())
    assert [spelled(end.body) for end in found] == expected(
        "a > 0 and b > 0 and c >= 0|a < 0 and b > 0|a > 0 and b > 0 and c < 0"
    )


@pytest.mark.parametrize("seed", range(60))
def test_random_advice_keeps_the_meaning(seed):
    random = Random(seed)
    body, turns = node(f"{random_polynomial(random, 'axx', 2)} = 0 and {random_formula(random, 'axx', 2)}"), [6]

    def advice(branch):
        turns[0] -= 1
        for _ in range(4 * (turns[0] > 0)):
            part, n = random.choice(required(branch.body)), random.choice([0, X])
            noise, scale = (poly(random_polynomial(random, "ax", 1)) for _ in range(2))
            equation = getattr(part, "poly", noise)
            yield random.choice(
                [
                    partial(steps.cases, getattr(part, "parts", [node(random_formula(random, "ax", 1, 1))])[:2], ()),
                    partial(steps.solve, {n: equation}),
                    partial(steps.take_root, equation, n),
                    partial(steps.subtract, equation, lambda _, noise=noise: noise, scale),
                    *(partial(step, n) for step in (steps.eliminate, steps.halve)),
                    partial(steps.refute, {n}),
                ]
            )

    ends = [for_some(end.unknowns, end.body) for end in split(Branch((X,), body), advice, Work())]
    assert is_equivalent(for_some([X], body), join(False, ends))
