import pytest
from hypothesis import given

from symgum.errors import LimitError
from symgum.syntax.plain_reader import read
from symgum.terms import Kind, Sym, free_symbols, is_integer, is_random, rational_value, rename_bound, substitute
from tests.terms.strategies import arithmetic, expressions, formulas, quick, reals

x, y = Sym("x"), Sym("y")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("exists(y, y > x)", "exists(u, u > y + 1)"),
        ("exists(y, y > x + y_1)", "exists(u, u > (y + 1) + y_1)"),
        ("exists(y, exists(y_1, y > x*y_1))", "exists(u, exists(v, u > (y + 1)*v))"),
        ("exists(x, x > 0)", "exists(x, x > 0)"),
        ("integral(x, x, 0, x)", "integral(u, u, 0, y + 1)"),
        ("integral(x*y, y, 0, y)", "integral((y + 1)*u, u, 0, y)"),
    ],
)
def test_substitution_captures_nothing(before, after):
    assert rename_bound(substitute(read(before), {x: y + 1})) == rename_bound(read(after))


def test_substitution_is_simultaneous_and_spares_bound_subterms():
    assert substitute(x - y, {x: y, y: x}) == y - x
    assert substitute(read("integral(x^2, x, 0, x^2)"), {x**2: y}) == read("integral(x^2, x, 0, y)")


@quick
@given(expressions | formulas, reals, arithmetic)
def test_substitution_brings_in_exactly_the_free_symbols(term, old, new):
    before = set(free_symbols(term))
    expected = before - {old} | set(free_symbols(new)) if old in before else before
    assert set(free_symbols(substitute(term, {old: new}))) == expected


@quick
@given(expressions | formulas, reals, arithmetic)
def test_substitution_does_not_depend_on_bound_names(term, old, new):
    assert rename_bound(substitute(term, {old: new})) == rename_bound(substitute(rename_bound(term), {old: new}))


def test_renaming_keeps_different_formulas_apart():
    assert rename_bound(read("forall(a, exists(b, a < b))")) != rename_bound(read("forall(a, exists(b, b < a))"))


def test_kinds_of_value():
    symbols = {"n": Sym("n", Kind.NATURAL), "k": Sym("k", Kind.INTEGER), "X": Sym("X", Kind.RANDOM)}
    assert all(is_integer(read(text, symbols)) for text in ("n*k - 1", "2^n", "floor(x)", "4/2"))
    assert not any(is_integer(read(text, symbols)) for text in ("n/2", "2^k", "x", "X"))
    assert is_random(read("X - E(X)", symbols))
    assert not is_random(read("Var(X)", symbols))


def test_rational_values():
    assert [rational_value(read(text)) for text in ("0^0", "1/0", "0^-1", "2^(1/2)", "0*x")] == [1, *[None] * 4]
    with pytest.raises(LimitError):
        rational_value(read("9^9^9"))
