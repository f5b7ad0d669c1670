# Every public name. Each is imported when it is first used.

from .authoring.building import build
from .authoring.confirming import confirm
from .authoring.derivation import Derivation
from .authoring.failures import StepError
from .authoring.loading import load
from .authoring.processes import Drawn, Normal
from .authoring.starting import new
from .authoring.statements import Statement
from .authoring.vocabulary import (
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
from .documents.front import check
from .errors import InputError, SymgumError
from .gaussian.front import (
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
from .markov.formulas import birkhoff, dobrushin, projective_distance, stochastic
from .markov.front import chain_family, chain_picture, chain_product, chain_report, markov_chain, nonnegative_matrix
from .markov.hidden import hmm
from .proof.drawings import Curve, Decay
from .proof.record import Case, Verdict
from .regions.eliminate import region
from .regions.sets import RealSet
from .regions.solve import solve
from .report.rendering import render
from .report.settings import Settings
from .syntax.latex_printer import latex
from .syntax.plain_printer import plain
from .syntax.plain_reader import read
from .terms import (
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
    "Beta", "Case", "Cov", "Curve", "Decay", "Derivation", "Derivative", "Drawn", "E", "Eq", "Expr", "Formula",
    "Gamma", "Iff", "InputError", "Integral", "Limit", "Max", "Min", "Named", "Ne", "Normal", "Product", "RealSet",
    "Settings", "Statement", "StepError", "Sum", "Sym", "SymgumError", "Term", "Var", "Verdict", "all_of", "any_of",
    "binomial", "birkhoff", "build", "chain_family", "chain_picture", "chain_product", "chain_report", "check",
    "compare_families", "comparison_report", "confirm", "cos", "det", "dobrushin", "erf", "exists", "exp", "expr",
    "factorial", "forall", "hmm", "identity", "implies", "inf", "kalman_predictor", "latex", "linear_model", "load",
    "log", "markov_chain", "matrix", "model_report", "named", "new", "nonnegative_matrix", "pi", "plain",
    "projective_distance", "rational_value", "reachable", "read", "read_model", "region", "render", "same_law", "sin",
    "solve", "sqrt", "state_space", "stochastic", "substitute", "tan", "tanh", "trace", "vector_arma",
]  # fmt: skip
