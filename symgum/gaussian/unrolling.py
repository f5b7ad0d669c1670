"""Moments as formulas in the parameters, and counterexamples in which every moment comes from the model."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, product
from typing import TypeVar

from symgum.algebra.ring import Ring, atoms_of, canonical, constant_value, normal
from symgum.algebra.solver import BUDGET
from symgum.analysis.entailment import contradictory, entails, has_deep_roots
from symgum.analysis.examples import example
from symgum.analysis.moments import expand_moments
from symgum.gaussian.unfolding import Unfolder
from symgum.proof import kernel
from symgum.proof.kernel import Fact
from symgum.terms import (
    MOMENTS,
    WHOLE_KINDS,
    And,
    Call,
    Eq,
    Expr,
    Formula,
    Index,
    Kind,
    Model,
    Not,
    Quant,
    Rel,
    Sym,
    Term,
    all_of,
    conjuncts,
    expr,
    free_symbols,
    is_random,
    substitute,
    walk,
)

T = TypeVar("T", bound=Term)
_SMALL_INDICES, _ASSIGNMENTS, _HORIZON = (0, 1, 2, 3), 24, 3


def moments_in(term: Term) -> list[Expr]:
    return list(dict.fromkeys(node for node in walk(term) if isinstance(node, Call) and node.name in MOMENTS))


def rewritten(moment: Expr, equation: Fact) -> Expr:
    """The other side of an unfolding, with its moments expanded."""
    claim = expand_moments(equation.claim)
    return claim.right if isinstance(claim, Rel) else moment


class Unroller:
    def __init__(self, facts: Sequence[Fact]) -> None:
        self.unfolder = Unfolder(facts)
        self._values: dict[Expr, Expr] = {}

    def __call__(self, term: T) -> T:
        """The term with every moment unfolded as far as the facts allow."""
        term = expand_moments(term)
        return substitute(term, {moment: self._value(moment) for moment in moments_in(term)})

    def _value(self, moment: Expr) -> Expr:
        if moment not in self._values:
            self._values[moment] = moment  # an equation that leads back to it stops here
            if step := self.unfolder.step(canonical(moment)):
                self._values[moment] = normal(self(rewritten(moment, step[0])))
        return self._values[moment]


def _up_to(claim: Formula, horizon: int) -> Formula:
    """A claim for all natural numbers, at the first few."""
    if isinstance(claim, Quant) and claim.op == "forall" and all(v.kind is Kind.NATURAL for v in claim.variables):
        points = product(map(expr, range(horizon)), repeat=len(claim.variables))
        return all_of(substitute(claim.body, dict(zip(claim.variables, p, strict=True))) for p in points)
    return claim


def _first_steps(claims: Sequence[Formula], horizon: int) -> list[Formula]:
    """The claims at the first few times, in the parameters alone as far as their models allow."""
    parts = [part for claim in claims for part in conjuncts(claim)]
    unroll = Unroller([kernel.assume(part) for part in parts])
    return [unroll(_up_to(part, horizon)) for part in parts if not isinstance(part, Model)]


def cannot_hold(assumptions: Sequence[Formula]) -> bool:
    claims = _first_steps(assumptions, 2)
    variances = [m >= 0 for m in moments_in(And(tuple(claims))) if isinstance(m, Call) and m.args == m.args[:1] * 2]
    return bool(contradictory([*claims, *variances], BUDGET // 10))


def counterexample(claim: Formula, assumptions: Sequence[Formula]) -> dict[Sym, Expr] | None:
    """Values at which every assumption holds and the claim fails."""
    claims = [part for whole in [*assumptions, Not(claim)] for part in conjuncts(whole)]
    everything = And(tuple(claims))
    if has_deep_roots(everything):
        return None
    indices = [s for s in free_symbols(everything) if s.kind in WHOLE_KINDS]
    if not any(isinstance(node, Model) for node in claims) and (found := example(claims)) is not None:
        return found
    points = sorted(product(_SMALL_INDICES, repeat=min(len(indices), 5)), key=sum)
    for point in islice(points, _ASSIGNMENTS):
        times = dict(zip(indices, map(expr, point), strict=False))
        fixed = [substitute(part, times) for part in claims]
        for found in _examples(_first_steps(fixed, _HORIZON)):
            if _holds_always(fixed, found):
                return found | times
    return None


def _examples(claims: Sequence[Formula]) -> Iterator[dict[Sym, Expr]]:
    """Irrational values are hard to check at every time, so each of them is then tried at 1 and 2."""
    if (found := example(claims, BUDGET // 3)) is not None:
        yield found
        irrational = [symbol for symbol, value in found.items() if constant_value(value) is None]
        pinned = ([*claims, Eq(symbol, guess)] for guess in (1, 2) for symbol in irrational)
        yield from filter(None, (example(more, BUDGET // 3) for more in pinned))


def _holds_always(claims: Sequence[Formula], values: Mapping[Sym, Expr]) -> bool:
    """Whether the claims for all times hold at these values of the parameters.

    The moments of a model with constant coefficients and d remembered variables obey a linear recurrence of
    order at most (d + 1)**2, so a linear equation between them that holds so many times holds for ever.
    """
    claims = [substitute(claim, values) for claim in claims]
    models = [claim for claim in claims if isinstance(claim, Model)]
    endless = [claim for claim in claims if isinstance(claim, Quant)]
    if not endless:
        return True
    if len(models) != 1 or not all(map(_is_linear_in_moments, endless)):
        return False
    time, draws = models[0].time, models[0].body
    if not all(_has_constant_coefficients(part, time) for draw in draws for part in (draw.mean, draw.variance)):
        return False
    depth = sum(int(constant_value(substitute(draw.target.indices[0], {time: expr(0)})) or 0) + 1 for draw in draws)
    return entails([], all_of(_first_steps([*models, *endless], (depth + 1) ** 2 + depth)))


def _has_constant_coefficients(term: Term, time: Sym) -> bool:
    members = {node: node.base for node in walk(term) if isinstance(node, Index) and is_random(node)}
    shifts = (constant_value(member.indices[0] - time) for member in members)
    return time not in free_symbols(substitute(term, members)) and (None not in shifts or not members)


def _is_linear_in_moments(claim: Quant) -> bool:
    match claim:
        case Quant("forall", (time,), Rel("==", left, right)) if _has_constant_coefficients(claim.body, time):
            difference = expand_moments(left - right)
            top, bottom = Ring(atoms_of(difference)).ratio(difference)
            return bottom.is_constant() and top.total_degree() <= 1
    return False
