"""Search for a sign that a series, an integral or a limit exists only at isolated values of its parameters, if at all.

A claim that is `given` its existence would say nothing. Nothing here is trusted: it can only withhold a proof.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from symgum.algebra.domain import defined, guarded, is_infinite
from symgum.algebra.shapes import holds_matrix
from symgum.analysis.context import Context, Stuck, involving
from symgum.analysis.entailment import context_for
from symgum.analysis.kernels import Range, inside, is_ordered, profile
from symgum.analysis.limits import one_sided
from symgum.analysis.quotients import MINUS_ONE, factors, multiplied, split, tidy
from symgum.analysis.rewriting import exists
from symgum.terms import (
    ONE,
    ZERO,
    Apply,
    Bind,
    Call,
    Expr,
    Formula,
    Index,
    Pow,
    Pred,
    Rel,
    Sym,
    conjuncts,
    free_symbols,
    log,
    rename_bound,
    walk,
)

_MOST_RATES = 3


class _Approach(NamedTuple):
    """A variable that tends to a point, from above for side 1 and from below for -1."""

    context: Context
    variable: Sym
    point: Expr
    side: int

    def distance(self) -> Expr:
        return abs(self.variable if is_infinite(self.point) else self.variable - self.point)

    def limit(self, term: Expr) -> Expr | None:
        with suppress(Stuck):
            return tidy(one_sided(self.context, term, self.variable, self.point, self.side))
        return None


def asks_too_much(conditions: Sequence[Formula], assumptions: Sequence[Formula]) -> bool:
    """Whether one of the side conditions says that something exists which is seen not to."""
    wanted = [node.args[0] for part in conditions for node in walk(part) if isinstance(node, Pred)]
    terms = [t for t in wanted if isinstance(t, Bind) and t.op in ("sum", "integral", "limit") and not holds_matrix(t)]
    facts = tuple(fact for fact in (*assumptions, *conditions) if not isinstance(fact, Pred))
    return any(_diverges(rename_bound(term), facts, True) for term in terms)


@lru_cache(maxsize=1_024)
def _diverges(term: Bind, facts: tuple[Formula, ...], by_cases: bool) -> bool:
    """A rate is zero only at isolated values of the parameters, so its two signs are all the cases."""
    context = context_for((term, *facts))
    context.learn(part for fact in facts for part in conjuncts(guarded(fact)))
    if term.op == "limit":
        approaches = (_Approach(context, term.variable, term.args[0], side) for side in (1, -1))
        return all(_leaves_the_domain(near, term.body) for near in approaches)
    with suppress(Stuck):
        if exists(context, term):
            return False
        span = inside(context, term)
        if any(_fails(_Approach(context, span.variable, *place), span, term.op) for place in _places(span, term.op)):
            return True
        for rate in islice(_rates(span), _MOST_RATES if by_cases else 0):
            cases = [side * rate > 0 for side in (1, -1) if not context.holds(side * rate <= 0)]
            if cases and all(_diverges(term, (*facts, case), False) for case in cases):
                return True
    return False


def _rates(span: Range) -> Iterator[Expr]:
    """The parameters whose signs say whether a piece grows, and whether it is more than 1/x."""
    x = span.variable
    for _, kernel in split(span.context.rewrite(span.body), involving(x)):
        found = profile(span.context, kernel, x)
        for key, rate in found.rates.items():
            if free_symbols(rate):
                yield from (rate + found.degree + 1, rate + found.degree) if key == log(x) else (rate,)


def _places(span: Range, op: str) -> Iterator[tuple[Expr, int]]:
    """The ends, and the zeros of linear divisors between them."""
    yield from (end for end in ((span.lower, 1), (span.upper, -1)) if op == "integral" or is_infinite(end[0]))
    x, inner = span.variable, span.context
    for factor, power in factors(inner.rewrite(span.body))[1] if op == "integral" else ():
        if power < 0 and (parts := {k: c for c, k in split(factor, involving(x))}).keys() - {ONE} == {x}:
            pole = tidy(-parts.get(ONE, ZERO) / parts[x])
            if is_ordered(inner, span.lower, pole, strictly=True) and is_ordered(
                inner, pole, span.upper, strictly=True
            ):
                yield pole, 1


def _fails(near: _Approach, span: Range, op: str) -> bool:
    if _leaves_the_domain(near, span.body):
        return True
    body = span.context.simplify(span.body)
    if any(isinstance(node, Apply | Index) and near.variable in free_symbols(node) for node in walk(body)):
        return False
    if op == "sum":  # the ratio test
        ratio = near.limit(span.context.simplify(body / span.at(body, near.variable - near.side)))
        if body != ZERO and ratio is not None and near.context.holds(ratio**2 < 1):
            return True
    return _is_too_large(near, body) or _keeps_swinging(near, body)


def _leaves_the_domain(near: _Approach, body: Expr) -> bool:
    """Whether something that must not be negative becomes so."""
    needs = [part for part in conjuncts(defined(body)) if isinstance(part, Rel) and part.op in (">", ">=")]
    gaps = [need.left - need.right for need in needs if near.variable in free_symbols(need)]
    ratios = (near.limit(gap / near.distance() ** n) for gap in gaps for n in range(3))
    return any(ratio is not None and near.context.holds(ratio < 0) for ratio in ratios)


def _is_too_large(near: _Approach, body: Expr) -> bool:
    """By limit comparison with 1/x, with 1/(x log x), or with one of its own pieces that is at least 1/x."""
    least = 1 / near.distance()
    large = [k for _, k in split(body, involving(near.variable)) if near.limit(least / k) is not None]
    return any(near.limit(body / model) not in (None, ZERO) for model in (*large, least, least / log(least)))


def _keeps_swinging(near: _Approach, body: Expr) -> bool:
    """Whether a piece is a wave of fixed period, whose amplitude does not tend to zero."""
    x = near.variable

    def is_wave(factor: Expr) -> bool:
        if isinstance(factor, Call) and factor.name in ("sin", "cos"):
            return x not in free_symbols(tidy(factor.args[0] / x))
        return factor == Pow(MINUS_ONE, x)

    for _, kernel in split(body, involving(x)) if is_infinite(near.point) else ():
        powers = factors(kernel)[1]
        rest = tuple((factor, power) for factor, power in powers if not is_wave(factor))
        if rest != powers and near.limit(1 / multiplied(rest)) is not None:
            return True
    return False
