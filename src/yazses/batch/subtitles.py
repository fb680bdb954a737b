"""Cuts a transcript into cues that can be read at a glance."""

import unicodedata
from collections.abc import Iterator
from itertools import accumulate

import regex
from msgspec import Struct

from yazses.core.transcript import Transcript

LINE_COLUMNS = 42
LONGEST_S = 7.0
SHORTEST_S = 1.0

# A cue or line may end after a word, or in a script without spaces after a character and its punctuation.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_UNIT = regex.compile(
    rf"[\p{{Ps}}\p{{Pi}}]{{0,2}} ?(?:[{_UNSPACED}]|[^ {_UNSPACED}]{{1,30}})[\p{{M}}ー]{{0,3}}"
    r"(?: ?[\p{Pe}\p{Pf}\p{Term}]){0,3} ?"
)
_SENTENCE_END = regex.compile(r"\p{STerm}\p{P}* ?$")
_CLAUSE_END = regex.compile(r"\p{Term}\p{P}* ?$")


class Cue(Struct, frozen=True):
    start: float
    end: float
    lines: tuple[str, ...]  # one or two


def columns(text: str) -> int:
    return sum(
        0 if unicodedata.combining(letter) else 2 if unicodedata.east_asian_width(letter) in "WF" else 1
        for letter in text
    )


def cues(transcript: Transcript) -> list[Cue]:
    spoken = [
        cue
        for segment in transcript.segments
        if (units := _UNIT.findall(" ".join(segment.text.split())))
        for cue in _split(units, segment.start, segment.end)
    ]
    limits = [*(cue.start for cue in spoken), transcript.duration][1:]
    return [
        Cue(cue.start, min(max(cue.end, cue.start + SHORTEST_S), limit), cue.lines)
        for cue, limit in zip(spoken, limits, strict=True)
    ]


def _split(units: list[str], start: float, end: float) -> Iterator[Cue]:
    lines = _lines(units)
    if len(units) == 1 or (lines and end - start <= LONGEST_S):
        yield Cue(start, end, lines or (units[0].strip(),))
        return
    cut = _best_cuts(units)[0]
    # Only segments have measured times. Inside one, time is shared out by the length of the text.
    middle = start + (end - start) * len("".join(units[:cut])) / len("".join(units))
    yield from _split(units[:cut], start, middle)
    yield from _split(units[cut:], middle, end)


def _lines(units: list[str]) -> tuple[str, ...] | None:
    """The text on one line or two, if it fits."""
    whole = "".join(units).strip()
    if (width := columns(whole)) <= LINE_COLUMNS:
        return (whole,)
    if width <= 2 * LINE_COLUMNS + 1:
        for cut in _best_cuts(units):
            lines = "".join(units[:cut]).strip(), "".join(units[cut:]).strip()
            if max(map(columns, lines)) <= LINE_COLUMNS:
                return lines
    return None


def _best_cuts(units: list[str]) -> list[int]:
    """Every place to cut, best first: near the middle, but rather after a sentence or a clause."""
    reached = list(accumulate(map(len, units)))

    def cost(cut: int) -> float:
        last = units[cut - 1]
        pause = 0.4 if _SENTENCE_END.search(last) else 0.25 if _CLAUSE_END.search(last) else 0
        return abs(reached[cut - 1] / reached[-1] - 0.5) - pause

    return sorted(range(1, len(units)), key=cost)
