"""The public calls on Markov chains. NumPy and SciPy load only when one is made."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from symgum.markov.chain import NonNegativeMatrix
    from symgum.markov.parametric import ParametricChain
    from symgum.markov.products import ChainFamily, ChainProduct
    from symgum.proof.drawings import ChainPicture
    from symgum.proof.record import Record

    Subject = NonNegativeMatrix | ParametricChain | ChainProduct | ChainFamily

EPSILON = Fraction(1, 100)


def markov_chain(
    source: Any,
    *,
    edges: bool = False,
    columns: bool = False,
    names: Sequence[str] | None = None,
    at: Mapping[Any, Any] | None = None,
    assume: Any = None,
    certify: bool = False,
) -> Any:
    """A `MarkovChain` from a file or a matrix of numbers, or a `ParametricChain` if any entry is a formula.

    With `edges` the source lists (from, to, probability); with `columns` its columns sum to 1. `at` gives values to
    parameters and `assume` restricts them. `certify` asks for exact answers however large the chain.
    """
    from symgum.markov.opening import open_chain

    return open_chain(source, edges, columns, names, at or {}, assume, certify)


def nonnegative_matrix(
    source: Any,
    *,
    edges: bool = False,
    columns: bool = False,
    names: Sequence[str] | None = None,
    at: Mapping[Any, Any] | None = None,
    certify: bool = False,
) -> NonNegativeMatrix:
    """A square matrix whose rows may have any sums."""
    from symgum.markov.opening import open_nonnegative

    return open_nonnegative(source, edges, columns, names, at or {}, certify)


def chain_family(
    source: Any,
    time: Any = "t",
    start: int = 1,
    *,
    edges: bool = False,
    columns: bool = False,
    names: Sequence[str] | None = None,
    at: Mapping[Any, Any] | None = None,
) -> ChainFamily:
    """The stochastic matrices that a formula in `time` gives from `start` on, and their products."""
    from symgum.markov.opening import open_family

    return open_family(source, time, start, edges, columns, names, at or {})


def chain_product(
    factors: Iterable[Any],
    *,
    edges: bool = False,
    columns: bool = False,
    at: Mapping[Any, Any] | None = None,
    assume: Any = None,
) -> ChainProduct:
    """The product of chains, or of what `markov_chain` takes, from left to right."""
    from symgum.markov.opening import open_product

    return open_product(factors, edges, columns, at or {}, assume)


def chain_report(subject: Subject, epsilon: Any = EPSILON) -> Record:
    """All that `symgum chain` prints, for `render`."""
    from symgum.markov.reporting import stages

    return [*stages(subject, epsilon)][-1]


def chain_picture(subject: Subject) -> ChainPicture:
    """What `--plot` draws, for a derivation's `figure`."""
    from symgum.markov.pictures import picture

    return picture(subject)
