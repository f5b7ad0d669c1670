"""The pieces of Markdown, R Markdown and Quarto. Code is skipped, and never run."""

import re
from collections.abc import Iterator

from symgum.documents.macros import Expander
from symgum.documents.pieces import DISPLAYS, Boundary, Directive, Piece, math_pieces, opening
from symgum.documents.tokens import Place, Problem, tokenize

_BRACED = r"\{(?:[^{}]|\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\})*\}"
_PARAGRAPH = r"(?:(?!\n[ \t]*\n)[\s\S])"
_PIECE = re.compile(
    rf"""^[ \t>]*(?:[-*+][ ]|\d+\.[ ])?(?P<fence>`{{3,}}(?=[^`\n]*$)|~{{3,}})[ \t]*(?P<language>.*)\n
        (?P<code>[\s\S]*?)(?:^[ \t>]*(?P=fence)[`~]*[ \t]*$|\Z)
    |<!--(?P<comment>[\s\S]*?)(?:-->|\Z)
    |<(?P<tag>pre|code|script|style)\b[\s\S]*?(?:</(?P=tag)>|\Z)
    |\$`(?P<quoted>[^`]+)`\$
    |(?P<ticks>`+)(?!`){_PARAGRAPH}+?(?<!`)(?P=ticks)(?!`)
    |\$\$(?P<dollars>\s*(?:(?!\n[ \t]*\n(?!\s*[$\\&=])|\$\$)[\s\S])*)\$\$
    |(?P<unclosed>\$\$)
    |\\{{1,2}}\[(?P<brackets>(?:(?!\\\[[^\d]){_PARAGRAPH})*?)\\{{1,2}}\]
    |\\{{1,2}}\((?P<parentheses>.*?)\\{{1,2}}\)
    |(?P<environment>\\begin\{{(?P<name>(?:{DISPLAYS})\*?)\}}(?:(?!\\begin\{{(?P=name)\}})[\s\S])*?\\end\{{(?P=name)\}})
    |(?P<definition>\\(?:(?:re)?newcommand|providecommand|DeclareMathOperator|def)\*?[ ]*(?:\\\w+|\{{\\\w+\}})
        [^{{\n]*{_BRACED})
    |\\[$`]
    |\$(?P<inline>(?:\\.|(?![$\\]){_PARAGRAPH})+)\$(?!\d)
    |^(?P<heading>\#{{1,6}})[ ]
    |^[ >]*(?:\*\*?|__?)(?P<lead>[A-Za-z]+)
    |^:::+[ ]*\{{?[.\#]?(?P<block>[A-Za-z]+)(?:.*\n\s*\#{{1,6}}[ ])?  # a heading that comes first is its title
    |^(?P<division>:::+)[ \t]*$|(?P<tombstone>[∎□])""",
    re.VERBOSE | re.MULTILINE,
)
_FRONT_MATTER = re.compile(r"\A\s*---[ \t]*\n[\w-]+:[\s\S]*?\n(?:---|\.\.\.)[ \t]*$", re.MULTILINE)
_DEFINITIONS = re.compile(r"\\(?:(?:re)?newcommand|DeclareMathOperator|def)\b.*")
_INDENTED_CODE = re.compile(r"(?:\A|\n)(?![-*+>: \t]|\d+[.)]|!!!).+\n\n(?:(?:    |\t).*\n)*(?:    |\t)(?P<line>.*)\Z")


def markdown_pieces(text: str, start: Place, expander: Expander) -> Iterator[Piece]:
    position, line = 0, start.line
    if front := _FRONT_MATTER.match(text):
        expander.expand(tokenize("\n".join(_DEFINITIONS.findall(front[0])), start))
        position, line = front.end(), line + front[0].count("\n")
    for found in _PIECE.finditer(text, position):
        yield (prose := text[position : found.start()])
        line += prose.count("\n")
        if not _is_code(text, found.start()):
            yield from _pieces(found, Place(start.file, line), expander)
        position, line = found.end(), line + found[0].count("\n")
    yield text[position:]


def _is_code(text: str, position: int) -> bool:
    """An indented block is code unless it stands in a list, or holds mathematics alone, as MathJax users write."""
    start = text.rfind("\n", 0, position) + 1
    if not text.startswith(("    ", "\t"), start) or not text[start:position].strip():
        return False
    return bool(_INDENTED_CODE.search(text[max(start - 2000, 0) : position]))


def _pieces(found: re.Match[str], place: Place, expander: Expander) -> Iterator[Piece]:
    def math(group: str, displayed: bool) -> Iterator[Piece]:
        below = found.string.count("\n", found.start(), found.start(group))
        latex = found[group].replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")
        if found.string[found.string.rfind("\n", 0, found.start()) + 1] == ">":
            latex = re.sub(r"(?m)^(?:[ \t]*>)+", "", latex)
        return math_pieces(expander.expand(tokenize(latex, Place(place.file, place.line + below))), displayed)

    kind = found.lastgroup or ""
    if kind == "code":
        if re.match(r"\{?\.?math\b", found["language"]):
            yield from math(kind, True)
    elif kind == "comment":
        if command := re.fullmatch(r"-?\s*symgum\s*:\s*(.*?)\s*", found[kind], re.DOTALL | re.IGNORECASE):
            yield Directive(place, command[1])
    elif kind in ("dollars", "brackets", "environment", "inline", "quoted", "parentheses"):
        yield from math(kind, kind in ("dollars", "brackets", "environment"))
    elif kind == "definition":
        expander.expand(tokenize(found[0], place))
    elif kind == "unclosed":
        yield Problem(place, "$$ is never closed")
    elif kind == "heading":
        title = re.match(r"\W*(\w*)", found.string[found.end() : found.end() + 20])
        yield (title and opening(title[1])) or Boundary("section")
    elif kind in ("lead", "block"):
        yield opening(found[kind]) or found[0]
    elif kind in ("division", "tombstone"):
        yield Boundary("end")
