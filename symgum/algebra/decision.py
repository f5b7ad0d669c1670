"""Decides first-order formulas: algebra first, then cells if that is quick, and otherwise z3 if it can."""

from collections.abc import Sequence

from symgum.algebra.blocks import block_of, bound_in, for_some, is_quantified, variables_in
from symgum.algebra.polyhedra import is_many_bounds
from symgum.algebra.presolve import LIGHTLY, THOROUGHLY
from symgum.algebra.race import FIRST_TURN, decompose
from symgum.algebra.signs import NULL, Flag, Join, Node, Sign, join, map_leaves, negate, sign
from symgum.algebra.simplifying import excludes, known_from, simplify
from symgum.algebra.solver import run_z3
from symgum.algebra.splitting import LINEAR_RULES
from symgum.algebra.steps import Advice, Branch, split
from symgum.algebra.work import Work
from symgum.errors import RuleError

_FOR_FULL_PRESOLVE = 150_000
_FOR_A_PAIR = 1_000  # of variables, since solving for one changes the equations of the others
_Z3_BUDGET = 1_000_000
_FOR_A_LINEAR_PROGRAM = 2_000


def presolve(node: Node, work: Work, lightly: bool = False) -> Node:
    """An equivalent formula. Done `lightly`, or if the polynomials swell, it takes only the cheapest steps."""
    if not lightly:
        with work.attempt(_FOR_FULL_PRESOLVE + _FOR_A_PAIR * len(set(bound_in(node))) ** 2):
            return _rewritten(node, THOROUGHLY, work)
    return _rewritten(node, LIGHTLY, work)


def _rewritten(node: Node, advice: Advice, work: Work) -> Node:
    def change(leaf: Sign | Flag) -> Node:
        if isinstance(leaf, Sign):
            return leaf
        start = Branch(block_of(leaf).variables, _rewritten(block_of(leaf).body, advice, work))
        found = join(False, (for_some(end.unknowns, end.body) for end in split(start, advice, work)))
        return found if leaf.holds else negate(found)

    return simplify(map_leaves(node, change))


def is_satisfiable(node: Node, size: int, work: Work) -> bool:
    """Whether some values of its free variables make it true. `size` counts the ring's variables."""
    if is_many_bounds(node):
        work.spend(_FOR_A_LINEAR_PROGRAM)
        if (found := run_z3(node, _Z3_BUDGET, seconds=work.seconds_left(), linear=True)[0]) is not None:
            return found
    return is_true(presolve(for_some(sorted(variables_in(node)), node), work), size, work)


def follows(premise: Node, alternatives: Sequence[Node], size: int, work: Work) -> bool:
    """Whether one of them holds wherever the premise does. That is solved first, so that they take no part in it."""
    for end in split(Branch(tuple(sorted(variables_in(premise))), premise, pointwise=True), LINEAR_RULES, work):
        roots = [sign(root.bottom * root.top.context().gen(n) - root.top, NULL) for n, root in end.solved]
        known = known_from(solved := join(True, [end.body, *roots]))
        denied = [negate(alternative) for alternative in alternatives if not excludes(known, alternative)]
        if is_satisfiable(join(True, [solved, *denied]), size, work):
            return False
    return True


def are_disjoint(nodes: Sequence[Node], size: int, work: Work) -> bool:
    for n, one in enumerate(nodes):
        known = known_from(one)
        if any(is_satisfiable(join(True, [one, two]), size, work) for two in nodes[:n] if not excludes(known, two)):
            return False
    return True


def is_true(closed: Node, size: int, work: Work) -> bool:
    if isinstance(closed, Join):
        return (all if closed.every else any)(is_true(part, size, work) for part in closed.parts)
    if isinstance(closed, Flag) and not is_quantified(body := block_of(closed).body):
        with work.attempt(FIRST_TURN):
            return _by_cells(closed, size, work)
        work.spend(FIRST_TURN)
        if (found := run_z3(body, _Z3_BUDGET, seconds=work.seconds_left())[0]) is not None:
            return found == closed.holds
    return closed if isinstance(closed, bool) else _by_cells(closed, size, work)


def _by_cells(closed: Node, size: int, work: Work) -> bool:
    placed = decompose([closed], (), size, work).placed
    if placed.node is not closed:
        raise RuleError("these are the cells of another formula")
    return placed.truth()
