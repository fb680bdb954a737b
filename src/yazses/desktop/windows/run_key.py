"""The registry values that start a program at login."""

import subprocess
import sys
import winreg
from contextlib import suppress

assert sys.platform == "win32"

_NAME = "YazSes"
_RUN = r"Software\Microsoft\Windows\CurrentVersion\Run"
# Task Manager keeps its own switch here. An odd first byte means off.
_APPROVED = r"Software\Microsoft\Windows\CurrentVersion\Explorer\StartupApproved\Run"


def is_set() -> bool:
    approval = _read(_APPROVED)
    return _read(_RUN) is not None and not (isinstance(approval, bytes) and approval[0] & 1)


def write(command: list[str] | None) -> None:
    for path in (_RUN, _APPROVED):
        with suppress(FileNotFoundError), winreg.CreateKey(winreg.HKEY_CURRENT_USER, path) as key:
            winreg.DeleteValue(key, _NAME)
    if command:
        with winreg.CreateKey(winreg.HKEY_CURRENT_USER, _RUN) as key:
            winreg.SetValueEx(key, _NAME, 0, winreg.REG_SZ, subprocess.list2cmdline(command))


def _read(path: str) -> object:
    with suppress(FileNotFoundError), winreg.OpenKey(winreg.HKEY_CURRENT_USER, path) as key:
        return winreg.QueryValueEx(key, _NAME)[0]
    return None
