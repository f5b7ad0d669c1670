"""Terms as NumPy functions, and simulated runs of a model."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from symgum.errors import InputError
from symgum.numeric.arrays import Algebra
from symgum.numeric.balls import Array, rounded
from symgum.numeric.laws import Laws, model_rules, sequences_in
from symgum.numeric.matrices import entries, lowered, size_names
from symgum.numeric.scope import Scope
from symgum.numeric.spaces import Trajectories
from symgum.numeric.truth import truth
from symgum.terms import Expr, Formula, Model, Sym, free_symbols, is_matrix


def evaluate(term: Expr | Formula, values: Mapping[Sym, Array], model: Model | None = None) -> Array:
    """The value of `term` for arrays that broadcast together. A `model` gives its moments their meaning.

    An expression is NaN where it is undefined or did not settle. A formula gives booleans, and takes sides
    that differ only by rounding for equal. A matrix adds two axes at the end.

    A sequence takes an array, which is indexed as the term is written. With values for matrices, nothing broadcasts.
    """
    if isinstance(term, Expr) and any(symbol.shape for symbol in values):
        return Algebra(values, evaluate).value(term)
    members = {s: np.asarray(value, dtype=float) for s, value in values.items() if s in sequences_in(term)}
    values = {symbol: value for symbol, value in values.items() if symbol not in members}
    arrays = np.broadcast_arrays(*[np.asarray(value, dtype=float) for value in values.values()])
    shape = arrays[0].shape if arrays else ()
    laws = Laws(tuple(model_rules(model)) if model is not None else ())
    scope = Scope(
        {s: rounded(array.ravel()) for s, array in zip(values, arrays, strict=True)}, int(np.prod(shape)), laws
    )
    scope.members = members

    def number(part: Expr) -> Array:
        value = scope.value(part).mid
        if np.ndim(value) > 1:
            raise InputError("a random variable has no single value", "take its E, Var or Cov, or simulate it")
        return np.broadcast_to(np.where(scope.unsettled, np.nan, value), scope.size).reshape(shape).copy()

    with np.errstate(all="ignore"):
        if isinstance(term, Formula):
            return (truth(lowered(term, {}), scope) > 0).reshape(shape)[()]
        if is_matrix(term):
            return np.moveaxis(np.array([list(map(number, row)) for row in entries(term, {})]), (0, 1), (-2, -1))
        return number(lowered(term, {}))[()]


def to_function(term: Expr | Formula, symbols: Sequence[Sym], model: Model | None = None) -> Callable[..., Array]:
    """`term` as a function of one number or array for each of the `symbols`. See `evaluate`."""
    drawn = [draw.target.base for draw in model.body] if model is not None else []
    needed = [
        s for s in free_symbols(term) if s not in drawn and s.name not in size_names(s for s in symbols if s.shape)
    ]
    if missing := [s.name for s in needed if s not in symbols]:
        raise InputError(f"the formula also depends on {', '.join(missing)}", "list every symbol, or substitute it")

    def function(*arguments: Array) -> Array:
        if len(arguments) != len(symbols):
            raise InputError(f"expected one value for each of {', '.join(s.name for s in symbols)}")
        return evaluate(term, dict(zip(symbols, arguments, strict=True)), model)

    return function


def simulate(model: Model, values: Mapping[Sym, float], steps: int, runs: int = 1, seed: int = 0) -> dict[Sym, Array]:
    """Each process at times 0 to `steps - 1`, as an array with a row for each run."""
    if steps < 1 or runs < 1:
        raise InputError("a simulation needs at least one step and one run")
    laws = Laws(tuple(model_rules(model)))
    scope = Scope({symbol: rounded([float(value)]) for symbol, value in values.items()}, 1, laws)
    scope.use(space := Trajectories(scope, runs, seed))
    with np.errstate(all="ignore"):
        times = [[space.at(process, time).spread((runs, 1)).mid for process in laws.drawn] for time in range(steps)]
    if np.isnan(times[: max(rule.offset for rule in laws.rules) + 1]).any():
        raise InputError("at these values a variance is negative, or a coefficient is undefined")
    return {process: np.hstack([members[n] for members in times]) for n, process in enumerate(laws.drawn)}
