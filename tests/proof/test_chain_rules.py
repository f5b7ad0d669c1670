"""The rules for chains accept right proposals, state just what they checked, and refuse wrong ones."""

from fractions import Fraction as F
from itertools import accumulate
from math import exp, lcm, log1p

import numpy as np
import pytest

from symgum import plain, read
from symgum.errors import RuleError
from symgum.markov.chain import NonNegativeMatrix
from symgum.markov.spectrum import certified_eigenvalues
from symgum.proof import chain_rates, chain_structure
from symgum.proof.chain_matrix import Exact
from symgum.proof.chain_structure import Settling
from symgum.proof.chain_terms import is_

TINY = F(1, 10**40)


def exact(rows):
    """From nested lists, or from text with a semicolon between rows."""
    rows = [list(map(F, row)) for row in (map(str.split, rows.split(";")) if isinstance(rows, str) else rows)]
    columns = [[j for j, entry in enumerate(row) if entry] for row in rows]
    scales = [lcm(*(entry.denominator for entry in row)) for row in rows]
    whole = [([int(entry * scale) for entry in row if entry], scale) for row, scale in zip(rows, scales, strict=True)]
    starts = np.array([0, *accumulate(map(len, columns))])
    return Exact(starts, np.array([j for row in columns for j in row], int), lambda: whole)


def classes(rows, label, depth, way_back):
    return chain_structure.classes(exact(rows), *map(np.array, (label, depth, way_back)))


LEAKY = "1/4 3/4 0 0; 1/2 1/2 0 0; 1/3 0 1/3 1/3; 0 0 0 1"


def leaky():
    return classes(LEAKY, [0, 0, 2, 1], [0, 1, 0, 0], [0, 1, 0, 0])


def ring(size, chord):
    """A cycle, whose last state also leads to the state `chord`."""
    rows = [[int(j == (i + 1) % size or (i, j) == (size - 1, chord)) for j in range(size)] for i in range(size)]
    return classes(rows, [0] * size, range(size), range(size, 0, -1) * (np.arange(size) > 0))


@pytest.mark.parametrize(
    ("starts", "targets", "rows"),
    [
        ([0, 2, 2], [1, 1], [([1, 1], 2), ([], 1)]),
        ([0, 2, 2], [1, 0], [([1, 1], 2), ([], 1)]),
        ([0, 0, 1], [2], [([], 1), ([1], 1)]),
        ([0, 0, 1], [-1], [([], 1), ([1], 1)]),
        ([0, 1], [0], [([0], 1)]),
        ([0, 2, 2], [0, 1], [([2, -1], 1), ([], 1)]),
        ([0, 1], [0], [([1], 0)]),
        ([0, 1], [0], [([1, 1], 2)]),
    ],
)
def test_a_malformed_matrix_is_refused(starts, targets, rows):
    with pytest.raises(RuleError):
        Exact(np.array(starts), np.array(targets), lambda: rows).weights(0)


def test_a_matrix_needs_numbers_for_every_row():
    with pytest.raises(ValueError, match="zip"):
        assert Exact(np.array([0, 1, 2]), np.array([0, 1]), lambda: [([1], 1)]).stochastic


@pytest.mark.parametrize("text", [LEAKY, "1/2 1/3; 2 5", "0 0; 0 3/2", "0"])
def test_a_matrix_keeps_its_entries(text):
    matrix, rows = exact(text), [list(map(F, row.split())) for row in text.split(";")]
    assert NonNegativeMatrix(matrix).matrix == rows
    assert matrix.positive == all(map(all, rows))
    assert matrix.floats.tolist() == [list(map(float, row)) for row in rows]


def test_a_block_is_a_copy_of_the_numerators():
    matrix = exact(LEAKY)
    matrix.block(range(4))[0, 0] = 9
    assert matrix.block(range(4)).tolist() == [[1, 3, 0, 0], [1, 1, 0, 0], [1, 0, 1, 1], [0, 0, 0, 1]]
    assert matrix.block([0, 2]).tolist() == [[1, 0], [1, 1]]


