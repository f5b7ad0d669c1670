"""Sign formulas as a person prints them: `-1 <= x <= 1`, `y == x*(2*x**2 - 1)`, `b**2 >= 4*a*c`."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from symgum.algebra.blocks import block_of
from symgum.algebra.first_order import MARK, FirstOrder
from symgum.algebra.polynomials import Profile, profile, variables_of
from symgum.algebra.projection import coefficients
from symgum.algebra.ring import Poly, Ring, fraction, primitive
from symgum.algebra.signs import NULL, RELATIONS, Flag, Join, Node, Sign, mirror, negate, sign
from symgum.syntax.plain_printer import plain
from symgum.terms import (
    FALSE,
    MIRRORED,
    ONE,
    TRUE,
    ZERO,
    Add,
    Div,
    Expr,
    Formula,
    Mul,
    Neg,
    Num,
    Rel,
    Sym,
    Term,
    all_of,
    any_of,
    exists,
    forall,
    fresh,
    product_of,
    sum_of,
)

_MOST_TO_COLLECT = 10  # variables


def names_in(problem: FirstOrder) -> list[Expr]:
    """The ring's variables, all different and where possible as the user wrote them."""
    names, taken = list(problem.free), set(map(plain, problem.free))
    for written in problem.bound.values():
        like = Sym("z") if written.name.startswith(MARK) else written
        names.append(name := fresh(like, taken) if like.name in taken else like)
        taken.add(name.name)
    return names


