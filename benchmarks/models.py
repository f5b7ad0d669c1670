"""Linear Gaussian models, beside SymPy's and FLINT's solutions of the same Lyapunov equations."""

import random
import tempfile
from fractions import Fraction
from pathlib import Path

import sympy
from flint import fmpq, fmpq_mat

from benchmarks.harness import SYMGUM, Row, Timing, import_sympy, time_call, time_process
from benchmarks.scaling import Feature, scaling_rows
from symgum import comparison_report, linear_model, model_report, read_model, render, vector_arma
from symgum.terms.sympy_bridge import to_sympy

VAR = """
x[t] = a*x[t-1] + b*y[t-1] + u[t]
y[t] = c*x[t-1] + d*y[t-1] + v[t]
u ~ N(0, p)
v ~ N(0, q)
observe x
"""
FAR_LAG = 1000


def arma(p: int, q: int) -> str:
    terms = [*(f"a{k}*x[t-{k}]" for k in range(1, p + 1)), "e[t]", *(f"m{k}*e[t-{k}]" for k in range(1, q + 1))]
    return f"x[t] = {' + '.join(terms)}\ne ~ N(0, s)\n"


SYMBOLIC = {"AR(4)": arma(4, 0), "ARMA(3,2)": arma(3, 2), "two-dimensional VAR(1)": VAR}


def covariance(model):
    result = model.state_covariance()
    if result.verdict != "proved":
        raise RuntimeError(result.reason)
    return result.answer


def by_sympy(text: str) -> Timing:
    system = linear_model(text).system
    F, W = (
        sympy.Matrix([list(map(to_sympy, row)) for row in system.field.matrix(m).rows]) for m in (system.F, system.W)
    )
    P = sympy.Matrix(*F.shape, lambda i, j: sympy.Symbol(f"P{min(i, j)}_{max(i, j)}"))
    residual = P - F * P * F.T - W
    equations = [residual[i, j] for i in range(F.rows) for j in range(i, F.rows)]
    unknowns = sorted(P.free_symbols, key=str)
    return time_call(lambda: [sympy.simplify(value) for value in sympy.solve(equations, unknowns).values()])


def random_matrix(size: int, seed: int) -> list[list[Fraction]]:
    """Dense, and stable since the moduli in each row sum to less than 1."""
    rng = random.Random(seed)
    return [[Fraction(rng.randint(-9, 9), 10 * size) for _ in range(size)] for _ in range(size)]


def rational_model(rows: list[list[Fraction]]):
    size = range(len(rows))
    return vector_arma([rows], covariance=[[int(i == j) for j in size] for i in size])


def in_flint(rows: list[list[Fraction]]) -> fmpq_mat:
    return fmpq_mat([[fmpq(value.numerator, value.denominator) for value in row] for row in rows])


def by_flint(rows: list[list[Fraction]]) -> Timing:
    """Only the solve is timed, with one unknown for each entry on or above the diagonal."""
    F = in_flint(rows).tolist()
    pairs = [(i, j) for i in range(len(F)) for j in range(i, len(F))]
    operator = fmpq_mat(
        [[int((i, j) == (k, m)) - F[i][k] * F[j][m] - (k != m) * F[i][m] * F[j][k] for k, m in pairs] for i, j in pairs]
    )
    right = fmpq_mat([[int(i == j)] for i, j in pairs])
    return time_call(lambda: operator.solve(right), repeat=2)


def far_lag(size: int) -> Row:
    """Of one series, in a model whose stationary law is known."""
    rows = random_matrix(size, seed=size)
    timings = []
    for _ in range(3):
        model = rational_model(rows).observing("x1")
        model.autocovariance(0)
        timings.append(time_call(lambda model=model: model.autocovariance(FAR_LAG)))
    F = in_flint(rows)
    ours, theirs = min(timings, key=lambda timing: timing.seconds), time_call(lambda: F**FAR_LAG, repeat=3)
    return Row(f"lag {FAR_LAG:,} of {size} rational states", "API", ours, "FLINT's matrix power", theirs, 3)


