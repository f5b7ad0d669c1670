"""`symgum region` beside QEPCAD B (Debian's `qepcad`), each problem capped at 5 s, or at 2 s in the families by size.

python -m benchmarks.regions [--problems FILE.jsonl] lists every problem too. Each line of the file has a "name" and
a "problem" in plain syntax.
"""

import argparse
import json
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks.capped import capped_row, time_capped
from benchmarks.harness import SYMGUM, Row, Timing, table, time_process
from benchmarks.region_problems import FAMILIES, PROBLEMS
from symgum.algebra.blocks import block_of
from symgum.algebra.first_order import FirstOrder
from symgum.algebra.ordering import variable_order
from symgum.algebra.signs import RELATIONS, Flag, Join, Node, Sign, negate
from symgum.regions.eliminate import region
from symgum.syntax.plain_reader import read_formula

CAP = 5
SIZES, FAMILY_CAP = (4, 40), 2
MEMORY_SIZES = ("+N2000000", "+N100000000")  # the default starts quickest, but large problems need more


class Times(NamedTuple):
    """None is no answer within the cap."""

    command: Timing
    api: float | None
    qepcad: float | None
    qepcad_reordered: float | None


def qepcad_input(text: str, reorder: bool) -> str:
    """In prenex form, with the variables as written or by Brown's heuristic."""
    problem = FirstOrder(read_formula(text))
    prefix: list[tuple[str, int]] = []

    def ordered(variables: Iterable[int]) -> list[int]:
        return variable_order(problem.node, list(variables)) if reorder else list(variables)

    def matrix(node: Node) -> str:
        match node:
            case Sign(poly, signs):
                op = {"==": "=", "!=": "/="}.get(RELATIONS[signs], RELATIONS[signs])
                return f"{str(poly).replace('*', ' ')} {op} 0"
            case Join(every, parts):
                return "[" + (" /\\ " if every else " \\/ ").join(map(matrix, parts)) + "]"
            case Flag(_, holds):
                block = block_of(node)
                prefix.extend(("E" if holds else "A", n) for n in ordered(block.variables))
                return matrix(block.body if holds else negate(block.body))
        return "0 = 0" if node else "0 = 1"

    body, free = matrix(problem.node), ordered(range(len(problem.free)))
    names = ",".join(f"v{n}" for n in [*free, *(n for _, n in prefix)])
    return f"[]\n({names})\n{len(free)}\n{''.join(f'({q} v{n})' for q, n in prefix)}[{body}].\nfinish\n"


def time_qepcad(script: str, cap: float) -> float | None:
    for memory in MEMORY_SIZES:
        start = time.perf_counter()
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        with subprocess.Popen(["qepcad", memory], text=True, start_new_session=True, **pipes) as process:
            try:
                output = process.communicate(script, timeout=cap)[0]
            except subprocess.TimeoutExpired:
                os.killpg(process.pid, signal.SIGKILL)
                return None
        if "An equivalent quantifier-free formula" in output:
            return time.perf_counter() - start
    return None


def time_command(text: str, cap: float) -> Timing:
    return time_process([SYMGUM, "region", text, "--timeout", str(cap), "--format", "json"], 1, statuses=(0, 1))


def time_problem(text: str) -> Times:
    command = time_command(text, CAP)
    start = time.perf_counter()
    # A timeout costs a process, so the API has one only where the command came near the cap.
    solved = region(text, None if command.seconds < CAP / 2 else CAP).fact
    api = seconds if (seconds := time.perf_counter() - start) < CAP and solved else None
    written, reordered = qepcad_input(text, False), qepcad_input(text, True)
    first = time_qepcad(written, CAP)
    return Times(command, api, first, first if reordered == written else time_qepcad(reordered, first or CAP) or first)


def summary(times: Mapping[str, Times]) -> list[Row]:
    def over(some: Iterable[Times], how: Callable[[list[float]], float], field: str) -> Timing:
        return Timing(how([min(getattr(t, field) or CAP, CAP) for t in some]))

    every = list(times.values())
    easy = [t for t in every if t.qepcad_reordered]
    ours, theirs = sum(t.api is not None for t in every), sum(t.qepcad is not None for t in every)
    whole = Timing(sum(min(t.command.seconds, CAP) for t in every), max(t.command.megabytes or 0 for t in every))
    total, peer = f"{len(every)} problems, {ours} solved: total", f"QEPCAD, {theirs} solved"
    solvable, reordered = f"the {len(easy)} that QEPCAD solves", "QEPCAD, the better order"
    return [
        Row(total, "command", whole, peer, over(every, sum, "qepcad"), 1 / 3),
        Row(total, "API", over(every, sum, "api"), peer, over(every, sum, "qepcad"), 1 / 5),
        Row(
            f"{solvable}: median",
            "API",
            over(easy, median, "api"),
            reordered,
            over(easy, median, "qepcad_reordered"),
            1,
        ),
        Row(f"{solvable}: total", "API", over(easy, sum, "api"), reordered, over(easy, sum, "qepcad_reordered")),
    ]


def by_size(size: int) -> list[Row]:
    texts = [family(size) for family in FAMILIES]
    ours = [time_capped(lambda text=text: region(text).fact, FAMILY_CAP) for text in texts]
    theirs = [Timing(t) if (t := time_qepcad(qepcad_input(text, True), FAMILY_CAP)) else None for text in texts]
    command = time_command(texts[0], FAMILY_CAP)
    return [
        Row(f"a margin of {size} inequalities", "command", command, "QEPCAD", theirs[0] or Timing(FAMILY_CAP)),
        capped_row(f"{len(texts)} problems of {size} inequalities", ours, theirs, "QEPCAD", FAMILY_CAP),
    ]


def measure() -> list[Row]:
    return [*compared(PROBLEMS), *(row for size in SIZES for row in by_size(size))]


def compared(problems: Mapping[str, str], listing: bool = False) -> list[Row]:
    times = {}
    for name, text in problems.items():
        found = times[name] = time_problem(text)
        if listing:
            cells = ("-" if t is None else f"{1000 * t:.0f}" for t in (found.command.seconds, *found[1:]))
            print(f"{name:24}" + "".join(f"{cell:>10}" for cell in cells), file=sys.stderr)
    return summary(times)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--problems", type=Path, metavar="FILE.jsonl")
    file = parser.parse_args().problems
    lines = [json.loads(line) for line in file.read_text(encoding="utf-8-sig").splitlines() if line] if file else []
    print(f"{'milliseconds':24}   command       API    QEPCAD reordered", file=sys.stderr)
    print(table(compared({line["name"]: line["problem"] for line in lines} or PROBLEMS, listing=True)))
