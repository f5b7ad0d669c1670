"""Other meanings that a step's notation may have, judged from how the document uses its symbols.

A rival is the claim with each doubtful part replaced by something more general: a number by a matrix or an operator, an
operation by an unknown function. A verdict that stands for the rival as well does not depend on the meaning.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from symgum.documents.complexes import is_whole, prove
from symgum.documents.findings import inline
from symgum.documents.links import Link
from symgum.documents.roles import SYMBOL, operands
from symgum.documents.suspects import as_matrices, is_among, may_act, may_not_commute, said_to_commute, scalars_of
from symgum.documents.varying import has_binder, may_be_random, sources, varied
from symgum.errors import InputError
from symgum.syntax.latex_reader import read_latex
from symgum.syntax.latex_symbols import SymbolTable, imaginary_units, spelling, stem
from symgum.terms import (
    ZERO,
    Add,
    Apply,
    Bind,
    Call,
    Const,
    Div,
    Expr,
    Formula,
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

_EVALUATION = re.compile(rf"(?:\||vert|\]) ?_\{{ ?({SYMBOL}) ?=")
_ACRONYM = r"(?<![\\a-zA-Z{])[A-Z]{2,}(?![a-z])"
_ACRONYMS = re.compile(rf"{_ACRONYM} ?\\(?:cdot|times) ?{_ACRONYM}|\bT[PN]\b.*\bF[PN]\b")
_DERIVATIVE = re.compile(r"\\frac\{(D|\\delta)[^{}+-]*\}\{\1 ?[a-z][^{}+-]*\}")  # material or functional
_STAR = re.compile(r"(?<![_^{\d])(?<!\d )(?:\*|\\ast\b)")
_BRACKETED = re.compile(r"\([^()]*(?:\*|\\ast\b)[^()]*\)")
_LOG = re.compile(r"\\log(?![_a-z])")
_LAW = re.compile(r"(?:N|\\mathcal\{[NU]\})(?:\(#1, #2\))?")
_NAMED_LAW = re.compile(r"\\mathrm\{(?:Bern|Bin|Poi|Unif|Geom|Exp\b|Norm|Cat|Lap)\w*\}\([#\d, ]*\)|\\tilde\{O\}")
_BRACKETS = {
    "integer part": r"(?<![E}])\[",
    "fractional part": r"\\\{",
    "Legendre symbol": r"\(\s*\\frac",
    "notation that the text defines": r"(?<![E}])\[",
    "norm that the text leaves open": r"(?:\\\||Vert) ?\^",
}
_UNKNOWN = Rel("==", Sym("?unknown"), ZERO)
_SIGNALS, _FUNCTIONS = frozenset("ghsuvwxyzHSXY"), frozenset("fghFGH")
_PATH = re.compile(r"[BW]_\{[stu]\}")
_SPECIAL = {"euler": "e", "pi": r"\pi", "gamma": r"\Gamma", "digamma": r"\psi", "beta": "B"}


class Rival(NamedTuple):
    """`change` gives a formula the other meaning. It `doubts` a proof, and `excuses` a step that fails.

    A rival does not excuse if a counterexample as read is one for it too, and does not doubt if a proof is.
    """

    meaning: str
    change: Callable[[Any], Any]
    excuses: bool = True
    doubts: bool = True


def rivals(link: Link, claim: Rel) -> Iterator[Rival]:
    """`claim` is the link's own, or that after using known equations."""
    for source in (_varying, _complex, _operators, _matrices, _operations, _arithmetic, _redefined, _draws, _respelled):
        yield from (rival for rival in source(link, claim) if rival.change(claim) != claim)


def doubt(link: Link, claim: Rel, assumptions: Sequence[Formula]) -> str | None:
    """Why a claim that is proved as it was read may still be false as its author meant it."""
    for rival in rivals(link, claim):
        if rival.doubts and not prove(rival.change(claim), [*map(rival.change, assumptions)]):
            return f"it holds as read, but may fail if {rival.meaning}"
    return None


def _instead(meaning: str, claim: Rel, other: Rel = _UNKNOWN, excuses: bool = True, doubts: bool = True) -> Rival:
    return Rival(meaning, lambda term: other if term == claim else term, excuses, doubts)


def _varying(link: Link, claim: Rel) -> Iterator[Rival]:
    if found := varied(link, claim):
        yield _instead(found[1], claim, found[0])
    if noisy := may_be_random(link, claim):
        values = {symbol: replace(symbol, kind=Kind.RANDOM) for symbol in noisy}
        first = next(node for node in walk(claim) if noisy[0] in (node, getattr(node, "base", None)))
        yield Rival(f"{inline(first)} is random", lambda term: substitute(term, values), excuses=False)
    for variable in map(Sym, map(spelling, _EVALUATION.findall(link.text))):
        others = (symbol for symbol in scalars_of(link.claim) if symbol != variable)
        for symbol in (s for s in others if s.name in _FUNCTIONS or variable in sources(link, s)):
            yield _instead(f"{inline(symbol)} varies with {inline(variable)}", claim)
    nodes = walk(claim) if has_binder(claim) else ()
    for path in (node.variable for node in nodes if isinstance(node, Bind) and node.op == "integral"):
        if path.name in link.context.roles.said("motion") or _PATH.fullmatch(path.name):
            yield _instead(f"the integral along {inline(path)} is stochastic", claim)


