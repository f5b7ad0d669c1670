"""Running text as HTML, with formulas as MathML that browsers set by themselves."""

import html
import re
from functools import lru_cache
from xml.etree.ElementTree import Element

from latex2mathml.converter import convert_to_element
from latex2mathml.symbols_parser import convert_symbol

from symgum.report.markup import Markup
from symgum.syntax.latex_boxes import WORDS
from symgum.syntax.line_breaking import break_lines

# A checked document's LaTeX reaches this page, so no link or style of its making may.
_ATTRIBUTES = frozenset(
    ("accent", "displaystyle", "fence", "form", "linethickness", "lspace", "mathvariant", "maxsize", "minsize")
    + ("movablelimits", "rspace", "scriptlevel", "stretchy", "width")
)
# Where the converter's markup would be spaced otherwise than TeX does it.
_SPACING = dict.fromkeys(".|‖/⋆", "0") | dict.fromkeys("~:", "0.28em") | dict.fromkeys("⟺⟹", "0.56em")
_BEFORE_A_SIGN = frozenset("=<>≤≥≠([,⟺⟹")
_RELATION_SPACE = '<mspace width="0.28em"></mspace>'
_MATRIX_EDGE = re.compile(r"\\(begin|end)\{([pb])matrix\}")
_INLINE_PIECE = 22.0  # browsers do not break MathML, so a long formula is set as several


class Html(Markup):
    def text(self, text: str) -> str:
        return html.escape(text)

    def inline(self, tex: str, width: float) -> str:
        lines = break_lines(tex, min(width, _INLINE_PIECE))
        return "<wbr>".join(mathml("{}" * bool(n) + line.tex) for n, line in enumerate(lines))

    def display(self, tex: str) -> str:
        negative = tex.startswith("-") and not tex.startswith("- ")
        return tex and mathml(tex if negative else "{}" + tex, displayed=True)

    def link(self, shown: str, label: str) -> str:
        return f'<a href="#{self.anchor(label)}">{shown}</a>'


@lru_cache(maxsize=4096)
def mathml(tex: str, displayed: bool = False) -> str:
    try:
        root = convert_to_element(_MATRIX_EDGE.sub(_stretchy, tex), display="block" if displayed else "inline")
    except Exception:  # the converter's errors share no base class
        return f"<code>{html.escape(tex)}</code>"
    attributes = ' displaystyle="true"' * displayed
    return f"<math{attributes}>{''.join(map(_serialized, root))}</math>"


def _stretchy(edge: re.Match[str]) -> str:
    """The converter's own brackets round a matrix keep the size of text."""
    left, right = "()" if edge[2] == "p" else "[]"
    return rf"\left{left}\begin{{matrix}}" if edge[1] == "begin" else rf"\end{{matrix}}\right{right}"


def _serialized(element: Element, before: Element | None = None) -> str:
    tag, text = element.tag, html.unescape(element.text or "")
    attributes = {name: value for name, value in element.attrib.items() if name in _ATTRIBUTES}
    if text.startswith("\\") and (code := convert_symbol(text)):  # the converter leaves a sized bracket as it is
        text = chr(int(code, 16))
    if tag in ("mi", "mo") and text in _SPACING:
        tag, text, space = "mo", text.replace("~", "∼"), _SPACING[text]
        attributes |= {"lspace": space, "rspace": space}
    if tag == "mi" and "\\" + text in WORDS and before is not None and before.tag != "mo":
        tag, attributes = "mo", {"lspace": "0.17em", "rspace": "0"}
    if tag == "mo" and text in tuple("()[]{}|‖⌊⌋⌈⌉") and not {"fence", "minsize"} & set(attributes):
        attributes.setdefault("stretchy", "false")
    if (
        text == "−"
        and before is not None
        and before.tag == "mo"
        and html.unescape(before.text or "=") in _BEFORE_A_SIGN
    ):
        attributes["form"] = "prefix"
    shown = "".join(f' {name}="{html.escape(value)}"' for name, value in attributes.items())
    children = "".join(map(_serialized, element, [None, *element]))
    if tag == "mo" and children:  # from \mathrel, though a token may hold only text
        return f"<mrow>{_RELATION_SPACE}{children}{_RELATION_SPACE}</mrow>"
    return f"<{tag}{shown}>{html.escape(text)}{children}</{tag}>"
