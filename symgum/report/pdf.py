"""Compiles LaTeX and reads the log, since pdflatex exits with 0 on a line that overflows."""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from symgum.errors import InputError, SymgumError
from symgum.report.files import SIGNATURE

_SECONDS_FOR_A_PASS = 120
_FAULT = re.compile(r"^(?:Overfull \\hbox.*|LaTeX Warning: (?:Reference .* undefined|Label .* multiply).*)$", re.M)
_REPRODUCIBLE = rf"\pdfinfoomitdate=1 \pdftrailerid{{}}\pdfsuppressptexinfo=-1 \pdfinfo{{/Origin ({SIGNATURE})}}"


class Compiled(NamedTuple):
    pdf: bytes
    faults: list[str]  # overfull lines and broken references


def require_pdflatex() -> str:
    if (program := shutil.which("pdflatex")) is None:
        raise InputError("a PDF needs pdflatex, which is not installed", "install TeX Live, or leave out --pdf")
    return program


def compile_pdf(main: str, files: Mapping[str, bytes], search: Path | None = None) -> Compiled:
    """`files` holds `main` and what it names. TeX looks for the user's own packages in `search`."""
    command = [require_pdflatex(), "-no-shell-escape", "-interaction=batchmode", "-halt-on-error", "-jobname=symgum"]
    inputs = [".", *([str(search.resolve())] if search else []), os.environ.get("TEXINPUTS", "")]
    environment = os.environ | {"max_print_line": "1000", "TEXINPUTS": os.pathsep.join(inputs)}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        for file, content in {**files, "symgum.tex": files[main]}.items():
            (folder / file).parent.mkdir(parents=True, exist_ok=True)
            (folder / file).write_bytes(content)
        for _ in range(3):
            try:
                done = subprocess.run(
                    [*command, _REPRODUCIBLE + r"\input{symgum.tex}"],
                    cwd=folder,
                    env=environment,
                    stdin=subprocess.DEVNULL,
                    capture_output=True,
                    timeout=_SECONDS_FOR_A_PASS,
                )
            except subprocess.TimeoutExpired:
                raise SymgumError(f"pdflatex took more than {_SECONDS_FOR_A_PASS} seconds", file=main) from None
            written = folder / "symgum.log"
            log = (written.read_bytes() if written.exists() else done.stderr).decode(errors="replace")
            if done.returncode:
                raise _failure(log, main)
            if "Rerun to get" not in log:
                break
        if not (folder / "symgum.pdf").exists():
            raise SymgumError("pdflatex made no pages", file=main)
        return Compiled((folder / "symgum.pdf").read_bytes(), _FAULT.findall(log))


def _failure(log: str, main: str) -> SymgumError:
    message, place = re.search(r"^! (.*)", log, re.M), re.search(r"^l\.([0-9]+) (.*)", log, re.M)
    text = f"pdflatex stopped: {message[1] if message else log[-200:]}" + (f"\n    {place[2]}" if place else "")
    missing = "not found" in text
    remedy = "install the TeX package that has it" if missing else "check the LaTeX in your notation and templates"
    return SymgumError(text, remedy, main, int(place[1]) if place else None)
