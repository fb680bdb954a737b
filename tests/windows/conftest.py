"""These tests run in a Windows Python: on Windows, or through scripts/test-wine.sh."""

import subprocess
import sys
from contextlib import closing

import pytest

from tests.support.waiting import wait_until
from tests.support.windows import PROGRAMS, TextBox
from yazses import desktop

collect_ignore_glob = [] if sys.platform == "win32" else ["test_*.py"]


class EditControl(TextBox):
    def __init__(self, *arguments):
        command = [sys.executable, PROGRAMS / "edit_control.py", *arguments]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        wait_until(self.has_focus, "the edit control to get the focus")

    def keys(self):
        """The virtual-key codes of the presses that reached it."""
        return self._ask("keys")

    def stall(self, stalled):
        self._ask("stall", stalled)


@pytest.fixture
def box(request):
    with closing(EditControl(*getattr(request, "param", ()))) as box:
        yield box


@pytest.fixture
def typist():
    with closing(desktop.open_typist()) as typist:
        yield typist
