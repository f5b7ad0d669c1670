from itertools import permutations

import pytest

from symgum.algebra.blocks import variables_in
from symgum.algebra.claims import Placed
from symgum.algebra.covering import Covering, Sample
from symgum.algebra.work import Work
from symgum.errors import RuleError

from .sign_formulas import point, problem, rows
from .test_cells import reasons_from


def compiled(text):
    cells = Placed(problem(text).node, range(4), 4, Work())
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
    assert claim.decided(point(where, origin)) == (truth == "True", reasons_from(origin.space, reasons))


@pytest.mark.parametrize("formula", ["a*b > 0", "a > 0 and b > 0", "a < 0 or b > 0", "exists(y, y^2 < b)"])
def test_a_claim_waits_for_its_variables(formula):
    claim, origin = compiled(formula)
    assert claim.at(point("1", origin)) is None
    with pytest.raises(ValueError, match="too shallow"):
        claim.decided(point("1", origin))


EQUIVALENTS = """
exists(y, a*y = 1); a != 0
exists(y, a*y = b); a != 0 or b = 0
exists(y, y^2 = a and y > b); a >= 0 and (b < 0 or b^2 < a)
exists(y, a*y^2 + b*y + 1 = 0); b^2 >= 4*a and (a != 0 or b != 0)
forall(y, a*y^2 + b*y + c > 0); a > 0 and b^2 < 4*a*c or a = 0 and b = 0 and c > 0
exists(y, a < y < b); a < b
forall(y, y < a or y > b); b < a
exists(y, (y - a)^2 + b^2 <= 0); b = 0
exists(y, (y - a)*(y - b) = 0 and y > 0); a > 0 or b > 0
exists(y, y = a or y^2 < b) and a > 0; a > 0
exists(y, y^2 = a or y^2 < b); a >= 0 or b > 0
forall(y, y^2 != a and y^2 > b); a < 0 and b < 0
exists(y, a = 0 and y^2 < b); a = 0 and b > 0
forall(y, y = a and b > 0) or b > 1; b > 1
exists(y, y != a and y^2 <= b); b > 0 or b = 0 and a != 0
forall(y, y != a or y > b); a > b
forall(y, y != a and y^2 > b) or a > b; a > b
exists(y, z, y^2 + z^2 = a and y*z = b); a >= 2*b and a >= -2*b
exists(y, z, y^2 < a or z^2 < b); a > 0 or b > 0
exists(y, z, y^2 < a); a > 0
forall(y, z, y^2 + z^2 > a or y > b); a < 0 or b < 0 and b^2 > a
forall(y, exists(z, a*z^2 + b*z = y)); a = 0 and b != 0
exists(y, forall(z, y*z < a)); a > 0
exists(y, y > b and exists(z, z^2 = a - 1)); a >= 1
exists(y, z, a = y*z and b = y and c = z^2); a^2 = b^2*c and c >= 0
exists(y, y^2 + a*c - b < 0); a*c < b
exists(y, y^2 = a*c + b and y^2 = c^2*a^2 - b^2); a*c + b = 0 or a*c - b = 1 and a*c + b > 0
a^2 + b^2 < 1 or a > b; a > b or a^2 + b^2 < 1
"""


@pytest.mark.parametrize(("formula", "answer"), rows(EQUIVALENTS))
def test_equivalent_formulas_agree_in_every_order(formula, answer):
    given = problem(formula).node
    for order in permutations(range(max(variables_in(given)) + 1)):
        placed = Placed(given, order, 7, Work(), lambda _, bound, o=order: list(bound)[:: 1 if o[0] else -1])
        assert placed.is_equivalent(problem(answer).node)


NEAR_MISSES = """
a^2 + b^2 <= 2; a^2 + b^2 < 2
a^2 + b^2 <= 2; a^2 + b^2 <= 2 and (a^3 != 2 or b != 0)
a^2 + b^2 <= 2; a^2 + b^2 <= 2 or a^2 = 3 and b^3 = a + 1
a^2 + b^2 <= 2; a^2 + b^2 <= 2 + 1/10^30
b > a^2 - 50; b > a^2 - 50 or b > 7
b < 50 - a^2; b < 50 - a^2 or b < -7
b^3 - 3*b > a + 9; b^3 - 3*b > a + 9 and b > 0
a*b > 1; a*b > 1 and a > 0
a*c = b; a*c = b and (a != 0 or c != 5)
a > 0; a > 0 and b != 7
a > 0; 1 > 0
1 > 0; a != b
"""


@pytest.mark.parametrize(("formula", "wrong"), rows(NEAR_MISSES))
def test_a_nearly_right_answer_is_told_apart(formula, wrong):
    for one, other in permutations([problem(formula).node, problem(wrong).node]):
        assert not Placed(one, range(3), 7, Work()).is_equivalent(other)


def test_a_suggested_order_cannot_drop_a_variable():
    with pytest.raises(ValueError):
        Placed(problem("exists(y, z, y*z > a)").node, [0], 7, Work(), lambda _, bound: list(bound)[1:])
    with pytest.raises(KeyError):
        Placed(problem("a > b").node, [0], 7, Work())


@pytest.mark.parametrize("fault", ["no roots", "no last cell", "roots everywhere"])
def test_a_search_that_skips_samples_proves_nothing(fault, monkeypatch):
    class Careless(Covering):
        def uncovered(self):
            sample = super().uncovered()
            if fault == "roots everywhere":
                return Sample(sample.value, next(iter(placed.space.known.values())))
            return None if sample and sample.root_of else sample

        def chain(self):
            ordered = sorted(range(len(self._cells)), key=lambda n: self._cells[n].sample)
            return ordered[:-1] if fault == "no last cell" else ordered

    monkeypatch.setattr("symgum.algebra.claims.Covering", Careless)
    placed = Placed(problem("forall(y, y^2 != 2)").node, (), 1, Work())
    with pytest.raises(RuleError):
        placed.truth()


@pytest.mark.parametrize(("formula", "truth"), [("exists(y, y^2 = 2)", True), ("exists(y, y^2 = -2)", False)])
def test_a_closed_formula_has_a_truth_value(formula, truth):
    assert Placed(problem(formula).node, (), 1, Work()).truth() is truth
