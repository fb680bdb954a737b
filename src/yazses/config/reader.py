"""Turns the text of a settings file into settings. A bad value names its key and affects only itself."""

import re
import tomllib
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, get_args

import msgspec
from msgspec import Struct, inspect, structs

from yazses.config.settings import SYSTEM, AppRule, Settings
from yazses.core import languages
from yazses.core.errors import SetupError
from yazses.core.keys import parse_hotkey

SectionT = TypeVar("SectionT", bound=Struct)

# What editors do to a file, undone. The last is the most likely to touch a value.
_REPAIRS: tuple[Callable[[str], str], ...] = (
    lambda text: text.replace("\N{NO-BREAK SPACE}", " "),
    lambda text: re.sub(r"(?i)= ?(true|false)\b", lambda found: found[0].lower(), text),
    lambda text: text.translate(str.maketrans("“”„‘’", '"""\'\'')),
)
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f]")

# What the types cannot say. Each raises SetupError.
_CHECKS: dict[str, Callable[[Any], object]] = {
    "stt.language": lambda name: canonical(name) == SYSTEM or languages.resolve(name),
    "hotkey.key": parse_hotkey,
    "hotkey.command_key": lambda name: name and parse_hotkey(name),
    "stt.languages": languages.resolve_all,
    "apps.language": lambda name: name and languages.resolve(name),
}


def as_toml(text: str) -> str:
    """`text` with no more repairs than it takes to make it TOML."""
    for repair in _REPAIRS:
        with suppress(tomllib.TOMLDecodeError):
            tomllib.loads(text)
            break
        text = repair(text)
    return text


def read(text: str) -> tuple[Settings, list[str]]:
    """The settings, and a line for each key that was ignored. Raises tomllib.TOMLDecodeError."""
    problems: list[str] = []
    return _section(Settings, tomllib.loads(as_toml(text)), "", problems), problems


def canonical(name: str) -> str:
    return name.strip().casefold().replace("-", "_")


def checked(key: str, annotation: Any, value: Any) -> Any:
    """`value` as the setting's type. Raises SetupError."""
    spellings = [value]
    if isinstance(value, str):
        if _CONTROL.search(value):
            raise SetupError(f"{key} holds a control character; write a Windows path in single quotes")
        spellings.append(value.strip().casefold())
        if "tuple" in str(get_args(annotation)[0]):
            spellings.append([item.strip() for item in value.split(",") if item.strip()])
    for spelling in spellings:
        try:
            result = msgspec.convert(spelling, annotation, strict=False)
        except msgspec.ValidationError:
            continue
        try:
            _CHECKS.get(key, bool)(result)
        except SetupError as error:
            raise SetupError(f"{key}: {error}") from None
        return result
    raise SetupError(f"{key} must be {_expected(inspect.type_info(annotation))}")


def _section(section: type[SectionT], table: dict[str, Any], prefix: str, problems: list[str]) -> SectionT:
    known = {field.name: field for field in structs.fields(section)}
    values: dict[str, Any] = {}
    for spelling, value in table.items():
        name = canonical(spelling)
        key = prefix + name
        if name not in known:
            problems.append(f"{re.sub(r'[^ -~]', '?', prefix + spelling[:60])} is not a setting")
        elif name in values:
            problems.append(f"{key} is given twice; the first is used")
        elif isinstance(known[name].default, Struct):
            if isinstance(value, dict):
                values[name] = _section(type(known[name].default), value, f"{key}.", problems)
            else:
                problems.append(f"{key} must be a section, written [{key}]")
        elif key == "apps":
            values[name] = _rules(value, problems)
        else:
            try:
                values[name] = checked(key, known[name].type, value)
            except SetupError as error:
                problems.append(f"{error}; its default is used")
    return section(**values)


def _rules(value: Any, problems: list[str]) -> tuple[AppRule, ...]:
    rules = []
    for table in value if isinstance(value, list) else [value]:
        rule = _section(AppRule, table, "apps.", problems) if isinstance(table, dict) else AppRule()
        if rule.app:
            rules.append(rule)
        else:
            problems.append('each [[apps]] rule needs a line such as app = "firefox"')
    return tuple(rules)


def _expected(kind: inspect.Type) -> str:
    match kind:
        case inspect.Metadata():
            return _expected(kind.type)
        case inspect.UnionType():
            return " or ".join(_expected(one) for one in kind.types if not isinstance(one, inspect.NoneType))
        case inspect.LiteralType():
            return "one of " + ", ".join(f'"{value}"' for value in kind.values)
        case inspect.IntType():
            return f"a whole number from {kind.ge} to {kind.le}"
        case inspect.BoolType():
            return "true or false"
        case inspect.StrType():
            return "text in quotes"
    return 'a list, such as ["a", "b"]'
