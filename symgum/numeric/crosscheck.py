"""Tests a claim at points that meet its assumptions, and reports a disagreement only once it is sure of it."""

from collections.abc import Iterable, Sequence
from fractions import Fraction

import numpy as np

from symgum.errors import LimitError
from symgum.numeric.balls import Array, rounded
from symgum.numeric.branches import flattened, negated, opened
from symgum.numeric.comparisons import LIKELY, SURE
from symgum.numeric.covariances import is_endless, is_toeplitz
from symgum.numeric.definitions import searchable, with_families_built, with_shares, without_definitions
from symgum.numeric.explicit import SEED
from symgum.numeric.laws import split_laws
from symgum.numeric.matrices import Sizes, has_matrix, lowered, power_names, size_names, with_powers_apart
from symgum.numeric.outcome import CrossCheck, Unsupported
from symgum.numeric.processes import slack_recursions, white_noises, with_members_named
from symgum.numeric.sampling import POINTS, meets, sample, symbols_of, untidiness
from symgum.numeric.scope import Scope
from symgum.numeric.solving import awkward_chances, random_values
from symgum.numeric.spaces import STANDARD_ERRORS, Trajectories
from symgum.numeric.subterms import subterms
from symgum.numeric.truth import has_quantifier, is_search, scalar_unknowns, truth
from symgum.terms import (
    FALSE,
    MOMENTS,
    TRUE,
    And,
    Bind,
    Call,
    Formula,
    Iff,
    Implies,
    Named,
    Not,
    Quant,
    Rel,
    Term,
    conjuncts,
    expr,
    free_symbols,
    substitute,
)

SUBSTITUTION = "substitution at random and boundary points"
INSTANCE = "direct evaluation"
LOADINGS = "propagation of noise loadings"
SIMULATION = f"simulation, within {STANDARD_ERRORS} standard errors"
EIGENVALUES = "eigenvalues of the covariance matrix"
TOEPLITZ = "Toeplitz eigenvalues"
LANDING = "sampled parameters land in the set"
REACHING = "sampled points are reached"
NO_WITNESS = "a search finds no solution"
WITNESS = "a search finds a solution"

_SEARCHED_POINTS, _NESTED_POINTS = 48, 12
_SIMULATED_POINTS, _RUNS = 3, 2000
_SUSPECTS = 6
_NO_POINT = "no point that meets the assumptions was found"


def crosscheck(claim: Formula, assumptions: Sequence[Formula] = ()) -> CrossCheck:
    """Whether `claim` holds for all values of its free symbols that meet the `assumptions`, as far as samples show."""
    with np.errstate(all="ignore"):
        try:
            claim, assumptions = with_families_built(claim, assumptions)
            parts = [claim, *assumptions]
            if not any(map(has_matrix, parts)):
                claim, assumptions = with_shares(claim, assumptions)
                found = _crosscheck(claim, assumptions)
                recursions = list(slack_recursions(assumptions)) if found.detail == _NO_POINT else []
                return _crosscheck(claim, [*assumptions, *recursions]) if recursions else found
            claim, *assumptions = parts = with_powers_apart(with_members_named(parts))
            names = list(dict.fromkeys([*size_names(parts), *power_names(parts)]))
            claim, assumptions = without_definitions(claim, assumptions)
            # Sizes differ from one another, so that a missing transpose does not go unnoticed.
            choices = [{name: 2 + (n + shift) % 2 for n, name in enumerate(names)} for shift in range(1 + bool(names))]
            return _where_testable([_at_sizes(claim, assumptions, sizes) for sizes in choices])
        except (Unsupported, LimitError) as error:
            return CrossCheck(None, detail=error.message)


def _at_sizes(claim: Formula, assumptions: Sequence[Formula], sizes: Sizes) -> CrossCheck:
    entries = [lowered(assumption, sizes) for assumption in assumptions]
    return _crosscheck(lowered(claim, sizes), searchable([*white_noises(entries), *entries]))


def _crosscheck(claim: Formula, assumptions: Sequence[Formula]) -> CrossCheck:
    taken = {symbol.name for symbol in symbols_of([claim, *assumptions])}
    return _decomposed(claim, tuple(flattened(assumptions, taken)), taken, ())


def _decomposed(claim: Formula, premises: tuple[Formula, ...], taken: set[str], methods: tuple[str, ...]) -> CrossCheck:
    """Checks each conclusion in the claim on a sample of its own premises."""
    names = set(taken)
    match claim:
        case Named(body=body):
            return _decomposed(body, premises, names, methods)
        case Quant("forall"):
            return _decomposed(opened(claim, names), premises, names, methods)
        case Iff(left, right):
            directions: list[Formula] = [Implies(p, q) for p, q in ((left, right), (right, left)) if p != FALSE]
            return _combined(_decomposed(direction, premises, names, methods) for direction in directions or [TRUE])
        case Implies(premise, conclusion):
            more = tuple(dict.fromkeys([*premises, *flattened([premise], names)]))
            landing = (LANDING,) if any(map(is_search, conjuncts(premise))) else ()
            return _decomposed(conclusion, more, names, methods + landing)
        case And(parts) if any(isinstance(part, Quant | Iff | Implies | Named) for part in parts):
            return _where_testable([_decomposed(part, premises, names, methods) for part in parts])
    return _check(premises, claim, methods)


