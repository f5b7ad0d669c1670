"""From cells and arrays to exact entries: what is refused, and which rows are rescaled."""

import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate, chain, pairwise
from math import lcm
from operator import itemgetter
from typing import Any

import numpy as np

from symgum import limits
from symgum.errors import InputError, LimitError
from symgum.markov.tables import Table
from symgum.proof.chain_matrix import Array, Exact, Row
from symgum.syntax.plain_reader import read_expr
from symgum.terms import Expr, expr, is_matrix, rational_value, substitute
from symgum.terms import Matrix as MatrixTerm

Entry = Fraction | int | Expr
_DECIMAL = re.compile(r"([-+]?)(\d*)(?:\.(\d*))?(?:[eE]([-+]?\d{1,3}))?\s*(%?)", re.ASCII)
_RATIO = re.compile(r"(\d+)/(0*[1-9]\d*)", re.ASCII)
_MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "?", "inf", "-inf", "infinity"}
_LEAST_PLACES = 2  # 0.4 is more often exact than rounded
_LARGEST_MISS = 0.05
_FLOAT_ERROR = 2.0**-50
_ROUNDING: dict[type, float] = {np.float32: 2.0**-21, np.float16: 2.0**-8}
_LARGEST = 10**100
_NOT_A_RATE = "a transition matrix holds probabilities; for a generator Q, give I + Q/r with r its largest rate"


@lru_cache(maxsize=4096)
def _from_text(text: str) -> tuple[Entry, float]:
    """The value, and by how much its printing may have rounded it."""
    if len(text) <= limits.NUMBER_DIGITS:
        if found := _RATIO.fullmatch(text):
            return Fraction(int(found[1]), int(found[2])), 0.0
        if (found := _DECIMAL.fullmatch(text)) and (found[2] or found[3]):
            sign, whole, part, exponent, percent = found.groups("")
            digits, places = int(sign + whole + part), len(part) - int(exponent or 0) + 2 * bool(percent)
            if places <= 0:
                return digits * 10**-places, 0.0
            return Fraction(digits, 10**places), 10.0 ** -max(places, _LEAST_PLACES) / 2
    if text.lower() in _MISSING:
        raise InputError("it is missing or not finite", "write 0 where there is no transition")
    return _simplest(read_expr(text)), 0.0


def _simplest(term: Expr) -> Entry:
    if not isinstance(term, Expr) or is_matrix(term):
        raise InputError("it is not a number or a formula", "write one probability in each cell")
    return term if (value := rational_value(term)) is None else value


def read_cell(cell: Any) -> tuple[Entry, float]:
    """A float counts as the decimal that it prints as."""
    if type(cell) in (Fraction, int):
        return cell, 0.0
    if isinstance(cell, np.integer | bool | np.bool_):
        return int(cell), 0.0
    if isinstance(cell, str | float | np.floating | Decimal) or getattr(cell, "is_Float", False):
        value, slack = _from_text(str(cell).strip())
        if isinstance(cell, float | np.floating):
            slack = max(slack, _ROUNDING.get(type(cell), _FLOAT_ERROR)) if 0 != cell != 1 else 0.0
        return value, slack
    if type(cell).__name__ in ("fmpq", "fmpz"):
        return _from_text(str(cell))
    return _simplest(expr(cell)), 0.0


def as_table(matrix: Any) -> Table:
    """Nested lists, a NumPy or SciPy array, a data frame, or a matrix of SymPy, FLINT or ours."""
    if hasattr(matrix, "tocsr"):
        sparse = _sparse(matrix)
        spans = list(pairwise(sparse.indptr.tolist()))
        return Table([sparse.data[a:b] for a, b in spans], [sparse.indices[a:b].tolist() for a, b in spans])
    names = [str(name) for name in matrix.index] if hasattr(matrix, "to_numpy") else None
    if names and set(matrix.index) == set(matrix.columns):
        matrix = matrix[list(matrix.index)]
    rows = as_rows(matrix.to_numpy() if names else matrix)
    for i, row in enumerate(rows):
        if len(row) != len(rows):
            raise InputError(f"row {i} has {len(row)} entries, but there are {len(rows)} rows", "give a square matrix")
    return Table(rows, names=names)


def as_rows(matrix: Any) -> list[Sequence[Any]]:
    if isinstance(matrix, np.ndarray):
        matrix = np.asarray(matrix)
    else:
        matrix = matrix.rows if isinstance(matrix, MatrixTerm) else getattr(matrix, "tolist", lambda: matrix)()
    sized = (Sequence, np.ndarray)
    rows = list(matrix) if isinstance(matrix, sized) and getattr(matrix, "ndim", 2) == 2 else []
    if not rows or not all(isinstance(row, sized) and not isinstance(row, str) for row in rows):
        raise InputError("expected a matrix", "give a list of rows, an array or a SymPy matrix")
    return rows


def _sparse(matrix: Any) -> Any:
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1] or not matrix.shape[0]:
        raise InputError(f"the matrix has shape {matrix.shape}", "give a square matrix")
    require_size(matrix.shape[0])
    given = matrix.tocsr()
    parts = given.data.copy(), given.indices.astype(np.int32), given.indptr.astype(np.int32)
    sparse = type(given)(parts, shape=given.shape)  # our own copy, with the indices that SciPy's graphs take
    if not given.has_canonical_format:
        sparse.sum_duplicates()
    if not sparse.data.all():
        sparse.eliminate_zeros()
    return sparse


