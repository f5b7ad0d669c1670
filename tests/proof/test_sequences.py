"""A closed form is accepted only where it is defined and right."""

import math

import pytest
from flint import fmpq

from symgum import plain, read
from symgum.algebra.grids import Field
from symgum.errors import RuleError
from symgum.numeric.evaluate import evaluate
from symgum.proof import sequences
from symgum.proof.identities import Identities
from symgum.proof.sequences import ClosedForm, Series
from symgum.terms import Call, Kind, Sym, substitute
from symgum.terms.tidy import product

k = Sym("k", Kind.NATURAL)


def term(text):
    return read(text, {"k": k})


def series(top, below, scale="1", first=0):
    """Each is a list of coefficients in z, with commas between."""
    lists = [[term(text) for text in side.split(",")] for side in (top, below, scale)]
    field = Field([one for side in lists for one in side])
    top, below, (scale,) = ([field.values[one] for one in side] for side in lists)
    return Series(field, field.in_z(top), field.in_z(below), scale, first)


def form(value, when="True", start=0, roots="", angle=None, sine=None, nonzero="", origin=0):
    steps, value = k - origin if origin else k, term(value)
    if angle:
        waves = {Sym(name.upper()): Call(name, (product(steps, term(angle)),)) for name in ("cos", "sin")}
        value = substitute(value, waves)
    listed = ([term(text) for text in texts.split(",") if text] for texts in (roots, nonzero))
    return ClosedForm(
        term(when), start, value, origin, next(listed), {term(angle): term(sine)} if angle else {}, *listed
    )


