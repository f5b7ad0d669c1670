"""Quantities that look constant under a derivative, an integral, a sum or a limit, but that the document lets vary."""

from collections.abc import Iterator
from dataclasses import replace

from symgum.documents.findings import inline
from symgum.documents.links import Link
from symgum.proof.equations import head
from symgum.syntax.latex_symbols import stem
from symgum.terms import (
    MOMENTS,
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
    per_node,
    walk,
)

_LONGEST_CHAIN = 4  # of definitions


def varied(link: Link, claim: Rel) -> tuple[Rel, str] | None:
    """The claim with each such quantity as an unknown function of the variable, and the first of them in words."""
    if not _has_binder(claim):
        return None
    said: list[str] = []
    slopes = (node for node in walk(claim) if isinstance(node, Bind) and node.op == "derivative")
    coordinates = {slope.args[0] for slope in slopes}  # as in a Jacobian

    def shown(term: Term, binders: tuple[Bind, ...]) -> Term:
        if not (binders or _has_binder(term)):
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
def _has_binder(term: Term) -> bool:
    return isinstance(term, Bind) or any(map(_has_binder, term.children()))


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
        return any(variable in table.parameters.get(name, ()) for name in _names(term))
    point = binder.args[0] if binder.op == "derivative" and isinstance(binder.args[0], Index) else binder.variable
    if binder.op == "derivative" and isinstance(term, Sym) and _is_part_of(variable, term.name):
        return True
    is_integrand = binder.op == "integral" and (term == Sym("f") or (term == Sym("u") and variable == "v"))
    if is_integrand and not any(_names(term) & arguments for arguments in table.arguments.values()):  # not p(f)
        return True
    for source in _sources(link, term):
        if isinstance(source, Sym) and (source.name == variable or variable in table.arguments.get(source.name, ())):
            return True
        if source == point or (source is not term and head(source) == head(point) != head(term)):
            return True
    return False


def _is_part_of(member: str, whole: str) -> bool:
    """As x_1 is of the vector x, and of the mean of its entries."""
    return "_" in member and whole in (letter := stem(member), rf"\bar{{{letter}}}", rf"\mathbf{{{letter}}}")


def _sources(link: Link, term: Term) -> Iterator[Term]:
    """The quantity, those that it is defined by, and theirs in turn."""
    latest, seen = [term], {term}
    for _ in range(_LONGEST_CHAIN + 1):
        yield from latest
        values = [value for known in latest for value in link.context.determinants(link.entry, known)]
        latest = list(dict.fromkeys(found for value in values for found in _quantities(value) if found not in seen))
        seen.update(latest)
