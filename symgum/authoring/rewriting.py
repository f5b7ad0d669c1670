"""The next line of a calculation, written by the engine. Each is only a proposal."""

from collections.abc import Sequence
from dataclasses import replace
from typing import cast

from symgum.algebra.ring import Poly, Ring, factor, normal
from symgum.algebra.shapes import holds_matrix
from symgum.authoring import linearity, matrix_forms
from symgum.authoring.linearity import Holds, exponent_of, with_variances
from symgum.authoring.normal_forms import normal_form
from symgum.errors import InputError
from symgum.syntax.plain_printer import plain
from symgum.terms import (
    MOMENTS,
    ONE,
    Bind,
    Call,
    Expr,
    Formula,
    Matrix,
    Num,
    Pow,
    Term,
    exp,
    free_symbols,
    is_matrix,
    substitute,
    walk,
)
from symgum.terms.tidy import total


def by_sympy(term: Expr, method: str) -> Expr:
    from symgum.terms.sympy_bridge import from_sympy, to_sympy  # imports SymPy

    return cast(Expr, from_sympy(getattr(to_sympy(term), method)(), free_symbols(term)))


def expanded(term: Expr, holds: Holds) -> Expr:
    if any(isinstance(node, Matrix) for node in walk(term)):
        return normal_form(term, ())
    return matrix_forms.expanded(term) if is_matrix(term) else _normal(linearity.expanded(term, holds))


def factored(term: Expr) -> Expr:
    return matrix_forms.factored(term) if is_matrix(term) else with_variances(factor(term))


def differentiated(term: Expr, known: Sequence[Formula], holds: Holds) -> Expr:
    if not (isinstance(term, Bind) and term.op == "derivative"):
        return term.map(lambda part: differentiated(part, known, holds))
    if not holds_matrix(term):
        slope = by_sympy(replace(term, body=_with_plain_moments(term.body, holds)), "doit")
        return min(slope, _with_numbers_gathered(slope), key=lambda form: len(plain(form)))
    slope = normal_form(term, [claim for claim in known if not _has_derivative(claim)])  # which may set it to zero
    if _has_derivative(slope):
        raise InputError(f"no rule gives {plain(term)}", "write the next line with .eq(...), or cite it")
    return matrix_forms.expanded(slope) if is_matrix(slope) else slope


def _with_numbers_gathered(term: Expr) -> Expr:
    """SymPy multiplies a number into a bracket, and so leaves `a*(2*x - 2*c)/2`."""
    from symgum.terms.sympy_bridge import from_sympy, to_sympy

    sums = [node for node in walk(term) if isinstance(node, Bind) and node.op == "sum"]
    term = substitute(term, {node: replace(node, body=_with_numbers_gathered(node.body)) for node in sums})
    number, rest = to_sympy(term).as_content_primitive()
    return cast(Expr, from_sympy(number * rest, free_symbols(term)))


def _has_derivative(term: Term) -> bool:
    return any(isinstance(node, Bind) and node.op == "derivative" for node in walk(term))


def entries(zero: Expr) -> list[Expr]:
    """Of an explicit matrix; a number is its own."""
    value = normal_form(zero, ()) if is_matrix(zero) else zero
    return [entry for row in value.rows for entry in row] if isinstance(value, Matrix) else [zero]


def _with_plain_moments(term: Expr, holds: Holds) -> Expr:
    """SymPy does not know that moments are linear."""
    if isinstance(term, Call) and term.name in MOMENTS:
        return expanded(term, holds)
    return term.map(lambda part: _with_plain_moments(part, holds))


def collected(term: Expr, atoms: Sequence[Expr]) -> Expr:
    """A sum with one term for each power of the atoms, highest first."""
    if is_matrix(term):
        return matrix_forms.collected(term, atoms)
    ring = Ring.ordered(term, *atoms)
    rest, bottom = ring.ratio(term)
    parts = []
    for atom in atoms:
        rest, *coefficients = _coefficients(ring, rest, bottom, atom)
        powers = [(power, poly) for power, poly in enumerate(coefficients, 1) if not poly.is_zero()]
        parts += [_times(_quotient(ring, poly, bottom), _power(atom, power)) for power, poly in reversed(powers)]
    return total([*parts, _normal(ring.term(rest)) if bottom.is_one() else _quotient(ring, rest, bottom)])


def square_completed(term: Expr, variable: Expr) -> Expr:
    """Inside any exponentials, as in a product of Gaussian densities."""
    if powers := {node: power for node in walk(term) if (power := exponent_of(node)) and variable in walk(power)}:
        return substitute(term, {node: exp(square_completed(power, variable)) for node, power in powers.items()})
    if is_matrix(variable):
        return matrix_forms.square_completed(term, variable)
    ring = Ring.ordered(term, variable)
    top, bottom = ring.ratio(term)
    if len(coefficients := _coefficients(ring, top, bottom, variable)) != 3:
        raise InputError(f"{plain(term)} is not quadratic in {plain(variable)}")
    constant, linear, square = coefficients
    shift = _quotient(ring, linear, 2 * square)
    centred = variable if linear.is_zero() else variable + shift
    lowest = _quotient(ring, 4 * square * constant - linear**2, 4 * square * bottom)
    return total([_times(_quotient(ring, square, bottom), centred**2), lowest])


def _quotient(ring: Ring, top: Poly, bottom: Poly) -> Expr:
    whole = ring.term(top) / ring.term(bottom)
    return ring.factored(top, bottom) if (lower := _roots_squared(whole)) == whole else factor(lower)


def _normal(term: Expr) -> Expr:
    return term if (lower := _roots_squared(term)) == term else normal(lower)


def _roots_squared(term: Expr) -> Expr:
    """`sqrt(a)**3` as `a*sqrt(a)`: to a ring, a root and its radicand are strangers."""
    match term:
        case Pow(Call("sqrt", (radicand,)) as root, Num(power)) if power.denominator == 1 and power > 1:
            return radicand ** (int(power) // 2) * root ** (int(power) % 2)
    return term.map(_roots_squared)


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
    return with_variances(atom if power == 1 else atom**power)


def _times(scale: Expr, term: Expr) -> Expr:
    return term if scale == ONE else -term if scale == -ONE else scale * term
