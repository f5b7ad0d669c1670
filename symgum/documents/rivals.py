"""Other meanings that a step's notation may have, judged from how the document uses its symbols.

A rival is the claim with each doubtful part replaced by something more general: a number by a matrix or an operator, an
operation by an unknown function. A verdict that stands for the rival as well does not depend on the meaning.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from symgum.documents.complexes import prove
from symgum.documents.findings import inline
from symgum.documents.links import Link
from symgum.documents.operators import Shifts, as_matrices
from symgum.documents.roles import SYMBOL, operands
from symgum.documents.suspects import is_among, may_act, may_not_commute, said_to_commute, scalars_of
from symgum.documents.varying import may_be_random, varies_at
from symgum.errors import InputError
from symgum.syntax.latex_reader import read_latex
from symgum.syntax.latex_symbols import SymbolTable, spelling
from symgum.syntax.reading.scanning import scan
from symgum.terms import (
    ZERO,
    Add,
    Apply,
    Call,
    Const,
    Div,
    Expr,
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

_EVALUATION = re.compile(rf"(?:\||vert|\]) ?_\{{ ?({SYMBOL}) ?=")
_ACRONYM = r"(?<![\\a-zA-Z{])[A-Z]{2,}(?![a-z])"
_ACRONYMS = re.compile(rf"{_ACRONYM} ?\\(?:cdot|times) ?{_ACRONYM}|\bT[PN]\b.*\bF[PN]\b")
_MATERIAL = re.compile(r"\\frac\{D[^{}]*\}\{D ?[a-z]\}")
STAR = re.compile(r"(?<![_^{\d])(?<!\d )(?:\*|\\ast\b)")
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


def _operators(link: Link, claim: Rel) -> Iterator[Rival]:
    """How far an operator reaches is not written, so either reach may save the step."""
    acting, varying = may_act(link, claim)
    if acting and not prove(Shifts(acting, varying, greedy=True).applied(claim), link.assumptions):
        yield Rival(f"{inline(acting[0])} is an operator", Shifts(acting, varying).applied)


def _matrices(link: Link, claim: Rel) -> Iterator[Rival]:
    """Their order matters; bars are a determinant, and an exponent t a transpose."""
    if not (found := may_not_commute(link, claim)):
        return
    if len(found) > 1 and any(_mixes(node, found) for node in walk(claim)) and not said_to_commute(link, found):
        meaning = f"{inline(found[0])} and {inline(found[1])} do not commute"
        yield Rival(meaning, lambda term: as_matrices(term, found), excuses=False)

    def is_no_arithmetic(term: Term) -> bool:
        match term:
            case Call("abs", (inner,)) | Pow(inner, Sym("t")):
                return any(symbol in found for symbol in operands(inner))
        return False

    yield _unknown(f"{inline(found[0])} is a matrix", is_no_arithmetic)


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
    roles, topics, scalars = link.context.roles, link.context.topics, scalars_of(claim)

    def having(symbols: list[Sym], term: Term) -> int:
        return sum(any(symbol in symbols for symbol in operands(part)) for part in term.children())

    if sets := [s for s in scalars if s.name in roles.sets and s.name not in roles.numbers | roles.said("constant")]:
        yield _unknown(f"{inline(sets[0])} is a set", lambda t: isinstance(t, Add | Mul) and having(sets, t) > 1)
    if vectors := [s for s in scalars if is_among(s, roles.said("vector"))]:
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
    if STAR.search(text) and ("convolution" in context.topics or _BRACKETED.search(text) and "(f" in text):
        yield from _reread(link, claim, "* is a convolution", lambda side: STAR.sub(r"\\star ", side))
    if _MATERIAL.search(text):
        yield from _reread(link, claim, "$D$ marks a derivative", lambda side: re.sub(r"(?<=\{)D", r"\\partial ", side))
    if _ACRONYMS.search(text):
        meaning = "each run of capitals is one name"
        yield from _reread(link, claim, meaning, lambda side: re.sub(_ACRONYM, r"\\mathrm{\g<0>}", side))
    for symbol in (s for s in scalars_of(link.claim) if s.name in context.roles.said("function")):
        called = replace(table, functions={*table.functions, symbol.name}, settled={})
        yield from _reread(link, claim, f"{inline(symbol)} is applied to its bracket", table=called)
    for variable in map(spelling, _EVALUATION.findall(text)):
        for symbol in (s for s in scalars_of(link.claim) if varies_at(link, s, Sym(variable))):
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
