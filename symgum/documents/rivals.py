"""Other meanings that a step's notation may have, judged from how the document uses its symbols.

A rival is the claim with each doubtful part replaced by something more general: a number by a matrix or an operator, an
operation by an unknown function. A verdict that stands for the rival as well does not depend on the meaning.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any, NamedTuple

from symgum.documents.complexes import prove
from symgum.documents.findings import inline
from symgum.documents.links import Link
from symgum.documents.operators import Shifts, as_matrices
from symgum.documents.roles import SYMBOL, is_capital, is_commutator, is_reordering, operands
from symgum.documents.varying import may_be_random, varies_at
from symgum.errors import InputError
from symgum.syntax.latex_reader import read_latex
from symgum.syntax.latex_symbols import SymbolTable, spelling, stem
from symgum.syntax.reading.scanning import scan
from symgum.terms import (
    WHOLE_KINDS,
    ZERO,
    Add,
    Apply,
    Call,
    Const,
    Div,
    Expr,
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
    log,
    per_node,
    substitute,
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
_EVALUATION = re.compile(rf"(?:\||vert|\]) ?_\{{ ?({SYMBOL}) ?=")
_ACRONYM = r"(?<![\\a-zA-Z{])[A-Z]{2,}(?![a-z])"
_ACRONYMS = re.compile(rf"{_ACRONYM} ?\\(?:cdot|times) ?{_ACRONYM}|\bT[PN]\b.*\bF[PN]\b")
_STAR = re.compile(r"(?<![_^{\d])(?<!\d )(?:\*|\\ast\b)")
_BRACKETED = re.compile(r"\([^()]*(?:\*|\\ast\b)[^()]*\)")
_LOG = re.compile(r"\\log(?![_a-z])")
_LAW = re.compile(r"(?:N|\\mathcal\{[NU]\})(?:\(#1, #2\))?")
_NAMED_LAW = re.compile(r"\\mathrm\{(?:Bern|Bin|Poi|Unif|Geom|Exp\b|Norm|Cat|Lap)\w*\}\([#\d, ]*\)|\\tilde\{O\}")
_SPECIAL = {"euler": "e", "pi": r"\pi", "gamma": r"\Gamma", "digamma": r"\psi", "beta": "B"}


class Rival(NamedTuple):
    """`change` gives a formula the other meaning. It `excuses` unless a counterexample in numbers is one for it too."""

    meaning: str
    change: Callable[[Any], Any]
    excuses: bool = True


def rivals(link: Link, claim: Rel) -> Iterator[Rival]:
    """`claim` is the link's own, or that after using known equations."""
    for source in (_operators, _matrices, _unknown_operations, _redefined, _random, _draws, _base, _respelled):
        yield from (rival for rival in source(link, claim) if rival.change(claim) != claim)


def _scalars(term: Term) -> list[Sym]:
    return [s for s in free_symbols(term) if not (s.shape or s.kind is Kind.FUNCTION or s.name.startswith("?"))]


def _is_among(symbol: Sym, names: set[str]) -> bool:
    """What is said of a letter holds for its sequence."""
    if "#" not in symbol.name:
        return symbol.name in names
    return any(name.partition("_")[0] == symbol.name.partition("_")[0] for name in names)


def _operators(link: Link, claim: Rel) -> Iterator[Rival]:
    """A letter that is called one or is written as one, if it has something to act on wherever the step has it."""
    roles, scalars = link.context.roles, _scalars(claim)
    written = {"".join(groups) for groups in _OPERATORS.findall(link.text)}
    letters = [s for s in scalars if s.name in written and s.name not in roles.numbers | roles.said("constant")]
    letters += [s for s in scalars if s.name in roles.said("operator")]
    if not letters:
        return
    fixed = link.context.table.variables | roles.said("constant")
    others = [s for s in scalars if s not in letters and s.kind not in WHOLE_KINDS and s.name not in fixed]
    members = {node.base for node in walk(claim) if isinstance(node, Index)}
    varying = [s for s in others if s in members or _USUALLY_VARYING.fullmatch(stem(s.name))] or others
    varying += [s for s in free_symbols(claim) if s.kind is Kind.FUNCTION and not s.shape]
    (trial := Shifts(letters, varying)).applied(link.claim)
    acting = [letter for letter in letters if letter not in trial.stranded]
    if acting and not prove(Shifts(acting, varying, greedy=True).applied(claim), link.assumptions):
        yield Rival(f"{inline(acting[0])} is an operator", Shifts(acting, varying).applied)


