"""`symgum build`: runs derivations and writes their reports."""

import argparse
import sys
from dataclasses import replace
from pathlib import Path

from symgum.cli.frame import add_audit, add_common_options, chosen_settings, record_status, tell_audit
from symgum.proof.record import Verdict
from symgum.report.settings import BUILD_FORMATS
from symgum.report.wording import tally
from symgum.workers import worker


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "targets",
        nargs="*",
        metavar="NAME|FILE.py|DIR",
        help="default: derivations/, or the bundled derivations where there is no such folder",
    )
    parser.add_argument("-o", "--output", type=Path, metavar="DIR", help="where the reports go (default: reports/)")
    parser.add_argument("--format", action="append", choices=BUILD_FORMATS, help="repeatable (default: tex, md, json)")
    parser.add_argument("--export", action="append", metavar="LABEL", help="also write this result alone; repeatable")
    only = parser.add_mutually_exclusive_group()
    only.add_argument("--pdf", action="store_true", help="also compile a PDF, with pdflatex")
    only.add_argument("--check", action="store_true", help="write nothing; exit with 1 if a report is stale")
    add_common_options(parser, timeout=None)
    add_audit(parser)


def run(arguments: argparse.Namespace) -> int:
    settings = chosen_settings(arguments)
    formats = tuple(dict.fromkeys(arguments.format or settings.formats))
    settings = replace(settings, formats=formats, export=(*settings.export, *(arguments.export or ())))
    options = {name: getattr(arguments, name) for name in ("output", "pdf", "check", "timeout", "audit")}
    with worker("symgum.numeric.crosscheck"):
        from symgum.authoring.building import build  # the engine, which --help and the worker do without

        built = build(*arguments.targets, settings=settings, **options)
    for name, record in built.records.items():
        print(f"{name}: {tally(record.results) or 'no results'}")
        for result in record.results:
            if result.verdict is Verdict.OPEN:
                print(f"  open {result.label}: {result.reason}")
        tell_audit(built.audits.get(name))
    for path in built.stale if arguments.check else built.files:
        print(f"  {'stale' if arguments.check else 'wrote'} {path}")
    if built.stale:
        print("symgum: the reports are stale\n  remedy: run the same command without --check", file=sys.stderr)
    for fault in built.faults:
        print(f"symgum: {fault}", file=sys.stderr)
    statuses = [record_status(record, arguments.strict) for record in built.records.values()]
    return int(any(statuses) or bool(built.stale) or bool(built.faults))
