"""A formula as TeX sees it: a row of atoms, each with its scripts, and with brackets paired."""

from __future__ import annotations

import re
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from enum import Enum, auto
from typing import NoReturn

from symgum.errors import InputError
from symgum.syntax.reading.vocabulary import CLOSERS, FUNCTION_WORDS, SEPARATORS, STANDARD_WORDS


class Form(Enum):
    NUMBER = auto()
    LETTER = auto()  # with its font and accents
    WORD = auto()  # upright text
    SIGN = auto()
    FENCE = auto()  # `text` opens it and `closer` closes it; braces are a fence where they matter
    COMMAND = auto()  # \frac, \sqrt, \binom, or an accent on more than a letter
    GRID = auto()  # `parts` holds the cells, row by row, and `columns` the length of each row


NUMBER, LETTER, WORD, SIGN, FENCE, COMMAND, GRID = Form


class Atom:
    """`sign` is the text of a SIGN, or empty. `side` is LEFT or RIGHT where \\left or \\right marks a bracket."""

    __slots__ = (
        "closer",
        "columns",
        "form",
        "parts",
        "primes",
        "side",
        "sign",
        "spaced",
        "start",
        "sub",
        "sup",
        "text",
    )

    def __init__(self, form: Form, text: str, start: int, parts: tuple[Row, ...] = (), closer: str = "") -> None:
        self.form, self.text, self.start, self.parts, self.closer = form, text, start, parts, closer
        self.sign = text if form is SIGN else ""
        self.sub: Row = ()
        self.sup: Row = ()
        self.primes = self.side = 0
        self.spaced = False
        self.columns: tuple[int, ...] = ()

    @property
    def scripted(self) -> bool:
        return bool(self.sub or self.sup or self.primes)

    def with_scripts(self, sub: Row = (), sup: Row = (), primes: int = 0) -> Atom:
        copy = Atom(self.form, self.text, self.start, self.parts, self.closer)
        copy.sub, copy.sup, copy.primes, copy.spaced, copy.columns = sub, sup, primes, self.spaced, self.columns
        return copy

    def renamed(self, form: Form, text: str) -> Atom:
        copy = Atom(form, text, self.start)
        copy.sub, copy.sup, copy.primes, copy.spaced = self.sub, self.sup, self.primes, self.spaced
        return copy


Row = Sequence[Atom]


def fail(message: str, start: int, remedy: str | None = None) -> NoReturn:
    raise InputError(message, remedy, column=start + 1)


def split(row: Row, signs: Container[str]) -> tuple[list[Row], list[Atom]]:
    """The pieces between the signs, and the signs."""
    cuts = [n for n, atom in enumerate(row) if atom.sign and atom.sign in signs]
    return [row[a + 1 : b] for a, b in zip([-1, *cuts], [*cuts, len(row)], strict=True)], [row[n] for n in cuts]


def has(row: Row, signs: Container[str]) -> bool:
    return any(atom.sign in signs for atom in row if atom.sign)


def is_list(fence: Atom) -> bool:
    """Whether the brackets hold more than one value, so that they cannot be a factor."""
    return any(atom.sign in SEPARATORS and not atom.sub for atom in fence.parts[0])


def every_atom(row: Row) -> Iterator[Atom]:
    for atom in row:
        yield atom
        for part in (*atom.parts, atom.sub, atom.sup):
            if part:
                yield from every_atom(part)


def source(row: Row, replace: Callable[[Atom], str | None] | None = None) -> str:
    """The one spelling of these atoms. `replace` may give the text for an atom, scripts included."""
    if len(row) == 1 and not replace and not row[0].scripted:
        return nucleus(row[0])
    return joined((replace and replace(atom)) or nucleus(atom, replace) + scripts(atom, replace) for atom in row)


def joined(pieces: Iterable[str]) -> str:
    text = ""
    for piece in pieces:
        text += (
            " " + piece if (piece[:1].isalnum() or piece[:1] == "#") and _COMMAND_AT_END.search(text[-20:]) else piece
        )
    return text


_COMMAND_AT_END = re.compile(r"\\[a-zA-Z]+$")


def scripts(atom: Atom, replace: Callable[[Atom], str | None] | None = None) -> str:
    below = f"_{{{source(atom.sub, replace)}}}" if atom.sub else ""
    return "'" * atom.primes + (f"^{{{source(atom.sup, replace)}}}" if atom.sup else "") + below


def nucleus(atom: Atom, replace: Callable[[Atom], str | None] | None = None) -> str:
    if atom.form is WORD:
        if atom.text in STANDARD_WORDS:
            return "\\" + atom.text
        return rf"\mathrm{{{atom.text}}}" if atom.text.isalnum() else rf"\text{{{atom.text}}}"
    if not atom.parts:
        return atom.text
    parts = [source(part, replace) for part in atom.parts]
    if atom.form is FENCE:
        opener, closer = (r"\left.", r"\right|") if atom.text == "." else (atom.text, atom.closer)
        return joined([opener, parts[0], closer])
    if atom.form is GRID:
        cells = iter(parts)
        body = r" \\ ".join(" & ".join(next(cells) for _ in range(count)) for count in atom.columns)
        return rf"\begin{{{atom.text}}} {body} \end{{{atom.text}}}"
    if atom.text == r"\sqrt" and len(parts) == 2:
        return rf"\sqrt[{parts[1]}]{{{parts[0]}}}"
    return atom.text + "".join(f"{{{part}}}" for part in parts)


