"""The definitions of the theory, written out as terms for a matrix of a fixed size. The checker reasons on these."""

from itertools import combinations
from typing import Any

from symgum.errors import InputError
from symgum.proof.chain_terms import contraction, cross_ratios, extreme, is_stochastic
from symgum.terms import ONE, ZERO, Expr, Formula, Matrix, expr, log, rational_value, sum_of


def as_terms(matrix: Any) -> Matrix:
    """Any small matrix as a term."""
    if isinstance(matrix, Matrix):
        return matrix
    from symgum.markov.entries import as_rows, read_cell  # NumPy

    rows = [[cell if isinstance(cell, Expr) else expr(read_cell(cell)[0]) for cell in row] for row in as_rows(matrix)]
    if len(set(map(len, rows))) > 1:
        raise InputError("the rows differ in length", "give each row one entry for each column")
    return Matrix(tuple(map(tuple, rows)))


def stochastic(matrix: Any) -> Formula:
    """No entry is negative, and each row sums to 1."""
    return is_stochastic(as_terms(matrix))


def dobrushin(matrix: Any) -> Expr:
    """Half the largest distance between two rows, in the 1-norm."""
    pairs = combinations(as_terms(matrix).rows, 2)
    return extreme("max", (sum_of(abs(x - y) for x, y in zip(*pair, strict=True)) for pair in pairs), ZERO) / 2


def birkhoff(matrix: Any) -> Expr:
    """Birkhoff's formula for his coefficient, which holds for a positive matrix."""
    return contraction(extreme("min", cross_ratios(as_terms(matrix)), ONE))


def projective_distance(first: Any, second: Any) -> Expr:
    """The logarithm of the largest cross ratio of two positive vectors; a single logarithm if they are numbers."""
    pair = as_terms([list(first), list(second)])
    if any((value := rational_value(entry)) is not None and value <= 0 for row in pair.rows for entry in row):
        raise InputError("the projective distance is between positive vectors", "leave out the states where both are 0")
    ratios = [rational_value(x / y) for x, y in zip(*pair.rows, strict=True)]
    if numbers := [ratio for ratio in ratios if ratio is not None and None not in ratios]:
        return log(max(numbers) / min(numbers))
    return log(extreme("max", cross_ratios(pair), ONE))
