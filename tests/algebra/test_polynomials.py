from math import prod
from random import Random

import pytest

from symgum.algebra.polynomials import profile, variables_of
from symgum.algebra.ring import Ring, primitive
from symgum.syntax.plain_reader import read_expr
from symgum.terms import Sym

from .sign_formulas import poly, random_polynomial

WIDE = Ring(map(Sym, "abcxyzuvwst"))


def test_the_variables_and_their_degrees():
    assert variables_of(poly("b + x^3")) == [1, 3] and profile(poly("b + x^3")).degrees == {1: 1, 3: 3}
    assert profile(poly("0")).degrees == {} and profile(poly("0")).factors == profile(poly("2")).factors == []


def test_factors_are_primitive_and_lead_with_a_positive_term():
    found = {factor.text: power for factor, power in profile(poly("(1/2 - a/3)^3*b")).factors}
    assert found == {str(poly("2*a - 3")): 3, str(poly("b")): 1}


@pytest.mark.parametrize("seed", range(30))
def test_in_many_variables_the_factors_are_still_flints(seed):
    random = Random(seed)
    parts = [random_polynomial(random, names, 2) + f"^{random.choice([1, 1, 2])}" for names in ("ab", "bcx", "axyz")]
    product = prod(WIDE.ratio(read_expr(part))[0] for part in parts) / 3
    expected = {str(primitive(factor)): power for factor, power in product.factor()[1]}
    assert {factor.text: power for factor, power in profile(product).factors} == expected


def test_equal_polynomials_share_a_profile_up_to_a_limit(monkeypatch):
    first = profile(kept := poly("a^2 - b^2"))
    assert profile(poly("a^2 - b^2")) is first is not profile(poly("a^2 - 77*c"))
    monkeypatch.setattr("symgum.algebra.polynomials._MOST_REMEMBERED", 0)
    profile(poly("a^2 - 78*c"))
    assert profile(kept) is not first


def test_a_profile_stays_in_its_own_ring():
    for variable in (poly("a"), WIDE.context.gen(0)):
        assert profile(variable).factors[0][0].poly.context() is variable.context()
