"""Floating point tells identities from near misses, or says that it cannot."""

import pytest

from symgum.documents.screening import is_violated, screen
from symgum.syntax.latex_reader import read_latex


@pytest.mark.parametrize(
    ("left", "right"),
    [
        (r"\log(u w)", r"\log u + \log w"),
        (r"\sum_{k=1}^m (z_k + u)", r"m u + \sum_{k=1}^m z_k"),
        (r"\sum_{k=0}^\infty \frac{u^k}{k!}", r"\exp(u)"),
        (r"\frac{d^2}{dt^2} (t^3 u)", "6 t u"),
        (r"\int_0^\infty t \exp(-u t) \, dt", r"\frac{1}{u^2}"),
        (r"\int_0^u t^2 \, dt", r"\left[ \frac{t^3}{3} \right]_{t=0}^{u}"),
        (r"\mathrm{Var}(X)", r"\mathrm{E}[X^2] - \mathrm{E}[X]^2"),
    ],
)
def test_an_identity_passes_and_a_wrong_factor_does_not(left, right):
    assert screen(read_latex(f"{left} = {right}"), []) is True
    assert screen(read_latex(rf"{left} = 2 \cdot ({right})"), []) is False


def test_it_gives_no_answer_outside_its_reach():
    assert screen(read_latex("|t| = -t"), [read_latex("t < 0")]) is None
    assert screen(read_latex(r"\mathbf{A} \mathbf{B} = \mathbf{B} \mathbf{A}"), []) is None


@pytest.mark.parametrize(
    ("claim", "known", "violated"),
    [("t^2 < t", "t > 0", True), ("t^2 < t", "t < 1", False), ("t > t^2", "t > 1", True), ("t \\ge t", "t > 0", False)],
)
def test_an_inequality_is_given_up_only_where_it_fails_under_the_assumptions(claim, known, violated):
    assert is_violated(read_latex(claim), [read_latex(known)]) is violated
