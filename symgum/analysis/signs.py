"""The signs that a term in normal form may have, by its form and a few known comparisons. No solver is called."""

from collections.abc import Iterable
from contextlib import suppress
from fractions import Fraction
from functools import lru_cache, partial, reduce

from symgum.algebra.domain import is_infinite
from symgum.algebra.signs import EVERY, NEGATIVE, NULL, POSITIVE, mirror
from symgum.analysis.numbers import Undefined, Unknown, constant, signs_of
from symgum.analysis.quotients import Monomial, as_root, factors, quotient, tidy
from symgum.terms import (
    Add,
    Bind,
    Call,
    Div,
    Expr,
    Index,
    Kind,
    Mul,
    Neg,
    Num,
    Pow,
    Sym,
    expr,
    free_symbols,
    is_matrix,
    product_of,
)

Form = dict[Monomial, Fraction]
NONZERO, NONNEGATIVE = POSITIVE | NEGATIVE, POSITIVE | NULL
_COMBINED_BOUNDS, _MOST_TRIALS, _WRITTEN_DEPTH = 3, 20_000, 8


def times(left: int, right: int) -> int:
    return (right if left & POSITIVE else 0) | (mirror(right) if left & NEGATIVE else 0) | (left & NULL)


def _raised(signs: int, power: int) -> int:
    signs = signs if power > 0 else signs & NONZERO or NONZERO
    return signs if power % 2 else signs & NULL | (POSITIVE if signs & NONZERO else 0)


def _of_number(value: Fraction) -> int:
    return POSITIVE if value.numerator > 0 else NEGATIVE if value.numerator else NULL


@lru_cache(maxsize=50_000)
def _form(polynomial: Expr) -> Form:
    """Of a product of the factors of a normal form, which has no denominator."""
    found = quotient(polynomial)
    return dict(found.monomials(found.top))


