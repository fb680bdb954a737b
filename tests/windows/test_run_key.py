import winreg

import pytest

from yazses.desktop import autostart
from yazses.desktop.windows import run_key


@pytest.fixture(autouse=True)
def own_value(monkeypatch):
    monkeypatch.setattr(run_key, "_NAME", "YazSes under test")
    yield
    autostart.set_enabled(False)


def test_login_starts_the_app_without_a_console():
    assert not autostart.is_enabled()
    autostart.set_enabled(True)
    assert autostart.is_enabled()
    assert run_key._read(run_key._RUN).replace('"', "").endswith("pythonw.exe -P -m yazses")
    autostart.set_enabled(False)
    assert not autostart.is_enabled()


def test_the_switch_in_task_manager_is_seen_and_can_be_undone():
    autostart.set_enabled(True)
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, run_key._APPROVED) as key:
        winreg.SetValueEx(key, run_key._NAME, 0, winreg.REG_BINARY, b"\x03" + bytes(11))
    assert not autostart.is_enabled()
    autostart.set_enabled(True)
    assert autostart.is_enabled()
