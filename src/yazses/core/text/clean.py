"""Removes what the recognizer adds of its own: notes on sounds, and punctuation before the first word."""

import regex

from yazses.core.text.edits import Edit
from yazses.core.text.stages import Guard, Run, Stage

# Whisper writes these in English, or in the language of the subtitles that it learnt from.
_SOUNDS = (
    "blank.audio|no.(?:audio|speech|sound)|silence|pause|music|noises?|static|inaudible|unintelligible|indistinct"
    "|crosstalk|applause|laugh(?:s|ter|ing)|chuckl(?:es|ing)|cough(?:s|ing)|sigh(?:s|ing)?|clears.throat"
    "|breathing|sniffs|beep(?:s|ing)?|click(?:s|ing)|typing|blowing|footsteps|chirping|barking|ringing|sound"
    "|foreign.language|musik|applaus|lachen|stille|musique|applaudissements|rires|música|aplausos|risas|risos"
    "|silencio|silêncio|موسیقی|音乐|音樂|音楽|掌声|掌聲|拍手|笑声|笑"
)
_NOTE = rf"\ ?(?:\p{{L}}{{1,15}}\ ){{0,3}}(?:{_SOUNDS})(?:\ (?:playing|plays|continues|fades))?\ ?"
_MARKER = regex.compile(
    rf"""(?<![\p{{Latin}}\d_\])])\[{_NOTE}\](?![\p{{Latin}}\d(])
    | (?<=^\s{{0,9}}|[.!?。\])*]\s|。)(?:\({_NOTE}\)|\*{_NOTE}\*|（{_NOTE}）)  # within a sentence it is an aside
    | <\|[\w.]{{1,20}}\|> | [♪♫]++""",
    regex.VERBOSE | regex.IGNORECASE,
)
# Not ".5", ". 5", ".env", "../up", "-3", "!important" or ":)".
_STRAY = regex.compile(
    r"(?:\s|[,،，、。…؛；！？؟]|\.{3,}+(?!/)|(?!\. (?:[\d/~]|\.\.?/))[.;:!?]++(?![^\s,])|[-–—] (?=\p{Lu}))++"
)


def _marker_edits(text: str) -> list[Edit]:
    edits: list[Edit] = []
    for marker in _MARKER.finditer(text):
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
