"""`symgum chain`: the classes, laws and coefficients of a Markov chain, a product or a family."""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from symgum.cli.frame import add_output_options, emit, save_plot
from symgum.errors import InputError, SymgumError
from symgum.markov import front
from symgum.proof.record import Record
from symgum.workers import last_in_time


def configure(parser: argparse.ArgumentParser) -> None:
    explained = "a row-stochastic matrix in CSV: fractions, decimals or formulas; several files are multiplied"
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help=explained)
    parser.add_argument("--edges", action="store_true", help="the rows are from, to and probability")
    parser.add_argument("--columns", action="store_true", help="the columns sum to 1, not the rows")
    parser.add_argument("--nonnegative", action="store_true", help="the rows may have any sums")
    parser.add_argument("--at", type=_values, default={}, metavar="p=1/3,q=0.1", help="values for parameters")
    parser.add_argument("--assume", metavar="FORMULA", help="restrict the parameters, as in '0 < p < 1'")
    parser.add_argument("--time", metavar="t", help="the matrix is a formula in this time; study the products")
    parser.add_argument("--start", type=int, default=1, metavar="N", help="the first time (default: 1)")
    parser.add_argument("--epsilon", default=front.EPSILON, help="how closely the start is forgotten (default: 1/100)")
    parser.add_argument("--certify", action="store_true", help="exact laws and certified eigenvalues at any size")
    add_output_options(parser, timeout=60, plot=True)


def run(arguments: argparse.Namespace) -> int:
    if (record := last_in_time(_stages(arguments), arguments.timeout)) is None:
        raise SymgumError(f"out of time after {arguments.timeout:g} s", "raise --timeout")
    return emit(record, arguments)


def _stages(arguments: argparse.Namespace) -> Iterator[Record]:
    from symgum.markov.reporting import NOTATION, stages

    subject = _subject(arguments)
    if arguments.plot:
        save_plot(front.chain_picture(subject), arguments.plot, NOTATION)
    yield from stages(subject, arguments.epsilon)


def _subject(arguments: argparse.Namespace) -> Any:
    options = {"edges": arguments.edges, "columns": arguments.columns, "at": arguments.at}
    first, *others = arguments.files
    modes = [arguments.time, arguments.nonnegative, others or arguments.assume]
    if sum(map(bool, modes)) > 1:
        raise InputError("--time and --nonnegative each take one file and no --assume", "choose one of them")
    if arguments.time:
        return front.chain_family(first, arguments.time, arguments.start, **options)
    if arguments.nonnegative:
        return front.nonnegative_matrix(first, certify=arguments.certify, **options)
    if others:
        return front.chain_product(arguments.files, assume=arguments.assume, **options)
    return front.markov_chain(first, assume=arguments.assume, certify=arguments.certify, **options)


def _values(text: str) -> dict[str, str]:
    pairs = [part.partition("=") for part in text.split(",")]
    if not all(name.strip().isidentifier() and value.strip() for name, _, value in pairs):
        raise argparse.ArgumentTypeError("write name=value, with commas between: p=1/3,q=0.1")
    return {name.strip(): value for name, _, value in pairs}
