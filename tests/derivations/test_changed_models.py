"""The engine holds nothing of the paper: another model gives other equations, sets and figures."""

from fractions import Fraction

import pytest

from symgum import Cov, Derivation, Drawn, Eq, Iff, Normal, Var, all_of, exists, plain, read
from symgum.proof.record import Figure


def derive(variance=1, feedback=1, constraint=None):
    d = Derivation("a variant")
    a, b, c, eta, alpha, beta = d.reals("a b c eta alpha beta")
    (A, B), (t, tau), (h, x) = d.reals("A B"), d.naturals("t tau"), d.processes("h x")
    d.model(
        Drawn(h[0], Normal(0, var=eta)),
        Drawn(h[t + 1], Normal(a * h[t] + feedback * c * x[t], var=alpha)),
        Drawn(x[t], Normal(b * h[t], var=beta)),
    )
    with d.assuming(tau >= 1):
        ratio = d.ratio(Cov(x[t], x[t + tau + 1]), Cov(x[t], x[t + tau]))
    with d.assuming(Eq(Var(x[t]), variance), forall=t) as steady:
        noise = d.solve(steady.at(t=0), beta)
        state_noise = d.solve(steady.at(t=1), alpha, by=noise)
        lag = d.solve(steady.at(t=t), Cov(x[t], x[t + 1]), by=noise)
    allowed = [eta >= 0, noise.answer >= 0, state_noise.answer >= 0, *([read(constraint)] if constraint else [])]
    reached = d.region(exists((a, b, c, eta), all_of([*allowed, Eq(A, ratio.answer), Eq(B, lag.answer)])))
    d.draw_sets("sets", {"reached": reached}, A, B, (-3, 3, -3, 3), "The set.")
    record = d.record()
    assert all(result.verdict == "proved" and result.numeric.agrees for result in record.results)
    (figure,) = [block for block in record.blocks if isinstance(block, Figure)]
    return (noise, state_noise, ratio, lag), reached, figure.drawing.shapes[0]


def polygon_area(points):
    return abs(sum(p[0] * q[1] - q[0] * p[1] for p, q in zip(points, [*points[1:], points[0]], strict=True))) / 2


@pytest.mark.parametrize(
    ("change", "answers", "points", "area"),
    [
        (
            {"variance": 2},
            ["2 - b^2*eta", "(1 - a^2 - 2*a*b*c)*eta - 2*c^2", "a + b*c", "a*b^2*eta + 2*b*c"],
            "B = 0 or (-1 <= A <= 1 and A - 1 <= B <= A + 1)",
            4,
        ),
        (
            {"feedback": -1},
            ["1 - b^2*eta", "(1 - a^2 + 2*a*b*c)*eta - c^2", "a - b*c", "a*b^2*eta - b*c"],
            "B = 0 or (-1 <= A <= 1 and A - 1 <= 2*B <= A + 1)",
            2,
        ),
        (
            {"constraint": "a = 0"},
            ["1 - b^2*eta", "(1 - a^2 - 2*a*b*c)*eta - c^2", "a + b*c", "a*b^2*eta + b*c"],
            "-1 <= A <= 1 and B = A",
            0,
        ),
    ],
)
def test_a_changed_model_gives_changed_results(change, answers, points, area):
    equations, reached, shape = derive(**change)
    judge = Derivation("comparison")
    for equation, expected in zip(equations, answers, strict=True):
        judge.have(Eq(equation.answer, read(expected)))
    judge.have(Iff(reached.answer, read(points)))
    assert [plain(equation.given) for equation in equations] == ["True", "b != 0", "True", "True"]
    assert sum(map(polygon_area, shape.patches)) == pytest.approx(Fraction(area), abs=1e-6)
    assert shape.strokes
