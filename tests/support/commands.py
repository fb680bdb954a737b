"""Runs `yazses` as a user would, with no desktop."""

import os
import subprocess
import sys

import pytest


@pytest.fixture
def yazses(tmp_path):
    """Runs in `tmp_path`, which is also the config folder. Downloaded models are shared."""

    def run(*arguments, status=0, **variables):
        environment = os.environ | {"XDG_CONFIG_HOME": str(tmp_path), "LC_ALL": "C.UTF-8"} | variables
        command = [sys.executable, "-m", "yazses", *map(str, arguments)]
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, encoding="utf-8")
        assert done.returncode == status, done.stdout + done.stderr
        assert "Traceback" not in done.stderr
        return done

    return run
