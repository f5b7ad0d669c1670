"""Matrices that are written out, by entries or by blocks."""

import pytest

from symgum.analysis.blocks import written
from symgum.analysis.context import Stuck
from symgum.analysis.simplifier import Simplifier
from symgum.proof.judging import prove

from .matrix_claims import lines, read


def diagonal(size):
    return str([["x" if i == j else 0 for j in range(size)] for i in range(size)]).replace("'", "")


TRUE = f"""
[[a, b]] + [[c, d]] - [[a, 0]] + 0 == [[c, b + d]]
c*[[a], [b]]/d == [[a*c/d], [b*c/d]]
[[a, b], [c, d]]*[[x], [y]] == [[a*x + b*y], [c*x + d*y]]
[[a, b]]*[[x], [y]] == a*x + b*y
[[a]] == a
[[M, 0], [0, 1]]**0 == [[identity(2), 0], [0, 1]]
T([[a, b], [c, d]]) == [[a, c], [b, d]]
T([[A, U]]) == [[T(A)], [T(U)]]
T([[A, 0], [H, R]])*[[u], [z]] == [[T(A)*u + T(H)*z], [T(R)*z]]
[[A, U], [0, R]]*[[I, 0], [H, J]] == [[A + U*H, U], [R*H, R]]
[[A, 0], [0, R]]*[[0, U], [H, 0]] == [[0, A*U], [R*H, 0]]
2*[[A, 0], [0, R]] == [[2*A, 0], [0, 2*R]]
trace([[a, b], [c, d]]) == a + d
trace([[A, U], [H, R]]) == trace(A) + trace(R)
E([[X, 0], [Y, 1]]) == [[E(X), 0], [E(Y), 1]]
E([[W, 0], [0, R]])*[[u], [z]] == [[E(W)*u], [R*z]]
identity(2) == [[1, 0], [0, 1]]
[[A, U], [H, R]]**0 == [[I, 0], [0, J]]
[[1, x], [0, 1]]**16 == [[1, 16*x], [0, 1]]
[[1, x], [0, 1]]**-2 == [[1, -2*x], [0, 1]]
[[a, b], [c, d]]**-1 == [[d, -b], [-c, a]]/(a*d - b*c)
[[1, a, b], [0, 1, c], [0, 0, 1]]**-1 == [[1, -a, a*c - b], [0, 1, -c], [0, 0, 1]]
det([[a, b], [c, d]]) == a*d - b*c
det([[1, 2, 3], [4, 5, 6], [7, 8, x]]) == 27 - 3*x
det({diagonal(6)}) == x**6
M*[[1], [1]] == [[a + b], [c + d]]; M == [[a, b], [c, d]]
a == 1; [[a, b]] == [[1, 2]]
[[A, U]]*[[u], [z]] == [[A*u + U*z]]
"""

FALSE = f"""
[[a, b], [c, d]] == [[a, c], [b, d]]
[[a, b]] == [[a, 0]]
[[M, 0], [0, 1]] + [[1, 0], [0, M]] == [[M + identity(2), 0], [0, 2]]
[[M, 0], [0, 1]] == [[1, 0], [0, M]]
trace([[0, M], [1, 0]]) == 0
det([[M, N], [N, M]]) == det(M*M - N*N)
det([[M, 0], [0, 1]]) == 0
[[4, 0], [0, 4]]**(1/2) == identity(2)
[[4, 0], [0, 4]]**(3/2) == [[4, 0], [0, 4]]
[[4, 0], [0, 4]]**x == identity(2)
det({diagonal(7)}) == 0
[[a, b]]*[[x], [y]]*[[1, 0], [0, 1]] == [[a*x, 0], [0, a*x]]
[[1, 0], [0, 1]]*[[1, 1]]*[[1], [1]] == identity(2)
"""


@pytest.mark.parametrize("line", lines(TRUE))
def test_entries_are_worked_out(line):
    assert prove(*read(line))


@pytest.mark.parametrize("line", lines(FALSE))
def test_false_claims_are_not_proved(line):
    assert prove(*read(line)) is None


@pytest.mark.parametrize(
    "text",
    [
        "[[M, 0], [0, 1]] + [[1, 0], [0, M]]",
        "[[M, 0], [0, 1]]*[[1, 0], [0, M]]",
        "[[M, N], [N, M]]**-1",
        f"{diagonal(7)}**-1",
        "[[1, x], [0, 1]]**17",
        "identity(101)",
    ],
)
def test_blocks_cut_differently_and_large_matrices_are_not_worked_out(text):
    with pytest.raises(Stuck):
        written(Simplifier({}), read(f"{text} == 0")[0].left)


def test_a_sum_of_zero_blocks_is_a_zero_block():
    assert prove(*read("[[A, 0], [0, R]]**2*[[u], [z]] == [[A*A*u], [R*R*z]]"))
