"""Certifies a solution of the Riccati equation."""

from dataclasses import dataclass

from symgum.algebra.domain import defined
from symgum.algebra.grids import Grid, Scalar
from symgum.algebra.ring import constant_value
from symgum.proof.kernel import Fact, derive, require
from symgum.proof.linear.stability import SCHUR_COHN, inside_unit_circle, is_stable
from symgum.proof.linear.systems import System
from symgum.proof.steps import Method
from symgum.terms import FALSE, TRUE, Eq, Expr, Formula, Matrix, Ne, Sym, all_of, conjuncts

STEADY_STATE = "the uniqueness of the stabilising solution of the Riccati equation"


@dataclass(frozen=True)
class Solution:
    """The error covariance and the gain, each a matrix over one denominator.

    For a scalar model, `margin` may give B*(1 - A**2), whose sign tells whether the predictor is stable.
    """

    error: Grid
    error_bottom: Scalar
    gain: Grid
    gain_bottom: Scalar
    margin: Scalar | None = None


def symbols(system: System) -> dict[str, Sym]:
    """Matrices of one entry are plain numbers."""
    n, m = system.size, system.H.nrows()
    shapes = {"F": (n, n), "H": (m, n), "W": (n, n), "S": (n, m), "R": (m, m)}
    shapes |= {"Sigma": (n, n), "K": (n, m), "B": (m, m)}
    name = system.equations.name
    return {key: name("C" if key == "S" else key, shape=() if n == m == 1 else shapes[key]) for key in shapes}


def shown(matrix: Matrix, symbol: Sym) -> Expr:
    return matrix if symbol.shape else matrix.rows[0][0]


def definitions(system: System) -> list[Formula]:
    names = symbols(system)
    return [Eq(names[n], shown(system.field.matrix(getattr(system, n)), names[n])) for n in "FHWSR"]


def riccati_equations(system: System) -> list[Formula]:
    F, H, W, S, R, Sigma, K, B = symbols(system).values()
    Ft, Ht, Kt = (symbol.T if symbol.shape else symbol for symbol in (F, H, K))
    return [Eq(B, H * Sigma * Ht + R), Eq(K * B, F * Sigma * Ht + S), Eq(Sigma, F * Sigma * Ft + W - K * B * Kt)]


def certify(system: System, found: Solution) -> tuple[dict[str, Matrix], Fact]:
    """Sigma, K, B and A = F - K*H. The fact: a symmetric solution that makes A stable has these values."""
    field, advance, output = system.field, system.advance, system.output
    require(bool(found.error_bottom and found.gain_bottom), "a denominator is zero")
    error, s = field.cancelled(found.error, found.error_bottom)
    gain, k = field.cancelled(found.gain, found.gain_bottom)
    noise = system.Q * s
    variance, loop = output.variance(error, noise), system.F * k - gain * system.H
    residuals = (
        error - error.transpose(),
        gain * variance - advance.covariance(output, error, noise) * k,
        (advance.variance(error, noise) - error) * (k * k) - gain * variance * gain.transpose(),
    )
    require(bool(field.reduced(s * k)) and all(map(field.vanishes, residuals)), "this does not solve the equation")
    values = {"Sigma": field.matrix(error, s), "K": field.matrix(gain, k), "B": field.matrix(variance, s)}
    names, size = symbols(system), range(variance.nrows())
    entries = [entry for value in values.values() for row in value.rows for entry in row]
    given = [*map(defined, entries)]
    if found.margin is None:
        given += [nonzero(field.term(k)), *inside_unit_circle(field, field.characteristic(loop, k))]
        volume = field.determinant([[variance[i, j] for j in size] for i in size])
        given.append(nonzero(field.term(volume, s ** len(size))))
    else:
        mismatch = variance[0, 0] * (k * k - loop[0, 0] ** 2) - found.margin * s * k * k
        require(not names["F"].shape and not field.reduced(mismatch), "this is not the margin")
        given += [field.term(found.margin) > 0, field.term(variance[0, 0], s) > 0]
    matrix = names["F"] - names["K"] * names["H"]
    hyps = [*definitions(system), *riccati_equations(system), is_stable(system, matrix)]
    hyps += [Eq(sigma, sigma.T)] if (sigma := names["Sigma"]).shape else []
    claim = all_of(Eq(names[name], shown(value, names[name])) for name, value in values.items())
    fact = derive(
        claim, hyps=hyps, given=conjuncts(all_of(given)), cites=[STEADY_STATE, SCHUR_COHN], by=Method.LINEAR_MODELS
    )
    return values | {"A": field.matrix(loop, k)}, fact


def nonzero(term: Expr) -> Formula:
    return Ne(term, 0) if (value := constant_value(term)) is None else TRUE if value else FALSE
