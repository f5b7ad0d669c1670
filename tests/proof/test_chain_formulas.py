"""The rules for matrices of formulas prove nothing from a wrong proposal."""

from fractions import Fraction as F

import numpy as np
import pytest

from symgum import markov_chain, plain, read
from symgum.errors import RuleError
from symgum.markov.formulas import as_terms
from symgum.markov.powers import closed_form
from symgum.numeric.evaluate import evaluate
from symgum.proof import kernel
from symgum.proof.chain_families import Family
from symgum.proof.chain_formulas import Formulas, Pattern, admissible, by_cases, conclusion, product_bound
from symgum.proof.chain_powers import powers
from symgum.proof.sequences import ClosedForm
from symgum.terms import ONE, TRUE, ZERO, Implies, Kind, Matrix, Sym

t = Sym("t", Kind.NATURAL)
SWITCH, LEAK = "[[1 - a, a], [b, 1 - b]]", "[[1, 0], [a, 1 - a]]"


def term(text):
    return read(text, {"t": t})


def said(fact):
    """Its claim, or None if it is not proved."""
    return plain(fact.claim) if fact and not fact.holes else None


@pytest.mark.parametrize(
    ("text", "start"),
    [
        ("[[1, 0], [1 - a, a]]", 0),
        ("[[1, 0], [1, 0]]", 1),
        ("[[0, 1], [0, 0]]", 2),
        ("[[1/a, 1], [0, 1/a]]", 2),
        ("[[1, 1], [0, 1]]", 0),
        ("[[2, 1, 0], [0, 2, 1], [0, 0, 2]]", 0),
        ("[[0, 1, 0], [0, 0, 0], [0, 0, 2]]", 2),
        ("[[1, 1], [1, 0]]", 0),
        ("[[0, 1], [1/2, 0]]", 0),
        ("[[0, 1], [-1, 0]]", 0),
        ("[[1, 1], [-3, 1]]", 0),
        ("[[-1, 1], [-1, -1]]", 0),
        ("[[1/2, 1], [-1/12, 1/2]]", 0),
        ("[[-1, 1], [-2, -1]]", 0),
    ],
)
def test_a_formula_for_the_powers_holds_from_where_it_says(text, start):
    fact = closed_form(matrix := read(text))
    assert (fact.claim.premise if isinstance(fact.claim, Implies) else None) == (t >= start if start else None)
    assert conclusion(fact).left == matrix**t
    assert list(map(plain, fact.given)) == ["a != 0"] * ("1/a" in text)
    for steps in range(start, 6):
        at = {t: steps, Sym("a"): 0.3}
        assert np.allclose(evaluate(conclusion(fact).right, at), np.linalg.matrix_power(evaluate(matrix, at), steps))


def power(matrix, *terms, when="True", time=t):
    parts = [tuple(read(side, {"t": time}) for side in one.split(";")) for one in terms]
    return powers(read(matrix, {"t": time}), time, parts, ClosedForm(read(when), 0, ZERO))


def test_powers_are_given_what_the_matrix_and_the_formula_need():
    fact = power(
        "[[1, 0], [1/b, a]]", "1; [[1, 0], [1/(b*(1 - a)), 0]]", "a**t; [[0, 0], [1/(b*(a - 1)), 1]]", when="a != 1"
    )
    assert list(map(plain, fact.given)) == ["b != 0", "a != 1"]
    assert plain(fact.claim.right) == "[[1, 0], [1/(b*(1 - a)), 0]] + a**t*[[0, 0], [1/(b*(a - 1)), 1]]"


