"""Fixtures for tests that need a desktop."""

import pytest

from tests.support.notifications import Notifications
from tests.support.x11 import X11Session


@pytest.fixture
def x11(monkeypatch):
    """A fresh X11 desktop, which the test process uses too."""
    with X11Session() as session:
        session.export(monkeypatch)
        yield session


@pytest.fixture
def desktop(x11):
    """`x11` with a tray, a microphone and `.notifications`: all that the app needs."""
    x11.start_tray()
    x11.start_sound()
    x11.notifications = Notifications(x11)
    return x11
