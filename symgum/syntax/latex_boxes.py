"""Cuts a LaTeX formula into the boxes that TeX sets side by side, and estimates their widths.

Widths are in ems of Computer Modern, rounded up. Most other text fonts are narrower.
"""

import re
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from symgum.syntax.latex_names import GREEK


class Role(Enum):
    VALUE = auto()
    OPERATOR = auto()  # \sum, \log, \forall, or a sign: it belongs to what follows
    BINARY = auto()
    RELATION = auto()
    OPEN = auto()
    CLOSE = auto()
    COMMA = auto()
    SPACE = auto()


class Box(NamedTuple):
    """`head` with its `args` makes the `nucleus`. The `width` takes in the scripts and the space around."""

    head: str
    args: tuple[str, ...]
    nucleus: str
    scripts: tuple[tuple[str, str], ...]
    role: Role
    width: float
    gap: str  # the white space before it in the source

    @property
    def tex(self) -> str:
        return self.gap + self.nucleus + self.script_tex

    @property
    def script_tex(self) -> str:
        return "".join(f"{mark}{{{script}}}" for mark, script in self.scripts)


def _commands(names: str) -> set[str]:
    return {"\\" + name for name in names.split()}


def _by_width(groups: dict[float, str]) -> dict[str, float]:
    return {character: width for width, characters in groups.items() for character in characters}


SCRIPT_SCALES = (1.0, 0.82, 0.72)
FRACTIONS = _commands("frac dfrac tfrac")
TEXTS = _commands("text textit textrm textbf mbox")
FONTS = _commands("mathrm mathit mathbf mathsf mathtt mathcal mathbb mathfrak boldsymbol operatorname")
ARROWS = _commands("implies iff Longrightarrow Longleftrightarrow impliedby")
_ACCENTS = _commands("hat bar tilde dot ddot check vec overline underline widehat widetilde mathbin mathrel mathop")
_ARGUMENTS = dict.fromkeys(FRACTIONS | {r"\binom"}, 2) | dict.fromkeys(
    TEXTS | FONTS | _ACCENTS | {r"\sqrt", r"\substack"}, 1
)
WORDS = _commands("exp log ln sin cos tan sinh cosh tanh arcsin arccos arctan det min max lim sup inf arg")
_LIMITS = _commands("sum prod lim min max sup inf")
_SPACES = {r"\,": 0.17, r"\:": 0.23, r"\;": 0.28, "\\ ": 0.34, "~": 0.34, r"\!": 0.0, r"\quad": 1.0, r"\qquad": 2.0}
_ROLES = {
    token: role
    for role, tokens in {
        Role.OPERATOR: WORDS | _commands("sum prod int forall exists lnot partial nabla"),
        Role.BINARY: {*"+-*"} | _commands("cdot times pm mp cup cap setminus land lor wedge vee otimes circ uparrow"),
        Role.RELATION: {*"=<>:"}
        | ARROWS
        | _commands("mathrel")
        | _commands("le leq ge geq ne neq lt gt in notin sim approx equiv propto to mid subset subseteq succeq succ"),
        Role.OPEN: {*"([", r"\{"} | _commands("lvert lVert lfloor lceil langle lbrace"),
        Role.CLOSE: {*")]", r"\}"} | _commands("rvert rVert rfloor rceil rangle rbrace"),
        Role.COMMA: {*",;"},
        Role.SPACE: set(_SPACES),
    }.items()
    for token in tokens
}
_AROUND = {Role.BINARY: 0.45, Role.RELATION: 0.56, Role.COMMA: 0.17}
_MATH = (
    _by_width({0.28: ",.;:![]|'", 0.39: "()ilt", 0.5: "0123456789/*bcejopqrsz", 0.55: "adgvyIk", 0.61: "fhnux"})
    | _by_width({0.78: "+-=<>wABEFGJLOPSTZ", 0.92: "mCDHKNQRUVXY", 1.09: "MW"})
    | {"\\" + name: 0.86 if name[0].isupper() else 0.66 for name in GREEK}
    | dict.fromkeys(_commands("lvert rvert vert mid cdot colon"), 0.28)
    | dict.fromkeys(_commands("lfloor rfloor lceil rceil langle rangle lVert rVert star ell { } |"), 0.5)
    | dict.fromkeys(_commands("le leq ge geq ne neq lt gt in sim times top pm partial forall exists lnot"), 0.78)
    | dict.fromkeys(ARROWS, 2.45)
    | dict.fromkeys(_commands("dots ldots cdots"), 1.5)
    | {r"\sum": 1.45, r"\prod": 1.28, r"\int": 1.0}
    | _SPACES
)
_TEXT = _by_width(
    {0.28: "il,.;:!'[]|", 0.34: " fj-", 0.4: "rst()I", 0.45: "cez", 0.5: "ago0123456789/*", 0.56: "bdhknpquvxyJS"}
) | _by_width({0.84: "m%", 1.03: "MW"})
_SIZES = {"big": 0.6, "Big": 0.7, "bigg": 0.8, "Bigg": 0.9}
_TOKEN = re.compile(r"(\s*)(\\[bB]igg?[lrm]?(?![a-zA-Z])\s*(?:\\[a-zA-Z]+|\\?.)|\\[a-zA-Z]+|\\.|\S)", re.DOTALL)
_SIZED = re.compile(r"\\([bB]igg?)[lrm]?(?![a-zA-Z])\s*(.+)")
_NESTING = re.compile(r"\\[a-zA-Z]+|\\.|[{}&]", re.DOTALL)
_REFERENCE = re.compile(r"\\(?:eq)?ref\{[^}]*\}")
_PAIRS = {"{": "}", r"\left": r"\right", r"\begin": r"\end"}


