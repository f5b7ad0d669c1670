"""Proposes a model's moments: stationary means and covariances, and the recurrences that they obey from a start.

A state covariance comes from one small linear system, in place of one unknown for each entry.
With d(z) = det(I - z*F), the state is a moving average, with weights U_i, of noises filtered by 1/d. If g is the
autocovariance of that filter, P is the sum over k of g[k]*M_k, where M_k is the sum over i of U_(i+k)*Q*U_i'.
Since (I - z*F)*U(z) = d(z)*G, each M_k follows from the one before. Only g holds large numbers.
"""

from math import gcd

from symgum.algebra.grids import Field, Grid, Scalar
from symgum.algebra.ring import Poly
from symgum.gaussian.polynomials import common_factor, solve
from symgum.proof.linear.systems import System
from symgum.terms import ZERO


def state_covariance(system: System) -> tuple[Grid, Scalar]:
    field, n, k = system.field, system.size, len(system.noises)
    d = field.coefficients(system.characteristic)
    g, bottom = _filter_covariances(field, d, n)
    d += [field.zero] * (n - len(d))
    loading = system.advance.loading
    weights = [loading]
    for i in range(1, n):
        weights.append(system.F * weights[-1] + loading * d[i])
    stacked = field.grid(n, n * k, [entry for weight in weights for entry in weight.transpose().entries()])
    mixed = (
        field.grid(n, n, [d[i - j] if i >= j else field.zero for j in range(n) for i in range(n)]) * stacked
    ).entries()
    inputs, moment = loading * system.Q, system.W * field.zero
    half = moment
    for lag in reversed(range(n)):
        moment = system.F * moment + inputs * field.grid(k, n, mixed[lag * n * k : (lag + 1) * n * k])
        half = half + moment * (g[lag] if lag else g[0] / 2)
    return half + half.transpose(), bottom


def _filter_covariances(field: Field, d: list[Scalar], count: int) -> tuple[list[Scalar], Scalar]:
    """The first lags of unit noise filtered by 1/d, by Yule and Walker's equations."""
    season = gcd(*(i for i, value in enumerate(d) if value)) or 1
    d = d[::season]
    rows = [[field.zero] * len(d) for _ in d]
    for k, row in enumerate(rows):
        for i, value in enumerate(d):
            row[abs(k - i)] = row[abs(k - i)] + value
    # Last lag first: those pivots are 1, so the elimination stays small for longer.
    tops, bottom = solve(field, [row[::-1] for row in rows[::-1]], [*[field.zero] * (len(d) - 1), field.one])
    tops.reverse()
    while len(tops) * season < count:
        tops.append(-sum(map(field.times, d[1:], reversed(tops)), field.zero))
    common = common_factor(field, [bottom, *tops])
    return [field.zero if k % season else tops[k // season] / common for k in range(count)], bottom / common


def stationary_means(system: System) -> tuple[list[Scalar], Scalar]:
    field = system.field
    constants = [field.values[system.equations.constants.get(x, ZERO)] for x in system.series]
    if not any(constants):
        return constants, field.one
    return solve(field, system.operator(system.series, field.one), constants)


def moment_annihilator(field: Field, characteristic: Poly, variance: bool) -> Poly:
    """The poles of the mean at time t are 1 and the eigenvalues; those of the variance, 1 and their products."""
    if not variance:
        return (1 - field.z) * characteristic
    d = field.coefficients(characteristic)
    degree = len(d) * (len(d) - 1) // 2
    traces = [field.zero]  # of the powers of F, and then back to coefficients, by Newton's identities
    for k in range(1, 2 * degree + 1):
        traces.append(-sum(map(field.times, d[1:], traces[:0:-1]), d[k] * k if k < len(d) else field.zero))
    paired = [(field.times(traces[k], traces[k]) + traces[2 * k]) / 2 for k in range(1, degree + 1)]
    found = [field.one]
    for k in range(1, degree + 1):
        found.append(-sum(map(field.times, paired, reversed(found)), field.zero) / k)
    return (1 - field.z) * field.in_z(found)
