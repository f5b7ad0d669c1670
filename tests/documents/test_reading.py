"""From files to chains: displays, macros, inputs, and what is skipped."""

import json
import os
from pathlib import Path

import pytest

from symgum.documents.formats import read_pieces
from symgum.documents.outline import Outline, outline
from symgum.errors import InputError


@pytest.fixture
def read(tmp_path):
    def read(text: str, name: str = "paper.tex") -> Outline:
        (tmp_path / name).write_text(text, encoding="utf-8")
        return outline(read_pieces(tmp_path / name, {})[0])

    return read


def displayed(found: Outline) -> list[str]:
    return [entry.chain.latex for entry in found.entries if entry.display is not None]


def lines(found: Outline) -> list[int]:
    return [r.place.line for entry in found.entries if entry.display is not None for r in entry.chain.relations]


def problems(found: Outline) -> list[tuple[str, int, str]]:
    return [(Path(place.file).name, place.line, message) for place, message in found.problems]


@pytest.mark.parametrize(
    "display",
    [
        r"\[ a = b + c = d. \]",
        r"$$a = b + c = d,$$",
        r"\begin{equation}\label{one} a = b + c = d \tag{7}\end{equation}",
        r"\begin{align*} a &= b + c \nonumber \\[2pt] &= d \end{align*}",
        r"\begin{align} a ={}& b \\ &\quad + c \\ \intertext{and so $x = 1$} ={}& d \end{align}",
        r"\begin{align} a &= b + \\ &\quad + c = \\ &= d \end{align}",
        r"\begin{alignat}{2} a &= b + c &\quad& \text{by the rule} \\ &= d && \eqref{one} \end{alignat}",
        r"\begin{eqnarray} a &=& b + c \\ &=& d \end{eqnarray}",
        r"\begin{IEEEeqnarray}{rCl} a & = & b + c \IEEEnonumber\\ & = & d \end{IEEEeqnarray}",
        r"\begin{multline} a = b \\ + c = d \end{multline}",
        r"\begin{gather} a = b + c \\ = d \end{gather}",
        r"\begin{equation}\begin{split} a &\overset{(i)}{=} b + c \\ &\stackrel{\ref{x}}= d \end{split}\end{equation}",
        r"\[\begin{aligned}[t] a &= b + c \\ &= d \end{aligned}\]",
        r"\[\begin{array}{rcl} a &=& b + c \\ &=& d \end{array}\]",
        r"\[\boxed{a = b + c = d}\]",
        r"\newcommand{\be}{\begin{equation}}\def\ee{\end{equation}} \be a = b + c = d \ee",
        r"\newenvironment{sums}{\begin{align}}{\end{align}} \begin{sums} a &= b + c \\ &= d \end{sums}",
    ],
)
def test_every_display_gives_the_same_chain(read, display):
    assert displayed(read(display)) == ["a = b + c = d"]


@pytest.mark.parametrize(
    ("display", "expected"),
    [
        (r"a &= b & c &= d \\ &= e & &= f", ["a = b = e", "c = d = f"]),
        (r"a = b, \quad c = d", ["a = b", "c = d"]),
        (r"a = b \quad\text{and}\quad c = d", ["a = b", "c = d"]),
        (r"a &= b \\ -c &= d", ["a = b", "-c = d"]),
        (r"2a = b \Rightarrow a = c \\ = d", ["2a = b", "a = c = d"]),
        (r"H_0: a = b", ["a = b"]),
        (r"\exists c,\ r < 1:\ a < c r", ["a < c r"]),
        (r"a = 0 \mathrel{\text{ or }} \left(b = 1 \text{ and } c = 2\right)", ["a = 0", "b = 1", "c = 2"]),
        (r"P(X = 1, Y < 2) = \sum_{i=1}^n p_i", [r"P(X = 1, Y < 2) = \sum_{i=1}^n p_i"]),
        (r"a &= \Big( b \\ &+ c \Big) \\ &= d", [r"a = \Big( b + c \Big) = d"]),
        (r"a &= (b \\ &= c)", ["a = (b = c)"]),
        (r"a = \begin{cases} 1 & x = 0 \\ 2 \end{cases}", [r"a = \begin{cases} 1 & x = 0 \\ 2 \end{cases}"]),
    ],
)
def test_rows_divide_into_chains(read, display, expected):
    assert displayed(read(rf"\begin{{align}}{display}\end{{align}}")) == expected


@pytest.mark.parametrize("tail", [r", \quad x > 0", r"\quad \text{for } x > 0", r"\qquad (x > 0)", r"\forall x > 0"])
def test_a_trailing_condition_belongs_to_its_chain(read, tail):
    (entry,) = read(rf"\begin{{align}} a &= b {tail} \\ &= c \end{{align}}").entries
    assert (entry.chain.latex, [part.latex for part in entry.chain.conditions]) == ("a = b = c", ["x > 0"])


