"""Polynomials and sign formulas from text, and their truth at rational points by plain arithmetic."""

from itertools import product

from flint import fmpq

from symgum.algebra.claims import Placed
from symgum.algebra.first_order import FirstOrder
from symgum.algebra.points import Point
from symgum.algebra.projection import Space
from symgum.algebra.reals import rational
from symgum.algebra.ring import Ring
from symgum.algebra.signs import NEGATIVE, NULL, POSITIVE, RELATIONS, Flag, Join, Sign
from symgum.algebra.work import Work
from symgum.syntax.plain_reader import read_expr, read_formula
from symgum.terms import Sym

NAMES = tuple(map(Sym, "abcx"))
RING = Ring(NAMES)
X = 3
VALUES = [*map(fmpq, (-2, -1, 0, 1, 2)), fmpq(1, 2)]


def rows(table):
    return [tuple(cell.strip() for cell in line.split(";")) for line in table.strip().splitlines()]


def poly(text):
    return RING.ratio(read_expr(text))[0]


def problem(text):
    return FirstOrder(read_formula(text), NAMES)


def node(text):
    return problem(text).node


def spelled(formula):
    """The same text for formulas that differ only in the order of their parts."""
    match formula:
        case Sign(polynomial, signs):
            return f"{polynomial} {RELATIONS[signs]} 0"
        case Join(every, parts):
            return "(" + (" and " if every else " or ").join(sorted(map(spelled, parts))) + ")"
        case Flag(block, holds):
            return f"{'some' if holds else 'no'} {sorted(block.variables)}: {spelled(block.body)}"
    return str(formula)


def holds(formula, values):
    match formula:
        case Sign(polynomial, signs):
            value = polynomial(*values, *[fmpq(0)] * (polynomial.context().nvars() - len(values)))
            return bool(signs & (NULL if value == 0 else POSITIVE if value > 0 else NEGATIVE))
        case Join(every, parts):
            return (all if every else any)(holds(part, values) for part in parts)
    assert isinstance(formula, bool)
    return formula


def is_equivalent(one, other):
    return Placed(one, range(3), 8, Work()).is_equivalent(other)


def grid(dimension):
    return product(VALUES, repeat=dimension)


def factor(space, text):
    (found,) = space.factors(poly(text))
    return found


def point(text, origin=None):
    """Coordinates are numbers, or `POLYNOMIAL @ n` for its real root number n, from 0, over the earlier ones."""
    found = origin or Point(Space(len(NAMES), Work()))
    for coordinate in filter(None, text.split(",")):
        equation, _, index = coordinate.partition("@")
        if index:
            found = found.at(found.roots(factor(found.space, equation))[int(index)])
        else:
            found = found.at(rational(poly(equation)(*[fmpq(0)] * len(NAMES))))
    return found


def random_polynomial(random, names, degree):
    """Sparse and with small coefficients, so that it often shares roots with another, or loses degree."""
    terms = [
        "*".join([str(random.choice([1, 1, -1, -1, 2, -2])), *random.choices(names, k=random.randint(n == 0, degree))])
        for n in range(random.randint(1, 3))
    ]
    return "(" + " + ".join(terms) + ")"


def random_formula(random, names, size, degree=2):
    if size == 1:
        sides = [random_polynomial(random, names, degree) for _ in range(random.choice([1, 1, 1, 2]))]
        return f"{'*'.join(sides)} {random.choice(list(RELATIONS.values()))} 0"
    left = random.randint(1, size - 1)
    parts = [random_formula(random, names, n, degree) for n in (left, size - left)]
    return "(" + random.choice([" and ", " and ", " or "]).join(parts) + ")"
