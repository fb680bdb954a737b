"""What the windows need from parts of the app that they may not import. `cli.services` provides it."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from threading import Event
from typing import Literal, Protocol

from msgspec import Struct

from yazses.config.settings import Settings
from yazses.core.checks import Check
from yazses.core.ports import Hotkeys, Microphone
from yazses.core.text.options import Phrases


class Model(Struct, frozen=True):
    name: str
    note: str
    download_mb: int
    multilingual: bool
    installed: bool


class Desktop(Struct, frozen=True):
    overlay_safe: bool = False  # a window can be shown without taking the focus
    key: str = ""  # what to hold, where the desktop cannot use the configured key
    advice: str = ""  # permissions to grant, or lines to add to the compositor's settings


class FileProgress(Struct, frozen=True):
    recording: Path
    done: float | None = 0.0  # 0 to 1, or None where the length is not known
    saved: Path | None = None
    problem: str = ""  # with `saved`: why the text is only a part


class Services(Protocol):
    """Calls block, and so belong on another thread, unless they say otherwise."""

    hotkeys: Hotkeys
    microphone: Microphone

    def microphone_names(self) -> list[str]: ...

    def match_microphone(self, preferred: Sequence[str], connected: Sequence[str]) -> str:
        """The one that a dictation would use, or "" for the default. Does not block."""

    def models(self) -> list[Model]: ...

    def fetch_model(self, name: str, cancel: Event) -> Iterator[tuple[int, int]]:
        """Yield the bytes done and the bytes in all."""

    def remove_model(self, name: str) -> None: ...

    def transcribe(
        self,
        recordings: list[Path],
        format_name: str,
        folder: Path | None,
        settings: Settings,
        words: Phrases,
        cancel: Event,
    ) -> Iterator[FileProgress]: ...

    def desktop(self, settings: Settings) -> Desktop: ...

    def check_up(self) -> Iterator[Check]: ...

    def starts_at_login(self) -> bool: ...

    def start_at_login(self, enabled: bool) -> None: ...

    def play(self, cue: Literal["start", "stop"]) -> None:
        """Does not block."""

    def quieten(self, mode: Literal["keep", "lower", "pause"]) -> None:
        """What other audio does from now on. Does not block."""

    def close(self) -> None: ...
