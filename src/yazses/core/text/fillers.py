"""Removes fillers, and mends the commas and capitals around them."""

from yazses.core.text import commas
from yazses.core.text.draft import COMMAS, Draft, Pause
from yazses.core.text.lexicon import WordList
from yazses.core.text.tokens import squeezed

_REASON = "filler"


def remove_fillers(draft: Draft, chosen: WordList | None = None) -> None:
    """`chosen` stands in for the language's own fillers. Those that both name keep their safeguards."""
    first = 0
    while first < len(draft):
        end = first
        while draft.pauses[end] is not Pause.OTHER or end == first:
            length = _filler_length(draft, end, chosen, follows_filler=end > first)
            if not length:
                break
            end += length
        if end > first:
            _remove(draft, first, end)
        first = end + 1


def _filler_length(draft: Draft, i: int, chosen: WordList | None, follows_filler: bool) -> int:
    lexicon = draft.lexicon
    if i >= len(draft) or draft.match(i, lexicon.not_fillers):
        return 0
    sound = draft.match(i, lexicon.filler_sounds) or int(squeezed(draft.keys[i]) in lexicon.filler_sounds)
    set_off, inner = draft.match(i, lexicon.set_off_fillers), draft.match(i, lexicon.inner_fillers)
    own = max(sound, set_off, inner, draft.match(i, lexicon.loose_fillers))
    length = own if chosen is None else draft.match(i, chosen)
    if not length or _is_meant(draft, i, i + length):
        return 0
    end = i + length
    if length != own:
        return length
    if length == sound:
        return 0 if _is_unit(draft, i) else length
    if draft.pauses[end] is not Pause.COMMA or (draft.pauses[i] is Pause.NONE and not follows_filler):
        return 0
    if length == set_off:
        # In "I know, you know, and he knows" it is one item of a list.
        return 0 if length > 1 and draft.key(end) in lexicon.conjunctions else length
    if length == inner:
        return length if draft.pauses[i] is Pause.COMMA and draft.key(i - 1) not in lexicon.mentions else 0
    return length if _is_empty_of_meaning(draft, i, end) else 0


def _is_meant(draft: Draft, first: int, end: int) -> bool:
    """An acronym, a name, a word in quotes, one that is spoken about, or the end of "uh uh"."""
    word = draft.words[first]
    if (len(word) > 1 and word[1:] != word[1:].lower()) or draft.ends_with(end, draft.lexicon.not_fillers):
        return True
    if draft.pauses[end] is Pause.OTHER and draft.pauses[first] in (Pause.OTHER, Pause.NONE):
        return True
    previous = draft.before(first)
    return previous in draft.lexicon.mentions or (bool(previous) and draft.is_name(first))


def _is_unit(draft: Draft, i: int) -> bool:
    """In "5 um" it is the micrometre."""
    return draft.lexicon.kind(draft.keys[i]) == "unit" and draft.lexicon.is_number(draft.before(i))


def _is_empty_of_meaning(draft: Draft, first: int, end: int) -> bool:
    """Whether "like" or "I mean" neither estimates, gives an example, quotes nor corrects."""
    lexicon, previous, following = draft.lexicon, draft.key(first - 1), draft.key(end)
    if first == 0:
        return following in lexicon.subjects or following in lexicon.question_words
    if draft.pauses[first] is not Pause.COMMA:
        return False
    if any(lexicon.kind(word) in ("number", "unit", "day", "month") for word in draft.keys[end : end + 3]):
        return False
    if following in lexicon.articles:
        return previous in lexicon.auxiliaries or "'" in previous
    if (
        following in lexicon.function_words
        or following in lexicon.negations
        or following in lexicon.interjections
    ):
        return False
    return previous in lexicon.function_words and previous not in lexicon.pronouns


def _remove(draft: Draft, first: int, end: int) -> None:
    left, right = draft.gaps[first], draft.gaps[end]
    before, after = draft.pauses[first], draft.pauses[end]
    dot = draft.abbreviation_dot(first)
    if draft.starts_sentence(first) or before is Pause.OTHER:
        gap = left
        if after is Pause.OTHER or "\n" in right or end == len(draft):
            gap = left.rstrip(" ¿¡") + right.lstrip(
                COMMAS + ".!?…。 " if draft.starts_sentence(first) else COMMAS
            )
        elif first == 0 or before is Pause.STOP:
            gap = left.rstrip("¿¡") + right[-1] if right[-1:] in ("¿", "¡") else left
        if draft.words[first][0].isupper():
            draft.capitalise(end, _REASON)
    elif after in (Pause.STOP, Pause.OTHER):
        gap = (
            dot + right.removeprefix(dot).removeprefix(",")
            if end == len(draft)
            else dot + right.removeprefix(dot)
        )
    else:
        paused = [gap for gap, pause in ((left, before), (right, after)) if pause is Pause.COMMA]
        if paused and commas.belongs(draft, first, end):
            gap = next((gap for gap in paused if set(gap) & set(COMMAS)), paused[0])
        else:
            gap = dot + draft.space_at(first - 1, end)
        if "..." in right or "…" in right:
            draft.lower(end, _REASON)
    draft.cut(first, end, gap, _REASON)
