"""The checker's verdicts on random claims, against an independent evaluation at zero, negative and boundary values.

For a long run: `SYMGUM_SEEDS=0:100000 pytest -s tests/soundness/test_random_claims.py`.
"""

from collections import Counter
from contextlib import suppress
from fractions import Fraction
from random import Random

import numpy as np

from symgum import plain, read
from symgum.proof.judging import judge
from symgum.terms import Kind, Sym

from .claims import problem
from .oracle import OUTCOMES, Point, Undefined, Unsure, parsed

SYMBOLS = {
    symbol.name: symbol
    for symbol in [
        *(Sym(name, Kind.NATURAL) for name in "nm"),
        Sym("k", Kind.INTEGER),
        *(Sym(name, Kind.RANDOM) for name in "XY"),
        *(Sym(name, shape=(2, 2)) for name in "AB"),
        *(Sym(name, shape=(2, 1)) for name in "vw"),
    ]
}
REALS = [Fraction(text) for text in "0 0 0 1 1 -1 -1 2 -2 1/2 -1/2 3 1/3 -3/2 4 1/4".split()]  # noqa: SIM905
POINTS, TRIES = 8, 60


def drawing(pick):
    def draw(name):
        symbol = SYMBOLS.get(name, Sym(name))
        if symbol.shape:
            return np.array(
                [[Fraction(pick.choice([0, 0, 1, 1, -1, 2])) for _ in range(symbol.shape[1])] for _ in "ij"]
            )
        if symbol.kind is Kind.RANDOM:
            return pick.choices(REALS, k=OUTCOMES)
        whole = {Kind.NATURAL: [0, 0, 1, 1, 2, 3], Kind.INTEGER: [-2, -1, -1, 0, 1, 2]}
        return Fraction(pick.choice(whole.get(symbol.kind, REALS)))

    return draw


def check_proof(claim, conditions, draw, points):
    """How many points bear it out. It must be defined and true wherever the conditions hold."""
    met = 0
    for _ in range(TRIES):
        point = Point(draw, {})
        with suppress(Unsure):
            if all(point.truth(parsed(condition)) for condition in conditions):
                assert point.truth(parsed(claim)), f"false proof, given {conditions}, at {point.values}"
                met += 1
        if met == points:
            break
    return met


def check_refutation(claim, assumptions, found, draw):
    """Whether the counterexample could be evaluated. The assumptions must hold there, and the claim must not."""
    if any("root(" in plain(value) for value in found.counterexample.values()):
        return False
    blank = Point(draw, {})
    point = Point(
        draw, {plain(name): blank.value(parsed(plain(value))) for name, value in found.counterexample.items()}
    )
    try:
        assert all(point.truth(parsed(part)) for part in assumptions), f"no model: {point.values}"
        assert not point.strictly(parsed(claim)), f"false refutation: {point.values}"
    except Undefined:
        assert "defined nowhere" in found.reason, f"undefined at the counterexample: {point.values}"
    except Unsure:
        return False
    return True


def outcome(seed):
    kind, claim, assumptions = problem(seed)
    found = judge(read(claim, SYMBOLS), [read(part, SYMBOLS) for part in assumptions])
    draw = drawing(Random(seed))
    if found.verdict == "proved":
        conditions = [*assumptions, *map(plain, found.given)]
        checked = check_proof(claim, conditions, draw, 2 if kind in ("integrals", "series") else POINTS)
    elif found.verdict == "refuted":
        checked = check_refutation(claim, assumptions, found, draw)
    else:
        return str(found.verdict)
    return f"{found.verdict}{'' if checked else ', unchecked'}"


def test_no_false_proof_and_no_false_refutation(seeds):
    seeds, counts = seeds(400), Counter()
    for seed in seeds:
        try:
            counts[outcome(seed)] += 1
        except Exception as error:
            counts["faults"] += 1
            print(seed, problem(seed), repr(error)[:400], flush=True)
        if seed % 1000 == 999 or seed == seeds[-1]:
            print(seed, dict(counts), flush=True)
    assert not counts["faults"]
    assert min(counts["proved"], counts["refuted"]) > len(seeds) / 6
