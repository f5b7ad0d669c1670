"""`--audit` and `confirm`."""

import json
import runpy
from pathlib import Path

import pytest

from symgum import Derivation, Eq, check, confirm, read
from symgum.algebra.work import Work
from symgum.cli.main import main
from symgum.documents import findings
from symgum.documents.context import Use
from symgum.documents.findings import Checked, Finding
from symgum.documents.tokens import Place
from symgum.proof import auditing, kernel
from symgum.proof.auditing import audit
from symgum.proof.elimination import valid
from symgum.proof.record import Result, Verdict
from symgum.proof.steps import Method, Step
from symgum.terms import TRUE, Kind, Sym

SCRIPT = """from symgum import Derivation, Eq, read
d = Derivation("Squares")
p, q = d.reals("p q")
d.have(Eq((p + q) ** 2, p**2 + 2 * p * q + q**2), label="square")
limit = d.have(read("limit(sin(t)/t, t, 0) == 1"), label="limit")
"""
DOCUMENT = r"""<!-- symgum: assume \sigma, \tau > 0 -->
$$\sqrt{\sigma^2 \tau^2} = \sigma \tau$$

$$\sum_i (x_i + y_i) = \sum_i x_i + \sum_i y_i$$

$$\lim_{t \to 0} \frac{\sin t}{t} = 1$$
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("squares.py").write_text(SCRIPT)
    Path("notes.md").write_text(DOCUMENT)


@pytest.fixture
def lying(monkeypatch):
    monkeypatch.setattr(kernel, "entails", lambda *_: True)


def test_build_names_what_it_cannot_confirm_and_that_is_no_error(capsys):
    assert main(["build", "squares.py", "--audit", "--strict", "--format", "json"]) == 0
    out, err = capsys.readouterr()
    assert "audit: 1 of 2 proved results rest on the small base alone\n" in out and not err
    assert "  limit: proved, and also rests on normal forms\n    for limit(sin(t)/t, t, 0) == 1\n" in out
    unconfirmed = {"label": "limit", "leans_on": ["normal forms"], "steps": ["limit(sin(t)/t, t, 0) == 1"], "false": []}
    report = json.loads(Path("reports/squares.json").read_text())
    assert report["audit"] == {"confirmed": ["square"], "unconfirmed": [unconfirmed]}


def test_an_audit_makes_no_report_stale_and_runs_on_current_ones(capsys):
    for first, second in (["--audit"], []), ([], ["--audit"]):
        main(["build", "squares.py", "--format", "json", *first])
        assert ("audit" in json.loads(Path("reports/squares.json").read_text())) == bool(first)
        capsys.readouterr()
        assert main(["build", "squares.py", "--format", "json", "--check", *second]) == 0
        assert ("audit: 1 of 2" in capsys.readouterr().out) == bool(second)


def test_a_false_step_of_algebra_stops_the_build(lying, capsys):
    Path("squares.py").write_text(SCRIPT + 'd.have(abs(p - 987654321) > 0, label="lie")\n')  # which samples miss
    assert main(["build", "squares.py", "--audit", "--format", "json"]) == 1 and not Path("reports").exists()
    assert "lie is NOT proved: the audit found this step false: abs(p - 987654321) > 0" in capsys.readouterr().err


def test_another_false_step_is_not_confirmed_nor_is_what_follows_from_it(lying):
    d = Derivation("Lies")
    lie = d.have(read("exp(p) != 987654321"), label="lie")
    d.have(read("exp(1) != 987654321"), lie.at(p=1), label="instance")
    found = confirm(d)
    assert [result.label for result in found.unconfirmed] == ["lie", "instance"]
    assert not found.confirmed and not found.failed


def test_check_proves_each_step_from_what_it_reports(capsys):
    assert main(["check", "notes.md", "--identities", "--audit"]) == 0
    assert "audit: 2 of 3 proved results rest on the small base alone\n  notes.md:6: " in capsys.readouterr().out
    assert main(["check", "notes.md", "--identities", "--audit", "--format", "json"]) == 0
    assert json.loads(capsys.readouterr().out)["audit"]["confirmed"] == ["notes.md:2", "notes.md:4"]


def test_check_fails_on_a_false_step(lying, capsys):
    Path("lie.md").write_text("$$(r + 1)^2 = r^2 + 77$$")
    assert main(["check", "lie.md", "--identities", "--audit"]) == 1
    assert "lie.md:1 is NOT proved" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("claim", "used", "outcome"),
    [
        ("f(2) == 1/2", "forall(x, f(x) == 1/x)", "confirmed"),
        ("f(0) == 7", "forall(x, f(x) == 1/x)", "unconfirmed"),  # a pole makes no contradiction
        ("y/y == 1", "True", "false"),
        ("y > 0", None, "unconfirmed"),
        ("y >= 1", "y > 1", "confirmed"),
    ],
)
def test_a_step_of_a_document_gets_nothing_that_its_report_does_not_list(claim, used, outcome):
    symbols = {"f": Sym("f", Kind.FUNCTION)}
    use = Use(Place("a.md", 1), "", formula=read(used, symbols) if used else None)
    steps = [Finding(Verdict.PROVED, claim=read(claim, symbols), uses=(use,)), Finding(Verdict.UNREAD)]
    found = confirm(Checked([findings.Step("a.md", 2, "", "", "", step) for step in steps], []))
    assert ("confirmed" if found.confirmed else "false" if found.failed else "unconfirmed") == outcome


@pytest.mark.parametrize("step", ["$$(1 + j)(1 - j) = 2$$", "Let $z = 2j$. Then $$z^2 = -4$$"])
def test_a_complex_step_is_not_taken_for_a_false_real_one(step):
    Path("complex.md").write_text(f"Let $j = \\sqrt{{-1}}$.\n\n{step}")
    found = confirm(check("complex.md"))
    assert [result.leans_on for result in found.unconfirmed] == [["steps that the audit cannot read"]]


@pytest.mark.parametrize("command", [["region", "exists(t, r*(1 + t^2) = t)"], ["solve", "a*x = b", "--for", "x"]])
def test_regions_and_solutions_are_audited(command, capsys):
    assert main([*command, "--audit", "--format", "json"]) == 0
    assert len(json.loads(capsys.readouterr().out)["audit"]["confirmed"]) == 1


def result(label, *claims, verdict=Verdict.PROVED, method=Method.ELIMINATION, **more):
    return Result(label, TRUE, verdict, steps=frozenset(Step(method, (), read(claim)) for claim in claims), **more)


def test_a_result_is_confirmed_only_if_all_of_its_steps_are():
    true, unknown, false = "x**2 >= 0", "erf(x) < 1", "x > 0"
    found = audit(
        [
            *(result("true", true), result("cites", true, cites=("Fermat",)), result("unknown", true, unknown)),
            *(result("false", false, unknown), result("open", false, verdict=Verdict.OPEN)),
            *(result("base", unknown, method=Method.PROBABILITY), Result("unrecorded", TRUE, Verdict.PROVED)),
        ]
    )
    assert (found.confirmed, found.citing, found.failed) == (("true", "cites", "base"), ("cites",), True)
    sizes = [(left.label, len(left.steps), len(left.false)) for left in found.unconfirmed]
    assert sizes == [("unknown", 1, 0), ("false", 2, 1), ("unrecorded", 0, 0)]
    assert found.unconfirmed[0].leans_on == ["quantifier elimination"]


def test_each_step_has_the_time_that_was_asked_for(monkeypatch):
    allowed = []
    monkeypatch.setattr(auditing, "each", lambda _, __, seconds: allowed.append(seconds) or ())
    assert audit([], 3) == audit([]) and allowed == [3, auditing.SECONDS]


def test_a_step_that_takes_too_long_is_not_confirmed():
    (slow,) = audit([result("slow", "(x + y + z + 1)**9999 == (1 + z + y + x)**9999")], 0.05).unconfirmed
    assert slow.steps and not slow.false


def test_a_step_that_breaks_the_small_checker_is_not_confirmed_and_prints_nothing(capfd):
    assert audit([result("huge", "x**2 + 10**5000 > 0")]).unconfirmed and not capfd.readouterr().err


def test_no_rule_of_logic_drops_a_step():
    x, y = read("x"), read("y")
    fact = valid(read("x**2 >= 0"), Work())
    derived = [
        kernel.instantiate(fact, {x: y + 1}),
        kernel.specialize(kernel.generalize(fact, [x]), {x: y}),
        kernel.discharge(fact, y > 0),
        kernel.cut(fact, kernel.assume(y > 0)),
        kernel.cut(kernel.assume(fact.claim), fact),
        kernel.choose(kernel.assume(read("exists(y, y > 0)")), fact),
        kernel.witness(fact.claim, {x: x}, fact),
    ]
    assert fact.steps == {Step(Method.ELIMINATION, (), fact.claim)} and all(f.steps == fact.steps for f in derived)
    decided = kernel.decide(Eq(x, x), [fact])
    assert decided.steps - fact.steps == {Step(Method.NORMAL_FORMS, (fact.claim,), Eq(x, x))} != decided.steps


def test_another_rule_keeps_all_that_its_step_supposes():
    first, second, third, claim = (read(f"{name} > 0") for name in "abcd")
    fact = kernel.derive(claim, kernel.cite(first, "Fermat"), hyps=[second], given=[third], by=Method.MARKOV_CHAINS)
    assert fact.steps == {Step(Method.MARKOV_CHAINS, (first, second, third), claim)}


def test_all_of_the_gum_paper_rests_on_the_small_base():
    found = confirm(runpy.run_path(str(Path(__file__).parents[2] / "derivations" / "gum.py"))["gum"], timeout=120)
    assert len(found.confirmed) > 50 and not found.unconfirmed
