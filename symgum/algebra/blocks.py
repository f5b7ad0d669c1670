"""Sign formulas with quantifiers."""

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property

from symgum.algebra.polynomials import profile
from symgum.algebra.signs import Flag, Join, Node, Sign, join, leaves, map_leaves, required


class Block:
    """Some values of the variables satisfy the body. It is the key of a `Flag`."""

    def __init__(self, variables: Iterable[int], body: Node) -> None:
        self.variables, self.body = tuple(variables), body

    @cached_property
    def free(self) -> set[int]:
        return variables_in(self.body).difference(self.variables)


def block_of(flag: Flag) -> Block:
    if not isinstance(flag.key, Block):
        raise TypeError("only quantified parts can be flags here")
    return flag.key


def variables_in(node: Node) -> set[int]:
    """The free ones."""
    if isinstance(node, Join):
        return set().union(*map(variables_in, node.parts))
    if isinstance(node, Sign):
        return set(profile(node.poly).degrees)
    return set() if isinstance(node, bool) else set(block_of(node).free)


def bound_in(node: Node) -> Iterator[int]:
    """Copies of a block share its variables, so one may come twice."""
    for leaf in leaves(node):
        if isinstance(leaf, Flag):
            yield from (*block_of(leaf).variables, *bound_in(block_of(leaf).body))


def is_quantified(node: Node) -> bool:
    return any(isinstance(leaf, Flag) for leaf in leaves(node))


def signs_in(node: Node) -> Iterator[Sign]:
    """Every comparison, inside quantifiers too."""
    for leaf in leaves(node):
        yield from [leaf] if isinstance(leaf, Sign) else signs_in(block_of(leaf).body)


def map_signs(node: Node, change: Callable[[Sign], Node]) -> Node:
    def apply(leaf: Sign | Flag) -> Node:
        if isinstance(leaf, Sign):
            return change(leaf)
        return Flag(Block(block_of(leaf).variables, map_signs(block_of(leaf).body, change)), leaf.holds)

    return map_leaves(node, apply)


def apart(node: Node, variables: Iterable[int]) -> tuple[Node, Node]:
    """The required parts that are without the variables, and the others."""
    parts = [(variables_in(part).isdisjoint(variables), part) for part in required(node)]
    return join(True, [part for free, part in parts if free]), join(True, [part for free, part in parts if not free])


def for_some(variables: Iterable[int], body: Node) -> Node:
    """That some values satisfy the body, with the quantifier over as little as can be."""
    free = variables_in(body)
    used = [n for n in dict.fromkeys(variables) if n in free]
    if not used:
        return body
    if isinstance(body, Join) and not body.every:
        return join(False, [for_some(used, part) for part in body.parts])
    outside, inside = apart(body, used)
    return join(True, [outside, Flag(Block(used, inside), True)])
