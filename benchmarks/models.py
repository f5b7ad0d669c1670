"""Linear Gaussian models, beside SymPy's and FLINT's solutions of the same Lyapunov equations."""

import random
import sys
import tempfile
from fractions import Fraction
from pathlib import Path

import sympy
from flint import fmpq, fmpq_mat

from benchmarks.harness import SYMGUM, Row, Timing, import_sympy, time_call, time_process
from symgum import linear_model, vector_arma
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


def measure() -> list[Row]:
    covariance(linear_model(arma(1, 1)))  # the imports
    rows = []  # processes first: a child's peak memory starts at its parent's
    script = "from benchmarks.models import *; covariance(rational_model(random_matrix(30, 30)))"
    rows.append(
        Row("the 30 states as a process, for its memory", "API", time_process([sys.executable, "-c", script], 1))
    )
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
    return rows
