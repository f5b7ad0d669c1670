"""Finds the relations and the breaks at the top level of a formula, and drops what only lays it out."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from symgum.documents.pieces import DISPLAYS
from symgum.documents.tokens import Place, Token, argument, skip_spaces, source


def _commands(names: str) -> list[str]:
    return [f"\\{name}" for name in names.split()]


def _meaning(meanings: dict[str, list[str]]) -> dict[str, str]:
    return {spelling: meaning for meaning, spellings in meanings.items() for spelling in spellings}


# ":=" defines, or imposes an equation. A "declares" relation is no step: it only tells about its symbols.
_RELATIONS = _meaning(
    {
        "==": ["="],
        "!=": ["≠", *_commands("ne neq")],
        "<": ["<", r"\lt"],
        ">": [">", r"\gt"],
        "<=": ["≤", *_commands("le leq leqslant leqq")],
        ">=": ["≥", *_commands("ge geq geqslant geqq")],
        ":=": ["≔", "≡", *_commands("coloneqq coloneq eqqcolon triangleq doteq equiv defeq eqdef")],
        "approx": ["≈", *_commands("approx simeq cong approxeq lesssim gtrsim ll gg asymp")],
        "propto": ["∝", r"\propto"],
        "declares": [
            *"∈∼→",
            *_commands("sim in notin subset subseteq supset supseteq to rightarrow longrightarrow mapsto leftarrow"),
            *_commands("gets succ succeq prec preceq perp"),
        ],
    }
)
_PAIRS = {":=": ":=", "=:": ":=", "<=": "<=", ">=": ">=", "==": "==", r"\not=": "!=", r"\colon=": ":="}
_ARROWS = "Rightarrow Longrightarrow implies iff Leftrightarrow Longleftrightarrow therefore"
_BREAKS = _meaning(
    {
        "row": ["\\\\", r"\cr", r"\newline"],
        "cell": ["&"],
        "gap": _commands("quad qquad"),
        "comma": [",", ";", *_commands("land wedge")],
        "colon": [":", r"\colon"],
        "arrow": ["⇒", "⇔", "⟹", *_commands(_ARROWS)],
        "logic": _commands("lor vee nexists neg lnot Leftarrow Longleftarrow impliedby"),
    }
)
_LABELLED = {r"\xrightarrow": r"\to", r"\xleftarrow": r"\gets", r"\xlongequal": "=", r"\xRightarrow": r"\implies"}
_TEXT = frozenset(_commands("text textrm mbox textit textnormal textup hbox textbf emph mathrm"))
_JOINING_WORDS = re.compile(
    r"(?i)\W*(and|or|if|iff|for|with|where|when|then|so|thus|hence|as|by|since|given|otherwise|else|s\.\s?t|i\.e)\b"
)
_LAYOUT = frozenset(
    _commands("nonumber notag displaystyle textstyle qedhere qed allowdisplaybreaks displaybreak hfill small")
    + _commands(
        "IEEEnonumber IEEEyesnumber IEEEyessubnumber footnotesize scriptsize normalsize allowbreak pause checkmark"
    )
)
_LAYOUT_WITH_ARGUMENT = frozenset(_commands("tag vspace phantom hphantom vphantom noalign footnote"))
_WRAPPERS = frozenset(_commands("boxed lefteqn ensuremath shoveleft shoveright mathrel"))
_SPACES = frozenset((" ", "\n\n", "~", r"\,", r"\;", r"\:", r"\!", "\\ ", r"\enspace", r"\thinspace"))
_OPENERS = frozenset(("(", "[", r"\{", *_commands("lbrace lbrack langle")))
_CLOSERS = frozenset((")", "]", r"\}", *_commands("rbrace rbrack rangle")))
_WITH_COLUMNS = ("alignat", "xalignat", "alignedat", "IEEEeqnarray", "array", "empheq")


@dataclass(frozen=True)
class Relation:
    """`note` is what stands over or under the sign."""

    op: str
    latex: str
    place: Place
    note: str = ""


@dataclass(frozen=True)
class Break:
    """`kind` is a meaning in `_BREAKS`, or "words" or "label"."""

    kind: str
    text: str = ""


Mark = Token | Relation | Break


def is_space(mark: Mark) -> bool:
    return isinstance(mark, Token) and mark.text in _SPACES


def marks(tokens: Sequence[Token]) -> list[Mark]:
    """Inside brackets, relations and commas are plain tokens again, and the layout is dropped."""
    found = list(_scan(_unwrapped(tokens)))
    inside, opened = [0] * (len(found) + 1), list[int]()
    for n, mark in enumerate(found):
        if isinstance(mark, Token):
            if mark.text in _OPENERS:
                opened.append(n)
            elif mark.text in _CLOSERS and opened and not _open_statement(found, start := opened.pop(), n):
                inside[start] += 1
                inside[n] -= 1
        elif isinstance(mark, Relation) and _is_aligned(found, n):
            opened.clear()  # so that an unclosed bracket spoils one side only
    kept: list[Mark] = []
    depth, place = 0, Place("", 0)
    for mark, change in zip(found, inside, strict=False):
        depth += change
        if isinstance(mark, Token):
            place = mark.place
        if not depth or isinstance(mark, Token) or (isinstance(mark, Break) and mark.kind == "label"):
            kept.append(mark)
        elif isinstance(mark, Relation) or mark.kind not in ("row", "cell"):
            kept.append(Token(mark.latex if isinstance(mark, Relation) else mark.text, place))
    return kept


def _open_statement(found: list[Mark], start: int, end: int) -> bool:
    """Brackets that group a statement, as in `p or (q and r)`, become breaks."""
    edges = []
    for position, step in ((start - 1, -1), (end + 1, 1)):
        while 0 <= position < len(found) and (is_space(mark := found[position]) or _is_filler(mark)):
            position += step
        if 0 <= position < len(found) and not isinstance(found[position], Break):
            return False
        edges.append(position)
    inner = found[start:end]
    if not any(isinstance(mark, Relation) for mark in inner) or not any(map(_is_connective, inner)):
        return False
    while _is_filler(found[end - 1]):
        end -= 1
    for position in (*range(edges[0] + 1, start + 1), *range(end, edges[1])):
        found[position] = Break("logic")
    return True


def _is_filler(mark: Mark) -> bool:
    return isinstance(mark, Token) and bool(re.fullmatch(r"\.|\\(left|right|[bB]igg?[lr]?)", mark.text))


def _is_connective(mark: Mark) -> bool:
    return isinstance(mark, Break) and (
        mark.kind in ("arrow", "logic") or bool(re.search(r"and\b|\bor\b|wedge", mark.text))
    )


def _is_aligned(found: Sequence[Mark], n: int) -> bool:
    for nearby in (found[max(n - 3, 0) : n][::-1], found[n + 1 : n + 4]):
        mark = next((mark for mark in nearby if not is_space(mark)), None)
        if isinstance(mark, Break) and mark.kind in ("row", "cell"):
            return True
    return False


def _unwrapped(tokens: Sequence[Token]) -> Sequence[Token]:
    """A formula that is all one group, or all one array, is its contents."""
    start = skip_spaces(tokens, 0)
    if start < len(tokens) and tokens[start].text == "{":
        inner, end = argument(tokens, start)
        if skip_spaces(tokens, end) == len(tokens) and _has_relation(inner):
            return inner
    return tokens


def _has_relation(tokens: Sequence[Token]) -> bool:
    depth = 0
    for token in tokens:
        depth += (token.text == "{" or token.text in _OPENERS) - (token.text == "}" or token.text in _CLOSERS)
        if not depth and token.text in _RELATIONS:
            return True
    return False


def _scan(tokens: Sequence[Token], nesting: int = 0) -> Iterator[Mark]:
    position, begun, arrays = 0, False, 0
    while position < len(tokens):
        token, after = tokens[position], position + 1
        text = token.text
        pair = text + tokens[after].text if after < len(tokens) else ""
        if pair in _PAIRS:
            yield Relation(_PAIRS[pair], pair, token.place)
            after += 1
        elif text in _RELATIONS:
            yield Relation(_RELATIONS[text], text, token.place)
        elif text == "," and position and tokens[position - 1].text.isdigit() and re.fullmatch(r",\d{3}", pair):
            yield token  # 1,500 is not two formulas
        elif text in _BREAKS:
            yield Break(_BREAKS[text], text)
            if text == "\\\\":
                after += source(tokens[after : after + 1]) == "*"
                size, end = argument(tokens, after, "[]")
                after = end if re.fullmatch(r"[-+\d. ]*(pt|em|ex|mm|cm|in|\\[a-z]+(skip|jot))", source(size)) else after
        elif text == r"\mathrel" and source(argument(tokens, after)[0][:1]) in _TEXT:
            inner, after = argument(tokens, after)
            yield Break("words", source(inner))
        elif text == "{" or text in _WRAPPERS:
            inner, after = argument(tokens, after - (text == "{"))
            alone = len([part for part in inner if part.text not in _SPACES]) == 1
            is_script = position > 0 and tokens[position - 1].text in "_^"
            if nesting < 10 and (text != "{" or (alone and not is_script)) and _has_relation(inner):
                yield from _scan(inner, nesting + 1)
            elif text == "{" and not inner and after > position + 1 and _is_padding(tokens, position, after):
                pass
            else:
                yield _joined(tokens[position:after])
        elif text in (r"\begin", r"\end"):
            inner, after = argument(tokens, after)
            name = source(inner).rstrip("*")
            is_layout = name == "array" and (arrays if text == r"\end" else not begun)
            if not (is_layout or re.fullmatch(DISPLAYS, name)):
                after = _end_of_environment(tokens, position)
                yield _joined(tokens[position:after])
            elif text == r"\begin":
                arrays += name == "array"
                option, end = argument(tokens, after, "[]")
                after = end if name == "empheq" or source(option) in ("t", "b", "c") else after
                after = argument(tokens, after)[1] if name in _WITH_COLUMNS else after
                position = after
                continue
        elif text[0] != "\\":
            yield token
        else:
            found, after = _command(tokens, position)
            yield from found
            if not found or (isinstance(found[0], Break) and found[0].kind == "label"):
                position = after
                continue
        position, begun = after, begun or text not in _SPACES


def _is_padding(tokens: Sequence[Token], start: int, end: int) -> bool:
    """Whether `{}` only spaces a sign, and is neither an argument nor the base of a script."""
    before = source(tokens[max(start - 2, 0) : start])
    return not source(tokens[end : end + 2]).startswith(("_", "^")) and not before.endswith(("}", "_", "^"))


def _command(tokens: Sequence[Token], start: int) -> tuple[list[Mark], int]:
    token = tokens[start]
    text = token.text
    if text in _LAYOUT:
        return [], start + 1
    if text == r"\exists":
        ahead = [part.text for part in tokens[start : start + 60]]
        if end := next((start + n + 1 for n, part in enumerate(ahead) if part in (":", r"\colon")), None):
            return [Break("logic", source(tokens[start:end]))], end
        return [Break("logic", text)], start + 1
    if text == r"\forall":
        return [Break("words", "for all")], start + 1
    if text in _LAYOUT_WITH_ARGUMENT or text in (r"\label", r"\hspace", r"\intertext", r"\shortintertext"):
        inner, end = argument(tokens, start + 1 + (source(tokens[start + 1 : start + 2]) == "*"))
        kind = {r"\label": "label", r"\hspace": "gap"}.get(text, "row")
        return [] if text in _LAYOUT_WITH_ARGUMENT else [Break(kind, source(inner) if kind != "gap" else " ")], end
    if text == r"\IEEEeqnarraymulticol":
        inner, end = argument(tokens, argument(tokens, argument(tokens, start + 1)[1])[1])
        return list(_scan(inner, 10)), end
    if text in (r"\overset", r"\stackrel", r"\underset"):
        above, end = argument(tokens, start + 1)
        below, end = argument(tokens, end)
        match [mark for mark in _scan(below[:20], 9) if not is_space(mark)]:
            case [Relation(op, latex)]:
                note = source(above)
                words = re.sub(r"\\(text|math)[a-z]*|[{}. ]", "", note).lower()
                imposed = op == "==" and words in ("!", "def", "set", r"\triangle", r"\delta", r"\vartriangle")
                doubted = op == "==" and words in ("d", "?", r"\cald", "law")
                return [Relation(":=" if imposed else "approx" if doubted else op, latex, token.place, note)], end
            case [Break("arrow") as arrow]:
                return [arrow], end
    if text in _LABELLED:
        above, end = argument(tokens, argument(tokens, start + 1, "[]")[1])
        sign = _LABELLED[text]
        return [
            Break("arrow", sign) if sign in _BREAKS else Relation(_RELATIONS[sign], sign, token.place, source(above))
        ], end
    if text in _TEXT:
        inner, end = argument(tokens, start + 1)
        said = source(inner)
        is_script = start > 0 and tokens[start - 1].text in "_^"
        is_phrase = text != r"\mathrm" and (" " in said or said.startswith(("(", "["))) and not _is_applied(tokens, end)
        if said.startswith(("(", "[")) and not said.endswith((")", "]")) and (close := _end_of_remark(tokens, end)):
            return [Break("words", source(tokens[start:close]))], close
        if not is_script and (is_phrase or _JOINING_WORDS.match(said.replace("\\", " "))):
            return [Break("words", source(tokens[start:end]))], end
    return [token], start + 1


def _end_of_remark(tokens: Sequence[Token], start: int) -> int | None:
    """Where a remark in brackets ends that has mathematics between its pieces of text."""
    for position in range(start, min(start + 400, len(tokens))):
        if tokens[position].text in _TEXT:
            inner, end = argument(tokens, position + 1)
            if source(inner).rstrip(".,").endswith((")", "]")):
                return end
    return None


def _is_applied(tokens: Sequence[Token], end: int) -> bool:
    return source(tokens[end : end + 1]) in ("(", "[", "_", "^", r"\left")


def _joined(tokens: Sequence[Token]) -> Token:
    """A group as one token, without the labels that stray into it."""
    return Token(re.sub(r"\\label\{[^{}]*\}|\\nonumber\b|\\notag\b", "", source(tokens)) or " ", tokens[0].place)


def _end_of_environment(tokens: Sequence[Token], start: int) -> int:
    depth = 0
    for position in range(start, len(tokens)):
        depth += (tokens[position].text == r"\begin") - (tokens[position].text == r"\end")
        if depth <= 0:
            return argument(tokens, position + 1)[1]
    return len(tokens)
