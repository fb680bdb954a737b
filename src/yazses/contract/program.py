"""Another program as an implementation. Whatever it does, every call here returns in bounded time."""

import os
import signal
import subprocess
import sys
from collections import deque
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Thread
from typing import IO, Any, Self, TypeVar

from msgspec import UNSET, Struct

from yazses.contract.protocol import HELLO, Handshake, NoOutputError, Reply, Request, encode
from yazses.contract.values import MAX_BYTES, cut, parse, show

START_ALLOWANCE = 3  # the handshake may take this many timeouts, since a JVM has to start first
MAX_BREAKDOWNS = 3  # a crash in one case should not hide the others, nor cost a timeout in each

M = TypeVar("M", bound=Struct)


class Program:
    """Keeps one process for all cases, and starts another only after a crash, silence or garbage."""

    def __init__(self, command: str, timeout: float) -> None:
        self._command = command
        self._timeout = timeout
        self._process: _Process | None = None
        self._breakdowns = 0
        self._requests = 0
        self._given_up = ""
        self.handshake = Handshake(command, "unknown", [])

    def __enter__(self) -> Self:
        try:
            with suppress(NoOutputError):  # every case will report it
                self._start()
        except KeyboardInterrupt:  # Ctrl+C does not reach the program, which has a session of its own
            self._stop()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._stop()

    def answer(self, unit: str, options: dict[str, Any], given: Any) -> Any:
        if self._given_up:
            raise NoOutputError(self._given_up)
        if unit not in self.handshake.units:
            raise NoOutputError(f"the implementation does not have the unit {unit}")
        process = self._process or self._start()
        self._requests += 1
        try:
            reply = process.ask(Request(self._requests, unit, options, given), Reply, self._timeout)
            if reply.id != self._requests:
                raise NoOutputError(f"answered request {self._requests} with the id {show(reply.id)}")
        except NoOutputError as error:
            self._stop()
            self._breakdowns += 1
            if self._breakdowns == MAX_BREAKDOWNS:
                self._given_up = f"not run, as the implementation broke down {MAX_BREAKDOWNS} times"
            raise NoOutputError(f"the implementation {error}") from None
        if reply.error:
            raise NoOutputError(reply.error)
        if reply.output is UNSET:
            raise NoOutputError('the reply has neither "output" nor "error"')
        return reply.output

    def _stop(self) -> None:
        if self._process:
            self._process.stop()
            self._process = None

    def _start(self) -> "_Process":
        self._process = _Process(self._command)
        try:
            self.handshake = self._process.ask(HELLO, Handshake, self._timeout * START_ALLOWANCE)
        except NoOutputError as error:
            self._given_up = f"no handshake: the implementation {error}"
            raise NoOutputError(self._given_up) from None
        return self._process


class _Process:
    """Threads do the reading and writing, since either can block for ever and Windows cannot poll pipes."""

    def __init__(self, command: str) -> None:
        pipe = subprocess.PIPE
        self._popen = subprocess.Popen(
            command, shell=True, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
        )
        self._outbox: SimpleQueue[bytes] = SimpleQueue()
        self._inbox: SimpleQueue[bytes] = SimpleQueue()
        self._last_words: deque[bytes] = deque(maxlen=1)
        self._listener = Thread(target=self._listen, args=(self._popen.stderr,), daemon=True)
        self._listener.start()
        Thread(target=self._converse, args=(self._popen.stdin, self._popen.stdout), daemon=True).start()

    def ask(self, message: Struct, shape: type[M], timeout: float) -> M:
        self._outbox.put(encode(message))
        try:
            line = self._inbox.get(timeout=timeout)
        except Empty:
            raise NoOutputError(f"gave no answer within {timeout:g} s (is each line flushed?)") from None
        if not line:
            raise NoOutputError(self._cause_of_death())
        try:
            return parse(line, shape)
        except ValueError as error:
            raise NoOutputError(
                f"sent a garbled line ({error}): {_quote(line)}; logs belong on stderr"
            ) from None

    def stop(self) -> None:
        """Closes the program's input, which asks it to end, then ends it and all that it started."""
        self._outbox.put(b"")
        with suppress(subprocess.TimeoutExpired):
            self._popen.wait(0.5)
        if sys.platform != "win32":
            with suppress(ProcessLookupError, PermissionError):  # macOS reports an ended group as the latter
                os.killpg(self._popen.pid, signal.SIGKILL)
        elif self._popen.poll() is None:
            subprocess.run(["taskkill", "/F", "/T", "/PID", str(self._popen.pid)], capture_output=True)
        self._popen.wait()

    def _converse(self, stdin: IO[bytes], stdout: IO[bytes]) -> None:
        with suppress(OSError), stdout, stdin:
            for request in iter(self._outbox.get, b""):
                stdin.write(request)
                stdin.flush()
                self._inbox.put(stdout.readline(MAX_BYTES + 1))
        self._inbox.put(b"")

    def _listen(self, stderr: IO[bytes]) -> None:
        with stderr:
            self._last_words.extend(filter(bytes.strip, iter(lambda: stderr.readline(1024), b"")))

    def _cause_of_death(self) -> str:
        try:
            cause = f"ended with status {self._popen.wait(1)}"
        except subprocess.TimeoutExpired:
            return "closed its input or output"
        self._listener.join(1)
        return f"{cause}, saying {_quote(self._last_words[0])}" if self._last_words else cause


def _quote(line: bytes) -> str:
    return cut(show(line[:1024].decode(errors="replace").strip()))
