"""Turns any record into text or files. Jinja and matplotlib load only for the formats that need them."""

import re
from collections.abc import Collection
from pathlib import Path

from symgum.errors import InputError
from symgum.proof.record import Figure, Record, every_block
from symgum.report.figures import draw
from symgum.report.files import SIGNATURE, is_generated
from symgum.report.json_report import as_json
from symgum.report.settings import Settings
from symgum.report.terminal import as_text

FORMATS = ("text", "json", "tex", "md", "html")
_FIGURE_FORMATS = {"tex": "pdf", "md": "svg", "html": "svg"}


def render(record: Record, format: str = "text", settings: Settings | None = None) -> str:
    """One text. Only HTML holds the figures; `render_file` puts them beside LaTeX and Markdown."""
    if format not in FORMATS:
        raise InputError(f"unknown format {format!r}", f"choose from {', '.join(FORMATS)}")
    pictures = _pictures(record, [format] if format == "html" else [])
    return _texts(record, [format], settings or Settings(), "symgum", pictures, summary=False)[format]


def render_file(record: Record, format: str, path: Path, settings: Settings) -> dict[Path, bytes]:
    """The contents of `path`, and of the figures that it names."""
    pictures = _pictures(record, [format])
    text = _texts(record, [format], settings, path.stem, pictures, summary=False)[format]
    text = f"{text}\n{SIGNATURE}\n" if format == "text" else text
    figures = _figure_files(pictures, [format], path.stem)
    return {path: _signed(text, format)} | {path.with_name(name): content for name, content in figures.items()}


def report_files(record: Record, name: str, settings: Settings, figures: bool = True) -> dict[str, bytes]:
    """A derivation's reports by file name. Without `figures`, those files are named but empty."""
    from symgum.report.typesetting import Typesetter

    pictures = _pictures(record, settings.formats, figures)
    texts = _texts(record, settings.formats, settings, name, pictures, summary=True)
    files = {f"{name}-body.tex" if key == "body" else f"{name}.{key}": text for key, text in texts.items()}
    typesetter = Typesetter(record, settings, name)
    for label in settings.export:
        files[f"{name}-{_slug(label)}.tex"] = typesetter.latex_excerpt(label)
        files[f"{name}-{_slug(label)}-formula.tex"] = typesetter.latex_formula(label)
    signed = {file: _signed(text, file.rpartition(".")[2]) for file, text in files.items()}
    return signed | _figure_files(pictures, settings.formats, name)


def _signed(text: str, format: str) -> bytes:
    """A user's template may leave out the signature, without which the next build would refuse to run."""
    content = text.encode(errors="replace")
    comment = f"% {SIGNATURE}\n" if format == "tex" else f"\n<!-- {SIGNATURE} -->\n"
    return content if is_generated(content) else content + comment.encode()


def _slug(text: str) -> str:
    return re.sub(r"[^A-Za-z0-9_-]", lambda found: "-" if found[0] in " .:" else f"-{ord(found[0]):x}", text)


def _figure_name(name: str, label: str, suffix: str) -> str:
    return f"{_slug(name)}-{_slug(label)}.{suffix}"


def _pictures(record: Record, formats: Collection[str], drawn: bool = True) -> dict[str, dict[str, bytes]]:
    """By label, then by file suffix."""
    suffixes = sorted({_FIGURE_FORMATS[format] for format in formats if format in _FIGURE_FORMATS})
    figures = [block for block in every_block(record.blocks) if isinstance(block, Figure) and suffixes]
    return {
        f.label: draw(f.drawing, suffixes, record.notation) if drawn else dict.fromkeys(suffixes, b"") for f in figures
    }


def _figure_files(pictures: dict[str, dict[str, bytes]], formats: Collection[str], name: str) -> dict[str, bytes]:
    suffixes = [_FIGURE_FORMATS[format] for format in ("tex", "md") if format in formats]
    return {
        _figure_name(name, label, suffix): files[suffix] for label, files in pictures.items() for suffix in suffixes
    }


def _texts(
    record: Record,
    formats: Collection[str],
    settings: Settings,
    name: str,
    pictures: dict[str, dict[str, bytes]],
    summary: bool,
) -> dict[str, str]:
    texts = {format: write(record) for format, write in (("text", as_text), ("json", as_json)) if format in formats}
    if len(texts) == len(formats):
        return texts
    from base64 import b64encode

    from symgum.report.typesetting import Typesetter

    typesetter = Typesetter(record, settings, name, summary)
    if "tex" in formats:
        texts["body"] = typesetter.latex_body({label: _figure_name(name, label, "pdf") for label in pictures})
        texts["tex"] = typesetter.latex_document(texts["body"])
    if "md" in formats:
        texts["md"] = typesetter.markdown({label: _figure_name(name, label, "svg") for label in pictures})
    if "html" in formats:
        encoded = {label: b64encode(files["svg"]).decode() for label, files in pictures.items()}
        texts["html"] = typesetter.html({label: f"data:image/svg+xml;base64,{data}" for label, data in encoded.items()})
    return texts
