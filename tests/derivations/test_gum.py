import runpy
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import pytest

from symgum import Derivation, InputError, StepError, expr, plain, rational_value, substitute
from symgum.numeric.area import crosscheck_area
from symgum.numeric.crosscheck import crosscheck
from symgum.proof import kernel
from symgum.terms import NEGATED, And, Iff, Implies, Named, Not, Or, Quant, Rel, conjuncts

SCRIPT = Path(__file__).parents[2] / "derivations" / "gum.py"
pytestmark = pytest.mark.xdist_group("gum")


@pytest.fixture(scope="module")
def script():
    return runpy.run_path(str(SCRIPT))


@pytest.fixture(scope="module")
def results(script):
    return {result.label: result for result in script["gum"].record().results}


def test_every_result_is_proved_without_citations_and_numpy_agrees(results):
    outcomes = {label: (r.verdict, r.cites, r.numeric.agrees) for label, r in results.items()}
    assert outcomes == dict.fromkeys(results, ("proved", (), True))


def test_only_divisions_bring_side_conditions(results):
    conditional = {label: plain(r.given) for label, r in results.items() if conjuncts(r.given)}
    assert conditional.keys() == {"eq11", "generic_inverse"}
    assert conditional["eq11"] == "b != 0"


def test_the_theorem_and_the_sets_rest_on_no_assumption(results):
    assert not any(results[label].assumptions for label in ("theorem1", "set_gum", "set_hmm", "set_rnn", "set_dgum"))


def test_areas(results):
    areas = [rational_value(results[f"area_{name}"].answer) for name in ("gum", "dgum", "hmm", "rnn")]
    assert areas == [2, 2, 1, 0]


def corrupted(claim):
    """The claim with one part of its conclusion made wrong."""
    match claim:
        case Rel("==", left, right):
            return Rel("==", left, right + Fraction(1, 4))
        case Rel(op, left, right):
            return Rel(NEGATED[op], left, right)
        case Not(inner):
            return inner
        case Named(body=Quant("exists")) | Quant("exists"):
            return Not(claim)
        case Named(body=body):
            return corrupted(body)
        case And((*rest, last)):
            return And((*rest, corrupted(last)))
        case Or((first, *rest)):
            return Or((corrupted(first), *map(corrupted, rest)))
        case Implies(premise, conclusion) | Iff(premise, conclusion):
            return type(claim)(premise, corrupted(conclusion))
    return replace(claim, body=corrupted(claim.body))


def claims_to_corrupt(results):
    return [result for label, result in results.items() if not label.startswith("area_")]


def test_the_checker_rejects_each_corrupted_result_even_beside_the_true_one(results):
    accepted = []
    for result in claims_to_corrupt(results):
        facts = [kernel.assume(claim) for claim in (*result.assumptions, result.given, result.statement)]
        if Derivation("")._attempt(corrupted(result.statement), facts):
            accepted.append(result.label)
    assert not accepted


def test_numpy_rejects_each_corrupted_result(script, results):
    missed = [
        result.label
        for result in claims_to_corrupt(results)
        if crosscheck(corrupted(result.statement), [*result.assumptions, result.given]).agrees is not False
    ]
    assert not missed
    for name in ("gum", "dgum", "hmm", "rnn"):
        wrong = results[f"area_{name}"].answer + Fraction(1, 4)
        assert crosscheck_area(results[f"set_{name}"].answer, script["A"], script["B"], wrong).agrees is False


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("(1 - a**2 - 2 * a * b * c) * eta - c**2", "(1 - a**2 + 2 * a * b * c) * eta - c**2"),
        ("a * (Var(x[t]) - beta)", "a * (Var(x[t]) - alpha)"),
    ],
)
def test_a_false_step_stops_the_script_at_its_line_with_a_counterexample(tmp_path, right, wrong):
    text = SCRIPT.read_text(encoding="utf-8").replace(right, wrong, 1)
    (broken := tmp_path / "broken.py").write_text(text, encoding="utf-8")
    with pytest.raises(StepError) as failure:
        runpy.run_path(str(broken))
    assert failure.value.file == str(broken)
    assert wrong in text.splitlines()[failure.value.line - 1]
    assert failure.value.counterexample and failure.value.residual is not None


@pytest.mark.parametrize(
    "point", ["0 51/100", "0 -3/5", "1 -1/20", "-1 1/20", "1 11/10", "11/10 1/100", "-3/2 -1/100", "1/2 -3/10", "2 1"]
)
def test_a_point_outside_the_set_has_a_refuting_vector(script, point):
    ratio, first = map(Fraction, point.split())
    size, entry = script["refuting_vector"](ratio, first)
    z = [rational_value(substitute(entry, {script["i"]: expr(n)})) for n in range(size)]
    row = [1, *(first * ratio**lag for lag in range(size))]
    assert sum(z[p] * z[q] * row[abs(p - q)] for p in range(size) for q in range(size)) < 0


@pytest.mark.parametrize("point", ["0 1/2", "1 1", "-1 0", "5 0", "1/2 -1/4"])
def test_a_point_inside_the_set_has_none(script, point):
    with pytest.raises(InputError, match="is in S"):
        script["refuting_vector"](*map(Fraction, point.split()))
