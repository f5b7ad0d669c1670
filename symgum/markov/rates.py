"""Floating-point searches and estimates of how fast a chain forgets."""

from fractions import Fraction

import numpy as np

from symgum.proof.chain_matrix import Array, Exact
from symgum.proof.chain_rates import row_distances
from symgum.terms import Call, Expr, expr, rational_value, substitute, walk

_DOUBLINGS = 60


def float_dobrushin(dense: Array) -> float:
    return max((float(row.max()) for row in row_distances(dense)), default=0.0)


def float_birkhoff(dense: Array) -> float:
    """NaN where a column is zero."""
    if not dense.all():
        return 1.0 if dense.any(axis=0).all() else float("nan")
    logs = np.log(dense)
    return float(np.tanh(max(np.ptp(logs[i:] - row, axis=1).max() for i, row in enumerate(logs)) / 4))


def squared(dense: Array) -> Array:
    """Of a stochastic matrix. Rescaling keeps rounding from compounding."""
    square = dense @ dense
    return np.asarray(square / square.sum(axis=1, keepdims=True))


def steps_to_forget(dense: Array, tolerance: Fraction | float) -> int | None:
    """The least t with tau_1(A**t) <= tolerance, as floats see it; None if it is beyond them."""

    def remembers(power: Array) -> bool:
        from_first = abs(power - power[0]).sum(axis=1).max() / 2  # the coefficient is between this and twice this
        return bool(from_first > tolerance or 2 * from_first > tolerance and float_dobrushin(power) > tolerance)

    squares = [dense]
    while remembers(squares[-1]):
        if len(squares) > _DOUBLINGS:
            return None
        squares.append(squared(squares[-1]))
    steps, power = 0, np.eye(len(dense))
    for bit in reversed(range(len(squares) - 1)):
        if remembers(longer := power @ squares[bit]):
            steps, power = steps + 2**bit, longer
    return steps + (len(dense) > 1)


def two_disjoint_rows(matrix: Exact) -> tuple[int, int] | None:
    """Tried from the few shortest rows, which settles almost any sparse matrix."""
    for i in np.argsort(np.diff(matrix.starts), kind="stable")[:8].tolist():
        meets = np.zeros(matrix.size, bool)
        meets[matrix.sources[np.isin(matrix.targets, matrix.columns[i])]] = True
        if not meets.all():
            return i, int(meets.argmin())
    return None


def float_value(coefficient: Expr) -> float:
    """Of Birkhoff's coefficient, whose cross ratio may be a quotient of numbers too large for floats."""
    roots = [node for node in walk(coefficient) if isinstance(node, Call)]
    rounded = {root: expr(Fraction(float(rational_value(root.args[0]) or 0) ** 0.5)) for root in roots}
    return float(rational_value(substitute(coefficient, rounded)) or 0)
