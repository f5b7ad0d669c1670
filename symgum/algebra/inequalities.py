"""Three ways to say, without a quantifier, that some value of a variable satisfies a formula.

Each gives None where it does not apply or would be long. `known` is what holds of the other variables.
"""

from symgum.algebra.blocks import Known, signs_in, simplify
from symgum.algebra.projection import coefficients
from symgum.algebra.signs import NEGATIVE, NULL, POSITIVE, Node, Sign, join, required, sign
from symgum.algebra.splitting import NONZERO
from symgum.algebra.virtual import Value, at_value, just_past

_MOST_NEW_COMPARISONS = 40


def fourier_motzkin(body: Node, variable: int, known: Known) -> Node | None:
    """Linear bounds can be met if each lower one is below each upper one."""
    lower, upper = [], []
    for part in required(body):
        if not isinstance(part, Sign) or part.signs in (NULL, NONZERO) or part.poly.degrees()[variable] != 1:
            return None
        rest, slope = coefficients(part.poly if part.signs & POSITIVE else -part.poly, variable)
        if simplify(sign(slope, POSITIVE), known) is True:
            lower.append((rest, slope, part.signs & NULL))
        elif simplify(sign(slope, NEGATIVE), known) is True:
            upper.append((rest, slope, part.signs & NULL))
        else:
            return None
    if len(lower) * len(upper) > _MOST_NEW_COMPARISONS:
        return None
    return join(True, [sign(a * d - c * b, POSITIVE | weak & also) for b, a, weak in lower for d, c, also in upper])


def one_quadratic(body: Node, variable: int, known: Known) -> Node | None:
    """A single quadratic has a sign somewhere if its leading term has it, or if it changes sign."""
    if not isinstance(body, Sign) or body.poly.degrees()[variable] != 2:
        return None
    c, b, a = coefficients(body.poly, variable)
    if body.signs == NONZERO:
        return join(False, [sign(term, NONZERO) for term in (a, b, c)])
    strict, discriminant = body.signs & NONZERO, b * b - 4 * a * c
    touches = join(True, [sign(a, NONZERO), sign(discriminant, NULL)]) if body.signs & NULL else False
    constant = join(True, [sign(a, NULL), sign(c, body.signs)])
    return join(False, [sign(a, strict), sign(discriminant, POSITIVE), touches, constant])


def test_points(body: Node, variable: int, known: Known) -> Node | None:
    """Along a linear variable, the set starts at infinity, where a comparison comes true, or just past such a point."""
    comparisons = [leaf for leaf in signs_in(body) if leaf.poly.degrees()[variable] > 0]
    if any(leaf.poly.degrees()[variable] > 1 for leaf in comparisons):
        return None
    options = []
    for direction in (1, -1):
        starts: dict[tuple[str, int], tuple[Node, Value]] = {}
        for leaf in comparisons:
            rest, slope = coefficients(leaf.poly, variable)
            slopes = NONZERO if leaf.signs in (NULL, NONZERO) else leaf.signs & NONZERO
            if (guard := simplify(sign(slope * direction, slopes), known)) is not False:
                starts[str(leaf.poly), leaf.signs] = guard, Value(-rest, slope)
        options.append((direction, starts))
    direction, starts = min(options, key=lambda option: len(option[1]))
    if len(starts) > 1 and len(starts) * len(comparisons) > _MOST_NEW_COMPARISONS:
        return None
    cases = [just_past(body, variable, None, direction)]
    for (_, signs), (guard, value) in starts.items():
        there = at_value(body, variable, value) if signs & NULL else just_past(body, variable, value, direction)
        cases.append(join(True, [guard, there]))
    return join(False, cases)
