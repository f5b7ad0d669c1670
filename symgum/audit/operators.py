"""Sums, integrals and expectations, of which only linearity is used.

Each is linear on the functions for which it exists, so it extends to a linear map on all functions. An atom stands for
that extension, and so a body may be split into parts that do not converge.
"""

from collections.abc import Callable
from itertools import count

from symgum.audit.polynomials import SCALAR, Atom, Poly, constant, monomial, total

OUTCOME = Atom("outcome")  # a random variable is a function of this, and E binds it
INFINITY = Atom("inf")


def binds(atom: Atom) -> bool:
    """Whether its first argument is a body, in a variable that the name gives."""
    return isinstance(atom.name, tuple) and atom.name[0] in ("sum", "integral", "E")


def linear(name: str, variable: Atom, body: Poly, ends: tuple[Poly, ...], is_nonzero: Callable[[Atom], bool]) -> Poly:
    """What does not move comes out. A divisor must be known not to be zero, since the range may be empty."""
    parts = []
    for (powers, word), c in body.terms:
        fixed = {a: p for a, p in powers if variable not in a.inside and (p > 0 or is_nonzero(a))}
        moving = [n for n, letter in enumerate(word) if variable in letter.inside]
        start, stop = (moving[0], moving[-1] + 1) if moving else (0, 0)
        inner = monomial({a: p for a, p in powers if a not in fixed}, word[start:stop])
        shape = (word[start].shape[0], word[stop - 1].shape[1]) if moving else SCALAR
        bound = next(atom for atom in map(Atom, count()) if atom not in inner.inside)
        whole = _closed_form(name, variable, inner, ends)
        whole = whole or Atom((name, bound.name), (inner.renamed(variable, bound), *ends), shape).poly
        parts.append(monomial(fixed, word[:start], c) * whole * monomial({}, word[stop:]))
    return total(parts)


def _closed_form(name: str, variable: Atom, body: Poly, ends: tuple[Poly, ...]) -> Poly | None:
    if name == "E":
        return body if body.number == 1 else None
    (low, high), degree = ends, next((k for k in range(9) if body == variable.poly**k), None)
    if degree is None or INFINITY in low.inside | high.inside:
        return None
    if name == "integral":
        return (high ** (degree + 1) - low ** (degree + 1)) * constant(degree + 1) ** -1
    return high - low + constant(1) if degree == 0 else None
