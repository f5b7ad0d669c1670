"""Search for values that meet some assumptions. Nothing here is trusted: an `Interpretation` checks them."""

from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import chain, repeat
from typing import NamedTuple
from zlib import crc32

from flint import ctx, fmpq

from symgum.analysis.evaluation import BITS, Scope
from symgum.analysis.interpretation import Interpretation, Slot, conclusion, head_of, sizes_in
from symgum.analysis.kernels import COUNTING
from symgum.analysis.numbers import Undefined, Unknown
from symgum.analysis.values import Value, as_term, matrix, plus
from symgum.terms import (
    MOMENTS,
    WHOLE_KINDS,
    And,
    Bind,
    Call,
    Expr,
    Formula,
    Index,
    Kind,
    Pred,
    Quant,
    Rel,
    Sym,
    Term,
    free_symbols,
    per_node,
    substitute,
    sum_of,
    walk,
)


class Style(NamedTuple):
    reals: tuple[fmpq, ...]
    wholes: tuple[int, ...]
    positive: bool  # then square matrices are symmetric and positive definite too


def _style(reals: str, wholes: tuple[int, ...]) -> Style:
    return Style(tuple(map(fmpq, reals.split())), wholes, "-" not in reals)


TIDY = (_style("1 2 3", (2, 3)), _style("1/2 1/3 1/4 2/3", (1, 2, 3)), _style("1/2 1 2 3 5 1/4 10", (1, 2, 3, 4)))
SIGNED = (_style("-1 -2 1 2 0", (0, 1, 2, 3, -1)), _style("-3 -1 -1/2 1/2 2 -2 3/2 -10", (1, 2, 3, -2, -1)))
GENERIC = tuple(
    Style(tuple(fmpq(start + step * n, 211) for n in range(97)), (2, 3, 4), start > 0)
    for start, step in ((13, 2), (223, 7), (17, 11), (-500, 11))
)
_PLACE = Sym("#value")
_GUESSING_SAMPLES = 16


@per_node
def counted(term: Term) -> frozenset[str]:
    """The names that stand for whole numbers by their use: subscripts, bounds of sums and sizes."""
    match term:
        case Index(_, args) | Bind("sum" | "product", _, _, args) | Pred("integer", args) | Call("identity", args):
            own = {symbol.name for arg in args for symbol in free_symbols(arg)}
        case _:
            own = set()
    return frozenset(own).union(*map(counted, term.children()))


@per_node
def has_moments(term: Term) -> bool:
    return (isinstance(term, Call) and term.name in MOMENTS) or any(map(has_moments, term.children()))


def has_calculus(claim: Formula) -> bool:
    return any(isinstance(node, Bind) and node.op not in COUNTING for node in walk(claim))


class Setting(NamedTuple):
    """All that a sample depends on, so that many claims can share it."""

    assumptions: tuple[Formula, ...]
    whole: frozenset[str]
    sizes: frozenset[str]
    outcomes: int


def _candidates(value: fmpq) -> Iterator[fmpq]:
    """Each depends on the drawn value, so that a generic value stays generic under a condition."""
    size = abs(value)
    small = size / (1 + size)
    yield from (value, small, 1 + size, -size, -small, 2 + size, -2 - size, small / 10, 1 - small / 10, 1 + small)
    yield from (side * (size + 10**n) for n in (1, 2, 3, 6) for side in (1, -1))


class _Plan:
    """The assumptions, by how they are met."""

    def __init__(self, assumptions: tuple[Formula, ...]) -> None:
        self.symmetric: set[Sym] = set()
        self.limits: dict[Sym, list[Formula]] = {}  # conditions on one value alone
        self.equations: list[Rel] = []
        self.universal: list[Quant] = []
        self.checked: list[Formula] = []
        for claim in assumptions:
            match claim:
                case Rel("==", Sym() as m, Call("transpose", (n,))) | Rel(
                    "==", Call("transpose", (n,)), Sym() as m
                ) if m == n:
                    self.symmetric.add(m)
                    self.checked.append(claim)
                case Rel("=="):
                    self.equations.append(claim)
                case Quant("forall", _, body):
                    self.universal.append(claim)
                    self._limit(conclusion(body))
                case _:
                    self.checked.append(claim)
                    self._limit(claim)
        self.equations = self._in_order(self.equations)

    def _limit(self, claim: Formula) -> None:
        leaf = next((node for node in walk(claim) if head_of(node)), None)
        if not (isinstance(leaf, Expr) and (found := head_of(leaf))) or has_moments(claim):
            return
        if free_symbols(alone := substitute(claim, {leaf: _PLACE})) == (_PLACE,):
            self.limits.setdefault(found[0], []).append(alone)

    @staticmethod
    def _in_order(equations: list[Rel]) -> list[Rel]:
        """An equation comes after those that define what it uses."""
        ordered: list[Rel] = []
        while equations:
            ready = (e for e in equations if not any(o is not e and o.left in walk(e.right) for o in equations))
            ordered.append(min(ready, key=lambda e: head_of(e.left) is None, default=equations[0]))
            equations = [other for other in equations if other is not ordered[-1]]
        return ordered


