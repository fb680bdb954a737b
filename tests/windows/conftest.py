"""These tests need a Windows Python: Windows itself, or scripts/test-wine."""

import sys
from contextlib import closing

import pytest

from yazses import desktop

if sys.platform == "win32":
    from tests.support.win32 import EditControl
else:
    collect_ignore_glob = ["test_*.py"]


@pytest.fixture
def box(request):
    with closing(EditControl(*getattr(request, "param", ()))) as box:
        yield box


@pytest.fixture
def typist():
    with closing(desktop.open_typist()) as typist:
        yield typist
