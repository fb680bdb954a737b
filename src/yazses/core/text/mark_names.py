"""Tells a mark's name that is dictated ("no cough comma") from one that is a noun ("the missing comma")."""

from itertools import pairwise

from msgspec import Struct

from yazses.core.text.draft import COMMAS, STOPS, Draft, Pause
from yazses.core.text.lexicon import Mark
from yazses.core.text.tokens import is_cjk

_NEAR = 6  # words
_NOUN_PHRASE = 3  # words between an article and its noun


class Name(Struct, frozen=True):
    first: int
    end: int
    mark: Mark

    @property
    def sign(self) -> str:
        return self.mark.written.strip(" ")

    @property
    def opens(self) -> bool:
        return self.mark.role == "open"

    @property
    def closes(self) -> bool:
        return self.mark.role == "close"

    @property
    def breaks(self) -> bool:
        return "\n" in self.sign

    @property
    def stops(self) -> bool:
        return self.sign in STOPS

    @property
    def separates(self) -> bool:
        """A comma, colon or the like: a mark that more words must follow."""
        return not (self.mark.role or self.breaks or self.stops)


def find_names(draft: Draft) -> list[Name]:
    names: list[Name] = []
    known = draft.lexicon.mark_names
    for i, word in enumerate(draft.keys):
        if (
            word in known.first_words
            and (not names or i >= names[-1].end)
            and (length := draft.match(i, known))
        ):
            phrase = " ".join(draft.keys[i : i + length])
            names.append(
                Name(i, i + length, next(mark for mark in draft.lexicon.marks if phrase in mark.names))
            )
    return names


def dictated(draft: Draft, names: list[Name]) -> list[Name]:
    """The names that stand for marks."""
    judge = _Judge(draft, names)
    nouns = {name.first for name in names if judge.is_noun(name)}
    # In "a comma, period or dash" one noun makes nouns of the rest.
    for left, right in pairwise(names):
        if judge.are_listed(left, right) and (left.first in nouns or judge.cannot_follow(left, right)):
            nouns |= {left.first, right.first}
    candidates = [name for name in names if name.first not in nouns]
    sure = {name.first for name in candidates if judge.is_sure(name)}
    # Someone who dictates one mark dictates others.
    habit = bool(sure) or (len(candidates) > 1 and candidates[-1].end == len(draft))
    habit = habit or sum(name.breaks for name in candidates) > 1
    last_close = max((name.first for name in candidates if name.closes), default=-1)
    first_open = min((name.first for name in candidates if name.opens), default=len(draft))

    def is_mark(name: Name) -> bool:
        if name.mark.role:
            is_paired = name.end < last_close if name.opens else first_open < name.first
            return is_paired or name.first in sure
        return name.first in sure or (habit and judge.is_plausible(name))

    return [name for name in candidates if is_mark(name)]


