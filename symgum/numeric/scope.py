"""Values for the symbols at many points at once, and the value of an expression there."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import reduce

import numpy as np

from symgum.errors import InputError
from symgum.numeric import functions
from symgum.numeric.balls import Array, Ball, rounded
from symgum.numeric.binders import bound_value
from symgum.numeric.explicit import function_value
from symgum.numeric.laws import NO_LAWS, Laws
from symgum.numeric.matrices import POWER
from symgum.numeric.outcome import Unsupported
from symgum.numeric.spaces import BeyondHorizon, Space, space_for
from symgum.terms import (
    MOMENTS,
    Add,
    Apply,
    Bind,
    Call,
    Const,
    Div,
    Expr,
    Index,
    Kind,
    Mul,
    Neg,
    Num,
    Pow,
    Sym,
    is_random,
    per_node,
)

_CONSTANTS = {"pi": np.pi, "euler": np.e, "inf": np.inf}
_HUGE = 1e100  # a few products of anything larger would overflow


class Scope:
    """`size` points. A random value has one more axis in front, over the outcomes of the `space`.

    `doubt` marks the points where floating point gave out, and `tied` those where something was taken
    for undefined or discontinuous on the strength of a rounded zero. `thorough` asks for longer searches.
    """

    def __init__(self, values: Mapping[Sym, Ball], size: int, laws: Laws = NO_LAWS, thorough: bool = False) -> None:
        self.values, self.size, self.laws, self.thorough = dict(values), size, laws, thorough
        self.doubt: Array = np.False_
        self.unsettled: Array = np.False_
        self.tied: Array = np.False_
        self.origin: Array = slice(None)  # where these points are among those of the space
        self.members: dict[Sym, Array] = {}  # of the sequences that are given as data
        self._root = self
        self._space: Space | None = None
        self._known: dict[Expr, Ball] = {}
        self._outcomes = 0

    @property
    def space(self) -> Space:
        if self._root._space is None:
            self._root._space = space_for(self._root)
        return self._root._space

    def use(self, space: Space) -> None:
        self._space = space

    def bind(self, values: Mapping[Sym, Ball], rows: Array | None = None) -> Scope:
        """These points, or some `rows` of them, with more symbols bound and the same random variables."""
        kept = self.values if rows is None else {symbol: value.take(rows) for symbol, value in self.values.items()}
        inner = Scope({**kept, **values}, self.size if rows is None else len(rows), self.laws, self.thorough)
        inner._root = self._root
        inner.origin = self.origin if rows is None else np.arange(self._root.size)[self.origin][rows]
        return inner

    def column(self, symbol: Sym) -> Array:
        return self.values[symbol].spread((self.size,)).mid

    def distinct(self, symbols: Iterable[Sym]) -> tuple[Array, Array]:
        """The first row with each combination of values of the symbols, and each row's place among those."""
        columns = np.array([np.zeros(self.size), *map(self.column, symbols)]).T.copy()
        keys = columns.view(f"V{columns.strides[0]}").ravel()
        return np.unique(keys, return_index=True, return_inverse=True)[1:]

    def under(self, laws: Laws) -> Scope:
        """These points, with random variables that follow `laws`."""
        return Scope(self.values, self.size, laws, self.thorough)

    def value_with(self, term: Expr, values: Mapping[Sym, Ball], where: Array = True) -> Ball:
        """The value of `term` with more symbols bound. Its doubts count only `where` it is needed."""
        inner = self.bind(values)
        value = inner.value(term)
        self.doubt, self.tied = self.doubt | (inner.doubt & where), self.tied | (inner.tied & where)
        self.unsettled = self.unsettled | (inner.unsettled & where)
        return value

    def give_up(self, where: Array) -> None:
        """Marks points at which a value is no more than a guess."""
        self.unsettled = self.unsettled | _by_point(where)
        self.doubt = self.doubt | self.unsettled

    def value(self, term: Expr) -> Ball:
        if (known := self._known.get(term)) is None:
            known = self._known[term] = self._value(term)
        return known

    def random_values(self, *terms: Expr) -> list[Ball]:
        """The values of random terms, with an outcome for each noise that they reach."""
        while True:
            if self._outcomes != self.space.outcomes:  # the space has grown, and random values with it
                self._outcomes = self.space.outcomes
                self._known = {term: known for term, known in self._known.items() if np.ndim(known.mid) < 2}
            try:
                values = [self.value(term) for term in terms]
                return [value.spread((self.space.outcomes, self.size)) for value in values]
            except BeyondHorizon as beyond:
                self.space.extend(beyond.time)

    def _value(self, term: Expr) -> Ball:
        match term:
            case Mul(factors):
                return reduce(Ball.__mul__, map(self.value, factors))
            case Add(terms):
                return reduce(Ball.__add__, map(self.value, terms))
            case Sym(kind=Kind.RANDOM):
                return self.space.free_variable(term, self)
            case Sym() if term in self.values:
                return self.values[term]
            case Num() if (number := _number(term)) is not None:
                return number
            case Neg(arg):
                return -self.value(arg)
            case Div(top, bottom):
                return self.value(top) * self._singular(functions.reciprocal, self.value(bottom))
            case Pow(base, Num(value)) if value.denominator == 1 and value.numerator <= 16:
                return functions.whole_power(self.value(base), value.numerator)
            case Pow(base, exponent):
                return self._in_range(self._singular(functions.power, self.value(base), self.value(exponent)), base)
            case Call(name, args) if name in MOMENTS:
                return self.space.moment(name, args, self)
            case Call("abs" | "sqrt" | "min" | "max" as name, args):
                return functions.call(name, *map(self.value, args))
            case Call(name, args) if name not in ("transpose", "trace", "det", "identity"):
                result = self._singular(lambda *xs: functions.call(name, *xs), *map(self.value, args), jumps=name)
                return self._in_range(result, Const("euler") if name == "exp" else None)
            case Const(name):
                return rounded(_CONSTANTS[name])
            case Index(Sym() as sequence, indices) if sequence in self._root.members:
                return _member(sequence, self._root.members[sequence], [self.value(index).mid for index in indices])
            case Index(Sym(shape=()) as sequence, indices):
                return self.space.member(sequence, [self.value(index).mid for index in indices], self)
            case Apply(function, (exponent, Num(place), *entries)) if function == POWER:
                return self._matrix_power(entries, exponent).each(lambda part: part[int(place)])
            case Apply(function, args):
                return function_value(function, [self.value(arg) for arg in args], self.values)
            case Bind():
                return bound_value(term, self)
            case Sym(name):
                raise Unsupported(f"{name} has no value", "list it among the symbols")
        raise Unsupported(f"this {type(term).__name__.lower()} has no value in floating point")

    def _matrix_power(self, entries: Sequence[Expr], exponent: Expr) -> Ball:
        if any(map(is_random, entries)):
            raise Unsupported("a random matrix has a power that is not a number")
        count = self.value(exponent).spread((self.size,)).mid
        natural = (count >= 0) & (count == np.rint(count)) & (count < 2**62)
        power = functions.matrix_power([*map(self.value, entries)], np.where(natural, count, 0).astype(int))
        self.give_up(~natural | ~(abs(power.mid) < _HUGE))
        return power

    def _singular(self, function: Callable[..., Ball], *args: Ball, jumps: str = "") -> Ball:
        x = args[0]
        if x.rad is not None:
            edge = np.rint(x.mid) if jumps in ("floor", "ceil", "gamma", "digamma", "factorial") else 0.0
            self.tied = self.tied | _by_point(Ball(x.mid - edge, x.rad).is_zero() & (x.rad > 0))
        return function(*args)

    def _in_range(self, value: Ball, base: Expr | None) -> Ball:
        """Doubts an overflow, and the underflow of a power of `base`."""
        if value.rad is not None:
            size = abs(value.mid)
            lost = size > _HUGE
            if base is not None:
                lost = lost | ((size < 1 / _HUGE) & ~self.value(base).is_zero())
            self.doubt = self.doubt | _by_point(lost)
        return value


@per_node
def _number(term: Num) -> Ball | None:
    return rounded(float(term.value)) if max(term.value.numerator, term.value.denominator) < _HUGE else None


def _member(sequence: Sym, data: Array, indices: list[Array]) -> Ball:
    places = [np.rint(index).astype(int) for index in indices]
    if len(places) != data.ndim or any(np.any((p < 0) | (p >= n)) for p, n in zip(places, data.shape, strict=True)):
        problem = f"an index of {sequence.name} is outside its array of shape {data.shape}"
        raise InputError(problem, "arrays count from 0, so pad one whose formula counts from 1")
    return rounded(data[tuple(places)])


def _by_point(marks: Array) -> Array:
    return marks.any(axis=tuple(range(marks.ndim - 1))) if np.ndim(marks) > 1 else marks