def text_width(text: str) -> float:
    return sum(_TEXT.get(character, 0.79) for character in text)


def math_width(tex: str, depth: int = 0, inline: bool = False) -> float:
    """`depth` counts the scripts around the formula."""
    return sum(box.width for box in boxes(tex, depth, inline))


def cells(body: str) -> list[list[str]]:
    """The rows and entries in the body of a matrix."""
    rows: list[list[str]] = [[]]
    start = nesting = 0
    for found in _NESTING.finditer(body):
        nesting += (found[0] in _PAIRS) - (found[0] in _PAIRS.values())
        if not nesting and found[0] in ("&", r"\\"):
            rows[-1].append(body[start : found.start()].strip())
            rows += [[]] * (found[0] != "&")
            start = found.end()
    rows[-1].append(body[start:].strip())
    return rows


@lru_cache(maxsize=20_000)
def boxes(tex: str, depth: int = 0, inline: bool = False) -> tuple[Box, ...]:
    found: list[Box] = []
    position, after_value = 0, False
    while token := _TOKEN.match(tex, position):
        gap, head = token[1], token[2]
        head, position = ("", token.start(2)) if head in "^_" else (head, token.end())
        args, position = _arguments(tex, head, position)
        nucleus, scripts = tex[token.start(2) : position], []
        while (mark := _TOKEN.match(tex, position)) and mark[2] in "^_":
            script, position = _group(tex, mark.end())
            scripts.append((mark[2], script))
        role = _ROLES.get(sized[2] if (sized := _SIZED.match(head)) else head, Role.VALUE)
        if role is Role.BINARY and not after_value:
            role = Role.OPERATOR
        after_value = after_value if role is Role.SPACE else role in (Role.VALUE, Role.CLOSE)
        width = _nucleus_width(head, args, depth, inline)
        if scripts:
            beside = max(math_width(script, min(depth + 1, 2)) for _, script in scripts) + 0.05
            stacked = head in _LIMITS and not depth and not inline
            width = max(width, beside) if stacked else width + beside
        width += 0.34 if head in WORDS or head in _LIMITS or head == r"\int" else 0 if depth else _AROUND.get(role, 0)
        found.append(Box(head, args, nucleus, tuple(scripts), role, width, gap and " "))
    return tuple(found)


def _arguments(tex: str, head: str, position: int) -> tuple[tuple[str, ...], int]:
    if head == "{":
        end, after = _closer(tex, head, position)
        return (tex[position:end],), after
    if head in _PAIRS:
        opening, start = _group(tex, position, head == r"\begin")
        end, after = _closer(tex, head, start)
        closing, after = _group(tex, after, head == r"\begin")
        return (opening, tex[start:end], closing), after
    if head == r"\sqrt" and (degree := re.match(r"\[[^\]]*\]", tex[position:])):
        radicand, position = _group(tex, position + degree.end())
        return (radicand, degree[0][1:-1]), position
    args: list[str] = []
    # A command that we do not know keeps the groups that touch it.
    unknown = head not in _ARGUMENTS and head not in _ROLES and head not in _MATH and head[1:].isalpha()
    while len(args) < _ARGUMENTS.get(head, 0) or (unknown and tex.startswith("{", position)):
        arg, position = _group(tex, position)
        args.append(arg)
    return tuple(args), position


def _group(tex: str, position: int, whole: bool = True) -> tuple[str, int]:
    """The next argument, without its braces, and where it ends."""
    if not (token := _TOKEN.match(tex, position)):
        return "", len(tex)
    args, end = _arguments(tex, token[2], token.end()) if whole else ((), token.end())
    return args[0] if args and token[2] == "{" else tex[token.start(2) : end], end


def _closer(tex: str, opener: str, position: int) -> tuple[int, int]:
    nesting = 1
    for found in _NESTING.finditer(tex, position):
        nesting += (found[0] == opener) - (found[0] == _PAIRS[opener])
        if not nesting:
            return found.span()
    return len(tex), len(tex)


def _nucleus_width(head: str, args: tuple[str, ...], depth: int, inline: bool) -> float:
    scale = SCRIPT_SCALES[depth]
    if head in FRACTIONS or head == r"\binom":
        inner = min(depth + 1, 2) if (depth or inline) and head != r"\dfrac" else depth
        return max(math_width(arg, inner, True) for arg in args) + (1.5 if head == r"\binom" else 0.26)
    if head == r"\left":
        return math_width(args[1], depth, inline) + 1.85
    if head in (r"\begin", r"\substack"):
        rows = cells(args[head == r"\begin"])
        count = max(map(len, rows))
        columns = (max(math_width(row[n], depth, True) for row in rows if n < len(row)) for n in range(count))
        return sum(columns) + (count + 1.1 if head == r"\begin" else 0)
    if head in TEXTS or (head in (r"\mathrm", r"\operatorname") and args[0].isalnum()):
        return scale * text_width(_REFERENCE.sub("(A.00)", args[0])) * (1.17 if head == r"\textbf" else 1.02)
    if args:
        inside = sum(math_width(arg, depth, inline) for arg in args)
        return inside + 1.02 if head == r"\sqrt" else inside * (1.15 if head in (r"\mathbf", r"\boldsymbol") else 1)
    if sized := _SIZED.match(head):
        return _SIZES[sized[1]]
    return scale * (text_width(head[1:]) if head in WORDS else _MATH.get(head, 1.0 if head else 0))
