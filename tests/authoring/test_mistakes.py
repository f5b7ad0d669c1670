"""A usual mistake in a script ends in a message that says what to write."""

import pytest

from symgum import Derivation, SymgumError, render
from symgum.authoring.scripts import run_script

OPENING = """import math
from symgum import *
d = Derivation("T")
(x, y), (n, t), (X,) = d.reals("x y"), d.naturals("n t"), d.random("X")
"""
RECURSION = "d.assume(Eq(x[t + 1], 2*x[t]), x[0] > 0)\n"


@pytest.mark.parametrize(
    ("lines", "said"),
    [
        ("d.have(x^2 >= 0)", "write a power with **"),
        ("d.assume(x > 0 & y > 0)", "in brackets"),
        ("math.exp(x)", "from symgum"),
        ("range(n)", "Sum(body, i, 1, n)"),
        ("E[X]", "round brackets"),
        ("Fraction(1, 3)", "from fractions import Fraction"),
        ("del sqrt; sqrt(x)", "from symgum import sqrt"),
        ("Sum(x[t], (t, 1, n))", "call it as Sum(body, variable, lower, upper)"),
        ("Derivation()", "call it as Derivation(title)"),
        ("d.have(x*x >= 0, lable='a')", "label="),
        ("d.calc(x*x).complet_square(x)", "perhaps complete_square"),
        ("d.reals('a', 'b')", 'reals("a b")'),
        ("d.text(x)", "display"),
        (r"d.calc('\frac{x}{2}')", r"start of \frac"),
        (r"d.text('the angle `2\theta`')", r"start of \theta"),
        ("d.assuming(x > 0); d.have(x >= 0)", "with d.assuming"),
        ("d.lemma('a', x > 0); d.record()", "with d.lemma"),
        ("with d.assume(x > 0): pass", "the blocks are"),
        ("with d.lemma(x*x >= 0): pass", "label must be text"),
        ("with d.lemma('a'), d.induction(2**x > x, on=x): pass", "naturals"),
        ("with d.lemma('a'), d.induction(2**n > n**2, on=n, start=3): pass", "base case, n = 3"),
        (RECURSION + "d.have(x[1] > 0)", "add forall=t"),
        (RECURSION + "with d.lemma('a'), d.induction(x[t] > 0, on=t): pass", "2*x[t] is assumed for one t"),
        ("def lemma(a): pass\nlemma()", "traceback"),
    ],
)
def test_a_mistake_gets_its_remedy(tmp_path, lines, said):
    (script := tmp_path / "slip.py").write_text(source := OPENING + lines)
    with pytest.raises(SymgumError) as failure:
        run_script(script)
    assert said in str(failure.value)
    assert failure.value.line == len(source.splitlines())


def test_tags_and_cells_may_be_numbers():
    d = Derivation("T")
    d.have("x^2 >= 0", tag=3)
    d.table(["rate"], [[0.25]])
    text = render(d.record(), "tex")
    assert r"\tag{3}" in text and "0.25" in text


@pytest.mark.parametrize(("prose", "announced"), [("Some history.", True), ("Suppose that", False), ("Let:", False)])
def test_an_assumption_is_announced_unless_the_prose_leads_into_it(prose, announced):
    d = Derivation("T")
    d.text(prose)
    d.assume("x > 0")
    assert ("Assume that" in render(d.record(), "md")) is announced