@pytest.mark.parametrize(
    ("definition", "use", "meaning"),
    [
        (r"\newcommand{\sq}[1]{#1^2}", r"\sq{x} + \sq yz", "x^2 + y^2z"),
        (r"\newcommand\pw[2][3]{#2^#1}", r"\pw{x} + \pw[4]{y}", "x^3 + y^4"),
        (r"\newcommand{\w}{u}\renewcommand*{\w}{v}\providecommand{\w}{t}", r"\w", "v"),
        (r"\def\pair(#1,#2){#1 - #2}", r"\pair(u,v)", "u - v"),
        (r"\DeclareMathOperator*{\tr}{tr}", r"\tr A", r"\operatorname{tr} A"),
        (r"\DeclarePairedDelimiter{\abs}{\lvert}{\rvert}", r"\abs*{x}", r"\left\lvert x\right\rvert"),
        (r"\let\old\phi \renewcommand{\phi}{\old_0}", r"\phi", r"\phi_0"),
        (r"\newcommand{\al}[1]{\alpha#1}", r"\al{x}", r"\alpha x"),
        (r"\newif\iflong \longtrue", r"\iflong u\else v\fi", "u"),
    ],
)
def test_macros_expand(read, definition, use, meaning):
    assert displayed(read(rf"{definition} \[ a = {use} \]")) == [f"a = {meaning}"]


def test_hidden_text_is_skipped_and_lines_are_exact(read):
    found = read(
        "% $$ a = 1 $$\n"
        "\\begin{verbatim}\n$$ a = 2 $$\n\\end{verbatim} \\verb|$$ a = 3 $$| 5\\% of \\$3\n"
        "\\iffalse \\ifx\\a\\b \\fi $$ a = 4 $$ \\fi\n"
        "% symgum: skip\n\\[ a = 5 \\]\n"
        "\\[ a % = 6\n  = b\n = c \\]\n"
        "\\end{document} $$ a = 7 $$"
    )
    assert (displayed(found), lines(found), found.problems) == (["a = b = c"], [9, 10], [])


@pytest.mark.parametrize(
    "definition",
    [r"\def\bad{\bad}", r"\def\bad{\worse x}\def\worse{\bad\bad}", r"\def\bad{\grow x}\def\grow#1{\grow{#1#1}}"],
)
def test_a_macro_that_loops_is_named_and_the_rest_is_read(read, definition):
    found = read(f"{definition}\n\\[ a = \\bad \\]\n\\[ b = c \\]")
    assert {(line, "loops" in message) for _, line, message in problems(found)} == {(2, True)}
    assert displayed(found)[-1] == "b = c"


def test_inputs_are_followed_and_bad_ones_are_named(read, tmp_path):
    (tmp_path / "part.tex").write_text("\\def\\v{7}\n\\[ a = \\v \\]\n\\input{paper}")
    os.mkfifo(tmp_path / "pipe.tex")
    found = read(f'\\include{{part}}\n\\input gone\n\\input{{|"touch {tmp_path}/ran"}}\\input{{pipe}}\n\\[ b = \\v \\]')
    assert (displayed(found), lines(found)) == (["a = 7", "b = 7"], [2, 4])
    assert Path(found.entries[0].chain.relations[0].place.file).name == "part.tex"
    expected = [("part.tex", 3, "inputs itself"), ("paper.tex", 2, "missing"), ("paper.tex", 3, "never run")]
    for (file, line, message), (name, number, words) in zip(problems(found)[:3], expected, strict=True):
        assert (file, line, words in message) == (name, number, True)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("opening", ["$", "$$", r"\[", r"\begin{align}"])
def test_an_unclosed_display_spoils_only_itself(read, opening):
    found = read(f"text\n{opening} a = b\n\n\\begin{{align}} c = d \\end{{align}}")
    assert (displayed(found), [line for _, line, _ in problems(found)]) == (["c = d"], [2])


MARKDOWN = r"""---
title: "$$ a = 1 $$"
---
\newcommand{\half}{\frac{1}{2}}
It costs $5 or $6, and `$$ a = 2 $$` is code.

```{r}
x$y <- "$$ a = 3 $$"
```
<!-- $$ a = 4 $$ -->

So is this:

    print("$$ a = 5 $$")

$$
b = \half
$$ {#eq-b}

> ```math
> c = d
> ```

<!-- symgum: skip -->
$$ a = 6 $$
\begin{align}
e &= f
\end{align}
"""


@pytest.mark.parametrize("name", ["notes.md", "notes.Rmd", "notes.qmd"])
def test_markdown(read, name):
    found = read(MARKDOWN, name)
    assert (displayed(found), lines(found)) == ([r"b = \frac{1}{2}", "c = d", "e = f"], [17, 21, 27])


@pytest.mark.parametrize("indent", [1, None])
def test_a_notebook_reports_the_lines_of_its_file(read, indent):
    cells = [
        {"cell_type": "code", "source": ["print('$$ a = 1 $$')"], "outputs": []},
        {"cell_type": "markdown", "source": ["$$\n", "b = c\n", "= d\n", "$$"]},
        {"cell_type": "markdown", "source": "$$\ne = f\n$$"},
    ]
    text = json.dumps({"cells": cells}, indent=indent)
    found = read(text, "notes.ipynb")
    assert displayed(found) == ["b = c = d", "e = f"]
    for line, shown in zip(lines(found), ["b = c", "= d", "e = f"], strict=True):
        assert shown in text.splitlines()[line - 1]


@pytest.mark.parametrize(("name", "text"), [("a.ipynb", "{"), ("a.ipynb", "[1]"), ("a.pdf", "x"), ("a.tex", "x\0")])
def test_a_file_that_is_no_document_is_refused(read, name, text):
    with pytest.raises(InputError, match=name):
        read(text, name)


def test_an_unknown_directive_is_named(read):
    assert [line for _, line, _ in problems(read("\n% symgum: asume x > 0"))] == [2]
