"""The desktop of a Windows Python. It is not private: on Windows itself, keep your hands off the keys."""

import subprocess
import sys
from contextlib import ExitStack

from tests.support.waiting import wait_until
from tests.support.windows import PROGRAMS, TextBox
from yazses import desktop


class WindowsSession(ExitStack):
    open_typist = staticmethod(desktop.open_typist)

    def export(self, monkeypatch):
        """The test process is in this session already."""

    def text_box(self):
        return EditControl()


class EditControl(TextBox):
    def __init__(self, *arguments):
        command = [sys.executable, PROGRAMS / "edit_control.py", *arguments]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        wait_until(self.has_focus, "the edit control to get the focus")

    def presses(self):
        """The virtual-key codes that reached it."""
        return self._ask("presses")

    def stall(self, stalled):
        self._ask("stall", stalled)
