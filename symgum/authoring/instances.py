"""Finds where the left side of an equation stands in a term, also when the equation holds for all values."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from symgum.algebra.ring import normal
from symgum.terms import Add, Bind, Expr, Formula, Quant, Rel, Sym, Term, conjuncts, free_symbols, substitute, walk


def substituted(claims: Sequence[Formula], term: Expr) -> Expr:
    """Also in the terms of a sum or the like, whose own variable an equation for all values may stand for."""
    values = {old: new for claim in claims for old, new in _replacements(claim, term)}
    mentioned = {symbol for claim in claims for symbol in free_symbols(claim)}
    for node in walk(term):
        if isinstance(node, Bind) and node.variable not in mentioned and node not in values:
            bounds = tuple(substituted(claims, bound) for bound in node.args)
            values[node] = replace(node, body=substituted(claims, node.body), args=bounds)
    return substitute(term, values)


def _replacements(claim: Formula, term: Expr, variables: tuple[Sym, ...] = ()) -> Iterator[tuple[Expr, Expr]]:
    """Each part of the term that an equation in the claim rewrites, with its new value."""
    for part in conjuncts(claim):
        if isinstance(part, Quant) and part.op == "forall":
            yield from _replacements(part.body, term, variables + part.variables)
        elif isinstance(part, Rel) and part.op == "==":
            for node in walk(term):
                values: dict[Sym, Expr] = {}
                if isinstance(node, Expr) and _matches(part.left, node, variables, values):
                    yield node, substitute(part.right, values)


def _matches(pattern: Term, term: Term, variables: tuple[Sym, ...], values: dict[Sym, Expr]) -> bool:
    """Adds to `values`. A pattern such as t + 1 matches whatever it can be solved for."""
    if set(free_symbols(pattern)).isdisjoint(variables):
        return pattern == term
    if isinstance(pattern, Sym) and isinstance(term, Expr):
        return values.setdefault(pattern, term) == term
    if isinstance(pattern, Add) and isinstance(term, Expr) and (variable := pattern.terms[0]) in variables:
        return _matches(variable, normal(term - pattern + variable), variables, values)
    ours, theirs = pattern.children(), term.children()
    alike = type(pattern) is type(term) and len(ours) == len(theirs) and _labels(pattern) == _labels(term)
    return alike and all(_matches(p, t, variables, values) for p, t in zip(ours, theirs, strict=True))


def _labels(term: Term) -> list[str]:
    return [field for field in term.fields() if isinstance(field, str)]
