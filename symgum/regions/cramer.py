"""Cramer's rule, so that a square linear system with a nonzero determinant is one case and not one for each pivot."""

from symgum.algebra.blocks import variables_of
from symgum.algebra.ring import Poly
from symgum.algebra.signs import NULL, sign
from symgum.algebra.splitting import NONZERO, Branch
from symgum.algebra.virtual import Value

_SIZES = range(3, 7)  # two equations come out well by pivoting


def by_determinant(branch: Branch) -> list[Branch]:
    """The regular and the singular case, or the branch itself if it is no such system."""
    unknowns = branch.unknowns
    equations = [poly for poly in branch.equations() if set(variables_of(poly)) & set(unknowns)]
    matrix = [[poly.derivative(n) for n in unknowns] for poly in equations]
    is_linear = not any(set(variables_of(entry)) & set(unknowns) for row in matrix for entry in row)
    if not (is_linear and len(equations) == len(unknowns) in _SIZES) or (whole := _determinant(matrix)).is_constant():
        return [branch]
    regular = branch
    constants = [poly.subs(dict.fromkeys(unknowns, 0)) for poly in equations]
    for equation in equations:
        regular = regular.replacing(equation)
    for column, n in enumerate(unknowns):
        rows = [[*row[:column], c, *row[column + 1 :]] for row, c in zip(matrix, constants, strict=True)]
        regular = regular.solving(n, Value(-_determinant(rows), whole))
    return [regular.assuming(sign(whole, NONZERO)), branch.assuming(sign(whole, NULL))]


def _determinant(matrix: list[list[Poly]]) -> Poly:
    first, *rest = matrix
    total = first[0] * 0
    for n, entry in enumerate(first):
        if entry:
            total += (-1) ** n * entry * (_determinant([row[:n] + row[n + 1 :] for row in rest]) if rest else 1)
    return total
