"""Writes spoken marks, merged with those that the recognizer put around their names."""

from functools import partial

from yazses.core.text.draft import COMMAS, STOPS, Draft, Pause
from yazses.core.text.lexicon import WordList
from yazses.core.text.mark_evidence import dictated
from yazses.core.text.mark_names import Name, find_names
from yazses.core.text.options import CommandOptions
from yazses.core.text.stages import Run, Stage, on_words

_REASON = "spoken mark"
_GUESSED = COMMAS + STOPS + ";:… "  # what the recognizer writes for a pause


def stage(options: CommandOptions) -> Stage:
    return on_words("spoken marks", partial(_write_marks, options=options))


def voice_punctuation(text: str, options: CommandOptions, language: str = "en") -> str:
    run = Run(text, language)
    if options.voice_punctuation:
        run.perform(stage(options))
    return run.text


def _write_marks(draft: Draft, options: CommandOptions) -> None:
    lexicon = draft.lexicon
    if options.speak_every_mark and lexicon.marks:
        _drop_guessed_marks(draft)
    names = find_names(draft)
    if not names:
        return
    escape = WordList([options.escape_word or lexicon.escape_word])
    names = [name for name in names if not _escape(draft, name, escape)]
    if options.speak_every_mark:
        marks = [name for name in names if draft.before(name.first) not in lexicon.articles]
    else:
        marks = dictated(draft, names)
    runs: list[list[Name]] = []
    for name in marks:
        if runs and runs[-1][-1].end == name.first:
            runs[-1].append(name)
        else:
            runs.append([name])
    sentence = 0  # where the last dictated sentence began
    for run in runs:
        _write_run(draft, run, options.speak_every_mark)
        if opener := next((name.mark.opens_with for name in run if name.mark.opens_with), ""):
            start = max(draft.sentence_start(max(run[0].first - 1, 0)), sentence)
            if start < run[0].first and opener not in "".join(draft.gaps[start : run[0].first]):
                draft.prefix_word(start, opener, _REASON)
        if any(name.stops or name.breaks for name in run):
            sentence = run[-1].end


def _drop_guessed_marks(draft: Draft) -> None:
    for i, gap in enumerate(draft.gaps[1:], 1):
        if gap.strip() and not gap.strip(_GUESSED + "¿¡"):
            draft.set_gap(
                i, draft.abbreviation_dot(i) + draft.space_at(i - 1, i) * (i < len(draft)), "unspoken mark"
            )
            if draft.pauses[i] is Pause.STOP:
                draft.lower(i, "unspoken mark")


def _escape(draft: Draft, name: Name, escape: WordList) -> bool:
    """Whether the escape word comes before the name. It is dropped, except in "a literal comma"."""
    length = draft.ends_with(name.first, escape)
    if not length or draft.pauses[name.first] not in (Pause.NONE, Pause.COMMA):
        return False
    first = name.first - length
    previous = draft.before(first)
    if previous not in draft.lexicon.articles and previous not in draft.lexicon.auxiliaries:
        draft.cut(first, name.first, draft.gaps[first], "escape word")
        if draft.words[first][0].isupper():
            draft.capitalise(name.first, "escape word")
    return True


def _write_run(draft: Draft, run: list[Name], every_mark: bool) -> None:
    """Replaces names that follow one another, and the gaps on both sides, with the marks."""
    first, end = run[0].first, run[-1].end
    left, right = draft.gaps[first], draft.gaps[end]
    if every_mark or not _keeps_mark_before(draft, run[0]):
        dot = draft.abbreviation_dot(first) if run[0].sign != "." else ""
        left = dot + left.strip(_GUESSED + "¿¡")
    *earlier, last = (left, *(name.mark.written for name in run))
    gap = "".join(part.rstrip(" ") for part in earlier) + last
    ends_sentence = run[-1].closes and draft.pauses[end] is Pause.STOP and not any(name.stops for name in run)
    if ends_sentence and not every_mark:
        gap = gap.rstrip(" ") + right
    else:
        kept = right.lstrip(_GUESSED)
        gap = (gap.rstrip(" ") if kept.startswith("\n") else gap) + kept
    gap = gap.replace("\n ", "\n")
    if first == 0:
        gap = gap.lstrip(" ")
    draft.cut(first, end, gap.rstrip(" ") if end == len(draft) else gap, _REASON)
    opens_sentence = run[0].opens and draft.starts_sentence(first) and draft.words[first][0].isupper()
    if opens_sentence or any(name.stops or name.breaks for name in run):
        draft.capitalise(end, _REASON)
    elif draft.pauses[end] is Pause.STOP and not ends_sentence and not run[-1].opens:
        draft.lower(end, _REASON)


def _keeps_mark_before(draft: Draft, name: Name) -> bool:
    """A line break or an opening mark does not stand in for the mark before it, if that is the sentence's."""
    lexicon, gap = draft.lexicon, name.first
    if not (name.breaks or name.opens) or gap == 0:
        return False
    if draft.pauses[gap] is not Pause.COMMA:
        return True
    if name.opens:
        return name.sign not in "([{（" and draft.key(gap - 1) in lexicon.reporting_verbs
    return bool(
        draft.match(draft.clause_start(gap - 1), lexicon.greetings) or draft.ends_with(gap, lexicon.greetings)
    )
