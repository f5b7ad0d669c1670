"""`new`: starts a derivation from a small example."""

import re
from pathlib import Path

from symgum.errors import InputError
from symgum.report.settings import project_settings

_STARTER = Path(__file__).with_name("starter.py.txt")


def new(name: str) -> Path:
    """Writes NAME.py in the project's folder of derivations, or the file itself if `name` ends in .py."""
    as_file = name.endswith(".py")
    path = Path(name) if as_file else Path(project_settings().derivations) / f"{name}.py"
    if not re.fullmatch(r"(?!test_|conftest)[^\W_][\w-]*", path.stem if as_file else name):
        raise InputError(f"{name!r} cannot name a derivation", "use letters, digits, - and _, as in kalman-update")
    if path.exists():
        raise InputError("this file exists already", "choose another name", str(path))
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(_STARTER.read_text(encoding="utf-8").replace("NAME", name), encoding="utf-8")
    return path
