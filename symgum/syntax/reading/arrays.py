"""Which symbols are vectors and matrices: what is transposed, bold or declared, and what is combined with that."""

from typing import Literal

from symgum.syntax.latex_symbols import SymbolTable, stem
from symgum.syntax.reading.names import head_of, is_capital, shape_of, unknown_shape
from symgum.terms import (
    ONE,
    Add,
    Apply,
    Bind,
    Call,
    Const,
    Div,
    Expr,
    Index,
    Kind,
    Matrix,
    Mul,
    Neg,
    Num,
    Pow,
    Sym,
    Term,
    is_matrix,
)

Array = Literal["vector", "row", "matrix"] | None
_TRANSPOSED: dict[Array, Array] = {"vector": "row", "row": "vector", "matrix": "matrix", None: None}
_ADJOINTS = [f"#1^{{{mark}}}" for mark in ("H", r"\mathrm{H}", r"\mathsf{H}")]
# What only arrays are given to, and whether they are then vectors.
_OF_ARRAYS: dict[str, bool | None] = {
    **dict.fromkeys(["trace", "det", r"\lVert #1\rVert_{F}"], False),
    **dict.fromkeys(_ADJOINTS),
    **dict.fromkeys(["transpose", r"\lVert #1\rVert", r"\lVert #1\rVert_{2}", r"\langle #1, #2\rangle"]),
}
_MOST_ROUNDS = 6


def settle_arrays(table: SymbolTable, nodes: list[Term], equations: list[list[Expr]]) -> None:
    # Beside y^L, the H of y^H says "high".
    labels = _ADJOINTS if any(isinstance(node, Pow) and head_of(node.exponent) == "L" for node in nodes) else ()
    marked = [
        (arg, _OF_ARRAYS[name])
        for node in nodes
        if isinstance(node, Call | Apply)
        and (name := node.name if isinstance(node, Call) else node.function.name) in _OF_ARRAYS
        and name not in labels
        for arg in node.args
    ]
    marked += [(matrix, False) for node in nodes for matrix in _customary_matrices(node)]
    if not (marked or table.shapes or any(map(is_matrix, nodes))):
        _squares_of_inverses(table, nodes)
        if not table.shapes:
            return
    arrays = _Arrays(table, nodes)
    for arg, vector in marked:
        arrays.mark(arg, vector, certain=True)
    groups = equations + [list(node.terms) for node in nodes if isinstance(node, Add)]
    products = [node.factors for node in nodes if isinstance(node, Mul)]
    for _ in range(_MOST_ROUNDS):
        count = len(table.shapes)
        for factors in products:
            arrays.spread_in_product(factors)
        for group in groups:
            if len(kinds := {arrays.kind(part) for part in group} - {None}) == 1 and "row" not in kinds:
                for part in group:
                    arrays.mark(part, "vector" in kinds)
        if count == len(table.shapes):
            return


def _customary_matrices(node: Term) -> list[Expr]:
    """A capital with a dagger, and the Sigma of a determinant."""
    match node:
        case Sym(name) if name.endswith(r"^{\dagger}") and is_capital(name):
            return [node, Sym(name.partition("^")[0])]
        case Call("abs", (inner,)):
            return [part for part in (inner, *inner.children()) if isinstance(part, Sym) and part.name == r"\Sigma"]
    return []


def _squares_of_inverses(table: SymbolTable, nodes: list[Term]) -> None:
    """Only matrices are written as in (AB)^{-1}, A^{-1} B or I - A."""
    for node in nodes:
        match node:
            case Pow(Mul(parts) | Add(parts), Neg(Num(1))):
                pass
            case Mul(parts) if any(isinstance(p, Pow) and p.exponent == Neg(ONE) for p in parts):
                parts = tuple(part.base if isinstance(part, Pow) else part for part in parts)
            case _:
                continue
        names = [head_of(part.arg if isinstance(part, Neg) else part) or "" for part in parts]
        if all(is_capital(name) and table.kinds.get(name) is not Kind.INTEGER for name in names):
            table.shapes.update({name: unknown_shape(name, vector=False) for name in names})


