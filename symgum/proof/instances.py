"""Chooses the indices at which to use a fact that holds for every whole number."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from symgum.algebra.encoding import atoms_in
from symgum.algebra.ring import constant_value, normal
from symgum.analysis.moments import expand_moments
from symgum.proof import kernel
from symgum.proof.kernel import Fact
from symgum.proof.tactics import by_counting, fixed_symbols, settle, split
from symgum.terms import (
    WHOLE_KINDS,
    Call,
    Expr,
    Formula,
    Implies,
    Index,
    Not,
    Quant,
    Sym,
    free_symbols,
    is_integer,
    substitute,
    walk,
)

Pairs = list[tuple[Expr, Expr]]


def indexed_atoms(claims: Iterable[Formula]) -> list[Expr]:
    """Members of sequences and their moments, outside quantifiers."""
    return list(dict.fromkeys(atom for claim in claims for atom in _indexed_atoms(claim)))


@lru_cache(maxsize=4096)
def _indexed_atoms(claim: Formula) -> list[Expr]:
    atoms = atoms_in([expand_moments(claim)])
    return [atom for atom in atoms if any(isinstance(node, Index) for node in walk(atom))]


def instances(targets: Sequence[Expr], facts: Sequence[Fact]) -> list[Fact]:
    """The instances of the facts that mention one of the `targets`."""
    found: list[Fact] = []
    for general, patterns in filter(None, map(_schema, facts)):
        variables = general.claim.variables if isinstance(general.claim, Quant) else ()
        matches = (_solve(pairs, variables) for p in patterns for target in targets for pairs in _align(p, target))
        for values in dict.fromkeys(filter(None, matches)):
            instance = kernel.specialize(general, dict(values))
            if usable := settle(instance, [hyp for hyp in instance.hyps if hyp not in general.hyps], facts):
                found += _conclusion(usable, facts)
    return split(found)


@lru_cache(maxsize=4096)
def _schema(fact: Fact) -> tuple[Fact, list[Expr]] | None:
    """The fact under one quantifier over its arbitrary whole numbers, and the atoms to match."""
    fixed = fixed_symbols(fact)
    if isinstance(claim := fact.claim, Quant) and claim.op == "forall":
        body = claim.body
        if not fixed.isdisjoint(claim.variables):
            return fact, indexed_atoms([body])
        fact = kernel.specialize(fact, {variable: variable for variable in claim.variables})
    patterns = indexed_atoms([fact.claim])
    variables = [s for s in free_symbols(fact.claim) if s.kind in WHOLE_KINDS and s not in fixed]
    indices = [s for s in variables if any(s in free_symbols(pattern) for pattern in patterns)]
    return (kernel.generalize(fact, indices), patterns) if indices else None


def _conclusion(fact: Fact, facts: Sequence[Fact]) -> list[Fact]:
    while isinstance(claim := fact.claim, Implies):
        if premise := by_counting(claim.premise, facts):
            fact = kernel.detach(fact, premise)
        else:
            return [] if by_counting(Not(claim.premise), facts) else [fact]
    return [fact]


def _align(pattern: Expr, target: Expr) -> Iterator[Pairs]:
    """Each way to pair the indices of two atoms of one shape."""
    match pattern, target:
        case Index(base, indices), Index(other, values) if base == other and len(indices) == len(values):
            yield list(zip(indices, values, strict=True))
        case Call("Cov", (p, q)), Call("Cov", (x, y)):
            for first, second in ((x, y), (y, x)):
                yield from (left + right for left in _align(p, first) for right in _align(q, second))
        case Call(name, (p,)), Call(other_name, (x,)) if name == other_name:
            yield from _align(p, x)
        case Sym(), Sym() if pattern == target:
            yield []


def _solve(pairs: Pairs, variables: tuple[Sym, ...]) -> tuple[tuple[Sym, Expr], ...] | None:
    """Values for all the variables that make each pair equal, found one variable at a time."""
    values: dict[Sym, Expr] = {}
    for index, wanted in sorted(pairs, key=lambda pair: len(set(free_symbols(pair[0])) & set(variables))):
        unknown = [s for s in free_symbols(index) if s in variables and s not in values]
        if len(unknown) == 1 and unknown[0] not in free_symbols(rest := normal(index - unknown[0])):
            values[unknown[0]] = normal(wanted - substitute(rest, values))
        elif unknown or constant_value(substitute(index, values) - wanted) != 0:
            return None
    complete = len(values) == len(variables) and all(map(is_integer, values.values()))
    return tuple((variable, values[variable]) for variable in variables) if complete else None
