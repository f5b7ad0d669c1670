"""Moves random points onto a conjunction: by assignment where it names a value, and by Gauss-Newton otherwise.

It only proposes. Whoever uses the points tests them against the formula itself.
"""

from collections.abc import Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from symgum.numeric.balls import EPSILON, Array, Ball, rounded
from symgum.numeric.branches import Branch
from symgum.numeric.laws import Laws, sequences_in
from symgum.numeric.scope import Scope
from symgum.terms import (
    WHOLE_KINDS,
    ZERO,
    Expr,
    Formula,
    Kind,
    Quant,
    Rel,
    Sym,
    expr,
    free_symbols,
    is_integer,
    is_random,
    substitute,
)

_AWKWARD = np.array([0, 0, 0, 0, 1, 1, 1, -1, -1, -1, 0.5, 0.5, -0.5, -0.5, 2, -2, 0.25, -0.25, 0.75, -0.75, 1.5, 3])
_STEP = 1e-7
_REVIEW = 4
REACHED = 1e-8
_GRID = 12  # solutions are rounded to multiples of its inverse, where rounding may be all that parts them


class Plan(NamedTuple):
    """Assignments in order, then the gaps to close: `zeros` must vanish, and `signs` be positive or nonnegative."""

    assigned: tuple[tuple[Sym, Expr], ...]
    zeros: tuple[Expr, ...]
    signs: tuple[Expr, ...]
    strict: tuple[bool, ...]
    nonnegative: frozenset[Sym]
    moved: tuple[Sym, ...]


class Effort(NamedTuple):
    """For a sample, only so many points are `moved`, some of them onto a boundary.

    For a search, each run of so many `starts` is one problem, which ends when one of them solves it.
    """

    steps: int
    width: int = 1
    patient: bool = False
    moved: int | None = None
    starts: int | None = None


class Proposal(NamedTuple):
    """`miss` is the least by which each point broke a condition, at any step."""

    scope: Scope
    miss: Array


def random_values(symbol: Sym, awkward: Array, rng: np.random.Generator, width: int = 1) -> Array:
    """One value for each chance in `awkward` of being 0, 1, -1 or the like."""
    size = len(awkward)
    if symbol.kind in WHOLE_KINDS:
        return rng.integers(0 if symbol.kind is Kind.NATURAL else -3 * width, 6 * width, size).astype(float)
    kind, scale, value, pick = rng.random((4, size))
    plain = (2 * value - 1) * np.where(scale < 0.65, 1.2, 3.0 * width)
    special = _AWKWARD[(pick * len(_AWKWARD)).astype(int)]
    # Degenerate cases need several zeros at once.
    return np.where(kind < awkward, np.where((scale % 0.1 < 0.04) & (awkward > 0.5), 0.0, special), plain)


def awkward_chances(size: int) -> Array:
    return np.resize([0.0, 0.3, 0.6, 1.0], size)


def _instances(part: Formula) -> list[Formula]:
    if isinstance(part, Quant) and part.op == "forall" and all(v.kind is Kind.NATURAL for v in part.variables):
        times = product(range(3), repeat=len(part.variables))
        return [substitute(part.body, dict(zip(part.variables, map(expr, t), strict=True))) for t in times]
    return [part]


