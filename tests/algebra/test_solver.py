"""What arithmetic finds contradictory, and the values that it finds where it does not."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count
from sys import setprofile

import pytest
from flint import fmpq_mpoly_ctx

from symgum import read
from symgum.algebra import smt, solver
from symgum.algebra.domain import guarded
from symgum.algebra.signs import NEGATIVE, NULL, POSITIVE, Flag, join, sign
from symgum.algebra.solver import consistent, run_z3
from symgum.terms import Kind, Sym

SYMBOLS = {"n": Sym("n", Kind.NATURAL), "k": Sym("k", Kind.INTEGER), "X": Sym("X", Kind.RANDOM)}
x, y = fmpq_mpoly_ctx.get(("v", 2), "degrevlex").gens()


def claims(text):
    return (guarded(read(text, SYMBOLS)),)


POSSIBLE = [
    "True",
    "x*y == 1 and x + y == 5",
    "x*y + x == 1 and x > 100",
    "2*x == y + 1 and y > 100 and x < 51",
    "x**2 == 2 and x < 0",
    "x**2 <= 0 and y**3 >= 1000 and y != 10",
    "(X > 0 or x**2 < 0) and (not integer(y) or x**2 < 0) and x > 100",
]
IMPOSSIBLE = [
    "False",
    "x**2 < 0",
    "x**2 + 1 == 0",
    "x**2 <= 0 and x != 0",
    "x**2 < 0 or x**2*y**2 < 0",
    "2*x == y + 1 and y > 100 and x < 50",
    "x*y == 1 and x + y == 1",
    "2*x == 3*y and y > 2 and x < 3",
    "x == y and y == z and x != z",
    "0 < k < 1",
    "X > 0 and not X > 0",
    "(X > 0 or x**2 < 0) and (not X > 0 or y**2 < 0)",
    "x**102 < 0",
]


@pytest.mark.parametrize("text", POSSIBLE + IMPOSSIBLE)
def test_contradictions(text):
    assert consistent(claims(text)) is (text in POSSIBLE)


@pytest.mark.parametrize(
    ("text", "answer"),
    [
        ("2*x == y + 1 and y > 100 and x < 50 and 2*z == y + 1 and z > x", False),
        ("x*y > 0 and x + y > 0", True),
        ("x*y < 0 and x != y", True),
        ("x*(x - 1) == 0 and (y > 1 or y < 0)", True),
        ("X > 0 and not integer(x) and x > 0", True),
        ("not integer(x) and X > 0", True),
        ("X > 0 or x**2 < 0", True),
    ],
)
def test_easy_questions_need_no_z3(text, answer, monkeypatch):
    monkeypatch.delattr(solver, "run_z3")
    assert consistent(claims(text)) is answer


def test_z3_gives_up_at_its_budget():
    hard = join(True, [sign(x**3 * y - y**4 + x - 7, NULL), sign(x**4 + y**2 - 1, NEGATIVE)])
    assert (run_z3(hard), run_z3(hard, 20)) == ((False, {}), (None, {}))


def test_the_strategies_share_the_budget_and_the_time(monkeypatch):
    asked = []
    monkeypatch.setattr(smt, "check", lambda text, tactic, tuning, limits, values: asked.append(limits) or (None, {}))
    assert run_z3(sign(x, NULL), 1000, seconds=2) == (None, {})
    assert [sum(limits[name] for limits in asked) for name in ("rlimit", "timeout")] == [1000, 2000]


def test_z3_keeps_nothing_of_a_question():
    import z3

    sizes = []
    for _ in range(20):
        run_z3(sign(x**2 - 2, NULL), values=True)
        sizes.append(z3.Z3_get_estimated_alloc_size())
    assert sizes[-1] - sizes[4] < 200_000


def test_z3_reads_truth_values_and_whole_numbers():
    between = join(True, [sign(y, POSITIVE), sign(y - 1, NEGATIVE), Flag("p", True), Flag("q", False)])
    assert [run_z3(between, whole=whole) for whole in ([], [0], [1])] == [(True, {}), (True, {}), (False, {})]
    assert [run_z3(truth)[0] for truth in (True, False)] == [True, False]


@pytest.mark.parametrize(("degree", "tactics"), [(16, {"nlsat", "smt"}), (17, {"nlsat"})])
def test_high_degrees_are_kept_from_the_tactic_that_cannot_be_stopped(monkeypatch, degree, tactics):
    tried = set()
    monkeypatch.setattr(smt, "check", lambda _, tactic, *__: tried.add(tactic) or (None, {}))
    assert run_z3(join(True, [sign(x**degree - y, NULL), sign(y, POSITIVE)])) == (None, {})
    assert tried == tactics


def test_an_interruption_at_any_point_leaves_z3_sound():
    """A timeout is an exception from a signal handler, which Python may raise wherever a function starts."""
    node, calls = sign(x**2 - 2, NULL), count()

    def interrupt(frame, event, _):
        if event == "call" and next(calls) == at:
            raise TimeoutError

    run_z3(node)
    for at in count():  # noqa: B007
        calls = count()
        with suppress(Exception):
            try:
                setprofile(interrupt)
                run_z3(node, values=True)
            finally:
                setprofile(None)
        if next(calls) <= at:
            break
    assert at > 100
    assert run_z3(sign(x**2 + 2, NULL)) == (False, {})


def test_threads_do_not_share_z3():
    with ThreadPoolExecutor(2) as pool:
        found = pool.map(lambda n: run_z3(sign(x**2 + n, NULL))[0], range(-10, 10))
    assert list(found) == [n <= 0 for n in range(-10, 10)]
