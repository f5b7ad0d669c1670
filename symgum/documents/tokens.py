"""LaTeX as tokens that remember their file and line."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple


class Place(NamedTuple):
    file: str
    line: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}" if self.line else self.file


class Token(NamedTuple):
    """A command, a run of letters or digits, one character, a space, a blank line or a directive.

    `depth` counts the macros that it came through.
    """

    text: str
    place: Place
    depth: int = 0


class Problem(NamedTuple):
    """Something that could not be followed. The rest of the document is still checked."""

    place: Place
    message: str


BLANK_LINE = "\n\n"
BROKEN = "\\symgum@broken"  # stands where a macro could not be expanded
DIRECTIVE = re.compile(r"%+\s*symgum\s*:\s*(.*)", re.DOTALL | re.IGNORECASE)

_VERBATIM = "[vV]erbatim|BVerbatim|lstlisting|minted|comment|alltt|filecontents|pycode|Sinput|Soutput|luacode"
_TOKEN = re.compile(
    rf"""(?P<hidden>\\begin\s*\{{(?P<name>(?:{_VERBATIM})\*?)\}}(?s:.*?)(?:\\end\s*\{{(?P=name)\}}|\Z)
    |\\(?:verb\*?|lstinline(?:\[[^\]\n]*\])?)(?P<mark>[^A-Za-z\s{{]).*?(?P=mark)
    |\\(?:url|href|lstinline|mintinline\{{\w+\}})\{{[^}}\n]*\}})
    |\\[A-Za-z@]+|\\[^\n]|[A-Za-z]+|[0-9]+|(?P<comment>%.*(?:\n[ \t]*(?![ \t\n]))?)|(?P<space>\\?\s+)|.""",
    re.VERBOSE,
)


def tokenize(text: str, place: Place) -> list[Token]:
    """Comments and verbatim text are dropped."""
    tokens = []
    for found in _TOKEN.finditer(text):
        word, kind = found[0], found.lastgroup
        if kind is None:
            tokens.append(Token(word, place))
            continue
        lines = word.count("\n")
        if kind == "space":
            tokens.append(Token(BLANK_LINE if lines > 1 else " ", place))
        elif kind == "comment" and DIRECTIVE.match(word):
            tokens.append(Token(word.strip(), place))
        if lines:
            place = Place(place.file, place.line + lines)
    return tokens


def source(tokens: Iterable[Token]) -> str:
    """The tokens as LaTeX on one line."""
    parts, after_command = [], False
    for token in tokens:
        text = token.text
        if after_command and text[0].isalpha():
            parts.append(" ")
        parts.append(text)
        after_command = text[0] == "\\" and text[-1].isalpha()
    return " ".join("".join(parts).split())


def skip_spaces(tokens: Sequence[Token], start: int) -> int:
    while start < len(tokens) and tokens[start].text.isspace():
        start += 1
    return start


def argument(tokens: Sequence[Token], start: int, brackets: str = "{}") -> tuple[Sequence[Token], int]:
    """The argument at `start`, and where it ends. One in square brackets may be absent."""
    first = skip_spaces(tokens, start)
    if first == len(tokens) or tokens[first].text != brackets[0]:
        return (tokens[first : first + 1], min(first + 1, len(tokens))) if brackets == "{}" else ((), start)
    depth = 0
    for position in range(first, len(tokens)):
        text = tokens[position].text
        depth += (text == brackets[0]) - (text == brackets[1])
        if not depth:
            return tokens[first + 1 : position], position + 1
    return (), first + 1
