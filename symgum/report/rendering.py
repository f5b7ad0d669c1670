"""Turns any record into text or files. Jinja and matplotlib load only for the formats that need them."""

import re
from collections.abc import Callable, Collection, Iterable, Mapping
from pathlib import Path

from symgum.errors import InputError
from symgum.proof.record import Block, Figure, Record, every_block
from symgum.report.figures import draw
from symgum.report.files import SIGNATURE, is_generated
from symgum.report.json_report import as_json
from symgum.report.settings import Settings
from symgum.report.terminal import as_text
from symgum.workers import Later

FORMATS = ("text", "json", "tex", "md", "html")
_FIGURE_FORMATS = {"tex": "pdf", "md": "svg", "html": "svg"}
Pictures = Mapping[str, Callable[[], Mapping[str, bytes]]]  # by label; a call waits for the files, by suffix


def render(record: Record, format: str = "text", settings: Settings | None = None) -> str:
    """One text. Only HTML holds the figures; `render_file` puts them beside LaTeX and Markdown."""
    if format not in FORMATS:
        raise InputError(f"unknown format {format!r}", f"choose from {', '.join(FORMATS)}")
    settings = settings or Settings()
    pictures = draw_figures(record.blocks, {format} & {"html"}, settings.over(record.notation))
    return _texts(record, [format], settings, "symgum", pictures, summary=False)[format]


def render_file(record: Record, format: str, path: Path, settings: Settings) -> dict[Path, bytes]:
    """The contents of `path`, and of the figures that it names."""
    pictures = draw_figures(record.blocks, [format], settings.over(record.notation))
    text = _texts(record, [format], settings, path.stem, pictures, summary=False)[format]
    text = f"{text}\n{SIGNATURE}\n" if format == "text" else text
    figures = _figure_files(pictures, [format], path.stem)
    return {path: _signed(text, format)} | {path.with_name(name): content for name, content in figures.items()}


def report_files(record: Record, name: str, settings: Settings, pictures: Pictures | None = None) -> dict[str, bytes]:
    """A derivation's reports by file name. `pictures` are its figures, if they are under way already."""
    from symgum.report.typesetting import Typesetter

    if pictures is None:
        pictures = draw_figures(record.blocks, settings.formats, settings.over(record.notation))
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


def draw_figures(
    blocks: Iterable[Block], formats: Collection[str], notation: Mapping[str, str], blank: bool = False
) -> Pictures:
    suffixes = sorted({_FIGURE_FORMATS[format] for format in formats if format in _FIGURE_FORMATS})
    figures = [block for block in every_block(blocks) if isinstance(block, Figure) and suffixes]
    if blank:
        return {figure.label: lambda: dict.fromkeys(suffixes, b"") for figure in figures}
    return {figure.label: Later(draw, figure.drawing, suffixes, notation) for figure in figures}


def _figure_files(pictures: Pictures, formats: Collection[str], name: str) -> dict[str, bytes]:
    suffixes = [_FIGURE_FORMATS[format] for format in ("tex", "md") if format in formats]
    return {
        _figure_name(name, label, suffix): files()[suffix] for label, files in pictures.items() for suffix in suffixes
    }


def _texts(
    record: Record,
    formats: Collection[str],
    settings: Settings,
    name: str,
    pictures: Pictures,
    summary: bool,
) -> dict[str, str]:
    texts = {"json": as_json(record)} if "json" in formats else {}
    if "text" in formats:
        texts["text"] = as_text(record, brief=settings.detail == "brief")
    if len(texts) == len(formats):
        return texts
    from base64 import b64encode

    from symgum.report.typesetting import Typesetter

    typesetter = Typesetter(record, settings, name, summary)
    if "tex" in formats:
        sources = {label: _figure_name(name, label, "pdf") for label in pictures}
        texts["tex"] = typesetter.latex_document(sources)
        if summary:
            texts["body"] = typesetter.latex_body(sources)
    if "md" in formats:
        texts["md"] = typesetter.markdown({label: _figure_name(name, label, "svg") for label in pictures})
    if "html" in formats:
        encoded = {label: b64encode(files()["svg"]).decode() for label, files in pictures.items()}
        texts["html"] = typesetter.html({label: f"data:image/svg+xml;base64,{data}" for label, data in encoded.items()})
    return texts
