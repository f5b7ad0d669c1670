import json
import os
import re
import subprocess
from dataclasses import replace

from symgum.report.html_markup import mathml
from symgum.report.rendering import render, report_files
from symgum.report.settings import Settings

PROBE = """<script>addEventListener("load", () => { document.title = JSON.stringify({
  text: document.querySelector("h1").textContent,
  verdicts: [...document.querySelectorAll(".verdict")].map(e => e.textContent),
  stacked: [...document.querySelectorAll("mfrac")].map(
    e => e.children[0].getBoundingClientRect().bottom <= e.children[1].getBoundingClientRect().top),
  images: [...document.images].map(e => e.naturalWidth > 0),
  broken: [...document.links].filter(e => !document.getElementById(e.hash.slice(1))).length,
  overflow: document.documentElement.scrollWidth > innerWidth,
})})</script>"""


def test_a_browser_sets_the_page(need, illustrated, awkward, tmp_path):
    built = report_files(illustrated, "page", Settings(formats=("html",)))["page.html"].decode()
    # The page forbids scripts, and this test needs one.
    page = re.sub(r'<meta http-equiv="Content-Security-Policy".*>', PROBE, built)
    (tmp_path / "page.html").write_text(page, encoding="utf-8")
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update"
    flags += " disable-sync dump-dom window-size=900,900" + " no-sandbox" * (
        hasattr(os, "geteuid") and os.geteuid() == 0
    )
    command = [need("chromium"), *("--" + flag for flag in flags.split()), f"--user-data-dir={tmp_path / 'profile'}"]
    done = subprocess.run([*command, (tmp_path / "page.html").as_uri()], capture_output=True, timeout=120)
    title = re.search("<title>(.*?)</title>", done.stdout.decode())[1]
    seen = json.loads(title.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&"))
    assert seen["text"] == "A title: " + awkward
    assert seen["verdicts"] == ["refuted", "open", "proved", "proved", "proved", "open", "refuted"]
    assert seen["stacked"] == [True] * 3
    assert (seen["images"], seen["broken"], seen["overflow"]) == ([True], 0, False)


def test_signs_are_spaced_as_in_tex():
    shown = mathml(r"p \sim q \iff r = -1 \mathrel{\text{ and }} -s < 2 - t")
    assert shown.count('<mo form="prefix">−') == 2 and shown.count("<mo>−") == 1
    assert "∼</mo>" in shown and "⟺</mo>" in shown and "<mo><" not in shown


def test_matrix_brackets_stretch_and_limits_stack():
    shown = mathml(r"\begin{pmatrix} 1 \\ 2 \end{pmatrix} \sum_{k=0}^{n} k", displayed=True)
    assert shown.count('stretchy="true"') == 2 and "<munderover>" in shown


def test_the_page_needs_no_network(illustrated):
    assert set(re.findall(r'(?:src|href)="(#|data:|)', render(illustrated, "html"))) == {"#", "data:"}


def test_latex_cannot_put_markup_in_the_page(record):
    notation = {"p": r"\text{<script>x</script>}", "q": r"\href{page.html}{q}", "m": r"\frac{<i>"}
    page = render(replace(record, notation=notation), "html")
    assert "<script" not in page and "<i>" not in page and 'href="page' not in page


def test_every_long_formula_becomes_mathml(long_formulas):
    page = render(replace(long_formulas, blocks=long_formulas.blocks[:40]), "html")
    assert "<mfrac>" in page and "<code>" not in page and not re.search(r"\\[a-z]", page)
