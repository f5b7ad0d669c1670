"""The grade of any formula at many points. Quantifiers are tried at small whole numbers, or searched."""

from collections.abc import Iterable
from functools import lru_cache, reduce
from itertools import product

import numpy as np

from symgum.numeric.balls import Array, rounded
from symgum.numeric.branches import branches, flattened, negated
from symgum.numeric.comparisons import LIKELY, SURE, UNKNOWN, compare, graded
from symgum.numeric.covariances import FAR_SIZE, FARTHEST_SIZE, realisable
from symgum.numeric.laws import NO_LAWS, model_rules, sequences_in, split_laws
from symgum.numeric.matrices import POWER
from symgum.numeric.outcome import Unsupported
from symgum.numeric.scope import Scope
from symgum.numeric.solving import REACHED, Effort, propose
from symgum.numeric.spaces import shape_parameters
from symgum.numeric.subterms import subterms
from symgum.terms import (
    MOMENTS,
    WHOLE_KINDS,
    And,
    Bind,
    Call,
    Expr,
    Formula,
    Iff,
    Implies,
    Kind,
    Model,
    Named,
    Not,
    Or,
    Pow,
    Pred,
    Quant,
    Rel,
    Sym,
    Term,
    Truth,
    bound_by,
    free_symbols,
    is_random,
    rational_value,
)

_NEARLY = 1e-3
# Rounds of search, each with the starts that it shares among the points still open.
_QUICK = (Effort(32, starts=192), Effort(32, starts=256), Effort(32, starts=256))
_THOROUGH = (Effort(40, starts=256), Effort(50, width=4, patient=True, starts=256))
_TAME = 1000


def truth(claim: Formula, scope: Scope) -> Array:
    return np.broadcast_to(_truth(claim, scope), scope.size)


def all_true(parts: Iterable[Formula], scope: Scope) -> Array:
    """The grade of a conjunction. Its quantified parts are tried only where the rest may hold."""
    grade = np.full(scope.size, SURE)
    for part in sorted(parts, key=has_quantifier):
        if not has_quantifier(part):
            grade = np.minimum(grade, _truth(part, scope))
        elif len(rows := np.flatnonzero(grade >= UNKNOWN)):
            grade[rows] = np.minimum(grade[rows], _truth(part, scope.bind({}, rows)))
    return grade


@lru_cache(maxsize=8192)
def has_quantifier(claim: Formula) -> bool:
    return isinstance(claim, Quant) or any(has_quantifier(c) for c in claim.children() if isinstance(c, Formula))


def is_search(claim: Term) -> bool:
    """Whether it asks for real numbers that meet some conditions."""
    return isinstance(claim, Quant) and claim.op == "exists" and any(v.kind is Kind.REAL for v in claim.variables)


def scalar_unknowns(symbols: Iterable[Sym], parts: Iterable[Formula]) -> list[Sym]:
    """The numbers to choose for these symbols. Sequences and functions need none."""
    sequences = frozenset().union(*map(sequences_in, parts))
    single = [s for s in symbols if s not in sequences and s.kind is not Kind.FUNCTION]
    return [u for s in single for u in (shape_parameters(s) if s.kind is Kind.RANDOM else (s,))]


def _truth(claim: Formula, scope: Scope) -> Array:
    match claim:
        case Rel():
            return compare(claim, scope)
        case And(parts):
            return reduce(np.minimum, [_truth(part, scope) for part in parts])
        case Or(parts):
            return reduce(np.maximum, [_truth(part, scope) for part in parts])
        case Not(arg):
            return -_truth(arg, scope)
        case Implies(premise, conclusion):
            return np.maximum(-_truth(premise, scope), _truth(conclusion, scope))
        case Iff(left, right):
            p, q = _truth(left, scope), _truth(right, scope)
            return np.minimum(np.maximum(-p, q), np.maximum(p, -q))
        case Named(body=body):
            return _truth(body, scope)
        case Truth(value):
            return np.int8(SURE if value else -SURE)
        case Pred("integer", (arg,)):
            number = scope.value(arg)
            return np.where(scope.doubt, UNKNOWN, graded("==", number, rounded(np.rint(number.mid))))
        case Pred("defined", (arg,)):
            undefined = np.isnan(np.atleast_2d(scope.value(arg).mid)).any(axis=0)  # at any outcome
            return np.where(scope.doubt, UNKNOWN, np.where(undefined, np.where(scope.tied, -LIKELY, -SURE), SURE))
        case Quant(op, variables, body) if _are_whole(variables, body):
            return _for_whole(variables, body, scope) if op == "forall" else -_for_whole(variables, Not(body), scope)
        case Quant("exists"):
            return _once_per_point(claim, scope)
        case Quant():
            return -_once_per_point(Quant("exists", claim.variables, negated(claim.body)), scope)
        case Model() if set(model_rules(claim)) <= set(scope.laws.rules):
            return np.int8(SURE)
    raise Unsupported("a model can be assumed, or said to exist, but not tested")


def _are_whole(variables: tuple[Sym, ...], body: Formula) -> bool:
    return all(v.kind in WHOLE_KINDS and v not in sequences_in(body) for v in variables)


