"""Works out a document's table of symbols from the way its formulas use them."""

from collections.abc import Iterable
from contextlib import suppress

from symgum.errors import InputError
from symgum.syntax.latex_symbols import SymbolTable
from symgum.syntax.reading.arithmetic import Arithmetic
from symgum.syntax.reading.atoms import Row
from symgum.syntax.reading.kinds import settle_kinds
from symgum.syntax.reading.names import name_of, unknown_shape
from symgum.syntax.reading.scanning import scan
from symgum.syntax.reading.usage import record_usage
from symgum.terms import Kind


def infer(
    formulas: Iterable[str],
    matrices: Iterable[str] = (),
    functions: Iterable[str] = (),
    random: Iterable[str] = (),
    complexes: Iterable[str] = (),
    reads_complex: bool = False,
    constants: Iterable[str] = (),
) -> SymbolTable:
    """Formulas that cannot be read are passed over. The hints are names in LaTeX, and outweigh the formulas."""
    table, rows = SymbolTable(reads_complex=reads_complex), _scanned(formulas)
    record_usage(table, [row for _, row in rows])
    table.functions.update(_names(table, functions))
    table.shapes.update({name: unknown_shape(name, vector=False) for name in _names(table, matrices)})
    table.kinds.update(dict.fromkeys(_names(table, random), Kind.RANDOM))
    table.complexes.update(_names(table, complexes))
    table.constants.update(_names(table, constants))
    settle_kinds(table, rows)
    return table


def _scanned(formulas: Iterable[str]) -> list[tuple[str, Row]]:
    rows = []
    for text in dict.fromkeys(formulas):
        with suppress(InputError):
            rows.append((text, scan(text)))
    return rows


def _names(table: SymbolTable, hints: Iterable[str]) -> list[str]:
    """A hint on a letter holds for its sequences too."""
    found = []
    for _, row in _scanned(hints):
        with suppress(InputError):
            found += [name_of(Arithmetic(table), atom).text for atom in row]
    return found + [name for name in table.sequences if name.partition("_")[0] in found and "," not in name]
