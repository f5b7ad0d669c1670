"""`symgum model`: the law of a linear Gaussian model, or a comparison of two families."""

import argparse
import re
from collections.abc import Iterator
from pathlib import Path

from symgum.cli.frame import add_output_options, emit, save_plot
from symgum.errors import InputError, SymgumError
from symgum.proof.record import Figure, Record
from symgum.workers import last_in_time

# A result that runs out of time is `open`. This backstop is for a step that never looks at the clock.
_STEPS_A_RESULT, _SECONDS_FOR_CHECKS = 3, 20


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="equations, laws such as e ~ N(0, s), and `observe x`")
    parser.add_argument(
        "other", type=Path, nargs="?", metavar="OTHER", help="a second model, to compare with the first"
    )
    parser.add_argument("--lags", type=int, default=6, metavar="N", help="list the lags from 0 to N (default: 6)")
    parser.add_argument("--at", action="append", default=[], metavar="a=1/2,q=1", help="give values to parameters")
    explained = "the lags whose autocorrelations make the reachable set (default, for two models: 1,2)"
    parser.add_argument("--reach", type=_lags, metavar="1,2", help=explained)
    explained = "a name that both models use is two parameters; the second model's gets the suffix _2"
    parser.add_argument("--separate", action="store_true", help=explained)
    add_output_options(parser, plot=True)


def run(arguments: argparse.Namespace) -> int:
    seconds = _STEPS_A_RESULT * arguments.timeout + _SECONDS_FOR_CHECKS
    if (record := last_in_time(_reports(arguments), seconds)) is None:
        raise SymgumError(f"one result took more than {seconds:g} s", "raise --timeout, or simplify the coefficients")
    for block in record.blocks:
        if isinstance(block, Figure):
            save_plot(block.drawing, arguments.plot)
    return emit(record, arguments)


def _reports(arguments: argparse.Namespace) -> Iterator[Record]:
    from symgum.gaussian.front import comparison_report, model_report
    from symgum.gaussian.reading import read_model, read_values  # the engine, which --help does without

    models = [read_model(path, arguments.timeout) for path in (arguments.file, arguments.other) if path]
    if arguments.separate:
        models[-1] = models[-1].apart_from(models[0]) if models[1:] else models[0]
    values = read_values(",".join(arguments.at))
    known = dict.fromkeys(p.name for model in models for p in model.parameters)
    for name in values.keys() - known.keys():
        raise InputError(f"--at: {name} is not a parameter", f"choose among {', '.join(known)}" if known else None)
    if values:
        models = [m.at(**{p.name: values[p.name] for p in m.parameters if p.name in values}) for m in models]
    if models[1:]:
        yield comparison_report(models[0], models[1], arguments.reach or (1, 2), bool(arguments.plot))
    else:
        yield model_report(models[0], arguments.lags, arguments.reach or (), bool(arguments.plot))


def _lags(text: str) -> tuple[int, ...]:
    if not re.fullmatch(r"\s*\d{1,6}([\s,]+\d{1,6})*\s*", text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a list of lags, such as 1,2")
    return tuple(map(int, re.findall(r"\d+", text)))
