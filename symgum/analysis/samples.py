"""Structures that meet some assumptions: numbers, matrices, sequences, functions and finite distributions."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

from flint import fmpq

from symgum.algebra.domain import defined
from symgum.algebra.shapes import Size, size_names
from symgum.analysis.evaluation import Scope, Structure
from symgum.analysis.numbers import Undefined, Unknown
from symgum.analysis.values import Value, as_term, entries, is_number, matrix, plus, size_of
from symgum.terms import (
    MOMENTS,
    WHOLE_KINDS,
    Apply,
    Bind,
    Call,
    Expr,
    Formula,
    Implies,
    Index,
    Kind,
    Pred,
    Quant,
    Rel,
    Sym,
    Term,
    free_symbols,
    is_random,
    per_node,
    substitute,
    sum_of,
    walk,
)

Slot = tuple[Sym, tuple[fmpq, ...], int]  # a symbol, its arguments and the outcome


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
_PLACE, _ARGUMENT = Sym("#value"), Sym("t")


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
def sizes_in(term: Term) -> frozenset[str]:
    match term:
        case Call("identity", (Sym(name),)):
            return frozenset([name])
        case Sym():
            return frozenset(size_names(term))
    return frozenset().union(*map(sizes_in, term.children()))


@per_node
def has_moments(term: Term) -> bool:
    return (isinstance(term, Call) and term.name in MOMENTS) or any(map(has_moments, term.children()))


class Setting(NamedTuple):
    """All that a sample depends on, so that many claims can share it."""

    assumptions: tuple[Formula, ...]
    whole: frozenset[str]
    sizes: frozenset[str]
    outcomes: int


def _head(term: Term) -> tuple[Sym, tuple[Expr, ...]] | None:
    match term:
        case Sym():
            return term, ()
        case Index(Sym() as head, args) | Apply(head, args) if not (head.shape and len(args) == 2):
            return head, args
    return None


def _conclusion(claim: Formula) -> Formula:
    return _conclusion(claim.conclusion) if isinstance(claim, Implies) else claim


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
        self.formulas: dict[Sym, tuple[tuple[Expr, ...], Expr]] = {}  # defined at every argument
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
                case Quant("forall", variables, body):
                    if not self._defines(variables, _conclusion(body)):
                        self.universal.append(claim)
                        self._limit(_conclusion(body))
                case _:
                    self.checked.append(claim)
                    self._limit(claim)
        self.equations = self._in_order(self.equations)

    def _defines(self, variables: tuple[Sym, ...], claim: Formula) -> bool:
        if not (isinstance(claim, Rel) and claim.op == "==" and (found := _head(claim.left))):
            return False
        head, args = found
        used = {symbol for _, value in self.formulas.values() for symbol in free_symbols(value)}
        symbols, needs = free_symbols(claim.right), defined(claim.right)
        circular = head in symbols or (head in used and not self.formulas.keys().isdisjoint(symbols))
        fits = head.kind not in WHOLE_KINDS and (head.kind is Kind.RANDOM or not is_random(claim.right))
        if circular or not fits or head in self.formulas or sorted(args, key=repr) != sorted(variables, key=repr):
            return False
        if not set(variables).isdisjoint(free_symbols(needs)):  # it may fail at arguments that no sample reaches
            return False
        self.formulas[head] = args, claim.right
        self.checked.append(needs)
        return True

    def _limit(self, claim: Formula) -> None:
        leaf = next((node for node in walk(claim) if _head(node)), None)
        if not (isinstance(leaf, Expr) and (found := _head(leaf))) or has_moments(claim):
            return
        if free_symbols(alone := substitute(claim, {leaf: _PLACE})) == (_PLACE,):
            self.limits.setdefault(found[0], []).append(alone)

    @staticmethod
    def _in_order(equations: list[Rel]) -> list[Rel]:
        """An equation comes after those that define what it uses."""
        ordered: list[Rel] = []
        while equations:
            ready = (e for e in equations if not any(o is not e and o.left in walk(e.right) for o in equations))
            ordered.append(min(ready, key=lambda e: _head(e.left) is None, default=equations[0]))
            equations = [other for other in equations if other is not ordered[-1]]
        return ordered


_plan = lru_cache(maxsize=1_024)(_Plan)


class Sample(Structure):
    """Values are drawn when first asked for, from the name and the seed alone. Call `is_model` after the last use."""

    def __init__(self, setting: Setting, style: Style, seed: int) -> None:
        self.outcomes, self._setting, self._style, self._seed = setting.outcomes, setting, style, seed
        self._plan = _plan(setting.assumptions)
        self._slots: dict[Slot, Value] = {}
        self._solved: dict[Slot, Expr | None] = {}  # with the term that it was set to
        self._written: dict[Sym, int] = {}  # functions whose formula was used, with their number of arguments
        self.scope = Scope(self)
        try:
            self.is_possible = all(map(self._meet, self._plan.equations)) and all(
                map(self.scope.truth, self._plan.checked)
            )
        except (Undefined, Unknown):
            self.is_possible = False

    def _pick(self, key: str, count: int) -> int:
        return crc32(f"{key}{self._seed}".encode()) * 2654435761 % 4294967311 // 1024 % count

    def _size(self, size: Size) -> int:
        if isinstance(size, int):
            return size
        return 2 + self._pick(size, 2) * (self._seed > 1)

    def _number(self, symbol: Sym, key: str) -> fmpq:
        if symbol.name in self._setting.sizes:
            return fmpq(self._size(symbol.name))
        whole = symbol.kind in WHOLE_KINDS or symbol.name in self._setting.whole
        pool = [fmpq(n) for n in self._style.wholes] if whole else self._style.reals
        start, limits = self._pick(key, len(pool)), self._plan.limits.get(symbol, ())
        for value in _candidates(pool[start]) if limits or whole else [pool[start]]:
            if (value.q == 1 or not whole) and (value >= 0 or symbol.kind is not Kind.NATURAL):
                with suppress(Undefined, Unknown):
                    if all(Scope(self, {_PLACE: value}).truth(claim) for claim in limits):
                        return value
        return fmpq(1)

    def _matrix(self, symbol: Sym, key: str) -> Value:
        rows, columns = map(self._size, (*symbol.shape, 1)[:2])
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

    def formula_of(self, function: Sym, args: tuple[Expr, ...]) -> Expr:
        if function.shape or function.kind is Kind.RANDOM or function in self._plan.formulas:
            raise Unknown
        self._written[function] = len(args)
        constant, shift, *slopes = map(as_term, self._coefficients(function, len(args)))
        return constant + (sum_of(slope * arg for slope, arg in zip(slopes, args, strict=True)) + shift) ** 2

    def member(self, symbol: Sym, args: tuple[Value, ...], outcome: int) -> Value:
        if args and symbol in self._plan.formulas:
            variables, value = self._plan.formulas[symbol]
            if len(variables) != len(args):
                raise Unknown
            return Scope(self, dict(zip(variables, args, strict=True)), outcome).value(value)  # type: ignore[arg-type]
        numbers = tuple(entry for arg in args for entry in entries(arg))
        if symbol.kind is Kind.FUNCTION and not symbol.shape:
            constant, shift, *slopes = self._coefficients(symbol, len(numbers))
            inner = sum((slope * number for slope, number in zip(slopes, numbers, strict=True)), shift)
            drawn = constant + inner * inner
            if not isinstance(drawn, fmpq):
                self._written[symbol] = len(numbers)
                return drawn
            return self._slots.setdefault((symbol, numbers, 0), drawn)  # type: ignore[arg-type]
        if not all(isinstance(number, fmpq) for number in numbers):
            raise Unknown
        slot: Slot = (symbol, numbers, outcome if symbol.kind is Kind.RANDOM else 0)  # type: ignore[assignment]
        if slot not in self._slots:
            key = f"{symbol.name}{numbers}{slot[2]}"
            self._slots[slot] = self._matrix(symbol, key) if symbol.shape else self._number(symbol, key)
        return self._slots[slot]

    def _meet(self, equation: Rel) -> bool:
        """Changes only values that no earlier equation used."""
        used = set(self._slots)
        if self._assigned(equation.left, equation.right) or self._assigned(equation.right, equation.left):
            return True
        if self.scope.truth(equation):
            return True
        return any(self._solved_for(slot, equation) for slot in reversed(list(self._slots)) if slot not in used)

    def _fits(self, symbol: Sym, value: Value) -> bool:
        if symbol.shape:
            return size_of(value) == tuple(map(self._size, (*symbol.shape, 1)[:2]))
        if symbol.kind in WHOLE_KINDS:
            return (
                isinstance(value, fmpq)
                and value.q == 1
                and (value >= 0 or symbol.kind is Kind.INTEGER)
                and symbol.name not in self._setting.sizes
            )
        return is_number(value) and symbol.name not in self._setting.sizes

    def _assigned(self, name: Expr, value: Expr) -> bool:
        """Sets a value that nothing has used yet."""
        if (found := _head(name)) is None or found[0] in self._plan.formulas or any(map(is_random, found[1])):
            return False
        head, args = found
        if is_random(value) and head.kind is not Kind.RANDOM and self.outcomes > 1:
            return False
        numbers = tuple(entry for arg in args for entry in entries(self.scope.value(arg)))
        if not all(isinstance(number, fmpq) for number in numbers) or (head, numbers, 0) in self._slots:
            return False
        outcomes = range(self.outcomes if head.kind is Kind.RANDOM else 1)
        new = {(head, numbers, n): self.scope.at(n).value(value) for n in outcomes}
        if any(slot in self._slots or not self._fits(head, each) for slot, each in new.items()):
            return False
        self._slots |= new  # type: ignore[arg-type]
        self._solved |= dict.fromkeys(new, value)  # type: ignore[arg-type]
        return True

    def _solved_for(self, slot: Slot, equation: Rel) -> bool:
        """One step of the secant method, which is exact if the equation is linear in the value."""
        old, gaps = self._slots[slot], []
        with suppress(Undefined, Unknown, ZeroDivisionError):
            for step in (0, 1) if isinstance(old, fmpq) else ():
                self._slots[slot], scope = old + step, Scope(self)
                gaps.append(plus(scope.value(equation.left), -scope.value(equation.right)))
            if gaps and all(isinstance(gap, fmpq) for gap in gaps):
                self._slots[slot], self.scope = old - gaps[0] / (gaps[1] - gaps[0]), Scope(self)
                if self._fits(slot[0], self._slots[slot]) and self.scope.truth(equation):
                    self._solved[slot] = None
                    return True
        self._slots[slot], self.scope = old, Scope(self)
        return False

    def is_model(self) -> bool:
        """Whether the values drawn so far extend to a structure that meets every assumption."""
        with suppress(Undefined, Unknown):
            size = -1
            while self.is_possible and size != len(self._slots):
                size = len(self._slots)
                if not all(map(self._holds_everywhere, self._plan.universal)):
                    return False
            return self.is_possible and self._written.keys().isdisjoint(slot[0] for slot in self._solved)
        return False

    def _holds_everywhere(self, claim: Quant) -> bool:
        """If the variable occurs only as a whole subscript or argument, unused places can copy a used one."""
        body, (variable, *others) = _conclusion(claim.body), claim.variables
        members = {node: found[0] for node in walk(body) if (found := _head(node)) and found[1] == (variable,)}
        heads = set(members.values())
        if others or variable in free_symbols(substitute(body, members)):
            raise Unknown
        if not heads.isdisjoint([*self._written, *self._plan.formulas]):
            raise Unknown
        places = {args[0] for head, args, _ in self._slots if len(args) == 1 and head in self._universal_heads()}
        return all(self.scope.binding(variable, place).truth(body) for place in sorted(places) or [fmpq(1)])

    def _universal_heads(self) -> set[Sym]:
        return {symbol for claim in self._plan.universal for symbol in free_symbols(claim)}

    def described(self) -> Mapping[Term, Term]:
        """A random variable is shown by its values at the outcomes, which are equally likely."""
        shown: dict[Term, list[Expr]] = {}
        for slot, value in sorted(self._slots.items(), key=lambda pair: (pair[0][0].name, pair[0][1:])):
            symbol, args, _ = slot
            if symbol not in self._written and not symbol.name.startswith("?"):
                place = tuple(map(as_term, args))
                name = (
                    symbol
                    if not args
                    else Apply(symbol, place)
                    if symbol.kind is Kind.FUNCTION
                    else Index(symbol, place)
                )
                exact = all(isinstance(entry, fmpq) for entry in entries(value))
                shown.setdefault(name, []).append(as_term(value) if exact else self._solved[slot] or name)
        found = {name: each[0] if len(each) == 1 else Apply(OUTCOMES, tuple(each)) for name, each in shown.items()}
        for function, count in list(self._written.items()):
            places = (_ARGUMENT,) if count == 1 else tuple(Sym(f"t_{n + 1}") for n in range(count))
            found[Apply(function, places)] = self.formula_of(function, places)
        return found


OUTCOMES = Sym("outcomes", Kind.FUNCTION)


def setting_for(claim: Formula, assumptions: tuple[Formula, ...]) -> Setting:
    everything = (claim, *assumptions)
    whole, sizes = (frozenset().union(*map(find, everything)) for find in (counted, sizes_in))
    return Setting(assumptions, whole, sizes, 3 if any(map(has_moments, everything)) else 1)


def drawn(setting: Setting, styles: tuple[Style, ...], rounds: int) -> Iterator[Sample]:
    candidates = (Sample(setting, style, seed) for seed, style in enumerate(styles * rounds))
    return (sample for sample in candidates if sample.is_possible)
