"""The checker's own answer to a line of a table, which no search for a counterexample can mask."""

import pytest

from symgum.algebra.domain import guarded
from symgum.algebra.solver import BUDGET
from symgum.analysis.entailment import context_for, entails
from symgum.proof.tactics import domain_conditions
from symgum.terms import conjuncts

from .matrix_claims import lines, read


def table(text):
    return pytest.mark.parametrize("line", lines(text))


def follows(line, budget=BUDGET // 10):
    """Wherever the sides are defined. With no budget, by normal forms alone."""
    claim, assumptions = read(line)
    return entails([*assumptions, *domain_conditions(claim)], claim, budget)


def knowing(claim, assumptions, budget=0):
    context = context_for([claim, *assumptions], budget)
    context.learn(part for fact in assumptions for part in conjuncts(guarded(fact)))
    return context
