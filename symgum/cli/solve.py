"""`symgum solve`: every real solution, as disjoint cases."""

import argparse
from collections.abc import Iterator
from dataclasses import replace

from symgum.cli.frame import add_audit, add_output_options, audit_of, emit
from symgum.cli.problems import add_formula, cross_checked, given_formula, shows_proof
from symgum.proof.record import Record, Result, Verdict
from symgum.regions.eliminate import out_of_time
from symgum.regions.solve import solve
from symgum.terms import Formula
from symgum.workers import last_in_time


def configure(parser: argparse.ArgumentParser) -> None:
    add_formula(parser, "a*x = b")
    explained = "the unknowns; the earlier ones are solved for first"
    parser.add_argument("--for", dest="unknowns", action="append", required=True, metavar="x,y", help=explained)
    add_output_options(parser)
    add_audit(parser)


def run(arguments: argparse.Namespace) -> int:
    formula, unknowns = given_formula(arguments), " ".join(arguments.unknowns).replace(",", " ").split()
    late = Result("solution", formula, Verdict.OPEN, reason=out_of_time(arguments.timeout))
    result = last_in_time(_stages(formula, unknowns, arguments), arguments.timeout) or late
    data = {"verdict": result.verdict, "cases": result.cases} | ({"reason": result.reason} if result.reason else {})
    record = Record(f"Solving for {', '.join(unknowns)}", (result,), data=data)
    return emit(record, arguments, audit=audit_of(record, arguments))


def _stages(formula: Formula, unknowns: list[str], arguments: argparse.Namespace) -> Iterator[Result]:
    found = solve(formula, unknowns, arguments.timeout)
    result = Result("solution", found.fact.claim if found.fact else formula, found.verdict, reason=found.reason)
    if found.fact:
        result = replace(result, cases=found.cases, proof=found.steps if shows_proof(arguments) else ())
    if found.fact and found.disjoint and arguments.audit:
        result = replace(result, steps=found.fact.steps | found.disjoint.steps)
    yield result
    yield cross_checked(result, arguments)
