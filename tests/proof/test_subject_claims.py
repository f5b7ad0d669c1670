"""What a report on a model or a chain calls proved is what a rule has derived."""

from fractions import Fraction as F

import pytest

from symgum import (
    Verdict,
    chain_family,
    chain_product,
    chain_report,
    comparison_report,
    linear_model,
    markov_chain,
    model_report,
)
from symgum.gaussian import reports
from symgum.proof import kernel
from symgum.proof.chain_terms import A
from symgum.terms import FALSE, TRUE, Iff, Matrix, Named, Not, Pow, Sym, conjuncts, substitute, walk

SWITCH, LONG = [["1 - a", "a"], ["b", "1 - b"]], F(1, 10**40)
NOISY = "h[t] = a*h[t-1] + N(0, q); x[t] = h[t] + N(0, 1); observe x"
REPORTS = {
    "ruin": lambda: chain_report(markov_chain([[1, 0, 0], [0.25, 0.5, 0.25], [0, 0, 1]])),
    "long": lambda: chain_report(markov_chain([[F(1, 3) + LONG, F(2, 3) - LONG], [0.5, 0.5]])),
    "switch": lambda: chain_report(markov_chain(SWITCH)),
    "product": lambda: chain_report(chain_product([[[0.9, 0.1], [0.5, 0.5]], [[0, 1], [0.25, 0.75]]])),
    "product of formulas": lambda: chain_report(chain_product([SWITCH, [[0, 1], [0.5, 0.5]]], assume="0 < a < b < 1")),
    "family": lambda: chain_report(chain_family([[1, 0], ["1/(t + 1)", "t/(t + 1)"]])),
    "model": lambda: model_report(linear_model("x[t] = 1 + x[t-1]/2 + e[t] + m*e[t-1]; e ~ N(0, 1); x[0] = 3"), 2),
    "walk": lambda: model_report(linear_model("x[t] = x[t-1] + N(0, 1)")),
    "comparison": lambda: comparison_report(linear_model(NOISY), linear_model("x[t] = e[t] + m*e[t-1]; e ~ N(0, 1)")),
}


@pytest.fixture
def derived(monkeypatch):
    """The claims of the facts that are made without a hole."""
    claims, derive = [], kernel._derive

    def recording(claim, *parents, **own):
        fact = derive(claim, *parents, **own)
        claims.extend([] if fact.holes else [claim])
        return fact

    monkeypatch.setattr(kernel, "_derive", recording)
    monkeypatch.setattr(reports._Account, "abbreviated", lambda _, term: term)
    return claims


def bare(claim):
    """Without what only changes how it is shown: a name for a formula or a matrix, and `iff` beside a truth value."""
    match claim:
        case Iff(left, right):
            left = left.body if isinstance(left, Named) else left
            return bare(left) if right == TRUE else Not(bare(left)) if right == FALSE else Iff(bare(left), right)
        case Not(inner):
            return Not(bare(inner))
    nodes = list(walk(claim))
    names = {node: Sym("F") for node in nodes if isinstance(node, Sym) and node.name == "F"}  # of any shape
    powers = {node: A**node.exponent for node in nodes if isinstance(node, Pow) and isinstance(node.base, Matrix)}
    return substitute(claim, names | powers)


@pytest.mark.parametrize("name", REPORTS)
def test_each_proved_statement_is_made_of_derived_claims(name, derived):
    proved = [result for result in REPORTS[name]().results if result.verdict is Verdict.PROVED]
    known = {part for claim in derived for part in conjuncts(bare(claim))}
    assert len(proved) >= 4
    assert [result.label for result in proved if not known.issuperset(conjuncts(bare(result.statement)))] == []