@pytest.mark.parametrize(
    "misuse",
    [
        lambda: power("[[1, 0], [1 - a, a]]", "1; [[1, 0], [1, 0]]"),
        lambda: power("[[1, 0], [1 - a, a]]", "1; [[1, 0], [1, 0]]", "(1 - a)**t; [[0, 0], [-1, 1]]"),
        lambda: power("[[1, 0], [1 - a, a]]", "1; [[1, 1], [0, 0]]", "a**t; [[0, -1], [0, 1]]"),
        lambda: power("[[1, 1], [0, 1]]", "1; [[1, 0], [0, 1]]"),
        lambda: power("[[1, 0], [0, 1]]", "1; [[1, 0, 0, 1]]"),
        lambda: power("[[t]]", "t**t; [[1]]"),
        lambda: power("[[-1]]", "(-1)**t; [[1]]", time=Sym("t")),
    ],
)
def test_wrong_powers(misuse):
    with pytest.raises(RuleError):
        misuse()


def test_when_a_matrix_is_stochastic():
    fact = admissible(read(LEAK), read("a > 0"), read("0 < a <= 1"))
    assert (said(fact), list(map(plain, fact.hyps))) == ("iff(stochastic(A) and a > 0, 0 < a <= 1)", [f"A == {LEAK}"])
    assert not said(admissible(read(LEAK), TRUE, read("0 < a <= 1")))
    assert not said(admissible(read("[[1, 0], [a, 1]]"), TRUE, read("a >= 0")))


@pytest.mark.parametrize(
    ("matrix", "when", "value"),
    [
        (LEAK, "0 <= a <= 1", "1 - a"),
        ("[[a, 1 - a], [1, 0]]", "0 <= a <= 1", "1 - a"),
        (SWITCH, "0 <= a <= 1 and 0 <= b <= 1", "abs(1 - a - b)"),
        (SWITCH, "1/2 <= a <= 1 and 1/2 <= b <= 1", "a + b - 1"),
        ("[[1/2, 1/2, 0], [1/4, 1/2, 1/4], [0, 1/2, 1/2]]", "a > 0", "1/2"),
        ("[[1, 0, 0], [1 - a, a, 0], [1 - b, 0, b]]", "0 <= a <= b <= 1", "b"),
        ("[[1, 0, 0], [1/2, 1/2, 0], [1 - b, 0, b]]", "0 <= b <= 1/2", "1/2"),
        ("[[1]]", "a > 0", "0"),
        (LEAK, "0 <= a", None),
        ("[[1, 0], [a, a]]", "0 <= a <= 1", None),
    ],
)
def test_dobrushins_coefficient_of_a_stochastic_matrix(matrix, when, value):
    fact = Formulas(read(matrix), read(when)).dobrushin()
    assert said(fact) == (value and f"implies({plain(read(when))}, tau_1(A) == {value})")
    assert list(map(plain, fact.hyps)) == [f"A == {matrix}"]


def test_the_largest_of_many_numbers_is_one_number():
    rows = [[F(i, 10), 1 - F(i, 10), *[0] * 6] for i in (0, 1, 3, 7)] + [
        [F(i, 97), 1 - F(i, 97), *[0] * 6] for i in (1, 5, 11, 23)
    ]
    assert plain(Formulas(as_terms(rows), TRUE).coefficient) == "7/10"


def test_what_no_term_always_beats_is_kept():
    value, _ = pattern("0 < a < 1 and 0 < b < 1", POSITIVE).birkhoff
    assert (
        evaluate(value, {Sym("a"): 0.2, Sym("b"): 0.5})
        == evaluate(value, {Sym("a"): 0.5, Sym("b"): 0.8})
        == pytest.approx(1 / 3)
    )
    assert "min" not in plain(pattern("0 < a <= 1/2", POSITIVE, "[[1 - a, a], [1/2, 1/2]]").birkhoff[0])


def test_one_state_has_no_cross_ratio():
    assert evaluate(pattern("a > 0", [[1]], "[[1]]").birkhoff[0], {}) == 0


@pytest.mark.parametrize("rows", [((ONE, ZERO),), ((ONE, ZERO), (ONE,))])
def test_a_matrix_of_formulas_is_square(rows):
    with pytest.raises(RuleError):
        Formulas(Matrix(rows), TRUE)


