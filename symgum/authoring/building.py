"""`build`: runs derivations and writes their reports, or says which are stale."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from symgum.authoring.scripts import BUNDLED, blaming, find_scripts, run_script
from symgum.errors import InputError
from symgum.proof.record import Record
from symgum.report.files import write_files
from symgum.report.references import Targets
from symgum.report.rendering import report_files
from symgum.report.settings import Settings, project_settings

_EMBEDDED_FIGURE = re.compile(rb"base64,[A-Za-z0-9+/=]*")


@dataclass
class Build:
    """`records` are by report name. `faults` are what TeX's log showed: overfull lines and broken references."""

    records: dict[str, Record]
    files: list[Path]
    stale: list[Path] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)


def build(
    *targets: str | Path,
    output: str | Path | None = None,
    settings: Settings | None = None,
    pdf: bool = False,
    check: bool = False,
    timeout: float | None = None,
) -> Build:
    """A target is a name, a script or a folder of scripts. Nothing is written unless everything succeeds.

    With `check`, nothing is written at all, and `stale` lists the files that a build would change.
    """
    settings = settings or project_settings()
    folder = Path(settings.output if output is None else output)
    if pdf and not check:
        from symgum.report.pdf import require_pdflatex

        require_pdflatex()
        settings = replace(settings, formats=tuple(dict.fromkeys((*settings.formats, "tex"))))
    own = Path(settings.derivations)
    records = _records(targets or [own if own.is_dir() else BUNDLED], own, timeout)
    labels = {name: Targets(record) for name, record in records.items()}
    unknown = [label for label in settings.export if not any(label in known for known in labels.values())]
    # The project's own list may name results of derivations that are not being built.
    if unknown and (not targets or unknown[0] not in project_settings().export):
        known = ", ".join(label for found in labels.values() for label in found)
        raise InputError(f"nothing to export has the label {unknown[0]!r}", f"the labels are {known}")
    files: dict[Path, bytes] = {}
    faults: list[str] = []
    for name, record in records.items():
        exports = tuple(label for label in settings.export if label in labels[name])
        made = report_files(record, name, replace(settings, export=exports), figures=not check)
        if pdf and not check:
            from symgum.report.pdf import compile_pdf

            made[f"{name}.pdf"], found = compile_pdf(f"{name}.tex", made, search=Path())
            faults += [f"{folder / name}.tex: {fault}" for fault in found]
        if clash := next((folder / file for file in made if folder / file in files), None):
            raise InputError("two reports need this file", "rename a script or a label", str(clash))
        files |= {folder / file: content for file, content in made.items()}
    if check:
        return Build(records, list(files), [path for path, content in files.items() if _is_stale(path, content)])
    write_files(files)
    return Build(records, list(files), faults=faults)


def _records(targets: Iterable[str | Path], own: Path, timeout: float | None) -> dict[str, Record]:
    groups = {target: find_scripts(target, own) for target in targets}
    records: dict[str, Record] = {}
    done: set[Path] = set()
    for target, scripts in groups.items():
        fresh, before = [script for script in scripts if script.resolve() not in done], len(records)
        for script in fresh:
            done.add(script.resolve())
            for name, derivation in run_script(script, timeout).items():
                if name in records:
                    raise InputError(f"another script also makes a report named {name}", "rename one", str(script))
                with blaming(script):
                    records[name] = derivation.record()
        if fresh == scripts and len(records) == before:
            remedy = 'write name = Derivation("Title") at the top level of a script'
            raise InputError("no derivation was made", remedy, str(target))
    return records


def _is_stale(path: Path, content: bytes) -> bool:
    """Figures need only exist: their bytes change with matplotlib's version."""
    if not path.is_file():
        return True
    found = path.read_bytes().replace(b"\r\n", b"\n")
    return bool(content) and _EMBEDDED_FIGURE.sub(b"", found) != _EMBEDDED_FIGURE.sub(b"", content)
