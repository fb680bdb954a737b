import os
import random
import socket
import stat
import struct
import subprocess
import tempfile
from pathlib import Path

import pytest

from yazses import control
from yazses.config import paths
from yazses.core.errors import NotRunningError, YazsesError


@pytest.fixture(autouse=True)
def runtime_folder(monkeypatch):
    with tempfile.TemporaryDirectory() as folder:
        monkeypatch.setenv("XDG_RUNTIME_DIR", folder)
        yield Path(folder)


@pytest.fixture
def served():
    with control.serving({"status": lambda: {"state": "idle"}}):
        yield


def connect():
    channel = socket.socket(socket.AF_UNIX)
    channel.connect(control.address())
    return channel


def test_a_stale_socket_means_not_running_and_is_replaced():
    with socket.socket(socket.AF_UNIX) as crashed:
        crashed.bind(control.address())
    with pytest.raises(NotRunningError):
        control.request("status")
    with control.serving({"status": lambda: {"state": "idle"}}):
        assert control.request("status") == {"state": "idle"}


@pytest.mark.filterwarnings("error")
def test_an_unusual_runtime_folder_adds_no_warning_to_a_message(runtime_folder, monkeypatch):
    runtime_folder.chmod(0o755)
    assert Path(control.address()).parent.parent == runtime_folder
    monkeypatch.delenv("XDG_RUNTIME_DIR")
    assert paths.runtime_folder().name == "yazses"


def test_the_lock_admits_one_instance_at_a_time():
    with control.only_instance(), pytest.raises(control.AlreadyRunningError), control.only_instance():
        pass
    with control.only_instance():
        pass


def test_an_unknown_command_is_an_error(served):
    with pytest.raises(YazsesError, match="does not know"):
        control.request("dance")


def test_an_oversized_request_is_dropped_unread(served):
    with connect() as channel:
        channel.sendall(struct.pack("!i", 2**31 - 1))
        assert channel.recv(1) == b""


@pytest.mark.filterwarnings("error::pytest.PytestUnhandledThreadExceptionWarning")
def test_garbled_and_stalled_clients_disturb_nobody(served):
    rng = random.Random(0)
    with connect() as stalled:
        stalled.sendall(b"\0\0")
        for _ in range(200):
            with connect() as garbled:
                size = rng.choice((-2, -1, 0, 3, 6, 40, 300))
                garbled.sendall(struct.pack("!i", size) + rng.randbytes(rng.randrange(50)))
        assert control.request("status") == {"state": "idle"}


def test_another_user_cannot_reach_the_channel(runtime_folder, served):
    folder = Path(control.address()).parent
    assert folder.parent == runtime_folder and stat.S_IMODE(folder.stat().st_mode) == 0o700
    if os.getuid() == 0:  # only root can try it as somebody else
        runtime_folder.chmod(0o755)
        attempt = subprocess.run(
            ["stat", folder / "control"], user=65534, capture_output=True, env={"LC_ALL": "C"}
        )
        assert b"Permission denied" in attempt.stderr
