"""The order of the variables matters greatly to a decomposition, so several orders take turns."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count, islice
from random import Random

from symgum.algebra.blocks import signs_in
from symgum.algebra.claims import Placed
from symgum.algebra.decomposition import Decomposition
from symgum.algebra.ordering import by_weight, variable_order
from symgum.algebra.signs import Node
from symgum.algebra.work import OutOfWork, Work

FIRST_TURN = 40_000
_MOST_ENTRANTS = 19


def decompose(forms: Iterable[Node], free: Sequence[int], size: int, work: Work) -> Decomposition:
    """A race between equivalent formulas and between orders. Each round adds some, and favours the most advanced."""
    waiting, spent = _entrants(iter(forms), free, size, work), dict[Decomposition, float]()
    for turn in count():
        share = FIRST_TURN * 1.25**turn
        ranked = sorted(spent, key=lambda entrant: spent[entrant] * _share_left(entrant))
        fresh = ((entrant, FIRST_TURN * (0.5 if spent else 1)) for entrant in islice(waiting, 2 if turn else 7))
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
    nodes, arrange = [next(forms)], _Arranger(0)
    yield (first := Decomposition(Placed(nodes[0], usual := variable_order(nodes[0], free), size, work, arrange)))
    shuffled = (Random(seed).sample(usual, len(usual)) for seed in range(3 * _MOST_ENTRANTS))
    orders = list(dict.fromkeys(map(tuple, [usual, _learned_order(first), usual[::-1], *shuffled])))
    tried = [(True, first.placed.order, arrange.chosen)]
    for seed in range(1, _MOST_ENTRANTS):
        if seed == 6:
            nodes += [form for form in forms if list(signs_in(form)) != list(signs_in(nodes[0]))]
        node, arrange = nodes[-1] if seed % 6 == 0 else nodes[0], _Arranger(seed * (seed >= min(len(orders), 7)))
        placed = Placed(node, orders[seed % len(orders)], size, work, arrange)
        if (key := (node is nodes[0], placed.order, arrange.chosen)) not in tried:
            tried.append(key)
            yield Decomposition(placed)


class _Arranger:
    """Orders the variables of each quantifier: as usual for the seed 0, or else at random."""

    def __init__(self, seed: int) -> None:
        self._shuffle = Random(seed) if seed else None
        self.chosen: list[list[int]] = []

    def __call__(self, body: Node, variables: Sequence[int]) -> list[int]:
        order = self._shuffle.sample(variables, len(variables)) if self._shuffle else variable_order(body, variables)
        self.chosen.append(order)
        return order


def _share_left(unfinished: Decomposition) -> float:
    """A guess at the ratio of what is left to what is done, by the first variable."""
    origin = unfinished.placed.origin
    roots = {root for factor in unfinished.seen if factor.level == 0 for root in origin.roots(factor) or ()}
    left = sum(min(root.degree, 4) ** 2 + 1 for root in roots if root not in origin.children)
    return (left + 1) / max(len(origin.children), 1)


def _learned_order(unfinished: Decomposition) -> list[int]:
    """An order for the free variables that suits the polynomials met so far."""
    order = unfinished.placed.order
    top = [factor.poly for factor in unfinished.seen if factor.level == len(order) - 1]
    return [order[level] for level in by_weight(top, range(len(order)))]
