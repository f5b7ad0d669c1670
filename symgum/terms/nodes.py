"""Formulas as written: immutable nodes that never simplify themselves."""

from __future__ import annotations

import numbers
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import Enum
from fractions import Fraction
from functools import wraps
from itertools import pairwise
from typing import Any, Literal, NoReturn, Self, TypeVar, dataclass_transform

from symgum.errors import InputError

Relation = Literal["==", "!=", "<", "<=", ">", ">="]
N = TypeVar("N")
V = TypeVar("V")
_SHORT_DECIMAL_DIGITS = 10
_RECENT: dict[tuple[Any, ...], Term] = {}
_MOST_RECENT = 50_000


def per_node(function: Callable[[N], V]) -> Callable[[N], V]:
    """Keep the function's value on the node, which cannot change."""
    key = f"{function.__module__}.{function.__qualname__}"

    @wraps(function)
    def remembered(node: N) -> V:
        if key not in (kept := node.__dict__):
            kept[key] = function(node)
        return kept[key]  # type: ignore[no-any-return]

    return remembered


class Kind(Enum):
    """What a symbol ranges over. An indexed symbol is a sequence of such things."""

    REAL = "real"
    INTEGER = "integer"
    NATURAL = "natural"  # 0, 1, 2, ...
    RANDOM = "random"  # with finite variance
    FUNCTION = "function"


@dataclass_transform(frozen_default=True, eq_default=False)
class Term:
    """A node. `==` compares two terms as written; an equation is `Eq(left, right)`."""

    __match_args__: tuple[str, ...] = ()
    _fields: tuple[Any, ...]
    _hash: int
    __array_ufunc__ = None  # makes NumPy scalars defer to the operators below

    def __init_subclass__(cls) -> None:
        if cls.__dict__.get("__annotations__") or "__annotate_func__" in cls.__dict__:
            dataclass(frozen=True, eq=False, init=False)(cls)

    def __new__(cls, *fields: Any, **named: Any) -> Self:
        """A recent node with the very same parts is used again, with all that it remembers."""
        if len(fields) < len(names := cls.__match_args__):
            fields += tuple([named[name] if name in named else getattr(cls, name) for name in names[len(fields) :]])
        if (node := _RECENT.get(key := cls._key(fields))) is None:
            if len(_RECENT) > _MOST_RECENT:
                _RECENT.clear()
            node = _RECENT[key] = cls.unshared(*fields)
        return node  # type: ignore[return-value]

    @classmethod
    def _key(cls, fields: tuple[Any, ...]) -> tuple[Any, ...]:
        """The node keeps its parts alive, so no other object can have their ids."""
        return cls, *[tuple(map(id, f)) if type(f) is tuple else f if type(f) is str else id(f) for f in fields]

    @classmethod
    def unshared(cls, *fields: Any) -> Self:
        node = object.__new__(cls)
        hashed = hash((cls.__name__, fields))  # terms are dictionary keys everywhere
        node.__dict__.update(zip(cls.__match_args__, fields, strict=True), _fields=fields, _hash=hashed)
        return node

    def fields(self) -> tuple[Any, ...]:
        return self._fields

    def __eq__(self, other: object) -> bool:
        return self is other or (
            type(other) is type(self) and self._hash == other._hash and self._fields == other._fields
        )

    def __hash__(self) -> int:
        return self._hash

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), self.fields()  # the cached hash is not valid in another process

    @per_node
    def children(self) -> tuple[Term, ...]:
        """The direct subterms, with the variables that this node binds."""
        return tuple(_terms_in(self.fields()))

    def map(self, change: Callable[[Any], Term]) -> Self:
        """This node with `change` applied to each direct subterm. It takes no care of bound variables."""
        fields = map_field(self._fields, change)
        return self if fields == self._fields else type(self)(*fields)  # the same node keeps what it remembers


def _terms_in(fields: tuple[Any, ...]) -> Iterator[Term]:
    for field in fields:
        if isinstance(field, Term):
            yield field
        elif isinstance(field, tuple):
            yield from _terms_in(field)


def map_field(field: Any, change: Callable[[Any], Term]) -> Any:
    if isinstance(field, Term):
        return change(field)
    return tuple([map_field(part, change) for part in field]) if isinstance(field, tuple) else field


