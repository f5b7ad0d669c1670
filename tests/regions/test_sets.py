from math import pi

import pytest

from symgum.algebra.work import Work
from symgum.errors import InputError, RuleError, SymgumError
from symgum.proof.areas import Strip, area_by_strips
from symgum.proof.record import Verdict
from symgum.regions.outline import outline, window_around
from symgum.regions.sets import RealSet
from symgum.syntax.plain_printer import plain
from symgum.syntax.plain_reader import read_expr, read_formula
from symgum.terms import Sym, expr

x, y, u, v = map(Sym, "xyuv")


def plane(text):
    return RealSet((x, y), read_formula(text))


SQUARE, HALF = plane("0 <= x <= 1 and 0 <= y <= 1"), plane("y < x")


def test_image():
    image = SQUARE.image({u: x + y, v: x * y})
    expected = RealSet((u, v), read_formula("0 <= u <= 2 and v >= 0 and v >= u - 1 and 4*v <= u^2"))
    assert image.within(expected) and expected.within(image)
    assert image.fact.claim.right == image.formula and image.steps


def test_an_image_may_reuse_the_names():
    assert plain(SQUARE.image({x: 2 * y, y: -x}).formula) == "0 <= x <= 2 and -1 <= y <= 0"


def test_set_operations():
    assert plain((SQUARE & HALF).formula) == "y < x <= 1 and y >= 0"
    assert plain((SQUARE - HALF).formula) == "0 <= x <= y <= 1"
    assert plain((HALF | ~HALF).formula) == "True"


def test_sets_in_other_variables_match_by_position():
    assert SQUARE.within(RealSet((u, v), read_formula("u <= 1")))


def test_a_failed_inclusion_has_a_witness():
    inclusion = SQUARE.within(plane("x + y < 2"))
    assert not inclusion and inclusion.witness.point == {x: expr(1), y: expr(1)}


@pytest.mark.parametrize(
    ("text", "point"),
    [("0 <= x <= 1 and 0 <= y <= 1", ["1/2", "1/2"]), ("x^2 = 2 and x > 0 and y = 3", ["sqrt(2)", "3"])],
)
def test_a_witness_is_simple_and_exact(text, point):
    assert list(map(plain, plane(text).witness().point.values())) == point


def test_an_empty_set_has_no_witness():
    assert plane("x^2 + y^2 < 0").witness() is None


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("x^2 <= y <= 1 or x = 5", "4/3"),
        ("y^2 < x < 4", "32/3"),
        ("x^2 <= y <= 2", "8*sqrt(2)/3"),
        ("abs(x) + abs(y) <= 1 and x*y != 0", "2"),
        ("y = x^3", "0"),
    ],
)
def test_polynomial_areas_are_proved(text, value):
    area = plane(text).area()
    assert (plain(area.value), area.verdict) == (value, Verdict.PROVED) and area.fact


@pytest.mark.parametrize(
    ("text", "value"), [("x^2 + y^2 <= 1", "pi"), ("y > x", "inf"), ("x > 1 and 0 < y < 1/x^2", "1")]
)
def test_other_areas_are_numeric(text, value):
    area = plane(text).area()
    assert (plain(area.value), area.verdict, area.fact) == (value, Verdict.NUMERIC, None)


def test_an_area_without_a_closed_form_is_a_decimal():
    assert float(plane("x^4 + y^4 <= 1").area().value.value) == pytest.approx(3.708149355)


@pytest.mark.parametrize(
    ("strips", "value", "holds"),
    [
        (["0 1 0 1"], 1, True),
        (["0 1 0 1"], 2, False),
        (["0 1 0 x"], 0.5, False),  # misses a part
        (["0 1 0 1", "0 1 0 1"], 2, False),  # counts it twice
        (["0 1 0 1", "2 3 1 0"], 0, False),  # an empty strip of negative height
        (["0 1 0 1", "3 2 0 1"], 0, False),
    ],
)
def test_the_area_rule(strips, value, holds):
    sides = [Strip(*map(read_expr, strip.split())) for strip in strips]
    found = area_by_strips(SQUARE.formula, x, y, sides, [x, y, x - 1, y - 1], expr(value), Work())
    assert (found is not None) == holds


