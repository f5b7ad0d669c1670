"""The `symgum` command. Only the module of the command that was asked for is imported."""

import argparse
import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from symgum.errors import SymgumError

# Each is a module `symgum.cli.NAME` with `configure(parser)` and `run(arguments) -> exit status`.
COMMANDS = {
    "new": "start a small derivation that already builds",
    "build": "run derivations and write their reports",
    "solve": "find every real solution, as disjoint cases",
    "region": "eliminate quantifiers, and draw the set",
    "check": "check the algebra in LaTeX and Markdown documents",
    "model": "derive the law of a linear Gaussian model, or compare two",
    "chain": "analyse a Markov chain: classes, stationary laws, and how fast it forgets",
}
_INTERRUPTED, _BROKEN_PIPE = 130, 141


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    if argv is None:  # the process is ours and short, and collecting cycles would take a tenth of it
        gc.set_threshold(200_000, 20, 20)
        atexit.register(gc.freeze)
        for library in ("OPENBLAS", "OMP"):  # on matrices this small, threads only wait for each other
            os.environ.setdefault(f"{library}_NUM_THREADS", "1")
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    try:
        arguments = _parser(words[0] if words else "").parse_args(words)
        status: int = arguments.run(arguments)
        sys.stdout.flush()
        return status
    except SymgumError as error:
        return _fail(str(error), error.exit_status)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains again as it exits
        return _BROKEN_PIPE
    except OSError as error:
        return _fail(f"{error.filename}: {error.strerror}" if error.filename else error.strerror or str(error), 2)
    except KeyboardInterrupt:
        return _fail("interrupted", _INTERRUPTED)


def _fail(message: str, status: int) -> int:
    print(f"symgum: {message}", file=sys.stderr)
    return status


def _parser(chosen: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="symgum",
        description="Regenerate derivations, check the algebra in proofs, and write the appendix.",
        epilog="Exit status: 0 done; 1 something is refuted, stale or left open; 2 bad input.",
    )
    if chosen == "--version":  # reading the metadata takes longer than all the rest
        from importlib.metadata import version

        parser.add_argument("--version", action="version", version=f"symgum {version('symgum')}")
    else:
        parser.add_argument("--version", action="store_true", help="show the version and exit")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary[0].upper() + summary[1:] + ".")
        if name == chosen:
            module = import_module(f"symgum.cli.{name}")
            module.configure(command)
            command.set_defaults(run=module.run)
    return parser
