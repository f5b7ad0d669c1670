"""Sign formulas keep their truth tables through every operation."""

from itertools import product
from random import Random

from flint import fmpq, fmpq_mpoly_ctx

from symgum.algebra import signs as masks
from symgum.algebra.signs import Flag, Join, Sign, join, leaves, negate, propagate, required, sign, substituted

x, y = fmpq_mpoly_ctx.get(("v", 2), "degrevlex").gens()
POLYNOMIALS = [x, -x, 2 * x, y / 2, x - y, y - x, 0 * x, 0 * x + fmpq(1, 2), 0 * x - 1]
POINTS = list(product(map(fmpq, (-1, 0, 1)), map(fmpq, (-1, 0, 1)), (False, True)))


def has_sign(poly, signs, point):
    value = poly(*point[:2])
    return bool(signs & (1 if value < 0 else 2 if value == 0 else 4))


def holds(node, point):
    match node:
        case Sign(poly, signs):
            return has_sign(poly, signs, point)
        case Flag(_, wanted):
            return point[2] == wanted
        case Join(every, parts):
            return (all if every else any)(holds(part, point) for part in parts)
    return node


def table(node):
    return [holds(node, point) for point in POINTS]


def built(pick, depth):
    """A formula, and its truth table worked out from the parts."""
    if depth and pick.random() < 0.8:
        every, parts = pick.random() < 0.6, [built(pick, depth - 1) for _ in range(pick.randrange(4))]
        rows = [(all if every else any)(truths[n] for _, truths in parts) for n in range(len(POINTS))]
        return join(every, [node for node, _ in parts]), rows
    if pick.random() < 0.2:
        return (flag := Flag("p", pick.random() < 0.5)), table(flag)
    poly, signs = pick.choice(POLYNOMIALS), pick.randrange(8)
    return sign(poly, signs), [has_sign(poly, signs, point) for point in POINTS]


def test_operations_keep_the_truth_table():
    for seed in range(400):
        node, truths = built(Random(seed), 3)
        assert table(node) == table(propagate(node)) == table(join(True, required(node))) == truths
        assert table(negate(node)) == [not truth for truth in truths]
        assert table(substituted(node, 0, y)) == [holds(node, (b, b, p)) for a, b, p in POINTS]
        for leaf in leaves(node):
            assert isinstance(leaf, Flag) or (0 < leaf.signs < 7 and leaf.poly.leading_coefficient() == 1)


def test_what_must_hold_is_used_on_the_rest():
    node = join(True, [sign(x, 6), sign(x, 5), join(False, [sign(x, 1), sign(y, 4)]), join(False, [sign(y, 2), True])])
    assert propagate(join(True, [node, join(False, [sign(y, 1), Flag("p", True)])])) == Join(
        True, (Sign(x, 4), Sign(y, 4), Flag("p", True))
    )
    assert list(leaves(join(True, [sign(x, 1), join(False, [sign(y, 2), sign(x, 4)])]))) == [(x, 1), (y, 2), (x, 4)]
    assert propagate(join(True, [sign(x, 1), sign(x, 4)])) is False


def test_a_comparison_is_the_signs_that_it_allows():
    for op, mask in masks.SIGNS.items():
        allowed = [sign(0 * x + value, mask) for value in (-1, 0, 1)]
        assert allowed == ["<" in op or op == "!=", op in ("<=", "==", ">="), ">" in op or op == "!="]
