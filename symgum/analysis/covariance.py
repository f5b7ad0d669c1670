"""The covariance calculus: the moments of a vector that is linear in an earlier vector and in fresh noise.

It asks of a matrix only sums, products and a transpose, so a script's draws use it on terms and typed models on FLINT.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from symgum.terms import ONE, ZERO, Expr, product_of, sum_of

Grid = Any


@dataclass(frozen=True)
class Linear:
    """The vector weights*X + constant + loading*noise. The noise has mean zero, and is uncorrelated with the past."""

    weights: Grid
    constant: Grid
    loading: Grid

    def mean(self, of_x: Grid) -> Grid:
        return self.weights * of_x + self.constant

    def with_past(self, x_with_it: Grid) -> Grid:
        """The covariance with something that came before the noise."""
        return self.weights * x_with_it

    def through_noise(self, other: Linear, of_noise: Grid) -> Grid:
        return self.loading * of_noise * other.loading.transpose()

    def covariance(self, other: Linear, x_with_its_x: Grid, of_noise: Grid = None) -> Grid:
        """With another such vector. Where they share their noise, `of_noise` is its variance."""
        found = self.with_past(x_with_its_x * other.weights.transpose())
        return found if of_noise is None else found + self.through_noise(other, of_noise)

    def variance(self, of_x: Grid, of_noise: Grid) -> Grid:
        return self.covariance(self, of_x, of_noise)


@dataclass(frozen=True)
class Terms:
    """A matrix of terms, which are left as written."""

    rows: list[list[Expr]]
    width: int = 1

    def transpose(self) -> Terms:
        return Terms([[row[j] for row in self.rows] for j in range(self.width)], len(self.rows))

    def __add__(self, other: Terms) -> Terms:
        return Terms([list(map(_plus, *pair)) for pair in zip(self.rows, other.rows, strict=True)], self.width)

    def __mul__(self, other: Terms) -> Terms:
        columns = other.transpose().rows
        return Terms([[sum_of(map(times, row, column)) for column in columns] for row in self.rows], other.width)


def _plus(*terms: Expr) -> Expr:
    return sum_of(term for term in terms if term != ZERO)


def times(*factors: Expr) -> Expr:
    return product_of(factor for factor in factors if factor != ONE)
