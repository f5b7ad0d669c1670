import pytest

from symgum.algebra.work import OutOfTime, Work
from symgum.proof.elimination import valid
from symgum.regions.eliminate import in_time
from symgum.syntax.plain_reader import read_formula


@pytest.mark.parametrize("seconds", [None, 60])
def test_a_search_with_or_without_a_limit_brings_back_its_fact(seconds):
    claim, calls = read_formula("a^2 >= 0"), []
    fact = in_time(lambda: calls.append(1) or valid(claim, Work()), seconds)
    assert (fact.claim, bool(calls)) == (claim, seconds is None)


def test_a_search_may_find_nothing():
    assert in_time(lambda: None, 60) is None


def test_a_search_that_never_looks_at_the_clock_is_stopped(monkeypatch):
    monkeypatch.setattr("symgum.workers._GRACE_SECONDS", 0)
    with pytest.raises(OutOfTime):
        in_time(lambda: sum(range(10**12)), 0.01)
