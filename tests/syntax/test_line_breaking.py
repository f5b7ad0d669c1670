import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from symgum.syntax.latex_boxes import math_width
from symgum.syntax.latex_printer import latex
from symgum.syntax.line_breaking import break_lines, breakable
from symgum.syntax.plain_reader import read

SUM = " + ".join(f"p{n}*q{n}" for n in range(12))


def lines(text, width=20):
    found = break_lines(latex(read(text)), width)
    assert all(line.indent + math_width(line.tex) <= width for line in found)
    return [line.tex for line in found]


def test_what_fits_is_untouched():
    assert lines("(p/q)^2 + 1") == [r"\left(\frac{p}{q}\right)^{2} + 1"]


def test_a_sum_breaks_before_its_signs_and_loses_nothing():
    found = lines(SUM)
    assert len(found) > 1 and all(line.startswith("+ ") for line in found[1:])
    assert " ".join(found) == latex(read(SUM))


def test_the_loosest_joint_is_preferred():
    first, second = lines("(p + q + r > 0 and p < 1) or (p + q + r < 0 and q < 1)")
    assert first.endswith("p < 1)") and second.startswith(r"\mathrel{\text{ or }}")


def test_a_broken_product_shows_its_sign():
    assert lines("(p + q + r + s + t)*(u + v + w + x + y)", 15) == [
        "(p + q + r + s + t)",
        r"\times (u + v + w + x + y)",
    ]


def test_a_function_is_not_parted_from_its_bracket():
    assert not any(r"\times" in line for line in lines(f"Var({SUM})"))


def test_tall_brackets_open_up():
    text = " ".join(lines(f"2*(1/2 + {SUM})^3"))
    assert r"\left" not in text and r"\biggl(" in text and text.endswith(r"\biggr)^{3}")


def test_a_wide_fraction_takes_a_slash_and_brackets_beside_a_factor():
    assert " ".join(lines(f"({SUM})/z")).endswith(r"\bigr) / z")
    assert " ".join(lines(f"(({SUM})/z)*w")).endswith(r"/ z\biggr) w")


@pytest.mark.parametrize(
    ("text", "spelling"),
    [(f"sqrt({SUM})", "^{1/2}"), (f"z^({SUM})", r"\substack"), (f"[[{SUM}, 1], [2, 3]]", r"\bigl[")],
)
def test_other_wide_parts_are_respelled(text, spelling):
    found = " ".join(lines(text))
    assert spelling in found and re.findall(r"q_\{(\d+)\}", found) == [str(n) for n in range(12)]


def test_inline_mathematics_may_break_at_commas():
    assert r"\allowbreak" in breakable(latex(read("max(" + ", ".join("abcdefghijklmnopqrstuvwxyz") + ")")), 15)


PIECES = re.split(
    " ", r"\frac \left( \right) \sqrt \text \begin{pmatrix} \end{pmatrix} \\ \bigl \mathit { } ^ _ & + = xyz ( \ ["
)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from([*PIECES, " ", "WWWWWWWWWWWW"]), max_size=30))
def test_malformed_latex_is_laid_out_without_an_error(pieces):
    tex = "".join(pieces)
    assert sum(line.tex.count("W") for line in break_lines(tex, 6)) <= tex.count("W")
    assert breakable(tex, 6).count("W") <= tex.count("W")
