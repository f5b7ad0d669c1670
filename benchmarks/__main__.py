"""Times symgum beside its peers: python -m benchmarks [NAME...]. Exits with 1 if a goal is missed."""

import subprocess
import sys
from importlib import import_module
from pathlib import Path

from benchmarks.harness import table

HERE = Path(__file__).parent
names = sys.argv[1:] or sorted(file.stem for file in HERE.glob("[!_]*.py") if "\ndef measure(" in file.read_text())
if len(names) > 1:  # a process for each, so that none finds another's caches warm
    sys.exit(max([subprocess.call([sys.executable, "-m", "benchmarks", name]) for name in names]))
rows = import_module(f"benchmarks.{names[0]}").measure()
print(f"### {names[0]}\n\n{table(rows)}\n", flush=True)
sys.exit(any(row.misses for row in rows))
