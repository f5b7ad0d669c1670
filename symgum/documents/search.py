"""Searches for the few known equations that turn a step into an identity."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from heapq import heappop, heappush
from itertools import chain, count, islice

from symgum.documents.context import Context, Equation, Use, is_name
from symgum.documents.outline import Entry
from symgum.proof.equations import Rule, isolate, rewrite, unknowns
from symgum.proof.judging import looks_equal
from symgum.terms import ONE, Div, Eq, Expr, Formula, Mul, Neg, Pow, Rel, Term, free_symbols, is_matrix, per_node, walk

_TRIES, _EXPANSIONS, _DEPTH, _GROWTH = 60, 14, 6, 400


@dataclass(frozen=True)
class Rewritten:
    claim: Rel
    uses: tuple[Use, ...] = ()


@per_node
def size(term: Term) -> int:
    return 1 + sum(map(size, term.children()))


@per_node
def names(term: Term) -> frozenset[Term]:
    """The quantities that a term mentions: its symbols, and values such as f(x) or E[X]."""
    inner = {node for node in walk(term) if isinstance(node, Expr) and node.children() and is_name(node)}
    return frozenset(free_symbols(term)) | {node for node in inner if not isinstance(node, Pow)}


def solutions(equation: Equation, claim: Rel) -> Iterator[tuple[Rule, Use]]:
    """The equation, solved for each part that the claim also has."""
    left, right, last = equation.sides[0], equation.sides[-1], len(equation.sides) - 1
    present = set(walk(claim))
    parts = [part for side in (left, right) for part in (side, *unknowns(side))]
    parts += [node for side in (left, right) for node in walk(side) if isinstance(node, Expr) and is_name(node)]
    for part in dict.fromkeys(parts):
        if part in present and free_symbols(part) and (value := isolate(left, right, part)) is not None:
            yield Rule(part, value), equation.use(0, last)


def rewritings(context: Context, entry: Entry, claim: Rel, anywhere: bool = False) -> Iterator[Rewritten]:
    """The claim after using known equations; first those after which the sides have the most in common."""
    order, seen = count(), {claim}
    queue = [(0.0, next(order), Rewritten(claim))]
    recent = context.recent(entry, 4)
    for turn in range(_TRIES):
        if not queue:
            return
        state = heappop(queue)[2]
        if state.uses:
            yield state
        if turn >= _EXPANSIONS or len(state.uses) >= _DEPTH:
            continue
        terms = dict.fromkeys(node for node in walk(state.claim) if isinstance(node, Expr))
        moves = [(0.0, *move) for term in terms for move in context.rules(entry, term, anywhere)]
        if len(state.uses) < 2:
            moves += [(0.6, *move) for equation in recent for move in solutions(equation, state.claim)]
        for cost, rule, use in moves:
            if use in state.uses or (new := rewrite(state.claim, rule)) in seen or size(new) > size(claim) + _GROWTH:
                continue
            seen.add(new)
            apart = len(names(new.left) ^ names(new.right))
            heappush(queue, (apart + cost + len(state.uses) / 2, next(order), Rewritten(new, (*state.uses, use))))


def multiples(equation: Equation, claim: Rel) -> Iterator[Rewritten]:
    """The claim follows if the difference of its sides is a multiple of the equation's."""
    left, right = equation.sides[0], equation.sides[-1]
    if set(free_symbols(claim)) != {*free_symbols(left), *free_symbols(right)}:
        return
    sides = [side.arg if isinstance(side, Neg) else side for side in (left, right, claim.left, claim.right)]
    outer = [s.factors[0] if isinstance(s, Mul) else s.bottom for s in sides if isinstance(s, Mul | Div)]
    scales = [scale for factor in dict.fromkeys(outer) if not is_matrix(factor) for scale in (factor, 1 / factor)]
    for scale in (ONE, *scales):
        for difference in (left - right, right - left):
            multiple = Eq(claim.left - claim.right, Mul((scale, difference)))
            yield Rewritten(multiple, (equation.use(0, len(equation.sides) - 1),))


def consequences(equation: Equation, claim: Rel) -> Iterator[Rewritten]:
    """Identities, any one of which would make the claim follow from this one equation."""
    for rule, use in islice(solutions(equation, claim), 4):
        yield Rewritten(rewrite(claim, rule), (use,))
    yield from multiples(equation, claim)


def identities(
    context: Context, entry: Entry, claim: Rel, assumptions: Sequence[Formula], anywhere: bool = False
) -> Iterator[Rewritten]:
    """Rewritings whose sides agree numerically. They are proposals, still to be proved."""
    scaled = (state for equation in context.recent(entry, 3) for state in multiples(equation, claim))
    for state in chain(rewritings(context, entry, claim, anywhere), scaled):
        if looks_equal(state.claim.left, state.claim.right, assumptions):
            yield state