FIBONACCI = "(((1 + sqrt(5))/2)**k - ((1 - sqrt(5))/2)**k)/sqrt(5)"
CYCLE = {"angle": "acos(a/2)", "sine": "sqrt(4 - a**2)/2", "roots": "4 - a**2"}
RIGHT = [
    (("1", "1, -a"), form("a**k"), "True"),
    (("2", "2, -2*a"), form("a**k"), "True"),
    (("1", "1, -a", "1 - a**2"), form("a**k/((1 - a)*(1 + a))"), "True"),
    (("1", "1, -a", "1 - 1/b"), form("a**k*b/(b - 1)"), "True"),
    (("1", "1, -1/b"), form("(1/b)**k"), "True"),
    (("1", "1, -a", "1", 3), form("a**(k - 3)", start=3), "True"),
    (("1", "1, -2", "1", 3), form("2**(k - 5)*4", start=4), "True"),
    (("5, 1 - 5*a", "1, -a"), form("a**(k - 1)", start=1), "True"),
    (("1, 1, 1", "1"), form("0", start=3), "True"),
    (("0", "1"), form("0"), "True"),
    (("0, 1, 1", "1, -3, 3, -1"), form("k**2"), "True"),
    (("0, 1", "1, -1, -1"), form(FIBONACCI, roots="5"), "True"),
    (("0, 1", "1, -a - b, a*b"), form("(a**k - b**k)/(a - b)", "a != b"), "a != b"),
    (("0, 1", "1, -a - b, a*b"), form("(a**k - b**k)/(a - b)", "a < b"), "a < b"),
    (("1", "1, -a - b, a*b"), form("(k + 1)*a**k", "a == b"), "a == b"),
    (("1", "1, -a, b"), form("0", "a == 0 and a**2 == 4*b", 1), "a == 0 and a**2 == 4*b"),
    (("1", "1, -a", "a + b"), form("a**k/(2*a)", "a == b", nonzero="2*a"), "a == b"),
    (("1", "1, -a", "2 - 2*sqrt(a)**2"), form("a**k/(2 - 2*a)", nonzero="1 - sqrt(a)**2"), "True"),
    (("1", "1, 0, -a"), form("(sqrt(a)**k + (-sqrt(a))**k)/2", roots="a"), "a > 0"),
    (("1", "1, 0, -1/2"), form("(sqrt(1/2)**k + (-sqrt(1/2))**k)/2", roots="1/2"), "True"),
    (("1", "1, 0, -1/a"), form("(sqrt(1/a)**k + (-sqrt(1/a))**k)/2", roots="1/a"), "1/a > 0"),
    (("1", "1, 0, 1"), form("COS", angle="pi/2", sine="1"), "True"),
    (("1", "1, 0, 1", "1", 1), form("COS", start=1, origin=1, angle="pi/2", sine="1"), "True"),
    (("0, 1", "1, -a, 1"), form("2*SIN/sqrt(4 - a**2)", **CYCLE), "4 - a**2 > 0"),
    (("1, -cos(w)", "1, -2*cos(w), 1"), form("COS", angle="w", sine="0"), "True"),
    (
        ("0, 1", "1, -2*cos(w), 1"),
        form("SIN/sin(w)", "1 - cos(w)**2 > 0", angle="w", sine="0", nonzero="sin(w)**2"),
        "1 - cos(w)**2 > 0",
    ),
]
WRONG = [
    (("1", "1, -a"), form("b**k")),
    (("1", "1, -a"), form("(-a)**k")),
    (("1", "1, -a", "2"), form("a**k")),
    (("1", "1, -1", "1", 3), form("1", start=2)),
    # These agree on all but the last of the terms that must be compared.
    (("1", "1, -1"), form("1 + k*(k - 1)*(k - 2)")),
    (("1", "1, -1"), form("2**k - k")),
    (("0, 0, 0, 1", "1"), form("0")),
    (("0, 0, 0, 1", "1"), form("0", start=3)),
    (("0, 0, 1", "1, 0, 0, -1"), form("0")),
    (("0", "1"), form("k**3")),
    (("0", "1"), form("k*2**k")),
    (("0", "1"), form("1 - 2*2**k + 3**k")),
    (("0", "1"), form("SIN", angle="pi/2", sine="1")),
    (("0", "1"), form("k", start=0)),
    (("0", "1"), form("1")),
    # These are right wherever they are defined.
    (("0, 1", "1, -a - b, a*b"), form("(a**k - b**k)/(a - b)")),
    (("0, 1", "1, -a - b, a*b"), form("(a**k - b**k)/(a - b)", "a <= b")),
    (("0, 1", "1, -a - b, a*b"), form("(a**k - b**k)/(a - b)", "a != b or a > 0")),
    (("0, 1", "1, -a - b, a*b"), form("(a**k - b**k)/(a - b)", nonzero="a - b")),
    (("1", "1, -a"), form("a*a**(k - 1)")),
    (("1", "1, -a"), form("(a*a/a)**k")),
    (("1", "1, -a"), form("a**k*a*a**-1")),
    (("1", "1, -a"), form("a**k*(k - 20)/(k - 20)")),
    (("a", "1, -a", "a"), form("a**k + 1/0")),
    (("1", "1, -a"), form("a**k + 0*log(a)")),
    (("1", "1, -a"), form("a**k + 0*a**(1/2)")),
    (("1", "1, -a"), form("a**k + 0*a**0.5")),
    (("1", "1, -a"), form("a**(k*a/a)")),
    (("1", "1, -a", "b"), form("a**k/b", nonzero="b*a/a")),
    (("1", "1, 0, -a"), form("(sqrt(a)**k + (-sqrt(a))**k)/2")),
    (("1", "1, 0, 1"), form("(sqrt(-1)**k + (-sqrt(-1))**k)/2")),
    (("1", "1, 0, 1"), form("COS", angle="pi/2", sine="a/a")),
    (("1", "1, 0, 1"), form("COS + 0*sin(pi/2)", angle="pi/2", sine="1")),
    (("1", "1, 0, 1", "1 + 0*a*b"), form("COS", angle="acos(0*a/a)", sine="1")),
    # The sine has the wrong sign or size, or the angle is not known.
    (("0, 1", "1, 0, 1"), form("-SIN", angle="pi/2", sine="-1")),
    (("0, 1", "1, 0, 1"), form("-SIN", angle="pi/2", sine="1*(-1)")),
    (("0, 1", "1, 0, 1", "1 + exp(a) - exp(b)"), form("SIN", angle="pi/2", sine="exp(a)")),
    (("0, 2", "1, 0, 4"), form("SIN", angle="pi/2", sine="2")),
    (("0, 1", "1, 0, 1"), form("SIN", angle="pi/5", sine="1")),
    (("0, 1", "1, 0, 1"), form("SIN", angle="asin(0)", sine="1")),
    (("0, cos(w)", "1, 0, 1"), form("SIN", "cos(w)**2 == 1", angle="pi/2", sine="cos(w)")),
    # The index is not free to range.
    (("1", "1, -1"), form("k", "k == 1")),
    (("1", "1, -1"), form("1 + 0*sqrt(k)", roots="k")),
    (("a", "1, -1"), form("a", "k > 5")),
    (("k", "1, -1"), form("k")),
]


