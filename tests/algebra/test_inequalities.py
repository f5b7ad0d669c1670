from itertools import product

import pytest
from flint import fmpq

from symgum.algebra import inequalities
from symgum.algebra.blocks import known_from, simplify
from symgum.algebra.signs import RELATIONS

from .sign_formulas import X, grid, holds, node, rows, spelled


def eliminated(method, body, known=""):
    return method(node(body), X, known_from(node(known or "1 > 0")))


@pytest.mark.parametrize(
    ("body", "known", "expected"),
    rows("""
    a < x and x < b; ; a < b
    a <= x and x < b; ; a < b
    a < x and x <= b; ; a < b
    a <= 2*x and 3*x <= b and x <= c; ; 3*a <= 2*b and a <= 2*c
    x > a and x > b; ; 1 > 0
    a*x >= 1 and x <= b; a > 0; a*b >= 1
    a*x >= 1 and x >= b; a < 0; a*b >= 1
    """),
)
def test_lower_bounds_must_be_below_upper_ones(body, known, expected):
    assert spelled(eliminated(inequalities.fourier_motzkin, body, known)) == spelled(node(expected))


@pytest.mark.parametrize(
    ("method", "body", "known"),
    [
        *((inequalities.fourier_motzkin, body, "") for body in ("x = a", "x != a", "x^2 > a", "x > a or x < b")),
        *((inequalities.fourier_motzkin, "a*x > 1", known) for known in ("", "a >= 0", "a <= 0", "a != 0")),
        (inequalities.fourier_motzkin, " and ".join(f"a + {n} < x and x < b + {n}" for n in range(7)), ""),
        *((inequalities.one_quadratic, body, "") for body in ("x > a", "x^3 > a", "x^2 > a and x > 0")),
        (inequalities.test_points, "x > a and x^2 < b", ""),
        (inequalities.test_points, " or ".join(f"x != {n}*a + b" for n in range(7)), ""),
    ],
)
def test_a_method_declines_what_it_does_not_fit_or_would_make_long(method, body, known):
    assert eliminated(method, body, known) is None


@pytest.mark.parametrize("op", RELATIONS.values())
def test_one_quadratic(op):
    found = eliminated(inequalities.one_quadratic, f"a*x^2 + b*x + c {op} 0")
    compared = node(f"a {op} 0")
    for a, b, c in product(range(-2, 3), repeat=3):
        values = [a * x * x + b * x + c for x in (-99, 99, fmpq(-b, 2 * a or 1))]
        taken = [*values, *[0] * (min(values) < 0 < max(values))]
        assert holds(found, list(map(fmpq, (a, b, c)))) == any(holds(compared, [fmpq(v)]) for v in taken)


@pytest.mark.parametrize("first", RELATIONS.values())
@pytest.mark.parametrize(
    "shape", ["a*x {} 1 and x {} b", "x {} a and (b*x {} 1 or a > 1) and x < 1", "x {} a and x {} b and x > 0"]
)
def test_test_points_find_every_interval_and_point(first, shape):
    places = [fmpq(n, 4) for n in range(-9, 10)]  # each root and a point between any two
    for second in RELATIONS.values():
        body = node(shape.format(first, second))
        found = inequalities.test_points(body, X, {})
        assert all(holds(found, (a, b)) == any(holds(body, (a, b, a, x)) for x in places) for a, b in grid(2)), second


@pytest.mark.parametrize(
    ("body", "known", "expected"),
    rows("""
    x >= a and (x < b or x < c); ; a < b or a < c
    x <= a and (x > b or x > c); ; a > b or a > c
    a*x >= 1 and x <= b and x <= c; a > 0; a*b >= 1 and a*c >= 1
    """),
)
def test_test_points_come_from_the_side_that_has_fewer(body, known, expected):
    found = simplify(eliminated(inequalities.test_points, body, known), known_from(node(known or "1 > 0")))
    assert spelled(found) == spelled(node(expected))


@pytest.mark.parametrize(("one", "many"), ["<>", "><"])
def test_one_test_point_is_never_too_many_but_two_may_be(one, many):
    bounds = " and ".join(f"x {many} b + {n}" for n in range(45))
    assert eliminated(inequalities.test_points, f"x {one} a and {bounds}") is not None
    assert eliminated(inequalities.test_points, f"x {one} a and x {one} c and {bounds}") is None
