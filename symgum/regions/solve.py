"""Every real solution of equations and inequalities, as disjoint cases that are proved to be all of them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from symgum.algebra.blocks import is_quantified, signs_in, variables_in
from symgum.algebra.decision import is_satisfiable, presolve
from symgum.algebra.first_order import FirstOrder
from symgum.algebra.points import univariate
from symgum.algebra.polynomials import profile, variables_of
from symgum.algebra.projection import coefficients
from symgum.algebra.reals import real_roots
from symgum.algebra.signs import NULL, Join, Node, join, required, sign
from symgum.algebra.simplifying import simplify
from symgum.algebra.splitting import equations_in
from symgum.algebra.steps import Branch
from symgum.algebra.work import OutOfTime, OutOfWork, Work
from symgum.errors import InputError
from symgum.proof.elimination import partition, valid
from symgum.proof.kernel import Fact
from symgum.proof.record import Block, Case, Cases, Paragraph, Verdict
from symgum.regions.branching import branches
from symgum.regions.eliminate import given, in_time, why_open
from symgum.regions.merging import merged
from symgum.regions.phrasing import Phrasing, names_in, printed_length
from symgum.regions.shortening import pruned, shorter
from symgum.regions.values import explicit, interval_note, root_term, simplest
from symgum.terms import (
    FALSE,
    Call,
    Eq,
    Expr,
    Formula,
    Rel,
    Sym,
    all_of,
    bound_by,
    conjuncts,
    exists,
    free_symbols,
    implies,
    substitute,
    walk,
)

_FOR_TIDINESS = 60_000
_MOST_TO_PRUNE = 8  # suppositions, each of which is tested against all the others
_WORTH_OF_BOUNDS = 8  # characters: -1 <= x <= 1 reads better than x**2 <= 1


@dataclass(frozen=True)
class Solution:
    """`fact` says that the formula is the union of the `cases`, and `disjoint` that no two of them overlap."""

    formula: Formula
    unknowns: tuple[Sym, ...]
    verdict: Verdict
    cases: tuple[Case, ...] = ()
    fact: Fact | None = None
    disjoint: Fact | None = None
    steps: tuple[Block, ...] = ()
    reason: str = ""


def solve(system: Any, unknowns: Iterable[Any], timeout: float | None = None) -> Solution:
    """An unknown without a value in a case is free there, but for what `when` says of it."""
    formula, work = given(system), Work(timeout)
    unknowns = _symbols(unknowns, formula)
    FirstOrder(formula)  # refuses what is not algebraic

    def search() -> tuple[tuple[Case, ...], list[Case], list[Fact]]:
        found = list(_cases(formula, unknowns, work))
        cases = tuple(merged([case for case, _ in found], work))
        return cases, [route for _, route in found], partition(formula, list(map(as_formula, cases)), work)

    try:
        cases, routes, facts = in_time(search, timeout)
    except (OutOfWork, OutOfTime) as stop:
        return Solution(formula, unknowns, Verdict.OPEN, reason=why_open(stop, timeout))
    if not facts:
        return Solution(formula, unknowns, Verdict.OPEN, reason="the cases that were found could not be certified")
    return Solution(formula, unknowns, Verdict.PROVED, cases, facts[0], facts[1], _steps(routes))


def _symbols(unknowns: Iterable[Any], formula: Formula) -> tuple[Sym, ...]:
    """Each unknown is a symbol, ours or SymPy's, or its name."""
    free = {symbol.name: symbol for symbol in free_symbols(formula)}
    listed = unknowns.replace(",", " ").split() if isinstance(unknowns, str) else unknowns
    names = dict.fromkeys(str(getattr(unknown, "name", unknown)) for unknown in listed)
    for name in names or ["nothing"]:
        if name not in free:
            raise InputError(f"cannot solve for {name}", f"choose from the free variables: {', '.join(free) or 'none'}")
    return tuple(free[name] for name in names)


def as_formula(case: Case) -> Formula:
    return all_of([case.when, *(Eq(unknown, value) for unknown, value in case.values.items())])


def _steps(routes: list[Case]) -> tuple[Block, ...]:
    if not routes:
        return (Paragraph(("Factoring the equations and solving them ends in a contradiction in every case.",)),)
    method = (
        "Factor the equations and solve them in the order shown, with a case for each divisor or discriminant that may "
        "vanish. Putting the values into the other conditions gives the ranges, and rules out every other case."
    )
    return Paragraph((method,)), Cases(tuple(routes))


