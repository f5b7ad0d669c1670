"""Gives symbols the values that a search proposes, and checks that they extend to a model of the assumptions."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Protocol, cast

from flint import fmpq

from symgum.algebra.domain import defined, is_scalar, is_smooth
from symgum.algebra.shapes import Size, shape_of, size_names
from symgum.analysis.evaluation import Scope, Structure
from symgum.analysis.numbers import Undefined, Unknown
from symgum.analysis.values import Value, as_term, entries, is_exact, size_of
from symgum.terms import (
    TRUE,
    WHOLE_KINDS,
    Apply,
    Call,
    Expr,
    Formula,
    Implies,
    Index,
    Kind,
    Quant,
    Rel,
    Sym,
    Term,
    free_symbols,
    is_random,
    per_node,
    substitute,
    walk,
)

Slot = tuple[Sym, tuple[Value, ...], int]  # a symbol, its exact arguments and the outcome
Counterexample = Mapping[Term, Term]
OUTCOMES = Sym("outcomes", Kind.FUNCTION)


class Source(Protocol):
    """The search. Each of its answers is checked, and asked for only once."""

    outcomes: int

    def size(self, name: str) -> int: ...

    def value(self, slot: Slot) -> Value: ...

    def formula(self, function: Sym, places: tuple[Sym, ...]) -> Expr: ...


def head_of(term: Term) -> tuple[Sym, tuple[Expr, ...]] | None:
    """Of a symbol, a member of a sequence or a value of a function; not of an entry of a matrix."""
    match term:
        case Sym():
            return term, ()
        case Index(Sym() as head, args) | Apply(head, args) if not (head.shape and len(args) == 2):
            return head, args
    return None


def conclusion(claim: Formula) -> Formula:
    return conclusion(claim.conclusion) if isinstance(claim, Implies) else claim


@per_node
def sizes_in(term: Term) -> frozenset[str]:
    match term:
        case Call("identity", (Sym(name),)):
            return frozenset([name])
        case Sym():
            return frozenset(size_names(term))
    return frozenset().union(*map(sizes_in, term.children()))


def _is_formula(size: str) -> bool:
    return " + " in size or (not size.startswith("?") and any(sign in size for sign in "-*/("))


def _places(count: int) -> tuple[Sym, ...]:
    return (Sym("t"),) if count == 1 else tuple(Sym(f"t_{n + 1}") for n in range(count))


def _flat(args: Sequence[Value]) -> tuple[Value, ...]:
    return tuple(entry for arg in args for entry in entries(arg))


class Interpretation(Structure):
    """A value is fixed when it is first used. Call `is_model` after the last use."""

    def __init__(self, source: Source) -> None:
        self.outcomes, self._source = source.outcomes, source
        self.slots: dict[Slot, Value] = {}
        self._sizes: dict[Size, int] = {}
        self._assigned: dict[Slot, Expr] = {}
        self._definitions: dict[Sym, tuple[tuple[Sym, ...], Expr]] = {}
        self._formulas: dict[tuple[Sym, int], Expr] = {}  # by the function and its number of arguments
        self._met: dict[Formula, Formula] = {}  # assumptions that hold by construction, with what they still need
        self.scope = Scope(self)

    def _size(self, size: Size) -> int:
        if size not in self._sizes:
            self._sizes[size] = size if isinstance(size, int) else self._source.size(size)
        return self._sizes[size]

    def _shape(self, symbol: Sym) -> tuple[int, ...]:
        return tuple(map(self._size, (*symbol.shape, 1, 1)[:2]))

    def _fits(self, symbol: Sym, value: Value) -> bool:
        if size_of(value) != self._shape(symbol):
            return False
        whole = (isinstance(n, fmpq) and n.q == 1 and (n >= 0 or symbol.kind is Kind.INTEGER) for n in entries(value))
        return symbol.kind not in WHOLE_KINDS or all(whole)

    def _formula(self, function: Sym, count: int) -> Expr:
        if function.shape or function.kind not in (Kind.FUNCTION, Kind.REAL) or function in self._definitions:
            raise Unknown
        if (function, count) not in self._formulas:
            found = self._source.formula(function, places := _places(count))
            if defined(found) != TRUE or not all(s in places and is_smooth(found, s) for s in free_symbols(found)):
                raise Unknown
            self._formulas[function, count] = found
        return self._formulas[function, count]

    def formula_of(self, function: Sym, args: tuple[Expr, ...]) -> Expr:
        return substitute(self._formula(function, len(args)), dict(zip(_places(len(args)), args, strict=True)))

    def _by_formula(self, function: Sym, numbers: tuple[Value, ...]) -> Value:
        bound = dict(zip(_places(len(numbers)), numbers, strict=True))
        return Scope(self, bound).value(self._formula(function, len(numbers)))

    def _by_definition(self, symbol: Sym, args: tuple[Value, ...], outcome: int) -> Value:
        variables, value = self._definitions[symbol]
        if list(map(size_of, args)) == list(map(self._shape, variables)):
            with suppress(Undefined):  # off the whole numbers the symbol still has a value, which we do not know
                return Scope(self, dict(zip(variables, args, strict=True)), outcome).value(value)
        raise Unknown

    def member(self, symbol: Sym, args: tuple[Value, ...], outcome: int) -> Value:
        if args and symbol in self._definitions:
            return self._by_definition(symbol, args, outcome)
        if not all(map(is_exact, numbers := _flat(args))):
            return self._by_formula(symbol, numbers)
        if (slot := (symbol, numbers, outcome if is_random(symbol) else 0)) not in self.slots:
            if not (is_exact(value := self._source.value(slot)) and self._fits(symbol, value)):
                raise Unknown
            self.slots[slot] = value
        return self.slots[slot]

    def _depends(self, term: Expr, head: Sym) -> bool:
        symbols = free_symbols(term)
        inner = (self._definitions[symbol][1] for symbol in symbols if symbol in self._definitions)
        return head in symbols or any(self._depends(value, head) for value in inner)

    def define(self, claim: Quant) -> bool:
        """Takes `forall(i, w[i] == ...)` as the meaning of w, if it can be. This comes before any value is used."""
        body = conclusion(claim.body)
        if not (isinstance(body, Rel) and body.op == "==" and (found := head_of(body.left))):
            return False
        (head, args), value, variables = found, body.right, set(claim.variables)
        if self.slots or self._formulas or head in self._definitions:
            return False
        if set(args) != variables or len(args) != len(variables) or any(map(is_random, args)):
            return False
        if head.kind in WHOLE_KINDS or is_random(value) > is_random(head) or shape_of(value) != shape_of(head):
            return False
        if self._depends(value, head) or not variables.isdisjoint(free_symbols(defined(value))):
            return False
        self._definitions[head], self._met[claim] = (cast(tuple[Sym, ...], args), value), defined(value)
        return True

    def assign(self, claim: Rel) -> bool:
        """Meets an equation by setting a side that nothing has used yet. Intervals could not show the two equal."""
        if claim.op == "==" and (self._set(claim.left, claim.right) or self._set(claim.right, claim.left)):
            self._met[claim] = TRUE
        return claim in self._met

    def _set(self, name: Expr, value: Expr) -> bool:
        if (found := head_of(name)) is None or found[0] in self._definitions or any(map(is_random, found[1])):
            return False
        head, numbers = found[0], _flat([self.scope.value(arg) for arg in found[1]])
        if not all(map(is_exact, numbers)) or (is_random(value) > is_random(head) and self.outcomes > 1):
            return False
        outcomes = range(self.outcomes if is_random(head) else 1)
        new = {(head, numbers, n): self.scope.at(n).value(value) for n in outcomes}
        if any(slot in self.slots or not self._fits(head, each) for slot, each in new.items()):
            return False
        self.slots |= new
        self._assigned |= dict.fromkeys(new, value)
        return True

    def meets(self, claim: Formula) -> bool:
        return self.scope.truth(self._met.get(claim, claim))

    def is_model(self, assumptions: Sequence[Formula], claim: Formula) -> bool:
        """Whether the values used so far extend to a structure for the claim in which every assumption holds."""
        sizes = frozenset().union(*map(sizes_in, (claim, *assumptions)))
        universal = [a for a in assumptions if isinstance(a, Quant) and a not in self._met]
        with suppress(Undefined, Unknown):
            return (
                all(self.meets(assumption) for assumption in assumptions if assumption not in universal)
                and self._hold_everywhere(universal)
                and not any(_is_formula(size) or self._size(size) < 1 for size in sizes)
                and all(self._agrees(slot, value, sizes) for slot, value in list(self.slots.items()))
            )
        return False

    def _agrees(self, slot: Slot, value: Value, sizes: frozenset[str]) -> bool:
        """With the size of the same name, or with its function's formula."""
        symbol, numbers, _ = slot
        if symbol.name in sizes and not numbers and not symbol.shape:
            return bool(value == self._size(symbol.name))
        return (symbol, len(numbers)) not in self._formulas or bool(value == self._by_formula(symbol, numbers))

    def _hold_everywhere(self, claims: Sequence[Quant]) -> bool:
        """If a variable occurs only as a whole subscript or argument, the unused places can copy a used one."""
        heads: set[Sym] = set()
        for claim in claims:
            body, variable = conclusion(claim.body), claim.variables[0]
            members = {node: found[0] for node in walk(body) if (found := head_of(node)) and found[1] == (variable,)}
            if claim.variables != (variable,) or not is_scalar(variable):
                return False
            if variable in free_symbols(substitute(body, members)):
                return False
            heads.update(members.values())
        count = None
        while count != len(self.slots):
            count = len(self.slots)
            places = {args[0] for head, args, _ in self.slots if len(args) == 1 and head in heads} or {fmpq(1)}
            for claim in claims:
                if not all(self.scope.binding(claim.variables[0], p).truth(conclusion(claim.body)) for p in places):
                    return False
        return heads.isdisjoint([*self._definitions, *(function for function, _ in self._formulas)])

    def described(self) -> Counterexample:
        """A random variable is shown by its values at the outcomes, which are equally likely."""
        shown: dict[Term, list[Expr]] = {}
        for slot in sorted(self.slots, key=lambda slot: (slot[0].name, slot[1:])):
            (symbol, numbers, _), value = slot, self.slots[slot]
            if (symbol, len(numbers)) not in self._formulas and not symbol.name.startswith("?"):
                node = Apply if symbol.kind is Kind.FUNCTION else Index
                name = node(symbol, tuple(map(as_term, numbers))) if numbers else symbol
                shown.setdefault(name, []).append(as_term(value) if is_exact(value) else self._assigned[slot])
        found = {name: each[0] if len(each) == 1 else Apply(OUTCOMES, tuple(each)) for name, each in shown.items()}
        return found | {Apply(function, _places(n)): term for (function, n), term in self._formulas.items()}
