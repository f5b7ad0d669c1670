"""Finds derivation scripts and runs them. These are the only files that symgum ever executes."""

import runpy
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from time import monotonic
from traceback import extract_tb
from types import FrameType

from symgum.authoring.derivation import Derivation
from symgum.errors import InputError, SymgumError

_PACKAGE = Path(__file__).parent.parent
# A wheel carries the scripts inside the package; a checkout keeps them beside it.
BUNDLED = _PACKAGE / "derivations" if (_PACKAGE / "derivations").is_dir() else _PACKAGE.parent / "derivations"


class _StepTimeout(BaseException):
    """Not an Exception, so that no search can take it for a failed attempt and carry on."""


def scripts_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("*.py") if not path.name.startswith(("_", ".", "test_", "conftest")))


def find_scripts(target: str | Path, own_folder: Path) -> list[Path]:
    """A file, the scripts in a folder, or the script of this name in `own_folder` or among the bundled ones."""
    path = Path(target)
    if path.suffix == ".py" and path.is_file():
        return [path]
    if path.is_dir() and (inside := scripts_in(path)):
        return inside
    for folder in (own_folder, BUNDLED) if path.name == str(target) else ():
        if (script := folder / f"{target}.py").is_file():
            return [script]
    if path.is_dir():
        raise InputError("this folder holds no derivation", "start one with `symgum new NAME`", str(target))
    if path.exists():
        raise InputError("not a Python script", "to check a document, use `symgum check`", str(target))
    names = ", ".join(dict.fromkeys(script.stem for folder in (own_folder, BUNDLED) for script in scripts_in(folder)))
    raise InputError("no such derivation", f"give a .py file, a folder, or one of: {names}", str(target))


def run_script(script: Path, timeout: float | None = None) -> dict[str, Derivation]:
    """The derivations that the script makes at its top level, by the names of their reports."""
    with blaming(script), _importing_from(script.resolve().parent) as imported, _each_step_within(timeout, script):
        names = runpy.run_path(str(script), run_name="symgum_script")
    made = {
        id(value): (name, value)
        for name, value in reversed(names.items())
        if isinstance(value, Derivation) and not name.startswith("_") and id(value) not in imported
    }
    return {script.stem + (f"-{name}" if len(made) > 1 else ""): value for name, value in reversed(made.values())}


@contextmanager
def blaming(script: Path) -> Iterator[None]:
    """Any failure becomes a short error at the line of the user's code that led to it."""
    try:
        yield
    except SyntaxError as error:
        file = error.filename if error.filename and Path(error.filename).is_file() else str(script)
        remedy = "save it as UTF-8" if "decode" in error.msg or "null bytes" in error.msg else None
        raise InputError(error.msg, remedy, file, error.lineno) from None
    except (Exception, SystemExit, _StepTimeout) as error:
        folder = script.resolve().parent
        own = [frame for frame in extract_tb(error.__traceback__) if _is_users(frame.filename, folder)]
        if isinstance(error, SymgumError):
            if error.file:
                raise
            failure, failure.column = error, None
        elif isinstance(error, _StepTimeout):
            failure = SymgumError(f"open: this step took more than {error} seconds", "split it, or raise --timeout")
        elif "null bytes" in str(error):
            failure = InputError("not UTF-8 text", "save it as UTF-8")
        else:
            from symgum.authoring.slips import explained

            how = "run the script with python" if own else "call the derivation's record() in python"
            failure = explained(error, f"to see the traceback, {how}")
        failure.file, failure.line = (own[-1].filename, own[-1].lineno) if own else (str(script), None)
        raise failure from None


def _is_users(file: str, folder: Path) -> bool:
    return file.endswith(".py") and Path(file).resolve().parent == folder


@contextmanager
def _importing_from(folder: Path) -> Iterator[set[int]]:
    """The script may import its neighbours and the bundled scripts. The set receives the ids of what they define."""
    earlier = set(sys.modules)
    imported: set[int] = set()
    homes = [folder, BUNDLED.resolve()]
    sys.path.extend(map(str, homes))  # last, so that a derivation named random.py hides no library
    try:
        yield imported
    finally:
        for home in homes:
            sys.path.remove(str(home))
        for name, module in list(sys.modules.items()):
            file = getattr(module, "__dict__", {}).get("__file__") or ""
            if name not in earlier and any(_is_users(file, home) for home in homes):
                imported.update(map(id, vars(module).values()))
                del sys.modules[name]  # so that the next build reads it afresh


@contextmanager
def _each_step_within(seconds: float | None, script: Path) -> Iterator[None]:
    """A step is one call from the script into symgum, or a stretch of the script's own code between two."""
    if seconds is None or not hasattr(signal, "setitimer") or threading.current_thread() is not threading.main_thread():
        yield
        return
    watched: FrameType | None = None
    since = monotonic()

    def look(_: int, frame: FrameType | None) -> None:
        nonlocal watched, since
        step = None
        while frame and frame.f_code.co_filename != str(script):
            step = frame if frame.f_globals.get("__name__", "").startswith("symgum.") else step
            frame = frame.f_back
        if step is not watched:
            watched, since = step, monotonic()
        elif monotonic() - since > seconds:
            raise _StepTimeout(f"{seconds:g}")

    earlier = signal.signal(signal.SIGALRM, look)
    signal.setitimer(signal.ITIMER_REAL, *[min(max(seconds / 10, 0.001), 0.2)] * 2)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, earlier)
