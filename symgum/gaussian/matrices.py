"""Models given by matrices: lists of rows, NumPy arrays or SymPy matrices, of numbers, formulas or terms."""

from collections.abc import Sequence
from typing import Any

from symgum.algebra.ring import constant_value
from symgum.errors import InputError
from symgum.gaussian.model import LinearModel
from symgum.gaussian.specification import Specification
from symgum.proof.linear.systems import Equations, Member
from symgum.syntax.plain_reader import read_expr
from symgum.terms import ONE, ZERO, Expr, Kind, Matrix, Sym, expr, free_symbols

Rows = list[list[Expr]]


def state_space(
    F: Any, H: Any, Q: Any, R: Any = None, *, feedback: Any = None, drift: Any = None, offset: Any = None,
    name: str = "model", timeout: float | None = None,
) -> LinearModel:  # fmt: skip
    """h[t + 1] = F*h[t] + feedback*x[t] + drift + N(0, Q), and x[t] = H*h[t] + offset + N(0, R)."""
    transition, observation = _rows(F, "F"), _rows(H, "H")
    n, m = len(transition), len(observation)
    taken = _names(transition, observation, Q, R, feedback, drift, offset)
    h, x, u, v = (_vector(letter, size, taken) for letter, size in zip("hxuv", (n, m, n, m), strict=True))
    sides: dict[Sym, dict[Member, Expr]] = {series: {} for series in (*h, *x)}
    _add(sides, h, transition, h, 1, "F")
    _add(sides, h, feedback, x, 1, "feedback")
    _add(sides, x, observation, h, 0, "H")
    noises = _noises(sides, h, u, Q, "Q") | _noises(sides, x, v, R, "R")
    return _model(sides, _constants(h, drift, "drift") | _constants(x, offset, "offset"), noises, x, name, timeout)


def vector_arma(
    ar: Sequence[Any], ma: Sequence[Any] = (), *, covariance: Any, constant: Any = None,
    name: str = "model", timeout: float | None = None,
) -> LinearModel:  # fmt: skip
    """x[t] = constant + ar[0]*x[t - 1] + ... + e[t] + ma[0]*e[t - 1] + ..., with numbers or matrices."""
    size = len(_rows(covariance, "covariance"))
    taken = _names(*ar, *ma, covariance, constant)
    x, e = _vector("x", size, taken), _vector("e", size, taken)
    sides: dict[Sym, dict[Member, Expr]] = {series: {} for series in x}
    for lag, weights in enumerate(ar, 1):
        _add(sides, x, weights, x, lag, f"ar[{lag - 1}]")
    noises = _noises(sides, x, e, covariance, "covariance")
    for lag, weights in enumerate(ma, 1):
        _add(sides, x, weights, e, lag, f"ma[{lag - 1}]")
    return _model(sides, _constants(x, constant, "constant"), noises, x, name, timeout)


def _model(
    sides: dict[Sym, dict[Member, Expr]], constants: dict[Sym, Expr], noises: dict[tuple[Sym, Sym], Expr],
    observed: list[Sym], name: str, timeout: float | None,
) -> LinearModel:  # fmt: skip
    equations = Equations(Sym("t", Kind.INTEGER), sides, constants, noises, tuple(observed))
    for symbol in equations.parameters:
        if symbol.name == equations.time.name or symbol != Sym(symbol.name):
            raise InputError(f"{symbol.name} cannot be a parameter here", "use a real symbol other than t")
    return LinearModel(Specification(equations), name, timeout)


def _names(*matrices: Any) -> set[str]:
    entries = (entry for value in matrices if value is not None for row in _rows(value, "an argument") for entry in row)
    return {symbol.name for entry in entries for symbol in free_symbols(entry)}


def _vector(letter: str, size: int, taken: set[str]) -> list[Sym]:
    names = [f"{letter}{n + 1 if size > 1 else ''}" for n in range(size)]
    return _vector(letter * 2, size, taken) if taken.intersection(names) else [Sym(n, Kind.RANDOM) for n in names]


def _rows(value: Any, name: str) -> Rows:
    """A number is a matrix of one entry, and a flat list is a row."""
    value = value.rows if isinstance(value, Matrix) else value.tolist() if hasattr(value, "tolist") else value
    rows = value if isinstance(value, list | tuple) else [value]
    rows = rows if rows and all(isinstance(row, list | tuple) for row in rows) else [rows]
    if len({len(row) for row in rows}) != 1 or not rows[0]:
        raise InputError(f"{name} is not a matrix", "give rows of one length")
    return [[read_expr(entry) if isinstance(entry, str) else expr(entry) for entry in row] for row in rows]


def _shaped(value: Any, height: int, width: int, name: str) -> Rows:
    if value is None:
        return [[ZERO] * width for _ in range(height)]
    rows = _rows(value, name)
    if width == 1 and len(rows) == 1:
        rows = [[entry] for entry in rows[0]]
    if (len(rows), len(rows[0])) != (height, width):
        raise InputError(f"{name} is {len(rows)} by {len(rows[0])}", f"it must be {height} by {width}")
    return rows


def _add(
    sides: dict[Sym, dict[Member, Expr]], targets: list[Sym], weights: Any, sources: list[Sym], lag: int, name: str
) -> None:
    for target, row in zip(targets, _shaped(weights, len(targets), len(sources), name), strict=True):
        sides[target] |= {(source, lag): scale for source, scale in zip(sources, row, strict=True) if scale != ZERO}


def _noises(
    sides: dict[Sym, dict[Member, Expr]], targets: list[Sym], noises: list[Sym], covariance: Any, name: str
) -> dict[tuple[Sym, Sym], Expr]:
    if covariance is None:
        return {}
    rows, found = _shaped(covariance, len(noises), len(noises), name), {}
    for i, (target, noise) in enumerate(zip(targets, noises, strict=True)):
        sides[target][noise, 0] = ONE
        for j in range(i, len(noises)):
            if rows[i][j] != rows[j][i] and constant_value(rows[i][j] - rows[j][i]) != 0:
                raise InputError(f"{name} is not symmetric in row {i + 1}, column {j + 1}")
            if i == j or rows[i][j] != ZERO:
                found[noise, noises[j]] = rows[i][j]
    return found


def _constants(series: list[Sym], values: Any, name: str) -> dict[Sym, Expr]:
    return {x: value for x, (value,) in zip(series, _shaped(values, len(series), 1, name), strict=True)}
