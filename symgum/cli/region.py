"""`symgum region`: a short formula without quantifiers."""

import argparse
from collections.abc import Iterator
from dataclasses import replace

from symgum.cli.frame import add_audit, add_output_options, audit_of, chosen_format, emit, save_plot
from symgum.cli.problems import add_formula, cross_checked, given_formula, shows_proof
from symgum.errors import InputError, SymgumError
from symgum.proof.drawings import PlaneSets, Window
from symgum.proof.record import Record, Result, Verdict
from symgum.regions.eliminate import Region, out_of_time, region
from symgum.syntax.plain_printer import plain
from symgum.terms import Expr, Formula, Iff
from symgum.workers import last_in_time


def configure(parser: argparse.ArgumentParser) -> None:
    add_formula(parser, "exists(t, r*(1 + t^2) = t)")
    add_output_options(parser, plot=True)
    add_audit(parser)
    explained = "what --plot shows, as in --window=-2,2,-1,1 (default: every corner of the set)"
    parser.add_argument("--window", type=_window, metavar="LEFT,RIGHT[,BOTTOM,TOP]", help=explained)


def run(arguments: argparse.Namespace) -> int:
    formula = given_formula(arguments)
    late = _result(Region(formula, Verdict.OPEN, reason=out_of_time(arguments.timeout))), None
    result, drawing = last_in_time(_stages(formula, arguments), arguments.timeout) or late
    data = {"verdict": result.verdict, "answer": result.answer} | ({"reason": result.reason} if result.reason else {})
    title = "The region"
    if chosen_format(arguments) == "text":  # the answer comes first, on a line of its own
        title = plain(result.answer) if result.answer is not None else "open"
    record = Record(title, (result,), data=data)
    status = emit(record, arguments, audit=audit_of(record, arguments))
    if drawing:
        save_plot(drawing, arguments.plot)
    elif arguments.plot:
        raise SymgumError(f"{arguments.plot} was not drawn in the time allowed", "raise --timeout")
    return status


def _stages(formula: Formula, arguments: argparse.Namespace) -> Iterator[tuple[Result, PlaneSets | None]]:
    axes = _axes(formula) if arguments.plot else None
    found = region(formula, arguments.timeout)
    result, drawing = _result(found), None
    if found.fact and arguments.audit:
        result = replace(result, steps=found.fact.steps)
    yield result, drawing
    if axes and found.answer is not None:
        from symgum.regions.outline import outline, window_around

        window = arguments.window or window_around(found.answer, *axes)
        drawing = PlaneSets(*axes, window, (outline(found.answer, *axes, window),))
        yield result, drawing
    if shows_proof(arguments):
        yield (result := replace(result, proof=found.steps)), drawing
    yield cross_checked(result, arguments), drawing


def _result(found: Region) -> Result:
    statement = found.formula if found.answer is None else Iff(found.formula, found.answer)
    return Result("region", statement, found.verdict, answer=found.answer, reason=found.reason)


def _axes(formula: Formula) -> tuple[Expr, Expr | None]:
    from symgum.algebra.first_order import FirstOrder

    free = sorted(FirstOrder(formula).free, key=plain)
    if len(free) not in (1, 2):
        count = f"{len(free)}: {', '.join(map(plain, free))}" if free else "none"
        raise InputError(f"--plot draws one or two free variables, and the formula has {count}")
    return free[0], free[1] if len(free) == 2 else None


def _window(text: str) -> Window:
    try:
        left, right, bottom, top = map(float, (text if text.count(",") > 1 else text + ",-1,1").split(","))
        if -1e100 < left < right < 1e100 and -1e100 < bottom < top < 1e100:
            return left, right, bottom, top
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{text!r} is not two or four numbers, each pair rising")
