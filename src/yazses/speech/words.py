"""Timed pieces of text: where they can be cut, which speech they leave out, and their segments. Pure."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import regex

from yazses.core.languages import ENGLISH
from yazses.core.transcript import Segment, Token
from yazses.speech.stretches import SPEECH, STEP_S, SURE_SPEECH, steps

# French puts a space before some closing marks, and several scripts put none between words.
_WORD_START = regex.compile(
    r"\s(?![?!:;»%–—])|[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}「『]"
)
_SHORTHAND = regex.compile(r"[\d\p{S}%@&#/]|(?<=\p{Lu})\p{Lu}")  # "$127" is five words
_FIRST_WORD = regex.compile(r" \w+")
_SENTENCE_END = regex.compile(r"\p{Sentence_Terminal}\W*$")
_ABBREVIATION = regex.compile(r"\b(\p{Lu}\w{0,3}|\w)\.$")
_LONGEST_SOUND = steps(0.7)  # of one token
_SHORTHAND_SOUND = steps(0.5)  # of each such character
_ONSET = steps(0.1)  # a word can begin this much before its time
_UNREAD = steps(0.45)
_SENTENCE_GAP = steps(0.5)  # from a last word's start to the next: more than "Dr. Lee" takes


class Piece(NamedTuple):
    text: str
    confidence: float
    step: int  # about when its sound begins. Punctuation has no sound, and gets the next word's time
    language: str = ENGLISH

    @property
    def is_spoken(self) -> bool:
        return any(character.isalnum() for character in self.text)


def text_of(pieces: Sequence[Piece]) -> str:
    return "".join(piece.text for piece in pieces)


def spoken_steps(pieces: Sequence[Piece]) -> list[int]:
    return [piece.step for piece in pieces if piece.is_spoken]


def split_at(pieces: Sequence[Piece], cut: int) -> tuple[Sequence[Piece], Sequence[Piece]]:
    """The words that begin before `cut`, with their punctuation, and the rest."""
    later = (
        index for index, piece in enumerate(pieces) if piece.step >= cut and _WORD_START.match(piece.text)
    )
    index = next(later, len(pieces))
    return pieces[:index], pieces[index:]


def following(pieces: Sequence[Piece], before: str, foreseen: str) -> Sequence[Piece]:
    """`pieces`, begun in the case that suits the text `before`. `foreseen` is how they began when they
    were heard together with it."""
    alone, ahead = _FIRST_WORD.match(text_of(pieces)), _FIRST_WORD.match(foreseen)
    if not alone:
        return pieces
    word = alone[0]
    if ahead and word.lower() == ahead[0].lower():
        word = ahead[0]
    if word.islower() and _SENTENCE_END.search(before) and not _ABBREVIATION.search(before):
        word = word[:2].upper() + word[2:]
    first = pieces[0]
    return [first._replace(text=word[: len(first.text)] + first.text[len(word) :]), *pieces[1:]]


def unread_speech(pieces: Sequence[Piece], speech: Sequence[float], part: range, cut: int) -> int | None:
    """Whisper can skip a sentence or stop early. This gives a step to divide `part` at, beside speech
    before `cut` that was skipped."""
    end = min(part.stop, cut)
    heard = [
        (index, piece.step) for index, piece in enumerate(pieces) if piece.is_spoken and piece.step < end
    ]
    edges = [(0, part.start - _LONGEST_SOUND), *heard, (heard[-1][0] if heard else 0, end + _ONSET)]
    for (first, before), (last, after) in pairwise(edges):
        unread = [
            step for step in range(before + _LONGEST_SOUND, after - _ONSET) if speech[step] >= SURE_SPEECH
        ]
        if len(unread) < _UNREAD:
            continue
        shorthand = _SHORTHAND.findall(text_of(pieces[max(0, first - 3) : last + 3]))
        if len(unread) < _UNREAD + _SHORTHAND_SOUND * len(shorthand):
            continue
        if end < part.stop:
            return end  # most often it jumped to the next sentence, so that is taken away first
        if not heard:
            between = range(unread[0], unread[-1])
        elif before < part.start:
            between = range(unread[-1], after)
        else:
            between = range(before + _ONSET, unread[0])
        return min(reversed(between), key=speech.__getitem__)
    return None


def segments(pieces: Sequence[Piece], speech: Sequence[float], offset: int) -> Iterator[Segment]:
    """A segment for each sentence, from its first word to where the voice stops after its last."""
    sentences: list[list[Piece]] = []
    for piece in pieces:
        if not sentences or _starts_sentence(piece, sentences[-1]):
            sentences.append([])
        sentences[-1].append(piece)
    onsets = [max(0, (spoken_steps(sentence) or [sentence[0].step])[0] - _ONSET) for sentence in sentences]
    starts = [
        next((step for step in range(onset, len(speech))[:_LONGEST_SOUND] if speech[step] >= SPEECH), onset)
        for onset in onsets
    ]
    for sentence, (start, limit) in zip(sentences, pairwise([*starts, len(speech)]), strict=True):
        end = max((start, *spoken_steps(sentence))) + 1
        reach = range(end, min(limit, end + _LONGEST_SOUND))
        end = max((end, *(step + 1 for step in reach if speech[step] >= SPEECH)))
        tokens = tuple(Token(piece.text, piece.confidence) for piece in sentence)
        yield Segment(
            _seconds(offset + start), _seconds(offset + end), text_of(sentence), tokens, sentence[0].language
        )


def _starts_sentence(piece: Piece, before: Sequence[Piece]) -> bool:
    if piece.language != before[-1].language:
        return True
    gap = piece.step - max(spoken_steps(before), default=piece.step)
    ended = _WORD_START.match(piece.text) and _SENTENCE_END.search(before[-1].text)
    return bool(ended) and (gap >= _SENTENCE_GAP or not _ABBREVIATION.search(text_of(before[-3:])))


def _seconds(step: int) -> float:
    return round(step * STEP_S, 3)
