"""The meaning guard: reads what a text says in the dimensions that tidying must conserve."""

from collections import Counter
from functools import cache

import msgspec
import regex
from msgspec import Struct

from yazses.core.bundled import CONTRACT_FOLDER
from yazses.core.text.edits import Edit

_ANY_LANGUAGE = "*"
_CONTEXT = 24  # characters on either side of an edit: more than any pattern looks at


class Dimension(Struct, frozen=True):
    description: str
    patterns: dict[str, list[str]]  # by language code
    repeats_matter: bool = False


class Dimensions(Struct, frozen=True):
    """The content of `dimensions.json`, whose `description` says how it is read."""

    description: str
    word_start: str
    word_end: str
    unspaced_languages: list[str]
    dimensions: dict[str, Dimension]

    def pattern(self, name: str, language: str) -> str:
        patterns = self.dimensions[name].patterns
        choices = patterns.get(_ANY_LANGUAGE, [])
        if own := "|".join(patterns.get(language, [])):
            spaced = language not in self.unspaced_languages
            choices = [f"{self.word_start}(?:{own}){self.word_end}" if spaced else own, *choices]
        return "|".join(choices) or "(?!)"

    def read(self, text: str, language: str = "en") -> dict[str, list[str]]:
        return {name: _values(self.pattern(name, language), text) for name in self.dimensions}


@cache
def _compiled(pattern: str) -> regex.Pattern[str]:
    return regex.compile(pattern)


def _values(pattern: str, text: str) -> list[str]:
    return [match[0] for match in _compiled(pattern).finditer(text.lower().replace("’", "'"))]


@cache
def packaged() -> Dimensions:
    return msgspec.json.decode((CONTRACT_FOLDER / "semantic/dimensions.json").read_bytes(), type=Dimensions)


def read(text: str, language: str = "en") -> dict[str, list[str]]:
    """Each dimension's values, in the order in which the text gives them."""
    return packaged().read(text, language)


def screen(text: str, edits: list[Edit], language: str, repeats: bool) -> tuple[list[Edit], list[Edit]]:
    """The edits that lose no value, and those that do. With `repeats`, one copy of a value is enough.

    A value that appears is no fault: tidying adds no words, so it was there, broken ("a, um, bit").
    """
    dimensions = packaged()
    checks = [
        (dimensions.pattern(name, language), dimension.repeats_matter or not repeats)
        for name, dimension in dimensions.dimensions.items()
    ]

    @cache
    def loses_value(before: str, after: str) -> bool:
        for pattern, counted in checks:
            if had := _values(pattern, before):
                has = _values(pattern, after)
                if Counter(had) - Counter(has) if counted else set(had) - set(has):
                    return True
        return False

    kept: list[Edit] = []
    dropped: list[Edit] = []
    for edit in edits:
        left, right = text[max(edit.start - _CONTEXT, 0) : edit.start], text[edit.end : edit.end + _CONTEXT]
        lost = loses_value(left + text[edit.start : edit.end] + right, left + edit.replacement + right)
        (dropped if lost else kept).append(edit)
    return kept, dropped
