"""What the runner and an implementation say to each other: one JSON object a line."""

import json
from collections.abc import Iterator
from typing import IO, Annotated, Any, Protocol

import msgspec
from msgspec import UNSET, Meta, Struct

from yazses.contract.values import MAX_BYTES, parse


class Hello(Struct, frozen=True):
    """The runner's first line."""

    protocol: int


HELLO = Hello(protocol=1)


class Handshake(Struct, frozen=True):
    """The implementation's answer to Hello."""

    name: str
    contract_version: str
    units: list[str]
    platforms: Annotated[
        list[str] | None, Meta(description="Whose expectations apply where they differ. If none, all do.")
    ] = None


class Request(Struct, frozen=True):
    id: Annotated[int, Meta(description="A running number. It says nothing about the case.")]
    unit: str
    options: dict[str, Any]
    input: Any


class Reply(Struct, frozen=True, omit_defaults=True):
    """Carries the request's id, and either an output or an error."""

    id: int | None
    output: Any = UNSET
    error: str | None = None


class NoOutputError(Exception):
    """The implementation gave no output for a case. The message says why."""


class Implementation(Protocol):
    @property
    def handshake(self) -> Handshake: ...

    def answer(self, unit: str, options: dict[str, Any], given: Any) -> Any:
        """The unit's output as a JSON value. Raises NoOutputError."""


def encode(message: Struct) -> bytes:
    # ASCII only, so that a port's default charset and its idea of a line break do not matter.
    return json.dumps(msgspec.to_builtins(message)).encode("ascii") + b"\n"


def serve(implementation: Implementation, requests: IO[bytes], replies: IO[bytes]) -> None:
    """Answers each line with one line until the input ends. A bad line gets an error and stops nothing."""
    for line in _lines(requests):
        replies.write(encode(_respond(implementation, line)))
        replies.flush()


def _lines(stream: IO[bytes]) -> Iterator[bytes]:
    """The lines that are not blank. Of one over the limit only enough is kept to refuse it."""
    while line := stream.readline(MAX_BYTES + 1):
        rest = line
        while rest and not rest.endswith(b"\n"):
            rest = stream.readline(MAX_BYTES)
        if not line.isspace():
            yield line


def _respond(implementation: Implementation, line: bytes) -> Struct:
    try:
        message = parse(line, dict[str, Any])
        if "protocol" in message:
            if msgspec.convert(message, Hello) != HELLO:
                raise ValueError(f"only protocol {HELLO.protocol} is spoken here")
            return implementation.handshake
        request = msgspec.convert(message, Request)
    except ValueError as error:
        return Reply(None, error=f"bad request: {error}")
    try:
        return Reply(request.id, implementation.answer(request.unit, request.options, request.input))
    except NoOutputError as error:
        return Reply(request.id, error=str(error))