def _matrices(link: Link, claim: Rel) -> Iterator[Rival]:
    """Their order matters; bars are a determinant, and an exponent t a transpose."""
    if not (found := _may_not_commute(link, claim)):
        return
    if len(found) > 1 and any(_mixes(node, found) for node in walk(claim)) and not _said_to_commute(link, found):
        meaning = f"{inline(found[0])} and {inline(found[1])} do not commute"
        yield Rival(meaning, lambda term: as_matrices(term, found), excuses=False)

    def is_no_arithmetic(term: Term) -> bool:
        match term:
            case Call("abs", (inner,)) | Pow(inner, Sym("t")):
                return any(symbol in found for symbol in operands(inner))
        return False

    yield _unknown(f"{inline(found[0])} is a matrix", is_no_arithmetic)


def _may_not_commute(link: Link, claim: Rel) -> list[Sym]:
    context, roles = link.context, link.context.roles
    scalars = [s for s in _scalars(claim) if s.kind is Kind.REAL and s.name not in ("I", "N")]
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
    return [s for s in scalars if s in capitals or _is_among(s, roles.noncommuting)]


def _said_to_commute(link: Link, symbols: list[Sym]) -> bool:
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


def _mixes(term: Term, symbols: list[Sym]) -> bool:
    """Whether it may multiply two of them."""
    return isinstance(term, Mul | Pow | Call) and sum(symbol in symbols for symbol in free_symbols(term)) > 1


def _unknown(meaning: str, is_doubtful: Callable[[Term], bool]) -> Rival:
    """Each doubtful operation becomes an unknown function of its operands."""

    def changed(term: Term) -> Term:
        is_safe = term.children()[:1] if _is_exponential(term) else ()  # whatever else e is
        new = term.map(lambda part: part if part in is_safe else changed(part))
        if not is_doubtful(term) or is_matrix(term):
            return new
        name, parts = getattr(new, "name", type(new).__name__), new.children()
        return Apply(Sym(f"?{name}{len(parts)}", Kind.FUNCTION), parts) if parts else Sym(f"?{name}")  # type: ignore[arg-type]

    return Rival(meaning, changed)


def _unknown_operations(link: Link, claim: Rel) -> Iterator[Rival]:
    roles, topics, scalars = link.context.roles, link.context.topics, _scalars(claim)

    def having(symbols: list[Sym], term: Term) -> int:
        return sum(any(symbol in symbols for symbol in operands(part)) for part in term.children())

    if sets := [s for s in scalars if s.name in roles.sets and s.name not in roles.numbers | roles.said("constant")]:
        yield _unknown(f"{inline(sets[0])} is a set", lambda t: isinstance(t, Add | Mul) and having(sets, t) > 1)
    if vectors := [s for s in scalars if _is_among(s, roles.said("vector"))]:
        meaning = f"{inline(vectors[0])} is a vector"
        yield _unknown(meaning, lambda t: isinstance(t, Mul) and having(vectors, t) > 1)
        if any(isinstance(t, Call) and t.name in ("Var", "Cov") and having(vectors, t) for t in walk(claim)):
            columns = {vector: replace(vector, shape=("?length", 1)) for vector in vectors}
            yield Rival(meaning, lambda term: substitute(term, columns))
    if raised := [s for s in scalars if s.name in roles.labelled_above]:
        meaning = f"the superscript of {inline(raised[0])} is a label"
        yield _unknown(meaning, lambda t: isinstance(t, Pow) and t.base in raised)
    if "summation" in topics:
        yield _unknown("repeated indices are summed over", _repeats_an_index)
    if "degrees" in topics and Const("pi") not in walk(claim):
        yield Rival("angles are in degrees", _in_degrees)


def _in_degrees(term: Term) -> Term:
    match new := term.map(_in_degrees):
        case Call("sin" | "cos" | "tan" as name, (angle,)):
            return Call(name, (Sym("degree") * angle,))
    return new


def _repeats_an_index(term: Term) -> bool:
    factors = term.factors if isinstance(term, Mul) else ()
    scripts = (set("".join(re.findall(r"_\{(\w+)\}", inline(factor)))) for factor in factors)
    return any(count > 1 and letter.isalpha() for letter, count in Counter(c for s in scripts for c in s).items())


def _redefined(link: Link, claim: Rel) -> Iterator[Rival]:
    """The letter of a constant or of a special function, if the document introduces it as something else."""
    parts = _special_parts(claim)
    for letter in filter(link.context.roles.is_redefined, dict.fromkeys(_SPECIAL[part.name] for part in parts)):
        meant = {part for part in parts if _SPECIAL[part.name] == letter}
        yield _unknown(f"${letter}$ is what the text calls it", meant.__contains__)


