import pytest

from symgum.algebra.claims import decided
from symgum.algebra.decomposition import Decomposition
from symgum.algebra.work import Work

from .sign_formulas import factor, point, problem, rows
from .test_covering import reasons_from


def compiled(text):
    cells = Decomposition(problem(text).node, range(4), 4, Work())
    return cells.claim, cells.origin


# formula; point; truth; reasons
OUTCOMES = """
a*b > 0; 1, -1; False; a, b
a*b >= 0; 0; True; a
a*b > 0; 1, 0; False; b
(b - a)^3*(a - 2)^2 < 0; 1, 0; True; a - b, a - 2
(b - a)^2*(a - 2) < 0; 1, 0; True; a - b, a - 2
b > 0 and a > 0; -1; False; a
b > 0 and a > 0; -1, -1; False; a
b > 0 and a > 0; 1, 1; True; a, b
b > 0 or a > 0; -1, -1; False; a, b
b > 0 or a > 0; -1, 1; True; b
b > 0 and a + b = 7; 1, -1; False; a + b - 7
b > 0 or a + b != 7; 1, 1; True; a + b - 7
1 > 0; ; True;
1 < 0; ; False;
exists(y, y^2 < a); 1, 5; True; a!
exists(y, y^2 < a); -1; False; a!
exists(y, y^2 + a < 0) and a > 2; 1; False; a - 2
exists(y, a > 0 and y^2 < b); -1; False; a
exists(y, a > 0 and y^2 < a + 5); -1; False; a
forall(y, a*y^2 + 1 > 0); 0; True; a
exists(y, y^2 = a and a*y^3 > 7); 1; False; a!, a^5 - 49!
exists(y, y^2 = a and y > 1 - a); 4; True; a!, a^2 - 3*a + 1!
exists(y, y^2 = a); -1; False; a!
exists(y, y = a and y^2 < a - 3); 1; False; a^2 - a + 3!
forall(y, y != a or y^2 > a - 3); 1; True; a^2 - a + 3!
exists(y, y = a and y^2 - a = 3); 1; False; a^2 - a - 3!
exists(y, a*y = b and y > 1); 0, 0; True; a, b
exists(y, a*y = 1 and y > 1); 0; False; a
exists(y, y^2 = a and y = 1); 1; True; a - 1!
exists(y, y^2 = a and (y - 1)*(y - 5) = 0); 1; True; a - 1!
"""


@pytest.mark.parametrize(("formula", "where", "truth", "reasons"), rows(OUTCOMES))
def test_a_truth_value_comes_with_few_reasons(formula, where, truth, reasons):
    claim, origin = compiled(formula)
    assert decided(claim, point(where, origin), 0) == (truth == "True", reasons_from(origin.space, reasons))


@pytest.mark.parametrize("formula", ["a*b > 0", "a > 0 and b > 0", "a < 0 or b > 0", "exists(y, y^2 < b)"])
def test_a_claim_waits_for_its_variables(formula):
    claim, origin = compiled(formula)
    assert claim.at(point("1", origin), 0) is None
    with pytest.raises(ValueError, match="too shallow"):
        decided(claim, point("1", origin), 0)


def test_a_quantifier_needs_reasons_unless_all_its_free_variables_are_pinned():
    claim, origin = compiled("exists(y, y^2 < a + b)")
    there = point("1, 1, 1", origin)
    assert [list(decided(claim, there, pinned)[1]) for pinned in (3, 2, 1)] == [[], [], [factor(origin.space, "a + b")]]


@pytest.mark.parametrize("formula", ["exists(y, y^2 = 2 and y > 5)", "forall(y, y^2 != 2 or y < 5)"])
def test_under_an_equation_only_its_roots_are_visited(formula):
    claim, origin = compiled(formula)
    decided(claim, origin, 0)
    assert list(origin.children) == origin.roots(factor(origin.space, "a^2 - 2"))
