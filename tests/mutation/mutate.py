"""Mutation testing: python tests/mutation/mutate.py FILE... --tests PATH...

Each mutant runs in a forked process against the tests that reach its line, the quickest first. The exit status is 1
if one survives that `survivors/` does not explain. Times are processor time, so a busy machine changes nothing.
"""

import argparse
import gc
import importlib
import os
import pickle
import signal
import sys
import time
import warnings
from collections import Counter
from pathlib import Path

import pytest
from _pytest.runner import runtestprotocol
from mutants import index_functions, mutants

SURVIVORS = Path(__file__).with_name("survivors")
SLOW_IMPORTS = ("numpy", "z3", "sympy", "scipy.linalg", "symgum.proof.judging", "symgum.authoring.derivation")
STALL = 5  # a mutant that takes this many times longer than the original has hung


def forked(function, seconds):
    """The function's result in a copy of this process, or None if that dies or takes too long."""
    reader, writer = os.pipe()
    if not (child := os.fork()):
        try:
            signal.setitimer(signal.ITIMER_PROF, seconds)
            os.write(writer, pickle.dumps(function()))
        finally:
            os._exit(0)
    os.close(writer)
    with open(reader, "rb") as pipe:
        data = pipe.read()
    os.waitpid(child, 0)
    return pickle.loads(data) if data else None


def passes(test):
    test.repr_failure = test._repr_failure_py = lambda *_, **__: ""  # rendering a traceback outlasts most tests
    return not any(report.failed for report in runtestprotocol(test, log=False))


def explained(path):
    """A line of `survivors/PACKAGE.FILE.txt` is a reason, and the indented lines under it are its mutants."""
    notes = SURVIVORS / f"{'.'.join(path.with_suffix('').parts[1:])}.txt"
    lines = notes.read_text(encoding="utf-8").splitlines() if notes.exists() else []
    return {line.strip() for line in lines if line.startswith(" ")}


class Mutation:
    def __init__(self, options):
        self.options, self.unexplained = options, 0
        self.files = {str(path.resolve()) for path in options.files}

    def reach(self, test):
        lines, start = set(), time.process_time()

        def trace(frame, *_):
            lines.add((frame.f_code.co_filename, frame.f_lineno))
            return trace

        sys.settrace(lambda frame, *_: trace if frame.f_code.co_filename in self.files else None)
        passed = passes(test)
        sys.settrace(None)
        return passed, time.process_time() - start, lines

    def pytest_runtestloop(self, session):
        for name in (*SLOW_IMPORTS, *(".".join(path.with_suffix("").parts) for path in self.options.files)):
            importlib.import_module(name)
        index_functions()
        gc.freeze()
        self.tests = []
        for test in session.items:
            passed, seconds, lines = forked(lambda: self.reach(test), self.options.budget) or (True, 0, ())  # noqa: B023
            if not passed:
                print(f"fails already: {test.nodeid}")
            elif lines:
                self.tests.append((seconds, test, lines))
        self.tests.sort(key=lambda entry: entry[0])
        for path in self.options.files:
            self.mutate(path, session.config.cache)
        return True

    def mutate(self, path, cache):
        known, key = explained(path), f"mutation/{path}"
        killed = set(cache.get(key, [])) if self.options.again else set()
        counts, self.killers = Counter(), Counter()
        for mutant in mutants(path):
            if mutant.name in known and self.options.again:
                outcome = "survived"
            else:
                outcome = "killed" if mutant.name in killed else self.outcome(mutant)
            if outcome == "killed":
                killed.add(mutant.name)
            elif mutant.name in known:
                known.remove(mutant.name)
                outcome = "explained"
            else:
                print(f"{outcome} {path.name}:{mutant.lines[-1]}    {mutant.name}", flush=True)
            counts[outcome] += 1
        cache.set(key, sorted(killed))
        for name in sorted(known):
            print(f"needs no explanation in {path.name}:    {name}")
        self.unexplained += counts["survived"] + counts["unreached"]
        print(f"{path}: {counts.total()} mutants, " + ", ".join(f"{n} {name}" for name, n in sorted(counts.items())))

    def outcome(self, mutant):
        file, is_table = str(mutant.path.resolve()), not hasattr(mutant.statement, "args")
        lines = {(file, line) for line in (range(mutant.statement.lineno + 999) if is_table else mutant.lines)}
        reaching = [(seconds, test) for seconds, test, reached in self.tests if not lines.isdisjoint(reached)]
        if not reaching:
            return "unreached"
        reaching.sort(key=lambda entry: entry[0] / (1 + 10 * self.killers[entry[1]]))

        def first_failure():
            try:
                mutant.install()
            except Exception as error:  # a fault of this tool must not count as a kill
                print(f"cannot install {mutant.name}: {error!r}", flush=True)
                return -1
            for n, (seconds, test) in enumerate(reaching):
                if time.process_time() > self.options.budget:
                    break
                signal.setitimer(signal.ITIMER_PROF, STALL * seconds + 0.5)
                if not passes(test):
                    return n
            return -1

        found = forked(first_failure, 1)
        if found is not None and found >= 0:
            self.killers[reaching[found][1]] += 1
        return "survived" if found == -1 else "killed"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="source files, from the root of the repository")
    parser.add_argument("--tests", nargs="+", required=True)
    parser.add_argument(
        "--budget", type=float, default=2, help="seconds of tests for one mutant; slower ones are left out"
    )
    parser.add_argument("--again", action="store_true", help="skip mutants that are explained or were killed before")
    mutation = Mutation(parser.parse_args())
    warnings.simplefilter("ignore", SyntaxWarning)
    arguments = [*mutation.options.tests, "-qq", "-s", "-p", "no:xdist", "-p", "no:logging", "--no-header"]
    sys.exit(pytest.main(arguments, plugins=[mutation]) or bool(mutation.unexplained))
