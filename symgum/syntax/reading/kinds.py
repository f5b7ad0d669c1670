"""Which symbols are whole numbers, arrays or random, from what the formulas do with them."""

import re
from collections.abc import Iterator

from symgum.errors import LimitError
from symgum.syntax.latex_symbols import Shape, SymbolTable
from symgum.syntax.reading import vocabulary as known
from symgum.syntax.reading.arithmetic import Arithmetic
from symgum.syntax.reading.atoms import LETTER, Row, every_atom, source, split
from symgum.syntax.reading.calls import moment_name
from symgum.syntax.reading.conditions import NUMBER_SETS
from symgum.syntax.reading.names import shape_of, unknown_shape
from symgum.terms import (
    MOMENTS,
    Add,
    Apply,
    Bind,
    Call,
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
    walk,
)

_BREAKS = known.COMPARISONS | known.CONNECTIVES | {",", ";", ":"}
_STEM = re.compile(
    r"(?:\\(?:math[a-z]+|boldsymbol|" + "|".join(a[1:] for a in sorted(known.ACCENTS)) + r")\{)*(\\?[a-zA-Z]+)"
)
# Letters that stay inside an expectation unless they are its only candidates' parameters.
_USUALLY_RANDOM = frozenset("efghrsuvwxyz") | known.commands("epsilon varepsilon eta xi zeta nu delta")
_MOST_ROUNDS = 6

Equation = list[Expr]


def stem(name: str) -> str:
    """The letter under the accents, fonts and scripts."""
    return found[1] if (found := _STEM.match(name)) else name


def _is_capital(name: str) -> bool:
    letter = stem(name)
    return (
        letter.lstrip("\\")[:1].isupper() and (len(letter) == 1 or letter in known.LETTERS) and r"\Delta " not in name
    )


def _head(term: Term) -> str | None:
    """The name of a symbol, of a sequence, or of a function."""
    match term:
        case Sym(name) | Index(Sym(name)):
            return name
        case Apply(Sym(name)):
            return name.partition("(")[0] if name.endswith(")") and name[0] != "(" else name
    return None


def settle_kinds(table: SymbolTable, formulas: list[Row]) -> None:
    equations: list[Equation] = []
    for formula in formulas:
        pieces, signs = split(formula, _BREAKS)
        try:
            reader = Arithmetic(table)
            sides = [reader.attempt(piece) for piece in pieces]
        except LimitError:
            continue
        _record_statements(table, pieces, [sign.sign for sign in signs], sides)
        equations.append([])
        for side, sign in zip(sides, [*signs, None], strict=True):
            equations[-1] += [] if side is None else [side]
            equations += [[]] * (sign is not None and sign.sign != "=")
    nodes = list(dict.fromkeys(node for equation in equations for side in equation for node in walk(side)))
    _settle_integers(table, nodes)
    _Arrays(table, nodes).settle(equations)
    _settle_randomness(table, nodes, equations, formulas)


def _record_statements(table: SymbolTable, pieces: list[Row], signs: list[str], sides: list[Expr | None]) -> None:
    for n, sign in enumerate(signs):
        first = n
        while first and signs[first - 1] == "," and (first == 1 or signs[first - 2] == ","):
            first -= 1
        names = [name for side in sides[first : n + 1] if isinstance(side, Sym | Index) and (name := _head(side))]
        right = pieces[n + 1]
        if sign == r"\sim" and right:
            table.kinds.update(dict.fromkeys(names, Kind.RANDOM))
        elif sign == r"\in" and len(right) == 1 and right[0].text in NUMBER_SETS:
            sizes = [source(size) for size in split(right[0].sup, (r"\times",))[0]]
            if right[0].sup and sizes[0] not in ("+", "*", "-", "1"):
                stated = [int(size) if size.isdigit() and len(size) < 5 else size for size in (*sizes, "1")[:2]]
                table.shapes.update({name: _stated_shape(name, stated) for name in names})
            elif right[0].text != r"\mathbb{R}":
                table.kinds.update({name: Kind.INTEGER for name in names if name not in table.variables})


