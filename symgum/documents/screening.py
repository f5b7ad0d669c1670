"""Discards hopeless guesses in floating point, many times faster than exact sampling. It never gives a verdict."""

import math
import operator
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache, partial
from typing import Any, cast
from zlib import crc32

from symgum.documents.complexes import as_real
from symgum.syntax.latex_symbols import imaginary_units
from symgum.terms import (
    WHOLE_KINDS,
    ZERO,
    Add,
    Apply,
    Bind,
    Call,
    Const,
    Div,
    Expr,
    Formula,
    Index,
    Kind,
    Mul,
    Neg,
    Num,
    Pow,
    Rel,
    Sym,
    Term,
    free_symbols,
    per_node,
)

Point = dict[str, float]  # the bound variables, and the number of the sample and of the outcome
Function = Callable[[Point], float]
_SAMPLE, _OUTCOME = "#sample", "#outcome"
_SAMPLES, _OUTCOMES, _SERIES, _STEP = 6, 3, 40, 2e-3
_MOST_EVALUATIONS = 400
_NODES = [(math.pi / 2 * math.sinh(n / 8), math.pi / 16 * math.cosh(n / 8)) for n in range(-24, 25)]
_CONSTANTS = {"pi": math.pi, "euler": math.e, "inf": math.inf}
_COMPARISONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "!=": operator.ne}
_FUNCTIONS: dict[str, Callable[..., float]] = {
    **{name: getattr(math, name) for name in ("sqrt", "exp", "log", "sin", "cos", "tan", "atan", "tanh", "erf")},
    "abs": abs,
    "min": min,
    "max": max,
    "gamma": math.gamma,
    "factorial": lambda n: math.gamma(n + 1),
    "beta": lambda a, b: math.gamma(a) * math.gamma(b) / math.gamma(a + b),
    "binomial": lambda n, k: math.gamma(n + 1) / math.gamma(k + 1) / math.gamma(n - k + 1),
}
_UNDEFINED = (ArithmeticError, ValueError)


def screen(claim: Rel, assumptions: Sequence[Formula]) -> bool | None:
    """Whether the sides agree at two points with positive values that meet the assumptions; None if it is unclear."""
    if (real := as_real(claim)) is None:
        return False
    (near, far), agreed = (2e-4, 1e-2) if _is_rough(real) else (1e-11, 1e-6), 0
    is_zero = ZERO in real.children() and not _is_rough(real)  # the other side is then rounding error alone
    for left, right in _sampled(real, assumptions):
        gap, scale = abs(left - right), max(abs(left), abs(right))
        if math.isfinite(gap) and gap > far * (scale + 1e-3):
            return False
        if (agreed := agreed + (gap <= near * (scale + is_zero) < math.inf)) == 2:
            return True
    return None


def is_violated(claim: Rel, assumptions: Sequence[Formula]) -> bool:
    """Whether an inequality plainly fails at a point that meets the assumptions."""
    sides = () if claim.op in ("==", "!=") or imaginary_units(claim) else _sampled(claim, assumptions)
    return any((a - b if claim.op[0] == "<" else b - a) > 1e-2 * (abs(a) + abs(b) + 1e-3) for a, b in sides)


def _sampled(claim: Rel, assumptions: Sequence[Formula]) -> Iterator[tuple[float, float]]:
    with suppress(NotImplementedError):
        for sample in range(_SAMPLES):
            if all(_is_met(formula, sample) for formula in assumptions):
                yield _value(claim.left, sample), _value(claim.right, sample)


def _is_met(formula: Formula, sample: int) -> bool:
    if not isinstance(formula, Rel):
        return all(symbol.kind in WHOLE_KINDS for symbol in free_symbols(formula))
    return formula.op != "==" and _COMPARISONS[formula.op](_value(formula.left, sample), _value(formula.right, sample))


@lru_cache(maxsize=8_192)
def _value(term: Expr, sample: int) -> float:
    try:
        return _compiled(term)({_SAMPLE: sample, _OUTCOME: 0})
    except _UNDEFINED:
        return math.nan


@per_node
def evaluations(term: Term) -> int:
    """About how often the innermost part is evaluated for one value of the term."""
    inner = max(map(evaluations, term.children()), default=1)
    if not isinstance(term, Bind):
        return inner
    is_long = term.op == "integral" or any(isinstance(end, Const) for end in term.args)
    return inner * (len(_NODES) if is_long else 4)


@per_node
def _is_rough(term: Term) -> bool:
    is_finite_sum = isinstance(term, Bind) and term.op in ("sum", "product") and not isinstance(term.args[1], Const)
    return (isinstance(term, Bind) and not is_finite_sum) or any(map(_is_rough, term.children()))


