"""Carries out spoken corrections: "on Monday, no wait, Tuesday".

The surer a trigger, the looser the likeness it needs between what was said and the repair. Where the
extent of the retracted part is unclear everything stays, the trigger included.
"""

from enum import IntEnum

from msgspec import Struct

from yazses.core.text.draft import REACH, Draft, Pause
from yazses.core.text.lexicon import WordList
from yazses.core.text.parallels import Item, Parallel, best_parallel, items
from yazses.core.text.tokens import capitalised, is_cjk

_REASON = "self-correction"


class Force(IntEnum):
    DOUBTFUL = 0  # "sorry": only one value for another of its kind
    REPAIR = 1  # "I mean": only a word-for-word parallel
    RESTART = 2  # "no wait": also a phrase or clause that starts alike
    RETRACT = 3  # "scratch that": also the whole sentence


class Trigger(Struct, frozen=True):
    first: int
    end: int
    force: Force
    runs_on: bool  # needs no pause after it


def apply_corrections(draft: Draft, chosen: WordList | None = None) -> None:
    """`chosen` stands in for the language's own triggers. Those that both name keep their force."""
    lexicon = draft.lexicon
    lists = [lexicon.doubtful_repairs, lexicon.repairs, lexicon.restarts, lexicon.retractions]
    starts = frozenset().union(*(words.first_words for words in ([chosen] if chosen else lists)))
    seen = untouched = 0
    for i, word in enumerate(draft.keys):
        if word in starts and i >= seen and (trigger := _trigger_at(draft, i, lists, chosen)):
            seen = trigger.end
            start = draft.sentence_start(i - 1) if i else 0
            # What an earlier correction has changed is looked at again in the next round.
            if (
                i > untouched
                and "\n" not in draft.gaps[i]
                and _correct(draft, trigger, max(start, untouched), start >= untouched)
            ):
                untouched = trigger.end


def _trigger_at(draft: Draft, first: int, lists: list[WordList], chosen: WordList | None) -> Trigger | None:
    """Triggers in a row, as in "no wait, scratch that", count as the surest of them."""
    end, force, runs_on = first, Force.DOUBTFUL, False
    while end == first or draft.pauses[end] is not Pause.OTHER:
        length, level = max(
            (draft.match(end, words, across_commas=True), level) for level, words in enumerate(lists)
        )
        if chosen is not None:
            own, length = length, draft.match(end, chosen, across_commas=True)
            level = level if length == own else Force.RETRACT
        ends_here = length and draft.match(end, draft.lexicon.run_on_triggers, across_commas=True) == length
        if not length or (end > first and not ends_here and draft.pauses[end + length] is Pause.NONE):
            break
        end, force, runs_on = end + length, max(force, Force(level)), bool(ends_here)
    return Trigger(first, end, force, runs_on) if end > first else None


def _correct(draft: Draft, trigger: Trigger, start: int, sees_sentence: bool) -> bool:
    before, after = draft.pauses[trigger.first], draft.pauses[trigger.end]
    if Pause.OTHER in (before, after) or _is_talked_about(draft, trigger):
        return False
    is_whole = sees_sentence and draft.starts_sentence(start)
    if trigger.end == len(draft) or "\n" in draft.gaps[trigger.end]:
        return is_whole and _retract_last_sentence(draft, trigger, start)
    said, repair = (
        items(draft, start, trigger.first),
        items(draft, trigger.end, draft.clause_end(trigger.end)),
    )
    force = trigger.force
    if before is Pause.NONE or (after is Pause.NONE and not trigger.runs_on):
        # With no pause to set them off the words may be prose: "no, wait ten minutes".
        if (
            force is Force.DOUBTFUL
            and before is Pause.NONE
            or Pause.COMMA in draft.pauses[trigger.first + 1 : trigger.end]
        ):
            return False
        is_restart = (
            force >= Force.RESTART
            and len(repair) > 1
            and draft.keys[start : start + 2] == [item.key for item in repair[:2]]
        )
        force = force if is_restart else Force.DOUBTFUL
    if trigger.force is Force.DOUBTFUL and Pause.STOP in (before, after):
        return False
    if force >= Force.RESTART and (first := _restarted_clause(draft, said, repair, force)) is not None:
        return _cut(draft, first, trigger)
    parallel = best_parallel(draft, said, repair)
    new_sentence = force is Force.RETRACT and after is Pause.STOP and _is_clause(draft, repair)
    if parallel and not new_sentence and _fits(draft, parallel, said, repair, force):
        return _swap(draft, parallel, trigger)
    if (
        force >= Force.RESTART
        and not new_sentence
        and (first := _restarted_phrase(draft, said, repair)) is not None
    ):
        return _cut(draft, first, trigger)
    if force is Force.RETRACT and is_whole and _replaces_sentence(draft, said, repair, new_sentence):
        return _cut(draft, start, trigger)
    return False


