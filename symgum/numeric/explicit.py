"""Explicit sequences and functions that stand in for unknown ones: a different one at each point."""

import zlib
from collections.abc import Mapping, Sequence

import numpy as np

from symgum.numeric.balls import Array, Ball, rounded
from symgum.numeric.functions import call
from symgum.numeric.outcome import Unsupported
from symgum.terms import Kind, Sym

SEED = Sym("#seed")  # a whole number at each point, which picks the stand-ins there


def uniform(name: str, values: Mapping[Sym, Ball], *indices: Array) -> Array:
    """Numbers in [0, 1) that look independent, and depend only on the name, the indices and the point."""
    if SEED not in values:
        raise Unsupported(f"{name} has no value", "substitute a formula for it")
    state = np.uint64(zlib.crc32(name.encode()))
    for part in (values[SEED].mid, *indices):
        state = (state + np.rint(np.nan_to_num(part) * 4096).astype(np.int64).astype(np.uint64)) * _ODD[0]
        state = (state ^ (state >> np.uint64(30))) * _ODD[1]
        state = state ^ (state >> np.uint64(27))
    return (state >> np.uint64(11)) / 2.0**53


_ODD = np.array([0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9], dtype=np.uint64)


def sequence_value(sequence: Sym, values: Mapping[Sym, Ball], *indices: Array) -> Ball:
    """At some points every member is positive, or lies in (0, 1), so that such assumptions can be met."""
    draw, style = uniform(sequence.name, values, *indices), uniform(sequence.name + "#style", values)
    if sequence.kind in (Kind.NATURAL, Kind.INTEGER):
        return rounded(np.floor(6 * draw) - (2 if sequence.kind is Kind.INTEGER else 0))
    return rounded(np.where(style < 0.3, draw, np.where(style < 0.6, 3 * draw, 4 * draw - 2)))


def function_value(function: Sym, args: Sequence[Ball], values: Mapping[Sym, Ball]) -> Ball:
    """A smooth bounded function, which is positive at about half of the points."""

    def coefficient(*indices: int) -> Ball:
        return rounded(2 * uniform(function.name, values, *indices) - 1)

    total = rounded(np.where(uniform(function.name + "#style", values) < 0.5, 2.5, 0.0))
    for wave in range(2):
        phase = coefficient(wave, -1) * rounded(3)
        for n, arg in enumerate(args):
            phase = phase + coefficient(wave, n) * arg * rounded(1.5)
        total = total + coefficient(wave, -2) * call("sin", phase)
    return total
