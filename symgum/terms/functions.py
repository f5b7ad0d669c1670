"""The built-in functions, and short ways to build terms."""

from collections.abc import Callable, Iterable
from typing import Any

from symgum.errors import InputError
from symgum.terms.nodes import (
    FALSE,
    ONE,
    TRUE,
    ZERO,
    Add,
    And,
    Bind,
    Call,
    Expr,
    Formula,
    Implies,
    Mul,
    Named,
    Or,
    Quant,
    Rel,
    Relation,
    Sym,
    expr,
    formula,
)

# The number of arguments; None means two or more.
ARITY: dict[str, int | None] = {
    **dict.fromkeys(["abs", "sqrt", "exp", "log", "sign", "floor", "ceil", "gamma", "factorial", "erf"], 1),
    "digamma": 1,
    **dict.fromkeys(["sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh"], 1),
    **dict.fromkeys(["E", "Var", "transpose", "trace", "det", "identity"], 1),
    **dict.fromkeys(["binomial", "beta", "Cov"], 2),
    **dict.fromkeys(["min", "max"], None),
}
MOMENTS = ("E", "Var", "Cov")
PREDICATES: dict[str, int] = {"integer": 1, "defined": 1}
# The number of arguments outside the binding.
BINDERS: dict[str, int] = {"sum": 2, "product": 2, "integral": 2, "between": 2, "derivative": 1, "limit": 1, "root": 1}

NEGATED: dict[Relation, Relation] = {"==": "!=", "!=": "==", "<": ">=", "<=": ">", ">": "<=", ">=": "<"}
MIRRORED: dict[Relation, Relation] = {"==": "==", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}


def builtin(name: str) -> Callable[..., Expr]:
    return lambda *args: Call(name, tuple(map(expr, args)))


sqrt, exp, log = builtin("sqrt"), builtin("exp"), builtin("log")
E, Var, Cov = builtin("E"), builtin("Var"), builtin("Cov")


def Eq(left: Any, right: Any) -> Rel:
    return Rel("==", expr(left), expr(right))


def Ne(left: Any, right: Any) -> Rel:
    return Rel("!=", expr(left), expr(right))


def binder(op: str, variable: Any, body: Any, *args: Any) -> Expr:
    if isinstance(variable, str) or not isinstance(bound := expr(variable), Sym):
        remedy = "name it with a symbol of its own; for every entry at once, declare a vector with matrices"
        raise InputError(f"the variable of this {op} must be a declared symbol, not {variable}", remedy)
    return Bind(op, bound, expr(body), tuple(map(expr, args)))


def Sum(body: Any, variable: Sym, lower: Any, upper: Any) -> Expr:
    return binder("sum", variable, body, lower, upper)


def exists(variables: Sym | Iterable[Sym], body: Any) -> Formula:
    bound = (variables,) if isinstance(variables, Sym) else tuple(variables)
    return Quant("exists", bound, formula(body)) if bound else formula(body)


def forall(variables: Sym | Iterable[Sym], body: Any) -> Formula:
    bound = (variables,) if isinstance(variables, Sym) else tuple(variables)
    return Quant("forall", bound, formula(body)) if bound else formula(body)


def implies(premise: Any, conclusion: Any) -> Formula:
    return formula(conclusion) if premise == TRUE else Implies(formula(premise), formula(conclusion))


def conjuncts(claim: Formula) -> list[Formula]:
    if isinstance(claim, Named):
        return conjuncts(claim.body)
    if isinstance(claim, And):
        return [leaf for part in claim.parts for leaf in conjuncts(part)]
    return [] if claim == TRUE else [claim]


def all_of(parts: Iterable[Formula]) -> Formula:
    """The conjunction, flat and without repeats."""
    flat = tuple(dict.fromkeys(p for part in parts for p in (part.parts if isinstance(part, And) else (part,))))
    kept = tuple(part for part in flat if part != TRUE)
    return FALSE if FALSE in kept else And(kept) if len(kept) > 1 else kept[0] if kept else TRUE


def any_of(parts: Iterable[Formula]) -> Formula:
    """The disjunction, flat and without repeats."""
    flat = tuple(dict.fromkeys(p for part in parts for p in (part.parts if isinstance(part, Or) else (part,))))
    kept = tuple(part for part in flat if part != FALSE)
    return TRUE if TRUE in kept else Or(kept) if len(kept) > 1 else kept[0] if kept else FALSE


def sum_of(terms: Iterable[Expr]) -> Expr:
    parts = tuple(terms)
    return Add(parts) if len(parts) > 1 else parts[0] if parts else ZERO


def product_of(factors: Iterable[Expr]) -> Expr:
    parts = tuple(factors)
    return Mul(parts) if len(parts) > 1 else parts[0] if parts else ONE
