"""Signs that Whisper wrote something other than what was said. Pure."""

import re

from rapidfuzz import fuzz

from yazses.speech.backend import Hypothesis

_LOW_CONFIDENCE = -1.0  # mean log probability
_REPEAT = re.compile(r"(.{1,60}?)\1{3,}", re.DOTALL)  # over tokens, written as characters
_LOOP_TOKENS = 24
_ECHO_WORDS = 4
# In place of stopping, Whisper may say its last words again: all of them, or at least three.
_SAID_AGAIN = re.compile(r"^((?:\S+ )+?)\1+$| ((?:\S+ ){3,}?)\2$")


def loops(found: Hypothesis) -> bool:
    return not found.ended or any(len(repeat[0]) >= _LOOP_TOKENS for repeat in _repeats(found))


def is_poor(found: Hypothesis) -> bool:
    return loops(found) or found.mean_log_probability < _LOW_CONFIDENCE


def ends_twice(text: str) -> bool:
    return bool(_SAID_AGAIN.search(" ".join([*_words(text), ""])))


def without_endless_loop(found: Hypothesis) -> Hypothesis:
    """Keeps one round of a repetition that only the token cap ended. People do repeat themselves,
    so one that the model ended stays."""
    for repeat in () if found.ended else _repeats(found):
        if repeat.end() + len(repeat[1]) > len(found.tokens):
            return found.first(repeat.end(1))
    return found


def may_echo(text: str, prompt: str) -> bool:
    """Whisper sometimes continues its prompt instead of listening."""
    words, listed = _words(text), " ".join(_words(prompt))
    runs = range(max(1, len(words) - _ECHO_WORDS + 1))
    return any(" ".join(words[first : first + _ECHO_WORDS]) in listed for first in runs)


def sound_alike(prompted: str, plain: str) -> bool:
    """A listed term that was really said comes out much the same without the prompt."""
    one, other = "".join(_words(prompted)), "".join(_words(plain))
    return fuzz.ratio(one, other) >= 50 and abs(len(one) - len(other)) <= max(4, len(other) // 4)


def _repeats(found: Hypothesis) -> list[re.Match[str]]:
    return list(_REPEAT.finditer("".join(map(chr, found.tokens))))


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())
