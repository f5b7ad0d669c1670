"""The widths of a table's columns, and its division when they cannot all fit."""

from collections.abc import Sequence

from symgum.proof.record import Prose, Ref, Table
from symgum.report.markup import Markup
from symgum.report.wording import spoken
from symgum.syntax.latex_boxes import math_width, text_width
from symgum.syntax.latex_printer import latex
from symgum.syntax.line_breaking import UNBROKEN_INLINE

GUTTER = 1.0
_LONGEST_WORD = 8.5  # anything longer can be broken


def column_groups(table: Table, markup: Markup) -> list[dict[int, float]]:
    """Parts that fit the column, each a width in ems by column index. Each repeats the first column if it can."""
    columns = [
        [_extent(row[n], markup) for row in (table.header, *table.rows) if n < len(row)] for n in _indices(table)
    ]
    least = [max(cell[0] for cell in column) for column in columns]
    most = [max(cell[1] for cell in column) for column in columns]
    usual = [sum(cell[1] for cell in column) / len(column) for column in columns]
    groups: list[list[int]] = [[]]
    for n in _indices(table):
        if groups[-1] and _span([least[k] for k in (*groups[-1], n)]) > markup.column:
            groups.append([0] if _span([least[0], least[n]]) <= markup.column else [])
        groups[-1].append(n)
    return [_widths(group, least, most, usual, markup.column) for group in groups if group]


def _indices(table: Table) -> range:
    return range(max(map(len, (table.header, *table.rows))))


def _span(widths: Sequence[float]) -> float:
    return sum(widths) + GUTTER * (len(widths) - 1)


def _widths(
    group: list[int], least: list[float], most: list[float], usual: list[float], room: float
) -> dict[int, float]:
    widths = {n: least[n] for n in group}
    for _ in group:  # what a full column cannot use goes to the others
        spare = room - _span(list(widths.values()))
        wanted = {n: max(usual[n] - least[n], 0.5) for n in group if widths[n] < most[n]}
        for n, want in wanted.items():
            widths[n] = min(most[n], widths[n] + spare * want / sum(wanted.values()))
    return widths


def _extent(cell: Prose, markup: Markup) -> tuple[float, float]:
    """The narrowest column that holds the cell, and the width of the cell on one line."""
    least, most = 1.0, 0.2
    for part in spoken(cell):
        if isinstance(part, str):
            whole = text_width(part)
            unbroken = min(max(map(text_width, part.split()), default=0), _LONGEST_WORD)
        elif isinstance(part, Ref):
            whole = unbroken = text_width(markup.targets[part.label].name) + 0.5
        else:
            whole = math_width(latex(part, markup.notation), inline=True)
            unbroken = min(whole, UNBROKEN_INLINE)
        least, most = max(least, unbroken + 0.4), most + whole
    return least, max(least, most)
