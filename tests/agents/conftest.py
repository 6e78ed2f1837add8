import json
import sys
from textwrap import dedent

import pytest

from starfray_agents.cli import main


@pytest.fixture
def starfray(capsys, tmp_path, monkeypatch):
    """Runs a command line in an empty folder, checks its status, and returns what it printed."""
    monkeypatch.chdir(tmp_path)

    def run(line, status=0):
        with pytest.raises(SystemExit) as stopped:
            main(line.split())
        out, errors = capsys.readouterr()
        assert stopped.value.code == status, errors
        return (json.loads(out) if "--json" in line else out) if status == 0 else errors

    return run


@pytest.fixture
def module(tmp_path, monkeypatch):
    """Writes a user's module into the working folder, and forgets it afterwards."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path.copy())
    written = []

    def write(called, source):
        written.append(called)
        (tmp_path / f"{called}.py").write_text(dedent(source))

    yield write
    for called in written:
        sys.modules.pop(called, None)