def test_a_strip_may_narrow_to_a_point():
    pinched = Strip(*map(read_expr, ("-1", "1", "0", "x^2")))
    assert area_by_strips(read_formula("0 < y < x^2 < 1"), x, y, [pinched], [], read_expr("2/3"), Work())


def test_the_area_rule_lets_no_curve_cover_the_plane():
    with pytest.raises(RuleError):
        area_by_strips(SQUARE.formula, x, y, [], [x - x], expr(0), Work())


def test_an_area_needs_values_for_parameters():
    with pytest.raises(InputError, match="also has k"):
        plane("x^2 + y^2 < k").area()


def test_outline_tells_open_edges_curves_and_points():
    text = "(x^2 + y^2 < 1 and y >= 0 and not (x = 0 and y = 1/2)) or (y = -1 and 0 < x <= 1) or (x = -1 and y = -1)"
    shape = outline(read_formula(text), x, y, (-2, 2, -2, 2))
    kinds = {(s.included, s.isolated): (s.points[0], s.points[-1]) for s in shape.strokes}
    assert kinds == {
        (False, False): ((-1, 0), (1, 0)),
        (True, False): ((-1, 0), (1, 0)),
        (True, True): ((0, -1), (1, -1)),
    }
    assert {dot.point for dot in shape.dots if dot.included} == {(-1, -1), (1, -1)}
    assert {dot.point for dot in shape.dots if not dot.included} == {(-1, 0), (1, 0), (0, 0.5), (0, -1)}
    twice = sum(p[0] * q[1] - p[1] * q[0] for s in shape.patches for p, q in zip(s, s[1:] + s[:1], strict=True))
    assert twice == pytest.approx(pi, rel=0.01)


def test_outline_is_cut_to_the_window():
    shape = outline(read_formula("x*y > 1"), x, y, (-3, 3, -2, 2))
    assert len(shape.patches) == len(shape.strokes) == 2
    assert all(abs(p) <= 3 and abs(q) <= 2 and p * q > 0.999 for patch in shape.patches for p, q in patch)


def test_outline_on_a_line():
    shape = outline(read_formula("x = 0 or 1 < x <= 2"), x, None, (-1, 3, -1, 1))
    assert [(dot.point[0], dot.included) for dot in shape.dots] == [(0, True), (1, False), (2, True)]
    assert [stroke.points for stroke in shape.strokes] == [((1, 0), (2, 0))]


def test_the_window_ignores_crossings_away_from_the_set():
    assert window_around(read_formula("0 <= x <= 3 and 0 <= y <= 3 and y <= x^5"), x, y) == (-1, 4, -1, 4)


@pytest.mark.parametrize("ask", [RealSet.witness, RealSet.area, lambda points: points.within(HALF)])
def test_a_step_that_cannot_be_interrupted_does_not_outlast_the_timeout(ask, monkeypatch):
    monkeypatch.setattr("symgum.workers._GRACE_SECONDS", 0)
    monkeypatch.setattr(Work, "spend", lambda *_: sum(range(10**12)))
    with pytest.raises(SymgumError, match="out of time"):
        ask(RealSet((x, y), SQUARE.formula, timeout=0.02))


def test_a_timeout_changes_no_answer():
    timed = RealSet((x, y), SQUARE.formula, timeout=60)
    assert timed.within(HALF).witness.point == SQUARE.within(HALF).witness.point
    assert timed.area().fact.claim == SQUARE.area().fact.claim
    with pytest.raises(InputError):
        RealSet((x, y), read_formula("x < k"), timeout=60).area()