def _for_whole(variables: tuple[Sym, ...], body: Formula, scope: Scope) -> Array:
    """Never sure that it holds, since only some values are tried."""
    # A premise about a sequence must hold at every member that the conclusion may reach.
    counts = {1: 40, 2: 16} if scope.thorough and sequences_in(body) and not has_quantifier(body) else {1: 6, 2: 4}
    count = counts.get(len(variables), 3)
    near = [range(0 if v.kind is Kind.NATURAL else -count // 2, count) for v in variables]
    grade = np.minimum(LIKELY, _instances(variables, list(product(*near)), body, scope).min(axis=0))
    if len(variables) > 1 or any(s.kind is Kind.RANDOM or s in sequences_in(body) for s in free_symbols(body)):
        return grade
    if has_quantifier(body) or any(isinstance(node, Bind) for node in subterms(body)):
        stages = [[FAR_SIZE], [FARTHEST_SIZE]] if scope.thorough else [[FAR_SIZE]]
    else:
        stages = [[6, 7, 8, 9, 10, 15, 24, 49, 100, 301, 1000, 10**4 + 1, 10**6]]
    for stage in stages:
        if len(rows := np.flatnonzero(grade > UNKNOWN)):
            far = _instances(variables, [(n,) for n in stage], body, scope.bind({}, rows))
            grade[rows] = np.where((far == -SURE).any(axis=0), -SURE, LIKELY)
    return grade


def _instances(variables: tuple[Sym, ...], values: list[tuple[int, ...]], body: Formula, scope: Scope) -> Array:
    columns = np.repeat(np.array(values).T, scope.size, axis=1)
    rows = np.tile(np.arange(scope.size), len(values))
    inner = scope.bind(dict(zip(variables, map(rounded, columns), strict=True)), rows)
    return truth(body, inner).reshape(len(values), scope.size)


def _once_per_point(claim: Quant, scope: Scope) -> Array:
    """Searches are dear, and samples repeat their awkward values."""
    symbols = free_symbols(claim)
    if not all(symbol in scope.values for symbol in symbols):
        return _exists(claim, scope)
    first, same = scope.distinct(symbols)
    return _exists(claim, scope.bind({}, first))[same]


def _is_tame(claim: Formula) -> bool:
    """Whether it is algebraic with modest numbers, so that any witness should be within the reach of a search."""
    nodes = subterms(claim)
    numbers = [value for node in nodes if isinstance(node, Expr) and (value := rational_value(node)) is not None]
    algebraic = all(node.name in ("abs", "sqrt", "min", "max", *MOMENTS) for node in nodes if isinstance(node, Call))
    algebraic = algebraic and not _rates(claim) and POWER not in nodes
    return algebraic and all(max(abs(value.numerator), value.denominator) <= _TAME for value in numbers)


def _rates(claim: Formula) -> list[Sym]:
    """The bound symbols that are raised to a power which a whole number runs through."""
    counters = {v for node in subterms(claim) for v in bound_by(node) if v.kind in WHOLE_KINDS}
    powers = [n for n in subterms(claim) if isinstance(n, Pow) and not counters.isdisjoint(free_symbols(n.exponent))]
    return [power.base for power in powers if isinstance(power.base, Sym) and power.base not in free_symbols(claim)]


def _exists(claim: Quant, scope: Scope) -> Array:
    """Sure where a witness is found. That none exists is sure only after a thorough search came nowhere near."""
    outer = free_symbols(claim)
    parts = flattened([claim], {symbol.name for symbol in (*outer, *scope.values)})
    symbols = [s for s in dict.fromkeys(s for part in parts for s in free_symbols(part)) if s not in outer]
    own, rest = split_laws(parts, symbols)
    laws = None if own == NO_LAWS else scope.laws.joined(own, symbols)
    unknowns = scalar_unknowns(symbols, parts)
    # A search covers only real numbers and sequences that the laws fix, so only then does its failure count.
    searched = all(s in own.sequences or (s in unknowns and s.kind is Kind.REAL) for s in symbols)
    searched = searched and not any(free in free_symbols(p) for p in rest for free, *_ in own.entries)
    rates = [rate for rate in _rates(claim) if rate in unknowns]

    def tested(points: Scope) -> Array:
        grade = all_true(rest, points)
        for rate in rates:  # one that is all but 1 would pass at every time tried, whatever it bounds
            gap = abs(abs(points.column(rate)) - 1)
            grade = np.where((gap > 0) & (gap < _NEARLY), np.minimum(grade, UNKNOWN), grade)
        return np.minimum(grade, realisable(own.entries, points)) if own.entries else grade

    if not unknowns:
        grade = tested(scope if laws is None else scope.under(laws))
        return grade if searched else np.maximum(grade, -LIKELY)
    rng = np.random.default_rng(1)
    by_distance = searched and not own.entries
    grade = np.full(scope.size, -SURE if scope.thorough and searched and _is_tame(claim) else -LIKELY)
    for effort in _THOROUGH if scope.thorough else _QUICK:
        before = np.count_nonzero(grade < LIKELY)
        for branch in branches(rest):
            if not len(rows := np.flatnonzero(grade < LIKELY)):
                return grade
            starts = 4 * max(1, (effort.starts or 0) // (4 * len(rows)))
            problems = scope.bind({}, np.repeat(rows, starts))
            found = propose(branch, unknowns, problems, laws, rng, effort._replace(starts=starts))
            verdict = tested(found.scope)
            # At a multiple root the solver converges too slowly for a tie, so a very small miss counts too.
            measured = by_distance and all(isinstance(part, Rel) and not is_random(part) for part in branch)
            unmeasured = np.isinf(found.miss) | (not measured)
            doubtful = scope.thorough & ((found.miss < _NEARLY) | (unmeasured & (verdict == UNKNOWN)))
            near = np.where((found.miss < REACHED) & measured, LIKELY, np.where(doubtful, UNKNOWN, -SURE))
            reached = np.where(verdict >= LIKELY, verdict if any(map(has_quantifier, rest)) else SURE, near)
            grade[rows] = np.maximum(grade[rows], reached.reshape(len(rows), starts).max(axis=1))
        if not scope.thorough and np.count_nonzero(grade < LIKELY) == before:
            break
    return grade
