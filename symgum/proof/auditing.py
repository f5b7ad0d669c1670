"""The audit: has the small checker prove again each step of a result, and says which results need nothing else."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from symgum.proof.record import Result, Verdict
from symgum.proof.steps import IN_THE_BASE, Step
from symgum.workers import cores, each

SECONDS = 10.0


class Unconfirmed(NamedTuple):
    """A result with the `steps` that were not proved again. Those that are `false` show a fault in symgum."""

    label: str
    steps: tuple[Step, ...]
    false: tuple[Step, ...]

    @property
    def leans_on(self) -> list[str]:
        return sorted({step.method.value for step in self.steps}) or ["steps that the audit cannot read"]


class Audit(NamedTuple):
    """The proved results. The `confirmed` ones rest on the small base, and those `citing` a theorem on that too."""

    confirmed: tuple[str, ...]
    citing: tuple[str, ...]
    unconfirmed: tuple[Unconfirmed, ...]

    @property
    def failed(self) -> bool:
        return any(result.false for result in self.unconfirmed)


def audit(results: Sequence[Result], seconds: float | None = None) -> Audit:
    """Each step has this many seconds, in a process that can be stopped."""
    from symgum.audit.checker import follows

    proved = [result for result in results if result.verdict is Verdict.PROVED]
    steps = sorted({s for result in proved for s in result.steps or () if s.method not in IN_THE_BASE}, key=repr)
    shares = [range(n, len(steps), cores()) for n in range(cores())]
    answers = dict(each(partial(_answer, follows, steps), shares, seconds or SECONDS))
    doubted = {step: answers[n] for n, step in enumerate(steps) if answers[n] is not True}
    confirmed, unconfirmed = [], []
    for result in proved:
        left = tuple(step for step in doubted if step in (result.steps or ()))
        if left or result.steps is None:
            unconfirmed.append(Unconfirmed(result.label, left, tuple(s for s in left if doubted[s] is False)))
        else:
            confirmed.append(result)
    return Audit(tuple(r.label for r in confirmed), tuple(r.label for r in confirmed if r.cites), tuple(unconfirmed))


def _answer(follows: Callable[..., bool | None], steps: Sequence[Step], number: int) -> bool | None:
    with suppress(Exception):  # such as a number too long to print; the step is then only not confirmed
        return follows(steps[number].premises, steps[number].claim)
    return None
