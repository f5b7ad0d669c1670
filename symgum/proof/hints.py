"""Search for what the author of a refuted claim may have taken for granted. A hint proves nothing."""

from collections.abc import Callable, Iterator, Sequence

from symgum.analysis.samples import agreement
from symgum.proof.kernel import Fact
from symgum.terms import Eq, Formula, Index, Kind, all_of, free_symbols, walk

Prover = Callable[[Formula, Sequence[Formula]], Fact | None]


def mending_condition(claim: Formula, assumptions: tuple[Formula, ...], prove: Prover) -> Formula | None:
    if not agreement(claim, assumptions):
        return None
    hints = list(_plausible(claim))
    if prove(claim, [*assumptions, *hints]) is None:
        return None
    for hint in list(hints):
        if prove(claim, [*assumptions, *(rest := [other for other in hints if other != hint])]):
            hints = rest
    return all_of(hints)


def _plausible(claim: Formula) -> Iterator[Formula]:
    sequences = {node.base for node in walk(claim) if isinstance(node, Index)}
    for symbol in free_symbols(claim):
        if len(symbol.shape) == 2 and symbol.shape[0] == symbol.shape[1]:
            yield Eq(symbol.T, symbol)
        elif not symbol.shape and symbol.kind is not Kind.FUNCTION and symbol not in sequences:
            yield symbol > 0