class Phrasing:
    """`names` are the variables of the polynomials to come. Within a term they go in alphabetical order.

    A comparison of degree 2 or more in the variable `focus` is written in its powers.
    """

    def __init__(self, names: Sequence[Expr], focus: int | None = None) -> None:
        self.names, self.focus = names, focus
        self.ring = Ring(sorted(names, key=plain))
        self._images = [self.ring.gens[name] for name in names] or [self.ring.one]
        self._written: dict[tuple[Profile, Profile], Expr] = {}
        self._roots: dict[tuple[Profile, int], Expr] = {}
        self._said: dict[tuple[str, int], Rel] = {}

    def expression(self, top: Poly, bottom: Poly | None = None) -> Expr:
        bottom = top**0 if bottom is None else bottom
        if (key := (profile(top), profile(bottom))) not in self._written:
            self._written[key] = tidy(self.ring, self._sorted(top), self._sorted(bottom))
        return self._written[key]

    def expanded(self, poly: Poly) -> Expr:
        return self.ring.term(self._sorted(poly))

    def in_powers(self, poly: Poly, variable: int) -> Expr:
        return sum_of(_by_powers(self.ring, self._sorted(poly), self.ring.atoms.index(self.names[variable])))

    def formula(self, node: Node) -> Formula:
        match node:
            case Sign():
                return self._conjunction([node])
            case Join(True, parts):
                others = [self.formula(part) for part in parts if not isinstance(part, Sign)]
                return all_of(
                    [self._conjunction([p for p in parts if isinstance(p, Sign)]), *sorted(others, key=printed_length)]
                )
            case Join(False, parts):
                return any_of(sorted(map(self.formula, parts), key=lambda part: (printed_length(part), plain(part))))
            case Flag(_, holds):
                block = block_of(node)
                variables = [name for n in block.variables if isinstance(name := self.names[n], Sym)]
                return (exists if holds else forall)(
                    variables, self.formula(block.body if holds else negate(block.body))
                )
        return TRUE if node else FALSE

    def _sorted(self, poly: Poly) -> Poly:
        return poly.compose(*self._images, ctx=self.ring.context)

    def _conjunction(self, comparisons: list[Sign]) -> Formula:
        """A lower and an upper bound on one variable make a chain."""
        left = [found for leaf in comparisons if isinstance(found := sign(self._sorted(leaf.poly), leaf.signs), Sign)]
        left.sort(key=lambda leaf: (len(variables_of(leaf.poly)), variables_of(leaf.poly), len(leaf.poly)))
        said: list[Formula] = []
        while left:
            leaf = left.pop(0)
            chain, partner = next(self._chains(leaf, left), (self._comparison(leaf), None))
            left = [other for other in left if other is not partner]
            said.append(chain)
        return all_of(said)

    def _chains(self, leaf: Sign, others: list[Sign]) -> Iterator[tuple[Formula, Sign]]:
        used = variables_of(leaf.poly)
        alike = [other for other in others if variables_of(other.poly) == used]
        small = [other for other in others if len({*used, *variables_of(other.poly)}) == 2]
        for n in self._subjects(leaf.poly) if len(used) < 3 or leaf.poly.total_degree() == 1 else ():
            for other in [*alike, *(small if n == used[-1] else ())]:
                if n in self._subjects(other.poly):
                    upper, lower = sorted((self._solved(leaf, n), self._solved(other, n)), key=lambda rel: rel.op)
                    if upper.op in ("<", "<=") and lower.op in (">", ">="):
                        yield Rel(MIRRORED[lower.op], lower.right, lower.left) & upper, other

    def _subjects(self, poly: Poly) -> list[int]:
        """The variables that it can be solved for without dividing, the last first."""
        return [n for n in reversed(variables_of(poly)) if poly.derivative(n).is_constant()]

    def _solved(self, leaf: Sign, variable: int) -> Rel:
        slope = leaf.poly.derivative(variable)
        op = RELATIONS[leaf.signs if slope.leading_coefficient() > 0 else mirror(leaf.signs)]
        if (key := (profile(leaf.poly), variable)) not in self._roots:
            self._roots[key] = tidy(self.ring, -leaf.poly.subs({variable: 0}) / slope)
        return Rel(op, self.ring.atoms[variable], self._roots[key])

    def _comparison(self, leaf: Sign) -> Rel:
        key = str(leaf.poly), leaf.signs
        if key not in self._said:
            self._said[key] = min(self._wordings(leaf), key=lambda option: printed_length(option[0]) - option[1])[0]
        return self._said[key]

    def _wordings(self, leaf: Sign) -> Iterator[tuple[Rel, int]]:
        """Each with the number of extra characters that it is worth."""
        poly, op, ring = leaf.poly, RELATIONS[leaf.signs], self.ring
        used, factors = variables_of(poly), profile(poly).factors
        if self.focus is not None and len(factors) == 1 and len(poly) > 3:
            terms = coefficients(poly, n := ring.atoms.index(self.names[self.focus]))
            if len(terms) > 2:
                if terms[-1].leading_coefficient() < 0:
                    poly, op = -poly, MIRRORED[op]
                yield Rel(op, sum_of(_by_powers(ring, poly, n)), ZERO), 0
                return
        if len(factors) > 1:
            product = _factored(ring, poly)
            facing, product = (MIRRORED[op], product.arg) if isinstance(product, Neg) else (op, product)
            if isinstance(product, Mul):
                yield Rel(facing, product, ZERO), 14
        for rank, n in enumerate(self._subjects(poly)):
            solved = self._solved(leaf, n)
            if len(used) == 1 or poly.total_degree() > 1 or leaf.signs == NULL:
                yield solved, 8 - 2 * rank
            elif not isinstance(solved.right, Neg):
                yield solved, 2 * (len(used) == 2) - 2 * rank
        positive = ring.context.from_dict({powers: c for powers, c in poly.terms() if c > 0})
        sides = Rel(op, tidy(ring, positive), tidy(ring, positive - poly))
        yield sides, 1
        if constant := poly.subs(dict.fromkeys(used, 0)):
            yield Rel(op, tidy(ring, poly - constant), tidy(ring, -constant)), 1
        for n in used if len(poly) > 3 else ():
            terms = coefficients(poly, n)
            if len(terms) == 3 and terms[2].is_constant() and terms[1]:  # complete the square
                root = primitive(poly.derivative(n))
                root = root if max(root.coeffs()) > 0 else -root
                scale = root.derivative(n) ** 2 / terms[2]
                facing = op if scale.leading_coefficient() > 0 else MIRRORED[op]
                rest = root**2 - scale * poly
                worth = -2 if len(poly) <= 4 else 4 * len(profile(rest).factors)
                yield Rel(facing, ring.term(root) ** 2, tidy(ring, rest)), worth