_plan = lru_cache(maxsize=1_024)(_Plan)


class Sample:
    """Values are drawn from the name and the seed alone, or changed to solve an equation."""

    def __init__(self, setting: Setting, style: Style, seed: int) -> None:
        self.outcomes, self._setting, self._style, self._seed = setting.outcomes, setting, style, seed
        self._plan = _plan(setting.assumptions)
        self._values: dict[Slot, Value] = {}
        self._equations: list[Rel] = []  # those met so far
        self._start()
        try:
            self.is_possible = all(map(self._meet, self._plan.equations)) and all(
                map(self.structure.meets, (*self._definitions, *self._plan.checked))
            )
        except (Undefined, Unknown):
            self.is_possible = False

    def _start(self) -> Scope:
        self.structure = Interpretation(self)
        self._definitions = list(filter(self.structure.define, self._plan.universal))
        for equation in self._equations:
            self._holds(equation)
        return self.structure.scope

    def _pick(self, key: str, count: int) -> int:
        return crc32(f"{key}{self._seed}".encode()) * 2654435761 % 4294967311 // 1024 % count

    def size(self, name: str) -> int:
        return 2 + self._pick(name, 2) * (self._seed > 1)

    def _number(self, symbol: Sym, key: str) -> fmpq:
        if symbol.name in self._setting.sizes:
            return fmpq(self.size(symbol.name))
        whole = symbol.kind in WHOLE_KINDS or symbol.name in self._setting.whole
        pool = [fmpq(n) for n in self._style.wholes] if whole else self._style.reals
        start, limits = self._pick(key, len(pool)), self._plan.limits.get(symbol, ())
        for value in _candidates(pool[start]) if limits or whole else [pool[start]]:
            if (value.q == 1 or not whole) and (value >= 0 or symbol.kind is not Kind.NATURAL):
                with suppress(Undefined, Unknown):
                    if all(Scope(self.structure, {_PLACE: value}).truth(claim) for claim in limits):
                        return value
        return fmpq(1)

    def _matrix(self, symbol: Sym, key: str) -> Value:
        rows, columns = (side if isinstance(side, int) else self.size(side) for side in (*symbol.shape, 1)[:2])
        if (digit := symbol.name.rpartition("{" if symbol.name[0] == "\\" else " ")[2][:1]) in ("0", "1"):
            return matrix([[fmpq(digit)] * columns] * rows)  # a matrix of ones, or of zeros, by its name
        square = symbol.shape[0] == symbol.shape[-1] and len(symbol.shape) > 1
        mirrored = square and (self._style.positive or symbol in self._plan.symmetric)
        pool = self._style.reals

        def entry(i: int, j: int) -> fmpq:
            value = pool[self._pick(f"{key}{sorted((i, j)) if mirrored else (i, j)}", len(pool))]
            return value + rows * max(pool[-1], pool[0]) if square and self._style.positive and i == j else value

        return matrix([[entry(i, j) for j in range(columns)] for i in range(rows)])

    def _coefficients(self, function: Sym, count: int) -> list[fmpq]:
        pool = self._style.reals
        return [pool[self._pick(f"{function.name}:{n}", len(pool))] for n in range(count + 2)]

    def formula(self, function: Sym, places: tuple[Sym, ...]) -> Expr:
        constant, shift, *slopes = map(as_term, self._coefficients(function, len(places)))
        return constant + (sum_of(slope * place for slope, place in zip(slopes, places, strict=True)) + shift) ** 2

    def value(self, slot: Slot) -> Value:
        if slot not in self._values:
            self._values[slot] = self._draw(*slot)
        return self._values[slot]

    def _draw(self, symbol: Sym, numbers: tuple[fmpq, ...], outcome: int) -> Value:
        if symbol.kind is Kind.FUNCTION and not symbol.shape:
            constant, shift, *slopes = self._coefficients(symbol, len(numbers))
            return constant + sum((slope * number for slope, number in zip(slopes, numbers, strict=True)), shift) ** 2
        key = f"{symbol.name}{numbers}{outcome}"
        return self._matrix(symbol, key) if symbol.shape else self._number(symbol, key)

    def _holds(self, equation: Rel) -> bool:
        sets_a_size = any(isinstance(side, Sym) and side.name in self._setting.sizes for side in equation.children())
        return (not sets_a_size and self.structure.assign(equation)) or self.structure.meets(equation)

    def _meet(self, equation: Rel) -> bool:
        """Changes only values that no earlier equation used."""
        used = set(self.structure.slots)
        if not self._holds(equation):
            gap, slots = _gap(self.structure.scope, equation), self.structure.slots
            free = [slot for slot in slots if slot not in used and slot[0].name not in self._setting.sizes]
            if not (isinstance(gap, fmpq) and any(self._solved_for(slot, gap, equation) for slot in reversed(free))):
                return False
        self._equations.append(equation)
        return True

    def _solved_for(self, slot: Slot, gap: fmpq, equation: Rel) -> bool:
        """One step of the secant method, which is exact if the equation is linear in the value."""
        if not isinstance(old := self.value(slot), fmpq):
            return False
        with suppress(Undefined, Unknown, ZeroDivisionError):
            self._values[slot] = old + 1
            self._values[slot] = old - gap / (_gap(self._start(), equation) - gap)
            if self._start().truth(equation):
                return True
        self._values[slot] = old
        return False