_OPENERS = {closer: opener for opener, closer in CLOSERS.items()}
_BARS = ("|", r"\|")


def paired(flat: list[Atom], depth_left: int) -> Row:
    """The row with each pair of brackets or bars made into one atom."""
    for atom in flat:
        if atom.side or atom.sign in _BRACKETS:
            break
    else:
        return flat
    rows: list[list[Atom]] = [[]]
    openers: list[Atom] = []
    for atom in _without_null_brackets(flat):
        if atom.sign in CLOSERS or (atom.sign == "." and atom.side):
            if atom.scripted:
                fail("a script on an opening bracket", atom.start)
            if len(openers) >= depth_left:
                fail("brackets are nested too deeply", atom.start, "name the inner parts")
            openers.append(atom)
            rows.append([])
        elif atom.sign in _OPENERS or (atom.side > 0 and atom.sub and openers and openers[-1].sign == "."):
            if not openers:
                fail(f"{atom.text} closes no bracket", atom.start)
            opener, inside = openers.pop(), rows.pop()
            interval = opener.sign in "([" and atom.sign in ")]" and has(inside, ",")
            if CLOSERS.get(opener.sign, "|") != atom.sign and not interval:
                fail(f"{opener.text} is closed by {atom.text}", atom.start)
            rows[-1].append(_fence(opener, _paired_bars(inside, depth_left - len(openers)), atom))
        else:
            rows[-1].append(atom)
    if openers:
        fail(f"{openers[-1].text} is never closed", openers[-1].start)
    return _paired_bars(rows[0], depth_left)


_BRACKETS = frozenset([*CLOSERS, *_OPENERS, *_BARS])


def _without_null_brackets(flat: list[Atom]) -> list[Atom]:
    """`\\right.` only breaks a line, unless it ends cases. `\\left.` matters before `\\right|_a`."""
    dropped, lefts = set(), []
    for n, atom in enumerate(flat):
        if atom.side < 0:
            lefts.append(n)
            if atom.sign == ".":
                dropped.add(n)
        elif atom.side > 0:
            left = lefts.pop() if lefts else None
            if atom.sign == "|" and atom.sub and left is not None:
                dropped.discard(left)
            elif atom.sign == ".":
                dropped.add(n)
                if left == n - 2 and flat[n - 2].sign == r"\{" and flat[n - 1].form is GRID:
                    dropped.add(n - 2)
                    flat[n - 1].text = "cases"
    return [atom for n, atom in enumerate(flat) if n not in dropped]


def _fence(opener: Atom, inside: Row, closer: Atom) -> Atom:
    text, closing = opener.text, closer.text
    doubled = text == "|" and len(inside) == 1 and inside[0].text == "|"
    if doubled and not opener.side and not inside[0].scripted:  # ||x||
        text, closing, inside = r"\|", r"\|", inside[0].parts[0]
    fence = Atom(FENCE, text, opener.start, (inside,), closing)
    fence.sub, fence.sup, fence.primes, fence.spaced = closer.sub, closer.sup, closer.primes, opener.spaced
    return fence


def _paired_bars(row: list[Atom], depth_left: int) -> Row:
    """A bar opens where a value is due, else closes an open one, else opens if that leaves none over."""
    if not has(row, _BARS):
        return row
    to_come = {bar: sum(atom.sign == bar and not (bar == "|" and atom.sub) for atom in row) for bar in _BARS}
    done: list[Atom] = []
    opened: list[int] = []
    for atom in row:
        if atom.sign not in _BARS:
            done.append(atom)
            continue
        last = done[-1] if done else atom
        is_open = bool(opened) and done[opened[-1]].sign == atom.sign
        is_blank = last.sign == r"\cdot" and is_open and len(done) == opened[-1] + 2  # as in |.|
        value_due = not (last.sign in ("", "!", r"\infty") or is_blank) or last.text in FUNCTION_WORDS
        closes = atom.side > 0 or atom.scripted or (not atom.side and not value_due)
        if closes and is_open:
            start = opened.pop()
            done[start:] = [_fence(done[start], done[start + 1 :], atom)]
        else:
            if atom.side < 0 or not (atom.side or atom.scripted or (to_come[atom.sign] % 2 and not value_due)):
                opened.append(len(done))
                if len(opened) > depth_left:
                    fail("bars are nested too deeply", atom.start, "name the inner parts")
            done.append(atom)
        to_come[atom.sign] -= not (atom.sign == "|" and atom.sub)
    for n in reversed(range(1, len(done))):
        if done[n].sign == done[n - 1].sign == "|" and not (done[n].scripted or done[n - 1].scripted):
            done[n - 1 : n + 1] = [Atom(SIGN, r"\|", done[n - 1].start)]
    return done
