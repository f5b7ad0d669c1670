"""Exact answers against brute force from the definitions, on seeded random chains."""

import random
from fractions import Fraction as F
from itertools import combinations, product
from math import gcd, isclose, sqrt

import numpy as np
import pytest
from scipy import sparse

from symgum import Verdict, chain_report, markov_chain, nonnegative_matrix, plain, projective_distance
from symgum.errors import LimitError
from symgum.markov import numeric_report, rounded
from symgum.markov.lifting import last_column_of_inverse
from symgum.numeric.evaluate import evaluate
from symgum.terms import Implies, free_symbols


def random_rows(seed):
    rng = random.Random(seed)
    size, density = rng.randint(1, 6), rng.choice([0.1, 0.3, 0.6, 1])
    rows = [[rng.randint(1, 5) * (rng.random() < density) for _ in range(size)] for _ in range(size)]
    for row in rows:
        row[rng.randrange(size)] += not any(row)
    return np.array([[F(count, sum(row)) for count in row] for row in rows])


def powers_of(rows, count):
    found = [np.identity(len(rows), object)]
    for _ in range(count):
        found.append(found[-1] @ rows)
    return found


def spread(rows):
    return max((abs(u - v).sum() / F(2) for u, v in combinations(rows, 2)), default=0)


@pytest.mark.parametrize("seed", range(80))
def test_against_the_definitions(seed):
    rows = random_rows(seed)
    chain, size = markov_chain(rows), len(rows)
    walks = [power > 0 for power in powers_of((rows > 0).astype(object), 30)]
    reach = np.any(walks, axis=0)
    for one in chain.classes:
        i = one.states[0]
        assert one.states == tuple(np.flatnonzero(reach[i] & reach[:, i]))
        assert one.closed == (reach[i].sum() == len(one.states))
        assert one.period == (gcd(*(k for k in range(1, 31) if walks[k][i, i])) or None)
        for part, following in zip(one.subclasses, one.subclasses[1:] + one.subclasses[:1], strict=True):
            assert all(j in following for s in part for j in one.states if rows[s, j])
    assert sum(len(one.states) for one in chain.classes) == size
    assert chain.primitivity_index == next((k for k in range(1, 31) if walks[k].all()), None)
    place = {state: k for k, state in enumerate(chain.canonical_order)}
    assert all(place[j] < place[i] for i, j in np.argwhere(reach & ~reach.T))

    limit = np.array(chain.limit)
    assert (limit @ rows == limit).all() and (rows @ limit == limit).all()
    assert np.allclose(limit.astype(float), np.linalg.matrix_power((rows.astype(float) + np.eye(size)) / 2, 4096))
    assert chain.dobrushin == spread(rows)
    if rows.all():
        phi = min(u[k] * v[m] / (v[k] * u[m]) for u, v in product(rows, rows) for k, m in np.ndindex(size, size))
        assert isclose(evaluate(chain.birkhoff, {}), (1 - sqrt(phi)) / (1 + sqrt(phi)), abs_tol=1e-12)
    if (steps := chain.steps_to_forget(F(1, 4))) is None:
        assert spread(np.linalg.matrix_power(rows.astype(float), 1000)) > 0.99
    else:
        assert [spread(power) <= F(1, 4) for power in powers_of(rows, steps)] == [False] * steps + [True]
    if size > 1:
        low, high = chain.second_eigenvalue.interval
        assert high - low < 1e-14
        assert isclose(low, sorted(abs(np.linalg.eigvals(rows.astype(float))))[-2], abs_tol=1e-3)
    if fact := chain.closed_form:
        formula = (fact.claim.conclusion if isinstance(fact.claim, Implies) else fact.claim).right
        at = dict.fromkeys(free_symbols(formula), 7)
        assert np.allclose(evaluate(formula, at), powers_of(rows, 7)[-1].astype(float))
    results = chain_report(chain).results
    assert {result.verdict for result in results} == {Verdict.PROVED}
    assert not any(result.numeric and result.numeric.agrees is False for result in results)


def test_a_tie_with_epsilon_is_settled_exactly():
    chain = markov_chain([[F(2, 3), F(1, 3)], [F(1, 3), F(2, 3)]])
    assert chain.steps_to_forget(F(1, 3**5)) == 5
    assert chain.steps_to_forget(F(1, 3**5) - F(1, 10**30)) == 6


