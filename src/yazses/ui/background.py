"""Getting work off the UI thread, and its results back onto it."""

import logging
import threading
from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import suppress
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from yazses.core.errors import YazsesError
from yazses.engine.published import sentence

log = logging.getLogger(__name__)
T = TypeVar("T")


class _Relay(QObject):
    posted = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.posted.connect(self._call, Qt.ConnectionType.QueuedConnection)

    def _call(self, function: Callable[[], object]) -> None:
        function()


_relay = _Relay()  # belongs to the thread that imports this module: the UI thread


def on_ui_thread(function: Callable[..., object], *arguments: object) -> None:
    with suppress(RuntimeError):  # a job can end after the app has quit and Qt has deleted the relay
        _relay.posted.emit(partial(function, *arguments))


def in_background(
    job: Callable[[], T],
    done: Callable[[T], object] | None,
    failed: Callable[[str], object],
    queue: Executor | None = None,
) -> None:
    """Run `job` on its own thread, or in turn on `queue`. Then call `done` or `failed` on the UI thread."""

    def run() -> None:
        try:
            result = job()
        except YazsesError as error:
            on_ui_thread(failed, sentence(str(error)))
        except Exception as error:
            # Only the type: the message of an unforeseen error may quote dictated text.
            log.error("a background job failed with %s", type(error).__name__)
            on_ui_thread(failed, f"That failed unexpectedly ({type(error).__name__}). Please try again.")
        else:
            if done:
                on_ui_thread(done, result)

    if queue:
        queue.submit(run)
    else:
        threading.Thread(target=run, name="ui-job", daemon=True).start()
