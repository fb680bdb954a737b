"""The speech gate: per-frame flags and levels in; speech spans, a verdict and "still speaking" out.

The verdict is permissive, because the recognizer has stricter opinions and a dropped word is lost for
good. "Still speaking" is strict, because the person waits for as long as it is true.
"""

from collections import deque
from collections.abc import Iterable
from typing import Annotated

from msgspec import Meta, Struct

FRAME_MS = 10
DIGITAL_SILENCE_DB = -100.0  # the level of a frame of zeros

_MEMORY_MS = 5000  # how far back the noise floor and the voice's level are read
_FLOOR_QUANTILE = 0.05
_VOICE_QUANTILE = 0.95
_METER_FLOOR_DB = -60.0


class GateOptions(Struct, frozen=True):
    min_level_db: Annotated[float, Meta(description="A quieter frame is never speech.")] = -75.0
    min_speech_ms: Annotated[int, Meta(description="A span with less speech in it is dropped.")] = 50
    max_gap_ms: Annotated[int, Meta(description="A pause up to this long does not end a span.")] = 200
    quiet_ms: Annotated[int, Meta(description="The person has stopped after this much quiet.")] = 60
    above_floor_db: Annotated[float, Meta(description="Quiet is within this of the noise floor.")] = 12.0
    below_voice_db: Annotated[float, Meta(description="Quiet is also this far below the voice.")] = 25.0


class Frame(Struct, frozen=True, array_like=True):
    speech: bool  # the voice detector's flag
    level_db: float  # RMS, relative to full scale


class Span(Struct, frozen=True):
    start_ms: int
    end_ms: int


class Verdict(Struct, frozen=True):
    spans: tuple[Span, ...]
    speech: bool  # worth recognising
    speaking: bool  # the speech runs up to the last frame


class Gate:
    """Takes one recording's frames in order, in constant time per frame."""

    def __init__(self, options: GateOptions) -> None:
        self._options = options
        self._recent: deque[Frame] = deque(maxlen=_MEMORY_MS // FRAME_MS)
        self._run_start_ms = self._run_speech_ms = 0
        self._speech_end_ms = 0
        self.spans: list[Span] = []
        self.heard_ms = 0
        self.zeros_ms = 0  # the digital silence at the end, as from a muted or vanished microphone

    def push(self, frames: Iterable[Frame]) -> None:
        for frame in frames:
            self._recent.append(frame)
            self.zeros_ms = self.zeros_ms + FRAME_MS if frame.level_db <= DIGITAL_SILENCE_DB else 0
            if self._is_speech(frame):
                self._extend_run()
            self.heard_ms += FRAME_MS

    @property
    def speaking(self) -> bool:
        """The detector reports the end of speech late and flags room noise, so the level must agree."""
        options, recent = self._options, self._recent
        last = range(max(0, len(recent) - options.quiet_ms // FRAME_MS), len(recent))
        flagged = [recent[index].level_db for index in last if self._is_speech(recent[index])]
        if not flagged:
            return False
        levels = sorted(frame.level_db for frame in recent)
        floor, voice = (levels[int(len(levels) * share)] for share in (_FLOOR_QUANTILE, _VOICE_QUANTILE))
        # In a loud room the voice itself is barely above the floor, so the margin shrinks, by up to half.
        margin = min(options.above_floor_db, max(options.above_floor_db, voice - floor) / 2)
        return max(flagged) >= max(floor + margin, voice - options.below_voice_db)

    def _is_speech(self, frame: Frame) -> bool:
        return frame.speech and frame.level_db >= self._options.min_level_db

    def _extend_run(self) -> None:
        if not self._run_speech_ms or self.heard_ms - self._speech_end_ms > self._options.max_gap_ms:
            self._run_start_ms, self._run_speech_ms = self.heard_ms, 0
        self._run_speech_ms += FRAME_MS
        self._speech_end_ms = self.heard_ms + FRAME_MS
        if self._run_speech_ms >= self._options.min_speech_ms:
            if self.spans and self.spans[-1].start_ms == self._run_start_ms:
                self.spans.pop()
            self.spans.append(Span(self._run_start_ms, self._speech_end_ms))


def judge(frames: Iterable[Frame], options: GateOptions) -> Verdict:
    """The gate's answers for a whole recording."""
    gate = Gate(options)
    gate.push(frames)
    return Verdict(tuple(gate.spans), bool(gate.spans), gate.speaking)


def meter(frames: Iterable[Frame]) -> float:
    """The loudest of `frames` from 0 to 1, for a level meter."""
    loudest = max((frame.level_db for frame in frames), default=DIGITAL_SILENCE_DB)
    return min(1.0, max(0.0, 1 - loudest / _METER_FLOOR_DB))
