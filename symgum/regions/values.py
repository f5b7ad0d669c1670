"""Terms for the values that solving gives: quotients, square roots and roots of polynomials."""

from fractions import Fraction

from symgum.algebra.points import univariate
from symgum.algebra.polynomials import profile
from symgum.algebra.projection import coefficients
from symgum.algebra.reals import Real, real_roots
from symgum.algebra.ring import Poly, Ring, atoms_of, fraction, primitive
from symgum.algebra.splitting import equations_in, shortened
from symgum.algebra.steps import Branch
from symgum.algebra.surds import square_part, square_root
from symgum.algebra.virtual import Value, with_root
from symgum.proof.record import Prose
from symgum.regions.phrasing import Phrasing, tidy
from symgum.syntax.plain_printer import plain
from symgum.terms import Bind, Call, Expr, Sym, decimal, expr, free_symbols, rational_value, sqrt, substitute, walk

_PLACES = 10**6


def simplest(term: Expr) -> Expr:
    """A tidy term that is equal wherever this one is defined, with squares of square roots worked out."""
    nested = [outer for outer in _radicals_in(term) if _radicals_in(outer.args[0])]
    term = substitute(term, {outer: square_root(simplest(outer.args[0])) for outer in nested})
    radicals = _radicals_in(term)
    atoms = {atom for part in (term, *(radical.args[0] for radical in radicals)) for atom in atoms_of(part)}
    ring = Ring(sorted(atoms, key=lambda atom: (not isinstance(atom, Sym), plain(atom))))
    (top, bottom), tidied = ring.ratio(term), {}
    for n, atom in enumerate(ring.atoms):
        if isinstance(atom, Call) and atom.name == "sqrt":
            (above, below), gen = ring.ratio(atom.args[0]), ring.gens[atom]
            if below.is_one():
                top, bottom = (even + odd * gen for even, odd in (with_root(p, n, above) for p in (top, bottom)))
                is_shorter_on_top = top.degrees()[n] == 1 if above.is_constant() else not top % above
                if is_shorter_on_top and not bottom % gen:  # as sqrt(a) is than a/sqrt(a)
                    even, odd = with_root(top * gen, n, above)
                    top, bottom = even + odd * gen, bottom / gen * above
                tidied[atom] = sqrt(tidy(ring, above))
    return term if bottom.is_zero() else substitute(tidy(ring, top, bottom), tidied)


def _radicals_in(term: Expr) -> list[Call]:
    return [node for node in walk(term) if isinstance(node, Call) and node.name == "sqrt"]


def value_term(value: Value, phrasing: Phrasing) -> Expr:
    if not value.radicand:
        return phrasing.expression(value.top, value.bottom)
    inside = primitive(value.radicand)
    content = fraction(value.radicand.leading_coefficient() / inside.leading_coefficient())
    outside, whole = square_part(content.numerator * content.denominator)
    radical = sqrt(phrasing.expression(inside * whole))
    if whole == 1 and inside.leading_coefficient() > 0 and not any(power % 2 for _, power in profile(inside).factors):
        radical = abs(phrasing.expression(inside.sqrt()))
    radical *= Fraction(outside, content.denominator)
    top, side, bottom = (phrasing.expression(inside**0 * poly) for poly in (value.top, value.side, value.bottom))
    return simplest((top + side * radical) / bottom)


def explicit(branch: Branch, phrasing: Phrasing) -> dict[Sym, Expr]:
    """The values, shortened by the equations that hold. No solved variable is left in them."""
    values: dict[Sym, Expr] = {}
    for variable, value in reversed(branch.solved):
        for equation in equations_in(branch):
            value = Value(*(shortened(part, equation, ()) if isinstance(part, Poly) else part for part in value))  # type: ignore[arg-type]
        term, name = value_term(value, phrasing), phrasing.names[variable]
        if isinstance(name, Sym):
            values[name] = term if (whole := substitute(term, values)) == term else simplest(whole)
    return dict(reversed(values.items()))


def root_term(poly: Poly, variable: int, index: int, phrasing: Phrasing) -> Expr:
    """Real root number `index`, from 0, of the polynomial in this variable."""
    terms, name = coefficients(poly, variable), phrasing.names[variable]
    if len(terms) == 2:
        return phrasing.expression(-terms[0], terms[1])
    if len(terms) == 3 and terms[2].is_constant():
        c, b, a = terms
        side = 1 if (index == 1) == (a.leading_coefficient() > 0) else -1
        return value_term(Value(-b, 2 * a, side, b * b - 4 * a * c), phrasing)
    bound = name if isinstance(name, Sym) else Sym("x")
    return Bind("root", bound, substitute(phrasing.expanded(poly), {name: bound}), (expr(index + 1),))


def number_term(number: Real) -> Expr:
    if number.degree == 1:
        return expr(fraction(number.low))
    phrasing = Phrasing([Sym("x")])
    poly = phrasing.ring.context.from_dict({(power,): c for power, c in enumerate(number.key[0]) if c})
    return root_term(poly, 0, number.index, phrasing)


def interval_note(unknown: Sym, value: Expr | None) -> Prose:
    """Where a named root of a polynomial with rational coefficients lies."""
    if not isinstance(value, Bind) or free_symbols(value):
        return ()
    poly = univariate(Ring([value.variable]).ratio(value.body)[0], 0)
    root = real_roots(poly)[int(rational_value(value.args[0]) or 1) - 1]
    while (steps := int((root.low * _PLACES).floor())) != (root.high * _PLACES).floor():
        root.halve()
    low, high = (Fraction(n, _PLACES) for n in (steps, steps + 1))
    below, above = (-decimal(-end) if end < 0 else decimal(end) for end in (low, high))
    return "Here ", (below <= unknown) & (unknown < above), ". "