def printed_length(term: Term) -> int:
    return len(plain(term).replace("**", "").replace("*", ""))


def tidy(ring: Ring, top: Poly, bottom: Poly | None = None) -> Expr:
    """The shorter of the factored and the expanded form, each over one denominator."""
    if top.is_zero():
        return ZERO
    bottom = ring.one if bottom is None else bottom
    common = top.gcd(bottom)
    top, bottom = top / common, bottom / common
    if len(top) == len(bottom) == 1:
        return ring.factored(top, bottom)
    above, below = primitive(top), primitive(bottom)
    scale = fraction(top.leading_coefficient() / above.leading_coefficient())
    scale /= fraction(bottom.leading_coefficient() / below.leading_coefficient())
    if max(below.terms(), key=lambda term: (not any(term[0]), term[0]))[1] < 0:
        above, below = -above, -below
    above, below = above * scale.numerator, below * scale.denominator
    if below.is_one():
        expanded = _collected(ring, above)
    else:
        expanded = (_collected(ring, above) if max(above.coeffs()) > 0 else -_collected(ring, -above)) / ring.term(
            below
        )
    if all([power for _, power in profile(side).factors] == [1] for side in (top, bottom)):
        return expanded
    factored = _factored(ring, top, bottom)
    return factored if printed_length(factored) <= printed_length(expanded) + 3 else expanded


def _factored(ring: Ring, top: Poly, bottom: Poly | None = None) -> Expr:
    """With `1 - x**2` for `(1 - x)*(x + 1)`, and with constants first in every factor if they are in one."""

    def neater(term: Expr) -> Expr:
        if not isinstance(term, Mul):
            return term.map(neater) if isinstance(term, Neg | Div) else term
        factors = list(term.factors)
        binomials = {f: ring.ratio(f)[0] for f in factors if isinstance(f, Add) and len(f.terms) == 2}
        for (p, one), (q, other) in combinations(binomials.items(), 2):
            if len(both := one * other) == 2 and p in factors and q in factors:
                factors[factors.index(p)] = ring.term(both)
                factors.remove(q)
        if any(isinstance(f, Add) and isinstance(f.terms[0], Num) for f in factors):
            ends = [f.terms if isinstance(f, Add) and isinstance(f.terms[-1], Num) else (f,) for f in factors]
            factors = [sum_of([terms[-1], *terms[:-1]]) for terms in ends]
        return product_of(factors)

    return neater(ring.factored(top, bottom))


def _collected(ring: Ring, poly: Poly) -> Expr:
    """Expanded or, if that is much shorter, in powers of one variable with factored coefficients."""
    options = [ring.term(poly)]
    for n in variables_of(poly) if len(poly) > 4 and 1 < len(variables_of(poly)) <= _MOST_TO_COLLECT else ():
        options.append(sum_of(sorted(_by_powers(ring, poly, n), key=lambda term: isinstance(term, Neg))))
    best = min(options, key=printed_length)
    return best if printed_length(best) < 0.8 * printed_length(options[0]) else options[0]


def _by_powers(ring: Ring, poly: Poly, variable: int) -> Iterator[Expr]:
    for power, coefficient in reversed(list(enumerate(coefficients(poly, variable)))):
        if coefficient:
            part = _factored(ring, coefficient)
            if power:
                gen = ring.term(ring.context.gen(variable) ** power)
                part = gen if part == ONE else -gen if part == -ONE else part * gen
            yield from part.terms if isinstance(part, Add) else [part]
