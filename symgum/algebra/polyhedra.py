"""Advice for `steps.cover`: the shadow of many linear inequalities, pieced together from examples. It is not trusted.

Removing one variable at a time can square the number of inequalities. Here each example that is not yet covered picks
one value for each unknown (as in Loos and Weispfenning, 1993), and those values work on a whole piece of the shadow.
"""

from collections import Counter
from collections.abc import Iterator
from functools import partial

from flint import fmpq

from symgum.algebra.blocks import signs_in, variables_in
from symgum.algebra.polynomials import profile
from symgum.algebra.ring import Poly
from symgum.algebra.signs import NULL, Node, Sign, join, leaves, negate, required, sign
from symgum.algebra.simplifying import NONZERO, simplify
from symgum.algebra.solver import run_z3
from symgum.algebra.steps import Branch, Step, cover
from symgum.algebra.virtual import beside
from symgum.algebra.work import OutOfWork, Work
from symgum.terms import rational_value

Example = list[fmpq]
_FEWEST_BOUNDS, _MOST_FREE = 10, 3
_FOR_A_QUESTION = 10_000


def is_many_bounds(node: Node) -> bool:
    """The simplex method is quicker for those than cells. Equations are better solved first."""
    linear = [isinstance(leaf, Sign) and leaf.poly.total_degree() == 1 for leaf in leaves(node)]
    equations = (part for part in required(node) if isinstance(part, Sign) and part.signs == NULL)
    return len(linear) >= _FEWEST_BOUNDS and all(linear) and not any(equations)


def cover_by_examples(branch: Branch) -> Iterator[Step]:
    if len(required(branch.body)) < _FEWEST_BOUNDS or not _would_swell(branch):
        return
    unknowns = sorted(variables_in(branch.body).intersection(branch.unknowns))
    witnesses, pieces, examples, work = [], list[Node](), [], Work()
    while example := _example(join(True, [branch.body, *map(negate, pieces)]), work):
        piece, witness = branch.body, []
        for n in unknowns:
            if n in variables_in(piece):
                witness.append((n, *_tightest(piece, n, example)))
                piece = beside(piece, *witness[-1])
        witnesses.append(witness)
        pieces.append(simplify(piece))
        examples.append(example)
    hull = _hull(branch.body, pieces, examples, work)
    yield from (partial(cover, shadow, witnesses) for shadow in (hull, join(False, pieces)))


def _hull(body: Node, pieces: list[Node], examples: list[Example], work: Work) -> Node:
    """The sides of the pieces that hold on the whole body. The shadow is convex, so they usually describe it."""
    sides = {(profile(leaf.poly).text, leaf.signs): leaf for piece in pieces for leaf in signs_in(piece)}
    kept = []
    for side in sides.values():
        if all(sign(side.poly**0 * side.poly(*example), side.signs) for example in examples):
            if outside := _example(join(True, [body, negate(side)]), work):
                examples.insert(0, outside)
            else:
                kept.append(side)
    return join(True, kept)


def _would_swell(branch: Branch) -> bool:
    """Whether it is only linear bounds, and removing any unknown would make more of them."""
    bounds: Counter[tuple[int, int]] = Counter()
    for part in required(branch.body):
        if not isinstance(part, Sign) or part.signs in (NULL, NONZERO) or not (lines := profile(part.poly).lines):
            return False
        bounds.update(ray for line in lines if line.side & part.signs for ray, _ in line.terms)
    unknowns = (having := variables_in(branch.body)).intersection(branch.unknowns)
    counts = [[count for (m, _), count in bounds.items() if m == n] for n in unknowns]
    grows = all(len(sides) == 2 and sides[0] * sides[1] > sum(sides) for sides in counts)
    return grows and len(unknowns) > 1 and 0 < len(having - unknowns) <= _MOST_FREE


def _example(node: Node, work: Work) -> Example | None:
    work.spend(_FOR_A_QUESTION)
    holds, model = run_z3(node, values=True, linear=True)
    if holds is None:
        raise OutOfWork
    size = next(signs_in(node)).poly.context().nvars() if holds else 0
    values = [rational_value(model[name]) or 0 if (name := f"v{n}") in model else 0 for n in range(size)]
    return [fmpq(value.numerator, value.denominator) for value in values] or None


def _tightest(bounds: Node, variable: int, example: Example) -> tuple[Poly, int]:
    """The variable's nearer bound on one side at the example, and the side to keep to if that may not be reached."""
    ends: dict[int, list[tuple[Poly, bool]]] = {}
    for leaf in signs_in(bounds):
        if slope := leaf.poly.derivative(variable):
            side = 1 if sign(slope, leaf.signs) else -1
            ends.setdefault(side, []).append((-leaf.poly.subs({variable: 0}) / slope, not leaf.signs & NULL))
    side = min(ends, key=lambda side: len(ends[side]))  # fewer choices make larger pieces
    end, is_strict = max(ends[side], key=lambda end: (side * end[0](*example), end[1]))
    return end, side * is_strict
