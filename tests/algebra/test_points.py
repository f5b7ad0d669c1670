from math import sqrt
from random import Random

import pytest
from flint import fmpz_poly

from symgum.algebra.points import Point, univariate
from symgum.algebra.work import OutOfWork

from .sign_formulas import factor, point, poly, random_polynomial, rows

SIGNS = """
1/2; 2*a - 1; 0
1/2, -1/3; a + 2*b; -1
1/2, -1/3; a + b; 1
1/2, -1/3, 5; 4*a - 1; 1
0, 0, 3; a*c + b; 0
a^2 - 2 @ 1; a^2 - 2; 0
a^2 - 2 @ 1; 3*a - 4; 1
a^2 - 2 @ 0; 3*a + 4; -1
1/2, b^2 - a @ 1; b^4 - a^2 + 4*a - 2; 0
1/2, b^2 - a @ 1; b^4 - a^2 + 1/10^200; 1
1/2, b^2 - a @ 1; b^4 - a^2 - 1/10^200; -1
a^2 - 2 @ 1, 1; a^2 - 2*b; 0
a^2 - 2 @ 1, 1; a^2 - 2*b + 1/10^200; 1
a^2 - 2 @ 1, 0; a*b + 1; 1
a^2 - 2 @ 1, 1; a - 2*b; -1
a^2 - 2 @ 1, 1; a - b; 1
a^2 - 2 @ 1, 0; a*b^2 + 2*b - 1; -1
a^2 - 2 @ 1, 0, 0; a*b + c; 0
a^2 - 2 @ 1, b^2 - 2 @ 1; a - b; 0
a^2 - 2 @ 1, b^2 - 2 @ 0; a - b; 1
a^2 - 2 @ 1, b^2 - 3 @ 1, c^2 - 5 - 2*a*b @ 1; a + b - c; 0
a^2 - 2 @ 1, b^2 - 3 @ 1, c^2 - 5 - 2*a*b @ 1; a + b - c + 1/10^200; 1
a^2 - 2 @ 1, b^2 - 3 @ 1, c^2 - 5 - 2*a*b @ 1; a + b - c - 1/10^200; -1
a^3 - 2 @ 0, b^5 - a @ 0; b^15 - 2 + b^5 - a; 0
a^2 - 2 @ 1, 0; (a - 1)^400 + b; 1
a^2 - 2 @ 1, b^2 - 3 @ 1; (a - 1)^300*(b - 2)^2 - a^2 + 2; 1
a^2 - 2 @ 1, b^2 - 3 @ 1; (a - b)^60 - a^2 + 2; 1
a^2 - 10^60*a + 1 @ 0, b^2 - 10^60*b + 2 @ 0; a^9*b^9 - 2*a^2 + 2*10^60*a - 2; 1
a^2 - 10^60*a + 1 @ 0, b^2 - 3 @ 1; a^9 + b^2 - 3; 1
a^5 - 10^60*a + 1 @ 1, b - a @ 0; b^9 + a - b; 1
a^2 - 2 @ 1, b^5 - 10^60*b + a @ 1, c^2 - 3 @ 1; b^20 + c^2 - 3; 1
"""


@pytest.mark.parametrize(("where", "text", "expected"), rows(SIGNS))
def test_signs_are_exact(where, text, expected):
    there = point(where)
    stranger = Point(there.space)  # it has found no roots that would give the sign away
    for value in there.values:
        stranger = stranger.at(value)
    negative, ((found, _),) = there.space.factorization(poly(text))
    assert there.sign(found) == stranger.sign(found) == int(expected) * (-1 if negative else 1)


ROOTS = [
    ("", "a^2 - 2", [-sqrt(2), sqrt(2)]),
    ("1/2", "b^2 - 2*a*b + a^2 + 2*a - 1", [0.5]),
    ("0", "a*b + 1", []),
    ("0, 0", "a*c + b", None),
    ("1/2, 7", "b - a", [0.5]),
    ("a^2 - 2 @ 1", "b^2 - 3", [-sqrt(3), sqrt(3)]),
    ("a^2 - 2 @ 1", "b - a", [sqrt(2)]),
    ("a^2 - 2 @ 1", "b^2 + a", []),
    ("a^2 - 2 @ 1", "(a - 1)^3*(b - a) + a^2 - 2", [sqrt(2)]),
    ("a^2 - 2 @ 1", "10^30*(b - 1) - a", [1]),
    ("a^2 - 2 @ 0", "10^30*(b - 1) + a", [1]),
    ("10^60*a^2 - 2 @ 1", "(b - 1)^2 + a", []),
    ("a^2 - 2 @ 1", "b^2 - 2*a*b + 2", [sqrt(2)]),
    ("a^2 - 2 @ 1", "(b - a)^3 + a^2 - 2", [sqrt(2)]),
    ("a^2 - 2 @ 1", "(b - a)^4*(b - 1)^2*(b + a) + a^2 - 2", [-sqrt(2), 1, sqrt(2)]),
    ("a^2 - 2 @ 1", "(b - 1)^2 + a/10^100", []),
    ("a^2 - 2 @ 1", "b^2 + (a - 1)^250", []),
    ("a^2 - 2 @ 1", "b^2*(a + 1)^2 - (a - 1)^100 + a^2 - 2", [-((sqrt(2) - 1) ** 51), (sqrt(2) - 1) ** 51]),
    ("a^2 - 2 @ 1", "(b^2 - (a - 1)^100)*(b - 1) + a^2 - 2", [-((sqrt(2) - 1) ** 50), (sqrt(2) - 1) ** 50, 1]),
    ("a^2 - 2 @ 1", "(b - 1)*(b - 2)*(b - 3) + a^100*(a^2 - 2)", [1, 2, 3]),
    ("a^2 - 2 @ 1", "(b^2 - a^2)^2 + (8 - (b - a)^2)/10^100", [-sqrt(2), -sqrt(2)]),
    ("a^2 - 2 @ 1", "(a^2 - 2)*b + 1", []),
    ("a^2 - 2 @ 1", "(a^2 - 2)*(b^3 + b^2) + a*b - 2", [sqrt(2)]),
    ("a^2 - 2 @ 1, 0", "b*c*a + b^2*c^2 + 1", []),
    ("a^2 - 2 @ 1, 0", "b*c + b^2*a + (a^2 - 2)", None),
    ("a^2 - 2 @ 1, 0, 0", "b*x + a*c", None),
    ("a^2 - 2 @ 1, b^2 - 2 @ 1", "(a + b)*c - a^2 - a*b + b^2 - 2", [sqrt(2)]),
    ("a^2 - 2 @ 1, b^2 - 2 @ 0", "(a + b)*c - a^2 - a*b + b^2 - 2", None),
    ("a^2 - 2 @ 1, b^2 - 2*a^2 + 2 @ 1", "(a + b)^2*(c - a) + b^2 - 2", [sqrt(2)]),
    ("a^2 - 2 @ 1, b^2 - a @ 1", "c - a*b", [2**0.75]),
    ("a^2 - 2 @ 1, b^2 - a @ 1", "c - a", [sqrt(2)]),
    ("1/2, b^2 - 2 @ 1", "c - a*(b^5 + b^4 + b^3 + b^2 + b + 1)", [3.5 * (1 + sqrt(2))]),
]


