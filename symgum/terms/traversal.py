"""Free symbols, substitution without capture, and what kind of value a term has."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import count
from math import prod
from typing import Any, TypeVar, cast

from symgum import limits
from symgum.errors import InputError, LimitError
from symgum.terms.functions import MOMENTS
from symgum.terms.nodes import (
    Add,
    Apply,
    Bind,
    Call,
    Div,
    Expr,
    Formula,
    Index,
    Kind,
    Matrix,
    Model,
    Mul,
    Named,
    Neg,
    Num,
    Pow,
    Quant,
    Sym,
    Term,
    expr,
    map_field,
    per_node,
)

T = TypeVar("T", bound=Term)
WHOLE_KINDS = (Kind.INTEGER, Kind.NATURAL)


def walk(term: Term) -> Iterator[Term]:
    """Every subterm, parents first and left to right."""
    stack = [term]
    while stack:
        yield (node := stack.pop())
        stack.extend(reversed(node.children()))


def bound_by(term: Term) -> tuple[Sym, ...]:
    """The variables that this node binds in its `body`."""
    match term:
        case Bind(variable=variable) | Model(time=variable):
            return (variable,)
        case Quant(variables=variables):
            return variables
    return ()


@per_node
def free_symbols(term: Term) -> tuple[Sym, ...]:
    """The free symbols, in order of first appearance."""
    if isinstance(term, Sym):
        return (term,)
    bound = bound_by(term)
    inside = [s for child in term.children() for s in free_symbols(child) if not bound or s not in bound]
    outside = [s for arg in term.args for s in free_symbols(arg)] if isinstance(term, Bind) else []
    return tuple(dict.fromkeys(inside + outside))


def imported_assumptions(term: Term) -> list[Formula]:
    """What the SymPy symbols that went into the term assume, such as `positive=True`."""
    return list(dict.fromkeys(claim for node in walk(term) for claim in node.__dict__.get("_imported", ())))


def named(template: str, args: Sequence[Any], body: Formula) -> Named:
    """An abbreviation for `body`: LaTeX with #1, #2, ... for `args`, which must hold all of its symbols."""
    shown = tuple(map(expr, args))
    if hidden := set(free_symbols(body)).difference(*map(free_symbols, shown)):
        raise InputError(f"the abbreviation hides {', '.join(sorted(s.name for s in hidden))}", "add it to the args")
    return Named(template, shown, body)


def fresh(like: Sym, taken: Collection[str]) -> Sym:
    """A symbol of the same kind whose name is not taken."""
    return replace(like, name=next(name for n in count(1) if (name := f"{like.name}_{n}") not in taken))


def substitute(term: T, values: Mapping[Any, Expr]) -> T:
    """Replace free symbols, or whole subterms as written, all at once. Bound variables are renamed as needed."""
    if not values:
        return term
    if term in values:
        return cast(T, values[term])
    if isinstance(term, Sym | Num):
        return term
    if not isinstance(term, Bind | Quant | Model):
        return term.map(lambda child: substitute(child, values))
    bound, free = set(bound_by(term)), set(free_symbols(term))
    inner = {old: new for old, new in values.items() if set(free_symbols(old)) <= free - bound}
    incoming = {symbol.name for new in inner.values() for symbol in free_symbols(new)}
    taken = incoming | {symbol.name for symbol in free | bound}
    for variable in bound_by(term):
        if variable.name in incoming:
            inner[variable] = renamed = fresh(variable, taken)
            taken.add(renamed.name)
    scopes = [values if name == "args" else inner for name in term.__match_args__]
    fields = zip(term.fields(), scopes, strict=True)
    return cast(T, type(term)(*[_substitute_field(field, scope) for field, scope in fields]))


def _substitute_field(field: Any, values: Mapping[Any, Expr]) -> Any:
    return map_field(field, lambda child: substitute(child, values))


@per_node
def rename_bound(term: T) -> T:
    """The same term for any choice of names for the bound variables."""
    if isinstance(term, Sym | Num):
        return term
    term = term.map(rename_bound)
    if not (bound := bound_by(term)):
        return term
    # Numbered past every inner binder, under names that no user can write. An outer binder may have such a name.
    start, free = sum(len(bound_by(node)) for node in walk(term)), {symbol.name for symbol in free_symbols(term)}
    while any(f"#{start - n}" in free for n in range(len(bound))):
        start += 1
    names = {old: replace(old, name=f"#{start - n}") for n, old in enumerate(bound)}
    fields = zip(term.__match_args__, term.fields(), strict=True)
    return type(term)(*[field if name == "args" else _substitute_field(field, names) for name, field in fields])


@per_node
def is_random(term: Term) -> bool:
    """Whether the value depends on chance. A moment does not."""
    if isinstance(term, Sym):
        return term.kind is Kind.RANDOM
    return not (isinstance(term, Call) and term.name in MOMENTS) and any(map(is_random, term.children()))


@per_node
def is_matrix(term: Term) -> bool:
    """Whether the value is a matrix or a vector, which commutes with nothing."""
    match term:
        case Sym(shape=shape):
            return bool(shape)
        case Matrix() | Call("identity"):
            return True
        case Call("trace" | "det") | Index(indices=(_, _)):
            return False
        case Apply(function):
            return bool(function.shape)
    return any(map(is_matrix, term.children()))


def is_integer(term: Expr) -> bool:
    """Whether the form alone shows a whole number."""
    match term:
        case Sym(kind=kind, shape=()):
            return kind in WHOLE_KINDS
        case Add(parts) | Mul(parts) | Call("abs" | "min" | "max", parts):
            return all(map(is_integer, parts))
        case Neg(arg) | Index(arg):
            return is_integer(arg)
        case Call("floor" | "ceil" | "sign", (arg,)):
            return not is_random(arg) and not is_matrix(arg)
        case Pow(base, Sym(kind=Kind.NATURAL)):
            return is_integer(base)
        case Pow(base, Num(value)) if value.denominator == 1:
            return is_integer(base)
    return (number := rational_value(term)) is not None and number.denominator == 1


def rational_value(term: Expr) -> Fraction | None:
    """The value of arithmetic on numbers alone; None for anything else, or where it is undefined."""
    if isinstance(term, Num):
        return term.value
    if not isinstance(term, Add | Mul | Neg | Div | Pow):
        return None
    values = []
    for child in term.children():
        if (value := rational_value(cast(Expr, child))) is None:
            return None
        values.append(value)
    match term:
        case Add():
            return sum(values, Fraction(0))
        case Mul():
            return prod(values, start=Fraction(1))
        case Neg():
            return -values[0]
        case Div():
            return values[0] / values[1] if values[1] else None
    base, exponent = values
    if exponent.denominator != 1 or (base == 0 and exponent < 0):
        return None
    if (max(abs(base.numerator), base.denominator).bit_length() - 1) * abs(exponent) > limits.NUMBER_BITS:
        raise LimitError(f"a power has more than {limits.NUMBER_BITS:,} bits", "use a symbol for so large a number")
    return base**exponent.numerator
