"""What a document is made of, whatever its format, and how LaTeX divides into those pieces."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from symgum.documents.tokens import BLANK_LINE, DIRECTIVE, Place, Problem, Token, argument, source

DISPLAYS = (
    "equation|align|alignat|flalign|xalignat|gather|multline|eqnarray|IEEEeqnarray|displaymath|dmath|empheq|"
    "split|aligned|alignedat|gathered|multlined"
)
THEOREMS = "theorem|thm|lemma|lem|proposition|prop|corollary|cor|claim"
ASIDES = "example|exercise|remark|solution|problem"


@dataclass(frozen=True)
class Math:
    """A display keeps its `\\begin` and `\\end`, which say how its rows are meant."""

    tokens: Sequence[Token]
    displayed: bool


class Directive(NamedTuple):
    place: Place
    text: str


@dataclass(frozen=True)
class Boundary:
    """A section starts, or a theorem, a proof or an aside such as an example starts, or one of those ends."""

    kind: Literal["section", "theorem", "proof", "aside", "end"]


Piece = str | Math | Directive | Boundary | Problem

_SECTIONS = frozenset(rf"\{name}" for name in ("part", "chapter", "section", "subsection", "subsubsection"))
_CLOSERS = {r"\[": r"\]", r"\(": r"\)"}


def opening(name: str) -> Boundary | None:
    """The boundary that an environment or a run-in heading of this name makes."""
    name = name.lower().rstrip("*")
    if name in ("proof", "ieeeproof"):
        return Boundary("proof")
    if re.fullmatch(THEOREMS, name):
        return Boundary("theorem")
    return Boundary("aside") if re.fullmatch(ASIDES, name) else None


def math_pieces(tokens: Sequence[Token], displayed: bool) -> Iterator[Piece]:
    """A directive inside a formula counts as standing before it."""
    yield from (directive(token) for token in tokens if token.text[0] == "%")
    yield Math([token for token in tokens if token.text[0] != "%"], displayed)


def directive(token: Token) -> Directive:
    return Directive(token.place, DIRECTIVE.sub(r"\1", token.text))


def latex_pieces(tokens: Sequence[Token]) -> Iterator[Piece]:
    """The tokens have had their macros expanded."""
    prose: list[str] = []
    position = 0
    while position < len(tokens):
        text = tokens[position].text
        if text[0] not in "\\$%":
            prose.append(text)
            position += 1
            continue
        found, end = _at(tokens, position)
        if text == r"\end" and source(tokens[position:end]) == r"\end{document}":
            if tokens[position].place.file == tokens[-1].place.file:  # a subfile has an end of its own
                break
        elif found:
            yield "".join(prose)
            yield from found
            prose = []
        elif text not in (r"\begin", r"\end"):
            prose.append(text)
        position = end
    yield "".join(prose)


def _at(tokens: Sequence[Token], start: int) -> tuple[list[Piece], int]:
    """The pieces that begin at this command, and where they end."""
    token = tokens[start]
    text = token.text
    if text[0] == "%":
        return [directive(token)], start + 1
    if text in _SECTIONS:
        return [Boundary("section")], start + 1
    if text == "$" or text in _CLOSERS:
        double = text == "$" and source(tokens[start + 1 : start + 2]) == "$"
        return _delimited(tokens, start, start + 1 + double, _CLOSERS.get(text, "$"), double)
    if text == r"\ensuremath":
        inner, end = argument(tokens, start + 1)
        return [Math(inner, False)], end
    if text not in (r"\begin", r"\end"):
        return [], start + 1
    inner, end = argument(tokens, start + 1)
    name = source(inner)
    if boundary := opening(name):
        return [boundary if text == r"\begin" else Boundary("end")], end
    if text == r"\end" or not re.fullmatch(rf"({DISPLAYS})\*?", name):
        return [], end
    for position in range(end, len(tokens)):
        if tokens[position].text in (r"\begin", r"\end"):
            inner, after = argument(tokens, position + 1)
            if source(inner) == name:
                if tokens[position].text == r"\begin":
                    break
                return list(math_pieces(tokens[start:after], True)), after
    return [Problem(token.place, rf"\begin{{{name}}} is never closed")], end


def _delimited(tokens: Sequence[Token], start: int, first: int, closer: str, double: bool) -> tuple[list[Piece], int]:
    """As in TeX, a blank line ends the search, so that one stray dollar spoils one paragraph."""
    depth, displayed = 0, double or closer == r"\]"
    for position in range(first, len(tokens)):
        text = tokens[position].text
        if text == BLANK_LINE or (closer != "$" and text == tokens[start].text):
            break
        depth += (text == "{") - (text == "}")
        if text != closer:
            continue
        if source(tokens[position + 1 : position + 2]) == "$" if double else depth <= 0 or closer != "$":
            return list(math_pieces(tokens[first:position], displayed)), position + 1 + double
    return [Problem(tokens[start].place, f"{source(tokens[start:first])} is never closed")], first
