"""Which recognizer is running, and how its model is doing."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from statistics import median

from yazses.core.ports import ModelDownloading, ModelFailed, ModelReady, Recognizer, RecognizerEvent
from yazses.core.transcript import ModelOptions
from yazses.engine.parts import OpenRecognizer

_SLOW_MS = 1000
_WAITS_JUDGED = 5
_SMALLEST = ("tiny", "tiny.en", "base", "base.en")


class Recognition:
    def __init__(self, open_recognizer: OpenRecognizer, state_folder: Path) -> None:
        self._open = open_recognizer
        self._offer_made = state_folder / "smaller-model-offered"
        self._waits_ms: list[int] = []
        self._offered = False
        self.recognizer: Recognizer | None = None
        self.options: ModelOptions | None = None
        self.generation = 0  # tells a replaced recognizer's late events from the current one's
        self.ready = False
        self.failure = ""
        self.download: float | None = None

    def restart(self, options: ModelOptions, emit: Callable[[int, RecognizerEvent], None]) -> None:
        self.close()
        self.generation = generation = self.generation + 1
        self.options, self.ready, self.failure, self.download, self._waits_ms = options, False, "", None, []
        try:
            self.recognizer = self._open(options, lambda event: emit(generation, event))
        except OSError as error:
            self.failure = f"cannot start the recognizer ({error.strerror}); close some programs"

    def note(self, event: ModelReady | ModelDownloading | ModelFailed) -> None:
        self.ready = isinstance(event, ModelReady)
        self.failure = event.message if isinstance(event, ModelFailed) else ""
        self.download = event.done / max(1, event.total) if isinstance(event, ModelDownloading) else None

    def should_offer_smaller_model(self, wait_ms: int) -> bool:
        """True once, ever: when this wait and the ones before it show that the model is too slow here."""
        self._waits_ms = [*self._waits_ms, wait_ms][-_WAITS_JUDGED:]
        slow = len(self._waits_ms) == _WAITS_JUDGED and median(self._waits_ms) > _SLOW_MS
        if not slow or self._offered or not self.options or self.options.model in _SMALLEST:
            return False
        self._offered = True
        with suppress(OSError):
            if self._offer_made.exists():
                return False
            self._offer_made.parent.mkdir(parents=True, exist_ok=True)
            self._offer_made.touch()
        return True

    def close(self) -> None:
        recognizer, self.recognizer = self.recognizer, None
        if recognizer:
            recognizer.close()