class Expr(Term):
    """A term with a value. Operators build the term that Python's source shows."""

    def __add__(self, other: Any) -> Expr:
        return Add((*(self.terms if isinstance(self, Add) else (self,)), expr(other)))

    def __sub__(self, other: Any) -> Expr:
        return self + Neg(expr(other))

    def __mul__(self, other: Any) -> Expr:
        if isinstance(self, Neg):
            return Neg(self.arg * other)
        return Mul((*(self.factors if isinstance(self, Mul) else (self,)), expr(other)))

    def __truediv__(self, other: Any) -> Expr:
        return Neg(self.arg / other) if isinstance(self, Neg) else Div(self, expr(other))

    def __pow__(self, other: Any) -> Expr:
        return Pow(self, expr(other))

    def __radd__(self, other: Any) -> Expr:
        return self if isinstance(other, int) and other == 0 else expr(other) + self  # so that sum() starts clean

    def __rsub__(self, other: Any) -> Expr:
        return expr(other) - self

    def __rmul__(self, other: Any) -> Expr:
        return expr(other) * self

    def __rtruediv__(self, other: Any) -> Expr:
        return expr(other) / self

    def __rpow__(self, other: Any) -> Expr:
        return expr(other) ** self

    __matmul__ = __mul__

    def __neg__(self) -> Expr:
        return Neg(self)

    def __abs__(self) -> Expr:
        return Call("abs", (self,))

    def __lt__(self, other: Any) -> Rel:
        return Rel("<", self, expr(other))

    def __le__(self, other: Any) -> Rel:
        return Rel("<=", self, expr(other))

    def __gt__(self, other: Any) -> Rel:
        return Rel(">", self, expr(other))

    def __ge__(self, other: Any) -> Rel:
        return Rel(">=", self, expr(other))

    def __getitem__(self, indices: Any) -> Index:
        return Index(self, tuple(map(expr, indices if isinstance(indices, tuple) else (indices,))))

    __iter__ = None  # or __getitem__ would make every expression an endless sequence

    @property
    def T(self) -> Expr:
        return Call("transpose", (self,))


class Num(Expr):
    """A whole number, or a decimal written with `places` digits after the point. Never negative."""

    value: Fraction
    places: int = 0

    @classmethod
    def _key(cls, fields: tuple[Any, ...]) -> tuple[Any, ...]:
        return fields[0].as_integer_ratio(), fields[1]


class Const(Expr):
    name: Literal["pi", "euler", "inf"]


class Sym(Expr):
    """A variable. A matrix has a `shape`, each side a number or the name of a size."""

    name: str
    kind: Kind = Kind.REAL
    shape: tuple[int | str, ...] = ()

    @classmethod
    def _key(cls, fields: tuple[Any, ...]) -> tuple[Any, ...]:
        return fields

    def __call__(self, *args: Any) -> Apply:
        return Apply(self, tuple(map(expr, args)))


class Add(Expr):
    """A sum; `a - b` is `Add((a, Neg(b)))`."""

    terms: tuple[Expr, ...]


class Mul(Expr):
    """A product, in the order written."""

    factors: tuple[Expr, ...]


class Neg(Expr):
    arg: Expr


class Div(Expr):
    top: Expr
    bottom: Expr


class Pow(Expr):
    base: Expr
    exponent: Expr


class Call(Expr):
    """A built-in function: a key of `symgum.terms.functions.ARITY`."""

    name: str
    args: tuple[Expr, ...]


class Apply(Expr):
    """An unknown function at its arguments."""

    function: Sym
    args: tuple[Expr, ...]


class Index(Expr):
    """A member of a sequence, or an entry of a matrix."""

    base: Expr
    indices: tuple[Expr, ...]


class Matrix(Expr):
    rows: tuple[tuple[Expr, ...], ...]


class Bind(Expr):
    """An operator that binds `variable` in `body`, and not in `args`.

    sum, product, integral and between (the bracket of an antiderivative) take a lower and an upper bound;
    derivative and limit take the point; root takes which real root of the polynomial, from 1.
    """

    op: str
    variable: Sym
    body: Expr
    args: tuple[Expr, ...]


class Formula(Term):
    """A term that is true or false. Join formulas with `&`, `|` and `~`."""

    def __bool__(self) -> NoReturn:
        raise InputError(
            "a formula has no Python truth value, so `and`, `or`, `not` and `a <= b <= c` would lose part of it",
            "write (a <= b) & (b <= c), p | q and ~p; for max and min, take Max and Min from symgum",
        )

    def __and__(self, other: Any) -> Formula:
        sides = (self, formula(other))
        parts = [part for side in sides for part in (side.parts if isinstance(side, And) else (side,))]
        for n, (first, second) in enumerate(pairwise(parts)):
            match first, second:  # Python turns `-1 <= x` round, so turn it back to make a chain
                case Rel(">" | ">=" as op, middle, low), Rel("<" | "<=", same) if middle == same:
                    parts[n] = Rel("<" if op == ">" else "<=", low, middle)
        return And(tuple(parts))

    def __or__(self, other: Any) -> Formula:
        return Or((*(self.parts if isinstance(self, Or) else (self,)), formula(other)))

    def __invert__(self) -> Formula:
        return Not(self)


