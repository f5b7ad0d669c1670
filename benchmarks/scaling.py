"""One feature through the command and the API, at a usual size and at a larger one."""

import tempfile
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from benchmarks.harness import SYMGUM, Row, Timing, time_call, time_process


@dataclass(frozen=True)
class Feature:
    """`case` has a slot for the size. `files` gives the inputs, and `call` and `options` say what to do with them."""

    case: str
    sizes: tuple[int, int]
    files: Callable[[int], Sequence[str]]
    call: Callable[..., object]  # takes the size and the paths
    options: Callable[[int], Sequence[str]] | None = lambda _: ()  # None if there is no command


def scaling_rows(command: str, feature: Feature) -> list[Row]:
    """The larger size has the usual one as its peer. Each input is timed once, so that nothing is remembered."""
    rows: list[Row] = []
    usual: dict[str, Timing] = {}
    for size in feature.sizes:
        with tempfile.TemporaryDirectory() as folder:
            texts = feature.files(size)
            paths = [Path(folder, f"input{n}.txt") for n in range(len(texts))]
            for path, text in zip(paths, texts, strict=True):
                path.write_text(text)
            timings = {"API": time_call(lambda size=size, paths=paths: feature.call(size, *paths))}
            if feature.options:
                arguments = [SYMGUM, command, *paths, *feature.options(size)]
                timings["command"] = time_process(arguments, 1, Path(folder), statuses=(0, 1))
        for interface, timing in timings.items():
            peer = usual.get(interface)
            name = f"symgum on {feature.sizes[0]:,}" * bool(peer)
            rows.append(Row(feature.case.format(f"{size:,}"), interface, timing, name, peer))
        usual = timings
    return rows
