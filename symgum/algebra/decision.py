"""Decides first-order formulas: by decomposition if that is quick, and otherwise by z3 if it can."""

from symgum.algebra.blocks import Block, block_of, is_quantified, variables_in
from symgum.algebra.presolve import presolve
from symgum.algebra.race import FIRST_TURN, decompose
from symgum.algebra.signs import Flag, Join, Node
from symgum.algebra.solver import run_z3
from symgum.algebra.work import Work

_Z3_BUDGET = 1_000_000


def is_satisfiable(node: Node, size: int, work: Work) -> bool:
    """Whether some values of its free variables make it true. `size` counts the ring's variables."""
    return is_true(presolve(Flag(Block(sorted(variables_in(node)), node), True), work), size, work)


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
    cells = decompose([closed], (), size, work)
    return cells.holds(cells.origin)
