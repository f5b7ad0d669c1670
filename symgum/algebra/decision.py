"""Decides first-order formulas. The order of the variables matters greatly, so several orders take turns."""

from collections.abc import Sequence
from itertools import count
from math import factorial
from random import Random

from symgum.algebra.blocks import Block, block_of, is_quantified, variables_in
from symgum.algebra.decomposition import Decomposition, variable_order
from symgum.algebra.presolve import presolve
from symgum.algebra.signs import Flag, Join, Node, leaves
from symgum.algebra.solver import run_z3
from symgum.algebra.work import OutOfWork, Work

_FIRST_TURN = 60_000
_MOST_ORDERS = 12
_Z3_BUDGET = 1_000_000


def decompose(node: Node, free: Sequence[int], size: int, work: Work) -> Decomposition:
    """Each round admits more orders, and gives those that came before more work."""
    usual = variable_order(node, free)
    bound = max((len(block_of(leaf).variables) for leaf in leaves(node) if isinstance(leaf, Flag)), default=0)
    most = min(_MOST_ORDERS, factorial(len(free)) * factorial(bound))
    entrants: list[Decomposition] = []
    for turn in count():
        for seed in range(min(most, 3 * 2**turn)):
            if seed == len(entrants):
                entrants.append(Decomposition(node, _next_order(usual, entrants, seed), size, work, seed))
            with work.attempt(_FIRST_TURN * 2**turn * (1 if seed else 2)):
                entrants[seed].build()
                return entrants[seed]
        if _FIRST_TURN * 2**turn > work.limit - work.spent:
            break
    raise OutOfWork


def _next_order(usual: list[int], entrants: list[Decomposition], seed: int) -> Sequence[int]:
    """The usual order, its reverse, and then any that is new."""
    shuffle, tried = Random(seed), {entrant.order for entrant in entrants}
    orders = [usual, usual[::-1], *(shuffle.sample(usual, len(usual)) for _ in range(10))]
    return next((order for order in orders if tuple(order) not in tried), orders[-1])


def is_satisfiable(node: Node, size: int, work: Work) -> bool:
    """Whether some values of its free variables make it true. `size` counts the ring's variables."""
    return is_true(presolve(Flag(Block(sorted(variables_in(node)), node), True), work), size, work)


def is_true(closed: Node, size: int, work: Work) -> bool:
    if isinstance(closed, Join):
        return (all if closed.every else any)(is_true(part, size, work) for part in closed.parts)
    if isinstance(closed, Flag) and not is_quantified(body := block_of(closed).body):
        with work.attempt(_FIRST_TURN):
            return decompose(closed, (), size, work).tree is True
        work.spend(_FIRST_TURN)
        if (found := run_z3(body, _Z3_BUDGET, seconds=work.seconds_left())[0]) is not None:
            return found == closed.holds
    return closed if isinstance(closed, bool) else decompose(closed, (), size, work).tree is True
