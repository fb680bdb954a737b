"""One recording on its way to a transcript: which pass is worth running now, and what has been read."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from yazses.core.languages import ENGLISH
from yazses.core.transcript import AUTO, SAMPLE_RATE, Hints, Segment, Transcript
from yazses.speech import policy, words
from yazses.speech.backend import Floats, Stop
from yazses.speech.model import Model
from yazses.speech.policy import Clip, Kind, Reading
from yazses.speech.stretches import STEP_SAMPLES, TAIL, Cutter, Stretch, steps
from yazses.speech.voice import VoiceDetector

_STEP_BYTES = 2 * STEP_SAMPLES
_DRAFT_EVERY = steps(0.5)
_FIRST_DRAFT = steps(1.5)  # into a stretch, which starts with up to a second of quiet
_PAUSE = steps(0.25)


class Pass(NamedTuple):
    kind: Kind
    stretch: Stretch
    clip: Clip

    def run(self, model: Model, stop: Stop) -> Reading:
        return policy.read(model, self.clip, self.kind, stop)


class Take:
    def __init__(self, hints: Hints) -> None:
        self._hints = hints
        self._voice, self._cutter = VoiceDetector(), Cutter()
        self._first_step = 0  # of the two below: audio is let go once it is read, so memory stays flat
        self._pcm = bytearray()
        self._speech: list[float] = []
        self._released = self._finished = False
        self._latest: tuple[Pass, Reading] | None = None  # over the first stretch that is not yet settled
        self._segments: list[Segment] = []
        self._text = self._foreseen = ""
        self._scores: dict[str, float] = {}  # each language's highest

    def feed(self, pcm: bytes) -> None:
        self._pcm += pcm
        for speech, level in self._voice.hear(_floats(pcm)):
            self._speech.append(speech)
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

    @property
    def paused(self) -> bool:
        """The speech has stopped for more than a breath, so a last pass is seldom wasted."""
        stretch = self._cutter.open
        return self._released or (stretch is not None and self._cutter.now >= stretch.end + _PAUSE)

    def next_pass(self, *, speculate: bool) -> Pass | None:
        stretch, now = self._first_unread(), self._cutter.now
        if stretch and self._cutter.closed:
            return self._pass("due", stretch)
        if not stretch or not speculate or (self._latest and self._answers(self._latest[0], stretch)):
            return None
        if now >= stretch.end or self._released:
            return self._pass("early", stretch)
        due = self._latest[0].stretch.end + _DRAFT_EVERY if self._latest else stretch.start + _FIRST_DRAFT
        return self._pass("draft", stretch) if now >= due else None

    def wants(self, running: Pass) -> bool:
        """False when finishing `running` would only delay a pass that matters."""
        stretch = self._first_unread()
        if stretch is None or self._answers(running, stretch):
            return stretch is not None
        return not (self._released or self._cutter.closed or self._cutter.now >= stretch.end)

    def accept(self, ran: Pass, reading: Reading) -> None:
        self._latest = ran, reading
        self._settle()

    def text(self) -> str:
        """Everything read so far, the latest draft included."""
        return (
            self._text + (words.text_of(self._latest[1].pieces) if self._latest else self._foreseen)
        ).strip()

    def transcript(self) -> Transcript:
        hints = self._hints
        assumed = hints.previous_language or (*hints.languages, ENGLISH)[0]
        seconds = defaultdict[str, float](float)
        for segment in self._segments:
            seconds[segment.language or assumed] += segment.end - segment.start
        language = max(seconds, key=seconds.__getitem__, default=assumed)
        return Transcript(
            text=self._text.strip(),
            segments=tuple(self._segments),
            duration=(self._first_step * STEP_SAMPLES + len(self._pcm) // 2) / SAMPLE_RATE,
            language_hint=hints.language,
            language=language if hints.language == AUTO else hints.language,
            language_score=round(self._scores.get(language, 0.0), 4),
        )

    def _first_unread(self) -> Stretch | None:
        return self._cutter.closed[0] if self._cutter.closed else self._cutter.open

    def _answers(self, ran: Pass, stretch: Stretch) -> bool:
        """After release, a pass will do that has all the speech and lacks only some of the quiet after it."""
        earliest_end = stretch.end - TAIL if self._released else stretch.end
        return (
            ran.kind != "draft"
            and ran.stretch.cut == stretch.cut
            and earliest_end <= ran.stretch.end <= stretch.end
        )

    def _pass(self, kind: Kind, stretch: Stretch) -> Pass:
        stretch = stretch._replace(end=min(stretch.end, self._cutter.now))
        start, end = stretch.start - self._first_step, stretch.end - self._first_step
        clip = Clip(
            samples=_floats(self._pcm[start * _STEP_BYTES : end * _STEP_BYTES]),
            speech=self._speech[start:end],
            cut=(stretch.cut or stretch.end) - stretch.start,
            hints=self._hints,
            context=self._text[-200:],
            draft=self._latest[1].draft if self._latest else (),
        )
        return Pass(kind, stretch, clip)

    def _settle(self) -> None:
        closed = self._cutter.closed
        if closed and self._latest and self._latest[1].final and self._answers(self._latest[0], closed[0]):
            self._keep(*self._latest)
            self._latest = None
            closed.popleft()
        unneeded = min(self._cutter.needed_from, self._cutter.now) - self._first_step
        del self._pcm[: unneeded * _STEP_BYTES], self._speech[:unneeded]
        self._first_step += unneeded

    def _keep(self, ran: Pass, reading: Reading) -> None:
        pieces, self._foreseen = (
            words.following(reading.pieces, ran.clip.context, self._foreseen),
            reading.foreseen,
        )
        if not words.spoken_steps(pieces):
            return
        self._text += words.text_of(pieces)
        self._segments += words.segments(pieces, ran.clip.speech[: ran.clip.cut], ran.stretch.start)
        self._scores = {
            code: max(score, self._scores.get(code, 0)) for code, score in reading.language_scores.items()
        }
        self._hints = replace(self._hints, previous_language=pieces[-1].language)


def _floats(pcm: bytes | bytearray) -> Floats:
    return np.frombuffer(pcm, "<i2").astype(np.float32) / np.float32(32768)
