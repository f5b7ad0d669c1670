"""What is known at one place in a formula: the part of the simplifier that its laws may ask."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Any, Self

from symgum.algebra.domain import defined
from symgum.algebra.ring import atoms_of
from symgum.analysis.quotients import Depends, quotient, tidy
from symgum.analysis.signs import Signs
from symgum.terms import Expr, Formula, Kind, Sym, conjuncts, free_symbols, is_integer


class Stuck(Exception):
    """No law applies, so the term stays as it is."""


class Context(ABC):
    """A rewritten term equals the original wherever that is defined and the facts hold."""

    signs: Signs
    whole: set[Expr]  # atoms known to be integers
    rules: dict[Expr, Expr]  # atoms and matrix symbols, with their values
    zero_matrices: list[dict[tuple[Expr, ...], Expr]]  # polynomials in matrices
    systems: dict[frozenset[Expr], Any]  # rules for words, by the letters that bring their own
    integrals: dict[Expr, Expr]  # of kernels, once worked out
    sizes: dict[str, Expr]  # the symbols that name sizes of matrices

    @abstractmethod
    def rewrite(self, term: Expr) -> Expr:
        """A number, or a 1 by 1 matrix, as arithmetic on atoms in normal form."""

    @abstractmethod
    def atom(self, atom: Expr) -> Expr:
        """The atom, or the value that an equation gives it."""

    @abstractmethod
    def definition(self, atom: Expr) -> Expr | None:
        """The value that a universal equation without premises gives to this function or sequence."""

    @abstractmethod
    def sign(self, term: Expr) -> int:
        """The signs that a rewritten term may have."""

    @abstractmethod
    def holds(self, claim: Formula) -> bool:
        """Whether the claim, whose sides are defined, is known."""

    @abstractmethod
    def wish(self, condition: Formula) -> None:
        """Note a condition of existence under which one more law would apply. It is not supposed."""

    @abstractmethod
    def enter(self, kind: Kind) -> tuple[Self, Sym]:
        """A context for a new bound variable."""

    @abstractmethod
    def learn(self, facts: Iterable[Formula]) -> None:
        """Suppose facts whose sides are defined."""

    def simplify(self, term: Expr) -> Expr:
        return tidy(self.rewrite(term))

    def need(self, *conditions: Formula) -> bool:
        """Whether the conditions are known; those that are not are wished for."""
        missing = [part for condition in conditions for part in conjuncts(condition) if not self.holds(part)]
        for condition in missing:
            self.wish(condition)
        return not missing

    def is_defined(self, term: Expr) -> bool:
        return all(map(self.holds, conjuncts(defined(term))))

    def is_whole(self, term: Expr) -> bool:
        _, top, bottom = quotient(term)
        integral = bottom.is_one() and all(coefficient.q == 1 for coefficient in top.coeffs())
        return term in self.whole or (integral and all(is_integer(a) or a in self.whole for a in atoms_of(tidy(term))))


def involving(variable: Sym) -> Depends:
    return lambda term: variable in free_symbols(term)
