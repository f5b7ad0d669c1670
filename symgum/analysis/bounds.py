"""True inequalities between the atoms of a normal form, for the solver. Each supposes that its atom is defined."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import combinations, permutations, product

from flint import arb

from symgum.algebra.domain import defined
from symgum.algebra.signs import NEGATIVE
from symgum.analysis.context import Context, Stuck
from symgum.analysis.elementary import PI
from symgum.analysis.kernels import inside, is_ordered
from symgum.analysis.numbers import Undefined, Unknown, constant
from symgum.terms import (
    Bind,
    Call,
    Const,
    Eq,
    Expr,
    Formula,
    Iff,
    Model,
    Pow,
    Quant,
    Term,
    Var,
    all_of,
    builtin,
    implies,
    is_matrix,
    is_random,
)

_DIGITS, _LARGEST_CONSTANT = 10**12, 10**100
_INCREASING = ("exp", "log", "atan", "asin", "erf")
_MOST_PAIRED = 5
_log = builtin("log")


def function_bounds(atoms: Sequence[Expr]) -> Iterator[Formula]:
    """The claims are still to be guarded and brought to normal form."""
    for atom in atoms:
        yield from (_when_defined(law, atom) for law in _bounds(atom))
    calls = [atom for atom in atoms if isinstance(atom, Call)]
    for name in _INCREASING:
        for first, second in combinations([call for call in calls if call.name == name][:_MOST_PAIRED], 2):
            (u,), (v,) = first.args, second.args
            yield _when_defined(Iff(u < v, first < second) & Iff(u > v, first > second), first, second)
    for slope in (call for call in calls if call.name == "digamma"):
        for value in (call for call in calls if call.name == "gamma"):  # log gamma is convex
            (at,), (other,) = slope.args, value.args
            for u, v in ((at, other), (at - 1, other - 1)):
                gamma, digamma = builtin("gamma"), builtin("digamma")
                yield implies((u > 0) & (v > 0), _log(gamma(v)) >= _log(gamma(u)) + (v - u) * digamma(u))


def ranges(atoms: Sequence[Expr]) -> Iterator[Formula]:
    """Normal forms would reduce these to true, so they go to the solver as they are. Undefined atoms may meet them."""
    for atom in atoms:
        with suppress(Undefined, Unknown):
            if abs(value := arb(constant(atom))) < _LARGEST_CONSTANT:
                low, high = (value * _DIGITS).lower().floor().fmpz(), (value * _DIGITS).upper().ceil().fmpz()
                yield (atom >= Fraction(int(low), _DIGITS)) & (atom <= Fraction(int(high), _DIGITS))
        match atom:
            case Call("exp"):
                yield atom > 0
            case Call("sin" | "cos", args):
                yield Eq(Call("sin", args) ** 2 + Call("cos", args) ** 2, 1)


def _when_defined(law: Formula, *terms: Expr) -> Formula:
    return implies(all_of(map(defined, terms)), law)


def _bounds(atom: Expr) -> Iterator[Formula]:
    match atom:
        case Call("sin", (u,)):
            yield atom**2 <= u**2
        case Call("cos", (u,)):
            yield atom >= 1 - u**2 / 2
        case Call("atan", (u,)):
            yield (2 * abs(atom) < PI) & (atom**2 <= u**2)
        case Call("erf"):
            yield atom**2 < 1


def tangents(claim: Term) -> Iterator[Formula]:
    """exp and log against each other and their tangents, at the arguments as written; the range of a wave."""
    arguments: dict[str, list[Expr]] = {"exp": [], "log": []}
    for node in dict.fromkeys(_unbound(claim)):
        match node:
            case Call("exp" | "log" as name, (u,)) if not is_matrix(u):
                arguments[name].append(u)
            case Call("sin" | "cos" | "tanh"):
                yield _when_defined((node <= 1) & (node >= -1), node)
            case Pow(Const("euler"), u) if not is_matrix(u):
                arguments["exp"].append(u)
    for u in arguments["exp"][:_MOST_PAIRED]:
        value = builtin("exp")(u)
        yield _when_defined((value >= 1 + u) & (value * (1 - u) <= 1) & ((value > 1 + u) | Eq(u, 0)), u)
    logs = arguments["log"][:_MOST_PAIRED]
    for u, v in product(logs[:3], arguments["exp"][:3]):
        value = builtin("exp")(v)
        yield _when_defined(Iff(u < value, _log(u) < v) & Iff(u > value, _log(u) > v), _log(u), v)
    for u in [*logs, *(1 / u for u in logs), *(u / v for u, v in permutations(logs[:3], 2))]:
        yield _when_defined((_log(u) <= u - 1) & ((_log(u) < u - 1) | Eq(u, 1)), _log(u))


def _unbound(term: Term) -> Iterator[Term]:
    """The subterms that are not random, outside every binder."""
    if not is_random(term):
        yield term
    if not isinstance(term, Bind | Quant | Model):
        for child in term.children():
            yield from _unbound(child)


def positivity(context: Context, claim: Term) -> Iterator[Formula]:
    """Variances, and the sums, integrals and means as written whose bodies keep one sign."""
    for node in dict.fromkeys(_unbound(claim)):
        with suppress(Stuck):
            match node:
                case Call("Var", (x,)) if not is_matrix(x):
                    yield _when_defined(node >= 0, node)
                case Call("Cov", (x, y)) if not is_matrix(node):
                    yield _when_defined(node**2 <= Var(x) * Var(y), Var(x), Var(y))
                case Call("E", (x,)) if not is_matrix(x):
                    yield _when_defined(Var(x) >= 0, Var(x))
                    if not context.sign(context.rewrite(x)) & NEGATIVE:
                        yield _when_defined(node >= 0, node)
                case Bind("sum" | "integral" as op):
                    span = inside(context, node)
                    if op == "sum" or is_ordered(context, span.lower, span.upper):
                        for side in (1, -1):
                            if not span.context.sign(span.context.rewrite(side * span.body)) & NEGATIVE:
                                yield _when_defined(side * node >= 0, node)
