"""Cuts a transcript into cues that can be read at a glance."""

import unicodedata
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

import regex
from msgspec import Struct

from yazses.core.transcript import Transcript

LINE_COLUMNS = 42
LONGEST_S = 7.0
SHORTEST_S = 1.0
_BREATH_S = 0.5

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


class _Run(NamedTuple):
    units: list[str]
    start: float
    end: float


def columns(text: str) -> int:
    return sum(
        0 if unicodedata.combining(letter) else 2 if unicodedata.east_asian_width(letter) in "WF" else 1
        for letter in text
    )


def cues(transcript: Transcript) -> list[Cue]:
    runs: list[_Run] = []
    for segment in transcript.segments:
        space = " " if segment.text[:1].isspace() else ""
        if units := _UNIT.findall(space + " ".join(segment.text.split())):
            for run in _split(_Run(units, segment.start, segment.end)):
                if runs and (longer := _joined(runs[-1], run)):
                    runs[-1] = longer
                else:
                    runs.append(run)
    limits = [*(run.start for run in runs), transcript.duration][1:]
    return [
        Cue(start, min(max(end, start + SHORTEST_S), limit), _lines(units) or ("".join(units).strip(),))
        for (units, start, end), limit in zip(runs, limits, strict=True)
    ]


def _fits(run: _Run) -> bool:
    return run.end - run.start <= LONGEST_S and _lines(run.units) is not None


def _split(run: _Run) -> Iterator[_Run]:
    units, start, end = run
    if len(units) == 1 or _fits(run):
        yield run
        return
    cut = _best_cuts(units)[0]
    # Only segments have measured times. Inside one, time is shared out by the length of the text.
    middle = start + (end - start) * len("".join(units[:cut])) / len("".join(units))
    yield from _split(_Run(units[:cut], start, middle))
    yield from _split(_Run(units[cut:], middle, end))


def _joined(first: _Run, second: _Run) -> _Run | None:
    """One cue for both, if a mere breath has parted a sentence that fits."""
    if second.start - first.end > _BREATH_S or _SENTENCE_END.search(first.units[-1]):
        return None
    both = _Run(first.units + second.units, first.start, second.end)
    return both if _fits(both) else None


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
