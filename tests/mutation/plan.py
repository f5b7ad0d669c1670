"""Mutates all the trusted code, or some of its parts: python tests/mutation/plan.py [PART...]"""

import re
import subprocess
import sys
import tomllib
from pathlib import Path

HERE = Path(__file__).parent
PARTS = tomllib.loads((HERE / "trusted.toml").read_text(encoding="utf-8"))


def paths(root, patterns):
    for stem, names in re.findall(r"([\w/]+)(?:\{(.*?)\})?", patterns):
        yield from (f"{root}/{stem}{name}.py" for name in names.split(","))


if __name__ == "__main__":
    failures = [
        subprocess.call(
            [sys.executable, HERE / "mutate.py", *paths("symgum", group["files"]), "--budget", "4"]
            + ["--tests", *paths("tests", group["tests"])]
        )
        for part in sys.argv[1:] or PARTS
        for group in PARTS[part]
    ]
    sys.exit(any(failures))
