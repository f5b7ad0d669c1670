"""Short equivalents of formulas, by a decomposition or, where that is too large, by dropping what is implied."""

from symgum.algebra.blocks import is_quantified, signs_in, variables_in
from symgum.algebra.decision import is_satisfiable
from symgum.algebra.signs import Join, Node, join, negate, required
from symgum.algebra.simplifying import simplify
from symgum.algebra.work import OutOfWork, Work
from symgum.proof.elimination import Elimination
from symgum.proof.kernel import Fact
from symgum.regions.describing import describe
from symgum.regions.phrasing import Phrasing, names_in
from symgum.terms import Formula

_WITH_A_FALLBACK = 250_000
_A_SMALL_QUESTION = 20_000
_FEW_VARIABLES = 3


def shortest(elimination: Elimination, work: Work) -> tuple[Formula, Fact]:
    """A formula without quantifiers, and the fact that it is equivalent."""
    if not elimination.problem.free:
        return elimination.truth()
    answer, by_cells = _proposal(elimination, work)
    if fact := (elimination.check if by_cells else elimination.compare)(answer):
        return answer, fact
    raise OutOfWork


def shorter(formula: Formula, work: Work) -> Formula:
    """The same without its proof, for a search whose outcome is checked as a whole."""
    elimination = Elimination(formula, work)
    return _proposal(elimination, work)[0] if elimination.problem.free else elimination.truth()[0]


def _proposal(elimination: Elimination, work: Work) -> tuple[Formula, bool]:
    """An answer, and whether it was found by a decomposition."""
    node, problem = elimination.node, elimination.problem
    if is_quantified(node):
        return describe(elimination, work), True
    size = len(problem.ring.atoms)
    if len(variables_in(node)) > _FEW_VARIABLES:
        node = pruned(node, size, work)
    if len(variables_in(node)) <= _FEW_VARIABLES or any(isinstance(part, Join) for part in required(node)):
        with work.attempt(_WITH_A_FALLBACK):
            return describe(elimination, work), True
    return Phrasing(names_in(problem)).formula(pruned(node, size, work)), False


def _related(context: Node, claim: Node) -> Node:
    """The parts that share variables with the claim, or with one that does."""
    parts, reached = [(part, variables_in(part)) for part in required(context)], variables_in(claim)
    while more := {n for _, having in parts if having & reached for n in having} - reached:
        reached |= more
    return join(True, [part for part, having in parts if having <= reached])


def pruned(node: Node, size: int, work: Work, context: Node = True) -> Node:
    """Equivalent where the context holds, without the parts that the others make idle."""

    def impossible(claim: Node) -> bool:
        with work.attempt(_A_SMALL_QUESTION):
            return not is_satisfiable(join(True, [_related(context, claim), claim]), size, work)
        return False

    if not isinstance(node, Join):
        return False if impossible(node) else True if impossible(negate(node)) else node
    parts = sorted(node.parts, key=lambda part: -sum(len(leaf.poly) for leaf in signs_in(part)))
    for n, part in enumerate(parts):
        others = join(node.every, parts[:n] + parts[n + 1 :])
        parts[n] = pruned(part, size, work, join(True, [context, others if node.every else negate(others)]))
        if parts[n] is (not node.every):
            break
    return simplify(join(node.every, parts))