def dense_text(size: int) -> str:
    """A hidden vector autoregression, of which one series is seen through noise."""
    rows = random_matrix(size, seed=size + 1)
    sides = (" + ".join(f"({value})*h{j}[t-1]" for j, value in enumerate(row)) for row in rows)
    return (
        "".join(f"h{i}[t] = {side} + N(0, 1)\n" for i, side in enumerate(sides)) + "x[t] = h0[t] + N(0, 2)\nobserve x"
    )


def factor_text(size: int) -> str:
    series = [f"x{i}[t] = {i + 1}*f[t] + N(0, r)" for i in range(size)]
    return "\n".join(["f[t] = a*f[t-1] + N(0, q)", *series, "observe " + ", ".join(f"x{i}" for i in range(size))])


def report(_: int, path: Path, **options) -> str:
    return render(model_report(read_model(path), **options), "text")


NOISY, MOVING = "h[t] = a*h[t-1] + N(0, q); x[t] = h[t] + N(0, r); observe x", "x[t] = e[t] + m*e[t-1]; e ~ N(0, s)"
FEATURES = [
    Feature("report, {} dense rational states", (3, 30), lambda n: [dense_text(n)], report),
    Feature(
        "report, a season of {} in numbers", (12, 120), lambda n: [f"(1 - B/2)(1 - B^{n}/3) x[t] = N(0, 1)"], report
    ),
    Feature(
        "report, a season of {} in parameters",
        (12, 120),
        lambda n: [f"(1 - aB^{n}) x[t] = (1 + mB) e[t]; e ~ N(0, s)"],
        report,
    ),
    Feature("report, one factor behind {} series", (3, 30), lambda n: [factor_text(n)], report),
    Feature(
        "law at each time, a unit root of season {}",
        (4, 40),
        lambda n: [f"(1 - B^{n}) x[t] = (1 + B/2) e[t]; e ~ N(0, s)"],
        report,
    ),
    Feature(
        "report of AR(2) with {} lags",
        (6, 60),
        lambda _: [arma(2, 0)],
        lambda n, path: report(n, path, lags=n),
        lambda n: ["--lags", str(n)],
    ),
    Feature(
        "report with a figure of {} lags",
        (20, 200),
        lambda _: ["x[t] = 1.2*x[t-1] - 0.7*x[t-2] + N(0, 1)"],
        lambda n, path: report(n, path, lags=n, figure=True),
        lambda n: ["--lags", str(n), "--plot", "law.pdf"],
    ),
    Feature(
        "reachable set at lags 1 and {}",
        (2, 20),
        lambda _: ["x[t] = a*x[t-1] + N(0, s)"],
        lambda n, path: report(n, path, reach=(1, n)),
        lambda n: ["--reach", f"1,{n}"],
    ),
    Feature(
        "comparison of two families of season {}",
        (1, 10),
        lambda n: [text.replace("t-1", f"t-{n}") for text in (NOISY, MOVING)],
        lambda n, *paths: render(comparison_report(*map(read_model, paths), (n, 2 * n)), "text"),
        lambda n: ["--reach", f"{n},{2 * n}"],
    ),
]


def measure() -> list[Row]:
    covariance(linear_model(arma(1, 1)))  # the imports
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for case, text in SYMBOLIC.items():
            (file := Path(folder, "model.txt")).write_text(text)
            ours = time_process([SYMGUM, "model", file])
            rows.append(Row(f"every result for {case}, cross-checked", "command", ours, "import sympy", import_sympy()))
    for name, text in SYMBOLIC.items():
        ours = time_call(lambda text=text: covariance(linear_model(text)))
        rows.append(Row(f"state covariance of {name}", "API", ours, "SymPy's solve and simplify", by_sympy(text), 0.1))
    for size, limit in ((20, None), (30, 3)):
        matrix = random_matrix(size, seed=size)
        ours = time_call(lambda matrix=matrix: covariance(rational_model(matrix)), repeat=2)
        rows.append(
            Row(f"state covariance of {size} rational states", "API", ours, "FLINT's solve", by_flint(matrix), limit)
        )
    rows += [far_lag(10), far_lag(30)]
    model_report(linear_model(NOISY + "; a = 1/3"), figure=True)  # the imports
    return rows + [row for feature in FEATURES for row in scaling_rows("model", feature)]
