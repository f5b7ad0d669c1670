"""The shortest formula, by a greedy search, that tells the samples inside a set from those outside.

Sets of samples are the bits of an integer. Nothing here is trusted: a wrong guess comes back with new samples.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import combinations
from typing import NamedTuple

from symgum.algebra.ring import Poly
from symgum.algebra.signs import NEGATIVE, NULL, POSITIVE, Node, join, sign
from symgum.algebra.work import Work

# Among formulas of one length, a reader likes equations best and `!=` least.
_COSTS = {
    NULL: 0.98,
    NEGATIVE | NULL: 1.0,
    POSITIVE | NULL: 1.0,
    NEGATIVE: 1.01,
    POSITIVE: 1.01,
    NEGATIVE | POSITIVE: 1.04,
}
_PRODUCT_COST = 1.1  # on top, so that a product never stands for just two comparisons
_MOST_PAIRED = 8
_WORTH_BRANCHING = 6


class Column(NamedTuple):
    """A polynomial, with the samples at which it is negative and those at which it is positive."""

    poly: Poly
    negative: int
    positive: int
    extra_cost: float


class Guess(NamedTuple):
    """A comparison, or else all or any of its `parts`. It holds at the samples in `bits`."""

    cost: float
    bits: int
    comparison: tuple[Poly, int] | None = None
    every: bool = True
    parts: tuple[Guess, ...] = ()

    def node(self) -> Node:
        return sign(*self.comparison) if self.comparison else join(self.every, (p.node() for p in self.parts))


def fit(columns: Sequence[Column], products: Sequence[Sequence[Column]], inside: int, outside: int, work: Work) -> Node:
    """The signs of the columns must tell every sample inside from every sample outside.

    Besides the columns, it may compare pairs of them, or these `products`, with zero.
    """
    everything = inside | outside
    cheapest: dict[int, Guess] = {}
    for guess in sorted(_comparisons(columns, products, everything), key=lambda guess: guess.cost):
        cheapest.setdefault(guess.bits, guess)
    search = _Search(list(cheapest.values()), everything, work)
    return search.pruned(search.gathered(search.pruned(search.best(inside, outside, 3), inside)), inside).node()


def _comparisons(columns: Sequence[Column], products: Sequence[Sequence[Column]], everything: int) -> Iterator[Guess]:
    options = [(column, _extra_cost(column)) for column in columns]
    simplest = [column for column, _ in sorted(options, key=lambda option: option[1])[:_MOST_PAIRED]]
    for factors in [*combinations(simplest, 2), *products]:
        clutter = sum(map(_extra_cost, factors))
        options.append((reduce(_times, factors), _PRODUCT_COST + clutter))
    for n, ((poly, negative, positive, _), extra) in enumerate(options):
        where = {NEGATIVE: negative, POSITIVE: positive, NULL: everything & ~(negative | positive)}
        for signs, cost in _COSTS.items():
            if n < len(columns) or signs not in (NULL, NEGATIVE | POSITIVE):
                yield Guess(cost + extra, sum(bits for side, bits in where.items() if signs & side), (poly, signs))


def _times(p: Column, q: Column) -> Column:
    negative = p.negative & q.positive | p.positive & q.negative
    return Column(p.poly * q.poly, negative, p.negative & q.negative | p.positive & q.positive, 0)


def _extra_cost(column: Column) -> float:
    poly = column.poly
    clutter = 0.03 * len(poly) + 0.02 * int(poly.total_degree()) + 0.005 * max(c.height_bits() for c in poly.coeffs())
    # A sum of squares set to zero is a riddle for two equations.
    is_riddle = not column.negative and poly.total_degree() % 2 == 0 and len(poly) > 1
    return column.extra_cost + clutter + _PRODUCT_COST * is_riddle


class _Search:
    def __init__(self, comparisons: list[Guess], everything: int, work: Work) -> None:
        self.comparisons, self.everything, self.work = comparisons, everything, work
        self.found: dict[tuple[int, int], Guess] = {}

    def joined(self, every: bool, parts: Sequence[Guess]) -> Guess:
        flat = [p for part in parts for p in (part.parts if not part.comparison and part.every == every else [part])]
        bits = self.everything if every else 0
        for part in flat:
            bits = bits & part.bits if every else bits | part.bits
        return flat[0] if len(flat) == 1 else Guess(sum(p.cost for p in flat) + 0.05, bits, None, every, tuple(flat))

    def best(self, inside: int, outside: int, breadth: int) -> Guess:
        if not inside or not outside:
            return self.joined(not outside, [])
        if (inside, outside) not in self.found:
            self.work.spend(10 + len(self.comparisons))
            found = [g for every in (True, False) for g in self.peeled(every, inside, outside, breadth)]
            if not found or breadth > 1 and min(option.cost for option in found) > _WORTH_BRANCHING:
                found += [
                    option for every in (False, True) for option in self.branched(every, inside, outside, breadth)
                ]
            self.found[inside, outside] = min(found, key=lambda option: option.cost)
        return self.found[inside, outside]

    def settled(self, every: bool, guess: Guess) -> int:
        """The samples that this part decides alone: where it fails in a conjunction, or holds in a disjunction."""
        return self.everything & ~guess.bits if every else guess.bits

    def rest(self, every: bool, spared: int, wanted: int, breadth: int) -> Guess:
        return self.best(spared, wanted, breadth) if every else self.best(wanted, spared, breadth)

    def peeled(self, every: bool, inside: int, outside: int, breadth: int) -> Iterator[Guess]:
        """Comparisons that every sample inside meets, or dually that none outside does, joined to the rest."""
        spared, wanted = (inside, outside) if every else (outside, inside)
        settling = ((self.settled(every, guess), guess) for guess in self.comparisons)
        safe = [(bits, guess) for bits, guess in settling if bits & wanted and not bits & spared]
        simple = [option for option in safe if option[1].cost < 1 + _PRODUCT_COST]
        for usable in filter(None, [simple, safe] if len(simple) < len(safe) else [safe]):
            left = wanted
            for bits, _ in usable:
                left &= ~bits
            rest = self.rest(every, spared, left, breadth) if left else self.joined(every, [])
            yield self.joined(every, [*_cover(wanted & ~self.settled(every, rest), usable), rest])

    def branched(self, every: bool, inside: int, outside: int, breadth: int) -> Iterator[Guess]:
        """One part that is built around a promising comparison, joined to the rest."""
        spared, wanted = (inside, outside) if every else (outside, inside)
        scored = []
        for guess in self.comparisons:
            bits = self.settled(every, guess)
            good, bad = (bits & wanted).bit_count(), (bits & spared).bit_count()
            if good and bits & spared != spared:
                scored.append(((good / wanted.bit_count() - bad / spared.bit_count()) / guess.cost, bits, guess))
        for _, bits, guess in sorted(scored, key=lambda option: -option[0])[:breadth]:
            narrower = max(breadth - 1, 1)
            part = self.joined(not every, [guess, self.rest(every, spared & bits, wanted & bits, narrower)])
            yield self.joined(every, [part, self.rest(every, spared, wanted & ~self.settled(every, part), narrower)])

    def gathered(self, guess: Guess) -> Guess:
        """`(p and q) or (p and r)` as `p and (q or r)`, and dually."""
        if guess.comparison:
            return guess
        every, parts = guess.every, [self.gathered(part) for part in guess.parts]
        for one, other in combinations(parts, 2):
            if shared := [p for p in one.parts if p.bits in {q.bits for q in other.parts}]:
                taken = {p.bits for p in shared}
                rests = [
                    self.joined(not every, [p for p in side.parts if p.bits not in taken]) for side in (one, other)
                ]
                both = self.joined(not every, [*shared, self.joined(every, rests)])
                if one.every == other.every != every:
                    return self.gathered(
                        self.joined(every, [both, *(p for p in parts if p is not one and p is not other)])
                    )
        return self.joined(every, parts)

    def pruned(self, guess: Guess, inside: int) -> Guess:
        while shorter := next((g for g in self._with_one_part_less(guess) if g.bits == inside), None):
            guess = shorter
        return guess

    def _with_one_part_less(self, guess: Guess) -> Iterator[Guess]:
        for n, part in enumerate(guess.parts):
            before, after = guess.parts[:n], guess.parts[n + 1 :]
            yield self.joined(guess.every, [*before, *after])
            yield from (self.joined(guess.every, [*before, p, *after]) for p in self._with_one_part_less(part))


def _cover(wanted: int, options: list[tuple[int, Guess]]) -> list[Guess]:
    """Cheap guesses whose samples together include those wanted."""
    best: list[Guess] = []
    tries = 60

    def extend(left: int, chosen: list[Guess]) -> None:
        nonlocal best, tries
        if best and sum(g.cost for g in chosen) + (0.9 if left else 0) >= sum(g.cost for g in best):
            return
        if not left:
            best = chosen
            return
        once = twice = 0
        for bits, _ in options:
            once, twice = once | bits, twice | once & bits
        hardest = left & ~twice or left
        fitting = [option for option in options if option[0] & hardest & -hardest]
        for bits, guess in sorted(fitting, key=lambda option: -(option[0] & left).bit_count() / option[1].cost)[:3]:
            if tries > 0 or not best:
                tries -= 1
                extend(left & ~bits, [*chosen, guess])

    extend(wanted, [])
    return best
