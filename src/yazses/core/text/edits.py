"""What a stage of the pipeline reports: the changes it wants, as spans of the text it was given."""

from collections.abc import Iterable

from msgspec import Struct


class Edit(Struct, frozen=True):
    start: int  # code points into the text as it was before this stage
    end: int
    replacement: str
    reason: str
    stage: str = ""  # filled in by the pipeline


def apply(text: str, edits: Iterable[Edit]) -> str:
    """`edits` are in order, and none overlaps another."""
    pieces, done = [], 0
    for edit in edits:
        pieces += [text[done : edit.start], edit.replacement]
        done = edit.end
    return "".join(pieces) + text[done:]


def narrowed(text: str, edit: Edit) -> Edit:
    """The same change without the characters at either end that it leaves as they were."""
    start, end, first, last = edit.start, edit.end, 0, len(edit.replacement)
    while start < end and first < last and text[start] == edit.replacement[first]:
        start, first = start + 1, first + 1
    while start < end and first < last and text[end - 1] == edit.replacement[last - 1]:
        end, last = end - 1, last - 1
    return Edit(start, end, edit.replacement[first:last], edit.reason)
