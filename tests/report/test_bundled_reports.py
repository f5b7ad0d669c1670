"""Every derivation and example in the repository, inside a paper of each class and through pandoc."""

from pathlib import Path

from symgum.authoring.scripts import run_script, scripts_in
from symgum.report.rendering import report_files
from symgum.report.settings import COLUMNS, Settings

ROOT = Path(__file__).parents[2]


def pytest_generate_tests(metafunc):
    scripts = [script for folder in ("derivations", "examples") for script in scripts_in(ROOT / folder)]
    metafunc.parametrize("script", scripts, ids=[script.stem for script in scripts])


def test_the_report_fits_every_class_and_converts(script, in_host, pandoc):
    for name, derivation in run_script(script, timeout=120).items():
        record = derivation.record()
        for document_class in COLUMNS:
            files = report_files(record, name, Settings(document_class, formats=("tex",)))
            assert in_host(document_class, files).faults == [], document_class
        files = report_files(record, name, Settings(markdown="pandoc", formats=("md",)))
        assert "<math" in pandoc(files[f"{name}.md"].decode())
