"""Where x_i and the vector x are read together, x_i is an entry of x, and a sum from 1 to n runs over all of x."""

import re
from dataclasses import replace

from symgum.terms import ONE, Bind, Expr, Index, Sym, Term, free_symbols, substitute, walk

_BOLD = re.compile(r"\\(?:mathbf|boldsymbol|vec)\{(\\?[a-zA-Z]+)\}")


def with_entries(terms: tuple[Term, ...]) -> tuple[Term, ...]:
    symbols = dict.fromkeys(symbol for term in terms for symbol in free_symbols(term))
    arrays = {_BOLD.sub(r"\1", symbol.name): symbol for symbol in symbols if symbol.shape}
    if not arrays:
        return terms
    owners = {
        symbol: array
        for symbol in symbols
        if not symbol.shape
        and (array := arrays.get(symbol.name.rpartition("_")[0]))
        and symbol.name.rpartition("_")[2].replace(",", "") == ("{#1}" if array.shape[1] == 1 else "{#1#2}")
    }
    terms = tuple(_linked(term, owners) for term in terms) if owners else terms
    sized: dict[Sym, Expr] = {}
    for array, lengths in _lengths(terms).items():
        shape = tuple(lengths[n].pop() if len(lengths[n]) == 1 else size for n, size in enumerate(array.shape))
        sized[array] = replace(array, shape=shape)
    return tuple(substitute(term, sized) for term in terms)


def _linked(term: Term, owners: dict[Sym, Sym]) -> Term:
    if isinstance(term, Index) and isinstance(term.base, Sym) and term.base in owners:
        return Index(owners[term.base], (*term.indices, ONE)[:2])
    return term.map(lambda part: _linked(part, owners)) if term.children() else term


def _lengths(terms: tuple[Term, ...]) -> dict[Sym, tuple[set[str], set[str]]]:
    """For each array, the n of the sums from 1 to n over its rows and over its columns."""
    found: dict[Sym, tuple[set[str], set[str]]] = {}
    for node in (node for term in terms for node in walk(term)):
        match node:
            case Bind("sum" | "product", variable, body, (first, Sym(length))) if first == ONE:
                for entry in walk(body):
                    match entry:
                        case Index(Sym(shape=(_, _)) as array, (row, column)):
                            for lengths, index in zip(
                                found.setdefault(array, (set(), set())), (row, column), strict=True
                            ):
                                lengths.update([length] if index == variable else [])
    return found
