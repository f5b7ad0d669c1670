"""The tables in `readings/`, which give LaTeX and exactly what it is read as. They are model-labelled.

A paragraph is a heading and its rows. A row is `QUESTION  =>  ANSWER`, with a further line for each other reading.

    the rest ;; of the document ;; formula     formulas before the last are only context
    matrix: A ;; formula                       a hint: matrix, function, random, complex or constant
    complex numbers ;; formula                 the imaginary unit is read
    declared ;; formula                        the symbols are those of DECLARED
    left == right                              two sides, read together

An answer is a plain formula, and after a semicolon each symbol that is not a real number.
"""

import re
from pathlib import Path

from symgum.errors import InputError
from symgum.syntax.latex_inference import infer
from symgum.syntax.latex_reader import readings
from symgum.syntax.latex_symbols import SymbolTable, can_refute
from symgum.syntax.plain_printer import plain
from symgum.terms import ARITY, Expr, Kind, Sym, walk

FOLDER = Path(__file__).with_name("readings")
HINTS = {"matrix": "matrices", "function": "functions", "random": "random", "complex": "complexes"}
HINTS |= {"constant": "constants"}
DECLARED = [
    *map(Sym, ["a", "b", "c", "x", "y", "eta", "noise", "best", "cost", "gain", "pair", "layer", "x'"]),
    *(Sym(name, Kind.NATURAL) for name in "knt"),
    *(Sym(name, Kind.RANDOM) for name in "XYh"),
    *(Sym(name, Kind.FUNCTION) for name in ("f", "loss", "family")),
    *(Sym(name, shape=("n", columns)) for name, columns in (("A", "n"), ("M", "n"), ("v", 1), ("w", 1))),
]
NOTATION = {
    "loss": r"\mathcal{L}",
    "noise": r"\sigma^2",
    "best": "u^*",
    "gain": "g_0",
    "h": "h^{(#1)}",
    "pair": "p_{#1,#2}",
    "layer": "z^{[#1]}_{#2}",
    "family": "q_{#1}",
}
CLASHING = [*DECLARED, *map(Sym, ["d", "e", "E", "T", "H", "tr"])]  # names that are notation too


def paragraphs():
    """Each heading with its rows."""
    for path in sorted(FOLDER.glob("*.txt")):
        for paragraph in path.read_text(encoding="utf-8").strip().split("\n\n"):
            heading, *rows = re.split(r"\n(?! )", paragraph)
            yield f"{path.stem}: {heading.lstrip('# ')}", [tuple(row.split("  =>  ")) for row in rows]


def table_for(context, sides):
    if context in (["declared"], ["declared with clashes"]):
        return SymbolTable.declaring(DECLARED if context == ["declared"] else CLASHING, NOTATION)
    formulas, options = [], {}
    for part in context:
        hint, _, names = part.partition(": ")
        if part == "complex numbers":
            options["reads_complex"] = True
        elif hint in HINTS:
            options[HINTS[hint]] = [names]
        else:
            formulas.append(part)
    return infer([*formulas, *sides], **options)


def answer(question):
    *context, formula = question.split(" ;; ")
    sides = formula.split(" == ")
    try:
        found = readings(sides, table_for(context, sides))
    except InputError as error:
        return f"refused{f' at {error.column}' if error.column else ''}: {error.message}"
    return "\n    ".join(
        (f"if {' and '.join(choices)}: " if choices else "") + _described(terms) for terms, choices in found
    )


def _described(terms):
    symbols = dict.fromkeys(node for term in terms for node in walk(term) if isinstance(node, Sym))
    notes = {}
    for symbol in symbols:
        if note := " ".join(filter(None, (_kind(symbol), _shape(symbol.shape)))):
            notes.setdefault(note, []).append(symbol.name)
    parts = [" == ".join(map(plain, terms)), *(f"{note} {', '.join(names)}" for note, names in notes.items())]
    if len(terms) == 2 and all(isinstance(term, Expr) for term in terms) and not can_refute(*terms):
        parts.append("not refutable")
    text = "; ".join(parts)
    for n, size in enumerate(dict.fromkeys(re.findall(r"\?I_\{.*?\}", text)), 1):
        text = text.replace(size, f"?size{n}")
    return text


def _kind(symbol):
    is_plain = symbol.kind is Kind.REAL or (symbol.kind is Kind.FUNCTION and symbol.name not in ARITY)
    return "" if is_plain else symbol.kind.value


def _shape(shape):
    sizes = ["?" if str(size).startswith("?") else str(size) for size in shape]
    return {"?x1": "vector", "?x?": "matrix"}.get("x".join(sizes), "x".join(sizes))