def _is_talked_about(draft: Draft, trigger: Trigger) -> bool:
    """As in "he said, scratch that", "don't scratch that" and "by soon, I mean Monday"."""
    lexicon, previous = draft.lexicon, draft.before(trigger.first)
    if draft.key(trigger.first - 1) in lexicon.mentions or previous in lexicon.negations:
        return True
    if previous in lexicon.function_words and previous not in lexicon.pronouns:
        return True
    return trigger.force is Force.REPAIR and bool(
        draft.match(draft.clause_start(trigger.first - 1), lexicon.glosses)
    )


def _retract_last_sentence(draft: Draft, trigger: Trigger, start: int) -> bool:
    paused = draft.pauses[trigger.first]
    if trigger.force is not Force.RETRACT or paused is Pause.NONE or "?" in draft.gaps[trigger.end]:
        return False
    if paused is Pause.COMMA and draft.match(start, draft.lexicon.subordinators):
        return False  # if it itches, scratch that
    if len(_clause_starts(draft, items(draft, start, trigger.first))) > 1:
        return False
    line_break = "".join(draft.gaps[trigger.end].partition("\n")[1:])
    draft.cut(start, trigger.end, draft.gaps[start].rstrip(" ¿¡") + line_break, _REASON)
    return True


def _clause_starts(draft: Draft, said: list[Item]) -> list[int]:
    """Indexes into `said`. An opening "well," or "so," is no clause."""
    lexicon, starts = draft.lexicon, [0]
    for index, item in enumerate(said[1:], 1):
        previous = said[index - 1].key
        if index == 1 and previous in lexicon.interjections:
            continue
        is_joined = previous in lexicon.conjunctions or previous in lexicon.subordinators
        if draft.pauses[item.first] is not Pause.NONE or (
            is_joined and index > 1 and _is_clause(draft, said[index:])
        ):
            starts.append(index)
    return starts


def _is_verb(draft: Draft, item: Item) -> bool:
    return (
        item.kind == "auxiliary"
        or item.key in draft.lexicon.verbs
        or (item.kind == "pronoun" and "'" in item.key)
    )


def _is_clause(draft: Draft, words: list[Item]) -> bool:
    """Whether the words can stand as a sentence, rather than being a part for the one before."""
    if len(words) < 2 or words[0].key in draft.lexicon.conjunctions:
        return False
    if words[0].key in draft.lexicon.subjects or words[0].key in draft.lexicon.negations:
        return True
    return any(_is_verb(draft, item) for item in words[: 1 if words[0].kind == "preposition" else 5])


def _stem(item: Item) -> str:
    return item.key.partition("'")[0]


