"""Removes the quantifiers that algebra alone can remove, and makes the others smaller."""

from collections import Counter
from collections.abc import Iterator

from symgum.algebra.blocks import (
    Block,
    block_of,
    is_quantified,
    known_from,
    map_signs,
    signs_in,
    simplify,
    variables_in,
)
from symgum.algebra.inequalities import fourier_motzkin, one_quadratic, test_points
from symgum.algebra.projection import coefficients
from symgum.algebra.ring import Poly
from symgum.algebra.signs import (
    NEGATIVE,
    NULL,
    POSITIVE,
    Flag,
    Join,
    Node,
    Sign,
    join,
    leaves,
    map_leaves,
    negate,
    required,
    sign,
)
from symgum.algebra.splitting import (
    NONZERO,
    Branch,
    Rule,
    combine_equations,
    reduce_by_equation,
    solve_linear,
    solve_outright,
    solve_quadratic,
    split,
    split_equations,
)
from symgum.algebra.work import Work

_FOR_FULL_PRESOLVE = 150_000


def presolve(node: Node, work: Work, lightly: bool = False) -> Node:
    """An equivalent formula. Done `lightly`, or if the polynomials swell, it takes only the cheapest steps."""
    if not lightly:
        with work.attempt(_FOR_FULL_PRESOLVE):
            return _presolve(node, _ALL_RULES, work)
    return _presolve(node, _LIGHT_RULES, work)


def _presolve(node: Node, rules: tuple[Rule, ...], work: Work) -> Node:
    def change(leaf: Sign | Flag) -> Node:
        if isinstance(leaf, Sign):
            return leaf
        found = _exists(block_of(leaf).variables, _presolve(block_of(leaf).body, rules, work), rules, work)
        return found if leaf.holds else negate(found)

    return simplify(map_leaves(node, change))


def _exists(variables: tuple[int, ...], body: Node, rules: tuple[Rule, ...], work: Work) -> Node:
    if isinstance(body, Join) and not body.every:
        return join(False, (_exists(variables, part, rules, work) for part in body.parts))
    parts, bound_twice = [], {n for n, times in Counter(_bound_in(body)).items() if times > 1}
    for part in required(body):  # a block within a block joins it
        inner = block_of(part) if isinstance(part, Flag) and part.holds else None
        if inner and not bound_twice.intersection(inner.variables):
            variables, part = variables + inner.variables, inner.body
        parts.append(part)
    branches = split(Branch(variables, join(True, parts)), rules, work)
    return join(False, (_finish(branch, rules, work) for branch in branches))


def _bound_in(node: Node) -> Iterator[int]:
    """Copies of a block share its variables."""
    for leaf in leaves(node):
        if isinstance(leaf, Flag):
            yield from (*block_of(leaf).variables, *_bound_in(block_of(leaf).body))


def _finish(branch: Branch, rules: tuple[Rule, ...], work: Work) -> Node:
    used = variables_in(branch.body)
    variables = tuple(n for n in branch.unknowns if n in used)
    methods = (fourier_motzkin, one_quadratic, test_points) if rules is _ALL_RULES else (fourier_motzkin,)
    options = [(n, *apart(branch.body, (n,))) for n in reversed(variables)]
    for method in methods:
        for n, outside, inside in sorted(options, key=lambda option: len(required(option[2]))):
            if not is_quantified(inside) and (found := method(inside, n, known_from(outside))) is not None:
                return _exists(variables, simplify(join(True, [outside, found])), rules, work)
    outside, inside = apart(branch.body, variables)
    return join(True, [outside, Flag(Block(variables, inside), True) if variables else inside])


def apart(node: Node, variables: tuple[int, ...]) -> tuple[Node, Node]:
    """The required parts that are without the variables, and the others."""
    parts = [(variables_in(part).isdisjoint(variables), part) for part in required(node)]
    return join(True, [part for free, part in parts if free]), join(True, [part for free, part in parts if not free])


def _lower_powers(branch: Branch) -> list[Branch] | None:
    """Put x for x**2 where x has only even powers, but for comparisons of x itself that this leaves true."""
    comparisons, known = list(signs_in(branch.body)), known_from(branch.body)
    for n in branch.unknowns:
        if having := [leaf for leaf in comparisons if leaf.poly.degrees()[n] > 0]:
            gens = having[0].poly.context().gens()
            others = [leaf for leaf in having if leaf.poly != gens[n]]
            sided = any(leaf.poly == gens[n] and leaf.signs not in (NULL, NONZERO) for leaf in having)
            if sided and known.get(str(gens[n]), NEGATIVE) & NEGATIVE:
                continue
            if others and not any(powers[n] % 2 for leaf in others for powers in leaf.poly.monoms()):
                return [branch._replace(body=_halved(branch.body, n, gens[n]))]
    return None


def _halved(body: Node, variable: int, gen: Poly) -> Node:
    strides = [1 + (n == variable) for n in range(gen.context().nvars())]
    halved = map_signs(body, lambda leaf: leaf if leaf.poly == gen else sign(leaf.poly.deflate(strides), leaf.signs))
    return join(True, [sign(gen, POSITIVE | NULL), halved])


def _take_square_root(branch: Branch) -> list[Branch] | None:
    """Solve a*x**2 + c == 0 for the last unknown, which is how a square root leaves a formula."""
    left = variables_in(branch.body).intersection(branch.unknowns)
    if len(left) != 1 or is_quantified(branch.body):
        return None
    terms = [coefficients(equation, min(left)) for equation in branch.equations()]
    return solve_quadratic(branch) if any(len(c) == 3 and c[1].is_zero() for c in terms) else None


_LIGHT_RULES: tuple[Rule, ...] = (solve_outright, split_equations, _lower_powers)
_ALL_RULES = (*_LIGHT_RULES, reduce_by_equation, solve_linear, combine_equations, _take_square_root)
