import pytest
from hypothesis import given

from symgum.errors import InputError, LimitError
from symgum.syntax.plain_reader import read
from symgum.terms import (
    Draw,
    Kind,
    Model,
    Sym,
    exists,
    free_symbols,
    is_integer,
    is_matrix,
    is_random,
    named,
    rational_value,
    rename_bound,
    substitute,
    walk,
)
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


def test_renaming_captures_no_name_that_it_made_earlier():
    outer = rename_bound(read("exists(a, a > 0)")).variables[0]
    for variables in ([x], [x, y]):
        assert free_symbols(rename_bound(exists(variables, x > outer))) == (outer,)


def test_renaming_keeps_the_variables_of_one_binder_apart():
    forms = ["forall(a, b, a < b)", "forall(b, a, b < a)", "forall(a, b, b < a)", "forall(a, b, exists(c, a < c))"]
    first, same, other, nested = (rename_bound(read(text)) for text in forms)
    assert first == same != other
    assert nested == rename_bound(nested) == rename_bound(read("forall(c, a, exists(b, c < b))"))
    assert free_symbols(rename_bound(read("integral(x, x, 0, x)"))) == (x,)


def test_two_variables_are_not_renamed_alike():
    twins = (Sym("y"), Sym("y", Kind.INTEGER))
    assert len({one.name for one in substitute(exists(twins, x > 0), {x: y}).variables}) == 2


def test_what_is_bound_and_what_is_free():
    model = Model(y, (Draw(x[y], y, Sym("s")),))
    assert free_symbols(model) == (x, Sym("s"))
    assert substitute(model, {Sym("s"): y}).time != y
    assert free_symbols(read("integral(x*y, y, z, y) + x")) == (x, Sym("z"), y)
    assert list(walk(x - y)) == [x - y, x, -y, y]
    assert substitute(read("exists(y, y > 1)"), {x: y}) == read("exists(y, y > 1)")


def test_an_abbreviation_shows_all_of_its_symbols():
    assert named("#1", [x + y], x > y).body == (x > y)
    with pytest.raises(InputError, match="hides y"):
        named("#1", [x], x > y)


KINDS = {
    "n": Sym("n", Kind.NATURAL),
    "k": Sym("k", Kind.INTEGER),
    "X": Sym("X", Kind.RANDOM),
    "N": Sym("N", Kind.INTEGER, (2, 2)),
    "f": Sym("f", Kind.FUNCTION),
    "F": Sym("F", Kind.FUNCTION, (2, 2)),
}


@pytest.mark.parametrize(
    ("test", "yes", "no"),
    [
        (
            is_integer,
            "n*k - 1; 2^n; k^2; floor(x); 4/2; k[x]; max(k, abs(n))",
            "n/2; 2^k; x^n; x^2; k^0.5; k^-1; 1/2; 1/0; x; X; N; k + x; -x; x[k]; min(k, x); floor(X); floor(N)",
        ),
        (is_random, "X - E(X); abs(X); x[X]", "Var(X); x + 1"),
        (is_matrix, "N; x*N; [[1]]; identity(2); N[1]; F(x)", "x + 1; trace(N); det(N); N[1, 2]; f(N)"),
    ],
)
def test_kinds_of_value(test, yes, no):
    assert [text for text in f"{yes}; {no}".split("; ") if test(read(text, KINDS))] == yes.split("; ")


def test_rational_values():
    values = {"0^0": 1, "0^2": 0, "2^-2": 0.25, "1 + 2*3 - 4/8": 6.5, "1^(10^20)": 1, "(1/2)^3": 0.125}
    values |= dict.fromkeys(["1/0", "0^-1", "2^(1/2)", "0*x", "pi", "abs(1)"])
    assert {text: rational_value(read(text)) for text in values} == values


def test_the_limit_on_the_bits_of_a_power(monkeypatch):
    monkeypatch.setattr("symgum.limits.NUMBER_BITS", 100)
    assert rational_value(read("4^50")) == 2**100
    for text in ("9^9^9", "4^51", "(1/4)^-51"):
        with pytest.raises(LimitError):
            rational_value(read(text))
