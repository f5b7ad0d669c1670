"""Advice for `steps` that removes the quantifiers that algebra alone can remove. It is not trusted."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from symgum.algebra.blocks import apart, block_of, bound_in, is_quantified, signs_in, variables_in
from symgum.algebra.polyhedra import cover_by_examples
from symgum.algebra.polynomials import profile
from symgum.algebra.signs import NEGATIVE, NULL, POSITIVE, Flag, Join, Sign, required, sign
from symgum.algebra.simplifying import NONZERO, always, known_from
from symgum.algebra.splitting import (
    combine_equations,
    equations_in,
    in_turn,
    only,
    reduce_by_equation,
    refute_early,
    solve_linear,
    solve_outright,
    split_equations,
)
from symgum.algebra.steps import Branch, Step, cases, eliminate, halve, subtract, take_root, unwrap

_MOST_TO_SPLIT = 3


def _open_up(branch: Branch) -> Iterator[Step]:
    """The quantifier goes into a disjunction, and joins the blocks that it requires."""
    body = branch.body
    if isinstance(body, Join) and not body.every and not variables_in(body).isdisjoint(branch.unknowns):
        yield partial(cases, body.parts, (), disjoint=False)
    for part in required(body):
        if isinstance(part, Flag) and part.holds:
            times = Counter(bound_in(body))
            if all(times[n] == 1 for n in block_of(part).variables):
                yield partial(unwrap, part)


def _highest_degrees(branch: Branch) -> dict[int, int]:
    degrees: dict[int, int] = {}
    for leaf in signs_in(branch.body):
        for n, degree in profile(leaf.poly).degrees.items():
            degrees[n] = max(degree, degrees.get(n, 0))
    return {n: degrees[n] for n in branch.unknowns if n in degrees}


def _lower_powers(branch: Branch) -> Iterator[Step]:
    if even := [n for n, degree in _highest_degrees(branch).items() if degree % 2 == 0]:
        odd = {n for leaf in signs_in(branch.body) if len(leaf.poly) > 1 for n in profile(leaf.poly).odd}
        yield from (partial(halve, n) for n in even if n not in odd)


def _eliminations(branch: Branch, most: int) -> Iterator[Step]:
    """Linear variables first, and among them those in the fewest parts."""
    degrees = _highest_degrees(branch)
    parts = Counter(n for part in required(branch.body) for n in variables_in(part))
    options = [n for n in reversed(degrees) if degrees[n] == 1 or degrees[n] <= most and parts[n] == 1]
    return (partial(eliminate, n) for n in sorted(options, key=lambda n: (degrees[n], parts[n])))


def _square_root(branch: Branch) -> Iterator[Step]:
    """For the last unknown, which is how a square root leaves a formula."""
    left = variables_in(branch.body).intersection(branch.unknowns)
    if len(left) == 1 and not is_quantified(branch.body):
        yield from (partial(take_root, equation, min(left)) for equation in equations_in(branch))


def _make_bounds(branch: Branch) -> Iterator[Step]:
    """Split on signs until a linear unknown that is in few comparisons has only lower and upper bounds."""
    known = known_from(branch.body)
    for n in (n for n, degree in _highest_degrees(branch).items() if degree == 1):
        parts = required(apart(branch.body, [n])[1])
        comparisons = [part for part in parts if isinstance(part, Sign) and part.signs != NULL]
        for part in comparisons if len(comparisons) == len(parts) <= _MOST_TO_SPLIT else ():
            slope = part.poly.derivative(n)
            for factor in (factor.poly for factor, _ in profile(slope).factors):
                if not always(factor, NONZERO, known):
                    times = only(part, slope / factor * slope.context().gen(n))
                    flat = partial(subtract, factor, times, slope**0)
                    yield partial(cases, [sign(factor, NULL)], [flat, flat])
                elif not (always(factor, POSITIVE, known) or always(factor, NEGATIVE, known)):
                    yield partial(cases, [sign(factor, POSITIVE)], ())
            if part.signs == NONZERO:
                yield partial(cases, [sign(part.poly, POSITIVE)], ())


_FIRST = in_turn(_open_up, refute_early, solve_outright, split_equations, _lower_powers)
LIGHTLY = in_turn(_FIRST, lambda branch: _eliminations(branch, 1))
THOROUGHLY = in_turn(
    _FIRST,
    reduce_by_equation,
    solve_linear,
    combine_equations,
    _square_root,
    cover_by_examples,
    lambda branch: _eliminations(branch, 2),
    _make_bounds,
)
