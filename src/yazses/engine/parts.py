"""What an engine is built from."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from yazses.core.ports import Hotkeys, Microphone, Recognizer, RecognizerEvent, Typist
from yazses.core.transcript import ModelOptions

OpenRecognizer = Callable[[ModelOptions, Callable[[RecognizerEvent], None]], Recognizer]


@dataclass(frozen=True)
class Parts:
    """Whoever opened `typist` and `hotkeys` closes them, after the engine."""

    microphone: Microphone
    typist: Typist
    open_recognizer: OpenRecognizer
    state_folder: Path
    hotkeys: Hotkeys | None = None  # without them, `press`, `release` and `toggle` still work
    is_installed: Callable[[str], bool] = lambda model: True
