"""The words in which facts about chains are stated, and their definitions for a matrix of a fixed size."""

from collections.abc import Iterable
from itertools import combinations, permutations

from symgum.terms import (
    Bind,
    Call,
    Const,
    Eq,
    Expr,
    Formula,
    Kind,
    Matrix,
    Named,
    Not,
    Pred,
    Sum,
    Sym,
    all_of,
    sqrt,
    sum_of,
)

A, LIMIT = Sym("A", shape=("n", "n")), Sym("L", shape=("n", "n"))
LAW, ABSORBED = Sym("v", shape=(1, "n")), Sym("h", shape=("n", 1))
STEP = Sym("t", Kind.NATURAL)
DOBRUSHIN, BIRKHOFF, INDEX, CLASSES, RADIUS, SECOND, FORGETS = (
    Sym(name, Kind.FUNCTION) for name in ("tau_1", "tau_B", "index", "classes", "rho", "lambda_2", "t_forget")
)
PERRON_FROBENIUS, ERGODIC_THEOREM = "the Perron-Frobenius theorem", "the ergodic theorem for finite chains"
BIRKHOFF_FORMULA = "Birkhoff's formula for his coefficient"
SUBMULTIPLICATIVE = "the submultiplicativity of Dobrushin's coefficient"


def is_(quality: str, holds: bool = True, matrix: Expr = A) -> Formula:
    claim = Pred(quality.replace(" ", "_"), (matrix,))
    return Named(rf"#1 \text{{ is {'' if holds else 'not '}{quality}}}", (matrix,), claim if holds else Not(claim))


def limit_of_powers(converges: bool) -> Expr:
    """Or of their averages."""
    s = Sym("s", Kind.NATURAL)
    return Bind("limit", STEP, A**STEP if converges else Sum(A**s, s, 1, STEP) / STEP, (Const("inf"),))


def is_stochastic(matrix: Matrix) -> Formula:
    rows = matrix.rows
    return all_of([*(entry >= 0 for row in rows for entry in row), *(Eq(sum_of(row), 1) for row in rows)])


def extreme(name: str, terms: Iterable[Expr], empty: Expr) -> Expr:
    parts = tuple(dict.fromkeys(terms))
    return Call(name, parts) if parts[1:] else parts[0] if parts else empty


def cross_ratios(matrix: Matrix) -> list[Expr]:
    columns = list(permutations(range(len(matrix.rows[0])), 2))
    return [u[j] * v[k] / (v[j] * u[k]) for u, v in combinations(matrix.rows, 2) for j, k in columns]


def contraction(phi: Expr) -> Expr:
    """Birkhoff's coefficient of a positive matrix whose least cross ratio is phi."""
    return (1 - sqrt(phi)) / (1 + sqrt(phi))
