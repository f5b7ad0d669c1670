"""The checker's own answer to a line of a table, which no search for a counterexample can mask."""

import pytest

from symgum.algebra.domain import guarded
from symgum.algebra.solver import BUDGET
from symgum.analysis.entailment import context_for, entails
from symgum.proof.conditions import domain_conditions
from symgum.syntax.plain_printer import plain
from symgum.terms import conjuncts

from .matrix_claims import lines, read


def table(text):
    return pytest.mark.parametrize("line", lines(text))


def follows(line, budget=BUDGET // 10):
    """Wherever the sides are defined. With no budget, by normal forms alone."""
    claim, assumptions = read(line)
    return entails([*assumptions, *domain_conditions(claim)], claim, budget)


def is_unproved(line):
    """Real algebra takes a different way with a solver and without one."""
    return not follows(line, 0) and not follows(line)


def knowing(claim, assumptions, budget=0):
    context = context_for([claim, *assumptions], budget)
    context.learn(part for fact in assumptions for part in conjuncts(guarded(fact)))
    return context


def wishes_for(line):
    claim, assumptions = read(line)
    context = knowing(claim, assumptions)
    context.settle(claim)
    return list(map(plain, dict.fromkeys(context.wishes)))
