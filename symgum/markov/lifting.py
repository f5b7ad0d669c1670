"""Guesses the exact solution of a well-conditioned integer system from a floating-point inverse.

Each round takes 32 more binary digits of the solution and keeps the residual exact (Z. Wan's numeric-symbolic
method). That is about twice as fast as lifting modulo a prime. The guess may be wrong, so a rule must check it.
"""

from fractions import Fraction

import numpy as np

from symgum.proof.chain_matrix import Array

_BITS = 32
_SPARE_BITS = 96
_EXACT_FLOATS = 2**52


def last_column_of_inverse(square: Array) -> list[int] | None:
    """Up to a positive factor. None where floating point cannot keep up."""
    size = len(square)
    if (norm := abs(square.astype(float)).sum(axis=1).max()) > _EXACT_FLOATS:
        return None
    sign, volume = np.linalg.slogdet(square)
    if not sign:
        return None
    inverse, bits = np.linalg.inv(square) * 2.0**_BITS, int(volume / np.log(2)) + 2  # the denominators divide det
    digits = np.zeros((2 * (bits + _SPARE_BITS) // _BITS + 1, size), np.int64)
    residual = (np.arange(size) == size - 1).astype(np.int64)
    for row in digits:
        if not abs(estimate := inverse @ residual).max() < _EXACT_FLOATS:
            return None
        row[:] = np.rint(estimate)
        residual = (residual << _BITS) - square @ row  # both may wrap round, but their difference is small
    if abs(residual).max() > 16 * norm:
        return None
    return _numerators(digits, bits)


def _numerators(digits: Array, bits: int) -> list[int]:
    """Over the first unknown's denominator, times the small factors that it lacks."""
    (first,) = _joined(digits[:, :1])
    denominator = Fraction(first, 1 << _BITS * len(digits)).limit_denominator(1 << bits).denominator
    values = _joined(digits[: (bits + _SPARE_BITS) // _BITS])
    unit = 1 << (shift := (bits + _SPARE_BITS) // _BITS * _BITS)
    for value in values[:8]:  # a prime is seldom missing from eight denominators and present in another
        denominator *= Fraction((value * denominator >> shift - 64) % 2**64, 2**64).limit_denominator(2**20).denominator
    return [(value * denominator + unit // 2) >> shift for value in values]


def _joined(digits: Array) -> list[int]:
    """Each column as one number, whose signed digits run from the most significant."""
    words = np.vstack([np.zeros_like(digits[:1]), digits])
    while (carry := words[1:] >> _BITS).any():
        words[1:] -= carry << _BITS
        words[:-1] += carry
    return [int.from_bytes(column.tobytes(), signed=True) for column in np.ascontiguousarray(words.T, ">u4")]
