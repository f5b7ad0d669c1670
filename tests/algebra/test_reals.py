from itertools import product
from random import Random

import pytest
from flint import arb, ctx, fmpq, fmpz_poly

from symgum.algebra.reals import Real, rational, real_roots

x = fmpz_poly([0, 1])


@pytest.mark.parametrize("seed", range(40))
def test_real_roots_agree_with_flint(seed):
    random = Random(seed)
    poly = fmpz_poly([random.randint(-9, 9) * 10 ** random.randint(0, 6) for _ in range(random.randint(2, 12))] + [1])
    expected = sorted(float(root.real) for root, _ in poly.complex_roots() if root.imag == 0)
    assert list(map(float, real_roots(poly))) == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize(
    ("poly", "expected"),
    [
        (x**0 * 3, []),
        (4 - 6 * x, [2 / 3]),
        (x**2 + 1, []),
        (x**2 + x + 1, []),
        (-3 * x**2 * (x - 1) ** 3 * (2 * x + 1), [-0.5, 0, 1]),
        (2 - x**2, [-(2**0.5), 2**0.5]),
        (5 * x**2 - 5 * x + 1, [0.5 - 0.05**0.5, 0.5 + 0.05**0.5]),
        (10**9 * x**3 - 2, [2 ** (1 / 3) / 1000]),
        (x**3 + 2 * 10**9, [-(2 ** (1 / 3)) * 1000]),
    ],
)
def test_each_root_is_listed_once_and_in_order(poly, expected):
    assert list(map(float, real_roots(poly))) == pytest.approx(expected, rel=1e-12)


@pytest.mark.parametrize("degree", [2, 3, 4, 5])
@pytest.mark.parametrize("lead", [1, 2, 3, 16])
def test_a_root_far_out_is_isolated(degree, lead):
    for bits in range(1, 6):
        for extra in (-1, 0, 1):  # every coefficient pushes the root as far as its length allows
            poly = fmpz_poly([1 - 2 ** (bits * n + extra * (n - 1)) for n in range(degree, 0, -1)] + [lead])
            roots = real_roots(poly)
            assert len(roots) == sum(root.imag == 0 for root, _ in poly.complex_roots())
            assert all(root.poly(root.low) * root.poly(root.high) <= 0 for root in roots)


def test_every_small_cubic_has_its_roots():
    for coefficients in product(range(-3, 4), repeat=3):
        poly = fmpz_poly([*coefficients, 1])
        assert len(real_roots(poly)) == sum(root.imag == 0 for root, _ in poly.complex_roots())


def test_a_number_knows_its_degree_and_its_place_among_its_conjugates():
    assert [(root.degree, root.index) for root in real_roots(x * (x**2 - 2))] == [(2, 0), (1, 0), (2, 1)]


def test_halving_keeps_the_root():
    for index, low, high in [(1, fmpq(1), fmpq(3, 2)), (0, fmpq(-3, 2), fmpq(-1))]:
        (root := Real((-2, 0, 1), index, low, high)).halve()
        assert (root.low, root.high) == ((fmpq(5, 4), high) if index else (low, fmpq(-5, 4)))


def test_a_number_is_the_same_whichever_polynomial_gives_it():
    assert real_roots(4 - 6 * x) == [rational(fmpq(2, 3))] == real_roots(-((3 * x - 2) ** 2) * (x**2 + 1))
    low, high = real_roots(x**2 - 2)
    assert real_roots((4 - 2 * x**2) * x) == [low, rational(fmpq(0)), high]
    assert low != high and high != 2 and not high < high
    assert not high < Real((-2, 0, 1), 1, fmpq(1), fmpq(2))


def test_a_number_is_not_below_itself_and_is_told_from_an_end_of_its_interval():
    one, two = rational(fmpq(1)), rational(fmpq(2))
    assert not one < one
    for end, below in ((one, False), (two, True)):
        assert (Real((-2, 0, 1), 1, fmpq(1), fmpq(2)) < end) is below
        assert (end < Real((-2, 0, 1), 1, fmpq(1), fmpq(2))) is not below


def test_close_roots_are_told_apart():
    _, low, high, _ = real_roots(x**20 - 2 * (100 * x - 1) ** 2)
    assert low.high < high.low and float(low) == float(high)


@pytest.mark.parametrize("bits", [30, 200, 5000])
@pytest.mark.parametrize(("scale", "degree", "value"), [(3, 1, 1), (1, 2, 7), (1, 3, 11), (10**40, 5, 3)])
def test_a_ball_holds_the_number_to_the_bits_asked_for(scale, degree, value, bits):
    ball = real_roots(scale * x**degree - value)[-1].ball(bits)
    with ctx.workprec(30_000):
        assert ball.contains((arb(value) / scale).root(degree))
    assert ball.rel_accuracy_bits() >= bits - 2
