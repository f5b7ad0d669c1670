"""A budget of work. It counts steps, so that answers do not depend on load; the clock is only a backstop."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from math import comb, inf, prod
from time import monotonic

from symgum.algebra.ring import Poly

_SECONDS_A_UNIT = 3e-6  # roughly
_WITHOUT_TIMEOUT = 20_000_000  # about a minute


class OutOfWork(Exception):
    """This attempt is over budget, and another may do better."""


class OutOfTime(Exception):
    """The deadline has passed."""


class Work:
    """`spend` is called before each step, with an estimate of it."""

    def __init__(self, timeout: float | None = None) -> None:
        self.deadline = inf if timeout is None else monotonic() + timeout
        self.spent = 0.0
        self.limit = _WITHOUT_TIMEOUT if timeout is None else max(timeout * 1_000_000, _WITHOUT_TIMEOUT)

    def spend(self, units: float) -> None:
        if self.spent + units > self.limit:
            raise OutOfWork
        if monotonic() + units * _SECONDS_A_UNIT > self.deadline:
            raise OutOfTime
        self.spent += units

    def seconds_left(self) -> float:
        return self.deadline - monotonic()

    @contextmanager
    def attempt(self, units: float) -> Iterator[None]:
        """Run the block, and leave it quietly if it needs more than this."""
        outer = self.limit
        self.limit = min(outer, self.spent + units)
        try:
            with suppress(OutOfWork):
                yield
        finally:
            self.limit = outer


def resultant_cost(p: Poly, q: Poly, variable: int) -> float:
    """An estimate made beforehand, since FLINT cannot be interrupted."""
    ps, qs = list(map(int, p.degrees())), list(map(int, q.degrees()))
    m, n = ps[variable], qs[variable]
    degrees = [a * n + b * m for k, (a, b) in enumerate(zip(ps, qs, strict=True)) if k != variable]
    dense = _dense_size(degrees, int(p.total_degree()) * n + int(q.total_degree()) * m - m * n)
    # Sparse polynomials have sparse resultants.
    fill = len(p) / _dense_size(ps, int(p.total_degree())) * len(q) / _dense_size(qs, int(q.total_degree()))
    terms: float = dense * fill ** min(1, sum(map(bool, degrees)) / 4)
    return 10 + terms * min(m, n) / 2 + terms**2 * min(m, n) ** 3 / 5_000


def _dense_size(degrees: list[int], total: int) -> int:
    return min(prod(d + 1 for d in degrees), comb(total + sum(map(bool, degrees)), total), 10**30)
