from random import Random

import pytest
from flint import fmpq, fmpz_poly

from symgum.algebra.points import Point
from symgum.algebra.projection import Space
from symgum.algebra.reals import between, rational, real_roots
from symgum.algebra.work import OutOfWork, Work


@pytest.mark.parametrize("seed", range(40))
def test_real_roots_agree_with_flint(seed):
    random = Random(seed)
    poly = fmpz_poly([random.randint(-9, 9) * 10 ** random.randint(0, 6) for _ in range(random.randint(2, 12))] + [1])
    expected = sorted(float(root.real) for root, _ in poly.complex_roots() if root.imag == 0)
    assert list(map(float, real_roots(poly))) == pytest.approx(expected, rel=1e-9)


def test_close_roots_are_told_apart():
    x = fmpz_poly([0, 1])
    _, low, high, _ = real_roots(x**20 - 2 * (100 * x - 1) ** 2)
    assert low < between(low, high) < high and float(low) == float(high)


def test_between_is_the_simplest_rational():
    _, root = real_roots(fmpz_poly([-2, 0, 1]))
    assert between(root, rational(fmpq(3, 2))).low == fmpq(10, 7)
    assert [between(*ends).low for ends in [(None, None), (root, None), (None, rational(fmpq(0)))]] == [0, 2, -1]


@pytest.fixture
def space():
    return Space(3, Work())


def lifted(point, poly, index=-1):
    return point.at(point.roots(point.space.factors(poly)[0])[index])


def test_signs_over_a_tower_are_exact(space):
    x, y, z = space.context.gens()
    point = lifted(lifted(lifted(Point(space), x**2 - 2), y**2 - 3), z**2 - 5 - 2 * x * y)  # z = x + y
    tiny = fmpq(1, 10**200)
    assert [point.sign(space.factors(x + y - z + shift)[0]) for shift in (0, tiny, -tiny)] == [0, 1, -1]


def test_roots_belong_to_the_point_and_not_to_its_conjugates(space):
    x, y, _ = space.context.gens()
    point = lifted(Point(space), x**2 - 2)
    (double,) = point.roots(space.factors(y**2 - 2 * x * y + 2)[0])
    assert double == point.values[0]
    assert point.roots(space.factors(y**2 + x)[0]) == []
    assert point.roots(space.factors((x**2 - 2) * y + 1)[0]) == []


def test_a_polynomial_may_vanish_over_a_conjugate_point(space):
    x, y, z = space.context.gens()
    (factor,) = space.factors((x + y) * z - x**2 - x * y + (y**2 - 2))
    base = lifted(Point(space), x**2 - 2)
    assert lifted(base, y**2 - 2).roots(factor) == [base.values[0]]
    assert lifted(base, y**2 - 2, 0).roots(factor) is None


def test_an_attempt_gives_up_quietly_within_the_whole_budget():
    work = Work()
    with work.attempt(10):
        work.spend(11)
    work.spend(11)
    assert work.spent == 11
    with pytest.raises(OutOfWork):
        work.spend(work.limit)
