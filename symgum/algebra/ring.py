"""Scalar terms as quotients of FLINT polynomials. Whatever is not arithmetic is an atom: a variable of the ring."""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import lru_cache, reduce
from math import comb

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from symgum import limits
from symgum.errors import LimitError, RuleError
from symgum.syntax.plain_printer import plain
from symgum.terms import (
    Add,
    Apply,
    Call,
    Div,
    Expr,
    Index,
    Mul,
    Neg,
    Num,
    Pow,
    Sym,
    expr,
    is_matrix,
    per_node,
    product_of,
    rational_value,
    sum_of,
)

Poly = fmpq_mpoly
Ratio = tuple[Poly, Poly]


@per_node
def spelling(term: Expr) -> str:
    return plain(term)


def fraction(value: fmpq) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def constant_value(term: Expr) -> Fraction | None:
    """The rational number that `term` equals wherever it is defined, if arithmetic shows one."""
    value = rational_value(term)
    return rational_value(normal(term)) if value is None else value


def radical(base: Expr, degree: int) -> Expr:
    return base if degree == 1 else Call("sqrt", (base,)) if degree == 2 else Pow(base, expr(Fraction(1, degree)))


@lru_cache(maxsize=50_000)
def canonical(atom: Expr) -> Expr:
    """The atom with its scalar arguments in normal form, so that `x[t + 1 - 1]` is `x[t]`."""
    if isinstance(atom, Call | Apply | Index | Pow):
        return atom.map(lambda part: part if is_matrix(part) else normal(part))
    return atom


@per_node
def _as_power(term: Pow) -> tuple[Expr, int] | None:
    """The power as a whole power of something, if its exponent is a number."""
    exponent = constant_value(term.exponent)
    if exponent is None:
        return None
    if max(abs(exponent.numerator), exponent.denominator) > limits.EXPONENT:
        raise LimitError(f"an exponent is above {limits.EXPONENT:,}", "use a symbol for it")
    return radical(term.base, exponent.denominator), exponent.numerator


@per_node
def atoms_of(term: Expr) -> tuple[Expr, ...]:
    """The canonical atoms, left to right."""
    match term:
        case Num():
            return ()
        case Sym():
            return (term,)
        case Add(parts) | Mul(parts):
            return tuple({atom: None for part in parts for atom in atoms_of(part)})
        case Neg(arg):
            return atoms_of(arg)
        case Div(top, bottom):
            return tuple(dict.fromkeys(atoms_of(top) + atoms_of(bottom)))
        case Pow(base) if power := _as_power(term):
            return atoms_of(base) if power[0] is base else (canonical(power[0]),)
    return (canonical(term),)


class Ring:
    """Rational functions of `atoms`. They equal their terms wherever the terms are defined."""

    def __init__(self, atoms: Iterable[Expr]) -> None:
        self.atoms = tuple(dict.fromkeys(atoms))
        if any(map(is_matrix, self.atoms)):
            raise RuleError("matrices do not commute, so they are not polynomials")
        self.context = fmpq_mpoly_ctx.get(("v", max(len(self.atoms), 1)), "degrevlex")
        self.gens: dict[Expr, Poly] = dict(zip(self.atoms, self.context.gens(), strict=False))
        self.one = self.context.constant(1)
        self._quotients: dict[Expr, Ratio] = {}  # the conditions of nested fractions repeat each inner one

    @classmethod
    def over(cls, *terms: Expr) -> "Ring":
        return cls(atom for term in terms for atom in atoms_of(term))

    @classmethod
    def ordered(cls, *terms: Expr) -> "Ring":
        """With the atoms in one order whatever the terms: single letters, longer names, then the rest."""
        atoms = {atom for term in terms for atom in atoms_of(term)}
        return cls(sorted(atoms, key=lambda a: (not isinstance(a, Sym), len(name := spelling(a)) > 1, name)))

    def ratio(self, term: Expr) -> Ratio:
        """In lowest terms, with a monic denominator. A division by zero, which is defined nowhere, gives zero."""
        top, bottom = self._ratio(term)
        if not bottom.is_constant():
            common = top.gcd(bottom)
            top, bottom = top / common, bottom / common
        lead = bottom.leading_coefficient()
        return (top, bottom) if lead == 1 else (top / lead, bottom / lead)

    def _ratio(self, term: Expr) -> Ratio:
        if (known := self.gens.get(term)) is not None:
            return known, self.one
        match term:
            case Num(value):
                return self.one * fmpq(value.numerator, value.denominator), self.one
            case Add() | Neg():
                return _total(self._summands(term))
            case Mul(factors):
                top = bottom = self.one
                for p, q in map(self._ratio, factors):
                    top, bottom = _times(top, p), _times(bottom, q)
                return top, bottom
            case Div(above, below):
                if term not in self._quotients:
                    (p, q), (r, s) = self._ratio(above), self._ratio(below)
                    self._quotients[term] = (r, self.one) if r.is_zero() else (_times(p, s), _times(q, r))
                return self._quotients[term]
            case Pow(base) if power := _as_power(term):
                root, exponent = power
                top, bottom = self._ratio(base) if root is base else (self.gens[canonical(root)], self.one)
                if exponent < 0 and not top.is_zero():
                    top, bottom = bottom, top
                return _power(top, abs(exponent)), _power(bottom, abs(exponent))
        return self.gens[canonical(term)], self.one

    def _summands(self, term: Expr) -> list[Ratio]:
        match term:
            case Add(terms):
                return [ratio for part in terms for ratio in self._summands(part)]
            case Neg(arg):
                return [(-top, bottom) for top, bottom in self._summands(arg)]
        return [self._ratio(term)]

    def used(self, poly: Poly) -> list[Expr]:
        return [atom for atom, degree in zip(self.atoms, poly.degrees(), strict=False) if degree > 0]

    def term(self, poly: Poly) -> Expr:
        """Expanded, and led by a positive term if there is one: 1 - x**2, not -x**2 + 1."""
        monomials = list(poly.terms())
        if monomials and monomials[0][1] < 0:
            monomials.sort(key=lambda monomial: sum(monomial[0]))
            lead = next((n for n, (_, coefficient) in enumerate(monomials) if coefficient > 0), 0)
            monomials.insert(0, monomials.pop(lead))
        return sum_of(
            scaled(coefficient, [_raised(a, n) for a, n in zip(self.atoms, powers, strict=False) if n])
            for powers, coefficient in monomials
        )

    def factored(self, top: Poly, bottom: Poly | None = None) -> Expr:
        """A product of irreducible factors, with a minus sign taken into a factor where that reads better."""
        (above, factors), (below, divisors) = top.factor(), (self.one if bottom is None else bottom).factor()
        scale, sides = fraction(above / below), []
        for side in (factors, divisors):
            turned = []
            for poly, power in sorted(side, key=lambda pair: _reading_order(pair[0])):
                if poly(*[fmpq(0)] * self.context.nvars()) < 0:
                    poly, scale = -poly, scale * (-1) ** int(power)
                turned.append((poly, int(power)))
            sides.append(turned)
        for side in sides:
            for n, (poly, power) in enumerate(side):
                if scale < 0 and power % 2 and min(poly.coeffs()) < 0:
                    side[n], scale = (-poly, power), -scale
        return scaled(scale, *[[_raised(self.term(poly), power) for poly, power in side] for side in sides])


