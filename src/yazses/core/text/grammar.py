"""Tells a command from dictation. Only a whole utterance is a command."""

import re
from collections.abc import Iterable
from functools import cache
from typing import Literal

from msgspec import Struct

from yazses.core.text.lexicon import lexicon_for
from yazses.core.text.numbers import parse_count
from yazses.core.text.options import Macro
from yazses.core.text.tokens import phrase_key

Intent = Literal["dictate", "edit", "navigate", "refactor", "terminal", "macro"]

_LONGEST_COMMAND = 300  # characters
_COUNTED = ("undo_n", "select_lines", "delete_words", "delete_lines")
_INTENTS: dict[str, Intent] = {
    **dict.fromkeys(("go", "page", "line", "arrow"), "navigate"),
    "rename": "refactor",
    "run": "terminal",
}
_PAUSE = re.compile(r"(?:\s|[,،，、](?!\d))+|(?<=\d)[,.](?=\d{3})")


class Classification(Struct, frozen=True):
    intent: Intent
    action: str
    args: dict[str, str]
    raw_text: str


@cache
def _patterns(language: str, command_mode: bool) -> list[tuple[str, re.Pattern[str]]]:
    lexicon = lexicon_for(language)
    tables = [lexicon.commands, lexicon.held_commands] if command_mode else [lexicon.commands]
    return [
        (action, re.compile(re.sub(r"\{(n|name|cmd)\}", r"(?P<\1>.+?)", form), re.IGNORECASE))
        for table in tables
        for action, forms in table.items()
        for form in forms
    ]


def classify(
    text: str, command_mode: bool = False, language: str = "en", macros: Iterable[Macro] = ()
) -> Classification:
    """`command_mode` says that the command key was held, which adds the commands that prose can look like."""
    prose = Classification("dictate", "inject", {}, text)
    spoken = text.strip().rstrip("!！。").removesuffix(".").lstrip("¡").strip()
    if len(spoken) > _LONGEST_COMMAND or "\n" in spoken:
        return prose
    phrase = phrase_key(spoken)
    for macro in macros:
        if phrase and phrase_key(macro.spoken) == phrase:
            args = {"keys": " ".join(macro.keys)} if macro.keys else {"text": macro.text}
            return Classification("macro", "macro", args, text)
    words = _PAUSE.sub(" ", spoken).strip().replace("’", "'")
    for action, pattern in _patterns(language, command_mode):
        if not (match := pattern.fullmatch(words)):
            continue
        args = {name: value for name, value in match.groupdict().items() if value}
        if "n" in args:
            count = parse_count(args["n"].lower(), lexicon_for(language).numbers)
            if not count:
                continue
            args["n"] = str(count)
        elif action in _COUNTED:
            args["n"] = "1"
        return Classification(_INTENTS.get(action.partition("_")[0], "edit"), action, args, text)
    return prose
