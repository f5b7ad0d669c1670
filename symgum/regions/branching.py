"""Splits a system into disjoint branches, in each of which the equations of degree 1 and 2 are solved."""

from collections.abc import Iterator
from math import prod

from symgum.algebra.bareiss import cramer
from symgum.algebra.blocks import apart, signs_in, variables_in
from symgum.algebra.decision import is_satisfiable
from symgum.algebra.polynomials import profile, variables_of
from symgum.algebra.projection import coefficients
from symgum.algebra.ring import Poly
from symgum.algebra.signs import NULL, POSITIVE, Node, Sign, join, required, sign
from symgum.algebra.simplifying import NONZERO, simplify
from symgum.algebra.splitting import LINEAR_RULES, equations_in, in_turn, split_any_equation
from symgum.algebra.steps import Branch, split
from symgum.algebra.virtual import Value, at_value
from symgum.algebra.work import Work

_RULES = in_turn(LINEAR_RULES, split_any_equation)
_FOR_THE_SINGULAR_CASE = 30_000
_WORTH_A_DETERMINANT = 3  # two equations come out well by pivoting


def branches(start: Branch, work: Work) -> Iterator[Branch]:
    return (branch for part in _by_determinant(start, work) for branch in _with_roots(part, work))


def _with_roots(start: Branch, work: Work) -> Iterator[Branch]:
    for branch in split(start, _RULES, work):
        cases = _by_quadratic(branch, work)
        yield from (end for case in cases for end in _with_roots(case, work)) if cases else [branch]


def _by_quadratic(branch: Branch, work: Work) -> list[Branch]:
    """The two simple roots of a quadratic equation, the double one, and a case for a lower degree."""
    options = [(eq, n) for eq in equations_in(branch) for n in branch.unknowns if eq.degrees()[n] == 2]
    if not options:
        return []
    equation, n = min(options, key=lambda o: (len(set(variables_of(o[0])).intersection(branch.unknowns)), len(o[0])))
    c, b, a = coefficients(equation, n)
    discriminant, proper = b * b - 4 * a * c, _assuming(_replacing(branch, [equation]), sign(a, NONZERO))
    outside = prod((factor.poly ** (power // 2) for factor, power in profile(discriminant).factors), start=a**0)
    roots = [Value(-b, 2 * a, side * outside, discriminant / outside**2) for side in (1, -1)]
    distinct = _assuming(proper, sign(discriminant, POSITIVE))
    # The double root would leave an equation in the other unknowns, and so on: a sphere would have two cases for each.
    if _leaves_freedom(distinct, discriminant, work):
        ranges = [_assuming(proper, sign(discriminant, POSITIVE | NULL)), distinct]
    else:
        ranges = [distinct, distinct, _assuming(proper, sign(discriminant, NULL))]
        roots.append(Value(-b, 2 * a))
    cases = [_solving(where, n, root) for where, root in zip(ranges, roots, strict=True)]
    return [*cases, _assuming(_replacing(branch, [equation], b * equation.context().gen(n) + c), sign(a, NULL))]


def _leaves_freedom(distinct: Branch, discriminant: Poly, work: Work) -> bool:
    """Whether the discriminant is positive somewhere, and has unknowns that no equation is left to fix."""
    unknowns = set(distinct.unknowns)
    if unknowns.isdisjoint(variables_of(discriminant)):
        return False
    if any(leaf.signs == NULL and unknowns & variables_in(leaf) for leaf in signs_in(distinct.body)):
        return False
    return is_satisfiable(distinct.body, discriminant.context().nvars(), work)


def _by_determinant(branch: Branch, work: Work) -> list[Branch]:
    """Cramer's rule, so that a square linear system with a nonzero determinant is one case, not one for each pivot."""
    unknowns = branch.unknowns
    system = [poly for poly in equations_in(branch) if not profile(poly).degrees.keys().isdisjoint(unknowns)]
    if not len(system) == len(unknowns) >= _WORTH_A_DETERMINANT:
        return [branch]
    rows = [[*map(poly.derivative, unknowns), -poly.subs(dict.fromkeys(unknowns, 0))] for poly in system]
    if any(set(variables_of(entry)).intersection(unknowns) for row in rows for entry in row if not entry.is_constant()):
        return [branch]
    tops, determinant = cramer(rows, system[0] ** 0, work)
    if determinant.is_constant():
        return [branch]
    regular = _replacing(branch, system)
    for n, top in zip(unknowns, tops, strict=True):
        common = top.gcd(determinant)
        regular = _solving(regular, n, Value(top / common, determinant / common))
    regular, singular = (
        _assuming(regular, simplify(sign(determinant, NONZERO))),
        _assuming(branch, sign(determinant, NULL)),
    )
    needed = join(True, [apart(singular.body, unknowns)[0], *(sign(top, NULL) for top in tops)])
    with work.attempt(_FOR_THE_SINGULAR_CASE):
        if not is_satisfiable(needed, determinant.context().nvars(), work):
            return [regular]
    return [regular, singular]


def _assuming(branch: Branch, condition: Node) -> Branch:
    return branch._replace(body=join(True, [condition, branch.body]), assumed=(*branch.assumed, condition))


def _solving(branch: Branch, variable: int, value: Value) -> Branch:
    unknowns = tuple(n for n in branch.unknowns if n != variable)
    return Branch(unknowns, at_value(branch.body, variable, value), (*branch.solved, (variable, value)), branch.assumed)


def _replacing(branch: Branch, old: list[Poly], *new: Poly) -> Branch:
    """With other equations in place of some."""
    rest = [p for p in required(branch.body) if not (isinstance(p, Sign) and p.signs == NULL and p.poly in old)]
    return branch._replace(body=join(True, [*(sign(poly, NULL) for poly in new), *rest]))