@lru_cache(maxsize=1024)
def _plan(branch: Branch, unknowns: tuple[Sym, ...], searching: bool) -> Plan:
    relations = [r for part in branch for r in _instances(part) if isinstance(r, Rel) and not is_random(r)]
    values: dict[Sym, Expr] = {}
    needs: dict[Sym, set[Sym]] = {}  # every symbol that an assigned value rests on, however indirectly
    zeros, signs, strict, nonnegative = [], [], [], set()
    for relation in sorted(relations, key=lambda r: len(free_symbols(r))):
        left, right = relation.left, relation.right
        if relation.op == "==":
            for name, value in ((left, right), (right, left)):
                used = {s for direct in free_symbols(value) for s in (direct, *needs.get(direct, ()))}
                plain = not sequences_in(value) and all(s.kind is not Kind.RANDOM for s in used)
                if isinstance(name, Sym) and name in unknowns and name not in values and name not in used and plain:
                    if name.kind in WHOLE_KINDS and not is_integer(value):
                        continue
                    needs = {s: rest | used if name in rest else rest for s, rest in needs.items()} | {name: used}
                    values[name] = value
                    break
            else:
                zeros.append(left - right)
        elif relation.op == "!=":
            if searching:
                signs.append(abs(left - right))
                strict.append(True)
        else:
            small, large = (left, right) if relation.op in ("<", "<=") else (right, left)
            signs.append(large if small == ZERO else large - small)
            strict.append(relation.op in ("<", ">"))
            if small == ZERO and isinstance(large, Sym):
                nonnegative.add(large)
    order = sorted(values, key=lambda name: len(needs[name] & values.keys()))
    direct = {s for gap in (*zeros, *signs) for s in free_symbols(gap)}
    used = direct.union(*(needs.get(s, ()) for s in direct))
    hidden = any(s.kind is Kind.RANDOM for s in used) or any(map(sequences_in, (*zeros, *signs)))
    moved = tuple(s for s in unknowns if s.kind is Kind.REAL and s not in values and (hidden or s in used))
    return Plan(
        tuple((s, values[s]) for s in order), tuple(zeros), tuple(signs), tuple(strict), frozenset(nonnegative), moved
    )


def _completed(plan: Plan, scope: Scope, laws: Laws | None) -> Scope:
    for name, value in plan.assigned:
        scope.values[name] = scope.value(value).spread((scope.size,))
    return scope if laws is None else scope.under(laws)


def propose(
    branch: Branch, unknowns: Sequence[Sym], outer: Scope, laws: Laws | None, rng: np.random.Generator, effort: Effort
) -> Proposal:
    """Values of the `unknowns` at each point of `outer`. `laws` replace those of `outer`, and may use the unknowns."""
    plan = _plan(branch, tuple(unknowns), effort.starts is not None)
    chances = awkward_chances(outer.size)
    starts = {symbol: random_values(symbol, chances, rng, effort.width) for symbol in unknowns}
    for symbol in plan.nonnegative & starts.keys():
        starts[symbol] = abs(starts[symbol])
    values = {symbol: rounded(start) for symbol, start in starts.items()}
    miss = np.full(outer.size, np.inf)
    if plan.moved:
        count = min(effort.moved or outer.size, outer.size)
        x = np.array([starts[symbol] for symbol in plan.moved])
        used = {s for term in (*plan.zeros, *plan.signs, *(v for _, v in plan.assigned)) for s in free_symbols(term)}
        fixed = outer.bind({s: Ball(v) for s, v in starts.items() if s not in plan.moved})
        if used <= {*fixed.values, *plan.moved}:  # no sequence or function needs the other values
            fixed.values = {s: Ball(v.mid) for s, v in fixed.values.items() if s in used}
        x[:, :count], miss[:count] = _newton(plan, x[:, :count], fixed, laws, rng, effort)
        if plan.zeros:
            x[:, count:] = _simple(x[:, count:])
        for symbol, column in zip(plan.moved, x, strict=True):
            slack = np.where((column == starts[symbol]) | (column == 0), 0.0, 2 * EPSILON * (1 + abs(column)))
            values[symbol] = Ball(column, EPSILON * abs(column) + slack)
    return Proposal(_completed(plan, outer.bind(values), laws), miss)


def _simple(x: Array) -> Array:
    return np.rint(x * _GRID) / _GRID


def _measured(plan: Plan, x: Array, rows: Array, fixed: Scope, laws: Laws | None) -> tuple[Array, Array, Array]:
    """The gaps at the points `x`, their slopes, and by how much each point breaks the conditions."""
    n, gaps, equations = len(x), (*plan.zeros, *plan.signs), len(plan.zeros)
    probes = (x[:, None, :] + _STEP * np.eye(n, n + 1, k=1)[:, :, None]).reshape(n, -1)
    scope = fixed.bind(dict(zip(plan.moved, map(Ball, probes), strict=True)), np.tile(rows, n + 1))
    scope = _completed(plan, scope, laws)
    table: Array = np.empty((len(gaps), scope.size))
    for line, gap in zip(table, gaps, strict=True):
        line[:] = scope.value(gap).mid
    table = table.reshape(len(gaps), n + 1, -1)
    value, signs = table[:, 0], table[equations:, 0]
    broken = np.concatenate([abs(value[:equations]), -signs]).max(axis=0, initial=0.0)
    for name, _ in plan.assigned:
        broken += 0 * scope.values[name].mid[: len(rows)]  # undefined where an assigned value is
    if any(plan.strict):
        slack = signs[list(plan.strict)].min(axis=0)
        # On the edge of an open set, slack is bought by missing the other conditions.
        broken += np.where(slack < 1e-12 + 100 * broken, 1.0, np.where(slack < 1e-4, 1e-6, 0.0))
    return value, (table[:, 1:] - table[:, :1]) / _STEP, broken


