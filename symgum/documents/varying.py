"""Quantities that look constant under calculus, a sum or a moment, but that the document lets vary."""

import re
from collections.abc import Iterator
from dataclasses import replace

from symgum.documents.findings import inline
from symgum.documents.links import Link
from symgum.documents.suspects import is_among
from symgum.proof.equations import head
from symgum.syntax.latex_symbols import stem
from symgum.terms import (
    MOMENTS,
    WHOLE_KINDS,
    Apply,
    Bind,
    Call,
    Expr,
    Index,
    Kind,
    Rel,
    Sym,
    Term,
    free_symbols,
    is_matrix,
    is_random,
    per_node,
    walk,
)

_LONGEST_CHAIN = 4  # of definitions
_CONSTANT = re.compile(r"[abcknCKN]|\\[a-z]+")
_COEFFICIENT = re.compile(r"[abcdknpq]|\\(?:alpha|beta|gamma|kappa|lambda|mu|omega|phi|pi|psi|tau)")
_TIMED = re.compile(r"_\{[tk](?:[-+]\d)?\}")
_OUTPUT = re.compile(r"\\hat\{(?:\\\w+\{)?[fpxyY]\}|Z(?:$|_)")
_PARAMETER = re.compile(r"[abwzATUVW]|\\[a-zA-Z]+")


def varied(link: Link, claim: Rel) -> tuple[Rel, str] | None:
    """The claim with each such quantity as an unknown function of the variable, and the first of them in words."""
    if not has_binder(claim):
        return None
    said: list[str] = []
    slopes = (node for node in walk(claim) if isinstance(node, Bind) and node.op == "derivative")
    coordinates = {slope.args[0] for slope in slopes}  # as in a Jacobian

    def shown(term: Term, binders: tuple[Bind, ...]) -> Term:
        if not (binders or has_binder(term)):
            return term
        if isinstance(term, Bind):
            ends = tuple(shown(end, binders) for end in term.args)
            return replace(term, body=shown(term.body, (*binders, term)), args=ends)  # type: ignore[arg-type]
        inner = term.map(lambda part: part if part is head(term) else shown(part, binders)) if term.children() else term
        may_vary = _is_quantity(term) and term not in coordinates
        hidden = [binder.variable for binder in binders if may_vary and _varies(link, term, binder)]
        if not (hidden and isinstance(inner, Expr)):
            return inner
        said.append(f"{inline(term)} varies with {inline(hidden[0])}")
        shape = next(symbol.shape for symbol in free_symbols(term) if symbol.shape) if is_matrix(term) else ()
        return Apply(Sym(f"?{len(hidden)}{shape}", Kind.FUNCTION, shape), (inner, *hidden))

    found = claim.map(lambda side: shown(side, ()))
    return (found, said[0]) if said else None


@per_node
def has_binder(term: Term) -> bool:
    return isinstance(term, Bind) or any(map(has_binder, term.children()))


def _is_quantity(term: Term) -> bool:
    return isinstance(head(term), Sym) or (isinstance(term, Call) and term.name in MOMENTS)


@per_node
def _quantities(term: Term) -> tuple[Term, ...]:
    inner = [found for part in term.children() if part is not head(term) for found in _quantities(part)]
    is_average = isinstance(term, Call) and term.name in MOMENTS
    free = {symbol for symbol in free_symbols(term) if not (is_average and symbol.kind is Kind.RANDOM)}
    return tuple(q for q in dict.fromkeys([term] * _is_quantity(term) + inner) if head(q) in free)


def _names(term: Term) -> set[str]:
    return {symbol.name for symbol in free_symbols(term)}


def _varies(link: Link, term: Term, binder: Bind) -> bool:
    """A derivative in a member of a sequence has that member as its point."""
    table, variable = link.context.table, binder.variable.name
    if variable in _names(term):
        return False
    if isinstance(term, Call):
        laws = (link.context.roles.laws.get(stem(name), ()) for name in _names(term))
        measures = (re.findall(r"\\?[a-zA-Z]+", measure.partition(r"\sim")[2]) for measure in table.measures)
        return any(variable in letters for letters in [*laws, *measures])
    point = binder.args[0] if binder.op == "derivative" and isinstance(binder.args[0], Index) else binder.variable
    if binder.op == "derivative" and (
        (isinstance(term, Sym) and _is_part_of(variable, term.name))
        or _is_output(link, term, variable)
        or (_may_coincide(term, binder.args[0]) and not _is_told_apart(link))
    ):
        return True
    if _lacks_its_variable(link, binder) and not (term in binder.args or _is_shown_constant(link, term)):
        return True
    for source in sources(link, term):
        if isinstance(source, Sym) and (source.name == variable or variable in table.arguments.get(source.name, ())):
            return True
        if source == point or (source is not term and head(source) == head(point) != head(term)):
            return True
    return False


