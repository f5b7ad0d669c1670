"""The rule for a closed form of the powers of a small matrix, whose entries may be formulas."""

from collections.abc import Sequence
from dataclasses import replace

from symgum.algebra.domain import defined
from symgum.algebra.grids import Field
from symgum.proof.kernel import Fact, derive, require
from symgum.proof.sequences import ClosedForm, Series
from symgum.proof.steps import Method
from symgum.terms import ONE, Eq, Expr, Kind, Matrix, Mul, Sym, all_of, conjuncts, implies, sum_of

_MARK = Sym("#mark")


def powers(matrix: Matrix, t: Sym, terms: Sequence[tuple[Expr, Matrix]], form: ClosedForm) -> Fact:
    """That matrix**t is the sum of these multiples of matrices, which take the place of the form's value.

    Each entry is marked with its own power of one more variable, so that the matrices make one sequence.
    """
    size, entries = len(matrix.rows), [entry for row in matrix.rows for entry in row]
    sides = {len(line) for one in (matrix, *(part for _, part in terms)) for line in (one.rows, *one.rows)}
    require(sides == {size} and t.kind is Kind.NATURAL, "the matrices are square, and the power a natural number")
    field = Field([_MARK, *entries])
    grid = field.grid(size, size, [field.values[entry] for entry in entries])
    power, values = field.grid(size, size, [field.one * int(n % (size + 1) == 0) for n in range(size**2)]), []
    for _ in range(size):
        values.append(sum(field.values[_MARK] ** n * entry for n, entry in enumerate(power.entries())))
        power = power * grid
    marked = (w * sum_of(_MARK**n * entry for n, entry in enumerate(sum(part.rows, ()))) for w, part in terms)
    when = Series.of(field, values, field.characteristic(grid), field.one).check(replace(form, value=sum_of(marked)), t)
    claim = Eq(matrix**t, sum_of(part if weight == ONE else Mul((weight, part)) for weight, part in terms))
    given = conjuncts(all_of([*map(defined, entries), when]))
    return derive(implies(t >= form.start, claim) if form.start else claim, given=given, by=Method.MARKOV_CHAINS)
