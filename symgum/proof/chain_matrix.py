"""A non-negative rational matrix, as the rules for chains read it."""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import count, pairwise
from typing import Any

import numpy as np
from flint import fmpz_mat

from symgum.proof.chain_terms import A
from symgum.proof.kernel import Fact, derive, require
from symgum.proof.steps import Method
from symgum.terms import Formula, Pred, Sym

Array = np.ndarray[Any, Any]
Row = tuple[Sequence[int], int]  # the numerators of the nonzero entries, and their one denominator

_serial = count()


class Exact:
    """Row i is nonzero at `targets[starts[i]:starts[i + 1]]`. Its numbers are made only when they are needed."""

    def __init__(self, starts: Array, targets: Array, rows: Callable[[], Sequence[Row]]) -> None:
        self.size, self.starts, self.targets, self._rows = len(starts) - 1, starts, targets, rows
        self._about = Pred("is_matrix", (A, Sym(f"matrix#{next(_serial)}")))

    def fact(self, claim: Formula, *cites: str) -> Fact:
        """Only for the rules. The hypothesis keeps facts about two matrices apart."""
        return derive(claim, hyps=[self._about], cites=cites, by=Method.MARKOV_CHAINS)

    @cached_property
    def sources(self) -> Array:
        """The row of each nonzero entry."""
        sources, targets = np.repeat(np.arange(self.size), np.diff(self.starts)), self.targets
        rising = np.diff(sources * self.size + targets) > 0
        require(bool(rising.all() and ((targets >= 0) & (targets < self.size)).all()), "the pattern is malformed")
        return sources

    @cached_property
    def columns(self) -> list[list[int]]:
        if self.positive:
            return [list(range(self.size))] * self.size
        targets = self.targets.tolist()
        return [targets[start:end] for start, end in pairwise(self.starts.tolist())]

    @cached_property
    def rows(self) -> Sequence[Row]:
        rows = self._rows()
        for (weights, scale), columns in zip(rows, self.columns, strict=True):
            require(len(weights) == len(columns) and min(weights, default=1) > 0 < scale, "an entry is not positive")
        return rows

    @cached_property
    def stochastic(self) -> bool:
        return all(sum(weights) == scale for weights, scale in self.rows)

    @property
    def positive(self) -> bool:
        return len(self.sources) == self.size**2

    @cached_property
    def column_allowable(self) -> bool:
        return bool(np.bincount(self.targets, minlength=self.size).all())

    @property
    def allowable(self) -> bool:
        return self.column_allowable and bool(np.diff(self.starts).all())

    def weights(self, i: int) -> list[int]:
        """The numerators of a row, with its zeros."""
        if len(self.columns[i]) == self.size:
            return list(self.rows[i][0])
        row = [0] * self.size
        for j, weight in zip(self.columns[i], self.rows[i][0], strict=True):
            row[j] = weight
        return row

    @cached_property
    def _whole(self) -> fmpz_mat:
        return fmpz_mat(list(map(self.weights, range(self.size))))

    def block(self, states: Sequence[int]) -> fmpz_mat:
        """A new matrix of the numerators among these states, which are in order."""
        if len(states) == self.size:
            return fmpz_mat(self._whole)
        place, block = {state: k for k, state in enumerate(states)}, fmpz_mat(len(states), len(states))
        for k, i in enumerate(states):
            for j, weight in zip(self.columns[i], self.rows[i][0], strict=True):
                if j in place:
                    block[k, place[j]] = weight
        return block

    @cached_property
    def values(self) -> Array:
        """The nonzero entries, each rounded to the nearest float."""
        return np.array([weight / scale for weights, scale in self.rows for weight in weights])

    @cached_property
    def floats(self) -> Array:
        dense = np.zeros((self.size, self.size))
        dense[self.sources, self.targets] = self.values
        return dense
