"""What the tables of calculus ask about a line: a claim or a term, then its assumptions after semicolons."""

import pytest

from symgum.algebra.domain import guarded
from symgum.analysis.entailment import context_for, entails
from symgum.proof.conditions import domain_conditions
from symgum.proof.judging import judge
from symgum.syntax.plain_printer import plain
from symgum.terms import Bind, Pred, conjuncts, free_symbols, walk

from .matrix_claims import lines, read


def each(table):
    return pytest.mark.parametrize("line", lines(table))


def follows(line):
    """By normal forms, given that the sides are defined."""
    claim, assumptions = read(line)
    return entails([*assumptions, *domain_conditions(claim)], claim, 0)


def read_term(line):
    """As the claim that it is zero."""
    text, *rest = line.split(";")
    return read(";".join([f"{text} == 0", *rest]))


def _rewritten(line, is_defined):
    claim, assumptions = read_term(line)
    context = context_for((claim, *assumptions))
    facts = [*assumptions, *(domain_conditions(claim) if is_defined else ())]
    context.learn(part for fact in facts for part in conjuncts(guarded(fact)))
    return context, claim.left, context.rewrite(claim.left)


def is_evaluated(line):
    """Whether a law removes every operator from the term."""
    _, _, value = _rewritten(line, is_defined=False)
    return not any(isinstance(node, Bind) for node in walk(value))


def keeps_its_meaning(line):
    """Whether the normal form is defined where the term is, and lets no bound variable out."""
    context, term, value = _rewritten(line, is_defined=True)
    return context.is_defined(value) and set(free_symbols(value)) <= set(free_symbols(term))


def given(line):
    """The side conditions of a proof, apart from the existence of operators; None if there is no proof."""
    found = judge(*read(line))
    return [plain(part) for part in found.given if not isinstance(part, Pred)] if found.fact else None
