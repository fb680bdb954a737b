"""The recognizer's own process. It ends when the app does, and any fault in it ends it too."""

import ctypes
import os
import sys
import threading
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any, Protocol

from yazses.child import act_as_child
from yazses.core.errors import YazsesError
from yazses.core.ports import ModelDownloading, ModelFailed, ModelReady
from yazses.core.transcript import ModelOptions
from yazses.speech import store
from yazses.speech.messages import HEARTBEAT, HEARTBEAT_S

if TYPE_CHECKING:
    from yazses.speech.scheduler import Scheduler

_STUCK_PASS_S = 120  # far beyond the largest model on a slow machine


class Pipe(Protocol):
    def send(self, obj: Any) -> None: ...

    def recv(self) -> Any: ...


def serve(options: ModelOptions, requests: Pipe, events: Pipe) -> None:
    act_as_child()
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # numpy's idle threads would spin beside the model's
    _Worker(requests, events).run(options)


class _Worker:
    def __init__(self, requests: Pipe, events: Pipe) -> None:
        self._requests, self._events = requests, events
        self._sending = threading.Lock()
        self._scheduler: Scheduler | None = None

    def run(self, options: ModelOptions) -> None:
        _start(self._beat)
        try:
            store.fetch(options.model, lambda done, total: self._emit(ModelDownloading(done, total)))
            from yazses.speech.model import load_model
            from yazses.speech.scheduler import Scheduler

            model = load_model(options)
        except YazsesError as error:
            self._emit(ModelFailed(str(error)))
            return
        scheduler = self._scheduler = Scheduler(model, self._emit)
        self._emit(ModelReady(options.model, model.device))
        _start(lambda: self._listen(scheduler))
        scheduler.run()

    def _listen(self, scheduler: "Scheduler") -> None:
        while True:
            scheduler.handle(self._requests.recv())

    def _beat(self) -> None:
        while not self._scheduler or self._scheduler.pass_seconds < _STUCK_PASS_S:
            self._emit(HEARTBEAT)
            time.sleep(HEARTBEAT_S)
            if self._scheduler and self._scheduler.idle:
                _return_freed_memory()

    def _emit(self, message: object) -> None:
        with self._sending:
            self._events.send(message)


def _return_freed_memory() -> None:
    """glibc would keep what loading and the full-window redo used: hundreds of megabytes."""
    if sys.platform == "linux":
        with suppress(AttributeError):  # other C libraries lack the call, and the habit
            ctypes.CDLL(None).malloc_trim(0)


def _start(essential: Callable[[], None]) -> None:
    def run() -> None:
        try:
            essential()
        except (EOFError, ConnectionError):
            pass  # the app has gone
        except Exception as error:  # its message could quote what was said
            traceback.print_tb(error.__traceback__)
            print(type(error).__name__, file=sys.stderr, flush=True)
        finally:
            os._exit(1)

    threading.Thread(target=run, daemon=True).start()