def _where_testable(outcomes: list[CrossCheck]) -> CrossCheck:
    """A part or a size at which the premises cannot be met leaves nothing to test, and does not spoil the others."""
    return _combined([outcome for outcome in outcomes if outcome.detail != _NO_POINT] or outcomes)


def _combined(checks: Iterable[CrossCheck]) -> CrossCheck:
    outcomes = []
    for outcome in checks:
        if outcome.agrees is False:
            return outcome
        outcomes.append(outcome)
    methods = tuple(dict.fromkeys(method for outcome in outcomes for method in outcome.methods))
    undecided = [outcome.detail for outcome in outcomes if outcome.agrees is None]
    return CrossCheck(None, methods, undecided[0]) if undecided else CrossCheck(True, methods)


def _related(premises: tuple[Formula, ...], conclusion: Formula) -> tuple[Formula, ...]:
    """The premises that share a symbol with the conclusion, however indirectly."""
    symbols, count = set(free_symbols(conclusion)), -1
    while count < len(symbols):
        count = len(symbols)
        symbols.update(*(free_symbols(p) for p in premises if not symbols.isdisjoint(free_symbols(p))))
    return tuple(p for p in premises if not symbols.isdisjoint(free_symbols(p)))


def _check(premises: tuple[Formula, ...], conclusion: Formula, methods: tuple[str, ...]) -> CrossCheck:
    related = _related(premises, conclusion)
    others = tuple(premise for premise in premises if premise not in related)
    if (others and not sample(others).size) or not sample(related).size:
        if conclusion == FALSE:
            return CrossCheck(True, (NO_WITNESS,))
        return CrossCheck(None, detail=_NO_POINT)
    points = _points(related, conclusion)
    methods = _methods(related, conclusion, points, methods)
    grade = truth(conclusion, points)
    failure = _failure(related, conclusion, points, grade)
    # A thin set of failures, or a degenerate corner of the parameters, is not hit by chance: aim at it.
    if not failure and (LANDING in methods or _fails_thinly(conclusion)) and free_symbols(conclusion):
        searches = any(map(has_quantifier, [conclusion, *filter(_is_partial, related)]))
        if not searches and (aimed := sample((*related, negated(conclusion)), persist=False)).size:
            failure = _failure(related, conclusion, aimed, truth(conclusion, aimed))
            if not failure and _fails_thinly(conclusion):
                return CrossCheck(None, methods, "at some points only rounding separates it from failing")
    if failure:
        if any(map(_is_partial, others)):
            return CrossCheck(None, methods, "it fails where an assumption could be tested only in part")
        return CrossCheck(False, methods, failure)
    agreeing = np.flatnonzero(grade >= LIKELY)
    if len(agreeing) <= 2 * np.count_nonzero(grade < 0):
        return CrossCheck(None, methods, "floating point and search do not decide it at the points tried")
    if points.laws.drawn and not points.laws.entries and _has_moment(conclusion) and not has_quantifier(conclusion):
        methods += (SIMULATION,)
        if failure := _simulated_failure(conclusion, points, agreeing):
            return CrossCheck(False, methods, failure)
    return CrossCheck(True, methods)