def test_differences_below_floating_point_are_kept():
    tiny = F(1, 10**40)
    chain = markov_chain([[F(1, 2), F(1, 2)], [F(1, 2) + tiny, F(1, 2) - tiny]])
    assert chain.dobrushin == tiny
    assert "sqrt" in plain(chain.birkhoff)


def test_the_longest_index():
    size = 30
    edges = [(i, i + 1, 1) for i in range(size - 1)] + [(size - 1, 0, 0.5), (size - 1, 1, 0.5)]
    assert markov_chain(edges, edges=True).primitivity_index == (size - 1) ** 2 + 1


def test_eigenvalues_are_numeric_above_fifty_states_unless_asked():
    rows = np.random.default_rng(0).integers(1, 9, (51, 51))
    rows = [[F(int(count), int(row.sum())) for count in row] for row in rows]
    rough, certified = (markov_chain(rows, certify=certify) for certify in (False, True))
    assert rough.second_eigenvalue.interval is None
    assert isclose(certified.second_eigenvalue.interval[0], abs(rough.second_eigenvalue.value))
    verdicts = {result.label: result.verdict for result in chain_report(rough).results}
    assert (verdicts["eigenvalues"], verdicts["stationary"]) == (Verdict.NUMERIC, Verdict.PROVED)


def test_a_large_walk_is_solved_in_floats():
    size = 3000
    middle = [(i, i + step, 0.5) for i in range(1, size) for step in (-1, 1)]
    ruin = markov_chain([(0, 0, 1), (size, size, 1), *middle], edges=True)
    assert np.allclose(np.array(ruin.absorption)[:, 1], np.linspace(0, 1, size + 1))
    assert ruin.found_absorption.fact is None
    drift = sparse.diags_array(
        [[0.25] * (size - 1), [0.25, *[0] * (size - 2), 0.75], [0.75] * (size - 1)], offsets=(-1, 0, 1)
    )
    assert np.allclose(markov_chain(drift).stationary_distributions[0][-2:], [2 / 9, 2 / 3])


def test_the_index_of_a_large_sparse_chain():
    size = 2048
    shift = markov_chain([(i, (2 * i + bit) % size, 0.5) for i in range(size) for bit in (0, 1)], edges=True)
    assert (shift.primitivity_index, shift.dobrushin) == (11, 1)


def test_a_matrix_that_is_only_nonnegative():
    growth = nonnegative_matrix([[1, 1], [1, 0]])
    assert (growth.stochastic, growth.allowable, growth.primitivity_index) == (False, True, 2)
    low, high = growth.perron_root.interval
    assert low**2 - low - 1 < 0 < high**2 - high - 1
    assert plain(nonnegative_matrix([[1, 3], [2, 6]]).birkhoff) == "0"
    assert not nonnegative_matrix([[0]]).irreducible
    assert not nonnegative_matrix([[1, 1], [0, 0]]).allowable


def test_projective_distance():
    assert plain(projective_distance([1, 2, 4], [3, 2, 2])) == "log(6)"


@pytest.mark.parametrize("seed", range(4))
def test_lifting_finds_the_exact_solution(seed):
    square = np.random.default_rng(seed).integers(-(10 ** (3 * seed + 1)), 10 ** (3 * seed + 1), (30, 30))
    *zeros, last = square.astype(object) @ np.array(last_column_of_inverse(square), object)
    assert not any(zeros) and last > 0


def test_a_law_that_floats_cannot_follow_is_still_exact():
    size = 70
    edges = [(i, min(i + 1, size - 1), F(9, 10)) for i in range(size)] + [
        (i, max(i - 1, 0), F(1, 10)) for i in range(size)
    ]
    for relabel in (lambda i: i, lambda i: size - 1 - i):
        (law,) = markov_chain([(relabel(i), relabel(j), p) for i, j, p in edges], edges=True).stationary_distributions
        assert law[relabel(size - 1)] == law[relabel(0)] * 9 ** (size - 1)


