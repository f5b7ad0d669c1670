"""Cuts a LaTeX formula into tokens, with one spelling for each and Unicode written as LaTeX."""

import re
import string
import unicodedata
from typing import NamedTuple

from symgum.syntax.latex_names import greek_letter
from symgum.syntax.reading.vocabulary import LETTERS, SPELLINGS, SYMBOLS

_RAISED, _LOWERED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ᵃᵇᶜᵈⁱʲᵏˡᵐⁿᵖʳˢᵗˣʸᶻᵀ", "₀₁₂₃₄₅₆₇₈₉₊₋ₐᵢⱼₖₗₘₙₚᵣₛₜₓ"
_TOKEN = re.compile(
    r"[{}()^_+=,-]|\\[a-zA-Z]+|\\\\(?:\[[-0-9.]+ ?[a-z]{2}\])?|\\.|%[^\n]*|\.\.\.|[<>:]=|(?<=\s)!=(?=\s)"
    r"|(?<![0-9^_])(?:(?:1|[0-9]+\.[0-9]+)[eE][-+]?|[0-9]+e)[0-9]+"
    r"|[0-9]+(?:(?:\{,\}|\\,)[0-9]{3}(?![0-9]))*(?:\.[0-9]+)?|\.[0-9]+"
    # Function names typed without their backslash.
    r"|(?<![a-zA-Z_^])(?:exp|log|ln|(?:sin|cos|tan)h?|[Vv]ar|[Cc]ov|max|min|det|(?:[Tt]r|Pr|KL)(?=[(\[]|\\left))(?![a-zA-Z])"
    rf"|[{_RAISED}]+|[{_LOWERED}]+|[^\s\u200b\u2060-\u2062\ufeff][\u0300-\u036f]?",
    re.DOTALL,
)
_PLAIN = SYMBOLS | LETTERS | set(string.ascii_letters + string.digits + "{}^_")
_COMBINING = {"\u0302": r"\hat", "\u0303": r"\tilde", "\u0304": r"\bar", "\u0305": r"\bar", "\u0307": r"\dot"}
_STYLES = {"BOLD": r"\mathbf", "DOUBLE-STRUCK": r"\mathbb", "SCRIPT": r"\mathcal", "FRAKTUR": r"\mathfrak"}


class Token(NamedTuple):
    text: str
    start: int


def tokens(text: str) -> list[Token]:
    found: list[Token] = []
    for match in _TOKEN.finditer(text):
        token = SPELLINGS.get(match[0], match[0])
        if token in _PLAIN:
            found.append(Token(token, match.start()))
            continue
        if token[0] == "%" and not (found and found[-1].text[-1].isdigit() and token.strip() == "%"):
            continue
        if not token.isascii():
            found += [Token(part, match.start()) for part in _in_latex(token)]
        elif token[0].isdigit() and "e" in token.lower():
            mantissa, exponent = token.lower().split("e")
            parts = ("(", mantissa, r"\cdot", "10", "^", "{", *re.findall("-|[0-9]+", exponent), "}", ")")
            found += [Token(part, match.start()) for part in parts]
        elif token[0].isalpha():
            found.append(Token("\\" + token, match.start()))
        else:
            found.append(Token("\\\\" if token.startswith("\\\\") else token, match.start()))
    return found


def _in_latex(token: str) -> list[str]:
    plain = unicodedata.normalize("NFKD", token).replace("−", "-")
    if token[0] in _RAISED or token[0] in _LOWERED:
        return ["^" if token[0] in _RAISED else "_", "{", *re.findall(r"[0-9]+|.", plain), "}"]
    if plain[-1] in _COMBINING and len(plain) == 2:
        return [_COMBINING[plain[-1]], "{", greek_letter(plain[0]) or plain[0], "}"]
    if len(token) > 1 or unicodedata.decomposition(token).startswith(("<su", "<circle")):
        return [token]
    if "⁄" in plain:
        top, _, bottom = plain.partition("⁄")
        return [r"\frac", "{", top, "}", "{", *bottom.split(), "}"]
    if len(plain) > 1:
        return [token]
    styles = [font for word, font in _STYLES.items() if word in unicodedata.name(token, "").split()]
    return [*styles[:1], greek_letter(plain) or (plain if plain.isalnum() else token)]