class _Arrays:
    def __init__(self, table: SymbolTable, nodes: list[Term]) -> None:
        self.table = table
        self.scalars = {name for name, kind in table.kinds.items() if kind is Kind.INTEGER} | {"t", r"\tau"}
        for node in nodes:
            match node:
                case Div(_, inner) | Call("log" | "sin" | "cos" | "gamma" | "factorial", (inner,)):
                    self.scalars.update(
                        filter(None, map(head_of, inner.factors if isinstance(inner, Mul) else [inner]))
                    )
                case Pow(base, Num()) if (name := head_of(base)) and not is_capital(name):
                    self.scalars.add(name)
                case Bind("integral", _, _, bounds):
                    self.scalars.update(filter(None, map(head_of, bounds)))
                case Pow(Const(), Mul((_, *rest))) | Call("exp", (Mul((_, *rest)),)):
                    self.scalars.update(filter(None, map(head_of, rest[-1:])))
        # An author who sets some capitals in bold means the other capitals to be numbers, and so for small letters.
        self.bold_cases = {
            is_capital(node.name) for node in nodes if isinstance(node, Sym) and node.shape and "bf{" in node.name
        }

    def kind(self, term: Term) -> Array:
        """None where nothing shows an array."""
        match term:
            case Matrix(rows):
                return (
                    "vector"
                    if len(rows[0]) == 1
                    else "row"
                    if len(rows) == 1 and not self.kind(rows[0][0])
                    else "matrix"
                )
            case Call("identity"):
                return "matrix"
            case Call("transpose", (inner,)):
                return _TRANSPOSED[self.kind(inner)]
            case Apply(Sym(name), (inner,)) if name in _ADJOINTS:
                return _TRANSPOSED[self.kind(inner)]
            case Neg(inner) | Div(inner) | Call("E", (inner,)) | Bind("sum", _, inner):
                return self.kind(inner)
            case Pow(inner):
                return "matrix" if self.kind(inner) == "matrix" else None
            case Call("Var" | "Cov", (inner, *_)):
                return "matrix" if self.kind(inner) else None
            case Add(parts):
                return next(filter(None, map(self.kind, parts)), None)
            case Mul(parts):
                kinds = list(filter(None, map(self.kind, parts)))
                if not kinds or kinds[0] == "row":  # a number, once the vector that ends it is known
                    return None
                return "vector" if kinds[-1] == "vector" else "matrix"
            case Apply(Sym(name)) if name.startswith(r"\mathrm"):  # Bias(x) is whatever x is
                return None
            case Index(Sym(name), (_, _)) if "#" not in name:
                return None
        shape = shape_of(self.table, head) if (head := head_of(term)) else ()
        return ("vector" if shape[1] == 1 else "matrix") if shape else None

    def mark(self, term: Term, vector: bool | None, certain: bool = False) -> None:
        """Make the term an array. Where `vector` is None, the case of the letter decides which."""
        match term:
            case Neg(inner) | Div(inner) | Call("E", (inner,)) | Bind("sum", _, inner):
                self.mark(inner, vector, certain)
            case Pow(inner, Neg()):
                self.mark(inner, False, certain)
            case Pow() if certain:
                self.mark_capital(term)
            case Add(parts):
                for part in parts:
                    self.mark(part, vector, certain)
            case Mul(parts) if not any(self.kind(part) in ("row", "vector") for part in parts):
                for part in parts[:-1]:
                    self.mark_capital(part)
                if vector or not self.kind(term) or (vector is None and False not in self.bold_cases):
                    self.mark(parts[-1], vector)
            case Index(Sym(whole), (_, _)) if "#" not in whole:
                pass
            case _ if (name := head_of(term)) and not self.kind(term) and (certain or name not in self.scalars):
                name = "I" if name.startswith("I_") else name
                self.table.shapes[name] = unknown_shape(name, not is_capital(name) if vector is None else vector)

    def mark_capital(self, factor: Expr) -> None:
        inner = factor.base if isinstance(factor, Pow) else factor
        if not (name := head_of(inner)) or not is_capital(name) or isinstance(inner, Apply):
            return
        if True not in self.bold_cases or stem(name) == "I" or stem(name).startswith("\\"):
            self.mark(inner, False)

    def spread_in_product(self, factors: tuple[Expr, ...]) -> None:
        if not any(map(self.kind, factors)):
            return
        for factor in factors:
            self.mark_capital(factor)
        # Numbers are written first, so a letter that ends a product of arrays is a vector.
        last = next(filter(None, map(self.kind, reversed(factors))))
        if not self.kind(factors[-1]) and (last == "row" or (last == "matrix" and False not in self.bold_cases)):
            self.mark(factors[-1], True)
