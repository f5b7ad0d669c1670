"""The algebraic steps on "some values of the unknowns satisfy the body". Search advises them, and they check it.

A step turns a branch into branches whose union says the same. Where it does not apply it gives none.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial, reduce
from itertools import zip_longest
from typing import NamedTuple

from symgum.algebra.blocks import apart, block_of, bound_in, for_some, map_signs, signs_in, variables_in
from symgum.algebra.claims import Placed
from symgum.algebra.polynomials import profile
from symgum.algebra.projection import coefficients
from symgum.algebra.ring import Poly
from symgum.algebra.signs import NEGATIVE, NULL, POSITIVE, Flag, Join, Node, Sign, join, negate, required, sign
from symgum.algebra.simplifying import NONZERO, always, known_from, simplify
from symgum.algebra.solver import run_z3
from symgum.algebra.virtual import Value, at_quotient, at_value, beside
from symgum.algebra.work import Work
from symgum.errors import RuleError

_MOST_NEW_COMPARISONS = 40
_FOR_A_REFUTATION = 10_000


class Branch(NamedTuple):
    """`solved` and `assumed` record the way here. A value may use the variables solved after it."""

    unknowns: tuple[int, ...]
    body: Node
    solved: tuple[tuple[int, Value], ...] = ()
    assumed: tuple[Node, ...] = ()
    pointwise: bool = False  # each point of the start is to meet the body of some end, at the values solved there


Step = partial[list[Branch]]  # one of `_STEPS`, with all its arguments but the branch
Advice = Callable[[Branch], Iterable[Step]]


def split(branch: Branch, advice: Advice, work: Work) -> Iterator[Branch]:
    """Take the first step advised that applies, again and again."""
    stack = [branch]
    while stack:
        branch = stack.pop()
        work.spend(sum(10 + len(leaf.poly) + len(leaf.poly) ** 2 / 500 for leaf in signs_in(branch.body)))
        branch = branch._replace(body=simplify(branch.body))
        if branch.body is not False:
            following = next(filter(None, (taken(step, branch) for step in advice(branch))), [])
            yield from [] if following else [branch]
            stack += reversed(following)


def taken(step: Step, branch: Branch) -> list[Branch]:
    if step.func not in (_POINTWISE if branch.pointwise else _STEPS):
        raise RuleError("this is no step of elimination")
    bound = set(bound_in(branch.body))
    return [] if bound and bound & variables_in(branch.body) else step(branch)  # or a change would confuse the two


def cases(choices: Sequence[Node], then: Sequence[Step], branch: Branch, disjoint: bool = True) -> list[Branch]:
    """A case for none of the choices, and one for each. Each case `then` takes its own step, if it has one."""
    found: list[Branch] = []
    for n, step in zip_longest([len(choices), *range(len(choices))], then):
        failed, chosen = choices[:n] if disjoint or n == len(choices) else [], choices[n : n + 1]
        truths = {id(choice): False for choice in failed} | {id(choice): True for choice in chosen}
        parts = [
            join(part.every, [truths.get(id(inner), inner) for inner in part.parts]) if isinstance(part, Join) else part
            for part in required(branch.body)
        ]
        assumed = (*map(negate, failed), *chosen)
        case = branch._replace(body=join(True, [*assumed, *parts]), assumed=(*branch.assumed, *assumed))
        found += step and taken(step, case) or [case]
    return found


def unwrap(block: Flag, branch: Branch) -> list[Branch]:
    """Add the variables of a required block to the unknowns."""
    if not block.holds or block not in (parts := required(branch.body)):
        return []
    body = join(True, [block_of(block).body, *(part for part in parts if part != block)])
    return [branch._replace(unknowns=branch.unknowns + block_of(block).variables, body=body)]


def solve(equations: Mapping[int, Poly], branch: Branch) -> list[Branch]:
    """Put in the roots of linear equations, each in an unknown of its own and with a slope that is not zero."""
    roots, is_usable = {}, _usable_in(branch.body)
    for n, equation in equations.items():
        degrees = profile(equation).degrees
        if n not in branch.unknowns or degrees.get(n) != 1 or degrees.keys() & equations.keys() != {n}:
            return []
        rest, slope = coefficients(equation, n)
        if not is_usable(equation, slope):
            return []
        roots[n] = Value(-rest, slope)

    def change(leaf: Node) -> Node:
        for n in sorted(variables_in(leaf) & roots.keys()):
            leaf = at_quotient(n, roots[n].top, roots[n].bottom, leaf) if isinstance(leaf, Sign) else leaf
        return leaf

    unknowns = tuple(n for n in branch.unknowns if n not in roots)
    body = map_signs(branch.body, change)
    return [branch._replace(unknowns=unknowns, body=body, solved=(*branch.solved, *roots.items()))]


def take_root(equation: Poly, variable: int, branch: Branch) -> list[Branch]:
    """Put in both roots of a*x**2 + c == 0, where a is not zero."""
    if variable not in branch.unknowns or equation.degrees()[variable] != 2:
        return []
    c, b, a = coefficients(equation, variable)
    if b or not _usable_in(branch.body)(equation, a):
        return []
    bodies = (at_value(branch.body, variable, Value(b, a, side, -a * c)) for side in (1, -1))
    return [branch._replace(body=join(True, [sign(a * c, NEGATIVE | NULL), body])) for body in bodies]


def _usable_in(body: Node) -> Callable[[Poly, Poly], bool]:
    """Whether an equation is required and a divisor is not zero. A step may change any equation, so none vouches."""
    known = known_from(join(True, [p for p in required(body) if isinstance(p, Sign) and p.signs != NULL]))
    return lambda equation, divisor: Sign(equation, NULL) in required(body) and always(divisor, NONZERO, known)


def subtract(equation: Poly, times: Callable[[Sign], Poly | None], scale: Poly, branch: Branch) -> list[Branch]:
    """Take some multiple of an equation from any comparisons. Those that are equations are scaled first."""

    def change(leaf: Sign) -> Node:
        if (multiple := times(leaf)) is None:
            return leaf
        return sign((leaf.poly * scale if leaf.signs == NULL else leaf.poly) - multiple * equation, leaf.signs)

    if not _usable_in(branch.body)(equation, scale):
        return []
    return [branch._replace(body=join(True, [Sign(equation, NULL), map_signs(branch.body, change)]))]


def eliminate(variable: int, branch: Branch) -> list[Branch]:
    """Remove an unknown that is in one comparison of low degree, or has only linear bounds."""
    outside, inside = apart(branch.body, [variable])
    found = _somewhere(inside, variable) if isinstance(inside, Sign) else _between(inside, variable, outside)
    if found is None or variable not in branch.unknowns:
        return []
    return [branch._replace(body=join(True, [outside, found]))]


def _somewhere(leaf: Sign, variable: int) -> Node | None:
    """A quadratic has a sign somewhere if its leading term has it, or if it changes sign."""
    c, *higher = coefficients(leaf.poly, variable)
    if len(higher) == 1 or leaf.signs == NONZERO:
        return join(False, [*(sign(term, NONZERO) for term in higher), sign(c, leaf.signs)])
    if len(higher) > 2:
        return None
    b, a = higher
    discriminant = b * b - 4 * a * c
    touches = join(True, [sign(a, NONZERO), sign(discriminant, NULL)]) if leaf.signs & NULL else False
    constant = join(True, [sign(a, NULL), sign(c, leaf.signs)])
    return join(False, [sign(a, leaf.signs & NONZERO), sign(discriminant, POSITIVE), touches, constant])


def _between(bounds: Node, variable: int, outside: Node) -> Node | None:
    """Linear bounds can be met if each lower one is below each upper one (Fourier and Motzkin)."""
    lower, upper, known = [], [], known_from(outside)
    for part in required(bounds):
        if not isinstance(part, Sign) or part.signs in (NULL, NONZERO) or part.poly.degrees()[variable] != 1:
            return None
        rest, slope = coefficients(part.poly if part.signs & POSITIVE else -part.poly, variable)
        if always(slope, POSITIVE, known):
            lower.append((rest, slope, part.signs & NULL))
        elif always(slope, NEGATIVE, known):
            upper.append((rest, slope, part.signs & NULL))
        else:
            return None
    if len(lower) * len(upper) > _MOST_NEW_COMPARISONS:
        return None
    return join(True, [sign(a * d - c * b, POSITIVE | weak & also) for b, a, weak in lower for d, c, also in upper])


def cover(shadow: Node, witnesses: Sequence[Sequence[tuple[int, Poly, int]]], branch: Branch) -> list[Branch]:
    """Replace the body by what it implies, if wherever that holds one of these lists of values satisfies the body."""
    if any(n not in branch.unknowns for values in witnesses for n, _, _ in values):
        return []
    pieces = [reduce(lambda body, value: beside(body, *value), values, branch.body) for values in witnesses]
    gaps = [branch.body, negate(shadow)], [shadow, *map(negate, pieces)]
    is_exact = all(run_z3(join(True, gap), linear=True)[0] is False for gap in gaps)
    return [branch._replace(body=shadow)] if is_exact else []


def halve(variable: int, branch: Branch) -> list[Branch]:
    """Put x for x**2 where the unknown x has only even powers, but for comparisons of x that this leaves true."""
    having = [leaf for leaf in signs_in(branch.body) if variable in profile(leaf.poly).degrees]
    if not having or variable not in branch.unknowns:
        return []
    gen = having[0].poly.context().gen(variable)
    odd = [leaf for leaf in having if variable in profile(leaf.poly).odd]
    is_upper_half = always(gen, POSITIVE | NULL, known_from(branch.body))
    if not all(leaf.poly == gen and (is_upper_half or leaf.signs in (NULL, NONZERO)) for leaf in odd):
        return []
    strides = [1 + (n == variable) for n in range(gen.context().nvars())]
    body = map_signs(branch.body, lambda s: s if s.poly == gen else sign(s.poly.deflate(strides), s.signs))
    return [branch._replace(body=join(True, [sign(gen, POSITIVE | NULL), body]))]


def refute(variables: set[int], branch: Branch) -> list[Branch]:
    """End the branch, if the required comparisons in these few variables contradict each other."""
    few = [part for part in required(branch.body) if isinstance(part, Sign) and variables_in(part) <= variables]
    with (work := Work()).attempt(_FOR_A_REFUTATION):
        if not Placed(for_some(variables, join(True, few)), (), len(variables), work).truth():
            return [branch._replace(body=False)]
    return []


_POINTWISE = (cases, solve, subtract, refute)
_STEPS = (*_POINTWISE, unwrap, take_root, eliminate, cover, halve)
