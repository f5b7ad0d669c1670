import pytest

from symgum.proof.judging import prove

from .matrix_claims import lines, read

TRUE = """
E(trace(W)) == trace(E(W))
E(trace(A*W*B)) == trace(B*A*E(W))
E(c*X*trace(A*W)) == c*trace(A*E(X*W))
E(T(V)*A*V) == trace(A*E(V*T(V)))
E(T(V)*(2*A + 2*B)**-1*V) == trace((2*A + 2*B)**-1*E(V*T(V)))
E(X*trace(S*S*X)) == S**2*E(X**2)
E(trace(Q)*X) == E(X*Q)
E(T(u)*V) == T(u)*E(V)
E(trace(W*A*W*B*C)) == trace(E(W*A*W)*B*C)
E(trace(A*W*B*C*W)) == trace(E(W*A*W)*B*C)
sum(x[i]*T(u[i])*A**-1*u[i], i, 1, n) == trace(A**-1*sum(x[i]*u[i]*T(u[i]), i, 1, n))
sum(T(u[i])*A*B**-1*u[i], i, 1, n) == trace(A*B**-1*sum(u[i]*T(u[i]), i, 1, n))
E(trace(S*X)) == S*E(X)
"""

FALSE = """
E(trace(W)**2) == trace(E(W))
E(1/trace(W)) == trace(E(W))
E(X*trace(W)) == E(X)*trace(E(W))
E(trace(W)*trace(A*W)) == trace(E(W))*trace(A*E(W))
E(trace(W*A*W*B)) == trace(E(W)*A*E(W)*B)
E(det(W)) == trace(E(W))
sum(x[i]*trace(B[i]*(x[i]*A)**-1*C), i, 1, n) == trace(C); sum(B[i], i, 1, n) == A
E(det(W)) == det(E(W))
"""


@pytest.mark.parametrize("line", lines(TRUE))
def test_a_mean_or_a_sum_moves_inside_a_trace(line):
    assert prove(*read(line))


@pytest.mark.parametrize("line", lines(FALSE))
def test_it_moves_inside_nothing_else(line):
    assert prove(*read(line)) is None
