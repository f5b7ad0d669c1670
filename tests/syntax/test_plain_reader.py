from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from symgum import limits
from symgum.errors import InputError, LimitError
from symgum.syntax.plain_printer import plain
from symgum.syntax.plain_reader import read, read_expr, read_formula
from symgum.terms import Kind, Sym, free_symbols, rational_value
from tests.terms.strategies import quick


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("x^2 = 1", "x**2 == 1"),
        ("a ≤ b − c·d", "a <= b - c*d"),
        ("ln(x) + Abs(y)", "log(x) + abs(y)"),
        ("  x +\n\t1 ", "x + 1"),
        ("a < b < c", "a < b and b < c"),
        ("not a < b < c", "not (a < b and b < c)"),
        ("p > 0 or q > 0 and not r > 0", "p > 0 or (q > 0 and (not r > 0))"),
    ],
)
def test_spellings(typed, clean):
    assert read(typed) == read(clean)


@pytest.mark.parametrize(
    ("text", "value"),
    [("0.1 + 0.2", "3/10"), ("-2^2", -4), ("2^3^2", 512), ("2^-1*4", 2), ("8/2/2", 2), ("1e-3", "1/1000"), ("0^0", 1)],
)
def test_numbers_are_exact_and_precedence_is_pythons(text, value):
    assert rational_value(read_expr(text)) == Fraction(value)


def test_no_name_is_reserved_for_a_library():
    assert free_symbols(read("lambda + E + N + beta + gamma")) == tuple(map(Sym, ["lambda", "E", "N", "beta", "gamma"]))


def test_declared_symbols_keep_their_kind_and_a_sum_counts_in_integers():
    n = Sym("n", Kind.NATURAL)
    total = read("sum(k, k, 0, n)", {"n": n})
    assert total.variable == total.body == Sym("k", Kind.INTEGER)
    assert free_symbols(total) == (n,)


@pytest.mark.parametrize(
    ("text", "column", "words"),
    [
        ("", 1, "found the end"),
        ("x >", 4, "found the end"),
        ("2x > 0", 2, "write * between factors"),
        ("(x + 1 > 0", 1, "never closed"),
        ("x > 0 & y > 0", 7, "write `and`"),
        ("x² > 0", 2, "write ^2"),
        (r"\alpha > 0", 1, "not LaTeX"),
        ("x + 1", 1, "expected a condition"),
        ("1 + (x > 0) > 0", 5, "found a condition"),
        ("y > g(x)", 5, "g is not a known function"),
        ("sqrt(x, y) > 0", 1, "takes 1 argument"),
        ("exists(x + 1, x > 0)", 8, "expected a name"),
        ("det([[1, 2], [3]]) > 0", 5, "not a matrix"),
        ("__import__(os).x > 0", 1, "not a known function"),
        ("xⁿ > ½", 2, "found 'ⁿ'"),
        ("½ > 0", 1, "expected a value"),
        ("(x + 1)(x - 1) > 0", 8, "write * between factors"),
        ("max(x y) > 0", 7, "expected ')'"),
        ("x > 0 and or", 11, "expected a value"),
        ("(0, 5, 6) > 0", 5, "a list where one value"),
        ("max(x) > 0", 1, "takes at least 2 arguments"),
        ("forall(x > 0)", 1, "takes at least 2 arguments"),
        ("implies(x > 0)", 1, "takes 2 arguments"),
        ("sum(k, k, 1) > 0", 1, "takes 4 arguments"),
        ("integer(x, y)", 1, "takes 1 argument"),
    ],
)
def test_errors_name_the_column_and_the_cause(text, column, words):
    with pytest.raises(InputError) as caught:
        read_formula(text)
    assert caught.value.column == column
    assert words in str(caught.value)


def test_an_error_on_a_later_line_names_it():
    with pytest.raises(InputError) as caught:
        read("x > 0 and\n  y > > 1")
    assert (caught.value.line, caught.value.column) == (2, 7)


@pytest.mark.parametrize(
    "text",
    ["(" * 5000, "-" * 5000 + "x", "not " * 5000, "x" + "/x" * 5000, "x" + "^x" * 5000, "1e999999999", "9" * 10_000],
    ids=lambda text: text[:6],
)
def test_input_past_a_limit_is_refused(text):
    with pytest.raises(LimitError):
        read(text)


def test_input_within_the_limits_is_read_and_printed():
    for text in ("abs(" * (limits.NESTING - 1) + "x" + ")" * (limits.NESTING - 1), " + ".join(["x"] * 10_000)):
        assert plain(read(text)) == text


@quick
@given(st.lists(st.sampled_from([*"x1.e()[],+-*/^<=!é ", "not", "and", "sum(", "exists(", "True"]), max_size=12))
def test_any_text_is_read_or_refused_with_a_column(pieces):
    try:
        term = read("".join(pieces))
    except InputError as error:
        assert error.column
    else:
        assert read(plain(term)) == term


def test_values_and_conditions_take_declared_symbols_and_only_a_function_is_called():
    n = Sym("n", Kind.NATURAL)
    assert read_expr("n", {"n": n}) == read_formula("n > 0", {"n": n}).left == n
    assert read_expr("n") == Sym("n")
    with pytest.raises(InputError, match="not a known function"):
        read("n(2)", {"n": n})


def test_an_error_shows_its_line_with_a_pointer():
    with pytest.raises(InputError) as caught:
        read("\nx > 0 and\ny > > 1\nand z > 0")
    assert caught.value.line == 3
    assert caught.value.message.endswith("\n    y > > 1\n        ^")


def test_a_misplaced_word_is_not_taken_for_a_factor():
    with pytest.raises(InputError) as caught:
        read("x > and")
    assert "between factors" not in str(caught.value)


@pytest.mark.parametrize(
    ("build", "most"),
    [
        (lambda n: "x".ljust(n), limits.FORMULA_CHARACTERS),
        (lambda n: "9" * n, limits.NUMBER_DIGITS),
        (lambda n: f"12e{n}", limits.NUMBER_DIGITS - 2),
        (lambda n: "1e" + "0" * n, limits.NUMBER_DIGITS - 2),
        (lambda n: "x" + "[1]" * n, limits.NESTING - 2),
        (lambda n: "sum(1 + " * n + "k" + ", k, 1, 2)" * n, limits.NESTED_OPERATORS),
        (lambda n: "(-x) + " * 5 + "(" * n + "x" + ")" * n, limits.NESTING - 1),
        (lambda n: "-x + " + "(" * n + "x" + ")" * n, limits.NESTING - 1),
    ],
)
def test_each_limit_is_exact(build, most):
    read(build(most))
    with pytest.raises(LimitError):
        read(build(most + 1))


@pytest.mark.parametrize(("part", "between"), [("not x > 0", " and "), ("x", "*")])
def test_a_long_flat_formula_is_not_deep(part, between):
    assert len(read(between.join([part] * 2 * limits.NESTING)).children()) == 2 * limits.NESTING