def _cases(formula: Formula, unknowns: tuple[Sym, ...], work: Work) -> Iterator[tuple[Case, Case]]:
    """Each case, with the route to it: what was supposed, and the values in the order that they were found."""
    constants = _radicals(formula, unknowns)
    restore = {symbol: term for term, symbol in constants.items()}
    defined = [Eq(symbol**2, term.args[0]) & (symbol >= 0) for term, symbol in constants.items()]
    problem = FirstOrder(all_of([substitute(formula, constants), *defined]), unknowns)
    node = presolve(problem.node, work)
    if is_quantified(node):
        node = problem.polynomial(shorter(Phrasing(names_in(problem)).formula(node), work))
    phrasing, size = Phrasing(names_in(problem)), len(problem.ring.atoms)
    found = branches(Branch(tuple(range(len(unknowns))), node), work)
    for branch in sorted(found, key=lambda branch: (len(branch.unknowns), len(equations_in(branch)))):
        if not is_satisfiable(branch.body, size, work):
            continue
        branch = branch._replace(body=pruned(branch.body, size, work))
        values = {u: _restored(value, restore) for u, value in explicit(branch, phrasing).items()}
        assumed = simplify(join(True, branch.assumed))
        assumed = pruned(assumed, size, work) if len(required(assumed)) <= _MOST_TO_PRUNE else assumed
        supposed = substitute(phrasing.formula(assumed), restore)
        order = [explicit(branch._replace(solved=(step,)), phrasing) for step in branch.solved]
        route = Case(supposed, {u: _restored(value, restore) for step in order for u, value in step.items()})
        when = _condition(branch.body, phrasing, restore, work)
        values = {unknown: _without_abs(_shortened(value, when), when, work) for unknown, value in values.items()}
        for case in _remaining(Case(when, values), branch, phrasing, work):
            ordered = {unknown: case.values[unknown] for unknown in unknowns if unknown in case.values}
            new = {unknown: value for unknown, value in ordered.items() if unknown not in values}
            yield replace(case, values=ordered), replace(route, values={**route.values, **new})


def _radicals(formula: Formula, unknowns: tuple[Sym, ...]) -> dict[Call, Sym]:
    """A symbol for each square root of the parameters in an equation that must hold, so that values may use it."""
    equations = [part for part in conjuncts(formula) if isinstance(part, Rel) and part.op == "=="]
    roots = [node for part in equations for node in walk(part) if isinstance(node, Call) and node.name == "sqrt"]
    variable = {*unknowns, *(symbol for node in walk(formula) for symbol in bound_by(node))}
    constant = dict.fromkeys(root for root in roots if variable.isdisjoint(free_symbols(root)))
    return {root: Sym(f"sqrt#{n}") for n, root in enumerate(constant)}


def _restored(value: Expr, restore: dict[Sym, Call]) -> Expr:
    return simplest(substitute(value, restore)) if restore else value


def _shortened(value: Expr, when: Formula) -> Expr:
    """With the equations of the case put in, where that helps."""
    for part in conjuncts(when):
        if isinstance(part, Rel) and part.op == "==" and part.left in free_symbols(value):
            value = min(simplest(substitute(value, {part.left: part.right})), value, key=_bulk)
    return value


def _bulk(value: Expr) -> tuple[int, int]:
    return printed_length(value), len(free_symbols(value))


def _without_abs(value: Expr, when: Formula, work: Work) -> Expr:
    for node in walk(value):
        for side in (node.args[0], -node.args[0]) if isinstance(node, Call) and node.name == "abs" else ():
            with work.attempt(_FOR_TIDINESS):
                if valid(implies(when, side >= 0), work):
                    return _without_abs(simplest(substitute(value, {node: side})), when, work)
    return value


def _condition(body: Node, phrasing: Phrasing, restore: dict[Sym, Call], work: Work) -> Formula:
    """The body in few comparisons."""
    when = substitute(phrasing.formula(body), restore)
    plain_enough = not any(isinstance(part, Join) for part in required(body)) and len(variables_in(body)) > 3
    if restore or not plain_enough and sum(len(profile(leaf.poly).factors) for leaf in signs_in(body)) > 1:
        with work.attempt(_FOR_TIDINESS):
            other = shorter(when, work)
            if restore or printed_length(other) <= printed_length(when) + _WORTH_OF_BOUNDS:
                return other
    return when


def _remaining(case: Case, branch: Branch, phrasing: Phrasing, work: Work) -> Iterator[Case]:
    """Name the roots of an equation of higher degree, if one is left."""
    options = [(equation, n) for equation in equations_in(branch) for n in branch.unknowns if equation.degrees()[n] > 0]
    if not options:
        yield case
        return
    equation, n = min(
        options, key=lambda o: (len(set(variables_of(o[0])) & set(branch.unknowns)), o[0].degrees()[o[1]])
    )
    symbols = [name for name in phrasing.names if isinstance(name, Sym)]
    unknown, others = symbols[n], tuple(symbols[m] for m in branch.unknowns if m != n)
    terms = coefficients(equation, n)
    parts: list[tuple[Formula, dict[Sym, Expr], tuple[Sym, ...]]] = []
    is_numeric = variables_of(equation) == [n]
    for index in range(len(real_roots(univariate(equation, n))) if is_numeric else len(terms) - 1):
        root = root_term(equation, n, index, phrasing)
        when = shorter(exists(unknown, Eq(unknown, root) & case.when), work)
        parts.append((when, {unknown: root}, others))
    vanishing = join(True, [sign(term, NULL) for term in terms])
    parts.append((all_of([phrasing.formula(vanishing), case.when]), {}, (unknown, *others)))
    for when, named, rest in parts:
        for inner, _ in _cases(when, rest, work) if when != FALSE else ():
            values = {u: substitute(value, inner.values) for u, value in named.items()} | dict(inner.values)
            values |= {u: simplest(substitute(value, values)) for u, value in case.values.items()}
            yield Case(inner.when, values, note=(*interval_note(unknown, values.get(unknown)), *inner.note))
