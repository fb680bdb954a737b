"""Letter forms. Whisper writes Chinese in either script, and Persian partly with Arabic letters."""

from functools import cache
from typing import Any

import regex

from yazses.core.text.edits import Edit, narrowed
from yazses.core.text.options import ChineseScript

_HAN = regex.compile(r"\p{Han}{1,500}")
_PERSIAN_FORMS = dict(zip("يىك٠١٢٣٤٥٦٧٨٩", "ییک۰۱۲۳۴۵۶۷۸۹", strict=True))
_ARABIC_FORM = regex.compile(f"[{''.join(_PERSIAN_FORMS)}]")


@cache
def _converter(script: ChineseScript) -> Any:
    import opencc

    # Characters only: the phrase tables would swap one region's words for another's.
    return opencc.OpenCC("t2s" if script == "simplified" else "s2tw")


def chinese_edits(text: str, script: ChineseScript) -> list[Edit]:
    if script == "unchanged":
        return []
    return [
        narrowed(text, Edit(run.start(), run.end(), converted, f"{script} Chinese"))
        for run in _HAN.finditer(text)
        if (converted := _converter(script).convert(run[0])) != run[0]
    ]


def persian_edits(text: str) -> list[Edit]:
    return [
        Edit(letter.start(), letter.end(), _PERSIAN_FORMS[letter[0]], "Persian letter form")
        for letter in _ARABIC_FORM.finditer(text)
    ]
