"""Why a step that is proved as it was read may still be false as its author meant it."""

import re
from collections.abc import Sequence

from symgum.documents.complexes import prove
from symgum.documents.context import Use
from symgum.documents.findings import inline
from symgum.documents.links import Link
from symgum.documents.rivals import rivals
from symgum.documents.roles import SYMBOL
from symgum.documents.varying import varied
from symgum.proof import judging
from symgum.syntax.latex_symbols import imaginary_units, stem
from symgum.terms import (
    WHOLE_KINDS,
    Apply,
    Bind,
    Call,
    Formula,
    Index,
    Neg,
    Num,
    Pow,
    Rel,
    Sym,
    Term,
    free_symbols,
    walk,
)

_SQUARE = r"(?<![E}])\["
_BRACKETS = {
    "integer part": _SQUARE,
    "bracket that the text defines": _SQUARE,
    "norm that the text leaves open": r"(?:\\\||Vert) ?\^",
    "fractional part": r"\\\{",
    "Legendre symbol": r"\(\s*\\frac",
}
_SIGNALS = frozenset("ghsuvwxyzHSXY")
_UNNAMED = re.compile(r"\bconst|\\pm|\+ ?C$|(?<![a-zA-Z])[Oo](?:\}|_p)?(?:\\left)?\(|\+ ?(?:\\mathcal\{N\}|N)\([^;|]*$")
_DENSITY = re.compile(rf"([pqH])\(({SYMBOL})\) =")
_PATH = re.compile(r"[BW]_\{[stu]\}")


def doubt(link: Link, claim: Rel, assumptions: Sequence[Formula], uses: Sequence[Use]) -> str | None:
    """`claim` is what was proved from the assumptions: the link's own, or that after the `uses`."""
    if said := _loose_equation(link, uses) or _other_density(link, uses):
        return said
    for reason in (_variation, _real_unit, _complex_value, _other_brackets, _stochastic_integral):
        if said := reason(link, claim):
            return said
    for rival in rivals(link, claim):
        if not prove(rival.change(claim), [*map(rival.change, assumptions)]):
            return f"it holds as read, but may fail if {rival.meaning}"
    return None


def _loose_equation(link: Link, uses: Sequence[Use]) -> str | None:
    """An equation that holds only in some sense cannot be substituted, nor is its "const" that of another."""
    if len(vague := [use for use in uses if _UNNAMED.search(use.latex)]) > 1:
        return f"lines {vague[0].place.line} and {vague[1].place.line} may mean different values by one notation"
    for use in uses if not link.entry.loosened else ():
        if sense := link.context.senses.get(use.place):
            return f'it needs line {use.place.line} exactly, but that has "{sense}"'
    return None


def _other_density(link: Link, uses: Sequence[Use]) -> str | None:
    """p(x) and p(y) are the densities of two variables, and not one function at two points."""
    for name, variable in (found.groups() for use in uses if (found := _DENSITY.match(use.latex))):
        for node in walk(link.claim):
            match node:
                case Apply(Sym(function), (Sym() as other,)) if function.partition("(")[0] == name:
                    if stem(other.name) != stem(variable) and other in free_symbols(link.claim):
                        return f"{inline(node)} may be another function than ${name}({variable})$"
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
    """Order, moduli, roots, logarithms, variances and inner products have other laws for complex numbers."""
    names = link.context.table.complexes
    if "complex signals" in link.context.topics:
        letters = {symbol.name for symbol in free_symbols(claim) if stem(symbol.name) in _SIGNALS}
        names = names | letters - link.context.roles.said("number")
    if not names:
        return None
    is_real_only = claim.op not in ("==", "!=") or r"\langle" in link.text
    for part in [claim] if is_real_only else filter(_has_branches, walk(claim)):
        if found := _first(part, names):
            return f"{inline(found)} may be complex, and the step is proved for real values"
    return None


def _has_branches(term: Term) -> bool:
    if isinstance(term, Pow):
        power = term.exponent.arg if isinstance(term.exponent, Neg) else term.exponent
        is_whole = not power.places if isinstance(power, Num) else isinstance(power, Sym) and power.kind in WHOLE_KINDS
        return not is_whole and bool(free_symbols(term.base))
    return isinstance(term, Call) and term.name in ("sqrt", "log", "asin", "acos", "atan", "abs", "Var", "Cov")


def _first(term: Term, names: set[str]) -> Sym | None:
    """A symbol with one of these names that the term computes with, and does not just pass to an unknown function."""
    if isinstance(term, Sym):
        return term if term.name in names else None
    parts = () if isinstance(term, Apply | Index) else term.children()
    return next(filter(None, (_first(part, names) for part in parts)), None)


def _other_brackets(link: Link, claim: Rel) -> str | None:
    for topic, notation in _BRACKETS.items():
        if topic in link.context.topics and re.search(notation, link.text):
            return f"its brackets may stand for the {topic}"
    return None


def _stochastic_integral(link: Link, claim: Rel) -> str | None:
    for path in (node.variable for node in walk(claim) if isinstance(node, Bind) and node.op == "integral"):
        if path.name in link.context.roles.said("motion") or _PATH.fullmatch(path.name):
            return f"an integral along {inline(path)} may be stochastic"
    return None
