"""Splits a formula into disjoint cases by factoring its equations and solving those that are linear."""

from collections.abc import Callable, Iterator, Sequence
from math import prod
from typing import NamedTuple

from symgum.algebra.blocks import known_from, map_signs, pieces, signs_in, simplify, variables_in, variables_of
from symgum.algebra.projection import coefficients
from symgum.algebra.ring import Poly
from symgum.algebra.signs import EVERY, NULL, POSITIVE, Join, Node, Sign, join, negate, required, sign
from symgum.algebra.virtual import Value, at_value
from symgum.algebra.work import Work

NONZERO = EVERY ^ NULL


class Branch(NamedTuple):
    """The case in which `assumed` holds: the `solved` variables have their values, and `body` is left to hold.

    A value may use the variables solved after it. `unknowns` are those not yet solved.
    """

    unknowns: tuple[int, ...]
    body: Node
    solved: tuple[tuple[int, Value], ...] = ()
    assumed: tuple[Node, ...] = ()

    def assuming(self, *conditions: Node) -> "Branch":
        return self._replace(body=join(True, [*conditions, self.body]), assumed=(*self.assumed, *conditions))

    def solving(self, variable: int, value: Value) -> "Branch":
        unknowns = tuple(n for n in self.unknowns if n != variable)
        return Branch(unknowns, at_value(self.body, variable, value), (*self.solved, (variable, value)), self.assumed)

    def equations(self) -> list[Poly]:
        return [part.poly for part in required(self.body) if isinstance(part, Sign) and part.signs == NULL]

    def replacing(self, equation: Poly, *others: Poly) -> "Branch":
        """With these equations in place of one."""
        rest = [part for part in required(self.body) if part != Sign(equation, NULL)]
        return self._replace(body=join(True, [*(sign(poly, NULL) for poly in others), *rest]))

    def is_nonzero(self, poly: Poly) -> bool:
        nonzero = sign(poly, NONZERO)
        return nonzero if isinstance(nonzero, bool) else simplify(nonzero, known_from(self.body)) is True


Rule = Callable[[Branch], list[Branch] | None]


def split(branch: Branch, rules: Sequence[Rule], work: Work) -> Iterator[Branch]:
    """The cases in which no rule applies any more."""
    stack = [branch]
    while stack:
        branch = stack.pop()
        work.spend(sum(10 + len(leaf.poly) + len(leaf.poly) ** 2 / 500 for leaf in signs_in(branch.body)))
        branch = branch._replace(body=simplify(branch.body))
        if branch.body is not False:
            cases = next((found for rule in rules if (found := rule(branch)) is not None), None)
            if cases is None:
                yield branch
            stack += reversed(cases or [])


def _linear_equations(branch: Branch) -> list[tuple[Poly, int, Poly]]:
    """Equations, each with an unknown in which it is linear and its slope there; the most promising first."""
    found = [
        (equation, n, equation.derivative(n))
        for equation in branch.equations()
        for n in branch.unknowns
        if equation.degrees()[n] == 1
    ]

    def cost(option: tuple[Poly, int, Poly]) -> tuple[int, ...]:
        equation, _, slope = option
        unknown = len(set(variables_of(slope)).intersection(branch.unknowns))
        return not slope.is_constant(), unknown, int(slope.total_degree()), len(slope), len(equation)

    return sorted(found, key=cost)


def _solve(branch: Branch, equation: Poly, variable: int, slope: Poly) -> Branch:
    return branch.solving(variable, Value(-equation.subs({variable: 0}), slope))


def solve_outright(branch: Branch) -> list[Branch] | None:
    """Solve a linear equation whose slope cannot be zero."""
    return next(
        ([_solve(branch, *option)] for option in _linear_equations(branch) if branch.is_nonzero(option[2])), None
    )


def solve_linear(branch: Branch) -> list[Branch] | None:
    """Solve a linear equation, with a case for a slope of zero."""
    for equation, variable, slope in _linear_equations(branch):
        cases, flat = [], branch.replacing(equation, equation.subs({variable: 0}))
        for factor in sorted((piece.poly for piece in pieces(slope)), key=len):
            cases.append(flat.assuming(sign(factor, NULL)))
            branch, flat = branch.assuming(sign(factor, NONZERO)), flat.assuming(sign(factor, NONZERO))
        return [_solve(branch, equation, variable, slope), *cases]
    return None


def split_equations(branch: Branch) -> list[Branch] | None:
    """Take in turn the alternatives of a disjunction in which each is an equation, or says nothing of the unknowns."""
    return _split(branch, lambda parts: all(_has_equation(p, branch) or _is_apart(p, branch) for p in parts))


def split_any_equation(branch: Branch) -> list[Branch] | None:
    return _split(branch, lambda parts: True)


