import pickle
from fractions import Fraction
from functools import reduce

import numpy as np
import pytest
import sympy
from hypothesis import given

from symgum.errors import InputError
from symgum.syntax.plain_printer import plain
from symgum.terms import (
    Add,
    And,
    Apply,
    Call,
    Div,
    Eq,
    Index,
    Kind,
    Mul,
    Neg,
    Not,
    Num,
    Or,
    Pow,
    Sum,
    Sym,
    expr,
    formula,
    imported_assumptions,
    nodes,
    rational_value,
)
from symgum.terms.nodes import Expr, per_node
from tests.terms.strategies import formulas, quick

x, y = Sym("x"), Sym("y")


def test_nothing_is_simplified_or_reordered():
    assert [plain(term) for term in (x / x, 1 - y**2 * x, x + 0, Eq(x, x))] == ["x/x", "1 - y**2*x", "x + 0", "x == x"]
    assert x + y != y + x
    assert Sym("x", Kind.NATURAL) != x


def test_python_numbers_are_taken_exactly():
    numbers = (0.25, -3, Fraction(-1, 3), np.int64(2), np.float64(0.5))
    assert [plain(expr(number)) for number in numbers] == ["0.25", "-3", "-1/3", "2", "0.5"]


@pytest.mark.parametrize("value", [1 / 3, float("nan"), float("inf"), True, "x", 1j, None])
def test_other_values_are_refused(value):
    with pytest.raises(InputError):
        expr(value)


def test_python_logic_cannot_drop_a_bound():
    with pytest.raises(InputError, match="no Python truth value"):
        formula(-1 <= x <= 1)
    with pytest.raises(InputError, match="already decided"):
        formula(x == y)


@quick
@given(formulas)
def test_a_copy_is_equal_and_hashes_alike(term):
    for copy in (pickle.loads(pickle.dumps(term)), term.map(lambda child: child)):
        assert copy == term
        assert hash(copy) == hash(term)


def test_operators_build_what_the_source_shows():
    two, three = expr(2), expr(3)
    assert [x + y + 2, x - y, 2 + x, 2 - x, sum([x, y])] == [
        Add((x, y, two)),
        Add((x, Neg(y))),
        Add((two, x)),
        Add((two, Neg(x))),
        Add((x, y)),
    ]
    assert [x * y * 2, 2 * x, -x * y, x / y, 2 / x, -x / y] == [
        Mul((x, y, two)),
        Mul((two, x)),
        Neg(Mul((x, y))),
        Div(x, y),
        Div(two, x),
        Neg(Div(x, y)),
    ]
    assert [x**3, 3**x, x[2, y], x(2)] == [Pow(x, three), Pow(three, x), Index(x, (two, y)), Apply(x, (two,))]
    shown = [plain(term) for term in (x < y, x <= y, x > y, x >= y, abs(x), x.T, Fraction(0) + x, x[y])]
    assert shown == ["x < y", "x <= y", "x > y", "x >= y", "abs(x)", "transpose(x)", "0 + x", "x[y]"]


def test_connectives_flatten_and_make_chains():
    p, q = Eq(x, 0), Eq(y, 0)
    assert [p & q & ~p, p | q | p] == [And((p, q, Not(p))), Or((p, q, p))]
    assert [plain(chain) for chain in ((0 < x) & (x <= 1), (0 <= x) & (x < 1), (0 < x) & (y < 1))] == [
        "0 < x <= 1",
        "0 <= x < 1",
        "x > 0 and y < 1",
    ]


def test_terms_with_one_hash_are_still_told_apart():
    first, second = Num(Fraction(1)), Num(Fraction(2**61))
    assert hash(first) == hash(second)
    assert first != second
    assert first == Num(Fraction(1)) != 1
    assert Add((x, y)) != Mul((x, y))


