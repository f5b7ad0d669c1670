"""`symgum new`: starts a derivation."""

import argparse
import shlex

from symgum.authoring.starting import new
from symgum.cli.frame import add_timeout


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("name", metavar="NAME", help="writes derivations/NAME.py; a name that ends in .py is the file")
    add_timeout(parser, None)


def run(arguments: argparse.Namespace) -> int:
    print(f"wrote {new(arguments.name)}\nnext: symgum build {shlex.quote(arguments.name)}")
    return 0
