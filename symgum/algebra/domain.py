"""Where a term is defined. Conditions are exact, since formulas use them under negation too."""

from collections.abc import Iterator
from functools import lru_cache
from math import inf

from symgum.algebra.shapes import SCALAR, holds_matrix, shape_of
from symgum.terms import (
    FALSE,
    MOMENTS,
    ONE,
    TRUE,
    Add,
    And,
    Apply,
    Bind,
    Call,
    Const,
    Div,
    Eq,
    Expr,
    Formula,
    Iff,
    Implies,
    Index,
    Kind,
    Matrix,
    Mul,
    Named,
    Ne,
    Neg,
    Not,
    Num,
    Or,
    Pow,
    Pred,
    Rel,
    Sym,
    Term,
    Truth,
    all_of,
    any_of,
    conjuncts,
    forall,
    free_symbols,
    fresh,
    implies,
    is_integer,
    is_matrix,
    is_random,
    per_node,
    rational_value,
    substitute,
)

INFINITY = Const("inf")
_ENTIRE = {"exp", "erf", "sin", "cos", "atan", "sinh", "cosh", "tanh"}
_SMOOTH = _ENTIRE | {"log", "tan", "gamma", "digamma", "factorial", "beta"}
_TOTAL = _ENTIRE | {"abs", "sign", "floor", "ceil", "min", "max", "transpose", "trace", "det", "identity"}


def is_scalar(term: Expr) -> bool:
    return not is_random(term) and not is_matrix(term)


def is_arithmetic(relation: Rel) -> bool:
    """Whether it compares two real numbers, rather than random variables or matrices."""
    return is_scalar(relation.left) and is_scalar(relation.right)


def is_linear(term: Expr) -> bool:
    """Whether it is written as a linear combination of scalar random symbols, so that its variance is finite."""
    if is_matrix(term):
        return False
    match term:
        case Add(parts):
            return all(map(is_linear, parts))
        case Mul(parts):
            return all(map(is_linear, parts)) and sum(map(is_random, parts)) <= 1
        case Neg(arg):
            return is_linear(arg)
        case Div(top, bottom):
            return is_linear(top) and not is_random(bottom)
        case Index(Sym(), indices):
            return not any(map(is_random, indices))
    return isinstance(term, Sym) or not is_random(term)


def is_infinite(bound: Expr) -> bool:
    return bound in (INFINITY, Neg(INFINITY))


@lru_cache(maxsize=50_000)
def defined(term: Expr) -> Formula:
    """A conjunction, inner conditions first: each one may be read supposing those before it."""
    if isinstance(term, Sym | Num | Const):
        return FALSE if term == INFINITY else TRUE
    if holds_matrix(term) and shape_of(term) is None:
        return Pred("defined", (term,))
    if isinstance(term, Bind):
        return all_of(_binder_conditions(term))
    own = own_condition(term)
    inner = [defined(part) for part in term.children() if isinstance(part, Expr)]
    if own is None or is_random(own):
        own = Pred("defined", (term,))
    return all_of([*inner, own])


def own_condition(term: Expr) -> Formula | None:
    """What the outermost operation needs; None if we have no formula for that."""
    match term:
        case Add() | Mul() | Neg() | Apply() | Index() | Matrix():
            return TRUE
        case Call(name, args) if name in MOMENTS:  # random symbols have finite variance
            return TRUE if max(map(_random_degree, args)) <= (2 if name == "E" else 1) else None
        case Call(name) if name in _TOTAL:
            return TRUE
        case Div(_, bottom):
            return _unless_known(Ne(bottom, 0))
        case Pow(base, exponent) if shape_of(base) != SCALAR:
            invertible = any_of([_is_nonnegative(exponent), Ne(Call("det", (base,)), 0)])
            return invertible if is_integer(exponent) else None
        case Pow(base, exponent):
            return _power_condition(base, exponent)
        case Call("sqrt", (arg,)):
            return _unless_known(arg >= 0)
        case Call("log", (arg,)):
            return _unless_known(arg > 0)
        case Call("asin" | "acos", (arg,)):
            return (arg >= -1) & (arg <= 1)
        case Call("tan", (arg,)):
            return Ne(Call("cos", (arg,)), 0)
        case Call("gamma" | "digamma", (arg,)):
            return _off_the_poles(arg)
        case Call("factorial", (arg,)):
            return _off_the_poles(arg + 1)
        case Call("beta", args):
            return all_of(_unless_known(arg > 0) for arg in args)
        case Call("binomial", (top, count)):
            return any_of([_is_whole(count), _unless_known(top + 1 > 0)])
    return None


def _is_whole(term: Expr) -> Formula:
    return TRUE if is_integer(term) else Pred("integer", (term,)) if rational_value(term) is None else FALSE


def _off_the_poles(arg: Expr) -> Formula:
    whole = _is_whole(arg)
    return any_of([_unless_known(arg > 0), Truth(not whole.value) if isinstance(whole, Truth) else Not(whole)])


