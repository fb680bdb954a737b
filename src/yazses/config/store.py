"""The settings file: read leniently, written atomically and with the user's comments kept."""

import sys
import tomllib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import msgspec

from yazses.config import files, paths, reader
from yazses.config.fields import fields
from yazses.config.settings import Settings
from yazses.core.errors import SetupError

MAX_BYTES = 256_000


def load_settings() -> Settings:
    """The user's settings, for a command. Ignored keys go to stderr; an unreadable file raises SetupError."""
    path = paths.config_file()
    settings, problems = _parse(path, files.read_text(path, MAX_BYTES))
    for problem in problems:
        print(f"yazses: {problem}", file=sys.stderr)
    return settings


def _parse(path: Path, text: str) -> tuple[Settings, list[str]]:
    try:
        settings, problems = reader.read(text)
    except (ValueError, RecursionError) as error:
        cause = str(error)[:200] if isinstance(error, tomllib.TOMLDecodeError) else "a value is too large"
        raise SetupError(f"{path} is not valid TOML: {cause}. Correct the file, or delete it") from None
    return settings, [f"{path}: {problem}" for problem in problems]


class SettingsStore:
    """The running app's view of the file. While the file is unreadable, the last good settings stay."""

    def __init__(self, path: Path | None = None) -> None:
        self.path = path or paths.config_file()
        self.settings = Settings()
        self.problems: list[str] = []
        self._subscribers: list[Callable[[Settings], None]] = []
        self.reload()

    @property
    def exists(self) -> bool:
        return self.path.exists()

    def subscribe(self, on_change: Callable[[Settings], None]) -> None:
        """`on_change` is called when the settings or the problems have changed."""
        self._subscribers.append(on_change)

    def reload(self) -> None:
        try:
            latest = _parse(self.path, files.read_text(self.path, MAX_BYTES))
        except SetupError as error:
            latest = self.settings, [str(error)]
        if latest != (self.settings, self.problems):
            self.settings, self.problems = latest
            for on_change in self._subscribers:
                on_change(self.settings)

    def set(self, key: str, value: Any) -> None:
        self.update({key: value})

    def update(self, changes: Mapping[str, Any]) -> None:
        """Save values under their dotted keys; None removes one. Raises SetupError, changing nothing."""
        import tomlkit  # slow to import, and most runs never write

        text = files.read_text(self.path, MAX_BYTES)
        _parse(self.path, text)
        document = tomlkit.parse(reader.as_toml(text) or f"format_version = {Settings().format_version}\n")
        annotations = {field.key: field.annotation for field in fields()}
        for key, value in changes.items():
            *sections, name = key.split(".")
            table: Any = document
            for section in sections:
                table = table.setdefault(_spelling(table, section), tomlkit.table())
                if not isinstance(table, dict):
                    raise SetupError(f"{self.path}: {section} must be a section; correct the file first")
            if value is None:
                table.pop(_spelling(table, name), None)
            else:
                value = reader.checked(key, annotations[key], msgspec.to_builtins(value))
                table[_spelling(table, name)] = msgspec.json.decode(msgspec.json.encode(value))
        text = tomlkit.dumps(document)
        _parse(self.path, text)
        files.write_text(self.path, text)
        self.reload()


def _spelling(table: Mapping[str, Any], name: str) -> str:
    """The key as the user has written it."""
    return next((key for key in table if reader.canonical(key) == name), name)
