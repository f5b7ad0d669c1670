"""Guarded formulas as sign formulas. What is not understood is left free, so a contradiction found is real."""

from collections.abc import Callable, Iterable, Iterator

from symgum.algebra.domain import is_arithmetic, is_scalar
from symgum.algebra.ring import Ring, atoms_of, constant_value, normal
from symgum.algebra.signs import (
    NEGATIVE,
    NULL,
    POSITIVE,
    SIGNS,
    Flag,
    Node,
    Sign,
    join,
    map_leaves,
    negate,
    sign,
)
from symgum.terms import (
    TRUE,
    And,
    Call,
    Div,
    Eq,
    Expr,
    Formula,
    Iff,
    Implies,
    Index,
    Kind,
    Ne,
    Not,
    Or,
    Pow,
    Pred,
    Rel,
    Sym,
    Truth,
    all_of,
    any_of,
    implies,
    is_integer,
    rational_value,
    rename_bound,
)


def comparisons(claim: Formula) -> Iterator[Rel]:
    """The comparisons of real numbers that stand outside every quantifier."""
    if isinstance(claim, Rel) and is_arithmetic(claim):
        yield claim
    elif isinstance(claim, And | Or | Not | Implies | Iff):
        for part in claim.children():
            if isinstance(part, Formula):
                yield from comparisons(part)


def atoms_in(claims: Iterable[Formula]) -> list[Expr]:
    sides = (side for claim in claims for rel in comparisons(claim) for side in (rel.left, rel.right))
    return list(dict.fromkeys(atom for side in sides for atom in atoms_of(side)))


def meaning(atom: Expr) -> Formula | None:
    """The constraint that fixes an algebraic atom, which some value always meets; None for other atoms."""
    match atom:
        case Sym(kind=kind):
            return atom >= 0 if kind is Kind.NATURAL else TRUE
        case Call("sqrt", (arg,)):
            return (atom >= 0) & implies(arg >= 0, Eq(atom**2, arg))
        case Pow(base, exponent) if (value := rational_value(exponent)) is not None:
            return (atom >= 0) & implies(base >= 0, Eq(atom**value.denominator, base))
        case Call("abs", (arg,)):
            return (atom >= 0) & (Eq(atom, arg) | Eq(atom, -arg))
        case Call("sign", (arg,)):
            return (arg > 0) & Eq(atom, 1) | Eq(arg, 0) & Eq(atom, 0) | (arg < 0) & Eq(atom, -1)
        case Call("min" | "max" as name, args):
            bounds = [atom <= arg if name == "min" else atom >= arg for arg in args]
            return all_of([*bounds, any_of(Eq(atom, arg) for arg in args)])
        case Call("floor", (arg,)):
            return (atom <= arg) & (arg < atom + 1)
        case Call("ceil", (arg,)):
            return (atom >= arg) & (arg > atom - 1)
    return None


def connected(claim: Formula, leaf: Callable[[Formula], Node]) -> Node:
    """The connectives as a sign formula, with `leaf` for what they connect."""
    match claim:
        case Truth(value):
            return value
        case And(parts) | Or(parts):
            return join(isinstance(claim, And), (connected(part, leaf) for part in parts))
        case Not(arg):
            return negate(connected(arg, leaf))
        case Implies(premise, conclusion):
            return join(False, [negate(connected(premise, leaf)), connected(conclusion, leaf)])
        case Iff(left, right):
            p, q = connected(left, leaf), connected(right, leaf)
            return join(True, [join(False, [negate(p), q]), join(False, [p, negate(q)])])
    return leaf(claim)


def compared(comparison: Rel, ring: Ring) -> Node:
    """The same comparison wherever its sides are defined."""
    top, bottom = ring.ratio(comparison.left - comparison.right)
    return sign(top if comparison.op in ("==", "!=") else top * bottom, SIGNS[comparison.op])


def away_from_poles(law: Formula, *atoms: Expr) -> Formula:
    """Comparisons clear denominators, so a law on canonical atoms must say nothing where one of theirs is zero."""
    quotients = [part for atom in atoms for part in atom.children() if isinstance(part, Div)]
    return implies(all_of(Ne(part.bottom, 0) for part in quotients if rational_value(part.bottom) is None), law)


class Encoding:
    """One ring for some guarded formulas. `definitions` fix its algebraic atoms, and `free` lists the others."""

    def __init__(self, claims: Iterable[Formula]) -> None:
        atoms = atoms_in(claims)
        seen, meanings = set(atoms), []
        self.free: list[Expr] = []
        for atom in atoms:  # grows with the atoms inside atoms
            if (found := meaning(atom)) is None:
                self.free.append(atom)
                found = atom >= 0 if isinstance(atom, Index) and _is_natural(atom.base) else TRUE
            else:
                found = away_from_poles(found, atom)
            meanings.append(found)
            inner = [other for other in atoms_in([found]) if other not in seen]
            atoms += inner
            seen.update(inner)
        self.ring, self._meanings = Ring(atoms), meanings

    @property
    def definitions(self) -> Node:
        return join(True, map(self.node, self._meanings))

    def node(self, claim: Formula) -> Node:
        return connected(claim, self._leaf)

    def _leaf(self, claim: Formula) -> Node:
        match claim:
            case Rel() if is_arithmetic(claim):
                return compared(claim, self.ring)
            case Pred("integer", (arg,)) if is_scalar(arg):
                if is_integer(form := normal(arg)) or constant_value(form) is not None:
                    return is_integer(form)
                return Flag(Pred("integer", (form,)), True)
        return Flag(rename_bound(claim), True)

    def tightened(self, node: Node) -> Node:
        """Where a polynomial takes whole values, `p > 0` becomes `p >= 1`."""
        whole = {atom for atom in self.ring.atoms if is_integer(atom)}

        def tighten(leaf: Sign | Flag) -> Node:
            if isinstance(leaf, Flag) or leaf.signs & NULL or not whole.issuperset(self.ring.used(leaf.poly)):
                return leaf
            sides = [(POSITIVE, leaf.poly - 1), (NEGATIVE, leaf.poly + 1)]
            return join(False, [sign(poly, side | NULL) for side, poly in sides if leaf.signs & side])

        return map_leaves(node, tighten) if whole else node


def _is_natural(base: Expr) -> bool:
    return isinstance(base, Sym) and base.kind is Kind.NATURAL
