"""The list of trusted files is complete, the small base stands alone, and the architecture page agrees with both."""

import ast
import re
from pathlib import Path

import pytest

from .plan import PARTS, paths

ROOT = Path(__file__).parents[2]
BASE = (
    *("Terms", "Domains and sizes", "Rules of logic, probability and area"),
    *("Small checker: normal forms", "Small checker: logic and laws"),
)
NOT_TRUSTED = (
    "algebra/{covering,decomposition,examples,ordering,polyhedra,presolve,race,splitting,surds,work} "
    "analysis/{antiderivatives,divergence,samples} proof/{angles,drawings,hints,instances,record,tactics}"
)


def files(*parts):
    return {path for part in parts for group in PARTS[part] for path in paths("symgum", group["files"])}


def source(path):
    return (ROOT / path).read_text(encoding="utf-8")


def imported(path):
    froms = (node for node in ast.walk(ast.parse(source(path))) if isinstance(node, ast.ImportFrom))
    names = (name for node in froms for name in (node.module, *(f"{node.module}.{a.name}" for a in node.names)))
    return {file for name in names if (ROOT / (file := f"{name.replace('.', '/')}.py")).exists()}


def lines_of_code(path):
    """Without imports, docstrings, comments and blank lines."""
    nodes = ast.walk(ast.parse(source(path)))
    apart = (n for n in nodes if isinstance(n, ast.Import | ast.ImportFrom) or is_docstring(n))
    skipped = {line for node in apart for line in range(node.lineno, node.end_lineno + 1)}
    lines = enumerate(map(str.strip, source(path).splitlines()), 1)
    return sum(bool(text) and not text.startswith("#") and n not in skipped for n, text in lines)


def is_docstring(node):
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def test_each_file_of_the_checker_is_mutated_or_left_out_on_purpose():
    packages = ("terms", "algebra", "analysis", "audit", "proof")
    present = {
        path.relative_to(ROOT).as_posix() for name in packages for path in (ROOT / "symgum" / name).rglob("[!_]*.py")
    }
    assert present - files(*PARTS) == set(paths("symgum", NOT_TRUSTED))


def test_the_base_is_small():
    assert sum(map(lines_of_code, files(*BASE))) <= 2000


def test_the_base_calls_on_other_mathematics_only_for_steps_that_an_audit_proves_again():
    base, everywhere = files(*BASE), set(paths("symgum", "errors limits syntax/plain_printer"))
    outside = {path: found for path in base if (found := imported(path) - base - everywhere)}
    assert outside == {
        "symgum/proof/kernel.py": set(paths("symgum", "analysis/entailment algebra/solver")),
        "symgum/proof/probability.py": {"symgum/analysis/moments.py"},
        "symgum/proof/areas.py": set(paths("symgum", "algebra/{ring,work} proof/elimination")),
        "symgum/proof/auditing.py": set(paths("symgum", "proof/record workers")),
        "symgum/terms/nodes.py": {"symgum/terms/sympy_bridge.py"},
    }


def test_only_the_base_makes_a_fact_that_an_audit_takes_on_trust():
    everything = (path.relative_to(ROOT).as_posix() for path in (ROOT / "symgum").rglob("*.py"))
    unaudited = re.compile(r"\b_derive\b|_unpickled|Method\.(PROBABILITY|AREAS)|IN_THE_BASE")
    assert {path for path in everything if unaudited.search(source(path))} <= files(*BASE)


@pytest.mark.parametrize("part", PARTS)
def test_the_architecture_page_gives_the_files_and_their_size(part):
    row = re.search(rf"^\| {part} \| (.*) \| ([\d,]+) \| ([\d,]+) \|$", source("docs/architecture.md"), re.MULTILINE)
    named, lines, code = row[1], *(int(cell.replace(",", "")) for cell in row.groups()[1:])
    assert set(paths("symgum", named.replace(".py", ""))) == files(part)
    assert lines == pytest.approx(sum(len(source(path).splitlines()) for path in files(part)), abs=100)
    assert code == pytest.approx(sum(map(lines_of_code, files(part))), abs=100)