def scaled(scale: Fraction | fmpq, factors: Sequence[Expr], divisors: Sequence[Expr] = ()) -> Expr:
    top, bottom = int(scale.numerator), int(scale.denominator)
    size = product_of(factors if abs(top) == 1 else [expr(abs(top)), *factors])
    if below := divisors if bottom == 1 else [expr(bottom), *divisors]:
        size = Div(size, product_of(below))
    return Neg(size) if top < 0 else size


def primitive(poly: Poly) -> Poly:
    """The positive multiple with coprime whole coefficients."""
    content = reduce(fmpq.gcd, poly.coeffs(), fmpq(0))
    return poly if content in (0, 1) else poly / content


def _reading_order(poly: Poly) -> tuple[int, ...]:
    return len(poly), int(poly.total_degree()), *(-int(degree) for degree in poly.degrees())


def _raised(base: Expr, power: int) -> Expr:
    return base if power == 1 else base ** int(power)


def _check_room(degree: int, *polys: Poly) -> None:
    """Many products can still collect into few terms, if there are few monomials of that degree."""
    variables = sum(max(degrees) > 0 for degrees in zip(*[poly.degrees() for poly in polys], strict=True))
    if comb(degree + variables, variables) > limits.POLYNOMIAL_TERMS:
        raise LimitError(f"expanding takes more than {limits.POLYNOMIAL_TERMS:,} terms", "name the inner parts")


def _times(left: Poly, right: Poly) -> Poly:
    if right.is_one():
        return left
    if len(left) * len(right) > limits.POLYNOMIAL_TERMS:
        _check_room(int(left.total_degree() + right.total_degree()), left, right)
    return left * right


def _total(ratios: Iterable[Ratio]) -> Ratio:
    """Like fractions are added first, since each new denominator can double the size of the sum."""
    tops: list[Poly] = []
    bottoms: list[Poly] = []
    for top, bottom in ratios:
        if bottom in bottoms:
            tops[bottoms.index(bottom)] += top
        else:
            tops, bottoms = [*tops, top], [*bottoms, bottom]
    return reduce(_plus, zip(tops, bottoms, strict=True))


def _plus(left: Ratio, right: Ratio) -> Ratio:
    (p, q), (r, s) = left, right
    if r.is_zero():
        return left
    common = q.gcd(s)
    return _times(p, s / common) + _times(r, q / common), _times(q, s / common)


def _power(poly: Poly, exponent: int) -> Poly:
    if exponent > 1 and not poly.is_zero():
        degree = int(poly.total_degree()) * exponent
        if comb(len(poly) + exponent - 1, exponent) > limits.POLYNOMIAL_TERMS:
            _check_room(degree, poly)
        bits = max(c.height_bits() for c in poly.coeffs()) + len(poly) - 2
        if degree > limits.EXPONENT * 10 or bits * exponent > limits.NUMBER_BITS:
            raise LimitError("a power is too large to expand", "use a symbol for its exponent")
    return poly**exponent


@lru_cache(maxsize=50_000)
def normal(term: Expr) -> Expr:
    """One form for all terms that are the same rational function of the same atoms."""
    if isinstance(term, Sym):
        return term
    ring = Ring.ordered(term)
    top, bottom = ring.ratio(term)
    return ring.term(top) if bottom.is_one() else Div(ring.term(top), ring.term(bottom))


def factor(term: Expr) -> Expr:
    ring = Ring.ordered(term)
    return ring.factored(*ring.ratio(term))
