"""`symgum solve` beside SymPy's `solve`, on systems of 3 and of 30 unknowns, each capped at 3 s.

SymPy gets the equations alone. It gives the generic solution with no condition, drops the cases in which a divisor
vanishes, and proves nothing, so it does less than symgum.
"""

import re
import sys
from functools import partial

import sympy

from benchmarks.capped import capped_row, time_capped
from benchmarks.harness import SYMGUM, Row, time_process
from benchmarks.solve_problems import FAMILIES, System, bellman
from symgum.regions.solve import solve

CAP = 3
SIZES = (3, 30)


def sympy_call(system: System) -> str:
    names = " ".join(dict.fromkeys(re.findall(r"[A-Za-z]\w*", " ".join(system.equations))))
    sides = ", ".join(equation.replace("^", "**").replace("=", "- (") + ")" for equation in system.equations)
    return f"import sympy; sympy.var({names!r}); sympy.solve([{sides}], [{', '.join(system.unknowns)}], dict=True)"


def ours(system: System) -> bool:
    return solve(system.text, system.unknowns).fact is not None


def theirs(system: System) -> bool:
    exec(sympy_call(system), {})
    return True


def measure() -> list[Row]:
    sympy.solve(sympy.Symbol("x") ** 2 - 2)  # so that no problem pays for its late imports
    rows = []
    for size in SIZES:
        one, systems = bellman(size), [family(size) for family in FAMILIES]
        command = time_process([SYMGUM, "solve", one.text, "--for", ",".join(one.unknowns), "--format", "json"], 1)
        peer = time_process([sys.executable, "-c", sympy_call(one)], 1)
        times = [[time_capped(partial(solver, system), CAP) for system in systems] for solver in (ours, theirs)]
        rows += [
            Row(f"Bellman's equations in {size} unknowns", "command", command, "SymPy's solve", peer),
            capped_row(f"{len(systems)} systems in {size} unknowns", *times, "SymPy's solve", CAP),
        ]
    return rows