@pytest.mark.parametrize(("where", "text", "expected"), ROOTS)
def test_roots_are_those_over_the_point_and_not_over_its_conjugates(where, text, expected):
    there = point(where)
    found = there.roots(factor(there.space, text))
    assert (found and list(map(float, found))) == (expected and pytest.approx(expected, rel=1e-9, abs=0))


@pytest.mark.parametrize("power", [10, 20, 30, 40, 60])
def test_roots_that_nearly_meet_are_both_found(power):
    there, tiny = point("a^2 - 2 @ 1"), poly(f"(a - 1)^{power}") % poly("a^2 - 2")
    (found,) = there.space.factors((poly("b^2") - tiny) * poly("b - 1") + poly("a^2 - 2"))
    half = (sqrt(2) - 1) ** (power / 2)
    assert list(map(float, there.roots(found))) == pytest.approx([-half, half, 1], rel=1e-9, abs=0)


@pytest.mark.parametrize("seed", range(25))
def test_planted_roots_are_found(seed):
    random = Random(seed)
    there = point(random.choice(["a^2 - 2 @ 0, b^2 + a @ 1", "1/3, b^3 - b - a @ 1", "a^2 - 3 @ 1, -1/2"]))
    planted = [random_polynomial(random, "ab", 3) for _ in range(3)]
    product = "*".join(f"(c - {root})^{random.randint(1, 2)}" for root in planted)
    zero = "(a^2 - 2)*(3*a - 1)*(a^2 - 3)"
    expected = {root for text in planted for root in there.roots(factor(there.space, f"c - {text}"))}
    assert there.roots(factor(there.space, f"{product} + {zero}")) == sorted(expected)
    a, b = map(float, there.values)
    values = [sum(float(c) * a ** int(p[0]) * b ** int(p[1]) for p, c in poly(text).terms()) for text in planted]
    assert {round(float(root), 6) for root in expected} == {round(value, 6) for value in values}


def test_a_sign_agrees_with_roots_that_are_known():
    base = point("0, 0")
    vanishing, line = factor(base.space, "a*c + b"), factor(base.space, "c - a - 1")
    assert base.roots(vanishing) is None and len(base.roots(line)) == 1
    assert [point(c, base).sign(f) for f in (vanishing, line) for c in ("1", "2")] == [0, 0, 0, -1]


@pytest.mark.parametrize(
    ("where", "text", "field"),
    [
        ("a^2 - 2 @ 1, b^2 - 3 @ 1", "1000*a*b - 2449", 4),
        ("a^3 - 200 @ 0, b^2 - a @ 1", "a^4*b - 77*b^2", 18),
        ("a^3 - 200 @ 0, 1, c^2 - 300 @ 1", "c^5 - 9", 2),
    ],
)
def test_the_gap_around_zero_is_liouvilles(where, text, field):
    there, given = point(where), poly(text)
    degrees = {n: int(degree) for n, degree in enumerate(given.degrees()) if degree}
    lengths = [int(sum(map(abs, given.coeffs()))), *(sum(map(abs, there.values[n].key[0])) for n in degrees)]
    shares = [1, *(degree / there.values[n].degree for n, degree in degrees.items())]
    least = field * sum(share * length.bit_length() for share, length in zip(shares, lengths, strict=True))
    assert least <= there._gap_bits(given, degrees) <= least + len(degrees)


def test_a_univariate_multiple_is_positive():
    assert univariate(poly("1/2 - b^2/3"), 1) == fmpz_poly([3, 0, -2])


def test_a_large_norm_is_refused_before_it_begins():
    there = point("a^9 - a - 1 @ 0, b^9 - a - b @ 0")
    large = factor(there.space, "(a + b + c)^9 - c - 1")
    there.space.work.limit = 10_000
    with pytest.raises(OutOfWork):
        there.roots(large)
