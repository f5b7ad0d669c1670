"""`symgum check` as it is typed."""

import json
from pathlib import Path

import pytest

from symgum.cli.main import main

PAPER = "\\input{gone}\n\\begin{align}\nV &= (u + w)^2 \\\\\n&= u^2 - 2uw + w^2\n\\end{align}\n"


@pytest.fixture(autouse=True)
def paper(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("paper.tex").write_text(PAPER)


def test_text_reads_like_a_compilers(capsys):
    assert main(["check", "paper.tex"]) == 1
    out, err = capsys.readouterr()
    assert out.startswith("paper.tex:4: refuted\n") and "counterexample: " in out and "fix: a sign" in out
    assert out.endswith("2 steps: 0 proved, 1 refuted, 0 numeric, 0 open, 1 assumed, 0 unread; 1 warning\n")
    assert err.startswith("paper.tex:1: warning: the input gone is missing")


def test_json(capsys):
    main(["check", "paper.tex", "--format", "json"])
    found = json.loads(capsys.readouterr().out)
    step = found["steps"][1]
    assert [step[key] for key in ("file", "line", "lhs", "rel", "verdict")] == [
        "paper.tex",
        4,
        "(u + w)^2",
        "=",
        "refuted",
    ]
    assert (set(step["counterexample"]), step["fix"].replace(" ", "")) == ({"u", "w"}, "u^{2}+2uw+w^{2}")
    assert (found["counts"]["refuted"], found["problems"][0]["line"]) == (1, 1)


@pytest.mark.parametrize("name", ["out.html", "out.md", "out.tex", "out.txt"])
def test_other_formats(name):
    assert main(["check", "paper.tex", "-o", name]) == 1
    assert "paper.tex:4" in Path(name).read_text()


def test_macros_strict_and_bad_input(capsys):
    Path("defs.tex").write_text(r"\newcommand{\twice}[1]{2 #1}")
    Path("notes.md").write_text(r"$$ V = u + u = \twice{u} = w + 1 $$")
    assert main(["check", "notes.md", "--macros", "defs.tex"]) == 0
    assert "1 proved" in capsys.readouterr().out
    assert main(["check", "notes.md", "--macros", "defs.tex", "--strict"]) == 1
    assert main(["check", "absent.tex"]) == 2
    assert "absent.tex: No such file" in capsys.readouterr().err


def test_what_rests_on_a_refuted_step_is_not_proved(capsys):
    later = "\\begin{equation}\nV + 2uw = u^2 + w^2\n\\end{equation}\n"
    Path("paper.tex").write_text(PAPER + later)
    main(["check", "paper.tex", "--format", "json"])
    steps = json.loads(capsys.readouterr().out)["steps"]
    assert [step["verdict"] for step in steps] == ["assumed", "refuted", "open"]
    assert "rests on the refuted step at paper.tex:4" in steps[2]["reason"]


def test_a_definition_with_an_unclosed_name_does_not_hang(capsys):
    Path("paper.tex").write_text("\\def\\b{\\b\\b}\\renewcommand{+\\b\n\\[ 1 + 1 = 2 \\]\n")
    main(["check", "paper.tex"])
    out, err = capsys.readouterr()
    assert "no closing }" in err and "1 proved" in out


def test_every_format_shows_what_was_judged(capsys):
    Path("paper.tex").write_text(
        r"$A \in \mathbb{R}^{n \times n}$ \[ E[aX]/2b \le {A}^T \] \[ (AB)^T = B^T A^T \] \[ ) = 1 \]"
    )
    main(["check", "paper.tex", "--format", "json"])
    first, second, unread = json.loads(capsys.readouterr().out)["steps"]
    assert (first["read_as"], first["symbols"]["random"]) == (r"\frac{\mathbb{E}[a X]}{2 b} \le A^{\top}", ["X"])
    assert (second["read_as"], second["symbols"]) == (r"(A B)^{\top} = B^{\top} A^{\top}", {"matrix": ["A", "B"]})
    assert "read_as" not in unread
    main(["check", "paper.tex", "--show", "proved"])
    assert f"  read as: {second['read_as']}\n  symbols: matrix A, B\n" in capsys.readouterr().out
    main(["check", "paper.tex", "--format", "tex"])
    assert second["read_as"] in capsys.readouterr().out