class _Judge:
    def __init__(self, draft: Draft, names: list[Name]) -> None:
        self.draft, self.lexicon = draft, draft.lexicon
        self.firsts, self.ends = {name.first for name in names}, {name.end for name in names}

    def previous(self, name: Name) -> str:
        """The word that runs into the name, unless that is a mark's name too."""
        return "" if name.first in self.ends else self.draft.before(name.first)

    def following(self, name: Name) -> str:
        return "" if name.end in self.firsts else self.draft.after(name.end)

    def are_listed(self, left: Name, right: Name) -> bool:
        between = self.draft.keys[left.end : right.first]
        if not between:
            return self.draft.pauses[left.end] is Pause.COMMA or left.sign == right.sign
        return len(between) == 1 and between[0] in self.lexicon.conjunctions

    def cannot_follow(self, left: Name, right: Name) -> bool:
        """Nobody dictates "comma, semicolon", "dash dash" or "comma and period"."""
        inline = [name.separates or name.stops for name in (left, right)]
        return all(inline) and not (left.stops and right.stops and left.end == right.first)

    def is_noun(self, name: Name) -> bool:
        draft, lexicon, mark = self.draft, self.lexicon, name.mark
        nearby = draft.keys[max(name.first - _NEAR, 0) : name.end + _NEAR]
        if any(word in lexicon.about_marks for word in nearby):
            return True
        if any(word in mark.noun_near for word in nearby) and not draft.ends_with(
            name.first, mark.mark_after
        ):
            return True
        if draft.pauses[name.first] is draft.pauses[name.end] is Pause.OTHER:
            return True  # in quotes
        if name.separates and all(lexicon.is_number(draft.key(i)) for i in (name.first - 1, name.end)):
            return mark.joins_numbers
        return self._is_governed(name) or self._governs(name)

    def _is_governed(self, name: Name) -> bool:
        """Whether the words before make a noun of it."""
        draft, lexicon, previous = self.draft, self.lexicon, self.previous(name)
        if not previous:
            return False
        if previous in lexicon.articles or draft.ends_with(name.first, lexicon.articles):
            return not (
                name.opens and self.following(name) not in lexicon.function_words and not name.mark.wary
            )
        if previous in lexicon.titles or draft.ends_with(name.first, lexicon.editing_verbs):
            return True
        is_predicate = draft.before(name.first - 1) in lexicon.auxiliaries and previous in lexicon.adjectives
        if draft.ends_with(name.first, name.mark.noun_after) and not is_predicate:
            return True
        if name.mark.role or self._ends_question(name) or draft.ends_with(name.first, name.mark.mark_after):
            return False
        if (
            draft.starts_sentence(name.first - 1)
            and previous in lexicon.interjections
            and name.sign in COMMAS
        ):
            return not self._starts_sentence(name.end) and previous in lexicon.negations
        if previous in lexicon.particles and draft.before(name.first - 1) in lexicon.phrasal_verbs:
            return False
        if previous in lexicon.auxiliaries and name.separates and not name.mark.wary:
            return not self._starts_sentence(name.end)  # if you can comma please call
        if previous in lexicon.pronouns and previous not in lexicon.determiners:
            return False
        return previous in lexicon.function_words or (name.mark.wary and previous in lexicon.negations)

    def _governs(self, name: Name) -> bool:
        """Whether the words after make a noun of it."""
        draft, lexicon, following = self.draft, self.lexicon, self.following(name)
        if not following:
            return False
        if draft.match(name.end, name.mark.noun_before) or draft.match(name.end, lexicon.noun_sequels):
            return True
        if not self.previous(name) and name.first not in self.ends and draft.starts_sentence(name.first):
            return lexicon.is_number(following) or (
                following in lexicon.auxiliaries and not self._starts_sentence(name.end)
            )
        return False

    def _ends_question(self, name: Name) -> bool:
        opening = self.draft.key(self.draft.sentence_start(name.first))
        asks = opening in self.lexicon.auxiliaries or opening in self.lexicon.question_words
        return asks and name.sign in "?؟？"

    def _starts_sentence(self, i: int) -> bool:
        draft, lexicon, word = self.draft, self.lexicon, self.draft.key(i)
        if word in lexicon.auxiliaries:
            return draft.key(i + 1) in lexicon.subjects or draft.key(i + 1) in lexicon.negations
        lists = (
            lexicon.subjects,
            lexicon.articles,
            lexicon.interjections,
            lexicon.greetings,
            lexicon.question_words,
        )
        return any(draft.match(i, words) for words in lists) or word in lexicon.imperatives

    def _may_end_noun_phrase(self, name: Name) -> bool:
        """As in "the Edo period": the words before may be leading up to a noun."""
        draft, lexicon, previous = self.draft, self.lexicon, self.previous(name)
        if previous in lexicon.adverbs or previous in lexicon.pronouns or previous in lexicon.final_nouns:
            return False
        for i in range(name.first - 1, max(name.first - 2 - _NOUN_PHRASE, -1), -1):
            word = draft.keys[i]
            if word in lexicon.articles or word in lexicon.determiners or word in lexicon.prepositions:
                return not (word in lexicon.prepositions and lexicon.kind(previous) in ("day", "month"))
            if word in lexicon.function_words or i in self.ends:
                return False
            if draft.pauses[i] is not Pause.NONE:
                break
        return previous in lexicon.adjectives

    def _is_set_off(self, name: Name) -> bool:
        return not self.previous(name) and not self.following(name)

    def is_sure(self, name: Name) -> bool:
        """Whether the name is a mark whatever else was dictated."""
        draft, lexicon, following = self.draft, self.lexicon, self.following(name)
        if len(draft) == name.end - name.first:
            return not (name.mark.role and name.mark.wary)
        if name.mark.role:
            return not name.mark.wary and self._is_set_off(name)
        if draft.ends_with(name.first, name.mark.mark_after):
            return bool(self.previous(name)) and (name.separates or not following)
        if name.separates and name.mark.wary:
            is_inside = (
                name.first > 0 and name.end < len(draft) and draft.key(name.end) not in lexicon.conjunctions
            )
            return is_inside and self._is_set_off(name)
        if self._is_set_off(name):
            return name.first > 0 or not name.mark.wary or name.breaks
        if not self.previous(name) and draft.starts_sentence(name.first):
            # "Period costumes sold well", but "New paragraph thank you".
            return self._starts_sentence(name.end) or (
                draft.is_name(name.end) and not draft.is_name(name.end - 1)
            )
        if not name.mark.wary:
            reads_on = following in lexicon.prepositions or following in lexicon.auxiliaries
            is_object = not following and name.separates and name.end == len(draft) and bool(draft.gaps[-1])
            if is_cjk(following) or self._ends_question(name) or self._starts_sentence(name.end):
                return True
            return not (
                (reads_on or is_object or (not following and self.previous(name) in lexicon.adjectives))
                and self._may_end_noun_phrase(name)
            )
        if following and not (self._starts_sentence(name.end) or draft.is_name(name.end)):
            return False
        # The recognizer ends its sentences, so a text that ends in a bare name was not heard as prose.
        is_bare_end = name.end == len(draft) and not draft.gaps[-1].strip()
        return not self._may_end_noun_phrase(name) or (
            is_bare_end and self.previous(name) not in lexicon.adjectives
        )

    def is_plausible(self, name: Name) -> bool:
        """Whether the name is a mark, given that other marks were dictated."""
        lexicon, following = self.lexicon, self.following(name)
        if not name.mark.wary or not self._may_end_noun_phrase(name):
            return True
        reads_on = (
            following in lexicon.auxiliaries
            or following in lexicon.linking_words
            or following in lexicon.verbs
        )
        return not reads_on or self._starts_sentence(name.end)
