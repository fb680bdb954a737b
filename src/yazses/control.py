"""The channel by which commands drive the running app: a socket, or on Windows a named pipe.

Only the user can open it. The socket lies in a folder that nobody else may enter, and Windows lets only
a pipe's creator write to it. A request is a command's name, and the reply a JSON object.
"""

import json
import os
import sys
import threading
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from multiprocessing import connection
from pathlib import Path
from typing import Any

from yazses.config import paths
from yazses.core.errors import NotRunningError, SetupError, YazsesError

MAX_REQUEST_BYTES = 256
_TIMEOUT_S = 10

Reply = dict[str, Any]
Handlers = Mapping[str, Callable[[], Reply | None]]


class AlreadyRunningError(YazsesError):
    pass


def address() -> str:
    folder = _private_folder()
    if sys.platform == "win32":
        return rf"\\.\pipe\yazses-{zlib.crc32(bytes(folder)):x}"  # pipe names are shared by all users
    return str(folder / "control")


def request(name: str) -> Reply:
    try:
        with connection.Client(address()) as channel:
            channel.send_bytes(name.encode())
            if not channel.poll(_TIMEOUT_S):
                raise YazsesError("the app does not answer: end its process and start it again")
            reply: Reply = json.loads(channel.recv_bytes())
    except (OSError, EOFError):
        raise NotRunningError("the app is not running: start it with `yazses`") from None
    if "error" in reply:
        raise YazsesError(reply["error"])
    return reply


@contextmanager
def only_instance(patience_s: float = 0) -> Iterator[None]:
    """Raises AlreadyRunningError. The system drops the lock when its holder dies, so it is never stale."""
    import filelock  # slow to import, and clients have no use for it

    lock = filelock.FileLock(_private_folder() / "lock", timeout=patience_s)
    try:
        lock.acquire()
    except filelock.Timeout:
        raise AlreadyRunningError("the app is already running") from None
    except OSError as error:
        raise SetupError(f"cannot write {lock.lock_file}: {error.strerror}") from None
    try:
        yield
    finally:
        lock.release()


def quit_app() -> None:
    """Returns once the app has made way, so that it can be started again at once."""
    request("quit")
    with suppress(AlreadyRunningError), only_instance(_TIMEOUT_S):
        pass


@contextmanager
def serving(handlers: Handlers) -> Iterator[None]:
    """Answer requests on other threads. For the holder of `only_instance`."""
    try:
        if sys.platform != "win32":
            Path(address()).unlink(missing_ok=True)  # left by a crash
        listener = connection.Listener(address(), backlog=64)
    except OSError as error:
        raise SetupError(f"cannot open the control channel {address()}: {error.strerror or error}") from None
    with listener:
        threading.Thread(target=_accept, args=(listener, handlers), name="control", daemon=True).start()
        yield


def _accept(listener: connection.Listener, handlers: Handlers) -> None:
    with suppress(OSError):  # the listener has been closed
        while True:
            # A thread each, so that a client that stalls holds up nobody else.
            threading.Thread(target=_answer, args=(listener.accept(), handlers), daemon=True).start()


def _answer(channel: Any, handlers: Handlers) -> None:
    with channel, suppress(OSError, EOFError, ValueError):
        if not channel.poll(_TIMEOUT_S):
            return
        name = channel.recv_bytes(MAX_REQUEST_BYTES).decode(errors="replace")
        try:
            if name not in handlers:
                raise YazsesError("the running app does not know this command: quit it and start it again")
            reply = handlers[name]() or {}
        except YazsesError as error:
            reply = {"error": str(error)}
        channel.send_bytes(json.dumps(reply).encode())


def _private_folder() -> Path:
    try:
        folder = paths.runtime_folder()
        folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.mkdir(mode=0o700, exist_ok=True)
        if sys.platform != "win32":
            if folder.lstat().st_uid != os.getuid():
                raise SetupError(f"{folder} belongs to another user: set XDG_RUNTIME_DIR to your own folder")
            folder.chmod(0o700)
    except OSError as error:
        raise SetupError(f"no runtime folder ({error}): set XDG_RUNTIME_DIR to your own") from None
    return folder