@per_node
def _special_parts(term: Term) -> tuple[Const | Call, ...]:
    parts = term.children()[1:] if _is_exponential(term) else term.children()
    own = (term,) if isinstance(term, Const | Call) and term.name in _SPECIAL else ()
    return (*own, *(found for part in parts for found in _special_parts(part)))


def _is_exponential(term: Term) -> bool:
    return isinstance(term, Pow) and term.base == Const("euler") and bool(free_symbols(term.exponent))


def _random(link: Link, claim: Rel) -> Iterator[Rival]:
    if found := may_be_random(link, claim):
        values = {symbol: replace(symbol, kind=Kind.RANDOM) for symbol in found}
        first = next(node for node in walk(claim) if found[0] in (node, getattr(node, "base", None)))
        yield Rival(f"{inline(first)} is random", lambda term: substitute(term, values), excuses=False)


def _draws(link: Link, claim: Rel) -> Iterator[Rival]:
    """Each N(0, 1) on a side is a draw of its own, and each "const" a constant of its own."""
    is_generic = "generic constant" in link.context.topics

    def stands_for_any(term: Term) -> bool:
        match term:
            case Apply(Sym("U"), (Num() | Neg(Num()), Num())):
                return True
            case Apply(Sym(name), args):
                return bool(_NAMED_LAW.fullmatch(name) or (len(args) == 2 and _LAW.fullmatch(name)))
            case Pow(base):
                return any(symbol.name.startswith(r"\chi_") for symbol in operands(base))
        return isinstance(term, Sym) and (term.name.startswith(r"\mathrm{const") or (is_generic and term.name == "C"))

    def numbered(term: Term, seen: Counter[Term]) -> Term:
        if not stands_for_any(term) or is_matrix(term):
            return term.map(lambda part: numbered(part, seen))
        seen[term] += 1
        return term if seen[term] == 1 else Sym(f"?draw{seen[term]}", Kind.FUNCTION)(term)

    if re.search(r"[NUC]|chi|mathrm|operatorname|text|tilde", link.text):
        for found in [node for node in walk(claim) if stands_for_any(node)][:1]:
            meaning = f"each {inline(found)} is a value of its own"
            yield Rival(meaning, lambda formula: formula.map(lambda side: numbered(side, Counter())))


def rebased(term: Any, base: int) -> Any:
    new = term.map(lambda part: rebased(part, base))
    return Div(new, log(base)) if isinstance(new, Call) and new.name == "log" else new


def _base(link: Link, claim: Rel) -> Iterator[Rival]:
    if "base" in link.context.topics and "nats" not in link.context.topics and _LOG.search(link.text):
        meaning = r"$\log$ has the base that the text names"
        yield Rival(meaning, lambda term: rebased(term, 2), excuses=False)
        if r"\ln" in link.text:
            yield from _reread(link, claim, meaning, lambda side: _LOG.sub(r"\\log_2", side))


def _respelled(link: Link, claim: Rel) -> Iterator[Rival]:
    """Meanings that the term no longer shows, so that the step must be read again."""
    context, text, table = link.context, link.text, link.context.table
    if _STAR.search(text) and ("convolution" in context.topics or _BRACKETED.search(text) and "(f" in text):
        yield from _reread(link, claim, "* is a convolution", lambda side: _STAR.sub(r"\\star ", side))
    if _ACRONYMS.search(text):
        meaning = "each run of capitals is one name"
        yield from _reread(link, claim, meaning, lambda side: re.sub(_ACRONYM, r"\\mathrm{\g<0>}", side))
    for symbol in (s for s in _scalars(link.claim) if s.name in context.roles.said("function")):
        called = replace(table, functions={*table.functions, symbol.name}, settled={})
        yield from _reread(link, claim, f"{inline(symbol)} is applied to its bracket", table=called)
    for variable in map(spelling, _EVALUATION.findall(text)):
        for symbol in (s for s in _scalars(link.claim) if varies_at(link, s, Sym(variable))):
            depends = table.depends | {symbol.name: {variable: scan(variable)[0]}}
            meaning = f"{inline(symbol)} varies with ${variable}$"
            yield from _reread(link, claim, meaning, table=replace(table, depends=depends, settled={}))


def _reread(
    link: Link, claim: Rel, meaning: str, spell: Callable[[str], str] = str, table: SymbolTable | None = None
) -> Iterator[Rival]:
    """A step that cannot be read in the other way is taken to say something unknown."""
    try:
        left, right = (read_latex(spell(side), table or link.context.table) for side in link.sides)
    except InputError:
        left, right = Sym("?unread"), ZERO
    if isinstance(left, Expr) and isinstance(right, Expr) and (other := Rel(claim.op, left, right)) != link.claim:
        yield Rival(meaning, lambda term: other if term == claim else term)
