"""Decides first-order formulas. The order of the variables matters greatly, so several orders take turns."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count, islice
from random import Random

from symgum.algebra.blocks import Block, block_of, is_quantified, signs_in, variables_in
from symgum.algebra.decomposition import Decomposition, variable_order
from symgum.algebra.presolve import presolve
from symgum.algebra.signs import Flag, Join, Node
from symgum.algebra.solver import run_z3
from symgum.algebra.work import OutOfWork, Work

_FIRST_TURN = 40_000
_MOST_ENTRANTS = 19
_Z3_BUDGET = 1_000_000


def decompose(forms: Iterable[Node], free: Sequence[int], size: int, work: Work) -> Decomposition:
    """A race between equivalent formulas and between orders. Each round adds some, and favours the most advanced."""
    waiting, spent = _entrants(iter(forms), free, size, work), dict[Decomposition, float]()
    for turn in count():
        share = _FIRST_TURN * 1.25**turn
        ranked = sorted(spent, key=lambda entrant: spent[entrant] * entrant.share_left())
        fresh = ((entrant, _FIRST_TURN * (0.5 if spent else 1)) for entrant in islice(waiting, 2 if turn else 7))
        known = ((entrant, share * (3 if not rank else 1 / rank**2)) for rank, entrant in enumerate(ranked))
        for entrant, units in chain(fresh, known):
            before = work.spent
            with work.attempt(units):
                entrant.build()
                return entrant
            spent[entrant] = spent.get(entrant, 0) + work.spent - before
        if share > work.limit - work.spent:
            break
    raise OutOfWork


def _entrants(forms: Iterator[Node], free: Sequence[int], size: int, work: Work) -> Iterator[Decomposition]:
    """The usual order, the one that it suggests, and then others. Later forms are made only if they are needed."""
    nodes = [next(forms)]
    yield (first := Decomposition(nodes[0], usual := variable_order(nodes[0], free), size, work))
    shuffled = (Random(seed).sample(usual, len(usual)) for seed in range(3 * _MOST_ENTRANTS))
    orders = list(dict.fromkeys(map(tuple, [usual, first.learned_order(), usual[::-1], *shuffled])))
    tried = {(True, first.order, tuple(first.bound_orders))}
    for seed in range(1, _MOST_ENTRANTS):
        if seed == 6:
            nodes += [form for form in forms if not _alike(form, nodes[0])]
        node = nodes[-1] if seed % 6 == 0 else nodes[0]
        entrant = Decomposition(node, orders[seed % len(orders)], size, work, seed * (seed >= min(len(orders), 7)))
        if (key := (node is nodes[0], entrant.order, tuple(entrant.bound_orders))) not in tried:
            tried.add(key)
            yield entrant


def _alike(one: Node, other: Node) -> bool:
    return list(signs_in(one)) == list(signs_in(other))


def is_satisfiable(node: Node, size: int, work: Work) -> bool:
    """Whether some values of its free variables make it true. `size` counts the ring's variables."""
    return is_true(presolve(Flag(Block(sorted(variables_in(node)), node), True), work), size, work)


def is_true(closed: Node, size: int, work: Work) -> bool:
    if isinstance(closed, Join):
        return (all if closed.every else any)(is_true(part, size, work) for part in closed.parts)
    if isinstance(closed, Flag) and not is_quantified(body := block_of(closed).body):
        with work.attempt(_FIRST_TURN):
            return decompose([closed], (), size, work).tree is True
        work.spend(_FIRST_TURN)
        if (found := run_z3(body, _Z3_BUDGET, seconds=work.seconds_left())[0]) is not None:
            return found == closed.holds
    return closed if isinstance(closed, bool) else decompose([closed], (), size, work).tree is True