def _stated_shape(name: str, sizes: list[int | str]) -> Shape:
    unknown = unknown_shape(name, vector=False)
    return tuple(size if isinstance(size, int) or len(size) == 1 else unknown[n] for n, size in enumerate(sizes))


def _settle_integers(table: SymbolTable, nodes: list[Term]) -> None:
    found = set(table.indices)
    for node in nodes:
        if isinstance(node, Bind) and node.op in ("sum", "product"):
            parts = [part for bound in node.args for part in (bound.terms if isinstance(bound, Add) else (bound,))]
            found.update(name for part in parts if isinstance(part, Sym | Index) and (name := _head(part)))
    for name in found - table.variables:
        table.kinds.setdefault(name, Kind.INTEGER)


class _Arrays:
    """Spreads from what is transposed, bold or declared to what is multiplied with it or added to it."""

    def __init__(self, table: SymbolTable, nodes: list[Term]) -> None:
        self.table, self.nodes = table, nodes
        self.scalars = {name for name, kind in table.kinds.items() if kind is Kind.INTEGER}
        for node in nodes:
            match node:
                case Div(_, bottom) | Call("log" | "sin" | "cos" | "gamma" | "factorial" | "sqrt", (bottom,)):
                    self.scalars.update(filter(None, map(_head, _factors(bottom))))
                case Pow(base, Num()) if (name := _head(base)) and not _is_capital(name):
                    self.scalars.add(name)

    def settle(self, equations: list[Equation]) -> None:
        for node in self.nodes:
            match node:
                case Call("transpose", (inner,)):
                    self.make_array(inner, None, certain=True)
                case Call("trace" | "det", (inner,)):
                    self.make_array(inner, False, certain=True)
        has_arrays = any(isinstance(n, Matrix) or (isinstance(n, Sym) and self.shape(n)) for n in self.nodes)
        groups = equations + [list(node.terms) for node in self.nodes if isinstance(node, Add)]
        for _ in range(_MOST_ROUNDS if has_arrays else 0):
            count = len(self.table.shapes)
            for node in self.nodes:
                if isinstance(node, Mul):
                    self.spread_in_product(node.factors)
            for group in groups:
                if kinds := {kind for part in group if (kind := self.kind(part)) in ("vector", "matrix")}:
                    for part in group:
                        self.make_array(part, "vector" in kinds)
            if count == len(self.table.shapes):
                break

    def shape(self, term: Term) -> Shape:
        name = _head(term)
        return (
            shape_of(self.table, name)
            if name and not (isinstance(term, Index) and len(term.indices) > 1 and name not in self.table.shapes)
            else ()
        )

    def kind(self, term: Term) -> str | None:
        """`vector`, `row`, `matrix`, or None where nothing shows an array."""
        match term:
            case Matrix(rows):
                return "vector" if len(rows[0]) == 1 else "matrix"
            case Call("identity"):
                return "matrix"
            case Call("transpose", (inner,)):
                return {"vector": "row", "row": "vector", "matrix": "matrix"}.get(self.kind(inner) or "")
            case Neg(inner) | Div(inner) | Call("E", (inner,)) | Bind("sum", _, inner):
                return self.kind(inner)
            case Pow(inner, _) | Call("Var" | "Cov", (inner, *_)):
                return "matrix" if self.kind(inner) in ("matrix", "vector" if isinstance(term, Call) else "") else None
            case Add(parts):
                return next(filter(None, map(self.kind, parts)), None)
            case Mul(parts):
                if not (kinds := list(filter(None, map(self.kind, parts)))):
                    return None
                if kinds[0] == "row":
                    return None  # a number, if the vector that ends it is not yet known
                return "vector" if kinds[-1] == "vector" else "matrix"
        return ("vector" if shape[1] == 1 else "matrix") if (shape := self.shape(term)) else None

    def make_array(self, term: Term, vector: bool | None, certain: bool = False) -> None:
        """`vector` is None where the letter's case must decide."""
        match term:
            case Neg(inner) | Div(inner) | Call("E", (inner,)) | Bind("sum", _, inner):
                self.make_array(inner, vector, certain)
            case Pow(inner, Neg()):
                self.make_array(inner, False, certain)
            case Add(parts):
                for part in parts:
                    self.make_array(part, vector, certain)
            case Mul(parts):
                for part in parts:
                    if (name := _head(part)) and _is_capital(name):
                        self.make_array(part, False if part is not parts[-1] else vector)
                if vector or not self.kind(term) or (vector is None and self.kind(term) == "matrix"):
                    self.make_array(parts[-1], vector)
            case _ if (name := _head(term)) and not self.shape(term) and (certain or name not in self.scalars):
                if (
                    "#" in name
                    and not isinstance(term, Index)
                    and name.partition("_")[0] not in self.table.called | {name[0]}
                ):
                    return
                name = stem(name) if stem(name) == "I" and name[0] == "I" else name
                self.table.shapes[name] = unknown_shape(name, not _is_capital(name) if vector is None else vector)

    def spread_in_product(self, factors: tuple[Expr, ...]) -> None:
        kinds = [self.kind(factor) for factor in factors]
        if not any(kinds):
            return
        for factor in factors:
            inner = factor.base if isinstance(factor, Pow) else factor
            if (name := _head(inner)) and _is_capital(name) and not isinstance(inner, Apply):
                self.make_array(inner, False)
        # Scalars are written first, so a letter that ends a product of arrays is a vector.
        last_array = next(kind for kind in reversed(kinds) if kind)
        if not kinds[-1] and (
            last_array == "row" or (last_array == "matrix" and stem(_head(factors[-1]) or "t") != "t")
        ):
            self.make_array(factors[-1], True)


