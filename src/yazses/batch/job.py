"""Turns recordings into transcripts, one after another, with one loaded model."""

from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path

from msgspec import Struct

from yazses.audio.files import open_recording
from yazses.batch.tidy import tidied
from yazses.config import derived
from yazses.config.settings import Settings
from yazses.core.text.options import Phrases
from yazses.core.transcript import Transcript
from yazses.speech import store
from yazses.speech.transcriber import Transcriber

Progress = Callable[[float, float | None], None]  # seconds done, and in all if that is known


class Outcome(Struct, frozen=True):
    transcript: Transcript
    problem: str  # why the transcript is not of the whole recording, or ""


class FileJob:
    def __init__(
        self,
        settings: Settings,
        phrases: Phrases,
        raw: bool = False,
        fetch: Callable[[str], object] = store.require,
    ) -> None:
        """`fetch` is called with the model's name before it is loaded, once a readable file has come."""
        self._fetch = fetch
        self._options = derived.model_options(settings)
        self._hints = derived.hints(settings, phrases)
        self._text_options = None if raw else derived.text_options(settings, phrases)
        self.model = self._options.model

    @cached_property
    def _transcriber(self) -> Transcriber:
        self._fetch(self.model)
        return Transcriber(self._options)

    def transcribe(self, path: Path, progress: Progress | None = None) -> Outcome:
        """Raises UnreadableRecordingError or SetupError. Raise from `progress` to cancel."""
        with open_recording(path) as recording:

            def blocks() -> Iterator[bytes]:
                for block in recording.blocks():
                    yield block
                    if progress:
                        progress(recording.position, recording.duration)

            transcript = self._transcriber.transcribe(blocks(), self._hints)
        if self._text_options:
            transcript = tidied(transcript, self._text_options, self._hints.translate)
        return Outcome(transcript, recording.problem)