class Truth(Formula):
    value: bool


class Rel(Formula):
    """A comparison. It is false where a side is undefined."""

    op: Relation
    left: Expr
    right: Expr


class Pred(Formula):
    """A built-in property: a key of `symgum.terms.functions.PREDICATES`."""

    name: str
    args: tuple[Expr, ...]


class And(Formula):
    """A conjunction; `a <= b <= c` is one too."""

    parts: tuple[Formula, ...]


class Or(Formula):
    parts: tuple[Formula, ...]


class Not(Formula):
    arg: Formula


class Implies(Formula):
    premise: Formula
    conclusion: Formula


class Iff(Formula):
    left: Formula
    right: Formula


class Quant(Formula):
    op: Literal["exists", "forall"]
    variables: tuple[Sym, ...]
    body: Formula


class Named(Formula):
    """`body`, shown as the LaTeX `template` with `args` in place of #1, #2, ..."""

    template: str
    args: tuple[Expr, ...]
    body: Formula


class Draw(Term):
    """`target` is `mean` plus fresh Gaussian noise of this `variance`, which may be zero."""

    target: Index
    mean: Expr
    variance: Expr


class Model(Formula):
    """The processes follow these draws, for every natural value of the bound `time`."""

    time: Sym
    body: tuple[Draw, ...]


TRUE, FALSE = Truth(True), Truth(False)
ZERO, ONE = Num(Fraction(0)), Num(Fraction(1))
_SMALL_INTEGERS: dict[int, Expr] = {0: ZERO, 1: ONE, -1: Neg(ONE)}
_SMALL_INTEGERS |= {n: Num(Fraction(n)) if n > 0 else Neg(Num(Fraction(-n))) for n in range(-16, 65) if abs(n) > 1}


def expr(value: Any) -> Expr:
    """A Python number or a SymPy expression as a term."""
    if isinstance(value, Expr):
        return value
    if type(value) is int and value in _SMALL_INTEGERS:
        return _SMALL_INTEGERS[value]
    if isinstance(value, float):
        return _short_decimal(float(value))
    if isinstance(value, numbers.Rational) and not isinstance(value, bool):
        top, bottom = int(value.numerator), int(value.denominator)
        size = Num(Fraction(abs(top))) if bottom == 1 else Div(Num(Fraction(abs(top))), Num(Fraction(bottom)))
        return Neg(size) if top < 0 else size
    if isinstance(found := _from_sympy(value), Expr):
        return found
    raise InputError(f"expected an expression, got {_described(value)}", "use numbers, symbols and operators")


def formula(value: Any) -> Formula:
    """A formula or a SymPy relation as a term."""
    if isinstance(value, Formula):
        return value
    if isinstance(value, bool) or type(value).__name__ in ("BooleanTrue", "BooleanFalse"):
        raise InputError(
            f"the claim was already decided to be {value}, before symgum saw it",
            "write Eq(left, right) or Ne(left, right) from symgum, not == or !=",
        )
    if isinstance(found := _from_sympy(value), Formula):
        return found
    raise InputError(f"expected a formula, got {_described(value)}", "write Eq(left, right) or an inequality")


def _described(value: Any) -> str:
    kinds = {Formula: "a claim", Expr: "an expression", tuple: "a tuple, which needs unpacking"}
    return next((words for kind, words in kinds.items() if isinstance(value, kind)), type(value).__name__)


def _from_sympy(value: Any) -> Term | None:
    if not hasattr(value, "free_symbols"):
        return None
    from symgum.terms.sympy_bridge import from_sympy  # SymPy takes half a second to import

    return from_sympy(value)


def _short_decimal(value: float) -> Expr:
    mantissa = repr(abs(value)).partition("e")[0]
    if not mantissa[0].isdigit() or len(mantissa.replace(".", "").strip("0")) > _SHORT_DECIMAL_DIGITS:
        raise InputError(f"the float {value!r} is not an exact number", "write Fraction(1, 3) or x / 3, not 1 / 3")
    size = decimal(Fraction(repr(abs(value))))
    return Neg(size) if value < 0 else size


def decimal(value: Fraction) -> Num:
    """A terminating decimal, with as few places as it needs."""
    places = 0
    while 10**places % value.denominator:
        places += 1
    return Num(value, places)
