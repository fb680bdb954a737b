"""What the app asks of the recognizer's process. The answers are `RecognizerEvent`s and heartbeats."""

from typing import NamedTuple

from yazses.core.transcript import Hints

HEARTBEAT_S = 1.0
HEARTBEAT = "alive"


class Begin(NamedTuple):
    take: int
    hints: Hints


class Feed(NamedTuple):
    take: int
    pcm: bytes


class Release(NamedTuple):
    take: int


class Finish(NamedTuple):
    take: int


class Cancel(NamedTuple):
    take: int


Request = Begin | Feed | Release | Finish | Cancel
