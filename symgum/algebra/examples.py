"""Search for values that meet algebraic claims. Nothing here is trusted: the checker tests what is found."""

from collections.abc import Sequence
from fractions import Fraction

from symgum.algebra import smt
from symgum.algebra.encoding import Encoding
from symgum.algebra.signs import Flag, Node, join, leaves, substituted
from symgum.algebra.solver import run_z3
from symgum.terms import ZERO, Expr, Formula, Sym, expr, is_integer


def proposed_example(claims: Sequence[Formula], budget: int) -> dict[Sym, Expr] | None:
    """Exact values for guarded claims, small where possible. None unless they are all algebraic."""
    encoding = Encoding(claims)
    node = join(True, [encoding.definitions, *map(encoding.node, claims)])
    if encoding.free or any(isinstance(leaf, Flag) for leaf in leaves(node)):
        return None
    atoms = encoding.ring.atoms
    whole = [n for n, atom in enumerate(atoms) if is_integer(atom)]

    def solve(node: Node, budget: int) -> smt.Answer:
        return (node, {}) if isinstance(node, bool) else run_z3(node, budget, whole, values=True)

    holds, model = solve(node, budget)
    if not holds:
        return None
    symbols, small = {n: atom for n, atom in enumerate(atoms) if isinstance(atom, Sym)}, {}
    for n in symbols:
        for guess in (1, 2, 0, -1) if n in whole else (1, 2, 0, -1, Fraction(1, 2)):
            narrowed = substituted(node, n, encoding.ring.ratio(expr(guess))[0])
            holds, found = solve(narrowed, budget // 30)
            if holds:
                node, model, small[f"v{n}"] = narrowed, found, expr(guess)
                break
    return {symbol: (model | small).get(f"v{n}", ZERO) for n, symbol in symbols.items()}
