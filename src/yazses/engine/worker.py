"""A thread that runs jobs in order, and outlives any one of them."""

import queue
import threading
import traceback
from collections.abc import Callable

from yazses.core.errors import YazsesError
from yazses.engine.published import sentence

Job = Callable[[], None]


class Worker:
    def __init__(
        self,
        name: str,
        on_failure: Callable[[str], None],
        patience: Callable[[], float | None] = lambda: None,
        when_idle: Job = lambda: None,
    ) -> None:
        """`when_idle` runs whenever no job has come for `patience()` seconds."""
        self._jobs = queue.SimpleQueue[Job | None]()
        self._on_failure, self._patience, self._when_idle = on_failure, patience, when_idle
        self._thread = threading.Thread(target=self._run, name=name, daemon=True)

    def start(self) -> None:
        self._thread.start()

    def submit(self, job: Job) -> None:
        self._jobs.put(job)

    def attempt(self, job: Job) -> None:
        """Run `job` here and now, and report a failure instead of raising it."""
        try:
            job()
        except YazsesError as error:
            self._on_failure(sentence(str(error)))
        except Exception as error:
            traceback.print_tb(error.__traceback__)  # without the message, which could quote dictated text
            self._on_failure(f"Something went wrong inside YazSes ({type(error).__name__}).")

    def close(self, timeout_s: float) -> None:
        """Finish the jobs submitted so far, waiting at most `timeout_s` for them."""
        self._jobs.put(None)
        if self._thread.is_alive():
            self._thread.join(timeout_s)

    def _next(self) -> Job | None:
        try:
            return self._jobs.get(timeout=self._patience())
        except queue.Empty:
            return self._when_idle

    def _run(self) -> None:
        while job := self._next():
            self.attempt(job)
            del job  # it may hold a recording
