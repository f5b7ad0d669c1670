import pytest

from symgum import plain, read
from symgum.proof.conditions import domain_conditions, may_be_given
from symgum.terms import Kind, Sym, conjuncts

SYMBOLS = {name: Sym(name, Kind.NATURAL) for name in "mn"}


@pytest.mark.parametrize(
    ("claim", "needed"),
    [
        ("x == y", []),
        ("1/x == 1/x + log(y)", ["x != 0", "y > 0"]),
        ("1/x > 0 and 0 <= sqrt(y)", ["x != 0", "y >= 0"]),
        ("1/x > 0 or y > 0", []),
    ],
)
def test_the_sides_of_each_conjunct_must_be_defined(claim, needed):
    assert list(map(plain, domain_conditions(read(claim)))) == needed


@pytest.mark.parametrize(
    ("term", "assumed", "allowed"),
    [
        ("x", "x > 0", True),
        ("x", "x < x", True),
        ("1/x", "x >= 0", True),
        ("1/x", "x == 0", False),
        ("1/0", "x > 0", False),
        ("sqrt(x)", "x < 1", True),
        ("sqrt(x)", "x <= 0", False),
        ("sqrt(x) + sqrt(-x)", "True", False),
        ("log(x) + log(y)", "x*y + 1 < x + y - (x - y)**2 - x**2 - y**2", False),
        ("1/(sum(2*i, i, 1, n) - n*(n + 1))", "True", False),
        ("1/(a**(x + y) - a**x*a**y)", "a > 0", False),
        ("1/(a**(m + n) - a**m*a**n)", "a > 0", False),
        ("sum(1/i, i, 1, n)", "n > 0", True),
        ("sum(1/(i - 1), i, 1, n)", "n > 0", False),
        ("sum(1/(n - i), i, 1, n)", "n > 0", False),
        ("sum(x**i, i, 0, inf)", "x > 0", True),
        ("sum(x/i, i, 1, inf)", "x > 0", False),
    ],
)
def test_a_condition_needs_room_beside_the_assumptions(term, assumed, allowed):
    conditions = domain_conditions(read(f"{term} == 0", SYMBOLS))
    assert may_be_given(conditions, conjuncts(read(assumed, SYMBOLS))) == allowed
