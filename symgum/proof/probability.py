"""The rules about random variables: Var >= 0, equal variables, draws with fresh noise, and recursions."""

from functools import lru_cache, partial
from graphlib import CycleError, TopologicalSorter

from symgum.algebra.domain import defined, is_linear, is_scalar
from symgum.analysis.moments import covariance_of, mean_of
from symgum.errors import RuleError
from symgum.proof.kernel import Fact, derive, require
from symgum.proof.steps import Method
from symgum.syntax.plain_printer import plain
from symgum.terms import (
    MOMENTS,
    ONE,
    TRUE,
    ZERO,
    Call,
    Cov,
    Draw,
    E,
    Eq,
    Expr,
    Formula,
    Index,
    Kind,
    Model,
    Rel,
    Sym,
    Term,
    Var,
    all_of,
    conjuncts,
    exists,
    forall,
    free_symbols,
    is_integer,
    is_random,
    rational_value,
    substitute,
    walk,
)

_rule = partial(derive, by=Method.PROBABILITY)


def _conditions(*terms: Expr) -> list[Formula]:
    for term in terms:
        require(is_linear(term), f"{plain(term)} is not linear in the random variables")
    return conjuncts(all_of(map(defined, terms)))


def variance_nonnegative(variable: Expr) -> Fact:
    return _rule(Var(variable) >= 0, hyps=_conditions(variable))


def equal_moments(equation: Fact, other: Expr | None) -> Fact:
    """Equal random variables have the same covariance with `other`, or without it the same mean."""
    if not (isinstance(claim := equation.claim, Rel) and claim.op == "=="):
        raise RuleError(f"{plain(claim)} is not an equation")
    if other is None:
        return _rule(Eq(E(claim.left), E(claim.right)), equation, hyps=_conditions(claim.left, claim.right))
    conditions = _conditions(claim.left, claim.right, other)
    return _rule(Eq(Cov(claim.left, other), Cov(claim.right, other)), equation, hyps=conditions)


def recursion(sequence: Sym, n: Sym, first: Expr, following: Expr) -> Fact:
    """Some sequence starts at `first`, and has `following` at n + 1, in terms of its value at n."""
    require(n.kind is Kind.NATURAL and not n.shape, f"{n.name} must be a natural number")
    others = first + substitute(following, {sequence[n]: first})
    require(sequence not in free_symbols(others), f"{sequence.name} may be used only at {n.name}, and not at the start")
    require(sequence.kind in (Kind.RANDOM, Kind.REAL) and not sequence.shape, "the sequence must be real or random")
    for value in (first, following):
        fits = is_linear(value) if sequence.kind is Kind.RANDOM else is_scalar(value)
        require(fits and defined(value) == TRUE, f"{plain(value)} may not be a value of {sequence.name}")
    return _rule(exists(sequence, Eq(sequence[0], first) & forall(n, Eq(sequence[n + 1], following))))


def _offset(member: Expr, time: Sym) -> tuple[Sym, bool, int]:
    """For x[t + 2] or x[2]: the process, whether the index moves with time, and the 2."""
    match member:
        case Index(Sym(kind=Kind.RANDOM, shape=()) as process, (index,)):
            moves = time in free_symbols(index)
            offset, later = (rational_value(substitute(index, {time: at})) for at in (ZERO, ONE))
            is_line = is_linear(substitute(index, {time: process}))
            if is_line and offset is not None and offset.denominator == 1 and offset >= 0 and later == offset + moves:
                return process, moves, int(offset)
    raise RuleError(f"{plain(member)} is not a process at a time such as 0, {time.name} or {time.name} + 1")


def _sources(term: Term) -> list[Expr]:
    """The random symbols and members in a linear term."""
    if isinstance(term, Sym | Index):
        return [term] if is_random(term) else []
    return [source for part in term.children() for source in _sources(part)]


@lru_cache(maxsize=256)
def drawing_order(model: Model) -> tuple[Sym, ...]:
    """The processes in the order they are drawn at one time, if each member is drawn once, from earlier ones."""
    require(model.time.kind is Kind.NATURAL and not model.time.shape, "time must be a natural number")
    targets = [_offset(draw.target, model.time) for draw in model.body]
    needs: dict[Sym, list[Sym]] = {process: [] for process, _, _ in targets}
    for process in needs:
        times = sorted((offset, moves) for drawn, moves, offset in targets if drawn == process)
        expected = [(n, n == len(times) - 1) for n in range(len(times))]
        require(times == expected, f"{process.name} must be drawn exactly once at each time 0, 1, 2, ...")
    for draw, (process, moves, offset) in zip(model.body, targets, strict=True):
        require(is_linear(draw.mean), f"the mean of {plain(draw.target)} is not linear in the random variables")
        moments = (node for node in walk(draw) if isinstance(node, Call) and node.name in MOMENTS)
        certain = not any(symbol.kind is Kind.RANDOM for moment in moments for symbol in free_symbols(moment))
        require(certain and is_scalar(draw.variance), f"the coefficients of {plain(draw.target)} may not be random")
        timeless = model.time not in free_symbols(draw.mean + draw.variance)
        require(moves or timeless, f"{plain(draw.target)} is drawn once, so it cannot depend on {model.time.name}")
        for source, _, source_offset in (_offset(x, model.time) for x in _sources(draw.mean)):
            require(source in needs, f"{source.name} is never drawn")
            require(source_offset <= offset, f"{plain(draw.target)} depends on the future of {source.name}")
            if source_offset == offset:
                needs[process].append(source)
    try:
        return tuple(TopologicalSorter(needs).static_order())
    except CycleError as cycle:
        raise RuleError(f"the draws of {' and '.join(s.name for s in cycle.args[1][1:])} are circular") from None


def model_exists(model: Model) -> Fact:
    """Processes that follow the draws exist, if no variance is negative."""
    processes = drawing_order(model)
    needs = [c for draw in model.body for c in (*conjuncts(defined(draw.mean)), draw.variance >= 0)]
    hyps = [forall(model.time, need) if model.time in free_symbols(need) else need for need in needs]
    return _rule(exists(processes, model), hyps=hyps)


def drawn_moment(law: Fact, draw: Draw, time: Expr, other: Expr | None) -> Fact:
    """What `draw`, at this value of the model's time, gives for its target's mean or its covariance with `other`.

    The noise is fresh: `other` must be the target itself, or drawn before it.
    """
    if not (isinstance(model := law.claim, Model) and draw in model.body and is_integer(time)):
        raise RuleError(f"{plain(draw)} at time {plain(time)} is not a draw of this model")
    order = drawing_order(model)
    drawn = substitute(draw, {model.time: time})
    target, mean, hyps = drawn.target, drawn.mean, [time >= 0]
    match other:
        case None:
            moment, value, expanded = E(target), E(mean), mean_of(mean)
        case Index() if other == target:
            moment, value, expanded = Var(target), Var(mean) + drawn.variance, covariance_of(mean, mean, drawn.variance)
        case Index(Sym() as process, (index,)) if process in order and is_integer(index):
            sooner = order.index(process) < order.index(target.base)
            hyps += [index >= 0, index <= target.indices[0] if sooner else index < target.indices[0]]
            moment, value, expanded = Cov(target, other), Cov(mean, other), covariance_of(mean, other)
        case _:
            raise RuleError(f"{plain(other)} is not drawn in this model")
    return derive(Eq(moment, expanded), _rule(Eq(moment, value), law, hyps=hyps), by=Method.NORMAL_FORMS)
