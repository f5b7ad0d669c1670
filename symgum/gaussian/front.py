"""The public names for linear Gaussian models. NumPy is imported only by the functions that need it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from symgum.gaussian.families import compare_families, reachable, same_law
from symgum.gaussian.matrices import state_space, vector_arma
from symgum.gaussian.model import LinearModel
from symgum.gaussian.reading import linear_model, read_model
from symgum.proof.record import Record

if TYPE_CHECKING:
    from symgum.gaussian.predictor import Predictor

__all__ = [
    "compare_families",
    "comparison_report",
    "kalman_predictor",
    "linear_model",
    "model_report",
    "reachable",
    "read_model",
    "same_law",
    "state_space",
    "vector_arma",
]


def kalman_predictor(model: LinearModel) -> "Predictor":
    """The steady-state predictor: a model without state noise that has the same law."""
    from symgum.gaussian.predictor import steady_state

    return steady_state(model)


def model_report(model: LinearModel, lags: int = 6, reach: Sequence[int] = (), figure: bool = False) -> Record:
    """All that `symgum model` prints, cross-checked. `reach` adds the set of the autocorrelations at those lags."""
    from symgum.gaussian.reports import of_model

    return of_model(model, lags, reach, figure)


def comparison_report(
    first: LinearModel, second: LinearModel, reach: Sequence[int] = (1, 2), figure: bool = False
) -> Record:
    """The autocorrelations that each family reaches, their inclusions, and when the two laws are the same."""
    from symgum.gaussian.comparisons import of_families

    return of_families(first, second, reach, figure)
