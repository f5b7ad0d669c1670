"""Quantifier elimination: a short formula without quantifiers that is proved to say the same."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

from symgum import terms
from symgum.algebra.work import OutOfTime, OutOfWork, Work
from symgum.errors import InputError
from symgum.proof.elimination import Elimination
from symgum.proof.kernel import Fact
from symgum.proof.record import Block, Verdict
from symgum.regions.shortening import shortest
from symgum.syntax.plain_printer import plain
from symgum.syntax.plain_reader import read_formula
from symgum.terms import Formula, all_of, free_symbols
from symgum.terms.traversal import imported_assumptions
from symgum.workers import last_in_time

T = TypeVar("T")


@dataclass(frozen=True)
class Region:
    """`fact` says that `formula` and `answer` are equivalent. An open one has neither, and a `reason`."""

    formula: Formula
    verdict: Verdict
    answer: Formula | None = None
    fact: Fact | None = None
    reason: str = ""
    timeout: float | None = None

    @cached_property
    def steps(self) -> tuple[Block, ...]:
        """The case split that leads to the answer. It is worked out when first asked for."""
        from symgum.regions.explaining import explain

        return () if self.answer is None else explain(self.formula, self.answer, self.timeout)


def region(claim: Any, timeout: float | None = None) -> Region:
    """Eliminate the quantifiers of a first-order formula over the reals, or shorten one that has none."""
    formula, work = given(claim), Work(timeout)
    try:
        answer, fact = in_time(lambda: shortest(Elimination(formula, work), work), timeout)
    except (OutOfWork, OutOfTime) as stop:
        return Region(formula, Verdict.OPEN, reason=why_open(stop, timeout))
    return Region(formula, Verdict.PROVED, answer, fact, timeout=timeout)


def given(claim: Any) -> Formula:
    """Plain text, a formula or a SymPy relation. What SymPy's symbols assume becomes part of it."""
    formula = read_formula(claim) if isinstance(claim, str) else terms.formula(claim)
    assumed = imported_assumptions(formula)
    for part in assumed:
        if not set(free_symbols(part)) <= set(free_symbols(formula)):
            remedy = "use a plain symbol, and write the condition inside the quantifier"
            raise InputError(f"a quantified SymPy symbol silently assumes {plain(part)}", remedy)
    return all_of([formula, *assumed]) if assumed else formula


def in_time(search: Callable[[], T], seconds: float | None) -> T:
    """With a limit the search runs in a copy of this process, as FLINT ignores signals."""
    if seconds is None:
        return search()
    if (received := last_in_time(([search()] for _ in range(1)), seconds)) is None:
        raise OutOfTime
    return received[0]


def out_of_time(timeout: float | None) -> str:
    return f"out of time: it needs more than {timeout:g} s"


def why_open(stop: Exception, timeout: float | None) -> str:
    if isinstance(stop, OutOfTime):
        return out_of_time(timeout)
    return "out of work: the polynomials grow too large, so try fewer variables or lower degrees"
