"""Cuts a stream into stretches of speech that can be recognised one by one. Pure; time is in steps."""

from collections import deque
from typing import NamedTuple

from yazses.core.transcript import SAMPLE_RATE

STEP_SAMPLES = 512
STEP_S = STEP_SAMPLES / SAMPLE_RATE


def steps(seconds: float) -> int:
    return round(seconds / STEP_S)


STILL_SPEECH, SPEECH, SURE_SPEECH = 0.35, 0.5, 0.9  # Silero's probabilities
TAIL = 1  # quiet steps that end a stretch's audio; the last pass can start after them
_LEAD = steps(1.0)  # kept before speech, because Silero can miss a weak first word
_TRAIL = steps(1.0)  # for as long after speech, any clear sound may be a weak last word
_SILENCE = steps(3.0)  # ends a stretch of any length
_LOOKAHEAD = steps(1.5)
_BREATH = steps(0.4)  # of a pause, kept before the speech that follows it
_LONGEST = steps(28)
_SEARCH_BACK = steps(8)  # for the best place to cut speech that has no pause
# Every cut costs a little context, and every second left uncut adds to the wait. So the longer a
# stretch is, the shorter the pause that it is cut at: (length, pause) in seconds.
_PAUSES = [(steps(length), steps(pause)) for length, pause in ((4, 0.6), (7, 0.3), (11, 0.15))]


class Stretch(NamedTuple):
    """Whisper writes as if a sentence ended wherever its audio does. So a stretch that is cut out of
    running speech is heard on to `end`, and only its words before `cut` are kept."""

    start: int
    end: int
    cut: int | None = None


class Cutter:
    """Stretches depend on the audio alone, not on when it arrives."""

    def __init__(self) -> None:
        self.now = 0
        self.closed = deque[Stretch]()
        self.open: Stretch | None = None  # its `end` lies ahead of `now` until the speech stops
        self._taken = 0  # where the last closed stretch ended
        self._speaking = False
        self._speech_start = self._speech_end = 0  # in the open stretch
        self._resumed = 0  # after the pause that the open stretch will be cut at
        self._cut: int | None = None
        self._speech_level = 0.0
        self._recent = deque[tuple[float, float]](maxlen=_SEARCH_BACK)

    @property
    def needed_from(self) -> int:
        """No stretch that is waiting or still to come starts earlier."""
        first = self.closed[0] if self.closed else self.open
        return first.start if first else max(self._taken, self.now - _LEAD)

    def step(self, speech: float, level: float) -> None:
        self._recent.append((speech, level))
        # A lone whispered word hardly stirs Silero, so little opens a stretch: the decoder has the last say.
        self._speaking = speech >= (SPEECH if self.open and not self._speaking else STILL_SPEECH)
        if self._speaking:
            self._speech_level = max(level, 0.99 * self._speech_level)
            self._note_speech()
        self.now += 1
        if not self.open:
            return
        quiet = self.now - self._speech_end
        if not quiet or (quiet <= _TRAIL and self._stands_out(level)):
            self.open = self.open._replace(end=self.now + TAIL)
        full = self.now - self.open.start >= _LONGEST
        if quiet >= _SILENCE or (full and self.now >= self.open.end):
            self.finish()
        elif not quiet and self._cut is not None and self.now - self._resumed >= _LOOKAHEAD:
            self._split(self.open, self._cut, self._resumed)
        elif full:
            cut = self._cut or self._quietest_step()
            self._split(self.open, cut, cut)

    def finish(self) -> None:
        if self.open:
            self._taken = min(self.open.end, self.now)
            self.closed.append(self.open._replace(end=self._taken))
            self.open = self._cut = None

    def _note_speech(self) -> None:
        length, pause = self._speech_end - self._speech_start, self.now - self._speech_end
        if not self.open:
            self.open = Stretch(max(self._taken, self.now - _LEAD), self.now)
            self._speech_start = self.now
        elif self._cut is None and any(length >= long and pause >= needed for long, needed in _PAUSES):
            self._cut, self._resumed = self.now - min(pause, _BREATH), self.now
        self._speech_end = self.now + 1

    def _stands_out(self, level: float) -> bool:
        """Within 20 dB of the speech, and 12 dB above the room."""
        return level > self._speech_level / 10 and level > 4 * min(level for _, level in self._recent)

    def _split(self, stretch: Stretch, cut: int, speech_start: int) -> None:
        self.closed.append(Stretch(stretch.start, self.now, cut))
        self.open, self._speech_start, self._cut = stretch._replace(start=cut), speech_start, None

    def _quietest_step(self) -> int:
        """The middle of three, since one alone can be the closure inside a word."""
        weights = [speech * level for speech, level in self._recent]
        middles = range(1, len(weights) - _LOOKAHEAD)
        return (
            self.now - len(weights) + min(middles, key=lambda middle: sum(weights[middle - 1 : middle + 2]))
        )
