"""Search for an antiderivative. Nothing here is trusted: `integrals` differentiates what it finds."""

from collections.abc import Iterator

from symgum.analysis.context import Context, Stuck, involving
from symgum.analysis.derivatives import differentiated
from symgum.analysis.quotients import as_root, factors, split, tidy
from symgum.terms import ZERO, Apply, Bind, Call, Expr, Sym, free_symbols, log, sqrt, sum_of, walk

_LONGEST_REDUCTION = 10


def guess_antiderivative(context: Context, kernel: Expr, x: Sym, pending: tuple[Expr, ...] = ()) -> Expr:
    """Finds a term whose derivative is a multiple of the kernel, plus pieces that it can integrate."""
    if kernel in pending or len(pending) > _LONGEST_REDUCTION:
        raise Stuck
    if any(isinstance(node, Apply | Bind) and x in free_symbols(node) for node in walk(kernel)):
        raise Stuck
    for candidate in map(context.simplify, _candidates(kernel, x)):
        slope = context.rewrite(differentiated(context, candidate, x, []))
        if x not in free_symbols(ratio := tidy(slope / kernel)) and ratio != ZERO:
            return candidate / ratio
        pieces = {piece: coefficient for coefficient, piece in split(slope, involving(x))}
        share = pieces.pop(kernel, None)
        if share and all(_weight(piece) < _weight(kernel) for piece in pieces):
            rest = sum_of(
                c * guess_antiderivative(context, piece, x, (*pending, kernel)) for piece, c in pieces.items()
            )
            return (candidate - rest) / share
    raise Stuck


def _weight(kernel: Expr) -> int:
    return sum(abs(power) for _, power in factors(kernel)[1])


def _candidates(kernel: Expr, x: Sym) -> Iterator[Expr]:
    yield from (kernel * x, kernel, kernel / x)
    for factor, power in factors(kernel)[1]:
        base = as_root(factor)[0]
        match base:
            case Call("sin" | "cos" as name, args):
                yield kernel * Call("cos" if name == "sin" else "sin", args) / base
            case Call("exp", (Expr() as inner,)):
                if x not in free_symbols(rate := tidy(inner * power / as_root(factor)[1] / x**2)):
                    yield Call("erf", (x * sqrt(abs(rate)),))
                yield from (kernel * arg for node in walk(inner) if isinstance(node, Call) for arg in node.args)
            case Call("log", (arg,)):
                yield kernel * arg
                yield base**2
            case _:
                yield from (kernel * base, *([log(abs(base)), Call("atan", (x,))] if power < 0 else []))
