"""Guesses a good order for the variables of a decomposition. Any order gives the same set."""

from collections.abc import Iterable, Sequence

from symgum.algebra.blocks import signs_in
from symgum.algebra.polynomials import profile
from symgum.algebra.ring import Poly
from symgum.algebra.signs import Node


def factors_in(node: Node) -> list[Poly]:
    return list({f.text: f.poly for leaf in signs_in(node) for f, _ in profile(leaf.poly).factors}.values())


def variable_order(node: Node, variables: Sequence[int]) -> list[int]:
    return by_weight(factors_in(node), variables)


def by_weight(polys: Iterable[Poly], variables: Sequence[int]) -> list[int]:
    """Brown's heuristic: last comes the variable of least degree, then in the lowest terms, then in the fewest."""
    monomials = [powers for poly in polys for powers in poly.monoms()]

    def weight(n: int) -> tuple[int, ...]:
        having = [powers for powers in monomials if powers[n]]
        return max((p[n] for p in having), default=0), max(map(sum, having), default=0), len(having)

    return sorted(variables, key=weight, reverse=True)
