"""The bundled derivation on diffusion builds, says its scope, and fails when a claim is changed."""

import runpy
from pathlib import Path

import pytest

from symgum import StepError, Verdict
from symgum.terms import TRUE

SCRIPT = Path(__file__).parents[2] / "derivations" / "diffusion.py"


@pytest.fixture(scope="module")
def results():
    return {result.label: result for result in runpy.run_path(str(SCRIPT))["paper"].record().results}


def test_everything_is_proved_without_side_conditions(results):
    assert {result.verdict for result in results.values()} == {Verdict.PROVED}
    assert all(result.given == TRUE for result in results.values())


def test_only_the_classical_theorems_are_cited(results):
    cited = {label for label, result in results.items() if result.cites}
    assert cited == {"corollary1", "unique_eigenvector", "theorem2", "theorem2_w", "theorem3", "birkhoff_remembers"}


def test_each_result_on_chains_names_its_sizes(results):
    unsized = {label for label, result in results.items() if "name='n'" not in repr(result.title)}
    assert unsized == {"gum_deterministic", "gum_noisy"}


def test_numpy_agrees_with_every_result(results):
    assert all(result.numeric.agrees for result in results.values())


def test_emitting_at_the_wrong_time_is_refused(tmp_path):
    right = "moves[u].rows[g][h] * emits[u][h] * beta[u][h]"
    assert right in (source := SCRIPT.read_text(encoding="utf-8"))
    wrong = source.replace(right, right.replace("emits[u]", "emits[max(u - 1, 1)]"))
    (script := tmp_path / "wrong.py").write_text(wrong, encoding="utf-8")
    with pytest.raises(StepError, match="refuted"):
        runpy.run_path(str(script))
