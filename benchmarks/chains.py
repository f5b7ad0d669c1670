"""Markov chains against FLINT's bare solve, SymPy and, if it is installed, quantecon.

quantecon is no dependency. Install it anywhere, and name that environment's interpreter in QUANTECON_PYTHON.
"""

import os
import random
import subprocess
import sys
import tempfile
from fractions import Fraction
from itertools import pairwise
from pathlib import Path

import numpy as np
from flint import fmpq, fmpq_mat
from scipy import sparse

from benchmarks.harness import SYMGUM, Row, Timing, time_call, time_process
from benchmarks.scaling import Feature, scaling_rows
from symgum import (
    chain_family,
    chain_picture,
    chain_product,
    chain_report,
    hmm,
    markov_chain,
    nonnegative_matrix,
    render,
)

_QUANTECON = """
import sys, timeit, quantecon, scipy.sparse
matrix = scipy.sparse.csr_matrix(scipy.sparse.load_npz(sys.argv[1]))
def run():
    chain = quantecon.MarkovChain(matrix)
    return chain.communication_classes_indices, chain.recurrent_classes_indices, chain.period
print(min(timeit.repeat(run, number=1, repeat=15)))
"""


def counts(size: int, seed: int = 0) -> list[list[Fraction]]:
    """Estimated from counts, so that each row has a denominator of its own."""
    rng = random.Random(size + seed)
    rows = [[rng.randint(1, 9) for _ in range(size)] for _ in range(size)]
    return [[Fraction(count, sum(row)) for count in row] for row in rows]


def decimals(size: int) -> list[list[Fraction]]:
    """With one denominator, which is the best case for the bare solve."""
    rng = random.Random(size)
    cuts = [[0, *sorted(rng.sample(range(1, 10**4), size - 1)), 10**4] for _ in range(size)]
    return [[Fraction(high - low, 10**4) for low, high in pairwise(row)] for row in cuts]


def csv(rows) -> str:
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


def bare_solve(rows: list[list[Fraction]]) -> Timing:
    """Only the solve is timed, on a system that is already in FLINT's form."""
    size = len(rows)
    balance = [[fmpq(*(rows[i][j] - (i == j)).as_integer_ratio()) for i in range(size)] for j in range(size - 1)]
    system, right = fmpq_mat([*balance, [1] * size]), fmpq_mat([[0]] * (size - 1) + [[1]])
    return time_call(lambda: system.solve(right), repeat=5)


def sympy_solve(rows: list[list[Fraction]]) -> Timing:
    from sympy import Matrix
    from sympy.stats import DiscreteMarkovChain

    matrix = Matrix(rows)
    return time_call(lambda: DiscreteMarkovChain("X", trans_probs=matrix).stationary_distribution())


def law(rows: list[list[Fraction]]) -> Timing:
    return time_call(lambda: markov_chain(rows).stationary_distributions, repeat=5)


