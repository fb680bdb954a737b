"""Removes fillers, and mends the commas and capitals around them."""

from yazses.core.text import commas
from yazses.core.text.draft import COMMAS, STOPS, Draft, Pause
from yazses.core.text.extents import is_clause
from yazses.core.text.lexicon import WordList
from yazses.core.text.parallels import items
from yazses.core.text.tokens import is_cjk, squeezed

_REASON = "filler"
_DASHES = ("—", "–", "-", "--")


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
    end = i + length
    if not length or _is_meant(draft, i, end):
        return 0
    if length != own:
        return length
    if length == sound:
        is_filler = not _is_unit(draft, i)
    elif follows_filler and length == set_off:
        is_filler = draft.pauses[end] is Pause.COMMA or (length == 1 and draft.pauses[end] is Pause.STOP)
    elif (
        draft.pauses[end] is not Pause.COMMA
        or draft.pauses[i] in (Pause.NONE, Pause.OTHER)
        or draft.is_name(i)
    ):
        is_filler = False
    elif length == set_off:
        is_filler = not _may_be_in_earnest(draft, i, end)
    elif length == inner:
        is_exclaimed = draft.key(i - 1) in lexicon.interjections or draft.key(i - 1) in lexicon.mentions
        is_filler = draft.pauses[i] is Pause.COMMA and not is_exclaimed
    else:
        is_filler = _is_empty_of_meaning(draft, i, end)
    return length if is_filler else 0


def _may_be_in_earnest(draft: Draft, first: int, end: int) -> bool:
    """As in "I know, you know, he knows", "You know, don't you?", and "嗯" before a yes."""
    lexicon, following = draft.lexicon, draft.key(end)
    if is_cjk(draft.keys[first]):
        return bool(draft.match(end, lexicon.interjections))
    if end - first == 1:
        return False
    if draft.starts_sentence(first):
        sequel = items(draft, end, draft.clause_end(end))
        is_statement = is_clause(draft, sequel) and following not in lexicon.auxiliaries
        return not is_statement or sequel[-1].key == draft.keys[end - 1]
    return following in lexicon.conjunctions or draft.keys[first - 1] == draft.keys[end - 1]


def _is_meant(draft: Draft, first: int, end: int) -> bool:
    """An acronym, a name, a word in quotes, one that is spoken about, or the end of "uh uh"."""
    lexicon, word = draft.lexicon, draft.words[first]
    previous, following = draft.before(first), draft.after(end)
    if word[1:] != word[1:].lower() or draft.ends_with(end, lexicon.not_fillers):
        return True
    if draft.pauses[end] is Pause.OTHER and draft.pauses[first] in (Pause.OTHER, Pause.NONE):
        return True
    if first > 0 and draft.starts_sentence(first) and word.islower() and following in lexicon.copulas:
        return draft.key(end + 1) not in lexicon.subjects  # a variable, as the sentence's subject
    # In "measured in um." and "every um and uh" it stands where a noun must.
    needs_noun = previous in lexicon.articles or previous in lexicon.prepositions
    needs_noun = needs_noun or (
        previous in lexicon.conjunctions and draft.key(first - 2) in lexicon.filler_sounds
    )
    gets_none = (
        draft.pauses[end] is Pause.STOP
        or following in lexicon.conjunctions
        or following in lexicon.auxiliaries
    )
    return (
        (needs_noun and gets_none)
        or previous in lexicon.mentions
        or (bool(previous or following) and draft.is_name(first))
    )


def _is_unit(draft: Draft, i: int) -> bool:
    """In "5 um" it is the micrometre."""
    return draft.lexicon.kind(draft.keys[i]) == "unit" and draft.lexicon.is_number(draft.before(i))


def _is_empty_of_meaning(draft: Draft, first: int, end: int) -> bool:
    """Whether "like" or "I mean" neither estimates, gives an example, quotes nor corrects."""
    lexicon, previous, following = draft.lexicon, draft.key(first - 1), draft.key(end)
    if first == 0 or (first == 1 and previous in lexicon.interjections):
        # An opening "I mean" may be correcting the dictation before this one.
        return end - first == 1 and (following in lexicon.subjects or following in lexicon.question_words)
    is_amount = any(
        lexicon.kind(word) in ("number", "unit", "day", "month") for word in draft.keys[end : end + 3]
    )
    is_exclaimed = following in lexicon.interjections and not draft.after(end + 1)
    if draft.pauses[first] is not Pause.COMMA or is_amount or is_exclaimed:
        return False
    if following in lexicon.articles:
        return previous in lexicon.auxiliaries or "'" in previous
    if following in lexicon.function_words or following in lexicon.negations:
        return False
    if previous in lexicon.adverbs:
        return draft.before(first - 1) in lexicon.subjects  # it just, like, stops
    return previous in lexicon.function_words and previous not in lexicon.pronouns


def _remove(draft: Draft, first: int, end: int) -> None:
    left, right = draft.gaps[first], draft.gaps[end]
    dot = draft.abbreviation_dot(first)
    if draft.starts_sentence(first) or draft.pauses[first] is Pause.OTHER:
        gap = _gap_after_opening_filler(draft, first, end)
        if draft.words[first][0].isupper():
            draft.capitalise(end, _REASON)
    elif draft.pauses[end] in (Pause.STOP, Pause.OTHER):
        keeps_comma = end < len(draft) and commas.belongs(draft, first, end)
        gap = dot + right.removeprefix(dot).removeprefix("" if keeps_comma else ",")
    else:
        pauses = [draft.gaps[i] for i in (first, end) if draft.pauses[i] is Pause.COMMA]
        if pauses and commas.belongs(draft, first, end):
            gap = next((pause for pause in pauses if set(pause) & set(COMMAS)), pauses[0])
        elif left.strip() in _DASHES and right.strip() not in _DASHES:
            gap = left  # a dash with no partner is the sentence's own
        else:
            gap = dot + draft.space_at(first - 1, end)
        if "..." in right or "…" in right:
            draft.lower(end, _REASON)
    draft.cut(first, end, gap, _REASON)


def _gap_after_opening_filler(draft: Draft, first: int, end: int) -> str:
    left, right = draft.gaps[first], draft.gaps[end]
    own_marks = COMMAS + (STOPS + ":;… " if draft.starts_sentence(first) else "")
    if end == len(draft) or "\n" in right:
        return left.rstrip(" ¿¡") + right.lstrip(own_marks)
    if draft.pauses[end] is Pause.OTHER:
        return left + right.lstrip(own_marks + " ")
    return left.rstrip("¿¡") + right[-1] if right.endswith(("¿", "¡")) else left
