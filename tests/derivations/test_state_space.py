from pathlib import Path

import pytest

from symgum import StepError, load, plain

SCRIPT = Path(__file__).parents[2] / "derivations" / "state_space.py"


def test_every_result_is_proved_without_citation():
    results = {result.label: result for result in load(SCRIPT).d.record().results}
    assert {(result.verdict, result.cites) for result in results.values()} == {("proved", ())}
    assert plain(results["lags"].answer) == "H*F**(k - 1)*N"
    assert "det(beta) != 0" in plain(results["schur"].given)
    for label in ("positive_real", "schur", "converse", "predictor", "recurrence", "gap", "two_state_hmm"):
        assert results[label].numeric.agrees, label


def test_a_product_in_the_wrong_order_is_rejected(tmp_path):
    text = SCRIPT.read_text(encoding="utf-8")
    changed = tmp_path / "changed.py"
    changed.write_text(text.replace(".eq(F * P * F.T + c", ".eq(F.T * P * F + c"), encoding="utf-8")
    with pytest.raises(StepError):
        load(changed)
