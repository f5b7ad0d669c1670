"""Which symbols of a step, though read as numbers, may be operators or matrices."""

import re
from itertools import pairwise

from symgum.documents.links import Link
from symgum.documents.operators import Shifts
from symgum.documents.roles import is_capital, is_commutator, is_reordering, operands
from symgum.syntax.latex_symbols import stem
from symgum.terms import (
    WHOLE_KINDS,
    Index,
    Kind,
    Mul,
    Neg,
    Num,
    Pow,
    Rel,
    Sym,
    Term,
    free_symbols,
    walk,
)

_PRODUCT = r" ?(?:\\left)?\([^()+-]*\)"  # a number would need no such brackets after it
_MEMBER = r"(?:\^\S+)?(?:\\right)?\)? ?(?:\\left)?\(?\\?[a-z]+_\{?[tnk]"
_OPERATORS = re.compile(
    rf"(D)(?= ?[fghuxy])|(\\(?:mathcal|hat)\{{[A-Z]\}})|([BDL]|\\[dD]elta)(?={_PRODUCT})"
    rf"|([BL])(?={_MEMBER}|\){_PRODUCT})|([qz])(?=\^\{{-\w\}} ?\(?[a-z]_)"  # lags
    r"|(\\delta)(?= ?[^{}+-]*\}\{\\delta)"  # a functional derivative
)
_USUALLY_VARYING = re.compile(r"[fghp-zA-Z]|\\(?:[pP]si|varphi|(?:var)?epsilon)")


def scalars_of(term: Term) -> list[Sym]:
    return [s for s in free_symbols(term) if not (s.shape or s.kind is Kind.FUNCTION or s.name.startswith("?"))]


def is_among(symbol: Sym, names: set[str]) -> bool:
    """What is said of a letter holds for its sequence."""
    if "#" not in symbol.name:
        return symbol.name in names
    return any(name.partition("_")[0] == symbol.name.partition("_")[0] for name in names)


def may_act(link: Link, claim: Rel) -> tuple[list[Sym], list[Sym]]:
    """Letters that are called operators or are written so, and always have an operand; and what they act on."""
    roles, scalars = link.context.roles, scalars_of(claim)
    written = {"".join(groups) for groups in _OPERATORS.findall(link.text)}
    letters = [s for s in scalars if s.name in written and s.name not in roles.numbers | roles.said("constant")]
    letters += [s for s in scalars if s.name in roles.said("operator")]
    if not letters:
        return [], []
    fixed = link.context.table.variables | roles.said("constant")
    others = [s for s in scalars if s not in letters and s.kind not in WHOLE_KINDS and s.name not in fixed]
    members = {node.base for node in walk(claim) if isinstance(node, Index)}
    varying = [s for s in others if s in members or _USUALLY_VARYING.fullmatch(stem(s.name))] or others
    varying += [s for s in free_symbols(claim) if s.kind is Kind.FUNCTION and not s.shape]
    (trial := Shifts(letters, varying)).applied(link.claim)
    return [letter for letter in letters if letter not in trial.stranded], varying


def may_not_commute(link: Link, claim: Rel) -> list[Sym]:
    """What the document shows not to; and capitals that it never shows to be numbers, given a sign of matrices."""
    context, roles = link.context, link.context.roles
    scalars = [s for s in scalars_of(claim) if s.kind is Kind.REAL and s.name not in ("I", "N")]
    if not scalars or any(symbol.shape for symbol in free_symbols(claim)):
        return []
    capitals = [s for s in scalars if is_capital(s.name) or s.name.startswith(r"\hat")]
    nodes = list(walk(link.claim))
    has_order = is_reordering(link.claim.left, link.claim.right) or any(map(is_commutator, nodes))
    capitals = capitals if has_order else [s for s in capitals if is_capital(s.name)]
    is_spoken_of = "matrices" in context.topics or any(_is_marked_as_matrix(node, capitals) for node in nodes)
    if has_order or is_spoken_of or {"A", "B"} <= {s.name for s in capitals}:
        capitals = [s for s in capitals if s.name not in roles.commuting]
        # What a matrix is applied to is a vector.
        pairs = (pair for node in nodes if isinstance(node, Mul) for pair in pairwise(node.factors))
        vectors = {after for before, after in pairs if before in capitals} if is_spoken_of else set()
        capitals += [s for s in scalars if s in vectors and s.name in "uvwxyz" and s.name not in roles.numbers]
    else:
        capitals = []
    return [s for s in scalars if s in capitals or is_among(s, roles.noncommuting)]


def said_to_commute(link: Link, symbols: list[Sym]) -> bool:
    supposed = (e.sides for e in link.context.recent(link.entry, 8) if e.entry.display is None or e.entry.imposed)
    if any(is_reordering(*sides[:2]) and set(symbols) <= set(operands(sides[0])) for sides in supposed):
        return True
    return {symbol.name for symbol in symbols} <= link.context.roles.said("commuting")


def _is_marked_as_matrix(term: Term, capitals: list[Sym]) -> bool:
    match term:
        case Sym(name):
            return stem(name) == r"\Sigma"
        case Pow(base, Neg(Num(1)) | Sym("t")):
            return any(symbol in capitals for symbol in operands(base))
        case Mul((Sym(name) as first, second, *_)) if first in capitals and second in capitals:
            return name.endswith(("^{*}", "'"))
    return False
