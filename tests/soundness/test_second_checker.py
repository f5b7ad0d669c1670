"""The arithmetic and the eliminations of the papers, proved again by a checker that shares no algebra with ours."""

import runpy
import sys
from pathlib import Path

import pytest

from symgum import read
from symgum.analysis.entailment import is_analytic
from symgum.proof import elimination, kernel
from symgum.terms import Kind, Sym

from .second_checker import follows

DERIVATIONS = Path(__file__).parents[2] / "derivations"
SYMBOLS = {s.name: s for s in (Sym("n", Kind.NATURAL), Sym("X", Kind.RANDOM), Sym("Y", Kind.RANDOM))}


def decided_steps(paper, monkeypatch):
    """The premises and the claim of each fact that a decision procedure makes while the script runs."""
    steps, derive = {}, kernel.derive

    def recording(claim, *parents, **own):
        if (rule := sys._getframe(1).f_code) is kernel.decide.__code__ or rule.co_filename == elimination.__file__:
            steps[tuple(parent.claim for parent in parents), claim] = None
        return derive(claim, *parents, **own)

    for module in (kernel, elimination):
        monkeypatch.setattr(module, "derive", recording)
    runpy.run_path(str(DERIVATIONS / f"{paper}.py"))
    return list(steps)


def test_every_decided_step_of_the_gum_paper_is_proved_again(monkeypatch):
    steps = decided_steps("gum", monkeypatch)
    assert len(steps) > 300
    assert [claim for premises, claim in steps if not follows(premises, claim)] == []


def test_the_algebraic_steps_of_the_diffusion_paper_are_proved_again(monkeypatch):
    steps = decided_steps("diffusion", monkeypatch)
    answers = [follows(premises, claim) for premises, claim in steps if not any(map(is_analytic, (*premises, claim)))]
    assert len(answers) > 90
    assert answers.count(False) <= 1  # z3 alone gives up on the Dobrushin coefficient of a general 3 by 3 chain


@pytest.mark.parametrize(
    ("premise", "true", "false"),
    [
        ("x != 0", "x/x == 1", "y/y == 1"),
        ("x >= 0", "sqrt(x)**2 == abs(x)", "sqrt(y**2) == y"),
        ("x < y", "max(x, y) == y", "min(x, y) == y"),
        ("n > 0", "n >= 1", "n >= 2"),
        ("x == y", "x**(n + 1) == y*y**n", "x**n == x*x**(n - 1)"),
        ("n == 1", "u[n] == u[1]", "u[n] == u[2]"),
        ("Var(X) == 1", "Cov(2*X + Y, X) == 2 + Cov(X, Y)", "Var(X + Y) == 1 + Var(Y)"),
        ("E(X) == 1", "E(X/2 - 1) == -1/2", "E(Y) == 1"),
        ("y >= 0", "exists(x, x**2 == y)", "exists(x, x**2 == y - 1)"),
    ],
)
def test_the_second_checker_tells_true_from_false(premise, true, false):
    premises = [read(premise, SYMBOLS)]
    assert (follows(premises, read(true, SYMBOLS)), follows(premises, read(false, SYMBOLS))) == (True, False)