def _points(premises: tuple[Formula, ...], conclusion: Formula) -> Scope:
    """The sample of the premises, with values for the symbols that only the conclusion has."""
    base = sample(premises)
    extra = [s for s in scalar_unknowns(free_symbols(conclusion), [conclusion]) if s not in base.values]
    size = max(base.size, POINTS // 2 if premises else 2 * POINTS) if extra else base.size
    if not free_symbols(conclusion):
        size = 1
    elif any(map(_is_double_integral, subterms(conclusion))):
        size = _NESTED_POINTS
    elif any(map(is_search, subterms(conclusion))):
        size = _SEARCHED_POINTS if extra else min(size, _SEARCHED_POINTS)
    elif not premises:
        size = 2 * POINTS
    rng, chances = np.random.default_rng(2), awkward_chances(size)
    values = {symbol: rounded(random_values(symbol, chances, rng)) for symbol in extra}
    if not premises:
        return Scope({**values, SEED: rounded(np.arange(size))}, size)
    return base.bind(values, np.arange(size) % base.size)


def _is_double_integral(term: Term) -> bool:
    return _is_integral(term) and any(_is_integral(node) for node in subterms(term)[1:])


def _is_integral(term: Term) -> bool:
    return isinstance(term, Bind) and term.op == "integral"


def _methods(
    premises: Sequence[Formula], conclusion: Formula, points: Scope, known: tuple[str, ...]
) -> tuple[str, ...]:
    nodes = subterms(conclusion)
    found = list(known)
    if any(map(is_search, nodes)):
        closed = WITNESS if is_search(conclusion) else NO_WITNESS
        found.append(REACHING if free_symbols(conclusion) and not isinstance(conclusion, Not) else closed)
    inner = [split_laws(flattened([n.body], set()), n.variables)[0] for n in _quantifiers([*premises, conclusion])]
    entries = [entry for laws in (points.laws, *inner) for entry in laws.entries]
    if any(entry.row != entry.column for entry in entries):
        found.append(TOEPLITZ if all(map(is_toeplitz, entries)) else EIGENVALUES)
    if not found:
        found.append(SUBSTITUTION if free_symbols(conclusion) or has_quantifier(conclusion) else INSTANCE)
    if points.laws.drawn and any(map(_has_moment, [conclusion, *premises])):
        found.append(LOADINGS)
    return tuple(found)


def _has_moment(claim: Formula) -> bool:
    return any(isinstance(node, Call) and node.name in MOMENTS for node in subterms(claim))


def _quantifiers(parts: Sequence[Formula]) -> list[Quant]:
    return [node for part in parts if has_quantifier(part) for node in subterms(part) if isinstance(node, Quant)]


def _is_partial(premise: Formula) -> bool:
    """Whether it may pass our tests and yet be false. An equation is not expected to hold by chance."""
    body = premise
    while isinstance(body, Implies) or (isinstance(body, Quant) and body.op == "forall"):
        body = body.conclusion if isinstance(body, Implies) else body.body
    return has_quantifier(premise) and not (isinstance(body, Rel) and body.op == "==")


def _fails_thinly(conclusion: Formula) -> bool:
    return any(isinstance(part, Not) or (isinstance(part, Rel) and part.op == "!=") for part in conjuncts(conclusion))


def _failure(premises: tuple[Formula, ...], conclusion: Formula, points: Scope, grade: Array) -> str:
    """A point where the conclusion surely fails, in words; empty if there is none."""
    if not len(suspects := np.flatnonzero(grade < 0)):
        return ""
    sizes = sum(abs(points.column(symbol)) for symbol in points.values if symbol != SEED) + np.zeros(points.size)
    suspects = suspects[np.lexsort((sizes[suspects], untidiness(points, points.values)[suspects]))]
    partial = any(map(_is_partial, premises)) or any(map(is_endless, points.laws.entries))
    if not partial and len(sure := suspects[grade[suspects] == -SURE]):
        return _described(points, sure[0])
    conditions = split_laws(premises, symbols_of(premises))[1]
    # What is only likely is settled at simple rational points, exactly or by longer searches. Such a point is
    # on a boundary or well away from it, where a quantifier that survives the sizes tried can be believed.
    tried = set()
    for row in [*suspects[: _SUSPECTS // 2], *suspects[_SUSPECTS // 2 :][:: len(suspects) // _SUSPECTS + 1]]:
        values = {s: float(points.column(s)[row]) for s in points.values}
        simple = {symbol: _simple(value, 32 if partial else 1000) for symbol, value in values.items()}
        if (key := tuple(value for s, value in simple.items() if s != SEED)) in tried:
            continue
        tried.add(key)
        numbers = {symbol: expr(value) for symbol, value in simple.items()}
        exact, *exact_conditions = (substitute(part, numbers) for part in (conclusion, *conditions))
        for thorough in (False, True):
            point = Scope({s: rounded([float(value)]) for s, value in simple.items()}, 1, points.laws, thorough)
            if not meets(exact_conditions, point)[0] or (verdict := truth(exact, point)[0]) >= 0:
                break
            if thorough and verdict == -SURE:
                return _described(point, 0)
    return ""


def _simple(value: float, largest_denominator: int) -> Fraction:
    near = Fraction(value).limit_denominator(largest_denominator)
    return near if abs(near - value) < 1e-12 else Fraction(round(value * 8), 8)


def _simulated_failure(conclusion: Formula, points: Scope, rows: Array) -> str:
    """Runs the model at the few points that have the fewest zero parameters."""
    zeros = sum(points.column(symbol)[rows] == 0 for symbol in points.values)
    few = points.bind({}, rows[np.argsort(zeros, kind="stable")[:_SIMULATED_POINTS]]).under(points.laws)
    few.use(Trajectories(few, _RUNS))
    failed = np.flatnonzero(truth(conclusion, few) == -SURE)
    return f"in simulation, {_described(few, failed[0])}" if len(failed) else ""


def _described(points: Scope, row: int) -> str:
    shown = {s.name: points.column(s)[row] for s in points.values if not s.name.startswith("#")}
    return "it fails" + " at " * bool(shown) + ", ".join(f"{name} = {value + 0:.6g}" for name, value in shown.items())
