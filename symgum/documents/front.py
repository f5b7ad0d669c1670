"""`check`, as scripts call it. The engine loads on first use."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from symgum.documents.findings import Checked

TIMEOUT = 10.0
File = str | os.PathLike[str]


def check(
    *files: File,
    macros: File | Iterable[File] = (),
    assume: str | Iterable[str] = (),
    identities: bool = False,
    timeout: float = TIMEOUT,
    progress: Callable[[int, int], None] | None = None,
) -> "Checked":
    """Check the displayed equations of each file, as a document of its own.

    `assume` is LaTeX that holds throughout. With `identities`, every relation is a claim for all values that meet
    the assumptions. `timeout` is for each step, and `progress` is told how many steps are done, and of how many.
    """
    from symgum.documents.checking import check_files

    definitions = [Path(file) for file in ([macros] if isinstance(macros, str | os.PathLike) else macros)]
    assumed = [assume] if isinstance(assume, str) else list(assume)
    return check_files(list(dict.fromkeys(map(Path, files))), definitions, assumed, identities, timeout, progress)