def test_facts_about_two_matrices_stay_apart():
    first, second = (chain_rates.dobrushin(exact(text))[1] for text in ("1", "1 0; 0 1"))
    assert first.hyps != second.hyps


def test_a_quality_is_shown_as_it_is_claimed():
    assert (plain(is_("weakly ergodic").body), is_("x").template) == ("weakly_ergodic(A)", r"#1 \text{ is x}")
    assert (plain(is_("x", False).body), is_("x", False).template) == ("not x(A)", r"#1 \text{ is not x}")


def test_right_classes():
    found = leaky()
    assert (found.closed.tolist(), found.period.tolist()) == ([True, True, False], [1, 1, 1])
    assert plain(found.fact.claim) == "classes(A) == 3"
    assert [ring(6, chord).period.tolist() for chord in range(5)] == [[6], [1], [2], [3], [2]]
    assert classes("0 0; 1 0", [0, 1], [0, 0], [0, 0]).period.tolist() == [0, 0]


@pytest.mark.parametrize(
    ("label", "depth", "way_back"),
    [
        ([0, 1, 2, 3], [0, 0, 0, 0], [0, 1, 2, 3]),  # splits a class
        ([1, 1, 1, 0], [1, 2, 0, 0], [1, 2, 0, 3]),  # joins a state that cannot be returned to
        ([1, 1, 1, 0], [1, 2, 0, 0], [0, 0, 0, 0]),  # by a way back that goes in circles
        ([1, 1, 1, 0], [0, 1, 1, 0], [0, 1, 2, 3]),  # or that cannot be reached
        ([0, 0, 2, 1], [0, 0, 0, 0], [0, 1, 2, 3]),  # two roots
        ([0, 0, 3, 1], [0, 1, 0, 0], [0, 1, 2, 3]),  # a class without states
        ([0, 0, 2, 1], [0, 3, 0, 0], [0, 1, 2, 3]),  # a depth that no path has
        ([0, 0, 2, 1, 3], [0, 1, 0, 0, 0], [0, 1, 2, 3, 4]),  # a state that is not there
    ],
)
def test_wrong_classes(label, depth, way_back):
    with pytest.raises(RuleError):
        classes(LEAKY, label, depth, way_back)


@pytest.mark.parametrize(
    ("structure", "qualities"),
    [
        (leaky, "stochastic allowable"),
        (lambda: ring(2, 0), "stochastic allowable irreducible"),
        (lambda: ring(3, 1), "allowable irreducible primitive"),
        (lambda: classes("1", [0], [0], [0]), "stochastic allowable irreducible primitive"),
        (lambda: classes("0", [0], [0], [0]), ""),
        (lambda: classes("1 0; 1 0", [0, 1], [0, 0], [0, 0]), "stochastic"),
        (lambda: classes("0 0; 1 1", [0, 1], [0, 0], [0, 0]), ""),
    ],
)
def test_qualities(structure, qualities):
    names = ("stochastic", "allowable", "irreducible", "primitive")
    claim = chain_structure.qualities(structure()).claim
    assert claim.parts == tuple(is_(name, name in qualities.split()) for name in names)


@pytest.mark.parametrize("squared_up_to", [0, 100])
def test_the_index_of_wielandts_matrix(squared_up_to, monkeypatch):
    monkeypatch.setattr(chain_structure, "_SQUARED_UP_TO", squared_up_to)
    for size in range(1, 7):
        index, fact = chain_structure.primitivity_index(ring(size, 1), 10**6)
        assert (index, plain(fact.claim)) == ((size - 1) ** 2 + 1, f"index(A) == {(size - 1) ** 2 + 1}")
    assert chain_structure.primitivity_index(classes("1 1; 1 1", [0, 0], [0, 1], [0, 1]), 10**6)[0] == 1
    assert (chain_structure.primitivity_index(ring(6, 1), 200) is None) == (not squared_up_to)


