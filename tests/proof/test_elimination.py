import pytest

from symgum.algebra.blocks import is_quantified
from symgum.algebra.race import decompose
from symgum.algebra.work import Work
from symgum.errors import RuleError
from symgum.proof.elimination import Elimination, partition, valid
from symgum.syntax.plain_reader import read_formula
from symgum.terms import FALSE, TRUE, Iff, Not, Sym, substitute


@pytest.mark.parametrize(
    ("claim", "holds"),
    [
        ("a^2 + b^2 >= 2*a*b", True),
        ("a^2 + b^2 > 2*a*b", False),
        ("a/a = 1", False),
        ("exists(y, y^3 + y = a)", True),
        (
            "not exists(x, y, z, 0 < x^11 + x < 2 and y^7 + y^6 + y = 1"
            " and z^3 + z = x^11*(y^5 + y^4 + y^3 + y^2 + y + 1))",
            False,
        ),
    ],
)
def test_only_a_claim_that_always_holds_is_a_fact(claim, holds):
    fact = valid(read_formula(claim), Work())
    assert (fact and fact.claim) == (read_formula(claim) if holds else None)


def test_cases_that_cover_a_formula_once_are_a_partition():
    formula, p, q, r = map(read_formula, ["abs(x) = a", "x = a and a > 0", "x = -a and a > 0", "x = 0 and a = 0"])
    claims = [fact.claim for fact in partition(formula, [p, q, r], Work())]
    assert claims == [Iff(formula, p | q | r), Not(p & q) & Not(p & r) & Not(q & r)]


@pytest.mark.parametrize("other", ["x = -a and a > 1", "x = -a and a >= 0", "x = -a and a != 0"])
def test_too_little_an_overlap_or_too_much_is_no_partition(other):
    assert partition(read_formula("abs(x) = a"), list(map(read_formula, ["x = a and a >= 0", other])), Work()) == []


@pytest.mark.parametrize(("text", "truth"), [("exists(y, y^3 + y = 1)", TRUE), ("forall(y, y^3 > y)", FALSE)])
def test_a_closed_formula_is_true_or_false(text, truth):
    answer, fact = Elimination(read_formula(text), Work()).truth()
    assert answer == truth and fact.claim == Iff(read_formula(text), truth)


def test_a_formula_with_a_free_variable_has_no_truth_value():
    with pytest.raises(RuleError):
        Elimination(read_formula("a^2 >= 0"), Work()).truth()


def test_one_decomposition_checks_many_answers():
    formula, right = read_formula("exists(y, y^4 + y^2 + a^2 <= b)"), read_formula("b >= a^2")
    rule = Elimination(formula, Work())
    assert rule.check(read_formula("b > a^2")) is None
    assert rule.check(right).claim == Iff(formula, right)


def test_a_slow_decomposition_also_tries_the_lightly_presolved_formula(monkeypatch):
    tried = []
    monkeypatch.setattr("symgum.proof.elimination.decompose", lambda forms, *_: tried.extend(forms))
    assert Elimination(read_formula("exists(y, a*y = 1 and y^3 > a)"), Work()).cells is None
    assert list(map(is_quantified, tried)) == [False, True]


def test_the_cells_of_another_formula_prove_nothing(monkeypatch):
    other = Elimination(read_formula("a > 0"), Work()).cells
    monkeypatch.setattr("symgum.proof.elimination.decompose", lambda *_: other)
    with pytest.raises(RuleError):
        Elimination(read_formula("a >= 0"), Work()).check(read_formula("a > 0"))


def test_any_form_that_was_offered_may_win(monkeypatch):
    monkeypatch.setattr("symgum.proof.elimination.decompose", lambda forms, *rest: decompose([*forms][1:], *rest))
    assert Elimination(read_formula("exists(y, a*y = 1 and y^3 > 0)"), Work()).check(read_formula("a > 0"))


def test_a_wrong_tree_of_cells_proves_nothing():
    rule = Elimination(read_formula("exists(y, y^4 + y^2 < a)"), Work())
    rule.cells.tree = True
    assert rule.check(TRUE) is None


@pytest.mark.parametrize("name", ["#0", "#1", "#z0", "##0"])
def test_no_name_is_captured_by_a_variable_of_the_elimination(name):
    def claim(text):
        return substitute(read_formula(text), {Sym("a"): Sym(name), Sym("b"): Sym("0")})

    assert valid(claim("exists(x, x > a)"), Work()) and valid(claim("a < 0 or sqrt(a) <= a + 1"), Work())
    assert not valid(claim("forall(x, x = a)"), Work()) and not valid(claim("sqrt(a^2) = a"), Work())
    assert not valid(claim("forall(x, x = a or x = b)"), Work())


@pytest.mark.parametrize(("answer", "right"), [("a < b", True), ("a <= b", False), ("a + 1 < b", False)])
def test_an_answer_may_be_compared_without_cells(answer, right):
    formula = read_formula("exists(y, a < y < b)")
    fact = Elimination(formula, Work()).compare(read_formula(answer))
    assert (fact and fact.claim) == (Iff(formula, read_formula(answer)) if right else None)
