import subprocess
import sys

import pytest

from yazses import control
from yazses.config import paths


@pytest.fixture(autouse=True)
def own_channel(tmp_path, monkeypatch):
    monkeypatch.setattr(paths, "runtime_folder", lambda: tmp_path)


def test_another_process_reaches_the_app_through_a_named_pipe(tmp_path):
    client = f"""
from pathlib import Path
from yazses import control
control.paths.runtime_folder = lambda: Path({str(tmp_path)!r})
print(control.request("status")["state"])
"""
    with control.only_instance(), control.serving({"status": lambda: {"state": "idle"}}):
        assert subprocess.check_output([sys.executable, "-c", client], text=True) == "idle\n"


def test_a_second_app_is_refused():
    with control.only_instance(), pytest.raises(control.AlreadyRunningError), control.only_instance():
        pass