def test_only_a_primitive_matrix_has_an_index():
    with pytest.raises(RuleError):
        chain_structure.primitivity_index(classes("1 0; 1 1", [0, 1], [0, 0], [0, 0]), 10**6)


def test_laws():
    fact = (settling := Settling(leaky())).stationary([[1, 3], [-2]])
    assert (plain(fact.claim), fact.cites) == ("v*A == v", ("the Perron-Frobenius theorem",))
    assert settling.laws == [[F(2, 5), F(3, 5), 0, 0], [0, 0, 0, 1]]
    for flows in ([[1, 2], [1]], [[0, 0], [1]], [[1, 3], [0]]):
        with pytest.raises(RuleError):
            settling.stationary(flows)
    for flows in ([[1, 3]], [[1, 3, 0], [1]]):
        with pytest.raises(ValueError, match="zip"):
            settling.stationary(flows)
    with pytest.raises(RuleError):
        Settling(ring(2, 0)).stationary([[1, 2]])


def test_absorption():
    settling = Settling(leaky())
    assert plain(settling.absorption([[2, 2, 1, 0], [0, 0, 1, 2]], 2).claim) == "A*h == h"
    assert settling.chances == [[1, 0], [1, 0], [F(1, 2), F(1, 2)], [0, 1]]
    for chances, scale in (
        ([[3, 3, 1, 0], [0, 0, 2, 3]], 3),
        ([[3] * 4] * 2, 3),
        ([[0] * 4] * 2, 0),
        ([[2, 2, 1, 0]], 2),
    ):
        with pytest.raises(RuleError):
            settling.absorption(chances, scale)
    with pytest.raises(ValueError, match="zip"):
        settling.absorption([[2, 2, 1, 0, 0], [0, 0, 1, 2, 0]], 2)


def test_the_limit_mixes_the_laws_and_is_of_averages_only_for_a_closed_period():
    settling = Settling(leaky())
    settling.stationary([[1, 3], [1]])
    settling.absorption([[2, 2, 1, 0], [0, 0, 1, 2]], 2)
    assert plain(settling.limit(False).claim) == "limit(A**t, t, inf) == L"
    assert (
        plain(settling.limit(True).claim.right)
        == "[[2/5, 3/5, 0, 0], [2/5, 3/5, 0, 0], [1/5, 3/10, 0, 1/2], [0, 0, 0, 1]]"
    )
    for rows, labels, limit in (
        ("0 1 0; 1 0 0; 0 0 1", [0, 0, 1], "limit(sum(A**s, s, 1, t)/t, t, inf)"),
        ("0 1 0; 1/2 0 1/2; 0 0 1", [1, 1, 0], "limit(A**t, t, inf)"),
    ):
        settling = Settling(classes(rows, labels, [0, 1, 0], [0, 1, 0]))
        settling.absorption([[1, 1, 0], [0, 0, 1]] if settling.closed[1:] else [[1, 1, 1]], 1)
        assert plain(settling.limit(False).claim.left) == limit


@pytest.mark.parametrize(
    "rule",
    [
        Settling,
        lambda structure: chain_rates.dobrushin(structure.matrix),
        lambda structure: chain_rates.forgets_after(structure.matrix, 1, F(1, 2)),
        lambda _: chain_rates.disjoint_rows(exact("1 0; 0 2"), 0, 1),
    ],
)
def test_a_rule_of_chance_needs_a_stochastic_matrix(rule):
    with pytest.raises(RuleError):
        rule(classes("1 0; 2 0", [0, 1], [0, 0], [0, 0]))


def test_disjoint_rows():
    assert plain(chain_rates.disjoint_rows(exact(LEAKY), 0, 3).claim) == "tau_1(A) == 1"
    with pytest.raises(RuleError):
        chain_rates.disjoint_rows(exact(LEAKY), 2, 3)


def nearly_tied(row):
    """The pair of rows that floats put furthest apart is not the furthest."""
    return [[F(9, 10), F(1, 10), 0], [row + TINY, 1 - row - TINY, 0], [F(9, 10) - row, F(1, 10), row]]


