"""Writes a restarted word or phrase once: "the the", "can I, can I".

Grammar and emphasis repeat words too ("had had", "log in in May", "very, very"), so a repeat is removed
only where no reading needs it.
"""

from yazses.core.text.draft import Draft, Pause
from yazses.core.text.tokens import is_cjk

_LONGEST_RESTART = 6  # words
_VERB_TO_PARTICLE = 4  # words, as in "turn the old pump on"


def remove_repeats(draft: Draft) -> None:
    keys, first = draft.keys, 0
    while first < len(keys):
        step = 1
        if keys[first] in keys[first + 1 : first + 1 + _LONGEST_RESTART]:
            step = _collapse(draft, first)
        first += step


def _collapse(draft: Draft, first: int) -> int:
    """Removes the copies of what starts at `first`, if it is a restart. Returns how many words to move on."""
    for length in range(1, _LONGEST_RESTART + 1):
        if _is_broken_off(draft, first, length):
            draft.cut(first + 1, first + length + 1, draft.gaps[first + length + 1], "restart")
            return length + 1
        end = first + length
        while _is_copy(draft, first, end, length):
            end += length
        copies = (end - first) // length
        if copies == 1:
            continue
        if _is_restart(draft, first, length, copies):
            draft.cut(first + length, end, draft.gaps[end], "repeat")
            return end - first
        if copies > 2:
            return end - first - length
    return 1


def _is_copy(draft: Draft, first: int, start: int, length: int) -> bool:
    if draft.keys[start : start + length] != draft.keys[first : first + length]:
        return False
    inner = draft.pauses[first + 1 : first + length] + draft.pauses[start + 1 : start + length]
    if draft.pauses[start] not in (Pause.NONE, Pause.COMMA) or any(
        pause is not Pause.NONE for pause in inner
    ):
        return False
    # A change of case marks a name, an acronym or a label: "the The Times", "OR or", "plan A a".
    original, copy = draft.words[first], draft.words[start]
    trails_off = draft.pauses[start] is Pause.COMMA and "," not in draft.gaps[start]
    if draft.starts_sentence(first) and original[1:] == copy[1:]:
        return copy[0].islower() or (original == copy and (trails_off or not draft.is_name(start)))
    return original == copy and not (draft.is_name(first) or draft.is_name(start))


def _is_broken_off(draft: Draft, first: int, length: int) -> bool:
    """As in "we sh- we should"."""
    last = first + length - 1
    fragment = draft.key(last)
    return (
        length > 1
        and fragment.endswith("-")
        and draft.key(last + length).startswith(fragment[:-1])
        and draft.keys[first] in draft.lexicon.function_words
        and _is_copy(draft, first, last + 1, length - 1)
    )


def _is_restart(draft: Draft, first: int, length: int, copies: int) -> bool:
    lexicon, end = draft.lexicon, first + length * copies
    phrase = draft.keys[first : first + length]
    is_mentioned = draft.before(first) in lexicon.mentions and phrase[0] not in lexicon.subjects
    if " ".join(phrase) in lexicon.emphatic or is_mentioned:
        return False
    if length == 1 and draft.match(end - 1, lexicon.set_phrases):
        return False  # I'd love to, to be honest
    if not draft.after(end):
        return False  # a restart goes on to say something
    if phrase[0] in lexicon.linking_words and draft.keys[end] in lexicon.keyword_heads:
        return False
    if is_cjk(phrase[0]):
        return _is_cjk_restart(draft, first, length, copies)
    may_count = length == 1 and copies == 2 and draft.pauses[first + 1] is Pause.COMMA  # um, um bem grande
    if any(lexicon.is_number(word) and (may_count or word not in lexicon.articles) for word in phrase):
        return False
    if len(phrase[0]) == 1 and (_is_letter(draft, first - 1) or _is_letter(draft, end)):
        return False  # spelling
    if length == 1:
        return _is_word_restart(draft, first, copies)
    return _is_phrase_restart(draft, first, length)


def _is_letter(draft: Draft, i: int) -> bool:
    word = draft.key(i)
    return len(word) == 1 and word.isalpha() and word not in draft.lexicon.function_words