def _newton(
    plan: Plan, x: Array, fixed: Scope, laws: Laws | None, rng: np.random.Generator, effort: Effort
) -> tuple[Array, Array]:
    """Levenberg-Marquardt on the equations and the broken inequalities of every point at once."""
    (n, count), equations, varied = x.shape, len(plan.zeros), effort.moved is not None
    # Some points keep their awkward values, so that the special cases are met.
    free = ~(np.isin(x, _AWKWARD) & (rng.random(x.shape) < (0.7 if varied else 0.3)))
    strict = np.array([False] * equations + list(plan.strict))[:, None]
    inside = (rng.random((len(strict), count)) < 0.7) | strict
    margin = np.where(inside, 0.3 * rng.random(inside.shape) ** 3, 0.0)
    held = ~inside & (rng.random(inside.shape) < varied / max(len(plan.signs), 1.5))
    margin[:equations], held[:equations] = 0.0, True
    threshold = np.where(strict, 1e-6, np.where(inside, 0.0, 1e-9))
    rows, miss, regular = np.arange(count), np.full(count, np.inf), np.zeros(count, dtype=bool)
    x, earlier, earlier_distance = x.copy(), x.copy(), np.full(count, np.inf)
    for turn in range(1, effort.steps + 1):
        here = x[:, rows]
        value, slopes, broken = _measured(plan, here, rows, fixed, laws)
        reach = 1 + (here * here).max(axis=0)
        miss[rows] = np.fmin(miss[rows], broken * reach)  # so that running off to infinity is no approach
        norm = np.sqrt((slopes * slopes).sum(axis=1))
        active = (held[:, rows] | (value < threshold[:, rows])) & np.isfinite(norm)
        weight = np.where(active, 1 / (norm + 1e-9), 0.0)
        residual = np.where(active, (value - margin[:, rows]) * weight, 0.0)
        jacobian = np.where(active[:, None] & free[:, rows], slopes * weight[:, None], 0.0).transpose(2, 0, 1).copy()
        distance = (residual * residual).sum(axis=0)
        transposed = jacobian.transpose(0, 2, 1)
        normal = transposed @ jacobian + (np.minimum(0.3 * distance / reach, 1e6) + 1e-10)[:, None, None] * np.eye(n)
        step = np.linalg.solve(normal, transposed @ residual.T[:, :, None])[:, :, 0].T
        x[:, rows] = here = here - step
        done = distance < 1e-19
        regular[rows] = done & ~(active & (norm < 1e-5)).any(axis=0)
        going = ~done & (abs(step).max(axis=0) > 1e-4 * np.minimum(np.sqrt(distance), 1))
        if turn % _REVIEW == 0:
            # What is creeping towards zero is put there, and what makes no headway is dropped.
            creeping = going & (abs(here) < np.minimum(0.02, abs(earlier[:, rows]) / 3)) & (turn > _REVIEW)
            x[:, rows], free[:, rows] = np.where(creeping, 0.0, here), free[:, rows] & ~creeping
            going &= effort.patient | (distance < earlier_distance[rows] / 4)
            earlier[:, rows], earlier_distance[rows] = here, distance
        if effort.starts:
            solved: Array = (miss < REACHED).reshape(-1, effort.starts).any(axis=1)
            going &= ~solved[rows // effort.starts] | (miss[rows] < REACHED) & (distance < 1e-14) & (turn < 12)
        if not len(rows := rows[going]):
            break
    # Near a multiple root a point passes for a solution while it is still far off: only a simple value is believed.
    simple = _simple(x)
    return np.where(~regular | (abs(x - simple) < 1e-7), simple, x), miss