@pytest.mark.parametrize(
    "rows", ["1", "1/2 1/2; 1/2 1/2", "9/10 1/10; 1/2 1/2", LEAKY, *(nearly_tied(F(n, 20)) for n in range(1, 18))]
)
def test_dobrushins_coefficient(rows):
    matrix = exact(rows)
    entries = np.array(NonNegativeMatrix(matrix).matrix)
    value, fact = chain_rates.dobrushin(matrix)
    assert value == max(abs(first - second).sum() / 2 for first in entries for second in entries)
    assert plain(fact.claim) == f"tau_1(A) == {value}"


@pytest.mark.parametrize(
    ("rows", "value"),
    [
        ("2", "0"),
        ("1 2; 3 6", "0"),
        ("1 1; 0 0", "0"),
        ("1 1; 0 1", "1"),
        ("4 1; 1 1", "1/3"),
        ("9 2; 2 1", "1/5"),
        ("2 1; 1 1", "(1 - sqrt(1/2))/(1 + sqrt(1/2))"),
        ("1 2 3; 2 2 2; 1 3 9", "1/2"),
    ],
)
def test_birkhoffs_coefficient(rows, value):
    found, fact = chain_rates.birkhoff(exact(rows))
    assert (plain(found), plain(fact.claim), len(fact.cites)) == (value, f"tau_B(A) == {value}", 1)


@pytest.mark.parametrize("scale", [1, 3, 7**900])
def test_birkhoffs_coefficient_tells_apart_what_floats_cannot(scale):
    for large, small in ((2 + TINY, 1), (2, 1 - TINY), (2 - TINY, 1), (2, 1 + TINY)):
        rows = [[1] * 4, [scale * entry for entry in (2, 1, large, small)], [1, 2, 1, 1], [1, 1, 1, 1]]
        for some in (
            rows,
            [rows[0], rows[1], rows[0], rows[0]],
            [rows[0], [2, 1, 1, 1], [F(large) / small, 1, 1, 1], rows[0]],
        ):
            phi = min(F(u[j] * v[k]) / (v[j] * u[k]) for u in some for v in some for j in range(4) for k in range(4))
            assert chain_rates.birkhoff(exact(some))[0] == chain_rates._contraction(phi)


def test_birkhoffs_coefficient_of_numbers_whose_logarithms_are_coarse():
    large = 2**200_000
    assert plain(chain_rates.birkhoff(exact([[4 * large, large], [1, 1]]))[0]) == "1/3"


def test_a_long_birkhoff_coefficient_is_stated_as_an_interval():
    claim = chain_rates.birkhoff(exact([[4 + TINY, 1], [1, 1]]))[1].claim
    assert plain(claim) == "0.333333333333333 <= tau_B(A) <= 0.333333333333334"


def test_birkhoffs_coefficient_needs_every_column():
    with pytest.raises(RuleError):
        chain_rates.birkhoff(exact("1 0; 1 0"))


@pytest.mark.parametrize(
    ("rows", "tolerance", "steps"),
    [
        ("1 0; 1/2 1/2", F(1, 8), 3),
        ("1 0; 1/2 1/2", F(1, 8) - TINY, 4),
        ("1 0; 1/2 1/2", F(1, 7), 3),
        ("1 0; 1/2 1/2", F(1, 2), 1),
        ("1 0; 1/2 1/2", F(1), 0),
        ("1", F(1, 2), 0),
        ("1 0; 0 1", F(1, 2), None),
        ("1 0 0; 1 0 0; 1/2 0 1/2", F(1, 8), 3),
        ("1 0 0; 1 0 0; 1/2 0 1/2", F(1, 8) - TINY, 4),
        ("1/2 0 1/2; 0 0 1; 0 0 1", F(1, 7), 3),
        *(
            ([[1, 0], [1 - F(n, 11), F(n, 11)]], F(n, 11) ** 4 - less, 4 + bool(less))
            for n in (3, 7, 9)
            for less in (0, TINY)
        ),
    ],
)
def test_only_the_least_number_of_steps_is_accepted(rows, tolerance, steps):
    facts = {count: fact for count in range(7) if (fact := chain_rates.forgets_after(exact(rows), count, tolerance))}
    assert {count: plain(fact.claim) for count, fact in facts.items()} == (
        {} if steps is None else {steps: f"t_forget({tolerance}) == {steps}"}
    )


