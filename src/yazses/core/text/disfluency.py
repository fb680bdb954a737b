"""The tidying rules, in the order in which they run."""

from functools import partial

from yazses.core.text.corrections import apply_corrections
from yazses.core.text.fillers import remove_fillers
from yazses.core.text.lexicon import WordList
from yazses.core.text.options import DisfluencyOptions
from yazses.core.text.repeats import remove_repeats
from yazses.core.text.stages import Guard, Run, Stage, on_words
from yazses.core.text.stutters import mend_stutters, shorten_prolongations


def _chosen(entries: tuple[str, ...] | None) -> WordList | None:
    return None if entries is None else WordList(entries)


def stages(options: DisfluencyOptions) -> list[Stage]:
    if not options.enabled:
        return []
    found = [on_words("fillers", partial(remove_fillers, chosen=_chosen(options.filler_words)), Guard.EXACT)]
    if options.collapse_prolongations:
        shorten = partial(shorten_prolongations, min_run=options.prolongation_min_run)
        found.append(on_words("prolongations", shorten, Guard.EXACT))
    if options.collapse_repetitions:
        mend = partial(mend_stutters, longest_fragment=options.repetition_max_fragment_len)
        found += [
            on_words("stutters", mend, Guard.REPEATS),
            on_words("repeats", remove_repeats, Guard.REPEATS),
        ]
    correct = partial(apply_corrections, chosen=_chosen(options.self_correction_triggers))
    return [*found, on_words("corrections", correct, Guard.NONE)]


def remove_disfluencies(text: str, options: DisfluencyOptions, language: str = "en") -> str:
    run = Run(text, language)
    run.settle(stages(options))
    return run.text
