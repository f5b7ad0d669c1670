"""A word is spelled by its letters, and a polynomial is a dictionary of words."""

import pytest

from symgum.analysis.simplifier import Simplifier
from symgum.analysis.words import System, collected
from symgum.terms import Sym, expr, rational_value

c = Sym("c")


def words(**terms):
    return collected((tuple(Sym(x, shape=("p", "p")) for x in word.strip("_")), expr(n)) for word, n in terms.items())


def system(*equations, facts=()):
    context = Simplifier({})
    context.learn(facts)
    found = System(context)
    for equation in equations:
        found.add(equation)
    return found


def spelled(polynomial):
    return {"".join(letter.name for letter in word): rational_value(n) for word, n in polynomial.items()}


@pytest.mark.parametrize(
    ("equations", "start", "result"),
    [
        ([words(BA=1, AB=-1)], words(CBBAC=3), {"CABBC": 3}),
        ([words(AA=2, B=-6, _=4)], words(CAA=1, A=1), {"CB": 3, "C": -2, "A": 1}),
        ([words(AB=1)], words(CABC=1, BA=1), {"BA": 1}),
        ([words(ABC=1, D=-1), words(B=1, A=-1)], words(AAC=1), {"D": 1}),
        ([words(AB=1, C=-1), words(AB=1, D=-1)], words(D=1), {"C": 1}),
        ([words(AB=1, C=-1), words(AB=2, C=-2)], words(AB=1), {"C": 1}),
        ([words(_=1)], words(A=1), {"A": 1}),
        ([words(A=c)], words(A=1), {"A": 1}),
    ],
)
def test_an_equation_replaces_its_greatest_word(equations, start, result):
    assert spelled(system(*equations).reduced(start)) == result


def test_an_equation_is_divided_by_a_coefficient_known_to_be_nonzero():
    assert system(words(A=c), facts=[c > 0]).reduced(words(A=1)) == {}


@pytest.mark.parametrize(
    ("equations", "claim", "expected"),
    [
        ([words(AB=1, D=-1), words(BC=1, E=-1)], words(DC=1, AE=-1), True),
        ([words(AB=1, D=-1), words(BC=1, E=-1)], words(DC=1, AE=1), False),
        ([words(ABC=1, E=-1), words(BCD=1, F=-1)], words(ED=1, AF=-1), True),
        ([words(AB=1, D=-1), words(CE=1, F=-1)], words(DE=1, AF=-1), False),
        ([words(AA=1, B=-1)], words(AB=1, BA=-1), True),
        ([words(ABA=1, BAB=-1)], words(AB=1, BA=-1), False),
    ],
)
def test_overlapping_rules_give_more(equations, claim, expected):
    assert system(*equations).annuls(claim) is expected


def test_a_copy_learns_apart_from_its_original():
    original = system(words(AA=1))
    copy = original.copy()
    copy.add(words(B=1))
    assert (spelled(copy.reduced(words(AA=1, B=1))), spelled(original.reduced(words(B=1)))) == ({}, {"B": 1})
