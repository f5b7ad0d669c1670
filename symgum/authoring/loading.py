"""Runs another derivation, so that its results can be used."""

import runpy
from pathlib import Path
from types import SimpleNamespace

from symgum.authoring.scripts import find_scripts
from symgum.errors import InputError
from symgum.report.settings import project_settings


def load(target: str | Path) -> SimpleNamespace:
    """The top-level names of a script, given by its path or, as for `build`, by its name."""
    script, *others = find_scripts(target, Path(project_settings().derivations))
    if others:
        raise InputError("this folder holds several derivations", "name one", str(target))
    return SimpleNamespace(**runpy.run_path(str(script)))
