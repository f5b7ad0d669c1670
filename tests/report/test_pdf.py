import subprocess
from dataclasses import replace

import pytest

from symgum.errors import SymgumError
from symgum.proof.record import Display, Paragraph, Record, Result, Table, Verdict
from symgum.report.pdf import compile_pdf
from symgum.report.rendering import report_files
from symgum.report.settings import COLUMNS, Settings
from symgum.syntax.plain_reader import read


def tex_files(record, name="paper", **settings):
    return report_files(record, name, Settings(formats=("tex",), **settings))


@pytest.mark.parametrize("document_class", COLUMNS)
def test_a_report_compiles_alone(need, illustrated, document_class):
    need("pdflatex")
    assert compile_pdf("paper.tex", tex_files(illustrated, document_class=document_class)).faults == []


@pytest.mark.parametrize("document_class", COLUMNS)
def test_200_long_formulas_fit_inside_a_host_paper(in_host, long_formulas, document_class):
    assert in_host(document_class, tex_files(long_formulas, document_class=document_class)).faults == []


def test_two_reports_and_excerpts_share_one_host(in_host, illustrated):
    files = tex_files(illustrated, "one", export=("bound", "plain")) | tex_files(illustrated, "two")
    text = r"""\input{reports/one-bound}
        \begin{equation}\input{reports/one-plain-formula}\end{equation} and $\input{reports/one-bound-formula}$
        in Lemma~\ref{two:bound}, \eqref{one:ratio:eq}. \input{reports/one-body}\input{reports/two-body}"""
    assert in_host("article", files, text).faults == []


def test_extreme_shapes_fit_a_narrow_column(in_host):
    row = "[" + ", ".join(f"p{n}/(1 + q)" for n in range(12)) + "]"
    terms = [read(text) for text in ("7" * 300, f"[{row}, {row}]", "long" * 30, "(" * 40 + "x" + " + 1)*y" * 40)]
    terms.append(read("[[" + ", ".join("1" * 12) + "]]"))
    wide = Table(tuple((f"column {n}",) for n in range(20)), ((((read("123/456"),),) * 20),))
    many = (Result(f"r{n}", read("x == x"), Verdict.PROVED, title=("a title of some length",)) for n in range(70))
    blocks = (*(Display((term,)) for term in terms), Paragraph(("some/long/path_" * 12,)), wide, *many)
    assert in_host("IEEEtran", tex_files(Record("T", blocks), document_class="IEEEtran")).faults == []


def test_an_overfull_line_is_reported(in_host):
    record = Record("T", (Display((read(" + ".join("abcdefghijklmnopqrstuvwxyz")),)),))
    assert "Overfull" in in_host("IEEEtran", tex_files(record, width="60em")).faults[0]


def test_text_stays_text_and_the_bytes_repeat(need, record):
    need("pdflatex")
    pdf = compile_pdf("paper.tex", tex_files(record)).pdf
    text = subprocess.run([need("pdftotext"), "-", "-"], input=pdf, capture_output=True).stdout.decode()
    assert all(piece in text for piece in ("50% R&D", "#1 <b>x</b> a|b $5 {x} \\input{y}", "[U+4E2D]"))
    assert compile_pdf("paper.tex", tex_files(record)).pdf == pdf


def test_bad_notation_gives_the_line(need, record):
    need("pdflatex")
    with pytest.raises(SymgumError, match=r"paper.tex:\d+: pdflatex stopped: Undefined control sequence"):
        compile_pdf("paper.tex", tex_files(replace(record, notation={"p": r"\nosuchmacro"})))
