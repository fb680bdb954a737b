"""One recording on its way to a transcript: which pass is worth running now, and what has been read."""

from collections import Counter
from typing import Literal, NamedTuple

import numpy as np
from msgspec.structs import replace

from yazses.core.languages import ENGLISH
from yazses.core.transcript import AUTO, SAMPLE_RATE, Hints, Segment, Transcript
from yazses.speech import policy, seams
from yazses.speech.backend import Floats, Stop, Tokens
from yazses.speech.model import Model
from yazses.speech.policy import Reading
from yazses.speech.stretches import STEP_S, STEP_SAMPLES, TAIL, Cutter, Stretch
from yazses.speech.voice import VoiceDetector

_STEP_BYTES = 2 * STEP_SAMPLES
_DRAFT_EVERY = round(0.5 / STEP_S)


class Pass(NamedTuple):
    """A "due" pass is certainly needed. An "early" one is the last if the speech does not resume.
    A "draft" gives the running text and makes the next pass quicker."""

    kind: Literal["due", "early", "draft"]
    stretch: Stretch
    samples: Floats
    hints: Hints
    context: str
    draft: tuple[Tokens, ...]

    def run(self, model: Model, stop: Stop) -> Reading:
        careful = self.kind != "draft"
        return policy.read(
            model, self.samples, self.stretch, self.hints, stop, self.context, self.draft, careful=careful
        )


class Take:
    def __init__(self, hints: Hints) -> None:
        self.hints = hints
        self._voice, self._cutter = VoiceDetector(), Cutter()
        self._pcm = bytearray()
        self._dropped_bytes = 0  # audio is let go once it is read, so memory stays flat
        self._released = self._finished = False
        self._latest: tuple[Pass, Reading] | None = None  # over the first stretch that is not yet a segment
        self._segments: list[Segment] = []
        self._languages: list[tuple[str, float]] = []  # of each segment, with its score

    def feed(self, pcm: bytes) -> None:
        self._pcm += pcm
        for speech, level in self._voice.hear(_floats(pcm)):
            self._cutter.step(speech, level)
        self._settle()

    def release(self) -> None:
        self._released = True

    def finish(self) -> None:
        self._finished = True
        self._cutter.finish()
        self._settle()

    @property
    def done(self) -> bool:
        return self._finished and not self._cutter.closed

    def next_pass(self, *, speculate: bool) -> Pass | None:
        if (stretch := self._first_unread()) is None or (
            self._latest and self._answers(self._latest[0], stretch)
        ):
            return None
        now = self._cutter.now
        if self._cutter.closed:
            return self._pass("due", stretch)
        if not speculate:
            return None
        if now >= stretch.end or self._released:
            return self._pass("early", stretch._replace(end=min(now, stretch.end)))
        drafted = self._latest[0].stretch.end if self._latest else stretch.speech_start
        return self._pass("draft", stretch._replace(end=now)) if now - drafted >= _DRAFT_EVERY else None

    def wants(self, running: Pass) -> bool:
        """False when finishing `running` would only delay a pass that matters."""
        stretch = self._first_unread()
        if stretch is None or self._answers(running, stretch):
            return stretch is not None
        urgent = self._released or self._cutter.closed or self._cutter.now >= stretch.end
        return not urgent

    def accept(self, ran: Pass, reading: Reading) -> None:
        self._latest = ran, reading
        self._settle()

    def text(self) -> str:
        """Everything read so far, the latest draft included."""
        segments = self._segments
        if self._latest:
            segments = seams.extended(segments, self._segment(self._latest[0].stretch, self._latest[1]))
        return "".join(segment.text for segment in segments).strip()

    def transcript(self) -> Transcript:
        letters = Counter[str]()
        for segment, (code, _) in zip(self._segments, self._languages, strict=True):
            letters[code] += len(segment.text)
        language = max(letters, key=letters.__getitem__, default=self._assumed_language())
        score = max((score for code, score in self._languages if code == language), default=0.0)
        segments = tuple(self._segments)
        return Transcript(
            self.text(), segments, self._seconds(), self.hints.language, language, round(score, 4)
        )

    def _first_unread(self) -> Stretch | None:
        return self._cutter.closed[0] if self._cutter.closed else self._cutter.open

    def _answers(self, ran: Pass, stretch: Stretch) -> bool:
        """After release, a pass will do that has all the speech and lacks only some of the quiet after it."""
        earliest_end = min(stretch.end - TAIL, self._cutter.now) if self._released else stretch.end
        return ran.kind != "draft" and earliest_end <= ran.stretch.end <= stretch.end

    def _pass(self, kind: Literal["due", "early", "draft"], stretch: Stretch) -> Pass:
        start, end = (step * _STEP_BYTES - self._dropped_bytes for step in (stretch.start, stretch.end))
        hints = (
            replace(self.hints, previous_language=self._languages[-1][0]) if self._languages else self.hints
        )
        draft = self._latest[1].draft if self._latest else ()
        return Pass(kind, stretch, _floats(self._pcm[start:end]), hints, seams.context(self._segments), draft)

    def _settle(self) -> None:
        closed = self._cutter.closed
        if closed and self._latest and self._answers(self._latest[0], closed[0]):
            stretch, reading, self._latest = closed.popleft(), self._latest[1], None
            if any(character.isalnum() for character in reading.text):
                self._segments[-1:] = seams.extended(self._segments[-1:], self._segment(stretch, reading))
                self._languages.append((reading.language, reading.language_score))
        unneeded = min(len(self._pcm), self._cutter.needed_from * _STEP_BYTES - self._dropped_bytes)
        del self._pcm[:unneeded]
        self._dropped_bytes += unneeded

    def _segment(self, stretch: Stretch, reading: Reading) -> Segment:
        start, end = (round(step * STEP_S, 3) for step in (stretch.speech_start, stretch.speech_end))
        return Segment(start, end, reading.text, reading.tokens)

    def _seconds(self) -> float:
        return (self._dropped_bytes + len(self._pcm)) / 2 / SAMPLE_RATE

    def _assumed_language(self) -> str:
        if self.hints.language != AUTO:
            return self.hints.language
        return self.hints.previous_language or (*self.hints.languages, ENGLISH)[0]


def _floats(pcm: bytes | bytearray) -> Floats:
    return np.frombuffer(pcm, "<i2").astype(np.float32) / np.float32(32768)
