"""Sums, products, integrals, derivatives, limits and roots. Where one does not settle, the point is doubted."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from symgum.numeric.balls import EPSILON, TIE, Array, Ball, choose, rounded, stack
from symgum.numeric.outcome import Unsupported
from symgum.numeric.subterms import subterms
from symgum.terms import (
    ONE,
    ZERO,
    Add,
    Bind,
    Call,
    Const,
    Div,
    Expr,
    Index,
    Mul,
    Neg,
    Num,
    Pow,
    Sym,
    Term,
    free_symbols,
    is_integer,
    substitute,
)

if TYPE_CHECKING:
    from symgum.numeric.scope import Scope

_MOST_TERMS = 2000
_SERIES_TERMS = 128
_SETTLED = 1e-8
_MOST_VALUES = 2_000_000
# Where to look for a change that begins only beyond the places that give the value.
_LATER_TERMS = np.rint(_SERIES_TERMS * 1.25 ** np.arange(1, 50))[:, None]
_CLOSER = 10.0 ** np.array([7, 10, 15, 30, 60])[:, None]


def bound_value(term: Bind, scope: Scope) -> Ball:
    first, last = scope.value(term.args[0]), scope.value(term.args[-1])
    match term.op:
        case "sum" if np.isneginf(first.mid).all():
            return scope.value(_from_below(term))
        case "sum" | "product":
            return (
                _series(term, first, scope) if np.isposinf(last.mid).all() else _accumulated(term, first, last, scope)
            )
        case "integral":
            return _integral(term, first, last, scope)
        case "between":
            return _limit(term, last, scope, -1) - _limit(term, first, scope, 1)
        case "derivative":
            return _derivative(term, first, scope)
        case "limit":
            below, above = (_limit(term, first, scope, side, approach=True) for side in (-1, 1))
            return _settled(Ball(above.mid, above.error + below.error), abs(above.mid - below.mid), scope)
    return _root(term, first, scope)


def _from_below(term: Bind) -> Expr:
    """A sum from minus infinity, as sums towards infinity."""
    endless, upper = Const("inf"), term.args[1]
    mirrored = replace(term, body=substitute(term.body, {term.variable: -term.variable}))
    if upper != endless:
        return replace(mirrored, args=(-upper, endless))
    return replace(mirrored, args=(ONE, endless)) + replace(term, args=(ZERO, endless))


def _at_many(term: Bind, places: Ball, scope: Scope) -> Ball:
    """The body at a row of `places` for each point. The places become the axis before the last."""
    count = len(places.mid)
    if count * scope.size > _MOST_VALUES:
        raise Unsupported("its integrals, series or limits are nested too deeply")
    flat = places.spread((count, scope.size)).each(np.ravel)
    inner = scope.bind({term.variable: flat}, np.tile(np.arange(scope.size), count))
    value = inner.value(term.body)
    value = value.spread(np.broadcast_shapes(np.shape(value.mid), (inner.size,)))
    return value.each(lambda part: part.reshape(*part.shape[:-1], count, scope.size))


def _reaches_far(term: Bind) -> bool:
    """Whether the body costs the same at any place."""
    return not any(isinstance(node, Bind | Index) for node in subterms(term.body))


def _settled(value: Ball, change: Array, scope: Scope) -> Ball:
    """`value`, from an approximation whose last refinement moved it by `change`."""
    unsettled = ~(change + value.error <= _SETTLED * (1 + abs(value.mid))) | ~np.isfinite(value.mid)
    scope.give_up(unsettled)
    return Ball(value.mid, value.error + change)


def _accumulated(term: Bind, lower: Ball, upper: Ball, scope: Scope) -> Ball:
    count = np.rint(upper.mid - lower.mid) + 1
    proper = (count >= 0) & (abs(lower.mid - np.rint(lower.mid)) + abs(upper.mid - np.rint(upper.mid)) < 1e-9)
    # Conventions differ on bounds that are fractional or reversed, so such points show nothing.
    scope.give_up(~proper | (count > _MOST_TERMS))
    count = np.where(proper & (count <= _MOST_TERMS), count, 0)
    total = rounded(0 if term.op == "sum" else 1)
    for n in range(int(count.max(initial=0))):
        needed = n < count
        index = np.rint(lower.mid) + (n if needed.all() else np.minimum(n, np.maximum(count - 1, 0)))
        value = scope.value_with(term.body, {term.variable: rounded(index)}, needed)
        total = choose(needed, total + value if term.op == "sum" else total * value, total)
    return total


def _series(term: Bind, lower: Ball, scope: Scope) -> Ball:
    """Partial results if they settle; otherwise extrapolated, as suits tails that are powers of 1/n."""
    steps = np.arange(_SERIES_TERMS)[:, None]
    terms = _at_many(term, rounded(lower.mid + steps), scope)
    partial = (np.cumsum if term.op == "sum" else np.cumprod)(terms.mid, axis=-2)
    error = _SERIES_TERMS * EPSILON * abs(partial).max(axis=-2) + np.sum(terms.error + 0 * terms.mid, axis=-2)
    last = partial[..., -1, :]
    change = abs(partial[..., -32:, :] - last[..., None, :]).max(axis=-2)
    counts = np.array([16, 24, 32, 48, 64, 80, 96, 112, 128])
    guess, drift = _extrapolated(Ball(partial[..., counts - 1, :]), 1 / counts)
    # Even counts alone would give 1 - 1 + 1 - ... a sum.
    drift = drift + abs(guess.mid - _extrapolated(Ball(partial[..., counts - 2, :]), 1 / (counts - 1))[0].mid)
    direct = change <= drift
    if _reaches_far(term):
        sizes = [
            abs(t.mid - (term.op == "product"))
            for t in (terms, _at_many(term, rounded(lower.mid + _LATER_TERMS), scope))
        ]
        later = np.where(np.isfinite(sizes[1]), sizes[1], 0.0).max(axis=-2)
        scope.give_up(later > 2 * sizes[0][..., -32:, :].max(axis=-2) + error)
    scope.give_up(~(np.fmin(change, drift) <= 1e-4 * abs(partial).max(axis=-2)))  # tiny terms that are still growing
    return _settled(Ball(np.where(direct, last, guess.mid), error), np.where(direct, change, drift), scope)


def _extrapolated(values: Ball, steps: Array) -> tuple[Ball, Array]:
    """The value at step 0 of the polynomial through `values`, and how much the first of them matters."""

    def at_zero(start: int) -> Ball:
        h = steps[start:]
        weights = np.array([np.prod(np.delete(h, n) / (np.delete(h, n) - h[n])) for n in range(len(h))])
        kept = values.each(lambda part: part[..., start:, :])
        return (kept * rounded(weights[:, None])).each(lambda part: part.sum(axis=-2))

    best = at_zero(0)
    return best, abs(best.mid - at_zero(1).mid)


def _integral(term: Bind, lower: Ball, upper: Ball, scope: Scope) -> Ball:
    """Double-exponential quadrature, which copes with infinite ranges and with singular ends."""
    step = 1 / 32
    t = np.arange(-128, 129)[:, None] * step
    u, slope = np.pi / 2 * np.sinh(t), np.pi / 2 * np.cosh(t) * step
    a, b = np.minimum(lower.mid, upper.mid), np.maximum(lower.mid, upper.mid)
    from_end = (b - a) / (1 + np.exp(2 * abs(u)))
    kinds = [np.isinf(a) & np.isinf(b), np.isinf(b), np.isinf(a)]
    kinds = [np.broadcast_to(kind, from_end.shape) for kind in kinds]
    x = np.select(kinds, [np.sinh(u), a + np.exp(u), b - np.exp(u)], np.where(t < 0, a + from_end, b - from_end))
    weights = slope * np.select(kinds, [np.cosh(u), np.exp(u), np.exp(u)], (b - a) / 2 / np.cosh(u) ** 2)
    signed = rounded(weights * np.sign(upper.mid - lower.mid))
    terms = _at_many(term, rounded(x), scope) * signed
    # Far out, overflow and rounding onto an end spoil terms. They may go if the terms next to them are negligible.
    spoiled = ~np.isfinite(terms.mid + terms.error) & (abs(t) > 1.5)
    terms = terms.each(lambda part: np.where(spoiled, 0.0, part))
    edge = np.roll(spoiled, 1, axis=-2) | np.roll(spoiled, -1, axis=-2) | (abs(t) == t.max())
    total = terms.each(lambda part: part.sum(axis=-2))
    # A narrow peak between the places shows only as tiny terms that disagree, or as none. A wider one can hide it.
    parts = [_at_many(replace(term, body=part), rounded(x), scope) * signed for part in _peaks(term)]
    for part in (terms.mid, *(np.where(spoiled, 0.0, part.mid) for part in parts)):
        scope.give_up(~(_unresolved(part) < 1e-4 * abs(part).sum(axis=-2)) & (a != b))
    return _settled(total, _unresolved(terms.mid) + (abs(terms.mid) * edge).sum(axis=-2), scope)


def _unresolved(terms: Array) -> Array:
    """How much the sum changes when every other place is left out."""
    return abs(terms.sum(axis=-2) - 2 * terms[..., ::2, :].sum(axis=-2))


def _peaks(term: Bind) -> list[Expr]:
    """The terms of a mixture that may be all but zero over most of the range."""
    parts = term.body.terms if isinstance(term.body, Add) else ()
    calls = {part: [node for node in subterms(part) if term.variable in free_symbols(node)] for part in parts}
    return [part for part, nodes in calls.items() if any(map(_may_vanish, nodes))]


def _may_vanish(term: Term) -> bool:
    match term:
        case Call("exp" | "min" | "max" | "abs" | "sign") | Pow(Const("euler")):
            return True
    return False


def _derivative(term: Bind, place: Ball, scope: Scope) -> Ball:
    steps = 0.04 / 1.5 ** np.arange(5)
    h = rounded(steps[:, None])
    above, below = _at_many(term, place + h, scope), _at_many(term, place - h, scope)
    slope, change = _extrapolated((above - below) * rounded(0.5 / h.mid), steps**2)
    # Central differences give a corner a slope; there the second differences do not vanish with the step.
    centre = _at_many(term, place + rounded([[0.0]]), scope)
    bend = (above.mid + below.mid - 2 * centre.mid) / h.mid
    corner = abs(bend[..., -1, :]) > 0.6 * abs(bend[..., 0, :]) + 1e-6
    return _settled(slope, np.where(corner | np.isnan(bend[..., 0, :]), np.inf, change), scope)


def _limit(term: Bind, place: Ball, scope: Scope, side: int, approach: bool = False) -> Ball:
    if not approach and np.isfinite(place.mid).all():
        value = scope.value_with(term.body, {term.variable: place})
        scope.give_up(np.isnan(value.mid))  # it may still have a limit
        return value
    steps = 0.05 / np.array([1, 1.5, 2, 3, 4, 6, 8, 12])
    h = steps[:, None]
    # Far places are odd as well as even, and fractional if they may be, or (-1)**n and sin(pi*x) would seem to settle.
    far = np.sign(place.mid) * (np.rint(1 / h) + np.arange(len(h))[:, None] * (1 if is_integer(term.variable) else 0.7))
    places = np.where(np.isinf(place.mid), far, place.mid + side * h)
    values = _at_many(term, rounded(places), scope)
    guess, drift = _extrapolated(values, 1 / abs(far[:, 0]) if np.isinf(place.mid).all() else steps)
    last = values.each(lambda part: part[..., -1, :])
    change = abs(values.mid[..., -3:, :] - last.mid[..., None, :]).max(axis=-2)
    value = choose(change <= drift, last, guess)
    if _reaches_far(term):
        closer = np.where(np.isinf(place.mid), np.sign(place.mid) * _CLOSER, place.mid + side / _CLOSER)
        beyond = _at_many(term, rounded(closer), scope)
        gap = abs(beyond.mid - value.mid[..., None, :]) - TIE * beyond.error
        scope.give_up(((gap > 1e-4 * (1 + abs(value.mid[..., None, :]))) & (closer != place.mid)).any(axis=-2))
    return _settled(value, np.fmin(change, drift), scope)


def _coefficients(term: Expr, x: Sym, scope: Scope) -> list[Ball]:
    """The coefficients of a polynomial in x, from the constant up."""
    if x not in free_symbols(term):
        return [scope.value(term)]
    match term:
        case Sym():
            return [rounded(0), rounded(1)]
        case Neg(arg):
            return [-c for c in _coefficients(arg, x, scope)]
        case Div(top, bottom) if x not in free_symbols(bottom):
            return [c * scope.value(1 / bottom) for c in _coefficients(top, x, scope)]
        case Pow(base, Num(n)) if n.denominator == 1:
            return _coefficients(Mul((base,) * int(n)), x, scope) if n else [rounded(1)]
        case Add(terms):
            parts = [_coefficients(part, x, scope) for part in terms]
            return [sum((p[n] for p in parts if n < len(p)), rounded(0)) for n in range(max(map(len, parts)))]
        case Mul(factors):
            product = [rounded(1)]
            for p in (_coefficients(factor, x, scope) for factor in factors):
                product = [
                    sum((c * p[n - k] for k, c in enumerate(product) if 0 <= n - k < len(p)), rounded(0))
                    for n in range(len(product) + len(p) - 1)
                ]
            return product
    raise Unsupported(f"root needs a polynomial in {x.name}")


def _root(term: Bind, which: Ball, scope: Scope) -> Ball:
    """The k-th distinct real root, from the eigenvalues of the companion matrix."""
    balls = stack([c.spread((scope.size,)) for c in _coefficients(term.body, term.variable, scope)])
    coefficients = np.where(balls.is_zero() | ~np.isfinite(balls.mid).all(axis=0), 0.0, balls.mid)
    degrees = ((coefficients != 0) * np.arange(len(coefficients))[:, None]).max(axis=0)
    ranks = np.broadcast_to(which.mid, scope.size)
    root, error, doubt = np.full(scope.size, np.nan), np.zeros(scope.size), np.zeros(scope.size, dtype=bool)
    for degree in set(degrees.tolist()) - {0}:
        rows = np.flatnonzero(degrees == degree)
        companion = np.tile(np.eye(degree, k=-1), (len(rows), 1, 1))
        companion[:, :, -1] = -(coefficients[:degree, rows] / coefficients[degree, rows]).T
        roots = np.linalg.eigvals(companion)
        size = 1 + abs(roots).max(axis=1)
        distances = abs(roots[:, :, None] - roots[:, None, :]) / size[:, None, None] + np.eye(degree)
        # Rounding splits a double root by about 1e-8. Roots that are close and not that close cannot be told apart.
        doubt[rows] = ((distances > 2e-7) & (distances < 2e-3)).any(axis=(1, 2))
        together = distances <= 2e-7
        merged = (roots + (together * roots[:, None, :]).sum(axis=2)) / (1 + together.sum(axis=2))
        real = (abs(merged.imag) <= 2e-7 * size[:, None]) & ~np.tril(together).any(axis=2)
        ordered = np.sort(np.where(real, merged.real, np.nan), axis=1)
        wanted = ranks[rows, None] == np.arange(1, degree + 1)
        root[rows] = np.where(wanted.any(axis=1), np.where(wanted, ordered, 0.0).sum(axis=1), np.nan)
        error[rows] = 8 * EPSILON * size / np.maximum(distances.min(axis=(1, 2)), 1e-3)
        scope.tied = scope.tied | np.isin(np.arange(scope.size), rows[together.any(axis=(1, 2))])
    scope.give_up(doubt)
    return Ball(root, error)