def _gap(scope: Scope, equation: Rel) -> Value:
    return plus(scope.value(equation.left), -scope.value(equation.right))


def _setting(claim: Formula, assumptions: tuple[Formula, ...]) -> Setting:
    everything = (claim, *assumptions)
    whole, sizes = (frozenset().union(*map(find, everything)) for find in (counted, sizes_in))
    return Setting(assumptions, whole, sizes, 3 if any(map(has_moments, everything)) else 1)


def _drawn(setting: Setting, styles: tuple[Style, ...], rounds: int) -> Iterator[Interpretation]:
    candidates = (Sample(setting, style, seed) for seed, style in enumerate(styles * rounds))
    return (sample.structure for sample in candidates if sample.is_possible)


def samples(claim: Formula, assumptions: tuple[Formula, ...]) -> Iterator[Interpretation]:
    """Small positive values come first, since a reader finds them the most convincing."""
    setting = _setting(claim, assumptions)
    if not free_symbols(And((claim, *assumptions))):
        return _drawn(setting, TIDY[:1], 1)
    rounds = (1, 1, 3) if has_calculus(claim) else (3, 2, 8)
    return chain.from_iterable(map(_drawn, repeat(setting), (TIDY, GENERIC[:-1], SIGNED), rounds))


@lru_cache(maxsize=1_024)
def _shared(setting: Setting, seed: int) -> Sample:
    return Sample(setting, GENERIC[seed % len(GENERIC)], seed + 2)


def generic_samples(claim: Formula, assumptions: tuple[Formula, ...]) -> Iterator[Interpretation]:
    """A few that many claims share, and that remember their values."""
    shared = map(_shared, repeat(_setting(claim, assumptions)), range(len(GENERIC)))
    return (sample.structure for sample in shared if sample.is_possible)


def agreement(claim: Formula, assumptions: tuple[Formula, ...], points: int = 2) -> bool | None:
    """A guess: whether it holds at some generic points; None if it cannot be evaluated."""
    setting, agreed, met = _setting(claim, assumptions), 0, False
    with ctx.workprec(BITS):
        for seed in range(_GUESSING_SAMPLES):
            if (sample := _shared(setting, seed)).is_possible and not (agreed and seed >= len(GENERIC) - 1):
                met = True
                try:
                    if not sample.structure.scope.truth(claim, loosely=True):
                        return False
                except Undefined:
                    continue
                except Unknown:
                    return None
                if (agreed := agreed + 1) == points:
                    break
    return bool(agreed) if met else None
