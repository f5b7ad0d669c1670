"""Which symbols are whole numbers, arrays or random, from what the formulas do with them."""

from symgum.errors import LimitError
from symgum.syntax.latex_symbols import Shape, SymbolTable
from symgum.syntax.reading import vocabulary as known
from symgum.syntax.reading.arithmetic import Arithmetic, is_too_deep
from symgum.syntax.reading.arrays import settle_arrays
from symgum.syntax.reading.atoms import Row, source, split
from symgum.syntax.reading.conditions import NUMBER_SETS
from symgum.syntax.reading.names import head_of, unknown_shape
from symgum.syntax.reading.randomness import settle_randomness
from symgum.terms import Add, Bind, Expr, Index, Kind, Sym, Term

_BREAKS = known.COMPARISONS | known.CONNECTIVES | {",", ";", ":"}


def settle_kinds(table: SymbolTable, formulas: list[tuple[str, Row]]) -> None:
    equations: list[list[Expr]] = []
    for text, formula in formulas:
        pieces, signs = split(formula, _BREAKS)
        try:
            reader = Arithmetic(table, text=text)
            sides = [reader.attempt(piece) for piece in pieces]
        except (LimitError, RecursionError):
            continue
        if any(side is not None and is_too_deep(side, text) for side in sides):
            continue
        _record_statements(table, pieces, [sign.sign for sign in signs], sides)
        equations.append([])
        for side, sign in zip(sides, [*signs, None], strict=True):
            equations[-1] += [] if side is None else [side]
            if sign is not None and sign.sign != "=":
                equations.append([])
    nodes = _distinct_nodes([side for equation in equations for side in equation])
    _settle_integers(table, nodes)
    settle_arrays(table, nodes, equations)
    settle_randomness(table, nodes, equations)


def _distinct_nodes(sides: list[Expr]) -> list[Term]:
    found: dict[Term, None] = {}
    stack: list[Term] = [*reversed(sides)]
    while stack:
        if (node := stack.pop()) not in found:
            found[node] = None
            stack += node.children()
    return list(found)


def _record_statements(table: SymbolTable, pieces: list[Row], signs: list[str], sides: list[Expr | None]) -> None:
    for n, sign in enumerate(signs):
        first = n
        while first and signs[first - 1] == "," and (first == 1 or signs[first - 2] == ","):
            first -= 1
        names = [name for side in sides[first : n + 1] if isinstance(side, Sym | Index) and (name := head_of(side))]
        right = pieces[n + 1]
        if sign == r"\sim" and right:
            table.kinds.update(dict.fromkeys(names, Kind.RANDOM))
        elif sign == r"\in" and len(right) == 1 and right[0].text in NUMBER_SETS:
            sizes = [source(size) for size in split(right[0].sup, (r"\times",))[0]]
            if right[0].sup and not right[0].sup[0].sign and sizes != ["1"]:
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
            found.update(name for part in parts if isinstance(part, Sym | Index) and (name := head_of(part)))
    for name in found - table.variables:
        table.kinds.setdefault(name, Kind.INTEGER)
