"""Turns what a user gives into a chain of the right kind, or says what is wrong with it."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from symgum import limits
from symgum.algebra.domain import defined
from symgum.algebra.ring import constant_value, factor
from symgum.analysis.entailment import contradictory
from symgum.errors import InputError, LimitError
from symgum.markov.chain import MarkovChain, NonNegativeMatrix
from symgum.markov.entries import Entries, as_table, of_floats, read_cell
from symgum.markov.parametric import ParametricChain
from symgum.markov.products import Chain, ChainFamily, ChainProduct
from symgum.markov.tables import Table, edge_table, read_table
from symgum.proof.kernel import decide
from symgum.syntax.plain_printer import plain
from symgum.syntax.plain_reader import read_formula
from symgum.terms import (
    FALSE,
    TRUE,
    ZERO,
    Eq,
    Expr,
    Formula,
    Kind,
    Matrix,
    Sym,
    all_of,
    expr,
    formula,
    free_symbols,
    imported_assumptions,
    rational_value,
    substitute,
    sum_of,
)

_TIMES_TRIED = 1000


def _table(source: Any, edges: bool, columns: bool, names: Sequence[str] | None) -> Table:
    if isinstance(source, str | PathLike):
        table = read_table(Path(source), edges)
    elif edges:
        if any(len(edge) != 3 for edge in source):
            raise InputError("an edge has 3 fields", "give (from, to, probability)")
        table = edge_table(source)
    else:
        table = as_table(source)
    table.names = _named(names, len(table.cells)) or table.names
    return table.transposed() if columns else table


def _named(names: Sequence[str] | None, size: int) -> list[str] | None:
    if names is not None and not len(set(names)) == len(names) == size:
        raise InputError(f"there are {size} states", "give each a name of its own")
    return None if names is None else list(map(str, names))


def _by_name(at: Mapping[Any, Any]) -> dict[str, Any]:
    return {getattr(key, "name", key): value for key, value in at.items()}


def _entries(table: Table, at: Mapping[Any, Any], stochastic: bool) -> Entries:
    entries = Entries(table, {}, stochastic)
    if not at:
        return entries
    terms = [value for row in entries.values for value in row if isinstance(value, Expr)]
    known = {symbol.name: symbol for term in terms for symbol in free_symbols(term)}
    _require_known(names := _by_name(at), known)
    return Entries(table, {known[name]: expr(read_cell(value)[0]) for name, value in names.items()}, stochastic)


def _symbolic(entries: Entries) -> Matrix:
    table, size = entries.table, len(entries.values)
    if size > limits.PARAMETRIC_STATES:
        i, j, value = next(
            (i, j, value)
            for i, row in enumerate(entries.values)
            for j, value in zip(table.places(i), row, strict=True)
            if isinstance(value, Expr)
        )
        message = f"{entries.entry(i, j)} is the formula {plain(value)}, in more than {limits.PARAMETRIC_STATES} states"
        raise LimitError(
            message, "give its parameters values with --at", table.file, table.lines[i] if table.lines else None
        )
    rows: list[list[Expr]] = [[ZERO] * size for _ in range(size)]
    for i, row in enumerate(rows):
        if not any(isinstance(value, Expr) for value in entries.values[i]):
            places, (weights, scale) = entries.row(i)
            for j, weight in zip(places, weights, strict=True):
                row[j] = factor(expr(weight) / scale)
            continue
        for j, value in zip(table.places(i), entries.values[i], strict=True):
            row[j] = expr(value)
            if defined(row[j]) == FALSE:
                table.fail(i, f"{entries.entry(i, j)} is undefined: {plain(row[j])}", "write a probability")
            if (constant_value(row[j]) or 0) < 0:
                table.fail(i, f"{entries.entry(i, j)} is negative: {plain(row[j])}", "write a probability")
        if constant_value(total := sum_of(row)) != 1 and not decide(Eq(total, 1)):
            entries.wrong_sum(i, plain(factor(total)))
    return Matrix(tuple(map(tuple, rows)))


def open_chain(
    source: Any,
    edges: bool,
    columns: bool,
    names: Sequence[str] | None,
    at: Mapping[Any, Any],
    assume: Any,
    certify: bool,
) -> MarkovChain | ParametricChain:
    if not (at or edges or assume is not None) and (quick := of_floats(source, columns)):
        return MarkovChain(quick[0], _named(names, quick[0].size), quick[1], certify=certify)
    table = _table(source, edges, columns, names)
    entries = _entries(table, at, stochastic=True)
    if not entries.symbolic:
        _assumption(assume, ())
        return MarkovChain(entries.exact(), table.names, entries.rescaled, table.notes, certify)
    matrix = _symbolic(entries)
    assumed = all_of([_assumption(assume, free_symbols(matrix)), *imported_assumptions(matrix)])
    return _possible(ParametricChain(matrix, assumed, table.names, entries.rescaled), table.file)


def _possible(chain: ParametricChain, file: str | None = None) -> ParametricChain:
    if contradictory([chain.conditions]):
        raise InputError("the matrix is stochastic for no values of its parameters", "check the signs", file)
    return chain


def _require_known(names: Iterable[str], known: Collection[str]) -> None:
    for name in sorted(set(names).difference(known)):
        raise InputError(f"there is no parameter {name}", f"the parameters are: {', '.join(known) or 'none'}")


def _assumption(assume: Any, parameters: Iterable[Sym]) -> Formula:
    known = {symbol.name: symbol for symbol in parameters}
    assumed = TRUE if assume is None else read_formula(assume, known) if isinstance(assume, str) else formula(assume)
    _require_known((symbol.name for symbol in free_symbols(assumed)), known)
    return assumed


def open_product(
    sources: Iterable[Any], edges: bool, columns: bool, at: Mapping[Any, Any], assume: Any
) -> ChainProduct:
    def opened(source: Any, values: Mapping[Any, Any]) -> Chain:
        return source if isinstance(source, Chain) else open_chain(source, edges, columns, None, values, None, False)

    values, factors, seen = _by_name(at), [], set[str]()
    for source in sources:
        chain = opened(source, {})
        seen |= (own := {symbol.name for symbol in chain.parameters} if isinstance(chain, ParametricChain) else set())
        factors.append(
            opened(source, {name: values[name] for name in own & set(values)}) if own & set(values) else chain
        )
    _require_known(values, sorted(seen))
    parameters = [symbol for one in factors if isinstance(one, ParametricChain) for symbol in one.parameters]
    product = ChainProduct(factors, _assumption(assume, parameters))
    if parameters and isinstance(product.chain, ParametricChain):
        _possible(product.chain)
    return product


def open_nonnegative(
    source: Any, edges: bool, columns: bool, names: Sequence[str] | None, at: Mapping[Any, Any], certify: bool
) -> NonNegativeMatrix:
    entries = _entries(table := _table(source, edges, columns, names), at, stochastic=False)
    if entries.symbolic:
        raise InputError("a matrix that need not be stochastic must hold numbers", "use --at", table.file)
    return NonNegativeMatrix(entries.exact(), table.names, (), table.notes, certify)


def open_family(
    source: Any, time: Any, start: int, edges: bool, columns: bool, names: Sequence[str] | None, at: Mapping[Any, Any]
) -> ChainFamily:
    entries = _entries(table := _table(source, edges, columns, names), at, stochastic=True)
    matrix, t = _symbolic(entries), Sym(getattr(time, "name", time), Kind.NATURAL)
    if start < 0:
        raise InputError(f"the first time is {start}", "start at 0 or later")
    if [symbol.name for symbol in free_symbols(matrix)] != [t.name]:
        found = ", ".join(symbol.name for symbol in free_symbols(matrix)) or "nothing"
        remedy = "name the time with --time, and give other parameters values with --at"
        raise InputError(f"a family depends on {t.name} alone, and this one depends on {found}", remedy, table.file)
    family = ChainFamily(substitute(matrix, {free_symbols(matrix)[0]: t}), t, start, table.names, entries.rescaled)
    for step, i, j in [] if family.stochastic else np.argwhere(~(family.floats(_TIMES_TRIED) >= -1e-12)).tolist():
        value = rational_value(substitute(family.matrix.rows[i][j], {t: expr(start + step)}))
        problem = "negative or undefined" if value is None else f"negative ({value})"
        table.fail(i, f"{entries.entry(i, j)} is {problem} at {t.name} = {start + step}", "correct it, or use --start")
    return family
