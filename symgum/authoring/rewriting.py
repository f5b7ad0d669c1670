"""The next line of a calculation, written by the engine. Each is only a proposal."""

from collections.abc import Sequence
from typing import cast

from symgum.algebra.ring import Poly, Ring, factor
from symgum.errors import InputError
from symgum.syntax.plain_printer import plain
from symgum.terms import ONE, ZERO, Add, Call, Expr, Var, free_symbols, is_matrix, sum_of


def by_sympy(term: Expr, method: str) -> Expr:
    from symgum.terms.sympy_bridge import from_sympy, to_sympy  # imports SymPy

    return cast(Expr, from_sympy(getattr(to_sympy(term), method)(), free_symbols(term)))


def expanded(term: Expr) -> Expr:
    if is_matrix(term):
        return by_sympy(term, "expand")
    ring = Ring.ordered(term)
    top, bottom = ring.ratio(term)
    if len(bottom) > 1:
        return ring.term(top) / ring.term(bottom)
    return sum_of(ring.factored(ring.context.from_dict({powers: scale}), bottom) for powers, scale in top.terms())


def collected(term: Expr, atoms: Sequence[Expr]) -> Expr:
    """A sum with one term for each power of the atoms, highest first."""
    ring = Ring.ordered(term, *atoms)
    rest, bottom = ring.ratio(term)
    parts = []
    for atom in atoms:
        rest, *coefficients = _coefficients(ring, rest, bottom, atom)
        powers = [(power, poly) for power, poly in enumerate(coefficients, 1) if not poly.is_zero()]
        parts += [_times(ring.factored(poly, bottom), _power(atom, power)) for power, poly in reversed(powers)]
    return _plus(parts, ring.term(rest) if bottom.is_one() else ring.factored(rest, bottom))


def square_completed(term: Expr, variable: Expr) -> Expr:
    ring = Ring.ordered(term, variable)
    top, bottom = ring.ratio(term)
    if len(coefficients := _coefficients(ring, top, bottom, variable)) != 3:
        raise InputError(f"{plain(term)} is not quadratic in {plain(variable)}")
    constant, linear, square = coefficients
    shift = factor(ring.term(linear) / ring.term(2 * square))
    centred = variable if linear.is_zero() else variable + shift
    lowest = factor(ring.term(4 * square * constant - linear**2) / ring.term(4 * square * bottom))
    return _plus([_times(ring.factored(square, bottom), centred**2)], lowest)


def _coefficients(ring: Ring, top: Poly, bottom: Poly, atom: Expr) -> list[Poly]:
    """Of `top`, from the constant one up."""
    if atom not in ring.gens or atom in ring.used(bottom):
        raise InputError(f"this is not a polynomial in {plain(atom)}", "name a symbol that is not in a denominator")
    found: list[Poly] = []
    while not found or not top.is_zero():
        top, remainder = divmod(top, ring.gens[atom])
        found.append(remainder)
    return found


def _power(atom: Expr, power: int) -> Expr:
    if isinstance(atom, Call) and atom.name == "Cov" and atom.args[0] == atom.args[1]:
        atom = Var(atom.args[0])
    return atom if power == 1 else atom**power


def _times(scale: Expr, term: Expr) -> Expr:
    return term if scale == ONE else -term if scale == -ONE else scale * term


def _plus(parts: list[Expr], rest: Expr) -> Expr:
    return sum_of([*parts, *(rest.terms if isinstance(rest, Add) else [rest] * (rest != ZERO))])