class Signs:
    """Every term that is learnt or asked about must be defined."""

    def __init__(self, outer: "Signs | None" = None) -> None:
        # A key is a set of irreducible factors, and stands for their product.
        self._products: dict[frozenset[Expr], int] = dict(outer._products) if outer else {}
        self._bounds: list[tuple[Form, int]] = list(outer._bounds) if outer else []  # each positive, or nonnegative
        self._found: dict[Expr, int] = {}
        self._trials = 0

    def learn(self, term: Expr, signs: int) -> None:
        scale, powers = factors(term)
        for factor, _ in () if signs & NULL else powers:
            self._restrict([factor], NONZERO)
        known, rest = self._settled(scale, powers)
        if rest and known in (POSITIVE, NEGATIVE):
            self._restrict(rest, times(known, signs))

    def _restrict(self, product: list[Expr], signs: int) -> None:
        key = frozenset(product)
        if (before := self._products.get(key, EVERY)) & ~signs:
            self._products[key] = signs = before & signs
            self._found.clear()
            match product:
                case [Call("abs" | "sqrt", (arg,))] if not signs & NULL:
                    self.learn(arg, NONZERO)
            for side, turned in ((1, signs), (-1, mirror(signs))):
                if not turned & NEGATIVE:
                    self._bounds.append((_form(side * product_of(product)), turned))

    def _settled(self, scale: Fraction, powers: Monomial) -> tuple[int, list[Expr]]:
        """The factors of odd power whose sign is not strict, and the signs of all the rest together."""
        known, rest = _of_number(scale), []
        for factor, power in powers:
            signs = _raised(self._of_factor(factor), power)
            if power % 2 and signs not in (POSITIVE, NEGATIVE):
                rest.append(factor)
            else:
                known = times(known, signs)
        return known, rest

    def of(self, term: Expr) -> int:
        scale, powers = factors(term)
        signs = self._of_product(scale, powers)
        if signs & NONZERO == NONZERO:
            known, rest = self._settled(scale, powers)
            if len(rest) > 1:
                signs &= times(known, self._of_polynomial(product_of(rest)))
        return signs or EVERY

    def as_written(self, term: Expr, depth: int = _WRITTEN_DEPTH) -> int:
        """Also from the signs of the parts, which expanding hides: p/q**2 + (1 - p)/(1 - q)**2."""
        if (signs := self.of(term)) in (POSITIVE, NEGATIVE, NULL) or not depth:
            return signs
        inner = partial(self.as_written, depth=depth - 1)
        match term:
            case Add(terms):
                parts = list(map(inner, terms))
                for side in (POSITIVE, NEGATIVE):
                    if not any(part & ~(side | NULL) for part in parts):
                        signs &= side if side in parts else side | NULL
            case Mul():
                signs &= reduce(times, map(inner, term.factors))
            case Neg(arg):
                signs &= mirror(inner(arg))
            case Div(top, bottom):
                signs &= times(inner(top), inner(bottom) & NONZERO)
            case Pow(base, Num(value)) if value.denominator == 1:
                signs &= _raised(inner(base), int(value))
        return signs or EVERY

    def linked(self) -> Iterable[tuple[list[Expr], int]]:
        """Products of several factors whose sign is known and strict."""
        for key, signs in self._products.items():
            if len(key) > 1 and signs in (POSITIVE, NEGATIVE):
                yield sorted(key, key=repr), signs

    def _of_product(self, scale: Fraction, powers: Monomial) -> int:
        signs = _of_number(scale)
        for factor, power in powers:
            signs = times(signs, _raised(self._of_factor(factor), power))
        return signs

    def _of_factor(self, factor: Expr) -> int:
        if factor not in self._found:
            self._found[factor] = signs = self._products.get(frozenset([factor]), EVERY)
            for source in (self._by_function, self._of_polynomial):
                if signs not in (POSITIVE, NEGATIVE):
                    self._found[factor] = signs = signs & source(factor) or signs
        return self._found[factor]

    def _by_function(self, atom: Expr) -> int:
        if not free_symbols(atom):
            with suppress(Undefined, Unknown):
                return signs_of(constant(atom))
        match atom:
            case Sym(kind=Kind.NATURAL) | Index(Sym(kind=Kind.NATURAL)):
                return NONNEGATIVE
            case Call("exp"):
                return POSITIVE
            case Call("abs" | "sqrt", (arg,)):
                return _raised(self.of(arg), 2)
            case Call("log", (arg,)):
                return self.of(arg - 1)
            case Call("sign" | "atan" | "asin" | "erf", (arg,)):
                return self.of(arg)
            case Call("gamma", (arg,)):
                return POSITIVE if self.of(arg) == POSITIVE else NONZERO
            case Pow(base) if as_root(atom)[1] > 1:
                return _raised(self.of(base), 2)
            case Pow(base):
                signs = self.of(base)
                return POSITIVE | signs & (NULL | NEGATIVE)
            case Call("trace", (Mul(word),)) if all(
                a == b.T or a.T == b for a, b in zip(word, word[::-1], strict=True)
            ):
                return NONNEGATIVE  # a sum of squares
            case Bind("sum", index, body, (lower, upper)) if not (is_infinite(lower) or is_infinite(upper)):
                if index.kind is Kind.NATURAL:  # the range decides its values, and may hold negative ones
                    return EVERY
                each = Signs().of(body) if not is_matrix(body) else EVERY  # by its form alone
                empty = NULL if self.of(upper - lower) & NEGATIVE else 0
                return EVERY if each & NEGATIVE else each | empty
        return self._by_monotony(atom)

    def _by_monotony(self, polynomial: Expr) -> int:
        """exp(u) - exp(v) has the sign of u - v, where either may be 1."""
        form = _form(polynomial)
        if sorted(form.values()) != [-1, 1]:
            return EVERY
        exponent: Expr = expr(0)
        for monomial, side in form.items():
            for atom, power in monomial:
                base, degree = as_root(atom)
                if not (isinstance(base, Call) and base.name == "exp"):
                    return EVERY
                exponent += base.args[0] * (side * power / degree)
        return self.of(tidy(exponent))

    def _of_polynomial(self, polynomial: Expr) -> int:
        form = _form(polynomial)
        if (signs := self._from_below(form, _COMBINED_BOUNDS)) == POSITIVE:
            return signs
        return signs & mirror(self._from_below({key: -value for key, value in form.items()}, _COMBINED_BOUNDS))

    def _from_below(self, form: Form, depth: int) -> int:
        """Positive or nonnegative, if it is a sum of such monomials and of multiples of known bounds."""
        parts = {monomial: self._of_product(value, monomial) for monomial, value in form.items()}
        doubtful = [monomial for monomial, signs in parts.items() if signs & NEGATIVE]
        best = EVERY if doubtful else POSITIVE if POSITIVE in parts.values() else NONNEGATIVE
        for bound, strictness in self._bounds if depth and self._trials < _MOST_TRIALS else ():
            self._trials += 1
            for monomial in doubtful[:1] or form:
                if best == POSITIVE:
                    return best
                if monomial in bound and (share := bound[monomial] / form[monomial]) > 0:
                    rest = {key: form.get(key, 0) - bound.get(key, 0) / share for key in form | bound}
                    signs = self._from_below({key: value for key, value in rest.items() if value}, depth - 1)
                    if signs != EVERY:
                        best &= signs & (strictness | POSITIVE)
        return best
