"""Turns the ways in which people type a model into plain formulas, one statement at a time."""

import re
import unicodedata
from collections.abc import Collection, Iterator

from symgum.errors import InputError
from symgum.terms import ARITY, MOMENTS

NAME = r"[^\W\d]\w*"
_COMMENT = re.compile(r"(#|%|//).*")
_DASHES = str.maketrans(dict.fromkeys("−–—‐‑", "-") | dict.fromkeys("∗·×⋅", "*") | {"∼": "~", "𝒩": "N"})
_LATEX = (
    (r"\\sim\b", "~"),
    (r"\\(?:cdot|times)\b", "*"),
    (r"\\(?:mathcal|mathrm|text|operatorname)\s*\{([^{}]*)\}", r"\1"),
    (r"\\left\b|\\right\b|\\[,;!\\ ]|\\q?quad\b|[$&]", " "),
    (r"\\geq?\b", ">="),
    (r"\\leq?\b", "<="),
    (r"\\(?=[a-zA-Z])", " "),
    (r"\^\{([^{}]*)\}", r"^(\1)"),
)
_LAW = re.compile(r"\b(?:i\.?i\.?d\.?\s*)?(?:N|Normal|normal|Gaussian|WN|NID|IID|iid)\s*\(")
_INDICES = (r"\s*\[([^][]*)\]", r"\s*\(([^()]*)\)", r"_\{([^{}]*)\}", r"_(-?\d+|[tnkij])")
INDEXED = re.compile(rf"{NAME}(?:{'|'.join(_INDICES)})")
_SEVERAL_ON_THE_LEFT = re.compile(rf"(?P<first>{INDEXED.pattern})\s*(?P<rest>[-+][^=~<>]*)=(?!=)(?P<right>.*)")
_KEYWORDS = ("and", "or", "not")
_JUXTAPOSED = re.compile(
    rf"(?P<value>(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|{NAME}|[)\]])(?=(?P<gap>\s*)(?P<next>{NAME}|\()?)"
)


def statements(text: str) -> Iterator[tuple[int, str]]:
    """With their line numbers. A semicolon ends one; an open bracket or a dangling operator continues it."""
    first, pending = 0, ""
    for number, raw in enumerate(text.splitlines(), 1):
        line = _normalised(_COMMENT.sub("", raw))
        if not line:
            continue
        is_open = sum(map(pending.count, "([")) > sum(map(pending.count, ")]")) and not re.search("[=~]", line)
        if pending and (is_open or pending[-1] in "+-*/=~" or line[0] in "+-*" and not re.search("[=~<>]", line)):
            pending += " " + line
            continue
        yield from _split(first, pending)
        first, pending = number, line
    yield from _split(first, pending)


def _normalised(line: str) -> str:
    line = unicodedata.normalize("NFKC", line.replace("²", "^2").replace("³", "^3").translate(_DASHES))
    line = "".join(character for character in line if unicodedata.category(character) != "Cf")
    for pattern, replacement in _LATEX:
        line = re.sub(pattern, replacement, line)
    return line.strip()


def _split(number: int, line: str) -> Iterator[tuple[int, str]]:
    for piece in line.split(";"):
        pieces = top_level(piece)
        # "u ~ N(0, q), v ~ N(0, r)" is two statements, and "u, v ~ N(0, q)" is one.
        separate = all(re.search("[=~]", part) for part in pieces if part) and not re.match(
            r"\w+:?\s+\w", piece.strip()
        )
        for part in pieces if separate else [piece]:
            if part := part.strip().rstrip(",").removesuffix(".").strip():
                yield number, _solved(part)


def _solved(statement: str) -> str:
    """x[t] - a*x[t-1] = e[t], as textbooks write it, for its first term."""
    found = _SEVERAL_ON_THE_LEFT.fullmatch(statement)
    if found is None or found["first"].startswith(MOMENTS) and "(" in found["first"]:
        return statement
    if not re.search(r"[\[({_]\s*[^\W\d]", found["first"]):  # a_1 + a_2 = 1 is about parameters
        return statement
    moved, depth = "", 0
    for character in found["rest"]:
        depth += (character in "([{") - (character in ")]}")
        joins_terms = character in "+-" and not depth and not re.search(r"([-+*/^]\s*|\b[\d.]+[eE])$", moved)
        moved += {"+": "-", "-": "+"}[character] if joins_terms else character
    return f"{found['first']} = {moved.removeprefix('+')} + {found['right']}"


def top_level(text: str) -> list[str]:
    """The parts between the commas that are in no bracket."""
    parts, depth = [""], 0
    for character in text:
        depth += (character in "([{") - (character in ")]}")
        if character == "," and not depth:
            parts.append("")
        else:
            parts[-1] += character
    return [part.strip() for part in parts]


def head(text: str) -> tuple[str, str | None] | None:
    """The name and the index of x[t], x(t), x_t, x_{t+1} or x_0; or a bare name."""
    for pattern in _INDICES:
        if found := re.fullmatch(rf"({NAME}){pattern}", text):
            return found[1], found[2].strip()
    return (text, None) if re.fullmatch(NAME, text) else None


def laws(text: str) -> Iterator[tuple[int, int, list[str]]]:
    """Where each N(mean, variance) starts and ends, and its arguments."""
    for found in _LAW.finditer(text):
        depth = 1
        for end in range(found.end(), len(text)):
            if not (depth := depth + (text[end] == "(") - (text[end] == ")")):
                yield found.start(), end + 1, top_level(text[found.end() : end])
                break
        else:
            raise InputError("this bracket is never closed", "add )")


def plain_syntax(text: str, processes: Collection[str], time: str) -> str:
    """With square brackets round every time index, and a * between factors."""

    def indexed(found: re.Match[str]) -> str:
        name, index = found[1], found[2]
        if name in processes or (re.search(rf"\b{time}\b", index) and name not in ARITY):
            return f"{name}[{index}]"
        return f"{name}_{index}" if found[0].endswith("}") else found[0]

    if slip := re.search(rf"\b({NAME})_{time}([-+]\d+)(?![\w.*/])", text):
        raise InputError(f"{slip[0]} can be read in two ways", f"write {slip[1]}[{time}{slip[2]}]")
    text = re.sub(rf"({NAME})_\{{([^{{}}]*)\}}", indexed, text)
    text = re.sub(rf"({NAME})_({time})\b", indexed, text)
    text = re.sub(rf"({NAME})\((\s*{time}\s*(?:[-+]\s*\d+\s*)?)\)", indexed, text)

    def joined(found: re.Match[str]) -> str:
        value, following = found["value"], found["next"]
        is_call = following == "(" and re.fullmatch(NAME, value) and (value in ARITY or not found["gap"])
        return value + "*" * bool(following and not is_call and value not in _KEYWORDS and following not in _KEYWORDS)

    return _JUXTAPOSED.sub(joined, text)
