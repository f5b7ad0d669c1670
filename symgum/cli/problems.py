"""What `region` and `solve` share: reading the formula, and how much of a result to work out."""

import argparse
import sys
from dataclasses import replace

from symgum.cli.frame import chosen_format
from symgum.proof.record import Result, Verdict
from symgum.syntax.plain_reader import read_formula
from symgum.terms import Formula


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