def test_many_steps_are_certified_in_floats_unless_they_are_too_close_to_tell():
    def certified(leak, steps, tolerance):
        return bool(chain_rates.forgets_after(exact([[1, 0], [leak, 1 - leak]]), steps, F(tolerance)))

    assert [certified(F(1, 10**6), steps, "1/2") for steps in (693_146, 693_147, 693_148)] == [False, True, False]
    # The bound on the rounding is 2.5e-8 here: the steps times the states times 2**-50, roughly.
    distance = F(exp(7_000_000 * log1p(-1e-7)))
    assert not certified(F(1, 10**7), 7_000_000, distance + F(15, 10**9))
    # The least is 693,147,181, and a step changes the distance by less than the rounding.
    assert not any(certified(F(1, 10**9), 693_147_181 + more, "1/2") for more in range(-40, 40))
    assert not certified(F(1, 10**9), 10**13, "1/2")
    with pytest.raises(RuleError):
        certified(F(1, 2), -1, 2)


@pytest.mark.parametrize(
    ("rows", "exacts", "claim"),
    [
        ("1/3", ["1/3"], "rho(A) == 1/3"),
        ("0 1; 1 0", ["1", "-1"], "rho(A) == 1 and abs(lambda_2(A)) == 1"),
        ("1 0 0; 0 1/2 0; 0 0 1", ["1", "1"], "rho(A) == 1 and abs(lambda_2(A)) == 1"),
        ("1 3 0; 3 1 0; 0 0 1", ["4", "-2"], "rho(A) == 4 and abs(lambda_2(A)) == 2"),
        (
            "3 0 0; 0 1 1; 0 1 0",
            ["3", None],
            "rho(A) == 3 and 1.618033988749894 <= abs(lambda_2(A)) <= 1.618033988749895",
        ),
        (
            "1 0 0; 0 1 1; 0 1 0",
            [None, "1"],
            "1.618033988749894 <= rho(A) <= 1.618033988749895 and abs(lambda_2(A)) == 1",
        ),
        (
            [[1, 0, 0], [0, 0, TINY], [0, 2 * TINY, 0]],
            ["1", None],
            "rho(A) == 1 and abs(lambda_2(A)) <= 0.000000000000001",
        ),
    ],
)
def test_leading_eigenvalues(rows, exacts, claim):
    found, fact = certified_eigenvalues(exact(rows))
    assert ([one.exact for one in found], plain(fact.claim)) == ([text and F(text) for text in exacts], claim)
    for one in found:
        assert one.interval[0] - F(1, 10**15) <= abs(one.value) <= one.interval[1] + F(1, 10**15)


@pytest.mark.parametrize("sign", [1, -1])
def test_eigenvalues_closer_than_the_working_precision_keep_their_order(sign):
    one, other = F(1, 2), F(1, 2) + sign * TINY
    found, _ = certified_eigenvalues(exact([[one, 0], [0, other]]))
    assert [root.exact for root in found] == [max(one, other), min(one, other)]


@pytest.mark.parametrize("root", [F(1, n) for n in range(1, 8)])
def test_a_rational_root_is_not_given_the_place_of_an_irrational_one_beside_it(root):
    for place, shift in ((0, TINY), (1, -TINY)):
        found, fact = certified_eigenvalues(exact([[root, 0, 0], [0, root + shift, TINY], [0, TINY, 0]]))
        assert found[place].exact is None
        assert found[0].interval[0] <= root + max(shift, 0) <= found[0].interval[1]
        assert fact.claim.parts[0].left == read(str(root)) or root.denominator in (1, 2, 4, 5)
