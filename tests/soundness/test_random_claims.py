"""The checker's verdicts on random claims, against an independent evaluation at zero, negative and boundary values.

For a long run: `SYMGUM_SEEDS=0:100000 pytest -s tests/soundness/test_random_claims.py -k numbers`.
"""

import re
from collections import Counter
from contextlib import suppress
from fractions import Fraction
from random import Random

import numpy as np
import pytest

from symgum import Derivation, SymgumError, plain, read
from symgum.proof.judging import judge
from symgum.terms import Kind, Sym

from .claims import problem
from .oracle import OUTCOMES, PLACES, Point, Undefined, Unsure, narrowed, parsed

SYMBOLS = {
    symbol.name: symbol
    for symbol in [
        *(Sym(name, Kind.NATURAL) for name in "nmpq"),
        *(Sym(name, Kind.FUNCTION) for name in PLACES),
        Sym("k", Kind.INTEGER),
        *(Sym(name, Kind.RANDOM) for name in "XY"),
        *(Sym(name, shape=(2, 2)) for name in "AB"),
        *(Sym(name, shape=(2, 1)) for name in "vw"),
        *(Sym(name, shape=("p", 1)) for name in "ab"),
        *(Sym(name, shape=tuple(sizes)) for name, sizes in zip("CDSWJ", ["pp", "pp", "pq", "qp", "qq"], strict=True)),
    ]
}
REALS = [Fraction(text) for text in "0 0 0 1 1 -1 -1 2 -2 1/2 -1/2 3 1/3 -3/2 4 1/4".split()]  # noqa: SIM905
# Each is smooth, and has everywhere any sign that it has at all the whole numbers.
FORMULAS = {
    1: ["0", "1", "t", "t**2", "t**2", "x*t", "t**3 - t", "1/(1 + t**2)", "2 + sin(t)", "t**2 + 1", "1 - 2*t"],
    2: ["t_1*t_2", "t_1 + t_2", "t_1**2*t_2 - t_1", "sin(t_1 - 2*t_2)", "t_1**3 + t_1*t_2**2"],
}
POINTS, TRIES = 8, 60


def drawing(pick):
    def draw(name, point):
        symbol = SYMBOLS.get(name[0], Sym(name))
        if symbol.shape:
            rows, columns = (side if isinstance(side, int) else int(point.lookup(side)) for side in symbol.shape)
            entries = [[Fraction(pick.choice([0, 0, 1, 1, -1, 2])) for _ in range(columns)] for _ in range(rows)]
            return narrowed(np.array(entries))
        if symbol.kind is Kind.FUNCTION:
            return pick.choice(FORMULAS[len(PLACES[symbol.name])])
        if name in "pq":
            return Fraction(pick.choice([1, 2, 2, 3]))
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


def listed(counterexample, assumptions, blank):
    """With the sizes of its matrices. A function has its definition, or repeats a listed value elsewhere."""
    values = {}
    for name, value in counterexample.items():
        text = plain(name)
        values[text] = plain(value) if "(t" in text else blank.value(parsed(plain(value)))
        for side, size in zip(SYMBOLS.get(text[0], Sym(text)).shape, np.shape(values[text]), strict=False):
            assert isinstance(side, int) or values.setdefault(side, Fraction(size)) == size
    for match in filter(None, (re.fullmatch(r"forall\(t, (.\(t\)) == (.*)\)", part) for part in assumptions)):
        if not any(text.startswith(match[1][:2]) for text in values):
            values[match[1]] = match[2]
    for name in "fg":
        if places := sorted(text for text in values if text.startswith(f"{name}(")):
            values.setdefault(f"{name}(t)", str(values[places[0]]))
    return values


def check_refutation(claim, assumptions, found, draw):
    """Whether the counterexample could be evaluated. The assumptions must hold there, and the claim must not."""
    if any("root(" in plain(value) for value in found.counterexample.values()):
        return False
    point = Point(draw, listed(found.counterexample, assumptions, Point(draw, {})))
    try:
        assert all(point.truth(parsed(part)) for part in assumptions), f"no model: {point.values}"
        assert not point.strictly(parsed(claim)), f"false refutation: {point.values}"
    except Undefined:
        assert "defined nowhere" in found.reason, f"undefined at the counterexample: {point.values}"
    except Unsure:
        return False
    return True


def proof_outcome(seed, kind, claim, conditions):
    points = 2 if kind in ("integrals", "series", "areas") else POINTS
    return "proved" if check_proof(claim, conditions, drawing(Random(seed)), points) else "proved, unchecked"


def judged(seed, kind, claim, assumptions):
    found = judge(read(claim, SYMBOLS), [read(part, SYMBOLS) for part in assumptions])
    if found.verdict == "proved":
        return proof_outcome(seed, kind, claim, [*assumptions, *map(plain, found.given)])
    if found.verdict == "refuted":
        return "refuted" if check_refutation(claim, assumptions, found, drawing(Random(seed))) else "refuted, unchecked"
    return str(found.verdict)


def scripted(seed, kind, claim, assumptions):
    """A step of a derivation has a search and side conditions of its own."""
    derivation = Derivation("random")
    try:
        for part in assumptions:
            derivation.assume(read(part, SYMBOLS))
        fact = derivation.have(read(claim, SYMBOLS)).fact
    except SymgumError:
        return "refused"
    return proof_outcome(seed, kind, claim, [*assumptions, *map(plain, fact.given)])


def outcomes(route, family, seeds):
    counts = Counter()
    for seed in seeds:
        try:
            counts[route(seed, *problem(seed, family))] += 1
        except Exception as error:
            counts["faults"] += 1
            print(seed, problem(seed, family), repr(error)[:400], flush=True)
        if seed % 1000 == 999 or seed == seeds[-1]:
            print(seed, dict(counts), flush=True)
    return counts


@pytest.mark.parametrize(("family", "few"), [("numbers", 400), ("functions", 50), ("gradients", 30), ("sizes", 60)])
def test_no_false_proof_and_no_false_refutation(seeds, family, few):
    counts = outcomes(judged, family, seeds := seeds(few))
    assert not counts["faults"]
    assert counts["proved"] > len(seeds) / 6
    assert counts["refuted"] > len(seeds) / 6 or family == "gradients"  # which no sample evaluates


def test_no_false_step_in_a_script(seeds):
    counts = outcomes(scripted, "numbers", seeds := seeds(60))
    assert not counts["faults"]
    assert counts["proved"] > len(seeds) / 6
