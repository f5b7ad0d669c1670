"""The sizes of the matrices in a script: those of bare identities are inferred, and a misfit is named."""

from typing import TypeVar, cast

from symgum.algebra.shapes import holds_matrix, shape_of
from symgum.analysis.sizing import sized
from symgum.errors import InputError
from symgum.syntax.plain_printer import plain
from symgum.terms import ZERO, Bind, Call, Eq, Expr, Formula, Rel, Sym, Term, walk

T = TypeVar("T", bound=Term)
ANY_IDENTITY = Call("identity", (Sym("?"),))


def with_identities_sized(term: T) -> T:
    if isinstance(term, Expr):
        return cast(T, with_identities_sized(Eq(term, 0)).left)
    (whole,) = sized((cast(Formula, term),))
    if any(isinstance(node, Sym) and node.name.startswith("?") for node in walk(whole)):
        raise InputError("the size of I does not follow from its neighbours", 'write identity("n")')
    return cast(T, whole)


def require_fit(claim: Formula) -> None:
    for relation in walk(claim) if holds_matrix(claim) else ():
        if isinstance(relation, Rel):
            sides = [side for side in (relation.left, relation.right) if side != ZERO]
            if len(set(map(shape_of, sides))) > 1 or None in map(shape_of, sides):
                _name_the_misfit(relation)


def _name_the_misfit(term: Term) -> None:
    parts = [part for part in term.children() if isinstance(part, Expr)]
    if misfits := [part for part in parts if shape_of(part) is None]:
        _name_the_misfit(misfits[0])
    elif not isinstance(term, Bind):
        sizes = ", ".join("{} is {} by {}".format(plain(part), *shape_of(part) or ()) for part in parts)
        raise InputError(f"the sizes in {plain(term)} do not fit: {sizes}", "look for a missing transpose or identity")
