"""How one stretch is decoded, whatever runs the network: language, prompt, token cap and guards."""

import re
import time
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from rapidfuzz import fuzz

from yazses.core.languages import ENGLISH, display_name, english_only_problem, spoken
from yazses.core.transcript import AUTO, SAMPLE_RATE, Hints, Token
from yazses.speech.backend import Floats, Hypothesis, Stop, Tokens, Window
from yazses.speech.errors import LanguageNotSupportedError
from yazses.speech.model import Model
from yazses.speech.stretches import Stretch

_MAX_TOKENS = 224  # of Whisper's 448 positions; the prompt has the rest
_PROMPT_TOKENS = 218
_CONTEXT_TOKENS = 24
_SPARE_TOKENS = 16
_TOKENS_PER_S = {ENGLISH: 9}  # twice what quick speech needs
_OTHER_TOKENS_PER_S = 30  # some scripts take several tokens to a letter
_LOW_CONFIDENCE = -1.0  # mean log probability
_LOOP = re.compile(r"(.{1,60}?)\1{3,}", re.DOTALL)
_LOOP_TOKENS = 24
_BRIEF_S = 0.6
_TOO_SHORT_TO_TELL_S = 1.0
_SWITCH_ODDS = 4  # how much likelier another language must be than the previous one
_ECHO_WORDS = 4


class Reading(NamedTuple):
    text: str
    tokens: tuple[Token, ...]
    language: str
    language_score: float
    draft: tuple[Tokens, ...]
    stage_ends: dict[str, float]  # on `time.perf_counter`, in order


def check_languages(model: Model, hints: Hints) -> None:
    known = model.vocabulary.languages
    if not known and (problem := english_only_problem(model.name, hints.language, hints.languages)):
        raise LanguageNotSupportedError(problem)
    for code in spoken(hints.language, hints.languages):
        if known and code != AUTO and code not in known:
            raise LanguageNotSupportedError(
                f"the model {model.name} does not know {display_name(code)}; choose large-v3-turbo"
            )


def choose_language(scores: Mapping[str, float], hints: Hints, seconds: float) -> str:
    if hints.language != AUTO:
        return hints.language
    allowed = hints.languages or tuple(scores)
    best, previous = max(allowed, key=scores.__getitem__), hints.previous_language
    if previous is None or previous not in allowed:
        return best
    doubtful = seconds < _TOO_SHORT_TO_TELL_S or scores[best] < _SWITCH_ODDS * scores[previous]
    return previous if doubtful else best


def read(
    model: Model,
    samples: Floats,
    stretch: Stretch,
    hints: Hints,
    stop: Stop,
    context: str = "",
    draft: Sequence[Tokens] = (),
    *,
    careful: bool = True,
) -> Reading:
    """`context` is the text just before, in `hints.previous_language`. Only a careful reading tries twice."""
    vocabulary = model.vocabulary
    mel = model.mel(samples)
    stage_ends = {"features": time.perf_counter()}
    window = model.quick.encode(mel, stop)
    stage_ends["encoder"] = time.perf_counter()
    scores = window.languages() if vocabulary.languages else {ENGLISH: 1.0}
    language = choose_language(scores, hints, stretch.speech_seconds)
    rate = _TOKENS_PER_S.get(language, _OTHER_TOKENS_PER_S)
    cap = min(_MAX_TOKENS, _SPARE_TOKENS + round(rate * len(samples) / SAMPLE_RATE))

    def search(window: Window, earlier: Sequence[int] = (), draft: Sequence[Tokens] = ()) -> Hypothesis:
        return window.search(vocabulary.start(language, earlier, translate=hints.translate), cap, draft)

    earlier = vocabulary.encode(context)[-_CONTEXT_TOKENS:] if language == hints.previous_language else []
    if hints.prompt:
        earlier = vocabulary.encode(f" {hints.prompt}")[: _PROMPT_TOKENS - len(earlier)] + earlier
    found = search(window, earlier, draft)

    faint = not stretch.sure and stretch.speech_seconds < _BRIEF_S
    text = vocabulary.decode(found.tokens)
    if careful and earlier and (faint or _is_poor(found) or may_echo(text, vocabulary.decode(earlier))):
        # A person may really say a listed term. Then it sounds much the same without the prompt.
        plain = search(window, draft=found.tried)
        if _is_poor(found) or not _sound_alike(text, vocabulary.decode(plain.tokens)):
            found = plain
    if faint and _is_poor(found):
        found = Hypothesis((), (), ended=True)
    elif careful and _is_poor(found) and (_loops(found) or stretch.speech_seconds > _TOO_SHORT_TO_TELL_S):
        redone = search(model.thorough.encode(mel, stop))
        found = max(found, redone, key=lambda one: (one.ended, not _loops(one), one.mean_log_probability))
    if not found.ended:
        found = without_loop(found)

    probabilities = np.exp(found.log_probabilities)
    tokens = tuple(
        Token(piece, round(float(probabilities[span].min()), 4))
        for piece, span in vocabulary.pieces(found.tokens)
    )
    stage_ends["decoder"] = time.perf_counter()
    text = "".join(token.text for token in tokens)
    return Reading(text, tokens, language, scores[language], found.tried, stage_ends)


def may_echo(text: str, prompt: str) -> bool:
    """Whisper sometimes continues its prompt instead of listening."""
    words, listed = _words(text), " ".join(_words(prompt))
    runs = range(max(1, len(words) - _ECHO_WORDS + 1))
    return any(" ".join(words[first : first + _ECHO_WORDS]) in listed for first in runs)


def without_loop(found: Hypothesis) -> Hypothesis:
    """Keeps one round of a repetition that only the token cap ended."""
    end = len(found.tokens)
    for loop in _repeats(found):
        if loop.end() + len(loop[1]) > end:
            end = loop.end(1)
    return Hypothesis(found.tokens[:end], found.log_probabilities[:end], ended=True)


def _repeats(found: Hypothesis) -> list[re.Match[str]]:
    return list(_LOOP.finditer("".join(map(chr, found.tokens))))


def _loops(found: Hypothesis) -> bool:
    return not found.ended or any(len(loop[0]) >= _LOOP_TOKENS for loop in _repeats(found))


def _is_poor(found: Hypothesis) -> bool:
    return _loops(found) or found.mean_log_probability < _LOW_CONFIDENCE


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


def _sound_alike(prompted: str, plain: str) -> bool:
    one, other = "".join(_words(prompted)), "".join(_words(plain))
    return fuzz.ratio(one, other) >= 50 and abs(len(one) - len(other)) <= max(4, len(other) // 4)
