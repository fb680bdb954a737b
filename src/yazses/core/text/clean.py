"""Removes what the recognizer adds of its own: notes on sounds, and punctuation before the first word."""

from functools import cache

import regex

from yazses.core.text.edits import Edit
from yazses.core.text.lexicon import FOLDER
from yazses.core.text.stages import Guard, Run, Stage

# Not ".5", ". 5", ".env", "../up", "-3", "!important" or ":)".
_STRAY = regex.compile(
    r"(?:\s|[,،，、。…؛；！？؟]|\.{3,}+(?!/)|(?!\. (?:[\d/~]|\.\.?/))[.;:!?]++(?![^\s,])|[-–—] (?=\p{Lu}))++"
)


@cache
def _marker() -> regex.Pattern[str]:
    # One list for all languages: Whisper writes its notes in that of the subtitles that it learnt from.
    sounds = "|".join(map(str.strip, (FOLDER / "sounds.txt").read_text(encoding="utf-8").split(",")))
    note = rf" ?(?:\p{{L}}{{1,15}} ){{0,3}}(?:{sounds})(?: (?:playing|plays|continues|fades))? ?"
    square = rf"(?<![\p{{Latin}}\d_)])\[{note}\](?![\p{{Latin}}\d(])"  # not an index or a link
    # Within a sentence, round brackets hold an aside of the speaker's.
    others = rf"(?<=^\s{{0,9}}|[.!?\])*]\s|。)(?:\({note}\)|\*{note}\*|（{note}）)"
    return regex.compile(rf"{square}|{others}|<\|[\w.]{{1,20}}\|>|[♪♫]++", regex.IGNORECASE)


def _marker_edits(text: str) -> list[Edit]:
    edits: list[Edit] = []
    for marker in _marker().finditer(text) if any(sign in text for sign in "[(*（<♪♫") else ():
        start, end = marker.span()
        if text[start - 1 : start] == " " and not text[end : end + 1].isalnum():
            start -= 1
        edits.append(Edit(start, end, "", "recognizer marker"))
    return edits


def _edge_edits(text: str) -> list[Edit]:
    start = stray.end() if (stray := _STRAY.match(text)) else 0
    end = max(start, len(text.rstrip()))
    edges = (Edit(0, start, "", "stray start"), Edit(end, len(text), "", "trailing space"))
    return [edit for edit in edges if edit.start < edit.end]


STAGES = (
    Stage("markers", lambda run: _marker_edits(run.text), Guard.EXACT),
    Stage("edges", lambda run: _edge_edits(run.text), Guard.EXACT),
)


def clean_text(text: str, language: str = "en") -> str:
    run = Run(text, language)
    run.settle(STAGES)
    return run.text
