"""Whether a comma belongs where a filler stood between two.

The recognizer sets every filler off with commas, so they say nothing about the sentence itself.
"""

from yazses.core.text.draft import Draft, Pause

_LIST_ITEM_WORDS = 3


def belongs(draft: Draft, first: int, end: int) -> bool:
    """Whether the sentence without the words `first` to `end` has a comma there."""
    lexicon, previous, following = draft.lexicon, draft.key(first - 1), draft.key(end)
    clause = draft.clause_start(first - 1)
    if draft.match(clause, lexicon.interjections) == first - clause or draft.ends_with(
        first, lexicon.comma_after
    ):
        return True
    if lexicon.is_number(previous) and lexicon.is_number(following):
        return True  # or two numbers would read as one
    if following in lexicon.interjections and draft.pauses[end + 1] is Pause.COMMA:
        return True
    starts_clause = bool(draft.match(end, lexicon.subjects))
    if _awaits_more(draft, first):
        return (
            starts_clause
            and _ends_opening_clause(draft, clause, first, end)
            and previous in lexicon.auxiliaries
        )
    if draft.match(end, lexicon.comma_before) or _ends_opening_clause(draft, clause, first, end):
        return True
    if draft.ends_with(first, lexicon.reporting_verbs):
        return False
    if starts_clause or (draft.match(clause, lexicon.greetings) and first - clause <= _LIST_ITEM_WORDS):
        return True
    if following in lexicon.conjunctions and draft.match(end + 1, lexicon.subjects):
        return True
    return previous not in lexicon.verbs and _is_in_list(draft, clause, first, end)


def _awaits_more(draft: Draft, gap: int) -> bool:
    lexicon = draft.lexicon
    if draft.key(gap - 1) in lexicon.particles and draft.key(gap - 2) in lexicon.phrasal_verbs:
        return False
    if draft.key(gap - 1) in lexicon.pronouns and draft.clause_start(gap - 1) < gap - 1:
        return False
    lists = (
        lexicon.articles,
        lexicon.subjects,
        lexicon.auxiliaries,
        lexicon.prepositions,
        lexicon.conjunctions,
    )
    return any(draft.ends_with(gap, words) for words in (*lists, lexicon.subordinators))


def _ends_opening_clause(draft: Draft, clause: int, first: int, end: int) -> bool:
    """In "If it rains, um, we stay" the opening clause needs a comma, and no later one offers itself."""
    lexicon = draft.lexicon
    clause += draft.key(clause) in lexicon.conjunctions
    opener = draft.match(clause, lexicon.openers) or draft.match(clause, lexicon.subordinators)
    if not opener or first - clause <= opener or draft.key(clause + opener) in lexicon.auxiliaries:
        return False
    if draft.match(end, lexicon.subjects):
        return True
    later = draft.clause_end(end)
    follows_main_clause = (
        draft.pauses[clause] is Pause.COMMA and draft.key(clause - 1) not in lexicon.interjections
    )
    if follows_main_clause or draft.key(end) in lexicon.prepositions:
        return False
    return draft.pauses[later] is not Pause.COMMA or draft.key(later) in lexicon.conjunctions


def _is_in_list(draft: Draft, clause: int, first: int, end: int) -> bool:
    lexicon, previous, following = draft.lexicon, draft.keys[first - 1], draft.key(end)
    item_end = draft.clause_end(end)
    has_verb = any(
        word in lexicon.verbs or word in lexicon.auxiliaries for word in draft.keys[clause : first - 1]
    )
    if following in lexicon.negations and following in lexicon.interjections:
        # No fever, um, no cough.
        return has_verb or previous in lexicon.adjectives or following in draft.keys[clause:first]
    if following in lexicon.prepositions or following in lexicon.auxiliaries or following in lexicon.verbs:
        return False
    ends_in_value = lexicon.kind(previous) in ("number", "unit") and not lexicon.kind(following)
    if (
        ends_in_value
        and following not in lexicon.function_words
        and any(map(lexicon.is_number, draft.keys[end:item_end]))
    ):
        return True  # pulse 80, um, temperature 37
    is_item = first - clause <= _LIST_ITEM_WORDS and draft.keys[clause] not in lexicon.function_words
    if is_item and draft.pauses[clause] is Pause.COMMA and draft.key(clause - 1) not in lexicon.interjections:
        return True
    # A first item comes after the verb: in "it covers, um, rent and costs" the list has not begun.
    if item_end - end > _LIST_ITEM_WORDS or not (
        has_verb or (is_item and first - clause == 1 and not lexicon.verb_last)
    ):
        return False
    if draft.pauses[item_end] is Pause.COMMA:
        return draft.key(item_end) not in lexicon.subjects and not draft.match(item_end, lexicon.comma_before)
    return any(word in lexicon.conjunctions for word in draft.keys[end + 1 : item_end])
