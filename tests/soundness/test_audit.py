"""The small checker alone, on random claims, against the independent evaluation.

For a long run: `SYMGUM_SEEDS=0:3000 pytest -s tests/soundness/test_audit.py -k numbers`.
"""

from collections import Counter
from functools import partial

import pytest

from symgum import plain, read
from symgum.audit.checker import follows
from symgum.proof import kernel
from symgum.proof.conditions import domain_conditions
from symgum.workers import each

from .claims import problem
from .test_random_claims import SYMBOLS, proof_outcome


def outcome(family, seed):
    """Three claims in four are given that their sides are defined."""
    kind, text, assumptions = problem(seed, family)
    claim = read(text, SYMBOLS)
    premises = [*(read(part, SYMBOLS) for part in assumptions), *(domain_conditions(claim) if seed % 4 else ())]
    try:
        if answer := follows(premises, claim):
            return proof_outcome(seed, kind, text, list(map(plain, premises)))
        assert answer is None or not kernel.decide(claim, list(map(kernel.assume, premises))), "one of them is wrong"
    except Exception as error:
        print(seed, text, assumptions, repr(error)[:400], flush=True)
        return "faults"
    return "not confirmed" if answer is None else "false"


@pytest.mark.parametrize(("family", "few"), [("numbers", 16), ("functions", 8), ("sizes", 8)])
def test_nothing_false_is_confirmed_and_nothing_proved_is_called_false(seeds, family, few):
    counts = Counter(found for _, found in each(partial(outcome, family), [seeds(few)], 1))
    print(dict(counts))
    assert counts["proved"] and not counts["faults"]
