"""Finding and reading the files of a document."""

import os
from collections.abc import Iterable
from pathlib import Path

from symgum import limits
from symgum.errors import InputError, LimitError


def read_text(path: Path) -> str:
    try:
        if path.stat().st_size > limits.DOCUMENT_BYTES:
            raise LimitError(f"it has more than {limits.DOCUMENT_BYTES:,} bytes", "split it", str(path))
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError("it is not UTF-8 text", "save it as UTF-8", str(path), line) from None
    except OSError as error:
        raise InputError(error.strerror or "it cannot be read", file=str(path)) from None
    if "\0" in text:
        raise InputError("it is not UTF-8 text", "save it as UTF-8", str(path))
    return text


def find_input(name: str, folders: Iterable[Path]) -> Path | None:
    """The regular file that TeX would take. A device or a pipe is never one."""
    paths = (os.path.normpath(folder / (name + suffix)) for folder in folders for suffix in (".tex", ""))
    return next((Path(path) for path in paths if os.path.isfile(path)), None)
