"""Joins stretches that were recognised apart.

Whisper closes every stretch as if the sentence ended there. So the next stretch is shown the text
without that full stop, and its first word tells whether the sentence really did end.
"""

from collections.abc import Sequence

from msgspec.structs import replace

from yazses.core.transcript import Segment

_FULL_STOPS = ".。"


def context(segments: Sequence[Segment]) -> str:
    return "".join(segment.text for segment in segments[-2:]).rstrip(_FULL_STOPS)


def extended(segments: Sequence[Segment], new: Segment) -> list[Segment]:
    if not segments:
        return [new]
    *settled, last = segments
    if new.text.lstrip()[:1].islower():
        last = replace(last, text=last.text.rstrip(_FULL_STOPS))
    return [*settled, last, new]
