"""Proposes how to lay a model out: which series feed back on each other, the state, and the independent parts."""

from collections.abc import Iterable, Mapping

from symgum.algebra.grids import Field
from symgum.proof.linear.systems import Equations, System, depths_of, read_ahead
from symgum.terms import ZERO, Expr, Sym


def state_space_of(equations: Equations, extra: Iterable[Expr] = ()) -> System:
    """Over the field of the model's coefficients and any `extra` terms."""
    field = Field([ZERO, *equations.coefficients, *extra], sum(equations.depths.values()))
    reach = _reach(equations)
    # A series reaches more than any that it feeds, unless they are in one block; and then they reach the same.
    blocks = sorted(dict.fromkeys(reach[x] for x in equations.sides), key=len, reverse=True)
    places = {block: n for n, block in enumerate(blocks)}
    return System(equations, field, {x: places[reach[x]] for x in equations.sides}, _shifts(equations))


def shares(system: System) -> list[set[Sym]]:
    """The variables of independent systems whose sum is the model. Apart, their formulas keep short denominators."""
    equations = system.equations
    if system.field.numeric or any(u != v for u, v in equations.noises):
        return [{*equations.sides, *equations.sources}]
    reach = _reach(equations)
    looping = [x for x, side in equations.sides.items() if any(source in reach[x] for source, _ in side)]
    groups: dict[tuple[bool, ...], set[Sym]] = {}
    for noise in equations.sources:
        groups.setdefault(tuple(x in reach[noise] for x in looping), set()).update(reach[noise])
    return list(groups.values())


def _reach(equations: Equations) -> dict[Sym, frozenset[Sym]]:
    """Each variable with all that it drives."""
    feeds: dict[Sym, set[Sym]] = {v: set() for v in (*equations.sides, *equations.sources)}
    for target, side in equations.sides.items():
        for source, _ in side:
            feeds[source].add(target)
    return {variable: _closure(variable, feeds) for variable in feeds}


def _closure(start: Sym, feeds: Mapping[Sym, set[Sym]]) -> frozenset[Sym]:
    found, frontier = {start}, feeds[start]
    while frontier:
        found |= frontier
        frontier = set[Sym]().union(*(feeds[v] for v in frontier)) - found
    return frozenset(found)


def _shifts(equations: Equations) -> dict[Sym, int]:
    """Hidden series are read one step ahead, which gives the state of the textbooks, unless that enlarges it."""
    sides, observed = equations.sides, equations.observed
    hidden = [x for x in sides if x not in observed]
    possible = not any(lag == 0 and source in observed for x in hidden for source, lag in sides[x])
    choices = [_with_noises(equations, dict.fromkeys(hidden, ahead)) for ahead in ((1, 0) if possible else (0,))]
    return min(choices, key=lambda shifts: sum(depths_of(read_ahead(sides, shifts).values()).values()))


def _with_noises(equations: Equations, shifts: dict[Sym, int]) -> dict[Sym, int]:
    """Each noise as little ahead as its uses allow."""
    for target, side in equations.sides.items():
        for source, lag in side:
            if source not in equations.sides:
                needed = shifts.get(target, 0) - lag
                shifts[source] = max(shifts.get(source, needed), needed)
    ties: dict[Sym, set[Sym]] = {noise: set() for noise in equations.sources}
    for u, v in equations.noises:
        ties[u].add(v)
        ties[v].add(u)
    return shifts | {u: max((shifts[v] for v in _closure(u, ties) if v in shifts), default=0) for u in ties}
