"""Sequences with a rational generating function, and the check of a closed form for one.

Two sequences that obey linear recurrences of orders m and n are equal if their first m + n terms are.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from dataclasses import field as default

from symgum.algebra.grids import Field, Scalar
from symgum.algebra.ring import Poly, Ring, constant_value
from symgum.proof.identities import Identities
from symgum.proof.kernel import require
from symgum.terms import (
    ONE,
    ZERO,
    Call,
    Const,
    Div,
    Expr,
    Formula,
    Mul,
    Num,
    Pow,
    Sym,
    Term,
    all_of,
    builtin,
    expr,
    free_symbols,
    rational_value,
    sqrt,
    substitute,
    walk,
)
from symgum.terms.tidy import product, shifted

LINEAR_RECURRENCES = "the general solution of a linear recurrence"
cos, sin, _PI, _I = builtin("cos"), builtin("sin"), Const("pi"), sqrt(-1)
SEASONS: dict[Expr, Expr] = {_PI / 2: ZERO} | {  # angles with their cosines
    angle: value
    for n, cosine in ((3, ONE / 2), (4, sqrt(2) / 2), (6, sqrt(3) / 2))
    for angle, value in ((_PI / n, cosine), ((n - 1) * _PI / n, -cosine))
}


@dataclass(frozen=True, eq=False)
class ClosedForm:
    """A proposal: where `when` holds, the sequence is `value` from the index `start` on.

    The value is a polynomial in the index k, in powers p**(k - m), and in the cosines and sines of (k - origin)*angle
    for the angles that `sines` lists. It may hold the square roots of `radicands`.
    It may divide by each of `nonzero`, which must be shown not to be zero by what is known.
    """

    when: Formula
    start: int
    value: Expr
    origin: int = 0
    radicands: Sequence[Expr] = ()
    sines: Mapping[Expr, Expr] = default(default_factory=dict)
    nonzero: Sequence[Expr] = ()


class Series:
    """The terms from the index `first` on are the coefficients of top/(scale*below) in z.

    The scale is never zero, and `below` is a constant at z = 0.
    """

    def __init__(self, field: Field, top: Poly, below: Poly, scale: Scalar, first: int = 0) -> None:
        top, below = field.lowest(top, below)
        unit = field.coefficients(below)[0]
        self.field, self.top, self.below, self.scale, self.first = field, top / unit, below / unit, scale, first
        self.order = int(below.degrees()[-1])
        self.transient = max(int(top.degrees()[-1]) + 1 - self.order, 0)  # the terms before the recurrence starts

    @classmethod
    def of(cls, field: Field, values: Sequence[Scalar], annihilator: Poly, scale: Scalar, first: int = 0) -> "Series":
        """The sequence that begins with `values`, and obeys the annihilator's recurrence after them."""
        top = divmod(field.times(field.in_z(values), annihilator), field.z ** len(values))[1]
        return cls(field, top, annihilator, scale, first)

    def numerators(self, length: int) -> list[Scalar]:
        """The first terms, times the scale."""
        field, values = self.field, list[Scalar]()
        top, below = field.coefficients(self.top) + [field.zero] * length, field.coefficients(self.below)
        for k in range(length):
            values.append(top[k] - sum(map(field.times, below[1:], reversed(values)), field.zero))
        return values

    def check(self, form: ClosedForm, index: Sym) -> Formula:
        """A condition under which the form is defined and right: its own, and that its radicands are positive."""
        field, skipped, steps = self.field, form.start - self.first, shifted(index, -form.origin)
        when = all_of([form.when, *(r > 0 for r in form.radicands if (rational_value(r) or 0) <= 0)])
        require(skipped >= 0, "the sequence starts later")
        require(not any(index in free_symbols(term) for term in (when, *field.atoms)), "the index is not free")
        turns = {a: (cos(a), sin(a)) if cos(a) in field.atoms else _upper_half(a, s) for a, s in form.sines.items()}
        waves: dict[Expr, Expr] = {}
        for angle, (c, s) in turns.items():
            up, down = (c + _I * s) ** steps, (c - _I * s) ** steps
            waves |= {cos(product(steps, angle)): (up + down) / 2, sin(product(steps, angle)): (up - down) / (2 * _I)}
        value = substitute(form.value, waves)
        powers = {
            p: m for p in walk(form.value) if isinstance(p, Pow) and (m := _offset(p.exponent, index)) is not None
        }
        constants = [*form.nonzero, *(power.base for power in powers), *(c + _I * s for c, s in turns.values())]

        roots = [*map(sqrt, form.radicands)]
        exact = Identities(field, [value, *constants], all_of([when, *(root > 0 for root in roots)]), self.scale)
        atoms = {*field.atoms, *roots, *(sin(a) for a in turns if cos(a) in field.atoms)}
        for term in form.nonzero:
            exact.require_defined(term, atoms)
            exact.note_nonzero(term)
        for c, s in turns.values():
            exact.require_defined(c + s, atoms)
            require(exact.equal(c * c + s * s, 1), "this is not the sine")
        for power, offset in powers.items():
            exact.require_defined(power.base if form.start + offset >= 0 else 1 / power.base, atoms)
        exact.require_defined(form.value, {index, *atoms, *waves, *powers})

        count = _order(value, index) + self.order + max(self.transient - skipped, 0)
        for k, top in enumerate(self.numerators(skipped + count)[skipped:], form.start):
            require(exact.equal(substitute(value, {index: expr(k)}), top, self.scale), "the closed form does not fit")
        return when


def _upper_half(angle: Expr, sine: Expr) -> tuple[Expr, Expr]:
    """The cosine of an angle between 0 and pi, and the proposed sine if it is plainly not negative."""
    inverse = angle.args[0] if isinstance(angle, Call) and angle.name == "acos" else None
    require((inverse is not None or angle in SEASONS) and _has_no_sign(sine), "this is not the sine")
    return SEASONS[angle] if inverse is None else inverse, sine


def _has_no_sign(term: Term) -> bool:
    if isinstance(term, Mul | Div):
        return all(map(_has_no_sign, term.children()))
    return isinstance(term, Num) or (isinstance(term, Call) and term.name == "sqrt")


def _offset(exponent: Expr, index: Sym) -> int | None:
    """The whole number that it adds to the index, if it is written so."""
    offset = int(constant_value(exponent - index) or 0)
    return offset if exponent == shifted(index, offset) else None


def _order(value: Expr, index: Sym) -> int:
    """Of a recurrence that it obeys: each product of powers counts once for each power of the index up to its own."""
    ring = Ring.over(index, value)
    moving = [n for n, atom in enumerate(ring.atoms) if n and index in free_symbols(atom)]
    monomials = ring.ratio(value)[0].monoms()
    return len({(j, *(powers[n] for n in moving)) for powers in monomials for j in range(powers[0] + 1)})
