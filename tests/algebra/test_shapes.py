"""The size of a matrix term, and where sizes do not fit."""

import pytest

from symgum import read
from symgum.algebra.shapes import Mismatch, block_sizes, holds_matrix, shape_of, size_names
from symgum.terms import Kind, Sym

SYMBOLS = {
    symbol.name: symbol
    for symbol in [
        Sym("A", shape=("n", "n")),
        Sym("C", shape=("n", "m")),
        Sym("P", shape=(2, 3)),
        Sym("v", shape=("n",)),
        Sym("X", Kind.RANDOM, ("n", 1)),
        Sym("Y", Kind.RANDOM, ("m", 1)),
        Sym("F", Kind.FUNCTION, ("m", 1)),
        Sym("f", Kind.FUNCTION),
    ]
}
SHAPES = """
x + 1; 1 1
v; n 1
-C; n m
0 + C + 0; n m
x*A*C*2; n m
transpose(C); m n
transpose(v)*v*C; n m
C*transpose(v)*A*v; n m
v*transpose(v)*v; n 1
sqrt(transpose(v)*v); 1 1
C/x; n m
A**2 + exp(A) + euler**A; n n
trace(A) + det(A) + C[1, 2] + f(C); 1 1
C[t]; n m
F(v); m 1
E(X); n 1
Var(X); n n
Cov(X, Y); n m
identity(1); 1 1
identity(2); 2 2
identity(n); n n
[[1, 2, 3], [0, 0, 0]]; 2 3
[[0]]; 1 1
[[P, P], [P, 0]]; 4 6
[[A, C], [0, transpose(C)*C]]; n+m n+m
[[A, v]]; n n+1
sum(C, i, 1, trace(A)); n m
product(trace(A), i, 1, 2); 1 1
derivative(C*t, t, 0); n m
derivative(trace(C*transpose(C)), C, C); n m
"""
MISFITS = """
A + 1
A + C
C + transpose(C)*C
A + A + v
C*A
1/A
A/A
C**2
A**A
2**A
euler**C
exp(C)
trace(C)
det(C)
sqrt(A)
max(A, A)
Var(C)
Cov(X, C)
Cov(C, X)
identity(0)
identity(2.5)
identity(3/2)
identity(-1)
[[A, P]]
[[A], [C]]
[[A, 1]]
[[A, 0], [A, 0]]
sum(1, i, 1, A)
product(A, i, 1, 2)
root(A, t, 1)
derivative(v, v, v)
derivative(trace(A), A, C)
limit(trace(A), A, A)
"""


@pytest.mark.parametrize("line", SHAPES.strip().splitlines())
def test_the_shape_of_a_term(line):
    text, sides = line.split("; ")
    expected = tuple(int(side) if side.isdigit() else side.replace("+", " + ") for side in sides.split())
    assert shape_of(read(text, SYMBOLS)) == expected


@pytest.mark.parametrize("text", MISFITS.strip().splitlines())
def test_sizes_that_do_not_fit(text):
    assert shape_of(read(text, SYMBOLS)) is None


def test_ragged_rows_do_not_fit():
    with pytest.raises(Mismatch):
        block_sizes([[Sym("x")], [Sym("x")] * 2])


def test_the_matrices_in_a_term():
    assert size_names(read("trace(C*transpose(C)) + P[1, 1] + x", SYMBOLS)) == {"n", "m"}
    assert [holds_matrix(read(text)) for text in ("exp(x)", "x + det([[1]])")] == [False, True]
