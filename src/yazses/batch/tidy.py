"""The text pipeline over a transcript that has times."""

from collections.abc import Iterable, Iterator
from itertools import accumulate, groupby, pairwise

from msgspec.structs import replace

from yazses.core.languages import ENGLISH
from yazses.core.text.edits import Edit
from yazses.core.text.options import TextOptions
from yazses.core.text.pipeline import process_file
from yazses.core.transcript import Transcript


def tidied(transcript: Transcript, options: TextOptions, translated: bool = False) -> Transcript:
    """Tidy the text as a whole, since a sentence may span segments, and give each segment its part."""
    pieces = [segment.text for segment in transcript.segments]
    result = process_file("".join(pieces), ENGLISH if translated else transcript.rules_language, options)
    seams = list(accumulate(map(len, pieces[:-1])))
    for _, edits in groupby(result.edits, lambda edit: edit.stage):
        seams = list(_moved(seams, edits))
    spans = pairwise([0, *seams, len(result.text)])
    segments, done = [], 0
    for segment, (start, end) in zip(transcript.segments, spans, strict=False):
        if words := result.text[start:end].rstrip():
            # The space at a seam belongs to the segment after it.
            segments.append(replace(segment, text=result.text[done : start + len(words)]))
            done = start + len(words)
    return replace(transcript, text=result.text, segments=tuple(segments))


def _moved(seams: list[int], edits: Iterable[Edit]) -> Iterator[int]:
    """Where each seam is after the edits. One that an edit spans goes to the end of its replacement."""
    ahead = list(edits)[::-1]
    shift = edited_to = 0
    for seam in seams:
        # Marks that are added right at a seam close the segment before it.
        while ahead and (ahead[-1].start < seam or ahead[-1].end == seam):
            edit = ahead.pop()
            shift, edited_to = shift + len(edit.replacement) - (edit.end - edit.start), edit.end
        yield max(seam, edited_to) + shift
