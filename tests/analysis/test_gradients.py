import pytest

from symgum.proof.judging import prove

from .matrix_claims import lines, read

TRUE = """
derivative(T(v)*u, u, u) == v
derivative(T(u)*A*u, u, v) == (A + T(A))*v
derivative(T(v)*v, u, u) == 0
derivative(f(T(v)*u), u, u) == derivative(f(t), t, T(v)*u)*v
derivative(trace(A), A, A) == I
derivative(trace(A)*trace(A*B), A, A) == trace(A*B)*I + trace(A)*T(B)
derivative(trace(A*U*H), U, U) == T(A)*T(H)
derivative(trace(A*B*C*P), C, C) == T(P*A*B)
derivative(trace(A*T(B)*C*P), B, B) == C*P*A
derivative(T(u)*A*v, A, A) == u*T(v)
derivative(trace(A*B), A, A) == T(B); T(A) == A
derivative(T(v)*derivative(T(u)*A*u, u, u), u, u) == (A + T(A))*v
"""

FALSE = """
derivative(T(u)*A*u, u, u) == 2*A*u
derivative(trace(A*B), A, A) == B
derivative(trace(A*B), A, A) == B; T(A) == A
derivative(T(u)*u, u, v) == 2*u
derivative(u[1, 1], u, u) == 0
derivative(trace(exp(A)), A, A) == 0
derivative(det(A), A, A) == 0
derivative(trace(E(W*A*W)*B), A, A) == B
derivative(trace(sum(B[i]*A*C[i], i, 1, n)), A, A) == I
"""


@pytest.mark.parametrize("line", lines(TRUE))
def test_a_gradient_has_the_shape_of_its_variable(line):
    assert prove(*read(line))


@pytest.mark.parametrize("line", lines(FALSE))
def test_false_gradients_are_not_proved(line):
    assert prove(*read(line)) is None