def _complex(link: Link, claim: Rel) -> Iterator[Rival]:
    """Order, moduli, roots, logarithms, variances and inner products have other laws for complex numbers."""
    for unit in filter(link.context.may_be_real, imaginary_units(claim)):
        yield Rival(f"{inline(unit)} is real", partial(substitute, values={unit: Sym("real")}))
    names = link.context.table.complexes
    if "complex signals" in link.context.topics:
        letters = {symbol.name for symbol in free_symbols(claim) if stem(symbol.name) in _SIGNALS}
        names = names | letters - link.context.roles.said("number")
    is_real_only = claim.op not in ("==", "!=") or r"\langle" in link.text
    for part in ([claim] if is_real_only else filter(_has_branches, walk(claim))) if names else ():
        if found := _first(part, names):
            yield _instead(f"{inline(found)} is complex", claim, excuses=False)


def _has_branches(term: Term) -> bool:
    if isinstance(term, Pow):
        return not is_whole(term.exponent) and bool(free_symbols(term.base))
    return isinstance(term, Call) and term.name in ("sqrt", "log", "asin", "acos", "atan", "abs", "Var", "Cov")


def _first(term: Term, names: set[str]) -> Sym | None:
    """A symbol with one of these names that the term computes with, and does not just pass to an unknown function."""
    if isinstance(term, Sym):
        return term if term.name in names else None
    parts = () if isinstance(term, Apply | Index) else term.children()
    return next(filter(None, (_first(part, names) for part in parts)), None)


def _arithmetic(link: Link, claim: Rel) -> Iterator[Rival]:
    """Sums and products keep their laws among bits, residues and machine integers. Order and quotients do not."""
    if not (topics := link.context.topics & {"modular", "integer", "bits"}):
        return
    nodes = list(walk(claim))
    if any(isinstance(node, Call | Const) or (isinstance(node, Num) and node.places) for node in nodes):
        return
    has_quotient = any(isinstance(node, Div) for node in nodes)
    if "integer" in topics:
        yield _instead("its arithmetic is that of machine integers", claim, doubts=has_quotient or claim.op != "==")
    elif "modular" in topics and (claim.op == "==" or not has_quotient):
        yield _instead("its arithmetic is modular or binary", claim, doubts=claim.op != "==")
    elif not re.search("[2-9a-zA-Z]", link.text.replace(r"\cdot", "").replace(r"\times", "")):
        yield _instead("its digits are bits", claim, doubts=claim.op != "==")


def _operators(link: Link, claim: Rel) -> Iterator[Rival]:
    """An operator is linear, but neither passes a varying factor nor splits over a product."""
    acting, varying = may_act(link, claim)

    def degree(term: Term) -> int:
        match term:
            case Mul() | Add() | Neg():
                return (sum if isinstance(term, Mul) else max)(map(degree, term.children()))
            case Div(top, bottom):
                return degree(top) + 2 * degree(bottom)
        return any(s in varying for s in free_symbols(term)) * (1 if isinstance(term, Sym | Index | Apply) else 2)

    def is_doubtful(term: Term) -> bool:
        return isinstance(term, Mul) and any(s in acting for s in free_symbols(term)) and degree(term) > 1

    if acting:
        yield _unknown(f"{inline(acting[0])} is an operator", is_doubtful)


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


def _operations(link: Link, claim: Rel) -> Iterator[Rival]:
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
            return Call(name, (angle * Const("pi") / 180,))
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


def _respelled(link: Link, claim: Rel) -> Iterator[Rival]:
    """Meanings that only the step's text shows."""
    context, text, table = link.context, link.text, link.context.table
    if _STAR.search(text) and ("convolution" in context.topics or _BRACKETED.search(text) and "(f" in text):
        yield from _reread(link, claim, "* is a convolution", lambda side: _STAR.sub(r"\\star ", side))
    if _STAR.search(text) and any(map(is_matrix, claim.children())):
        yield _instead("* multiplies entry by entry", claim, doubts=False)
    for topic in (topic for topic, marks in _BRACKETS.items() if topic in context.topics and re.search(marks, text)):
        yield _instead(f"its brackets stand for the {topic}", claim)
    if "base" in context.topics and "nats" not in context.topics and _LOG.search(text):
        meaning = r"$\log$ has the base that the text names"
        yield Rival(meaning, lambda term: rebased(term, 2), excuses=False)
        if r"\ln" in text:
            yield from _reread(link, claim, meaning, lambda side: _LOG.sub(r"\\log_2", side))
    if found := _DERIVATIVE.search(text):
        meaning = f"${found[1]}$ marks a derivative"
        yield from _reread(link, claim, meaning, lambda side: _DERIVATIVE.sub(_as_partial, side))
    if _ACRONYMS.search(text):
        meaning = "each run of capitals is one name"
        yield from _reread(link, claim, meaning, lambda side: re.sub(_ACRONYM, r"\\mathrm{\g<0>}", side))
    for symbol in (s for s in scalars_of(link.claim) if s.name in context.roles.said("function")):
        called = replace(table, functions={*table.functions, symbol.name}, settled={})
        yield from _reread(link, claim, f"{inline(symbol)} is applied to its bracket", table=called)


def _as_partial(fraction: re.Match[str]) -> str:
    return fraction[0].replace("{" + fraction[1], r"{\partial ")


def _reread(
    link: Link, claim: Rel, meaning: str, spell: Callable[[str], str] = str, table: SymbolTable | None = None
) -> Iterator[Rival]:
    """A step that cannot be read in the other way is taken to say something unknown."""
    try:
        left, right = (read_latex(spell(side), table or link.context.table) for side in link.sides)
    except InputError:
        left, right = _UNKNOWN.children()
    if isinstance(left, Expr) and isinstance(right, Expr) and (other := Rel(claim.op, left, right)) != link.claim:
        yield _instead(meaning, claim, other)
