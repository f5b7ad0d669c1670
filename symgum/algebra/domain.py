"""Where a term is defined. Conditions are exact, since formulas use them under negation too."""

from functools import lru_cache

from symgum.terms import (
    FALSE,
    MOMENTS,
    TRUE,
    Add,
    And,
    Apply,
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
    all_of,
    any_of,
    is_integer,
    is_matrix,
    is_random,
    per_node,
    rational_value,
    walk,
)

_TOTAL = {"abs", "exp", "sign", "floor", "ceil", "erf", "sin", "cos", "atan", "sinh", "cosh", "tanh", "min", "max"}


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


@lru_cache(maxsize=50_000)
def defined(term: Expr) -> Formula:
    """A conjunction, inner conditions first: each one may be read supposing those before it."""
    if isinstance(term, Sym | Num | Const):
        return FALSE if term == Const("inf") else TRUE
    own = None if any(isinstance(node, Sym) and node.shape for node in walk(term)) else _own_condition(term)
    if own is None:
        return Pred("defined", (term,))
    return all_of([*(defined(part) for part in term.children() if isinstance(part, Expr)), own])


def _own_condition(term: Expr) -> Formula | None:
    """What the outermost operation needs; None if we have no formula for that."""
    match term:
        case Add() | Mul() | Neg() | Apply() | Index():
            return TRUE
        case Call(name, args) if name in MOMENTS:
            return TRUE if all(map(is_linear, args)) else None
        case Call(name) if name in _TOTAL:
            return TRUE
        case Div(_, bottom) if is_scalar(bottom):
            return _unless_known(Ne(bottom, 0))
        case Pow(base, exponent) if not is_matrix(term):
            condition = _power_condition(base, exponent)
            return condition if is_scalar(term) or condition == TRUE else None
        case Call("sqrt", (arg,)) if is_scalar(arg):
            return _unless_known(arg >= 0)
        case Call("log", (arg,)) if is_scalar(arg):
            return _unless_known(arg > 0)
        case Call("asin" | "acos", (arg,)) if is_scalar(arg):
            return (arg >= -1) & (arg <= 1)
        case Call("tan", (arg,)) if is_scalar(arg):
            return Ne(Call("cos", (arg,)), 0)
    return None


def _power_condition(base: Expr, exponent: Expr) -> Formula:
    nonnegative = TRUE if isinstance(exponent, Sym) and exponent.kind is Kind.NATURAL else _unless_known(exponent >= 0)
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


@per_node
def guarded(claim: Formula) -> Formula:
    """The same claim, whose truth no longer depends on the values given to undefined terms.

    Quantified parts, and comparisons of random variables or matrices, are left as they are.
    """
    match claim:
        case Rel(_, left, right) if is_arithmetic(claim):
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
