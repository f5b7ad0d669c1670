"""`symgum check`: checks the algebra in LaTeX and Markdown documents."""

import argparse
import sys
from collections.abc import Callable
from pathlib import Path
from time import monotonic

from symgum.cli import frame
from symgum.documents.front import TIMEOUT, check
from symgum.proof.record import Verdict
from symgum.report.audits import with_audit
from symgum.report.files import SIGNATURE, write_files

_QUIET_SECONDS, _LOG_SECONDS = 1.0, 5.0


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help=".tex, .md, .Rmd, .qmd or .ipynb")
    parser.add_argument(
        "--macros", action="append", default=[], type=Path, metavar="FILE", help="LaTeX that defines macros; repeatable"
    )
    parser.add_argument(
        "--assume", action="append", default=[], metavar="LATEX", help=r"such as '\sigma > 0'; repeatable"
    )
    parser.add_argument("--identities", action="store_true", help="take every relation as a claim for all values")
    shown = "which steps the text lists: verdicts with commas between, or all (default: refuted,open,unread)"
    parser.add_argument("--show", type=_verdicts, default="refuted,open,unread", metavar="VERDICTS", help=shown)
    frame.add_output_options(parser, timeout=TIMEOUT)
    frame.add_audit(parser)


def run(arguments: argparse.Namespace) -> int:
    from symgum.documents.listing import listing  # the engine, which --help does without

    options = {name: getattr(arguments, name) for name in ("macros", "assume", "identities", "timeout")}
    checked = check(*arguments.files, progress=_progress(), **options)
    for problem in checked.problems:
        print(f"{problem.place}: warning: {problem.message}", file=sys.stderr)
    audit, is_text = frame.audit_of(checked, arguments), frame.chosen_format(arguments) == "text"
    if not is_text:
        frame.emit(with_audit(checked.record(), audit), arguments)
    elif arguments.output and str(arguments.output) != "-":
        write_files({arguments.output: f"{listing(checked, arguments.show)}\n{SIGNATURE}\n".encode()})
    else:
        sys.stdout.write(listing(checked, arguments.show))
    status = frame.exit_status((step.verdict for step in checked.steps), arguments.strict, open_fails=False)
    return frame.tell_audit(audit, beside_text=is_text) or status or int(arguments.strict and bool(checked.problems))


def _verdicts(text: str) -> frozenset[Verdict]:
    try:
        return frozenset(Verdict if text == "all" else map(Verdict, text.replace(",", " ").split()))
    except ValueError:
        raise argparse.ArgumentTypeError(f"choose from all, {', '.join(Verdict)}") from None


def _progress() -> Callable[[int, int], None]:
    """A counter on a terminal, and an occasional line in a log. A short run prints nothing."""
    live, shown = sys.stderr.isatty(), False
    due = monotonic() + (_QUIET_SECONDS if live else _LOG_SECONDS)

    def tell(done: int, total: int) -> None:
        nonlocal due, shown
        if done == total:
            sys.stderr.write("\r\x1b[K" * (live and shown))
        elif monotonic() >= due:
            due, shown = monotonic() + (0.1 if live else _LOG_SECONDS), True
            print(f"checked {done} of {total} steps", end="\r" if live else "\n", file=sys.stderr, flush=True)

    return tell
