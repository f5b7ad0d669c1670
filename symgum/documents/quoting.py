"""An author's formula as a report can set it, with no package or macro of the author's."""

import re

from symgum.syntax.reading.atoms import source
from symgum.syntax.reading.scanning import scan
from symgum.syntax.reading.vocabulary import SIZES, commands
from symgum.terms import TRUE, Named

_COMMAND = re.compile(r"\\[a-zA-Z]+")
# What LaTeX and amsmath know, though the reader spells it otherwise or drops it.
_STANDARD = SIZES | commands(
    "left right middle quad qquad limits displaystyle textstyle le ge ne dots cdots tfrac dfrac text operatorname "
    "boldsymbol mathbf mathrm mathit overline widehat widetilde underbrace overbrace lvert rvert lVert rVert vert "
    "Vert ast prime rightarrow over choose"
)
_SIGNS = dict.fromkeys(("≔", r"\coloneqq", r"\coloneq", r"\defeq", r"\eqdef"), ":=") | {
    **{r"\eqqcolon": "=:", r"\lt": "<", r"\gt": ">", "≤": r"\leq", "≥": r"\geq", "≠": r"\neq"},
    **{"≈": r"\approx", "≡": r"\equiv", "∝": r"\propto"},
}


def quoted(*parts: str) -> Named:
    """Sides and signs in turn. Only for LaTeX that has been read in full, and so holds nothing but mathematics."""
    return typeset(" ".join(sign(part) if n % 2 else _plain(part) for n, part in enumerate(parts)))


def typeset(latex: str) -> Named:
    return Named(latex, (), TRUE)


def sign(relation: str) -> str:
    return _SIGNS.get(relation, relation)


def _plain(latex: str) -> str:
    respelled = source(scan(latex))
    is_standard = latex.isascii() and set(_COMMAND.findall(latex)) <= _STANDARD.union(_COMMAND.findall(respelled))
    return latex if is_standard else respelled
