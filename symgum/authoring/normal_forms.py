"""The checker's own form of a term, made fit to print."""

from collections.abc import Sequence
from dataclasses import replace

from symgum.algebra.domain import guarded
from symgum.algebra.ring import factor
from symgum.algebra.shapes import SCALAR, holds_matrix, shape_of
from symgum.analysis import blocks, matrices
from symgum.analysis.context import Context, Stuck
from symgum.analysis.entailment import context_for
from symgum.authoring.linearity import with_variances
from symgum.terms import (
    ZERO,
    Bind,
    Call,
    Expr,
    Formula,
    Kind,
    Matrix,
    Sym,
    conjuncts,
    free_symbols,
    fresh,
    substitute,
    walk,
)

_ROUNDS_OF_CONDITIONS = 3


def normal_form(term: Expr, known: Sequence[Formula]) -> Expr:
    """Under what is known and the conditions that its laws ask for; the term itself if it has none."""
    granted = [part for claim in known for part in conjuncts(guarded(claim))]
    try:
        for _ in range(_ROUNDS_OF_CONDITIONS):
            context = context_for([term, *known])
            context.learn(granted)
            form = _form(context, term)
            if not context.wishes:
                break
            granted += context.wishes
    except Stuck:
        return term
    if any("#" in symbol.name for symbol in free_symbols(form)):
        return term
    return _readable(form if holds_matrix(form) else with_variances(factor(form)))


def _form(context: Context, term: Expr) -> Expr:
    if shape_of(term) == SCALAR:
        return context.simplify(term)
    if any(isinstance(node, Matrix) for node in walk(term)):
        return Matrix(
            tuple(tuple(_form(context, block) for block in row) for row in blocks.written(context, term).rows)
        )
    return ZERO if matrices.is_zero(context, term) else matrices.normal_form(context, term)


def _readable(term: Expr) -> Expr:
    match term:
        case Call("trace", (arg,)) if shape_of(arg) == SCALAR:
            return _readable(arg)
        case Bind(op, variable, body) if "#" in variable.name:
            like = Sym("i", Kind.INTEGER) if op in ("sum", "product") else Sym("u")
            taken = [symbol.name for symbol in free_symbols(term)]
            named = fresh(like, taken) if like.name in taken else like
            term = replace(term, variable=named, body=substitute(body, {variable: named}))
    return term.map(_readable)
