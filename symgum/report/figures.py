"""Draws figures as the same bytes on every run, without pyplot and without touching its settings."""

from collections.abc import Mapping, Sequence
from importlib import import_module
from io import BytesIO
from pathlib import Path
from typing import Any

from symgum.errors import InputError
from symgum.proof.drawings import Drawing
from symgum.report.files import SIGNATURE
from symgum.syntax.latex_printer import latex
from symgum.syntax.plain_printer import plain
from symgum.terms import Term

# A class in `symgum.proof.drawings`, and the module here whose `paint(figure, drawing, notation)` draws it.
_PAINTERS = {
    "PlaneSets": "plane_figure",
    "Decay": "chain_figure",
    "ChainPicture": "chain_figure",
    "Panels": "panel_figure",
}
_METADATA: dict[str, dict[str, str | None]] = {
    "pdf": {"Creator": SIGNATURE, "Producer": None, "CreationDate": None},
    "svg": {"Creator": SIGNATURE, "Date": None},
    "png": {"Software": SIGNATURE},
}
_STYLE = {
    "font.family": ["STIXGeneral", "DejaVu Sans"],
    "font.size": 9,
    "mathtext.fontset": "cm",
    "axes.linewidth": 0.6,
    "svg.hashsalt": "symgum",
    "savefig.dpi": 250,
}
_COLUMN_INCHES = 3.5


def draw(drawing: Drawing, suffixes: Sequence[str], notation: Mapping[str, str]) -> dict[str, bytes]:
    """The figure as each of pdf, svg and png that is asked for."""
    import matplotlib
    from matplotlib.figure import Figure
    from matplotlib.patheffects import Normal

    painter = import_module(f"symgum.report.{_PAINTERS[type(drawing).__name__]}")
    # The effect turns text into outlines: journals refuse Type 3 fonts, and embedding others is slow.
    style: Any = {**matplotlib.rcParamsDefault, **_STYLE, "path.effects": [Normal()]}
    del style["backend"]
    files = {}
    with matplotlib.rc_context(style):
        figure = Figure(figsize=(_COLUMN_INCHES, 2.6))
        painter.paint(figure, drawing, notation)
        for suffix in suffixes:
            figure.savefig(buffer := BytesIO(), format=suffix, metadata=_METADATA[suffix])
            files[suffix] = buffer.getvalue()
    return files


def figure_format(path: Path) -> str:
    if (suffix := path.suffix.lower().removeprefix(".")) not in _METADATA:
        raise InputError("cannot tell the figure's format", "end the name in .pdf, .svg or .png", str(path))
    return suffix


def label(content: str | Term, notation: Mapping[str, str] | None = None) -> str:
    """Text or a term as a label for matplotlib, which knows only part of LaTeX."""
    from matplotlib.mathtext import MathTextParser

    if isinstance(content, str):
        return content.replace("$", r"\$")
    tex = latex(content, notation).replace(r"\lvert", "|").replace(r"\rvert", "|")
    try:
        MathTextParser("path").parse(f"${tex}$")
    except ValueError:
        return plain(content)
    return f"${tex}$"
