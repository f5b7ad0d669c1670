import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from symgum.cli.main import main

SCRIPT = """from symgum import Derivation, Eq
d = Derivation("Squares")
p, q = d.reals("p q")
d.have(Eq((p + q) ** 2, p**2 + 2 * p * q + q**2), label="square")
"""


@pytest.fixture
def script(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("derivations").mkdir()
    (path := Path("derivations/squares.py")).write_text(SCRIPT)
    return path


def reports():
    return {path.name: path.read_bytes() for path in Path("reports").iterdir()}


@pytest.mark.parametrize("target", [[], ["squares"], ["derivations"], ["derivations/squares.py", "squares"]])
def test_a_derivation_is_found_by_name_file_or_folder(script, target, capsys):
    assert main(["build", *target]) == 0
    assert set(reports()) == {"squares.tex", "squares-body.tex", "squares.md", "squares.json"}
    assert "squares: 1 proved" in capsys.readouterr().out


def test_new_starts_a_derivation_that_builds_and_never_overwrites(script):
    assert main(["new", "demo"]) == 0
    assert main(["build", "demo", "--strict"]) == 0
    assert len(json.loads(reports()["demo.json"])["results"]) == 3
    assert main(["new", "squares"]) == 2 and script.read_text() == SCRIPT
    assert main(["new", "../up"]) == 2


def test_check_finds_stale_and_missing_text_and_writes_nothing(script, capsys):
    assert main(["build", "--check"]) == 1 and not Path("reports").exists()
    main(["build"])
    markdown = Path("reports/squares.md")
    markdown.write_bytes(markdown.read_bytes().replace(b"\n", b"\r\n"))
    assert main(["build", "--check"]) == 0
    before = reports()
    script.write_text(SCRIPT.replace("Squares", "Powers"))
    assert main(["build", "--check"]) == 1 and reports() == before
    assert "stale reports/squares.json" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("d.have(Eq(p**2, p))", 1, "counterexample"),
        ("1/0", 2, "ZeroDivisionError"),
        ("d.have(", 2, "never closed"),
        ("d.have('p +* q')", 2, "expected a value"),
        ("raise SystemExit(0)", 2, "SystemExit"),
        ("while p is p: p = p", 1, "more than 0.5 seconds"),
    ],
)
def test_a_failure_names_its_line_and_leaves_the_reports(script, capsys, line, status, message):
    main(["build"])
    before = reports()
    script.write_text(SCRIPT.replace("Squares", "Powers") + line)
    assert main(["build", *["--timeout", "0.5"] * line.startswith("while")]) == status
    error = capsys.readouterr().err
    assert "squares.py:5: " in error and message in error and "Traceback" not in error
    assert reports() == before


def test_ctrl_c_ends_a_build_quietly(script):
    script.write_text(SCRIPT + "import time; print('ready', flush=True); time.sleep(60)")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    heed = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731  (a background job inherits "ignore")
    with subprocess.Popen([sys.executable, "-m", "symgum", "build"], preexec_fn=heed, **pipes) as process:
        assert process.stdout.readline() == "ready\n"
        process.send_signal(signal.SIGINT)
        assert (process.communicate(timeout=30)[1], process.returncode) == ("symgum: interrupted\n", 130)
    assert not Path("reports").exists()


def test_a_hole_is_reported_and_gives_status_1(script, capsys):
    script.write_text(SCRIPT + "d.hole(p**4 >= 0, label='later')")
    assert main(["build"]) == 1 and b"[open]" in reports()["squares.tex"]
    assert "open later: left to be proved" in capsys.readouterr().out


def test_a_script_may_import_a_neighbour_whose_derivation_is_not_built_twice(script):
    Path("derivations/more.py").write_text(
        "from squares import d, Derivation\none, two = Derivation('1'), Derivation('2')"
    )
    Path("derivations/helpers.py").write_text("HALF = 0.5")
    assert main(["build", "--format", "json"]) == 0
    assert set(reports()) == {"squares.json", "more-one.json", "more-two.json"}


def test_a_script_named_like_a_library_does_not_hide_it(script, monkeypatch):
    monkeypatch.delitem(sys.modules, "colorsys", raising=False)
    Path("derivations/colorsys.py").write_text(SCRIPT + "from colorsys import rgb_to_hsv")
    assert main(["build", "colorsys"]) == 0


def test_settings_come_from_the_project_and_options_override_them(script):
    Path("pyproject.toml").write_text("[tool.symgum]\nclass = 'llncs'\nexport = ['square']\nnotation = { p = '\\rho' }")
    assert main(["build"]) == 0
    assert b"{llncs}" in reports()["squares.tex"]
    assert rb"(\rho + q)^{2} = " in reports()["squares-square-formula.tex"]
    assert main(["build", "--class", "IEEEtran"]) == 0 and b"{IEEEtran}" in reports()["squares.tex"]


def test_pdf(script, need):
    need("pdflatex")
    assert main(["build", "--pdf"]) == main(["build", "--pdf", "--detail", "brief"]) == 0
    assert reports()["squares.pdf"].startswith(b"%PDF")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["nothing"], "one of: squares"),
        (["--export", "cube"], "the labels are square"),
        (["--class", "book"], "unknown class"),
        (["-o", "derivations/squares.py"], "its folder is a file"),
        (["--pdf"], "needs pdflatex"),
    ],
)
def test_bad_arguments_give_status_2(script, capsys, monkeypatch, words, message):
    monkeypatch.setenv("PATH", "")
    assert main(["build", *words]) == 2 and message in capsys.readouterr().err


def test_a_script_that_makes_no_derivation_is_an_error(script, capsys):
    script.write_text("pass")
    assert main(["build"]) == 2 and "no derivation was made" in capsys.readouterr().err