def sparse_chain(size: int, period: int, blocks: int) -> sparse.csr_array:
    """Five random edges a state, within each of `blocks` closed blocks, from each subclass to the next."""
    rng, width = np.random.default_rng(0), size // blocks
    sources = np.repeat(np.arange(size), 5)
    steps = 1 + period * rng.integers(0, width // period, len(sources)) * (np.arange(len(sources)) % 5 > 0)
    targets = sources - sources % width + (sources + steps) % width
    weights = rng.dirichlet(np.ones(5), size).ravel()
    return sparse.csr_array((weights, (sources, targets)), shape=(size, size))


def quantecon_classes(matrix: sparse.csr_array, folder: Path) -> Timing | None:
    sparse.save_npz(file := folder / "chain.npz", matrix)
    python = os.environ.get("QUANTECON_PYTHON", sys.executable)
    done = subprocess.run([python, "-c", _QUANTECON, file], capture_output=True, text=True)
    return None if done.returncode else Timing(float(done.stdout))


def _dense_rows(kind: str, rows: list[list[Fraction]], folder: Path) -> list[Row]:
    solve, file = bare_solve(rows), folder / "dense.csv"
    file.write_text(csv(rows))
    report = time_call(lambda: render(chain_report(markov_chain(rows)), "json"), repeat=3)
    command = time_process([SYMGUM, "chain", file, "--format", "json"])
    return [
        Row(f"stationary law, 200 states, {kind}", "API", law(rows), "FLINT's bare solve", solve, 1.5),
        Row(f"whole report, 200 states, {kind}", "API", report, "FLINT's bare solve", solve, 10),
        Row(f"whole report, 200 states, {kind}", "command", command, "FLINT's bare solve", solve),
    ]


def _sparse_row(kind: str, matrix: sparse.csr_array, folder: Path) -> Row:
    ours, peer = time_call(lambda: markov_chain(matrix).classes, repeat=15), quantecon_classes(matrix, folder)
    return Row(f"classes and periods, 10,000 states, {kind}", "API", ours, "quantecon" * bool(peer), peer, peer and 1)


def edges(size: int) -> str:
    matrix = sparse_chain(size, 1, 1).tocoo()
    return csv(zip(matrix.row, matrix.col, matrix.data, strict=True))


def walk(size: int, up: str, down: str) -> str:
    """Between two absorbing ends."""
    inner = [edge for i in range(1, size - 1) for edge in ((i, i + 1, up), (i, i - 1, down))]
    return csv([(0, 0, 1), *inner, (size - 1, size - 1, 1)])


def mixing(size: int) -> str:
    """A family that forgets a share 1/(t + 1) of its past."""
    states = range(size)
    return csv([f"1/({size}*(t + 1))" + " + t/(t + 1)" * (i == j) for j in states] for i in states)


def report(subject) -> str:
    return render(chain_report(subject), "text")


def likelihood(length: int) -> object:
    outputs = random.Random(length).choices(range(4), k=length)
    return hmm(counts(4, 1)[0], counts(4, 2), counts(4, 3), outputs).likelihood


FEATURES = [
    Feature("report, {} dense states", (20, 200), lambda n: [csv(counts(n, 1))], lambda _, f: report(markov_chain(f))),
    Feature(
        "report, {} sparse states",
        (1_000, 10_000),
        lambda n: [edges(n)],
        lambda _, file: report(markov_chain(file, edges=True)),
        lambda _: ["--edges"],
    ),
    Feature(
        "absorption of a walk on {} states",
        (50, 500),
        lambda n: [walk(n, "2/5", "3/5")],
        lambda _, file: report(markov_chain(file, edges=True)),
        lambda _: ["--edges"],
    ),
    Feature(
        "certified eigenvalues, {} states",
        (10, 100),
        lambda n: [csv(decimals(n))],
        lambda _, file: report(markov_chain(file, certify=True)),
        lambda _: ["--certify"],
    ),
    Feature(
        "non-negative matrix, {} states",
        (20, 200),
        lambda n: [csv([7 * entry for entry in row] for row in decimals(n))],
        lambda _, file: report(nonnegative_matrix(file)),
        lambda _: ["--nonnegative"],
    ),
    Feature(
        "product of {} matrices",
        (10, 100),
        lambda n: [csv(counts(5, n + k)) for k in range(n)],
        lambda _, *files: report(chain_product(files)),
    ),
    Feature(
        "figure, {} states",
        (20, 200),
        lambda n: [csv(counts(n, 2))],
        lambda _, file: chain_picture(markov_chain(file)),
        lambda _: ["--plot", "chain.pdf"],
    ),
    # Formulas are for up to 8 states.
    Feature(
        "walk in a parameter, {} states",
        (3, 8),
        lambda n: [walk(n, "p", "1 - p")],
        lambda _, file: report(markov_chain(file, edges=True)),
        lambda _: ["--edges"],
    ),
    Feature(
        "family in time, {} states",
        (2, 8),
        lambda n: [mixing(n)],
        lambda _, file: report(chain_family(file)),
        lambda _: ["--time", "t"],
    ),
    Feature("likelihood of {} outputs", (100, 1_000), lambda _: [], likelihood, None),
]


def measure() -> list[Row]:
    with tempfile.TemporaryDirectory() as name:
        folder, small = Path(name), counts(50)
        return [
            *_dense_rows("counts", counts(200), folder),
            *_dense_rows("decimals", decimals(200), folder),
            Row("stationary law, 50 states", "API", law(small), "DiscreteMarkovChain", sympy_solve(small), 1 / 50),
            _sparse_row("primitive", sparse_chain(10_000, 1, 1), folder),
            _sparse_row("period 4", sparse_chain(10_000, 4, 1), folder),
            _sparse_row("50 classes", sparse_chain(10_000, 2, 50), folder),
            *(row for feature in FEATURES for row in scaling_rows("chain", feature)),
        ]