@pytest.mark.parametrize("parts, proposal, condition", RIGHT)
def test_a_right_form_holds_where_its_radicands_are_positive(parts, proposal, condition):
    assert plain(series(*parts).check(proposal, k)) == condition


@pytest.mark.parametrize("parts, proposal", WRONG)
def test_a_wrong_form_is_refused(parts, proposal):
    with pytest.raises(RuleError):
        series(*parts).check(proposal, k)


@pytest.mark.parametrize("radicand", ["0", "-1"])
def test_a_radicand_that_is_not_positive_leaves_an_impossible_condition(radicand):
    assert plain(series("1", "1, -1").check(form("1", roots=radicand), k)) == f"{radicand} > 0"


def test_a_series_is_kept_in_lowest_terms():
    found = series("2, 2, 0, 4", "2, -1")
    assert (found.order, found.transient, found.numerators(3)) == (1, 3, [1, fmpq(3, 2), fmpq(3, 4)])
    assert (series("1, -a", "1, 0, -a**2").order, series("1", "1, 0, -1").transient) == (1, 0)


def test_a_series_goes_on_by_its_annihilator():
    field = Field([])
    found = Series.of(field, [field.one * n for n in (7, 1, 1)], 1 - field.z - field.z**2, field.one, 2)
    assert (found.first, found.numerators(6)) == (2, [7, 1, 1, 2, 3, 5])


def test_the_seasons_and_their_cosines():
    angles, cosines = ([evaluate(term, {}) for term in side] for side in zip(*sequences.SEASONS.items(), strict=True))
    assert sorted(map(math.degrees, angles)) == pytest.approx([30, 45, 60, 90, 120, 135, 150])
    assert cosines == pytest.approx(list(map(math.cos, angles)))


@pytest.mark.parametrize(
    "text, when, zero",
    [
        ("a - b", "a == b", True),
        ("a - b", "a >= b", False),
        ("a", "a*b == 0", False),
        ("a", "a*b == 0 and b != 0", True),
        ("a", "a*b**2 == 0 and b > 0", True),
        ("a", "a*b == 0 and b >= 0", False),
        ("a", "a == a", False),
        ("a**2 + b*c", "a + d == 0 and a*d == b*c", True),
        ("a/2 - b/3", "3*a == 2*b", True),
        ("a/2 - b/3", "a == b", False),
        ("sqrt(a/b)**2*b - a", "True", True),
        ("sqrt(a/sqrt(b))**4*b - a**2", "True", True),
        ("a - 1", "sqrt(a) == 1", True),
        ("a + 1", "sqrt(a) == 1", False),
        ("sqrt(a**2) - a", "True", False),
    ],
)
def test_a_term_is_zero_by_the_equations_that_hold(text, when, zero):
    assert Identities(Field([]), [read(text)], read(when)).equal(read(text), 0) == zero


def test_a_condition_on_a_root_also_holds_without_its_square():
    field = Field([term("sqrt(a)")])
    identities = Identities(field, [], term("sqrt(a)**2 != 1"))
    identities.require_defined(term("1/(a - 1)"), field.atoms)
    with pytest.raises(RuleError):
        identities.require_defined(term("1/(a + 1)"), field.atoms)