def test_a_product_is_bounded_only_where_each_factor_is_stochastic():
    factors = [Formulas(read(LEAK), read("0 <= a <= 1")), Formulas(read("[[1, 0], [1/2, 1/2]]"), TRUE)]
    _, fact = product_bound(factors, read("0 < a < 1"))
    assert said(fact) == "implies(0 < a < 1, tau_1(A) <= (1 - a)/2)"
    assert (list(map(plain, fact.hyps)), len(fact.cites)) == ([f"A == {LEAK}*[[1, 0], [1/2, 1/2]]"], 1)
    assert not said(product_bound(factors, read("0 < a"))[1])
    assert not said(product_bound([Formulas(read(LEAK), TRUE)], TRUE)[1])


POSITIVE, LEAKING, STUCK, SWAP = [[0.5, 0.5]] * 2, [[1, 0], [0.5, 0.5]], [[1, 0], [0, 1]], [[0, 1], [1, 0]]


def pattern(when, support, matrix=SWITCH):
    return Pattern(read(matrix), read(when), markov_chain(support).structure)


@pytest.mark.parametrize(
    ("when", "support", "classes", "birkhoff"),
    [
        ("0 < a < 1/2 and b == a", POSITIVE, "primitive(A) and index(A) == 1", "a*b/((1 - a)*(1 - b))"),
        ("a == 1 and 0 < b < 1", [[0, 1], [0.5, 0.5]], "primitive(A) and index(A) == 2", "1"),
        ("a == 1 and b == 1", SWAP, "irreducible(A)", "1"),
        ("a == 0 and b == 1", [[1, 0], [1, 0]], "not irreducible(A)", None),
    ],
)
def test_a_pattern_has_the_classes_of_its_zeros(when, support, classes, birkhoff):
    found = pattern(when, support)
    assert said(found.classes()) == f"implies({plain(read(when))}, {classes})"
    value, fact = found.birkhoff
    formula = birkhoff if birkhoff in ("1", None) else f"(1 - sqrt({birkhoff}))/(1 + sqrt({birkhoff}))"
    assert (value and plain(value), plain(conclusion(fact))) == (
        formula,
        f"tau_B(A) == {formula}" if formula else "True",
    )


@pytest.mark.parametrize(
    "wrong",
    [
        ("0 <= a < 1 and 0 < b < 1", POSITIVE),
        ("0 < a < 1 and 0 < b < 1", LEAKING),
        ("0 < a < 1", LEAKING, "[[1, 0], [a, a]]"),
    ],
)
def test_nothing_is_proved_from_the_wrong_zeros(wrong):
    assert not said(pattern(*wrong).classes()) and not said(pattern(*wrong).birkhoff[1])


def test_a_pattern_is_of_the_size_of_its_matrix():
    with pytest.raises(ValueError, match="zip"):
        pattern("a == 0", [[1]], LEAK)


RUIN = "[[1, 0, 0], [a, 0, 1 - a], [0, 0, 1]]", "0 < a < 1", [[1, 0, 0], [0.5, 0, 0.5], [0, 0, 1]]
LAWS, CHANCES = "[[1, 0, 0], [0, 0, 1]]", "[[1, 0], [a, 1 - a], [0, 1]]"


def settling(case, laws, chances, limit):
    matrix, when, support = case
    return pattern(when, support, matrix).settling(read(laws), read(chances), read(limit), 100_000)


def test_laws_chances_and_the_limit():
    assert said(settling(RUIN, LAWS, CHANCES, RUIN[0])) == (
        f"implies(0 < a < 1, (v == [[1, 0, 0]] or v == [[0, 0, 1]]) and h == {CHANCES} and L == {RUIN[0]})"
    )
    mixing = SWITCH, "0 < a < 1 and 0 < b < 1", POSITIVE
    law = "[b/(a + b), a/(a + b)]"
    assert said(settling(mixing, f"[{law}]", "[[1], [1]]", f"[{law}, {law}]"))
    assert not said(settling(mixing, "[[1/2, 1/2]]", "[[1], [1]]", "[[1/2, 1/2], [1/2, 1/2]]"))
    with pytest.raises(RuleError):
        settling(RUIN, "[[1, 0, 0]]", "[[1], [1], [1]]", RUIN[0])


