"""The one way from recognised words to what is typed or done."""

from collections.abc import Iterator
from functools import partial

from msgspec import Struct
from msgspec.structs import replace

from yazses.core.errors import YazsesError
from yazses.core.text import script
from yazses.core.text.edits import Edit, Stage, apply
from yazses.core.text.options import TextOptions

MAX_CHARACTERS = 2_000_000  # about 35 hours of speech
DEFAULTS = TextOptions()


class Text(Struct, frozen=True, tag_field="kind", tag="text"):
    text: str
    edits: tuple[Edit, ...] = ()


class Command(Struct, frozen=True, tag_field="kind", tag="command"):
    action: str
    args: dict[str, str]


class Step(Struct, frozen=True):
    """What one stage did."""

    stage: str
    text: str  # after the stage
    edits: tuple[Edit, ...]
    dropped: tuple[Edit, ...] = ()  # refused by the meaning guard


def process_dictation(
    text: str, language: str = "en", options: TextOptions = DEFAULTS, command_mode: bool = False
) -> Text | Command:
    """`language` is a Whisper code. `command_mode` says that the command key was held."""
    return trace(text, language, options, command_mode)[0]


def process_file(text: str, language: str = "en", options: TextOptions = DEFAULTS) -> Text:
    """A recording's text is tidied alike, but has no commands and no spoken marks."""
    return _result(text, list(_steps(text, language, options)))


def trace(
    text: str, language: str = "en", options: TextOptions = DEFAULTS, command_mode: bool = False
) -> tuple[Text | Command, list[Step]]:
    """A dictation's result, and each step on the way to it."""
    steps = list(_steps(text, language, options))
    return _result(text, steps), steps


def _result(text: str, steps: list[Step]) -> Text:
    return Text(steps[-1].text if steps else text, tuple(edit for step in steps for edit in step.edits))


def _steps(text: str, language: str, options: TextOptions) -> Iterator[Step]:
    if len(text) > MAX_CHARACTERS:
        raise YazsesError(f"the text is longer than {MAX_CHARACTERS:,} characters; split it into parts")
    stages: dict[str, Stage] = {}
    if language == "zh":
        stages["script"] = partial(script.chinese_edits, script=options.chinese_script)
    if language == "fa" and options.filters.persian_letters:
        stages["script"] = script.persian_edits
    for name, stage in stages.items():
        edits = tuple(replace(edit, stage=name) for edit in stage(text))
        text = apply(text, edits)
        yield Step(name, text, edits)
