"""A sum or an expectation moves inside a trace, so that E[x^T A x] is trace(A E[x x^T])."""

from collections.abc import Callable

from symgum.algebra.shapes import SCALAR, shape_of
from symgum.analysis.context import Context
from symgum.analysis.quotients import Depends, factors, multiplied
from symgum.analysis.words import may_leave_a_sum
from symgum.terms import Bind, Call, Expr, Mul, expr, product_of


def through_trace(context: Context, kernel: Expr, depends: Depends, apply: Callable[[Expr], Expr]) -> Expr | None:
    scale, powers = factors(kernel)
    traces = [pair for pair in powers if isinstance(pair[0], Call) and pair[0].name == "trace"]
    match traces:
        case [(Call(_, (matrix,)), 1)]:
            word = matrix.factors if isinstance(matrix, Mul) else (matrix,)
            weight = expr(scale) * multiplied(tuple(pair for pair in powers if pair not in traces))
        case _:
            return None
    choices = []
    for turn in (word[n:] + word[:n] for n in range(len(word))):
        length = max(n for n, letter in enumerate(turn) if depends(letter)) + 1
        if shape_of(product_of(turn[:length])) != SCALAR:
            choices.append((length, turn))
    if not choices:
        return None
    length, turn = min(choices, key=lambda choice: choice[0])
    inner, rest = apply(Mul((weight, *turn[:length]))), turn[length:]
    if isinstance(inner, Bind) and not all(may_leave_a_sum(context, letter) for letter in rest):
        return None
    return context.rewrite(Call("trace", (product_of([inner, *rest]),)))
