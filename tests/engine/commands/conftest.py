import json

import pytest

from engine.commands.cli import run_command


@pytest.fixture
def stumpwise(capsys):
    """Runs a command, and gives its JSON, its output or, when it refuses, its message."""

    def run(*arguments, status=0):
        assert run_command([str(each) for each in arguments]) == status
        printed = capsys.readouterr()
        return json.loads(printed.out) if "--json" in arguments else printed[bool(status)]

    return run
