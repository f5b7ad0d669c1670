"""Timing problems of which some may not finish."""

from collections.abc import Callable, Iterator, Sequence

from benchmarks.harness import Row, Timing, time_call
from symgum.workers import last_in_time

Times = Sequence[Timing | None]


def time_capped(solved: Callable[[], object], cap: float) -> Timing | None:
    """In a process of its own. None if the call says no, or takes longer than the cap."""

    def timed() -> Iterator[Timing | None]:
        outcomes = []
        timing = time_call(lambda: outcomes.append(solved()))
        yield timing if outcomes[0] else None

    return last_in_time(timed(), cap - 0.5)  # it allows half a second more


def capped_row(case: str, ours: Times, theirs: Times, peer: str, cap: float) -> Row:
    """A problem that was not solved counts as the cap."""
    totals = [sum(timing.seconds if timing else cap for timing in times) for times in (ours, theirs)]
    counts = [f"{len(times) - times.count(None)} solved" for times in (ours, theirs)]
    peak = max((timing.megabytes or 0 for timing in ours if timing), default=None)
    timing = Timing(totals[0], peak, added=True)
    return Row(f"{case}, {counts[0]}: total", "API", timing, f"{peer}, {counts[1]}", Timing(totals[1]))
