"""Which symbols of a step, though read as numbers, may be operators or matrices."""

import re
from collections.abc import Collection
from itertools import pairwise

from symgum.documents.links import Link
from symgum.documents.roles import is_capital, is_commutator, is_reordering, operands
from symgum.syntax.latex_symbols import stem
from symgum.terms import (
    WHOLE_KINDS,
    Add,
    Apply,
    Call,
    Const,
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
    is_matrix,
    walk,
)

_SIZE = Sym("?size", Kind.NATURAL)
_PRODUCT = r" ?(?:\\left)?\([^()+-]*\)"  # a number would need no such brackets after it
_MEMBER = r"(?:\^\S+)?(?:\\right)?\)? ?(?:\\left)?\(?\\?[a-z]+_\{?[tnk]"
_OPERATORS = re.compile(
    rf"(D)(?= ?[fghuxy])|(\\(?:mathcal|hat)\{{[A-Z]\}})|([BDL]|\\[dD]elta)(?={_PRODUCT})"
    rf"|([BL])(?={_MEMBER}|\){_PRODUCT})|([qz])(?=\^\{{-\w\}} ?\(?[a-z]_)"  # lags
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
    return [letter for letter in letters if not _is_stranded(letter, link.claim, varying)], varying


def _is_stranded(letter: Sym, term: Term, varying: list[Sym]) -> bool:
    """Whether it stands somewhere with nothing after it to act on."""
    parts = term.children()
    if isinstance(term, Mul):
        parts = parts[max((n for n, f in enumerate(parts) if any(s in varying for s in free_symbols(f))), default=0) :]
    return term == letter or any(_is_stranded(letter, part, varying) for part in parts)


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
    has_sign = has_order or is_spoken_of or {"A", "B"} <= {s.name for s in capitals}
    capitals = [s for s in capitals if has_sign and s.name not in roles.commuting]
    mapped = {x for node in nodes if isinstance(node, Mul) for m, x in pairwise(node.factors) if m in capitals}
    vectors = [s for s in scalars if s in mapped and stem(s.name) in "uvwxyz" and s.name not in roles.commuting]
    capitals += vectors if has_order or is_spoken_of else []  # as in Mx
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


def as_matrices(term: Term, symbols: Collection[Sym]) -> Term:
    """With these symbols as square matrices of one size. A number beside them is a multiple of the identity."""

    def changed(part: Term) -> Term:
        match part:
            case Sym(name) if part in symbols:
                return Sym(f"?{name}", shape=(_SIZE.name, _SIZE.name))
            case Sym() | Apply() | Index(indices=(_, _, *_)):
                return part
        match new := part.map(changed):
            case Add() | Rel() if is_matrix(new):
                return new.map(lambda side: side if is_matrix(side) else side * Call("identity", (_SIZE,)))
            case Pow(Const("euler"), exponent) if is_matrix(exponent):
                return Call("exp", (exponent,))
        return new

    return changed(term)