def _is_output(link: Link, term: Term, variable: str) -> bool:
    """A model's prediction or normaliser depends on its parameters, even if no formula says how."""
    symbol, roles = free_symbols(term)[0], link.context.roles
    is_usual = _OUTPUT.match(symbol.name) and symbol.name not in roles.said("constant", "number")
    if not (is_usual or is_among(symbol, roles.said("output"))) or link.context.determinants(link.entry, term):
        return False
    return bool(_PARAMETER.fullmatch(stem(variable))) and stem(variable) != stem(symbol.name)


def _lacks_its_variable(link: Link, binder: Bind) -> bool:
    """Nobody integrates P dV, or takes d/dt of mv, without a dependence in mind."""
    is_total = binder.op == "integral" or (binder.op == "derivative" and r"\partial" not in link.text)
    return is_total and binder.variable not in free_symbols(binder.body)


def _is_shown_constant(link: Link, term: Term) -> bool:
    context = link.context
    if not isinstance(term, Sym):
        return True
    fixed = context.table.variables | context.roles.said("constant", "number")
    is_usual = term.kind in WHOLE_KINDS or _CONSTANT.fullmatch(stem(term.name)) or term.name.endswith("_{0}")
    return bool(term.name in fixed or is_usual or context.determinants(link.entry, term))


def _may_coincide(member: Term, other: Term) -> bool:
    """As x_j and x_i do, where j is i."""
    first, second = (re.fullmatch(r"\$(.+)_\{([i-m])\}\$", inline(term)) for term in (member, other))
    return bool(first and second and first[1] == second[1] and first[2] != second[2])


def _is_told_apart(link: Link) -> bool:
    near = [*link.entry.chain.conditions, link.context.entries[max(link.entry.number - 1, 0)].chain]
    return any(relation.op == "!=" for chain in near for relation in chain.relations)


def may_be_random(link: Link, claim: Rel) -> list[Sym]:
    """The symbols that leave a moment as fixed, but that are called noise, are drawn, or move with a process."""
    if not link.context.table.measures and Kind.RANDOM not in link.context.table.kinds.values():
        return []
    moments = (node for node in walk(claim) if isinstance(node, Call) and node.name in MOMENTS)
    inside = dict.fromkeys(q for moment in moments for arg in moment.args for q in _quantities(arg))
    fixed = [(q, symbol) for q in inside if isinstance(symbol := head(q), Sym) and symbol.kind is Kind.REAL]
    return [symbol for q, symbol in fixed if _is_noisy(link, q, symbol)]


def _is_noisy(link: Link, term: Term, symbol: Sym) -> bool:
    roles, letter = link.context.roles, stem(symbol.name)
    if symbol.name in roles.said("constant"):
        return False
    if symbol.name in roles.said("noise") or symbol.name in roles.laws:
        return True
    is_moving = bool(_TIMED.search(inline(term))) and not (_COEFFICIENT.fullmatch(letter) or symbol.shape)
    values = link.context.determinants(link.entry, term) if is_moving else ()
    return is_moving and (not values or any(symbol in free_symbols(value) or is_random(value) for value in values))


def _is_part_of(member: str, whole: str) -> bool:
    """As x_1 is of the vector x, and of the mean of its entries."""
    return "_" in member and whole in (letter := stem(member), rf"\bar{{{letter}}}", rf"\mathbf{{{letter}}}")


def sources(link: Link, term: Term) -> Iterator[Term]:
    """The quantity, those that it is defined by, and theirs in turn."""
    latest, seen = [term], {term}
    for _ in range(_LONGEST_CHAIN + 1):
        yield from latest
        values = [value for known in latest for value in link.context.determinants(link.entry, known)]
        latest = list(dict.fromkeys(found for value in values for found in _quantities(value) if found not in seen))
        seen.update(latest)