@pytest.mark.parametrize(
    ("laws", "chances", "limit"),
    [
        ("[[2, 0, 0], [0, 0, 1]]", CHANCES, "[[2, 0, 0], [2*a, 0, 1 - a], [0, 0, 1]]"),
        ("[[0, 0, 1], [0, 0, 1]]", CHANCES, "[[0, 0, 1], [0, 0, 1], [0, 0, 1]]"),
        (LAWS, "[[1, 0], [1/2, 1/2], [0, 1]]", "[[1, 0, 0], [1/2, 0, 1/2], [0, 0, 1]]"),
        (LAWS, "[[1, 0], [1, 0], [1, 0]]", "[[1, 0, 0], [1, 0, 0], [1, 0, 0]]"),
        (LAWS, CHANCES, "[[1, 0, 0], [1 - a, 0, a], [0, 0, 1]]"),
    ],
)
def test_wrong_laws_chances_and_limits(laws, chances, limit):
    assert not said(settling(RUIN, laws, chances, limit))


def test_cases_must_cover_be_disjoint_and_agree():
    stuck, leaking, gone = (
        pattern(*case, LEAK) for case in (("a == 0", STUCK), ("0 < a < 1", LEAKING), ("a == 1", [[1, 0], [1, 0]]))
    )

    def told(covered, *groups):
        return by_cases(read(covered), [(read(when), [(p, p.birkhoff[1]) for p in group]) for when, *group in groups])

    assert said(told("0 <= a <= 1", ("0 <= a < 1", stuck, leaking), ("a == 1", gone))) == (
        "iff(0 <= a <= 1, (0 <= a < 1 and tau_B(A) == 1) or a == 1)"
    )
    assert not said(told("0 <= a <= 1", ("0 <= a < 1", stuck, leaking)))
    assert not said(told("0 <= a <= 1", ("0 <= a <= 1", stuck, leaking)))
    assert not said(told("a >= 0", ("a >= 0", pattern("a >= 0", STUCK, LEAK))))
    for groups in (
        [("0 < a <= 1", leaking, gone)],
        [("a == 0", stuck), ("a == 0", stuck)],
        [("a == 0", stuck), ("a == 1", pattern("a == 1 and b == 1", SWAP))],
    ):
        with pytest.raises(RuleError):
            told("0 <= a <= 1", *groups)


def family(matrix, start=1, lemmas=(), time=t):
    return Family(read(matrix, {"t": time}), time, start, lemmas)


FADING = "[[1, 0], [1/(t + 1), t/(t + 1)]]"


def test_products():
    def product(factor, closed, start=1):
        return said(family(factor, start).product(term(closed)))

    assert product("[[t/(t + 1)]]", "[[1/(t + 1)]]") == "implies(t >= 1, P[t] == [[1/(t + 1)]])"
    assert product("[[s]]", "[[s**(t + 1)]]", 0)
    assert product("[[1, t], [0, 1]]", "[[1, t*(t + 1)/2], [0, 1]]")
    assert product("[[1, t], [0, 0]]", "[[1, t], [0, 0]]")
    assert not product("[[1, t], [0, 0]]", "[[1, 1], [0, 0]]")  # from right to left
    assert not product("[[1, t], [0, 1]]", "[[1, t*(t + 1)/2 + 1], [0, 1]]")
    assert not product("[[t/(t + 1)]]", "[[1/(2*t)]]")
    assert not product("[[t/(t + 1)]]", "[[2/(t + 1)]]")
    assert not product("[[(t - 1)/(t - 1)]]", "[[1]]", 0)


