"""What the benchmarks share: timing a call or a process, and one row of the table."""

import compileall
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import symgum

SYMGUM = str(Path(sys.executable).with_name("symgum"))
# A process's peak memory starts at that of its parent, so a small one stands between.
_LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
print(status, time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


@dataclass(frozen=True)
class Timing:
    seconds: float
    megabytes: float | None = None  # the peak of the largest process
    added: bool = False  # the megabytes are what a call added to its process, at the peak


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
    Path("/proc/self/clear_refs").write_text("5")  # Linux lowers the process's peak to its present size
    before, times = _peak_megabytes(), []
    for _ in range(repeat):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return Timing(min(times), _peak_megabytes() - before, added=True)


def _peak_megabytes() -> float:
    return int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) / 1024


def time_process(
    command: Sequence[str | Path], repeat: int = 3, cwd: Path | None = None, statuses: Sequence[int] = (0,)
) -> Timing:
    """The best of `repeat` runs of a whole process, which must end with one of `statuses`."""
    _compile_package()
    runs = []
    for _ in range(repeat):
        measured = subprocess.check_output([sys.executable, "-IS", "-c", _LAUNCHER, *command], cwd=cwd)
        status, seconds, kilobytes = map(float, measured.split())
        if status not in statuses:
            raise subprocess.CalledProcessError(int(status), command)
        runs.append(Timing(seconds, kilobytes / 1024))
    return min(runs, key=lambda run: run.seconds)


@cache
def _compile_package() -> None:
    """As pip does on installing. An editable install may have no bytecode, while every peer has."""
    compileall.compile_dir(Path(symgum.__file__).parent, quiet=1)


@cache
def import_sympy() -> Timing:
    """The yardstick that stands for the speed of the machine."""
    return time_process([sys.executable, "-c", "import sympy"], repeat=5)


def table(rows: Sequence[Row]) -> str:
    lines = ["| case | through | symgum | peak MB | peer | its time | ratio | goal |", "|---" * 8 + "|"]
    for row in rows:
        goal = "" if row.limit is None else f"≤ {row.limit:.3g}" + " (missed)" * row.misses
        memory = "" if row.ours.megabytes is None else "+" * row.ours.added + f"{row.ours.megabytes:.0f}"
        theirs = [_duration(row.peer), f"{row.ratio:.3g}"] if row.peer else ["", ""]
        cells = [row.case, row.interface, _duration(row.ours), memory, row.peer_name, *theirs, goal]
        lines.append("| " + " | ".join(cells) + " |")
    return "\n".join(lines)


def _duration(timing: Timing) -> str:
    return f"{timing.seconds:.3g} s" if timing.seconds >= 0.1 else f"{timing.seconds * 1000:.3g} ms"
