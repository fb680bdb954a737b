"""How one stretch is decoded, whatever runs the network: prompt, token cap, and what to try next."""

import math
import time
from collections.abc import Sequence
from typing import NamedTuple

from yazses.core.languages import ENGLISH
from yazses.core.transcript import Hints
from yazses.speech import guards, words
from yazses.speech.backend import Floats, Hypothesis, Stop, Tokens, Window
from yazses.speech.language import choose_language
from yazses.speech.model import Model
from yazses.speech.stretches import SPEECH, STEP_S, STEP_SAMPLES, SURE_SPEECH, steps
from yazses.speech.words import Piece

_MAX_TOKENS = 224  # of Whisper's 448 positions; the prompt has the rest
_PROMPT_TOKENS = 218
_CONTEXT_TOKENS = 24
_SPARE_TOKENS = 16
_TOKENS_PER_S = {ENGLISH: 9}  # twice what quick speech needs
_OTHER_TOKENS_PER_S = 30  # some scripts take several tokens to a letter
_BRIEF = steps(0.6)
_FAINT = steps(1.5)  # less voice than this, and never a sure one, may be a sneeze or a door
_FAINT_CONFIDENCE = -0.7  # the mean log probability that such a sound's words must reach
_SPLITS = 2  # how deep a stretch is divided in search of skipped speech


class Clip(NamedTuple):
    samples: Floats
    speech: Sequence[float]  # Silero's probability at each step
    cut: int  # words from this step on belong to the next clip
    hints: Hints
    context: str  # the text just before, in `hints.previous_language`
    draft: Sequence[Tokens]


class Reading(NamedTuple):
    pieces: Sequence[Piece]
    foreseen: str  # the words after the cut
    language: str
    language_score: float
    draft: Sequence[Tokens]
    stage_ends: dict[str, float]  # on `time.perf_counter`, in order


def read(model: Model, clip: Clip, stop: Stop, *, careful: bool) -> Reading:
    """Only a careful reading ever tries twice."""
    mel = model.mel(clip.samples)
    stage_ends = {"features": time.perf_counter()}
    window = model.quick.encode(mel, stop)
    stage_ends["encoder"] = time.perf_counter()
    scores = window.languages() if model.vocabulary.languages else {ENGLISH: 1.0}
    language = choose_language(scores, clip.hints, _voiced(clip.speech) * STEP_S)
    reader = _Reader(model, clip, language, stop)
    whole = range(len(clip.speech))
    found = reader.search(window, whole, reader.earlier, clip.draft)
    pieces = reader.checked(found, window, whole) if careful else reader.pieces(found, whole)
    kept, later = words.split_at(pieces, clip.cut)
    stage_ends["decoder"] = time.perf_counter()
    return Reading(kept, words.text_of(later), language, scores[language], found.tried, stage_ends)


class _Reader:
    """Reads parts of one clip. A part is a range of its steps."""

    def __init__(self, model: Model, clip: Clip, language: str, stop: Stop) -> None:
        self._model, self._clip, self._language, self._stop = model, clip, language, stop
        self._vocabulary = vocabulary = model.vocabulary
        context = clip.context if language == clip.hints.previous_language else ""
        context_tokens = vocabulary.encode(context)[-_CONTEXT_TOKENS:]
        terms = vocabulary.encode(f" {clip.hints.prompt}") if clip.hints.prompt else []
        self.earlier = terms[: _PROMPT_TOKENS - len(context_tokens)] + context_tokens

    def search(
        self, window: Window, part: range, earlier: Sequence[int], draft: Sequence[Tokens] = ()
    ) -> Hypothesis:
        rate = _TOKENS_PER_S.get(self._language, _OTHER_TOKENS_PER_S)
        cap = min(_MAX_TOKENS, _SPARE_TOKENS + round(rate * len(part) * STEP_S))
        prompt = self._vocabulary.start(self._language, earlier, translate=self._clip.hints.translate)
        return window.search(prompt, cap, draft)

    def checked(self, found: Hypothesis, window: Window, part: range) -> Sequence[Piece]:
        speech = self._clip.speech
        faint = max(speech) < SURE_SPEECH and _voiced(speech) < _FAINT
        if self.earlier:
            found = self._without_echo(found, window, part, suspect=faint)
        if faint and (guards.is_poor(found) or found.mean_log_probability < _FAINT_CONFIDENCE):
            return []
        # A lone unusual word is always doubtful, and a second try does not change that.
        if self._repeats(found) or (guards.is_poor(found) and _voiced(speech) >= _BRIEF):
            redone = self.search(self._model.thorough().encode(self._mel(part), self._stop), part, ())
            found = max(
                found, redone, key=lambda one: (one.ended, not self._repeats(one), one.mean_log_probability)
            )
        pieces = self.pieces(guards.without_endless_loop(found), part)
        # A translation does not follow the speech word by word, so its times show nothing.
        return pieces if self._clip.hints.translate else self._completed(pieces, part, _SPLITS)

    def pieces(self, found: Hypothesis, part: range) -> Sequence[Piece]:
        return [
            Piece(
                text,
                round(math.exp(min(found.log_probabilities[span])), 4),
                min(part.start + steps(found.times[span.start]), part.stop - 1),
            )
            for text, span in self._vocabulary.pieces(found.tokens)
        ]

    def _repeats(self, found: Hypothesis) -> bool:
        return guards.loops(found) or guards.ends_twice(self._vocabulary.decode(found.tokens))

    def _without_echo(self, found: Hypothesis, window: Window, part: range, *, suspect: bool) -> Hypothesis:
        decode = self._vocabulary.decode
        text, poor = decode(found.tokens), guards.is_poor(found)
        if not (suspect or poor or guards.may_echo(text, decode(self.earlier))):
            return found
        plain = self.search(window, part, (), found.tried)
        return found if not poor and guards.sound_alike(text, decode(plain.tokens)) else plain

    def _completed(self, pieces: Sequence[Piece], part: range, splits: int) -> Sequence[Piece]:
        """Where speech was skipped, both sides of it are read afresh, so nothing can be doubled."""
        cut = words.unread_speech(pieces, self._clip.speech, part.start, min(part.stop, self._clip.cut))
        if not splits or cut is None or not part.start < cut < part.stop:
            return pieces
        again: list[Piece] = []
        sides = range(part.start, cut), range(cut, part.stop)
        for side, before in zip(sides, words.split_at(pieces, cut), strict=True):
            found = self.search(self._model.quick.encode(self._mel(side), self._stop), side, ())
            trusted = not guards.is_poor(found) and not self._repeats(found)
            again += self._completed(self.pieces(found, side), side, splits - 1) if trusted else before
        # One more word in mid-sentence is most often an "um", and not worth the broken sentence.
        needed = 1 if cut > max(words.spoken_steps(pieces), default=0) else 2
        gained = len(words.spoken_steps(again)) - len(words.spoken_steps(pieces))
        return again if gained >= needed else pieces

    def _mel(self, part: range) -> Floats:
        return self._model.mel(self._clip.samples[part.start * STEP_SAMPLES : part.stop * STEP_SAMPLES])


def _voiced(speech: Sequence[float]) -> int:
    return sum(probability >= SPEECH for probability in speech)
