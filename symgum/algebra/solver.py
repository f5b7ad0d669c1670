"""Satisfiability of sign formulas: linear equations are solved on FLINT, and z3 takes what is left."""

from collections.abc import Hashable, Sequence
from functools import lru_cache
from math import inf
from random import Random

from flint import fmpq

from symgum.algebra import smt
from symgum.algebra.encoding import Encoding
from symgum.algebra.ring import Poly
from symgum.algebra.signs import (
    NEGATIVE,
    NULL,
    POSITIVE,
    RELATIONS,
    Flag,
    Join,
    Node,
    Sign,
    join,
    leaves,
    propagate,
    required,
    substituted,
)
from symgum.terms import Formula

# z3's own count of work, which unlike a clock gives the same verdicts under any load.
BUDGET = 3_000_000
_BACKSTOP_MILLISECONDS = 20_000
_SMALL_VALUES, _SMALL_POINTS, _SMALL_DEGREE = [*map(fmpq, (0, 1, 1, 2, 3, 7, -1)), fmpq(1, 2)], 12, 100
_NLSAT = "nlsat"
_SMT_DEGREE = 16  # that tactic tries every way to split a monomial, and no limit stops it meanwhile
# A tactic, whether it shuffles the variables, and its share of the budget.
_STRATEGIES = ((_NLSAT, False, 0.05), ("smt", False, 0.05), *[(_NLSAT, True, 0.1)] * 2, (_NLSAT, False, 0.7))


@lru_cache(maxsize=20_000)
def consistent(claims: tuple[Formula, ...], budget: int = BUDGET) -> bool | None:
    """False if the guarded claims contradict each other; True if arithmetic finds no fault; None if out of budget."""
    encoding = Encoding(claims)
    node = _presolve(encoding.tightened(join(True, [encoding.definitions, *map(encoding.node, claims)])))
    return node if isinstance(node, bool) else _holds_at_a_small_point(node) or run_z3(node, budget)[0]


def _holds_at_a_small_point(node: Node) -> bool:
    """Most satisfiable questions have such an answer, at a hundredth of the cost of starting z3."""
    signs = [leaf for leaf in leaves(node) if isinstance(leaf, Sign)]
    flags = {part.key: part.holds for part in required(node) if isinstance(part, Flag)}
    if any(leaf.poly.total_degree() > _SMALL_DEGREE for leaf in signs):
        return False
    size, chance = signs[0].poly.context().nvars() if signs else 0, Random(0)

    def holds(part: Node, point: list[fmpq]) -> bool:
        if isinstance(part, Join):
            return (all if part.every else any)(holds(inner, point) for inner in part.parts)
        if isinstance(part, Sign):
            value = part.poly(*point)
            return bool(part.signs & (NULL if value == 0 else POSITIVE if value > 0 else NEGATIVE))
        return part if isinstance(part, bool) else flags.get(part.key, True) == part.holds

    return any(holds(node, chance.choices(_SMALL_VALUES, k=size)) for _ in range(_SMALL_POINTS))


def _presolve(node: Node) -> Node:
    """Eliminate each variable that a required equation gives outright. Satisfiability does not change."""
    while True:
        node = propagate(node)
        equations = [part.poly for part in required(node) if isinstance(part, Sign) and part.signs == NULL]
        if (solved := next(filter(None, map(_solved, sorted(equations, key=len))), None)) is None:
            return node
        node = substituted(node, *solved)


def _solved(equation: Poly) -> tuple[int, Poly] | None:
    for n, degree in reversed(list(enumerate(equation.degrees()))):
        if degree == 1 and (slope := equation.derivative(n)).is_constant():
            return n, equation.context().gen(n) - equation / slope
    return None


def run_z3(
    node: Node,
    budget: int = BUDGET,
    whole: Sequence[int] = (),
    seconds: float = inf,
    values: bool = False,
    linear: bool = False,
) -> smt.Answer:
    """The verdict and, if asked for, a model whose `v3` is the ring's atom 3. Those in `whole` are integers."""
    flags = {key: n for n, key in enumerate(dict.fromkeys(f.key for f in leaves(node) if isinstance(f, Flag)))}
    polys = [leaf.poly for leaf in leaves(node) if isinstance(leaf, Sign)]
    size = polys[0].context().nvars() if polys else 0
    text = "".join(f"(declare-const v{n} {'Int' if n in whole else 'Real'})" for n in range(size))
    text += "".join(f"(declare-const p{n} Bool)" for n in flags.values()) + f"(assert {_smt(node, flags)})"
    milliseconds = min(_BACKSTOP_MILLISECONDS, 1000 * seconds)
    for seed, (tactic, shuffled, share) in enumerate([("smt", False, 1.0)] if whole or linear else _STRATEGIES):
        if tactic != _NLSAT and any(poly.total_degree() > _SMT_DEGREE for poly in polys):
            continue
        tuning = {"shuffle_vars": True, "seed": seed} if shuffled else {}
        limits = {"rlimit": int(budget * share), "timeout": max(1, int(milliseconds * share))}
        if (answer := smt.check(text, tactic, tuning, limits, values))[0] is not None:
            return answer
    return None, {}


def _smt(node: Node, flags: dict[Hashable, int]) -> str:
    match node:
        case Sign(poly, signs):
            monomials = []
            for powers, coefficient in poly.terms():
                number = f"{coefficient}.0" if coefficient > 0 else f"(- {-coefficient}.0)"
                factors = "".join(f" v{n}" * int(power) for n, power in enumerate(powers) if power)
                monomials.append(f"(* {number}{factors})" if factors else number)
            op = {"==": "=", "!=": "distinct"}.get(RELATIONS[signs], RELATIONS[signs])
            return f"({op} (+ {' '.join(monomials)} 0.0) 0.0)"
        case Flag(key, holds):
            return f"p{flags[key]}" if holds else f"(not p{flags[key]})"
        case Join(every, parts):
            return f"({'and' if every else 'or'} {' '.join(_smt(part, flags) for part in parts)})"
    return str(node).lower()
