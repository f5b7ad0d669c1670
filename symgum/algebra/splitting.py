"""Advice for `steps`: factor the equations and solve those that are linear, in disjoint cases. It is not trusted."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from symgum.algebra.blocks import signs_in, variables_in
from symgum.algebra.polynomials import profile
from symgum.algebra.projection import coefficients
from symgum.algebra.ring import Poly
from symgum.algebra.signs import NULL, Join, Node, Sign, required, sign
from symgum.algebra.simplifying import NONZERO, always, known_from
from symgum.algebra.steps import Advice, Branch, Step, cases, refute, solve, subtract

_LARGE_SYSTEM = 6  # equations
_FEW_VARIABLES = 3


def in_turn(*rules: Advice) -> Advice:
    return lambda branch: (step for rule in rules for step in rule(branch))


def equations_in(branch: Branch) -> list[Poly]:
    return [part.poly for part in required(branch.body) if isinstance(part, Sign) and part.signs == NULL]


def refute_early(branch: Branch) -> Iterator[Step]:
    """A large system is not worth solving in a case that cannot arise."""
    last = branch.assumed[-1] if branch.assumed else None
    if isinstance(last, Sign) and last.signs == NULL and len(few := variables_in(last)) <= _FEW_VARIABLES:
        found = equations_in(branch)
        if len(found) >= _LARGE_SYSTEM and any(profile(equation).degrees.keys() <= few for equation in found):
            yield partial(refute, few)


def _linear_equations(branch: Branch) -> list[tuple[Poly, int, Poly]]:
    """Equations, each with an unknown in which it is linear and its slope there; the most promising first."""
    unknowns = set(branch.unknowns)
    found = [
        (equation, n, equation.derivative(n))
        for equation in equations_in(branch)
        for degrees in [profile(equation).degrees]
        for n in branch.unknowns
        if degrees.get(n) == 1
    ]

    shared = Counter(profile(slope).text for _, _, slope in found if not slope.is_constant())

    def cost(option: tuple[Poly, int, Poly]) -> tuple[int, ...]:
        equation, _, slope = option
        if slope.is_constant():
            return 0, len(equation)
        return (
            1 + len(unknowns.intersection(profile(slope).degrees)),
            int(slope.total_degree()),
            -max(shared[profile(slope).text], 2),  # a slope of many equations needs one case split for them all
            len(slope),
            len(equation),
        )

    return sorted(found, key=cost)


def solve_outright(branch: Branch) -> Iterator[Step]:
    """Solve a linear equation whose slope cannot be zero, with others as narrow that it does not touch."""
    known, options = known_from(branch.body), _linear_equations(branch)

    def width(equation: Poly) -> int:
        return len(profile(equation).degrees.keys() & branch.unknowns)

    for place, (first, n, slope) in enumerate(options):
        if always(slope, NONZERO, known):
            yield from _split_narrower(most := width(first), branch)
            chosen, touched = {n: first}, set(profile(first).degrees)
            for equation, m, slope in options[place + 1 :] if len(options) >= _LARGE_SYSTEM else ():
                having = profile(equation).degrees
                is_apart = m not in touched and chosen.keys().isdisjoint(having)
                if is_apart and width(equation) <= max(most, 2) and always(slope, NONZERO, known):
                    chosen[m] = equation
                    touched.update(having)
            if len(chosen) > 1:
                yield partial(solve, chosen)
            yield partial(solve, {n: first})


def _split_narrower(width: int, branch: Branch) -> Iterator[Step]:
    """The root of an equation in many unknowns would spoil alternatives in fewer, so several such go first."""

    def is_narrower(part: Node) -> bool:
        return len(variables_in(part).intersection(branch.unknowns)) < width and _has_equation(part, branch)

    return _split(branch, lambda parts: all(map(is_narrower, parts)), fewest=2) if width > 2 else iter(())


def solve_linear(branch: Branch) -> Iterator[Step]:
    """Solve a linear equation, with a case for a slope of zero."""
    return (
        _unless_it_vanishes(equation, n, partial(solve, {n: equation})) for equation, n, _ in _linear_equations(branch)
    )


def _unless_it_vanishes(equation: Poly, variable: int, step: Step) -> Step:
    """The step where the leading coefficient is not zero. Where a factor of that is, the leading term goes."""
    *lower, lead = coefficients(equation, variable)
    term = lead * equation.context().gen(variable) ** len(lower)
    factors = sorted((factor.poly for factor, _ in profile(lead).factors), key=len)
    shorter = [partial(subtract, factor, only(Sign(equation, NULL), term / factor), lead**0) for factor in factors]
    return partial(cases, [sign(factor, NULL) for factor in factors], [step, *shorter])


def only(comparison: Sign, quotient: Poly) -> Callable[[Sign], Poly | None]:
    return lambda leaf: quotient if leaf == comparison else None


def split_equations(branch: Branch) -> Iterator[Step]:
    """Take in turn the alternatives of a disjunction in which each is an equation, or says nothing of the unknowns."""
    return _split(branch, lambda parts: all(_has_equation(p, branch) or _is_apart(p, branch) for p in parts))


def split_any_equation(branch: Branch) -> Iterator[Step]:
    return _split(branch, lambda parts: True)


def _is_apart(node: Node, branch: Branch) -> bool:
    return variables_in(node).isdisjoint(branch.unknowns)


def _has_equation(node: Node, branch: Branch) -> bool:
    if isinstance(node, Join):
        return any(_has_equation(part, branch) for part in node.parts)
    return isinstance(node, Sign) and node.signs == NULL and not _is_apart(node, branch)


def _split(branch: Branch, wanted: Callable[[Sequence[Node]], bool], fewest: int = 1) -> Iterator[Step]:
    options = [p for p in required(branch.body) if isinstance(p, Join) and _has_equation(p, branch) and wanted(p.parts)]
    if len(options) >= fewest:
        parts = min(options, key=lambda option: len(option.parts)).parts
        ordered = sorted(parts, key=lambda p: (not _is_apart(p, branch), sum(len(s.poly) for s in signs_in(p))))
        yield from _refute_crowds(branch) if len(options) >= _LARGE_SYSTEM else ()
        yield partial(cases, ordered, ())


def _refute_crowds(branch: Branch) -> Iterator[Step]:
    """Several comparisons of the same few variables may clash, and a case that cannot arise doubles at each split."""
    crowds = Counter(frozenset(variables_in(part)) for part in required(branch.body) if isinstance(part, Sign))
    return (partial(refute, set(few)) for few, count in crowds.items() if count > 2 and len(few) <= _FEW_VARIABLES)


def reduce_by_equation(branch: Branch) -> Iterator[Step]:
    """Shorten the other polynomials by multiples of an equation."""
    for equation in equations_in(branch):

        def quotient(leaf: Sign, equation: Poly = equation) -> Poly | None:
            rest = leaf.poly if leaf == Sign(equation, NULL) else shortened(leaf.poly, equation, branch.unknowns)
            return None if rest is leaf.poly else (leaf.poly - rest) / equation

        if any(quotient(leaf) is not None for leaf in signs_in(branch.body)):
            yield partial(subtract, equation, quotient, equation**0)


def shortened(poly: Poly, equation: Poly, unknowns: Sequence[int]) -> Poly:
    """The remainder on division by the equation if that is smaller, or else the polynomial itself."""

    def size(p: Poly) -> tuple[int, ...]:
        degrees = p.degrees()
        return sum(max(int(degrees[n]), 0) for n in unknowns), int(p.total_degree()), len(p)

    rest = poly % equation
    return rest if len(rest) <= len(poly) + 2 and rest != poly and size(rest) < size(poly) else poly


def combine_equations(branch: Branch) -> Iterator[Step]:
    """Lower the degree of one equation by another, as in Euclid's algorithm."""
    profiles = list(map(profile, equations_in(branch)))
    # Keeping to one unknown until a single equation has it ensures an end.
    for place, n in enumerate(branch.unknowns):
        having = [p for p in profiles if n in p.degrees and p.degrees.keys().isdisjoint(branch.unknowns[:place])]
        if len(having) > 1:
            low = min(having, key=lambda p: (p.degrees[n], len(p.poly))).poly
            high = next(p.poly for p in having if p.poly is not low)
            gen, (*lower, lead), rest, scale = low.context().gen(n), coefficients(low, n), high, high**0
            while len(terms := coefficients(rest, n)) > len(lower):
                rest, scale = rest * lead - terms[-1] * low * gen ** (len(terms) - 1 - len(lower)), scale * lead
            yield (step := partial(subtract, low, only(Sign(high, NULL), (scale * high - rest) / low), scale))
            yield _unless_it_vanishes(low, n, step)


LINEAR_RULES = in_turn(
    refute_early, solve_outright, split_equations, reduce_by_equation, solve_linear, combine_equations
)
