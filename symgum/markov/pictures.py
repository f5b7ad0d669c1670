"""The numbers behind a chain's figure: its graph, the decay of its coefficients, and its powers."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate
from operator import mul
from typing import Any

import numpy as np

from symgum.errors import InputError, LimitError
from symgum.markov import rates
from symgum.markov.chain import MarkovChain
from symgum.markov.front import markov_chain
from symgum.markov.products import ChainFamily, ChainProduct
from symgum.markov.reporting import Subject
from symgum.markov.sections import name
from symgum.markov.spectrum import float_eigenvalues
from symgum.numeric.threads import one_thread
from symgum.proof.chain_matrix import Array, Exact
from symgum.proof.chain_terms import BIRKHOFF, DOBRUSHIN, SECOND, STEP, A
from symgum.proof.drawings import ChainPicture, Curve, Decay
from symgum.terms import Expr, Sym

_STATES = 600
_EDGES = 3000
_POINTS = 24
_FAMILY_STEPS = 64
_FLOOR = 1e-13
_PRODUCT = Sym("P", shape=A.shape)


@one_thread()
def picture(subject: Subject) -> ChainPicture:
    if isinstance(subject, ChainFamily):
        return _of_products(list(subject.floats(_FAMILY_STEPS)), subject.start, subject.names)
    if isinstance(subject, ChainProduct):
        return _of_products([_exact(one).floats for one in subject.factors], 1, subject.names)
    dense = (exact := _exact(subject)).floats
    last = min(max(rates.steps_to_forget(dense, 1e-3) or 0, 8), 10**9) if _forgets(subject) else 24
    stride = -(-last // _POINTS)
    times = sorted({1, *range(stride, last + 1, stride)})
    curves = _coefficients(A**STEP, times, [np.linalg.matrix_power(dense, t) for t in times])
    second = [(abs(SECOND(A)), abs(found.value)) for found in (float_eigenvalues(exact) or [])[1:]]
    for label, rate in ((DOBRUSHIN(A), rates.float_dobrushin(dense)), *second):
        curves.append(_curve(label**STEP, times, [rate**t for t in times], dashed=True))
    maps = [(A**t if t > 1 else A, np.linalg.matrix_power(dense, t)) for t in _four(last)]
    return _picture(subject, dense, Decay(STEP, "", tuple(curves)), maps)


def _forgets(subject: Subject) -> bool:
    return isinstance(subject, MarkovChain) and subject.forgets


def _exact(subject: Subject) -> Exact:
    if not isinstance(subject, MarkovChain):
        raise InputError("a plot needs a stochastic matrix of numbers", "give any parameters values with --at")
    if subject.size > _STATES:
        raise LimitError(f"a plot shows up to {_STATES} states", "leave out --plot")
    return subject.exact


def _four(last: int) -> list[int]:
    return sorted({1, min(2, last), min(max(3, round(last**0.6)), last), last})


def _curve(label: str | Expr, times: Sequence[int], values: Sequence[float], dashed: bool = False) -> Curve:
    """Without what a logarithmic scale cannot show, or rounding has swamped."""
    return Curve(label, tuple((t, float(v)) for t, v in zip(times, values, strict=True) if v > _FLOOR), dashed)


def _coefficients(product: Expr, times: Sequence[int], matrices: Sequence[Array]) -> list[Curve]:
    measures = ((BIRKHOFF, rates.float_birkhoff), (DOBRUSHIN, rates.float_dobrushin))
    return [_curve(symbol(product), times, list(map(measure, matrices))) for symbol, measure in measures]


def _of_products(factors: Sequence[Array], start: int, names: Sequence[str] | None) -> ChainPicture:
    """The graph is that of the average factor, which has every edge that any has."""
    times, products = range(start, start + len(factors)), list(accumulate(factors, np.matmul))
    curves = _coefficients(_PRODUCT[STEP], times, products)
    curves.append(_curve("bound", times, list(accumulate(map(rates.float_dobrushin, factors), mul)), dashed=True))
    mean = np.mean(factors, axis=0).clip(0)
    mean /= mean.sum(axis=1, keepdims=True)
    maps = [(_PRODUCT[times[k - 1]], products[k - 1]) for k in _four(len(factors))]
    found = _picture(markov_chain(mean, names=names), mean, Decay(STEP, "", tuple(curves)), maps)
    return replace(found, graph_title=f"the average of {len(factors)} factors")


def _picture(chain: Any, dense: Array, decay: Decay, maps: Sequence[tuple[Expr, Array]]) -> ChainPicture:
    """States are renumbered in canonical order."""
    order = chain.canonical_order
    place = {state: k for k, state in enumerate(order)}
    blocks = sorted((sorted(place[state] for state in one.states), one) for one in chain.certified_classes)
    kinds = [(f"period {one.period}" if one.kind == "periodic" else one.kind, tuple(states)) for states, one in blocks]
    ordered = dense[np.ix_(order, order)]
    heaviest = np.argsort(-ordered, axis=None, kind="stable")[: min(_EDGES, np.count_nonzero(ordered))]
    edges = [(k // len(order), k % len(order), float(ordered.flat[k])) for k in heaviest.tolist()]
    shown = tuple((label, tuple(map(tuple, matrix[np.ix_(order, order)].tolist()))) for label, matrix in maps)
    return ChainPicture(tuple(name(i, chain.names) for i in order), tuple(kinds), tuple(edges), decay, shown)
