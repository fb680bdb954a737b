"""Runs `yazses` as a user would, with no desktop."""

import os
import subprocess
import sys
from contextlib import chdir
from unittest.mock import patch

import pytest

from yazses import cli


@pytest.fixture
def yazses(tmp_path, capfd):
    """Runs in `tmp_path`, which is also the config folder. Downloaded models are shared.

    Only a command that is given environment variables gets a process of its own: imports take a second.
    """

    def run(*arguments, status=0, **variables):
        environment = {"XDG_CONFIG_HOME": str(tmp_path), "LC_ALL": "C.UTF-8"} | variables
        arguments = ["yazses", *map(str, arguments)]
        with chdir(tmp_path), patch.dict(os.environ, environment), patch("sys.argv", arguments):
            if variables:
                returncode = subprocess.run([sys.executable, "-m", *arguments]).returncode
            else:
                with pytest.raises(SystemExit) as ended:
                    cli.main()
                returncode = ended.value.code or 0
        done = subprocess.CompletedProcess(arguments, returncode, *capfd.readouterr())
        assert done.returncode == status, done.stdout + done.stderr
        assert "Traceback" not in done.stderr
        return done

    return run