def _random_degree(term: Term) -> float:
    """The degree as a polynomial in the random symbols, as written."""
    if not is_random(term):
        return 0
    match term:
        case Sym():
            return 1
        case Add() | Neg() | Matrix() | Call("transpose" | "trace"):
            return max(map(_random_degree, term.children()))
        case Mul(factors):
            return sum(map(_random_degree, factors))
        case Pow(base, Num(value)) if value.denominator == 1 and value > 0:
            return _random_degree(base) * int(value)
        case Div(top, bottom) if not is_random(bottom):
            return _random_degree(top)
        case Index(inner, args) | Bind("sum", _, inner, args) if not any(is_random(a) or is_infinite(a) for a in args):
            return _random_degree(inner)
    return inf


def _binder_conditions(term: Bind) -> Iterator[Formula]:
    """Conditions of the body that do not involve the bound variable are required even over an empty range."""
    variable, body, finite = term.variable, term.body, [arg for arg in term.args if not is_infinite(arg)]
    counts = term.op in ("sum", "product")
    if counts and (variable.kind is not Kind.INTEGER or variable in free_symbols(term)):  # free in a bound
        variable = Sym(fresh(variable, [s.name for s in free_symbols(term)]).name, Kind.INTEGER)
        body = substitute(body, {term.variable: variable})
    yield from map(defined, finite)
    inner = conjuncts(defined(substitute(body, {variable: term.args[0]}) if term.op == "derivative" else body))
    moving = [part for part in inner if term.op != "derivative" and variable in free_symbols(part)]
    yield from (part for part in inner if part not in moving)
    exact = len(finite) == len(term.args) and not any(map(is_random, finite))
    if counts:
        yield from map(_is_whole, finite)
        if exact:
            lower, upper = term.args
            yield _unless_known(upper >= 0 if lower == ONE else upper - lower + 1 >= 0)
            yield from (forall(variable, implies((lower <= variable) & (variable <= upper), part)) for part in moving)
    elif term.op == "derivative":
        exact = exact and is_smooth(body, variable)
    else:
        exact = exact and term.op != "root" and not moving and is_smooth(body, variable, unknown=False)
    if not exact:
        yield Pred("defined", (term,))


def is_smooth(term: Term, variable: Sym, unknown: bool = True) -> bool:
    """Whether it has every derivative where it is defined. An unknown function under a derivative does."""
    if variable not in free_symbols(term):
        return True
    match term:
        case Pow(base, exponent):
            fits = base == Const("euler") or (is_integer(exponent) and variable not in free_symbols(exponent))
        case Call(name):
            fits = name in _SMOOTH
        case Bind(op, _, _, args):
            fixed = not any(is_infinite(arg) or variable in free_symbols(arg) for arg in args)
            fits = (op == "sum" and fixed) or (op == "derivative" and is_smooth(term.body, term.variable, unknown))
        case _:
            fits = isinstance(term, Sym | Add | Mul | Neg | Div) or (unknown and isinstance(term, Apply))
    return fits and all(is_smooth(part, variable, unknown) for part in term.children())


def _is_nonnegative(exponent: Expr) -> Formula:
    return TRUE if isinstance(exponent, Sym) and exponent.kind is Kind.NATURAL else _unless_known(exponent >= 0)


def _power_condition(base: Expr, exponent: Expr) -> Formula:
    nonnegative = _is_nonnegative(exponent)
    if is_integer(exponent):
        return any_of([nonnegative, _unless_known(Ne(base, 0))])
    if rational_value(exponent) is not None:
        return _unless_known(base >= 0 if nonnegative == TRUE else base > 0)
    if base in (Const("euler"), Const("pi")):
        return TRUE
    return any_of([_unless_known(base > 0), Eq(base, 0) & nonnegative, (base < 0) & Pred("integer", (exponent,))])


def _unless_known(comparison_with_zero: Rel) -> Formula:
    value = rational_value(comparison_with_zero.left)
    if value is None:
        return comparison_with_zero
    return TRUE if {"!=": value != 0, ">": value > 0, ">=": value >= 0}[comparison_with_zero.op] else FALSE


def strict(condition: Formula) -> Formula:
    """With room to spare, so that it forces no equality."""
    if isinstance(condition, Rel) and condition.op in (">=", "<="):
        return Rel(">" if condition.op == ">=" else "<", condition.left, condition.right)
    return condition


@per_node
def guarded(claim: Formula) -> Formula:
    """The same claim, whose truth no longer depends on the values given to undefined terms.

    Quantified parts are left as they are.
    """
    match claim:
        case Rel(_, left, right):
            return all_of([defined(left), defined(right), claim])
        case Pred("integer", (arg,)):
            return all_of([defined(arg), claim])
        case Pred("defined", (arg,)):
            return defined(arg)
        case Named(body=body):
            return guarded(body)
        case And() | Or() | Not() | Implies() | Iff():
            return claim.map(guarded)
    return claim
