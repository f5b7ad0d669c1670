"""`symgum check` beside math-verify, and on long documents.

MATH_VERIFY_PYTHON names an interpreter that has math-verify. CHECK_STEPS names a JSON-lines file of steps with `lhs`,
`rel`, `rhs` and `assume`, and CHECK_DOCUMENTS a folder of Markdown documents; without them, both are generated.
"""

import json
import os
import random
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.harness import SYMGUM, Row, Timing, import_sympy, time_call, time_process

_PEER = """
import json, sys
from math_verify import parse, verify
for step in map(json.loads, open(sys.argv[1])):
    verify(parse(f"${step['lhs']}$"), parse(f"${step['rhs']}$"))
"""
_LETTERS = ["a", "b", "c", "u", "v", "w", r"\mu", r"\tau", r"\theta", r"\lambda", r"\kappa", r"\rho"]
# True chains in the symbols @P, @Q and @R and the numbers @J and @K.
_CHAINS = [
    [
        r"(@P + @J @Q)^2 - @K @R",
        r"@P^2 + 2 \cdot @J @P @Q + @J^2 @Q^2 - @K @R",
        r"@P (@P + 2 \cdot @J @Q) + (@J @Q)^2 - @K @R",
    ],
    [
        r"\frac{@J}{@P} + \frac{@K}{@P + @Q}",
        r"\frac{@J (@P + @Q) + @K @P}{@P (@P + @Q)}",
        r"\frac{(@J + @K) @P + @J @Q}{@P^2 + @P @Q}",
    ],
    [r"\exp(@J @P - @Q) \exp(@K @Q)", r"\exp(@J @P - @Q + @K @Q)", r"\exp(@J @P) \exp((@K - 1) @Q)"],
    [
        r"\sum_{i=1}^n (x_i - @J @P)^2",
        r"\sum_{i=1}^n (x_i^2 - 2 \cdot @J @P x_i + @J^2 @P^2)",
        r"\sum_{i=1}^n x_i^2 - 2 \cdot @J @P \sum_{i=1}^n x_i + @J^2 n @P^2",
    ],
    [
        r"\frac{d}{dt} \frac{@J t}{@P + @K t}",
        r"\frac{@J (@P + @K t) - @J \cdot @K t}{(@P + @K t)^2}",
        r"\frac{@J @P}{(@P + @K t)^2}",
    ],
    [r"\log \frac{@J @P^2}{@Q^2}", r"\log (@J @P^2) - \log (@Q^2)", r"\log @J + \log (@P^2) - \log (@Q^2)"],
]


def _chain(chance: random.Random) -> list[str]:
    """One chain in twenty has a wrong sign in its last line."""
    values = dict(zip("PQR", chance.sample(_LETTERS, 3), strict=True)) | {n: str(chance.randint(2, 99)) for n in "JK"}
    sides = list(chance.choice(_CHAINS))
    for name, value in values.items():
        sides = [side.replace(f"@{name}", value) for side in sides]
    return [*sides[:-1], sides[-1].replace(" + ", " - ", chance.random() < 0.05)]


def _document(path: Path, steps: int, seed: int) -> Path:
    chance = random.Random(seed)
    chains = (" \\\\\n&= ".join([f"S_{{{n}}}", *_chain(chance)]) for n in range(steps // 3))
    path.write_text("".join(f"We then find\n\\begin{{align}}\n{chain}\n\\end{{align}}\n" for chain in chains))
    return path


def _beside_peer(folder: Path) -> Row:
    listed = Path(os.environ.get("CHECK_STEPS") or folder / "steps.jsonl")
    if "CHECK_STEPS" not in os.environ:
        chance = random.Random(0)
        pairs = (_chain(chance)[1:] for _ in range(160))
        listed.write_text("".join(json.dumps({"lhs": a, "rel": "=", "rhs": b, "assume": []}) + "\n" for a, b in pairs))
    files = []
    for n, step in enumerate(map(json.loads, listed.read_text(encoding="utf-8").splitlines())):
        assumed = "".join(f"<!-- symgum: assume {latex} -->\n" for latex in step["assume"])
        files.append(file := folder / f"step{n}.md")
        file.write_text(f"${step.get('macros', ' ')}$\n{assumed}$${step['lhs']} {step['rel']} {step['rhs']}$$\n")
    ours = time_process([SYMGUM, "check", "--identities", *files], statuses=(0, 1))
    python = os.environ.get("MATH_VERIFY_PYTHON")
    peer = time_process([python, "-c", _PEER, listed], repeat=1) if python else None
    return Row(f"check {len(files)} separate steps", "command", ours, "math-verify", peer, 0.1)


def measure() -> list[Row]:
    from symgum import check

    sympy = "import sympy", import_sympy()
    with TemporaryDirectory() as name:
        folder = Path(name)
        short, usual, long = (
            time_process([SYMGUM, "check", _document(folder / f"{steps}.tex", steps, steps)], 1, statuses=(0, 1))
            for steps in (30, 1000, 10_000)
        )
        fresh = _document(folder / "fresh.tex", 1000, 1)
        rows = [
            _beside_peer(folder),
            Row("check 30 steps", "command", short, *sympy),
            Row("check 1,000 steps", "command", usual, *sympy, 20),
            Row("check 1,000 steps", "API", time_call(lambda: check(fresh)), *sympy, 20),
            Row("check 10,000 steps", "command", long, "symgum on 1,000", usual, 12),
        ]
    if real := os.environ.get("CHECK_DOCUMENTS"):
        files = sorted(Path(real).glob("*.md"))
        whole = time_process([SYMGUM, "check", *files], 1, statuses=(0, 1))
        count = len(check(*files).steps)
        scaled = Timing(whole.seconds * 1000 / count, whole.megabytes)
        rows.append(Row(f"check real documents, per 1,000 of {count:,} steps", "command", scaled, *sympy, 20))
    return rows
