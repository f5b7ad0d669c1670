"""Matrices of formulas, products and hidden Markov models."""

from fractions import Fraction as F
from itertools import product

import numpy as np
import pytest
import sympy

from symgum import Eq, InputError, Sym, Verdict, chain_family, chain_product, chain_report, hmm, markov_chain, plain
from symgum.numeric.evaluate import evaluate
from symgum.proof.judging import judge
from symgum.proof.kernel import decide
from symgum.terms import expr, rational_value, substitute

MATRICES = [
    [["1 - a", "a"], ["b", "1 - b"]],
    [[1, 0, 0, 0], ["1 - a", 0, "a", 0], [0, "1 - b", 0, "b"], [0, 0, 0, 1]],
    [["a", "1 - a", 0], [0, "b", "1 - b"], ["1/2", "a/2", "(1 - a)/2"]],
]


@pytest.mark.parametrize("rows", MATRICES)
def test_each_point_is_in_one_case_whose_answers_are_its_own(rows):
    chain = markov_chain(rows)
    assert {result.verdict for result in chain_report(chain).results} == {Verdict.PROVED}
    for a, b in product([0, F(1, 4), 1], [0, F(2, 3), 1]):
        point, instance = {Sym("a"): a, Sym("b"): b}, markov_chain(rows, at={"a": a, "b": b})
        (case,) = [case for case in chain.cases if evaluate(case.when, point)]
        assert case.support.classes == instance.classes
        assert np.allclose(evaluate(case.settling.value.limit, point), np.array(instance.limit, float))
        assert np.isclose(evaluate(chain.dobrushin, point), float(instance.dobrushin))
        if instance.birkhoff is None:
            assert chain.birkhoff(case) is None
        else:
            assert np.isclose(evaluate(chain.birkhoff(case), point), evaluate(instance.birkhoff, {}))


def test_assumptions_leave_fewer_cases():
    assert len(markov_chain(MATRICES[0], assume="0 < a < 1 and b > 0").cases) == 2
    a = sympy.Symbol("a", positive=True)
    assert len(markov_chain(sympy.Matrix([[1 - a, a], [1, 0]])).cases) == 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"assume": "a > 1"}, "no values"),
        ({"assume": "c > 0"}, "no parameter c"),
        ({"at": {"a": 2, "b": 0}}, "negative"),
    ],
)
def test_impossible_parameters(options, message):
    with pytest.raises(InputError, match=message):
        markov_chain(MATRICES[0], **options)


def test_a_product_and_its_bound():
    lazy = [["1/2", "1/2", 0], [0, "1/2", "1/2"], ["1/2", 0, "1/2"]]
    merge = [[1, 0, 0], [1, 0, 0], ["1/3", 0, "2/3"]]
    found = chain_product([lazy, merge])
    assert found.chain.matrix == [[1, 0, 0], [F(2, 3), 0, F(1, 3)], [F(2, 3), 0, F(1, 3)]]
    assert found.dobrushin == found.bound == F(1, 3)
    assert chain_product([merge, lazy]).chain.matrix[0] == [F(1, 2), F(1, 2), 0]
    with pytest.raises(InputError, match="3 and 2 states"):
        chain_product([lazy, [[1, 0], [0, 1]]])


@pytest.mark.parametrize(
    ("leak", "forgets", "limit"), [("2/((t + 1)*(t + 2))", False, F(1, 3)), ("1/(t + 1)", True, 0), ("1/3", True, None)]
)
def test_families(leak, forgets, limit):
    family = chain_family([[f"1 - {leak} + 0*t", leak], [0, 1]])
    assert family.weakly_ergodic is forgets
    assert (family.limit and family.limit.value) == limit
    closed = substitute(family.closed_form.value, {family.t: expr(6)})
    assert [list(map(rational_value, row)) for row in closed.rows] == [
        list(map(rational_value, row)) for row in family.product(6).rows
    ]


@pytest.mark.parametrize("leak", ["2**-t", "(2/3)**t"])
def test_geometric_leaks_do_not_forget(leak):
    assert chain_family([[f"1 - {leak}", leak], [0, 1]]).weakly_ergodic is False


def test_a_family_between_the_two_tests_is_left_open():
    family = chain_family([["1 - 1/(t*sqrt(t))", "1/(t*sqrt(t))"], [0, 1]])
    assert family.weakly_ergodic is None
    assert chain_report(family).data["open"] == ["weakly_ergodic"]


def test_a_family_must_stay_stochastic():
    with pytest.raises(InputError, match="at t = 6"):
        chain_family([["1 - t/5", "t/5"], [0, 1]])


@pytest.mark.parametrize("leak", ["t/5000", "1/(t - 3000)**2"])
def test_no_coefficient_is_proved_for_a_family_that_fails_at_a_late_time(leak):
    report = chain_report(chain_family([[f"1 - {leak}", leak], [0, 1]]))
    assert {result.label: result.verdict for result in report.results}["dobrushin"] == "open"


def test_recursions_equal_the_sums_over_paths():
    moves = {"x": MATRICES[0], "y": [["c", "1 - c"], [0, 1]]}
    trellis = hmm(["s", "1 - s"], moves, [["e", "1 - e"], ["1/4", "3/4"]], [0, 1, 1], inputs="xyx")
    assert decide(Eq(trellis.likelihood, trellis.paths()))
    assert not decide(Eq(trellis.likelihood, trellis.paths(2)))
    for t, i in product(range(4), range(2)):
        assert decide(Eq(trellis.backward[t][i], trellis.paths_after(t, i)))
        assert decide(Eq(trellis.forward[t][i], trellis.paths(t, i)))


def test_a_long_likelihood_is_exact():
    trellis = hmm(["1/3", "2/3"], np.eye(2), [["1/7", "6/7"], ["2/5", "3/5"]], [0, 1] * 1000)
    first, second = F(6, 49) ** 1000 / 3, 2 * F(6, 25) ** 1000 / 3
    assert rational_value(trellis.likelihood) == first + second
    assert rational_value(trellis.posterior(777)[0]) == first / (first + second)


def test_chances_may_be_quotients_of_symbols():
    moves, emissions = [["a/(a + b)", "b/(a + b)"], ["1/3", "2/3"]], [["1/(1 + e)", "e/(1 + e)"], [0, 1]]
    trellis = hmm(["1/b", "1 - 1/b"], moves, emissions, [1, 0])
    assert judge(Eq(trellis.likelihood, trellis.paths())).verdict is Verdict.PROVED
    assert tuple(map(plain, trellis.posterior(2))) == ("1", "0")


def test_a_posterior_in_numbers():
    trellis = hmm([0.5, 0.5], np.eye(2), [[0.9, 0.1], [0.3, 0.7]], [0, 0])
    assert (plain(trellis.likelihood), plain(trellis.posterior(0)[0])) == ("9/20", "9/10")
    with pytest.raises(InputError, match="not a probability law"):
        hmm([0.5, 0.4], np.eye(2), np.eye(2), [0])
    with pytest.raises(InputError, match="not an output"):
        hmm([1, 0], np.eye(2), np.eye(2), [2])