def require_size(states: int) -> None:
    if states > limits.CHAIN_STATES:
        raise LimitError(f"the chain has more than {limits.CHAIN_STATES:,} states", "merge states")


class Entries:
    """The values of a table's cells. `rescaled` lists the rows that missed 1 by rounding, once `rows` has run."""

    def __init__(self, table: Table, at: Mapping[Any, Expr], stochastic: bool) -> None:
        require_size(len(table.cells))
        self.table, self.stochastic = table, stochastic
        self.rescaled: list[int] = []
        self.values: list[Sequence[Any]] = []
        self._slack: list[float] = []
        self.symbolic = False
        for i, cells in enumerate(table.cells):
            slack = 0.0
            if not {Fraction, int}.issuperset(map(type, cells)):
                read = [self._cell(i, j, cell) for j, cell in zip(table.places(i), cells, strict=True)]
                cells = [_simplest(substitute(v, at)) if isinstance(v, Expr) else v for v, _ in read]
                slack = sum(error for _, error in read)
                self.symbolic |= any(isinstance(value, Expr) for value in cells)
            self.values.append(cells)
            self._slack.append(slack and slack + len(cells) * _FLOAT_ERROR)

    def entry(self, i: int, j: int) -> str:
        return f"the entry from state {self.table.name(i)} to state {self.table.name(j)}"

    def _cell(self, i: int, j: int, cell: Any) -> tuple[Entry, float]:
        try:
            return read_cell(cell)
        except InputError as error:
            self.table.fail(i, f"cannot read {self.entry(i, j)}, {str(cell)[:40]!r}: {error.message}", error.remedy)

    def row(self, i: int) -> tuple[Sequence[int], Row]:
        """The nonzero columns of a row of numbers, and their entries."""
        values, columns = self.values[i], self.table.places(i)
        ratios = [value.as_integer_ratio() for value in values]
        scale = lcm(*set(map(itemgetter(1), ratios)))
        weights = [top * (scale // bottom) for top, bottom in ratios]
        if (least := min(weights, default=1)) < 0:
            k = weights.index(least)
            self.table.fail(i, f"{self.entry(i, columns[k])} is negative: {self.table.cells[i][k]}", _NOT_A_RATE)
        if least == 0:
            columns = [j for j, weight in zip(columns, weights, strict=True) if weight]
            weights = list(filter(None, weights))
        if (total := sum(weights)) > scale * _LARGEST:
            self.table.fail(i, f"the row of state {self.table.name(i)} sums to more than 1e100", "scale it down")
        if self.stochastic and total != scale:
            if not _is_rounding((total - scale) / scale, self._slack[i]):
                self.wrong_sum(i, f"{total / scale:.12g}" if self._slack[i] or scale > 1e12 else Fraction(total, scale))
            self.rescaled.append(i)
            scale = total
        return columns, (weights, scale)

    def wrong_sum(self, i: int, total: object) -> None:
        table, remedy = self.table, "each row holds the probabilities of leaving one state; correct it"
        if not len(table.cells[i]):
            remedy = "give an absorbing state an edge to itself, with probability 1"
        elif not self.symbolic and self._columns_sum_to_one():
            remedy = "the columns sum to 1: transpose the matrix, or use --columns (columns=True)"
        elif total in (100, "100"):
            remedy = "write percentages with a % sign"
        elif len(table.cells) == 3 and table.columns is None:
            remedy += " (for rows of from, to and probability, use --edges)"
        table.fail(i, f"the row of state {table.name(i)} sums to {total}, not 1", remedy)

    def _columns_sum_to_one(self) -> bool:
        turned = Entries(self.table.transposed(), {}, stochastic=False)
        misses = [] if turned.symbolic else [float(min(sum(values), 2) - 1) for values in turned.values]
        return bool(misses) and all(not m or _is_rounding(m, s) for m, s in zip(misses, turned._slack, strict=True))

    def exact(self) -> Exact:
        columns, rows = zip(*map(self.row, range(len(self.values))), strict=True)
        starts = np.array([0, *accumulate(map(len, columns))])
        if starts[-1] == len(rows) ** 2:
            return Exact(starts, np.tile(np.arange(len(rows)), len(rows)), lambda: rows)
        return Exact(starts, np.fromiter(chain.from_iterable(columns), np.int64), lambda: rows)


def _is_rounding(miss: float, slack: float) -> bool:
    """Ties are rounded up, so a sum may be over by the whole slack, but not under."""
    return slack > 0 and abs(miss) <= _LARGEST_MISS and -slack * (1 - 1e-9) < miss <= slack


def of_floats(matrix: Any, columns: bool) -> tuple[Exact, list[int]] | None:
    """A float array that is plainly right, without converting its numbers yet; and the list that gets rescaled rows."""
    if not (hasattr(matrix, "tocsr") and matrix.dtype.kind == "f"):
        return None
    sparse, rescaled = _sparse(matrix.T if columns else matrix), list[int]()
    counts: Array = np.diff(sparse.indptr)
    if not (counts.all() and sparse.data.min() > 0):
        return None
    if not (abs(sparse @ np.ones(len(counts)) - 1) <= counts * np.finfo(sparse.dtype).eps).all():
        return None

    def rows() -> Sequence[Row]:
        entries = Entries(as_table(sparse), {}, stochastic=True)
        found = [entries.row(i)[1] for i in range(sparse.shape[0])]
        rescaled.extend(entries.rescaled)
        return found

    return Exact(sparse.indptr, sparse.indices, rows), rescaled