def _restarted_clause(draft: Draft, said: list[Item], repair: list[Item], force: Force) -> int | None:
    """The first word of the clause that the repair says again from its start."""
    if len(repair) < 2 or repair[0].kind == "preposition":
        return None
    lexicon, wanted = draft.lexicon, {item.key for item in repair}
    # "Start it, scratch that, do not start it" restarts at the verb.
    opening = next(
        (item for item in repair if item.kind != "auxiliary" and item.key not in lexicon.negations), repair[0]
    )
    candidates = []
    for index in _clause_starts(draft, said):
        clause = said[index:]
        if _stem(clause[0]) != _stem(repair[0]) and clause[0].key != opening.key:
            continue
        if clause[0].kind not in ("", "pronoun") and not _is_clause(draft, repair):
            continue  # "the file is in the box, no wait, the drawer"
        shared = len(wanted & {item.key for item in clause})
        if force is Force.RETRACT or shared > 1 or _is_verb(draft, clause[0]) and clause[0].kind == "":
            alike = next(
                (n for n, (a, b) in enumerate(zip(clause, repair, strict=False)) if a.key != b.key), REACH
            )
            candidates.append((alike, clause[0].first))
    return max(candidates)[1] if candidates else None


def _fits(draft: Draft, parallel: Parallel, said: list[Item], repair: list[Item], force: Force) -> bool:
    """Whether the sentence still reads as one, and keeps its sense, with the parallel swapped in."""
    lexicon, old = draft.lexicon, parallel.old
    clause = draft.clause_start(old[0].first)
    head = [item for item in said if clause <= item.first < old[0].first]
    tail = repair[len(parallel.new) :]
    if force is Force.DOUBTFUL and not (
        parallel.is_typed and (old[-1] is said[-1] or parallel.new[0].kind == "number")
    ):
        return False
    if force is Force.DOUBTFUL and draft.key(repair[-1].end) in lexicon.interjections:
        return False  # "question 1, no, 2, yes"
    if _is_clause(draft, parallel.new) and any(item.key in lexicon.negations for item in head):
        return False  # "do not give aspirin, no wait, give heparin": is the "not" retracted?
    return not _starts_new_clause(draft, head, tail)


def _starts_new_clause(draft: Draft, head: list[Item], tail: list[Item]) -> bool:
    """As in "I can't come Monday, sorry, Tuesday is better": each side has a verb of its own."""
    lexicon = draft.lexicon
    if not any(_is_verb(draft, item) for item in head) or head[-1].key in lexicon.reporting_verbs:
        return False
    if head[-1].kind in ("auxiliary", "pronoun") and tail and tail[0].kind != "auxiliary":
        return False
    for item in tail[:3]:
        if item.key in lexicon.linking_words or item.kind == "determiner":
            break
        if _is_verb(draft, item) or item.key in lexicon.subjects:
            return True
    return False


def _restarted_phrase(draft: Draft, said: list[Item], repair: list[Item]) -> int | None:
    """The first word of the closing phrase that the repair says again at another length."""
    lexicon, opening = draft.lexicon, repair[0]
    clause = [item for item in said if item.first >= draft.clause_start(said[-1].first)]
    for index in range(len(clause) - 1, 0, -1):
        item, head = clause[index], clause[:index]
        if item.key == opening.key or (item.kind == opening.kind == "determiner"):
            if item.kind in ("determiner", "preposition"):
                return (
                    None
                    if _starts_new_clause(draft, head, repair[1:])
                    or _loses_detail(clause[index + 1 :], repair)
                    else item.first
                )
            is_negated = any(earlier.key in lexicon.negations for earlier in head)
            if is_negated and [word.key for word in clause[index:]] == [word.key for word in repair]:
                return clause[0].first  # only the negation differs, so that is what is retracted
            return item.first if _is_clause(draft, repair) and not is_negated else None
    return None


def _loses_detail(retracted: list[Item], repair: list[Item]) -> bool:
    """In "to Bob by Friday, no wait, to the team" the day may well stand."""
    offered = {item.kind for item in repair[1:]}
    return any(item.kind not in ("", "name", "drug", "title", "determiner", *offered) for item in retracted)


