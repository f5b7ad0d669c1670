"""Terms in which some symbols are no numbers: matrices that need not commute, or operators on what follows them."""

from collections.abc import Callable, Collection, Sequence
from typing import TypeVar, cast

from symgum.terms import (
    ONE,
    ZERO,
    Add,
    Apply,
    Call,
    Const,
    Div,
    Expr,
    Index,
    Kind,
    Mul,
    Neg,
    Num,
    Pow,
    Rel,
    Sym,
    Term,
    free_symbols,
    is_matrix,
    product_of,
    sum_of,
)

T = TypeVar("T", bound=Term)
_SIZE = Sym("?size", Kind.NATURAL)
_SHIFTED = Sym("shifted", Kind.FUNCTION)
_HIGHEST_POWER = 4
_Operand = Callable[[Expr], Expr]  # its value after so many shifts


def as_matrices(term: T, symbols: Collection[Sym]) -> T:
    """With these symbols as square matrices of one size. A number beside them is a multiple of the identity."""

    def changed(part: Term) -> Term:
        match part:
            case Sym(name) if part in symbols:
                return Sym(f"?{name}", shape=(_SIZE.name, _SIZE.name))
            case Sym() | Apply() | Index(indices=(_, _, *_)):
                return part
        match new := part.map(changed):
            case Add() | Rel() if is_matrix(new):
                return new.map(lambda side: side if is_matrix(side) else side * Call("identity", (_SIZE,)))
            case Pow(Const("euler"), exponent) if is_matrix(exponent):
                return Call("exp", (exponent,))
        return new

    return cast(T, changed(term))


class Shifts:
    """Each of the `operators` as a multiple of a shift, along which only the `varying` symbols change.

    That is linear, and like most operators neither passes a varying factor nor splits over a product. An operator
    acts on the factors after it, up to the first that varies or, if it is `greedy`, on all of them. `stranded` gathers
    those that have nothing to act on.
    """

    def __init__(self, operators: Collection[Sym], varying: Collection[Sym], greedy: bool = False) -> None:
        self._operators, self._varying, self._greedy = set(operators), set(varying), greedy
        self.stranded: set[Sym] = set()

    def applied(self, term: T, shifts: Expr = ZERO) -> T:
        if term in self._operators:
            self.stranded.add(cast(Sym, term))
        if isinstance(term, Sym | Index | Apply):
            self.stranded |= self._operators.intersection(free_symbols(term))
            return cast(T, _SHIFTED(term, shifts)) if self._varies(term) else term
        if isinstance(term, Mul):
            return cast(T, self._product(term.factors, shifts))
        return term.map(lambda part: self.applied(part, shifts))

    def _varies(self, term: Term) -> bool:
        return not self._varying.isdisjoint(free_symbols(term))

    def _acts(self, term: Term) -> bool:
        return not self._varies(term) and not self._operators.isdisjoint(free_symbols(term))

    def _product(self, factors: Sequence[Expr], shifts: Expr) -> Expr:
        start = next((n for n, factor in enumerate(factors) if self._acts(factor)), len(factors))
        end = next((n + 1 for n in range(start, len(factors)) if self._varies(factors[n])), None)
        if end is None:
            return product_of([self.applied(factor, shifts) for factor in factors])
        operand, after = (factors[end - 1 :], ()) if self._greedy else (factors[end - 1 : end], factors[end:])
        acted = self._act(factors[start : end - 1], lambda later: self._product(operand, later), shifts)
        return Mul((self._product(factors[:start], shifts), acted, self._product(after, shifts)))

    def _act(self, factors: Sequence[Expr], operand: _Operand, shifts: Expr) -> Expr:
        if not factors:
            return operand(shifts)
        first, *rest = factors
        match first:
            case Sym() if first in self._operators:
                return Mul((first, self._act(rest, operand, shifts + ONE)))
            case Pow(base, exponent) if base in self._operators:
                return Mul((first, self._act(rest, operand, shifts + exponent)))
            case _ if not self._acts(first):
                pass
            case Add(terms):
                return sum_of([self._act([term, *rest], operand, shifts) for term in terms])
            case Neg(inner):
                return Neg(self._act([inner, *rest], operand, shifts))
            case Mul(inner_factors):
                return self._act([*inner_factors, *rest], operand, shifts)
            case Div(top, bottom) if not self._acts(bottom):
                return Div(self._act([top, *rest], operand, shifts), bottom)
            case Pow(base, Num(count, 0)) if count <= _HIGHEST_POWER:
                return self._act([*[base] * int(count), *rest], operand, shifts)
        return Mul((self.applied(first, shifts), self._act(rest, operand, shifts)))
