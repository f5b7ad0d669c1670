"""The case split behind an elimination, for a reader. What each case contributes is proved like the answer itself."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from symgum.algebra.blocks import block_of, is_quantified, signs_in, variables_in
from symgum.algebra.decision import is_satisfiable, presolve
from symgum.algebra.decomposition import Decomposition, Stretch, Tree, bounds_in
from symgum.algebra.first_order import FirstOrder
from symgum.algebra.ordering import factors_in
from symgum.algebra.polynomials import profile
from symgum.algebra.projection import coefficients
from symgum.algebra.ring import Poly
from symgum.algebra.signs import NULL, Flag, Node, Sign, join, leaves, required
from symgum.algebra.simplifying import NONZERO, always, known_from, simplify
from symgum.algebra.splitting import LINEAR_RULES
from symgum.algebra.steps import Branch, split
from symgum.algebra.virtual import Value, at_value
from symgum.algebra.work import OutOfTime, OutOfWork, Work
from symgum.proof.elimination import Elimination, valid
from symgum.proof.record import Block, Case, Cases, Display, Paragraph, Prose
from symgum.regions.describing import restored
from symgum.regions.eliminate import in_time
from symgum.regions.phrasing import Phrasing, names_in
from symgum.regions.shortening import pruned, shortest
from symgum.regions.values import explicit, root_term
from symgum.syntax.plain_printer import plain
from symgum.terms import TRUE, Eq, Expr, Formula, Iff, Not, Rel, Sym, all_of, any_of, conjuncts, exists, fresh

_KINDS = {2: "quadratic", 3: "cubic", 4: "quartic"}
_MOST_CASES = 12
_MOST_LISTED_TERMS = 30
_FOR_A_CASE_SPLIT = 600_000


def explain(formula: Formula, answer: Formula, timeout: float | None) -> tuple[Block, ...]:
    work = Work(timeout)

    def search() -> tuple[Block, ...]:
        with work.attempt(_FOR_A_CASE_SPLIT):
            if steps := _by_equations(FirstOrder(formula), answer, work):
                return steps
        return _by_cells(Elimination(formula, work), answer, work)

    try:
        return in_time(search, timeout)
    except (OutOfWork, OutOfTime):
        return (Paragraph(("The equivalence was decided exactly, in too many cases to list.",)),)


def _by_equations(problem: FirstOrder, answer: Formula, work: Work) -> tuple[Block, ...]:
    """For one quantifier over the whole formula: solve its equations, then eliminate what is left in each case."""
    if not isinstance(top := problem.node, Flag):
        return ()
    size, block = len(problem.ring.atoms), block_of(top)
    branches = split(Branch(block.variables, presolve(block.body, work)), LINEAR_RULES, work)
    possible = list(islice((b for b in branches if is_satisfiable(b.body, size, work)), _MOST_CASES + 1))
    if not 0 < len(possible) <= _MOST_CASES or not any(branch.solved or branch.assumed for branch in possible):
        return ()
    possible.sort(key=lambda branch: sum(isinstance(p, Sign) and p.signs == NULL for p in branch.assumed))
    cases, shares = zip(*(_case(branch, names_in(problem), work) for branch in possible), strict=True)
    if not valid(Iff(any_of(shares), answer if top.holds else Not(answer)), work):
        return ()
    bound = _with_commas(names_in(problem)[n] for n in block.variables)
    opening = ("We look for " if top.holds else "We look for a counterexample, that is, for values of ", *bound, ". ")
    if len(cases) == 1:
        return Paragraph((*opening, "The equations leave one case.")), Cases(cases)
    method = (
        "Factoring the equations and solving them, with a case for each divisor that may vanish, leaves these cases."
    )
    closing = "The union of what they give is" if top.holds else "The claim holds where none of them does, that is, if"
    return Paragraph((*opening, method)), Cases(cases), Paragraph((closing,)), Display((answer,))


def _case(branch: Branch, names: Sequence[Expr], work: Work) -> tuple[Case, Formula]:
    """The case as it is shown, and what it contributes to the answer."""
    phrasing, size = Phrasing(names), len(names)
    when = pruned(simplify(join(True, branch.assumed)), size, work)
    solved = {variable for variable, _ in branch.solved}
    standing = join(True, [part for part in required(when) if solved.isdisjoint(variables_in(part))])
    rest = pruned(simplify(branch.body, known_from(standing)), size, work, standing)
    stated = conjuncts(supposed := phrasing.formula(when))
    values = {u: value for u, value in explicit(branch, phrasing).items() if Eq(u, value) not in stated}
    said: Prose = ()
    if found := _product(rest, standing, branch.unknowns):
        variable, scale = found
        gen, taken = scale.context().gen(variable), set(map(plain, names))
        product = fresh(Sym("s"), taken) if "s" in taken else Sym("s")
        said = ("With ", Eq(product, phrasing.expression(scale * gen)), ", what")
        standing, rest = (at_value(part, variable, Value(gen, scale)) for part in (standing, rest))
        rest = simplify(rest, known_from(standing := simplify(standing)))
        names = [product if n == variable else other for n, other in enumerate(names)]
    whole, active = simplify(join(True, [standing, rest])), variables_in(rest).intersection(branch.unknowns)
    inner = Phrasing(names, min(active) if len(active) == 1 else None)
    bound = [name for n in branch.unknowns if isinstance(name := names[n], Sym)]
    share = shortest(Elimination(exists(bound, inner.formula(whole)), work), work)[0]
    if active:
        said = (*(said or ("What",)), " remains is ", inner.formula(rest), ". ", *_landmarks(rest, inner))
    said += ("This is always possible",) if share == TRUE else ("This case gives ", share)
    return Case(supposed, values, note=said), share


def _product(node: Node, context: Node, unknowns: Sequence[int]) -> tuple[int, Poly] | None:
    """An unknown x and a power y**k of a nonzero unknown, if y matters only through x*y**k."""
    if not (comparisons := list(signs_in(node))) or is_quantified(node):
        return None
    gens, known = comparisons[0].poly.context().gens(), known_from(context)
    used = [n for n in unknowns if n in variables_in(node)]
    for x, y, k in ((x, y, k) for k in (2, 1) for x in reversed(used) for y in used if x != y):
        if always(gens[y], NONZERO, known):
            changed = simplify(at_value(node, x, Value(gens[x], gens[y] ** k)), known)
            if y not in variables_in(changed):
                return x, gens[y] ** k
    return None


def _landmarks(node: Node, phrasing: Phrasing) -> Prose:
    """Where roots in the one variable left can appear or meet: discriminants, and values at the linear bounds."""
    if (variable := phrasing.focus) is None:
        return ()
    factors = factors_in(node)
    ends = [c for poly in factors if len(c := coefficients(poly, variable)) == 2 and c[1].is_constant()]
    name = phrasing.names[variable]
    said: Prose = ()
    for poly in factors:
        if (kind := _KINDS.get(int(poly.degrees()[variable]))) and len(poly) <= _MOST_LISTED_TERMS:
            said += ("As a ", kind, " in ", name, ", ", phrasing.in_powers(poly, variable))
            found = poly.discriminant(variable)
            short = sum(len(factor.poly) for factor, _ in profile(found).factors) <= _MOST_LISTED_TERMS
            said += (" has the discriminant ", phrasing.expression(found)) if short else (" has a long discriminant",)
            for rest, slope in ends:
                value = sum((c * (-rest / slope) ** k for k, c in enumerate(coefficients(poly, variable))), poly * 0)
                said += ("; at ", Eq(name, phrasing.expression(-rest, slope)), " it is ", phrasing.expression(value))
            said += (". ",)
    return said


def _in_one_variable(node: Node, names: Sequence[Expr]) -> list[Block]:
    blocks = [block_of(leaf) for leaf in leaves(node) if isinstance(leaf, Flag)]
    simple = [block for block in blocks if len(block.variables) == 1 and not is_quantified(block.body)]
    said = (_landmarks(block.body, Phrasing(names, block.variables[0])) for block in simple)
    return [Paragraph(prose) for prose in dict.fromkeys(said) if prose]


def _by_cells(elimination: Elimination, answer: Formula, work: Work) -> tuple[Block, ...]:
    problem, node = elimination.problem, elimination.node
    phrasing, steps = Phrasing(names_in(problem)), _in_one_variable(problem.node, names_in(problem))
    if isinstance(node, bool) and not is_quantified(problem.node):
        return (Paragraph(("Expanding and factoring settles it.",)),)
    if not steps and is_quantified(problem.node) and node != simplify(problem.node):
        if isinstance(node, bool) or phrasing.formula(node) == answer:
            return (Paragraph(("Factoring, and removing the variables one at a time, leaves ", answer, ".")),)
        if sum(len(leaf.poly) for leaf in signs_in(node)) <= _MOST_LISTED_TERMS:
            shown = node if is_quantified(node) else pruned(node, len(problem.ring.atoms), work)
            steps += [Paragraph(("Algebra reduces the formula to",)), Display((phrasing.formula(shown),))]
        steps += _in_one_variable(node, names_in(problem))
    method = (
        "The truth can change only where roots of the polynomials appear or meet, that is, at a zero of a leading "
        "coefficient, a discriminant or a resultant. These zeros cut the space into cells, and one exact point decides "
        "each cell."
    )
    if not problem.free or isinstance((cells := elimination.cells).tree, bool):
        return (*steps, Paragraph((method,)))
    inside = list(islice(_true_cells(cells.tree, cells, elimination, phrasing), _MOST_CASES + 1))
    if len(inside) <= _MOST_CASES:
        which = "just this one." if len(inside) == 1 else "these."
        return (*steps, Paragraph((method, f" The formula holds in {which}")), Cases(tuple(map(Case, inside))))
    bounds = [restored(factor.poly, elimination) for factor in dict.fromkeys(bounds_in(cells.tree))]
    named = [phrasing.expression(poly) for poly in bounds if len(poly) <= _MOST_LISTED_TERMS][:_MOST_CASES]
    more = " and others." if len(named) < len(bounds) else "."
    return (*steps, Paragraph((method, " The set is bounded by zeros of ", *_with_commas(named), more)))


def _with_commas(terms: Iterable[Expr]) -> Prose:
    return tuple(piece for term in terms for piece in (", ", term))[1:]


def _true_cells(
    tree: Tree, cells: Decomposition, elimination: Elimination, phrasing: Phrasing, level: int = 0
) -> Iterator[Formula]:
    if isinstance(tree, bool):
        yield from [TRUE] if tree else []
        return
    variable = cells.placed.order[level]
    name = phrasing.names[variable]

    def end(stretch: Stretch | None) -> Expr | None:
        if stretch is None or stretch.factor is None:
            return None
        return root_term(restored(stretch.factor.poly, elimination), variable, stretch.root, phrasing)

    for before, stretch in zip([None, *tree], tree, strict=False):
        if stretch.inside is not False:
            low, high = end(before), end(stretch)
            limits = [Rel("<" if before.closed else "<=", low, name)] if before and low else []
            limits += [Rel("<=" if stretch.closed else "<", name, high)] if high else []
            here = Eq(name, high) if low == high and high else all_of(limits)
            for rest in _true_cells(stretch.inside, cells, elimination, phrasing, level + 1):
                yield all_of([here, rest])
