"""Searches for the few known equations that turn a step into an identity."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache, reduce
from heapq import heappop, heappush
from itertools import chain, count, islice
from operator import or_

from symgum.documents.complexes import judge, looks_equal
from symgum.documents.context import Context, Equation, Use, is_name
from symgum.documents.outline import Entry
from symgum.documents.screening import evaluations, screen
from symgum.proof.equations import Rule, isolate, rewrite, unknowns
from symgum.proof.record import Verdict
from symgum.syntax.latex_symbols import imaginary_units
from symgum.terms import (
    ONE,
    WHOLE_KINDS,
    ZERO,
    Bind,
    Call,
    Div,
    Eq,
    Expr,
    Formula,
    Kind,
    Mul,
    Neg,
    Pow,
    Rel,
    Sym,
    Term,
    free_symbols,
    is_matrix,
    per_node,
    product_of,
)

_TRIES, _EXPANSIONS, _DEPTH, _GROWTH = 24, 10, 6, 300
_EXACT_TRIALS = 12
_places = count()


@dataclass(frozen=True)
class Rewritten:
    claim: Rel
    uses: tuple[Use, ...] = ()
    rules: tuple[Rule, ...] = ()


@per_node
def size(term: Term) -> int:
    return 1 + sum(map(size, term.children()))


@cache
def _bit(term: Term) -> int:
    """Sets of terms are kept as bits, since the search joins a great many of them."""
    return 1 << next(_places)


@per_node
def _occurrences(term: Term) -> tuple[int, int]:
    """The free symbols, and those of them that may cancel: they occur twice, or beside a zero, or under calculus."""
    if isinstance(term, Sym):
        return _bit(term), _bit(term) if "?" in term.name or imaginary_units(term) else 0
    seen = twice = 0
    for found, repeated in map(_occurrences, term.children()):
        seen, twice = seen | found, twice | repeated | (seen & found)
    if isinstance(term, Bind):
        seen = sum(map(_bit, free_symbols(term)))
    return seen, seen if _may_vanish(term) else twice


def _may_vanish(term: Term) -> bool:
    match term:
        case Bind(op):
            return op not in ("sum", "product") and not is_name(term)
        case Mul() | Div() | Pow():
            return ZERO in term.children()
    return isinstance(term, Call) and term.name in ("Var", "Cov") and not all(isinstance(a, Sym) for a in term.args)


def lonely(claim: Rel) -> list[Sym]:
    """Symbols that occur just once. While there is one, the claim is no identity."""
    seen, twice = _occurrences(claim)
    found = [symbol for symbol in free_symbols(claim) if _bit(symbol) & ~twice] if seen & ~twice else []
    return [symbol for symbol in found if not is_size(symbol, claim)]


def is_size(symbol: Term, claim: Rel) -> bool:
    """Whether it may be the length of a vector, which the other side need not mention."""
    return isinstance(symbol, Sym) and symbol.kind in WHOLE_KINDS and any(s.shape for s in free_symbols(claim))


@per_node
def _parts(term: Term) -> tuple[Expr, ...]:
    """The subterms that an equation could be about, once each."""
    inner = [part for child in term.children() for part in _parts(child)]
    return tuple(dict.fromkeys([term, *inner] if isinstance(term, Expr) and free_symbols(term) else inner))


@per_node
def _names(term: Term) -> int:
    """The quantities that a term mentions: its symbols, and values such as f(x) or E[X]."""
    is_own = isinstance(term, Expr) and not isinstance(term, Pow) and is_name(term) and free_symbols(term)
    return reduce(or_, map(_names, term.children()), _bit(term) if is_own else 0)


@lru_cache(maxsize=4096)
def _rewritten(side: Expr, rule: Rule) -> Expr:
    """Neighbouring steps share a side and their rules, and a term that is met again keeps what is known of it."""
    return rewrite(side, rule)


@lru_cache(maxsize=256)
def _unknowns(equation: Equation) -> list[Expr]:
    left, right = equation.sides[0], equation.sides[-1]
    parts = [part for side in (left, right) for part in (side, *unknowns(side))]
    parts += [part for side in (left, right) for part in _parts(side) if is_name(part)]
    return list(dict.fromkeys(parts))


@lru_cache(maxsize=4096)
def _solved(equation: Equation, part: Expr) -> Rule | None:
    value = isolate(equation.sides[0], equation.sides[-1], part)
    return None if value is None else Rule(part, value)


@per_node
def _present(claim: Rel) -> frozenset[Expr]:
    return frozenset(_parts(claim))


def solutions(equation: Equation, claim: Rel) -> Iterator[tuple[Rule, Use]]:
    """The equation, solved for each part that the claim also has."""
    present, use = _present(claim), equation.use(0, len(equation.sides) - 1)
    return ((rule, use) for part in _unknowns(equation) if part in present and (rule := _solved(equation, part)))


def rewritings(context: Context, entry: Entry, claim: Rel, anywhere: bool = False) -> Iterator[Rewritten]:
    """The claim after using known equations; first those after which the sides have the most in common."""
    order, seen = count(), {claim}
    queue = [(0.0, next(order), Rewritten(claim))]
    recent, rules = context.recent(entry, 4), cache(lambda term: list(context.rules(entry, term, anywhere)))
    for turn in range(_TRIES):
        if not queue:
            return
        state = heappop(queue)[2]
        if state.uses:
            yield state
        if turn >= _EXPANSIONS or len(state.uses) >= _DEPTH:
            continue
        if not all(context.is_mentioned(entry, symbol, anywhere) for symbol in lonely(state.claim)):
            continue
        moves = [(0.0, *move) for term in _parts(state.claim) for move in rules(term)]
        if len(state.uses) < 2:
            solved = [(0.6, *move) for equation in recent for move in solutions(equation, state.claim)]
            present, direct = set(free_symbols(state.claim)), {use for _, _, use in moves}
            fitting = (m for m in solved if len(set(free_symbols(m[1].new)) - present) <= (not state.uses))
            moves += [move for move in fitting if move[2] not in direct]
        for cost, rule, use in _needed([move for move in moves if move[2] not in state.uses], state.claim):
            new = Rel(claim.op, _rewritten(state.claim.left, rule), _rewritten(state.claim.right, rule))
            if new not in seen and size(new) <= size(claim) + _GROWTH:
                seen.add(new)
                apart = (_names(new.left) ^ _names(new.right)).bit_count()
                rank = apart + len(lonely(new)) + cost + len(state.uses) / 2
                heappush(queue, (rank, next(order), Rewritten(new, (*state.uses, use), (*state.rules, rule))))


def _needed(moves: list[tuple[float, Rule, Use]], claim: Rel) -> list[tuple[float, Rule, Use]]:
    """Some move must remove a lonely symbol or bring it in again, so only those for one such symbol are tried."""

    def touching(symbol: Sym) -> list[tuple[float, Rule, Use]]:
        return [move for move in moves if symbol in free_symbols(move[1].old) + free_symbols(move[1].new)]

    choices = sorted(map(touching, lonely(claim)), key=len)
    chosen = next(filter(None, choices), []) if choices else moves
    return list(
        {(use, rule.old if not cost else None): (cost, rule, use) for cost, rule, use in chosen[::-1]}.values()
    )[::-1]


def multiples(equation: Equation, claim: Rel) -> Iterator[Rewritten]:
    """The claim follows if the difference of its sides is a multiple of the equation's."""
    left, right = equation.sides[0], equation.sides[-1]
    if not set(free_symbols(claim)) <= {*free_symbols(left), *free_symbols(right)}:
        return
    sides = [side.arg if isinstance(side, Neg) else side for side in (left, right, claim.left, claim.right)]
    outer = [s.factors[0] if isinstance(s, Mul) else s.bottom for s in sides if isinstance(s, Mul | Div)]
    outer += [product_of(s.factors[:-1]) for s in sides if isinstance(s, Mul)]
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
    patience = _EXACT_TRIALS
    for state in chain(rewritings(context, entry, claim, anywhere), scaled):
        found = False if lonely(state.claim) else screen(state.claim, assumptions)
        if found is None and patience > 0 and _has_one_range(state.claim):
            patience -= effort(state.claim)
            found = looks_equal(state.claim.left, state.claim.right, assumptions)
        if found:
            yield state


