"""What the commands share: their options, where the output goes, and the exit status."""

import argparse
import math
import sys
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from symgum.errors import InputError
from symgum.proof.auditing import Audit
from symgum.proof.drawings import Drawing
from symgum.proof.record import Record, Verdict
from symgum.report.audits import audit_faults, audit_text, with_audit
from symgum.report.figures import draw, figure_format
from symgum.report.files import write_files
from symgum.report.rendering import FORMATS, render, render_file
from symgum.report.settings import CHOICES, Settings, project_settings

if TYPE_CHECKING:
    from symgum.documents.findings import Checked

_SUFFIXES = {".json": "json", ".tex": "tex", ".md": "md", ".qmd": "md", ".html": "html", ".htm": "html"}


def add_timeout(parser: argparse.ArgumentParser, timeout: float | None) -> None:
    default = f" (default: {timeout:g})" if timeout else ""
    explained = f"the time allowed for each problem or step{default}"
    parser.add_argument("--timeout", type=_seconds, default=timeout, metavar="SECONDS", help=explained)


def add_audit(parser: argparse.ArgumentParser) -> None:
    explained = "prove each proved result again with the small checker, and name those that it cannot confirm"
    parser.add_argument("--audit", action="store_true", help=explained)


def add_common_options(parser: argparse.ArgumentParser, timeout: float | None) -> None:
    add_timeout(parser, timeout)
    parser.add_argument("--strict", action="store_true", help="exit with 1 unless everything is proved or assumed")
    group = parser.add_argument_group("typesetting", "Each overrides its key in [tool.symgum].")
    classes = "|".join(CHOICES["class"])
    group.add_argument("--class", dest="document_class", metavar=classes, help="the paper's LaTeX class")
    group.add_argument("--width", metavar="LENGTH", help="the column's width, if not the class's: 240pt, 8.5cm")
    group.add_argument("--detail", choices=CHOICES["detail"], help="brief leaves out the proofs")
    group.add_argument("--markdown", choices=CHOICES["markdown"], help="the dialect; pandoc also suits Quarto")
    group.add_argument("--prefix", metavar="TEXT", help="what LaTeX labels start with (default: {name}:)")
    group.add_argument("--templates", type=Path, metavar="DIR", help="a folder of templates to use in place of ours")


def add_output_options(parser: argparse.ArgumentParser, timeout: float | None = 60, plot: bool = False) -> None:
    """The options that `emit` reads, and `--plot` for `save_plot`."""
    parser.add_argument("--format", choices=FORMATS, help="default: what the name after -o ends in, or text")
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="write there, not to standard output")
    if plot:
        parser.add_argument("--plot", type=_figure_path, metavar="FILE", help="draw a figure: .pdf, .svg or .png")
    add_common_options(parser, timeout)


def chosen_settings(arguments: argparse.Namespace) -> Settings:
    names = ("document_class", "width", "detail", "markdown", "prefix", "templates")
    given = {name: value for name in names if (value := getattr(arguments, name)) is not None}
    if "document_class" in given:
        given.setdefault("width", None)
    return replace(project_settings(), **given)


def chosen_format(arguments: argparse.Namespace) -> str:
    return str(arguments.format or _SUFFIXES.get(arguments.output.suffix.lower() if arguments.output else "", "text"))


def emit(record: Record, arguments: argparse.Namespace, open_fails: bool = True, audit: Audit | None = None) -> int:
    """Writes the record as the options ask, and returns the exit status that its results earn."""
    format, record = chosen_format(arguments), with_audit(record, audit)
    settings = Settings(detail=arguments.detail or "full") if format in ("text", "json") else chosen_settings(arguments)
    if arguments.output and str(arguments.output) != "-":
        write_files(render_file(record, format, arguments.output, settings))
    else:
        sys.stdout.write(render(record, format, settings))
    return tell_audit(audit, beside_text=format == "text") or record_status(record, arguments.strict, open_fails)


def tell_audit(audit: Audit | None, beside_text: bool = True) -> int:
    """Prints it, where it cannot spoil a document on standard output, and returns the exit status that it earns."""
    if audit is None:
        return 0
    print(audit_text(audit), end="", file=sys.stdout if beside_text else sys.stderr, flush=True)
    if audit.failed:
        print(f"symgum: {audit_faults(audit)}", file=sys.stderr)
    return int(audit.failed)


def audit_of(subject: "Record | Checked", arguments: argparse.Namespace) -> Audit | None:
    if not arguments.audit:
        return None
    from symgum.authoring.confirming import confirm

    return confirm(subject, arguments.timeout)


def save_plot(drawing: Drawing, path: Path, notation: Mapping[str, str] | None = None) -> None:
    suffix = figure_format(path)
    write_files({path: draw(drawing, [suffix], notation or {})[suffix]})


def record_status(record: Record, strict: bool, open_fails: bool = True) -> int:
    claims = [result for result in record.results if not result.false_on_purpose]
    disagrees = any(result.numeric and result.numeric.agrees is False for result in claims)
    return int(disagrees) or exit_status((result.verdict for result in claims), strict, open_fails)


def exit_status(verdicts: Iterable[Verdict], strict: bool, open_fails: bool = True) -> int:
    found = set(verdicts) - {Verdict.PROVED, Verdict.ASSUMED}
    return int(Verdict.REFUTED in found or (open_fails and Verdict.OPEN in found) or (strict and bool(found)))


def _seconds(text: str) -> float:
    try:
        seconds = float(text)
    except ValueError:
        seconds = math.nan
    if not 0 < seconds <= 1e6:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number of seconds between 0 and a million")
    return seconds


def _figure_path(text: str) -> Path:
    try:
        figure_format(Path(text))
    except InputError as error:
        raise argparse.ArgumentTypeError(error.remedy) from None
    return Path(text)
