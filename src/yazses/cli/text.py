"""`yazses text`: the text pipeline on stdin."""

import io
import sys
from collections.abc import Callable

import click
import msgspec

from yazses.core.errors import SetupError, YazsesError


class _Request(msgspec.Struct):
    text: str
    language: str | None = None


@click.command()
@click.option("--language", help="The language of the text. Default: the one in the settings.")
@click.option("--jsonl", is_flag=True, help='Read lines of {"text", "language"}, and answer each with JSON.')
def text(language: str | None, jsonl: bool) -> None:
    """Show what a dictation of the text on stdin would type or do."""
    from yazses.config import derived
    from yazses.config.phrases import load_phrases
    from yazses.config.store import load_settings
    from yazses.core import languages
    from yazses.core.text.pipeline import MAX_CHARACTERS, Command, process_dictation

    settings = load_settings()
    options = derived.text_options(settings, load_phrases())
    default = languages.resolve(language) if language else derived.language(settings)
    stdin = io.TextIOWrapper(sys.stdin.buffer, encoding="utf-8-sig")
    if not jsonl:
        result = process_dictation(_read(stdin.read, MAX_CHARACTERS + 1), default, options)
        if isinstance(result, Command):
            arguments = "".join(f" {name}={value}" for name, value in result.args.items())
            _write(f"[command: {result.action}{arguments}]".encode())
        else:
            _write(result.text.encode())
        return
    # As a JSON escape a character takes six.
    for number, line in enumerate(iter(lambda: _read(stdin.readline, 7 * MAX_CHARACTERS), ""), 1):
        if not line.strip():
            continue
        try:
            request = msgspec.json.decode(line, type=_Request)
            spoken = languages.resolve(request.language) if request.language else default
            _write(msgspec.json.encode(process_dictation(request.text, spoken, options)))
        except msgspec.DecodeError as error:
            raise SetupError(f'line {number}: {error}; write each line as {{"text": "..."}}') from None
        except YazsesError as error:
            raise type(error)(f"line {number}: {error}") from None


def _read(read: Callable[[int], str], limit: int) -> str:
    """The limit keeps endless input from filling the memory."""
    try:
        return read(limit)
    except UnicodeDecodeError:
        raise SetupError("the input is not UTF-8 text: save or convert it to that encoding") from None


def _write(line: bytes) -> None:
    sys.stdout.buffer.write(line + b"\n")
    sys.stdout.buffer.flush()
