"""Superscripts and primes on a value: powers, transposes, and marks with no rule."""

from symgum.syntax.reading.atoms import LETTER, WORD, Atom, Row, source
from symgum.syntax.reading.context import Context
from symgum.syntax.reading.names import is_transposition, unknown_shape
from symgum.syntax.reading.stand_ins import Template
from symgum.terms import (
    ONE,
    Add,
    Bind,
    Call,
    Const,
    Div,
    Expr,
    Kind,
    Mul,
    Neg,
    Num,
    Pow,
    Sym,
    expr,
    free_symbols,
    is_matrix,
)


def raised(context: Context, base: Expr, power: Row, owner: Atom) -> Expr:
    if not power:
        return base
    last = power[-1]
    alone = not last.scripted and (len(power) == 1 or (len(power) == 2 and power[0].sign == "-"))
    if alone and (is_transposition([last]) or (last.text == "T" and _transposes(context, base, owner))):
        return base.T if len(power) == 1 else Pow(base.T, Neg(ONE))
    if len(power) == 1 and last.sign == r"\circ" and isinstance(base, Num):
        return Mul((base, Div(Const("pi"), expr(180))))
    if len(power) == 1 and not last.scripted:
        adjoint = last.text in ("H", r"\mathrm{H}", r"\mathsf{H}") and _is_adjoint(context, base, owner, last)
        if adjoint or last.sign not in ("", r"\infty") or (last.form is WORD and base != Const("euler")):
            template = Template(context, owner)
            text = f"{template.place(base)}^{{{source(power)}}}"
            return template.term(text, unknown_shape(text, False) if is_matrix(base) else ())
    exponent = context.value(power, owner)
    return Call("exp", (exponent,)) if base == Const("euler") and is_matrix(exponent) else Pow(base, exponent)


def _is_adjoint(context: Context, base: Expr, owner: Atom, mark: Atom) -> bool:
    """Whether an H conjugates and transposes."""
    if is_matrix(base) or context.table.declared is not None:
        return is_matrix(base)
    is_weight = owner.text.startswith("\\") or (isinstance(base, Add) and isinstance(base.terms[0], Num))
    if is_weight or isinstance(base, Num | Const) or "H" in context.scope:
        return False
    likely = mark.text not in context.table.bare
    return likely != context.instead(f"the H of ${source([owner])}$ is {'a power' if likely else 'an adjoint'}")


def _transposes(context: Context, base: Expr, owner: Atom) -> bool:
    """Whether a plain T is a transpose."""
    table = context.table
    if isinstance(base, Num | Const) or "T" in context.scope:
        return False
    if is_matrix(base) or table.declared is not None:
        return is_matrix(base) and "T" not in (table.declared or ())
    if isinstance(base, Add) and isinstance(base.terms[0], Num):  # (1 - r)^T
        return False
    if "T" not in table.bare:
        return True
    likely = owner.form is LETTER and not owner.text.startswith("\\")
    return likely != context.instead(f"the T of ${source([owner])}$ is a {'power' if likely else 'transpose'}")


def primed(context: Context, base: Expr, owner: Atom) -> Expr:
    """Primes on a bracket: a transpose, or a derivative in its only variable."""
    for _ in range(owner.primes):
        variables = [symbol for symbol in free_symbols(base) if symbol.kind is not Kind.FUNCTION]
        if is_matrix(base) or context.table.primes_transpose:
            base = base.T
        elif len(variables) == 1 and variables[0].name in "xt":
            variable: Sym = variables[0]
            base = Bind("derivative", variable, base, (variable,))
        else:
            template = Template(context, owner)
            base = template.term(template.place(base) + "'")
    return base
