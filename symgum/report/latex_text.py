"""Any text as LaTeX that prints it, with no package and in any font encoding."""

import re
import unicodedata
from functools import lru_cache

from symgum.syntax.latex_names import greek_letter

_SYMBOLS = {
    **{mark: "\\" + mark for mark in "%&_#${}"},
    **{"\\": r"\textbackslash{}", "<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"},
    **{"~": r"\textasciitilde{}", "^": r"\textasciicircum{}", '"': "''", "`": r"\`{}", "[": "{[}", "]": "{]}"},
    **{"–": "--", "—": "---", "‘": "`", "’": "'", "“": "``", "”": "''", "…": r"\dots{}", "\xa0": "~"},
    **{"ß": r"{\ss}", "æ": r"{\ae}", "Æ": r"{\AE}", "œ": r"{\oe}", "Œ": r"{\OE}", "ø": r"{\o}", "Ø": r"{\O}"},
    **{"ł": r"{\l}", "Ł": r"{\L}", "ı": r"{\i}", "§": r"{\S}", "†": r"{\dag}", "¿": "?`", "¡": "!`"},
}
_MATHEMATICS = {
    **{"≤": r"\leq", "≥": r"\geq", "≠": r"\neq", "≈": r"\approx", "±": r"\pm", "×": r"\times", "·": r"\cdot"},
    **{"−": "-", "→": r"\to", "←": r"\gets", "⇒": r"\Rightarrow", "⇔": r"\Leftrightarrow", "∞": r"\infty"},
    **{"∈": r"\in", "⊂": r"\subset", "∩": r"\cap", "∪": r"\cup", "∀": r"\forall", "∃": r"\exists", "√": r"\surd"},
    **{"∑": r"\Sigma", "∂": r"\partial", "∇": r"\nabla", "⋆": r"\star", "°": r"{}^\circ", "µ": r"\mu", "ℓ": r"\ell"},
    **{"ℝ": r"\mathbb{R}", "ℕ": r"\mathbb{N}", "ℤ": r"\mathbb{Z}", "«": r"\ll", "»": r"\gg"},
    **{mark: f"{{}}^{digit}" for digit, mark in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")},
    **{mark: f"{{}}_{digit}" for digit, mark in enumerate("₀₁₂₃₄₅₆₇₈₉")},
}
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327\u0328",
        "`'^~=u.\"rHvdcc",
        strict=True,
    )
)
_LONGEST_WORD = 14


def escaped(text: str) -> str:
    text = re.sub(r'(?:^|(?<=[\s(]))"(?=\w)', "“", unicodedata.normalize("NFC", text))
    return "".join(map(_word, re.split(r"( |(?<=[^\W_])[-–](?=[^\W_]))", text)))


@lru_cache(maxsize=4096)
def _word(word: str) -> str:
    """A long word may break anywhere: names and paths have no hyphenation points."""
    parts = [_character(character) for character in word]
    long = len(word) > _LONGEST_WORD and not (re.fullmatch(r"\W*[A-Za-z]+(?:'s)?\W*", word) and len(word) < 20)
    if long or sum(part.startswith("{[U+") for part in parts) > 1:
        return r"\penalty500{}".join(parts)
    return re.sub(r"(?<=-)(?=-)", "{}", "".join(parts)) if "--" in word else "".join(parts)


def _character(character: str) -> str:
    if character in _SYMBOLS:
        return _SYMBOLS[character]
    if character.isascii() and character.isprintable():
        return character
    if symbol := _MATHEMATICS.get(character) or greek_letter(character):
        return rf"\ensuremath{{{symbol}}}"
    letter, *accents = list(unicodedata.normalize("NFD", character))
    if not (letter.isascii() and accents and all(accent in _ACCENTS for accent in accents)):
        return f"{{[U+{ord(character):04X}]}}"  # pdfLaTeX has no glyph for it
    for accent in accents:
        letter = f"\\{_ACCENTS[accent]}{{{letter}}}"
    return letter
