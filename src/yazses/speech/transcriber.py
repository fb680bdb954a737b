"""Recognises recordings in this process, the way that dictation does but with no drafts."""

from collections.abc import Iterable

from yazses.core.transcript import Hints, ModelOptions, Transcript
from yazses.speech.backend import Stop
from yazses.speech.language import check_languages
from yazses.speech.model import load_model
from yazses.speech.take import Take


class Transcriber:
    def __init__(self, options: ModelOptions) -> None:
        self._model = load_model(options)

    def transcribe(self, blocks: Iterable[bytes], hints: Hints) -> Transcript:
        check_languages(self._model.name, self._model.vocabulary.languages, hints)
        take = Take(hints)
        for block in blocks:
            take.feed(block)
            self._read_closed(take)
        take.finish()
        self._read_closed(take)
        return take.transcript()

    def _read_closed(self, take: Take) -> None:
        while due := take.next_pass(speculate=False):
            take.accept(due, due.run(self._model, Stop()))
