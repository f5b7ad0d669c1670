import pytest

from symgum.algebra.solver import BUDGET
from symgum.analysis.counterexamples import has_room, point_where_defined, search, solver_counterexample
from symgum.syntax.plain_printer import plain
from symgum.terms import TRUE

from .matrix_claims import lines, read

FOUND = """
x + y == y
abs(x) == x
sqrt(x) == 1; x > 5
1/(abs(x) + x) + sign(x) > 0 and x > 0 or x > 0
x*y == 2; x + y == 3; x > 0
x == 0.5*y
x/3 == 0.3*x
log(2) == 0.683
log(2) <= 0.693
x > 3; x == pi*y; y > 0
E(X**2) == 2; E(X) == 0
E(X[1]) == 0; forall(i, X[i] > 0)
f(a) == a; forall(t, f(t) == t**2)
A*B == B*A; T(A) == A; T(B) == B
trace(A*A**-1) == 2; p == 3
"""

NOT_FOUND = """
x + y == y + x
sqrt(x)**2 == abs(x)
x > 0; x > 1
x[1] > 0; forall(i, x[i] > i)
x[1] > 0; forall(i, x[i] > y[i]); forall(i, y[i] > 0)
trace(I) == 2; p == 2
n >= 0
f(v) > 0; forall(u, f(u) > 0)
trace(exp(A[1])) > 3/2; forall(i, A[i] == 0); p >= 2
forall(i, implies(5 <= i <= 1, x[i] > 0)) or 1 > 2
limit(sqrt(t)**2, t, x) >= 0
"""

ROUNDED = """
log(2) == 0.69
log(2) == 0.7
-0.7 == -log(2)
x/3 == 0.33*x
"""


def searched(line):
    claim, assumptions = read(line)
    return search(claim, tuple(assumptions))


@pytest.mark.parametrize("line", lines(FOUND))
def test_false_claims_have_counterexamples(line):
    assert searched(line).counterexample is not None


@pytest.mark.parametrize("line", lines(NOT_FOUND))
def test_true_claims_have_none(line):
    assert searched(line)[::2] == (None, False)


@pytest.mark.parametrize("line", lines(ROUNDED))
def test_a_rounded_decimal_is_no_counterexample(line):
    assert searched(line)[::2] == (None, True)


@pytest.mark.parametrize(
    ("line", "agrees", "blind"),
    [
        ("exp(x) == exp(x)", True, False),
        ("x == 1 or x == 2 or x == 3 or exists(y, y > 0)", True, False),
        ("1/(x - x) == 1", False, False),
        ("x[1] == x[1]; forall(i, x[i] > i)", False, False),
        ("integral(exp(exp(t)), t, 0, x) == 1", False, True),
        ("sum(x, i, 1, floor(x)) == x*floor(x)", True, False),
    ],
)
def test_a_search_says_whether_it_could_evaluate_the_claim(line, agrees, blind):
    found = searched(line)
    assert (found.agreed > 0, found.blind) == (agrees, blind)


def test_samples_that_cannot_be_evaluated_do_not_end_a_search_that_has_begun_well():
    assert searched("x == 1 or x == 2 or x == 3 or (x > 0 and exists(y, y > 0))").counterexample


@pytest.mark.parametrize(
    ("line", "exists"),
    [("log(-x) == 0", True), ("log(-x) == 0; x > 0", False), ("x[1] == 0; forall(i, x[i] > i)", False)],
)
def test_a_point_where_a_term_is_defined_is_a_model(line, exists):
    claim, assumptions = read(line)
    assert (point_where_defined(claim.left, tuple(assumptions)) is not None) is exists


@pytest.mark.parametrize(
    ("line", "room"),
    [
        ("x >= 0", True),
        ("x < 0; y > 0", True),
        ("x >= 0; x <= 0", None),
        ("-x**2 >= 0", None),
        ("x > 0; forall(i, y[i] > i)", None),
        ("defined(integral(1/t, t, 0, x))", True),
        ("defined(integral(exp(-t), t, 0, inf))", True),
        ("defined(integral(1/t, t, 0, 1))", False),
        ("defined(integral(1/t, t, 0, 1)) and defined(integral(t, t, 0, 1))", False),
        ("defined(1/(X - X))", None),
        ("integer(n + 1/2)", None),
    ],
)
def test_side_conditions_need_room(line, room):
    conditions, assumptions = read(line)
    assert has_room(TRUE, tuple(assumptions), getattr(conditions, "parts", [conditions])) is room


@pytest.mark.parametrize(
    ("line", "point"),
    [
        ("x != 1000", {"x": "1000"}),
        ("x*y != 2000; y == 1000", {"x": "2", "y": "1000"}),
        ("x/x == 1 and y/y == 1", None),
        ("x/x == 1 or x > 0 or x < 0", {"x": "0"}),
        ("n >= 0", None),
        ("x/3 == 0.33*x", None),
        ("exp(x) > 0", None),
        ("A*A == A", None),
        ("x > 1; x > pi", None),
        ("X >= 0 or X < 0; X > 0", None),
        ("x == 0; X == x; Y == 1", None),
    ],
)
def test_the_solver_finds_narrow_counterexamples(line, point):
    claim, assumptions = read(line)
    found = solver_counterexample(claim, tuple(assumptions), BUDGET)
    assert (found and {plain(name): plain(value) for name, value in found.items()}) == point
