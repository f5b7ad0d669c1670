"""What `region` and `solve` share: reading the formula, and a time limit that holds even inside FLINT."""

import argparse
import os
import pickle
import signal
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import BinaryIO, TypeVar

from symgum.cli.frame import chosen_format
from symgum.proof.record import Result, Verdict
from symgum.syntax.plain_reader import read_formula
from symgum.terms import Formula

T = TypeVar("T")
_GRACE_SECONDS = 0.5


def add_formula(parser: argparse.ArgumentParser, example: str) -> None:
    explained = f'such as "{example}", or - to read it from standard input; put -- before one that starts with -'
    parser.add_argument("formula", metavar="FORMULA", help=explained)


def given_formula(arguments: argparse.Namespace) -> Formula:
    text = sys.stdin.buffer.read().decode("utf-8-sig", "replace") if arguments.formula == "-" else arguments.formula
    return read_formula(text)


def shows_proof(arguments: argparse.Namespace) -> bool:
    return chosen_format(arguments) != "json" and arguments.detail != "brief"


def cross_checked(result: Result, arguments: argparse.Namespace) -> Result:
    """With NumPy's opinion, in the formats that are typeset."""
    if chosen_format(arguments) in ("text", "json") or result.verdict is not Verdict.PROVED:
        return result
    from symgum.numeric.crosscheck import crosscheck

    return replace(result, numeric=crosscheck(result.statement))


def last_in_time(stages: Iterator[T], seconds: float) -> T | None:
    """The last of these ever fuller outputs that is ready in time. They are made in a process that ends itself."""
    if not hasattr(os, "fork"):
        return [None, *stages][-1]
    reading, writing = os.pipe()
    if not (child := os.fork()):
        try:
            os.close(reading)
            signal.signal(signal.SIGALRM, signal.SIG_DFL)
            signal.setitimer(signal.ITIMER_REAL, seconds + _GRACE_SECONDS)
            _send(stages, os.fdopen(writing, "wb"))
        finally:
            os._exit(0)
    os.close(writing)
    last = None
    try:
        with os.fdopen(reading, "rb") as pipe, suppress(EOFError, pickle.UnpicklingError):
            while not isinstance(last, Exception):
                last = pickle.load(pipe)
    finally:
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
    if isinstance(last, Exception):
        raise last
    return last


def _send(stages: Iterator[object], pipe: BinaryIO) -> None:
    try:
        for stage in stages:
            pickle.dump(stage, pipe)
            pipe.flush()
    except Exception as error:
        pickle.dump(error, pipe)
        pipe.flush()