def _starts_clause(draft: Draft, i: int) -> bool:
    """Nothing before word `i` can take it as an object or particle."""
    previous, lexicon = draft.before(i), draft.lexicon
    return not previous or previous in lexicon.conjunctions or previous in lexicon.subordinators


def _is_cjk_restart(draft: Draft, first: int, length: int, copies: int) -> bool:
    """Doubling is everyday grammar in Chinese and Japanese, so only a listed word with a pause counts."""
    is_listed = draft.match(first, draft.lexicon.never_doubled)
    paused = draft.pauses[first + length] is Pause.COMMA
    return (
        bool(is_listed)
        and draft.pauses[first] is not Pause.NONE
        and (paused or (copies > 2 and is_listed == length))
    )


def _is_word_restart(draft: Draft, first: int, copies: int) -> bool:
    lexicon, word, previous = draft.lexicon, draft.keys[first], draft.before(first)
    paused = draft.pauses[first + 1] is Pause.COMMA
    if word not in lexicon.function_words:
        return word in lexicon.verbs.phrases and not paused and _is_verb_restart(draft, first, copies)
    if (
        len(word) == 1
        and (previous in lexicon.labels or draft.is_name(first - 1))
        and draft.words[first].isupper()
    ):
        return False  # type I, I think
    if copies > 2:
        return not (previous and word in lexicon.particles and _may_be_stranded(draft, first))
    is_listed = word in lexicon.conjunctions and draft.key(first - 1) in lexicon.conjunctions
    if is_listed or draft.key(first + 2) in lexicon.conjunctions:
        return False  # the operators and and or; it comes on on and off
    if not lexicon.phrasal_verbs.phrases:
        # The rules below know English word order. Elsewhere a comma may well lie between two clauses.
        is_one_clause = (
            not paused
            or word in lexicon.articles
            or word in lexicon.linking_words
            or _starts_clause(draft, first)
        )
        return word in lexicon.never_doubled and is_one_clause
    if word in lexicon.never_doubled:
        # In "so do I, I think" the first one ends a clause.
        ends_clause = word in lexicon.subjects and (
            previous in lexicon.auxiliaries or previous in lexicon.prepositions
        )
        is_paired = previous in lexicon.conjunctions and _is_whole_subject(draft, first - 2)  # Sam and I, I
        return not (paused and (ends_clause or (is_paired and word in lexicon.subjects)))
    if _starts_clause(draft, first) and not (
        previous in lexicon.subordinators and word in lexicon.auxiliaries
    ):
        return word != "that" or paused
    if word in lexicon.auxiliaries:
        return _is_auxiliary_restart(draft, first)
    if word in lexicon.prepositions:
        return not _may_be_stranded(draft, first)
    if word in lexicon.subjects:
        return previous in lexicon.auxiliaries and _starts_clause(draft, first - 1) and not paused
    return False


def _is_whole_subject(draft: Draft, last: int) -> bool:
    """Whether word `last` is a name, or ends an opening such as "my wife"."""
    return draft.is_name(last) or (
        draft.key(last - 1) in draft.lexicon.articles and _starts_clause(draft, last - 1)
    )


def _is_verb_restart(draft: Draft, first: int, copies: int) -> bool:
    """Not in "the things I need need a wash", nor where the second is a noun: "we build build tools"."""
    lexicon, previous, following = draft.lexicon, draft.before(first), draft.key(first + 2)
    if copies > 2:
        return bool(previous)
    if previous in lexicon.subjects and _starts_clause(draft, first - 1):
        return following in lexicon.function_words or following in lexicon.adverbs
    leads = (lexicon.subjects, lexicon.auxiliaries, lexicon.interjections)
    has_object = following in lexicon.articles or following in lexicon.pronouns
    return has_object and any(previous in words for words in leads) and not _has_embedded_clause(draft, first)


def _has_embedded_clause(draft: Draft, i: int) -> bool:
    """Whether the words before `i` may hold a clause that ends there: "what it is", "the man I spoke to"."""
    lexicon, start = draft.lexicon, draft.clause_start(i)
    for j in range(start, i):
        word, previous = draft.keys[j], draft.before(j)
        if word in lexicon.subordinators:
            return True
        if word in lexicon.question_words and draft.key(j + 1) not in lexicon.auxiliaries:
            return True
        is_no_noun = (
            previous in lexicon.function_words
            or previous in lexicon.verbs
            or previous in lexicon.interjections
        )
        follows_noun = j > start and (previous in lexicon.determiners or not is_no_noun)
        if follows_noun and (word in lexicon.subjects or word in lexicon.articles or word == "that"):
            return True
    return False


