"""Each unit's name, and the app's own function behind it. No rule lives here.

An adapter's annotations are the unit's input, options and output, for requests and for the schema alike.
"""

from collections.abc import Callable
from typing import Any, Literal, TypeVar

from msgspec import Struct

from yazses.core import gate, hold, keys, shortcuts
from yazses.core.errors import YazsesError
from yazses.core.text import (
    clean,
    disfluency,
    grammar,
    meaning,
    pipeline,
    punctuation,
    replacements,
    spacing,
    vocabulary,
)
from yazses.core.text.options import CommandOptions, DisfluencyOptions, Macro, Replacement, TextOptions

PIPELINE = "text.pipeline"
PLATFORMS = {"linux": "linux", "macos": "darwin", "windows": "win32"}  # with their sys.platform


class Unit(Struct, frozen=True):
    source: str
    call: Callable[[Any, Any], Any]
    input: Any
    options: type[Struct]
    output: Any

    @property
    def platforms(self) -> list[str]:
        """Those that each case has an expectation for. Empty if the unit is the same everywhere."""
        return list(PLATFORMS) if "platform" in self.options.__struct_fields__ else []


UNITS: dict[str, Unit] = {}
T = TypeVar("T")
Adapter = TypeVar("Adapter", bound=Callable[[Any, Any], Any])


def _unit(name: str, function: Callable[..., Any]) -> Callable[[Adapter], Adapter]:
    def register(adapter: Adapter) -> Adapter:
        source = f"src/{function.__module__.replace('.', '/')}.py::{function.__name__}"
        UNITS[name] = Unit(source, adapter, *adapter.__annotations__.values())
        return adapter

    return register


class NoOptions(Struct, frozen=True):
    pass


class Spoken(Struct, frozen=True):
    language: str = "en"


@_unit("postprocess.clean_text", clean.clean_text)
def _clean_text(text: str, options: Spoken) -> str:
    return clean.clean_text(text, options.language)


class Disfluency(DisfluencyOptions, frozen=True):
    language: str = "en"


@_unit("filters.disfluency", disfluency.remove_disfluencies)
def _disfluency(text: str, options: Disfluency) -> str:
    return disfluency.remove_disfluencies(text, options, options.language)


class Punctuation(CommandOptions, frozen=True):
    language: str = "en"


@_unit("postprocess.voice_punctuation", punctuation.voice_punctuation)
def _voice_punctuation(text: str, options: Punctuation) -> str:
    return punctuation.voice_punctuation(text, options, options.language)


class Spacing(Spoken, frozen=True):
    had_recent_injection: bool = False
    previous_tail: str = ""


@_unit("postprocess.spacing", spacing.separator)
def _spacing(text: str, options: Spacing) -> str:
    return spacing.separator(text, options.had_recent_injection, options.previous_tail, options.language)


@_unit("postprocess.grapheme_count", spacing.grapheme_count)
def _grapheme_count(text: str, options: Spoken) -> int:
    return spacing.grapheme_count(text)


class Replacements(Spoken, frozen=True):
    replacements: tuple[Replacement, ...] = ()


@_unit("postprocess.replacements", replacements.replace_phrases)
def _replacements(text: str, options: Replacements) -> str:
    return replacements.replace_phrases(text, options.replacements, options.language)


@_unit("stt.vocabulary", vocabulary.build_prompt)
def _vocabulary(terms: list[str | None] | None, options: Spoken) -> str:
    return vocabulary.build_prompt(terms)


class Grammar(Spoken, frozen=True):
    command_mode: bool = False
    macros: tuple[Macro, ...] = ()


@_unit("commands.grammar", grammar.classify)
def _grammar(text: str, options: Grammar) -> grammar.Classification:
    return grammar.classify(text, options.command_mode, options.language, options.macros)


@_unit("text.meaning", meaning.read)
def _meaning(text: str, options: Spoken) -> dict[str, list[str]]:
    return {dimension: found for dimension, found in meaning.read(text, options.language).items() if found}


class Recording(TextOptions, frozen=True):
    language: str = "en"


class Dictation(Recording, frozen=True):
    command_mode: bool = False


# The edits are left out of both outputs: their spans depend on how a language counts a string's length.
@_unit(PIPELINE, pipeline.process_dictation)
def _pipeline(text: str, options: Dictation) -> str | pipeline.Command:
    result = pipeline.process_dictation(text, options.language, options, options.command_mode)
    return result.text if isinstance(result, pipeline.Text) else result


@_unit("text.file_pipeline", pipeline.process_file)
def _file_pipeline(text: str, options: Recording) -> str:
    return pipeline.process_file(text, options.language, options).text


class Action(Struct, frozen=True):
    action: str
    args: dict[str, str] = {}


class Window(Struct, frozen=True):
    platform: Literal["linux", "macos", "windows"] = "linux"
    terminal: bool = False
    app: str = ""


@_unit("commands.shortcuts", shortcuts.steps)
def _shortcuts(command: Action, options: Window) -> list[Any] | None:
    platform = PLATFORMS[options.platform]
    return _unless_refused(
        shortcuts.steps, command.action, command.args, platform, options.terminal, options.app
    )


class Hotkey(hold.HotkeyOptions, frozen=True):
    max_record_seconds: int = hold.MAX_RECORD_SECONDS


@_unit("hotkey.hold_detector", hold.detect)
def _hold_detector(events: list[hold.KeyEvent], options: Hotkey) -> list[hold.TimedAction]:
    return hold.detect(events, options, options.max_record_seconds)


@_unit("hotkey.key_names", keys.parse_hotkey)
def _key_names(spelling: str, options: NoOptions) -> str | None:
    chord = _unless_refused(keys.parse_hotkey, spelling)
    return str(chord) if chord else None


@_unit("audio.speech_gate", gate.judge)
def _speech_gate(frames: list[gate.Frame], options: gate.GateOptions) -> gate.Verdict:
    return gate.judge(frames, options)


def _unless_refused(function: Callable[..., T], *args: Any) -> T | None:
    """A refusal is null. Its wording is each app's own."""
    try:
        return function(*args)
    except YazsesError:
        return None
