import pytest

from symgum.errors import InputError
from symgum.report.settings import Settings, project_settings


def test_the_nearest_project_file_is_read_and_its_paths_start_from_it(tmp_path):
    (tmp_path / "paper").mkdir()
    table = "\ufeff[tool.symgum]\r\nclass = 'llncs'\r\noutput = 'out'\r\nnotation = { m = '\\mu' }\r\n"
    (tmp_path / "pyproject.toml").write_text(table, encoding="utf-8")
    settings = project_settings(tmp_path / "paper")
    assert (settings.document_class, settings.notation) == ("llncs", {"m": r"\mu"})
    assert settings.output.resolve() == tmp_path / "out"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("clas = 'article'", "no key 'clas'"),
        ("class = 'memoir'", "give its column's width"),
        ("width = 240", "must be a string"),
        ("width = 'wide'", "not a width"),
        ("width = '2pt'", "no column"),
        ("prefix = 'a%'", "cannot start a label"),
        ("formats = ['docx']", "unknown format"),
        ('notation = { b = "\\beta" }', "single quotes"),
        ('notation = { m = "\\mu" }', "single quotes"),
        ("class = ", "not valid TOML"),
    ],
)
def test_a_bad_setting_is_named(tmp_path, line, message):
    (tmp_path / "pyproject.toml").write_text(f"[tool.symgum]\n{line}\n")
    with pytest.raises(InputError, match=f"(?s)pyproject.toml: .*{message}"):
        project_settings(tmp_path)


@pytest.mark.parametrize("width", ["240pt", "24em", "8.436cm", "84.36 mm", "3.321in"])
def test_widths_in_any_unit(width):
    assert Settings(width=width).column == pytest.approx(24, abs=0.01)
