"""Where in the user's script a call was made, so that an error can point there."""

import sys
from functools import cache
from pathlib import Path

from symgum.errors import SymgumError

Place = tuple[str, int]
_ENGINE = Path(__file__).parent.parent


def script_place() -> Place:
    """The file and line of the script that is calling."""
    frame = sys._getframe()
    while frame.f_back and _is_ours(frame.f_code.co_filename):
        frame = frame.f_back
    return frame.f_code.co_filename, frame.f_lineno


@cache
def _is_ours(name: str) -> bool:
    file = Path(name)
    return file.name == "contextlib.py" or (_ENGINE in file.parents and _ENGINE / "derivations" not in file.parents)


def located(error: SymgumError, place: Place | None = None) -> SymgumError:
    error.file, error.line = place or script_place()
    error.column = None
    return error
