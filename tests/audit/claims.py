"""The symbols of these tests, and a way to list cases."""

import pytest

from symgum import read
from symgum.terms import Kind, Sym

SYMBOLS = {
    symbol.name: symbol
    for symbol in [
        *(Sym(name, Kind.NATURAL) for name in "nm"),
        *(Sym(name, Kind.INTEGER) for name in "kl"),
        *(Sym(name, Kind.RANDOM) for name in "XY"),
        *(Sym(name, Kind.FUNCTION) for name in "fgh"),
        *(Sym(name, shape=("d", "d")) for name in "ABP"),
        *(Sym(name, shape=("d", 1)) for name in "vw"),
        *(Sym(name, Kind.RANDOM, ("d", 1)) for name in "UV"),
        Sym("C", shape=("d", "e")),
        Sym("D", shape=("e", "e")),
        Sym("N", Kind.NATURAL, ("d", "d")),
        Sym("M", shape=(2, 2)),
        Sym("R", Kind.RANDOM, ("d", "d")),
    ]
}


def f(text):
    return read(text.strip().replace("T(", "transpose(").replace("I(", "identity("), SYMBOLS)


def formulas(text):
    return [f(part) for part in text.split(";") if part.strip()]


def table(names, text):
    """One case to a line, with | between its columns."""
    rows = [[cell.strip() for cell in line.split("|")] for line in text.strip().splitlines()]
    return pytest.mark.parametrize(names, rows if "," in names else [row[0] for row in rows])
