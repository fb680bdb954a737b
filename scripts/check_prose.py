"""Passes edited prose through the text pipeline, and prints every sentence in which a word changed.

Usage: python scripts/check_prose.py LANGUAGE PATH...    (HTML or plain text files, or folders of them)
"""

import html
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from yazses.core.text.options import TextOptions
from yazses.core.text.pipeline import Text, process_dictation
from yazses.core.text.tokens import phrase_key

SENTENCE_END = re.compile(r"(?<=[a-zà-ÿ)؀-ۿ][.!?؟]) +(?=[^a-z])|(?<=[。！？])")


def paragraphs(file: Path) -> list[str]:
    text = file.read_text(encoding="utf-8", errors="replace")
    if file.suffix != ".html":
        return re.split(r"\n\s*\n|\n%\n", text)
    blocks = re.findall(r'<(?:p|div class="para")(?: [^>]*)?>(.*?)</(?:p|div)>', text, re.DOTALL)
    return [html.unescape(re.sub(r"<[^>]*>", "", block)) for block in blocks]


def sentences(path: Path) -> Iterator[str]:
    for file in sorted(path.rglob("*.html")) or sorted(path.glob("*")) or [path]:
        for paragraph in paragraphs(file):
            for sentence in SENTENCE_END.split(" ".join(paragraph.split())):
                if len(sentence) >= 15 and sentence[0].isalpha() and sentence[-1] in ".!?؟。！？":
                    yield sentence


def main(language: str, *paths: str) -> None:
    unique = dict.fromkeys(sentence for path in paths for sentence in sentences(Path(path)))
    options, changed = TextOptions(chinese_script="unchanged"), 0
    for sentence in unique:
        result = process_dictation(sentence, language, options)
        if isinstance(result, Text) and all(edit.stage == "script" for edit in result.edits):
            continue
        if not isinstance(result, Text) or phrase_key(result.text) != phrase_key(sentence):
            changed += 1
            print(f"- {sentence}\n+ {result.text if isinstance(result, Text) else result}")
    print(f"{changed} of {len(unique)} sentences changed")


if __name__ == "__main__":
    main(*sys.argv[1:])
