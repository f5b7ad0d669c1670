"""Meets assumptions on sequences by construction. What is built is one case, and is tested against them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from symgum.numeric.laws import position, split_laws
from symgum.numeric.spaces import share
from symgum.terms import (
    ONE,
    ZERO,
    Call,
    Draw,
    Formula,
    Index,
    Kind,
    Model,
    Quant,
    Rel,
    Sym,
    Term,
    bound_by,
    conjuncts,
    forall,
    free_symbols,
    substitute,
    sum_of,
    walk,
)

_TIME = Sym("#time", Kind.NATURAL)


def with_members_named(parts: Sequence[Formula]) -> list[Formula]:
    """The members of a sequence of matrices become symbols, if they are all at plainly different times t + 0, 1, ..."""
    nodes = [node for part in parts for node in walk(part)]
    bound = {symbol for node in nodes for symbol in bound_by(node)}
    members: dict[Sym, set[Index]] = defaultdict(set)
    for node in nodes:
        if isinstance(node, Index) and isinstance(node.base, Sym) and node.base.shape:
            members[node.base].add(node)
    names: dict[Term, Sym] = {}
    for sequence, own in members.items():
        times = {symbol for member in own for index in member.indices for symbol in free_symbols(index)}
        if len(times) == 1 and not times & bound and all(len(member.indices) == 1 for member in own):
            offsets = {
                member: found[1] for member in own if (found := position(member.indices[0], *times)) and found[0]
            }
            if len(offsets) == len(own):
                names |= {m: Sym(f"{sequence.name}+{n}", sequence.kind, sequence.shape) for m, n in offsets.items()}
    return [substitute(part, names) for part in parts]


def white_noises(assumptions: Sequence[Formula]) -> list[Formula]:
    """A model that draws afresh, at every time, each random sequence that no law defines and something is apart from.

    The entries of one vector are drawn in turn, each with a share of the earlier ones, so that any variance can arise.
    """
    parts = [part for assumption in assumptions for part in conjuncts(assumption)]
    spread = [p for part in parts for p in _spread(part)]
    laws = split_laws(spread, {symbol for part in spread for symbol in free_symbols(part)})[0]
    vectors: dict[str, list[Sym]] = defaultdict(list)
    for noise in dict.fromkeys(noise for part in spread for noise in _uncorrelated(part)):
        if laws.rules and not laws.drawn and noise not in laws.sequences:
            vectors[noise.name.partition("[")[0]].append(noise)
    draws = [
        Draw(
            noise[_TIME],
            sum_of([ZERO, *(share(noise, other) * other[_TIME] for other in entries[:n])]),
            Sym(f"#scale {noise.name}") ** 2,
        )
        for entries in vectors.values()
        for n, noise in enumerate(entries)
    ]
    return [Model(_TIME, tuple(draws))] if draws else []


def _spread(part: Formula) -> list[Formula]:
    if isinstance(part, Quant) and part.op == "forall":
        return [forall(part.variables, inner) for inner in conjuncts(part.body)]
    return [part]


def _uncorrelated(part: Formula) -> Iterator[Sym]:
    match part.body if isinstance(part, Quant) else part:
        case Rel("==", Call("Cov", args), value) if value == ZERO:
            yield from (arg.base for arg in args if isinstance(arg, Index) and isinstance(arg.base, Sym))


def slack_recursions(assumptions: Sequence[Formula]) -> Iterator[Formula]:
    """For each positive bound on a member by earlier ones, a recursion that meets it, at times with room to spare."""
    for part in (p for assumption in assumptions for whole in conjuncts(assumption) for p in _spread(whole)):
        match part:
            case Quant(
                "forall", (time,), Rel("<=" | "<" | ">=" | ">" as op, Index(Sym() as sequence) as member, limit)
            ):
                if sequence in free_symbols(limit):
                    slack = Call("min" if op[0] == "<" else "max", (ONE, Sym(f"#slack {sequence.name}")[time]))
                    yield forall([time], Rel("==", member, limit * slack))
