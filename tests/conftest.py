import os
import shutil

import pytest


@pytest.fixture(scope="session")
def need():
    """`need("pandoc")` gives the program's path. Without it the test skips, or fails where tools are required."""

    def find(program):
        if (path := shutil.which(program)) is None:
            (pytest.fail if os.environ.get("SYMGUM_REQUIRE_TOOLS") else pytest.skip)(f"{program} is not installed")
        return path

    return find


@pytest.fixture(scope="session")
def seeds():
    """The first few seeds, or for a long run those in `SYMGUM_SEEDS=first:last`."""
    return lambda few: range(*map(int, os.environ.get("SYMGUM_SEEDS", f"0:{few}").split(":")))
