"""Proposes solutions of linear systems in rational functions. Whoever uses one has it checked."""

from symgum.algebra.quotients import Grid, combined


def solved(square: Grid, right: Grid) -> Grid:
    """The solution of square*X = right, for an invertible matrix."""
    rows, size = [left + rest for left, rest in zip(square, right, strict=True)], len(square)
    for k in range(size):
        chosen = min((i for i in range(k, size) if rows[i][k]), key=lambda i: len(rows[i][k].top))
        rows[k], rows[chosen] = rows[chosen], rows[k]
        pivot = [entry / rows[k][k] for entry in rows[k]]
        rows = [pivot if i == k else combined([row], -row[k], [pivot])[0] for i, row in enumerate(rows)]
    return [row[size:] for row in rows]
