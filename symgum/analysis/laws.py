"""True formulas that tie together the atoms which polynomial arithmetic leaves free."""

from collections.abc import Iterator, Sequence
from itertools import combinations, permutations

from symgum.algebra.domain import is_scalar
from symgum.algebra.encoding import away_from_poles
from symgum.algebra.ring import constant_value
from symgum.terms import Add, Apply, Call, Eq, Expr, Formula, Index, Ne, Pow, Rel, Term, all_of, implies, per_node

_LARGEST_SHIFT, _DEEPEST_CALL = 64, 8


def power_laws(atoms: Sequence[Expr]) -> Iterator[Formula]:
    """Each law has the condition that keeps it true at a zero base. An undefined power may be taken as zero."""
    powers = [atom for atom in atoms if isinstance(atom, Pow)]
    for power in powers:
        first = implies(Eq(power.exponent, 0), Eq(power, 1)) & implies(Eq(power.exponent, 1), Eq(power, power.base))
        yield away_from_poles(first & implies(power.base > 0, power > 0), power)
    for low, high in permutations(powers, 2):
        shift = constant_value(high.exponent - low.exponent) if low.base == high.base else None
        if shift is not None and shift.denominator == 1 and 0 < shift <= _LARGEST_SHIFT:
            law = implies((low.exponent >= 0) | Ne(low.base, 0), Eq(high, low.base**shift * low))
            yield away_from_poles(law, low)


def congruences(atoms: Sequence[Expr]) -> Iterator[Formula]:
    """Equal arguments give equal values. A tower of calls is left out, as its pairs would swamp the solver."""
    for first, second in combinations([atom for atom in atoms if _depth(atom) <= _DEEPEST_CALL], 2):
        if (equations := _equal_if(first, second)) is not None:
            sides = Add(tuple(side for equation in equations for side in (equation.left, equation.right)))
            yield away_from_poles(implies(all_of(equations), Eq(first, second)), sides)


@per_node
def _depth(term: Term) -> int:
    return isinstance(term, Call | Apply) + max(map(_depth, term.children()), default=0)


def _equal_if(first: Expr, second: Expr) -> list[Rel] | None:
    match first, second:
        case (Index(f, xs), Index(g, ys)) | (Apply(f, xs), Apply(g, ys)) if f == g:
            pass
        case Call(name, xs), Call(other, ys) if name == other:
            pass
        case Pow(), Pow():
            xs, ys = first.fields(), second.fields()
        case _:
            return None
    if len(xs) != len(ys):
        return None
    equations: list[Rel] = []
    for x, y in zip(xs, ys, strict=True):
        if x == y:
            continue
        inner = [Eq(x, y)] if is_scalar(x) and is_scalar(y) else _equal_if(x, y)
        if inner is None:
            return None
        equations += inner
    return equations
