import subprocess
import sys

import pytest

import claimscope
from tests.both_stores import new_location  # noqa: F401


@pytest.fixture(scope="module")
def indexed(new_location):  # noqa: F811
    """Makes an index of the given records, on each store."""
    made = []

    def index_of(records):
        made.append(claimscope.open(new_location()))
        assert made[-1].add(records, workers=0).failures == []
        return made[-1]

    yield index_of
    for index in made:
        index.close()


@pytest.fixture(scope="session")
def cli():
    def run(*arguments, stdin="", status=0):
        command = [sys.executable, "-m", "claimscope", *map(str, arguments)]
        done = subprocess.run(command, input=stdin, capture_output=True, text=True)
        assert done.returncode == status, done.stderr
        assert "Traceback" not in done.stderr
        return done.stderr if status else done.stdout

    return run
