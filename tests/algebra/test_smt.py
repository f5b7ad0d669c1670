import os
import subprocess
import sys

from symgum.algebra import smt

STOPPED_EARLY = """
from symgum.algebra import smt

text = '''(declare-const x Real)(declare-const y Real)(declare-const z Real)
(assert (and (>= (* x x x (+ y 1.0) (+ y 1.0) (+ y 1.0)) 0.0) (distinct (* x z) (+ y 1.0)) (distinct x 0.0)
  (= (+ (* x x x z z z) (* (- 1.0) y y y) (* (- 3.0) y y) (* (- 3.0) y) (- 1.0)) 0.0)))'''
assert any([smt.check(text, "nlsat", {}, {"rlimit": n}, False)[0] is None for n in range(50, 20_000, 97)])
"""


def test_z3_survives_a_budget_that_ends_at_any_point():
    scribbling = os.environ | {"MALLOC_PERTURB_": "165"}  # so that glibc makes a use after freeing fatal
    assert subprocess.run([sys.executable, "-c", STOPPED_EARLY], env=scribbling).returncode == 0


def test_nonlinear_arithmetic_takes_any_connective():
    claims = "(or (and (> (* x y) 1.0) (< (* x x) 0.0)) (and (< (* y y) 0.0) (distinct (* x y) x y)))"
    text = f"(declare-const x Real)(declare-const y Real)(assert {claims})"
    assert smt.check(text, "nlsat", {}, {}, False)[0] is False
