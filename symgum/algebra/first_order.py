"""First-order formulas over the reals as sign formulas. Roots, `abs` and the like become quantified variables."""

from collections.abc import Iterator
from functools import cached_property
from itertools import count, pairwise
from typing import cast

from symgum import limits
from symgum.algebra.blocks import Block
from symgum.algebra.domain import defined, guarded, is_scalar
from symgum.algebra.encoding import compared, connected, meaning
from symgum.algebra.ring import Ring, atoms_of, constant_value
from symgum.algebra.signs import Flag, Node, Sign, negate
from symgum.errors import InputError, LimitError
from symgum.syntax.plain_printer import plain
from symgum.terms import (
    TRUE,
    Add,
    And,
    Bind,
    Call,
    Div,
    Eq,
    Expr,
    Formula,
    Iff,
    Implies,
    Index,
    Kind,
    Mul,
    Named,
    Neg,
    Not,
    Num,
    Or,
    Pow,
    Quant,
    Rel,
    Sym,
    Term,
    Truth,
    all_of,
    any_of,
    exists,
    forall,
    free_symbols,
    implies,
    substitute,
    walk,
)

_REMEDY = "use + - * /, rational powers, abs, sqrt, min, max and root; give anything else a variable of its own"
_HIGHEST_ROOT = 20
MARK = "#"  # begins the names of our own variables


class FirstOrder:
    """`node` says the same as the formula. The ring's atoms are the `free` ones, and then the `bound` ones."""

    def __init__(self, formula: Formula, leading: tuple[Expr, ...] = ()) -> None:
        self._numbers = count()
        taken = [symbol.name for term in (formula, *leading) for symbol in free_symbols(term)]
        self._mark = MARK * (1 + max((name.count(MARK) for name in taken), default=0))  # so that no new name captures
        self.bound: dict[Sym, Sym] = {}  # each with the symbol that it stands for
        self._lifted = lifted = self._lift(formula)
        atoms = [atom for rel in walk(lifted) if isinstance(rel, Rel) for atom in _variables(rel)]
        self.free = tuple(dict.fromkeys([*leading, *(atom for atom in atoms if atom not in self.bound)]))
        self.ring = Ring([*self.free, *self.bound])

    @cached_property
    def node(self) -> Node:
        return self._node(self._lifted)

    def polynomial(self, formula: Formula) -> Node:
        """Another formula in the same free variables, which must need no variables of its own."""
        return self._node(self._lift(formula))

    def parts(self) -> list[Node]:
        """Of a conjunction, each as it was written."""
        return [self._node(part) for part in cast(And, self._lifted).parts]

    def _fresh(self, like: Sym) -> Sym:
        variable = Sym(f"{self._mark}{next(self._numbers)}")
        self.bound[variable] = like
        return variable

    def _lift(self, claim: Formula) -> Formula:
        """The same claim, with bound variables all different and only arithmetic in its comparisons."""
        match claim:
            case Truth():
                return claim
            case Named(body=body):
                return self._lift(body)
            case And() | Or() | Not() | Implies() | Iff():
                return claim.map(self._lift)
            case Quant(op, variables, body):
                for variable in variables:
                    if variable.kind is not Kind.REAL or variable.shape:
                        raise InputError(f"{variable.name} is not a real variable, so it cannot be eliminated")
                for node in walk(body):
                    if isinstance(node, Index) and set(free_symbols(node)) & set(variables):
                        raise InputError(f"{plain(node)} is not algebraic in the quantified variables", _REMEDY)
                names = {variable: self._fresh(variable) for variable in dict.fromkeys(variables)}
                return Quant(op, tuple(names.values()), self._lift(substitute(body, names)))
            case Rel():
                inner = next(self._operations(claim), None)
                if inner is None:
                    return guarded(claim)
                value = Sym(f"{self._mark}z{next(self._numbers)}")
                definition, written = _definition(inner, value)
                return self._lift(exists(value, definition & substitute(claim, {inner: written})))
        raise InputError(f"{plain(claim)} is not a formula of real algebra", _REMEDY)

    def _operations(self, term: Term) -> Iterator[Expr]:
        """The subterms that are not arithmetic, innermost first."""
        match term:
            case Num():
                return
            case Sym() | Index() if is_scalar(term) and defined(term) == TRUE:  # a guard could range over integers
                return
            case Rel() | Add() | Mul() | Neg() | Div():
                for child in term.children():
                    yield from self._operations(child)
                return
            case Pow(base, exponent) if (power := constant_value(exponent)) is not None:
                yield from self._operations(base)
                yield from self._operations(exponent)
                yield from [term] if power.denominator > 1 else []
                return
            case Call("sqrt" | "abs" | "sign" | "min" | "max", args):
                for arg in args:
                    yield from self._operations(arg)
                yield term
                return
            case Bind("root", variable, body, (Num(k),)) if k in range(1, _HIGHEST_ROOT + 1):
                inside = list(self._operations(body))
                if not any(variable in free_symbols(operation) for operation in inside):
                    yield from [*inside, term]
                    return
        raise InputError(f"{plain(substitute(term, self.bound))} is not algebraic", _REMEDY)

    def _node(self, claim: Formula) -> Node:
        return connected(claim, self._leaf)

    def _leaf(self, claim: Formula) -> Node:
        match claim:
            case Rel():
                node, most = compared(claim, self.ring), limits.ELIMINATION_DEGREE
                if isinstance(node, Sign) and node.poly.total_degree() > most:
                    raise LimitError(f"a polynomial's degree is above {most}", "give the high power a variable")
                return node
            case Quant(op, variables, body):
                inside, some = self._node(body), op == "exists"
                return Flag(Block(map(self.ring.atoms.index, variables), inside if some else negate(inside)), some)
        raise InputError(f"{plain(substitute(claim, self.bound))} is not a formula of real algebra", _REMEDY)


def _variables(comparison: Rel) -> Iterator[Expr]:
    yield from atoms_of(comparison.left)
    yield from atoms_of(comparison.right)


def _definition(term: Expr, z: Sym) -> tuple[Formula, Expr]:
    """What fixes z, and no z meets where the term is undefined; and the term in z."""
    match term:
        case Call("sqrt", (arg,)):
            return (z >= 0) & Eq(z**2, arg), z
        case Pow(base, exponent) if power := constant_value(exponent):
            return (z >= 0) & Eq(z**power.denominator, base) & Eq(exponent, exponent), z**power.numerator
        case Call("abs", (arg,)):
            return (arg >= 0) & Eq(z, arg) | (arg < 0) & Eq(z, -arg), z
        case Bind("root", x, body, (Num(k),)):
            roots = [*(Sym(f"{z.name}_{n}") for n in range(1, int(k))), z]
            w = Sym(f"{z.name}_0")
            no_other = forall(
                w, implies(Eq(substitute(body, {x: w}), 0) & (w < z), any_of(Eq(w, r) for r in roots[:-1]))
            )
            listed = [*(Eq(substitute(body, {x: r}), 0) for r in roots), *(p < q for p, q in pairwise(roots))]
            return exists(roots[:-1], all_of([*listed, no_other])), z
        case Call(_, args) if (found := meaning(term)) is not None:
            return all_of([*(Eq(arg, arg) for arg in args), substitute(found, {term: z})]), z
    raise InputError(f"{plain(term)} is not algebraic", _REMEDY)
