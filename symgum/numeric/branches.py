"""A formula as alternatives, each a list of conditions that a numerical solver can aim at."""

import random
from collections.abc import Iterable, Sequence
from itertools import product
from math import prod

from symgum.terms import (
    NEGATED,
    And,
    Formula,
    Iff,
    Implies,
    Named,
    Not,
    Or,
    Quant,
    Rel,
    Truth,
    conjuncts,
    forall,
    free_symbols,
    fresh,
    substitute,
)

_MOST_BRANCHES = 48
Branch = tuple[Formula, ...]


def negated(claim: Formula) -> Formula:
    """`not claim`, with the `not` moved in by one level."""
    match claim:
        case Not(arg):
            return arg
        case Named(body=body):
            return negated(body)
        case Truth(value):
            return Truth(not value)
        case And(parts):
            return Or(tuple(map(negated, parts)))
        case Or(parts):
            return And(tuple(map(negated, parts)))
        case Implies(premise, conclusion):
            return And((premise, negated(conclusion)))
        case Iff(left, right):
            return Iff(left, negated(right))
        case Quant(op, variables, body):
            return Quant("exists" if op == "forall" else "forall", variables, negated(body))
    return Not(claim)


def opened(claim: Quant, taken: set[str]) -> Formula:
    """The body, with the variables renamed apart from the `taken` names, which gain theirs."""
    renamed = {}
    for variable in claim.variables:
        if variable.name in taken:
            renamed[variable] = fresh(variable, taken | {s.name for s in free_symbols(claim.body)})
        taken.add(renamed.get(variable, variable).name)
    return substitute(claim.body, renamed)


def flattened(parts: Iterable[Formula], taken: set[str]) -> list[Formula]:
    """The conjuncts, with each outer `exists` opened and each `forall` spread over its own conjuncts."""
    found: list[Formula] = []
    for part in (leaf for whole in parts for leaf in conjuncts(whole)):
        match part:
            case Not(arg) if (pushed := negated(arg)) != part:
                found += flattened([pushed], taken)
            case Quant("exists"):
                found += flattened([opened(part, taken)], taken)
            case Quant("forall", variables, body):
                found += [forall([v for v in variables if v in free_symbols(p)], p) for p in conjuncts(body)]
            case _:
                found.append(part)
    return list(dict.fromkeys(found))


def branches(parts: Sequence[Formula]) -> list[Branch]:
    """Conjunctions, each of which implies all the `parts`. If there are too many, a fixed choice of them."""
    choices = [_alternatives(part) for part in parts]
    if prod(map(len, choices)) <= _MOST_BRANCHES:
        picks: Iterable[Sequence[Branch]] = product(*choices)
    else:
        chooser = random.Random(0)
        count = max(_MOST_BRANCHES, *map(len, choices))
        orders = [chooser.sample(choice * (count // len(choice) + 1), count) for choice in choices]
        picks = zip(*orders, strict=True)
    return list(dict.fromkeys(tuple(dict.fromkeys(p for branch in pick for p in branch)) for pick in picks))


def _alternatives(claim: Formula) -> list[Branch]:
    match claim:
        case Truth(value):
            return [()] if value else []
        case Named(body=body):
            return _alternatives(body)
        case And(parts):
            return branches(parts)
        case Or(parts):
            return [branch for part in parts for branch in _alternatives(part)]
        case Implies(premise, conclusion):
            return _alternatives(negated(premise)) + _alternatives(conclusion)
        case Iff(left, right):
            return branches([left, right]) + branches([negated(left), negated(right)])
        case Not(Rel(op, left, right)):
            return [(Rel(NEGATED[op], left, right),)]
        case Not(arg) if (pushed := negated(arg)) != claim:
            return _alternatives(pushed)
    return [(claim,)]