@lru_cache(maxsize=8_192)
def _drawn(name: str, whole: bool, sample: float, outcome: float) -> float:
    """All below one in the first sample, all above it in the second, and mixed in the rest."""
    chance = crc32(f"{name} {sample} {outcome} {name}".encode()) * 0.6180339887 % 1
    if whole:
        return 1 if "min" in name else 3 + int(chance * 4)
    return 0.3 + 0.55 * chance if sample == 0 or (sample > 1 and chance * 1000 % 2 < 1) else 1.2 + 1.5 * chance


@per_node
def _compiled(term: Expr) -> Function:
    if isinstance(term, Sym):
        if term.shape:
            raise NotImplementedError
        name, whole, varies = term.name, term.kind in WHOLE_KINDS, term.kind is Kind.RANDOM
        return lambda at: at[name] if name in at else _drawn(name, whole, at[_SAMPLE], varies and at[_OUTCOME])
    if isinstance(term, Num | Const):
        number = float(term.value) if isinstance(term, Num) else _CONSTANTS[term.name]
        return lambda at: number
    parts = [_compiled(cast(Expr, part)) for part in term.children()]
    first, last = parts[0], parts[-1]
    match term:
        case Add():
            return lambda at: sum([part(at) for part in parts])
        case Mul():
            return lambda at: math.prod([part(at) for part in parts])
        case Neg():
            return lambda at: -first(at)
        case Div():
            return lambda at: first(at) / last(at)
        case Pow():
            return lambda at: math.pow(first(at), last(at))
        case Apply(head) | Index(Sym() as head) if head.kind not in WHOLE_KINDS:
            return lambda at: _smooth(first(at), [part(at) for part in parts[1:]])
        case Call("E"):
            return lambda at: _mean(first, at)
        case Call("Var" | "Cov"):
            return lambda at: _mean(lambda on: first(on) * last(on), at) - _mean(first, at) * _mean(last, at)
        case Call(name) if name in _FUNCTIONS:
            function = _FUNCTIONS[name]
            return lambda at: function(*[part(at) for part in parts])
        case Bind(op, variable) if op in _BINDERS and evaluations(term) <= _MOST_EVALUATIONS:
            body, ends = parts[1], parts[2:]
            return lambda at: _BINDERS[op](partial(_bound, body, at, variable.name), *[end(at) for end in ends])
    raise NotImplementedError


def _bound(body: Function, at: Point, name: str, value: float) -> float:
    return body({**at, name: value})


def _smooth(seed: float, args: Sequence[float]) -> float:
    """A positive function that dies away, so that its integrals exist."""
    wave = sum(math.atan(arg) * (seed + n) for n, arg in enumerate(args))
    return (0.6 + 0.3 * math.sin(7 * seed + wave)) * math.exp(-0.05 * sum(arg * arg for arg in args))


def _mean(function: Function, at: Point) -> float:
    return sum(function({**at, _OUTCOME: outcome}) for outcome in range(_OUTCOMES)) / _OUTCOMES


def _terms(body: Callable[[float], float], lower: float, upper: float) -> list[float]:
    count = _SERIES if upper == math.inf else upper - lower + 1
    if not 0 <= count <= 10 * _SERIES or count % 1:
        raise ValueError
    terms = [body(lower + n) for n in range(int(count))]
    if upper == math.inf and abs(terms[-1]) > 1e-7 * max(map(abs, terms)):
        raise ValueError
    return terms


def _integral(body: Callable[[float], float], lower: float, upper: float) -> float:
    """By double-exponential quadrature, trusted only where half of the nodes give the same."""

    def mirrored(x: float) -> float:
        return body(-x)

    if lower == -math.inf:
        middle = 0 if upper == math.inf else upper
        return _integral(mirrored, -middle, math.inf) + (_integral(body, 0, upper) if middle < upper else 0)
    values = []
    for u, weight in _NODES:
        if upper == math.inf:
            x, slope = lower + math.exp(u), math.exp(u)
        else:
            x, slope = lower + (upper - lower) / (1 + math.exp(-2 * u)), (upper - lower) / 2 / math.cosh(u) ** 2
        if x - lower > 200 and upper == math.inf:
            break
        values.append(body(x) * slope * weight)
    total, scale = sum(values), sum(map(abs, values))
    if max(abs(total - 2 * sum(values[::2])) / 10, abs(values[0]), abs(values[-1])) > 1e-3 * scale:
        raise ValueError
    return total if abs(total) > 1e-4 * scale else 0


def _slope(body: Callable[[float], float], x: float) -> float:
    return (body(x + _STEP) - body(x - _STEP)) / (2 * _STEP)


def _between(body: Callable[[float], float], lower: float, upper: float) -> float:
    near, far = (body(min(upper, end)) - body(max(lower, -end)) for end in (60.0, 120.0))
    if abs(near - far) > 1e-5:
        raise ValueError
    return far


_BINDERS: dict[str, Callable[..., Any]] = {
    "sum": lambda *args: sum(_terms(*args)),
    "product": lambda *args: math.prod(_terms(*args)),
    "derivative": _slope,
    "integral": _integral,
    "between": _between,
}
