"""The one way from recognised words to what is typed or done."""

from msgspec import Struct

from yazses.core.errors import YazsesError
from yazses.core.text import clean, disfluency, punctuation, replacements, script
from yazses.core.text.edits import Edit
from yazses.core.text.grammar import classify
from yazses.core.text.options import TextOptions
from yazses.core.text.stages import Run, Stage
from yazses.core.text.stages import Step as Step

MAX_CHARACTERS = 2_000_000  # about 35 hours of speech
DEFAULTS = TextOptions()
_WORD_STAGES = ("fillers", "prolongations", "stutters")


class Text(Struct, frozen=True, tag_field="kind", tag="text"):
    text: str
    edits: tuple[Edit, ...] = ()


class Command(Struct, frozen=True, tag_field="kind", tag="command"):
    action: str
    args: dict[str, str]


def process_dictation(
    text: str, language: str = "en", options: TextOptions = DEFAULTS, command_mode: bool = False
) -> Text | Command:
    """`language` is a Whisper code. `command_mode` says that the command key was held."""
    return trace(text, language, options, command_mode)[0]


def process_file(text: str, language: str = "en", options: TextOptions = DEFAULTS) -> Text:
    """A recording's text is tidied alike, but has no commands and no spoken marks."""
    return trace_file(text, language, options)[0]


def trace_file(text: str, language: str = "en", options: TextOptions = DEFAULTS) -> tuple[Text, list[Step]]:
    run = _begin(text, language, options)
    run.settle([*_cleaning(options), *disfluency.stages(options.filters.disfluency)])
    return _finish(run, options), run.steps


def trace(
    text: str, language: str = "en", options: TextOptions = DEFAULTS, command_mode: bool = False
) -> tuple[Text | Command, list[Step]]:
    """A dictation's result, and each step on the way to it."""
    run = _begin(text, language, options)
    tidying = disfluency.stages(options.filters.disfluency)
    # Fillers and stutters go first, so that "um, undo" is a command and "the, um, comma" a noun.
    run.settle([*_cleaning(options), *(stage for stage in tidying if stage.name in _WORD_STAGES)])
    if options.commands.enabled:
        found = classify(run.text, command_mode, language, options.phrases.macros)
        if "text" in found.args:
            run.perform(Stage("macro", lambda run: [Edit(0, len(run.text), found.args["text"], "macro")]))
            return _result(run), run.steps
        if found.intent != "dictate":
            return Command(found.action, found.args), run.steps
    if options.commands.voice_punctuation:
        run.perform(punctuation.stage(options.commands))
    # Repeats and corrections wait for the marks: "new line new line" is meant twice.
    run.settle(tidying)
    return _finish(run, options), run.steps


def _cleaning(options: TextOptions) -> tuple[Stage, ...]:
    return clean.STAGES if options.filters.clean_text else ()


def _begin(text: str, language: str, options: TextOptions) -> Run:
    if len(text) > MAX_CHARACTERS:
        raise YazsesError(f"the text is longer than {MAX_CHARACTERS:,} characters; split it into parts")
    run = Run(text, language, options.filters.meaning_guard)
    if language == "zh":
        run.perform(Stage("script", lambda run: script.chinese_edits(run.text, options.chinese_script)))
    if language == "fa" and options.filters.persian_letters:
        run.perform(Stage("script", lambda run: script.persian_edits(run.text)))
    return run


def _finish(run: Run, options: TextOptions) -> Text:
    if options.filters.replacements and options.phrases.replacements:
        run.perform(replacements.stage(options.phrases.replacements))
    return _result(run)


def _result(run: Run) -> Text:
    return Text(run.text, tuple(edit for step in run.steps for edit in step.edits))
