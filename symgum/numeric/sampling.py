"""Points that meet a set of assumptions: inside it, on its boundaries, and at awkward values."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np

from symgum.numeric.balls import Array, Ball, rounded
from symgum.numeric.branches import branches
from symgum.numeric.comparisons import LIKELY
from symgum.numeric.covariances import realisable
from symgum.numeric.explicit import SEED
from symgum.numeric.laws import NO_LAWS, split_laws
from symgum.numeric.scope import Scope
from symgum.numeric.solving import Effort, propose
from symgum.numeric.subterms import subterms
from symgum.numeric.truth import all_true, has_quantifier, is_search, scalar_unknowns
from symgum.terms import Formula, Kind, Sym, free_symbols

POINTS = 240
_ENOUGH = 12


def symbols_of(parts: Sequence[Formula]) -> list[Sym]:
    return list(dict.fromkeys(symbol for part in parts for symbol in free_symbols(part)))


def meets(conditions: Sequence[Formula], scope: Scope) -> Array:
    """Where the `conditions` hold, and random variables with the scope's covariances exist."""
    good = np.ones(scope.size, dtype=bool)
    for symbol, value in scope.values.items():
        good &= np.isfinite(value.mid) & ((value.mid >= 0) | (symbol.kind is not Kind.NATURAL))
    if len(rows := np.flatnonzero(good)):
        good[rows] = all_true(conditions, scope if good.all() else scope.bind({}, rows)) >= LIKELY
    if scope.laws.entries and len(rows := np.flatnonzero(good)):
        good[rows] = realisable(scope.laws.entries, scope.bind({}, rows)) >= LIKELY
    return good


@lru_cache(maxsize=256)
def sample(assumptions: tuple[Formula, ...], persist: bool = True) -> Scope:
    """Up to about POINTS points, shared among the alternatives; none if none was found, even if we `persist`."""
    symbols = symbols_of(assumptions)
    laws, conditions = split_laws(assumptions, symbols)
    unknowns = scalar_unknowns(symbols, assumptions)
    alternatives = branches(conditions)
    rng = np.random.default_rng(0)
    costly = laws != NO_LAWS or any(map(has_quantifier, conditions))
    total = POINTS // 4 if any(map(is_search, (n for c in conditions for n in subterms(c)))) else POINTS // (1 + costly)
    share = max(24, total // max(len(alternatives), 1)) if symbols else 1
    found: list[Scope] = []
    for effort in (Effort(12), Effort(40, patient=True), Effort(40, width=8, patient=True)):
        for branch in alternatives:
            size = (2 if costly else 4) * share * (4 if effort.patient else 1)
            seeds = Scope({SEED: rounded(rng.integers(0, 2**30, size))}, size)
            moved = size if effort.patient else max(48, size // 4)
            points = propose(branch, unknowns, seeds, laws, rng, effort._replace(moved=moved)).scope
            # A branch implies the conditions, so it is enough to test that.
            rows = np.flatnonzero(meets(branch, points))
            found.append(points.bind({}, _varied(points, rows, unknowns, share)))
        if not persist or sum(points.size for points in found) >= min(_ENOUGH, share):
            break
    order = rng.permutation(sum(points.size for points in found))
    values = {
        s: _joined([points.values[s].spread((points.size,)) for points in found]) for s in (SEED, *unknowns) if found
    }
    return Scope({symbol: value.take(order) for symbol, value in values.items()}, len(order), laws)


def _varied(points: Scope, rows: Array, unknowns: list[Sym], count: int) -> Array:
    """At most `count` of the rows: the simplest points, then an even spread, and repeats only if those are too few."""
    if len(rows) <= count:
        return rows
    first = np.sort(points.bind({}, rows).distinct(unknowns)[0])
    if len(first) <= count:
        return np.concatenate([rows[first], np.delete(rows, first)])[:count]
    simplest = np.argsort(untidiness(points, unknowns)[rows[first]], kind="stable")[: count // 3]
    others = np.delete(first, simplest)
    return rows[[*first[simplest], *others[np.linspace(0, len(others) - 1, count - len(simplest)).astype(int)]]]


def untidiness(points: Scope, symbols: Iterable[Sym]) -> Array:
    """How many of each point's values are not simple fractions."""
    return sum((points.column(symbol) * 96 % 1 != 0 for symbol in symbols), np.zeros(points.size))


def _joined(balls: list[Ball]) -> Ball:
    return Ball(np.concatenate([ball.mid for ball in balls]), np.concatenate([ball.rad for ball in balls]))
