import html
import json
import re
import subprocess
import sys
from dataclasses import replace

import pytest

from symgum.errors import InputError
from symgum.proof.record import Display, Paragraph, Record, Ref, Result, Verdict
from symgum.report.rendering import render, report_files
from symgum.report.settings import Settings
from symgum.syntax.plain_reader import read


def test_json_has_the_documented_keys(record):
    content = json.loads(render(replace(record, data={"extra": [read("p/2")]}), "json"))
    results = {result["label"]: result for result in content["results"]}
    assert content["extra"] == ["p/2"]
    assert {key: results["ratio"][key] for key in ("answer", "given", "verdict", "cites")} == {
        "answer": "p",
        "given": "q != 0",
        "verdict": "proved",
        "cites": ["Fubini's theorem"],
    }
    assert results["ratio"]["numeric"]["agrees"] is True and results["bound"]["numeric"]["agrees"] is None
    assert results["roots"]["cases"][0] == {"when": "m != 0", "values": {"z": "w/m"}}
    assert results["wrong"]["counterexample"] == {"p": "2"}


@pytest.mark.parametrize("format", ["text", "tex", "md", "html"])
def test_every_format_shows_conditions_citations_and_failures(record, format):
    text = html.unescape(render(record, format))
    assert all(words in text for words in ("provided", "Fubini's theorem", "not proved: no bound", "This is false"))


@pytest.mark.parametrize(("dialect", "reader"), [("pandoc", "markdown-smart"), ("github", "gfm")])
def test_text_stays_text_in_markdown(pandoc, awkward, dialect, reader):
    for text in (awkward, "1. no list", "- no list", "+ no list", "===", "# no heading", "> no quote", "(a) no list"):
        page = pandoc(render(Record("T", (Paragraph((text,)),)), "md", Settings(markdown=dialect)), reader)
        assert html.unescape(re.sub("</?span>", "", re.search("<p>(.*)</p>", page)[1])) == text


def test_pandoc_converts_every_formula(pandoc, record, long_formulas):
    for content in (record, long_formulas):
        markdown = report_files(content, "paper", Settings(markdown="pandoc", formats=("md",)))["paper.md"].decode()
        assert pandoc(markdown).count('<math display="block"') == markdown.count("\n$$\n") // 2 > 0


def test_github_mathematics_is_fenced_and_tables_keep_their_cells(record):
    text = render(replace(record, notation={"abs": r"\operatorname{abs}|#1|"}), "md")
    assert "```math" in text and "$$" not in text and "operatorname" not in text
    assert {len(re.findall(r"(?<!\\)\|", line)) for line in text.splitlines() if line.startswith("|")} == {3}


def test_equations_of_a_conjunction_are_rows_unless_they_are_short():
    long, short = (Record("T", (Display((read(f"u == {right} and v == 2"),)),)) for right in ("p + q + r + s + 1", "1"))
    assert "u &= p + q + r + s + 1, \\\\\nv &= 2" in render(long, "tex")
    assert r"u = 1,\quad v = 2" in render(short, "tex")


def test_outer_logic_is_put_in_words_and_keeps_its_grouping():
    claim = read("forall(p, q, implies(p > 0 and q > 0 and (p < 1 or q < 1), p*q > 0))")
    text = render(Record("T", (Result("r", claim, Verdict.PROVED),)), "tex")
    assert "For all real $p$ and $q$, if $p > 0$, $q > 0$ and ($p < 1$ or $q < 1$), then" in text


def test_the_closing_table_keys_each_cross_check(record):
    text = report_files(record, "paper", Settings(formats=("md",)))["paper.md"].decode()
    assert "(a) substitution at 200 points; (b) simulation" in text and "Fubini's theorem | agrees: a, b |" in text


def test_brief_detail_drops_proofs_and_keeps_statements(record):
    assert "We expand" in render(record) and "We expand" not in render(record, "text", Settings(detail="brief"))
    text = render(record, "tex", Settings(detail="brief"))
    assert "We expand" not in text and "Proof" not in text and r"\label{symgum:bound}" in text


def test_an_unknown_that_a_case_leaves_alone_is_said_to_be_free(record):
    assert "2. If m == 0 and w == 0, then z is free" in render(record)


def test_the_report_tells_a_checker_what_is_false_on_display(record):
    assert "% symgum: skip\n\\begin{equation*}\np^{2} = p." in render(record, "tex")


def test_a_double_name_breaks_only_at_its_hyphen():
    assert "the Radon-Nikodym-Lebesgue theorem" in render(Record("the Radon-Nikodym-Lebesgue theorem", ()), "tex")


def test_citations_follow_the_cases(record):
    cited = Record("T", (replace(record.results[2], cites=("a theorem",)),))
    assert all(text.index("is free") < text.index("rests on") for text in (render(cited), render(cited, "tex")))


def test_labels_take_the_prefix(record):
    body = report_files(record, "paper", Settings(prefix="app-{name}-"))["paper-body.tex"].decode()
    labels = re.findall(r"\\(?:label|ref|eqref)\{(.*?)\}", body)
    assert labels and all(label.startswith("app-paper-") for label in labels)


def test_bad_labels_are_refused():
    with pytest.raises(InputError, match="nothing has the label 'gone'"):
        render(Record("T", (Paragraph((Ref("gone"),)),)), "tex")
    with pytest.raises(InputError, match="used twice"):
        render(Record("T", (Display((read("1"),), "same"),) * 2), "md")


def test_a_template_can_replace_one_block(record, tmp_path):
    override = '<% extends "default/body.tex.j2" %><% block section %>\\paragraph{<< element.title >>}<% endblock %>'
    (tmp_path / "body.tex.j2").write_text(override)
    text = render(record, "tex", Settings(templates=tmp_path))
    assert r"\paragraph{Bounds on $p + q$" in text and r"\section" not in text and "Fubini" in text


@pytest.mark.parametrize("template", ["ok\n<% if %>", "ok\n<< nothing >>"])
def test_a_broken_template_is_named_with_its_line(record, tmp_path, template):
    (tmp_path / "report.md.j2").write_text(template)
    with pytest.raises(InputError, match=r"report\.md\.j2:2: "):
        render(record, "md", Settings(templates=tmp_path))


def test_a_template_cannot_lose_the_signature_or_its_first_paragraph(record, tmp_path):
    (tmp_path / "body.tex.j2").write_text("first\n\nsecond")
    files = report_files(record, "paper", Settings(templates=tmp_path))
    assert b"Generated by symgum" in files["paper-body.tex"] and b"first\n\nsecond" in files["paper.tex"]


def test_the_same_record_gives_the_same_bytes(illustrated):
    settings = Settings(formats=("tex", "md", "json", "html"))
    files = report_files(illustrated, "paper", settings)
    assert {"paper-sets.pdf", "paper-sets.svg", "paper-body.tex"} < set(files)
    assert all(b"Generated by symgum" in content for content in files.values())
    assert report_files(illustrated, "paper", settings) == files


def test_text_and_json_load_no_heavy_library():
    code = (
        "import sys; from symgum.cli.frame import Record, render; render(Record('T', ())); "
        "render(Record('T', ()), 'json'); print({'jinja2', 'matplotlib', 'numpy', 'sympy'} & set(sys.modules))"
    )
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"
