"""Truth in five grades, so that `and` is a minimum, `or` a maximum and `not` a change of sign.

A comparison whose sides differ only by rounding is read as a tie, which gives a likely grade. Only a sure
grade can reject a claim.
"""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from symgum.numeric.balls import CLEAR, TIE, Array, Ball
from symgum.numeric.outcome import Unsupported
from symgum.numeric.subterms import subterms
from symgum.terms import (
    Add,
    Call,
    Div,
    E,
    Eq,
    Expr,
    Mul,
    Neg,
    Pow,
    Rel,
    Relation,
    Term,
    Var,
    expr,
    free_symbols,
    is_integer,
    is_random,
    rational_value,
)

if TYPE_CHECKING:
    from symgum.numeric.scope import Scope

SURE, LIKELY, UNKNOWN = 2, 1, 0
# The truth of each relation where the left side is less, equal and greater.
_OUTCOMES: dict[Relation, tuple[int, int, int]] = {
    "==": (-1, 1, -1),
    "!=": (1, -1, 1),
    "<": (1, -1, -1),
    "<=": (1, 1, -1),
    ">": (-1, -1, 1),
    ">=": (-1, 1, 1),
}
_COARSE = 1e-5  # a tie with a larger error than this shows nothing


def compare(relation: Rel, scope: Scope) -> Array:
    exact, whole, random, jumps = _form(relation)
    if exact is not None:
        return np.int8(exact)
    if random:
        return _compare_random(relation, scope)
    left, right = scope.value(relation.left), scope.value(relation.right)
    grade = graded(relation.op, left, right, whole, scope.laws.drawn != () and scope.space.noisy)
    if scope.tied.any():
        shaky = scope.tied & (jumps | np.isnan(left.mid + right.mid))
        grade = np.where(shaky, np.sign(grade), grade)
    return np.where(scope.doubt, UNKNOWN, grade) if scope.doubt.any() else grade


def graded(op: Relation, left: Ball, right: Ball, whole: bool = False, noisy: bool = False) -> Array:
    """`whole` sides are exact while they are small. The radius of `noisy` sides is the whole tolerance."""
    less, equal, greater = _OUTCOMES[op]
    gap, error = left.mid - right.mid, left.error + right.error
    size = abs(gap)
    apart = np.where(gap > 0, SURE * greater, SURE * less)
    if noisy:
        grade = np.where(size <= TIE * error, equal, apart)
    elif whole and np.all(error < 1e-3):
        grade = np.where(size < 0.5, SURE * equal, apart)
    else:
        tie = (size <= TIE * error) & (error < _COARSE * (1 + abs(left.mid)))
        grade = np.where(size > CLEAR * error, apart, tie * np.where(error == 0, SURE * equal, equal))
    if np.isfinite(gap).all():
        return grade
    undefined = np.isnan(left.mid) | np.isnan(right.mid)
    return np.where(undefined, -SURE, np.where(np.isfinite(gap), grade, UNKNOWN))


def _compare_random(relation: Rel, scope: Scope) -> Array:
    """Random variables are compared at every outcome."""
    if relation.op == "==":
        difference = relation.left - relation.right
        return np.minimum(compare(Eq(E(difference), 0), scope), compare(Eq(Var(difference), 0), scope))
    if not scope.space.concrete:
        raise Unsupported("an inequality between Gaussian variables is not a statement about their moments")
    left, right = scope.random_values(relation.left, relation.right)
    return graded(relation.op, left, right).min(axis=0)


@lru_cache(maxsize=8192)
def _form(relation: Rel) -> tuple[int | None, bool, bool, bool]:
    """Its exact grade if it is arithmetic on numbers; whether it is whole, random, and has a function that jumps."""
    jumps = any(isinstance(node, Call) and node.name in ("sign", "floor", "ceil") for node in subterms(relation))
    whole = is_integer(relation.left) and is_integer(relation.right)
    return None if free_symbols(relation) else _exact(relation), whole, is_random(relation), jumps


def _exact(relation: Rel) -> int | None:
    difference = _folded(relation.left - relation.right)
    if (value := rational_value(difference)) is not None:
        return SURE * _OUTCOMES[relation.op][(value > 0) - (value < 0) + 1]
    for node in subterms(difference):
        match node:
            case Div(_, bottom) if rational_value(bottom) == 0:
                return -SURE
            case Pow(base, exponent) if rational_value(base) == 0 and (rational_value(exponent) or 0) < 0:
                return -SURE
    return None


def _folded(term: Term) -> Expr:
    """The term with abs, min, max and sign of numbers worked out."""
    if not isinstance(term, Add | Mul | Neg | Div | Pow | Call):
        return expr(term)
    term = term.map(_folded)
    if isinstance(term, Call) and term.name in ("abs", "min", "max", "sign"):
        values = [value for arg in term.args if (value := rational_value(arg)) is not None]
        if len(values) == len(term.args):
            x = values[0]
            return expr({"abs": abs(x), "min": min(values), "max": max(values), "sign": (x > 0) - (x < 0)}[term.name])
    return term
