"""Every public name. Scripts import them from `symgum`."""

from symgum.authoring.building import build
from symgum.authoring.derivation import Derivation
from symgum.authoring.failures import StepError
from symgum.authoring.processes import Drawn, Normal
from symgum.authoring.statements import Statement
from symgum.errors import InputError, SymgumError
from symgum.proof.record import Case, Verdict
from symgum.report.rendering import render
from symgum.report.settings import Settings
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
    "Case",
    "Cov",
    "Derivation",
    "Drawn",
    "E",
    "Eq",
    "Expr",
    "Formula",
    "Iff",
    "InputError",
    "Named",
    "Ne",
    "Normal",
    "Settings",
    "Statement",
    "StepError",
    "Sum",
    "Sym",
    "SymgumError",
    "Var",
    "Verdict",
    "all_of",
    "any_of",
    "build",
    "exists",
    "exp",
    "expr",
    "forall",
    "implies",
    "log",
    "named",
    "plain",
    "rational_value",
    "read",
    "render",
    "sqrt",
    "substitute",
]
