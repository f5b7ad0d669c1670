"""Replacing equals by equals, and solving for one part."""

import pytest

from symgum import plain, read
from symgum.proof.equations import Rule, arguments, head, isolate, rewrite, unknowns
from symgum.proof.judging import judge
from symgum.terms import Kind, Sym, substitute

x = Sym("x")
SYMBOLS = {
    **{name: Sym(name, Kind.FUNCTION) for name in "fg"},
    **{name: Sym(name, shape=("n", "n")) for name in "AB"},
    **{name: Sym(name, shape=("n", 1)) for name in "vw"},
    "k": Sym("k", Kind.INTEGER),
}


def term(text):
    return read(text, SYMBOLS)


@pytest.mark.parametrize(
    "text",
    [
        "a*x + b == c",
        "c == b - x/a",
        "a/(x + 1) == b",
        "a*x == b*(1 - x) + c",
        "(x + a)/b - x == -x*c",
        "2*(x + 3*x + 1) == x/a",
    ],
)
def test_an_isolated_value_solves_the_equation(text):
    equation = term(text)
    value = isolate(equation.left, equation.right, x)
    assert judge(substitute(equation, {x: value})).verdict == "proved"


ISOLATED = """
x; x == a; a
x; exp(x) == a; log(a)
x; log(x) == a; exp(a)
x; sqrt(x) == a; a**2
x; b**x == a; log(a)/log(b)
x; x + integral(x, x, 0, 1) == a; a - integral(x, x, 0, 1)
f(x); f(x)*x == a; a/x
f(x); f(x) + f(x + 1) == a; a - f(x + 1)
v; a*v + w == A*w; (A*w - w)/a
v; v/a == w; w*a
v; (transpose(A)*A)*v == w; (transpose(A)*A)**(-1)*w
"""
NOT_ISOLATED = """
x; x**2 == a
x; x*x == a
x; abs(x) == a
x; sin(x) == a
x; x + exp(x) == a
x; x + 1/x == a
x; x + 2*x**2 == a
x; x + x*x == a
x; x/(x + 1) + x == a
x; a == b
x; a + b == c
x; sum(x, k, 1, 2) == a
x; x*A == B
x; x*A + x*B == B
x; A/x == B
x; 1/x == transpose(v)*w
x; (transpose(v)*w)/x == a
A; exp(A) == B
v; A*v == w
v; a*A*v == w
v; (A*B)*v == w
v; (transpose(A)*A*B)*v == w
v; (transpose(A)*A)*v*transpose(w) == B
B; B*(transpose(A)*A) == A
B; v*B == w
v; v + A*v == w
"""


def isolated(unknown, text):
    equation = term(text)
    return isolate(equation.left, equation.right, term(unknown))


@pytest.mark.parametrize("line", ISOLATED.strip().splitlines())
def test_a_part_is_isolated(line):
    unknown, equation, value = line.split("; ")
    assert plain(isolated(unknown, equation)) == value


@pytest.mark.parametrize("line", NOT_ISOLATED.strip().splitlines())
def test_nothing_is_isolated_where_there_may_be_several_values(line):
    assert isolated(*line.split("; ")) is None


def test_the_unknowns_are_what_cannot_be_undone():
    found = unknowns(term("-a*exp(b)/sqrt(f(x)) + log(sin(c))**2 + pi"))
    assert list(map(plain, found)) == ["a", "b", "f(x)", "sin(c)"]


def test_heads_and_arguments():
    found = [(plain(head(one)), list(map(plain, arguments(one)))) for one in map(term, ["f(x, 1)", "u[k]", "exp(x)"])]
    assert found == [("f", ["x", "1"]), ("u", ["k"]), ("exp(x)", [])]


REWRITTEN = """
f(x) == x**2; x; f(y) + f(2) + g(y); y**2 + 2**2 + g(y)
f(x) == x**2; ; f(y) + f(x); f(y) + x**2
f(x, y) == x*y; x; f(1, y) + f(1, 2) + f(1) + f(1, y, 2); 1*y + f(1, 2) + f(1) + f(1, y, 2)
f(x, x) == x; x; f(1, 1) + f(1, 2); 1 + f(1, 2)
u[k] == 2*k; k; sum(u[k + 1], k, 1, u[3]); sum(2*(k + 1), k, 1, 2*3)
k == y; ; sum(k, k, 1, k); sum(k, k, 1, y)
u[k] == 0; ; sum(u[k], k, 1, k); sum(u[k], k, 1, k)
y == x**2; ; derivative(y, x, x) + integral(y, x, 0, 1); derivative(x**2, x, x) + integral(x**2, x, 0, 1)
f(x) == x**2; ; derivative(f(x), x, x); derivative(x**2, x, x)
f(x) == 0; ; derivative(f(x), x, x); derivative(f(x), x, x)
f(x) == x**2; ; derivative(f(x), x, x + 1); derivative(f(x), x, x + 1)
f(x) == x**2; ; limit(f(x), x, x); limit(f(x), x, x)
x == 2*x; ; derivative(x, x, x); derivative(x, x, 2*x)
u == 2; ; u[u + 1]; u[2 + 1]
f == 2; ; f(f + 1); f(2 + 1)
x == 2; ; exists(x, x > 0); exists(x, x > 0)
A == B*B; ; A[1, 2]; (B*B)[1, 2]
u == 2; ; (u*A)[1, 2]; (2*A)[1, 2]
"""


@pytest.mark.parametrize("line", REWRITTEN.strip().splitlines())
def test_rewriting(line):
    equation, parameters, before, after = (part.strip() for part in line.split(";"))
    rule = Rule(term(equation).left, term(equation).right, tuple(map(term, parameters.split())))
    assert rewrite(term(before), rule) == term(after)
