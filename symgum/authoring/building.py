"""`build`: runs derivations and writes their reports, or says which are stale."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path

from symgum.authoring.derivation import Derivation
from symgum.authoring.scripts import BUNDLED, blaming, find_scripts, run_script
from symgum.errors import InputError, SymgumError
from symgum.proof import auditing
from symgum.proof.record import Record
from symgum.report.audits import audit_faults, with_audit
from symgum.report.files import write_files
from symgum.report.pdf import compile_pdf, require_pdflatex
from symgum.report.references import Targets
from symgum.report.rendering import draw_figures, report_files
from symgum.report.settings import Settings, project_settings

# An embedded figure, and the audit in JSON.
_NOT_COMPARED = re.compile(rb'base64,[A-Za-z0-9+/=]*|\n  "audit": \{\n(?:    .*\n)*  \},')


@dataclass
class Build:
    """`records` are by report name. `faults` are what TeX's log showed: overfull lines and broken references."""

    records: dict[str, Record] = field(default_factory=dict)
    files: list[Path] = field(default_factory=list)
    stale: list[Path] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    audits: dict[str, auditing.Audit] = field(default_factory=dict)


def build(
    *targets: str | Path,
    output: str | Path | None = None,
    settings: Settings | None = None,
    pdf: bool = False,
    check: bool = False,
    timeout: float | None = None,
    audit: bool = False,
) -> Build:
    """A target is a name, a script or a folder of scripts. Nothing is written unless everything succeeds.

    With `check`, nothing is written at all, and `stale` lists the files that a build would change.
    With `audit`, the small checker proves the results again, and `audits` says how far it got.
    """
    settings = settings or project_settings()
    folder = Path(settings.output if output is None else output)
    if pdf := pdf and not check:
        require_pdflatex()
        settings = replace(settings, formats=tuple(dict.fromkeys((*settings.formats, "tex"))))
    own = Path(settings.derivations)
    derivations = _derivations(targets or [own if own.is_dir() else BUNDLED], own, timeout)
    built = Build()
    files: dict[Path, bytes] = {}
    for name, (script, derivation) in derivations.items():
        # A worker draws while the texts are written.
        pictures = draw_figures(derivation.figures, settings.formats, settings.over(derivation.notation), blank=check)
        with blaming(script):
            record = built.records[name] = derivation.record()
        if audit:
            built.audits[name] = found = auditing.audit(record.results, timeout)
            if found.failed:
                raise SymgumError(audit_faults(found), file=str(script))
            record = with_audit(record, found)
        exports = tuple(label for label in settings.export if label in Targets(record))
        made = report_files(record, name, replace(settings, export=exports), pictures)
        if pdf:
            made[f"{name}.pdf"], faults = compile_pdf(f"{name}.tex", made, search=Path())
            built.faults += [f"{folder / name}.tex: {fault}" for fault in faults]
        if clash := next((folder / file for file in made if folder / file in files), None):
            raise InputError("two reports need this file", "rename a script or a label", str(clash))
        files |= {folder / file: content for file, content in made.items()}
    # The project's own list may name results of derivations that are not being built.
    _require_labels(set(settings.export) - set(project_settings().export if targets else ()), built.records.values())
    built.files = list(files)
    if check:
        built.stale = [path for path, content in files.items() if _is_stale(path, content)]
    else:
        write_files(files)
    return built


def _derivations(targets: Iterable[str | Path], own: Path, timeout: float | None) -> dict[str, tuple[Path, Derivation]]:
    """Each with its script, by the name of its report."""
    groups = {target: find_scripts(target, own) for target in targets}
    found: dict[str, tuple[Path, Derivation]] = {}
    done: set[Path] = set()
    for target, scripts in groups.items():
        fresh, before = [script for script in scripts if script.resolve() not in done], len(found)
        for script in fresh:
            done.add(script.resolve())
            for name, derivation in run_script(script, timeout).items():
                if name in found:
                    raise InputError(f"another script also makes a report named {name}", "rename one", str(script))
                found[name] = script, derivation
        if fresh == scripts and len(found) == before:
            remedy = 'write name = Derivation("Title") at the top level of a script'
            raise InputError("no derivation was made", remedy, str(target))
    return found


def _require_labels(wanted: set[str], records: Iterable[Record]) -> None:
    known = [label for record in records for label in Targets(record)]
    if unknown := sorted(wanted.difference(known)):
        raise InputError(f"nothing to export has the label {unknown[0]!r}", f"the labels are {', '.join(known)}")


def _is_stale(path: Path, content: bytes) -> bool:
    """Figures need only exist: their bytes change with matplotlib's version."""
    if not path.is_file():
        return True
    found = path.read_bytes().replace(b"\r\n", b"\n")
    return bool(content) and _NOT_COMPARED.sub(b"", found) != _NOT_COMPARED.sub(b"", content)
