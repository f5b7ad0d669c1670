"""Whether premises entail a claim: the one question that the kernel asks."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from symgum.algebra.domain import defined, guarded, is_arithmetic, is_infinite, is_linear
from symgum.algebra.encoding import Encoding
from symgum.algebra.shapes import holds_matrix, size_names
from symgum.algebra.solver import BUDGET, consistent
from symgum.analysis.bounds import function_bounds, positivity, ranges, tangents
from symgum.analysis.laws import congruences, power_laws
from symgum.analysis.moments import expand_moments
from symgum.analysis.simplifier import Simplifier
from symgum.terms import (
    FALSE,
    MOMENTS,
    And,
    Apply,
    Bind,
    Call,
    Const,
    Formula,
    Index,
    Kind,
    Model,
    Not,
    Pow,
    Rel,
    Sym,
    Term,
    Truth,
    all_of,
    conjuncts,
    free_symbols,
    fresh,
    is_integer,
    per_node,
    rational_value,
    substitute,
    walk,
)

_ALGEBRAIC = {"sqrt", "abs", "sign", "min", "max", "floor", "ceil"}
_DEEPEST_ROOT = 5  # each level doubles the degree, and z3 does not count all of that work


class Attempt(NamedTuple):
    context: Simplifier
    contradictory: bool


def reduced(claims: Sequence[Formula]) -> tuple[Formula, ...]:
    """Equivalent formulas that arithmetic can read."""
    return tuple(expand_moments(guarded(claim)) for claim in claims)


@per_node
def is_analytic(term: Term) -> bool:
    """Whether it holds more than real algebra with shallow roots, whole powers and the moments of linear terms."""
    match term:
        case Model():
            return False
        case Call(name, args) if name not in _ALGEBRAIC and not (name in MOMENTS and all(map(is_linear, args))):
            return True
        case Pow(_, exponent) if not is_integer(exponent) and rational_value(exponent) is None:
            return True
        case Const() | Apply() | Bind("sum" | "product" | "integral" | "between" | "derivative" | "limit"):
            return True
    return holds_matrix(term) or has_deep_roots(term) or any(map(is_analytic, term.children()))


def context_for(terms: Sequence[Term], budget: int = 0) -> Simplifier:
    """A simplifier that knows nothing yet. A size of matrices is the symbol of that name among the terms."""
    named = [symbol for term in terms for symbol in free_symbols(term) if not symbol.shape]
    unnamed = [Sym(name, Kind.NATURAL) for term in terms if holds_matrix(term) for name in size_names(term)]
    return Simplifier({size.name: size for size in [*unnamed, *named]}, budget)


@lru_cache(maxsize=2_000)
def by_normal_forms(claims: tuple[Formula, ...], budget: int = 0) -> Attempt:
    """Without a budget, no solver is called."""
    parts = [part for claim in claims for part in conjuncts(guarded(claim))]
    context = context_for(claims, budget)
    context.learn(part for part in parts if not isinstance(part, Not | Truth))
    denials = (part for part in reversed(parts) if isinstance(part, Not | Truth))
    return Attempt(context, any(context.settle(part) == FALSE for part in denials))


def contradictory(claims: Sequence[Formula], budget: int = BUDGET) -> bool | None:
    """True if the claims cannot all hold; False if no contradiction is found; None if out of budget."""
    return _contradictory(tuple(claims), budget)


@lru_cache(maxsize=20_000)
def _contradictory(claims: tuple[Formula, ...], budget: int) -> bool | None:
    if not budget or any(map(has_deep_roots, claims)):
        return by_normal_forms(claims).contradictory or None
    if not any(map(is_analytic, claims)) and not (claims and _bounds_a_variance(claims[-1])):
        return _by_arithmetic(reduced(claims), budget)
    context, found = by_normal_forms(claims)
    if not found and context.doubted:
        context, found = by_normal_forms(claims, budget // 30)
    found = found or _term_by_term(claims, budget)
    return found or _with_bounds(context, claims, budget) or _by_arithmetic(reduced(claims), budget // 3)


def has_deep_roots(term: Term) -> bool:
    """Such a term stalls z3."""
    return _root_depth(term) > _DEEPEST_ROOT


@per_node
def _root_depth(term: Term) -> int:
    is_root = term.name == "sqrt" if isinstance(term, Call) else isinstance(term, Pow) and not is_integer(term.exponent)
    return is_root + max(map(_root_depth, term.children()), default=0)


def _bounds_a_variance(denied: Formula) -> bool:
    """Of plain random symbols. Processes have rules of their own."""
    if not (isinstance(denied, Not) and isinstance(denied.arg, Rel) and denied.arg.op in ("<=", ">=")):
        return False
    nodes = list(walk(denied))
    return any(isinstance(n, Call) and n.name == "Var" for n in nodes) and not any(isinstance(n, Index) for n in nodes)


def _by_arithmetic(problem: tuple[Formula, ...], budget: int) -> bool | None:
    atoms = Encoding(problem).free
    problem += tuple(power_laws(atoms))
    outcome = consistent(problem, budget)
    if outcome and (extra := tuple(congruences(atoms))):
        outcome = consistent(problem + extra, budget // 10) is not False
    return None if outcome is None else not outcome


def _with_bounds(context: Simplifier, claims: tuple[Formula, ...], budget: int) -> bool | None:
    def normal(claim: Formula) -> Formula:
        return context.settle(guarded(claim), fully=False)

    whole = And(claims)
    problem = [normal(claim) if not isinstance(claim, Not) else context.settle(guarded(claim)) for claim in claims]
    problem += map(normal, [*tangents(whole), *positivity(context, whole)])
    problem += map(normal, function_bounds(Encoding(problem).free))
    problem += [*ranges(Encoding(problem).free), *context.comparisons]
    return _by_arithmetic(tuple(conjuncts(all_of(problem))), budget // 3)


def _term_by_term(claims: tuple[Formula, ...], budget: int) -> bool:
    """One finite sum is at least another over the same range, if each of its terms is."""
    *premises, denied = claims
    match denied:
        case Not(Rel("<=" | ">=" as op, Bind("sum") as left, Bind("sum") as right) as claim) if is_arithmetic(claim):
            if left.args != right.args or any(map(is_infinite, left.args)):
                return False
            names = [symbol.name for part in claims for symbol in free_symbols(part)]
            index, (lower, upper) = fresh(Sym("#term", Kind.INTEGER), names), left.args
            first, second = (substitute(side.body, {side.variable: index}) for side in (left, right))
            known = [*premises, lower <= index, index <= upper, defined(first), defined(second)]
            exist = entails(premises, defined(left) & defined(right), 0)
            return exist and entails(known, Rel(op, first, second), budget)
    return False


def entails(premises: Sequence[Formula], claim: Formula, budget: int = BUDGET) -> bool:
    return bool(contradictory([*premises, Not(claim)], budget))
