import pytest

from symgum.algebra.decision import is_satisfiable
from symgum.algebra.first_order import FirstOrder
from symgum.algebra.signs import negate
from symgum.algebra.work import Work
from symgum.errors import InputError, LimitError
from symgum.syntax.plain_printer import plain
from symgum.syntax.plain_reader import read, read_formula
from symgum.terms import Iff, Kind, Named, Sym

from .sign_formulas import rows

SYMBOLS = {"n": Sym("n", Kind.INTEGER), "X": Sym("X", Kind.RANDOM), "M": Sym("M", shape=(Sym("p"), Sym("p")))}


def is_valid(claim):
    problem = FirstOrder(claim)
    return not is_satisfiable(negate(problem.node), len(problem.ring.atoms), Work())


MEANINGS = """
True; a = a
1/a > 0; a > 0
not 1/a > 0; a <= 0
a/a = 1; a != 0
not a/a != 1; True
-(1/(1/a)) <= 0; a > 0
a^(-2) >= 0; a != 0
a^0 = 1; True
a^(4/2) = 4; a^2 = 4
sqrt(a) = b; b >= 0 and b^2 = a
not sqrt(a) >= 0; a < 0
0*sqrt(a) = 0; a >= 0
sqrt(a)^2 = b; a = b and a >= 0
sqrt(sqrt(a) - 1) >= 0; a >= 1
a^(1/3) = b; b >= 0 and b^3 = a
a^(1/2) = b; b >= 0 and b^2 = a
a^(3/2) <= 8; 0 <= a <= 4
a^(-1/2) > 0; a > 0
a^(b/b/2) = 2; a = 4 and b != 0
a^((sqrt(b) + 1)/(2*sqrt(b) + 2)) = 2; a = 4 and b >= 0
abs(a) = b; b >= 0 and a^2 = b^2
abs(1/a) >= 0; a != 0
abs(abs(a) - 1) < 1; a^2 < 4 and a != 0
sign(a) = b; a > 0 and b = 1 or a = 0 and b = 0 or a < 0 and b = -1
not sign(1/a)^2 = 1; a = 0
min(a, b) >= 1; a >= 1 and b >= 1
max(a, 1/b) > 1 or max(a, 1/b) <= 1; b != 0
max(a, sqrt(b)) >= a; b >= 0
root(y^2 - a, y, 1) = b; b <= 0 and b^2 = a
root(y^2 - a, y, 2) = b; b > 0 and b^2 = a
root(y^3 - y, y, 3) = a; a = 1
root(y^3 - y, y, 2) = a; a = 0
root(y^2*(y - 1), y, 2) = a; a = 1
root(a*y, y, 1) = 0; a != 0
root(a/y - 1, y, 1) = a; a != 0
root(y - abs(a), y, 1) = 1; a^2 = 1
root(a - 2, a, 1) = a; a = 2
root(y - root(y^2 - 4, y, 1), y, 1) = a; a = -2
exists(a, a > 0) and a < 0; a < 0
exists(y, y > a and exists(y, y < a)); True
exists(y, y, y^2 < a); a > 0
forall(y, 1/y != 0); False
forall(y, not 1/y = 0); True
forall(y, implies(y > a, y > 0)); a >= 0
exists(y, y^2 = r[t + 1 - 1]); r[t] >= 0
"""


@pytest.mark.parametrize(("formula", "meaning"), rows(MEANINGS))
def test_a_comparison_is_false_exactly_where_a_side_is_undefined(formula, meaning):
    formula, meaning = read_formula(formula), read_formula(meaning)
    assert is_valid(Iff(formula, meaning)) and not is_valid(Iff(formula, ~meaning))


def test_a_named_formula_is_its_body():
    assert is_valid(Named("positive", (), read_formula("a^2 + 1 > 0")))


@pytest.mark.parametrize(
    ("formula", "message"),
    rows("""
    sin(a) > 0; sin(a) is not algebraic
    exists(y, 1 + sqrt(-floor(y)) > 0); floor(y) is not algebraic
    pi > 3; pi is not algebraic
    2^a > 0; 2**a is not algebraic
    sin(a)^2 > 0; sin(a) is not algebraic
    a^(sin(b) - sin(b)) > 0; sin(b) is not algebraic
    X > 0; X is not algebraic
    M = M; M is not algebraic
    r[1/t] > 0; r[1/t] is not algebraic
    not r[sum(1/(2*k - 3), k, 1, 2)] >= 0; r[sum(1/(2*k - 3), k, 1, 2)] is not algebraic
    root(abs(y) - 1, y, 1) > 0; root(abs(y) - 1, y, 1) is not algebraic
    root(abs(a) + abs(y) - 1, y, 1) > 0; root(abs(a) + abs(y) - 1, y, 1) is not algebraic
    root(y - 1, y, 21) > 0; root(y - 1, y, 21) is not algebraic
    root(y - 1, y, 0) > 0; root(y - 1, y, 0) is not algebraic
    root(y - 1, y, 3/2) > 0; root(y - 1, y, 3/2) is not algebraic
    exists(y, r[y] > 0); r[y] is not algebraic in the quantified variables
    exists(r, r[1] > 0); r[1] is not algebraic in the quantified variables
    exists(n, 2*n = 1); n is not a real variable
    exists(M, a > 0); M is not a real variable
    integer(a); integer(a) is not a formula of real algebra
    exists(y, a^(y/y) > 0); integer(y/y) is not a formula of real algebra
    """),
)
def test_anything_else_is_refused_by_name(formula, message):
    with pytest.raises(InputError) as error:
        _ = FirstOrder(read(formula, SYMBOLS)).node
    assert error.value.message.startswith(message)


def test_the_limits_on_degrees_and_roots():
    assert FirstOrder(read_formula("a^200 > 1 and root(y - a, y, 20) > 0")).node
    with pytest.raises(LimitError):
        _ = FirstOrder(read_formula("a^200*b > 1")).node


def test_free_variables_come_in_order_after_those_asked_for():
    problem = FirstOrder(read_formula("exists(y, c*y > r[1]) and b > abs(a)"), (Sym("b"), Sym("d")))
    assert list(map(plain, problem.free)) == ["b", "d", "c", "r[1]", "a"]
    assert problem.ring.atoms == (*problem.free, *problem.bound) and len(problem.bound) == 2