def _replaces_sentence(draft: Draft, said: list[Item], repair: list[Item], new_sentence: bool) -> bool:
    if len(_clause_starts(draft, said)) > 1 or repair[0].key in draft.lexicon.conjunctions:
        return False
    if new_sentence:
        return True
    if draft.pauses[repair[0].first] is Pause.STOP and len(repair) > 2 and repair[0].kind in ("", "other"):
        return True
    if is_cjk(repair[0].key) or draft.match(said[0].first, draft.lexicon.subordinators):
        return False
    # After "do not give aspirin", a bare order may or may not be meant to keep the "not".
    is_negated = any(item.key in draft.lexicon.negations for item in said)
    return _is_clause(draft, repair) and not (is_negated and repair[0].key in draft.lexicon.verbs)


def _cut(draft: Draft, first: int, trigger: Trigger) -> bool:
    """Removes the words from `first` up to the repair."""
    gap, right = draft.gaps[first], draft.gaps[trigger.end]
    if draft.starts_sentence(first):
        if (
            right[-1:] in ("¿", "¡")
            or draft.pauses[trigger.first] is Pause.STOP
            and draft.pauses[trigger.end] is Pause.STOP
        ):
            gap = gap.rstrip("¿¡") + right[-1:] * (right[-1:] in ("¿", "¡"))
        if draft.words[first][0].isupper() or not draft.words[first][0].isalpha():
            draft.capitalise(trigger.end, _REASON)
    else:
        if draft.starts_sentence(trigger.end) and draft.words[first].islower():
            draft.set_word(trigger.end, _in_sentence(draft, trigger.end, first), _REASON)
        _keep_question_mark(draft, trigger)
    draft.cut(first, trigger.end, gap, _REASON)
    return True


def _in_sentence(draft: Draft, i: int, replaced: int) -> str:
    """Word `i` as it is written in the place of word `replaced`."""
    word = draft.words[i]
    if draft.starts_sentence(replaced):
        return capitalised(word)
    lowered = word[0].lower() + word[1:]
    stays = (
        draft.keys[i] in draft.lexicon.upper_case
        or draft.lexicon.kind(draft.keys[i]) in ("day", "month")
        and draft.keys[i] not in draft.lexicon.known_words
    )
    return (
        lowered
        if draft.starts_sentence(i) and draft.words[replaced].islower() and lowered.islower() and not stays
        else word
    )


def _keep_question_mark(draft: Draft, trigger: Trigger) -> None:
    """In "Is it Monday? No wait, Tuesday." the question stands."""
    end = draft.clause_end(trigger.end)
    if draft.gaps[trigger.first].startswith("?") and draft.gaps[end].startswith("."):
        draft.set_gap(end, "?" + draft.gaps[end][1:], _REASON)


def _swap(draft: Draft, parallel: Parallel, trigger: Trigger) -> bool:
    lexicon, old, new = draft.lexicon, parallel.old, parallel.new
    first = old[0].first
    if new[0].key in lexicon.days_without_preposition and draft.before(first) == lexicon.day_preposition:
        first -= 1
    if old[-1].end == trigger.first:
        return _cut(draft, first, trigger)
    # The retracted words lie further back, so the repair moves there and what followed them stays.
    end = new[-1].end
    moved = "".join(draft.gaps[i] + draft.words[i] for i in range(trigger.end + 1, end))
    draft.cut(first + 1, old[-1].end, draft.gaps[old[-1].end], _REASON)
    draft.set_word(first, _in_sentence(draft, trigger.end, first) + moved, _REASON)
    ending = draft.gaps[end]
    if draft.pauses[trigger.first] is Pause.STOP and draft.pauses[end] is Pause.STOP:
        ending = draft.gaps[trigger.first].rstrip() + ending[len(ending.rstrip()) :]
    elif draft.abbreviation_dot(trigger.first) and not ending.startswith("."):
        ending = "." + ending
    draft.cut(trigger.first, end, ending, _REASON)
    return True
