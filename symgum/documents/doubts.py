"""Why a step that is proved as it was read may still be false as its author meant it."""

import re

from symgum.documents.complexes import prove
from symgum.documents.excuses import rebased
from symgum.documents.findings import inline
from symgum.documents.links import Link
from symgum.documents.varying import varied
from symgum.proof import judging
from symgum.syntax.latex_symbols import imaginary_units
from symgum.terms import WHOLE_KINDS, Add, Apply, Call, Index, Mul, Neg, Num, Pow, Rel, Sym, Term, free_symbols, walk

_BRACKETS = {"integer part": r"(?<![E}])\[", "fractional part": r"\\\{", "legendre symbol": r"\(\s*\\frac"}
_NORMAL = re.compile(r"(N|\\mathcal\{N\})(\(#1, #2\))?")


def doubt(link: Link, claim: Rel) -> str | None:
    """`claim` is what was proved: the link's own, or that after using known equations."""
    for reason in (_variation, _real_unit, _complex_value, _no_numbers, _other_base, _other_brackets, _sum_of_laws):
        if said := reason(link, claim):
            return said
    return None


def _variation(link: Link, claim: Rel) -> str | None:
    found = varied(link, claim)
    return f"{found[1]}, but the step takes it as constant" if found and not prove(found[0], link.assumptions) else None


def _real_unit(link: Link, claim: Rel) -> str | None:
    for unit in imaginary_units(claim):
        if link.context.may_be_real(unit) and not judging.prove(claim, link.assumptions):
            return f"it holds only if {inline(unit)} is the imaginary unit, and it may be real here"
    return None


def _complex_value(link: Link, claim: Rel) -> str | None:
    """Order, roots, logarithms and inner products have other laws for complex numbers."""
    if not (names := link.context.table.complexes):
        return None
    is_real_only = claim.op not in ("==", "!=") or r"\langle" in link.text
    for part in [claim] if is_real_only else filter(_has_branches, walk(claim)):
        if found := _first(part, names):
            return f"{inline(found)} is complex, and the step is proved for real values"
    return None


def _has_branches(term: Term) -> bool:
    if isinstance(term, Pow):
        power = term.exponent.arg if isinstance(term.exponent, Neg) else term.exponent
        is_whole = not power.places if isinstance(power, Num) else isinstance(power, Sym) and power.kind in WHOLE_KINDS
        return not is_whole and bool(free_symbols(term.base))
    return isinstance(term, Call) and term.name in ("sqrt", "log", "asin", "acos", "atan")


def _first(term: Term, names: set[str]) -> Sym | None:
    """A symbol with one of these names that the term computes with, and does not just pass to an unknown function."""
    if isinstance(term, Sym):
        return term if term.name in names else None
    parts = () if isinstance(term, Apply | Index) else term.children()
    return next(filter(None, (_first(part, names) for part in parts)), None)


def _no_numbers(link: Link, claim: Rel) -> str | None:
    """Vectors, operators and the like add as numbers do, but they do not multiply so."""
    names = link.context.no_numbers
    for product in (node for node in walk(claim) if isinstance(node, Mul)) if names else ():
        if len(found := [symbol for factor in product.factors if (symbol := _first(factor, names))]) > 1:
            return f"the text says that {inline(found[0])} is no number, but it is multiplied as one"
    return None


def _other_base(link: Link, claim: Rel) -> str | None:
    is_meant = "base" in link.context.topics and re.search(r"\\log(?!_)", link.text)
    if is_meant and (r"\ln" in link.text or not prove(rebased(claim, 2), link.assumptions)):
        return r"it holds if $\log$ is natural, but the text names a base"
    return None


def _other_brackets(link: Link, claim: Rel) -> str | None:
    for topic, notation in _BRACKETS.items():
        if topic in link.context.topics and re.search(notation, link.text):
            return f"its brackets may stand for the {topic}"
    return None


def _sum_of_laws(link: Link, claim: Rel) -> str | None:
    """Each N(0, 1) in a sum is a draw of its own."""
    for total in (node for node in walk(claim) if isinstance(node, Add)) if re.search("N|chi", link.text) else ():
        if sum(any(map(_is_law, walk(term))) for term in total.terms) > 1:
            return "it adds distributions as if they were numbers"
    return None


def _is_law(term: Term) -> bool:
    if isinstance(term, Apply):
        return len(term.args) == 2 and bool(_NORMAL.fullmatch(term.function.name))
    return isinstance(term, Pow) and any(symbol.name.startswith(r"\chi_") for symbol in free_symbols(term.base))