def _factors(term: Expr) -> tuple[Expr, ...]:
    return term.factors if isinstance(term, Mul) else (term,)


def _names(term: Term) -> Iterator[str]:
    """The values that the term depends on, leaving out indices and what a moment averages."""
    match term:
        case Sym(name, kind) | Index(Sym(name, kind)):
            if kind is not Kind.FUNCTION and not name.startswith("?"):
                yield name
        case Call(name) if name in MOMENTS or name == "identity":
            pass
        case Bind(_, variable, body):
            yield from (name for name in _names(body) if name != variable.name)
        case _:
            for child in term.children():
                yield from _names(child)


def _settle_randomness(table: SymbolTable, nodes: list[Term], equations: list[Equation], formulas: list[Row]) -> None:
    averaged = [arg for node in nodes if isinstance(node, Call) and node.name in MOMENTS for arg in node.args]
    if not averaged:
        return
    random = {name for name, kind in table.kinds.items() if kind is Kind.RANDOM}
    for atom in every_atom([atom for formula in formulas for atom in formula]):
        if atom.sub and moment_name(atom) and (len(atom.sub) > 1 or atom.sub[0].text not in known.LETTERS):
            random.update(source([a]) for a in split(atom.sub, known.COMPARISONS)[0][0] if a.form is LETTER)
    whole = {name for name, kind in table.kinds.items() if kind is Kind.INTEGER}
    for arg in averaged:
        names = set(_names(arg)) - whole
        inner = arg.base if isinstance(arg, Pow) else arg
        if isinstance(inner, Sym | Index) and not (isinstance(inner, Sym) and inner.name in ("a", "b", "c")):
            random.update(_names(inner))
        for name in names:
            shape = shape_of(table, name)
            is_matrix = bool(shape) and shape[1] != 1
            if (
                name.startswith((r"\hat", r"\tilde"))
                or stem(name) in _USUALLY_RANDOM
                or _is_capital(name) != is_matrix
                and _is_capital(name)
            ):
                random.add(name)
    for arg in averaged:
        names = set(_names(arg)) - whole
        has_moments = any(isinstance(node, Call) and node.name in MOMENTS for node in walk(arg))
        if not names & random and not has_moments and not names <= {"a", "b", "c"}:
            random.update(names)
    for _ in range(_MOST_ROUNDS):
        count = len(random)
        for first, *rest in (equation for equation in equations if len(equation) > 1):
            if isinstance(first, Sym | Index) and random.intersection(_names(rest[0])):
                random.update(_names(first))
        if count == len(random):
            break
    table.kinds.update(dict.fromkeys(random, Kind.RANDOM))
