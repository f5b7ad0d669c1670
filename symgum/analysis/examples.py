"""Values that meet algebraic claims. z3 proposes them, and they count once the claims are proved there."""

from collections.abc import Mapping, Sequence

from symgum.algebra.examples import proposed_example
from symgum.algebra.points import univariate
from symgum.algebra.reals import real_roots
from symgum.algebra.ring import Ring, fraction
from symgum.algebra.solver import BUDGET
from symgum.analysis.entailment import entails, reduced
from symgum.terms import Bind, Eq, Expr, Formula, Kind, Sym, all_of, rational_value, substitute


def example(claims: Sequence[Formula], budget: int = BUDGET) -> dict[Sym, Expr] | None:
    found = proposed_example(reduced(claims), budget)
    return found if found is not None and holds_at(claims, found, budget) else None


def holds_at(claims: Sequence[Formula], values: Mapping[Sym, Expr], budget: int) -> bool:
    """For any values of the symbols that are not listed."""
    places = [place for symbol, value in values.items() if (place := _place(symbol, value)) is not None]
    return len(places) == len(values) and any(entails(places, all_of(claims), work) for work in (0, budget))


def _place(symbol: Sym, value: Expr) -> Formula | None:
    """An algebraic formula that the symbol meets at this value; None unless it is a value of that symbol."""
    if (number := rational_value(value)) is not None:
        is_whole = number.denominator == 1 and (number >= 0 or symbol.kind is Kind.INTEGER)
        return Eq(symbol, value) if is_whole or symbol.kind is Kind.REAL else None
    match value:
        case Bind("root", x, polynomial, (rank,)) if symbol.kind is Kind.REAL:
            for n, root in enumerate(real_roots(univariate(Ring([x]).ratio(polynomial)[0], 0)), 1):
                if n == rational_value(rank):
                    within = (symbol >= fraction(root.low)) & (symbol <= fraction(root.high))
                    return Eq(substitute(polynomial, {x: symbol}), 0) & within
    return None
