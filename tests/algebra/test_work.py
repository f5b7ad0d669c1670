import pytest

from symgum.algebra import work as budget
from symgum.algebra.work import OutOfTime, OutOfWork, Work, resultant_cost

from .sign_formulas import X, poly


def test_an_attempt_gives_up_quietly_within_the_whole_budget():
    work = Work()
    with work.attempt(10):
        work.spend(11)
    work.spend(11)
    assert work.spent == 11
    with pytest.raises(OutOfWork):
        work.spend(work.limit)


def test_an_attempt_has_its_units_from_now_on_and_no_more_than_the_one_around_it():
    work = Work()
    work.spend(100)
    with work.attempt(10), work.attempt(50):
        work.spend(10)
        work.spend(1)
    assert work.spent == 110


def test_a_step_that_would_pass_the_deadline_is_not_begun(monkeypatch):
    monkeypatch.setattr(budget, "monotonic", lambda: 100)
    work = Work(3)
    work.spend(900_000)
    assert work.seconds_left() == 3
    with pytest.raises(OutOfTime), work.attempt(2_000_000):
        work.spend(1_100_000)


def test_a_timeout_never_lowers_the_budget():
    assert Work(1).limit == Work().limit < Work(600).limit


def test_a_resultant_costs_more_with_more_degrees_variables_and_terms():
    pairs = [
        ("x - a", "x + a"),
        ("x^6 + a^6 + b^6 + 1", "x^5 + a^5 + b^5"),
        ("(x + a + b)^6 + 1", "(x - a + 2*b)^5 + 1"),
        ("(x + a + b + 1)^6", "(x - a + b + 2)^5"),
        ("(x + a + b + c + 1)^6", "(x - a + b + c + 2)^5"),
    ]
    costs = [resultant_cost(poly(p), poly(q), X) for p, q in pairs]
    assert costs == sorted(set(costs)) and costs[0] < 20 and costs[-1] > 100_000
