"""The forward and backward recursions of a hidden Markov model, with or without inputs, in symbols or numbers."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, reduce
from itertools import accumulate, pairwise, product
from operator import mul
from typing import Any

from flint import fmpq_mat

from symgum.errors import InputError, LimitError
from symgum.markov.formulas import as_terms
from symgum.markov.quotients import Field, Grid, Quotient
from symgum.terms import Expr, Matrix, product_of, rational_value, sum_of

_PATHS = 100_000
Vectors = list[tuple[Expr, ...]]
Scalar = Any  # a whole number, or a polynomial if the model has symbols
Vector = tuple[Sequence[Scalar], Scalar]  # numerators, and their denominator
Step = tuple[Sequence[Sequence[Scalar]], Scalar]


class Trellis:
    """The state starts at time 0. Step t moves it by `transitions[t - 1]` and emits by `emissions[t - 1]`.

    `forward[t][i]` is the chance of the outputs up to t and of state i at t; `backward[t][i]` is the chance of the
    later outputs, given state i at t.
    """

    def __init__(
        self, start: Sequence[Expr], transitions: Sequence[Matrix], emissions: Sequence[Sequence[Expr]]
    ) -> None:
        self.start, self.transitions, self.emissions = start, transitions, emissions
        rows = [start, *emissions, *(row for matrix in transitions for row in matrix.rows)]
        self._field = field = Field(dict.fromkeys(entry for row in rows for entry in row))
        pairs = list(zip(transitions, map(tuple, emissions), strict=True))
        steps = {
            (matrix, weights): self._cleared(
                [[x * field(w) for x, w in zip(row, weights, strict=True)] for row in field.grid(matrix.rows)]
            )
            for matrix, weights in set(pairs)
        }
        self._steps = [steps[pair] for pair in pairs]
        (tops,), bottom = self._cleared(field.grid([start]))
        self._first: Vector = tops, bottom

    def _cleared(self, grid: Grid) -> Step:
        """Over one denominator, so that the recursions need not cancel, which would be most of their work."""
        if not self._field.ring.atoms:
            tops, scale = fmpq_mat([[entry.top.leading_coefficient() for entry in row] for row in grid]).numer_denom()
            return tops.tolist(), scale
        bottom = reduce(lambda p, q: p * q / p.gcd(q), (entry.bottom for row in grid for entry in row))
        return [[entry.top * (bottom / entry.bottom) for entry in row] for row in grid], bottom

    def _term(self, top: Scalar, bottom: Scalar) -> Expr:
        ring = self._field.ring
        value = Quotient.of(ring.one * top, ring.one * bottom)
        return ring.term(value.top) if value.bottom.is_one() else ring.term(value.top) / ring.term(value.bottom)

    @cached_property
    def _forward(self) -> list[Vector]:
        return list(accumulate(self._steps, _after, initial=self._first))

    @cached_property
    def _backward(self) -> list[Vector]:
        last: Vector = [1] * len(self.start), 1
        return list(accumulate(reversed(self._steps), _before, initial=last))[::-1]

    @cached_property
    def forward(self) -> Vectors:
        return [tuple(self._term(top, bottom) for top in tops) for tops, bottom in self._forward]

    @cached_property
    def backward(self) -> Vectors:
        return [tuple(self._term(top, bottom) for top in tops) for tops, bottom in self._backward]

    @cached_property
    def likelihood(self) -> Expr:
        tops, bottom = reduce(_after, self._steps, self._first)
        return self._term(sum(tops), bottom)

    def posterior(self, t: int) -> tuple[Expr, ...]:
        """The law of the state at time t, given all the outputs."""
        weights = list(map(mul, self._forward[t][0], self._backward[t][0]))
        if not (total := sum(weights)):
            raise InputError("the outputs have probability 0", "check the zeros of the model")
        return tuple(self._term(weight, total) for weight in weights)

    def paths(self, t: int | None = None, state: int | None = None) -> Expr:
        """As a sum over paths: the likelihood or, given a time and a state, their forward variable."""
        last = len(self._steps) if t is None else t
        paths = [path for path in self._sequences(last + 1) if state in (None, path[-1])]
        return sum_of(product_of([self.start[path[0]], *self._weights(0, path)]) for path in paths)

    def paths_after(self, t: int, state: int) -> Expr:
        """The backward variable as a sum over paths."""
        return sum_of(product_of(self._weights(t, (state, *path))) for path in self._sequences(len(self._steps) - t))

    def _sequences(self, length: int) -> Iterator[tuple[int, ...]]:
        if len(self.start) ** length > _PATHS:
            raise LimitError(f"there are more than {_PATHS:,} paths", "use the recursions")
        return product(range(len(self.start)), repeat=length)

    def _weights(self, first: int, path: Sequence[int]) -> list[Expr]:
        steps = enumerate(pairwise(path), first)
        return [weight for t, (i, j) in steps for weight in (self.transitions[t].rows[i][j], self.emissions[t][j])]


def _before(vector: Vector, step: Step) -> Vector:
    (tops, bottom), (rows, scale) = vector, step
    return [sum(map(mul, row, tops)) for row in rows], bottom * scale


def _after(vector: Vector, step: Step) -> Vector:
    return _before(vector, (list(zip(*step[0], strict=True)), step[1]))


def hmm(
    start: Sequence[Any], transitions: Any, emissions: Any, outputs: Sequence[int], inputs: Sequence[Any] | None = None
) -> Trellis:
    """`emissions[i][y]` is the chance of output y in state i.

    With `inputs`, each of the two matrices may be a mapping or a function from the input to a matrix.
    """
    if inputs is not None and len(inputs) != len(outputs):
        raise InputError(f"there are {len(inputs)} inputs and {len(outputs)} outputs", "give one input for each output")
    keys = [None] * len(outputs) if inputs is None else list(inputs)
    (law,) = _checked(as_terms([list(start)]), "the start", 1, len(start)).rows
    moves = {key: _checked(_chosen(transitions, key), "transitions", len(law), len(law)) for key in set(keys)}
    emits = {key: _checked(_chosen(emissions, key), "emissions", len(law), None) for key in set(keys)}
    for key, output in zip(keys, outputs, strict=True):
        if output not in range(count := len(emits[key].rows[0])):
            raise InputError(f"{output!r} is not an output", f"number the outputs from 0 to {count - 1}")
    weights = [[row[output] for row in emits[key].rows] for key, output in zip(keys, outputs, strict=True)]
    return Trellis(law, [moves[key] for key in keys], weights)


def _chosen(matrices: Any, key: Any) -> Matrix:
    if not (isinstance(matrices, Mapping) or callable(matrices)):
        return as_terms(matrices)
    if key is None or (isinstance(matrices, Mapping) and key not in matrices):
        raise InputError(f"no matrix is given for the input {key!r}", "pass inputs=, and a matrix for each input")
    return as_terms(matrices[key] if isinstance(matrices, Mapping) else matrices(key))


def _checked(matrix: Matrix, what: str, height: int, width: int | None) -> Matrix:
    """Symbols may stand for any weights. Rows of numbers must be laws, and are rescaled if they miss by float error."""
    if len(matrix.rows) != height or width not in (None, len(matrix.rows[0])):
        shape = f"{len(matrix.rows)} by {len(matrix.rows[0])}"
        raise InputError(f"the matrix of {what} is {shape}", f"give one row for each of the {height} states")
    rows = []
    for n, row in enumerate(matrix.rows):
        values = [value for value in map(rational_value, row) if value is not None]
        total = sum(values) if len(values) == len(row) else 1
        if min(values, default=0) < 0 or abs(float(total) - 1) > 1e-12:
            raise InputError(f"row {n} of {what} is not a probability law", "its entries are >= 0 and sum to 1")
        rows.append(row if total == 1 else tuple(entry / total for entry in row))
    return Matrix(tuple(rows))