def _has_one_range(claim: Rel) -> bool:
    """Whether the sides leave the same bounds unstated. If not, an exact test is slow and all but hopeless."""
    left, right = ({s for s in free_symbols(side) if s.name.startswith("?_")} for side in claim.children())
    return left == right


def has_free_side(claim: Rel, assumptions: Sequence[Formula]) -> bool:
    """Whether a side is a number of which nothing is known, so that no inequality can hold."""
    known = {symbol.name for formula in assumptions for symbol in free_symbols(formula)}
    sides = (side for side in claim.children() if isinstance(side, Sym) and side.name not in known)
    return any(side.kind is Kind.REAL and side in lonely(claim) for side in sides)


def effort(claim: Rel) -> int:
    """Roughly what an exact test costs, so that searches can be bounded by work and not by the clock."""
    return (1 + size(claim) // 40) * (4 if evaluations(claim) > 16 else 1)


def agrees(claim: Rel, assumptions: Sequence[Formula]) -> bool:
    """A guess at whether the claim is an identity."""
    found = False if lonely(claim) else screen(claim, assumptions)
    return looks_equal(claim.left, claim.right, assumptions) if found is None else found


def holds(claim: Rel, assumptions: Sequence[Formula]) -> bool:
    if not agrees(claim, assumptions):
        return False
    return judge(claim, assumptions).verdict in (Verdict.PROVED, Verdict.NUMERIC)
