"""Reads a line of a table: a claim, then its assumptions after semicolons. `T(A)` is a transpose."""

import re

from symgum.syntax.plain_reader import read_formula
from symgum.terms import Call, Kind, Sym

SHAPES = {
    **dict.fromkeys("ABCP", ("p", "p")),
    **dict.fromkeys("uv", ("p", 1)),
    **dict.fromkeys("MN", (2, 2)),
    "H": ("q", "p"),
    "U": ("p", "q"),
    "R": ("q", "q"),
    "S": (1, 1),
    "z": ("q", 1),
}
SYMBOLS = {
    **{name: Sym(name, Kind.RANDOM) for name in "XYZ"},
    **{name: Sym(name, Kind.INTEGER) for name in "ijk"},
    **{name: Sym(name, Kind.NATURAL) for name in "nm"},
    **{name: Sym(name, Kind.FUNCTION) for name in "fg"},
    **{name: Sym(name, shape=shape) for name, shape in SHAPES.items()},
    "F": Sym("F", Kind.FUNCTION, ("p", "p")),
    "V": Sym("V", Kind.RANDOM, ("p", 1)),
    "Q": Sym("Q", Kind.RANDOM, (1, 1)),
    "W": Sym("W", Kind.RANDOM, ("p", "p")),
    "I": Call("identity", (Sym("p"),)),
    "J": Call("identity", (Sym("q"),)),
}


def lines(text):
    return [line for line in text.splitlines() if line]


def read(line):
    parts = re.sub(r"\bT\(", "transpose(", line).split(";")
    claim, *assumptions = (read_formula(part.strip(), SYMBOLS) for part in parts)
    return claim, assumptions
