"""The value of a term, and the truth of a formula, in a structure: exact, or certified by intervals."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from contextlib import suppress
from functools import lru_cache, reduce
from typing import TypeGuard

from flint import arb, fmpq

from symgum.algebra.domain import INFINITY, defined, is_infinite
from symgum.algebra.shapes import holds_matrix, shape_of
from symgum.algebra.signs import SIGNS
from symgum.analysis import values
from symgum.analysis.numbers import Undefined, Unknown, constant, exact, is_whole, operate
from symgum.analysis.simplifier import Simplifier
from symgum.analysis.values import Value, as_term, is_number, plus, times
from symgum.errors import LimitError
from symgum.terms import (
    MOMENTS,
    TRUE,
    And,
    Apply,
    Bind,
    Call,
    Expr,
    Formula,
    Iff,
    Implies,
    Index,
    Kind,
    Matrix,
    Named,
    Not,
    Num,
    Or,
    Pred,
    Quant,
    Rel,
    Sym,
    Truth,
    free_symbols,
    is_random,
    product_of,
    sum_of,
)

BITS = 128
_LONGEST_SUM = 2_000
_FAR = fmpq(2**12)
_NO_FACTS = Simplifier({})  # shared, since similar claims hold the same integrals


class Structure(ABC):
    """Gives a meaning to each free symbol. Its outcomes are equally likely."""

    outcomes: int

    @abstractmethod
    def member(self, symbol: Sym, args: tuple[Value, ...], outcome: int) -> Value:
        """The value of a symbol, or of a sequence or a function at its arguments."""

    @abstractmethod
    def formula_of(self, function: Sym, args: tuple[Expr, ...]) -> Expr:
        """An unknown function, written out."""


class Scope:
    """With values for bound variables, at one outcome. The `blurred` decimals stand for all that round to them."""

    def __init__(
        self,
        structure: Structure,
        bound: Mapping[Sym, Value] | None = None,
        outcome: int = 0,
        blurred: Collection[Num] = (),
    ) -> None:
        self._structure, self._bound, self._outcome, self._blurred = structure, bound or {}, outcome, blurred
        self._values: dict[Expr, Value] = {}
        self._inner: dict[object, Scope] = {}

    def at(self, outcome: int) -> "Scope":
        if outcome != self._outcome and outcome not in self._inner:
            self._inner[outcome] = Scope(self._structure, self._bound, outcome, self._blurred)
        return self._inner.get(outcome, self)

    def binding(self, variable: Sym, value: fmpq) -> "Scope":
        if (key := (variable, value)) not in self._inner:
            self._inner[key] = Scope(self._structure, {**self._bound, variable: value}, self._outcome, self._blurred)
        return self._inner[key]

    def value(self, term: Expr) -> Value:
        if (found := self._values.get(term)) is None:
            try:
                found = self._computed(term)
            except (Undefined, Unknown) as failure:
                found = type(failure)
            self._values[term] = found
        if found is Undefined or found is Unknown:
            raise found
        return found

    def _computed(self, term: Expr) -> Value:
        if holds_matrix(term) and shape_of(term) is None:
            raise Unknown
        match term:
            case Sym():
                return self._bound[term] if term in self._bound else self._structure.member(term, (), self._outcome)
            case Num(value, places) if term in self._blurred:
                return arb(exact(value), fmpq(1, 2 * 10**places))
            case Index(base, (i, j)) if holds_matrix(base):
                rows, (row, column) = values.rows_of(self.value(base)), (self._count(i), self._count(j))
                if not (1 <= row <= len(rows) and 1 <= column <= len(rows[0])):
                    raise Unknown
                return rows[row - 1][column - 1]
            case Index(Sym() as head, args) | Apply(head, args) if head not in self._bound:
                return self._structure.member(head, tuple(map(self.value, args)), self._outcome)
            case Call(name, args) if name in MOMENTS:
                first, last = args[0], args[-1]
                if name == "E":
                    return self._mean(first)
                outer = Call("E", (first,)) * Call("E", (last,)).T
                return plus(self._mean(first * last.T), -self.value(outer))
            case Call("identity", (size,)) if 1 <= self._count(size) <= _LONGEST_SUM:
                return values.unit(self._count(size))
            case Matrix(rows):
                return values.from_blocks([list(map(self.value, row)) for row in rows])
            case Bind("sum" | "product" as op, _, body, bounds) if not any(map(is_infinite, bounds)):
                terms = (scope.value(body) for scope in self._across(term))
                return reduce(plus, terms, fmpq(0)) if op == "sum" else reduce(times, terms, fmpq(1))
            case Bind():
                return self._by_calculus(self._concrete(term, frozenset()))
        parts = [self.value(part) for part in term.children()]  # type: ignore[arg-type]
        if all(map(is_number, parts)) and not (isinstance(term, Call) and term.name in ("transpose", "trace", "det")):
            return operate(term, parts)
        return values.operate_on_matrices(term, parts)

    def _mean(self, term: Expr) -> Value:
        count = self._structure.outcomes
        return times(reduce(plus, (self.at(n).value(term) for n in range(count))), fmpq(1, count))

    def _count(self, term: Expr) -> int:
        if not is_number(value := self.value(term)):
            raise Unknown
        if not is_whole(value):
            raise Undefined
        return int(value.p)

    def _across(self, term: Bind) -> list["Scope"]:
        first, last = map(self._count, term.args)
        if not -1 <= last - first <= _LONGEST_SUM:
            raise Undefined if last < first else Unknown
        # An author does not mean symbolic bounds to leave a range empty, and an empty one hides what the body needs.
        if last < first and (any(map(free_symbols, term.args)) or defined(term.body) != TRUE):
            raise Unknown
        return [self.binding(term.variable, fmpq(n)) for n in range(first, last + 1)]

    def _by_calculus(self, term: Expr) -> Value:
        if (closed := _closed_form(term)) is None or (_is_limit(term) and not self._is_approached(term)):
            raise Unknown
        return constant(closed)

    def _is_approached(self, limit: Bind) -> bool:
        """A closed form says nothing of a limit whose body has no values near the point."""
        point, exists = limit.args[0], Pred("defined", (limit.body,))
        if is_infinite(point):
            near: list[Value] = [_FAR if point == INFINITY else -_FAR]
        else:
            near = [constant(point) + 1 / side for side in (_FAR, -_FAR)]
        return any(Scope(self._structure, {limit.variable: x})._is_met(exists, False) for x in near)

    def _concrete(self, term: Expr, moving: frozenset[Sym]) -> Expr:
        """The term with numbers for all symbols but the moving ones."""
        fixed = moving.isdisjoint(free_symbols(term))
        match term:
            case Sym() | Index() | Num() if fixed:
                return as_term(self.value(term))
            case Apply(function, args):
                if fixed:
                    return as_term(self.value(term))
                return self._structure.formula_of(function, tuple(self._concrete(arg, moving) for arg in args))
            case Call("E", (arg,)):
                count = self._structure.outcomes
                return sum_of(self.at(n)._concrete(arg, moving) for n in range(count)) / count
            case Call("Var" | "Cov" | "identity") | Index():
                if not fixed:
                    raise Unknown
                return as_term(self.value(term))
            case Bind("sum" | "product" as op, index, body, bounds) if not any(map(is_infinite, bounds)):
                if not all(moving.isdisjoint(free_symbols(end)) for end in bounds):
                    raise Unknown
                terms = (scope._concrete(body, moving - {index}) for scope in self._across(term))
                return (sum_of if op == "sum" else product_of)(terms)
            case Bind(op, variable, body, args):
                ends = tuple(self._concrete(arg, moving) for arg in args)
                return Bind(op, variable, self._concrete(body, moving | {variable}), ends)
        return term.map(lambda part: self._concrete(part, moving))

    def truth(self, claim: Formula, loosely: bool = False) -> bool:
        """Raises `Undefined` where a side is undefined. Random variables compare if they do at every outcome."""
        match claim:
            case Truth(value):
                return value
            case Named(body=body):
                return self.truth(body, loosely)
            case Rel(op, left, right):
                scopes = map(self.at, range(self._structure.outcomes)) if is_random(claim) else [self]
                truths = {scope._compares(claim, loosely) for scope in scopes}
                if op == "!=" and len(truths) > 1:  # it could mean at some outcome, or at all
                    raise Unknown
                return all(truths)
            case Pred("integer", (arg,)) if is_number(self.value(arg)) and not is_random(arg):
                return is_whole(self.value(arg))
            case Pred("defined", (arg,)):
                return self.truth(Rel("==", arg, arg), loosely=True)
            case And(parts):
                return all(self.truth(part, loosely) for part in parts)
            case Or(parts):
                return any(self._is_met(part, loosely) for part in parts)
            case Not(arg):
                return not self._is_met(arg, loosely)
            case Implies(premise, conclusion):
                return not self._is_met(premise, loosely) or self.truth(conclusion, loosely)
            case Iff(left, right):
                return self._is_met(left, loosely) == self._is_met(right, loosely)
            case Quant(
                "forall", (Sym(kind=Kind.INTEGER) as i,), Implies(And((Rel("<=", low, j), Rel("<=", k, top))), body)
            ):
                if i == j == k and i not in free_symbols(low + top) and not is_random(low + top):
                    return all(self.binding(i, fmpq(n)).truth(body, loosely) for n in self._between(low, top))
        raise Unknown

    def _between(self, lower: Expr, upper: Expr) -> range:
        """Only for a range that is whole and not empty: no other is undefined, but it would say little."""
        with suppress(Undefined):
            first, last = self._count(lower), self._count(upper)
            if 0 <= last - first <= _LONGEST_SUM:
                return range(first, last + 1)
        raise Unknown

    def _is_met(self, claim: Formula, loosely: bool) -> bool:
        try:
            return self.truth(claim, loosely)
        except Undefined:
            return False

    def _compares(self, claim: Rel, loosely: bool) -> bool:
        signs = values.difference_signs(self.value(claim.left), self.value(claim.right), loosely)
        if signs & SIGNS[claim.op] and signs & ~SIGNS[claim.op]:
            raise Unknown
        return bool(signs & SIGNS[claim.op])


def _is_limit(term: Expr) -> TypeGuard[Bind]:
    return isinstance(term, Bind) and term.op == "limit"


@lru_cache(maxsize=4_096)
def _closed_form(term: Expr) -> Expr | None:
    with suppress(LimitError):
        if not holds_matrix(term) and (_is_limit(term) or _NO_FACTS.is_defined(term)):
            return _NO_FACTS.simplify(term)
    return None
