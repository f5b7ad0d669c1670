"""Rules for closed forms of the powers and products of a small matrix, whose entries may be formulas."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from math import factorial

from symgum.algebra.domain import defined
from symgum.algebra.quotients import Field, Grid, combined, is_zero
from symgum.proof.kernel import Fact, decide, derive, require
from symgum.terms import (
    ONE,
    ZERO,
    Bind,
    Const,
    Eq,
    Expr,
    Kind,
    Matrix,
    Mul,
    Sym,
    all_of,
    builtin,
    conjuncts,
    expr,
    free_symbols,
    fresh,
    implies,
    product_of,
    rational_value,
    sqrt,
    substitute,
    sum_of,
)

_ANGLES = {Fraction(0): 2, Fraction(1, 4): 3, Fraction(1, 2): 4, Fraction(3, 4): 6}  # cos(pi/k)**2


@dataclass(frozen=True)
class Mode:
    """On the range of `projector`, A - centre is nilpotent; or, with a `spread`, its square is that number."""

    projector: Matrix
    centre: Expr
    spread: Fraction = Fraction(0)


def powers(matrix: Matrix, modes: Sequence[Mode], t: Sym) -> Fact:
    """A**t as the sum of A**t*P over projectors P that add up to the identity."""
    require(t.kind is Kind.NATURAL, "the power must be a natural number")
    require(t not in free_symbols(matrix), f"{t.name} occurs in the matrix")
    used = [entry for m in (matrix, *(mode.projector for mode in modes)) for row in m.rows for entry in row]
    used += [mode.centre for mode in modes]
    field, size = Field(used), len(matrix.rows)
    grid, rest, start = field.grid(matrix.rows), field.identity(size), 0
    terms: list[Expr] = []
    for mode in modes:
        shifted = combined(grid, -field(mode.centre), field.identity(size))
        chain = [field.grid(mode.projector.rows)]
        rest = combined(rest, -field.one, chain[0])
        while len(chain) <= size and not is_zero(chain[-1]):
            chain.append(field.product(shifted, chain[-1]))
        if mode.spread:
            square = field.product(shifted, field.product(shifted, chain[0]))
            require(is_zero(combined(square, -field(expr(mode.spread)), chain[0])), "the pair is not a mode")
            weights = list(_pair(mode, t))
        else:
            require(is_zero(chain.pop()), "the centre is not an eigenvalue there")
            vanishes = not field(mode.centre)
            start = max(start, len(chain) if vanishes or len(chain) > 1 and not rational_value(mode.centre) else 0)
            weights = [] if vanishes else [_binomial_term(mode.centre, t, k) for k in range(len(chain))]
        terms += [_weighted(weight, part, field) for weight, part in zip(weights, chain, strict=False)]
    require(is_zero(rest), "the projectors do not add up to the identity")
    claim = Eq(matrix**t, sum_of(terms))
    given = [condition for term in used for condition in conjuncts(defined(term))]
    return derive(implies(t >= start, claim) if start else claim, given=given)


def _weighted(weight: Expr, part: Grid, field: Field) -> Expr:
    return field.matrix(part) if weight == ONE else Mul((weight, field.matrix(part)))


def _binomial_term(centre: Expr, t: Sym, k: int) -> Expr:
    falling = product_of(t - j if j else t for j in range(k))
    factors = [falling / factorial(k) if k > 1 else falling, ONE if centre == ONE else centre ** (t - k if k else t)]
    return product_of(factor for factor in factors if factor != ONE)


def _pair(mode: Mode, t: Sym) -> Iterator[Expr]:
    """c and d with (centre + s)**t = c + d*s, where s**2 = spread."""
    centre = rational_value(mode.centre)
    if centre is None:
        return require(False, "a pair needs a rational centre")
    root = sqrt(abs(mode.spread))
    if mode.spread > 0:
        up, down = (mode.centre + root, mode.centre - root) if mode.centre != ZERO else (root, -root)
        yield from ((up**t + down**t) / 2, (up**t - down**t) / (2 * root))
        return
    square = centre**2 - mode.spread
    if part := _ANGLES.get(centre**2 / square):
        angle = (part - 1) * Const("pi") * t / part if centre < 0 else Const("pi") * t / part
    else:
        angle = t * builtin("acos")(mode.centre / sqrt(square))
    size = [expr(square) ** (t / 2)] * (square != 1)
    yield from (product_of([*size, builtin("cos")(angle)]), product_of([*size, builtin("sin")(angle)]) / root)


def products(factor: Matrix, t: Sym, start: int, closed: Matrix) -> Fact | None:
    """That `closed` is the product of `factor` from `start` to t, left to right. The proof is by induction on t."""
    require(t.kind is Kind.NATURAL and start >= 0, "the time must be a natural number")
    sides = {len(line) for m in (factor, closed) for line in (m.rows, *m.rows)}
    require(len(sides) == 1, "the matrices must be square, and of one size")
    first, following, grown = (
        substitute(m, {t: at}) for m, at in ((factor, expr(start)), (factor, t + 1), (closed, t + 1))
    )
    size = range(len(factor.rows))
    pairs = [(i, j) for i in size for j in size]
    base = all_of(Eq(substitute(closed.rows[i][j], {t: expr(start)}), first.rows[i][j]) for i, j in pairs)
    step = [Eq(sum_of(closed.rows[i][k] * following.rows[k][j] for k in size), grown.rows[i][j]) for i, j in pairs]
    if not (decide(base) and all(decide(implies(t >= start, claim)) for claim in step)):
        return None
    taken = [symbol.name for symbol in free_symbols(factor)]
    s = Sym("s", t.kind) if "s" not in taken else fresh(t, taken)
    body, value = (m if size[1:] else m.rows[0][0] for m in (substitute(factor, {t: s}), closed))
    return derive(implies(t >= start, Eq(Bind("product", s, body, (expr(start), t)), value)))
