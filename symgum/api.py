"""Every public name. Scripts import them from `symgum`."""

from importlib import import_module
from typing import TYPE_CHECKING

from symgum.authoring.building import build
from symgum.authoring.derivation import Derivation
from symgum.authoring.failures import StepError
from symgum.authoring.loading import load
from symgum.authoring.processes import Drawn, Normal
from symgum.authoring.starting import new
from symgum.authoring.statements import Statement
from symgum.authoring.vocabulary import (
    Beta,
    Derivative,
    Gamma,
    Integral,
    Limit,
    Max,
    Min,
    Product,
    binomial,
    cos,
    det,
    erf,
    factorial,
    identity,
    inf,
    matrix,
    pi,
    sin,
    tan,
    tanh,
    trace,
)
from symgum.documents.front import check
from symgum.errors import InputError, SymgumError
from symgum.markov.formulas import birkhoff, dobrushin, projective_distance, stochastic
from symgum.markov.front import (
    chain_family,
    chain_picture,
    chain_product,
    chain_report,
    markov_chain,
    nonnegative_matrix,
)
from symgum.markov.hidden import hmm
from symgum.proof.drawings import Curve, Decay
from symgum.proof.record import Case, Verdict
from symgum.regions.eliminate import region
from symgum.regions.sets import RealSet
from symgum.regions.solve import solve
from symgum.report.rendering import render
from symgum.report.settings import Settings
from symgum.syntax.latex_printer import latex
from symgum.syntax.plain_printer import plain
from symgum.syntax.plain_reader import read
from symgum.terms import (
    Cov,
    E,
    Eq,
    Expr,
    Formula,
    Iff,
    Named,
    Ne,
    Sum,
    Sym,
    Term,
    Var,
    all_of,
    any_of,
    exists,
    exp,
    expr,
    forall,
    implies,
    log,
    named,
    rational_value,
    sqrt,
    substitute,
)

if TYPE_CHECKING:
    from symgum.gaussian.front import (
        compare_families,
        comparison_report,
        kalman_predictor,
        linear_model,
        model_report,
        reachable,
        read_model,
        same_law,
        state_space,
        vector_arma,
    )

__all__ = [
    "Beta",
    "Case",
    "Cov",
    "Curve",
    "Decay",
    "Derivation",
    "Derivative",
    "Drawn",
    "E",
    "Eq",
    "Expr",
    "Formula",
    "Gamma",
    "Iff",
    "InputError",
    "Integral",
    "Limit",
    "Max",
    "Min",
    "Named",
    "Ne",
    "Normal",
    "Product",
    "RealSet",
    "Settings",
    "Statement",
    "StepError",
    "Sum",
    "Sym",
    "SymgumError",
    "Term",
    "Var",
    "Verdict",
    "all_of",
    "any_of",
    "binomial",
    "birkhoff",
    "build",
    "chain_family",
    "chain_picture",
    "chain_product",
    "chain_report",
    "check",
    "compare_families",
    "comparison_report",
    "cos",
    "det",
    "dobrushin",
    "erf",
    "exists",
    "exp",
    "expr",
    "factorial",
    "forall",
    "hmm",
    "identity",
    "implies",
    "inf",
    "kalman_predictor",
    "latex",
    "linear_model",
    "load",
    "log",
    "markov_chain",
    "matrix",
    "model_report",
    "named",
    "new",
    "nonnegative_matrix",
    "pi",
    "plain",
    "projective_distance",
    "rational_value",
    "reachable",
    "read",
    "read_model",
    "region",
    "render",
    "same_law",
    "sin",
    "solve",
    "sqrt",
    "state_space",
    "stochastic",
    "substitute",
    "tan",
    "tanh",
    "trace",
    "vector_arma",
]


def __getattr__(name: str) -> object:
    """The names for linear Gaussian models load on first use, since most scripts do without them."""
    if name not in __all__:
        raise AttributeError(f"module 'symgum.api' has no attribute {name!r}")
    return getattr(import_module("symgum.gaussian.front"), name)
