"""What the benchmarks share: timing a call or a process, and one row of the table."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

SYMGUM = str(Path(sys.executable).with_name("symgum"))


@dataclass(frozen=True)
class Timing:
    seconds: float
    megabytes: float | None = None  # the peak of the largest process


@dataclass(frozen=True)
class Row:
    """`limit` is the goal for our time over the peer's: 0.1 means ten times faster."""

    case: str
    interface: str  # "command" or "API"
    ours: Timing
    peer_name: str = ""
    peer: Timing | None = None
    limit: float | None = None

    @property
    def ratio(self) -> float | None:
        return self.ours.seconds / self.peer.seconds if self.peer else None

    @property
    def misses(self) -> bool:
        return self.limit is not None and self.ratio is not None and self.ratio > self.limit


def time_call(call: Callable[[], object], repeat: int = 1) -> Timing:
    """The best of `repeat`. symgum remembers what it has decided, so repeat only on fresh inputs."""
    times = []
    for _ in range(repeat):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return Timing(min(times))


def time_process(
    command: Sequence[str | Path], repeat: int = 3, cwd: Path | None = None, statuses: Sequence[int] = (0,)
) -> Timing:
    """The best of `repeat` runs of a whole process, which must end with one of `statuses`."""
    runs = []
    for _ in range(repeat):
        start = time.perf_counter()
        process = subprocess.Popen(command, cwd=cwd, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in statuses:
            raise subprocess.CalledProcessError(process.returncode, command)
        runs.append(
            Timing(time.perf_counter() - start, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10))
        )
    return min(runs, key=lambda run: run.seconds)


@cache
def import_sympy() -> Timing:
    """The yardstick that stands for the speed of the machine."""
    return time_process([sys.executable, "-c", "import sympy"], repeat=5)


def table(rows: Sequence[Row]) -> str:
    lines = ["| case | through | symgum | peak MB | peer | its time | ratio | goal |", "|---" * 8 + "|"]
    for row in rows:
        goal = "" if row.limit is None else f"≤ {row.limit:.3g}" + " (missed)" * row.misses
        memory = f"{row.ours.megabytes:.0f}" if row.ours.megabytes else ""
        theirs = [_duration(row.peer), f"{row.ratio:.3g}"] if row.peer else ["", ""]
        cells = [row.case, row.interface, _duration(row.ours), memory, row.peer_name, *theirs, goal]
        lines.append("| " + " | ".join(cells) + " |")
    return "\n".join(lines)


def _duration(timing: Timing) -> str:
    return f"{timing.seconds:.3g} s" if timing.seconds >= 0.1 else f"{timing.seconds * 1000:.3g} ms"