def _is_apart(node: Node, branch: Branch) -> bool:
    return variables_in(node).isdisjoint(branch.unknowns)


def _has_equation(node: Node, branch: Branch) -> bool:
    if isinstance(node, Join):
        return any(_has_equation(part, branch) for part in node.parts)
    return isinstance(node, Sign) and node.signs == NULL and not _is_apart(node, branch)


def _split(branch: Branch, wanted: Callable[[Sequence[Node]], bool]) -> list[Branch] | None:
    parts = required(branch.body)
    options = [p for p in parts if isinstance(p, Join) and _has_equation(p, branch) and wanted(p.parts)]
    if not options:
        return None
    chosen = min(options, key=lambda option: len(option.parts))
    branch = branch._replace(body=join(True, [part for part in parts if part is not chosen]))
    choices = sorted(chosen.parts, key=lambda p: (not _is_apart(p, branch), sum(len(s.poly) for s in signs_in(p))))
    return [branch.assuming(*map(negate, choices[:n]), choice) for n, choice in enumerate(choices)]


def reduce_by_equation(branch: Branch) -> list[Branch] | None:
    """Shorten the other polynomials by multiples of an equation."""
    for equation in branch.equations():

        def reduce(leaf: Sign, equation: Poly = equation) -> Node:
            rest = shortened(leaf.poly, equation, branch.unknowns)
            return leaf if rest is leaf.poly else sign(rest, leaf.signs)

        others = branch.replacing(equation).body
        if any(reduce(leaf) is not leaf for leaf in signs_in(others)):
            return [branch._replace(body=join(True, [Sign(equation, NULL), map_signs(others, reduce)]))]
    return None


def shortened(poly: Poly, equation: Poly, unknowns: Sequence[int]) -> Poly:
    """The remainder on division by the equation if that is smaller, or else the polynomial itself."""

    def size(p: Poly) -> tuple[int, ...]:
        degrees = p.degrees()
        return sum(max(int(degrees[n]), 0) for n in unknowns), int(p.total_degree()), len(p)

    rest = poly % equation
    return rest if len(rest) <= len(poly) + 2 and size(rest) < size(poly) else poly


def combine_equations(branch: Branch) -> list[Branch] | None:
    """Lower the degree of one equation by another, as in Euclid's algorithm."""
    equations = branch.equations()
    options = [
        (low, high, n)
        for n in branch.unknowns
        for low in equations
        for high in equations
        if low is not high and 0 < low.degrees()[n] <= high.degrees()[n]
    ]
    # Keeping to one unknown until a single equation has it ensures an end.
    for low, high, n in sorted(options, key=lambda o: (branch.unknowns.index(o[2]), o[0].degrees()[o[2]], len(o[0]))):
        earlier = branch.unknowns[: branch.unknowns.index(n)]
        if any(poly.degrees()[m] for poly in (low, high) for m in earlier):
            continue
        gen, (*lower, lead), rest = low.context().gen(n), coefficients(low, n), high
        while len(terms := coefficients(rest, n)) > len(lower):
            rest = rest * lead - terms[-1] * low * gen ** (len(terms) - 1 - len(lower))
        combined = branch.replacing(high, rest)
        if branch.is_nonzero(lead):
            return [combined]
        shorter = branch.replacing(low, low - lead * gen ** len(lower))
        return [combined.assuming(sign(lead, NONZERO)), shorter.assuming(sign(lead, NULL))]
    return None


def solve_quadratic(branch: Branch) -> list[Branch] | None:
    """Take the roots of a quadratic equation: the two simple ones, the double one, and a case for a lower degree."""
    options = [(eq, n) for eq in branch.equations() for n in branch.unknowns if eq.degrees()[n] == 2]
    if not options:
        return None
    equation, n = min(options, key=lambda o: (len(set(variables_of(o[0])).intersection(branch.unknowns)), len(o[0])))
    c, b, a = coefficients(equation, n)
    discriminant, proper = b * b - 4 * a * c, branch.replacing(equation).assuming(sign(a, NONZERO))
    outside = prod((piece.poly ** (piece.power // 2) for piece in pieces(discriminant)), start=a**0)
    roots = [Value(-b, 2 * a, side * outside, discriminant / outside**2) for side in (1, -1)]
    return [
        *(proper.assuming(sign(discriminant, POSITIVE)).solving(n, root) for root in roots),
        proper.assuming(sign(discriminant, NULL)).solving(n, Value(-b, 2 * a)),
        branch.replacing(equation, b * equation.context().gen(n) + c).assuming(sign(a, NULL)),
    ]


LINEAR_RULES: tuple[Rule, ...] = (solve_outright, split_equations, reduce_by_equation, solve_linear, combine_equations)
