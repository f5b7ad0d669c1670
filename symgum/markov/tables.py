"""Reads a matrix or a list of edges from a text file as people save it."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NoReturn
from unicodedata import normalize

from symgum import limits
from symgum.errors import InputError, LimitError
from symgum.syntax.plain_printer import plain
from symgum.terms import Matrix, Num, Sym, free_symbols, substitute

_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?\s*(%|/\s*\d+)?")
_DECIMAL_COMMA = re.compile(r"(?<![\w.])(\d*),(\d+)")
_SPACED_DECIMAL_COMMAS = re.compile(r"(^|\s)\d+,\d+\s+\d+(,\d+)?(\s|$)|\d\s+\d+,\d+$")
_ARITHMETIC = re.compile(r"\(?\s*[\d.]+\s*[-+*/]|.*([*^]|\w\s*\+\s*\w|/\s*\(|\)\s*/|\w\(-)")
_WORDS = re.compile(r"[^\W\d]+:? [^\W\d]")
_COMMENT = re.compile(r'[ "]*(#(?![A-Z/0]+[!?A])|%|//)')  # not #DIV/0!
_LATEX = re.compile(r"\\begin\{([pb]?matrix)\}.*?\\end\{\1\}", re.DOTALL)
_TYPED = str.maketrans({"\u2212": "-", "\u2013": "-", "\xa0": " ", "\u202f": " ", "\u200b": None, "\u2044": "/"})
_TYPED |= {code: chr(code - 0xFEE0) for code in range(0xFF01, 0xFF5F)} | {0: None}  # full-width forms
_TOTALS = {"total", "totals", "sum", "row sum", "row total"}
_ROLES = {"from": 0, "source": 0, "src": 0, "to": 1, "target": 1, "dst": 1, "destination": 1}
_ROLES |= dict.fromkeys(("p", "prob", "probability", "weight"), 2)

Line = tuple[int, list[str]]


@dataclass
class Table:
    """A square matrix as it was given. With `columns`, row i holds only the cells of `columns[i]`."""

    cells: Sequence[Sequence[Any]]
    columns: Sequence[Sequence[int]] | None = None
    names: Sequence[str] | None = None
    file: str | None = None
    lines: Sequence[int] | None = None
    notes: list[str] = field(default_factory=list)

    def name(self, state: int) -> str:
        return self.names[state] if self.names else str(state)

    def places(self, row: int) -> Sequence[int]:
        return range(len(self.cells)) if self.columns is None else self.columns[row]

    def fail(self, row: int, message: str, remedy: str | None) -> NoReturn:
        raise InputError(message, remedy, self.file, self.lines[row] if self.lines else None)

    def transposed(self) -> "Table":
        cells: list[list[Any]] = [[] for _ in self.cells]
        columns: list[list[int]] = [[] for _ in self.cells]
        for i, row in enumerate(self.cells):
            for j, cell in zip(self.places(i), row, strict=True):
                cells[j].append(cell)
                columns[j].append(i)
        return Table(cells, columns, self.names, self.file, None, self.notes)


def read_table(path: Path, edges: bool) -> Table:
    if path.stat().st_size > limits.CHAIN_FILE_BYTES:
        raise LimitError(f"the file is above {limits.CHAIN_FILE_BYTES:,} bytes", "list only the edges", str(path))
    try:
        table = _table(normalize("NFC", path.read_text(encoding="utf-8-sig")).translate(_TYPED), edges)
    except UnicodeDecodeError:
        raise InputError("the file is not UTF-8 text", "save it as CSV in UTF-8", str(path)) from None
    except csv.Error as error:
        raise InputError(f"the file is not CSV: {error}", "check its quotes", str(path)) from None
    except InputError as error:
        error.file = str(path)
        raise
    table.file = str(path)
    return table


def _table(text: str, edges: bool) -> Table:
    if found := _LATEX.search(text):
        return _from_latex(found[0])
    lines = _split(text)
    if not any(re.search(r"\d", cell) for _, cells in lines for cell in cells):
        raise InputError("the file holds no matrix", "write one row of probabilities on each line")
    headed = any({0, 1} <= {_ROLES.get(cell.casefold()) for cell in cells} for _, cells in lines[:3])
    return _edges(lines) if edges or (headed and len(lines) > len(lines[-1][1]) + 1) else _matrix(lines)


def _from_latex(text: str) -> Table:
    """A matrix pasted from a paper. Its symbols get the plain names that --at and --assume use."""
    from symgum.syntax.latex_reader import read_latex

    matrix = read_latex(text, None)
    if not isinstance(matrix, Matrix) or any(len(row) != len(matrix.rows) for row in matrix.rows):
        raise InputError("the LaTeX is not a square matrix", "give one row and one column for each state")
    names = {symbol: Sym(re.sub(r"\W", "", symbol.name)) for symbol in free_symbols(matrix)}
    matrix = substitute(matrix, names) if len(set(names.values())) == len(names) else matrix
    return Table([[plain(cell) if isinstance(cell, Num) else cell for cell in row] for row in matrix.rows])


def _split(text: str) -> list[Line]:
    """The cells of each line that has any, without comments, titles and footnotes."""
    numbered = [(n, line) for n, line in enumerate(text.split("\n"), 1) if line.strip(' \t,;"\x1a')]
    numbered = [(n, _unbracketed(line)) for n, line in numbered if not _COMMENT.match(line)]
    sample = [line for _, line in numbered[-200:] if re.search(r"\d", line)]
    marks = "\t;|" if any(map(_SPACED_DECIMAL_COMMAS.search, (s[-200:] for s in sample))) else "\t;|,"
    inner = [line.strip().rstrip(";") for line in sample]
    mark = next((m for m in marks if 2 * sum(m in line for line in inner) > len(sample)), None)
    mark = mark or next((m for m in marks if any(re.search(rf"\d\s*[{m}]\s*\d", line) for line in inner)), " ")
    lines: list[Line] = []
    for number, line in numbered:
        cells = next(
            csv.reader([line if mark != " " else " ".join(line.split())], delimiter=mark, skipinitialspace=True)
        )
        cells = [cell.strip() for cell in cells]
        if mark != "," or '"' in line:
            cells = [_DECIMAL_COMMA.sub(r"\1.\2", cell) if "," in cell else cell for cell in cells]
        while cells and not cells[-1]:
            cells.pop()
        if cells and not all(re.fullmatch(r":?-+:?|", cell) for cell in cells):
            lines.append((number, cells))
    lines = _without_prose(lines)
    used = {k for _, cells in lines for k, cell in enumerate(cells) if cell}
    if len(used) <= max(used, default=0):  # some columns are empty
        lines = [(number, [cell for k, cell in enumerate(cells) if k in used]) for number, cells in lines]
    return lines


def _unbracketed(line: str) -> str:
    """A row as Python or MATLAB prints it."""
    found = re.fullmatch(r"\s*\[+([^\[\]]*)\]*[,;]?\s*", line) or re.fullmatch(r"([^\[\]]*)\]+;?\s*", line)
    return found[1] if found else line


def _is_value(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell) or _ARITHMETIC.match(cell))


def _is_data(cells: list[str]) -> bool:
    """A title may hold a year, but it has more words than numbers."""
    return 2 * sum(map(_is_value, cells)) >= len(cells) - 1 and any(map(_is_value, cells))


def _without_prose(lines: list[Line]) -> list[Line]:
    """From the header, if there is one, to the last row of numbers."""
    data = [n for n, (_, cells) in enumerate(lines) if _is_data(cells[:20])]
    if not data:
        return lines
    width = Counter(len(lines[n][1]) for n in reversed(data)).most_common(1)[0][0]

    def fits(n: int) -> bool:
        cells = lines[n][1]
        if len(cells) < width and n in data and _WORDS.match(cells[0]):
            return False
        return all(map(_is_value, cells[:20])) or len(cells) > 1 and width - 1 <= len(cells) <= width + (n in data)

    kept = [n for n in range(len(lines)) if fits(n) or n in data and _is_value(lines[n][1][-1]) and lines[n][1][2:]]
    return lines[kept[0] : kept[-1] + 1] if kept else lines


def _is_numbering(cells: Sequence[str]) -> bool:
    return any(list(cells) == [str(n + first) for n in range(len(cells))] for first in (0, 1))


def _are_names(cells: Sequence[str]) -> bool:
    return all(cells) and (
        not any(map(_is_value, cells)) or all(map(str.isdigit, cells)) and len(set(cells)) == len(cells)
    )


def _without_margins(lines: list[Line]) -> list[Line]:
    """Without a row or a column that is headed Total."""
    if len(lines) > 2 and lines[-1][1][0].casefold() in _TOTALS and lines[-1][1][0] not in lines[0][1][:-1]:
        lines = lines[:-1]
    if lines[0][1][-1].casefold() in _TOTALS and len({len(cells) for _, cells in lines[1:]}) == 1:
        lines = [(number, cells[:-1]) for number, cells in lines]
    return lines


def _by_names(lines: list[Line]) -> list[Line]:
    """If a column holds the states that the header names: that column first, and none that is only text."""
    if len(lines) < 3 or len({len(cells) for _, cells in lines}) > 1 or any(map(_is_value, top := lines[0][1])):
        return lines
    columns = list(zip(*(cells for _, cells in lines[1:]), strict=True))
    for k, names in enumerate(columns):
        if set(names) <= set(top) - {top[k]}:
            kept = [j for j, name in enumerate(top) if j != k and (name in names or any(map(_is_value, columns[j])))]
            return [(number, [cells[j] for j in (k, *kept)]) for number, cells in lines]
    return lines


def _names_itself(top: list[str], rest: list[Line]) -> bool:
    """The first row repeats the first column, so both are names whatever they look like."""
    return not _is_value(top[0]) and top[1:] == [cells[0] for _, cells in rest]


def _has_header(top: list[str], rest: list[Line]) -> bool:
    if not any(map(_is_value, top)) or _names_itself(top, rest):
        return True
    return _are_names(top[1:]) if not top[0] else len(rest) == len(top) and _is_numbering(top)


def _has_row_names(header: list[str] | None, lines: list[Line], width: int) -> bool:
    size, firsts = len(lines), [cells[0] for _, cells in lines]
    if header and _names_itself(header, lines):
        return True
    if not any(map(_is_value, firsts)):  # in a square table they are parameters
        return width != size or bool(header and not header[0])
    return width == size + 1 and (_are_names(firsts) if header else size > 2 and _is_numbering(firsts))


def _matrix(lines: list[Line]) -> Table:
    while len(lines) > 2 and _are_names(lines[1][1][1:]) and not any(map(_is_value, lines[0][1] + lines[1][1])):
        lines = lines[1:]  # a title as wide as the table
    (first, top), *rest = lines = _by_names(_without_margins(lines))
    header, lines = (top, rest) if rest and _has_header(top, rest) else (None, lines)
    size, widths = len(lines), Counter(len(cells) for _, cells in lines)
    named = _has_row_names(header, lines, widths.most_common(1)[0][0])
    width = size if size + named in widths else widths.most_common(1)[0][0] - named
    for number, cells in lines:
        if len(cells) - named != width:
            message = f"this row has {len(cells) - named} entries, where {width} are expected"
            raise InputError(message, "give each row one entry for each state, with 0 for no transition", line=number)
    if width != size:
        edges = "; for rows of from, to and probability, use --edges" * (width + named == 3)
        remedy = f"give one row and one column for each state, with any names in the first{edges}"
        raise InputError(f"the matrix has {size} rows and {width} columns", remedy, line=lines[0][0])
    if header and len(header) not in (size, size + 1):
        raise InputError(f"the header names {len(header)} columns, not {size}", "name each state once", line=first)
    table = Table([cells[named:] for _, cells in lines], lines=[number for number, _ in lines])
    if header and _is_numbering(header):
        table.notes.append(f"Line {first} was read as the names of the states.")
    _name(table, [cells[0] for _, cells in lines] if named else None, header and header[-size:])
    return table


def _name(table: Table, rows: list[str] | None, columns: list[str] | None) -> None:
    for names in filter(None, (rows, columns)):
        for name, times in Counter(names).items():
            if times > 1:
                table.fail(0, f"{times} states are named {name!r}", "give each state its own name")
    if rows and columns and rows != columns:
        place = {name.casefold(): j for j, name in enumerate(columns)}
        if set(rows) == set(columns):
            table.cells = [[row[columns.index(name)] for name in rows] for row in table.cells]
        elif any(place.get(name.casefold(), i) != i for i, name in enumerate(rows)):
            table.fail(0, "the rows and the columns name different states", "use the same names for both")
    table.names = rows or columns


def _edges(lines: list[Line]) -> Table:
    """A header may put the three fields in any order, among others."""
    order, width = [0, 1, 2], 3
    while not any(map(_is_value, top := lines[0][1])) and len(lines) > 1:
        roles = [_ROLES.get(re.split(r"[ _]", cell.casefold())[0]) for cell in top]
        if len(roles) == 3 and 2 not in roles:
            roles = [2 if role is None else role for role in roles]
        if all(roles.count(role) == 1 for role in range(3)):
            order, width = [roles.index(role) for role in range(3)], len(top)
        elif any(top[0] in cells[:2] for _, cells in lines[1:]):
            break  # an edge whose probability is a parameter
        lines = lines[1:]
    if lines[1:] and lines[-1][1][0].casefold() in _TOTALS and sum(map(bool, lines[-1][1])) < width:
        lines = lines[:-1]
    for number, cells in lines:
        if not max(order) < len(cells) <= width or not all(cells[k] for k in order):
            message = f"an edge has {width} fields, not {sum(map(bool, cells))}"
            raise InputError(message, "write from, to, probability", line=number)
    return edge_table([[cells[k] for k in order] for _, cells in lines], [number for number, _ in lines])


def edge_table(edges: Sequence[Sequence[Any]], lines: Sequence[int] | None = None) -> Table:
    """States are in order of first appearance or, if they are all whole numbers, in numerical order."""
    names = list(dict.fromkeys(str(state) for edge in edges for state in edge[:2]))
    if not names:
        raise InputError("there are no edges", "write from, to, probability on each line")
    if all(name.isdecimal() and len(name) < 20 for name in names):
        names.sort(key=int)
    place = {name: n for n, name in enumerate(names)}
    rows: list[dict[int, Any]] = [{} for _ in names]
    first: dict[int, int] = {}
    for n, (source, target, chance) in enumerate(edges):
        i, j, line = place[str(source)], place[str(target)], lines[n] if lines else 0
        if j in rows[i]:
            raise InputError(f"the edge from {source} to {target} is given twice", "add the two up", line=line)
        if not rows[i]:
            first[i] = line
        rows[i][j] = chance
        first.setdefault(j, line)
    columns = [sorted(row) for row in rows]
    cells = [[row[j] for j in places] for row, places in zip(rows, columns, strict=True)]
    return Table(cells, columns, names, lines=[first[i] for i in range(len(names))])
