"""Equations in the lag operator, such as (1 - a*B)*x[t] = (1 + m*B)*e[t]."""

import re
from collections.abc import Iterator, Sequence

from symgum.algebra.domain import is_linear
from symgum.algebra.projection import coefficients
from symgum.algebra.ring import Ring, constant_value, normal
from symgum.analysis.moments import linear_parts
from symgum.errors import InputError
from symgum.gaussian.spelling import INDEXED, NAME
from symgum.terms import ARITY, ONE, ZERO, Expr, Index, Sym, free_symbols, substitute
from symgum.terms.tidy import product, shifted, total

_DECLARATION = re.compile(rf"(?:backshift|lag)(?:\s+operator)?\s*:?\s+({NAME})", re.IGNORECASE)
_POLYNOMIAL = re.compile(rf"({NAME})\(\s*({NAME})\s*\)\s*=(.*)")
_EQUATION = re.compile(r"([^=~<>!]*)=([^=~<>]*)")
_FILTER = re.compile(r"\(\s*1\s*[-+](?:[^()]++|\([^()]*+\))*+\)")
_USUAL = re.compile(r"[BL]\b(?!\[)")  # alone, or ending a product such as aB


class Backshift:
    """The operator is the declared letter, or else a B or an L that stands before a series on a left side."""

    def __init__(self, statements: Sequence[str]) -> None:
        declared = [found[1] for found in map(_DECLARATION.fullmatch, statements) if found]
        lefts = (found[1] for found in map(_EQUATION.fullmatch, statements) if found and _series(found[1]))
        used = [letter for left in lefts for letter in _USUAL.findall(left[: _series(left)[0].start()])]
        self.name = next(iter([*declared, *used]), None)
        defined = filter(None, map(_POLYNOMIAL.fullmatch, statements))
        self._polynomials = {found[1]: found[3] for found in defined if found[2] == self.name}
        self._parameters = set(re.findall(NAME, _FILTER.sub("", "\n".join(statements))))

    def solved(self, statement: str) -> Iterator[str]:
        """The statement with its series alone on the left. Nothing, if it only names the operator or a polynomial."""
        if _DECLARATION.fullmatch(statement) or ((found := _POLYNOMIAL.fullmatch(statement)) and found[2] == self.name):
            return
        if self.name:
            statement = re.sub(rf"\b({NAME})\(\s*{self.name}\s*\)", self._polynomial, statement)
            statement = _FILTER.sub(lambda found: self._spaced(found[0]), statement)
            sides = _EQUATION.fullmatch(statement)
            if sides and self.name in re.findall(NAME, sides[1]) and (series := _series(sides[1])):
                statement = f"{series[0][0]} = {series[0][0]} - ({sides[1]}) + {sides[2]}"
        for found in _FILTER.finditer(statement):
            unclear = (name for name in re.findall(NAME, found[0]) if name not in {self.name, *self._parameters})
            if INDEXED.match(statement[found.end() :].lstrip("* ")) and (letter := _USUAL.search(" ".join(unclear))):
                remedy = f"add the line `backshift {letter[0]}`, or give the parameter another name"
                raise InputError(f"{letter[0]} may be the lag operator or a parameter", remedy)
        yield statement

    def _polynomial(self, call: re.Match[str]) -> str:
        if call[1] not in self._polynomials:
            raise InputError(f"{call[0]} is not defined", f"write {call[0]} = 1 - a*{self.name}")
        return f"({self._spaced(self._polynomials[call[1]])})"

    def _spaced(self, polynomial: str) -> str:
        return re.sub(rf"(?<=\w){self.name}\b", f" {self.name}", polynomial)

    def applied(self, term: Expr) -> Expr:
        """Multiplied out, with each power of the operator as a lag. It leaves a constant as it is."""
        if (lag := Sym(self.name or "")) not in free_symbols(term) or not is_linear(term):
            return term
        scales: dict[Expr | None, list[Expr]] = {}
        for scale, member in linear_parts(term):
            ring = Ring.ordered(lag, scale)
            top, bottom = ring.ratio(scale)
            if any(lag in free_symbols(part) for part in (ring.term(bottom), *ring.atoms) if part != lag):
                raise InputError(f"this is not a polynomial in {lag.name}", "use whole powers, and do not divide by it")
            for power, weight in enumerate(coefficients(top, ring.atoms.index(lag))):
                if weight:
                    scales.setdefault(_earlier(member, power), []).append(ring.factored(weight, bottom))
        summed = {member: normal(total(parts)) if parts[1:] else parts[0] for member, parts in scales.items()}
        return total(product(scale, member or ONE) for member, scale in summed.items())


def _series(text: str) -> list[re.Match[str]]:
    """The indexed names in the text whose index is a time."""
    indexed = (found for found in INDEXED.finditer(text) if found[0].partition("(")[0].strip() not in ARITY)
    return [found for found in indexed if re.fullmatch(r"[a-z]\s*([-+]\s*\d+)?", _index(found))]


def _index(found: re.Match[str]) -> str:
    return next(group for group in found.groups() if group is not None).strip()


def _earlier(member: Expr | None, steps: int) -> Expr | None:
    if not isinstance(member, Index):
        return member
    index = member.indices[0]
    offset = constant_value(substitute(index, dict.fromkeys(free_symbols(index), ZERO))) or 0
    return member.base[shifted(normal(index - offset), int(offset) - steps), *member.indices[1:]]
