"""`symgum build` and start-up, beside the time that SymPy takes to import."""

import random
import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.harness import SYMGUM, Row, Timing, import_sympy, time_call, time_process


def script(steps: int, seed: int) -> str:
    """Lemmas of four steps each: a square is completed, and bounded."""
    rng = random.Random(seed)
    lines = ["from symgum import Derivation", "d = Derivation('Bounds')", "x, y, z = d.reals('x y z')"]
    for number in range(steps // 4):
        p, q, r = (rng.randint(2, 99) for _ in range(3))
        lines += [
            f"with d.lemma('bound{number}'):",
            f"    chain = d.calc((x + {p}*y)*(x + {p + 2 * q}*y) + {r}*z**2)",
            f"    chain.eq(x**2 + {2 * (p + q)}*x*y + {p * (p + 2 * q)}*y**2 + {r}*z**2, note='expanding')",
            f"    chain.eq((x + {p + q}*y)**2 - {q * q}*y**2 + {r}*z**2, note='completing the square')",
            f"    chain.ge({r}*z**2 - {q * q}*y**2).ge(-{q * q}*y**2)",
        ]
    return "\n".join(lines)


def measure() -> list[Row]:
    def row(case: str, interface: str, ours: Timing, limit: float | None = None) -> Row:
        return Row(case, interface, ours, "import sympy", import_sympy(), limit)

    rows = [
        row("symgum --help", "command", time_process([SYMGUM, "--help"]), 0.5),
        row("import symgum", "API", time_process([sys.executable, "-c", "import symgum"]), 0.5),
    ]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        rows.append(row("build gum, with its figure", "command", time_process([SYMGUM, "build", "gum"], 3, folder), 12))
        for steps, limit in ((20, 2), (200, None)):
            (folder / "steps.py").write_text(script(steps, seed=steps))
            rebuilt = time_process([SYMGUM, "build", "steps.py"], cwd=folder)
            rows.append(row(f"rebuild {steps} steps", "command", rebuilt, limit))
            audited = time_process([SYMGUM, "build", "steps.py", "--audit"], 1, folder)
            rows.append(row(f"rebuild and audit {steps} steps", "command", audited))

        from symgum import build, confirm

        for steps in (4, 20, 200):  # the first pays for the imports
            (folder / "fresh.py").write_text(script(steps, seed=steps + 1))
            built = time_call(lambda: build(folder / "fresh.py", output=folder))
            rows += [row(f"build {steps} steps", "API", built)] * (steps > 4)
            record = build(folder / "fresh.py", output=folder).records["fresh"]
            rows += [row(f"audit {steps} steps", "API", time_call(partial(confirm, record)))] * (steps > 4)
    return rows
