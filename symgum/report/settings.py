"""How reports are set, and the `[tool.symgum]` table that says so."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from symgum.errors import InputError

# A column in ems, at the type size that leaves the fewest.
COLUMNS = {"article": 32.5, "IEEEtran": 25.0, "llncs": 34.5, "revtex4-2": 24.4}
CHOICES = {"class": tuple(COLUMNS), "detail": ("full", "brief"), "markdown": ("github", "pandoc")}
BUILD_FORMATS = ("tex", "md", "json", "html")
_EMS = {"em": 1.0, "pt": 0.1, "in": 7.227, "cm": 2.845, "mm": 0.2845}  # of 10-point type
_NARROWEST, _WIDEST = 15, 200
_SHAPES: dict[type, str] = {str: "a string", list: "a list of strings", dict: "a table of strings"}
_KEYS: dict[str, type] = {
    **dict.fromkeys(["class", "width", "detail", "markdown", "prefix", "templates", "derivations", "output"], str),
    "formats": list,
    "export": list,
    "notation": dict,
}


@dataclass(frozen=True)
class Settings:
    """The fields are the keys of `[tool.symgum]`, where `document_class` is `class`."""

    document_class: str = "article"
    width: str | None = None  # such as "240pt"; the class's column if None
    detail: str = "full"
    markdown: str = "github"
    prefix: str = "{name}:"  # of LaTeX labels
    templates: Path | None = None
    notation: Mapping[str, str] = field(default_factory=dict)
    formats: tuple[str, ...] = ("tex", "md", "json")
    export: tuple[str, ...] = ()
    derivations: Path = Path("derivations")
    output: Path = Path("reports")

    def __post_init__(self) -> None:
        chosen = [("class", self.document_class), ("detail", self.detail), ("markdown", self.markdown)]
        for key, value in [*chosen, *(("format", name) for name in self.formats)]:
            if value not in (known := CHOICES.get(key, BUILD_FORMATS)):
                other = "; for another class, give its column's width" if key == "class" else ""
                raise InputError(f"unknown {key} {value!r}", f"choose from {', '.join(known)}{other}")
        if not re.fullmatch(r"(?:[A-Za-z0-9:._-]|\{name\})*", self.prefix):
            raise InputError(f"{self.prefix!r} cannot start a label", "use letters, digits, {name} and : . _ -")
        if not _NARROWEST <= self.column <= _WIDEST:
            raise InputError(f"no column is {self.width} wide", f"give {_NARROWEST}em to {_WIDEST}em")
        if self.templates and not Path(self.templates).is_dir():
            raise InputError("no such folder of templates", file=str(self.templates))

    def over(self, notation: Mapping[str, str]) -> dict[str, str]:
        """A record's notation, with the project's on top."""
        return {**notation, **self.notation}

    @property
    def column(self) -> float:
        """The width of a line, in ems."""
        if self.width is None:
            return COLUMNS[self.document_class]
        if not (found := re.fullmatch(rf"\s*([0-9]*\.?[0-9]+)\s*({'|'.join(_EMS)})\s*", self.width)):
            raise InputError(f"{self.width!r} is not a width", "write a number and a unit: 240pt, 8.5cm, 3.3in or 24em")
        return float(found[1]) * _EMS[found[2]]


def project_settings(folder: Path = Path()) -> Settings:
    """The settings in the nearest pyproject.toml at or above `folder`. Its paths start from that file."""
    above = (folder.joinpath(*[".."] * steps, "pyproject.toml") for steps in range(len(folder.resolve().parts)))
    if (file := next((file for file in above if file.is_file()), None)) is None:
        return Settings()
    try:
        text = file.read_text(encoding="utf-8-sig")
        return _from_table(_table(text), file.parent)
    except UnicodeDecodeError:
        raise InputError("not UTF-8 text", "save it as UTF-8", str(file)) from None
    except InputError as error:
        raise InputError(error.message, error.remedy, error.file or str(file)) from None


def _table(text: str) -> dict[str, Any]:
    import tomllib

    try:
        tools = tomllib.loads(text).get("tool", {})
    except tomllib.TOMLDecodeError as error:
        remedy = "put LaTeX in 'single quotes'" if "\\" in str(error) else None
        raise InputError(f"not valid TOML: {error}", remedy) from None
    if not isinstance(table := tools.get("symgum", {}) if isinstance(tools, dict) else {}, dict):
        raise InputError("tool.symgum must be a table", "start it with the line [tool.symgum]")
    return table


def _from_table(table: dict[str, Any], root: Path) -> Settings:
    values: dict[str, Any] = {}
    for key, value in table.items():
        if key not in _KEYS:
            raise InputError(f"[tool.symgum] has no key {key!r}", f"the keys are {', '.join(_KEYS)}")
        entries = value.values() if isinstance(value, dict) else value if isinstance(value, list) else [value]
        if not isinstance(value, _KEYS[key]) or not all(isinstance(entry, str) for entry in entries):
            wanted = _SHAPES[_KEYS[key]]
            raise InputError(f"{key} in [tool.symgum] must be {wanted}")
        if isinstance(value, dict) and (broken := [name for name, tex in value.items() if not tex.isprintable()]):
            raise InputError(f"TOML took the backslash in the notation for {broken[0]}", "put it in 'single quotes'")
        values["document_class" if key == "class" else key] = tuple(value) if isinstance(value, list) else value
    if table:
        values = {"derivations": Settings.derivations, "output": Settings.output} | values
    return Settings(
        **values | {key: root / values[key] for key in ("templates", "derivations", "output") if key in values}
    )
