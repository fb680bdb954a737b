"""What the engine tells whoever shows it."""

from typing import Literal

from msgspec import Struct

from yazses.core.text.edits import Edit

State = Literal["loading", "idle", "recording", "transcribing", "paused", "error"]


class Status(Struct, frozen=True):
    state: State
    model: str
    language: str
    listening: bool = False  # samples really flow
    hands_free: bool = False
    problem: str = ""  # cause and fix, in the error state
    download: float | None = None  # 0 to 1 while the model is being fetched
    recognizer_pid: int | None = None
    recent_latency_ms: tuple[int, ...] = ()  # release to text, oldest first
    kept: int = 0  # recordings that are waiting for `Engine.recover`


class Level(Struct, frozen=True):
    level: float  # 0 to 1, for a meter


class Preview(Struct, frozen=True):
    text: str  # never published for a password field


class NothingHeard(Struct, frozen=True):
    pass


class Notice(Struct, frozen=True):
    message: str  # never holds dictated text
    offer: Literal["again", "recover", "smaller_model"] | None = None  # what one click can do about it


class Dictated(Struct, frozen=True):
    """A finished dictation, typed or kept. Never published for a password field."""

    text: str
    verbatim: str
    edits: tuple[Edit, ...]
    language: str
    app: str
    delivered: bool


Published = Status | Level | Preview | NothingHeard | Notice | Dictated


def sentence(message: str) -> str:
    """An error's clause as a sentence for a `Notice`."""
    return message[:1].upper() + message[1:].rstrip(".") + "."