def test_nothing_but_the_attribute_takes_scipys_word_for_the_classes(monkeypatch):
    monkeypatch.setattr("symgum.markov.graph.is_plainly_primitive", lambda _: True)
    size = 2001
    chain = markov_chain(sparse.csr_array((np.ones(size), (range(size), [1, 0, *[0] * (size - 2)])), (size, size)))
    assert len(chain.classes) == 1
    assert (len(chain.certified_classes), chain.converges, chain.forgets) == (size - 1, False, False)
    assert chain.stationary_distributions[0][:3] == [F(1, 2), F(1, 2), 0]
    sections = {part.label: part for part in numeric_report.parts(chain, F(1, 100))}
    assert len(sections["classes"].make(sections["classes"]).data["classes"]) == size - 1


def queue(size, up, down):
    moves = sparse.diags([[down] * (size - 1), [up] * (size - 1)], [-1, 1]).toarray()
    return moves + np.diag(1 - moves.sum(axis=1))


@pytest.mark.parametrize("size, up, down", [(300, 0.3, 0.4), (120, 0.875, 0.0625)])
def test_rounding_does_not_move_the_second_eigenvalue_of_a_drifting_chain(size, up, down):
    expected = 1 - up - down + 2 * sqrt(up * down) * np.cos(np.pi / size)
    assert abs(markov_chain(queue(size, up, down)).second_eigenvalue.value) == pytest.approx(expected, abs=1e-8)


def test_rounding_does_not_move_the_eigenvalues_of_a_matrix_with_constant_diagonals():
    inner = 0.2 * np.eye(120, k=1) + 0.8 * np.eye(120, k=-1)
    leaking = np.block([[inner, 1 - inner.sum(axis=1, keepdims=True)], [np.zeros(120), 1]]).round(9)
    expected = pytest.approx(0.8 * np.cos(np.pi / 121), abs=1e-8)
    assert nonnegative_matrix(inner).perron_root.value == expected
    assert abs(markov_chain(leaking).second_eigenvalue.value) == expected


def test_a_second_closed_class_is_a_second_eigenvalue_of_one():
    moves = queue(1200, 0.25, 0.5)
    moves[[0, -1]] = np.eye(1200)[[0, -1]]
    assert markov_chain(sparse.csr_array(moves)).second_eigenvalue.value == 1


def test_an_eigenvalue_that_rounding_decides_is_not_given():
    size = 128  # the last seven tosses of a coin: every other eigenvalue is 0, in long Jordan blocks
    rows = [[F(1 + j % 2, 3) if j // 2 == i % (size // 2) else 0 for j in range(size)] for i in range(size)]
    assert "eigenvalues" in chain_report(markov_chain(rows)).data["open"]


@pytest.mark.parametrize("up, down", [(0.25, 0.5), (0.5, 0.25)])
def test_the_law_of_a_long_queue_neither_overflows_nor_cancels(up, down):
    (law,) = markov_chain(sparse.csr_array(queue(1500, up, down))).stationary_distributions
    assert list(law[:: 1 if up < down else -1][:3]) == pytest.approx([0.5, 0.25, 0.125])


def drifting(size, left_half, right_half):
    """Each half has its chances to move up and down."""
    up, down = np.repeat([left_half, right_half], size // 2, axis=0).T
    return sparse.diags([down[1:], np.r_[1 - up[0], 1 - up[1:-1] - down[1:-1], 1 - down[-1]], up[:-1]], [-1, 0, 1])


def test_two_deep_wells_share_the_law():
    (law,) = markov_chain(drifting(600, (0.3, 0.4), (0.4, 0.3)).toarray().round(9)).stationary_distributions
    assert (law[0], law[1], law[-1]) == pytest.approx((1 / 8, 3 / 32, 1 / 8))


def test_a_deep_well_is_left_in_the_end():
    moves = drifting(600, (0.4, 0.3), (0.3, 0.4)).toarray().round(9)
    moves[[0, -1]] = np.eye(600)[[0, -1]]
    chances = markov_chain(moves).absorption
    assert (*chances[300], *chances[1]) == pytest.approx((1 / 2, 1 / 2, 7 / 8, 1 / 8))


def test_wells_too_large_to_eliminate_are_open(monkeypatch):
    monkeypatch.setattr(rounded, "_MOST_ELIMINATED", 100)
    with pytest.raises(LimitError, match="too rarely"):
        markov_chain(drifting(600, (0.3, 0.4), (0.4, 0.3)).toarray().round(9)).stationary_distributions  # noqa: B018