def _is_auxiliary_restart(draft: Draft, first: int) -> bool:
    lexicon, previous, following = draft.lexicon, draft.before(first), draft.key(first + 2)
    paused = draft.pauses[first + 1] is Pause.COMMA
    asks = following in lexicon.subjects or following in lexicon.pronouns
    if asks and (paused or previous not in lexicon.function_words):
        return False  # I can, can you? The question is is it safe.
    if paused and previous in lexicon.pronouns and not _starts_clause(draft, first - 1):
        return False  # let it be, be patient
    if draft.keys[first] in lexicon.nouns_too and previous not in lexicon.subjects:
        return False
    return not _has_embedded_clause(draft, first)


def _may_be_stranded(draft: Draft, first: int) -> bool:
    """Whether the first of two like prepositions may belong to the verb before it."""
    lexicon, previous = draft.lexicon, draft.before(first)
    if draft.keys[first] in lexicon.particles:
        nearby = draft.keys[max(draft.clause_start(first), first - _VERB_TO_PARTICLE) : first]
        is_order = len(nearby) == 1  # breathe in, in through the nose
        is_predicate = any(
            previous in words for words in (lexicon.auxiliaries, lexicon.adverbs, lexicon.prepositions)
        )
        if is_order or is_predicate or any(word in lexicon.phrasal_verbs for word in nearby):
            return True
    elif (
        draft.keys[first] == "to"
        and draft.pauses[first + 1] is Pause.NONE
        and draft.key(first + 2) in lexicon.articles
    ):
        return False
    elif f"{previous} {draft.keys[first]}" in lexicon.stranded and draft.before(first - 1) not in (
        "",
        *lexicon.subjects.phrases,
    ):
        return True
    is_question = draft.key(draft.clause_start(first)) in lexicon.question_words  # what is it for, for now?
    return is_question or _has_embedded_clause(draft, first)


def _is_phrase_restart(draft: Draft, first: int, length: int) -> bool:
    lexicon, phrase = draft.lexicon, draft.keys[first : first + length]
    opening, last = phrase[0], phrase[-1]
    paused = draft.pauses[first + length] is Pause.COMMA
    is_grammatical = all(word in lexicon.function_words for word in phrase)
    earlier = draft.keys[draft.clause_start(first) : first]
    if last in lexicon.articles and (paused or is_grammatical):
        return True  # no phrase ends in "the"
    if any(word in lexicon.subordinators or word in lexicon.question_words for word in earlier):
        return False  # if it fails, it fails quietly
    if opening in lexicon.conjunctions or last in lexicon.conjunctions:
        return paused and is_grammatical  # not "on and on and on"
    if opening in lexicon.verbs.phrases:
        is_cut_short = last in lexicon.prepositions and last not in lexicon.particles
        return is_cut_short and (paused or length == 2)  # "want to", but not "call me" or "ask her to"
    if length > 2 and not (
        last in lexicon.function_words or last in lexicon.verbs or last in lexicon.negations
    ):
        return False  # a whole statement, said again for effect
    starts_clause = _starts_clause(draft, first) or draft.before(first) in lexicon.reporting_verbs
    if opening in lexicon.auxiliaries and last not in lexicon.subjects:
        is_order = starts_clause and any(word in lexicon.negations for word in phrase)  # do not, do not move
        return not is_order and (paused or is_grammatical) and not _has_embedded_clause(draft, first)
    if opening in lexicon.articles or opening in lexicon.prepositions:
        # Without a pause, "a friend of a friend of mine" is a chain.
        is_linked = any(word in lexicon.prepositions or word in lexicon.auxiliaries for word in phrase)
        return starts_clause and (not earlier if paused else not is_linked)
    if starts_clause:
        return opening in lexicon.function_words or (paused and last in lexicon.function_words)
    return (
        opening in lexicon.subjects
        and opening not in lexicon.pronouns
        and not _has_embedded_clause(draft, first + 1)
    )
