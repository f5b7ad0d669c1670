"""Cross-checks as calls that a worker can make. NumPy is imported only by the process that runs them."""

from collections.abc import Sequence

from symgum.numeric.outcome import CrossCheck
from symgum.terms import Expr, Formula, Sym


def check_claim(claim: Formula, assumptions: Sequence[Formula]) -> CrossCheck:
    from symgum.numeric.crosscheck import crosscheck

    return crosscheck(claim, assumptions)


def check_area(points: Formula, x: Sym, y: Sym, area: Expr) -> CrossCheck:
    from symgum.numeric.area import crosscheck_area

    return crosscheck_area(points, x, y, area)
