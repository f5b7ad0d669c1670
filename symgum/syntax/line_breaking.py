"""Breaks a LaTeX formula into lines of a given width, at the loosest joints that serve.

Nothing is shrunk. A part that cannot fit whole is respelled: a fraction with a slash, a root as a power, a matrix
as a list of rows, a script as a stack.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from symgum.syntax.latex_boxes import (
    ARROWS,
    FONTS,
    FRACTIONS,
    SCRIPT_SCALES,
    TEXTS,
    Box,
    Role,
    boxes,
    cells,
    math_width,
)
from symgum.syntax.latex_printer import AND, OR

# What a break costs at each kind of joint. Each bracket around it adds to that.
_LINE, _RAGGED, _BRACKET = 10, 8, 13
_ARROW, _OR, _AND, _WORD, _COMMA, _RELATION, _SUM, _PRODUCT, _ANYWHERE = 0, 1, 4, 6, 8, 16, 19, 40, 300
_MISLEADING = 24  # a line that holds a looser joint than it starts or ends at reads as the wrong grouping
_FACTORS = _SUM + _BRACKET - 5  # between two bracketed factors is better than inside either
_CONNECTIVES = {OR: _OR, r"\lor": _OR, AND: _AND, r"\land": _AND}
_TIMES, _TIMES_WIDTH = r"\times ", 1.25
_DEEPEST_INDENT = 3
UNBROKEN_INLINE = 9.0
_GLUE = re.compile(r"^(?:\s|\\[,; ]|\\q?quad)+|(?:(?<!\\)\s|\\[,; ]|\\q?quad)+$")


class Line(NamedTuple):
    tex: str
    indent: int  # in ems
    width: float  # with the indent


class _Joint(NamedTuple):
    """The place before a box."""

    cost: int  # apart from its nesting
    nesting: int
    times: bool  # between two factors: a break needs a sign


def break_lines(tex: str, width: float, hang: int = 1, depth: int = 0) -> list[Line]:
    """Lines of at most `width` ems. All but the first are indented by `hang`, and more inside brackets."""
    if (whole := math_width(tex, depth)) <= width:
        return [Line(tex, 0, whole)]
    deepest = min(_DEEPEST_INDENT, int(width / 7))
    row = _loosened(tex, max(width - max(hang, deepest) - _TIMES_WIDTH, 3), depth)
    joints = _joints(row)
    loosest = min(joint.cost + _BRACKET * joint.nesting for joint in joints)
    steps = [
        hang + joint.nesting + (joint.times or (loosest <= _AND and (joint.nesting, joint.cost) > (0, loosest)))
        for joint in joints
    ]
    indents = [0, *(min(step, max(hang, deepest)) for step in steps[1:])]
    costs = [_LINE + joint.cost + _BRACKET * joint.nesting for joint in joints]
    ranks = [(0, 0), *((joint.nesting, joint.cost) for joint in joints[1:]), (0, 0)]
    # best[n]: the least cost of setting row[n:], with the end and the width of its first line.
    best = [(0.0, 0, 0.0)] * (len(row) + 1)
    for start in reversed(range(len(row))):
        used = indents[start] + joints[start].times * _TIMES_WIDTH
        options: list[tuple[float, int, float]] = []
        passed = set()  # the joints of logic and of lists that the line runs over
        for end in range(start + 1, len(row) + 1):
            used += row[end - 1].width
            if end - 1 > start and joints[end - 1].cost <= _COMMA:
                passed.add(ranks[end - 1])
            if used > width and options:
                break
            cost = 0 if end == len(row) else costs[end] + _RAGGED * (1 - used / width) ** 2
            cost += _MISLEADING * sum((ranks[start] > rank) + (ranks[end] > rank) for rank in passed)
            options.append((cost + best[end][0], end, used))
        best[start] = min(options)
    lines, start = [], 0
    while start < len(row):
        _, end, used = best[start]
        text = _GLUE.sub("", _joined(row[start:end]))
        lines.append(Line(_TIMES * joints[start].times + text, indents[start], used))
        start = end
    return lines


def breakable(tex: str, width: float) -> str:
    """Inline mathematics that TeX can break wherever a line of `width` ems needs it to."""
    if math_width(tex, inline=True) <= max(width / 3, min(width, UNBROKEN_INLINE)):
        return tex
    row = _loosened(tex, max(width - _TIMES_WIDTH - 1, 3), 0, inline=True)
    text, run = "", 0.0
    for box, joint in zip(row, _joints(row), strict=True):
        needed = run + box.width > (width / 2 if joint.cost <= _PRODUCT else width - _TIMES_WIDTH)
        if text and (needed or (joint.cost == _COMMA and run > 3)):
            text, run = text + (r" \cdot " if joint.times else r" \allowbreak "), 0.0
        text += box.tex
        run = 0.0 if box.role in (Role.BINARY, Role.RELATION) else run + box.width  # TeX breaks after these
    return text


def _joined(row: list[Box]) -> str:
    text = "".join(box.tex for box in row)
    for command in TEXTS:  # words that were set apart for breaking
        pair = re.compile(re.escape(command) + r"\{([^{}]*)\}" + re.escape(command) + r"\{")
        while (merged := pair.sub(lambda found: found[0][: found.end(1) - found.start()], text)) != text:
            text = merged
    return text


def _joints(row: list[Box]) -> list[_Joint]:
    joints, nesting = [], 0
    last: Box | None = None  # the last box that is not a space
    for position, box in enumerate(row):
        spaced = bool(box.gap) or row[position - 1].role is Role.SPACE
        cost = _cost(last, box, spaced) if last and box.role is not Role.SPACE else 2 * _ANYWHERE
        differential = box.nucleus == r"\mathrm{d}"
        times = cost == _PRODUCT and box.role is not Role.BINARY and box.head != "/" and not differential
        between_brackets = times and last is not None and (last.role, box.role) == (Role.CLOSE, Role.OPEN)
        joints.append(_Joint(_FACTORS if between_brackets else cost, nesting, times))
        nesting = max(0, nesting + (box.role is Role.OPEN) - (box.role is Role.CLOSE))
        last = last if box.role is Role.SPACE else box
    return joints


def _cost(last: Box, box: Box, spaced: bool) -> int:
    if box.nucleus in _CONNECTIVES:
        return _CONNECTIVES[box.nucleus]
    if box.head in ARROWS or last.head == ":":
        return _ARROW
    if last.nucleus in _CONNECTIVES or box.head == ":" or box.role in (Role.CLOSE, Role.COMMA):
        return _ANYWHERE
    if last.role is Role.COMMA:
        return _COMMA if spaced else _RELATION
    if last.role not in (Role.VALUE, Role.CLOSE):
        return _ANYWHERE
    if box.role is Role.RELATION:
        return _RELATION
    if box.role is Role.BINARY:
        return _SUM if box.head in ("+", "-") else _PRODUCT
    if last.head in TEXTS or box.head in TEXTS:
        between_words = last.nucleus.endswith(" }") or "{ " in box.nucleus[:9] or spaced
        return _WORD if between_words else _ANYWHERE
    return _PRODUCT if box.head == "/" or (spaced and last.head != "/") else _ANYWHERE


def _loosened(tex: str, limit: float, depth: int, inline: bool = False) -> list[Box]:
    """The boxes of `tex`, with wide brackets opened up and none wider than `limit`."""
    return list(boxes("".join(_respelled(tex, limit, depth, inline)), depth, inline))


def _respelled(tex: str, limit: float, depth: int, inline: bool) -> Iterator[str]:
    row = boxes(tex, depth, inline)
    for position, box in enumerate(row):
        opens_up = box.head in TEXTS or (box.head == r"\left" and box.width > limit / 2)
        if box.width <= limit and not opens_up:
            yield box.tex
            continue
        neighbours = [*row[max(position - 1, 0) : position], *row[position + 1 : position + 2]]
        alone = all(other.role in (Role.BINARY, Role.RELATION, Role.COMMA) for other in neighbours)
        parts = (
            _opened(box, alone and not box.scripts, "big" if inline or depth else "bigg")
            if not depth or box.args
            else None
        )
        if parts is None or (box.scripts and not opens_up and math_width(box.nucleus, depth, inline) < limit / 3):
            room = limit - math_width(box.nucleus, depth, inline) - 0.5
            yield box.gap + box.nucleus + _stacked(box, room, depth)
        elif box.head in TEXTS and len(box.args[0].split()) <= 1 and box.width <= limit:
            yield box.tex
        elif box.head in TEXTS and parts == box.nucleus:
            yield box.gap + "".join(f"{box.head}{{{letter}}}" for letter in box.args[0]) + box.script_tex
        else:
            yield box.gap + "".join(_respelled(parts + _stacked(box, limit - 1.5, depth), limit, depth, inline))


def _opened(box: Box, alone: bool, size: str) -> str | None:
    """The nucleus spelled as several boxes, or None if there is no way."""

    def fence(inner: str, left: str = "(", right: str = ")", size: str = size) -> str:
        sides = [rf"\{size}{side}{mark} " if mark != "." else "" for side, mark in (("l", left), ("r", right))]
        return f"{sides[0]}{inner}{sides[1]}".rstrip() if right != "." else sides[0] + inner

    def operand(inner: str) -> str:
        return inner if len(boxes(inner)) == 1 and r"\frac" not in inner else fence(inner, size="big")

    match box.head, box.args:
        case r"\left", (left, inner, right):
            return fence(inner, left, right)
        case head, (top, bottom) if head in FRACTIONS:
            quotient = f"{operand(top)} / {operand(bottom)}"
            return quotient if alone else fence(quotient)
        case r"\sqrt", (inner, *degree):
            power = f"{fence(inner)}^{{1/{degree[0] if degree else 2}}}"
            return fence(power) if box.scripts else power
        case r"\binom", (top, bottom):
            return r"\mathrm{binom}" + fence(f"{top}, {bottom}")
        case r"\begin", (name, body, _) if name in ("pmatrix", "bmatrix", "matrix"):
            return fence(", ".join(fence(", ".join(row), "[", "]", "big") for row in cells(body)), "[", "]")
        case "{", (inner,):
            return fence(inner) if box.scripts else inner
        case head, (inner,) if head in TEXTS and not re.search(r"[{$\\]", inner):
            return "".join(f"{head}{{{word}}}" for word in re.findall(r"\s*\S+\s*", inner)) or None
        case head, (inner,) if head in FONTS and len(boxes(inner)) > 1:
            return "".join(f"{head}{{{part.tex}}}" for part in boxes(inner))
    return None


def _stacked(box: Box, room: float, depth: int) -> str:
    inner = min(depth + 1, len(SCRIPT_SCALES) - 1)

    def stack(script: str) -> str:
        lines = break_lines(script, max(room, 3), hang=0, depth=inner)
        return lines[0].tex if len(lines) == 1 else r"\substack{" + r" \\ {} ".join(line.tex for line in lines) + "}"

    return "".join(f"{mark}{{{stack(script)}}}" for mark, script in box.scripts)
