"""Constants: exact where they can be, else enclosed; undefined only where that is certain."""

from fractions import Fraction

import mpmath
import pytest
from flint import arb, fmpq

from symgum.algebra.signs import EVERY, NEGATIVE, NULL, POSITIVE
from symgum.analysis.numbers import Undefined, Unknown, constant, settled, signs_of
from symgum.syntax.plain_reader import read_expr

from .matrix_claims import lines

# `blur` is zero, in an interval that holds numbers of both signs.
EXACT = """
1 + 2*3 - 0.5/2 = 27/4
1/(-4) = -1/4
(-2)**3 = -8
(-2)**-2 = 1/4
0**0 = 1
3**2000/3**1999 = 3
0**(0*pi) = 1
blur**0 = 1
0**(1/2) = 0
0**pi = 0
(8/27)**(2/3) = 4/9
4**(-1/2) = 1/2
sqrt(1/9) = 1/3
abs(-3/2) = 3/2
sign(-pi) + 2*sign(0) + 4*sign(1/2) = 3
log(1) = 0
exp(0) = 1
floor(-1/2) = -1
ceil(1/3) = 1
floor(pi) + ceil(pi) = 7
floor(3**100/2)*2 - 3**100 = -1
min(3, 1/2, 1) = 1/2
max(1/2, 3, 1, 3) = 3
max(0, 1/2) = 1/2
gamma(1) = 1
gamma(5) = 24
factorial(0) = 1
factorial(60)/factorial(59) = 60
beta(2, 3) = 1/12
binomial(5, 2) = 10
binomial(5, 0) = 1
binomial(5, -1) = 0
binomial(-3, 2) = 6
binomial(1/2, 2) = -1/8
binomial(2000, 2000) = 1
asin(0) + acos(1) = 0
"""

ENCLOSED = """
pi - euler = pi - e
2**(1/2) = sqrt(2)
(1/3)**(1/2) = sqrt(3)/3
2**pi = 2**pi
pi**(1/2) = sqrt(pi)
pi**-2 = 1/pi**2
(-pi)**3 = -pi**3
(1 + 1/2**20)**(2**20) = (1 + 1/2**20)**(2**20)
log(1/2) = -log(2)
sin(1) + 2*cos(1) + 4*tan(1) = sin(1) + 2*cos(1) + 4*tan(1)
asin(1) = pi/2
acos(-1/2) = 2*pi/3
gamma(1/2) = sqrt(pi)
gamma(-1/2) = -2*sqrt(pi)
gamma(pi) = gamma(pi)
gamma(-pi) = gamma(-pi)
gamma(1 + blur) = 1
digamma(-1/2) = digamma(-0.5)
beta(1/2, 1/2) = pi
binomial(pi, 2) = pi*(pi - 1)/2
binomial(3, 1/2) = binomial(3, 0.5)
binomial(-1/2, 1/4) = binomial(-0.5, 0.25)
binomial(3, pi) = binomial(3, pi)
"""

UNDEFINED = """
1/0
1/(0*pi)
0**-1
0**(-1/2)
0**(-pi)
(-8)**(1/3)
(-1/2)**pi
sqrt(-1)
log(0)
log(-pi)
gamma(0)
factorial(-1)
digamma(-2)
beta(-1/2, 2)
beta(2, -1/2)
binomial(-1, 1/2)
binomial(-3/2, pi)
asin(5/4)
acos(-3/2)
"""

UNKNOWN = """
1/blur
0**blur
blur**(1/2)
(-2)**(1 + blur)
log(blur)
sign(blur)
max(0, blur)
gamma(blur)
tan(pi/2)
asin(1 + blur)
binomial(-1, 1 + blur)
binomial(-1 + blur, 1/2)
binomial(1, 2001)
E(1)
inf
x
"""


def value(text):
    return constant(read_expr(text.replace("blur", "(pi - pi)")))


@pytest.mark.parametrize("line", lines(EXACT))
def test_exact_values(line):
    text, expected = line.split(" = ")
    assert isinstance(found := value(text), fmpq)
    assert Fraction(str(found)) == Fraction(expected)


@pytest.mark.parametrize("line", lines(ENCLOSED))
def test_enclosed_values_agree_with_mpmath(line):
    text, expected = line.split(" = ")
    assert isinstance(found := value(text), arb)
    assert float(found) == pytest.approx(float(eval(expected, dict(vars(mpmath)))), rel=1e-8)


@pytest.mark.parametrize("text", lines(UNDEFINED))
def test_terms_without_a_value(text):
    with pytest.raises(Undefined):
        value(text)


@pytest.mark.parametrize("text", lines(UNKNOWN))
def test_an_interval_across_a_boundary_decides_nothing(text):
    with pytest.raises(Unknown):
        value(text)


def test_a_huge_value_is_enclosed_and_not_written_out():
    assert all(isinstance(value(text), arb) for text in ("3**(10**7)", "2**(10**7)", "(10**99)**9999", "gamma(2000)"))


def test_signs():
    numbers = [fmpq(1, 2), fmpq(-1, 2), fmpq(0), arb(0), arb(0, 1), arb(1, 2), arb("nan"), arb("inf")]
    assert list(map(signs_of, numbers)) == [POSITIVE, NEGATIVE, NULL, NULL, EVERY, EVERY, EVERY, EVERY]


def test_only_an_interval_of_one_whole_number_becomes_exact():
    assert [type(settled(x)) for x in (arb(3), arb(0.5), arb(3, 0.1))] == [fmpq, arb, arb]
