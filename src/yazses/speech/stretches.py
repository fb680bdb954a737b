"""Cuts a stream into stretches of speech that can be recognised one by one. Pure; time is in steps."""

from collections import deque
from typing import NamedTuple

from yazses.core.transcript import SAMPLE_RATE

STEP_SAMPLES = 512
STEP_S = STEP_SAMPLES / SAMPLE_RATE


def _steps(seconds: float) -> int:
    return round(seconds / STEP_S)


_SPEECH_STARTS, _SPEECH_STOPS, _SURE = 0.5, 0.35, 0.9  # Silero's probabilities
_LEAD = _steps(1.0)  # kept before speech, because Silero can miss a weak first word
_TRAIL = _steps(1.0)  # for as long after speech, any clear sound may be a weak last word
TAIL = 2  # quiet steps that end a stretch's audio; the last pass can start after them
_LONGEST = _steps(28)
_SEARCH_BACK = _steps(8)  # for the best place to cut speech that has no pause
# Every cut costs a little context, and every second left uncut adds to the wait. So the longer a
# stretch is, the shorter the pause that ends it: (length, pause) in seconds.
_PAUSES = [(_steps(length), _steps(pause)) for length, pause in ((0, 2.0), (5, 0.6), (9, 0.3), (14, 0.15))]


class Stretch(NamedTuple):
    start: int  # the audio to recognise
    end: int
    speech_start: int  # the speech in it
    speech_end: int
    sure: bool  # there is no doubt that this is a voice

    @property
    def speech_seconds(self) -> float:
        return (self.speech_end - self.speech_start) * STEP_S


class Cutter:
    """Stretches never overlap, and depend on the audio alone, not on when it arrives."""

    def __init__(self) -> None:
        self.now = 0
        self.closed = deque[Stretch]()
        self.open: Stretch | None = None  # its `end` lies ahead of `now` until the speech stops
        self._taken = 0  # where the last closed stretch ended
        self._speaking = False
        self._speech_level = 0.0
        self._recent = deque[tuple[float, float]](maxlen=_SEARCH_BACK)

    @property
    def needed_from(self) -> int:
        """No stretch that is waiting or still to come starts earlier."""
        first = self.closed[0] if self.closed else self.open
        return first.start if first else max(self._taken, self.now - _LEAD)

    def step(self, speech: float, level: float) -> None:
        self.now += 1
        self._recent.append((speech, level))
        self._speaking = speech >= (_SPEECH_STOPS if self._speaking else _SPEECH_STARTS)
        if self._speaking:
            self._speech_level = max(level, 0.99 * self._speech_level)
            self._add_speech(speech >= _SURE)
        elif self.open and self.now - self.open.speech_end <= _TRAIL and self._stands_out(level):
            self.open = self.open._replace(end=self.now + TAIL)
        if self.open and self._has_paused(self.open):
            self._close(self.open)
        elif self.open and self.now - self.open.start >= _LONGEST:
            self._cut(self.open)

    def finish(self) -> None:
        if self.open:
            self._close(self.open)

    def _add_speech(self, sure: bool) -> None:
        began = self.now - 1
        stretch = self.open or Stretch(max(self._taken, began - _LEAD), 0, began, 0, sure)
        self.open = stretch._replace(end=self.now + TAIL, speech_end=self.now, sure=stretch.sure or sure)

    def _stands_out(self, level: float) -> bool:
        """Within 20 dB of the speech, and 12 dB above the room."""
        return level > self._speech_level / 10 and level > 4 * min(level for _, level in self._recent)

    def _has_paused(self, stretch: Stretch) -> bool:
        length, pause = stretch.speech_end - stretch.speech_start, self.now - stretch.speech_end
        return self.now >= stretch.end and any(length >= long and pause >= needed for long, needed in _PAUSES)

    def _close(self, stretch: Stretch) -> None:
        self.closed.append(stretch)
        self._taken, self.open = stretch.end, None

    def _cut(self, stretch: Stretch) -> None:
        """At the quietest three steps in a row, since one alone can be the closure inside a word."""
        weights = [speech * level for speech, level in self._recent]
        quietest = min(range(1, len(weights) - 1), key=lambda middle: sum(weights[middle - 1 : middle + 2]))
        cut = self.now - len(weights) + quietest
        self._close(stretch._replace(end=cut, speech_end=min(cut, stretch.speech_end)))
        if stretch.speech_end > cut:
            self.open = stretch._replace(start=cut, speech_start=cut)
