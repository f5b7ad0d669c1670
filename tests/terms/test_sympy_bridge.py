from fractions import Fraction

import pytest
import sympy
from hypothesis import given

from symgum.errors import InputError
from symgum.syntax.plain_printer import plain
from symgum.syntax.plain_reader import read
from symgum.terms import Bind, Kind, Sym, expr, formula, imported_assumptions, named, rational_value, substitute
from symgum.terms.sympy_bridge import from_sympy, to_sympy
from tests.terms.strategies import REALS, arithmetic, quick

POINT = {symbol: expr(Fraction(3 * n - 7, 5)) for n, symbol in enumerate(REALS)}


@quick
@given(arithmetic)
def test_a_round_trip_keeps_the_value_where_there_is_one(term):
    if (value := rational_value(substitute(term, POINT))) is not None:
        assert rational_value(substitute(from_sympy(to_sympy(term)), POINT)) == value


@pytest.mark.parametrize(
    "text",
    [
        *["1 - b**2*eta", "1/sqrt(x)", "exp(x)*abs(y)", "z[t + 1]", "x**2 <= pi", "[[a, 1], [0, b]]"],
        *["sum(k**2, k, 0, n)", "integral(sin(u), u, 0, x)", "derivative(gamma(x), x, x)", "digamma(x)"],
    ],
)
def test_a_round_trip_keeps_the_meaning(text):
    there = to_sympy(read(text))
    assert to_sympy(from_sympy(there)) == there


def test_results_come_back_in_an_authors_form():
    b, eta = sympy.symbols("b eta")
    assert plain(expr(-(b**2) * eta + 1)) == "1 - b**2*eta"
    assert plain(expr(-b / (2 * eta))) == "-b/(2*eta)"


def test_known_symbols_keep_their_kind():
    noise = Sym("w", Kind.RANDOM)
    assert from_sympy(to_sympy(noise[0]), [noise]) == noise[0]


def test_silent_assumptions_become_explicit():
    term = expr(sympy.Symbol("s", positive=True) + sympy.Symbol("m", even=True) + sympy.Symbol("x"))
    assert set(map(plain, imported_assumptions(term))) == {"s > 0", "integer(m/2)"}


def test_what_has_no_counterpart_is_refused():
    with pytest.raises(InputError, match="no real term"):
        expr(sympy.I * sympy.Symbol("x"))
    with pytest.raises(InputError, match="already decided"):
        formula(sympy.Symbol("s", positive=True) > 0)
    with pytest.raises(InputError, match="no form"):
        to_sympy(read("exists(x, x > 0)"))


x, y, a = sympy.symbols("x y a", real=True)
k, n, free = sympy.Symbol("k", integer=True), sympy.Symbol("n", integer=True, nonnegative=True), sympy.Symbol("c")
f, z = sympy.Function("f", real=True), sympy.IndexedBase("z", real=True)
A, B = (sympy.MatrixSymbol(name, 2, 2) for name in "AB")
P, Q = sympy.symbols("P Q", commutative=False)
SYMBOLS = {"k": Sym("k", Kind.INTEGER), "n": Sym("n", Kind.NATURAL), "f": Sym("f", Kind.FUNCTION)}
SYMBOLS |= {name: Sym(name, shape=(2, 2)) for name in "AB"} | {"V": Sym("V", shape=("m", 1))}
BOTH_WAYS = {
    "x - 2*y": x - 2 * y,
    "-3*x/(2*y**2)": -3 * x / (2 * y**2),
    "x**(-y)": x**-y,
    "k + n": k + n,
    "euler + pi": sympy.E + sympy.pi,
    "-inf": -sympy.oo,
    "sqrt(x)*f(y)*z[k, 1]": sympy.sqrt(x) * f(y) * z[k, 1],
    "E(x)": sympy.Function("E", real=True)(x),
    "log(x)": sympy.log(x),
    "ceil(x)": sympy.ceiling(x),
    "digamma(x)": sympy.digamma(x),
    "[[x, 1], [0, y]]": sympy.ImmutableMatrix([[x, 1], [0, y]]),
    "V": sympy.MatrixSymbol("V", sympy.Symbol("m"), 1),
    "B*A": B * A,
    "B + A*B": A * B + B,
    "-2*A": -2 * A,
    "-A": -A,
    "A**(-1)": A.inverse(),
    "x < y": x < y,
    "x > a and x < y": (x < y) & (x > a),
    "x > a or x < y": (x < y) | (x > a),
    "not (x > a and x < y)": ~((x < y) & (x > a)),
    "implies(x < y, x > a)": sympy.Implies(x < y, x > a),
    "iff(x > a, x < y)": sympy.Equivalent(x > a, x < y),
    "True": sympy.true,
    "False": sympy.false,
    "sum(k, k, 1, n)": sympy.Sum(k, (k, 1, n)),
    "product(k, k, 1, n)": sympy.Product(k, (k, 1, n)),
    "integral(integral(x, x, 0, y), y, 1, a)": sympy.Integral(x, (x, 0, y), (y, 1, a)),
    "derivative(derivative(f(x), x, x), x, x)": sympy.Derivative(f(x), x, 2),
    "derivative(f(u_1), u_1, 2*y)": sympy.Subs(sympy.Derivative(f(x), x), x, 2 * y),
    "limit(f(x), x, f(a)/a)": sympy.Limit(f(x), x, f(a) / a, "+-"),
    "limit(f(x), x, inf)": sympy.Limit(f(x), x, sympy.oo),
    "limit(f(x), x, -inf)": sympy.Limit(f(x), x, -sympy.oo),
    "root(x**5 - 3*x - 1, x, 2)": sympy.CRootOf(x**5 - 3 * x - 1, 1),
}


