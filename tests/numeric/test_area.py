import math

import pytest

from symgum.numeric.area import area, crosscheck_area
from symgum.syntax.plain_reader import read
from symgum.terms import Sym

x, y = Sym("x"), Sym("y")


def test_the_estimate_is_within_its_error():
    estimate = area(read("x^2 + y^2 <= 1"), x, y, (0, 2, -1, 1))
    assert abs(estimate.value - math.pi / 2) < 3 * estimate.standard_error < 0.01


@pytest.mark.parametrize(
    ("region", "right", "wrong"),
    [
        ("x^2 + y^2 <= 1", "pi", "3"),
        ("abs(x) <= 1 and abs(2*y - x) <= 1 or y == 0", "2", "2.1"),
        ("0 <= x <= 100 and 0 <= y <= 1/100", "1", "0.9"),
        ("abs(y) <= abs(x) <= 1 and x*y >= 0", "1", "1.25"),
        ("10 < x < 20 and 10 < y < x", "50", "0"),
        ("x > 0 and y > 0", "inf", "100"),
    ],
)
def test_right_areas_agree_and_wrong_ones_do_not(region, right, wrong):
    assert crosscheck_area(read(region), x, y, read(right)).agrees is True
    assert crosscheck_area(read(region), x, y, read(wrong)).agrees is False


def test_a_curve_has_no_area():
    assert crosscheck_area(read("y == x^3"), x, y, read("0")).agrees is True
    assert crosscheck_area(read("y == x^3"), x, y, read("1/4")).agrees is False


@pytest.mark.parametrize(
    ("region", "right"), [("x >= 1 and 0 <= y <= 1/x^2", "1"), ("(x - 500)^2 + (y - 500)^2 <= 1", "pi")]
)
def test_a_set_that_is_hard_to_sample_raises_no_alarm(region, right):
    assert crosscheck_area(read(region), x, y, read(right)).agrees is not False