def test_a_family_defines_its_matrices_and_their_products():
    fact = family(FADING, 2).always_stochastic()
    assert said(fact) == "implies(t >= 2, stochastic(A[t]))"
    assert list(map(plain, fact.hyps)) == [
        f"forall(t, implies(t >= 2, A[t] == {FADING} and P[t] == product(A[t_1], t_1, 2, t)))"
    ]
    assert not said(family("[[1, 0], [t/9, 1 - t/9]]").always_stochastic())


def test_the_coefficient_of_a_product_its_bound_and_its_limit():
    fading, value = family(FADING), term("1/(t + 1)")
    assert said(fading.bound(value)) == "implies(t >= 1, tau_1(P[t]) <= 1/(t + 1))"
    assert said(exact := fading.bound(value, True)) == "implies(t >= 1, tau_1(P[t]) == 1/(t + 1))"
    assert said(fading.product_coefficient(term("[[1, 0], [t/(t + 1), 1/(t + 1)]]"))[1]) == said(exact)
    assert not fading.bound(term("1/(t + 2)"))
    assert said(fading.limit(exact, value, F(0), 1)) == "limit(tau_1(P[t]), t, inf) == 0"
    assert not fading.limit(exact, value, F(1, 100), 2) and not fading.limit(exact, value, F(-1, 100), 2)


def test_a_limit_that_is_not_zero():
    leak, value = "2/((t + 1)*(t + 2))", term("(t + 3)/(3*(t + 1))")
    found = family(f"[[1, 0], [{leak}, 1 - {leak}]]")
    exact = found.bound(value, True)
    assert said(found.limit(exact, value, F(1, 3), 2)) == "limit(tau_1(P[t]), t, inf) == 1/3"
    assert not found.limit(exact, value, F(-1, 3), 2)


def test_more_than_two_states_still_have_a_bound():
    assert said(family("[[1, 0, 0], [0, 1, 0], [0, 0, 1]]").bound(term("1"))) == "implies(t >= 1, tau_1(P[t]) <= 1)"


@pytest.mark.parametrize(
    ("leak", "forgets"),
    [("1/(t + 1)", True), ("1/(2*t)", True), ("1/(t + 1)**2", False), ("2/(t + 1)**2", False), ("0*t", False)],
)
def test_weak_ergodicity(leak, forgets):
    found = family(f"[[1, 0], [{leak}, 1 - {leak}]]")
    test, fact = found.ergodicity(forgets, 2)
    assert (said(fact), plain(test.premise)) == ("not " * (not forgets) + "weakly_ergodic(A)", "t >= 2")
    assert ("harmonic" in fact.cites[1]) == forgets
    assert not found.ergodicity(not forgets, 2)


def test_ergodicity_is_not_proved_for_a_family_that_is_not_stochastic():
    assert not said(family("[[1, 0], [3/t - 1/2, 3/2 - 3/t]]").dobrushin())
    assert not said(family("[[2, 0], [0, 1 + 0*t]]").ergodicity(False, 2)[1])


@pytest.mark.parametrize(
    "misuse",
    [
        lambda: family("[[1]]", -1),
        lambda: family("[[1]]", time=Sym("t")),
        lambda: family(FADING, lemmas=[kernel.assume(term("t <= 5"))]),
        lambda: family(FADING, lemmas=[kernel.side_condition(term("t <= 5"))]),
        lambda: family("[[1]]").product(term("[[1, 0], [0, 1]]")),
        lambda: family("[[1]]").product(term("[[1, 7]]")),
        lambda: family("[[1]]").ergodicity(False, 2),
        lambda: family(FADING).ergodicity(True, 0),
        lambda: family(FADING).product_coefficient(term(FADING)),
        lambda: family("[[1, 0, 0], [0, 1, 0], [0, 0, 1]]").bound(term("1"), True),
        lambda: family(FADING).limit(family(FADING).bound(term("1/(t + 1)")), term("1/(t + 1)"), F(0), 2),
    ],
)
def test_a_misused_family(misuse):
    with pytest.raises(RuleError):
        misuse()