def test_a_class_with_fields_is_an_unchangeable_node():
    class Box(Expr):
        inside: Expr

    assert (Box(x).children(), Box(inside=y).children()) == ((x,), (y,))
    assert Box(x) == Box(x) != Box(y)
    assert Box.__eq__ is Expr.__eq__
    with pytest.raises(AttributeError):
        Box(x).inside = y
    with pytest.raises(ValueError, match="longer"):
        Box(x, y)


def doubled(times):
    return reduce(lambda term, _: Mul((term, term)), range(times), Call("".join(["ex", "p"]), (Sym("z") / 1000,)))


def test_terms_built_alike_are_one_node(monkeypatch):
    monkeypatch.setattr(nodes, "_RECENT", {})
    assert doubled(5) is doubled(5)


def test_nodes_that_differ_in_any_field_are_not_shared():
    symbols = [Sym("x"), Sym("y"), Sym("x", Kind.RANDOM), Sym("x", shape=(2, 2))]
    numbers = [Num(Fraction(1)), Num(Fraction(2)), Num(Fraction(1, 2)), Num(Fraction(1), 1)]
    others = [Add((x, y)), Add((y, x)), Mul((x, y)), Call("exp", (x,)), Call("log", (x,)), x / y, y / x]
    assert len(set(map(repr, [*symbols, *numbers, *others]))) == 15


def test_old_nodes_are_let_go_and_still_equal_new_ones(monkeypatch):
    old = doubled(3)
    monkeypatch.setattr(nodes, "_MOST_RECENT", 0)
    Sym("never built before")
    assert doubled(3) == old
    assert doubled(3) is not old


def test_what_a_sympy_symbol_assumes_stays_with_the_terms_made_from_it():
    before, marked, after = Sym("p") + 1, expr(sympy.Symbol("p", positive=True)) + 1, Sym("p") + 1
    assert [len(imported_assumptions(term)) for term in (before, marked, after)] == [0, 1, 0]


def test_a_value_is_worked_out_once_for_a_node():
    calls, node = [], x + y
    remembered = per_node(lambda term: calls.append(term) or len(calls))
    assert [remembered(node), remembered(node), remembered(x - y)] == [1, 1, 2]


def test_every_number_keeps_its_value():
    for number in [*range(-20, 70), Fraction(-1, 2), Fraction(7, 3), 0.0, 0.5, -0.125, 1e-20, 1.5e22, 0.1234567891]:
        assert rational_value(term := expr(number)) == Fraction(str(number))
        assert isinstance(term, Neg) == (number < 0)
    assert [expr(number).places for number in (3.0, 0.5, 0.125)] == [0, 1, 3]
    assert expr(Fraction(100)) == Num(Fraction(100), 0)


def test_only_a_formula_is_a_formula():
    for value in (x, 1, None):
        with pytest.raises(InputError, match="expected a formula"):
            formula(value)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: x + (y > 0), "got a claim"),
        (lambda: formula(x + y), "got an expression"),
        (lambda: x + (y,), "got a tuple"),  # noqa: RUF005
        (lambda: x + "y", "got str"),
        (lambda: Sum(x, "i", 1, y), "must be a declared symbol"),
        (lambda: Sum(x, x + 1, 1, y), "must be a declared symbol"),
    ],
)
def test_a_wrong_kind_of_value_is_named(mistake, message):
    with pytest.raises(InputError, match=message):
        mistake()


def test_a_sympy_symbol_can_be_bound():
    assert Sum(x, sympy.Symbol("x"), 1, y) == Sum(x, x, 1, y)


def test_sympy_objects_are_taken_as_they_are_meant():
    import sympy

    s = sympy.Symbol("x")
    assert [expr(s + 1), formula(s > 0)] == [x + 1, x > 0]
    for convert, value, message in (
        (formula, sympy.true, "decided"),
        (formula, s, "formula"),
        (expr, s > 0, "expression"),
    ):
        with pytest.raises(InputError, match=message):
            convert(value)
