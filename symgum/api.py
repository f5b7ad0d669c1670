"""Every public name. Scripts import them from `symgum`."""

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
    "check",
    "chain_family",
    "chain_picture",
    "chain_product",
    "chain_report",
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
    "latex",
    "load",
    "log",
    "markov_chain",
    "matrix",
    "named",
    "new",
    "nonnegative_matrix",
    "pi",
    "plain",
    "projective_distance",
    "rational_value",
    "read",
    "region",
    "render",
    "sin",
    "solve",
    "sqrt",
    "stochastic",
    "substitute",
    "tan",
    "tanh",
    "trace",
]

# Jupyter looks for this method, and `terms` may not import the printer.
Term._repr_latex_ = lambda term: f"$\\displaystyle {latex(term)}$"  # type: ignore[attr-defined]