@pytest.mark.parametrize("text", BOTH_WAYS)
def test_each_form_has_its_counterpart(text):
    assert to_sympy(read(text, SYMBOLS)) == BOTH_WAYS[text]
    assert plain(from_sympy(BOTH_WAYS[text])) == text


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("between(x**2, x, a, y)", y**2 - a**2),
        ("root((x - 1)**2*(x - 2), x, 2)", 2),
        ("[[x, 1]] + [[y, 2]] + [[a, 3]]", sympy.ImmutableMatrix([[x + y + a, 6]])),
        ("[[x, 1]]*[[y], [2]]", sympy.ImmutableMatrix([[x * y + 2]])),
        ("2*[[x, 1]]", sympy.ImmutableMatrix([[2 * x, 2]])),
        ("(A*B)[0, 1]", (A * B)[0, 1]),
        ("x == x", sympy.Eq(x, x, evaluate=False)),
    ],
)
def test_what_sympy_writes_otherwise_keeps_its_value(text, value):
    assert to_sympy(read(text, SYMBOLS)) == value


def test_an_abbreviation_is_its_body():
    assert to_sympy(named("S(#1)", [Sym("x")], read("x > 0"))) == (x > 0)


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (sympy.Float(0.25) * x, "0.25*x"),
        (Q * P**-1 * x / y, "x*Q*P**(-1)/y"),
        (1 / sympy.sqrt(x), "1/sqrt(x)"),
        (x ** sympy.Rational(-1, 3), "1/x**(1/3)"),
        (sympy.log(x, y, evaluate=False), "log(x)/log(y)"),
        (x ** sympy.Symbol("s", negative=True), "x**s"),
        (sympy.Mul(0, x, evaluate=False), "0*x"),
        (sympy.Pow(x, 0, evaluate=False), "x**0"),
    ],
)
def test_what_only_sympy_writes_is_read(value, text):
    assert plain(from_sympy(value)) == text


def test_symbols_keep_their_kind_and_shape():
    assert [from_sympy(symbol) for symbol in (x, k, n, A)] == [Sym("x"), *(SYMBOLS[name] for name in "knA")]
    assert from_sympy(P).shape == from_sympy(sympy.Dummy(commutative=False)).shape == ("n", "n")
    assert from_sympy(sympy.Dummy("x")) != from_sympy(sympy.Dummy("x"))


def test_a_sum_counts_and_an_integral_does_not():
    assert from_sympy(sympy.Sum(x, (x, 0, 1))) == read("sum(x, x, 0, 1)", {"x": Sym("x", Kind.INTEGER)})
    assert from_sympy(sympy.Sum(n, (n, 0, 1))).variable == SYMBOLS["n"]
    assert from_sympy(sympy.Integral(k, (k, 0, 1))) == Bind("integral", Sym("k"), Sym("k"), (expr(0), expr(1)))


@pytest.mark.parametrize(
    ("assumed", "stated"),
    [
        ({"negative": True}, ["s < 0"]),
        ({"nonnegative": True}, ["s >= 0"]),
        ({"nonnegative": True, "integer": True}, []),
        ({"positive": True, "integer": True}, ["s > 0"]),
        ({"nonzero": True}, ["s != 0"]),
        ({"odd": True}, ["s != 0", "integer((s + 1)/2)"]),
    ],
)
def test_each_assumption_is_stated_unless_the_kind_says_it(assumed, stated):
    assert list(map(plain, imported_assumptions(expr(sympy.Symbol("s", **assumed))))) == stated
    assert not imported_assumptions(expr(sympy.IndexedBase("s", **assumed)[0]))


@pytest.mark.parametrize(
    "value",
    [
        sympy.Symbol("w", imaginary=True),
        sympy.Function("F", commutative=False)(x),
        sympy.Limit(f(x), x, 0),
        sympy.Limit(f(x), x, free, "-"),
        sympy.Integral(x, x),
        sympy.Integral(x, (x, 0, 1), y),
        sympy.Derivative(f(x), (x, n)),
        sympy.Derivative(f(x) ** 2, f(x)),
        sympy.Derivative(f(x, y), x, (y, n)),
        sympy.Subs(f(x), x, 1),
        sympy.Subs(sympy.Derivative(f(x, y), x), (x, y), (1, 2)),
        sympy.Equivalent(x > 0, y > 0, a > 0),
        sympy.polygamma(1, x),
        sympy.CRootOf(x**5 - 3 * x - 1, 4),
    ],
    ids=str,
)
def test_what_would_change_its_meaning_is_refused(value):
    with pytest.raises(InputError):
        from_sympy(value)


def test_a_root_with_parameters_has_no_form_in_sympy():
    with pytest.raises(InputError, match="parameters"):
        to_sympy(read("root(x**2 - a, x, 1)"))
